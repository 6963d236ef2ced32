//! The worth of many inputs of one game, for the commands that go through a range.

use std::fmt;
use std::sync::Arc;

use grundy_core::{Inputs, Question, Solver, Verdict, Want};
use grundy_heaps::{Code, Verdicts};
use serde::{Serialize, Serializer};

use crate::game::Origin;
use crate::values::Valuer;
use crate::{Budget, Destination, Evidence, Game, Literal, Outcome, Result, Side};

/// The most that is known of one input. It prints, and serialises, as the bare number, value or letter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Worth {
    /// A Grundy value.
    Grundy(u64),
    /// The starter's total less the opponent's, in a scoring game.
    Score(i128),
    /// A partisan value in CGSuite's notation, and who wins it.
    Value(String, Outcome),
    /// Only who wins.
    Outcome(Outcome),
}

impl Worth {
    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        match *self {
            Self::Grundy(value) => Outcome::for_mover(value != 0),
            Self::Score(0) => Outcome::Draw,
            Self::Score(score) => Outcome::for_mover(score > 0),
            Self::Value(_, outcome) | Self::Outcome(outcome) => outcome,
        }
    }

    /// The Grundy value or the score.
    pub fn number(&self) -> Option<i128> {
        match *self {
            Self::Grundy(value) => Some(value.into()),
            Self::Score(score) => Some(score),
            _ => None,
        }
    }

    /// The JSON key of `solve` that this stands for, unless it is only the outcome.
    pub(crate) fn target(&self) -> Option<&'static str> {
        match self {
            Self::Grundy(_) => Some("grundy"),
            Self::Score(_) => Some("score"),
            Self::Value(..) => Some("value"),
            Self::Outcome(_) => None,
        }
    }

    pub(crate) fn of(verdict: Verdict, want: Want) -> Self {
        match (verdict.grundy, verdict.score) {
            (Some(grundy), _) if want == Want::Value => Self::Grundy(grundy.0),
            (_, Some(score)) if want == Want::Value => Self::Score(score),
            _ => Self::Outcome(verdict.outcome),
        }
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Grundy(value) => value.fmt(out),
            Self::Score(score) => score.fmt(out),
            Self::Value(text, _) => text.fmt(out),
            Self::Outcome(outcome) => outcome.fmt(out),
        }
    }
}

impl Serialize for Worth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.number() {
            Some(number) => serializer.serialize_i128(number),
            None => serializer.collect_str(self),
        }
    }
}

/// Values inputs one after another, sharing all that it has found.
pub(crate) struct Evaluator {
    pub solver: Solver,
    /// Gives partisan values in place of outcomes.
    pub valuer: Option<Valuer>,
    code: Option<Arc<Code>>,
    /// What the kernels found, if the game is a code.
    heaps: Option<Verdicts>,
    /// The game, if its own solver is the faster for each input.
    board: Option<Game>,
    want: Want,
    budget: Budget,
}

impl Evaluator {
    pub fn new(game: &Game, want: Want, budget: &Budget) -> Result<Self> {
        let (solver, code) = (game.solver(budget)?, game.code(budget)?);
        let board = matches!(game.origin, Origin::Catalogue(entry) if entry.solves_tables).then(|| game.clone());
        Ok(Self { solver, valuer: None, code, heaps: None, board, want, budget: budget.clone() })
    }

    /// The inputs between two bounds.
    pub fn inputs(&mut self, from: &[i64], to: &[i64]) -> Result<Inputs> {
        Inputs::new(self.solver.rules(), from, to, &self.budget)
    }

    /// The grounds for the worths so far.
    pub fn evidence(&self) -> Evidence {
        self.heaps.as_ref().map_or(Evidence::Searched, Verdicts::evidence)
    }

    /// The worth of one input.
    pub fn worth(&mut self, input: &Literal) -> Result<Worth> {
        if let Some(heaps) = &mut self.heaps
            && let Some(heap) = input.to_int().filter(|&heap| heap <= heaps.largest())
        {
            return Ok(Worth::of(heaps.get(heap, &self.budget)?, self.want));
        }
        if let Some(valuer) = &mut self.valuer
            && let Some(worth) = valuer.worth(&mut self.solver, input)?
        {
            return Ok(worth);
        }
        if let Some(worth) = self.solved(input)? {
            return Ok(worth);
        }
        Ok(Worth::of(self.solver.verdict(input, self.want)?, self.want))
    }

    /// The worth of an input by the catalogue's solver, if that is the faster and takes the input.
    fn solved(&self, input: &Literal) -> Result<Option<Worth>> {
        let Some(game) = &self.board else { return Ok(None) };
        let (inputs, outcome_only) = (vec![input.clone()], self.want == Want::Outcome);
        let question = Question { inputs, misere: game.misere, outcome_only, ..Question::default() };
        Ok(game.solve_by_catalogue(&question, &self.budget)?.map(|solution| {
            let grundy = solution.grundy.and_then(|grundy| grundy.try_into().ok());
            grundy.map_or(Worth::Outcome(solution.outcome), Worth::Grundy)
        }))
    }

    /// Visits every input with its worth, or with `None` if it isn't valid.
    pub fn for_each(&mut self, inputs: Inputs, visit: impl FnMut(Literal, Option<Worth>) -> Result<()>) -> Result<()> {
        self.for_each_where(inputs, |_| true, visit)
    }

    /// Like [`Evaluator::for_each`], with the inputs that `wanted` rejects treated as not valid.
    pub fn for_each_where(
        &mut self,
        mut inputs: Inputs,
        wanted: impl Fn(&Literal) -> bool,
        mut visit: impl FnMut(Literal, Option<Worth>) -> Result<()>,
    ) -> Result<()> {
        if let Some((low, high)) = inputs.corners() {
            self.prepare(&low, &high)?;
        }
        let inputs_are_positions = !self.solver.rules().has_start();
        while let Some(input) = inputs.next(self.solver.rules(), &self.budget)? {
            let worth = match (wanted(&input) && self.solver.valid(&input)?, &input) {
                (false, _) => None,
                (true, &Literal::Int(heap)) if inputs_are_positions && let Some(worth) = self.swept(heap) => {
                    Some(worth)
                }
                (true, _) => Some(self.worth(&input)?),
            };
            visit(input, worth)?;
        }
        Ok(())
    }

    /// Values the box of inputs from `low` to `high` in bulk, where that pays.
    fn prepare(&mut self, low: &Literal, high: &Literal) -> Result<()> {
        let Some((code, largest)) = self.code.as_ref().zip(high.to_int()) else {
            return self.solver.prepare(low, high);
        };
        if self.heaps.as_ref().is_none_or(|heaps| heaps.largest() < largest) {
            self.heaps = None;
            self.heaps = Some(Verdicts::up_to(code, self.solver.features().misere, largest, &self.budget)?);
        }
        Ok(())
    }

    /// The worth of a heap, straight from the dense table.
    fn swept(&self, heap: i64) -> Option<Worth> {
        let table = self.solver.dense().filter(|table| !table.region().is_tuple())?;
        let value = table.get(usize::try_from(heap.checked_sub(*table.region().axes()[0].start())?).ok()?)?;
        Some(Worth::of(Verdict::of_value(grundy_core::Nimber(value.into())), self.want))
    }
}

/// Whether the mover can end the game at once with `WIN`, which leaves an input without a Grundy value.
pub(crate) fn offers_win(solver: &mut Solver, input: &Literal) -> Result<bool> {
    let parts = solver.start(std::slice::from_ref(input))?;
    Ok(solver.moves(&parts, Side::Left)?.iter().any(|found| found.destination() == Destination::Win))
}
