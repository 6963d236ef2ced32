//! Moore's Nim: take any positive numbers of stones from at least one heap and at most k.

use grundy_core::{Budget, Error, Literal, Question, Result, Solution};
use num_bigint::BigUint;

use crate::answer::{Answer, HeapMove};
use crate::input::literals::{gather_sorted, naturals, word_setting};
use crate::theorem::{Theorem, listed};
use crate::whole::{self, Whole};
use crate::{Entry, Settings, sum};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(gather_sorted),
    solve: Some(answer),
    ..Entry::new("moore", "Nim, but a move may take from up to K heaps", "3 5 6 8 --set K=2", include_str!("moore.py"))
};

const THEOREM: Theorem = Theorem {
    name: "Moore's theorem",
    statement: "The player to move loses exactly when each binary digit is set in a multiple of K + 1 heaps.",
};

/// Solves `heaps` when a move takes from at most `k` of them, in O(n log x). The answer lists one winning
/// move, as its changes to each heap. Fails if `k` is 0.
pub fn solve(heaps: &[u64], k: u64) -> Result<Answer<Vec<HeapMove>>> {
    let heaps = Heaps::new(heaps.iter().map(|&size| size.into()).collect(), k)?;
    Ok(whole::answer(&heaps, |changes| changes.into_iter().map(|(heap, rest)| sum::heap_move(heap, &[rest])).collect()))
}

struct Heaps {
    sizes: Vec<BigUint>,
    /// K + 1. A larger K than there are heaps changes nothing.
    modulus: usize,
}

impl Heaps {
    fn new(sizes: Vec<BigUint>, k: u64) -> Result<Self> {
        if k == 0 {
            return Err(Error::input("a move must be allowed to take from at least 1 heap"));
        }
        Ok(Self { modulus: usize::try_from(k).unwrap_or(usize::MAX).min(sizes.len()) + 1, sizes })
    }

    /// The binary digits in use, from the highest.
    fn digits(&self) -> impl Iterator<Item = u64> {
        (0..self.sizes.iter().map(BigUint::bits).max().unwrap_or(0)).rev()
    }
}

impl Whole for Heaps {
    type Move = Vec<(usize, BigUint)>;
    const LISTS_ALL: bool = false;

    /// Once a heap has lost a digit, its lower digits are free. Each column is mended with those heaps if
    /// there are enough, and otherwise by clearing the digit in so few others that at most K are touched.
    fn winning_moves(&self) -> impl Iterator<Item = Self::Move> {
        let (mut changes, mut touched): (Self::Move, _) = (Vec::new(), vec![false; self.sizes.len()]);
        for digit in self.digits() {
            let having: Vec<usize> =
                (0..self.sizes.len()).filter(|&at| !touched[at] && self.sizes[at].bit(digit)).collect();
            let excess = having.len() % self.modulus;
            if let Some(free) = changes.get_mut(..(self.modulus - excess) % self.modulus) {
                free.iter_mut().for_each(|(_, rest)| rest.set_bit(digit, true));
                continue;
            }
            for &at in &having[..excess] {
                touched[at] = true;
                changes.push((at, &self.sizes[at] >> (digit + 1) << (digit + 1)));
            }
        }
        changes.sort();
        (!changes.is_empty()).then_some(changes).into_iter()
    }

    fn show(&self, changes: Self::Move) -> (Literal, String) {
        let words = listed(changes.iter().map(|(at, rest)| format!("{} to {rest}", self.sizes[*at])), ", ");
        let mut sizes = self.sizes.clone();
        changes.into_iter().for_each(|(at, rest)| sizes[at] = rest);
        sizes.sort();
        (Literal::tuple(sizes), format!("reduce {words}"))
    }

    fn explain(&self) -> String {
        let counts = self.digits().map(|digit| self.sizes.iter().filter(|size| size.bit(digit)).count());
        format!("From the highest digit down, the numbers of heaps that have it are {}.", listed(counts, ", "))
    }
}

fn answer(question: &Question, settings: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let k = word_setting(settings, "K", 2)?;
    whole::solve(&THEOREM, question, budget, |input| Heaps::new(naturals(input, "a heap")?, k))
}
