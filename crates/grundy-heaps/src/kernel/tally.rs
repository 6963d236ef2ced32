//! A set of values that finds the next one it lacks in logarithmic time.

/// Levels of 64-way branching: enough for every 32-bit value.
const LEVELS: usize = 6;

/// A set of values. Level 0 has a bit for each value; a bit of any other level says that a word below is full.
#[derive(Clone, Debug, Default)]
pub(super) struct ValueSet {
    levels: [Vec<u64>; LEVELS],
}

impl ValueSet {
    pub fn insert(&mut self, mut at: usize) {
        for level in &mut self.levels {
            if level.len() <= at / 64 {
                level.resize(at / 64 + 1, 0);
            }
            level[at / 64] |= 1 << (at % 64);
            at /= 64;
            if level[at] != u64::MAX {
                return;
            }
        }
    }

    /// `at` must be in the set.
    fn remove(&mut self, mut at: usize) {
        for level in &mut self.levels {
            let was_full = level[at / 64] == u64::MAX;
            level[at / 64] &= !(1 << (at % 64));
            at /= 64;
            if !was_full {
                return;
            }
        }
    }

    /// The least value from `at` on that is not in the set.
    pub fn next_absent(&self, mut at: usize) -> usize {
        let word = |level: usize, at: usize| self.levels[level].get(at).copied().unwrap_or(0);
        let mut level = 0;
        loop {
            let absent = !word(level, at / 64) >> (at % 64);
            if absent != 0 {
                at += absent.trailing_zeros() as usize;
                return (0..level).rev().fold(at, |at, level| at * 64 + word(level, at).trailing_ones() as usize);
            }
            (level, at) = (level + 1, at / 64 + 1);
        }
    }
}

/// A multiset of values.
#[derive(Debug, Default)]
pub(super) struct Tally {
    counts: Vec<u64>,
    pub present: ValueSet,
}

impl Tally {
    pub fn add(&mut self, value: usize) {
        if self.counts.len() <= value {
            self.counts.resize(value + 1, 0);
        }
        self.counts[value] += 1;
        if self.counts[value] == 1 {
            self.present.insert(value);
        }
    }

    /// `value` must have been added.
    pub fn remove(&mut self, value: usize) {
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            self.present.remove(value);
        }
    }
}
