//! Marks what taps reach from many heaps at once: a set of ranks for each heap, in planes of 32.

use super::machine::Vectors;

/// The ranks in one plane of marks.
pub(super) const PLANE: usize = u32::BITS as usize;

/// A move to a common value: a fixed distance back to a common heap, and a fixed rank to add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tap {
    pub lag: usize,
    /// It is as wide as a plane so that the compiler keeps the shifts in that width.
    pub added: u32,
}

/// Adds to each plane of `marks` what `taps` reach from the heaps at `at` in `ranks` and after.
#[inline(always)]
pub(super) fn mark<const LANES: usize>(
    marks: &mut [[u32; LANES]],
    taps: &[Tap],
    ranks: &[u16],
    at: usize,
    vectors: Vectors,
) {
    let (fours, rest) = marks.as_chunks_mut::<4>();
    let mut first = 0;
    for planes in fours {
        mark_planes(planes, first, taps, ranks, at, vectors);
        first += 4;
    }
    if let Ok(planes) = <&mut [_; 1]>::try_from(&mut *rest) {
        mark_planes(planes, first, taps, ranks, at, vectors);
    } else if let Ok(planes) = <&mut [_; 2]>::try_from(&mut *rest) {
        mark_planes(planes, first, taps, ranks, at, vectors);
    } else if let Ok(planes) = <&mut [_; 3]>::try_from(rest) {
        mark_planes(planes, first, taps, ranks, at, vectors);
    }
}

#[inline(always)]
fn partners<const LANES: usize>(ranks: &[u16], at: usize, tap: Tap) -> &[u16; LANES] {
    let from = at.wrapping_sub(tap.lag);
    assert!(ranks.len() >= LANES && from <= ranks.len() - LANES, "the window holds the block");
    ranks[from..].first_chunk().expect("its length is checked")
}

/// `first` is the number of the first plane.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "it calls code for detected features"))]
fn mark_planes<const LANES: usize, const PLANES: usize>(
    marks: &mut [[u32; LANES]; PLANES],
    first: u32,
    taps: &[Tap],
    ranks: &[u16],
    at: usize,
    vectors: Vectors,
) {
    #[cfg(target_arch = "x86_64")]
    if vectors.has_avx512() && LANES.is_multiple_of(16) {
        // SAFETY: `Vectors` detected the feature that the function enables.
        return unsafe { avx512::mark_planes(marks, first, taps, ranks, at) };
    }
    let _ = vectors;
    let mut sets = *marks;
    for &tap in taps {
        let partners = partners::<LANES>(ranks, at, tap);
        for (set, plane) in sets.iter_mut().zip(first..) {
            let added = tap.added ^ (plane * u32::BITS);
            for lane in 0..LANES {
                set[lane] |= 1_u32.unbounded_shl(u32::from(partners[lane]) ^ added);
            }
        }
    }
    *marks = sets;
}

/// The compiler spends a comparison on each shift, although the instruction gives 0 past the width by itself.
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "vectors and arrays are converted")]
mod avx512 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Tap, partners};

    /// Truth tables of three operands.
    const OR: i32 = 0xfe;
    const XOR: i32 = 0x96;

    /// The most vectors in a plane.
    const VECTORS: usize = 4;

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub fn mark_planes<const LANES: usize, const PLANES: usize>(
        marks: &mut [[u32; LANES]; PLANES],
        first: u32,
        taps: &[Tap],
        ranks: &[u16],
        at: usize,
    ) {
        const { assert!(LANES <= 16 * VECTORS) };
        let mut sets = [[_mm512_setzero_si512(); VECTORS]; PLANES];
        let reached = |tap: Tap, vector: usize, plane: usize| {
            let partners = partners::<LANES>(ranks, at, tap).as_chunks().0[vector];
            // SAFETY: both types are 32 bytes in which every pattern is valid.
            let partners = _mm512_cvtepu16_epi32(unsafe { transmute::<[u16; 16], __m256i>(partners) });
            let plane = _mm512_set1_epi32(((first + plane as u32) * u32::BITS).cast_signed());
            let rank = _mm512_ternarylogic_epi32::<XOR>(partners, _mm512_set1_epi32(tap.added.cast_signed()), plane);
            _mm512_sllv_epi32(_mm512_set1_epi32(1), rank)
        };
        let (pairs, odd_one) = taps.as_chunks();
        let last = odd_one.first().map(|&tap| [tap, tap]);
        for pairs in [pairs, last.as_slice()] {
            for &[one, other] in pairs {
                for (plane, set) in sets.iter_mut().enumerate() {
                    for (vector, set) in set[..LANES / 16].iter_mut().enumerate() {
                        *set = _mm512_ternarylogic_epi32::<OR>(
                            *set,
                            reached(one, vector, plane),
                            reached(other, vector, plane),
                        );
                    }
                }
            }
        }
        for (marks, set) in marks.iter_mut().zip(sets) {
            for (marks, set) in marks.as_chunks_mut().0.iter_mut().zip(set) {
                // SAFETY: both types are 64 bytes in which every pattern is valid.
                *marks = unsafe {
                    transmute::<__m512i, [u32; 16]>(_mm512_or_si512(transmute::<[u32; 16], __m512i>(*marks), set))
                };
            }
        }
    }
}
