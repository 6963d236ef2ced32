//! Extends a sequence until it shows a period that can be proved.

use grundy_core::text::counted;
use grundy_core::{Budget, Evidence, Flow, Result};

use super::find::{arithmetic_period, plain_period};
use super::{Period, arithmetic, repeat};
use crate::Code;
use crate::classes::Census;
use crate::code::Sizes;
use crate::sequence::Sequence;
use crate::values::{Cell, with_cells};

/// The heaps computed before the first look for a period.
const FIRST_LOOK: u64 = 128;

/// Where an octal game stops by default: when its heaps times its rare heaps pass this.
const DEFAULT_WORK: u128 = 4_000_000_000;

/// Makes a sequence at least so long.
pub(super) type Extend<'a> = dyn FnMut(&mut Sequence, u64) -> Flow + 'a;

/// The heaps at which it looks depend only on the values, so a resumed or threaded run ends at the same place.
pub(super) struct Hunt {
    pub sequence: Sequence,
    /// How many heaps have been looked at. The sequence may be longer.
    pub heaps: u64,
    /// The period that explains most of them.
    pub candidate: Option<Period>,
    pub proof: Option<Evidence>,
    pub census: Census,
    /// How many times the default bound a run without an end goes.
    pub effort: u64,
}

impl Hunt {
    pub fn new(sequence: Sequence) -> Self {
        Self { sequence, heaps: 0, candidate: None, proof: None, census: Census::default(), effort: 1 }
    }

    /// Goes on until a proof, or until `end` heaps; without `end`, until the default bound.
    pub fn run(&mut self, end: Option<u64>, budget: &Budget, extend: &mut Extend) -> Flow {
        let bound = end.unwrap_or_else(|| self.effort * default_heaps(&self.sequence.code));
        budget.begin_stage("heaps", end);
        while self.proof.is_none() && self.heaps < bound && (end.is_some() || !self.has_done_default_work()) {
            let heaps = self.next_look().min(bound);
            extend(&mut self.sequence, heaps)?;
            self.candidate = self.best_period(heaps, budget)?;
            self.heaps = heaps;
            self.proof = self.candidate.map(|period| self.prove(period, budget)).transpose()?.flatten();
        }
        Ok(())
    }

    /// The period with its proof; failing that, a convincing one as a conjecture.
    pub fn verdict(&self) -> Option<(Period, Evidence)> {
        let period = self.candidate?;
        let convincing = period.is_convincing(self.heaps) && self.heaps / 2 > self.sequence.code.reach();
        let tested = || Evidence::conjectured(format!("it holds through the first {}", counted(self.heaps, "heap")));
        Some((period, self.proof.clone().or_else(|| convincing.then(tested))?))
    }

    /// Half as far again, or just far enough to prove the candidate.
    fn next_look(&self) -> u64 {
        let enough = self.candidate.and_then(|period| repeat::heaps_to_prove(&self.sequence.code, period));
        let (least, most) = (self.heaps + self.heaps / 16, self.heaps + self.heaps / 2);
        enough.unwrap_or(most).clamp(least, most).max(FIRST_LOOK).max(self.heaps + 1)
    }

    fn best_period(&self, heaps: u64, budget: &Budget) -> Result<Option<Period>> {
        let code = &self.sequence.code;
        // A finite octal game has no saltus (Austin, 1976).
        let may_grow = code.tail.is_some() || code.most_heaps().is_none_or(|parts| parts > 2);
        let found = with_cells!(&self.sequence.values.cells, cells => {
            let cells = &cells[..heaps as usize];
            if may_grow {
                arithmetic_period(cells.len(), |heap| cells[heap].get() as i64, budget)?
            } else {
                plain_period(cells.len(), |heap| cells[heap].get() as i128, budget)?
            }
        });
        Ok(found.filter(|period| period.saltus >= 0))
    }

    fn prove(&self, period: Period, budget: &Budget) -> Result<Option<Evidence>> {
        let Sequence { code, values, .. } = &self.sequence;
        if period.saltus != 0 {
            return arithmetic::prove(code, values, self.heaps, period, budget);
        }
        Ok(repeat::heaps_to_prove(code, period).filter(|&needed| needed <= self.heaps).map(|_| repeat::theorem(code)))
    }

    fn has_done_default_work(&mut self) -> bool {
        let (heaps, work) = (u128::from(self.heaps), DEFAULT_WORK * u128::from(self.effort));
        if !self.sequence.code.is_octal() || heaps * heaps < work {
            return false;
        }
        with_cells!(&self.sequence.values.cells, cells => self.census.update(&cells[..self.heaps as usize]));
        heaps * u128::from(self.census.best(Some(&self.sequence.code)).1) > work
    }
}

/// The most heaps that a hunt without a bound computes: a few seconds' work.
pub(super) fn default_heaps(code: &Code) -> u64 {
    let distinct = code.digits().any(|digit| digit.sizes == Sizes::Distinct);
    match code.most_heaps() {
        Some(0 | 1) => (1 << 30) / (code.runs.len() as u64 + code.tail_period()).max(32),
        Some(2) if code.is_octal() => 1 << 25,
        Some(2) => 1 << 15,
        Some(_) if !distinct => 1 << 12,
        _ => 1 << 10,
    }
}
