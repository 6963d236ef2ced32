//! Sequences whose runs, or rare values, lie at the values of a quadratic, as triangular numbers do.

use grundy_core::{Budget, Result};

use super::{Terms, corrected, runs};
use crate::fit::Fit;
use crate::formula::{Expr, N, Op, Unary};

/// The fewest second differences that must be equal.
const LEAST_SUPPORT: usize = 3;

pub fn fits(terms: &Terms, budget: &Budget) -> Result<Vec<Fit>> {
    let (starts, values) = runs::of(terms);
    let mut stepped = None;
    if let Some((rank, from)) = rank_among(&starts)
        && let Some(value) = runs::by_number(&values, budget)?
    {
        stepped = Some(Fit::new(corrected(&terms[..from], value.at(rank)), "thresholds at the values of a quadratic"));
    }
    let marked = runs::rare_value(terms).and_then(|([usual, rare], places)| {
        let (rank, from) = rank_among(&places)?;
        let body = rank.at(N).with(Op::Unequal, rank.at(N - 1)).select(rare, usual);
        Some(Fit::new(corrected(terms.get(..from + 1)?, body), "rare positions at the values of a quadratic"))
    });
    Ok(stepped.into_iter().chain(marked).collect())
}

/// How many of the points are at most `n`, and the `n` from which that holds.
fn rank_among(points: &[i128]) -> Option<(Expr, usize)> {
    let bends: Vec<i128> = points.windows(3).map(|three| three[0] + three[2] - 2 * three[1]).collect();
    let a = *bends.last().filter(|&&bend| bend > 0)?;
    let steady = bends.iter().rev().take_while(|&&bend| bend == a).count();
    (steady >= LEAST_SUPPORT && 2 * steady >= bends.len()).then_some(())?;
    // Point number i, from 1, is (a i² + b i + c) / 2.
    let (first, i) = (bends.len() - steady, (bends.len() - steady + 1) as i128);
    let b = 2 * (points[first + 1] - points[first]) - a * (2 * i + 1);
    let c = 2 * points[first] - a * i * i - b * i;
    let (slope, offset) = (8 * a, b * b - 4 * a * c);
    let divides = |by: &i128| [slope, offset].iter().all(|x| x % (by * by) == 0) && b % by == 0 && 2 * a % by == 0;
    let common = (1..=slope.isqrt()).rfind(divides)?;
    let root = (N * (slope / common / common) + offset / common / common).apply(Unary::Isqrt);
    Some(((root - b / common) / (2 * a / common), points[first].try_into().ok()?))
}
