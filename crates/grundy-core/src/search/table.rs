//! A table from whole keys to 32-bit entries.

use hashbrown::HashTable;

use super::ranks::{Ranked, Ranking};
use crate::{Budget, Flow, Key, Reservation, Result, record};

/// Maps keys to non-zero entries. Keys of one or two words, the usual case, lie in the slots themselves.
pub struct KeyTable {
    /// Where sorted tuples move once they are a fair share of all such tuples.
    ranked: Option<Ranked>,
    single: Inline<1>,
    double: Inline<2>,
    long: HashTable<Long>,
    /// Each long key, after its length.
    arena: Vec<u64>,
    reservation: Reservation,
}

#[derive(Clone)]
struct Long {
    offset: usize,
    hash: u32,
    entry: u32,
}

/// What [`KeyTable::get`] gives for a key that has no entry.
pub const ABSENT: u32 = 0;

/// A hash table of fewer bytes lies in the cache, where it is quicker than working out ranks.
const WORTH_RANKING: usize = if cfg!(test) { 1 << 10 } else { 32 << 20 };

impl KeyTable {
    pub fn new(budget: &Budget) -> Self {
        let (single, double) = (Inline::with_slots(16), Inline::with_slots(16));
        let (long, arena, reservation) = (HashTable::new(), Vec::new(), budget.reserve_nothing());
        Self { ranked: None, single, double, long, arena, reservation }
    }

    /// A copy in the memory of `budget`.
    pub fn copy(&self, budget: &Budget) -> Result<Self> {
        Ok(Self {
            reservation: budget.reserve(self.bytes() as u128)?,
            ranked: self.ranked.clone(),
            single: self.single.clone(),
            double: self.double.clone(),
            long: self.long.clone(),
            arena: self.arena.clone(),
        })
    }

    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> u32 {
        if let Some(&entry) = self.ranked.as_ref().and_then(|ranked| ranked.get(key)) {
            return entry;
        }
        match *key {
            [a] => self.single.get([a]),
            [a, b] => self.double.get([a, b]),
            _ => self.get_long(key),
        }
    }

    fn get_long(&self, key: &[u64]) -> u32 {
        let hash = hash_long(key);
        self.long.find(spread(hash), |long| long.is(hash, key, &self.arena)).map_or(ABSENT, |long| long.entry)
    }

    /// Begins to fetch the memory where a short key would be, so that several lookups can wait at once.
    #[inline(always)]
    pub fn prefetch(&self, key: &[u64]) {
        match *key {
            _ if let Some(entry) = self.ranked.as_ref().and_then(|ranked| ranked.get(key)) => {
                crate::hardware::prefetch(entry)
            }
            [a] => self.single.prefetch([a]),
            [a, b] => self.double.prefetch([a, b]),
            _ => {}
        }
    }

    /// Prefetches the keys among some records, and says whether they hold a `WIN`.
    #[inline]
    pub fn prefetch_all(&self, mut records: &[u64]) -> bool {
        while let Some((tag, key, rest)) = record::split(records) {
            match tag {
                record::WIN => return true,
                record::POINTS => {}
                _ => self.prefetch(key),
            }
            records = rest;
        }
        false
    }

    /// Changes the entry of a key that has one. It never allocates, so it can tidy up after any failure.
    #[inline]
    pub fn replace(&mut self, key: &[u64], entry: u32) {
        debug_assert!(entry != ABSENT && self.get(key) != ABSENT);
        if self.set_ranked(key, entry) {
            return;
        }
        match *key {
            [a] => self.single.set([a], entry),
            [a, b] => self.double.set([a, b], entry),
            _ => {
                let hash = hash_long(key);
                if let Some(long) = self.long.find_mut(spread(hash), |long| long.is(hash, key, &self.arena)) {
                    long.entry = entry;
                }
            }
        }
    }

    /// Sets the entry of any key.
    #[inline]
    pub fn insert(&mut self, key: &[u64], entry: u32, budget: &Budget) -> Flow {
        debug_assert!(entry != ABSENT);
        if self.single.is_full() || self.double.is_full() {
            self.grow_inline(budget)?;
        }
        if self.set_ranked(key, entry) {
            return Ok(());
        }
        match *key {
            [a] => self.single.set([a], entry),
            [a, b] => self.double.set([a, b], entry),
            _ if self.get(key) != ABSENT => self.replace(key, entry),
            _ => self.insert_long(key, entry, budget)?,
        }
        Ok(())
    }

