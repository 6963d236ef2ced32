//! `count`: how many inputs, or sums of them, win and lose.

mod code;
mod convolution;
mod listing;
mod pattern;
mod report;

use grundy_core::{Inputs, Want};

use self::convolution::Sums;
pub use self::report::Count;
use crate::evaluator::Evaluator;
use crate::guess::search_or_guess;
use crate::{Budget, Error, Evidence, Game, Method, Outcome, Parameter, Result, Shape};

/// More inputs than this look out of the reach of search.
const REACH: u128 = 200_000_000;

/// What [`Game::count`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CountRequest {
    /// The lower bounds, as in [`TableRequest`](crate::TableRequest).
    pub from: Vec<i64>,
    /// The inclusive upper bounds.
    pub to: Vec<i64>,
    /// Count sums of this many inputs.
    pub heaps: u64,
    /// Count sums that differ only in order once. With one heap, count only inputs whose items are sorted.
    pub unordered: bool,
    /// Give the counts modulo this.
    pub modulus: Option<u64>,
    /// A Python expression to add up over what the mover loses: in the input's parameter names, or
    /// with several heaps in `heaps`, the tuple of a sum's inputs.
    pub sum: Option<String>,
    /// Whether a pattern may stand in for search.
    pub method: Method,
}

impl CountRequest {
    /// Counts the single inputs from 0 to the bounds `to`.
    pub fn new(to: impl IntoIterator<Item = i64>) -> Self {
        let to = to.into_iter().collect();
        Self { from: Vec::new(), to, heaps: 1, unordered: false, modulus: None, sum: None, method: Method::Auto }
    }
}

/// How many inputs have each Grundy value.
struct Histogram {
    values: Vec<(u64, u128)>,
    /// How many have none because the mover can end the game; any sum with one of them is a win.
    offering_win: u128,
    evidence: Evidence,
}

impl Game {
    /// How many valid inputs in a range, or sums of them, the mover wins and loses.
    pub fn count(&self, request: &CountRequest, budget: &Budget) -> Result<Count> {
        if request.heaps == 0 || request.modulus == Some(0) {
            return Err(Error::input("the number of heaps and the modulus must be at least 1"));
        }
        if let Some(count) = self.count_by_code(request, budget)? {
            return Ok(count.reduced(request.modulus));
        }
        let size = Inputs::new(&mut *self.open(budget)?, &request.from, &request.to, budget)?.count();
        let (search, pattern) = (
            |budget: &Budget| self.count_by_search(request, budget),
            |budget: &Budget| self.count_by_pattern(request, budget),
        );
        Ok(search_or_guess(request.method, size > Some(REACH), budget, search, pattern)?.reduced(request.modulus))
    }

    fn count_by_search(&self, request: &CountRequest, budget: &Budget) -> Result<Count> {
        let mut evaluator = Evaluator::new(self, if request.heaps == 1 { Want::Outcome } else { Want::Value }, budget)?;
        let inputs: Inputs = evaluator.inputs(&request.from, &request.to)?;
        let whole_sum = [Parameter::new("heaps", Shape::Tuple)];
        let names = if request.heaps == 1 { inputs.parameters() } else { &whole_sum };
        let mut summand = request.sum.as_ref().map(|text| self.expression("--sum", text, names, budget)).transpose()?;
        if request.heaps == 1 {
            return listing::singles(&mut evaluator, inputs, request.unordered, summand.as_mut(), budget);
        }
        if summand.is_none()
            && let Some(histogram) = listing::histogram(&mut evaluator, inputs.clone())?
        {
            return histogram.count(request, budget);
        }
        listing::sums(&mut evaluator, inputs, request, summand.as_mut(), budget)
    }
}

impl Histogram {
    fn count(self, request: &CountRequest, budget: &Budget) -> Result<Count> {
        let sums = Sums { heaps: request.heaps, unordered: request.unordered, modulus: request.modulus };
        let inputs = self.offering_win + self.values.iter().map(|&(_, count)| count).sum::<u128>();
        let losing = sums.losing(&self.values, budget)?;
        let mut count = Count::new(false, self.evidence);
        count.add(Outcome::Next, sums.all(inputs, budget)? - &losing);
        count.add(Outcome::Previous, losing);
        Ok(count)
    }
}
