//! What is known about each position, under its whole key, shared by all threads.
//!
//! Entries lie end to end in an arena, and an open-addressed index points into it. While the table is
//! shared, keys are written once and facts are only added, so a reader needs no lock and never sees
//! half an entry. Growing and evicting need `&mut`, so they happen while no thread is searching.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use crate::hardware::{prefer_huge_pages, prefetch};
use crate::{Budget, Flow, Reservation};

/// Values below this can be ruled out one at a time; larger ones are only ever computed exactly.
pub const TRACKED: u32 = 32;
/// The largest value that an entry holds.
pub const MAX_VALUE: u32 = 0xfffe;
/// The longest key that an entry holds, in words.
pub const MAX_KEY: usize = 0xfff;

// An entry is a header, then its key. From the low end, the header holds these fields:
// 32 bits of `Knowledge::reached`, 16 of the value plus one, 4 of effort and 12 of the key's length.
const VALUE_SHIFT: u32 = 32;
const EFFORT_SHIFT: u32 = 48;
const LENGTH_SHIFT: u32 = 52;
const FACTS: u64 = (1 << EFFORT_SHIFT) - 1;
const EFFORTS: usize = 16;
const EFFORT: u64 = (EFFORTS as u64 - 1) << EFFORT_SHIFT;

/// A slot of the index holds an entry's offset plus one in these bits, and part of its hash above them.
const OFFSET_BITS: u32 = 40;
const OFFSET: u64 = (1 << OFFSET_BITS) - 1;

const FIRST_ENTRIES: usize = 1 << 10;
/// Up to this many entries the table grows fourfold, and from there on twofold.
const SMALL_ENTRIES: usize = 1 << 16;

/// What is known about a position's Grundy value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Knowledge {
    /// Bit `n` says that some option has value `n`, so that the position has not.
    pub reached: u32,
    /// The value itself.
    pub value: Option<u32>,
}

impl Knowledge {
    fn from_header(header: u64) -> Self {
        Self { reached: header as u32, value: u32::from((header >> VALUE_SHIFT) as u16).checked_sub(1) }
    }

    fn facts(self) -> u64 {
        assert!(self.value <= Some(MAX_VALUE), "the search stops at values that don't fit");
        u64::from(self.reached) | self.value.map_or(0, |value| u64::from(value + 1) << VALUE_SHIFT)
    }
}

/// The bit that stands for `value` in [`Knowledge::reached`], or 0 if there is none.
#[inline]
pub fn bit(value: u32) -> u32 {
    if value < TRACKED { 1 << value } else { 0 }
}

/// Spreads a key over a word. It only chooses where to look: keys are compared whole.
#[inline]
pub fn hash(key: &[u64]) -> u64 {
    let mixed = key.iter().fold(0x243f_6a88_85a3_08d3, |state: u64, word| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    });
    mixed.wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// A cache of [`Knowledge`]: it may forget, but what it returns was stored under that very key.
pub struct Table {
    index: Vec<AtomicU64>,
    arena: Vec<AtomicU64>,
    filled: Filled,
    crowded: AtomicBool,
    /// The most words that the index and the arena may take together.
    limit: usize,
    reservation: Reservation,
}

/// The counters that every insertion writes, on a cache line that no lookup reads.
#[derive(Default)]
#[repr(align(128))]
struct Filled {
    entries: AtomicUsize,
    words: AtomicUsize,
}

impl Table {
    /// An empty table that will grow to `bytes` at most.
    pub fn new(bytes: usize, budget: &Budget) -> crate::Result<Self> {
        let mut table = Self {
            index: Vec::new(),
            arena: Vec::new(),
            filled: Filled::default(),
            crowded: AtomicBool::new(false),
            limit: ((bytes / 8) as u64).clamp(16, OFFSET) as usize,
            reservation: budget.reserve_nothing(),
        };
        table.resize(FIRST_ENTRIES.min(table.limit / 4), 2.0, budget)?;
        Ok(table)
    }

