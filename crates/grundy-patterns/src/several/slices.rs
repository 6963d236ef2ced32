//! Functions of one heap and some parameters, where the parameters only choose among sequences.

use std::collections::BTreeSet;

use grundy_core::{Budget, Result};

use crate::fit::Fit;
use crate::formula::{Expr, Function, Kind, Op, Tally, Value};
use crate::sequence::{self, periodic};
use crate::synthesis::{self, Effort, Row, Task, point};

/// How many terms of each sequence are searched.
const LENGTH: i128 = 400;

/// The most sequences that unbounded parameters may choose among.
const MOST_CLASSES: usize = 6;

/// The most settings of the parameters that are looked at.
const MOST_SETTINGS: usize = 1000;

/// Gives the value at a point by search, or `None` if the point is not a valid input.
pub type Oracle<'a> = &'a mut dyn FnMut(&[i128]) -> Result<Option<i64>>;

/// A setting of the parameters, as a point whose heap is 0, and the number of its sequence.
type Setting = (Vec<i128>, usize);

/// A formula in which the integer at `axis` is the heap.
pub fn fit(task: &Task, axis: usize, oracle: Oracle, budget: &Budget) -> Result<Option<Fit>> {
    let with_heap = |point: &[i128], heap| [&point[..axis], &[heap], &point[axis + 1..]].concat();
    let points: BTreeSet<Vec<i128>> =
        task.rows.iter().filter_map(|(row, _)| Some(with_heap(&point(row)?, 0))).collect();
    let Some(example) = task.rows.last().and_then(|(row, _)| point(row)) else { return Ok(None) };
    let mut bounded = points.len() <= MOST_SETTINGS;
    for other in (0..example.len()).filter(|&other| other != axis) {
        let mut past = example.clone();
        past[other] = points.iter().map(|point| point[other]).max().unwrap_or(0);
        for _ in 0..3 {
            past[other] += 1;
            bounded = bounded && oracle(&past)?.is_none();
        }
    }
    let (mut sequences, mut settings) = (Vec::<Vec<Option<i64>>>::new(), Vec::new());
    for point in points.into_iter().take(if bounded { MOST_SETTINGS } else { 100 }) {
        let terms = (0..LENGTH).map(|heap| oracle(&with_heap(&point, heap))).collect::<Result<Vec<_>>>()?;
        let class = sequences.iter().position(|known| *known == terms).unwrap_or(sequences.len());
        if class == MOST_CLASSES && !bounded {
            return Ok(None);
        }
        sequences.extend((class == sequences.len()).then_some(terms));
        settings.push((point, class));
    }
    let class = if bounded { Some(listed(&settings, axis)) } else { learnt(task, &settings, axis, budget)? };
    let Some(class) = class else { return Ok(None) };
    let body = if sequences.len() > MOST_CLASSES {
        let periodic =
            |terms: &Vec<_>| Ok(periodic::find(&terms[..terms.len() * 2 / 3], budget)?.and_then(|fit| fit.tally));
        let tallies = sequences.iter().map(periodic).collect::<Result<Option<Vec<_>>>>()?;
        tallies.and_then(|tallies| packed(&sequences, tallies, class, Expr::Var(axis)))
    } else {
        let fits =
            sequences.iter().map(|terms| sequence::simplest(terms, budget)).collect::<Result<Option<Vec<_>>>>()?;
        let values = fits.into_iter().flatten().map(|fit| fit.body.at(Expr::Var(axis)));
        let is = |at: usize| if at == 0 && class.is_test() { !class.clone() } else { class.clone().equals(at as i128) };
        let case = |(_, rest), (at, value): (usize, Expr)| (at, is(at).select(value, rest));
        values.collect::<Vec<_>>().into_iter().enumerate().rev().reduce(case).map(|(_, body)| body)
    };
    Ok(body.map(|body| Fit::new(body, format!("one of {} sequences, chosen by the parameters", sequences.len()))))
}

/// The number of the sequence, from a table of every setting.
fn listed(settings: &[Setting], axis: usize) -> Expr {
    let mut index = Expr::Int(0);
    let mut cells = vec![0; settings.len()];
    for other in (0..settings[0].0.len()).filter(|&other| other != axis) {
        let values = || settings.iter().map(|(point, _)| point[other]);
        let (low, high) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        index = index * (high - low + 1) + (Expr::Var(other) - low);
        cells.iter_mut().zip(values()).for_each(|(cell, value)| *cell = *cell * (high - low + 1) + value - low);
    }
    let mut table = vec![0; cells.iter().max().map_or(0, |&last| last as usize + 1)];
    cells.into_iter().zip(settings).for_each(|(cell, (_, class))| table[cell as usize] = *class as i128);
    index.index_into(&table)
}

/// The number of the sequence, as a pattern in the parameters.
fn learnt(task: &Task, settings: &[Setting], axis: usize, budget: &Budget) -> Result<Option<Expr>> {
    if task.kinds == [Kind::Int; 2] {
        let mut terms = vec![None; settings.last().map_or(0, |(point, _)| point[1 - axis] as usize + 1)];
        settings.iter().for_each(|(point, class)| terms[point[1 - axis] as usize] = Some(*class as i64));
        return Ok(sequence::simplest(&terms, budget)?.map(|fit| fit.body.at(Expr::Var(1 - axis))));
    }
    let arguments: Vec<Vec<Value>> =
        settings.iter().map(|(point, _)| point.iter().copied().map(Value::Int).collect()).collect();
    let rows: Vec<Row> =
        arguments.iter().zip(settings).map(|(row, (_, class))| (row.as_slice(), *class as i128)).collect();
    let fits = synthesis::fits(&Task { rows: &rows, ..*task }, Effort::Modest, budget)?;
    Ok(fits.into_iter().map(|fit| fit.body).find(|body| !body.contains(|part| matches!(part, Expr::Recur(_)))))
}

/// Periodic sequences, laid end to end in one table.
fn packed(sequences: &[Vec<Option<i64>>], tallies: Vec<Tally>, class: Expr, heap: Expr) -> Option<Expr> {
    let (mut values, mut begins, mut preperiods, mut periods) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (terms, tally) in sequences.iter().zip(tallies) {
        let Tally::Periodic { head, cycle } = tally else { return None };
        let mut predicted = head.iter().chain(cycle.iter().cycle()).zip(terms);
        predicted.all(|(&value, term)| term.is_none_or(|term| value == term.into())).then_some(())?;
        begins.push(values.len() as i128);
        preperiods.push(head.len() as i128);
        periods.push(cycle.len() as i128);
        values.extend(head.into_iter().chain(cycle));
    }
    let (n, [begin, preperiod, period]) =
        (Expr::Var(0), [begins, preperiods, periods].map(|table| Expr::Var(1).index_into(&table)));
    let phase = (n.clone() - preperiod.clone()).with(Op::Max, 0) % period;
    let body = (begin + n.with(Op::Min, preperiod) + phase).index_into(&values);
    Some(Expr::Call(Function { name: "g", parameters: &["n", "row"], body }.into(), vec![heap, class]))
}
