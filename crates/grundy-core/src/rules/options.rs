//! A flat list of options, which the rules append to and the searches use as their stack.

use crate::key::Writer;
use crate::text::byte_size;
use crate::{Budget, Error, ErrorKind, Flow, Literal, Result, Work};

/// The work of a word in an option of a long position.
const COPYING: Work = Work(60);

/// The layout of [`Options`]: each record is a header word, `length << SHIFT | tag`, then `length` words.
pub mod record {
    /// The bits of a header below its length.
    pub const SHIFT: u32 = 8;
    /// A key that ends its option.
    pub const LAST_PART: u64 = 0;
    /// A key that is followed by more parts of the same option.
    pub const PART: u64 = 1;
    /// An option with no parts.
    pub const NOTHING: u64 = 2;
    /// An option that wins the whole game.
    pub const WIN: u64 = 3;
    /// An option that draws the whole game.
    pub const DRAW: u64 = 4;
    /// The points of the next option: an `i128`, low word first.
    pub const POINTS: u64 = 5;

    /// The tag and the content of the record that `words` begins with, and the words after it.
    #[inline]
    pub fn split(words: &[u64]) -> Option<(u64, &[u64], &[u64])> {
        let (header, rest) = words.split_first()?;
        let (content, rest) = rest.split_at((header >> SHIFT) as usize);
        Some((header & ((1 << SHIFT) - 1), content, rest))
    }
}

/// A list of options, each a sum of packed positions or an end of the game.
#[derive(Clone, Debug)]
pub struct Options {
    words: Vec<u64>,
    /// Past this many words, adding an option fails.
    capacity: usize,
}

impl Options {
    /// An empty list that may grow to a third of the free memory, as growing copies it.
    pub fn new(budget: &Budget) -> Self {
        Self { words: Vec::new(), capacity: budget.memory_left() / 8 / 3 }
    }

    /// Adds an option of one position, which `write` packs.
    #[inline]
    pub fn push(&mut self, write: impl FnOnce(&mut Writer)) -> Flow {
        self.push_part(true, write)
    }

    /// Adds one part of a sum; `last` ends the option.
    #[inline]
    pub fn push_part(&mut self, last: bool, write: impl FnOnce(&mut Writer)) -> Flow {
        let header = self.words.len();
        self.words.push(0);
        write(&mut Writer::new(&mut self.words));
        let length = (self.words.len() - header - 1) as u64;
        self.words[header] = length << record::SHIFT | if last { record::LAST_PART } else { record::PART };
        self.check_room()
    }

    /// Adds an option made of these keys, any number of them.
    pub fn push_keys<K: AsRef<[u64]>>(&mut self, parts: &[K]) -> Flow {
        if parts.is_empty() {
            return self.push_bare(record::NOTHING);
        }
        for (at, part) in parts.iter().enumerate() {
            let tag = if at + 1 == parts.len() { record::LAST_PART } else { record::PART };
            self.words.push((part.as_ref().len() as u64) << record::SHIFT | tag);
            self.words.extend_from_slice(part.as_ref());
        }
        self.check_room()
    }

    /// Adds an option made of these positions, any number of them.
    pub fn push_literals(&mut self, parts: &[Literal]) -> Flow {
        let Some((last, others)) = parts.split_last() else { return self.push_bare(record::NOTHING) };
        others.iter().try_for_each(|part| self.push_part(false, |key| key.literal(part)))?;
        self.push(|key| key.literal(last))
    }

    /// Adds an option without positions: [`record::NOTHING`], [`record::WIN`] or [`record::DRAW`].
    pub fn push_bare(&mut self, tag: u64) -> Flow {
        self.words.push(tag);
        self.check_room()
    }

    /// Gives the mover `points` for the option that is added next.
    pub fn push_points(&mut self, points: i128) {
        self.words.extend([2 << record::SHIFT | record::POINTS, points as u64, (points >> 64) as u64]);
    }

    /// Fails once the list has outgrown its share of memory.
    #[inline]
    pub fn check_room(&self) -> Flow {
        if self.words.len() <= self.capacity { Ok(()) } else { Err(self.overflow()) }
    }

    #[cold]
    fn overflow(&self) -> Error {
        let size = byte_size(self.capacity * 8);
        Error::new(ErrorKind::Memory, format!("the memory limit was reached: the options being searched fill {size}"))
    }

