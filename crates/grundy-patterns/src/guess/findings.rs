//! What a guess comes to.

use grundy_core::text::{counted, grouped};
use grundy_core::{Evidence, Literal, Outcome};
use serde::Serialize;

use crate::formula::Formula;
use crate::subject::{Found, Probed};

/// How many losing positions, and how many first terms, are kept for showing.
const SHOWN: usize = 40;

/// A formula that survived its tests.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// The formula.
    pub formula: Formula,
    /// Why it can be believed.
    pub evidence: Evidence,
    /// How far it was tested.
    pub tests: Tests,
    /// For a game of one integer: every input from here on was valid, in the table and at random.
    pub valid_from: Option<u64>,
    /// Some searched inputs with their values, for testing exported code.
    pub samples: Vec<(Literal, i128)>,
}

impl Pattern {
    pub(super) fn new(formula: Formula, evidence: Evidence, tests: Tests) -> Self {
        Self { formula, evidence, tests, valid_from: None, samples: Vec::new() }
    }

    /// Keeps the first rows of a table, and others from all over it.
    pub(super) fn keep_samples(&mut self, table: Vec<(Literal, Found)>) {
        let (step, quantity) = (table.len() / (4 * SHOWN) + 1, self.formula.quantity);
        let rows = table.into_iter().enumerate().filter(|(at, _)| *at < SHOWN || at % step == 0);
        self.samples = rows.filter_map(|(_, (input, found))| Some((input, found.value(quantity)?.into()))).collect();
    }

    /// Records that the formula gives a table of `searched` values, those it was fitted to among them.
    /// `beyond` are the integers in the rules that are larger than any in the table.
    pub(super) fn held_on(&mut self, searched: usize, beyond: &[i128]) {
        self.tests.held_out = searched as u64 - self.tests.fitted;
        if matches!(self.evidence, Evidence::Conjectured { .. }) {
            self.evidence = self.tests.evidence(Some(beyond));
        }
    }

    /// The evidence for an answer that rests on this pattern, which it names.
    pub fn evidence_of_use(&self) -> Evidence {
        match &self.evidence {
            Evidence::Conjectured { tested, .. } => {
                Evidence::conjectured(format!("from a pattern ({}), {tested}", self.formula.summary))
            }
            proved => proved.clone(),
        }
    }
}

/// How far a formula was tested.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tests {
    /// How many searched values it was fitted to.
    pub fitted: u64,
    /// How many further searched values it gives.
    pub held_out: u64,
    /// How many random positions obey the one-step rule with all their options.
    pub complete: u64,
    /// The largest integer in any of those.
    pub complete_up_to: i128,
    /// How many random positions obey it as far as a sample of their options shows.
    pub sampled: u64,
    /// The largest integer in any of those.
    pub sampled_up_to: i128,
}

impl Tests {
    pub(super) fn new(fitted: usize, searched: usize, probed: &Probed) -> Self {
        let Probed { complete, complete_up_to, sampled, sampled_up_to, .. } = *probed;
        Self {
            fitted: fitted as u64,
            held_out: (searched - fitted) as u64,
            complete,
            complete_up_to,
            sampled,
            sampled_up_to,
        }
    }

    /// How many positions were checked in all.
    pub fn total(&self) -> u64 {
        self.fitted + self.held_out + self.complete + self.sampled
    }

    /// The evidence that these tests are. Where there are rules, `beyond` lists their integers that are past the table.
    pub(super) fn evidence(&self, beyond: Option<&[i128]>) -> Evidence {
        let mut text =
            format!("fitted to {}, and right on {} more", counted(self.fitted, "value"), grouped(self.held_out));
        let kinds = [(self.complete, self.complete_up_to, "all"), (self.sampled, self.sampled_up_to, "a sample of")];
        let phrase = |(count, up_to, how): &(u64, i128, &str)| {
            // Words and pictures hold no integers.
            let reach = if *up_to > 0 { format!(" up to {}", magnitude(*up_to)) } else { String::new() };
            format!("{}{reach} with {how} their options", counted(count, "random position"))
        };
        let phrases: Vec<String> = kinds.iter().filter(|(count, ..)| *count > 0).map(phrase).collect();
        if !phrases.is_empty() {
            text += &format!("; the one-step rule holds at {}", phrases.join(", and at "));
        } else if beyond.is_some() {
            text += "; the one-step rule could not be tested on larger positions";
        }
        let reach = self.complete_up_to.max(self.sampled_up_to);
        if let Some(unreached) = beyond.unwrap_or_default().iter().filter(|&&constant| constant > reach).min() {
            text += &format!("; beware that the rules mention {}, which no test reached", grouped(unreached));
        }
        Evidence::conjectured(text)
    }
}

