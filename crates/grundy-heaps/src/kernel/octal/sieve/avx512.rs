//! The sieve with AVX-512, where one instruction looks up 32 values in a table.
#![expect(unsafe_code, reason = "vectors and arrays are converted")]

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
