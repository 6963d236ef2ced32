//! The rare heaps of a sequence.

use grundy_core::{Budget, Flow, Reservation};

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

    /// Takes in new values under the present classes.
    pub fn sort<T: Cell>(&mut self, values: &[T], budget: &Budget) -> Flow {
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
}
