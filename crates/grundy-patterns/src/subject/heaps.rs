//! The table of a game on one integer, which grows as far as time allows.

use std::time::Duration;

use grundy_core::{Budget, Flow, Literal, Reservation};

use super::{Found, Subject};
use crate::formula::Quantity;

/// What a heap takes in the table, in the terms made from it, and in the finders' copies of those.
const BYTES_PER_HEAP: u128 = 96;

/// What search found for the heaps from 0, with a hole where one is not valid.
pub struct Heaps {
    pub found: Vec<Option<Found>>,
    /// The time that the last doubling took.
    last_step: Duration,
    room: Reservation,
}

impl Heaps {
    pub fn new(found: Vec<Option<Found>>, budget: &Budget) -> Self {
        Self { found, last_step: Duration::ZERO, room: budget.reserve_nothing() }
    }

    /// The values of a quantity, unless some valid heap has none.
    pub fn terms(&self, quantity: Quantity) -> Option<Vec<Option<i64>>> {
        self.found.iter().map(|found| found.map_or(Some(None), |found| found.value(quantity).map(Some))).collect()
    }

    /// Doubles the table until it has `length` heaps, or the next doubling would not fit in `time`.
    pub fn grow(&mut self, subject: &mut Subject, length: usize, time: Duration, budget: &Budget) -> Flow {
        if self.found.is_empty() {
            // Rules such as `while n % 2 == 0` never end at 0, where play may never come.
            let zero = subject.within(time / 8, budget, |subject, _| subject.search(&Literal::Int(0)))?;
            subject.warnings.extend(zero.is_none().then(|| "skipped the input 0, whose search did not end".into()));
            self.found.push(zero.flatten());
        }
        let double = |subject: &mut Subject, slice: &Budget| {
            // Short tables may be of games whose cost grows too fast to predict, so they go on heap by heap.
            while self.found.len() < length && (self.found.len() < 256 || slice.elapsed() + 3 * self.last_step < time) {
                let (began, end) = (slice.elapsed(), (2 * self.found.len()).max(32).min(length));
                self.room.resize(end as u128 * BYTES_PER_HEAP, slice)?;
                if end > 256 {
                    // Should the sweep be cut short, no later one is begun without more time than it had.
                    self.last_step = time.saturating_sub(began);
                    subject.solver.prepare(&Literal::Int(0), &(end - 1).into())?;
                }
                for heap in self.found.len()..end {
                    slice.check()?;
                    self.found.push(subject.search(&heap.into())?);
                }
                self.last_step = slice.elapsed() - began;
            }
            Ok(())
        };
        subject.within(time, budget, double).map(drop)
    }
}
