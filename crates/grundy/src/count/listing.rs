//! Counts by going through every input, or every sum of inputs.

use std::collections::HashMap;

use grundy_core::text::shortened;
use grundy_core::{Inputs, Key, Want};
use grundy_rules::Expression;
use num_bigint::BigInt;

use super::{Count, CountRequest, Histogram};
use crate::evaluator::{Evaluator, offers_win};
use crate::{Budget, Error, ErrorKind, Evidence, Literal, Outcome, Result, Worth};

/// The most sums that are searched one by one.
const MAX_SUMS: f64 = 1e9;

/// The most heaps in a sum that is searched whole.
const MAX_HEAPS: u64 = 1000;

/// Counts single inputs, and adds up `summand` over those that the mover loses.
pub fn singles(
    evaluator: &mut Evaluator,
    inputs: Inputs,
    unordered: bool,
    mut summand: Option<&mut Expression>,
    budget: &Budget,
) -> Result<Count> {
    let mut count = empty(evaluator, summand.is_some());
    let mut tally =
        [Outcome::Next, Outcome::Previous, Outcome::Draw, Outcome::Left, Outcome::Right].map(|o| (o, 0_u64));
    let counted = |input: &Literal| is_counted(input, unordered);
    evaluator.for_each_where(inputs, counted, |input, worth| {
        let Some(outcome) = worth.map(|worth| worth.outcome()) else { return Ok(()) };
        tally.iter_mut().filter(|(own, _)| *own == outcome).for_each(|(_, times)| *times += 1);
        add_term(&mut count, outcome, summand.as_deref_mut(), || input, budget)
    })?;
    tally.into_iter().filter(|&(_, times)| times > 0).for_each(|(outcome, times)| count.add(outcome, times));
    Ok(count)
}

/// Whether a single input counts: with `unordered`, only if its items are sorted.
pub fn is_counted(input: &Literal, unordered: bool) -> bool {
    !unordered || input.items().is_none_or(<[Literal]>::is_sorted)
}

/// How many inputs have each Grundy value, or `None` if sums of them are not decided by those.
pub fn histogram(evaluator: &mut Evaluator, inputs: Inputs) -> Result<Option<Histogram>> {
    if evaluator.solver.features() != grundy_core::Features::default() {
        return Ok(None);
    }
    let (mut values, mut valueless) = (HashMap::<u64, u128, foldhash::fast::FixedState>::default(), Vec::new());
    evaluator.for_each(inputs, |input, worth| {
        match worth {
            Some(Worth::Grundy(value)) => *values.entry(value).or_default() += 1,
            Some(_) => valueless.push(input),
            None => {}
        }
        Ok(())
    })?;
    for input in &valueless {
        if !offers_win(&mut evaluator.solver, input)? {
            return Ok(None);
        }
    }
    let (values, offering_win) = (values.into_iter().collect(), valueless.len() as u128);
    Ok(Some(Histogram { values, offering_win, evidence: Evidence::Searched }))
}

/// Counts sums by searching each one whole. The summand takes the tuple of a sum's inputs.
pub fn sums(
    evaluator: &mut Evaluator,
    mut inputs: Inputs,
    request: &CountRequest,
    mut summand: Option<&mut Expression>,
    budget: &Budget,
) -> Result<Count> {
    let mut heaps: Vec<(Vec<Key>, Literal)> = Vec::new();
    while let Some(input) = inputs.next_valid(evaluator.solver.rules(), budget)? {
        heaps.push((evaluator.solver.start(std::slice::from_ref(&input))?, input));
        // Order matters only to a summand; otherwise one sum stands for all its arrangements.
        check_number_of_sums(heaps.len(), request.heaps, request.unordered || summand.is_none())?;
    }
    let sorted = request.unordered || summand.is_none();
    let mut count = empty(evaluator, summand.is_some());
    let mut chosen = vec![0; if heaps.is_empty() { return Ok(count) } else { request.heaps as usize }];
    loop {
        budget.check()?;
        let parts: Vec<Key> = chosen.iter().flat_map(|&at| heaps[at].0.iter().cloned()).collect();
        let outcome = evaluator.solver.verdict_of(&parts, Want::Outcome)?.outcome;
        count.add(outcome, if sorted && !request.unordered { arrangements(&chosen) } else { 1.into() });
        let sum = || Literal::tuple(chosen.iter().map(|&at| heaps[at].1.clone()));
        add_term(&mut count, outcome, summand.as_deref_mut(), sum, budget)?;
        let Some(place) = chosen.iter().rposition(|&at| at + 1 < heaps.len()) else { return Ok(count) };
        chosen[place] += 1;
        let reset = if sorted { chosen[place] } else { 0 };
        chosen[place + 1..].fill(reset);
    }
}

fn check_number_of_sums(inputs: usize, heaps: u64, sorted: bool) -> Result<()> {
    let growth = |at: u64| if sorted { (inputs as f64 + at as f64) / (at as f64 + 1.0) } else { inputs as f64 };
    if heaps <= MAX_HEAPS && (0..heaps).map(growth).product::<f64>() <= MAX_SUMS {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, format!("the limit is {MAX_SUMS:e} sums of at most {MAX_HEAPS} heaps"))
        .with_note("each sum must be searched, for `--sum` or because this game's sums are not the XOR of their parts"))
}

/// In how many orders a sorted choice can be written.
fn arrangements(chosen: &[usize]) -> BigInt {
    let runs = chosen.chunk_by(|a, b| a == b).flat_map(|run| 1..=run.len());
    (1_usize..).zip(runs).fold(1.into(), |ways: BigInt, (placed, repeats)| ways * placed / repeats)
}

fn empty(evaluator: &Evaluator, summed: bool) -> Count {
    let features = evaluator.solver.features();
    let sided = features.partisan && !features.scoring && evaluator.solver.first().is_none();
    Count { sum: summed.then(BigInt::default), ..Count::new(sided, Evidence::Searched) }
}

pub fn add_term(
    count: &mut Count,
    outcome: Outcome,
    summand: Option<&mut Expression>,
    input: impl FnOnce() -> Literal,
    budget: &Budget,
) -> Result<()> {
    let Some(summand) = summand.filter(|_| outcome == Outcome::Previous) else { return Ok(()) };
    let input = input();
    let at_input = |error: Error| error.with_note(format!("`--sum` was given the input {}", shortened(&input, 80)));
    *count.sum.get_or_insert_default() += match summand.evaluate(&input, budget).map_err(at_input)? {
        Literal::Bool(truth) => u8::from(truth).into(),
        term => term
            .to_big()
            .ok_or_else(|| at_input(Error::input(format!("{} is not an integer", shortened(&term, 80)))))?,
    };
    Ok(())
}
