//! Sequences that a small machine computes from the digits of `n`, highest first.
//!
//! Two strings of leading digits share a state when every ending that the table reaches gives both
//! the same value.

use std::sync::Arc;

use super::{Terms, known};
use crate::fit::Fit;
use crate::formula::{Automaton, Expr, Function, N, Op, Tally};

const MOST_STATES: usize = 200;

/// The fewest endings that two strings must agree on to share a state.
const LEAST_ENDINGS: usize = 8;

/// A way to write numbers: in a base, or over the Fibonacci numbers with no two ones together.
struct Numeration {
    /// From 1 to past 2^64.
    weights: Vec<u128>,
    radix: usize,
    fibonacci: bool,
}

pub fn fits(terms: &Terms) -> Vec<Fit> {
    let mut values = foldhash::HashSet::default();
    if known(terms).any(|(_, value)| values.insert(value) && values.len() > 32) || values.len() < 2 {
        return Vec::new();
    }
    let bases = [2, 3, 5, 6, 7, 10, 11, 12, 13, 14, 15].map(Numeration::base);
    bases.into_iter().chain([Numeration::fibonacci()]).filter_map(|numeration| numeration.fit(terms)).collect()
}

impl Numeration {
    fn base(radix: usize) -> Self {
        let weights = std::iter::successors(Some(1), |&weight| (weight <= 1 << 64).then(|| weight * radix as u128));
        Self { weights: weights.collect(), radix, fibonacci: false }
    }

    fn fibonacci() -> Self {
        let pairs = std::iter::successors(Some((1, 2)), |&(low, high)| (low <= 1 << 64).then_some((high, low + high)));
        Self { weights: pairs.map(|(low, _)| low).collect(), radix: 2, fibonacci: true }
    }

    /// Whether only a 0 can follow these digits.
    fn is_full(&self, digits: &[usize]) -> bool {
        self.fibonacci && digits.last() == Some(&1)
    }

    /// The terms at the numbers that have `places` more digits after `digits`, as far as they go.
    fn endings<'a>(&self, terms: &'a Terms, digits: &[usize], places: usize) -> &'a Terms {
        let first: u128 = digits.iter().rev().zip(&self.weights[places..]).map(|(&d, weight)| d as u128 * weight).sum();
        let count = self.weights[places.saturating_sub(self.is_full(digits).into())];
        let [first, end] = [first, first + count].map(|at| at.min(terms.len() as u128) as usize);
        &terms[first..end]
    }

    /// How many endings two strings agree on, or `None` if they differ on one.
    fn agreement(&self, terms: &Terms, new: &[usize], old: &[usize]) -> Option<usize> {
        let mut agreed = (self.is_full(new) == self.is_full(old)).then_some(0)?;
        for places in 0.. {
            let (ours, theirs) = (self.endings(terms, new, places), self.endings(terms, old, places));
            if ours.is_empty() {
                break;
            }
            for (a, b) in ours.iter().zip(theirs).filter_map(|(a, b)| a.zip(*b)) {
                agreed += (a == b).then_some(1)?;
            }
        }
        Some(agreed)
    }

    fn learn(&self, terms: &Terms) -> Option<Automaton> {
        let (mut states, mut next) = (vec![Vec::new()], vec![0]);
        while next.len() < states.len() * self.radix {
            let (state, digit) = (next.len() / self.radix, next.len() % self.radix);
            if digit == 1 && self.is_full(&states[state]) {
                next.push(0);
                continue;
            }
            let digits = [states[state].as_slice(), &[digit]].concat();
            let alike = |(at, old): (usize, &Vec<usize>)| Some((at, self.agreement(terms, &digits, old)?));
            match states.iter().enumerate().find_map(alike) {
                Some((same, agreed)) => next.push((agreed >= LEAST_ENDINGS).then_some(same)?),
                None => {
                    next.push((states.len() < MOST_STATES).then_some(states.len())?);
                    states.push(digits);
                }
            }
        }
        let value = |digits: &Vec<usize>| self.endings(terms, digits, 0).first().copied().flatten().unwrap_or(0).into();
        Some(Automaton {
            weights: self.weights.clone(),
            radix: self.radix,
            next,
            values: states.iter().map(value).collect(),
        })
    }

    fn fit(&self, terms: &Terms) -> Option<Fit> {
        let automaton = self.learn(terms)?;
        let next: Vec<i128> = automaton.next.iter().map(|&state| state as i128).collect();
        let (state, digits) = if self.fibonacci {
            (over_fibonacci(&next), "Zeckendorf digits".into())
        } else {
            (over_base(&next, self.radix as i128), format!("digits in base {}", self.radix))
        };
        let summary = format!("an automaton of {} states over the {digits}", automaton.values.len());
        Some(Fit::new(state.index_into(&automaton.values), summary).counted_by(Some(Tally::Automaton(automaton))))
    }
}

fn over_base(next: &[i128], radix: i128) -> Expr {
    let body = N.equals(0).select(0, (Expr::Recur(vec![N / radix]) * radix + N % radix).index_into(next));
    Expr::Call(Arc::new(Function { name: "state", parameters: &["n"], body }), vec![N])
}

/// Climbs to a Fibonacci number past `n`, then takes the digits on the way down.
fn over_fibonacci(next: &[i128]) -> Expr {
    let [weight, lower, state] = [1, 2, 3].map(Expr::Var);
    let digit = N.with(Op::AtLeast, weight.clone());
    let moved = (state.clone() * 2 + digit).index_into(next);
    let again = Expr::Recur(vec![N % weight.clone(), lower.clone(), weight.clone() - lower.clone(), moved]);
    let body = lower.clone().equals(0).select(state, again);
    let descend = Arc::new(Function { name: "descend", parameters: &["n", "weight", "lower", "state"], body });
    let done = Expr::Call(descend, vec![N, weight.clone(), lower.clone(), 0.into()]);
    let body = N.less(weight.clone()).select(done, Expr::Recur(vec![N, weight.clone() + lower, weight]));
    Expr::Call(
        Arc::new(Function { name: "climb", parameters: &["n", "weight", "lower"], body }),
        vec![N, 1.into(), 1.into()],
    )
}
