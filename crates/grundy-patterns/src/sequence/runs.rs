//! Sequences made of ever longer constant runs, or of one value with ever rarer exceptions.

use grundy_core::{Budget, Result};

use super::growth::{self, END};
use super::{Terms, after_head, known, periodic};
use crate::fit::Fit;
use crate::formula::{Evaluator, Expr, N, Tally};

pub fn fits(terms: &Terms, budget: &Budget) -> Result<Vec<Fit>> {
    let (starts, values) = of(terms);
    if !are_long(&starts, terms) {
        return Ok(Vec::new());
    }
    let stepped = by_number(&values, budget)?.and_then(|value| continued(&starts, &value));
    Ok([scaled(terms, &starts), marked(terms), stepped].into_iter().flatten().collect())
}

/// Where each run but the first begins, and the value of each.
pub fn of(terms: &Terms) -> (Vec<i128>, Vec<i128>) {
    let (mut starts, mut values) = (Vec::new(), Vec::new());
    for (at, value) in known(terms) {
        if values.last() != Some(&value) {
            starts.extend(values.last().map(|_| at as i128));
            values.push(value);
        }
    }
    (starts, values)
}

/// Whether there are as few runs as when their lengths grow exponentially.
pub fn are_long(starts: &[i128], terms: &Terms) -> bool {
    let late = starts.iter().filter(|&&start| 2 * start >= terms.len() as i128).count();
    !starts.is_empty() && late <= 32.min(terms.len() / 8)
}

/// The function with these runs, as far as `limit`.
pub fn listed(starts: Vec<i128>, values: Vec<i128>, limit: i128, summary: &str) -> Fit {
    let body = if starts.len() <= 8 {
        let case = |rest, (&end, &value): (&i128, &i128)| N.less(end).select(value, rest);
        starts.iter().zip(&values).rev().fold(values[starts.len()].into(), case)
    } else {
        Expr::Rank(starts.as_slice().into(), N.into()).index_into(&values)
    };
    Fit { limit: Some(limit), ..Fit::new(body, summary).counted_by(Some(Tally::Runs { starts, values })) }
}

/// The two values of a sequence that has only two, the usual one first, and where the other occurs.
pub fn rare_value(terms: &Terms) -> Option<([i128; 2], Vec<i128>)> {
    let (_, first) = known(terms).next()?;
    let (_, second) = known(terms).find(|&(_, value)| value != first)?;
    known(terms).all(|(_, value)| value == first || value == second).then_some(())?;
    let places = |wanted| known(terms).filter(move |&(_, value)| value == wanted).map(|(at, _)| at as i128);
    let pair = if places(first).count() > places(second).count() { [first, second] } else { [second, first] };
    Some((pair, places(pair[1]).collect()))
}

/// Tries `g(n) = g(n / ratio)`.
fn scaled(terms: &Terms, starts: &[i128]) -> Option<Fit> {
    let last = usize::try_from(*starts.last()?).ok()?;
    let ratios = starts.iter().rev().skip(1).map(|&start| start as usize).filter(|&start| last.is_multiple_of(start));
    ratios.map(|start| last / start).find_map(|ratio| {
        let head = known(terms).rfind(|&(at, _)| terms[at] != terms[at / ratio]).map_or(1, |(at, _)| at + 1);
        (head <= 200 && head * ratio <= terms.len()).then_some(())?;
        let body = after_head(&terms[..head], Expr::Recur(vec![N / ratio as i128]));
        let (mut starts, mut values) = of(&terms[..head * ratio]);
        let mut at = starts.partition_point(|&start| start < head as i128);
        while let Some(next) = starts.get(at).map(|start| start * ratio as i128).filter(|&next| next <= 1 << 64) {
            starts.push(next);
            values.push(values[at + 1]);
            at += 1;
        }
        let summary = format!("runs that repeat at {ratio} times the size");
        Some(Fit::new(body, summary).counted_by(Some(Tally::Runs { starts, values })))
    })
}

/// Tries a recurrence among the positions of the rarer of two values.
fn marked(terms: &Terms) -> Option<Fit> {
    let ([usual, rare], places) = rare_value(terms)?;
    let places = growth::continued(&places)?;
    let starts: Vec<i128> = places.iter().flat_map(|&place| [place, place + 1]).collect();
    let values = [usual, rare].into_iter().cycle().take(starts.len() + 1).collect();
    let fit = Fit::new(N.among(&places).select(rare, usual), "rare positions that follow a recurrence");
    Some(Fit { limit: Some(END), ..fit.counted_by(Some(Tally::Runs { starts, values })) })
}

/// The value of a run as a function of its number, if the values are periodic.
pub fn by_number(values: &[i128], budget: &Budget) -> Result<Option<Expr>> {
    let terms: Vec<Option<i64>> = values.iter().map(|&value| value.try_into().ok()).collect();
    Ok(periodic::find(&terms, budget)?.map(|fit| fit.body))
}

/// Tries a recurrence among the starts of the runs.
fn continued(starts: &[i128], value: &Expr) -> Option<Fit> {
    let (starts, mut evaluator) = (growth::continued(starts)?, Evaluator::quick());
    let values = (0..=starts.len() as i128).map(|run| evaluator.at(value, run).ok()).collect::<Option<_>>()?;
    let body = value.at(Expr::Rank(starts.as_slice().into(), N.into()));
    Some(Fit { body, ..listed(starts, values, END, "thresholds that follow a recurrence") })
}
