//! `count`: how many inputs, or sums of them, win and lose.

mod convolution;
mod listing;
mod misere;
mod numbers;
mod report;
mod subsets;

use grundy_core::{Inputs, Want};

use self::convolution::Sums;
pub use self::report::Count;
use crate::engine::{Engine, Tally};
use crate::{Budget, Error, Evidence, Game, Method, Outcome, Parameter, Result, Shape};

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
    /// Count every set of different inputs as one sum, the empty set too. It excludes `heaps`, `unordered` and `sum`.
    pub subsets: bool,
    /// Give the counts modulo this.
    pub modulus: Option<u64>,
    /// A Python expression to add up over what the mover loses: in the input's parameter names, or
    /// with several heaps in `heaps`, the tuple of a sum's inputs.
    pub sum: Option<String>,
    /// How the values may be reached.
    pub method: Method,
}

impl CountRequest {
    /// Counts the single inputs from 0 to the bounds `to`.
    pub fn new(to: impl IntoIterator<Item = i64>) -> Self {
        let to = to.into_iter().collect();
        Self {
            from: Vec::new(),
            to,
            heaps: 1,
            unordered: false,
            subsets: false,
            modulus: None,
            sum: None,
            method: Method::Auto,
        }
    }
}

impl Game {
    /// How many valid inputs in a range, or sums of them, the mover wins and loses.
    pub fn count(&self, request: &CountRequest, budget: &Budget) -> Result<Count> {
        if request.heaps == 0 || request.modulus == Some(0) {
            return Err(Error::input("the number of heaps and the modulus must be at least 1"));
        }
        if request.subsets && (request.heaps != 1 || request.unordered || request.sum.is_some()) {
            return Err(Error::input("`--subsets` can't be used with `--heaps`, `--unordered` or `--sum`"));
        }
        let mut engine = Engine::open(self, request.method, budget)?;
        let inputs = engine.inputs(&request.from, &request.to)?;
        let whole_sum = [Parameter::new("heaps", Shape::Tuple)];
        let names = if request.heaps == 1 { inputs.parameters() } else { &whole_sum };
        let mut summand = request.sum.as_ref().map(|text| self.expression("--sum", text, names, budget)).transpose()?;
        let features = engine.solver()?.features();
        let mut count = Count::new(features.partisan && !features.scoring && self.first.is_none(), summand.is_some());
        count.evidence = match (request.heaps, summand.as_mut()) {
            _ if request.subsets => subsets::count(&mut engine, inputs, &mut count, budget)?,
            (1, None)
                if request.method == Method::Pattern
                    && !request.unordered
                    && let Some((counts, evidence)) = engine.count_by_folds(&inputs)? =>
            {
                counts.into_iter().for_each(|(outcome, times)| count.add(outcome, times));
                evidence
            }
            (1, None) if !request.unordered || inputs.ranges().is_some_and(|ranges| ranges.len() == 1) => {
                let (tally, evidence) = engine.tally(inputs, Want::Outcome)?;
                tally.outcomes().for_each(|(outcome, times)| count.add(outcome, times));
                evidence
            }
            (1, summand) => listing::singles(&mut engine, inputs, request.unordered, summand, &mut count, budget)?,
            (_, None) if let Some(evidence) = by_parts(&mut engine, &inputs, request, &mut count, budget)? => evidence,
            (_, summand) => listing::sums(&mut engine, inputs, request, summand, &mut count, budget)?,
        };
        count.warnings = engine.warnings();
        Ok(count.reduced(request.modulus))
    }
}

/// Counts sums from the values of their parts, if those decide them.
fn by_parts(
    engine: &mut Engine,
    inputs: &Inputs,
    request: &CountRequest,
    count: &mut Count,
    budget: &Budget,
) -> Result<Option<Evidence>> {
    let features = engine.solver()?.features();
    let sums = Sums { heaps: request.heaps, unordered: request.unordered, modulus: request.modulus };
    // A quotient may be infinite, so a few sums are quicker to list.
    let are_many = inputs.count().is_none_or(|inputs| (inputs as f64).powf(request.heaps as f64) > 100.0);
    if features.misere
        && are_many
        && let Some(census) = engine.census(inputs.clone())?
    {
        return misere::sums(&census.monoid, &census.counts, sums, count, budget).map(|()| Some(census.evidence));
    }
    if features.misere || features.scoring || features.partisan && request.unordered {
        return Ok(None);
    }
    if features.partisan {
        return numbers::sums(engine, inputs.clone(), request.heaps, count, budget);
    }
    let (tally, evidence) = engine.tally(inputs.clone(), Want::Value)?;
    if !tally.decides_sums() {
        return Ok(None);
    }
    add_nim_sums(&tally, sums, count, budget).map(|()| Some(evidence))
}

fn add_nim_sums(tally: &Tally, sums: Sums, count: &mut Count, budget: &Budget) -> Result<()> {
    let losing = sums.losing(&Vec::from_iter(tally.stretches()), budget)?;
    count.add(Outcome::Next, sums.all(tally.valued() + tally.offering_win, budget)? - &losing);
    count.add(Outcome::Previous, losing);
    Ok(())
}
