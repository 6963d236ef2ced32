//! The values of all heaps up to some size: a table, and beyond it a period.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use grundy_core::text::{counted, shortened};
use grundy_core::{Budget, Error, Evidence, Flow, Result};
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

/// How many times the default effort [`Approach::Period`] spends.
const FURTHER: u64 = 16;

/// How the values of large heaps may be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// Every value is computed.
    Search,
    /// They are computed until a period is proved.
    Proof,
    /// The same, but a conjectured period serves for heaps that are out of reach.
    Conjecture,
    /// A period is looked for first, and further than by default.
    Period,
}

/// The Grundy values of a code's heaps up to some size: a table of about a byte a heap, and past it a period.
#[derive(Debug)]
pub struct HeapValues {
    pub(crate) values: Values,
    /// The period, if the table alone falls short.
    pub(crate) period: Option<Period>,
    pub(crate) evidence: Evidence,
}

impl HeapValues {
    /// Computes values up to `largest`, or until they prove a period.
    pub fn up_to(code: &Code, largest: &BigUint, budget: &Budget) -> Result<Self> {
        Self::new(code, largest, Approach::Proof, budget)
    }

    /// Covers the heaps up to `largest` in the given way.
    pub fn new(code: &Code, largest: &BigUint, approach: Approach, budget: &Budget) -> Result<Self> {
        let mut hunt = Hunt::new(Sequence::new(code, budget));
        let extend = &mut |sequence: &mut Sequence, end| sequence.extend(end, budget);
        let fits = fitting_end(&hunt.sequence.values, largest, budget);
        if approach == Approach::Search {
            let end = fits?;
            budget.begin_stage("heaps", Some(end));
            extend(&mut hunt.sequence, end)?;
            return Ok(Self { values: hunt.sequence.values, period: None, evidence: Evidence::Searched });
        }
        let mut settled = false;
        if approach == Approach::Period || fits.is_err() || *largest >= (CONJECTURE_FACTOR * default_heaps(code)).into()
        {
            hunt.run(None, budget, extend)?;
            if approach == Approach::Period && hunt.verdict().is_none() && can_go_further(code) {
                hunt.effort = FURTHER;
                hunt.run(None, budget, extend)?;
            }
            settled = hunt.proof.is_some() || (approach != Approach::Proof && hunt.verdict().is_some());
        }
        if !settled {
            let end = fitting_end(&hunt.sequence.values, largest, budget)
                .map_err(|error| without_period(error, &hunt, approach))?;
            hunt.run(Some(end), budget, extend)?;
        }
        // A table that reaches `largest` is firmer than a conjecture.
        let is_needed = *largest >= hunt.sequence.values.len().into();
        let verdict = hunt.verdict().filter(|_| is_needed || (approach == Approach::Period && hunt.proof.is_some()));
        let (period, evidence) = verdict.unzip();
        Ok(Self { values: hunt.sequence.values, period, evidence: evidence.unwrap_or(Evidence::Searched) })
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

/// Whether [`FURTHER`] times the heaps take only about that many times as long.
fn can_go_further(code: &Code) -> bool {
    code.is_octal() || !code.splits()
}

/// Explains why a table of every value is needed.
fn without_period(error: Error, hunt: &Hunt, approach: Approach) -> Error {
    let (code, searched) = (&hunt.sequence.code, counted(hunt.heaps, "heap"));
    let note = format!("the first {searched} of {} prove no period, so every value is needed", shortened(code, 60));
    match error.with_note(note) {
        error if approach == Approach::Conjecture && can_go_further(code) => {
            error.with_note(format!("`--method pattern` looks up to {FURTHER} times as far for a period"))
        }
        error => error,
    }
}
