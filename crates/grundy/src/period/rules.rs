//! The period of a game that no kernel covers, from a table of its heaps.

use std::collections::HashMap;
use std::time::Duration;

use grundy_core::text::counted;
use grundy_core::{Regularity, Reservation, Want};
use grundy_heaps::{Largest, Period, arithmetic_period, plain_period};

use super::Periodicity;
use crate::evaluator::Evaluator;
use crate::{Budget, Error, ErrorKind, Evidence, Flow, Game, Result, Shape, Worth};

/// Without a bound, the table grows for this long, and to this many heaps at most.
const DEFAULT_TIME: Duration = Duration::from_secs(2);
const DEFAULT_HEAPS: u64 = 1 << 20;

/// The heaps in the first table. Each later one is four times as long.
const FIRST_LOOK: u64 = 64;

/// The worth of heaps 0, 1, 2, ..., with `None` for one that isn't valid.
struct Terms {
    /// For each heap, its worth's place in `palette`.
    places: Vec<u32>,
    palette: Vec<Option<Worth>>,
    known: HashMap<Option<Worth>, u32, foldhash::fast::FixedState>,
    reservation: Reservation,
}

pub(super) fn period(game: &Game, to: Option<u64>, budget: &Budget) -> Result<Periodicity> {
    let attempt = if to.is_some() { budget.clone() } else { budget.slice(DEFAULT_TIME) };
    let mut evaluator = Evaluator::new(game, Want::Value, &attempt)?;
    let parameters = evaluator.solver.rules().parameters();
    let one_heap = parameters
        .split_first()
        .is_some_and(|(heap, others)| heap.shape == Shape::Int && others.iter().all(|other| other.default.is_some()));
    if !one_heap {
        let error = Error::input(format!("a period needs a game whose input is one integer, unlike {}", game.name()));
        return Err(error.with_note("`grundy guess` looks for patterns in any game"));
    }
    let end = to.map_or(DEFAULT_HEAPS, |to| to.saturating_add(1));
    let regularity = evaluator.solver.rules().regularity(budget);
    let mut terms = Terms::new(budget);
    while terms.len() < end {
        match terms.extend(&mut evaluator, (4 * terms.len()).max(FIRST_LOOK).min(end), budget) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Time && budget.check().is_ok() => break,
            Err(error) if error.is_limit() => {
                return Err(error.with_note(format!("{} computed so far", counted(terms.len(), "heap"))));
            }
            Err(error) => return Err(error),
        }
        if let Some(proved) = regularity.map(|regularity| terms.proved(regularity, budget)).transpose()?.flatten() {
            return Ok(terms.report(Some(proved)));
        }
        budget.check_fits(u128::from(end - terms.len()) * size_of::<u32>() as u128)?;
    }
    let convincing = terms.period(budget)?.filter(|period| period.is_convincing(terms.len()));
    let out_of_reach = regularity.is_some_and(|regularity| regularity.reach.max(regularity.from) >= terms.len() / 2);
    let tested = Evidence::conjectured(format!("it holds through the first {}", counted(terms.len(), "heap")));
    Ok(terms.report(convincing.filter(|_| !out_of_reach).map(|period| (period, tested))))
}

impl Terms {
    fn new(budget: &Budget) -> Self {
        let (places, palette, known) = Default::default();
        Self { places, palette, known, reservation: budget.reserve_nothing() }
    }

    fn len(&self) -> u64 {
        self.places.len() as u64
    }

    fn worth(&self, heap: u64) -> Option<&Worth> {
        self.palette[self.places[heap as usize] as usize].as_ref()
    }

    fn extend(&mut self, evaluator: &mut Evaluator, end: u64, budget: &Budget) -> Flow {
        self.reservation.resize(u128::from(end) * size_of::<u32>() as u128, budget)?;
        self.places.reserve_exact((end - self.len()) as usize);
        let inputs = evaluator.inputs(&[self.len().cast_signed()], &[end.cast_signed() - 1])?;
        if inputs.ranges().is_none_or(|ranges| ranges.len() != 1) {
            return Err(Error::input("a period needs inputs that are the integers from 0, not those of `examples`"));
        }
        evaluator.for_each(inputs, |_, worth| {
            let too_varied = |_| Error::new(ErrorKind::Limit, "a table may hold fewer than 2^32 distinct values");
            let next = u32::try_from(self.palette.len()).map_err(too_varied)?;
            self.places.push(*self.known.entry(worth).or_insert_with_key(|worth| {
                self.palette.push(worth.clone());
                next
            }));
            Ok(())
        })
    }

    /// The period that explains most heaps. A saltus is allowed where the later half are all numbers.
    fn period(&self, budget: &Budget) -> Result<Option<Period>> {
        let number = |heap: usize| i64::try_from(self.worth(heap as u64)?.number()?).ok();
        let heaps = self.places.len();
        let first = (0..heaps).rfind(|&heap| number(heap).is_none()).map_or(0, |heap| heap + 1);
        if first > heaps / 2 {
            return plain_period(heaps, |heap| self.places[heap].into(), budget);
        }
        let found = arithmetic_period(heaps - first, |at| number(first + at).unwrap_or_default(), budget)?;
        Ok(found.map(|period| Period { preperiod: period.preperiod + first as u64, ..period }))
    }

    /// A period without a saltus that the moves' regularity proves.
    fn proved(&self, regularity: Regularity, budget: &Budget) -> Result<Option<(Period, Evidence)>> {
        let all = |is: fn(&Worth) -> bool| self.palette.iter().all(|worth| worth.as_ref().is_some_and(is));
        let of_grundy_values = all(|worth| matches!(worth, Worth::Grundy(_)));
        if !of_grundy_values && !all(|worth| matches!(worth, Worth::Outcome(_))) {
            return Ok(None);
        }
        let found = plain_period(self.places.len(), |heap| self.places[heap].into(), budget)?;
        Ok(found.and_then(|found| {
            Some((found, regularity.proof(found.preperiod, found.period, self.len(), of_grundy_values)?))
        }))
    }

    fn report(&self, found: Option<(Period, Evidence)>) -> Periodicity {
        let target = self.palette.iter().flatten().find_map(Worth::target).unwrap_or("outcome");
        let grundy =
            (0..self.len()).map(|heap| if let Some(&Worth::Grundy(value)) = self.worth(heap) { value } else { 0 });
        let largest = Largest::of(grundy).filter(|_| target == "grundy");
        Periodicity { largest, ..Periodicity::new(target, self.len(), found, |heap| self.worth(heap).cloned()) }
    }
}
