//! Other threads list the moves of a sweep's later cells, where finding the moves is nearly all of the work.
//!
//! A cell's moves don't depend on any result, so they can be listed in any order. The table is cut into windows. The
//! sweep goes up each window while the helpers come down it, and from where they meet it only folds their lists.
//! It never waits for them, and the table comes out the same whatever they get done.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::search::Solver;
use crate::search::walker::Step;
use crate::threads::helped;
use crate::{Budget, Cells, DenseTable, Entry, Flow, Fold, Links, Opener, Region};

/// About how many moves a helper lists at a time, and how many of those chunks make a window.
const CHUNK_MOVES: usize = 1 << 14;
const WINDOW: usize = 96;

/// The memory of the lists: helpers stay within two windows of the sweep.
const BYTES: usize = 2 * WINDOW * 2 * CHUNK_MOVES * 8;

const MAX_HELPERS: usize = 7;

/// What the threads share.
pub(super) struct Relay {
    region: Region,
    /// The cells that are wanted, and how many make a chunk.
    cells: Range<usize>,
    chunk: usize,
    /// How far the sweep has come.
    frontier: AtomicUsize,
    /// The listed chunks, by their first cell.
    listed: Mutex<BTreeMap<usize, Links>>,
}

impl Solver {
    /// Sweeps up to `last` with helpers, in a game with about this many `options` a cell.
    pub(super) fn sweep_together(&mut self, last: usize, options: usize, opener: &Opener) -> Step<()> {
        let (budget, table) = (self.walker.budget.clone(), &self.tended().table);
        let relay = Relay {
            region: table.region().clone(),
            cells: table.filled()..last + 1,
            chunk: CHUNK_MOVES / (options + 8) + 1,
            frontier: AtomicUsize::new(table.filled()),
            listed: Mutex::default(),
        };
        if budget.memory_left() < 4 * BYTES {
            return self.sweep_cells(last, None);
        }
        let (_reservation, helpers) = (budget.reserve(BYTES as u128)?, MAX_HELPERS.min(budget.threads() - 1));
        let others = budget.share(None, budget.memory_left() / budget.threads(), 1);
        let (relay, others) = (&relay, &others);
        let help = |helper| move || relay.help(opener, (helper, helpers), others);
        helped((0..helpers).map(help), others, || self.sweep_cells(last, Some(relay)))
    }
}

impl Relay {
    fn help(&self, opener: &Opener, (helper, helpers): (usize, usize), budget: &Budget) -> Flow {
        let mut rules = opener(budget)?;
        let window = WINDOW * self.chunk;
        for start in self.cells.clone().step_by(window) {
            while start > self.frontier.load(Relaxed) + window {
                budget.check()?;
                std::thread::sleep(Duration::from_millis(1));
            }
            let chunks = (start..self.cells.end.min(start + window)).step_by(self.chunk).rev();
            for first in chunks.skip(helper).step_by(helpers).take_while(|&first| first > self.frontier.load(Relaxed)) {
                let (region, end) = (self.region.clone(), self.cells.end.min(first + self.chunk));
                let mut links = Links { region, next: first, end, moves: Vec::with_capacity(2 * CHUNK_MOVES) };
                let mut before = None;
                while links.next < end && before.replace(links.next) != Some(links.next) {
                    rules.link(&mut links, budget)?;
                }
                self.listed.lock().unwrap_or_else(PoisonError::into_inner).insert(first, links);
            }
        }
        Ok(())
    }

    /// Fills the next cells from their lists, as far as those have come and lead only to cells with results.
    pub fn fill(&self, table: &mut DenseTable, budget: &Budget) -> Flow {
        loop {
            self.frontier.store(table.filled(), Relaxed);
            let mut listed = self.listed.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(links) = listed.first_entry().filter(|it| *it.key() <= table.filled()).map(|it| it.remove())
            else {
                return Ok(());
            };
            drop(listed);
            let mut rest = &links.moves[links.moves.partition_point(|link| link >> 32 < node(table.filled()))..];
            while table.filled() < links.next {
                rest = fill_plain(table, rest, links.next);
                let cell = table.filled();
                let (moves, after) = rest.split_at(rest.iter().take_while(|&link| link >> 32 == node(cell)).count());
                let Some(entry) = fold(table, moves).filter(|_| cell < links.next) else { break };
                table.put(cell, entry, budget)?;
                rest = after;
            }
        }
    }
}

fn node(cell: usize) -> u64 {
    u64::from(Links::FIRST) + cell as u64
}

/// Fills cells up to `end` for as long as all their moves lead to values below 64, and gives the moves that are left.
fn fill_plain<'a>(table: &mut DenseTable, mut moves: &'a [u64], end: usize) -> &'a [u64] {
    let fold = table.fold();
    let Cells::Narrow(cells) = table.cells_mut() else { return moves };
    crate::with_bit_instructions(
        #[inline(always)]
        || {
            while cells.len() < end {
                let (from, mut rest, mut seen, mut union) = (node(cells.len()), moves, 0_u64, 0);
                while let [link, after @ ..] = rest
                    && link >> 32 == from
                {
                    let value = cells.get((*link as u32).wrapping_sub(Links::FIRST) as usize).map_or(u8::MAX, |&it| it);
                    (rest, seen, union) = (after, seen | 1 << (value % 64), union | value);
                }
                let value = match fold {
                    Fold::Outcome { misere } => Fold::outcome_of(seen as u32, misere) as u8,
                    _ => seen.trailing_ones() as u8,
                };
                if union | value >= 64 {
                    break;
                }
                cells.push(value);
                moves = rest;
            }
            moves
        },
    )
}

/// The entry of a cell with these moves, unless one leads to a hole or its value is large.
fn fold(table: &DenseTable, moves: &[u64]) -> Option<Entry> {
    let (is_mex, mut seen) = (table.fold() == Fold::Mex, 0_u128);
    for &link in moves {
        let value = match link as u32 {
            Links::LOST if is_mex => return Some(Entry::OffersWin),
            Links::LOST => Fold::LOSS,
            Links::DRAWN if !is_mex => Fold::DRAW,
            node => match table.entry(node.checked_sub(Links::FIRST)? as usize) {
                Entry::Value(value) => value,
                Entry::OffersWin => continue,
                Entry::Unknown | Entry::OnPath => return None,
            },
        };
        seen |= 1 << value.min(127);
    }
    match table.fold() {
        Fold::Mex => Some(seen.trailing_ones()).filter(|&mex| mex < 127).map(|mex| Entry::Value(mex.into())),
        Fold::Outcome { misere } => Some(Entry::Value(Fold::outcome_of(seen as u32, misere))),
        Fold::Score => None,
    }
}
