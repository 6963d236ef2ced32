//! The features of lists: a view of the items, a selection, a map over them, and an aggregate.

use grundy_core::{Budget, Flow};

use super::Task;
use super::leaves::LAST;
use super::pool::Pool;
use crate::formula::{Aggregate, Evaluator, Expr, Kind, Lines, List, Op, Unary, View, nearest_item};

/// A list, with its items in each row.
type Column = (List, Vec<Vec<i128>>);

pub fn add(pool: &mut Pool, task: &Task, integers: &[Expr], budget: &Budget) -> Flow {
    let mut evaluator = Evaluator::quick();
    let mut seen = foldhash::HashSet::default();
    let mut column = |list: List, pool: &Pool| -> Option<Column> {
        let items: Vec<_> = pool.rows.iter().map(|(row, _)| evaluator.items(&list, row).ok()).collect::<Option<_>>()?;
        seen.insert(items.clone()).then_some((list, items))
    };
    let parameters = if integers.len() == task.kinds.len() { &[] } else { integers };
    let sources = sources(task.kinds, integers);
    for (source, rank) in &sources {
        let Some(own) = column(source.clone(), pool) else { continue };
        aggregate(pool, &own, *rank);
        inspect(pool, &own, *rank, parameters);
    }
    for body in task.hints.item_values.iter().filter(|_| !sources.is_empty()) {
        if let Some(valued) = column(sources[0].0.clone().map(body.clone()), pool) {
            aggregate(pool, &valued, 2);
        }
    }
    let maps = maps(task, parameters);
    for (source, _) in sources.into_iter().filter(|&(_, rank)| rank < LAST) {
        for (view, ordered) in views(source) {
            for (depth, selected) in selections(view, ordered).into_iter().enumerate() {
                let usable = if depth == 0 { maps.len() } else { maps.len().min(task.hints.item_values.len() + 7) };
                for body in &maps[..usable] {
                    budget.check()?;
                    if let Some(mapped) = column(selected.clone().map(body.clone()), pool) {
                        aggregate(pool, &mapped, if mapped.0.cost() <= 2 { 4 } else { LAST });
                    }
                }
            }
        }
    }
    Ok(())
}

/// The lists in an input, each with the rank of its plainest features.
fn sources(kinds: &[Kind], integers: &[Expr]) -> Vec<(List, usize)> {
    let mut sources = Vec::new();
    for (at, kind) in kinds.iter().enumerate() {
        if kind.is_list() {
            sources.push((List::Var(at), 1));
        } else if *kind == Kind::Grid {
            sources.push((List::Cells(at), 2));
            sources.extend([Aggregate::Spread, Aggregate::Sum].map(|how| (List::Lines(Lines::Rows, how, at), 3)));
            for lines in [Lines::Rows, Lines::Columns, Lines::Antidiagonals, Lines::Diagonals] {
                let hows = [Aggregate::Xor, Aggregate::Sum, Aggregate::Min, Aggregate::Max];
                sources.extend(hows.map(|how| (List::Lines(lines, how, at), LAST)));
            }
        }
    }
    if integers.len() >= 3 && sources.is_empty() {
        sources.push((List::Of(integers.to_vec()), 3));
    }
    sources
}

/// The ways to look at a list, each with whether its order may matter.
fn views(list: List) -> Vec<(List, bool)> {
    let sorted = list.clone().view(View::Sorted);
    let mut views = vec![(list.clone(), true), (list.clone().view(View::Gaps), true), (sorted.clone(), true)];
    views.push((sorted.view(View::Gaps), true));
    views.extend([View::Counts, View::Distinct, View::BitCounts].map(|view| (list.clone().view(view), false)));
    views
}

fn selections(list: List, ordered: bool) -> Vec<List> {
    let mut selections = vec![list.clone()];
    if ordered {
        let reversed = list.clone().view(View::Reversed);
        selections.push(reversed.clone());
        for from in [list, reversed] {
            selections
                .extend([(0, 2), (1, 2), (1, 1)].map(|(start, step)| from.clone().view(View::Stride(start, step))));
        }
    }
    selections
}

/// The functions of an item, the likeliest first.
fn maps(task: &Task, parameters: &[Expr]) -> Vec<Expr> {
    let x = || Expr::Item;
    let mut maps = vec![x(), x() - 1, x() % 2];
    maps.extend(task.hints.item_values.iter().cloned());
    let named = task.hints.constants.iter().filter(|constant| (2..100).contains(*constant)).take(3);
    let moduli: Vec<Expr> = parameters.iter().cloned().chain(named.map(|&constant| constant.into())).collect();
    maps.extend(moduli.iter().flat_map(|modulus| [x() % (modulus.clone() + 1), (x() - 1) % (modulus.clone() + 1)]));
    maps.extend([x() % 3, x() % 4, x() / 2, x() - Expr::Index, x() + 1, x().apply(Unary::LowBit)]);
    maps.extend([x().with(Op::Greater, 1), x() % 2 * Expr::Index, x() % 2 * (Expr::Index + 1)]);
    maps.extend(moduli.into_iter().flat_map(|modulus| [x() % modulus.clone(), x() / modulus]));
    maps
}

fn aggregate(pool: &mut Pool, (list, items): &Column, rank: usize) {
    use Aggregate::{Alternating, Gcd, LeadingZeros, Len, Max, Min, Spread, Sum, Xor};
    let plain = [Len, Sum, Xor, Max, Min].map(|how| (how, rank));
    for (how, rank) in plain.into_iter().chain([Spread, Alternating, LeadingZeros, Gcd].map(|how| (how, rank + 2))) {
        if how != Gcd || rank < LAST {
            pool.offer(rank, list.clone().fold(how), items.iter().map(|items| how.apply(items)));
        }
    }
}

/// Adds single items, and how often telling values occur.
fn inspect(pool: &mut Pool, (list, items): &Column, rank: usize, parameters: &[Expr]) {
    for index in [0, -1, 1, -2] {
        let rank = rank + usize::from(index == 1 || index == -2);
        pool.offer(rank, list.clone().item(index), items.iter().map(|items| Some(nearest_item(items, index))));
    }
    let mut letters: Vec<i128> = items.iter().flatten().copied().filter(|&item| item > 9).collect();
    letters.sort_unstable();
    letters.dedup();
    letters.truncate(if letters.len() <= 4 { 4 } else { 0 });
    let extremes = [Aggregate::Max, Aggregate::Min].map(|how| list.clone().fold(how));
    let constants = [0, 1, 2].into_iter().chain(letters).map(Expr::Int);
    for value in constants.chain(extremes).chain(parameters.iter().cloned()) {
        pool.add(rank + 1, list.clone().count(value));
    }
    pool.add(rank + 1, list.clone().view(View::Distinct).fold(Aggregate::Len));
}
