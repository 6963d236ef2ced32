//! The kernel that takes heaps in order, and assumes nothing about those to come.
//!
//! It keeps the set of split values of each total, which all splitting digits share. Threads fill the sets of a
//! block of totals from the heaps that are known; the splits that involve the block's own heaps follow in order.

use std::ops::Range;

use grundy_core::{Budget, Flow, Reservation, Result};

use super::Context;
use super::machine::Vectors;
use super::moves::{Moves, mark_pairs, next_unseen};
use super::rare::Rare;
use super::sieve::{ROUND, Sieve};
use crate::classes::Classes;
use crate::values::Cell;

/// Totals that go through the same stretch of values together, while it is in the cache.
const GROUP: usize = 16;

/// The rare heaps in such a stretch.
const RARE_ROUND: usize = 512;

/// Below this many heaps, a block is too little work to share out.
const SHARED_FROM: usize = 4096;

pub(super) struct Ordered {
    sieve: Sieve,
    /// For each total from `first` on, `width` marks.
    sets: Vec<u8>,
    first: usize,
    shape: Shape,
    options: Vec<u8>,
    reservation: Reservation,
}

/// What the sets hold. A value for which they may be incomplete is searched for when a mex depends on it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Shape {
    /// A power of two above every value.
    width: usize,
    /// They take in every split whose smaller heap is below this.
    prefix: usize,
    /// The sieve makes them complete for the values below this.
    coverage: usize,
    /// The rare heaps make them complete for the common values of these classes.
    classes: Option<Classes>,
}

impl Ordered {
    pub fn new(vectors: Vectors, budget: &Budget) -> Self {
        let (sets, first, shape, options) = Default::default();
        Self { sieve: Sieve::new(vectors, budget), sets, first, shape, options, reservation: budget.reserve_nothing() }
    }

    /// The cheapest shape for the heaps near `heap`, and about how many cycles each takes.
    pub fn best_shape(&self, heap: usize, largest: usize, rare: Option<&Rare>, context: &Context) -> (Shape, usize) {
        let (width, coverage) = ((largest + 1).next_power_of_two().max(64), self.sieve.coverage(largest));
        let shared = |cycles: usize| 300 + cycles / context.workers.count();
        let dense = match coverage {
            0 => {
                let searches = 4 * largest + heap * context.moves.leaving_two.len() / 24;
                (Shape { width, prefix: 6 * width, coverage, classes: None }, shared(9 * width) + searches)
            }
            _ => {
                let cycles = 4 * largest + self.sieve.cycles(heap, coverage);
                (Shape { width, prefix: 64 + width / 4, coverage, classes: None }, shared(cycles))
            }
        };
        let sparse = rare.map(|rare| {
            let cycles = shared(3 * width + 3 * rare.heaps.len() / 2) + 8 * largest;
            (Shape { width, prefix: 2 * width, coverage: 0, classes: Some(rare.classes) }, cycles)
        });
        sparse.filter(|sparse| sparse.1 < dense.1).unwrap_or(dense)
    }

    /// Appends values until there are `end`, or one is too large for `shape`. Returns whether they all fit `T`.
    pub fn extend<T: Cell>(
        &mut self,
        values: &mut Vec<T>,
        end: usize,
        shape: Shape,
        rare: &mut Rare,
        context: &Context,
    ) -> Result<bool> {
        if shape != self.shape {
            self.shape = shape;
            self.sets.clear();
            self.options = vec![0; shape.width];
        }
        let fits = self.extend_by_blocks(values, end, rare, context);
        if !matches!(fits, Ok(true)) {
            // A block that was cut short leaves sets that lack some splits.
            self.sets.clear();
        }
        fits
    }

    fn extend_by_blocks<T: Cell>(
        &mut self,
        values: &mut Vec<T>,
        end: usize,
        rare: &mut Rare,
        context: &Context,
    ) -> Result<bool> {
        let shape = self.shape;
        while values.len() < end {
            let start = values.len();
            let threads = if start < SHARED_FROM { 1 } else { context.workers.count() };
            let stop = end.min(start + GROUP * if threads == 1 { 1 } else { (2 * threads).max(8) });
            if shape.classes.is_some() {
                rare.sort(values, context.budget)?;
            }
            let new_totals = self.open_sets(values, stop, rare, context)?;
            while values.len() < stop {
                context.budget.check()?;
                let value = context.vectors.run(
                    #[inline(always)]
                    || self.next_value(values, start, new_totals, context.moves),
                );
                if value <= T::LARGEST {
                    values.push(T::new(value));
                }
                if value >= shape.width {
                    self.sets.clear();
                    return Ok(value <= T::LARGEST);
                }
            }
            context.budget.report(stop as u64);
        }
        Ok(true)
    }

