//! Exhaustive search of the rules: for canonical forms in a partisan game that has them, else for numbers and outcomes.

use std::ops::RangeInclusive;

use grundy_core::{Inputs, Question, Solver, Want, Warning, Work};
use grundy_partisan::Values;

use super::cycles::Cycles;
use crate::engine::context::Context;
use crate::engine::oracle::{Oracle, Role};
use crate::engine::rows::{BATCH, ROW_WORK, Rows};
use crate::engine::{MOST_VISITED, Tally};
use crate::{Budget, Error, ErrorKind, Evidence, Flow, Literal, Result, Solution, Worth};

/// What a partisan value may cost before the outcome is made sure of, in case the value never comes.
const QUICK_VALUE: Work = Work::millis(30);

/// What that outcome may cost.
const SPARE_OUTCOME: Work = Work::millis(500);

#[derive(Default)]
pub struct Search {
    /// The canonical forms found so far.
    values: Option<Values>,
    /// Partisan values have proved too costly, or the game has none.
    without_values: bool,
    /// The values of the positions that can repeat.
    cycles: Cycles,
    /// What it takes to go through the inputs of the range in hand, once they are searched.
    visiting: Work,
}

/// Warns about each input that the rules say makes no sense.
pub fn warn_about_invalid(context: &mut Context, inputs: &[Literal], budget: &Budget) -> Flow {
    for input in inputs {
        if !context.solver(budget)?.valid(input)? {
            context.warn(Warning::InvalidInput(input.clone()));
        }
    }
    Ok(())
}

/// Whether the game is a code in misère play, where the search of its reduced forms is the better one.
fn is_misere_code(context: &Context) -> bool {
    context.code.is_some() && context.game.misere
}

/// Makes an input of integers the next one of a box.
fn advance(input: &mut Literal, ranges: &[RangeInclusive<i64>]) {
    let items = match input {
        Literal::Tuple(items) => items.as_mut_slice(),
        one => std::slice::from_mut(one),
    };
    for (item, range) in items.iter_mut().zip(ranges).rev() {
        match item {
            Literal::Int(number) if *number < *range.end() => return *number += 1,
            _ => *item = Literal::Int(*range.start()),
        }
    }
}

fn work_of_visiting(inputs: &Inputs) -> Work {
    ROW_WORK * inputs.count().and_then(|count| count.try_into().ok()).unwrap_or(u64::MAX)
}

impl Search {
    fn seeks_values(&self, solver: &Solver, want: Want) -> bool {
        let features = solver.features();
        want == Want::Value && features.partisan && !features.misere && !features.scoring && !self.without_values
    }

    /// The solution with its value. It may give up the value for the outcome, or leave even that to the caller.
    fn solve_by_values(
        &mut self,
        context: &mut Context,
        question: &Question,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        let values = self.values.get_or_insert_with(|| Values::new(question.value_required, budget));
        let mut by_values =
            |context: &mut Context, budget: &Budget| values.solve(context.solver(budget)?.rules(), question, budget);
        if question.value_required {
            return by_values(context, budget);
        }
        if let Ok(Some(quick)) = budget.attempt(QUICK_VALUE, |budget| by_values(context, budget)) {
            return Ok(quick);
        }
        let outcome = budget.attempt(SPARE_OUTCOME, |budget| context.solver(budget)?.solve(question)).ok().flatten();
        match by_values(context, budget) {
            Err(error) if outcome.is_some() && matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory) => {
                context.warn(Warning::OutcomeOnly(error.message().into()));
                Ok(outcome)
            }
            Err(error) => self.give_up_values(error, context, budget).map(|()| outcome),
            valued => valued,
        }
    }

    /// Goes on without values after a limit that a search for outcomes may not reach.
    fn give_up_values(&mut self, error: Error, context: &mut Context, budget: &Budget) -> Flow {
        if !matches!(error.kind(), ErrorKind::Limit | ErrorKind::Memory) || budget.check().is_err() {
            return Err(error);
        }
        *self = Self { without_values: true, ..Self::default() };
        context.warn(Warning::OutcomeOnly(error.message().into()));
        Ok(())
    }

    /// Values partisan rows by their canonical forms, for as long as those are within reach.
    fn canonical_forms(&mut self, context: &mut Context, rows: &mut Rows, budget: &Budget) -> Result<bool> {
        let (values, cycles) = (self.values.get_or_insert_with(|| Values::new(false, budget)), &mut self.cycles);
        let finished = rows.value_each(context, budget, |context, input| {
            let solver = context.solver(budget)?;
            let Some(value) = values.of_inputs(solver.rules(), std::slice::from_ref(input), budget)? else {
                if let Some(loopy) = cycles.loopy_worth(context, std::slice::from_ref(input), budget)? {
                    return Ok(Some(loopy));
                }
                return Ok(Some(context.solver(budget)?.verdict(input, Want::Value)?));
            };
            let outcome = solver.first().map_or(value.outcome(), |first| value.outcome().when_starting(first));
            Ok(Some(Worth::Value(value.try_to_string(budget)?, outcome)))
        });
        finished.or_else(|error| self.give_up_values(error, context, budget).map(|()| false))
    }
}

