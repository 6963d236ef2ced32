//! `solve`: who wins, and how. This module picks the solver.

pub(crate) mod pattern;

use grundy_core::text::shortened;
use grundy_core::{Question, Solver};
use grundy_heaps::Approach;

use crate::game::Origin;
use crate::guess::search_or_guess;
use crate::values::Valuer;
use crate::{Budget, Error, Game, Literal, Result, Solution};

/// How `solve` may reach its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A theorem if there is one, else search, and a pattern past the reach of search.
    #[default]
    Auto,
    /// Exhaustive search only.
    Search,
    /// Always a pattern, as [`Game::guess`] finds it. A theorem of the catalogue counts as one.
    Pattern,
}

impl Method {
    /// What it means for a take-and-break code.
    pub(crate) fn approach(self) -> Approach {
        match self {
            Self::Auto => Approach::Conjecture,
            Self::Search => Approach::Search,
            Self::Pattern => Approach::Period,
        }
    }
}

/// What [`Game::solve`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The inputs; several make a sum.
    pub inputs: Vec<Literal>,
    /// How the answer may be reached.
    pub method: Method,
    /// List every winning move, however long that takes.
    pub all_moves: bool,
    /// Give the reasoning as well.
    pub explain: bool,
    /// Only who wins is needed, so the search may stop at the first winning move it finds.
    pub outcome_only: bool,
    /// In a partisan game, never give up a costly value for the outcome alone.
    pub value_required: bool,
}

impl SolveRequest {
    /// Asks about the sum of `inputs`.
    pub fn new<T: Into<Literal>>(inputs: impl IntoIterator<Item = T>) -> Self {
        let inputs = inputs.into_iter().map(Into::into).collect();
        Self {
            inputs,
            method: Method::Auto,
            all_moves: false,
            explain: false,
            outcome_only: false,
            value_required: false,
        }
    }
}

impl Game {
    /// Who wins the sum of the inputs, and how.
    pub fn solve(&self, request: &SolveRequest, budget: &Budget) -> Result<Solution> {
        if request.inputs.is_empty() {
            return Err(Error::input("there is no input to solve"));
        }
        let question = Question {
            inputs: self.arranged(request.inputs.clone()),
            misere: self.misere,
            first: self.first,
            all_moves: request.all_moves,
            explain: request.explain,
            search_only: request.method == Method::Search,
            outcome_only: request.outcome_only,
        };
        if let Some(solution) = self.solve_by_catalogue(&question, budget)? {
            return Ok(solution);
        }
        if let Some(code) = self.code(budget)? {
            return grundy_heaps::solve(&code, &question, request.method.approach(), budget);
        }
        let mut solver = self.solver(budget)?;
        let warnings = invalid_inputs(&mut solver, &question.inputs)?;
        let search = |budget: &Budget| {
            solver.set_budget(budget);
            self.search(&mut solver, &question, request.value_required)
        };
        let method =
            if request.value_required && request.method == Method::Auto { Method::Search } else { request.method };
        let far = question.inputs.iter().any(pattern::looks_far);
        let solution =
            search_or_guess(method, far, budget, search, |budget| self.solve_by_pattern(&question, method, budget));
        let mut solution = solution.map_err(|error| warnings.iter().fold(error, Error::with_note))?;
        solution.warnings.extend(warnings);
        Ok(solution)
    }

    /// Solves a partisan game by its values where it has them, and any other game by search.
    fn search(&self, solver: &mut Solver, question: &Question, value_required: bool) -> Result<Solution> {
        if question.outcome_only {
            return solver.solve(question);
        }
        let mut valuer = Valuer::new(self, solver, value_required);
        let valued = valuer.solve(solver, question)?;
        let warning = valuer.finish();
        let mut solution = valued.map_or_else(|| solver.solve(question), Ok)?;
        solution.warnings.extend(warning);
        Ok(solution)
    }

    pub(crate) fn solve_by_catalogue(&self, question: &Question, budget: &Budget) -> Result<Option<Solution>> {
        let Origin::Catalogue(entry) = self.origin else { return Ok(None) };
        if !self.settings.is_empty() {
            // The rule file knows which parameters there are.
            self.open(budget)?;
        }
        entry.solve.map_or(Ok(None), |solve| solve(question, &self.settings, budget))
    }
}

/// A warning for each input that the rules say makes no sense.
pub(crate) fn invalid_inputs(solver: &mut Solver, inputs: &[Literal]) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for input in inputs {
        if !solver.valid(input)? {
            warnings.push(format!("the rules' `valid` rejects the input {}", shortened(input, 80)));
        }
    }
    Ok(warnings)
}
