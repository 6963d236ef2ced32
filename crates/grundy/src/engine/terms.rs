//! The worth of heaps 0, 1, 2, ..., and the period that they show or prove.

use grundy_core::{Regularity, Reservation};
use grundy_heaps::{Largest, Period, arithmetic_period, plain_period};

use crate::palette::Palette;
use crate::{Budget, Evidence, Flow, Result, Worth};

/// The heaps in the first table. Each later one is four times as long.
const FIRST_LOOK: u64 = 64;

pub struct Terms {
    /// For each heap, its worth's place in `palette`.
    places: Vec<u32>,
    palette: Palette,
    /// Whether some heap is not valid.
    has_gaps: bool,
    reservation: Reservation,
}

impl Terms {
    pub fn new(budget: &Budget) -> Self {
        Self { places: Vec::new(), palette: Palette::default(), has_gaps: false, reservation: budget.reserve_nothing() }
    }

    pub fn len(&self) -> u64 {
        self.places.len() as u64
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// How many heaps to know before the next look for a period.
    pub fn next_length(&self) -> u64 {
        (4 * self.len()).max(FIRST_LOOK)
    }

    /// The worth of a heap, or `None` if it isn't valid.
    pub fn worth(&self, heap: u64) -> Option<&Worth> {
        self.palette.get(self.places[heap as usize])
    }

    /// What the terms are, as the key of `solve`.
    pub fn target(&self) -> &'static str {
        self.palette.target()
    }

    /// Appends the next heap's worth.
    pub fn push(&mut self, worth: Option<Worth>, budget: &Budget) -> Flow {
        if self.places.len() == self.places.capacity() {
            self.reservation.resize(2 * size_of_val(self.places.as_slice()) as u128, budget)?;
        }
        self.has_gaps |= worth.is_none();
        self.places.push(self.palette.place(worth)?);
        Ok(())
    }

    /// The period that explains most heaps. A saltus is allowed where the later half are all numbers.
    pub fn period(&self, budget: &Budget) -> Result<Option<Period>> {
        let number = |heap: usize| i64::try_from(self.worth(heap as u64)?.number()?).ok();
        let heaps = self.places.len();
        let first = (0..heaps).rfind(|&heap| number(heap).is_none()).map_or(0, |heap| heap + 1);
        if first > heaps / 2 {
            return plain_period(heaps, |heap| self.places[heap].into(), budget);
        }
        let found = arithmetic_period(heaps - first, |at| number(first + at).unwrap_or_default(), budget)?;
        Ok(found.map(|period| Period { preperiod: period.preperiod + first as u64, ..period }))
    }

    /// Whether these are terms of a kind whose period the moves' regularity can prove.
    pub fn could_prove(&self, regularity: Regularity) -> bool {
        let all = |is: fn(&Worth) -> bool| !self.has_gaps && self.palette.worths().iter().all(is);
        all(|worth| matches!(worth, Worth::Grundy(_)))
            || !regularity.splits && all(|worth| matches!(worth, Worth::Outcome(_)))
    }

    /// A period without a saltus that the moves' regularity proves.
    pub fn proved(&self, regularity: Regularity, budget: &Budget) -> Result<Option<(Period, Evidence)>> {
        if !self.could_prove(regularity) {
            return Ok(None);
        }
        let found = plain_period(self.places.len(), |heap| self.places[heap].into(), budget)?;
        Ok(found.and_then(|found| {
            Some((found, regularity.proof(found.preperiod, found.period, self.len(), self.target() == "grundy")?))
        }))
    }

    /// The largest Grundy value, if the terms are such.
    pub fn largest(&self) -> Option<Largest> {
        let grundy = |heap| if let Some(&Worth::Grundy(value)) = self.worth(heap) { value } else { 0 };
        Largest::of((0..self.len()).map(grundy)).filter(|_| self.target() == "grundy")
    }
}
