//! Counterexamples that search finds, where the prover settles nothing.

use grundy_core::{Parameter, Schema, Source, Want, Work};
use grundy_proof::Truth;

use super::{counterexample, optional};
use crate::check::normalised;
use crate::{Budget, CheckRequest, Claim, Counterexample, Game, Literal, Method, Result, TableRequest};

/// What is spent on the search for a small counterexample, and on each input that the prover suspects.
const TESTING: Work = Work::millis(200);
/// The powers of 2 at which the tables end that a claim is compared with.
const LONG_TABLES: std::ops::RangeInclusive<u32> = 16..=26;
/// What it costs to read a row of one, and to call the claim.
const PER_ROW: Work = Work(120);

impl Game {
    /// A counterexample that search finds at once: among the smallest inputs, or at one that the prover suspects.
    pub(super) fn small_counterexample(
        &self,
        claim: &str,
        suspects: &[Literal],
        budget: &Budget,
    ) -> Result<Option<Counterexample>> {
        let request = CheckRequest::new(Claim::Expression(claim.into()));
        if let Some(found) =
            optional(budget, TESTING, |budget| self.check(&request, budget))?.and_then(|check| check.counterexample)
        {
            return Ok(Some(found));
        }
        for input in suspects.iter().take(4) {
            let test = |budget: &Budget| {
                let mut solver = self.solver(budget)?;
                if !solver.valid(input)? {
                    return Ok(None);
                }
                let claimed =
                    self.proof_subject(budget)?.expression(&Source::new("--claim", claim))?.evaluate(input, budget)?;
                let verdict = solver.verdict(input, Want::Outcome)?;
                Ok(contradiction(input, claimed, &Truth { outcome: verdict.outcome(), value: None }))
            };
            if let Some(found) = optional(budget, TESTING, test)?.flatten() {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The least counterexample in ever longer tables, for a game on one integer.
    pub(super) fn swept_counterexample(&self, claim: &str, budget: &Budget) -> Result<Option<Counterexample>> {
        let parameters = self.solver(budget)?.rules().parameters();
        let [Parameter { schema: Schema::Int(_), .. }] = parameters[..] else { return Ok(None) };
        let (mut expression, mut from) = (self.expression("--claim", claim, &parameters, budget)?, 0);
        for to in LONG_TABLES.map(|power| 1 << power) {
            let request = TableRequest { from: vec![from], method: Method::Search, ..TableRequest::new([to]) };
            for (input, worth) in self.table(&request, budget)?.rows() {
                budget.spend(PER_ROW)?;
                let claimed = normalised(expression.evaluate(&input, budget)?)?;
                let truth = Truth { outcome: worth.outcome(), value: worth.number().map(Into::into) };
                if let Some(found) = contradiction(&input, claimed, &truth) {
                    return Ok(Some(found));
                }
            }
            from = to + 1;
        }
        Ok(None)
    }
}

/// A counterexample, if the truth at an input is not what was claimed.
fn contradiction(input: &Literal, claimed: Literal, truth: &Truth) -> Option<Counterexample> {
    let actual = truth.like(&claimed).filter(|actual| *actual != claimed)?;
    Some(counterexample(input.clone(), claimed, actual))
}
