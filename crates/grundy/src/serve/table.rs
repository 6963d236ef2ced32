//! The table as the page draws it: cells with their inputs, and a palette.

use std::collections::HashMap;

use grundy_core::text::grouped;
use grundy_core::{Inputs, Rules};
use grundy_plot::{Ramp, Scale, outcome_colour, outcome_words};
use serde::Deserialize;
use serde_json::{Value, json};

use super::setup::Setup;
use crate::cli::bounds;
use crate::{Budget, Error, ErrorKind, Game, Result, Shape, Table, TableRequest, Worth};

/// The most cells that the page draws, and the most inputs that it lists.
const MAX_CELLS: usize = 100_000;
const MAX_LISTED: usize = 2000;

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
    let mut rules = game.open(budget)?;
    let to =
        if request.to.trim().is_empty() { modest_bounds(&mut *rules, budget)? } else { bounds("Up to", &request.to)? };
    if Inputs::new(&mut *rules, &[], &to, budget)?.count().is_some_and(|count| count > MAX_CELLS as u128) {
        let error = Error::new(ErrorKind::Limit, format!("the page draws at most {} inputs", grouped(MAX_CELLS)));
        return Err(error.with_note("`grundy plot` draws any number"));
    }
    let table = game.table(&TableRequest::new(to.clone()), budget)?;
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
        "quantity": table.quantity(),
        "folded": table.scales().len() == 1,
        "scales": scales.map(|scales| scales.map(scale)),
        "inputs": (0..count).map(|at| table.input(at).to_string()).collect::<Vec<_>>(),
        "omitted": table.len() - count,
        "cells": cells,
        "palette": colours(&palette),
    }))
}

/// Bounds for a table that is quick to compute and fits the page.
fn modest_bounds(rules: &mut dyn Rules, budget: &Budget) -> Result<Vec<i64>> {
    if rules.examples(0, 0, budget)?.is_some() {
        let mut size = 1;
        while size < 6 && rules.examples(size + 1, 100, budget)?.is_some_and(|examples| examples.len() < 100) {
            size += 1;
        }
        return Ok(vec![size.cast_signed()]);
    }
    let required = rules.parameters().into_iter().filter(|parameter| parameter.default.is_none());
    let is_partisan = rules.features().partisan;
    Ok(match required.map(|parameter| parameter.shape).collect::<Vec<_>>()[..] {
        [Shape::Int] => vec![if is_partisan || rules.features().scoring { 39 } else { 239 }],
        [Shape::Int, Shape::Int] => {
            if is_partisan {
                vec![8, 8]
            } else {
                vec![15, 27]
            }
        }
        _ => vec![3],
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
        .filter_map(|worth| worth.cell().shade())
        .fold(None, |ramp, number| Some(Ramp::including(ramp, number)));
    let entry = |worth: &&Worth| {
        let shade = worth.cell().shade().zip(ramp);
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
