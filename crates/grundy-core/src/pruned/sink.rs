//! Where a game puts a position's options. Each part is looked up as it arrives.

use std::ops::{ControlFlow, Range};

use super::MOVE_WEIGHT;
use super::table::{Table, bit};

/// The options that the table could not value, for all the positions on a thread's path.
#[derive(Default)]
pub(super) struct Stack {
    /// The keys of the parts.
    pub words: Vec<u64>,
    /// Where each part's key lies in `words`.
    pub parts: Vec<Range<usize>>,
    pub options: Vec<Open>,
}

/// An option as a Nim heap plus the parts whose values are still unknown.
#[derive(Clone)]
pub(super) struct Open {
    /// The unknown parts. The heaviest comes first, and they are valued from the back.
    pub parts: Range<usize>,
    /// The XOR of the other parts' values.
    pub heap: u32,
    /// The values that the heaviest part is known not to have.
    pub ruled_out: u32,
    /// The weight of the heaviest part.
    pub weight: u32,
    /// Its place in the current pass over the options, by [`cost`].
    pub cost: u32,
}

/// Ranks an option for the test of whether it has some value; the least goes first.
///
/// `needed` is the value that its heaviest part must then have, if that is its only unknown part.
/// Each smaller value that this part is not known to lack takes a search of its own.
#[inline]
pub(super) fn cost(weight: u32, needed: Option<u32>, ruled_out: u32) -> u32 {
    let missing = needed.map_or(2, |needed| (!ruled_out & bit(needed).wrapping_sub(1)).count_ones());
    weight.saturating_add(MOVE_WEIGHT * (missing + u32::from(ruled_out == 0)))
}

/// The heights of a [`Stack`].
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub words: usize,
    pub parts: usize,
    pub options: usize,
}

impl Stack {
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { words: self.words.len(), parts: self.parts.len(), options: self.options.len() }
    }

    #[inline]
    pub fn cut(&mut self, mark: Mark) {
        self.words.truncate(mark.words);
        self.parts.truncate(mark.parts);
        self.options.truncate(mark.options);
    }

    #[inline]
    pub fn key(&self, part: usize) -> &[u64] {
        &self.words[self.parts[part].clone()]
    }

    #[inline]
    pub fn push_part(&mut self, key: &[u64]) {
        let start = self.words.len();
        match key {
            [word] => self.words.push(*word),
            _ => self.words.extend_from_slice(key),
        }
        self.parts.push(start..self.words.len());
    }

    pub fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
            + self.parts.capacity() * size_of::<Range<usize>>()
            + self.options.capacity() * size_of::<Open>()
    }
}

/// Receives the options of one position: for each, its parts and heaps, then [`Sink::finish`].
pub struct Sink<'a> {
    table: &'a Table,
    stack: &'a mut Stack,
    cancels_pairs: bool,
    /// The bit of the value that ends the expansion once an option has it.
    wanted: u32,
    /// The first part and the heap of the option that is being received.
    first_part: usize,
    heap: u32,
    /// The values of the options that needed no search.
    pub(super) reached: u32,
    /// How many options there were.
    pub(super) count: u64,
}

impl<'a> Sink<'a> {
    #[inline]
    pub(super) fn new(table: &'a Table, stack: &'a mut Stack, cancels_pairs: bool, wanted: u32) -> Self {
        Self { table, first_part: stack.parts.len(), stack, cancels_pairs, wanted, heap: 0, reached: 0, count: 0 }
    }

    /// Adds a part to the option. Equal positions should have equal keys, as far as the game can tell.
    #[inline]
    pub fn part(&mut self, key: &[u64]) {
        if let Some(value) = self.table.get(key).value {
            return self.heap(value);
        }
        let mut others = self.first_part..self.stack.parts.len();
        if self.cancels_pairs
            && let Some(twin) = others.find(|&other| self.stack.key(other) == key)
        {
            self.stack.parts.swap_remove(twin);
        } else {
            self.stack.push_part(key);
        }
    }

    /// Adds a part whose value the game knows.
    #[inline]
    pub fn heap(&mut self, value: u32) {
        self.heap ^= value;
    }

    /// Ends the option. `Break` says that the remaining options are not needed.
    #[inline]
    pub fn finish(&mut self) -> ControlFlow<()> {
        let parts = self.first_part..self.stack.parts.len();
        let heap = std::mem::take(&mut self.heap);
        self.first_part = parts.end;
        self.count += 1;
        if parts.is_empty() && bit(heap) != 0 {
            self.reached |= bit(heap);
        } else {
            self.stack.options.push(Open { parts, heap, ruled_out: 0, weight: 0, cost: 0 });
        }
        if self.reached & self.wanted == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
