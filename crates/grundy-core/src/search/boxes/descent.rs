//! Fills a dense table depth first. The rules' own kernel does what it can, and the rest is done here.

use super::cell::Weighed;
use super::{FREE_BYTES, Plan, Tended};
use crate::search::Solver;
use crate::search::walker::{Halt, Listing, Step};
use crate::{DenseTable, Entry, ErrorKind, Fold, Point, Region, Side};

/// How often the box of a descent may grow.
const MAX_GROWTHS: u32 = 24;

/// The longest line of play that a descent follows.
const MAX_PATH: usize = 1 << 27;

/// The words that a step of a descent for Grundy values may take on average.
const LONG_LISTING: u64 = 200;

/// The steps that may be done by hand, besides one for each so many of the kernel's.
const FREE_STEPS: u64 = 1000;
const KERNEL_STEPS: u64 = 8;

/// A descent is first looked at after one step for each axis and each so many cells, and never before so many steps.
const FIRST_LOOK: u64 = 64;
const FEWEST_STEPS: u64 = 1 << 14;

/// How many of its cells are looked at then, and the share of their neighbours that it must have visited for a sweep to
/// take over. A sweep does a cell about three times as fast.
const LOOKED_AT: usize = 200;
const CROWDED: f64 = 0.4;

/// How a descent ended.
enum End {
    Found,
    Stuck,
    /// It visits so much of its box that this sweep would be quicker.
    Crowded(Plan),
}

impl Tended {
    /// The sweep that should take over from the descent, if it is time to look.
    fn better_sweep(&mut self) -> Option<Plan> {
        let (region, order) = (self.table.region(), self.outlook.order.as_ref().filter(|_| !self.is_swept)?);
        let first = FEWEST_STEPS.max(region.cells() as u64 * region.axes().len() as u64 / FIRST_LOOK);
        if self.table.visits >> self.looks < first {
            return None;
        }
        self.looks += 1;
        let region = region.clone().in_order(order.clone()).filter(|_| crowding(&self.table) >= CROWDED)?;
        Some(Plan { region, is_swept: true, outlook: self.outlook.clone() })
    }
}

/// How likely a cell near one that has been visited is to have been visited too.
fn crowding(table: &DenseTable) -> f64 {
    let (region, mut random) = (table.region(), fastrand::Rng::with_seed(1));
    let (mut tried, mut visited) = (0, 0);
    for _ in 0..LOOKED_AT * 4 * FIRST_LOOK as usize {
        let cell = random.u64(..region.cells() as u64) as usize;
        if tried == LOOKED_AT || table.entry(cell) == Entry::Unknown {
            continue;
        }
        let (mut point, axis) = (region.coordinates(cell).collect::<Point>(), random.u8(..region.axes().len() as u8));
        let reach = (region.length(axis.into()) as i64 / 64).max(2);
        point[usize::from(axis)] += random.i64(1..=reach) * if random.bool() { 1 } else { -1 };
        if let Some(near) = region.cell_at(point) {
            tried += 1;
            visited += usize::from(table.entry(near) != Entry::Unknown);
        }
    }
    visited as f64 / tried.max(1) as f64
}

impl Solver {
    /// Searches depth first from a position that the full table covers, growing the box where play leaves it.
    /// If that can't be done, the table is closed to descents. Gives the plan of a sweep, if that should take over.
    pub(super) fn descend(&mut self, part: &[u64], mover: Side) -> Step<Option<Plan>> {
        match self.follow(part, mover) {
            Ok(End::Found) => return Ok(None),
            Ok(End::Crowded(sweep)) => return Ok(Some(sweep)),
            Ok(End::Stuck) => {}
            Err(Halt::Failed(error)) if error.kind() == ErrorKind::Memory && self.walker.budget.check().is_ok() => {}
            Err(halt) => return Err(halt),
        }
        self.boxes.close();
        Ok(None)
    }

