//! Bash's game: take between 1 and m stones from a heap.

use grundy_core::{Budget, Error, Literal, Question, Result, Solution, Source};

use crate::answer::{Answer, HeapMove};
use crate::contest::input::judge_tests;
use crate::input::literals::{expected, fields, natural, pairs};
use crate::size::Size;
use crate::sum::{self, Part};
use crate::theorem::Theorem;
use crate::{Entry, Judge, Settings};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(pairs),
    solve: Some(answer),
    judge: Some(Judge { format: "T; then for each test `n m`", run: judge }),
    ..Entry::new("bash", "Take between 1 and m stones from a heap of n", "23,2", include_str!("bash.py"))
};

const THEOREM: Theorem = Theorem {
    name: "the remainder rule for Bash's game",
    statement: "A heap of n, from which up to m stones may be taken, is worth n mod (m + 1).",
};

/// Solves a sum of `heaps` when a move takes between 1 and `most` stones, in O(n). Fails if `most` is 0.
pub fn solve(heaps: &[u64], most: u64) -> Result<Answer<HeapMove>> {
    if most == 0 {
        return Err(Error::input("a move must be allowed to take at least 1 stone"));
    }
    sum::answer(
        &heaps.iter().map(|&stones| Heap::<u128> { stones: stones.into(), most: most.into() }).collect::<Vec<_>>(),
    )
}

struct Heap<T> {
    stones: T,
    most: T,
}

impl<T: Size> Heap<T> {
    fn period(&self) -> T {
        self.most.clone() + T::one()
    }
}

impl<T: Size> Part for Heap<T> {
    type Value = T;
    type Move = Vec<T>;

    fn value(&self) -> T {
        self.stones.clone() % self.period()
    }

    fn moves_to(&self, value: T) -> impl Iterator<Item = Vec<T>> {
        let take = (value <= self.most).then(|| (self.value() + self.period() - value) % self.period());
        take.filter(|take| !take.is_zero() && *take <= self.stones)
            .map(|take| vec![self.stones.clone() - take])
            .into_iter()
    }

    fn show(&self, to: Vec<T>) -> (Vec<Literal>, String) {
        let position = Literal::tuple([to[0].clone(), self.most.clone()]);
        (vec![position], sum::show_heaps(&self.stones, to).1)
    }

    fn explain(&self) -> String {
        format!("{} mod {} = {}.", self.stones, self.period(), self.value())
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    sum::solve(&THEOREM, question, budget, |input| match fields(input, "a heap and the most to take, such as 23,2")? {
        [_, none @ Literal::Int(0)] => Err(expected("at least 1 as the most to take", none)),
        [stones, most] => Ok(Heap { stones: natural(stones, "a heap")?, most: natural(most, "the most to take")? }),
    })
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    judge_tests(source, budget, |input| {
        let stones = input.number("the size of the heap")?.into();
        let heap = Heap::<u128> { stones, most: input.within("the most to take", 1..=u64::MAX)?.into() };
        Ok(if heap.value() == 0 { "second" } else { "first" })
    })
}
