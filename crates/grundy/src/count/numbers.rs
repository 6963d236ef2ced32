//! Counts sums in a partisan game whose inputs are all worth numbers, which simply add.

use std::collections::{BTreeMap, VecDeque};

use grundy_core::{Inputs, Work};
use num_bigint::BigInt;
use num_traits::{Pow, ToPrimitive};

use super::Count;
use crate::engine::Engine;
use crate::{Budget, Error, ErrorKind, Evidence, Outcome, Result, Side};

/// The most steps of the finest fraction between the least sum and the greatest.
pub const MAX_TOTALS: u64 = 1 << 26;

/// How many valid inputs are worth each multiple of their finest fraction, unless some input is not worth a number.
pub fn steps(engine: &mut Engine, mut inputs: Inputs, budget: &Budget) -> Result<Option<BTreeMap<BigInt, u64>>> {
    let mut numbers = BTreeMap::new();
    while let Some(input) = inputs.next_valid(engine.solver()?.rules(), budget)? {
        let Some(number) = engine.value(&[input])?.and_then(|value| value.number()) else { return Ok(None) };
        *numbers.entry(number).or_insert(0_u64) += 1;
    }
    let unit = numbers.keys().map(|number| number.denominator()).max().unwrap_or_default();
    Ok(Some(
        numbers.into_iter().map(|(number, times)| (number.numerator() * &unit / number.denominator(), times)).collect(),
    ))
}

/// Who wins a sum of numbers with this total.
pub fn outcome(total: &BigInt, first: Option<Side>) -> Outcome {
    let outcome = match total.cmp(&BigInt::ZERO) {
        std::cmp::Ordering::Less => Outcome::Right,
        std::cmp::Ordering::Equal => Outcome::Previous,
        std::cmp::Ordering::Greater => Outcome::Left,
    };
    first.map_or(outcome, |first| outcome.when_starting(first))
}

/// Counts the sums of `heaps` inputs by the sign of their total, unless some input is not worth a number.
pub fn sums(
    engine: &mut Engine,
    inputs: Inputs,
    heaps: u64,
    count: &mut Count,
    budget: &Budget,
) -> Result<Option<Evidence>> {
    let steps = steps(engine, inputs, budget)?.unwrap_or_default();
    let Some((lowest, _)) = steps.first_key_value() else { return Ok(None) };
    let term = |(step, &times): (&BigInt, &u64)| {
        Some(((step - lowest).to_u64().filter(|rise| rise.saturating_mul(heaps) <= MAX_TOTALS)?, times))
    };
    let Some(terms) = steps.iter().map(term).collect::<Option<Vec<_>>>() else { return Ok(None) };
    let (least, first) = (lowest * heaps, engine.solver()?.first());
    power(&terms, heaps, budget, |rise, ways| count.add(outcome(&(&least + rise), first), ways.clone()))?;
    Ok(Some(Evidence::Searched))
}

/// Visits each degree and coefficient of a polynomial's power, by J. C. P. Miller's recurrence.
/// `terms` are the degrees from 0 upwards that occur, each with its coefficient.
fn power(terms: &[(u64, u64)], exponent: u64, budget: &Budget, mut visit: impl FnMut(u64, &BigInt)) -> Result<()> {
    let (constant, degree) = (terms[0].1, terms[terms.len() - 1].0);
    let bits = u128::from(exponent) * u128::from(terms.iter().map(|&(_, ways)| ways).sum::<u64>().ilog2() + 1);
    if bits > super::convolution::MAX_BITS {
        return Err(Error::new(
            ErrorKind::Limit,
            "sums of numbers are counted exactly, which needs over a million digits",
        ));
    }
    let _room = budget.reserve(u128::from(degree) * (bits / 8 + 32))?;
    // The last `degree` coefficients, the latest first.
    let mut recent = VecDeque::from([BigInt::from(constant).pow(exponent)]);
    visit(0, &recent[0]);
    for next in 1..=degree * exponent {
        budget.spend(Work(bits as u64 / 32 + 50) * terms.len() as u64)?;
        let share = |&(rise, ways): &(u64, u64)| {
            let weight = i128::from(exponent + 1) * i128::from(rise) - i128::from(next);
            Some(recent.get(rise as usize - 1)? * (weight * i128::from(ways)))
        };
        let coefficient =
            terms[1..].iter().filter_map(share).sum::<BigInt>() / (u128::from(next) * u128::from(constant));
        visit(next, &coefficient);
        recent.push_front(coefficient);
        recent.truncate(degree as usize);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_is_a_repeated_product() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let mut terms = Vec::from_iter((0..6).map(|degree| (degree, random.u64(1..5))));
            terms.retain(|&(degree, _)| degree == 0 || random.bool());
            let (exponent, mut product) = (random.u64(1..6), BTreeMap::from([(0, 1)]));
            for _ in 0..exponent {
                for (degree, ways) in std::mem::take(&mut product) {
                    terms.iter().for_each(|&(rise, times)| *product.entry(degree + rise).or_default() += ways * times);
                }
            }
            let mut found = BTreeMap::new();
            let visit = |degree, ways: &BigInt| found.extend([(degree, ways.to_u64().unwrap())]);
            power(&terms, exponent, &Budget::default(), visit).unwrap();
            found.retain(|_, ways| *ways > 0);
            assert_eq!(found, product, "{terms:?} {exponent}");
        }
    }
}