    /// Makes the sets that the heaps up to `stop` need, from the values so far. Returns the first new total.
    fn open_sets<T: Cell>(&mut self, values: &[T], stop: usize, rare: &Rare, context: &Context) -> Result<usize> {
        let (width, takes) = (self.shape.width, &context.moves.leaving_two);
        let (oldest, end) = (values.len().saturating_sub(takes[takes.len() - 1]), stop.saturating_sub(takes[0]));
        let whole = values.len().saturating_sub(takes[0]).min(self.first + self.sets.len() / width);
        if whole <= oldest {
            self.first = oldest;
        } else if oldest - self.first > whole - oldest {
            self.sets.drain(..(oldest - self.first) * width);
            self.first = oldest;
        }
        let new = whole.max(oldest);
        self.sets.truncate((new - self.first) * width);
        self.reservation.resize(2 * (end - self.first) as u128 * width as u128, context.budget)?;
        if self.shape.coverage > 0 {
            self.sieve.catch_up(values, context.budget)?;
        }
        self.sets.resize((end - self.first) * width, 0);
        let filler = Filler { values, shape: self.shape, sieve: &self.sieve, rare, context };
        // A filler that the budget stops is noticed below.
        let fill = |group: usize, sets: &mut [u8]| drop(filler.fill(sets, new + group * GROUP));
        match &mut self.sets[(new - self.first) * width..] {
            sets if sets.len() <= GROUP * width => fill(0, sets),
            sets => context.workers.for_each_piece(sets, GROUP * width, fill),
        }
        context.budget.check().map(|()| new)
    }

    /// The value of the heap after `values`, in a block that began at `start`.
    #[inline(always)]
    fn next_value<T: Cell>(&mut self, values: &[T], start: usize, new_totals: usize, moves: &Moves) -> usize {
        let Shape { width, prefix, coverage, classes } = self.shape;
        self.options.fill(0);
        for (number, total) in moves.totals(values.len()).enumerate() {
            let set = &mut self.sets[(total - self.first) * width..][..width];
            if number == 0 && total >= new_totals {
                mark_pairs(set, values, total, 1..first_known(total, start).min(moves.smaller_end(total)));
            }
            self.options.iter_mut().zip(set).for_each(|(option, mark)| *option |= *mark);
        }
        moves.unsplit(values).for_each(|value| self.options[value] = 1);
        let mut value = next_unseen(&self.options, 0);
        while (coverage..width).contains(&value)
            && classes.is_none_or(|classes| !classes.is_common(values.len(), value))
            && moves.splits_to(values, value, prefix)
        {
            value = next_unseen(&self.options, value + 1);
        }
        value
    }
}

/// The least heap in a split of `total` whose partner is among the first `known` heaps.
fn first_known(total: usize, known: usize) -> usize {
    (total + 1).saturating_sub(known).max(1)
}

/// Marks splits into heaps whose values are known.
struct Filler<'a, T> {
    values: &'a [T],
    shape: Shape,
    sieve: &'a Sieve,
    rare: &'a Rare,
    context: &'a Context<'a>,
}

impl<T: Cell> Filler<'_, T> {
    /// Fills the sets of the totals from `first` on.
    fn fill(&self, sets: &mut [u8], first: usize) -> Flow {
        let Shape { width, prefix, coverage, classes } = self.shape;
        let last = first + sets.len() / width;
        let mut from = self.sieve.aligned(prefix + first_known(last, self.values.len()));
        self.context.budget.check()?;
        for (set, total) in sets.chunks_exact_mut(width).zip(first..) {
            mark_pairs(set, self.values, total, self.smaller_heaps(total, 1..from));
        }
        if classes.is_some() {
            let later = &self.rare.heaps[self.rare.heaps.partition_point(|&(heap, _)| heap < from)..];
            for rare in later.chunks(RARE_ROUND) {
                self.context.budget.check()?;
                sets.chunks_exact_mut(width).zip(first..).for_each(|(set, total)| self.mark_rare(set, total, rare));
            }
        }
        if coverage > 0 {
            let (mut finds, mut length) = ([0; _], prefix.next_multiple_of(32).min(ROUND));
            while from <= last / 2 {
                self.context.budget.check()?;
                for (set, total) in sets.chunks_exact_mut(width).zip(first..) {
                    self.sieve.mark(set, coverage, total, self.smaller_heaps(total, from..from + length), &mut finds);
                }
                (from, length) = (from + length, ROUND.min(2 * length));
            }
        }
        Ok(())
    }

    /// Those of `heaps` that are the smaller heap of a split of `total`, beside a known one.
    fn smaller_heaps(&self, total: usize, heaps: Range<usize>) -> Range<usize> {
        heaps.start.max(first_known(total, self.values.len()))..heaps.end.min(self.context.moves.smaller_end(total))
    }

    /// Marks the splits of `total` that have one of the `rare` heaps, whose partners must be known.
    fn mark_rare(&self, set: &mut [u8], total: usize, rare: &[(usize, usize)]) {
        let barred = if self.context.moves.distinct { total } else { 0 };
        let Some(all) = set.len().checked_sub(1) else { return };
        for &(heap, value) in rare.iter().take_while(|&&(heap, _)| heap < total) {
            if 2 * heap != barred {
                set[(value ^ self.values[total - heap].get()) & all] = 1;
            }
        }
    }
}
