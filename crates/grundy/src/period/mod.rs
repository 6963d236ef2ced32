//! `period`: when the values of a game on one heap begin to repeat.

mod report;
mod rules;

use std::path::PathBuf;

use grundy_heaps::Survey;

pub use self::report::Periodicity;
use crate::{Budget, Error, Game, Result, Worth};

/// What [`Game::period`] is asked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PeriodRequest {
    /// The last heap to compute. Without it, the search stops after a few seconds' work.
    pub to: Option<u64>,
    /// A file to resume from, and to save the values in as they are found. It needs a code in normal play.
    pub checkpoint: Option<PathBuf>,
}

impl Game {
    /// The least period and preperiod of a game whose input is one integer.
    ///
    /// The search ends as soon as a period is proved. If the budget ends it, the error's notes say how far it went.
    pub fn period(&self, request: &PeriodRequest, budget: &Budget) -> Result<Periodicity> {
        match self.code(budget)?.filter(|_| !self.misere) {
            Some(code) => {
                Ok(Periodicity::of(&grundy_heaps::survey(&code, request.to, request.checkpoint.as_deref(), budget)?))
            }
            None if request.checkpoint.is_some() => {
                Err(Error::input("a checkpoint needs a take-and-break code, such as 0.6, in normal play"))
            }
            None => rules::period(self, request.to, budget),
        }
    }
}

impl Periodicity {
    /// The report on a code.
    pub(crate) fn of(survey: &Survey) -> Self {
        let worth = |heap| u64::try_from(survey.values.value(heap)).ok().map(Worth::Grundy);
        let report = Self::new("grundy", survey.heaps, survey.period.clone(), worth);
        Self { largest: Some(survey.largest), rare: survey.rare, ..report }
    }
}
