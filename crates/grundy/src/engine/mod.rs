//! The engine, through which every command gets its answers. It alone chooses a method.
//!
//! Each solver is an [`Oracle`]. `choice` decides which of them answers, by their roles and by counted work.

mod best_play;
mod census;
mod choice;
mod context;
mod far;
mod oracle;
mod oracles;
mod period;
mod reach;
mod rows;
mod tally;
mod terms;
mod turns;

use std::ops::RangeInclusive;
use std::time::Duration;

use grundy_core::{Inputs, Question, Solver, Want, Warning, Work};
use grundy_partisan::Forms;
use grundy_patterns::{Aim, Findings};

pub use self::best_play::BestPlay;
use self::choice::{Ask, Choice};
use self::context::Context;
use self::oracle::{Oracle, Role};
pub use self::rows::Rows;
pub use self::tally::Tally;
use crate::{
    Budget, Destination, Error, Evidence, Flow, Game, Literal, Method, Outcome, Result, Side, Solution, Value, Worth,
};

/// The most inputs that are visited one by one: about ten minutes' work.
const MOST_VISITED: u128 = 1 << 34;

/// What a catalogue game's solver may spend when it is asked only to read the inputs.
const READING: Work = Work::millis(1);

/// What a search may spend to confirm an answer from an unproved pattern.
const CONFIRMING: Work = Work::millis(250);

/// What looking up the finished rows may cost once the budget has run out.
const SALVAGE: Work = Work::millis(500);

/// That is cancelled after this long, since the user's own limit no longer ends it.
const SALVAGE_TIME: Duration = Duration::from_secs(1);

/// Answers questions about one game, and remembers what it has found from one to the next.
pub struct Engine {
    context: Context,
    oracles: Vec<Box<dyn Oracle>>,
    budget: Budget,
    /// The oracles that failed to answer without search, each by its place and with its role then.
    given_up: Vec<(usize, Role, Want)>,
}

impl Engine {
    pub fn open(game: &Game, method: Method, budget: &Budget) -> Result<Self> {
        Ok(Self {
            context: Context::new(game, method, budget)?,
            oracles: oracles::all(game),
            budget: budget.clone(),
            given_up: Vec::new(),
        })
    }

    /// Runs `job` with an allowance of `work`. Gives `None` if that ran out.
    pub fn attempt<T>(&mut self, work: Work, job: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let whole = self.budget.clone();
        let result = whole.attempt(work, |budget| {
            self.budget = budget.clone();
            job(self)
        });
        self.budget = whole;
        result
    }

    /// The game's rules, with their conventions. Ask the engine, not this, what a position is worth.
    pub fn solver(&mut self) -> Result<&mut Solver> {
        self.context.solver(&self.budget)
    }

    /// The inputs between two bounds.
    pub fn inputs(&mut self, from: &[i64], to: &[i64]) -> Result<Inputs> {
        Inputs::new(self.context.solver(&self.budget)?.rules(), from, to, &self.budget)
    }

    /// The warnings about all answers so far.
    pub fn warnings(&mut self) -> Vec<String> {
        self.context.warnings()
    }

    /// The plain question about a sum, under the game's conventions.
    pub fn question(&self, inputs: &[Literal]) -> Question {
        self.context.question(inputs)
    }

    /// Refuses the inputs that [`Engine::solve`] would, and warns about those that the rules' `valid` rejects.
    pub fn admit(&mut self, inputs: &[Literal]) -> Flow {
        if let Some(solve) = self.context.game.entry().and_then(|entry| entry.solve) {
            let question = Question { search_only: true, misere: false, no_moves: true, ..self.question(inputs) };
            match self.budget.attempt(READING, |budget| solve(&question, &self.context.game.settings, budget)) {
                Err(error) if !error.is_limit() => return Err(error),
                _ => self.budget.check()?,
            }
        }
        oracles::warn_about_invalid(&mut self.context, inputs, &self.budget)
    }

    /// Who wins a sum of inputs, and how.
    pub fn solve(&mut self, question: &Question) -> Result<Solution> {
        let want = if question.outcome_only { Want::Outcome } else { Want::Value };
        let ask = &mut |oracle: &mut dyn Oracle, context: &mut Context, budget: &Budget| {
            oracle.solve(context, question, budget)
        };
        let solved = self.choose(want, &question.inputs, ask).and_then(|solution| self.confirmed(solution, question));
        let mut solution = solved.map_err(|error| self.warnings().iter().fold(error, Error::with_note))?;
        solution.warnings.extend(self.warnings());
        Ok(solution)
    }

    /// The solution, unless it is a conjecture that a short search refutes; then the search's.
    fn confirmed(&mut self, solution: Solution, question: &Question) -> Result<Solution> {
        if !matches!(solution.evidence, Evidence::Conjectured { .. })
            || reach::is_far(&mut self.context, &question.inputs, &self.budget)?
        {
            return Ok(solution);
        }
        let has_number = solution.grundy.is_some() || solution.score.is_some();
        let question = Question { outcome_only: !has_number, ..question.clone() };
        let Ok(Some(searched)) = self.attempt(CONFIRMING, |engine| engine.solver()?.solve(&question)) else {
            return Ok(solution);
        };
        let numbers = |found: &Solution| has_number.then(|| (found.grundy.clone(), found.score.clone()));
        if searched.outcome == solution.outcome && numbers(&searched) == numbers(&solution) {
            return Ok(solution);
        }
        self.context.warn(Warning::PatternRefuted);
        Ok(searched)
    }