/// A large number to two figures, rounded down.
fn magnitude(number: i128) -> String {
    let (digits, power) = (number.to_string(), number.max(1).ilog10());
    match &digits[..digits.len().min(2)] {
        _ if power < 6 => grouped(number),
        "10" => format!("10^{power}"),
        two => format!("{}.{}e{power}", &two[..1], &two[1..]),
    }
}

/// A pattern that fitted a table and then failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Refutation {
    /// What kind of pattern it was.
    pub pattern: String,
    /// An input where it is wrong, or where it breaks the one-step rule.
    pub input: Literal,
}

/// What the table shows, whether or not it has a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Seen {
    /// How many inputs have a known value.
    pub inputs: u64,
    /// How many of them the mover loses.
    pub losses: u64,
    /// The first of those.
    pub losing: Vec<Literal>,
    /// The largest Grundy value, score or term.
    pub largest: Option<i64>,
    /// The first input that has it.
    pub largest_at: Option<Literal>,
    /// For a function of one integer, its first values, or else its first losing inputs, to look up in the OEIS.
    pub oeis: Option<String>,
    /// Where no formula was found, what simple families of inputs show.
    pub families: Vec<Family>,
}

/// The values of a family of inputs with one member for each `n`, such as paths.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Family {
    /// What the member `n` is.
    pub name: String,
    /// The first `n`.
    pub from: u64,
    /// The Grundy values or scores from there, or else the outcomes.
    pub values: Vec<String>,
    /// A short formula that fits all the members searched, as mathematics.
    pub formula: Option<String>,
}

impl Seen {
    pub(super) fn of(table: impl Iterator<Item = (Literal, Found)>) -> Self {
        let (mut seen, mut terms, mut integers) = (Self::default(), Vec::new(), true);
        for (input, found) in table {
            seen.inputs += 1;
            integers &= matches!(input, Literal::Int(_));
            terms.extend(found.number.filter(|_| terms.len() < SHOWN).map(|number| number.to_string()));
            if found.number > seen.largest {
                (seen.largest, seen.largest_at) = (found.number, Some(input.clone()));
            }
            if found.outcome == Outcome::Previous {
                seen.losses += 1;
                seen.losing.extend((seen.losing.len() < SHOWN).then_some(input));
            }
        }
        if (terms.len() as u64) < seen.inputs.min(SHOWN as u64) {
            terms = seen.losing.iter().map(Literal::to_string).collect();
        }
        Self { oeis: (integers && !terms.is_empty()).then(|| terms.join(",")), ..seen }
    }
}

/// The pattern if one survived, and all that was learnt on the way.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The pattern.
    pub pattern: Option<Pattern>,
    /// The classes of pattern that were looked through.
    pub tried: Vec<&'static str>,
    /// Patterns that fitted at first.
    pub refuted: Vec<Refutation>,
    /// What the table shows.
    pub seen: Seen,
    /// The limit that ended the work early, if one did.
    pub stopped: Option<String>,
    /// What the user should know, such as inputs that were skipped.
    pub warnings: Vec<String>,
}

impl Findings {
    /// Records a false pattern, unless one of its kind, or one that fails at the same input, is listed.
    pub(super) fn note_refuted(&mut self, new: Refutation) {
        if self.refuted.iter().all(|earlier| earlier.pattern != new.pattern && earlier.input != new.input) {
            self.refuted.push(new);
        }
    }

    pub(super) fn note_tried(&mut self, classes: &[&'static str]) {
        for class in classes {
            if !self.tried.contains(class) {
                self.tried.push(class);
            }
        }
    }
}
