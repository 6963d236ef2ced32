//! The guess for several integers: rounds of ever larger inputs, each a test of the round before.

use grundy_core::{Flow, Literal, Outcome, Result};

use super::{Guess, Seen, WELL_PROBED};
use crate::fit::{Fit, by_cost};
use crate::formula::{Evaluator, Formula, Quantity, WINS_AT_ONCE, join_input};
use crate::several::{self, lattice, slices};
use crate::subject::{Probed, Rows, largest_integer};
use crate::synthesis::{self, Effort, Row, Task};

/// How many rounds the finders are shown. One more is gathered to test what they find in the last.
const ROUNDS: u32 = 3;

/// The fewest rows that a formula is fitted to, and the fewest further ones that it must give.
const LEAST_ROWS: usize = 24;

/// A way to look for formulas.
#[derive(Clone, Copy)]
enum Stage {
    Synthesis(Effort),
    Slices,
}

impl Guess<'_> {
    pub(super) fn by_rows(&mut self) -> Flow {
        self.subject.study(self.budget)?;
        (self.hints.letters, self.hints.network) =
            (self.subject.domain.letters(), self.subject.signature.network.clone());
        let mut rows = Rows::new(self.subject, self.budget);
        let result =
            if self.subject.takes_integers() { self.row_rounds(&mut rows) } else { self.structure_rounds(&mut rows) };
        if let Some(mut pattern) = self.findings.pattern.take() {
            let largest = rows.rows.iter().map(|row| largest_integer(&row.input)).max().unwrap_or(0);
            pattern.held_on(rows.rows.len(), &self.constants_past(largest));
            pattern.keep_samples(rows.rows.iter().map(|row| (row.input.clone(), row.found)).collect());
            self.findings.pattern = self.gives(&pattern.formula, &rows).then_some(pattern);
        }
        let families = std::mem::take(&mut self.findings.seen.families);
        self.findings.seen = Seen { families, ..Seen::of(rows.rows.into_iter().map(|row| (row.input, row.found))) };
        if self.subject.adds_by_xor() && self.findings.seen.largest.map(i128::from) == Some(WINS_AT_ONCE) {
            (self.findings.seen.largest, self.findings.seen.largest_at) = (None, None);
        }
        result
    }

    fn row_rounds(&mut self, rows: &mut Rows) -> Flow {
        let mut before = 0;
        for round in 1..=ROUNDS {
            self.gather(rows, round)?;
            let shown = rows.rows.len();
            if shown < LEAST_ROWS.max(before + before / 8) {
                break;
            }
            before = shown;
            let stages = [Stage::Synthesis(Effort::Modest), Stage::Slices, Stage::Synthesis(Effort::Thorough)];
            // Slices ask for their own values, so a second try only helps if its allowance cut the first one short.
            let slices = round == 1 || round == 2 && self.subject.last_limit.is_some();
            for stage in stages.into_iter().filter(|stage| slices || !matches!(stage, Stage::Slices)) {
                for quantity in self.quantities() {
                    let fits = self.row_fits(stage, quantity, &rows.rows[..shown])?;
                    let found = self.accept_first(fits, quantity, (round, shown), rows)?;
                    if found && (quantity != Quantity::Outcome || self.quantities().is_empty()) {
                        return Ok(());
                    }
                }
            }
            if round > 1 && self.findings.pattern.is_some() {
                break;
            }
        }
        self.budget.check()
    }

    /// Gathers rounds until there are `rounds`.
    fn gather(&mut self, rows: &mut Rows, rounds: u32) -> Flow {
        while rows.rounds < rounds {
            rows.gather(self.subject, self.share(8 + 2 * u64::from(rows.rounds)) / 2, self.budget)?;
        }
        Ok(())
    }

    /// The rows with their values of a quantity, if they all have one that a formula would be of use for.
    pub(super) fn table<'r>(&self, rows: &'r [crate::subject::Row], quantity: Quantity) -> Option<Vec<Row<'r>>> {
        let usable = |value: &i128| quantity != Quantity::Grundy || self.aim.for_sums || *value != WINS_AT_ONCE;
        rows.iter()
            .map(|row| Some((row.arguments.as_slice(), row.found.value(quantity).map(i128::from).filter(usable)?)))
            .collect()
    }

    fn row_fits(&mut self, stage: Stage, quantity: Quantity, shown: &[crate::subject::Row]) -> Result<Vec<Fit>> {
        let (Some(rows), kinds) = (self.table(shown, quantity), self.subject.signature.kinds()) else {
            return Ok(Vec::new());
        };
        let task = Task { kinds: &kinds, rows: &rows, hints: &self.hints };
        let integers = self.subject.signature.features.is_empty();
        let mut fits = Vec::new();
        match stage {
            Stage::Synthesis(effort) => {
                self.findings.note_tried(&synthesis::CLASSES[..1]);
                fits = synthesis::fits(&task, effort, self.budget)?;
                fits.extend((integers && effort == Effort::Modest).then(|| lattice::fit(&rows)).flatten());
            }
            Stage::Slices if integers => {
                self.findings.note_tried(&several::CLASSES);
                for axis in 0..kinds.len() {
                    let fit = self.subject.within(
                        self.patience / 4 / kinds.len().min(2) as u64,
                        self.budget,
                        |subject, slice| {
                            let input = |point: &[i128]| join_input(point.iter().copied().map(Literal::from).collect());
                            let mut oracle = |point: &[i128]| {
                                let found = subject.search(&input(point))?;
                                subject.required.extend(found.map(|found| (input(point), found)));
                                Ok(found.and_then(|found| found.value(quantity)))
                            };
                            slices::fit(&task, axis, &mut oracle, slice)
                        },
                    )?;
                    fits.extend(fit.flatten());
                }
            }
            Stage::Slices => {}
        }
        Ok(by_cost(fits))
    }

    /// Keeps the first fit that survives. Returns whether one did.
    fn accept_first(
        &mut self,
        fits: Vec<Fit>,
        quantity: Quantity,
        (round, shown): (u32, usize),
        rows: &mut Rows,
    ) -> Result<bool> {
        let draws = rows.rows.iter().any(|row| row.found.outcome == Outcome::Draw);
        for fit in fits {
            let Some(formula) = self.untested(fit, quantity, draws) else { continue };
            if let Some(probed) = self.holds(&formula, (round, shown), rows)? {
                self.keep(formula, None, shown, &probed);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn holds(&mut self, formula: &Formula, (round, shown): (u32, usize), rows: &mut Rows) -> Result<Option<Probed>> {
        if !self.gives(formula, rows) {
            return Ok(None);
        }
        self.gather(rows, round + 1)?;
        if !self.gives(formula, rows) {
            return Ok(None);
        }
        let Some(probed) = self.probe(formula, i128::from(rows.next_size).max(4))? else { return Ok(None) };
        if probed.complete < WELL_PROBED {
            self.gather(rows, (round + 2).min(ROUNDS + 1))?;
        }
        let enough = rows.rows.len() >= shown + LEAST_ROWS || probed.complete >= WELL_PROBED;
        Ok((enough && self.gives(formula, rows)).then_some(probed))
    }

    /// Whether a formula gives every row.
    pub(super) fn gives(&mut self, formula: &Formula, rows: &Rows) -> bool {
        let mut evaluator = Evaluator::quick().with_sieve(1 << 16);
        let miss = rows.rows.iter().find(|row| {
            let value = row.found.value(formula.quantity).map(i128::from);
            value.is_none() || evaluator.value(&formula.body, &row.arguments).ok() != value
        });
        if let Some(row) = miss {
            self.refute(formula, row.input.clone());
        }
        miss.is_none()
    }
}
