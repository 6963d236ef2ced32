//! The one type that every finder produces.

mod arithmetic;
mod cost;
mod eval;
mod expr;
pub mod library;
mod primes;
mod rewrite;
mod signature;
mod tally;
mod value;

pub use cost::constant_cost;
pub use eval::{Evaluator, Fault};
pub use expr::{
    Aggregate, Application, Bound, Expansion, Expr, Function, List, N, Nest, OTHER, Op, Operand, Table, Unary,
};
use grundy_core::{Budget, Error, ErrorKind, Literal, Outcome, Result};
pub use library::Routine;
use primes::Primes;
pub use signature::{
    Kind, Links, Network, OUTCOMES, Quantity, Signature, Tie, WINS_AT_ONCE, coded_outcome, join_input, outcome_code,
    split_input,
};
pub use tally::{Automaton, Branch, Tally};
pub use value::Value;

/// The most inputs that a histogram evaluates one at a time.
const MOST_EVALUATED: u32 = 1_000_000_000;

/// A function of a game's input, in exact integers.
///
/// An outcome is 1 if the mover wins and 0 if not; see [`Formula::outcome`] for games with draws or sides.
#[derive(Clone, Debug)]
pub struct Formula {
    pub(crate) signature: Signature,
    pub(crate) quantity: Quantity,
    /// Outcomes other than `N` and `P` occur.
    pub(crate) letters: bool,
    pub(crate) body: Expr,
    /// What kind of pattern this is, as a phrase.
    pub(crate) summary: String,
    /// The largest input that a formula of one integer is claimed for, if there is one.
    pub(crate) limit: Option<i128>,
    pub(crate) tally: Option<Tally>,
    pub(crate) reached: Reached,
}

/// How a formula values a position whose graph play has cut, so that it is no input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reached {
    Unknown,
    AsItIs,
    /// Once the vertices that are left have been numbered without gaps.
    Renumbered,
    /// As the graph on the vertices in a set that the position has beside the input, renumbered.
    Induced,
}

impl Formula {
    /// What the formula gives.
    pub fn quantity(&self) -> Quantity {
        self.quantity
    }

    /// What kind of pattern this is, such as `period 12 from 71`.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The names of the input's parameters.
    pub fn parameters(&self) -> Vec<String> {
        self.signature.parameters.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The Python text of each feature that it takes.
    pub fn features(&self) -> &[String] {
        &self.signature.features
    }

    /// The same formula, with other spellings of its features.
    #[must_use]
    pub fn with_features(&self, features: Vec<String>) -> Self {
        Self { signature: Signature { features, ..self.signature.clone() }, ..self.clone() }
    }

    /// What exported Python returns where the formula gives `value`.
    pub fn returned(&self, value: i128) -> Literal {
        match self.quantity {
            Quantity::Outcome if self.letters => Literal::Str(self.outcome(value).letter().into()),
            Quantity::Outcome => Literal::Bool(value != 0),
            _ => value.into(),
        }
    }

    /// Who wins a position to which the formula gives `value`.
    pub fn outcome(&self, value: i128) -> Outcome {
        match self.quantity {
            Quantity::Outcome => coded_outcome(value).unwrap_or(Outcome::Next),
            Quantity::Score if value == 0 => Outcome::Draw,
            Quantity::Score => Outcome::for_mover(value > 0),
            Quantity::Grundy | Quantity::Term => Outcome::for_mover(value != 0),
        }
    }

    /// The value of a formula of one integer.
    pub fn value_at(&self, input: i128, budget: &Budget) -> Result<i128> {
        if self.signature.kinds() != [Kind::Int] {
            return Err(Error::input("this formula does not take one integer"));
        }
        self.value(&[Value::Int(input)], &mut Evaluator::patient(budget), budget)
    }

    pub(crate) fn value(&self, arguments: &[Value], evaluator: &mut Evaluator, budget: &Budget) -> Result<i128> {
        if let Some(limit) = self.limit.filter(|&limit| arguments[0].int() > Some(limit)) {
            return Err(Error::new(ErrorKind::Limit, format!("the pattern was only followed up to {limit}")));
        }
        evaluator.value(&self.body, arguments).or_else(|fault| {
            budget.check()?;
            let cause = match fault {
                Fault::Undefined => "the pattern is undefined at this input, or needs more than 128 bits there",
                Fault::TooCostly => "the pattern needs to count more primes than it can at this input",
            };
            Err(Error::new(ErrorKind::Limit, cause))
        })
    }

    /// How many of the inputs `from..=to` take each value, by increasing value; `valid` is not consulted.
    ///
    /// Periods, thresholds and digit patterns are counted in logarithmic time. Any other formula is
    /// evaluated at each input, with a sieve for its primes. `None` means that the formula does not take
    /// one integer, or that the range is past what it can count.
    pub fn histogram(&self, from: u64, to: u64, budget: &Budget) -> Result<Option<Vec<(i128, u128)>>> {
        if self.signature.kinds() != [Kind::Int] || self.limit.is_some_and(|limit| i128::from(to) > limit) {
            return Ok(None);
        }
        if from > to {
            return Ok(Some(Vec::new()));
        }
        if let Some(counts) = self.tally.as_ref().and_then(|tally| tally.between(from, to)) {
            return Ok(Some(counts));
        }
        if to - from >= MOST_EVALUATED.into() {
            return Ok(None);
        }
        let sieved = u32::try_from(to).ok().filter(|&top| top <= MOST_EVALUATED && self.uses_primes());
        let sieved = sieved.filter(|&top| u64::from(top) / 64 <= to - from).unwrap_or(1 << 16);
        let _room = budget.reserve(u128::from(sieved) * Primes::BYTES)?;
        let mut evaluator = Evaluator::patient(budget).with_sieve(sieved);
        let (mut counts, mut room) = (foldhash::HashMap::default(), budget.reserve_nothing());
        for input in from..=to {
            budget.check()?;
            *counts.entry(self.value(&[Value::Int(input.into())], &mut evaluator, budget)?).or_insert(0) += 1;
            if counts.len() == counts.capacity() {
                room.resize(128 * counts.len() as u128, budget)?;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable();
        Ok(Some(counts))
    }

    /// Whether [`Formula::histogram`] takes logarithmic time.
    pub fn is_countable(&self) -> bool {
        self.tally.is_some()
    }

    /// Whether it asks about primes, which a sieve answers.
    pub fn uses_primes(&self) -> bool {
        fn in_body(body: &Expr) -> bool {
            body.contains_list(|list| matches!(list, List::Expand(Expansion::Factors, _)))
                || body.contains(|part| match part {
                    Expr::Call(function, _) => in_body(&function.body),
                    other => matches!(other, Expr::Unary(Unary::IsPrime | Unary::PrimeCount, _)),
                })
        }
        in_body(&self.body)
    }
}
