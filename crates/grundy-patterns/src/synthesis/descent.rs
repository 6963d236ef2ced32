//! How the value at a point repeats the value at a smaller one: by a period in the parameters, or by a
//! step that shrinks one coordinate by a fraction.

use super::bits::Bits;
use super::{Grid, Row, Task, point};
use crate::formula::{Evaluator, Expr, Op};

/// Expressions `n % period`, where the period is linear in the other integers and nearly always holds.
pub fn phases(task: &Task, grid: &Grid) -> Vec<Expr> {
    let (count, mut evaluator) = (task.kinds.len(), Evaluator::quick());
    let rows = || task.rows.iter().rev().step_by(task.rows.len() / 1500 + 1);
    let along = |axis: usize| {
        let others: Vec<Expr> = (0..count).filter(|&other| other != axis).map(Expr::Var).collect();
        let holds = |period: &Expr| {
            let (mut tried, mut failed) = (0, 0);
            for &(arguments, value) in rows() {
                let (at, period) = (point(arguments)?, evaluator.value(period, arguments).ok()?);
                let earlier = grid.moved(&at, axis, at[axis] - period).filter(|_| period > 0 && at[axis] >= 2 * period);
                tried += usize::from(earlier.is_some() && value != 0);
                failed += usize::from(earlier.is_some_and(|earlier| earlier != value));
                (failed <= 4 + tried / 30).then_some(())?;
            }
            (tried >= 20).then_some(())
        };
        let mut holds = holds;
        linear_forms(&others).into_iter().find(|period| holds(period).is_some()).map(|period| Expr::Var(axis) % period)
    };
    if (2..=4).contains(&count) { (0..count).filter_map(along).collect() } else { Vec::new() }
}

/// The sums of the terms with small coefficients and a small constant, the least first.
fn linear_forms(terms: &[Expr]) -> Vec<Expr> {
    let mut sums = vec![(0, Expr::Int(0))];
    for term in terms {
        let with =
            |(size, sum): (i128, Expr)| (0..=2).map(move |times| (size + times, sum.clone() + term.clone() * times));
        sums = sums.into_iter().flat_map(with).collect();
    }
    sums.sort_by_key(|&(size, _)| size);
    sums.into_iter().skip(1).flat_map(|(_, sum)| [0, 1, 2, -1, 3].map(|constant| sum.clone() + constant)).collect()
}

/// Calls of the formula itself with one integer shrunk by a fraction, each with the rows it is right on.
pub fn steps(task: &Task, grid: &Grid, shown: &[Row]) -> Vec<(Expr, Bits)> {
    let (count, mut evaluator) = (task.kinds.len(), Evaluator::quick());
    let mut steps = Vec::new();
    for axis in (0..count).filter(|_| count <= 2) {
        let n = || Expr::Var(axis);
        let parameters = (0..count).filter(|&other| other != axis).flat_map(|at| [Expr::Var(at), Expr::Var(at) + 1]);
        for divisor in parameters.chain((2..=if count == 1 { 12 } else { 3 }).map(Expr::Int)) {
            let part = n() / divisor;
            for smaller in [part.clone(), n() - part.clone(), n() - part - 1] {
                let right = Bits::of(shown.len(), |row| {
                    let (arguments, value) = shown[row];
                    let (at, to) = (point(arguments).unwrap_or_default(), evaluator.value(&smaller, arguments));
                    to.is_ok_and(|to| to < at[axis] && grid.moved(&at, axis, to) == Some(value))
                });
                let argument = |at| if at == axis { smaller.clone() } else { Expr::Var(at) };
                steps.push((Expr::Recur((0..count).map(argument).collect()), right));
            }
        }
    }
    steps
}

/// The same formula, taking at once all the equal steps of a descent that only a multiple can end.
///
/// From `n` to `n - n / k - 1`, the stride stays the same until `n / k` falls, so the square root of `n`
/// jumps are enough, where a large `k` would take `k log n` steps.
pub fn hastened(body: Expr) -> Expr {
    let Expr::If(test, then, otherwise) = &body else { return body };
    for (axis, other) in [(0, 1), (1, 0)] {
        for k in [Expr::Var(other), Expr::Var(other) + 1] {
            let n = || Expr::Var(axis);
            let to = |smaller: Expr| {
                Expr::Recur(if axis == 0 { vec![smaller, Expr::Var(1)] } else { vec![Expr::Var(0), smaller] })
            };
            let (quotient, rest) = (n() / k.clone(), n() % k.clone());
            let (step, ends) = (to(n() - quotient.clone() - 1), rest.clone().equals(0));
            let last = match (&**test, &**then, &**otherwise) {
                (test, last, again) if *test == ends && *again == step => last,
                (test, again, last) if *test == rest.clone().with(Op::Unequal, 0) && *again == step => last,
                _ => continue,
            };
            let stride = quotient.clone() + 1;
            return ends.select(last.clone(), to(n() - (rest + quotient) / stride.clone() * stride));
        }
    }
    body
}
