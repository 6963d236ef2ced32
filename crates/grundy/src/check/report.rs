//! The result of a check.

use std::fmt::{self, Display, Formatter};

use grundy_core::text::{counted, grouped, shortened};
use serde::Serialize;

use super::candidates::size;
use crate::Literal;

/// Whether a claim agreed with search. It serialises as the JSON of `grundy check`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Whether the claim agreed on every input tried. That proves nothing about other inputs.
    pub holds: bool,
    /// An input on which it didn't: a smallest one, unless it was found at random.
    pub counterexample: Option<Counterexample>,
    /// On how many inputs it agreed.
    pub checked: u64,
    /// How many of those were random, if the check came to random inputs.
    pub random: Option<u64>,
    /// The largest input on which it agreed.
    pub largest: Option<Literal>,
}

/// An input on which a claim is wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The input.
    pub input: Literal,
    /// What was claimed, unless the program failed to answer.
    pub claimed: Option<Literal>,
    /// What search found, in the same form.
    pub actual: Literal,
    /// How the program failed to answer.
    pub fault: Option<String>,
    /// What the program was given to read.
    pub stdin: Option<String>,
    /// The opening of a game between perfect players, in lines of text.
    pub line_of_play: Vec<String>,
}

impl Check {
    pub(super) fn agreed(&mut self, input: &Literal) {
        self.checked += 1;
        self.random = self.random.map(|random| random + 1);
        if self.largest.as_ref().is_none_or(|largest| size(largest) <= size(input)) {
            self.largest = Some(input.clone());
        }
    }
}

impl Display for Check {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let checked = counted(self.checked, "input");
        let Some(found) = &self.counterexample else {
            let random = self.random.filter(|&random| random > 0);
            let random = random.map(|random| format!(" ({} of them random)", grouped(random))).unwrap_or_default();
            let largest = self.largest.as_ref().map(|input| shortened(input, 80)).unwrap_or_default();
            writeln!(out, "The claim agrees with search on {checked}{random}, up to {largest}.")?;
            return writeln!(out, "That is a test, not a proof.");
        };
        let how = if self.random.is_some() {
            "Counterexample, found at random and shrunk"
        } else {
            "Smallest counterexample"
        };
        writeln!(out, "The claim is false. It held on {checked} first.\n{how}: {}", found.input)?;
        match (&found.claimed, &found.fault) {
            (Some(claimed), _) => writeln!(out, "  claimed: {}", in_words(claimed))?,
            (None, fault) => writeln!(out, "  the program {}", fault.as_deref().unwrap_or("gave no answer"))?,
        }
        writeln!(out, "  actual:  {}", in_words(&found.actual))?;
        let stdin = found.stdin.iter().flat_map(|text| text.lines()).map(str::to_owned).collect();
        for (title, lines) in [("The program read", &stdin), ("A line of best play", &found.line_of_play)] {
            if !lines.is_empty() {
                writeln!(out, "{title}:\n  {}", lines.join("\n  "))?;
            }
        }
        Ok(())
    }
}

fn in_words(value: &Literal) -> String {
    match value {
        Literal::Bool(true) => "the mover wins".into(),
        Literal::Bool(false) => "the mover doesn't win".into(),
        Literal::Str(letter) => format!("outcome {letter}"),
        number => number.to_string(),
    }
}
