//! Games on a grid, with a set of bits for each kind of cell. Regions are valued up to symmetry.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use grundy_core::{BitGrid, Bits, Placed};
use grundy_core::{Budget, Question, Result, Ruleset, Side, Solution, WinningMove};
use grundy_partisan::{Forms, Term, conclude};

use super::search::{Divisible, Search, too_large};
use crate::graph::Components;
use crate::input::grid::{Alphabet, Grid};

/// The words that hold the largest box round a region.
const MOST_WORDS: usize = 8;

/// A board: for each of [`GridGame::KINDS`], the cells of that kind.
pub(super) type Planes<const N: usize, const P: usize> = [Bits<N>; P];

/// How the boards of a game with `P` kinds of live cells are written, and fall apart. Its rules are an [`OnGrid`].
///
/// With one kind, Left and Right differ by direction, so that transposing the board negates it. Otherwise
/// the last two kinds are Left's pieces and Right's, and exchanging those does.
pub(super) trait GridGame<const P: usize> {
    const ALPHABET: Alphabet;
    const KINDS: [u8; P];
    /// The cell that takes no more part in the game.
    const DEAD: u8;
    /// Whether cells that touch only at a corner belong to one region.
    const DIAGONAL: bool = false;

    /// As [`Divisible::split`].
    fn split<const N: usize>(grid: &BitGrid<N>, board: Planes<N, P>, visit: impl FnMut(Planes<N, P>)) -> i64;

    /// As [`Divisible::free_moves`].
    fn free_moves<const N: usize>(_grid: &BitGrid<N>, _part: Planes<N, P>, _mover: Side) -> Option<u32> {
        None
    }

    /// The move that made these changes, in words.
    fn describe(changes: &[Change]) -> String;
}

/// A cell that a move changed.
pub(super) struct Change {
    /// Its row and column, from 0.
    pub name: String,
    pub after: u8,
    pub before: u8,
}

/// The live cells of all planes.
#[inline]
pub(super) fn union<const N: usize>(planes: &[Bits<N>]) -> Bits<N> {
    planes.iter().fold(Bits::EMPTY, |all, &plane| all | plane)
}

/// The game `G` on a grid of `N` words.
pub(super) struct OnGrid<G, const N: usize, const P: usize>(pub BitGrid<N>, PhantomData<G>);

impl<G: GridGame<P>, const N: usize, const P: usize> OnGrid<G, N, P> {
    /// The least reflection, of the board or of its negative, and whether it is the negative's.
    #[inline]
    fn least_reflection(&self, planes: Planes<N, P>, rows: usize, columns: usize) -> (Planes<N, P>, bool) {
        let mut images = [planes; 4];
        for (at, &cells) in planes.iter().enumerate() {
            for (image, plane) in images.iter_mut().zip(self.0.reflections(Placed { cells, rows, columns })) {
                image[at] = plane;
            }
        }
        let least = |images: [Planes<N, P>; 4]| images[0].min(images[1]).min(images[2].min(images[3]));
        if P == 1 {
            return (least(images), false);
        }
        let own = least(images);
        images.iter_mut().for_each(|image| image.swap(P - 2, P - 1));
        (own, false).min((least(images), true))
    }
}

impl<G: GridGame<P>, const N: usize, const P: usize> Divisible for OnGrid<G, N, P>
where
    Self: Ruleset<Position = Planes<N, P>>,
{
    type Class = Planes<N, P>;
    type Scratch = ();

    #[inline]
    fn split(&self, position: Self::Position, visit: impl FnMut(Self::Position)) -> i64 {
        G::split(&self.0, position, visit)
    }

    #[inline]
    fn classify(&self, part: Self::Position, (): &mut ()) -> (Self::Class, bool) {
        let live = union(&part);
        let Placed { cells, rows, columns } = self.0.place(live);
        let shift = live.first().unwrap_or(0) - cells.first().unwrap_or(0);
        let planes = if P == 1 { [cells; P] } else { part.map(|plane| plane >> shift) };
        if rows < columns || rows > self.0.width() {
            return self.least_reflection(planes, rows, columns);
        }
        let (class, negated) = self.least_reflection(planes.map(|plane| self.0.transposed(plane)), columns, rows);
        let across = (class, negated ^ (P == 1));
        if rows == columns { across.min(self.least_reflection(planes, rows, columns)) } else { across }
    }

    #[inline]
    fn free_moves(&self, part: Self::Position, mover: Side) -> Option<u32> {
        G::free_moves(&self.0, part, mover)
    }
}

/// Connected live cells of an input, laid out so that their box is no wider than it is high.
struct Region {
    input: usize,
    /// Each cell's place in the input's grid, and its bit.
    cells: Vec<(usize, usize)>,
    transposed: bool,
}

/// A move: an input, and the new contents of some of its cells.
pub(super) type Edit = (usize, Vec<(usize, u8)>);

