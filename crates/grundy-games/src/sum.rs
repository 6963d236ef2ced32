//! Sums of parts whose Grundy values a theorem gives.

use grundy_core::text::counted;
use grundy_core::{Budget, Error, Literal, Nimber, Outcome, Question, Result, Solution, WinningMove};
use num_traits::{ToPrimitive, Zero};

use crate::answer::{Answer, HeapMove, MOVE_LIMIT};
use crate::moves::{self, Counting};
use crate::size::{Size, narrow};
use crate::theorem::{SHOWN, Theorem, covers, listed};

/// An impartial position with a known Grundy value.
pub(crate) trait Part {
    type Value: Size;
    type Move;
    const COUNTING: Counting = Counting::Cheap;

    fn value(&self) -> Self::Value;

    /// The moves to distinct options that are worth `value`. It may end early once the budget has run out.
    fn moves_to(&self, value: Self::Value) -> impl Iterator<Item = Self::Move>;

    /// Whether [`Part::moves_to`] leaves none out.
    fn lists_all(&self) -> bool {
        true
    }

    /// The positions of the rule file that a move leads to, and the move in words.
    fn show(&self, made: Self::Move) -> (Vec<Literal>, String);

    /// How the value comes about, in one sentence.
    fn explain(&self) -> String;
}

/// The Grundy value of the sum.
pub(crate) fn value<P: Part>(parts: &[P]) -> P::Value {
    Size::xor_of(parts.iter().map(P::value))
}

/// The moves that bring the sum's value from `total` to 0, each with the index of its part.
pub(crate) fn winning_moves<P: Part>(parts: &[P], total: P::Value) -> impl Iterator<Item = (usize, P::Move)> {
    let parts = if total.is_zero() { &[] } else { parts };
    (parts.iter().enumerate())
        .flat_map(move |(at, part)| part.moves_to(part.value() ^ total.clone()).map(move |made| (at, made)))
}

/// The typed answer for heaps of at most 64 bits, whose moves are the heaps that they leave.
pub(crate) fn answer<T: Size, P: Part<Value = T, Move = Vec<T>>>(heaps: &[P]) -> Result<Answer<HeapMove>> {
    let total = value(heaps);
    let grundy = total.to_u64().ok_or_else(|| Error::input(format!("the Grundy value {total} passes 64 bits")))?;
    let moves = winning_moves(heaps, total).map(|(heap, to)| heap_move(heap, &to));
    Ok(Answer::of_value(Nimber(grundy), moves, MOVE_LIMIT))
}

/// A typed move that leaves the heaps `to`, which are smaller than a heap of 64 bits.
pub(crate) fn heap_move(heap: usize, to: &[impl ToPrimitive]) -> HeapMove {
    HeapMove { heap, to: to.iter().map(narrow).collect() }
}

/// The heaps `to` as positions, and words for the move that leaves them of `heap`.
pub(crate) fn show_heaps<T: Size>(heap: &T, to: Vec<T>) -> (Vec<Literal>, String) {
    let words = match to.as_slice() {
        [rest] => format!("take {} from the heap of {heap}", heap.clone() - rest.clone()),
        pieces => format!("split the heap of {heap} into {}", listed(pieces, " + ")),
    };
    (to.into_iter().map(Into::into).collect(), words)
}

/// Answers a question whose inputs `read` turns into parts. It reads them even when the theorem doesn't
/// apply, so that a search refuses the same inputs.
pub(crate) fn solve<'a, P: Part>(
    theorem: &Theorem,
    question: &'a Question,
    budget: &Budget,
    read: impl FnMut(&'a Literal) -> Result<P>,
) -> Result<Option<Solution>> {
    let parts: Vec<P> = question.inputs.iter().map(read).collect::<Result<_>>()?;
    if !covers(question) {
        return Ok(None);
    }
    let total = value(&parts);
    let outcome = Outcome::for_mover(!total.is_zero());
    let mut solution = theorem.solution(outcome, question, || working(&parts, &total));
    solution.grundy = Some(total.clone().into());
    moves::list(&mut solution, winning_moves(&parts, total), P::COUNTING, question, budget, |(at, made)| {
        let (to, words) = parts[at].show(made);
        WinningMove::new(at, to).described(words)
    })?;
    if outcome == Outcome::Next && !parts.iter().all(P::lists_all) {
        (solution.winning_moves_complete, solution.winning_move_count) = (false, None);
    }
    Ok(Some(solution))
}

fn working<P: Part>(parts: &[P], total: &P::Value) -> Vec<String> {
    let mut lines: Vec<String> = parts.iter().take(SHOWN).map(P::explain).collect();
    if parts.len() > SHOWN {
        lines.push(format!("... and {}.", counted(parts.len() - SHOWN, "more part")));
    }
    if parts.len() > 1 {
        lines.push(format!("The sum is worth {} = {total}.", listed(parts.iter().map(P::value), " ^ ")));
    }
    lines.push(if total.is_zero() {
        "Every move makes the value non-zero, so the player to move loses.".into()
    } else {
        "The winning moves are those that make the value 0.".into()
    });
    lines
}
