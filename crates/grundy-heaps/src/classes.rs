//! Rare and common values (the "sparse space" of Berlekamp, Conway and Guy).
//!
//! The classes are chosen so that a split into two common heaps always has a value that would be rare for the
//! heap that was split. A common value can then only be reached through a rare heap.

use std::fmt;

use grundy_core::text::{counted, grouped};
use serde::Serialize;

use crate::Code;
use crate::values::Cell;

/// A division of (heap, value) pairs into rare and common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Classes {
    /// The bits of a value that count; not 0.
    pub mask: usize,
    /// For even and for odd heaps, the parity of the counted bits in a common value.
    pub common: [usize; 2],
}

impl Classes {
    #[inline]
    pub fn is_common(self, heap: usize, value: usize) -> bool {
        (value & self.mask).count_ones() as usize % 2 == self.common[heap % 2]
    }
}

/// How often each value occurs, among even and among odd heaps.
#[derive(Debug, Default)]
pub(crate) struct Census {
    counts: Vec<[u64; 2]>,
    heaps: usize,
}

impl Census {
    /// Counts the values that it hasn't seen yet. `values` only ever grows.
    pub fn update<T: Cell>(&mut self, values: &[T]) {
        let largest = values[self.heaps..].iter().copied().max().map_or(0, Cell::get);
        self.counts.resize(self.counts.len().max((largest + 1).next_power_of_two()).max(2), [0; 2]);
        for (heap, value) in values.iter().enumerate().skip(self.heaps) {
            self.counts[value.get()][heap % 2] += 1;
        }
        self.heaps = values.len();
    }

    /// The classes with the fewest rare heaps, and their number. All masks are rated at once by a
    /// Walsh–Hadamard transform, in O(v log v) time for values below v.
    pub fn best(&self, code: Option<&Code>) -> (Classes, u64) {
        // For each mask: the heaps whose counted bits are even, less those whose are odd.
        let mut excess: Vec<[i64; 2]> = self.counts.iter().map(|counts| counts.map(u64::cast_signed)).collect();
        for half in (0..excess.len().ilog2()).map(|bit| 1 << bit) {
            for at in (0..excess.len()).filter(|at| at & half == 0) {
                let (low, high) = (excess[at], excess[at | half]);
                excess[at] = [low[0] + high[0], low[1] + high[1]];
                excess[at | half] = [low[0] - high[0], low[1] - high[1]];
            }
        }
        // Heap parity can take part only if all splitting moves take the same number of tokens modulo 2.
        let takes = code.into_iter().flat_map(Code::finite_takes);
        let mut parities = takes.filter(|(_, digit)| digit.splits()).map(|(tokens, _)| (tokens & 1) as usize);
        let shared = parities.next().filter(|&first| parities.all(|parity| parity == first));
        let choices = [[1, 1]].into_iter().chain(shared.map(|parity| [1 - parity, parity]));
        let rated = choices.flat_map(|common| {
            excess.iter().enumerate().skip(1).map(move |(mask, excess)| {
                let rare_less_common: i64 =
                    (0..2).map(|side| if common[side] == 1 { excess[side] } else { -excess[side] }).sum();
                (Classes { mask, common }, (self.heaps as i64 + rare_less_common).unsigned_abs() / 2)
            })
        });
        rated.min_by_key(|&(_, rare)| rare).expect("there are at least two values to tell apart")
    }
}

/// The rare values of a sequence, under the division that has fewest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RareValues {
    /// A heap is rare when an even number of these bits are set in its value.
    pub mask: u64,
    /// If there is one, the heaps with this remainder modulo 2 are rare for an odd number of bits instead.
    pub flipped_parity: Option<u8>,
    /// How many heaps are rare, counting heap 0 like any other.
    pub count: u64,
    /// The largest rare heap.
    pub last: Option<u64>,
}

impl RareValues {
    /// Whether `heap`, which has this `value`, is rare.
    pub fn includes(&self, heap: u64, value: u64) -> bool {
        (value & self.mask).count_ones().is_multiple_of(2) != (self.flipped_parity.map(u64::from) == Some(heap % 2))
    }

    /// The rare ones among the values of heaps 0, 1, 2, ... of any game. Heap parity counts only for a `code`.
    #[doc(hidden)]
    pub fn among(code: Option<&Code>, values: &[u16]) -> Self {
        Self::of(code, values, &mut Census::default())
    }

    pub(crate) fn of<T: Cell>(code: Option<&Code>, values: &[T], census: &mut Census) -> Self {
        census.update(values);
        let (classes, count) = census.best(code);
        let is_rare = |&heap: &usize| !classes.is_common(heap, values[heap].get());
        let last = (0..values.len()).filter(is_rare).take(count as usize).last().map(|heap| heap as u64);
        let flipped_parity = (0..2).find(|&parity| classes.common[usize::from(parity)] == 0);
        Self { mask: classes.mask as u64, flipped_parity, count, last }
    }
}

impl fmt::Display for RareValues {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} under mask {:#x}", counted(self.count, "heap"), self.mask)?;
        if let Some(parity) = self.flipped_parity {
            write!(out, ", flipped for {} heaps", if parity == 0 { "even" } else { "odd" })?;
        }
        self.last.map_or(Ok(()), |last| write!(out, "; the last is heap {}", grouped(last)))
    }
}
