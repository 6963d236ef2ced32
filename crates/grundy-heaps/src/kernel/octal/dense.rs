//! The kernel that needs no rare values: O(n) for heap `n`, with a small constant.
//!
//! It keeps the set of split values of each total, which all splitting digits share. Threads fill the sets of a
//! block of totals from the heaps that are known; the splits that involve the block's own heaps follow in order.

use grundy_core::{Budget, Flow, Reservation};

use super::Context;
use super::machine::Vectors;
use super::moves::{Moves, mark_pairs, next_unseen};
use super::sieve::{ROUND, Sieve};
use crate::values::Cell;

/// Totals that go through the same stretch of values together, while it is in the cache.
const GROUP: usize = 16;

/// Below this many heaps, a block is too little work to share out.
const SHARED_FROM: usize = 4096;

pub(super) struct Dense {
    sieve: Sieve,
    /// For each total from `first` on, `width` marks. They are whole only for values below `coverage`; for the
    /// others they take in the splits whose smaller heap is below `prefix`.
    sets: Vec<u8>,
    first: usize,
    shape: Shape,
    options: Vec<u8>,
    reservation: Reservation,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Shape {
    /// A power of two above every value.
    width: usize,
    coverage: usize,
    prefix: usize,
}

impl Dense {
    pub fn new(vectors: Vectors, budget: &Budget) -> Self {
        let (sets, first, shape, options) = Default::default();
        Self { sieve: Sieve::new(vectors, budget), sets, first, shape, options, reservation: budget.reserve_nothing() }
    }

    /// About how many cycles a heap near `heap` takes.
    pub fn cost(&self, heap: usize, largest: usize, context: &Context) -> usize {
        match self.sieve.coverage(largest) {
            0 => 12 * largest + heap * context.moves.leaving_two.len() / 24,
            coverage => 300 + (4 * largest + heap / 48 * (1 + coverage / 1024)) / context.workers.count(),
        }
    }

    /// Appends values until there are `end`, or one is above `largest`, the largest so far. Returns whether
    /// they all fit `T`.
    pub fn extend<T: Cell>(
        &mut self,
        values: &mut Vec<T>,
        end: usize,
        largest: usize,
        context: &Context,
    ) -> grundy_core::Result<bool> {
        let (width, coverage) = ((largest + 1).next_power_of_two().max(64), self.sieve.coverage(largest));
        let shape = Shape { width, coverage, prefix: if coverage == 0 { 6 * width } else { 64 + width / 4 } };
        if shape != self.shape {
            self.shape = shape;
            self.sets.clear();
            self.options = vec![0; width];
        }
        while values.len() < end {
            let start = values.len();
            let threads = if start < SHARED_FROM { 1 } else { context.workers.count() };
            let block = GROUP * if threads == 1 { 1 } else { (2 * threads).max(8) };
            let stop = end.min(start + block);
            let new_totals = self.open_sets(values, stop, context)?;
            while values.len() < stop {
                context.budget.check()?;
                let value = context.vectors.run(
                    #[inline(always)]
                    || self.next_value(values, start, new_totals, context.moves),
                );
                if value <= T::LARGEST {
                    values.push(T::new(value));
                }
                if value >= width {
                    self.sets.clear();
                    return Ok(value <= T::LARGEST);
                }
            }
            context.budget.report(stop as u64);
        }
        Ok(true)
    }

    /// Makes the sets that the heaps up to `stop` need, from the values so far. Returns the first new total.
    fn open_sets<T: Cell>(&mut self, values: &[T], stop: usize, context: &Context) -> grundy_core::Result<usize> {
        let (width, takes) = (self.shape.width, &context.moves.leaving_two);
        let (oldest, end) = (values.len().saturating_sub(takes[takes.len() - 1]), stop.saturating_sub(takes[0]));
        // A stopped block leaves sets that lack their last splits.
        let whole = values.len().saturating_sub(takes[0]).min(self.first + self.sets.len() / width);
        if whole <= oldest {
            self.first = oldest;
        } else if oldest - self.first > whole - oldest {
            self.sets.drain(..(oldest - self.first) * width);
            self.first = oldest;
        }
        let new = whole.max(oldest);
        self.reservation.resize(2 * (end - self.first) as u128 * width as u128, context.budget)?;
        self.sets.truncate((new - self.first) * width);
        self.sets.resize((end - self.first) * width, 0);
        if self.shape.coverage > 0 {
            self.sieve.catch_up(values, context.budget)?;
        }
        let (sets, sieve, shape) = (&mut self.sets[(new - self.first) * width..], &self.sieve, self.shape);
        let fill = |group: usize, sets: &mut [u8]| {
            // The budget is checked again below.
            let _ = fill_sets(sets, new + group * GROUP, values, sieve, shape, context);
        };
        if sets.len() <= GROUP * width {
            fill(0, sets);
        } else {
            context.workers.for_each_piece(sets, GROUP * width, fill);
        }
        context.budget.check().inspect_err(|_| self.sets.clear())?;
        Ok(new)
    }

    /// The value of the heap after `values`, in a block that began at `start`.
    #[inline(always)]
    fn next_value<T: Cell>(&mut self, values: &[T], start: usize, new_totals: usize, moves: &Moves) -> usize {
        let Shape { width, coverage, prefix } = self.shape;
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
        while (coverage..width).contains(&value) && moves.splits_to(values, value, prefix) {
            value = next_unseen(&self.options, value + 1);
        }
        value
    }
}

/// The least smaller heap in a split of `total` whose partner is among the first `known` heaps.
fn first_known(total: usize, known: usize) -> usize {
    (total + 1).saturating_sub(known).max(1)
}

/// Marks the splits into known heaps, in the sets of the totals from `first` on.
fn fill_sets<T: Cell>(
    sets: &mut [u8],
    first: usize,
    values: &[T],
    sieve: &Sieve,
    shape: Shape,
    context: &Context,
) -> Flow {
    let within = |total: usize, from: usize, end: usize| {
        from.max(first_known(total, values.len()))..end.min(context.moves.smaller_end(total))
    };
    let last = first + sets.len() / shape.width;
    let mut from = sieve.aligned(shape.prefix + first_known(last, values.len()));
    for (set, total) in sets.chunks_exact_mut(shape.width).zip(first..) {
        mark_pairs(set, values, total, within(total, 1, from));
    }
    let mut finds = [0; _];
    let mut length = shape.prefix.next_multiple_of(32);
    while shape.coverage > 0 && from <= last / 2 {
        context.budget.check()?;
        length = length.min(ROUND);
        for (set, total) in sets.chunks_exact_mut(shape.width).zip(first..) {
            sieve.mark(set, shape.coverage, total, within(total, from, from + length), &mut finds);
        }
        (from, length) = (from + length, 2 * length);
    }
    Ok(())
}
