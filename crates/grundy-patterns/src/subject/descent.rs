//! Follows a recurrence down a tree, to the branch whose loss gives the root a wanted value.

use foldhash::HashSet;
use grundy_core::{Budget, Work};

use crate::formula::library::graphs::bottom_up;
use crate::formula::library::lists::gathered;
use crate::formula::{Evaluator, Expr, List, Value};

/// The work of one child, each time that its parent is valued.
const CHILD: Work = Work(20);

/// The vertex that the move has to do with, and its parent, if the recurrence in `formula` leads to one.
///
/// A Grundy value can be lowered to any smaller one, so at each vertex the first child that can help will do.
pub fn branch_to_cut(formula: &Expr, arguments: &[Value], wanted: i128, budget: &Budget) -> Option<(usize, usize)> {
    let ((graph, step), mut evaluator) = (formula.recurrence()?, Evaluator::patient(budget));
    let children = evaluator.rows(graph, arguments).ok()?;
    let values = evaluator.items(&List::Upward(graph.clone(), step.clone()), arguments, &[]).ok()?;
    let root = *bottom_up(&children).last()?;
    let (mut vertex, mut parent, mut wanted) = (root, root, wanted);
    'down: loop {
        let (mut given, mut tried) = (gathered(&values, &children[vertex]), HashSet::default());
        let mut suits = |given: &[i128]| {
            budget.spend(CHILD * (given.len() as u64 + 1)).ok()?;
            Some(evaluator.at_vertex(step, arguments, vertex, given) == Ok(wanted))
        };
        for (at, child) in children[vertex].iter().map(|&child| child as usize).enumerate() {
            if !tried.insert(values[child]) {
                continue;
            }
            if suits(&[&given[..at], &given[at + 1..]].concat())? {
                return Some((child, vertex));
            }
            for lower in likely_values(values[child], values[vertex], wanted) {
                given[at] = lower;
                if suits(&given)? {
                    (vertex, parent, wanted) = (child, vertex, lower);
                    continue 'down;
                }
            }
            given[at] = values[child];
        }
        return Some((vertex, parent));
    }
}

/// The values below `child` that may take its parent from `own` to `wanted`, through an XOR, a sum or an extreme,
/// with or without a step of 1 before and after it.
fn likely_values(child: i128, own: i128, wanted: i128) -> impl Iterator<Item = i128> {
    let by_xor = [(1, 0), (0, 1), (0, 0), (1, 1)].map(|(before, after)| {
        let change = own.checked_sub(after)? ^ wanted.checked_sub(after)?;
        (child.checked_add(before)? ^ change).checked_sub(before)
    });
    let by_sum = wanted.checked_sub(own).and_then(|change| child.checked_add(change));
    let others = [by_sum, Some(wanted), wanted.checked_sub(1)];
    by_xor.into_iter().chain(others).flatten().filter(move |lower| (0..child).contains(lower))
}
