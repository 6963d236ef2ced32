//! Answers for partisan games whose theorem speaks of one starter at a time.

use grundy_core::{Outcome, Question, Side, Solution};

use crate::theorem::Theorem;

/// The starters that the question asks about.
pub(crate) fn starters(question: &Question) -> Vec<Side> {
    question.first.map_or(vec![Side::Left, Side::Right], |first| vec![first])
}

/// An answer without moves, given who `wins` by starting. `working` says how the theorem applies.
pub(crate) fn solution(
    theorem: &Theorem,
    question: &Question,
    wins: impl Fn(Side) -> bool,
    working: impl FnOnce() -> Vec<String>,
) -> Solution {
    let starting = |side| Outcome::for_mover(wins(side));
    let either = || Outcome::for_starters(starting(Side::Left), starting(Side::Right));
    let mut solution = theorem.solution(question.first.map_or_else(either, starting), question, working);
    solution.first = question.first;
    solution
}
