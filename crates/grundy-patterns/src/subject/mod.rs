//! The game whose pattern is sought: its values by search, and its rules for testing.

mod attack;
mod clues;
mod descent;
mod domain;
mod families;
mod goals;
mod heaps;
mod ladder;
mod mentioned;
mod parts;
mod probe;
mod reached;
mod rows;
pub mod step;
mod study;
mod sums;
mod thresholds;

use domain::Domain;
pub use goals::Wish;
use grundy_core::schema::{Draw, Scale};
use grundy_core::text::shortened;
use grundy_core::{
    Budget, Destination, Error, ErrorKind, Features, Literal, Outcome, Parameter, Result, Schema, Side, Solver, Want,
    Work,
};
pub use heaps::Heaps;
pub use mentioned::Mentioned;
pub use probe::{Probed, largest_integer};
pub use rows::{Row, Rows};
use sums::Adding;

use crate::formula::{Formula, Kind, Quantity, Signature, Value, WINS_AT_ONCE, join_input, outcome_code, split_input};

/// What it costs to search an input and keep its row, apart from the moves of the rules.
const PER_SEARCH: Work = Work(400);

/// The work that may go into searching one input that a formula must fit.
const PER_REQUIRED: Work = Work::millis(300);

/// How many examples their shape is inferred from.
const SHAPING: usize = 600;

/// Computes a quantity from an input.
type Evaluate = Box<dyn FnMut(&Literal, &Budget) -> Result<Literal>>;

/// A quantity that the user offers to build on.
pub struct Feature {
    /// Its Python text.
    pub text: String,
    /// Its value at an input.
    pub evaluate: Evaluate,
}

/// A game, ready to be guessed and then answered by its pattern.
pub struct Subject {
    pub(crate) solver: Solver,
    adding: Adding,
    pub(crate) signature: Signature,
    features: Vec<Feature>,
    /// Integers that the rules mention.
    pub(crate) constants: Vec<i128>,
    pub(crate) mentioned: Mentioned,
    /// The defaults of the parameters that formulas leave out.
    defaults: Vec<Literal>,
    /// Inputs that were searched outside the table. A formula must give them too.
    pub(crate) required: Vec<(Literal, Found)>,
    /// The game lists its own inputs.
    has_examples: bool,
    /// The smallest of those.
    examples: Vec<Literal>,
    pub(crate) domain: Domain,
    /// The experiments that settle the domain have been made.
    is_studied: bool,
    /// Every position is an input.
    direct: bool,
    /// The inputs at which earlier formulas broke the one-step rule.
    suspects: Vec<Literal>,
    /// The largest random input that was not valid; one that is no integer counts as the largest of all.
    pub(crate) largest_invalid: Option<i128>,
    pub(crate) warnings: Vec<String>,
    /// What last cut a search short.
    pub(crate) last_limit: Option<ErrorKind>,
}

/// What search found for one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    pub outcome: Outcome,
    /// The score, the Grundy value, or the mark of a position that the mover wins at once.
    pub number: Option<i64>,
}

impl Found {
    /// Whether a formula's value says otherwise.
    pub fn contradicts(self, formula: &Formula, value: i128) -> bool {
        let number = self.value(formula.quantity).map(i128::from);
        number.map_or(formula.outcome(value) != self.outcome, |number| number != value)
    }

    pub fn value(self, quantity: Quantity) -> Option<i64> {
        if quantity == Quantity::Outcome { Some(outcome_code(self.outcome) as i64) } else { self.number }
    }
}

impl Subject {
    /// The parameters that a formula takes: all, if the game lists examples, else those without defaults.
    pub fn parameters(solver: &mut Solver, budget: &Budget) -> Result<Vec<Parameter>> {
        let mut parameters = solver.rules().parameters();
        let required = parameters.iter().take_while(|parameter| parameter.default.is_none()).count().max(1);
        let examples = first_examples(solver, 30, budget)?.unwrap_or_default();
        if examples.is_empty() || !examples.iter().all(|example| split_input(example, parameters.len()).is_some()) {
            parameters.truncate(required);
        }
        Ok(parameters)
    }

