//! The table as the page draws it: cells with their inputs, and a palette.

use std::collections::HashMap;

use grundy_core::text::grouped;
use grundy_core::{Inputs, Rules, Schema, Work};
use grundy_plot::{Ramp, Scale, outcome_colour, outcome_words};
use serde::Deserialize;
use serde_json::{Value, json};

use super::setup::Setup;
use crate::plot::tables::cell_of;
use crate::typed::bounds;
use crate::{Budget, Error, ErrorKind, Game, Literal, Method, Result, Table, TableRequest, Worth};

/// The most cells that the page draws, and the most inputs that it lists.
const MAX_CELLS: usize = 100_000;
const MAX_LISTED: usize = 2000;

/// A table without bounds grows until it has cost this much, and a list up to this length.
const GROWTH: Work = Work::millis(200);
const MODEST_LIST: usize = 130;

#[derive(Deserialize)]
pub struct Request {
    setup: Setup,
    /// The bounds as typed; empty for ones that suit the game.
    #[serde(default)]
    to: String,
    /// The width to fold one parameter at.
    columns: Option<std::num::NonZeroUsize>,
}

pub fn table(request: Request, budget: &Budget) -> Result<Value> {
    let game = request.setup.game()?;
    let (to, table) = match request.to.trim() {
        "" => modest_table(&game, budget)?,
        to => tabulate(&game, bounds("Up to", to)?, request.setup.method, budget)?,
    };
    let scales = layout(&game, &table, request.columns.map(usize::from), budget)?;
    let count = scales.as_ref().map_or(MAX_LISTED, |[rows, columns]| rows.count * columns.count).min(table.len());
    let (mut palette, mut places) = (Vec::new(), HashMap::new());
    let place = |at| {
        let worth = table.worth(at)?;
        Some(*places.entry(worth).or_insert_with(|| {
            palette.push(worth);
            palette.len() - 1
        }))
    };
    let cells: Vec<Option<usize>> = (0..count).map(place).collect();
    let scale = |Scale { name, step, count, .. }: Scale| json!({ "name": name, "step": step, "count": count });
    Ok(json!({
        "to": to.iter().map(i64::to_string).collect::<Vec<_>>().join(","),
        "evidence": table.evidence(),
        "quantity": table.quantity(),
        "folded": table.scales().len() == 1,
        "scales": scales.map(|scales| scales.map(scale)),
        "inputs": (0..count).map(|at| table.input(at).to_string()).collect::<Vec<_>>(),
        "omitted": table.len() - count,
        "cells": cells,
        "palette": colours(&palette),
    }))
}

fn tabulate(game: &Game, to: Vec<i64>, method: Method, budget: &Budget) -> Result<(Vec<i64>, Table)> {
    let inputs = Inputs::new(&mut *game.open(budget)?, &[], &to, budget)?;
    if inputs.count().is_some_and(|count| count > MAX_CELLS as u128) {
        return Err(Error::new(ErrorKind::Limit, format!("the page draws at most {} inputs", grouped(MAX_CELLS))));
    }
    Ok((to.clone(), game.table(&TableRequest { method, ..TableRequest::new(to) }, budget)?))
}

/// The largest of a few tables that is quick to compute and fits the page, with its bounds.
fn modest_table(game: &Game, budget: &Budget) -> Result<(Vec<i64>, Table)> {
    let needs_no_bounds = Inputs::new(&mut *game.open(budget)?, &[], &[], budget).is_ok();
    if needs_no_bounds {
        return tabulate(game, Vec::new(), Method::Auto, budget);
    }
    let ladder = ladder(&mut *game.open(budget)?, budget)?;
    let mut best = tabulate(game, ladder[0].to_vec(), Method::Auto, budget)?;
    let growth = budget.allowing(GROWTH);
    for to in &ladder[1..] {
        match tabulate(game, to.to_vec(), Method::Auto, &growth) {
            Ok((to, table))
                if table.warnings().is_empty() && (table.scales().len() == to.len() || table.len() <= MODEST_LIST) =>
            {
                best = (to, table);
            }
            Err(error) if !error.is_limit() => return Err(error),
            _ => break,
        }
    }
    budget.check().map(|()| best)
}

/// Bounds to try, from the smallest.
fn ladder(rules: &mut dyn Rules, budget: &Budget) -> Result<&'static [&'static [i64]]> {
    // A board's `start(rows, columns=None)` wants both.
    let is_wanted = |default: &Literal| rules.has_start() && *default == Literal::None;
    let wanted = rules.parameters().into_iter().filter(|parameter| parameter.default.as_ref().is_none_or(is_wanted));
    let schemas: Vec<Schema> = wanted.map(|parameter| parameter.schema).collect();
    Ok(match (rules.examples(0, 0, budget)?, schemas.as_slice()) {
        (None, [Schema::Int(_)]) => &[&[11], &[23], &[59], &[239]],
        (None, [Schema::Int(_), Schema::Int(_)]) => &[&[2, 2], &[3, 3], &[4, 4], &[8, 8], &[15, 27]],
        _ => &[&[1], &[2], &[3], &[4], &[5], &[6]],
    })
}

/// The rows and columns of the table, or `None` if it is only a list.
fn layout(game: &Game, table: &Table, columns: Option<usize>, budget: &Budget) -> Result<Option<[Scale; 2]>> {
    Ok(match table.scales().as_slice() {
        [scale] => Some(table.fold(game, scale, columns, budget)?),
        [rows, columns] => Some([rows.clone(), columns.clone()]),
        _ => None,
    })
}

fn colours(palette: &[&Worth]) -> Value {
    let ramp = palette
        .iter()
        .filter_map(|worth| cell_of(worth).shade())
        .fold(None, |ramp, number| Some(Ramp::including(ramp, number)));
    let entry = |worth: &&Worth| {
        let shade = cell_of(worth).shade().zip(ramp);
        let colour = shade.map_or(outcome_colour(worth.outcome()), |(number, ramp)| ramp.colour(number as f64));
        json!({
            "label": worth.to_string(),
            "meaning": outcome_words(worth.outcome()),
            "shade": shade.map(|(number, _)| number as f64),
            "colour": colour.to_string(),
            "ink": colour.ink().to_string(),
        })
    };
    palette.iter().map(entry).collect()
}
