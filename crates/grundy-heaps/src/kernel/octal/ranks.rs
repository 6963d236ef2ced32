//! Common values by their rank, which takes one bit fewer.
//!
//! The lowest bit of the classes' mask follows from a common value's higher bits. Leaving it out keeps both the
//! order of common values and their XOR with rare ones.

use grundy_core::{Budget, Flow, Reservation};

use crate::classes::Classes;
use crate::values::Cell;

/// Values must be below this to have a rank.
pub(super) const VALUE_LIMIT: usize = 1 << 15;

/// Stands for a rare heap: its XOR with any rank is still above all ranks.
pub(super) const NO_RANK: u16 = 1 << 15;

#[derive(Clone, Copy)]
pub(super) struct Ranks {
    mask: u16,
    /// The bits below the one that is left out.
    low: u16,
    common: [u16; 2],
}

impl Ranks {
    pub fn of(classes: Classes) -> Self {
        let mask = u16::try_from(classes.mask).expect("values are below the limit");
        Self { mask, low: (1 << mask.trailing_zeros()) - 1, common: classes.common.map(|parity| parity as u16) }
    }

    /// A value without the bit that is left out.
    #[inline(always)]
    pub fn squeeze(self, value: u16) -> u16 {
        value >> 1 & !self.low | value & self.low
    }

    /// 0 if `value` is common for `heap`, else 1.
    #[inline(always)]
    fn rarity(self, heap: u16, value: u16) -> u16 {
        let folded = [8, 4, 2, 1].into_iter().fold(value & self.mask, |bits, shift| bits ^ bits >> shift);
        (folded ^ self.common[0] ^ heap & (self.common[0] ^ self.common[1])) & 1
    }

    /// Only the lowest bit of `heap` matters, here and in [`Ranks::value`].
    #[inline(always)]
    pub fn rank(self, heap: u16, value: u16) -> u16 {
        self.squeeze(value) | (self.rarity(heap, value) * NO_RANK)
    }

    #[inline(always)]
    pub fn value(self, heap: u16, rank: u16) -> u16 {
        let spread = (rank & !self.low) << 1 | rank & self.low;
        spread | (self.rarity(heap, spread) * (self.low + 1))
    }
}

/// The ranks of a stretch of heaps that slides along the sequence.
pub(super) struct Window {
    pub first: usize,
    pub ranks: Vec<u16>,
    /// How many heaps it must hold before the end.
    depth: usize,
    _reservation: Reservation,
}

impl Window {
    /// An empty window that begins `depth` heaps before `heap`, and grows by at most `step` heaps at a time.
    pub fn new(heap: usize, depth: usize, step: usize, budget: &Budget) -> grundy_core::Result<Self> {
        let room = depth + depth / 4 + step;
        let _reservation = budget.reserve(2 * room as u128)?;
        Ok(Self { first: heap - depth, ranks: Vec::with_capacity(room), depth, _reservation })
    }

    /// Forgets old heaps, if enough of them are no longer needed.
    pub fn slide(&mut self) {
        if let Some(old) = self.ranks.len().checked_sub(self.depth).filter(|&old| old > self.depth / 4) {
            self.ranks.drain(..old);
            self.first += old;
        }
    }

    /// Appends the ranks of the values that it lacks.
    #[inline(always)]
    pub fn catch_up<T: Cell>(&mut self, values: &[T], ranks: Ranks, budget: &Budget) -> Flow {
        self.slide();
        let (known, mut heap) = (self.ranks.len(), (self.first + self.ranks.len()) as u16);
        self.ranks.resize(values.len() - self.first, 0);
        for (rank, value) in self.ranks[known..].iter_mut().zip(&values[self.first + known..]) {
            *rank = ranks.rank(heap, value.get() as u16);
            heap = heap.wrapping_add(1);
        }
        budget.check()
    }
}
