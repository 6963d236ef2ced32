//! Toads and Frogs: Left's toads go right and Right's frogs go left, by a step or by a jump over the other kind.

use grundy_core::{Budget, Flow, Literal, Moves, Position, Question, Result, Ruleset, Side, Solution};
use grundy_partisan::{Forms, conclude};

use super::planes::{Change, Edit, edited};
use super::search::{Divisible, Search, members, too_large};
use crate::input::grid::{Alphabet, Grid};
use crate::{Entry, Settings};

pub(crate) static ENTRY: Entry = Entry {
    read: Some(|source| ALPHABET.read(source)),
    searches_values: true,
    solve: Some(answer),
    ..Entry::new("toads-and-frogs", "Toads step or jump to the right, frogs to the left", "tt..ff", RULES)
};

const RULES: &str = include_str!("toads_and_frogs.py");

const ALPHABET: Alphabet = Alphabet {
    cells: ".#tf",
    legend: "`t` is Left's toad, `f` is Right's frog, `.` is empty and `#` is blocked",
    fill: "",
};

/// The most cells between two walls. Two more bits stand for the wall on the right.
const MAX_LENGTH: usize = 126;

/// A row of cells without walls, the leftmost in the lowest bit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Lane {
    toads: u128,
    frogs: u128,
    length: u32,
}

impl Lane {
    fn cells(self) -> u128 {
        (1 << self.length) - 1
    }

    fn slice(self, start: u32, length: u32) -> Self {
        let kept = (1 << length) - 1;
        Self { toads: self.toads >> start & kept, frogs: self.frogs >> start & kept, length }
    }

    /// The lane in a mirror, with toads for frogs.
    fn negative(self) -> Self {
        let [toads, frogs] = [self.frogs, self.toads].map(|bits| bits.reverse_bits() >> (128 - self.length));
        Self { toads, frogs, ..self }
    }

    /// The largest set of creatures in which each is held by the others or by the ends. They never move again.
    fn stuck(self) -> u128 {
        let (mut toads, mut frogs, wall) = (self.toads, self.frogs, !self.cells());
        loop {
            let solid = toads | frogs | wall;
            let held_toads = toads & ((toads | wall) >> 1 | frogs >> 1 & solid >> 2);
            let held_frogs = frogs & (frogs << 1 | 1 | toads << 1 & (solid << 2 | 2));
            if (held_toads, held_frogs) == (toads, frogs) {
                return toads | frogs;
            }
            (toads, frogs) = (held_toads, held_frogs);
        }
    }
}

impl Position for Lane {
    fn to_literal(&self) -> Literal {
        (self.toads, self.frogs, self.length).to_literal()
    }

    fn from_literal(literal: &Literal) -> Option<Self> {
        Position::from_literal(literal).map(|(toads, frogs, length)| Self { toads, frogs, length })
    }
}

struct ToadsAndFrogs;

impl Ruleset for ToadsAndFrogs {
    type Position = Lane;
    const PARTISAN: bool = true;

    fn options(&self, &from: &Lane, mover: Side, moves: &mut Moves<Lane>) -> Flow {
        let Lane { toads, frogs, .. } = from;
        let empty = from.cells() ^ toads ^ frogs;
        let (steps, jumps) = match mover {
            Side::Left => (toads & empty >> 1, toads & frogs >> 1 & empty >> 2),
            Side::Right => (empty & frogs >> 1, empty & toads >> 1 & frogs >> 2),
        };
        members(steps).map(|at| 0b11 << at).chain(members(jumps).map(|at| 0b101 << at)).try_for_each(|ends: u128| {
            moves.to(match mover {
                Side::Left => Lane { toads: toads ^ ends, ..from },
                Side::Right => Lane { frogs: frogs ^ ends, ..from },
            })
        })
    }
}

impl Divisible for ToadsAndFrogs {
    /// The toads, with one more bit for the length, and the frogs.
    type Class = [u64; 4];
    type Scratch = ();

    fn split(&self, lane: Lane, mut visit: impl FnMut(Lane)) -> i64 {
        let mut open = lane.cells() ^ lane.stuck();
        while open != 0 {
            let start = open.trailing_zeros();
            let stretch = lane.slice(start, (open >> start).trailing_ones());
            open ^= stretch.cells() << start;
            let (past_frogs, first_toad) = (128 - stretch.frogs.leading_zeros(), stretch.toads.trailing_zeros());
            if past_frogs > first_toad {
                visit(stretch);
                continue;
            }
            // The two kinds have passed each other.
            if stretch.frogs != 0 {
                visit(stretch.slice(0, past_frogs));
            }
            if stretch.toads != 0 {
                visit(stretch.slice(first_toad, stretch.length - first_toad));
            }
        }
        0
    }

    fn classify(&self, part: Lane, (): &mut ()) -> (Self::Class, bool) {
        let (Lane { toads, frogs, length }, negated) = (part, false).min((part.negative(), true));
        let toads = toads | 1 << length;
        ([toads as u64, (toads >> 64) as u64, frogs as u64, (frogs >> 64) as u64], negated)
    }

    /// Without the other kind, each creature steps into every empty cell ahead of it.
    fn free_moves(&self, part: Lane, mover: Side) -> Option<u32> {
        let lane = if mover == Side::Left { part } else { part.negative() };
        (lane.frogs == 0).then(|| members(lane.toads).map(|at| ((lane.cells() ^ lane.toads) >> at).count_ones()).sum())
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    if question.misere {
        return Ok(None);
    }
    let grids = question.inputs.iter().map(|input| ALPHABET.grid(input)).collect::<Result<Vec<_>>>()?;
    let (forms, mut search, mut terms) = (&mut Forms::new(budget), Search::new(&ToadsAndFrogs, budget), Vec::new());
    for (input, grid) in grids.iter().enumerate() {
        let mut start = 0;
        for cells in grid.cells.chunks(grid.columns.max(1)).flat_map(|row| row.split_inclusive(|&cell| cell == b'#')) {
            let lane = lane_of(cells.strip_suffix(b"#").unwrap_or(cells))?;
            terms.push(search.term(lane, forms, |side, after| {
                let creature = if side == Side::Left { b't' } else { b'f' };
                let changed = members((lane.toads ^ after.toads) | (lane.frogs ^ after.frogs));
                (input, changed.map(|at| (start + at, if cells[at] == b'.' { creature } else { b'.' })).collect())
            })?);
            start += cells.len();
        }
    }
    let spell = |edit: Edit| edited(&grids[edit.0], edit, describe);
    conclude(forms, question, grids.iter().map(Grid::to_literal).collect(), terms, spell).map(Some)
}

fn lane_of(cells: &[u8]) -> Result<Lane> {
    if cells.len() > MAX_LENGTH {
        return Err(too_large("a lane", cells.len(), MAX_LENGTH, "cells"));
    }
    let [toads, frogs] =
        b"tf".map(|kind| cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u128::from(cell == kind)));
    Ok(Lane { toads, frogs, length: cells.len() as u32 })
}

fn describe(changes: &[Change]) -> String {
    let from = usize::from(changes[1].after == b'.');
    format!("{} to {}", changes[from].name, changes[1 - from].name)
}
