//! Amazons: a piece moves as a chess queen does, and then shoots an arrow the same way, which blocks a cell.

use grundy_core::{BitGrid, Bits, Flow, Moves, Ruleset, Side};

use super::planes::{self, Change, GridGame, OnGrid, Planes, union};
use crate::Entry;
use crate::input::grid::Alphabet;

pub(crate) static ENTRY: Entry = Entry {
    read: Some(|source| Amazons::ALPHABET.read(source)),
    searches_values: true,
    solve: Some(|question, _, budget| planes::solve::<Amazons, 3>(question, budget)),
    ..Entry::new("amazons", "Move a queen, then shoot an arrow that blocks a cell", "'x..|o..'", RULES)
};

const RULES: &str = include_str!("amazons.py");

/// How many moves are tried for each empty cell, in looking for a way to fill a territory.
const FILLING_EFFORT: u32 = 20;

struct Amazons;

impl<const N: usize> Ruleset for OnGrid<Amazons, N, 3> {
    type Position = Planes<N, 3>;
    const PARTISAN: bool = true;

    #[inline]
    fn options(&self, &from: &Planes<N, 3>, mover: Side, moves: &mut Moves<Planes<N, 3>>) -> Flow {
        let (empty, own) = (from[0], 1 + mover as usize);
        for amazon in from[own].iter().map(Bits::single) {
            for target in reach(&self.0, amazon, empty).iter().map(Bits::single) {
                let mut moved = from;
                (moved[0], moved[own]) = (empty ^ amazon ^ target, from[own] ^ amazon ^ target);
                for arrow in reach(&self.0, target, moved[0]).iter().map(Bits::single) {
                    moves.to([moved[0] ^ arrow, moved[1], moved[2]])?;
                }
            }
        }
        Ok(())
    }
}

impl GridGame<3> for Amazons {
    const ALPHABET: Alphabet = Alphabet {
        cells: ".#xo",
        legend: "`x` is Left's amazon, `o` is Right's, `.` is empty and `#` is blocked",
        fill: "",
    };
    const KINDS: [u8; 3] = *b".xo";
    const DEAD: u8 = b'#';
    const DIAGONAL: bool = true;

    #[inline]
    fn split<const N: usize>(grid: &BitGrid<N>, board: Planes<N, 3>, mut visit: impl FnMut(Planes<N, 3>)) -> i64 {
        let (live, mut amazons) = (union(&board), board[1] | board[2]);
        while let Some(first) = amazons.first() {
            let region = flood(grid, Bits::single(first), live);
            amazons = amazons & !region;
            if !(region & board[0]).is_empty() {
                visit(board.map(|plane| plane & region));
            }
        }
        0
    }

    /// Each move blocks a cell, so a territory that can be filled is worth its empty cells.
    fn free_moves<const N: usize>(grid: &BitGrid<N>, part: Planes<N, 3>, mover: Side) -> Option<u32> {
        let (count, own, other) = (part[0].count(), part[1 + mover as usize], part[2 - mover as usize]);
        (other.is_empty() && can_fill(grid, part[0], own, &mut (FILLING_EFFORT * count))).then_some(count)
    }

    fn describe(changes: &[Change]) -> String {
        let name = |is: fn(&Change) -> bool| changes.iter().find(|change| is(change)).map_or("", |change| &change.name);
        let (from, to) = (name(|cell| cell.before != b'.'), name(|cell| cell.after.is_ascii_alphabetic()));
        format!("{from} to {to}, shooting {}", name(|cell| cell.after == Self::DEAD))
    }
}

/// The cells moved one step in each of a queen's directions.
#[inline]
fn advance<const N: usize>(grid: &BitGrid<N>, rays: [Bits<N>; 8]) -> [Bits<N>; 8] {
    let step = |cells, direction: usize| grid.steps(cells)[direction];
    std::array::from_fn(|ray| if ray < 4 { step(rays[ray], ray) } else { step(step(rays[ray], ray % 2), ray / 2) })
}

/// The empty cells that a queen reaches from `from`.
#[inline]
fn reach<const N: usize>(grid: &BitGrid<N>, from: Bits<N>, empty: Bits<N>) -> Bits<N> {
    let (mut rays, mut reached) = ([from; 8], Bits::EMPTY);
    loop {
        rays = advance(grid, rays).map(|ray| ray & empty);
        let further = union(&rays);
        if further.is_empty() {
            return reached;
        }
        reached = reached | further;
    }
}

/// The cells and those that touch them, at a side or a corner.
#[inline]
fn around<const N: usize>(grid: &BitGrid<N>, cells: Bits<N>) -> Bits<N> {
    let [right, left, ..] = grid.steps(cells);
    let row = cells | right | left;
    row | row << grid.width() | row >> grid.width()
}

/// The cells of `live` that are joined to `region`.
#[inline]
fn flood<const N: usize>(grid: &BitGrid<N>, mut region: Bits<N>, live: Bits<N>) -> Bits<N> {
    loop {
        let grown = around(grid, region) & live;
        if grown == region || grown == live {
            return grown;
        }
        region = grown;
    }
}

/// Whether single steps and short shots, within `effort` tries, were found to block every empty cell.
fn can_fill<const N: usize>(grid: &BitGrid<N>, empty: Bits<N>, amazons: Bits<N>, effort: &mut u32) -> bool {
    for amazon in amazons.iter().map(Bits::single) {
        for target in (around(grid, amazon) & empty).iter().map(Bits::single) {
            let (empty, amazons) = (empty ^ amazon ^ target, amazons ^ amazon ^ target);
            for arrow in (around(grid, target) & empty).iter().map(Bits::single) {
                let Some(left) = effort.checked_sub(1) else { return false };
                *effort = left;
                let live = (empty ^ arrow) | amazons;
                if flood(grid, amazons, live) == live && can_fill(grid, empty ^ arrow, amazons, effort) {
                    return true;
                }
            }
        }
    }
    empty.is_empty()
}
