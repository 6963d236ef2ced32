//! Marks the values of a long run of splits, 32 at a time, with AVX-512.
//!
//! After the first few hundred splits, most values are repeats. So the set of unseen values is held in
//! registers, each split's value is looked up there, and only the new ones go on to a scalar loop.

use std::ops::Range;

use grundy_core::{Budget, Flow, Reservation};

use super::machine::Vectors;
use crate::values::Cell;

/// Splits in one vector.
const LANES: usize = 32;

/// The most splits between two updates of the set. Their values fit the first-level cache.
pub(super) const ROUND: usize = 4096;

/// The values that one pair of registers covers.
const TABLE: usize = 1024;

/// Room for the new values of a round, and for the last whole vector that is stored.
pub(super) type Finds = [u16; ROUND + LANES];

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
        #[cfg(target_arch = "x86_64")]
        if self.vectors.has_avx512() && largest < 16 * TABLE {
            return TABLE * ((largest - largest / 8) / TABLE + 1).next_power_of_two().min(8);
        }
        let _ = (self.vectors, largest);
        0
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
        }
        let _ = (seen, small, large, finds);
        unreachable!("a sieve with coverage {coverage} has AVX-512")
    }
}

type Lanes = [u16; LANES];

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "vectors and arrays are converted")]
mod avx512 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Finds, LANES, Lanes, ROUND, TABLE};

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn load(lanes: &Lanes) -> __m512i {
        // SAFETY: both types are 64 bytes in which every pattern is valid.
        unsafe { transmute(*lanes) }
    }

    /// The unseen values among 1,024 as 64 words: value `v` is bit `v / 64` of word `v % 64`.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw")]
    fn unseen(seen: &[u8]) -> [__m512i; 2] {
        let mut table = [_mm512_setzero_si512(); 2];
        for row in seen[..seen.len().min(TABLE)].as_chunks::<64>().0.iter().rev() {
            // SAFETY: both types are 64 bytes in which every pattern is valid.
            let halves: [__m256i; 2] = unsafe { transmute(*row) };
            for (words, marks) in table.iter_mut().zip(halves) {
                *words = _mm512_or_si512(_mm512_add_epi16(*words, *words), _mm512_cvtepu8_epi16(marks));
            }
        }
        table.map(|words| _mm512_xor_si512(words, _mm512_set1_epi16(-1)))
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512dq,bmi1,popcnt")]
    pub fn sift<const TABLES: usize>(seen: &[u8], small: &[Lanes], large: &[Lanes], finds: &mut Finds) -> usize {
        let mut tables = [[_mm512_setzero_si512(); 2]; TABLES];
        for (table, seen) in tables.iter_mut().zip(seen.chunks(TABLE)) {
            *table = unseen(seen);
        }
        let bits = load(&const { bit_of_each_row() });
        // Neither loop branches on what it finds, which no processor could predict.
        let mut hits = [0_u16; ROUND / LANES];
        for (hit, (small, large)) in hits.iter_mut().zip(small.iter().zip(large)) {
            let values = _mm512_xor_si512(load(small), load(large));
            let mut words = [_mm512_setzero_si512(); TABLES];
            for (words, [low, high]) in words.iter_mut().zip(&tables) {
                *words = _mm512_permutex2var_epi16(*low, values, *high);
            }
            for level in (0..TABLES.ilog2()).rev() {
                let upper = _mm512_test_epi16_mask(values, _mm512_set1_epi16((TABLE as i16) << level));
                for table in 0..1 << level {
                    words[table] = _mm512_mask_blend_epi16(upper, words[table], words[table + (1 << level)]);
                }
            }
            // Lanes are kept in pairs, as not every processor can pack 16-bit ones.
            *hit = _mm512_test_epi32_mask(words[0], _mm512_permutexvar_epi16(_mm512_srli_epi16::<6>(values), bits));
        }
        let mut pending = 0_u128;
        for hits in hits.as_chunks().0.iter().rev() {
            pending = pending << LANES | u128::from(_mm512_test_epi16_mask(load(hits), load(hits)));
        }
        let mut count = 0;
        while pending != 0 {
            let at = pending.trailing_zeros() as usize;
            pending &= pending - 1;
            let values = _mm512_xor_si512(load(&small[at]), load(&large[at]));
            // SAFETY: both types are 64 bytes in which every pattern is valid.
            let packed: Lanes = unsafe { transmute(_mm512_mask_compress_epi32(values, hits[at], values)) };
            finds[count..count + LANES].copy_from_slice(&packed);
            count += 2 * hits[at].count_ones() as usize;
        }
        count
    }

    /// For each row of 64 values, its bit in a table's words.
    const fn bit_of_each_row() -> Lanes {
        let (mut bits, mut row) = ([0; LANES], 0);
        while row < LANES {
            bits[row] = 1 << (row % 16);
            row += 1;
        }
        bits
    }
}
