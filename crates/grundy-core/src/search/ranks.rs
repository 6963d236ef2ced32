//! Entries for sorted tuples of small integers, stored by their rank among all such tuples.
//!
//! A tuple is padded in front to one length, with a symbol below every item. Its rank is the sum of
//! C(symbol + place, place + 1) over its places, in the combinatorial number system.

use super::table::ABSENT;
use crate::key::Reader;

/// The longest tuple, and the bound on its items.
const MAX_LENGTH: usize = 64;
const MAX_ITEM: i64 = 1 << 12;

/// The sorted tuples up to a length and an item.
#[derive(Clone)]
pub struct Ranking {
    length: usize,
    /// How many symbols there are: the padding, and the items from 0.
    symbols: usize,
    descends: bool,
    /// What each symbol adds at each place.
    terms: Vec<u32>,
    pub count: usize,
}

impl Ranking {
    /// The least ranking that holds all these keys, if they are sorted the same way and it has at most `most` tuples.
    pub fn of<K: AsRef<[u64]>>(keys: impl Iterator<Item = K>, most: usize) -> Option<Self> {
        let (mut length, mut largest, mut rises, mut falls) = (0, 0, false, false);
        for key in keys {
            let (mut reader, mut last) = (Reader::new(key.as_ref()), None);
            let own = reader.tuple().filter(|&own| own <= MAX_LENGTH)?;
            for _ in 0..own {
                let item = reader.int().filter(|item| (0..MAX_ITEM).contains(item))?;
                let before = last.replace(item).unwrap_or(item);
                (largest, rises, falls) = (largest.max(item), rises || before < item, falls || before > item);
            }
            if rises && falls {
                return None;
            }
            length = length.max(own);
        }
        Self::new(length, largest as usize + 2, falls, most.min(u32::MAX as usize))
    }

    fn new(length: usize, symbols: usize, descends: bool, most: usize) -> Option<Self> {
        // Each row is the running sum of the one before. One more symbol would have the number of tuples as its term.
        let (mut row, mut terms) = (Vec::from_iter((0..=symbols).map(|symbol| symbol.min(1))), Vec::new());
        for _ in 0..length {
            for symbol in 1..=symbols {
                row[symbol] = row[symbol].checked_add(row[symbol - 1]).filter(|&term| term <= most)?;
            }
            terms.extend(row[..symbols].iter().map(|&term| term as u32));
        }
        Some(Self { length, symbols, descends, terms, count: row[symbols] })
    }

    /// The rank of a key, if it is one of these tuples.
    #[inline]
    fn rank(&self, key: &[u64]) -> Option<usize> {
        if let Some(digits) = Reader::new(key).digits(self.symbols.ilog2() + 1) {
            return self.rank_of(digits.iter().map(Some));
        }
        let mut reader = Reader::new(key);
        self.rank_of((0..reader.tuple()?).map(|_| reader.int()?.try_into().ok()))
    }

    #[inline(always)]
    fn rank_of(&self, items: impl ExactSizeIterator<Item = Option<u64>>) -> Option<usize> {
        let padding = self.length.checked_sub(items.len())?;
        let (mut rank, mut last) = (0, if self.descends { self.symbols } else { 0 });
        for (at, item) in items.enumerate() {
            let symbol = item.filter(|&item| item < self.symbols as u64 - 1)? as usize + 1;
            let (place, is_sorted) =
                if self.descends { (self.length - 1 - at, symbol <= last) } else { (padding + at, symbol >= last) };
            if !is_sorted {
                return None;
            }
            (rank, last) = (rank + self.terms[place * self.symbols + symbol] as usize, symbol);
        }
        Some(rank)
    }
}

/// An entry for each tuple of a ranking.
#[derive(Clone)]
pub struct Ranked {
    ranking: Ranking,
    entries: Vec<u32>,
}

impl Ranked {
    pub fn new(ranking: Ranking) -> Self {
        let mut entries = Vec::with_capacity(ranking.count);
        crate::hardware::prefer_huge_pages(&mut entries);
        entries.resize(ranking.count, ABSENT);
        Self { ranking, entries }
    }

    /// The entry of a key that the ranking holds.
    #[inline]
    pub fn get(&self, key: &[u64]) -> Option<&u32> {
        Some(&self.entries[self.ranking.rank(key)?])
    }

    #[inline]
    pub fn get_mut(&mut self, key: &[u64]) -> Option<&mut u32> {
        Some(&mut self.entries[self.ranking.rank(key)?])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.entries.as_slice())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Literal, key};

    #[test]
    fn ranks_number_the_sorted_tuples_without_gaps() {
        for descends in [false, true] {
            let (ranking, mut ranks) = (Ranking::new(5, 5, descends, 1000).unwrap(), Vec::new());
            for (length, code) in (0..=6).flat_map(|length| (0..5_i64.pow(length)).map(move |code| (length, code))) {
                let items: Vec<i64> = (0..length).map(|place| code / 5_i64.pow(place) % 5).collect();
                let is_sorted = if descends { items.iter().rev().is_sorted() } else { items.is_sorted() };
                let is_held = is_sorted && length <= 5 && !items.contains(&4);
                let rank = ranking.rank(&key::pack(&Literal::tuple(items)));
                assert_eq!(rank.is_some(), is_held);
                ranks.extend(rank);
            }
            ranks.sort_unstable();
            assert_eq!(ranks, Vec::from_iter(0..ranking.count));
        }
    }
}