    /// Sets the entry of a key if it has a rank.
    #[inline]
    fn set_ranked(&mut self, key: &[u64], entry: u32) -> bool {
        let Some(place) = self.ranked.as_mut().and_then(|ranked| ranked.get_mut(key)) else { return false };
        *place = entry;
        true
    }

    /// Moves every entry to its rank, if the keys have a ranking whose entries take at most `bytes`.
    fn try_ranking(&mut self, bytes: usize, budget: &Budget) -> Result<bool> {
        let entries = || self.single.entries().chain(self.double.entries());
        let Some(ranking) = Ranking::of(entries().map(|(key, _)| key), bytes / 4) else { return Ok(false) };
        budget.check_fits(4 * ranking.count as u128)?;
        let mut ranked = Ranked::new(ranking);
        entries().for_each(|(key, entry)| *ranked.get_mut(&key).expect("the ranking holds every key") = entry);
        (self.ranked, self.single, self.double) = (Some(ranked), Inline::with_slots(16), Inline::with_slots(16));
        self.reservation.resize(self.bytes() as u128, budget).map(|()| true)
    }

    #[cold]
    fn grow_inline(&mut self, budget: &Budget) -> Flow {
        let growth = if self.single.is_full() { self.single.grown_bytes() } else { self.double.grown_bytes() };
        if growth >= WORTH_RANKING
            && self.ranked.is_none()
            && self.long.is_empty()
            && self.try_ranking(growth, budget)?
        {
            return Ok(());
        }
        self.reservation.resize((self.bytes() + growth) as u128, budget)?;
        if self.single.is_full() {
            self.single.grow()
        } else {
            self.double.grow()
        }
        self.reservation.resize(self.bytes() as u128, budget)
    }

    fn insert_long(&mut self, key: &[u64], entry: u32, budget: &Budget) -> Flow {
        let rehash = |long: &Long| spread(long.hash);
        if self.long.len() == self.long.capacity() {
            budget.check_fits(2 * self.long.allocation_size() as u128)?;
            self.long.reserve(1, rehash);
            self.reservation.resize(self.bytes() as u128, budget)?;
        }
        if self.arena.capacity() - self.arena.len() <= key.len() {
            let more = self.arena.len() / 2 + key.len() + 1;
            self.reservation.resize((self.bytes() + 8 * more) as u128, budget)?;
            self.arena.reserve_exact(more);
        }
        let hash = hash_long(key);
        self.long.insert_unique(spread(hash), Long { offset: self.arena.len(), hash, entry }, rehash);
        self.arena.push(key.len() as u64);
        self.arena.extend_from_slice(key);
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        let hashed =
            self.single.bytes() + self.double.bytes() + self.long.allocation_size() + 8 * self.arena.capacity();
        hashed + self.ranked.as_ref().map_or(0, Ranked::bytes)
    }
}

impl Long {
    #[inline]
    fn is(&self, hash: u32, key: &[u64], arena: &[u64]) -> bool {
        self.hash == hash && arena[self.offset] == key.len() as u64 && arena[self.offset + 1..].starts_with(key)
    }
}

/// An open table with linear probing, for keys of so many words.
#[derive(Clone)]
struct Inline<const WORDS: usize> {
    slots: Vec<Slot<WORDS>>,
    /// How many low bits of a hash are dropped. The top ones are kept, so that growing moves the keys in order.
    shift: u32,
    used: usize,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot<const WORDS: usize> {
    key: [u64; WORDS],
    entry: u32,
}

/// A table with fewer slots than this lies in the cache, where being sparse costs nothing, so it grows fourfold.
const CACHED_SLOTS: usize = 1 << 16;

impl<const WORDS: usize> Inline<WORDS> {
    fn with_slots(count: usize) -> Self {
        let mut slots = Vec::with_capacity(count);
        crate::hardware::prefer_huge_pages(&mut slots);
        slots.resize(count, Slot { key: [0; WORDS], entry: ABSENT });
        Self { slots, shift: u64::BITS - count.ilog2(), used: 0 }
    }

