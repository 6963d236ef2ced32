//! Solves by a pattern, past the reach of search.

use grundy_core::Question;
use grundy_patterns::{Aim, Findings, Pattern};

use crate::guess::for_guessing;
use crate::{Budget, Error, ErrorKind, Game, Literal, Method, Result, Solution};

/// Inputs whose integers multiply to more than this look out of the reach of search.
const REACH: f64 = 4e9;

impl Game {
    pub(super) fn solve_by_pattern(&self, question: &Question, method: Method, budget: &Budget) -> Result<Solution> {
        let for_sums = question.inputs.len() > 1;
        let aim = Aim { for_sums, outcome_will_do: question.outcome_only && !for_sums, countable: false };
        let (mut subject, findings) = self.find_pattern(aim, &[], &for_guessing(method, budget))?;
        subject.solve(&required(findings, aim)?, question, budget)
    }
}

/// The pattern, or the error that says there is none.
pub fn required(findings: Findings, aim: Aim) -> Result<Pattern> {
    findings.pattern.ok_or_else(|| {
        let wanted = if aim.for_sums { " for the Grundy values, which a sum needs" } else { "" };
        Error::new(ErrorKind::Limit, format!("no pattern was found{wanted}"))
            .with_note("`grundy guess` shows what was tried, and looks further with a longer `--time`")
    })
}

/// Whether an input has so many smaller ones that search is unlikely to end.
pub fn looks_far(input: &Literal) -> bool {
    fn below(input: &Literal) -> f64 {
        match input {
            Literal::Int(number) => number.unsigned_abs() as f64 + 1.0,
            Literal::Big(_) => f64::INFINITY,
            _ => input.items().unwrap_or_default().iter().map(below).product(),
        }
    }
    below(input) > REACH
}
