//! Where a game puts a position's options.

use std::mem::replace;
use std::ops::{ControlFlow, Range};

use super::MOVE_WEIGHT;
use super::table::{TRACKED, Table, bit, hash};

/// How many options are looked up together, so that their fetches from memory overlap.
const QUEUED: usize = 4;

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
/// Each smaller value that this part is not known to lack takes a search of its own, and each larger
/// value that it lacks makes the needed one likelier.
#[inline]
pub(super) fn cost(weight: u32, needed: Option<u32>, ruled_out: u32) -> u32 {
    let weight = weight.saturating_add(TRACKED * MOVE_WEIGHT);
    let Some(needed) = needed else { return weight.saturating_add(2 * MOVE_WEIGHT) };
    let smaller = bit(needed).wrapping_sub(1);
    let (missing, excluded) = ((!ruled_out & smaller).count_ones(), (ruled_out & !smaller).count_ones());
    weight.saturating_add(2 * MOVE_WEIGHT * missing) - MOVE_WEIGHT * excluded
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
        append(&mut self.words, key);
        self.parts.push(start..self.words.len());
    }

    pub fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
            + self.parts.capacity() * size_of::<Range<usize>>()
            + self.options.capacity() * size_of::<Open>()
    }
}

/// The options that have arrived and are yet to be looked up.
#[derive(Default)]
pub(super) struct Queue {
    words: Vec<u64>,
    /// Where each part's key ends in `words`, and its hash.
    parts: Vec<(usize, u64)>,
    /// Where each option's parts end, and its heap.
    options: Vec<(usize, u32)>,
}

/// Receives the options of one position: for each, its parts and heaps, then [`Sink::finish`].
pub struct Sink<'a> {
    table: &'a Table,
    stack: &'a mut Stack,
    queue: &'a mut Queue,
    cancels_pairs: bool,
    /// The bit of the value that ends the expansion once an option has it.
    wanted: u32,
    /// The heap of the option that is being received.
    heap: u32,
    /// The values of the options that needed no search.
    reached: u32,
    /// How many options, and words of their keys, were looked up.
    work: u64,
}

impl<'a> Sink<'a> {
    #[inline]
    pub(super) fn new(
        table: &'a Table,
        stack: &'a mut Stack,
        queue: &'a mut Queue,
        cancels_pairs: bool,
        wanted: u32,
    ) -> Self {
        queue.clear();
        Self { table, stack, queue, cancels_pairs, wanted, heap: 0, reached: 0, work: 0 }
    }

    /// Adds a part to the option. Equal positions should have equal keys, as far as the game can tell.
    #[inline(always)]
    pub fn part(&mut self, key: &[u64]) {
        let hash = hash(key);
        self.table.prefetch_slot(hash);
        append(&mut self.queue.words, key);
        self.queue.parts.push((self.queue.words.len(), hash));
    }

    /// Adds a part whose value the game knows.
    #[inline]
    pub fn heap(&mut self, value: u32) {
        self.heap ^= value;
    }

    /// Ends the option. `Break` says that the remaining options are not needed.
    #[inline]
    pub fn finish(&mut self) -> ControlFlow<()> {
        self.queue.options.push((self.queue.parts.len(), std::mem::take(&mut self.heap)));
        if self.queue.options.len() < QUEUED { ControlFlow::Continue(()) } else { self.look_up() }
    }

    /// Returns the values of the options that need no search, and the work that it took.
    pub(super) fn close(mut self) -> (u32, u64) {
        let _ = self.look_up();
        (self.reached, self.work)
    }

    /// Empties the queue. The options that the table can't value go on the stack.
    fn look_up(&mut self) -> ControlFlow<()> {
        let Self { table, stack, queue, .. } = self;
        queue.parts.iter().for_each(|&(_, hash)| table.prefetch_entry(hash));
        let (mut part, mut word) = (0, 0);
        for &(last_part, mut heap) in &queue.options {
            let first = stack.parts.len();
            for &(end, hash) in &queue.parts[replace(&mut part, last_part)..last_part] {
                let key = &queue.words[replace(&mut word, end)..end];
                if let Some(value) = table.get_hashed(key, hash).value {
                    heap ^= value;
                } else if self.cancels_pairs
                    && let Some(twin) = (first..stack.parts.len()).find(|&other| stack.key(other) == key)
                {
                    stack.parts.swap_remove(twin);
                } else {
                    stack.push_part(key);
                }
            }
            let parts = first..stack.parts.len();
            if parts.is_empty() && bit(heap) != 0 {
                self.reached |= bit(heap);
            } else {
                stack.options.push(Open { parts, heap, ruled_out: 0, weight: 0, cost: 0 });
            }
        }
        self.work += (queue.options.len() + queue.words.len()) as u64;
        queue.clear();
        if self.reached & self.wanted == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Queue {
    #[inline]
    fn clear(&mut self) {
        self.words.clear();
        self.parts.clear();
        self.options.clear();
    }
}

#[inline(always)]
fn append(words: &mut Vec<u64>, key: &[u64]) {
    match key {
        [word] => words.push(*word),
        _ => words.extend_from_slice(key),
    }
}
