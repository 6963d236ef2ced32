//! Wythoff's game: take any positive number of stones from one of two heaps, or the same number from both.

use grundy_core::{Budget, Literal, Question, Result, Solution};
use num_bigint::BigUint;

use crate::answer::Answer;
use crate::input::literals::{fields, natural, pairs};
use crate::size::narrow;
use crate::theorem::Theorem;
use crate::whole::{self, Whole};
use crate::{Entry, Settings};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(pairs),
    solve: Some(answer),
    ..Entry::new(
        "wythoff",
        "Take from one of two heaps, or equally from both",
        "1e18,12345",
        include_str!("wythoff.py"),
    )
};

const THEOREM: Theorem = Theorem {
    name: "Wythoff's theorem",
    statement: "Heaps that differ by d are lost exactly when the smaller is floor(d * phi), phi being the golden ratio.",
};

/// Solves the two `heaps` in exact integers, in O(1). Each winning move is given as the heaps that it leaves.
pub fn solve(heaps: (u64, u64)) -> Result<Answer<(u64, u64)>> {
    Ok(whole::answer(&Heaps(heaps.0.into(), heaps.1.into()), |Heaps(a, b)| (narrow(&a), narrow(&b))))
}

/// ⌊nφ⌋, which is ⌊(n + √(5n²)) / 2⌋.
fn golden(n: &BigUint) -> BigUint {
    (n + (n * n * 5_u8).sqrt()) >> 1
}

/// The one heap that makes a lost pair with `heap`.
fn partner(heap: &BigUint) -> BigUint {
    // How many positive numbers of the form ⌊kφ⌋ are at most `heap`.
    let lower = golden(&(heap + 1_u8)) - heap - 1_u8;
    if golden(&lower) == *heap { heap + lower } else { lower }
}

struct Heaps(BigUint, BigUint);

impl Heaps {
    fn smaller_and_difference(&self) -> (&BigUint, BigUint) {
        let smaller = (&self.0).min(&self.1);
        (smaller, (&self.0).max(&self.1) - smaller)
    }
}

impl Whole for Heaps {
    type Move = Self;

    fn winning_moves(&self) -> impl Iterator<Item = Self> {
        let (Self(a, b), (smaller, difference)) = (self, self.smaller_and_difference());
        let from_both = Some(golden(&difference)).filter(|lost| lost < smaller).map(|lost| smaller - lost);
        let moves = [
            Some(partner(b)).filter(|rest| rest < a).map(|rest| Self(rest, b.clone())),
            Some(partner(a)).filter(|rest| rest < b).map(|rest| Self(a.clone(), rest)),
            from_both.map(|take| Self(a - &take, b - &take)),
        ];
        moves.into_iter().flatten()
    }

    fn show(&self, Self(a, b): Self) -> (Literal, String) {
        let words = match (a == self.0, b == self.1) {
            (true, _) => format!("take {} from the second heap", &self.1 - &b),
            (_, true) => format!("take {} from the first heap", &self.0 - &a),
            _ => format!("take {} from both heaps", &self.0 - &a),
        };
        (Literal::tuple([a, b]), words)
    }

    fn explain(&self) -> String {
        let (smaller, difference) = self.smaller_and_difference();
        format!(
            "Here d = {difference} and floor(d * phi) = {}, and the smaller heap is {smaller}.",
            golden(&difference)
        )
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    whole::solve(&THEOREM, question, budget, |input| {
        let [a, b] = fields(input, "two heaps, such as 3,5")?;
        Ok(Heaps(natural(a, "a heap")?, natural(b, "a heap")?))
    })
}
