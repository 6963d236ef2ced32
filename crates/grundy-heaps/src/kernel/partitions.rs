//! The values of all splits of each number of tokens, for digits with `!` or `?` or without a limit on heaps.
//!
//! It is a knapsack: heap sizes are admitted one at a time, in O(horizon × counts) set operations each.

use grundy_core::{Budget, Flow, Reservation, Result};

use super::nimber_sets::{Rows, insert, unite, unite_added};
use crate::code::{Digit, Sizes};
use crate::values::Cell;

pub(super) struct Partitions {
    pub sizes: Sizes,
    /// The totals below this are covered.
    pub horizon: usize,
    /// The numbers of heaps that are told apart; the last stands for all larger ones too.
    counts: usize,
    /// Heap sizes below this are admitted.
    admitted: usize,
    /// Row `total * counts + count` holds the values of such sums: with distinct heaps for `!`, else with any.
    sums: Rows,
    /// The same for sums whose heaps are not all equal, for `?`.
    uneven: Rows,
    _reservation: Reservation,
}

impl Partitions {
    pub fn new(sizes: Sizes, counts: usize, horizon: usize, words: usize, budget: &Budget) -> Result<Self> {
        let tables = 1 + usize::from(sizes == Sizes::NotAllEqual);
        let reservation = budget.reserve(horizon as u128 * (tables * counts * words * 8) as u128)?;
        let mut sums = Rows::new(horizon * counts, words);
        insert(sums.row_mut(0), 0);
        let uneven = Rows::new((tables - 1) * horizon * counts, words);
        Ok(Self { sizes, horizon, counts, admitted: 1, sums, uneven, _reservation: reservation })
    }

    /// Adds to `set` the values of the splits of `total` that `digit` allows, into heaps that have `values`.
    pub fn mark<T: Cell>(
        &mut self,
        set: &mut [u64],
        total: usize,
        digit: Digit,
        values: &[T],
        budget: &Budget,
    ) -> Flow {
        while self.admitted < values.len().min(self.horizon) {
            budget.check()?;
            self.admit(self.admitted, values[self.admitted].get());
            self.admitted += 1;
        }
        let table = if self.sizes == Sizes::NotAllEqual { &self.uneven } else { &self.sums };
        for count in digit.split_counts(self.counts as u64 - 1) {
            unite(set, table.row(total * self.counts + count as usize));
        }
        Ok(())
    }

    fn admit(&mut self, size: usize, value: usize) {
        let counts = self.counts;
        // The row that gains a heap of this size, and the row that it then belongs to.
        let steps = (size..self.horizon).flat_map(|total| {
            (0..counts)
                .map(move |count| ((total - size) * counts + count, total * counts + (count + 1).min(counts - 1)))
        });
        let extend = |table: &mut Rows, (from, to)| {
            let (longer, shorter) = table.row_and_earlier(to, from);
            unite_added(longer, shorter, value);
        };
        if self.sizes == Sizes::NotAllEqual {
            for (from, to) in steps.clone().filter(|&(from, _)| from != 0) {
                extend(&mut self.uneven, (from, to));
                unite_added(self.uneven.row_mut(to), self.sums.row(from), value);
            }
        }
        if self.sizes == Sizes::Distinct {
            steps.rev().for_each(|step| extend(&mut self.sums, step));
        } else {
            steps.for_each(|step| extend(&mut self.sums, step));
        }
    }
}
