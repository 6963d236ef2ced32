//! Simple Nim: take any positive number of stones from a heap, or split it into three non-empty heaps.

use grundy_core::{Budget, Result, Source};

use crate::answer::{Answer, HeapMove};
use crate::contest::input::judge_tests;
use crate::input::literals::spread;
use crate::sum::Part;
use crate::theorem::Theorem;
use crate::{Entry, Judge, split_nim};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(spread),
    valued_as: Some("8.[3]"),
    solve: Some(|question, _, budget| split_nim::solve::<3>(&THEOREM, question, budget)),
    judge: Some(Judge { format: "T; then for each test n, and n heap sizes", run: judge }),
    ..Entry::new("simple-nim", "Nim, but a heap may instead be split in three", "7 8 3", include_str!("simple_nim.py"))
};

const THEOREM: Theorem = Theorem {
    name: "the mod 8 rule for simple Nim",
    statement: "A heap is worth its size, except that 8k + 7 and 8k + 8 swap values.",
};

/// Solves a sum of `heaps`, in O(log x) for each heap and each listed move. Fails if the value passes 64 bits.
pub fn solve(heaps: &[u64]) -> Result<Answer<HeapMove>> {
    split_nim::typed::<3>(heaps)
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    judge_tests(source, budget, |input| {
        let mut total = 0;
        for _ in 0..input.count("the number of heaps", 0)? {
            total ^= split_nim::Heap::<u128, 3>(input.number("the size of a heap")?.into()).value();
        }
        Ok(if total == 0 { "Second player wins." } else { "First player wins." })
    })
}
