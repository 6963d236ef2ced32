//! What the engine needs from a solver.

use std::ops::RangeInclusive;

use grundy_core::{Inputs, Question, Want, Work};

use super::context::Context;
use super::rows::Rows;
use super::tally::Tally;
use crate::{Budget, Evidence, Literal, Result, Solution, Worth};

/// When the engine asks an oracle, in the order of asking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// First, with the whole budget: a theorem or a kernel, which beats search wherever it applies.
    Direct,
    /// In turns with the search, with equal work, as either may be far the faster.
    Rival,
    /// The search, which takes any question.
    Search,
    /// In turns with the search, with a small share of its work: an attempt to prove a pattern for all sizes.
    /// It becomes `Direct` once it has the proof. Whatever goes wrong in it counts as declining.
    Proof,
    /// Only when a pattern is asked for, as its answers may be unproved.
    Conjecture,
}

/// A way to answer questions about one game. Only [`Oracle::solve`] is needed; the rest add speed.
///
/// Each method gives `None` to decline. An oracle that is not [`Role::Direct`] is stopped when the allowance in
/// `budget` is spent, and may be asked again with a larger one, so it should keep what it has found.
pub trait Oracle {
    /// A phrase for `--verbose`, such as `the search`.
    fn name(&self) -> &'static str;

    fn role(&self, want: Want) -> Role;

    /// Who wins a sum of inputs, and how.
    fn solve(&mut self, context: &mut Context, question: &Question, budget: &Budget) -> Result<Option<Solution>>;

    /// What a sum of inputs is worth.
    fn worth(
        &mut self,
        context: &mut Context,
        inputs: &[Literal],
        want: Want,
        budget: &Budget,
    ) -> Result<Option<(Worth, Evidence)>> {
        let question = Question { outcome_only: want == Want::Outcome, no_moves: true, ..context.question(inputs) };
        Ok(self.solve(context, &question, budget)?.map(|found| (Worth::of_solution(&found, want), found.evidence)))
    }

    /// Values the rows that are left. It may decline part of the way through.
    fn values(&mut self, context: &mut Context, rows: &mut Rows, budget: &Budget) -> Result<Option<Evidence>> {
        let (want, mut evidence) = (rows.want, Evidence::Searched);
        let finished = rows.value_each(context, budget, |context, input| {
            let Some((worth, grounds)) = self.worth(context, std::slice::from_ref(input), want, budget)? else {
                return Ok(None);
            };
            evidence = std::mem::replace(&mut evidence, Evidence::Searched).and(grounds);
            Ok(Some(worth))
        })?;
        Ok(finished.then_some(evidence))
    }

    /// How many valid `inputs` of any shape have each worth, without visiting them all.
    fn tally_box(
        &mut self,
        _: &mut Context,
        _inputs: &Inputs,
        _: Want,
        _: &Budget,
    ) -> Result<Option<(Tally, Evidence)>> {
        Ok(None)
    }

    /// About how much more work it needs for the question whose allowance has just ended, if it can tell.
    fn work_ahead(&self, _: &mut Context) -> Option<Work> {
        None
    }

    /// The integers at which the pattern that it has found changes its ways.
    fn landmarks(&self) -> Vec<i128> {
        Vec::new()
    }

    /// How many valid `heaps` have each worth, in a game whose input is one integer, without visiting them all.
    fn tally(
        &mut self,
        _context: &mut Context,
        _heaps: RangeInclusive<u64>,
        _want: Want,
        _budget: &Budget,
    ) -> Result<Option<(Tally, Evidence)>> {
        Ok(None)
    }
}
