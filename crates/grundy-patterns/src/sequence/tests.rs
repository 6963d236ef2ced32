//! Sequences of every class, with random constants, must be continued to 10^18 and counted.

use std::collections::BTreeMap;

use fastrand::Rng;
use grundy_core::Budget;

use super::{fits, misses};
use crate::formula::Evaluator;
use crate::guess_sequence;

pub type Example = Box<dyn Fn(i128) -> i128>;

fn digit_sum(n: i128, base: i128) -> i128 {
    if n == 0 { 0 } else { n % base + digit_sum(n / base, base) }
}

fn fibonacci() -> impl Iterator<Item = i128> {
    std::iter::successors(Some((1, 2)), |&(low, high)| Some((high, low + high))).map(|(low, _)| low).take(90)
}

fn zeckendorf_ones(n: i128) -> i128 {
    fibonacci().take_while(|&weight| weight <= n).last().map_or(0, |weight| 1 + zeckendorf_ones(n - weight))
}

/// One sequence of each class.
pub fn examples(seed: u64) -> Vec<Example> {
    let mut random = Rng::with_seed(seed);
    let [head, cycle] =
        [0..30, 2..40].map(|lengths| (0..random.usize(lengths)).map(|_| random.i128(0..6)).collect::<Vec<_>>());
    let (period, saltus, base, width) = (cycle.len() as i128, random.i128(1..9), random.i128(2..4), random.i128(1..4));
    let repeating = cycle.clone();
    vec![
        Box::new(move |n| head.get(n.min(99) as usize).copied().unwrap_or(repeating[(n % period) as usize])),
        Box::new(move |n| cycle[(n % period) as usize] + n / period * saltus),
        Box::new(move |n| if n % (base + 1) == 1 { n / (base + 1) * saltus } else { n % (base + 1) }),
        Box::new(move |n| saltus * digit_sum(n, base) + width),
        Box::new(move |n| i128::from(n & (n >> width) == 0)),
        Box::new(move |n| zeckendorf_ones(n) % base),
        Box::new(move |n| (fibonacci().all(|losing| losing * width != n)).into()),
        Box::new(move |n| i128::from((n + 1).ilog2()) % (base + 1) + saltus),
        Box::new(move |n| (1..).take_while(|&power| width * 2_i128.pow(power) <= n).count() as i128 % 2),
        Box::new(move |n| ((8 * (n / width) + 1).isqrt() - 1) / 2),
        Box::new(move |n| n + (n * n * base).isqrt()),
    ]
}

fn terms_of(example: &Example, count: i128) -> Vec<Option<i64>> {
    (0..count).map(|at| example(at).try_into().ok()).collect()
}

#[test]
fn every_class_is_continued_far_past_its_terms() {
    let (budget, mut random) = (Budget::default(), Rng::with_seed(5));
    for seed in 0..4 {
        for (class, example) in examples(seed).iter().enumerate() {
            let pattern = guess_sequence(0, &terms_of(example, 1500), &budget).unwrap().pattern;
            let formula = pattern.unwrap_or_else(|| panic!("class {class} with seed {seed}")).formula;
            for at in (8..60).map(|bits| random.i128(0..1 << bits)).chain(fibonacci().take(85)) {
                assert_eq!(formula.value_at(at, &budget).unwrap(), example(at), "{} at {at}", formula.mathematics());
            }
        }
    }
}

#[test]
fn tallies_match_evaluating_each_input() {
    let (budget, mut random, mut evaluator, mut counted) =
        (Budget::default(), Rng::with_seed(6), Evaluator::quick(), 0);
    for terms in (0..4).flat_map(examples).map(|example| terms_of(&example, 1000)) {
        for fit in fits(&terms, &budget).unwrap() {
            let Some(tally) = fit.tally.filter(|_| misses(&fit.body, &terms, &mut evaluator).next().is_none()) else {
                continue;
            };
            for from in [0, random.u64(..5000), random.u64(..1 << 60)] {
                let mut counts = BTreeMap::new();
                (from..=from + 300)
                    .for_each(|at| *counts.entry(evaluator.at(&fit.body, at.into()).unwrap()).or_insert(0) += 1);
                assert_eq!(tally.between(from, from + 300).unwrap(), Vec::from_iter(counts), "{}", fit.summary);
            }
            counted += 1;
        }
    }
    assert!(counted >= 24, "{counted}");
}

#[test]
fn rare_values_are_not_taken_to_end_soon_after_the_last() {
    let rare = [1, 2, 4, 7, 10, 20, 23, 26, 50, 53, 270, 273, 276, 282];
    let found = |count: i64| {
        let terms: Vec<_> = (0..count).map(|at| Some((!rare.contains(&at)).into())).collect();
        guess_sequence(0, &terms, &Budget::default()).unwrap().pattern.map(|pattern| pattern.formula.summary)
    };
    assert_eq!((found(1500), found(6000)), (None, Some("constant from 283".into())));
}

#[test]
fn noise_has_no_pattern() {
    let mut random = Rng::with_seed(7);
    for (count, values, rarity) in [(30, 2, 1), (40, 9, 1), (300, 2, 1), (600, 2, 20), (200, 4, 3)] {
        let terms: Vec<_> =
            (0..count).map(|_| Some(if random.u8(..rarity) == 0 { random.i64(0..values) } else { 0 })).collect();
        let found = guess_sequence(0, &terms, &Budget::default()).unwrap().pattern;
        assert_eq!(found.map(|pattern| pattern.formula.mathematics()), None, "{terms:?}");
    }
}