    /// How many words the list may hold.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Runs `expand`, stopping it after roughly `limit` options. Returns whether it ran to its end.
    pub fn take_first(&mut self, limit: usize, expand: impl FnOnce(&mut Self) -> Flow) -> Result<bool> {
        self.take_words(limit.saturating_mul(8), expand)
    }

    /// Runs `expand` for a [long](crate::key::LONG) position, and charges for the copying of its options, which
    /// the rules don't count. It stops as soon as an allowance can't pay for more.
    #[cold]
    pub fn take_long(&mut self, budget: &Budget, expand: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let (start, left) = (self.words.len(), budget.work_left());
        let affordable = usize::try_from(left.0 / COPYING.0).unwrap_or(usize::MAX);
        if affordable >= self.capacity.saturating_sub(start) {
            expand(self)?;
        } else if !self.take_words(affordable, expand)? {
            return budget.spend(left + Work(1));
        }
        budget.spend(COPYING * (self.words.len() - start) as u64)
    }

    fn take_words(&mut self, limit: usize, expand: impl FnOnce(&mut Self) -> Flow) -> Result<bool> {
        let (start, capacity) = (self.words.len(), self.capacity);
        self.capacity = capacity.min(start.saturating_add(limit));
        let result = expand(self);
        let cut = self.words.len() > self.capacity;
        self.capacity = capacity;
        match result {
            Err(error) if cut && error.kind() == ErrorKind::Memory => {
                self.drop_unfinished(start);
                Ok(false)
            }
            result => result.map(|()| true),
        }
    }

    /// Removes the records, from `start` on, of an option that was cut short.
    fn drop_unfinished(&mut self, start: usize) {
        let (mut rest, mut finished) = (&self.words[start..], start);
        while let Some((tag, _, after)) = record::split(rest) {
            rest = after;
            if tag != record::PART && tag != record::POINTS {
                finished = self.words.len() - rest.len();
            }
        }
        self.words.truncate(finished);
    }

    /// The records.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The records, for code that writes them itself. It must call [`Options::check_room`] as they grow.
    #[inline]
    pub fn words_mut(&mut self) -> &mut Vec<u64> {
        &mut self.words
    }

    /// Empties the list.
    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// The options, in the order they were added.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Choice<'_>> + Clone {
        let mut rest = self.words.as_slice();
        std::iter::from_fn(move || Choice::take(&mut rest))
    }

    /// The records of each option.
    pub fn records(&self) -> impl Iterator<Item = &[u64]> {
        let mut rest = self.words.as_slice();
        std::iter::from_fn(move || {
            let first = rest;
            Choice::take(&mut rest).map(|_| &first[..first.len() - rest.len()])
        })
    }
}

/// One option.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    /// What the mover earns, in a scoring game.
    pub points: Option<i128>,
    /// Where the move leads.
    pub to: Target<'a>,
}

/// Where a move leads.
#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    /// The mover wins the whole game.
    Win,
    /// The whole game is drawn.
    Draw,
    /// The part that was moved in is replaced by these.
    Parts(Parts<'a>),
}

impl<'a> Choice<'a> {
    /// Reads the option that `words` begins with, and moves `words` past it.
    #[inline]
    pub fn take(words: &mut &'a [u64]) -> Option<Self> {
        let mut points = None;
        let mut first = *words;
        loop {
            let (tag, content, rest) = record::split(words)?;
            *words = rest;
            let to = match tag {
                record::LAST_PART => Target::Parts(Parts(&first[..first.len() - rest.len()])),
                record::PART => continue,
                record::NOTHING => Target::Parts(Parts(&[])),
                record::WIN => Target::Win,
                record::DRAW => Target::Draw,
                _ => {
                    points = Some((u128::from(content[1]) << 64 | u128::from(content[0])) as i128);
                    first = rest;
                    continue;
                }
            };
            return Some(Self { points, to });
        }
    }
}

/// The keys of an option's parts.
#[derive(Clone, Copy, Debug)]
pub struct Parts<'a>(&'a [u64]);

impl<'a> Iterator for Parts<'a> {
    type Item = &'a [u64];

    #[inline]
    fn next(&mut self) -> Option<&'a [u64]> {
        let (_, key, rest) = record::split(self.0)?;
        self.0 = rest;
        Some(key)
    }
}