    /// What a sum of inputs is worth.
    pub fn worth(&mut self, inputs: &[Literal], want: Want) -> Result<(Worth, Evidence)> {
        self.choose(want, inputs, &mut |oracle, context, budget| oracle.worth(context, inputs, want, budget))
    }

    /// The partisan value of a sum of inputs, however costly; `None` if it has none.
    pub fn value(&mut self, inputs: &[Literal]) -> Result<Option<Value>> {
        let solution = self.solve(&Question { value_required: true, no_moves: true, ..self.question(inputs) })?;
        let Some(grundy) = solution.grundy else { return Ok(solution.form.get().cloned()) };
        let too_large = |_| Error::input("a nimber of a partisan value must be below 2^64");
        let mut forms = Forms::new(&self.budget);
        let nimber = forms.nimber(grundy.try_into().map_err(too_large)?)?;
        forms.export(nimber).map(Some)
    }

    /// Whether the mover can end the game at once with `WIN`, which leaves an input without a Grundy value.
    pub fn offers_win(&mut self, input: &Literal) -> Result<bool> {
        let solver = self.solver()?;
        let parts = solver.start(std::slice::from_ref(input))?;
        Ok(solver.moves(&parts, Side::Left)?.iter().any(|found| found.destination() == Destination::Win))
    }

    /// Values every row.
    pub fn values(&mut self, rows: &mut Rows) -> Result<Evidence> {
        let (want, largest) = (rows.want, largest(rows.inputs()));
        let can_visit = rows.inputs().count() <= Some(MOST_VISITED);
        self.choose(want, &largest, &mut |oracle, context, budget| match can_visit {
            true => oracle.values(context, rows, budget),
            false => Ok(None),
        })
    }

    /// After [`Engine::values`] has reached a limit, hands on the rows that were searched but not yet visited.
    /// Gives the grounds for the rows that have been visited.
    pub fn salvage(&mut self, rows: &mut Rows) -> Evidence {
        if self.context.method == Method::Pattern {
            return Evidence::conjectured("from a pattern, in a table that was cut short");
        }
        if !rows.may_be_swept {
            return Evidence::Searched;
        }
        let (want, budget) = (rows.want, self.budget.afterwards(SALVAGE).slice(SALVAGE_TIME));
        // It ends at the first row that is not known, which is no new failure.
        let _ = rows.value_each(&mut self.context, &budget, |context, input| {
            let solver = context.solver(&budget)?;
            let is_swept = !solver.features().partisan || want == Want::Outcome;
            is_swept.then(|| Ok(solver.verdict(input, want)?.only(want))).transpose()
        });
        Evidence::Searched
    }

    /// How many of the valid inputs have each worth.
    pub fn tally(&mut self, inputs: Inputs, want: Want) -> Result<(Tally, Evidence)> {
        let (heaps, largest) = (heaps(&inputs), largest(&inputs));
        let can_visit = inputs.count() <= Some(MOST_VISITED);
        let (mut visited, mut valueless) = (Tally::default(), Vec::new());
        let visit = &mut |input, worth: Option<Worth>| {
            worth.iter().for_each(|worth| visited.add(worth, 1));
            if want == Want::Value && worth == Some(Worth::Outcome(Outcome::Next)) {
                valueless.push(input);
            }
            Ok(())
        };
        let mut rows = Rows::new(inputs, want, visit);
        let (whole, evidence) = self.choose(want, &largest, &mut |oracle, context, budget| {
            if let Some(heaps) = heaps.clone()
                && let Some((tally, evidence)) = oracle.tally(context, heaps, want, budget)?
            {
                return Ok(Some((Some(tally), evidence)));
            }
            if let Some((tally, evidence)) = oracle.tally_box(context, rows.inputs(), want, budget)? {
                return Ok(Some((Some(tally), evidence)));
            }
            let evidence = if can_visit { oracle.values(context, &mut rows, budget)? } else { None };
            Ok(evidence.map(|evidence| (None, evidence)))
        })?;
        if let Some(tally) = whole {
            return Ok((tally, evidence));
        }
        for input in &valueless {
            if !self.offers_win(input)? {
                break;
            }
            visited.mark_offering_win(1);
        }
        Ok((visited, evidence))
    }

    /// Looks for a pattern, proved or not. `features` are Python expressions that it may build on, and it must
    /// hold at the inputs that `refuted` earlier ones.
    pub fn pattern(&mut self, features: &[String], refuted: &[Literal]) -> Result<Findings> {
        let is_plain = features.is_empty() && self.context.game.code(&self.budget)?.is_none();
        if is_plain && let Some(pattern) = oracles::short_period(&mut self.context, &self.budget)? {
            return Ok(Findings { pattern: Some(pattern), ..Findings::default() });
        }
        Ok(oracles::find_pattern(&self.context, Aim::default(), (features, refuted), &self.budget)?.1)
    }

    fn choose<'a, T>(&'a mut self, want: Want, largest: &'a [Literal], ask: &'a mut Ask<'a, T>) -> Result<T> {
        let Self { context, oracles, budget, .. } = self;
        Choice { oracles, context, budget, want, largest, ask }.answer()
    }
}

/// The greatest input of a range, if it has one.
fn largest(inputs: &Inputs) -> Vec<Literal> {
    inputs.corners().map(|(_, high)| high).into_iter().collect()
}

/// The range itself, if the input is one natural number.
fn heaps(inputs: &Inputs) -> Option<RangeInclusive<u64>> {
    let [range] = <[_; 1]>::try_from(inputs.ranges()?).ok()?;
    Some((*range.start()).try_into().ok()?..=(*range.end()).try_into().ok()?)
}
