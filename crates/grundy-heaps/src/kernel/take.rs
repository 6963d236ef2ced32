//! Codes that never split a heap: subtraction sets, all-but sets and their relatives.
//!
//! Each run of the code is a window that slides over the values, so a heap costs O(runs), however long they are.

use grundy_core::{Budget, Flow, Reservation, Result};

use super::tally::{Tally, ValueSet};
use crate::Code;
use crate::values::Cell;

/// Up to this many moves, looking at each is faster than sliding windows, and the values fit one word's bits.
const FEW_MOVES: usize = 48;

/// Heaps between two looks at the budget.
const STRIDE: usize = 256;

pub(crate) struct Take {
    code: Code,
    /// The numbers of tokens that can be taken leaving a heap, if they are few.
    few: Option<Vec<usize>>,
    /// How many heaps the windows have moved over.
    done: usize,
    windows: Tally,
    /// What the tail has reached, for each residue of the heap modulo its length.
    reached: Vec<ValueSet>,
    /// The values that the reservation allows for.
    room: usize,
    reservation: Reservation,
}

impl Take {
    pub fn new(code: &Code, budget: &Budget) -> Self {
        let takes = code.finite_takes().take(FEW_MOVES + 1);
        let few = (code.tail.is_none() && takes.count() <= FEW_MOVES).then(|| {
            let leaving = code.finite_takes().filter(|(_, digit)| digit.allows(1));
            leaving.filter_map(|(tokens, _)| usize::try_from(tokens).ok()).collect()
        });
        Self {
            code: code.clone(),
            few,
            done: 0,
            windows: Tally::default(),
            reached: vec![ValueSet::default(); code.tail_period() as usize],
            room: 0,
            reservation: budget.reserve_nothing(),
        }
    }

    pub fn extend<T: Cell>(&mut self, values: &mut Vec<T>, end: usize, budget: &Budget) -> Flow {
        while values.len() < end {
            let heap = values.len();
            if heap.is_multiple_of(STRIDE) {
                budget.check()?;
                budget.report(heap as u64);
            }
            let value = match &self.few {
                Some(takes) => {
                    let left = takes.iter().take_while(|&&tokens| tokens < heap).map(|tokens| values[heap - tokens]);
                    left.fold(u64::from(self.can_empty(heap)), |seen, value| seen | 1 << value.get()).trailing_ones()
                        as usize
                }
                None => self.mex_of_windows(values, budget)?,
            };
            if value > T::LARGEST {
                break;
            }
            values.push(T::new(value));
        }
        Ok(())
    }

    #[inline]
    fn can_empty(&self, heap: usize) -> bool {
        (self.code.tail.is_some() || heap as u64 <= self.code.reach()) && self.code.digit(heap as u64).allows(0)
    }

    fn mex_of_windows<T: Cell>(&mut self, values: &[T], budget: &Budget) -> Result<usize> {
        let heap = values.len();
        while self.done < heap {
            self.make_room(values[self.done].get(), budget)?;
            self.done += 1;
            self.slide(&values[..self.done]);
        }
        let reached = &self.reached[heap % self.reached.len()];
        let mut value = usize::from(self.can_empty(heap));
        loop {
            let unreached = reached.next_absent(value);
            value = self.windows.present.next_absent(unreached);
            if value == unreached {
                return Ok(value);
            }
        }
    }

    fn make_room(&mut self, value: usize, budget: &Budget) -> Flow {
        if value >= self.room {
            let room = value + value / 8 + 1024;
            let bits = if self.code.runs.is_empty() { 0 } else { 64 } + 2 * self.reached.len() as u128;
            self.reservation.resize(room as u128 * bits / 8, budget)?;
            self.room = room;
        }
        budget.check()
    }

    /// Moves the windows on to the heap after `values`.
    fn slide<T: Cell>(&mut self, values: &[T]) {
        let heap = values.len();
        let left_by = |tokens: u64| (tokens < heap as u64).then(|| values[heap - tokens as usize].get());
        for run in self.code.runs.iter().filter(|run| run.digit.allows(1)) {
            let Some(entering) = left_by(run.first.unsigned_abs()) else { break };
            self.windows.add(entering);
            if let Some(leaving) = left_by(run.last.unsigned_abs() + 1) {
                self.windows.remove(leaving);
            }
        }
        if let Some(tail) = &self.code.tail {
            let reached = &mut self.reached[heap % tail.digits.len()];
            let takes = (tail.start..).zip(&tail.digits).filter(|(_, digit)| digit.allows(1));
            takes.map_while(|(tokens, _)| left_by(tokens)).for_each(|value| reached.insert(value));
        }
    }
}
