//! Marks the values of a long run of splits, 32 at a time, with AVX2 or AVX-512.
//!
//! After the first few hundred splits, most values are repeats. So the set of unseen values is held in
//! registers, each split's value is looked up there, and only the new ones go on to a scalar loop.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;

use std::ops::Range;

use grundy_core::{Budget, Flow, Reservation};

use super::machine::Vectors;
use crate::values::Cell;

/// Splits in one vector.
const LANES: usize = 32;

/// The most splits between two updates of the set. Their values fit the first-level cache.
pub(super) const ROUND: usize = 4096;

/// The values that one table of 128 bytes covers.
const TABLE: usize = 1024;

/// Room for the new values of a round, and for the last whole vector that is stored.
pub(super) type Finds = [u16; ROUND + LANES];

/// What the sieve can do with one kind of vector.
struct Limits {
    /// The most tables that pay.
    tables: usize,
    /// By how much a total grows for each cycle that a table costs.
    total_per_cycle: usize,
}

/// Copies of the values, in both directions, so that both heaps of a run of splits are read forwards.
pub(super) struct Sieve {
    vectors: Vectors,
    forward: Vec<u16>,
    /// The value of heap `n` is `n` places before the last.
    backward: Vec<u16>,
    reservation: Reservation,
}

impl Sieve {
    pub fn new(vectors: Vectors, budget: &Budget) -> Self {
        Self { vectors, forward: Vec::new(), backward: Vec::new(), reservation: budget.reserve_nothing() }
    }

    /// The sieve looks for the values below this, in a sequence whose largest is `largest`. It is 0 if it can't run.
    pub fn coverage(&self, largest: usize) -> usize {
        let most = self.limits().tables;
        if largest >= 2 * most * TABLE {
            return 0;
        }
        TABLE * ((largest - largest / 8) / TABLE + 1).next_power_of_two().min(most)
    }

    /// About how many cycles it takes to look at all splits of `total`.
    pub fn cycles(&self, total: usize, coverage: usize) -> usize {
        total / self.limits().total_per_cycle * (1 + coverage / TABLE)
    }

    fn limits(&self) -> Limits {
        #[cfg(target_arch = "x86_64")]
        if self.vectors.has_avx512() {
            return Limits { tables: 8, total_per_cycle: 40 };
        } else if self.vectors.has_avx2() {
            return Limits { tables: 4, total_per_cycle: 12 };
        }
        let _ = self.vectors;
        Limits { tables: 0, total_per_cycle: 1 }
    }

    /// Copies the values that are new. They must be below 2^16.
    pub fn catch_up<T: Cell>(&mut self, values: &[T], budget: &Budget) -> Flow {
        if values.len() > self.backward.len() {
            let room = values.len() + values.len() / 4 + ROUND;
            self.reservation.resize(4 * room as u128, budget)?;
            (self.forward, self.backward) = (Vec::with_capacity(room), vec![0; room]);
        }
        let known = self.forward.len();
        self.forward.extend(values[known..].iter().map(|value| value.get() as u16));
        let slots = self.backward.iter_mut().rev().skip(known);
        slots.zip(&self.forward[known..]).for_each(|(slot, &value)| *slot = value);
        Ok(())
    }

    /// The first heap from `heap` on whose copy begins a cache line.
    pub fn aligned(&self, heap: usize) -> usize {
        heap + self.forward.as_ptr().wrapping_add(heap).align_offset(2 * LANES) % LANES
    }

    /// Sets `seen[value]` for every value below `coverage` among the splits of `total` whose smaller heap is in
    /// `smaller`, which is at most a round long. `seen` has a power of two of entries, at least 64.
    pub fn mark(&self, seen: &mut [u8], coverage: usize, total: usize, smaller: Range<usize>, finds: &mut Finds) {
        if smaller.is_empty() {
            return;
        }
        let first_partner = self.backward.len() - 1 - (total - smaller.start);
        let (large, large_rest) = self.backward[first_partner..][..smaller.len()].as_chunks::<LANES>();
        let (small, small_rest) = self.forward[smaller].as_chunks::<LANES>();
        let count = self.sift(seen, coverage, small, large, finds);
        let Some(all) = seen.len().checked_sub(1) else { return };
        for pair in finds[..count].as_chunks::<2>().0 {
            seen[usize::from(pair[0]) & all] = 1;
            seen[usize::from(pair[1]) & all] = 1;
        }
        small_rest.iter().zip(large_rest).for_each(|(small, large)| seen[usize::from(small ^ large) & all] = 1);
    }

    /// Writes the values of some splits to `finds`, the unseen ones below `coverage` among them, and counts them.
    /// The count is even.
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "it calls code for detected features"))]
    fn sift(&self, seen: &[u8], coverage: usize, small: &[Lanes], large: &[Lanes], finds: &mut Finds) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.vectors.has_avx512() {
            // SAFETY: `Vectors` detected the features that the function enables.
            return unsafe {
                match coverage / TABLE {
                    1 => avx512::sift::<1>(seen, small, large, finds),
                    2 => avx512::sift::<2>(seen, small, large, finds),
                    4 => avx512::sift::<4>(seen, small, large, finds),
                    _ => avx512::sift::<8>(seen, small, large, finds),
                }
            };
        } else if self.vectors.has_avx2() {
            // SAFETY: as above.
            return unsafe {
                match coverage / TABLE {
                    1 => avx2::sift::<1>(seen, small, large, finds),
                    2 => avx2::sift::<2>(seen, small, large, finds),
                    _ => avx2::sift::<4>(seen, small, large, finds),
                }
            };
        }
        let _ = (seen, small, large, finds);
        unreachable!("a sieve with coverage {coverage} has vectors")
    }
}

type Lanes = [u16; LANES];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_splits_and_miss_none_that_is_covered() {
        let (mut random, budget) = (fastrand::Rng::with_seed(5), Budget::default());
        for (vectors, bits) in Vectors::available().flat_map(|vectors| (6..15).map(move |bits| (vectors, bits))) {
            let (mut sieve, width) = (Sieve::new(vectors, &budget), 1 << bits);
            let values: Vec<u16> = (0..3 * ROUND).map(|_| random.u16(..width as u16)).collect();
            sieve.catch_up(&values, &budget).unwrap();
            let (coverage, mut finds) = (sieve.coverage(width - 1), [0; _]);
            for _ in (0..30).filter(|_| coverage > 0) {
                let (total, first, share) = (random.usize(2 * ROUND..3 * ROUND), random.usize(1..99), random.u8(1..));
                let smaller = first..first + random.usize(..=ROUND);
                let mut seen: Vec<u8> = (0..width).map(|_| u8::from(random.u8(..) > 255 / share)).collect();
                let mut plain = seen.clone();
                smaller.clone().for_each(|heap| plain[usize::from(values[heap] ^ values[total - heap])] = 1);
                sieve.mark(&mut seen, coverage, total, smaller, &mut finds);
                let agrees = |value: usize| seen[value] == plain[value] || value >= coverage && seen[value] == 0;
                assert!((0..width).all(agrees), "{vectors:?} with {bits} bits");
            }
        }
    }
}
