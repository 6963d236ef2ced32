//! The values of all heaps up to some size: a table, and beyond it a period.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use grundy_core::text::counted;
use grundy_core::{Budget, Evidence, Flow, Result};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Period;
use super::hunt::{Hunt, default_heaps};
use crate::Code;
use crate::sequence::Sequence;
use crate::values::Values;

/// A conjecture stands in for the table only this many times past the default bound.
const CONJECTURE_FACTOR: u64 = 4;

/// The Grundy values of a code's heaps up to some size: a table of about a byte a heap, and past it a period.
#[derive(Debug)]
pub struct HeapValues {
    pub(crate) values: Values,
    /// The period, if the table alone falls short.
    pub(crate) period: Option<Period>,
    pub(crate) evidence: Evidence,
}

impl HeapValues {
    /// Computes every value up to `largest`.
    pub fn searched(code: &Code, largest: &BigUint, budget: &Budget) -> Result<Self> {
        let mut sequence = Sequence::new(code, budget);
        let end = fitting_end(&sequence.values, largest, budget)?;
        budget.begin_stage("heaps", Some(end));
        sequence.extend(end, budget)?;
        Ok(Self { values: sequence.values, period: None, evidence: Evidence::Searched })
    }

    /// Computes values up to `largest`, or until they prove a period.
    pub fn up_to(code: &Code, largest: &BigUint, budget: &Budget) -> Result<Self> {
        Self::find(code, largest, false, budget)
    }

    /// Like [`HeapValues::up_to`], but settles for a conjectured period if `largest` is out of reach.
    pub fn best_effort(code: &Code, largest: &BigUint, budget: &Budget) -> Result<Self> {
        Self::find(code, largest, true, budget)
    }

    fn find(code: &Code, largest: &BigUint, may_conjecture: bool, budget: &Budget) -> Result<Self> {
        let mut hunt = Hunt::new(Sequence::new(code, budget));
        let extend = &mut |sequence: &mut Sequence, end| sequence.extend(end, budget);
        let fits = fitting_end(&hunt.sequence.values, largest, budget).is_ok();
        let mut conjecture = None;
        if !fits || *largest >= (CONJECTURE_FACTOR * default_heaps(code)).into() {
            hunt.run(None, budget, extend)?;
            conjecture = hunt.verdict().filter(|_| may_conjecture);
        }
        if hunt.proof.is_none() && conjecture.is_none() {
            let end = fitting_end(&hunt.sequence.values, largest, budget).map_err(|error| {
                let searched = counted(hunt.heaps, "heap");
                error.with_note(format!(
                    "the first {searched} of {code} prove no period, so every value would be needed"
                ))
            })?;
            hunt.run(Some(end), budget, extend)?;
        }
        let verdict = hunt.verdict().filter(|_| *largest >= hunt.sequence.values.len().into());
        let (period, evidence) =
            verdict.map_or((None, Evidence::Searched), |(period, evidence)| (Some(period), evidence));
        Ok(Self { values: hunt.sequence.values, period, evidence })
    }

    /// The grounds for the values, which name the period if one is used.
    pub fn evidence(&self) -> Evidence {
        super::with_period(self.evidence.clone(), self.period)
    }

    /// How many of `heaps` have the value 0.
    pub fn zeros(&self, heaps: RangeInclusive<u64>, budget: &Budget) -> Result<u128> {
        let rising = self.period.is_some_and(|period| period.saltus > 0);
        // Under a saltus, every value past the table is above an earlier one.
        let last = if rising { (self.values.len() - 1).min(*heaps.end()) } else { *heaps.end() };
        let mut zeros = 0;
        self.tally(*heaps.start()..=last, budget, |value, times| zeros += u128::from(value == 0) * times)?;
        Ok(zeros)
    }

    /// How many of `heaps` have each value, unless the values grow without end.
    pub fn histogram(&self, heaps: RangeInclusive<u64>, budget: &Budget) -> Result<Option<Vec<(u64, u128)>>> {
        if self.period.is_some_and(|period| period.saltus > 0) {
            return Ok(None);
        }
        let mut counts = HashMap::<u64, u128>::default();
        self.tally(heaps, budget, |value, times| *counts.entry(value).or_default() += times)?;
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable();
        Ok(Some(counts))
    }

    /// Visits the values of `heaps` with their multiplicities. Past the table, there must be no saltus.
    fn tally(&self, heaps: RangeInclusive<u64>, budget: &Budget, mut visit: impl FnMut(u64, u128)) -> Flow {
        let (first, last) = heaps.into_inner();
        for heap in first..self.values.len().min(last.saturating_add(1)) {
            budget.check()?;
            visit(self.values.get(heap), 1);
        }
        let Some(Period { period, preperiod, .. }) = self.period else { return Ok(()) };
        for heap in (first.max(self.values.len())..=last).take(period as usize) {
            budget.check()?;
            visit(self.values.get(preperiod + (heap - preperiod) % period), u128::from((last - heap) / period) + 1);
        }
        Ok(())
    }

    /// The value of a heap that this covers.
    #[inline]
    pub fn value(&self, heap: u64) -> u128 {
        match self.period {
            Some(Period { period, preperiod, saltus }) if heap >= self.values.len() => {
                let (periods, offset) = (heap - preperiod).div_rem(&period);
                u128::from(self.values.get(preperiod + offset))
                    + u128::from(periods) * u128::from(saltus.unsigned_abs())
            }
            _ => self.values.get(heap).into(),
        }
    }

    /// [`HeapValues::value`] for a heap of any size.
    pub(crate) fn big_value(&self, heap: &BigUint) -> BigUint {
        if let Some(heap) = heap.to_u64() {
            return self.value(heap).into();
        }
        let Period { period, preperiod, saltus } = self.period.expect("only a period covers a heap past 64 bits");
        let (periods, offset) = (heap - preperiod).div_rem(&period.into());
        periods * saltus.unsigned_abs() + self.values.get(preperiod + offset.to_u64().expect("it is below the period"))
    }
}

/// The length of a table that includes `largest`, unless that can't fit.
fn fitting_end(values: &Values, largest: &BigUint, budget: &Budget) -> Result<u64> {
    let end = largest.to_u128().unwrap_or(u128::MAX).saturating_add(1);
    values.check_fits(end, budget)?;
    Ok(u64::try_from(end).expect("it fits in memory"))
}
