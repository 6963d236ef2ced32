//! Remembers comparisons, forgetting some rather than probing.

use super::Form;

const FIRST_BITS: u32 = 10;

/// Buckets of two entries, the newer first. An entry holds both forms in full, and the answer in its low bit.
pub(super) struct Comparisons {
    buckets: Vec<[u64; 2]>,
    shift: u32,
    /// The entries written since the last growth.
    written: usize,
}

impl Comparisons {
    pub fn new() -> Self {
        Self { buckets: vec![[0; 2]; 1 << FIRST_BITS], shift: 64 - FIRST_BITS, written: 0 }
    }

    /// Never 0, the empty entry, as a form is not compared with itself.
    #[inline]
    fn key(first: Form, second: Form) -> u64 {
        u64::from(first.0) << 32 | u64::from(second.0) << 1
    }

    #[inline]
    fn bucket(&self, key: u64) -> usize {
        ((key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }

    #[inline]
    pub fn get(&self, first: Form, second: Form) -> Option<bool> {
        let key = Self::key(first, second);
        self.buckets[self.bucket(key)].iter().find(|&&entry| entry & !1 == key).map(|entry| entry & 1 == 1)
    }

    #[inline]
    pub fn insert(&mut self, first: Form, second: Form, answer: bool) {
        self.written += 1;
        self.put(Self::key(first, second) | u64::from(answer));
    }

    #[inline]
    fn put(&mut self, entry: u64) {
        let at = self.bucket(entry & !1);
        self.buckets[at] = [entry, self.buckets[at][0]];
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.buckets.as_slice())
    }

    /// Doubles the table if it is filling up and the new one takes at most `room` bytes.
    pub fn grow_within(&mut self, room: usize) {
        if self.written < self.buckets.len() || self.bytes() > room / 2 {
            return;
        }
        let doubled = vec![[0; 2]; self.buckets.len() * 2];
        let old = std::mem::replace(&mut self.buckets, doubled);
        (self.shift, self.written) = (self.shift - 1, 0);
        old.iter()
            .flat_map(|&[newer, older]| [older, newer])
            .filter(|&entry| entry != 0)
            .for_each(|entry| self.put(entry));
    }
}
