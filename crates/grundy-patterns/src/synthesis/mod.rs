//! Builds a formula for inputs of any shape out of features of the input.
//!
//! Features ([`leaves`]) are combined into all small expressions, with those of equal values merged
//! ([`pool`]). The answer is then sought as one of them, as a function of one of them ([`direct`]), or
//! as a short list of cases ([`cases`]). All this sees a few hundred rows; a formula that fails on the
//! others brings its failures into the next attempt.

mod bits;
mod cases;
mod descent;
mod direct;
mod leaves;
mod pool;
mod views;

use foldhash::HashMap;
use grundy_core::{Budget, Result};

use self::pool::Pool;
use crate::fit::{Fit, by_cost};
use crate::formula::{Evaluator, Expr, Kind, Value};

/// The classes that [`fits`] looks through, for telling users.
pub const CLASSES: [&str; 2] = [
    "expressions and short lists of cases over the parameters, their digits, primes and quadratic irrationals",
    "sums, XORs, extremes and counts over views of the items",
];

/// How many rows the first attempt sees.
const SHOWN: usize = 704;

/// How many failures each later attempt adds.
const ADDED: usize = 64;

/// The arguments of an input, and its value.
pub type Row<'a> = (&'a [Value], i128);

/// How large a space to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// One small expression.
    Glance,
    /// Cases over small expressions.
    Modest,
    /// Cases over larger ones.
    Thorough,
}

/// What the rules suggest building on.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Integers that occur in the rules.
    pub constants: Vec<i128>,
    /// The Grundy value of one item of a list, in terms of the item or its index.
    pub item_values: Vec<Expr>,
}

/// Rows to explain, smallest first.
pub struct Task<'a> {
    pub kinds: &'a [Kind],
    pub rows: &'a [Row<'a>],
    pub hints: &'a Hints,
}

/// The values of rows whose arguments are all integers, by those integers.
pub struct Grid(HashMap<Vec<i128>, i128>);

impl Grid {
    pub fn of(rows: &[Row]) -> Option<Self> {
        rows.iter().map(|&(arguments, value)| Some((point(arguments)?, value))).collect::<Option<_>>().map(Self)
    }

    /// The value at `point` with one coordinate replaced.
    pub fn moved(&self, point: &[i128], axis: usize, to: i128) -> Option<i128> {
        let mut moved = point.to_vec();
        moved[axis] = to;
        self.0.get(&moved).copied()
    }
}

/// The arguments, if they are all integers.
pub fn point(arguments: &[Value]) -> Option<Vec<i128>> {
    arguments.iter().map(Value::int).collect()
}

/// Formulas that fit every row, simplest first.
pub fn fits(task: &Task, effort: Effort, budget: &Budget) -> Result<Vec<Fit>> {
    let (mut shown, mut evaluator) = (first_shown(task.rows), Evaluator::quick().with_sieve(1 << 16));
    let (grid, most) = (Grid::of(task.rows), most_cost(task.rows));
    let keys = grid.as_ref().filter(|_| effort > Effort::Glance).map_or(Vec::new(), |grid| descent::phases(task, grid));
    for _ in 0..if effort == Effort::Thorough { 3 } else { 4 } {
        let Some(mut pool) = Pool::new(&shown, budget)? else { break };
        leaves::add(&mut pool, task, &keys, effort, budget)?;
        pool.combine(effort, budget)?;
        let mut found = direct::fits(&pool, task, effort, budget)?;
        if effort > Effort::Glance && found.iter().all(|fit| fit.body.cost() > 7) {
            let steps = grid.as_ref().map_or(Vec::new(), |grid| descent::steps(task, grid, &shown));
            found.extend(cases::fits(&pool, task, steps, effort, budget)?);
        }
        found.retain(|fit| fit.body.cost() <= most);
        let (mut right, mut failures) = (Vec::new(), Vec::new());
        for fit in by_cost(found) {
            budget.check()?;
            let fails = |&&(arguments, value): &&Row| evaluator.value(&fit.body, arguments) != Ok(value);
            let failed: Vec<Row> = task.rows.iter().filter(fails).take(ADDED / 4).copied().collect();
            if failed.is_empty() {
                right.push(Fit { body: descent::hastened(fit.body.clone()), ..fit });
            }
            failures.extend(failed.into_iter().filter(|row| !shown.contains(row)));
        }
        if !right.is_empty() || failures.is_empty() {
            return Ok(right);
        }
        shown.extend(failures.into_iter().take(ADDED));
    }
    Ok(Vec::new())
}

/// The smallest rows, then others at random, as many with value 0 as without where there are that many.
fn first_shown<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let (smallest, rest) = rows.split_at(rows.len().min(SHOWN / 2));
    let (mut zeros, mut others): (Vec<Row>, Vec<Row>) = rest.iter().partition(|&&(_, value)| value == 0);
    let mut random = fastrand::Rng::with_seed(4);
    random.shuffle(&mut zeros);
    random.shuffle(&mut others);
    zeros.truncate((SHOWN / 4).max((SHOWN / 2).saturating_sub(others.len())));
    others.truncate(SHOWN / 2 - zeros.len());
    let mut shown = [smallest, &zeros, &others].concat();
    // Scans stop at the first word that disagrees, so every word should hold rows of every size.
    random.shuffle(&mut shown);
    shown
}

/// The cost past which a formula says too little more than the rows do: a symbol is worth about four bits.
fn most_cost(rows: &[Row]) -> usize {
    let mut counts = std::collections::BTreeMap::<i128, f64>::new();
    rows.iter().for_each(|&(_, value)| *counts.entry(value).or_default() += 1.0);
    let bits: f64 = counts.values().map(|count| count * (rows.len() as f64 / count).log2()).sum();
    (bits / 4.0) as usize + 3
}
