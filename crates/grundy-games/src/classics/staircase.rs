//! Staircase Nim: move any positive number of coins from one step to the step below.

use grundy_core::{Budget, Literal, Nimber, Question, Result, Solution};
use serde::Serialize;

use crate::answer::Answer;
use crate::input::literals::{gather, naturals};
use crate::size::Size;
use crate::sum::{self, Part};
use crate::theorem::{Theorem, listed};
use crate::{Entry, Settings};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(gather),
    solve: Some(answer),
    ..Entry::new("staircase", "Move coins down a staircase, one step at a time", "2,3,4", include_str!("staircase.py"))
};

const THEOREM: Theorem = Theorem {
    name: "the reduction to Nim on the odd steps",
    statement: "The game is Nim on steps 1, 3, 5, ...: coins that come down from an even step can be moved on at once.",
};

/// A move of some coins to the step below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The index of the step that they leave.
    pub step: usize,
    /// How many coins move.
    pub coins: u64,
}

/// Solves the staircase with these counts of coins, lowest step first, in O(n). It lists every winning move.
pub fn solve(steps: &[u64]) -> Result<Answer<Move>> {
    let stairs = [Stairs(steps.to_vec())];
    let total = sum::value(&stairs);
    let moves = sum::winning_moves(&stairs, total).map(|(_, (step, coins))| Move { step, coins });
    Ok(Answer::of_value(Nimber(total), moves, usize::MAX))
}

struct Stairs<T>(Vec<T>);

impl<T: Size> Part for Stairs<T> {
    type Value = T;
    type Move = (usize, T);

    fn value(&self) -> T {
        T::xor_of(self.0.iter().step_by(2).cloned())
    }

    fn moves_to(&self, value: T) -> impl Iterator<Item = (usize, T)> {
        let change = value ^ self.value();
        self.0.iter().enumerate().step_by(2).filter_map(move |(step, coins)| {
            let wanted = coins.clone() ^ change.clone();
            let (from, moved) =
                if wanted < *coins { (step, coins.clone() - wanted) } else { (step + 1, wanted - coins.clone()) };
            (!moved.is_zero() && moved <= *self.0.get(from)?).then_some((from, moved))
        })
    }

    fn show(&self, (step, moved): (usize, T)) -> (Vec<Literal>, String) {
        let mut steps = self.0.clone();
        steps[step] = steps[step].clone() - moved.clone();
        if let Some(below) = step.checked_sub(1) {
            steps[below] = steps[below].clone() + moved.clone();
        }
        (vec![Literal::tuple(steps)], format!("move {moved} down from step {}", step + 1))
    }

    fn explain(&self) -> String {
        format!("The odd steps give {} = {}.", listed(self.0.iter().step_by(2), " ^ "), self.value())
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    sum::solve(&THEOREM, question, budget, |input| naturals(input, "a count of coins").map(Stairs))
}
