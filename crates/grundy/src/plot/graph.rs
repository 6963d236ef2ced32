//! The move graph of a small position.

use std::collections::HashMap;

use grundy_core::text::{counted, grouped, shortened};
use grundy_core::{Key, Solver, Want, key};
use grundy_plot::{Edge, Graph, Node, Plot};

use crate::play::Referee;
use crate::values::Valuer;
use crate::{Budget, Destination, Error, ErrorKind, Game, Literal, Outcome, Result, Side, Worth};

const MAX_POSITIONS: usize = 300;
const MAX_MOVES: usize = 3000;

/// The positions that can follow the first, and each move as (from, to, side, points).
struct Reach {
    positions: Vec<Destination>,
    moves: Vec<(usize, usize, Side, i128)>,
}

pub fn plot(game: &Game, inputs: &[Literal], budget: &Budget) -> Result<Plot> {
    let mut referee = Referee::new(game, budget)?;
    let partisan = referee.features.partisan;
    let sides = if partisan { &[Side::Left, Side::Right][..] } else { &[Side::Left] };
    let Reach { positions, moves } = reach(&mut referee, &game.arranged(inputs.to_vec()), sides)?;
    // For each starter, how much every position is worth to them.
    let mut margins = Vec::new();
    for &side in sides {
        let mut solver = game.clone().first(side).solver(budget)?;
        margins.push(positions.iter().map(|position| margin(&mut solver, position)).collect::<Result<Vec<_>>>()?);
    }
    let edges = moves.iter().map(|&(from, to, side, points)| {
        let reply = margins[usize::from(partisan && side == Side::Left)][to];
        Edge { from, to, wins: points > reply, side: partisan.then_some(side) }
    });
    let graph = Graph { edges: edges.collect(), nodes: nodes(game, &mut referee, &positions, budget)? };
    let (start, size) = (shortened(&positions[0], 40), counted(positions.len(), "position"));
    Ok(Plot::new(&game.title(), &format!("Play from {start}: {size}, {}", counted(moves.len(), "move")), graph))
}

fn reach(referee: &mut Referee, inputs: &[Literal], sides: &[Side]) -> Result<Reach> {
    let start = Destination::Parts(referee.start(inputs)?);
    let mut numbers = HashMap::from([(tidy(referee, start.clone())?, 0)]);
    let (mut reach, mut from) = (Reach { positions: vec![start], moves: Vec::new() }, 0);
    while let Some(position) = reach.positions.get(from).cloned() {
        let parts = position.parts();
        let first = reach.moves.len();
        for &side in sides {
            let listed = referee.moves(parts, side, MAX_MOVES)?;
            for found in listed.moves {
                let after = tidy(referee, found.after(parts).map_or(found.to, Destination::Parts))?;
                let to = *numbers.entry(after).or_insert_with_key(|after| {
                    reach.positions.push(after.clone());
                    reach.positions.len() - 1
                });
                let edge = (from, to, side, found.points.unwrap_or(0));
                if !reach.moves[first..].contains(&edge) {
                    reach.moves.push(edge);
                }
                if !listed.complete || reach.positions.len() > MAX_POSITIONS || reach.moves.len() > MAX_MOVES {
                    let limits = format!("{MAX_POSITIONS} positions and {} moves", grouped(MAX_MOVES));
                    let error = Error::new(ErrorKind::Limit, format!("a move graph may have at most {limits}"));
                    return Err(error.with_note("start from a smaller position"));
                }
            }
        }
        from += 1;
    }
    Ok(reach)
}

/// One spelling for a sum, whatever the order of its parts.
fn tidy(referee: &mut Referee, position: Destination) -> Result<Destination> {
    let Destination::Parts(parts) = position else { return Ok(position) };
    let mut parts = referee.without_dead(parts)?;
    parts.sort_by_cached_key(|part| (part.to_big(), part.to_string()));
    Ok(Destination::Parts(parts))
}

fn keys(parts: &[Literal]) -> Vec<Key> {
    parts.iter().map(key::pack).collect()
}

/// The starter's score, or 1, 0 or -1 for a win, a draw or a loss.
fn margin(solver: &mut Solver, position: &Destination) -> Result<i128> {
    let Destination::Parts(parts) = position else { return Ok(-i128::from(*position == Destination::Win)) };
    let verdict = solver.verdict_of(&keys(parts), Want::Outcome)?;
    let sign = i128::from(verdict.outcome == Outcome::Next) - i128::from(verdict.outcome == Outcome::Previous);
    Ok(verdict.score.unwrap_or(sign))
}

fn nodes(game: &Game, referee: &mut Referee, positions: &[Destination], budget: &Budget) -> Result<Vec<Node>> {
    let mut solver = game.solver(budget)?;
    let mut valuer = Valuer::new(game, &solver, false);
    let node = |position: &Destination| {
        let Destination::Parts(parts) = position else {
            let outcome = if *position == Destination::Win { Outcome::Previous } else { Outcome::Draw };
            return Ok(Node { label: position.to_string(), note: "the end".into(), outcome });
        };
        let worth = Worth::of(solver.verdict_of(&keys(parts), Want::Value)?, Want::Value);
        let question = grundy_core::Question { inputs: parts.clone(), ..Default::default() };
        let has_value = referee.features.partisan && referee.are_inputs(parts)?;
        let value = if has_value { valuer.solve(&mut solver, &question)?.and_then(|found| found.value) } else { None };
        let note = match &worth {
            Worth::Grundy(value) => format!("g = {value}"),
            Worth::Score(score) => format!("{score:+}"),
            _ => value.unwrap_or_else(|| worth.to_string()),
        };
        Ok(Node { label: position.to_string(), note, outcome: worth.outcome() })
    };
    positions.iter().map(node).collect()
}
