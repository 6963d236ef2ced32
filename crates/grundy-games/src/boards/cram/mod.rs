//! Cram: cover two empty cells that share a side.

mod shapes;

use std::collections::BTreeMap;

use grundy_core::{BitGrid, Bits, Budget, Literal, Question, Result, Solution, WinningMove};
use shapes::Shapes;

use super::regions::{self, Listed, Start};
use super::{FREE, MAX_CELLS, TAKEN, board, place_of, sides, without};
use crate::graph::{Components, Edge, ends};
use crate::input::grid::{Alphabet, Grid};
use crate::{Entry, Settings};

pub(crate) static ENTRY: Entry = Entry {
    read: Some(|source| Alphabet::PLAIN.read(source)),
    solve: Some(answer),
    ..Entry::new("cram", "Cover two empty cells that share a side", "4x5", include_str!("rules.py"))
};

const MIRRORING: &str =
    "A region is worth 0 if a half turn maps it, but no domino, to itself: the second player mirrors every move.";

/// Empty cells of one input that are joined by their sides.
struct Region<'a> {
    input: usize,
    grid: &'a Grid,
    dominoes: Vec<Edge>,
    /// The first row and column of its bounding box.
    corner: (usize, usize),
    rows: usize,
    columns: usize,
}

impl<'a> Region<'a> {
    fn all(input: usize, grid: &'a Grid) -> impl Iterator<Item = Self> {
        let mut components = Components::new(grid.cells.len());
        for domino in sides(grid) {
            components.join(domino);
        }
        let mut groups = BTreeMap::<usize, Vec<Edge>>::new();
        sides(grid).for_each(|domino| groups.entry(components.find(domino.0)).or_default().push(domino));
        groups.into_values().map(move |dominoes| {
            let (mut corner, mut end) = ((usize::MAX, usize::MAX), (0, 0));
            for (row, column) in ends(&dominoes).map(|cell| place_of(grid, cell)) {
                corner = (corner.0.min(row), corner.1.min(column));
                end = (end.0.max(row + 1), end.1.max(column + 1));
            }
            Self { input, grid, dominoes, corner, rows: end.0 - corner.0, columns: end.1 - corner.1 }
        })
    }

    /// The row and column of a cell, within the bounding box.
    fn place(&self, cell: usize) -> (usize, usize) {
        let (row, column) = place_of(self.grid, cell);
        (row - self.corner.0, column - self.corner.1)
    }

    /// The bit of a cell on a grid of this width, with the region's long side upright.
    fn bit(&self, cell: usize, width: usize) -> usize {
        let (row, column) = self.place(cell);
        if self.rows >= self.columns { row * width + column } else { column * width + row }
    }

    fn label(&self) -> Literal {
        let mut cells = vec![TAKEN; self.rows * self.columns];
        for (row, column) in ends(&self.dominoes).map(|cell| self.place(cell)) {
            cells[row * self.columns + column] = FREE;
        }
        Grid { rows: self.rows, columns: self.columns, cells }.to_literal()
    }

    fn start<const N: usize>(&self, shapes: &Shapes<N>, width: usize, budget: &Budget) -> Result<Start> {
        let bits = |dominoes: &[Edge]| ends(dominoes).map(|cell| self.bit(cell, width)).collect::<Bits<N>>();
        let split = |cells: Bits<N>| {
            let mut listed = Listed::default();
            shapes.split(cells, &mut listed);
            budget.check().map(|()| listed)
        };
        let cells = bits(&self.dominoes);
        let options = self.dominoes.iter().map(|&domino| split(cells ^ bits(&[domino])));
        Ok(Start { label: self.label(), position: split(cells)?, options: options.collect::<Result<_>>()? })
    }

    fn name(&self, option: usize) -> WinningMove {
        let cells = <[usize; 2]>::from(self.dominoes[option]);
        let [first, second] = cells.map(|cell| place_of(self.grid, cell));
        WinningMove::new(self.input, vec![without(self.grid, cells)])
            .described(format!("cover {first:?} and {second:?}"))
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let grids: Vec<Grid> = question.inputs.iter().map(board).collect::<Result<_>>()?;
    let regions: Vec<Region> = grids.iter().enumerate().flat_map(|(input, grid)| Region::all(input, grid)).collect();
    let width = regions.iter().map(|region| region.rows.min(region.columns)).fold(1, usize::max);
    let height = regions.iter().map(|region| region.rows.max(region.columns)).fold(2, usize::max);
    super::check_size(width * height, "cells in a box that each region fits")?;
    let search = match (width * height).div_ceil(64) {
        1 => search::<1>,
        2 => search::<2>,
        3..=8 => search::<8>,
        _ => search::<{ MAX_CELLS / 64 }>,
    };
    let solution = search(&regions, width, question, budget)?;
    Ok(solution.map(|mut solution| {
        if question.explain && !question.misere {
            solution.explanation.push(MIRRORING.into());
        }
        solution.parts = grids.iter().map(Grid::to_literal).collect();
        solution
    }))
}

fn search<const N: usize>(
    regions: &[Region],
    width: usize,
    question: &Question,
    budget: &Budget,
) -> Result<Option<Solution>> {
    let shapes = Shapes::new(BitGrid::<N>::new(width).expect("the words hold two rows"));
    let starts = regions.iter().map(|region| region.start(&shapes, width, budget)).collect::<Result<_>>()?;
    regions::solve(Box::new(shapes), starts, &|region, option| regions[region].name(option), question, budget)
}
