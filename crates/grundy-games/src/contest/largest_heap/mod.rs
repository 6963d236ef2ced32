//! Largest heap: take any positive number of stones from a heap that is currently the largest.

mod random_heaps;

use grundy_core::{Budget, Literal, Question, Result, Solution, Source};
pub use random_heaps::RandomHeaps;

use crate::answer::{Answer, HeapMove};
use crate::contest::input::{self, MODULUS};
use crate::input::literals::{gather_sorted, naturals};
use crate::size::Size;
use crate::theorem::Theorem;
use crate::whole::{self, Whole};
use crate::{Entry, Judge, Settings, sum};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(gather_sorted),
    solve: Some(answer),
    judge: Some(Judge { format: "`n q`, n elements, and q operations `1 x` or `2 l r`", run: judge }),
    ..Entry::new(
        "largest-heap",
        "Take stones from a heap that is currently the largest",
        "3 4 4 4",
        include_str!("rules.py"),
    )
};

const THEOREM: Theorem = Theorem {
    name: "the parity of the largest heaps",
    statement: "The player to move wins exactly when the number of largest heaps is odd.",
};

/// Solves the position with these `heaps`, in O(n). The moves are made in the last of the largest heaps.
pub fn solve(heaps: &[u64]) -> Result<Answer<HeapMove>> {
    let heaps = Heaps::new(heaps.to_vec());
    Ok(whole::answer(&heaps, |rest| HeapMove { heap: heaps.last_largest, to: vec![rest] }))
}

struct Heaps<T> {
    sizes: Vec<T>,
    last_largest: usize,
}

impl<T: Size> Heaps<T> {
    fn new(sizes: Vec<T>) -> Self {
        Self { last_largest: (0..sizes.len()).max_by_key(|&at| &sizes[at]).unwrap_or(0), sizes }
    }

    /// The largest size that is `wanted`, or 0, and how many non-empty heaps have it.
    fn largest(&self, wanted: impl Fn(&T) -> bool) -> (T, usize) {
        let size = self.sizes.iter().filter(|size| wanted(size)).max().cloned().unwrap_or_else(T::zero);
        let count = self.sizes.iter().filter(|&other| *other == size && !size.is_zero()).count();
        (size, count)
    }
}

impl<T: Size> Whole for Heaps<T> {
    type Move = T;

    fn winning_moves(&self) -> impl Iterator<Item = T> {
        let (largest, count) = self.largest(|_| true);
        let (next, next_count) = self.largest(|size| *size < largest);
        let (from, to) = match count {
            1 if next_count % 2 == 1 || next.is_zero() => (next.clone(), next + T::one()),
            1 => (T::zero(), next),
            _ if count % 2 == 1 => (T::zero(), largest),
            _ => (T::zero(), T::zero()),
        };
        from.up_to(to)
    }

    fn show(&self, rest: T) -> (Literal, String) {
        let mut sizes = self.sizes.clone();
        let largest = std::mem::replace(&mut sizes[self.last_largest], rest.clone());
        sizes.sort();
        (Literal::tuple(sizes), sum::show_heaps(&largest, vec![rest]).1)
    }

    fn explain(&self) -> String {
        let (largest, count) = self.largest(|_| true);
        format!("The largest size is {largest}, and the number of non-empty heaps of that size is {count}.")
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    whole::solve(&THEOREM, question, budget, |input| naturals(input, "a heap").map(Heaps::new))
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    input::judge(source, budget, |input, output| {
        let (initial, operations) =
            (input.count("the number of elements", 0)?, input.count("the number of operations", 0)?);
        let mut heaps = RandomHeaps::new(MODULUS)?;
        let mut sizes = (0..initial).map(|_| input.within("an element", 1..=u64::MAX)).collect::<Result<Vec<_>>>()?;
        // In ascending order, each insertion stays on the right edge of the trie, which is in the cache.
        sizes.sort_unstable();
        sizes.into_iter().try_for_each(|size| heaps.insert(size))?;
        for _ in 0..operations {
            if input.within("the kind of operation", 1..=2)? == 1 {
                heaps.insert(input.within("an element", 1..=u64::MAX)?)?;
            } else {
                let least = input.number("the start of a range")?;
                let chance = heaps.chance(least..=input.within("the end of the range", least..=u64::MAX)?);
                output.extend([&chance.to_string(), "\n"]);
            }
        }
        Ok(())
    })
}
