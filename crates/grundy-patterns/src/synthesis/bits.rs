//! Sets of the rows that an attempt sees.

/// The most rows in a set.
pub const CAPACITY: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bits([u64; CAPACITY / 64]);

impl Bits {
    pub const NONE: Self = Self([0; CAPACITY / 64]);

    /// The rows, among the first `rows`, that pass a test.
    pub fn of(rows: usize, mut test: impl FnMut(usize) -> bool) -> Self {
        let mut bits = Self::NONE;
        (0..rows).for_each(|row| bits.0[row / 64] |= u64::from(test(row)) << (row % 64));
        bits
    }

    /// The rows in which two columns pass a test.
    #[inline]
    pub fn comparing(left: &[i32], right: &[i32], test: impl Fn(i32, i32) -> bool) -> Self {
        let mut bits = Self::NONE;
        for (word, (left, right)) in bits.0.iter_mut().zip(left.chunks(64).zip(right.chunks(64))) {
            // A byte a row lets the comparisons run as vectors; a product then gathers eight bytes into one.
            let mut passed = [0_u8; 64];
            passed.iter_mut().zip(left.iter().zip(right)).for_each(|(slot, (&a, &b))| *slot = test(a, b).into());
            let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            *word = passed.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gathered(eight));
        }
        bits
    }

    #[inline]
    pub fn and(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }

    #[inline]
    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn rows(&self) -> impl Iterator<Item = usize> {
        (0..CAPACITY).filter(|row| self.0[row / 64] >> (row % 64) & 1 == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparing_matches_testing_each_row() {
        let mut random = fastrand::Rng::with_seed(3);
        for rows in [0, 1, 63, 64, 700, CAPACITY] {
            let [left, right] = [(); 2].map(|()| (0..rows).map(|_| random.i32(-2..3)).collect::<Vec<_>>());
            assert!(Bits::comparing(&left, &right, |a, b| a < b) == Bits::of(rows, |row| left[row] < right[row]));
        }
    }
}
