//! What a position is worth, as every solver gives it.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::{Outcome, Solution};

/// How much of an answer is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// The Grundy value, where there is one.
    Value,
    /// Only who wins, which is often far cheaper.
    Outcome,
}

/// The most that is known of one input. It prints, and serialises, as the bare number, value or letter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Worth {
    /// A Grundy value.
    Grundy(u64),
    /// The starter's total less the opponent's, in a scoring game.
    Score(i128),
    /// A partisan value in CGSuite's notation, and who wins it.
    Value(String, Outcome),
    /// Only who wins.
    Outcome(Outcome),
}

impl Worth {
    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        match *self {
            Self::Grundy(value) => Outcome::for_mover(value != 0),
            Self::Score(0) => Outcome::Draw,
            Self::Score(score) => Outcome::for_mover(score > 0),
            Self::Value(_, outcome) | Self::Outcome(outcome) => outcome,
        }
    }

    /// The Grundy value or the score.
    pub fn number(&self) -> Option<i128> {
        match *self {
            Self::Grundy(value) => Some(value.into()),
            Self::Score(score) => Some(score),
            _ => None,
        }
    }

    /// The Grundy value, if this is one.
    #[doc(hidden)]
    pub fn grundy(&self) -> Option<u64> {
        if let Self::Grundy(value) = *self { Some(value) } else { None }
    }

    /// The score, if this is one.
    #[doc(hidden)]
    pub fn score(&self) -> Option<i128> {
        if let Self::Score(score) = *self { Some(score) } else { None }
    }

    /// The JSON key of `solve` that this stands for, unless it is only the outcome.
    #[doc(hidden)]
    pub fn target(&self) -> Option<&'static str> {
        match self {
            Self::Grundy(_) => Some("grundy"),
            Self::Score(_) => Some("score"),
            Self::Value(..) => Some("value"),
            Self::Outcome(_) => None,
        }
    }

    /// No more of it than is wanted.
    #[doc(hidden)]
    pub fn only(self, want: Want) -> Self {
        if want == Want::Outcome { Self::Outcome(self.outcome()) } else { self }
    }

    /// A number that is too large for a table leaves only the outcome.
    #[doc(hidden)]
    pub fn of_solution(solution: &Solution, want: Want) -> Self {
        let grundy = solution.grundy.as_ref().and_then(|grundy| grundy.try_into().ok()).map(Self::Grundy);
        let score = solution.score.as_ref().and_then(|score| score.try_into().ok()).map(Self::Score);
        let value = solution.value.clone().map(|text| Self::Value(text, solution.outcome));
        grundy.or(score).or(value).unwrap_or(Self::Outcome(solution.outcome)).only(want)
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Grundy(value) => value.fmt(out),
            Self::Score(score) => score.fmt(out),
            Self::Value(text, _) => text.fmt(out),
            Self::Outcome(outcome) => outcome.fmt(out),
        }
    }
}

impl Serialize for Worth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.number() {
            Some(number) => serializer.serialize_i128(number),
            None => serializer.collect_str(self),
        }
    }
}
