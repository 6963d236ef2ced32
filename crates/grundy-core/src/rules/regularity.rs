//! What lets a finite table prove a period for every heap.

use num_integer::Integer;

use crate::Evidence;
use crate::text::{counted, grouped};

/// A guarantee that all large heaps of an impartial game have the same moves.
///
/// From the heap `from` on, the moves of `n` depend only on `n % cycle`. Each leaves fixed heaps below `from`
/// and at most one heap `n - k`, or stands for all the ways to leave `n - k` as two heaps that are no smaller
/// than bounds below `from`. Always `k <= reach`, and every heap left is smaller than `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Regularity {
    /// The first heap that the guarantee covers.
    pub from: u64,
    /// The period of the moves themselves.
    pub cycle: u64,
    /// The most that a move takes.
    pub reach: u64,
    /// Whether a move can leave more than one heap.
    pub splits: bool,
}

impl Regularity {
    /// How many heaps, from 0, must keep a period for all heaps to keep it.
    ///
    /// Past them, the options of `n` and of `n - p` pair off with equal values, where `p` is a common multiple
    /// of the period and the cycle: of two parts, the larger changes by `p` (Guy and Smith, 1956).
    pub fn heaps_needed(&self, preperiod: u64, period: u64) -> u128 {
        let shift = u128::from(period).lcm(&self.cycle.into());
        let settled = u128::from(preperiod.max(self.from)).saturating_add(shift);
        settled.saturating_mul(1 + u128::from(self.splits)).saturating_add(self.reach.into())
    }

    /// The proof of a period that the first `known` heaps keep from `preperiod` on, if they are enough.
    /// Outcomes, unlike Grundy values, prove nothing about a game that splits.
    pub fn proof(&self, preperiod: u64, period: u64, known: u64, of_grundy_values: bool) -> Option<Evidence> {
        let needed = self.heaps_needed(preperiod, period);
        let theorem = if self.splits { "the Guy-Smith periodicity theorem" } else { "a repeated window" };
        (period > 0 && needed <= known.into() && (of_grundy_values || !self.splits)).then(|| {
            let (reach, needed) = (grouped(self.reach), counted(needed, "heap"));
            Evidence::proved(format!(
                "{theorem}: large heaps all have the same moves, which take at most {reach}, so {needed} settle it"
            ))
        })
    }
}