/// Solves the sum of the boards that the question holds.
pub(super) fn solve<G: GridGame<P>, const P: usize>(question: &Question, budget: &Budget) -> Result<Option<Solution>>
where
    OnGrid<G, 1, P>: Ruleset<Position = Planes<1, P>>,
    OnGrid<G, 2, P>: Ruleset<Position = Planes<2, P>>,
    OnGrid<G, MOST_WORDS, P>: Ruleset<Position = Planes<MOST_WORDS, P>>,
{
    if question.misere {
        return Ok(None);
    }
    let grids = question.inputs.iter().map(|input| G::ALPHABET.grid(input)).collect::<Result<Vec<_>>>()?;
    // Regions of one width and word count share their values.
    let mut groups = BTreeMap::<_, Vec<Region>>::new();
    for (input, grid) in grids.iter().enumerate() {
        for cells in regions(grid, G::DEAD, G::DIAGONAL) {
            let (layout, region) = lay_out(input, &cells, grid.columns)?;
            groups.entry(layout).or_default().push(region);
        }
    }
    let (forms, mut terms) = (&mut Forms::new(budget), Vec::new());
    for ((width, words), regions) in groups {
        let value = match words {
            1 => terms_of::<G, 1, P>,
            2 => terms_of::<G, 2, P>,
            _ => terms_of::<G, MOST_WORDS, P>,
        };
        terms.extend(value(width, &regions, &grids, forms, budget)?);
    }
    terms.sort_by_key(|&(place, _)| place);
    let terms = terms.into_iter().map(|(_, term)| term).collect();
    let spell = |edit: Edit| edited(&grids[edit.0], edit, G::describe);
    conclude(forms, question, grids.iter().map(Grid::to_literal).collect(), terms, spell).map(Some)
}

/// The move that makes an edit to `grid`.
pub(super) fn edited(grid: &Grid, (input, cells): Edit, describe: impl Fn(&[Change]) -> String) -> WinningMove {
    let mut next = grid.clone();
    let changes = cells.into_iter().map(|(at, after)| {
        let before = std::mem::replace(&mut next.cells[at], after);
        Change { name: format!("{},{}", at / grid.columns, at % grid.columns), after, before }
    });
    let words = describe(&changes.collect::<Vec<_>>());
    WinningMove::new(input, vec![next.to_literal()]).described(words)
}

/// The groups of two or more live cells that touch.
fn regions(grid: &Grid, dead: u8, diagonal: bool) -> impl Iterator<Item = Vec<usize>> {
    let live = |at: &usize| grid.cells.get(*at).is_some_and(|&cell| cell != dead);
    let mut joined = Components::new(grid.cells.len());
    for at in (0..grid.cells.len()).filter(live) {
        let (first, last, below) = (at % grid.columns == 0, (at + 1) % grid.columns == 0, at + grid.columns);
        let onward = [(at + 1, !last), (below, true), (below - 1, diagonal && !first), (below + 1, diagonal && !last)];
        for (next, _) in onward.into_iter().filter(|(next, touches)| *touches && live(next)) {
            joined.join((at, next));
        }
    }
    joined.groups().filter(|cells| cells.len() > 1)
}

/// A region's width and word count, and its bits.
fn lay_out(input: usize, cells: &[usize], columns: usize) -> Result<((usize, usize), Region)> {
    let places = cells.iter().map(|at| [at / columns, at % columns]);
    let low = [0, 1].map(|axis| places.clone().map(|place| place[axis]).min().unwrap_or(0));
    let size = [0, 1].map(|axis| places.clone().map(|place| place[axis] - low[axis] + 1).max().unwrap_or(0));
    let (area, transposed) = (size[0] * size[1], size[1] > size[0]);
    let words = [1, 2, MOST_WORDS].into_iter().find(|words| area <= 64 * words);
    let words = words.ok_or_else(|| too_large("the box round a region", area, 64 * MOST_WORDS, "cells"))?;
    let (along, across) = if transposed { (1, 0) } else { (0, 1) };
    let bits = places.map(|place| (place[along] - low[along]) * size[across] + place[across] - low[across]);
    Ok(((size[across], words), Region { input, cells: cells.iter().copied().zip(bits).collect(), transposed }))
}

/// The term of each region, with its input and first cell.
fn terms_of<G: GridGame<P>, const N: usize, const P: usize>(
    width: usize,
    regions: &[Region],
    grids: &[Grid],
    forms: &mut Forms,
    budget: &Budget,
) -> Result<Vec<([usize; 2], Term<Edit>)>>
where
    OnGrid<G, N, P>: Ruleset<Position = Planes<N, P>>,
{
    let grid = BitGrid::<N>::new(width).expect("a region is at least as high as it is wide");
    let game = OnGrid::<G, N, P>(grid, PhantomData);
    let mut search = Search::new(&game, budget);
    let terms = regions.iter().map(|&Region { input, ref cells, transposed }| {
        let before = &grids[input].cells;
        let of_kind = |kind| cells.iter().filter(|cell| before[cell.0] == kind).map(|cell| cell.1).collect();
        let term = search.term(G::KINDS.map(of_kind), forms, |_, after| {
            let kind = |bit| after.iter().position(|plane| plane.contains(bit)).map_or(G::DEAD, |at| G::KINDS[at]);
            (input, cells.iter().map(|&(at, bit)| (at, kind(bit))).filter(|&(at, kind)| before[at] != kind).collect())
        })?;
        Ok(([input, cells[0].0], if transposed && P == 1 { term.negative(forms)? } else { term }))
    });
    terms.collect()
}