    /// `features` take inputs of [`Subject::parameters`].
    pub fn new(mut solver: Solver, features: Vec<Feature>, mentioned: Mentioned, budget: &Budget) -> Result<Self> {
        let parameters = Self::parameters(&mut solver, budget)?;
        let examples = first_examples(&mut solver, SHAPING, budget)?;
        let (has_examples, examples) = (examples.is_some(), examples.unwrap_or_default());
        if !has_examples {
            // This names any parameter whose values can't be listed.
            Schema::bound(parameters.clone(), &[], &[])?;
        }
        let (domain, mut draw) = (Domain::new(&parameters, &examples), Draw::new(1));
        let drawn = (0..20).filter_map(|_| domain.draw(Scale { value: 5, length: 3 }, &mut draw));
        let mut signature =
            domain.signature(&parameters, &if has_examples { examples.clone() } else { drawn.collect() });
        signature.features = features.iter().map(|feature| feature.text.clone()).collect();
        let direct = !solver.rules().has_start() && parameters.len() == solver.rules().parameters().len();
        let defaults =
            solver.rules().parameters().into_iter().skip(parameters.len()).filter_map(|it| it.default).collect();
        Ok(Self {
            solver,
            adding: Adding::Unneeded,
            signature,
            features,
            constants: mentioned.constants(),
            mentioned,
            defaults,
            required: Vec::new(),
            has_examples,
            examples,
            domain,
            is_studied: false,
            direct,
            suspects: Vec::new(),
            largest_invalid: None,
            warnings: Vec::new(),
            last_limit: None,
        })
    }

    /// Makes later formulas fit an input, such as a counterexample to an earlier one: its value if a short
    /// search finds that, and in any case the one-step rule there.
    pub fn require(&mut self, input: &Literal, budget: &Budget) -> Result<()> {
        let input = self.without_defaults(input);
        let found = self.within(PER_REQUIRED, budget, |subject, _| subject.search(&input))?;
        self.required.extend(found.flatten().map(|found| (input.clone(), found)));
        self.suspects.push(input);
        Ok(())
    }

    /// The input without any last arguments that only spell out their defaults.
    pub(crate) fn without_defaults(&self, input: &Literal) -> Literal {
        let parts = input.items().filter(|_| !self.defaults.is_empty() && self.signature.read(input).is_none());
        match parts.and_then(|parts| parts.split_at_checked(self.signature.parameters.len())) {
            Some((own, rest)) if self.defaults.starts_with(rest) => join_input(own.to_vec()),
            _ => input.clone(),
        }
    }

    /// Whether an input is one integer, with nothing offered beside it.
    pub(crate) fn is_one_heap(&self) -> bool {
        self.signature.kinds() == [Kind::Int] && self.takes_integers()
    }

    /// Whether the inputs are all the tuples of some integers.
    pub(crate) fn takes_integers(&self) -> bool {
        !self.has_examples && self.domain.fields().iter().all(|field| matches!(field, Schema::Int(_)))
    }

    /// Where a formula last broke the one-step rule.
    pub(crate) fn last_suspect(&self) -> Option<Literal> {
        self.suspects.last().cloned()
    }

    /// Whether formulas speak for an input, if it is valid.
    pub(crate) fn covers(&self, input: &Literal) -> bool {
        self.domain.covers(input, &self.signature)
    }

    /// A source of random inputs that favours the integers in the rules.
    pub(crate) fn draw(&self, seed: u64) -> Draw {
        let mut draw = Draw::new(seed);
        draw.landmarks.clone_from(&self.constants);
        draw
    }

    /// Leaves the features out of later formulas. Returns whether there were any.
    pub(crate) fn drop_features(&mut self) -> bool {
        self.signature.features.clear();
        !std::mem::take(&mut self.features).is_empty()
    }

    /// Whether positions have Grundy values, as far as the conventions say.
    pub(crate) fn adds_by_xor(&self) -> bool {
        self.solver.features() == Features::default()
    }

    /// Whether an outcome says who wins for each starter.
    pub(crate) fn is_sided(&self) -> bool {
        let features = self.solver.features();
        features.partisan && !features.scoring && self.solver.first().is_none()
    }