    fn follow(&mut self, part: &[u64], mover: Side) -> Step<End> {
        loop {
            let tended = self.boxes.current.as_mut().expect("a table is being filled");
            let (sweep, table, budget) = (tended.better_sweep(), &mut tended.table, &self.walker.budget);
            let root = super::cell_of(table.region(), part, mover).expect("the table covers the position");
            if matches!(table.entry(root), Entry::Value(_) | Entry::OffersWin) {
                return Ok(End::Found);
            }
            if let Some(sweep) = sweep {
                return Ok(End::Crowded(sweep));
            }
            // Listing by hand, once for each option that is searched, is slower than the hashed search.
            // So is a kernel whose every listing is long.
            let is_slow = tended.by_hand > FREE_STEPS + table.visits / KERNEL_STEPS
                || !tended.is_swept
                    && table.fold() == Fold::Mex
                    && tended.in_kernel > LONG_LISTING * (table.visits + FREE_STEPS);
            if is_slow || table.path.len() > MAX_PATH || table.region().cells() > u32::MAX as usize {
                return Ok(End::Stuck);
            }
            if table.path.first() != Some(&(root as u32)) {
                table.leave_path();
                table.put(root, Entry::OnPath, budget)?;
                table.path.push(root as u32);
            }
            tended.path_memory.resize(6 * table.path.capacity() as u128, budget)?;
            let visits = table.visits;
            budget.report(visits / 2);
            let before = self.walker.done().words;
            self.run_kernel()?;
            self.tended().in_kernel += self.walker.done().words - before;
            if self.tended().table.visits == visits && !self.step_by_hand()? {
                return Ok(End::Stuck);
            }
        }
    }

    /// Does one step of a descent, unless the table can't go on.
    fn step_by_hand(&mut self) -> Step<bool> {
        let tended = self.tended();
        tended.by_hand += 1;
        let (fold, cell) = (tended.table.fold(), *tended.table.path.last().expect("a descent has a cell") as usize);
        let (Listing::Whole, mover) = self.list_cell(cell)? else { return Ok(false) };
        let (weighed, opponent) = (self.weigh(fold, mover), self.sums.after(mover));
        let table = &mut self.boxes.current.as_mut().expect("a table is being filled").table;
        match weighed {
            Weighed::Is(entry) => {
                table.put(cell, entry, &self.walker.budget)?;
                table.path.pop();
                Ok(table.entry(cell) != Entry::Unknown)
            }
            Weighed::Needs(part) => {
                match (super::cell_of(table.region(), &part, opponent), table.region().point_of(&part)) {
                    (Some(next), _) => {
                        table.put(next, Entry::OnPath, &self.walker.budget)?;
                        table.path.push(next as u32);
                        Ok(true)
                    }
                    (None, Some(point)) => self.grow(&point),
                    (None, None) => self.detour(fold, &part, opponent),
                }
            }
            Weighed::Repeats => {
                self.repeats |= matches!(fold, Fold::Outcome { .. });
                Ok(false)
            }
            Weighed::Splits | Weighed::Unsuited => Ok(false),
        }
    }

    /// Makes the box hold a position, if the cells that have been visited are worth that many.
    fn grow(&mut self, point: &[i64]) -> Step<bool> {
        let tended = self.boxes.current.as_mut().expect("a table is being filled");
        let (bytes, budget) = (tended.table.cells_mut().bytes() as u64, &self.walker.budget);
        let most = (FREE_BYTES + 16 * tended.table.visits).min(budget.memory_left() as u64 / 2);
        let region = widened(tended.table.region(), point).filter(|region| region.cells() as u64 * bytes <= most);
        let Some(region) = region.filter(|_| tended.growths < MAX_GROWTHS) else { return Ok(false) };
        tended.growths += 1;
        tended.table = tended.table.grown(region, budget)?;
        Ok(true)
    }
}

/// A box that also holds `point`, with room to spare on each side that it lies beyond.
pub fn widened(region: &Region, point: &[i64]) -> Option<Region> {
    let axes = region.axes().iter().zip(point).enumerate().map(|(axis, (range, &at))| {
        let (low, high, length) = (*range.start(), *range.end(), region.length(axis) as i64);
        let spare = if region.is_bool(axis) { 0 } else { length / 2 };
        Some(match at {
            _ if at > high => low..=at.checked_add(spare)?,
            // Play seldom goes far below 0.
            _ if at < low && at >= 0 => (at - spare).max(0)..=high,
            _ if at < low => at.checked_sub(spare.min(at.saturating_abs().saturating_add(4)))?..=high,
            _ => low..=high,
        })
    });
    region.with_axes(axes.collect::<Option<_>>()?)
}
