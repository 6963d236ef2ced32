//! Fibonacci Nim: take at least one stone, and at most twice what the opponent has just taken.

use grundy_core::{Budget, Literal, Question, Result, Solution};
use num_bigint::BigUint;

use crate::answer::{Answer, HeapMove};
use crate::input::literals::{fields, natural};
use crate::theorem::{Theorem, listed};
use crate::whole::{self, Whole};
use crate::{Entry, Settings, sum};

pub(crate) static ENTRY: Entry = Entry {
    solve: Some(answer),
    ..Entry::new("fibonacci-nim", "Take at most twice what was just taken", "100", include_str!("fibonacci_nim.py"))
};

const THEOREM: Theorem = Theorem {
    name: "Whinihan's theorem",
    statement: "Write the heap as a sum of Fibonacci numbers, no two consecutive. The mover wins exactly when the \
                smallest of them may be taken.",
};

/// Solves a heap of `stones` when the mover may take at most `limit`, in O(log n). `None` is the first move,
/// which may take any number but the whole heap.
pub fn solve(stones: u64, limit: Option<u64>) -> Result<Answer<HeapMove>> {
    let heap = Heap::new(stones.into(), limit.map(Into::into));
    Ok(whole::answer(&heap, |take| sum::heap_move(0, &[&heap.stones - take])))
}

struct Heap {
    stones: BigUint,
    limit: BigUint,
    /// Zeckendorf's representation, in ascending order.
    terms: Vec<BigUint>,
}

impl Heap {
    fn new(stones: BigUint, limit: Option<BigUint>) -> Self {
        let one = BigUint::from(1_u8);
        let (mut term, mut next) = (one.clone(), one.clone());
        while next <= stones {
            (term, next) = (next.clone(), term + next);
        }
        let (mut rest, mut terms) = (stones.clone(), Vec::new());
        while rest >= one {
            if term <= rest {
                rest -= &term;
                terms.push(term.clone());
            }
            (term, next) = (next - &term, term);
        }
        terms.reverse();
        Self { limit: limit.unwrap_or_else(|| (&stones).max(&one) - &one), stones, terms }
    }
}

impl Whole for Heap {
    type Move = BigUint;

    /// A winning move takes some of the smallest terms, and leaves the next out of reach.
    fn winning_moves(&self) -> impl Iterator<Item = BigUint> {
        let takes = self.terms.iter().scan(BigUint::ZERO, |take, term| {
            *take += term;
            (*take <= self.limit).then(|| take.clone())
        });
        takes
            .enumerate()
            .filter(|(at, take)| self.terms.get(at + 1).is_none_or(|next| take * 2_u8 < *next))
            .map(|(_, take)| take)
    }

    fn show(&self, take: BigUint) -> (Literal, String) {
        (Literal::tuple([&self.stones - &take, &take * 2_u8]), format!("take {take}"))
    }

    fn explain(&self) -> String {
        format!(
            "The terms of {} are {}, and at most {} may be taken.",
            self.stones,
            listed(&self.terms, " + "),
            self.limit
        )
    }
}

fn read(input: &Literal) -> Result<Heap> {
    if input.items().is_none() {
        return Ok(Heap::new(natural(input, "a heap")?, None));
    }
    let [stones, limit] = fields(input, "a heap, or a heap and the most to take, such as 20,4")?;
    let limit = Some(limit).filter(|&limit| *limit != Literal::None).map(|limit| natural(limit, "the most to take"));
    Ok(Heap::new(natural(stones, "a heap")?, limit.transpose()?))
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let Some(mut solution) = whole::solve(&THEOREM, question, budget, read)? else { return Ok(None) };
    let Heap { stones, limit, .. } = read(&question.inputs[0])?;
    solution.parts = vec![Literal::tuple([stones, limit])];
    Ok(Some(solution))
}
