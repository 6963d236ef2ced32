//! Counts the sets of different inputs, each played as a sum: the placements of tokens on a graph, for one.

use std::collections::BTreeMap;

use grundy_core::{Inputs, Want, Work};
use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::convolution::{MAX_BITS, in_own_basis};
use super::{Count, numbers};
use crate::engine::Engine;
use crate::{Budget, Error, ErrorKind, Evidence, Outcome, Result};

pub fn count(engine: &mut Engine, inputs: Inputs, count: &mut Count, budget: &Budget) -> Result<Evidence> {
    let features = engine.solver()?.features();
    let unsuited = || {
        Error::input("`--subsets` needs inputs whose values add up: Grundy values, or partisan numbers")
            .with_note("`--heaps K` counts the sums of other games")
    };
    if features.misere || features.scoring {
        return Err(unsuited());
    }
    if features.partisan {
        let (steps, first) = (numbers::steps(engine, inputs, budget)?.ok_or_else(unsuited)?, engine.solver()?.first());
        by_total(&steps, budget, |total, ways| count.add(numbers::outcome(&total.into(), first), ways))?;
        return Ok(Evidence::Searched);
    }
    let (tally, evidence) = engine.tally(inputs, Want::Value)?;
    if !tally.decides_sums() {
        return Err(unsuited());
    }
    let all = power_of_two(tally.valued() + tally.offering_win)?;
    // Each XOR that the values span is reached equally often.
    let rank = in_own_basis(tally.stretches().flat_map(|(values, _)| values)).1;
    let losing = BigInt::one() << (tally.valued() - rank as u128);
    count.add(Outcome::Next, all - &losing);
    count.add(Outcome::Previous, losing);
    Ok(evidence)
}

fn power_of_two(exponent: u128) -> Result<BigInt> {
    if exponent > MAX_BITS {
        return Err(Error::new(ErrorKind::Limit, format!("`--subsets` takes at most {MAX_BITS} inputs")));
    }
    Ok(BigInt::one() << exponent)
}

/// Visits each total, and how many subsets have it, given how many inputs are worth each integer.
fn by_total(steps: &BTreeMap<BigInt, u64>, budget: &Budget, mut visit: impl FnMut(i64, BigInt)) -> Result<()> {
    let inputs: u64 = steps.values().sum();
    let span = steps.iter().map(|(step, &times)| step.abs() * times).sum::<BigInt>().to_u64();
    let span = span.filter(|&span| span <= numbers::MAX_TOTALS).ok_or_else(|| {
        Error::new(ErrorKind::Limit, "the totals of these numbers take too many different values to be counted")
    })?;
    let _room = budget.reserve(u128::from(span) * u128::from(inputs / 8 + 32))?;
    // A negative number is taken from the start, so that the choice is whether to add its size back.
    let (mut ways, mut least) = (vec![BigInt::one()], 0);
    for (step, &times) in steps {
        let (rise, is_negative) = (step.abs().to_usize().expect("it is within the span"), step.is_negative());
        for _ in 0..times {
            budget.spend(Work(inputs / 64 + 10) * ways.len() as u64)?;
            ways.resize(ways.len() + rise, BigInt::zero());
            for total in (rise..ways.len()).rev() {
                ways[total] = &ways[total] + &ways[total - rise];
            }
            least -= if is_negative { rise as i64 } else { 0 };
        }
    }
    (least..).zip(ways).for_each(|(total, ways)| visit(total, ways));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn totals_are_those_of_listing_the_subsets() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..100 {
            let numbers = Vec::from_iter((0..random.usize(..9)).map(|_| random.i64(-5..=5)));
            let (mut steps, mut listed, mut found) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
            numbers.iter().for_each(|&number| *steps.entry(number.into()).or_default() += 1);
            for subset in 0..1 << numbers.len() {
                let total: i64 = (0..).zip(&numbers).map(|(at, number)| (subset >> at & 1) * number).sum();
                *listed.entry(total).or_insert(BigInt::zero()) += 1;
            }
            by_total(&steps, &Budget::default(), |total, ways| found.extend([(total, ways)])).unwrap();
            found.retain(|_, ways| !ways.is_zero());
            assert_eq!(found, listed, "{numbers:?}");
        }
    }
}
