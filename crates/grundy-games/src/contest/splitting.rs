//! The splitting game: take a bean from bottle i, and put one in each of bottles j and k, where i < j ≤ k.

use grundy_core::{Budget, Error, Literal, Nimber, Question, Result, Solution, Source};
use num_bigint::BigUint;
use serde::Serialize;

use crate::answer::Answer;
use crate::contest::input::judge_tests;
use crate::input::literals::{gather, naturals};
use crate::size::Size;
use crate::sum::{self, Part};
use crate::theorem::{Theorem, listed};
use crate::{Entry, Judge, Settings};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(gather),
    solve: Some(answer),
    judge: Some(Judge { format: "T; then for each test n, and n counts of beans", run: judge }),
    ..Entry::new("splitting", "Turn a bean into two beans in later bottles", "1,0,1,5000", include_str!("splitting.py"))
};

const THEOREM: Theorem = Theorem {
    name: "the reduction of each bean to a game of its own",
    statement: "Equal beans cancel. A bean d bottles from the end is worth the d-th number with an odd count of ones.",
};

/// The winning moves can number n²/8, and a typed answer holds them all.
const MAX_BOTTLES: usize = 5000;

/// A move of the splitting game. Bottles count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The bottle that loses a bean.
    pub from: usize,
    /// The bottles that gain one each, in ascending order; they may be the same.
    pub to: [usize; 2],
}

/// Solves the position with these counts of `beans`, in O(n²). It lists every winning move, the
/// lexicographically smallest first. Fails past 5,000 bottles.
pub fn solve(beans: &[u64]) -> Result<Answer<Move>> {
    let bottles = [Bottles::new(beans.to_vec())?];
    let total = sum::value(&bottles);
    Ok(Answer::of_value(Nimber(total), sum::winning_moves(&bottles, total).map(|(_, made)| made), usize::MAX))
}

/// The value of a bean with `distance` bottles after it: 0, 1, 2, 4, 7, 8, 11, ...
fn bean_value(distance: usize) -> u64 {
    (distance as u64).checked_sub(1).map_or(0, |high| 2 * high + u64::from(high.count_ones().is_multiple_of(2)))
}

struct Bottles<T> {
    beans: Vec<T>,
    /// The value of one bean in each bottle.
    values: Vec<u64>,
}

impl<T: Size> Bottles<T> {
    fn new(beans: Vec<T>) -> Result<Self> {
        if beans.len() > MAX_BOTTLES {
            return Err(Error::input(format!("there may be at most {MAX_BOTTLES} bottles, not {}", beans.len())));
        }
        Ok(Self { values: (0..beans.len()).rev().map(bean_value).collect(), beans })
    }

    /// The bottle in which a bean is worth `value`.
    fn bottle_worth(&self, value: u64) -> Option<usize> {
        let distance = if value == 0 { 0 } else { usize::try_from(value / 2 + 1).ok()? };
        self.values.len().checked_sub(distance + 1).filter(|&bottle| self.values[bottle] == value)
    }

    fn odd_bottles(&self) -> impl Iterator<Item = usize> {
        (0..self.beans.len()).filter(|&bottle| self.beans[bottle].is_odd())
    }
}

impl<T: Size> Part for Bottles<T> {
    type Value = u64;
    type Move = Move;

    fn value(&self) -> u64 {
        u64::xor_of(self.odd_bottles().map(|bottle| self.values[bottle]))
    }

    fn moves_to(&self, value: u64) -> impl Iterator<Item = Move> {
        let (change, bottles) = (value ^ self.value(), self.beans.len());
        (0..bottles).filter(|&from| !self.beans[from].is_zero()).flat_map(move |from| {
            (from + 1..bottles).filter_map(move |j| {
                let k = self.bottle_worth(change ^ self.values[from] ^ self.values[j])?;
                (j <= k).then_some(Move { from, to: [j, k] })
            })
        })
    }

    fn show(&self, Move { from, to: [j, k] }: Move) -> (Vec<Literal>, String) {
        let mut beans = self.beans.clone();
        beans[from].dec();
        beans[j].inc();
        beans[k].inc();
        (vec![Literal::tuple(beans)], format!("take from bottle {from}, and add to bottles {j} and {k}"))
    }

    fn explain(&self) -> String {
        let odd = self.odd_bottles().map(|bottle| format!("{bottle} (worth {})", self.values[bottle]));
        format!("Bottles with an odd count: {}. Their XOR is {}.", listed(odd, ", "), self.value())
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    sum::solve(&THEOREM, question, budget, |input| Bottles::<BigUint>::new(naturals(input, "a count of beans")?))
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    judge_tests(source, budget, |input| {
        let bottles = input.within("the number of bottles", 0..=MAX_BOTTLES as u64)?;
        let bottles = [Bottles::new((0..bottles).map(|_| input.number("a count of beans")).collect::<Result<_>>()?)?];
        let mut moves = sum::winning_moves(&bottles, sum::value(&bottles));
        Ok(match moves.next() {
            Some((_, Move { from, to: [j, k] })) => format!("{from} {j} {k}\n{}", 1 + moves.count()),
            None => "-1 -1 -1\n0".into(),
        })
    })
}
