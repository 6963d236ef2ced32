//! Counts the heaps of a take-and-break code from its table and its period.

use grundy_core::Inputs;
use grundy_heaps::HeapValues;

use super::pattern::one_range;
use super::{Count, CountRequest, Histogram};
use crate::{Budget, Game, Outcome, Result};

impl Game {
    /// The count, if the game is a code in normal play and nothing is to be added up.
    pub(super) fn count_by_code(&self, request: &CountRequest, budget: &Budget) -> Result<Option<Count>> {
        let Some(code) = self.code(budget)?.filter(|_| !self.misere && request.sum.is_none()) else { return Ok(None) };
        let inputs = Inputs::new(&mut *self.open(budget)?, &request.from, &request.to, budget)?;
        let Some((first, last)) = one_range(&inputs) else { return Ok(None) };
        let known = HeapValues::new(&code, &last.into(), request.method.approach(), budget)?;
        if request.heaps > 1 {
            let histogram = |values| Histogram { values, offering_win: 0, evidence: known.evidence() };
            let values = known.histogram(first..=last, budget)?;
            return values.map(|values| histogram(values).count(request, budget)).transpose();
        }
        let losses = known.zeros(first..=last, budget)?;
        let mut count = Count::new(false, known.evidence());
        count.add(Outcome::Next, u128::from((last + 1).saturating_sub(first)) - losses);
        count.add(Outcome::Previous, losses);
        Ok(Some(count))
    }
}