    /// The arguments of a formula at an input, if it has their shape.
    pub(crate) fn arguments(&mut self, input: &Literal, budget: &Budget) -> Result<Option<Vec<Value>>> {
        let Some(mut arguments) = self.signature.read(input) else { return Ok(None) };
        for feature in &mut self.features {
            let at_input = |error: Error| error.with_note(format!("`--feature` was given {}", shortened(input, 80)));
            let value = (feature.evaluate)(input, budget).map_err(at_input)?;
            let misfit = || Error::input(format!("a feature must be an integer, and {} is not", shortened(&value, 80)));
            arguments.push(Kind::Int.read(&value).ok_or_else(|| at_input(misfit()))?);
        }
        Ok(Some(arguments))
    }

    /// Searches an input under the solver's budget. `None` means that it is not valid.
    ///
    /// Rules often leave 0 and the empty tuple unconsidered, so a failure there only skips the input.
    pub(crate) fn search(&mut self, input: &Literal) -> Result<Option<Found>> {
        match self.search_strictly(input) {
            Err(error) if !error.is_limit() && is_degenerate(input) => {
                if self.warnings.is_empty() {
                    let (input, cause) = (shortened(input, 80), error.message());
                    self.warnings.push(format!("skipped inputs such as {input}, on which the rules fail: {cause}"));
                }
                Ok(None)
            }
            result => result,
        }
    }

    /// Searches an input that was made up, with at most this much work. If the rules fail on it, that is no error.
    pub(crate) fn attempt(&mut self, input: &Literal, work: Work, budget: &Budget) -> Result<Option<Found>> {
        let search = |subject: &mut Self, _: &Budget| match subject.search_strictly(input) {
            Err(error) if !error.is_limit() => Ok(None),
            result => result,
        };
        self.within(work, budget, search).map(Option::flatten)
    }

    fn search_strictly(&mut self, input: &Literal) -> Result<Option<Found>> {
        self.solver.budget().spend(PER_SEARCH)?;
        if !self.solver.valid(input)? {
            return Ok(None);
        }
        if let Some(outcome) = self.outcome_by_values(input)? {
            return Ok(Some(Found { outcome, number: None }));
        }
        let verdict = self.solver.verdict(input, Want::Value)?;
        let mut number = verdict.number();
        if number.is_none() && self.adds_by_xor() && verdict.outcome() == Outcome::Next {
            let parts = self.solver.start(std::slice::from_ref(input))?;
            let wins = self.solver.moves(&parts, Side::Left)?.iter().any(|to| to.destination() == Destination::Win);
            number = wins.then_some(WINS_AT_ONCE);
        }
        Ok(Some(Found { outcome: verdict.outcome(), number: number.and_then(|number| number.try_into().ok()) }))
    }

    /// Runs `work` with the solver under an allowance. `None` means that the allowance, or memory, ran out.
    pub(crate) fn within<T>(
        &mut self,
        allowance: Work,
        budget: &Budget,
        work: impl FnOnce(&mut Self, &Budget) -> Result<T>,
    ) -> Result<Option<T>> {
        let slice = budget.allowing(allowance);
        self.solver.set_budget(&slice);
        let result = work(self, &slice);
        self.solver.set_budget(budget);
        match result {
            Err(error) if error.is_limit() && error.kind() != ErrorKind::Cancelled => {
                self.last_limit = Some(error.kind());
                budget.check().map(|()| None)
            }
            result => result.map(Some),
        }
    }
}

/// Whether an input holds a 0, an empty text or an empty tuple.
fn is_degenerate(input: &Literal) -> bool {
    *input == Literal::Int(0)
        || *input == Literal::Str(String::new())
        || input.items().is_some_and(|items| items.is_empty() || items.iter().any(is_degenerate))
}

/// About `count` of the smallest examples, from several sizes, if the game lists any.
fn first_examples(solver: &mut Solver, count: usize, budget: &Budget) -> Result<Option<Vec<Literal>>> {
    let (mut all, mut sizes) = (Vec::new(), 0);
    for size in 0..12 {
        let Some(examples) = solver.rules().examples(size, 2 * count, budget)? else { return Ok(None) };
        sizes += usize::from(!examples.is_empty());
        let step = examples.len() / count + 1;
        all.extend(examples.into_iter().step_by(step + usize::from(step > 1)));
        if all.len() >= count && sizes >= 3 {
            break;
        }
    }
    Ok(Some(all))
}