    /// The first slot to try for a key.
    #[inline(always)]
    fn home(&self, key: [u64; WORDS]) -> usize {
        (key.into_iter().fold(0, mix).wrapping_mul(MULTIPLIER) >> self.shift) as usize
    }

    #[inline(always)]
    fn prefetch(&self, key: [u64; WORDS]) {
        if let Some(slot) = self.slots.get(self.home(key)) {
            crate::hardware::prefetch(slot);
        }
    }

    /// The slot that holds a key, or the empty one where it belongs.
    #[inline(always)]
    fn find(&self, key: [u64; WORDS]) -> usize {
        let mut at = self.home(key);
        loop {
            let Slot { key: own, entry } = self.slots[at];
            let differences = (0..WORDS).fold(0, |all, word| all | (own[word] ^ key[word]));
            if differences == 0 || entry == ABSENT {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    fn get(&self, key: [u64; WORDS]) -> u32 {
        self.slots[self.find(key)].entry
    }

    #[inline(always)]
    fn set(&mut self, key: [u64; WORDS], entry: u32) {
        let mut at = self.find(key);
        if self.slots[at].entry == ABSENT {
            // A search asks most often for its newest keys, so a new key takes its home, and the old one moves on.
            let home = self.home(key);
            self.slots[at] = self.slots[home];
            (at, self.used) = (home, self.used + 1);
        }
        self.slots[at] = Slot { key, entry };
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.used >= self.slots.len() / 8 * 5
    }

    fn entries(&self) -> impl Iterator<Item = (Key, u32)> {
        self.slots.iter().filter(|slot| slot.entry != ABSENT).map(|&Slot { key, entry }| (Key::from_slice(&key), entry))
    }

    fn growth(&self) -> usize {
        if self.slots.len() < CACHED_SLOTS { 4 } else { 2 }
    }

    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::with_slots(self.growth() * self.slots.len()));
        old.slots.into_iter().filter(|slot| slot.entry != ABSENT).for_each(|slot| self.set(slot.key, slot.entry));
    }

    fn bytes(&self) -> usize {
        size_of_val(self.slots.as_slice())
    }

    fn grown_bytes(&self) -> usize {
        self.growth() * self.bytes()
    }
}

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(state: u64, word: u64) -> u64 {
    let product = u128::from(state ^ word ^ 0x243f_6a88_85a3_08d3) * u128::from(MULTIPLIER);
    (product >> 64) as u64 ^ product as u64
}

#[inline]
fn hash_long(key: &[u64]) -> u32 {
    (key.iter().copied().fold(0, mix).wrapping_mul(MULTIPLIER) >> 32) as u32
}

/// `hashbrown` reads both ends of a 64-bit hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(MULTIPLIER)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn agrees_with_the_standard_map() {
        let (budget, mut random) = (Budget::default(), fastrand::Rng::with_seed(2));
        let (mut table, mut twin) = (KeyTable::new(&budget), HashMap::new());
        for _ in 0..50_000 {
            let key: Vec<u64> = (0..random.usize(1..5)).map(|_| random.u64(..6) << (8 * random.u32(..8))).collect();
            assert_eq!(table.get(&key), twin.get(&key).copied().unwrap_or(ABSENT));
            let entry = random.u32(1..);
            table.insert(&key, entry, &budget).unwrap();
            twin.insert(key, entry);
        }
    }

    #[test]
    fn agrees_with_it_on_tuples_that_are_ranked_and_on_later_ones_that_are_not() {
        let (budget, mut random) = (Budget::default(), fastrand::Rng::with_seed(3));
        let (mut table, mut twin) = (KeyTable::new(&budget), HashMap::new());
        for step in 0..20_000 {
            let mut items: Vec<i64> = (0..random.usize(..7 + step / 10_000)).map(|_| random.i64(0..6)).collect();
            if step < 10_000 || random.bool() {
                items.sort_unstable();
            }
            let (key, entry) = (crate::key::pack(&crate::Literal::tuple(items)), random.u32(1..));
            assert_eq!(table.get(&key), twin.get(&key).copied().unwrap_or(ABSENT));
            table.insert(&key, entry, &budget).unwrap();
            twin.insert(key, entry);
        }
        assert!(table.ranked.is_some());
    }
}
