//! Answers for partisan games whose theorem speaks of one starter at a time.

use grundy_core::{Outcome, Question, Side};

/// The starters that the question asks about.
pub(crate) fn starters(question: &Question) -> Vec<Side> {
    question.first.map_or(vec![Side::Left, Side::Right], |first| vec![first])
}

/// The outcome that the question asks for, given who `wins` by starting.
pub(crate) fn outcome(question: &Question, wins: impl Fn(Side) -> bool) -> Outcome {
    let starting = |side| Outcome::for_mover(wins(side));
    question.first.map_or_else(|| Outcome::for_starters(starting(Side::Left), starting(Side::Right)), starting)
}
