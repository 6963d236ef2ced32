//! The sieve with AVX2, where a table is eight rows of 16 bytes and a shuffle looks up 32 values in one row.
#![expect(unsafe_code, reason = "vectors and arrays are converted")]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Finds, LANES, Lanes, ROUND, TABLE};

const ROWS: usize = 8;

/// For each mask of eight lanes, the shuffle that moves those lanes to the front.
static PACKING: [[u16; 8]; 256] = {
    let (mut shuffles, mut mask) = ([[0; 8]; 256], 0);
    while mask < 256 {
        let (mut rest, mut at) = (mask, 0);
        while rest != 0 {
            shuffles[mask][at] = 0x0100 + 0x0202 * rest.trailing_zeros() as u16;
            (rest, at) = (rest & (rest - 1), at + 1);
        }
        mask += 1;
    }
    shuffles
};

/// The values of the splits in two halves.
#[inline]
#[target_feature(enable = "avx2")]
fn split_values(small: &Lanes, large: &Lanes) -> [__m256i; 2] {
    // SAFETY: both types are 128 bytes in which every pattern is valid.
    let [small, large] = unsafe { transmute::<[Lanes; 2], [[__m256i; 2]; 2]>([*small, *large]) };
    [_mm256_xor_si256(small[0], large[0]), _mm256_xor_si256(small[1], large[1])]
}

/// The seen values among 1,024: value `v` is bit `v / 128` of byte `v % 128`.
///
/// Each row is XOR-ed with the one before. A shuffle gives 0 for a negative index, so a lookup of `byte - 16 * row`
/// in every row adds up those that come no later than the byte's own, and all but that one cancel.
#[inline]
#[target_feature(enable = "avx2")]
fn rows(seen: &[u8]) -> [__m256i; ROWS] {
    // SAFETY: both types are 64 bytes in which every pattern is valid.
    let load = |marks: &[u8; 64]| unsafe { transmute::<[u8; 64], [__m256i; 2]>(*marks) };
    let (halves, mut bytes) = (seen.as_chunks().0, [[_mm256_setzero_si256(); 2]; 2]);
    for half in (0..TABLE / 64).rev() {
        let marks = load(halves.get(half).unwrap_or(&[0; 64]));
        for (bytes, marks) in bytes[half % 2].iter_mut().zip(marks) {
            *bytes = _mm256_or_si256(_mm256_add_epi8(*bytes, *bytes), marks);
        }
    }
    // SAFETY: both types are 128 bytes in which every pattern is valid.
    let plain = unsafe { transmute::<[[__m256i; 2]; 2], [__m128i; ROWS]>(bytes) };
    let (mut rows, mut before) = ([_mm256_setzero_si256(); ROWS], _mm_setzero_si128());
    for (row, plain) in rows.iter_mut().zip(plain) {
        (*row, before) = (_mm256_broadcastsi128_si256(_mm_xor_si128(plain, before)), plain);
    }
    rows
}

/// A bit for each value that may be unseen. Its bytes are for the first, third, second and fourth eight lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn look_up<const TABLES: usize>(tables: &[[__m256i; ROWS]; TABLES], [first, second]: [__m256i; 2]) -> u32 {
    let low = _mm256_set1_epi16(127);
    let mut index = _mm256_packus_epi16(_mm256_and_si256(first, low), _mm256_and_si256(second, low));
    let high = _mm256_packus_epi16(_mm256_srli_epi16::<7>(first), _mm256_srli_epi16::<7>(second));
    let mut bytes = [_mm256_setzero_si256(); TABLES];
    for row in 0..ROWS {
        for (bytes, table) in bytes.iter_mut().zip(tables) {
            *bytes = _mm256_xor_si256(*bytes, _mm256_shuffle_epi8(table[row], index));
        }
        index = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
    }
    for level in (0..TABLES.ilog2()).rev() {
        let upper = _mm256_sll_epi16(high, _mm_cvtsi32_si128(4 - level as i32));
        for table in 0..1 << level {
            bytes[table] = _mm256_blendv_epi8(bytes[table], bytes[table + (1 << level)], upper);
        }
    }
    let bit = _mm256_shuffle_epi8(_mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64), high);
    _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(bytes[0], bit), _mm256_setzero_si256())) as u32
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
pub fn sift<const TABLES: usize>(seen: &[u8], small: &[Lanes], large: &[Lanes], finds: &mut Finds) -> usize {
    let mut tables = [[_mm256_setzero_si256(); ROWS]; TABLES];
    for (table, seen) in tables.iter_mut().zip(seen.chunks(TABLE)) {
        *table = rows(seen);
    }
    // Neither loop branches on what it finds, which no processor could predict.
    let (mut hits, mut pending) = ([(0, 0); ROUND / LANES], 0);
    for (at, (small, large)) in small.iter().zip(large).enumerate() {
        let hit = look_up(&tables, split_values(small, large));
        hits[pending % hits.len()] = (at as u32, hit);
        pending += usize::from(hit != 0);
    }
    let mut count = 0;
    for &(at, hit) in &hits[..pending] {
        let values = split_values(&small[at as usize], &large[at as usize]);
        // SAFETY: both types are 64 bytes in which every pattern is valid.
        let [first, second, third, fourth] = unsafe { transmute::<[__m256i; 2], [__m128i; 4]>(values) };
        for (values, mask) in [first, third, second, fourth].into_iter().zip(hit.to_le_bytes()) {
            // SAFETY: both types are 16 bytes in which every pattern is valid.
            let packed = unsafe {
                let shuffle = transmute::<[u16; 8], __m128i>(PACKING[usize::from(mask)]);
                transmute::<__m128i, [u16; 8]>(_mm_shuffle_epi8(values, shuffle))
            };
            finds[count..count + 8].copy_from_slice(&packed);
            count += mask.count_ones() as usize;
        }
    }
    finds[count] = finds[0];
    count.next_multiple_of(2)
}
