//! What the oracles of one engine share.

use std::sync::Arc;

use grundy_core::{Question, Solver, Warning, Work};
use grundy_heaps::Code;

use crate::{Budget, Game, Literal, Method, Result};

pub struct Context {
    pub game: Game,
    pub method: Method,
    /// The take-and-break code that the game is, if it is one.
    pub code: Option<Arc<Code>>,
    warnings: Vec<Warning>,
    /// Opened at its first use: a theorem needs no rules.
    solver: Option<Solver>,
}

impl Context {
    pub fn new(game: &Game, method: Method, budget: &Budget) -> Result<Self> {
        let code = game.code(budget)?;
        let mut context = Self { game: game.clone(), method, code, warnings: Vec::new(), solver: None };
        if context.code.is_none() && !game.settings.is_empty() {
            // The rules know which parameters there are.
            context.solver(budget)?;
        }
        Ok(context)
    }

    /// The game's rules and all that has been searched, now working under `budget`.
    pub fn solver(&mut self, budget: &Budget) -> Result<&mut Solver> {
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => none.insert(self.game.solver(budget)?),
        };
        if !solver.budget().is(budget) {
            solver.set_budget(budget);
        }
        Ok(solver)
    }

    /// As [`Solver::take_forecast`].
    pub fn take_forecast(&mut self) -> Option<Work> {
        self.solver.as_mut()?.take_forecast()
    }

    /// Frees all that has been searched.
    pub fn forget_search(&mut self) {
        self.solver = None;
    }

    /// The plain question about a sum, under the game's conventions.
    pub fn question(&self, inputs: &[Literal]) -> Question {
        Question {
            inputs: inputs.to_vec(),
            misere: self.game.misere,
            first: self.game.first,
            search_only: self.method == Method::Search,
            ..Question::default()
        }
    }

    /// Records a warning, unless it has been given.
    pub fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The warnings so far, as reports hold them.
    pub fn warnings(&mut self) -> Vec<String> {
        let of_rules = self.solver.as_mut().map(|solver| solver.rules().warnings()).unwrap_or_default();
        self.warnings.iter().chain(&of_rules).map(Warning::to_string).collect()
    }
}
