//! The rare heaps of a sequence, and the classical way to use them: one heap at a time.

use grundy_core::{Budget, Flow, Reservation, Result};

use super::Context;
use super::moves::{Moves, next_unseen};
use crate::Code;
use crate::classes::{Census, Classes};
use crate::values::Cell;

/// The classes that suit the values so far, and the heaps that are rare under them.
pub(super) struct Rare {
    pub classes: Classes,
    /// The rare heaps from 1 on, in ascending order, with their values.
    pub heaps: Vec<(usize, usize)>,
    /// How many values have been sorted into rare and common.
    pub sorted: usize,
    census: Census,
    /// How many values, and how many rare heaps, there were when the classes were chosen.
    chosen_at: (usize, usize),
    reservation: Reservation,
}

impl Rare {
    pub fn new(budget: &Budget) -> Self {
        let (heaps, census, chosen_at) = Default::default();
        let classes = Classes { mask: 1, common: [1, 1] };
        Self { classes, heaps, sorted: 1, census, chosen_at, reservation: budget.reserve_nothing() }
    }

    /// The largest rare heap, or 0.
    pub fn last(&self) -> usize {
        self.heaps.last().map_or(0, |&(heap, _)| heap)
    }

    /// Takes in new values, and chooses the classes anew when the rare heaps have grown in number.
    pub fn catch_up<T: Cell>(&mut self, code: &Code, values: &[T], budget: &Budget) -> Flow {
        let (heaps, rare) = self.chosen_at;
        if heaps > 0 {
            self.sort(values, budget)?;
        }
        let grown = self.heaps.len() - rare;
        if heaps == 0 || grown > rare / 8 + 16 || (grown > 0 && values.len() > 2 * heaps) {
            self.census.update(values);
            let (classes, _) = self.census.best(Some(code));
            if classes != self.classes {
                (self.classes, self.sorted, self.chosen_at) = (classes, 1, (0, 0));
                self.heaps.clear();
            }
            self.sort(values, budget)?;
            self.chosen_at = (values.len(), self.heaps.len());
        }
        Ok(())
    }

    fn sort<T: Cell>(&mut self, values: &[T], budget: &Budget) -> Flow {
        while self.sorted < values.len() {
            let end = values.len().min(self.sorted + (1 << 12));
            budget.check()?;
            self.reservation.resize(2 * size_of::<(usize, usize)>() as u128 * self.heaps.len() as u128, budget)?;
            let heaps = (self.sorted..end).map(|heap| (heap, values[heap].get()));
            self.heaps.extend(heaps.filter(|&(heap, value)| !self.classes.is_common(heap, value)));
            self.sorted = end;
        }
        Ok(())
    }

    /// About how many cycles [`Rare::extend`] takes for a heap.
    pub fn cost(&self, largest: usize, moves: &Moves) -> usize {
        100 + moves.leaving_two.len() * self.heaps.len() * 3 / 2 + 25 * largest
    }

    /// Appends values until there are `end`, or one passes the power of two above `largest`. Returns whether
    /// they all fit `T`.
    pub fn extend<T: Cell>(
        &mut self,
        values: &mut Vec<T>,
        end: usize,
        largest: usize,
        context: &Context,
    ) -> Result<bool> {
        let mut seen = vec![0; (largest + 1).next_power_of_two()];
        while values.len() < end {
            context.budget.check()?;
            let value = context.vectors.run(
                #[inline(always)]
                || self.next_value(values, &mut seen, context.moves),
            );
            if value > T::LARGEST {
                return Ok(false);
            }
            values.push(T::new(value));
            self.sort(values, context.budget)?;
            if value >= seen.len() {
                break;
            }
        }
        Ok(true)
    }

    /// The splits with a rare heap give every common option. Only the smaller rare values are then searched for.
    #[inline(always)]
    fn next_value<T: Cell>(&self, values: &[T], seen: &mut [u8], moves: &Moves) -> usize {
        seen.fill(0);
        moves.unsplit(values).for_each(|value| seen[value] = 1);
        for total in moves.totals(values.len()) {
            for &(heap, value) in &self.heaps[..self.heaps.partition_point(|&(heap, _)| heap < total)] {
                if !moves.distinct || 2 * heap != total {
                    seen[value ^ values[total - heap].get()] = 1;
                }
            }
        }
        let mut value = next_unseen(seen, 0);
        while value < seen.len() && !self.classes.is_common(values.len(), value) && moves.splits_to(values, value, 1) {
            value = next_unseen(seen, value + 1);
        }
        value
    }
}
