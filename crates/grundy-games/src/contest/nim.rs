//! Nim: take any positive number of stones from one heap.

use grundy_core::{Budget, Literal, Nimber, Outcome, Question, Result, Solution, Source, WinningMove};
use num_bigint::BigUint;

use crate::answer::{Answer, HeapMove, MOVE_LIMIT};
use crate::contest::input::judge_tests;
use crate::input::literals::{natural, spread};
use crate::moves::{self, Counting};
use crate::size::Size;
use crate::sum::{self, Part};
use crate::theorem::{Theorem, listed};
use crate::{Entry, Judge, Settings};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(spread),
    valued_as: Some("0.[3]"),
    solve: Some(answer),
    judge: Some(Judge { format: "T; then for each test n, and n heap sizes", run: judge }),
    ..Entry::new("nim", "Take any number of stones from one heap", "3 4 5", include_str!("nim.py"))
};

const NORMAL: Theorem = Theorem { name: "Bouton's theorem", statement: "A Nim heap is worth its size." };

const MISERE: Theorem = Theorem {
    name: "Bouton's theorem for misère Nim",
    statement: "Misère Nim is lost when the XOR of the heaps is 0, unless no heap exceeds 1: then, when it is 1.",
};

/// Solves a sum of `heaps` by Bouton's theorem, in O(n).
pub fn solve(heaps: &[u64]) -> Result<Answer<HeapMove>> {
    let total = u64::xor_of(heaps.iter().copied());
    let moves = heaps.iter().enumerate().filter(|&(_, &size)| size ^ total < size);
    Ok(Answer::of_value(Nimber(total), moves.map(|(heap, size)| HeapMove { heap, to: vec![size ^ total] }), MOVE_LIMIT))
}

/// Solves `heaps` when whoever takes the last stone loses, in O(n).
pub fn solve_misere(heaps: &[u64]) -> Result<Answer<HeapMove>> {
    let (outcome, moves) = misere(heaps);
    Ok(Answer::new(outcome, moves.map(|(heap, rest)| HeapMove { heap, to: vec![rest] }), MOVE_LIMIT))
}

/// The misère outcome, and each heap that has a winning move with the size to leave.
fn misere<T: Size>(heaps: &[T]) -> (Outcome, impl Iterator<Item = (usize, T)>) {
    let total = T::xor_of(heaps.iter().cloned());
    let large = heaps.iter().filter(|&heap| *heap > T::one()).count();
    let losing_total = |large: usize| T::from(u8::from(large == 0));
    let outcome = Outcome::for_mover(total != losing_total(large));
    let moves = heaps.iter().enumerate().filter_map(move |(at, heap)| {
        let rest = heap.clone() ^ total.clone() ^ losing_total(large - usize::from(*heap > T::one()));
        (rest < *heap).then_some((at, rest))
    });
    (outcome, moves)
}

struct Heap(BigUint);

impl Part for Heap {
    type Value = BigUint;
    type Move = BigUint;

    fn value(&self) -> BigUint {
        self.0.clone()
    }

    fn moves_to(&self, value: BigUint) -> impl Iterator<Item = BigUint> {
        (value < self.0).then_some(value).into_iter()
    }

    fn show(&self, rest: BigUint) -> (Vec<Literal>, String) {
        sum::show_heaps(&self.0, vec![rest])
    }

    fn explain(&self) -> String {
        format!("{} is {:b} in binary.", self.0, self.0)
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let read = |input| natural(input, "a heap");
    if !question.misere || question.search_only {
        return sum::solve(&NORMAL, question, budget, |input| read(input).map(Heap));
    }
    let heaps: Vec<_> = question.inputs.iter().map(read).collect::<Result<_>>()?;
    let (outcome, winning) = misere(&heaps);
    let mut solution = MISERE.solution(outcome, question, || {
        let (total, largest) = (Size::xor_of(heaps.iter().cloned()), heaps.iter().max().cloned().unwrap_or_default());
        vec![format!("Here {} = {total}, and the largest heap is {largest}.", listed(&heaps, " ^ "))]
    });
    moves::list(&mut solution, winning, Counting::Cheap, question, budget, |(at, rest)| {
        let (to, words) = sum::show_heaps(&heaps[at], vec![rest]);
        WinningMove::new(at, to).described(words)
    })?;
    Ok(Some(solution))
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    judge_tests(source, budget, |input| {
        let mut total = 0;
        for _ in 0..input.count("the number of heaps", 0)? {
            total ^= input.number("the size of a heap")?;
        }
        Ok(if total == 0 { "No" } else { "Yes" })
    })
}
