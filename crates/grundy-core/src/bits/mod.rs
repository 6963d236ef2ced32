//! Fixed-size bit sets, and boards stored in them.

mod grid;

use std::array::from_fn;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

pub use grid::{BitGrid, Placed};

/// A set of the numbers below `64 * N`, which shifts and compares as the integer with those bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const N: usize>(pub [u64; N]);

impl<const N: usize> Bits<N> {
    /// The empty set.
    pub const EMPTY: Self = Self([0; N]);
    /// How many numbers the set can hold.
    pub const CAPACITY: usize = 64 * N;

    /// The set of one number.
    #[inline]
    pub fn single(at: usize) -> Self {
        let mut words = [0; N];
        words[at / 64] = 1 << (at % 64);
        Self(words)
    }

    /// The set that [`Bits::key`] gave this key for.
    #[inline]
    pub fn from_key(key: &[u64]) -> Self {
        Self(from_fn(|at| key.get(at).copied().unwrap_or(0)))
    }

    /// The words up to the last that isn't zero, and at least one.
    #[inline]
    pub fn key(&self) -> &[u64] {
        &self.0[..=self.0.iter().rposition(|&word| word != 0).unwrap_or(0)]
    }

    /// Whether the set is empty.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Whether the set holds `at`.
    #[inline]
    pub fn contains(self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 != 0
    }

    /// How many numbers the set holds.
    #[inline]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The least number in the set.
    #[inline]
    pub fn first(self) -> Option<usize> {
        self.0.iter().position(|&word| word != 0).map(|at| 64 * at + self.0[at].trailing_zeros() as usize)
    }

    /// The greatest number in the set.
    #[inline]
    pub fn last(self) -> Option<usize> {
        self.0.iter().rposition(|&word| word != 0).map(|at| 64 * at + self.0[at].ilog2() as usize)
    }

    /// The numbers in ascending order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let at = self.first()?;
            self.0[at / 64] &= self.0[at / 64] - 1;
            Some(at)
        })
    }

    /// The set with each `n` replaced by `CAPACITY - 1 - n`.
    #[inline]
    fn reversed(self) -> Self {
        Self(from_fn(|at| self.0[N - 1 - at].reverse_bits()))
    }

    /// Two words as one number, with zeros past either end of the set.
    #[inline]
    fn pair(self, low: usize) -> u128 {
        let word = |at: usize| u128::from(self.0.get(at).copied().unwrap_or(0));
        word(low.wrapping_add(1)) << 64 | word(low)
    }

    #[inline]
    fn from_pair(pair: u128) -> Self {
        Self::from_key(&[pair as u64, (pair >> 64) as u64])
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        let mut words = [0; N];
        numbers.into_iter().for_each(|at| words[at / 64] |= 1 << (at % 64));
        Self(words)
    }
}

impl<const N: usize> Hash for Bits<N> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u64(word));
    }
}

impl<const N: usize> Ord for Bits<N> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if N <= 2 { self.pair(0).cmp(&other.pair(0)) } else { self.0.iter().rev().cmp(other.0.iter().rev()) }
    }
}

impl<const N: usize> PartialOrd for Bits<N> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize> $operator for Bits<N> {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|at| self.0[at].$method(other.0[at])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Bits<N> {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}

/// The distance must be below [`Bits::CAPACITY`]. Numbers that leave the range are dropped.
impl<const N: usize> Shl<usize> for Bits<N> {
    type Output = Self;
    #[inline]
    fn shl(self, by: usize) -> Self {
        match N {
            1 => Self::from_key(&[self.0[0] << by]),
            2 => Self::from_pair(self.pair(0) << by),
            _ => Self(from_fn(|at| (self.pair(at.wrapping_sub(by / 64 + 1)) << (by % 64) >> 64) as u64)),
        }
    }
}

/// The distance must be below [`Bits::CAPACITY`]. Numbers that leave the range are dropped.
impl<const N: usize> Shr<usize> for Bits<N> {
    type Output = Self;
    #[inline]
    fn shr(self, by: usize) -> Self {
        match N {
            1 => Self::from_key(&[self.0[0] >> by]),
            2 => Self::from_pair(self.pair(0) >> by),
            _ => Self(from_fn(|at| (self.pair(at + by / 64) >> (by % 64)) as u64)),
        }
    }
}