impl Oracle for Search {
    fn name(&self) -> &'static str {
        "exhaustive search"
    }

    fn role(&self, _: Want) -> Role {
        Role::Search
    }

    fn solve(&mut self, context: &mut Context, question: &Question, budget: &Budget) -> Result<Option<Solution>> {
        if is_misere_code(context) {
            return Ok(None);
        }
        self.visiting = Work(0);
        warn_about_invalid(context, &question.inputs, budget)?;
        let want = if question.outcome_only { Want::Outcome } else { Want::Value };
        if self.seeks_values(context.solver(budget)?, want)
            && let Some(solution) = self.solve_by_values(context, question, budget)?
        {
            return Ok(Some(solution));
        }
        let mut solution = context.solver(budget)?.solve(question)?;
        if !self.without_values {
            self.cycles.annotate(context, question, &mut solution, budget)?;
        }
        Ok(Some(solution))
    }

    fn worth(
        &mut self,
        context: &mut Context,
        inputs: &[Literal],
        want: Want,
        budget: &Budget,
    ) -> Result<Option<(Worth, Evidence)>> {
        if is_misere_code(context) {
            return Ok(None);
        }
        self.visiting = Work(0);
        if self.seeks_values(context.solver(budget)?, want)
            && let Some(solution) = self.solve_by_values(context, &context.question(inputs), budget)?
        {
            return Ok(Some((Worth::of_solution(&solution, want), Evidence::Searched)));
        }
        if self.seeks_values(context.solver(budget)?, want)
            && let Some(loopy) = self.cycles.loopy_worth(context, inputs, budget)?
        {
            return Ok(Some((loopy, Evidence::Searched)));
        }
        let solver = context.solver(budget)?;
        let parts = solver.start(inputs)?;
        Ok(Some((solver.verdict_of(&parts, want)?.only(want), Evidence::Searched)))
    }

    fn work_ahead(&self, context: &mut Context) -> Option<Work> {
        Some(context.take_forecast()? + self.visiting)
    }

    /// Goes through a box of integers without making a new input for each.
    fn tally_box(
        &mut self,
        context: &mut Context,
        inputs: &Inputs,
        want: Want,
        budget: &Budget,
    ) -> Result<Option<(Tally, Evidence)>> {
        let suits = want == Want::Outcome && !is_misere_code(context) && inputs.count() <= Some(MOST_VISITED);
        let Some((ranges, (low, high))) = inputs.ranges().zip(inputs.corners()).filter(|_| suits) else {
            return Ok(None);
        };
        let (solver, mut tally, mut input) = (context.solver(budget)?, Tally::default(), low);
        self.visiting = work_of_visiting(inputs);
        solver.prepare_for(&input, &high, want)?;
        for visited in 1..=inputs.count().unwrap_or(0) {
            if solver.valid(&input)? {
                tally.add(&solver.verdict(&input, want)?.only(Want::Outcome), 1);
            }
            advance(&mut input, &ranges);
            if visited % u128::from(BATCH) == 0 {
                budget.spend(ROW_WORK * BATCH)?;
            }
        }
        Ok(Some((tally, Evidence::Searched)))
    }

    fn values(&mut self, context: &mut Context, rows: &mut Rows, budget: &Budget) -> Result<Option<Evidence>> {
        if is_misere_code(context) {
            return Ok(None);
        }
        let want = rows.want;
        self.visiting = work_of_visiting(rows.inputs());
        if !self.seeks_values(context.solver(budget)?, want) || !self.canonical_forms(context, rows, budget)? {
            if let Some((low, high)) = rows.inputs().corners() {
                rows.may_be_swept = true;
                context.solver(budget)?.prepare_for(&low, &high, want)?;
            }
            rows.value_each(context, budget, |context, input| {
                Ok(Some(context.solver(budget)?.verdict(input, want)?.only(want)))
            })?;
        }
        Ok(Some(Evidence::Searched))
    }
}
