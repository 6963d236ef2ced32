//! Sets of nimbers as bits, and nim addition of a constant to a whole set.
//!
//! Sets that meet have the same number of words, a power of two, so that they are closed under XOR.

/// For each bit `b`, the positions in a word whose number has that bit clear.
const LOWER_HALVES: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

#[inline]
pub(super) fn insert(set: &mut [u64], value: usize) {
    set[value / 64] |= 1 << (value % 64);
}

pub(super) fn mex(set: &[u64]) -> usize {
    let full = set.iter().take_while(|&&word| word == u64::MAX).count();
    full * 64 + set.get(full).map_or(0, |word| word.trailing_ones() as usize)
}

#[inline]
pub(super) fn unite(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

/// Adds `member ^ (64 * words)` to `set` for each member of `other`.
#[inline]
pub(super) fn unite_moved(set: &mut [u64], other: &[u64], words: usize) {
    // Aligned runs as long as the lowest bit of `words` stay together.
    if words.is_multiple_of(4) && set.len() >= 4 {
        let other = other.as_chunks::<4>().0;
        set.as_chunks_mut::<4>().0.iter_mut().enumerate().for_each(|(at, run)| unite(run, &other[at ^ (words / 4)]));
    } else {
        set.iter_mut().enumerate().for_each(|(at, word)| *word |= other[at ^ words]);
    }
}

/// Adds `member ^ value` to `set` for each member of `other`.
#[inline]
pub(super) fn unite_added(set: &mut [u64], other: &[u64], value: usize) {
    for (at, &word) in other.iter().enumerate().filter(|&(_, &word)| word != 0) {
        let swaps = LOWER_HALVES.iter().enumerate().filter(|(bit, _)| value >> bit & 1 == 1);
        set[at ^ (value / 64)] |=
            swaps.fold(word, |word, (bit, lower)| (word & lower) << (1 << bit) | word >> (1 << bit) & lower);
    }
}

/// Equally wide sets, numbered from 0.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    words: usize,
    bits: Vec<u64>,
}

impl Rows {
    pub fn new(rows: usize, words: usize) -> Self {
        Self { words, bits: vec![0; rows * words] }
    }

    pub fn len(&self) -> usize {
        self.bits.len() / self.words
    }

    pub fn push(&mut self, set: &[u64]) {
        self.bits.extend_from_slice(set);
    }

    #[inline]
    pub fn row(&self, at: usize) -> &[u64] {
        &self.bits[at * self.words..][..self.words]
    }

    #[inline]
    pub fn row_mut(&mut self, at: usize) -> &mut [u64] {
        &mut self.bits[at * self.words..][..self.words]
    }

    /// Row `at` to change, and an earlier row to read.
    #[inline]
    pub fn row_and_earlier(&mut self, at: usize, earlier: usize) -> (&mut [u64], &[u64]) {
        let (before, after) = self.bits.split_at_mut(at * self.words);
        (&mut after[..self.words], &before[earlier * self.words..][..self.words])
    }
}
