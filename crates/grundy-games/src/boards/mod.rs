//! Impartial games on boards and graphs, which only a search can solve.

pub(crate) mod chomp;
pub(crate) mod cram;
mod misere;
pub(crate) mod node_kayles;
mod regions;
#[cfg(test)]
mod tests;

use grundy_core::text::grouped;
use grundy_core::{Error, Literal, Result};

use crate::input::grid::{Alphabet, Grid};

/// The most cells of a board, or vertices of a graph.
const MAX_CELLS: usize = 4096;

const FREE: u8 = b'.';
const TAKEN: u8 = b'#';

/// The board that an input stands for.
fn board(input: &Literal) -> Result<Grid> {
    let grid = Alphabet::PLAIN.grid(input)?;
    check_size(grid.cells.len(), "cells")?;
    Ok(grid)
}

fn check_size(count: usize, what: &str) -> Result<()> {
    if count <= MAX_CELLS {
        return Ok(());
    }
    Err(Error::input(format!("this game takes at most {} {what}, not {}", grouped(MAX_CELLS), grouped(count))))
}

/// The row and the column of a cell.
fn place_of(grid: &Grid, cell: usize) -> (usize, usize) {
    (cell / grid.columns, cell % grid.columns)
}

/// The pairs of free cells that share a side.
fn sides(grid: &Grid) -> impl Iterator<Item = (usize, usize)> {
    let after = |cell: usize| {
        let right = (!(cell + 1).is_multiple_of(grid.columns)).then_some(cell + 1);
        right.into_iter().chain([cell + grid.columns]).map(move |other| (cell, other))
    };
    (0..grid.cells.len())
        .flat_map(after)
        .filter(|&(cell, other)| grid.cells[cell] == FREE && grid.cells.get(other) == Some(&FREE))
}

/// The position left by taking these cells.
fn without(grid: &Grid, cells: impl IntoIterator<Item = usize>) -> Literal {
    let mut grid = grid.clone();
    cells.into_iter().for_each(|cell| grid.cells[cell] = TAKEN);
    grid.to_literal()
}
