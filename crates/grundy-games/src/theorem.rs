//! The grounds that a fast solver gives for its answer.

use std::fmt::Display;

use grundy_core::text::grouped;
use grundy_core::{Evidence, Outcome, Question, Solution};

/// How many items of a list an explanation spells out.
pub(crate) const SHOWN: usize = 20;

/// A theorem of the catalogue. The manual has the proofs.
pub(crate) struct Theorem {
    /// A phrase that can follow "proved by".
    pub name: &'static str,
    /// What it says; this opens the explanation.
    pub statement: &'static str,
}

impl Theorem {
    /// An answer without moves, whose parts are the inputs. `working` says how the theorem applies to them.
    pub fn solution(&self, outcome: Outcome, question: &Question, working: impl FnOnce() -> Vec<String>) -> Solution {
        let mut solution = Solution::new(outcome, Evidence::proved(self.name));
        solution.parts = question.inputs.clone();
        if question.explain {
            solution.explanation = std::iter::once(self.statement.into()).chain(working()).collect();
        }
        solution
    }
}

/// Whether a theorem about normal play may answer.
pub(crate) fn covers(question: &Question) -> bool {
    !question.search_only && !question.misere
}

/// Whether a theorem about outcomes in normal play may answer: outcomes don't add.
pub(crate) fn covers_alone(question: &Question) -> bool {
    covers(question) && question.inputs.len() == 1
}

/// The first few `items` joined by `separator`, and how many more there are.
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let mut items = items.into_iter();
    let mut words: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 if words.is_empty() => return "none".into(),
        0 => {}
        more => words.push(format!("... ({} more)", grouped(more))),
    }
    words.join(separator)
}
