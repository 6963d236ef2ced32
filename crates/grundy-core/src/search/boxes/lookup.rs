//! Reads the verdicts on inputs straight from a table, which is most of what a count or a table of many inputs does.

use crate::search::Solver;
use crate::{DenseTable, Entry, Fold, Literal, Outcome, Result, Side, Started, Want, Worth};

impl Solver {
    /// The verdict on an input of integers, if the table holds it.
    pub(in crate::search) fn look_up_input(&mut self, input: &Literal, want: Want) -> Result<Option<Worth>> {
        let Some(table) = self.boxes.table(self.fold_for(want)) else { return Ok(None) };
        let Some(point) = input.to_point() else { return Ok(None) };
        let region = table.region();
        let cell = match self.walker.rules.start_quickly(&point, &self.walker.budget)? {
            Started::Itself if region.is_of_integers(point.len()) => region.cell_at(point.iter().copied()),
            Started::Parts(mut parts) => {
                parts.next().filter(|_| parts.next().is_none()).and_then(|it| region.cell_of(it))
            }
            _ => None,
        };
        let of_mover = |mover: Side| verdict_in(table, cell? + usize::from(mover == Side::Right));
        if !self.features.partisan || self.features.scoring || self.first.is_some() {
            return Ok(of_mover(self.first.unwrap_or(Side::Left)));
        }
        let both = of_mover(Side::Left).zip(of_mover(Side::Right));
        Ok(both.map(|(left, right)| Worth::Outcome(Outcome::for_starters(left.outcome(), right.outcome()))))
    }
}

fn verdict_in(table: &DenseTable, cell: usize) -> Option<Worth> {
    Some(match (table.fold(), table.entry(cell)) {
        (_, Entry::Unknown | Entry::OnPath) => return None,
        (_, Entry::OffersWin) => Worth::Outcome(Outcome::Next),
        (Fold::Mex, Entry::Value(value)) => Worth::Grundy(value.unsigned_abs()),
        (Fold::Score, Entry::Value(score)) => Worth::Score(score.into()),
        (Fold::Outcome { .. }, Entry::Value(result)) => Worth::Outcome(Fold::outcome(result)),
    })
}
