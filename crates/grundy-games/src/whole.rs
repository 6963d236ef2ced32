//! Impartial positions whose theorem gives only the outcome, and so says nothing about their sums.

use grundy_core::{Budget, Literal, Outcome, Question, Result, Solution, WinningMove};

use crate::answer::{Answer, MOVE_LIMIT};
use crate::moves::{self, Counting};
use crate::theorem::{Theorem, covers_alone};

/// An impartial position with a known outcome.
pub(crate) trait Whole {
    type Move;
    /// Whether [`Whole::winning_moves`] leaves none out.
    const LISTS_ALL: bool = true;

    /// Distinct winning moves: at least one, unless the position is lost.
    fn winning_moves(&self) -> impl Iterator<Item = Self::Move>;

    /// The position of the rule file that a move leads to, and the move in words.
    fn show(&self, made: Self::Move) -> (Literal, String);

    /// How the theorem applies, in one sentence.
    fn explain(&self) -> String;

    fn outcome(&self) -> Outcome {
        Outcome::for_mover(self.winning_moves().next().is_some())
    }
}

/// The typed answer, with each move as `typed` gives it.
pub(crate) fn answer<W: Whole, M>(position: &W, typed: impl FnMut(W::Move) -> M) -> Answer<M> {
    let mut answer = Answer::new(position.outcome(), position.winning_moves().map(typed), MOVE_LIMIT);
    answer.winning_moves_complete &= W::LISTS_ALL || answer.outcome == Outcome::Previous;
    answer
}

/// Answers a question about one input. Like [`crate::sum::solve`], it reads the inputs in any case.
pub(crate) fn solve<W: Whole>(
    theorem: &Theorem,
    question: &Question,
    budget: &Budget,
    read: impl FnMut(&Literal) -> Result<W>,
) -> Result<Option<Solution>> {
    let positions: Vec<W> = question.inputs.iter().map(read).collect::<Result<_>>()?;
    let Some(position) = positions.first().filter(|_| covers_alone(question)) else { return Ok(None) };
    let mut solution = theorem.solution(position.outcome(), question, || vec![position.explain()]);
    if solution.outcome == Outcome::Previous {
        solution.grundy = Some(0_u8.into());
        return Ok(Some(solution));
    }
    if question.all_moves && !W::LISTS_ALL {
        return Ok(None);
    }
    moves::list(&mut solution, position.winning_moves(), Counting::Costly, question, budget, |made| {
        let (to, words) = position.show(made);
        WinningMove::new(0, vec![to]).described(words)
    })?;
    if !W::LISTS_ALL {
        (solution.winning_moves_complete, solution.winning_move_count) = (false, None);
    }
    Ok(Some(solution))
}