    /// Starts to fetch the slot where the key with this hash is sought first.
    #[inline]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.index[self.home(hash)]);
    }

    /// Starts to fetch the entry that this slot, or the next, points to, if it may be the key's.
    #[inline]
    pub fn prefetch_entry(&self, hash: u64) {
        let home = self.home(hash);
        let [first, second] = [home, self.after(home)].map(|at| self.index[at].load(Relaxed) ^ hash << OFFSET_BITS);
        let offset = first.min(second);
        prefetch(&self.arena[if offset < self.arena.len() as u64 { offset as usize } else { 0 }]);
    }

    /// What is known about `key`.
    #[inline]
    pub fn get(&self, key: &[u64]) -> Knowledge {
        self.get_hashed(key, hash(key))
    }

    /// The same, given the key's [`hash`].
    #[inline(always)]
    pub fn get_hashed(&self, key: &[u64], hash: u64) -> Knowledge {
        let mut at = self.home(hash);
        loop {
            let slot = self.index[at].load(Acquire);
            if slot == 0 {
                return Knowledge::default();
            }
            if let Some(header) = self.header_if_same(slot, hash, key) {
                return Knowledge::from_header(header.load(Relaxed));
            }
            at = self.after(at);
        }
    }

    /// Adds to what is known about `key`. Entries that took little `work` are the first to be evicted.
    pub fn add(&self, key: &[u64], knowledge: Knowledge, work: u64) {
        let effort = ((work >> 4 | 1).ilog2() + u32::from(knowledge.value.is_some())).min(EFFORTS as u32 - 1);
        let fields = knowledge.facts() | u64::from(effort) << EFFORT_SHIFT;
        let hash = hash(key);
        let mut at = self.home(hash);
        let mut written = None;
        loop {
            let mut slot = self.index[at].load(Acquire);
            if slot == 0 {
                let Some(offset) = written.or_else(|| self.append(key, fields)) else { return };
                written = Some(offset);
                match self.index[at].compare_exchange(0, Self::slot(hash, offset), Release, Acquire) {
                    Ok(_) => return,
                    Err(taken) => slot = taken,
                }
            }
            if let Some(header) = self.header_if_same(slot, hash, key) {
                // Two values of one position are equal, so OR merges them as it does the other facts.
                header.update(Relaxed, Relaxed, |old| (old | fields) & !EFFORT | (old & EFFORT).max(fields & EFFORT));
                if let Some(offset) = written {
                    // Another thread entered this key first. An entry without facts is dropped later.
                    self.arena[offset].fetch_and(!FACTS, Relaxed);
                }
                return;
            }
            at = self.after(at);
        }
    }

    /// Whether [`Table::make_room`] is due. Until it is called, new keys may be turned away.
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.crowded.load(Relaxed)
    }

    /// Grows the table if memory allows, and otherwise evicts the half that was cheapest to compute.
    pub fn make_room(&mut self, budget: &Budget) -> Flow {
        let (entries, words) = ((*self.filled.entries.get_mut()).max(1), *self.filled.words.get_mut());
        // An arena that is mostly empty was too short for one key.
        let entry_words = (words.max(self.arena.len() / 2) as f64 / entries as f64).max(2.0);
        let held = self.index.len() + self.arena.len();
        let affordable = self.limit.min(held + budget.memory_left() / 8);
        let wanted = entries * if entries <= SMALL_ENTRIES { 4 } else { 2 };
        let capacity = wanted.min((affordable as f64 / (entry_words + 2.0)) as usize).max(1);
        if capacity <= entries + entries / 4 {
            self.evict((capacity as f64 * entry_words) as usize / 2, budget)?;
        }
        self.resize(capacity, entry_words.min(affordable as f64 - 2.0), budget)
    }

    /// Forgets everything. After [`Table::make_room`] has failed, this makes the table sound again.
    pub fn clear(&mut self) {
        self.index = vec![AtomicU64::default()];
        self.filled = Filled::default();
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.index.len() as u128) >> 64) as usize
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.index.len() { 0 } else { at + 1 }
    }

    #[inline]
    fn slot(hash: u64, offset: usize) -> u64 {
        hash << OFFSET_BITS | (offset as u64 + 1)
    }

    #[inline(always)]
    fn header_if_same(&self, slot: u64, hash: u64, key: &[u64]) -> Option<&AtomicU64> {
        if (slot ^ hash << OFFSET_BITS) > OFFSET {
            return None;
        }
        let (header, stored) = self.arena[(slot & OFFSET) as usize - 1..].split_first()?;
        let same = header.load(Relaxed) >> LENGTH_SHIFT == key.len() as u64
            && key.iter().zip(stored).all(|(word, stored)| stored.load(Relaxed) == *word);
        same.then_some(header)
    }

    /// Writes an entry that no slot points to yet, unless there is no room. A slot always stays empty.
    fn append(&self, key: &[u64], fields: u64) -> Option<usize> {
        assert!(key.len() <= MAX_KEY, "the search stops at keys that don't fit");
        let (slots, words, size) = (self.index.len(), self.arena.len(), key.len() + 1);
        let take = |counter: &AtomicUsize, amount: usize, most: usize| {
            counter.fetch_update(Relaxed, Relaxed, |used| Some(used + amount).filter(|&used| used <= most)).ok()
        };
        let place = take(&self.filled.entries, 1, slots * 3 / 4)
            .and_then(|entries| Some((entries, take(&self.filled.words, size, words)?)));
        if place.is_none_or(|(entries, offset)| entries >= slots / 2 || offset + size > words - words / 16) {
            self.crowded.store(true, Relaxed);
        }
        let (_, offset) = place?;
        self.arena[offset].store(fields | (key.len() as u64) << LENGTH_SHIFT, Relaxed);
        self.arena[offset + 1..].iter().zip(key).for_each(|(stored, word)| stored.store(*word, Relaxed));
        Some(offset)
    }

    /// The header and the size in words of the entry at `offset`.
    fn entry(&self, offset: usize) -> (u64, usize) {
        let header = self.arena[offset].load(Relaxed);
        (header, (header >> LENGTH_SHIFT) as usize + 1)
    }

    /// Packs the costliest entries, and among equals the newest, into `room` words. The index goes stale.
    fn evict(&mut self, room: usize, budget: &Budget) -> Flow {
        let effort = |header: u64| ((header & EFFORT) >> EFFORT_SHIFT) as usize;
        let words = *self.filled.words.get_mut();
        let mut excess = [0; EFFORTS];
        let mut offset = 0;
        while offset < words {
            let (header, size) = self.entry(offset);
            excess[effort(header)] += size;
            offset += size;
        }
        let mut room = room;
        for words in excess.iter_mut().rev() {
            (*words, room) = (words.saturating_sub(room), room.saturating_sub(*words));
        }
        let (mut offset, mut kept) = (0, 0);
        while offset < words {
            budget.check()?;
            let (header, size) = self.entry(offset);
            let excess = &mut excess[effort(header)];
            if *excess == 0 {
                (0..size).for_each(|at| self.arena.swap(kept + at, offset + at));
                kept += size;
            }
            *excess = excess.saturating_sub(size);
            offset += size;
        }
        *self.filled.words.get_mut() = kept;
        Ok(())
    }

    /// Makes room for `capacity` entries of `entry_words` words on average, and rebuilds the index.
    fn resize(&mut self, capacity: usize, entry_words: f64, budget: &Budget) -> Flow {
        let words = *self.filled.words.get_mut();
        let (slots, arena) = (2 * capacity, ((capacity as f64 * entry_words) as usize).max(words).max(1));
        self.reservation.resize(8 * (slots + arena) as u128, budget)?;
        self.index = Vec::new();
        self.arena.reserve_exact(arena.saturating_sub(self.arena.len()));
        prefer_huge_pages(&mut self.arena);
        self.arena.resize_with(arena, AtomicU64::default);
        self.arena.shrink_to_fit();
        self.index.reserve_exact(slots);
        prefer_huge_pages(&mut self.index);
        self.index.resize_with(slots, AtomicU64::default);
        let (mut offset, mut entries, mut key) = (0, 0, Vec::new());
        while offset < words {
            budget.check()?;
            let (header, size) = self.entry(offset);
            if header & FACTS != 0 && entries < capacity {
                key.clear();
                key.extend(self.arena[offset + 1..offset + size].iter().map(|word| word.load(Relaxed)));
                let hash = hash(&key);
                let mut at = self.home(hash);
                while *self.index[at].get_mut() != 0 {
                    at = self.after(at);
                }
                *self.index[at].get_mut() = Self::slot(hash, offset);
                entries += 1;
            }
            offset += size;
        }
        *self.filled.entries.get_mut() = entries;
        *self.crowded.get_mut() = false;
        Ok(())
    }
}
