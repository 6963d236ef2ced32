//! Range take: take between a and b stones from one heap; whoever empties a heap wins the whole game.

use grundy_core::{Budget, Destination, Error, Literal, Outcome, Question, Result, Solution, Source, WinningMove};

use crate::answer::{Answer, HeapMove, MOVE_LIMIT};
use crate::contest::input::judge_tests;
use crate::input::literals::{natural, natural_setting, spread};
use crate::moves::{self, Counting};
use crate::size::Size;
use crate::sum::{self, Part};
use crate::theorem::{Theorem, covers, listed};
use crate::{Entry, Judge, Settings};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(spread),
    solve: Some(answer),
    judge: Some(Judge { format: "T; then for each test `n a b`, and n heap sizes", run: judge }),
    ..Entry::new("range-take", "Take A to B stones; emptying a heap wins at once", "9 13 --set A=2 --set B=5", RULES)
};

const RULES: &str = include_str!("range_take.py");

const THEOREM: Theorem = Theorem {
    name: "the mod A + B rule for range take",
    statement: "A heap from A to B wins at once, so nobody leaves one. Any other heap's value depends on it mod A + B.",
};

/// Solves a sum of `heaps` when a move takes from `least` to `most` stones, in O(n). If a heap can be emptied,
/// those moves come first and there is no Grundy value. Fails unless 1 ≤ `least` ≤ `most`.
pub fn solve(heaps: &[u64], least: u64, most: u64) -> Result<Answer<HeapMove>> {
    let takes = Takes::<u128>::new(least.into(), most.into())?;
    let heaps: Vec<_> = heaps.iter().map(|&stones| Heap { stones: stones.into(), takes: &takes }).collect();
    if !heaps.iter().any(Heap::can_be_emptied) {
        return sum::answer(&heaps);
    }
    Ok(Answer::new(Outcome::Next, sudden_wins(&heaps).map(|(heap, to)| sum::heap_move(heap, &to)), MOVE_LIMIT))
}

struct Takes<T> {
    least: T,
    most: T,
}

impl<T: Size> Takes<T> {
    fn new(least: T, most: T) -> Result<Self> {
        if least.is_zero() || least > most {
            return Err(Error::input(format!(
                "the stones to take must run from A to B with 1 <= A <= B, not from {least} to {most}"
            )));
        }
        Ok(Self { least, most })
    }

    fn period(&self) -> T {
        self.least.clone() + self.most.clone()
    }

    /// The remainders that are worth `value`, as a half-open range.
    fn remainders(&self, value: T) -> (T, T) {
        let Self { least, most } = self;
        if least.is_one() {
            (value.clone(), self.period().min(value + T::one()))
        } else if value.is_zero() {
            (value, least.clone())
        } else if value.is_one() {
            (most.clone(), self.period())
        } else {
            let start = least.clone() * (value - T::one()).min(most.clone());
            (start.clone(), most.clone().min(start + least.clone()))
        }
    }
}

struct Heap<'a, T> {
    stones: T,
    takes: &'a Takes<T>,
}

impl<T: Size> Heap<'_, T> {
    fn can_be_emptied(&self) -> bool {
        self.takes.least <= self.stones && self.stones <= self.takes.most
    }
}

/// The winning moves when some heap can be emptied. If only one can, shrinking it below A may win too.
fn sudden_wins<'a, T: Size>(heaps: &'a [Heap<T>]) -> impl Iterator<Item = (usize, Vec<T>)> + 'a {
    let ready: Vec<usize> = (0..heaps.len()).filter(|&at| heaps[at].can_be_emptied()).collect();
    let others = T::xor_of(heaps.iter().filter(|heap| !heap.can_be_emptied()).map(Heap::value));
    let quiet = (ready.len() == 1).then(|| ready[0]).into_iter();
    let quiet = quiet.flat_map(move |at| heaps[at].moves_to(others.clone()).map(move |to| (at, to)));
    ready.into_iter().map(|at| (at, vec![T::zero()])).chain(quiet)
}

impl<T: Size> Part for Heap<'_, T> {
    type Value = T;
    type Move = Vec<T>;
    const COUNTING: Counting = Counting::Costly;

    fn value(&self) -> T {
        let Takes { least, most } = self.takes;
        match self.stones.clone() % self.takes.period() {
            remainder if least.is_one() => remainder,
            remainder if remainder < *least => T::zero(),
            remainder if remainder >= *most => T::one(),
            remainder => remainder / least.clone() + T::one(),
        }
    }

    /// The options span at most two periods. In the first period, those from A to B are left out.
    fn moves_to(&self, value: T) -> impl Iterator<Item = Vec<T>> {
        let (Takes { least, most }, period) = (self.takes, self.takes.period());
        let less = |amount: T| self.stones.clone().max(amount.clone()) - amount;
        let (lowest, end) = (less(most.clone()).max(T::one()), less(least.clone() - T::one()));
        let (from, to) = self.takes.remainders(value);
        let base = lowest.clone() - lowest.clone() % period.clone();
        [base.clone(), base + period].into_iter().flat_map(move |base| {
            let start = (base.clone() + from.clone()).max(lowest.clone());
            let start = if *least <= start && start <= *most { most.clone() + T::one() } else { start };
            start.up_to((base + to.clone()).min(end.clone())).map(|rest| vec![rest])
        })
    }

    fn show(&self, to: Vec<T>) -> (Vec<Literal>, String) {
        sum::show_heaps(&self.stones, to)
    }

    fn explain(&self) -> String {
        let (stones, period) = (&self.stones, self.takes.period());
        format!("{stones} mod {period} = {}, so that heap is worth {}.", stones.clone() % period.clone(), self.value())
    }
}

fn answer(question: &Question, settings: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let takes = Takes::new(natural_setting(settings, "A", 2)?, natural_setting(settings, "B", 5)?)?;
    let read = |input| Ok(Heap { stones: natural(input, "a heap")?, takes: &takes });
    let heaps: Vec<_> = question.inputs.iter().map(read).collect::<Result<_>>()?;
    if !covers(question) || !heaps.iter().any(Heap::can_be_emptied) {
        return sum::solve(&THEOREM, question, budget, read);
    }
    let mut solution = THEOREM.solution(Outcome::Next, question, || {
        let ready = heaps.iter().filter(|heap| heap.can_be_emptied()).map(|heap| &heap.stones);
        vec![format!("Heaps that can be emptied now: {}.", listed(ready, ", "))]
    });
    moves::list(&mut solution, sudden_wins(&heaps), Counting::Costly, question, budget, |(at, to)| {
        let (to, words) = heaps[at].show(to);
        let to = if to == [Literal::Int(0)] { Destination::Win } else { Destination::Parts(to) };
        WinningMove::towards(at, to).described(words)
    })?;
    Ok(Some(solution))
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    judge_tests(source, budget, |input| {
        let heaps = input.count("the number of heaps", 0)?;
        let least = input.within("the least to take", 1..=u64::MAX)?;
        let takes = Takes::<u128>::new(least.into(), input.within("the most to take", least..=u64::MAX)?.into())?;
        let (mut total, mut ready) = (0, false);
        for _ in 0..heaps {
            let heap = Heap { stones: input.number("the size of a heap")?.into(), takes: &takes };
            (total, ready) = (total ^ heap.value(), ready || heap.can_be_emptied());
        }
        Ok(if ready || total != 0 { "Alice" } else { "Bob" })
    })
}
