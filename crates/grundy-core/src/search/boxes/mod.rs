//! Games on a few small integers, stored by address: when that pays, in what box, and in which order.
//!
//! The hashed search always goes first, for a share of what the table would cost, because play may reach few
//! positions of its box. Whatever a table can't find is left to the hashed search too.

mod cell;
mod cycles;
mod descent;
mod forecast;
mod front;
mod lookup;
mod relay;
mod survey;
mod sweep;

pub(super) use survey::box_of;

use self::forecast::Forecast;
use self::survey::{Outlook, Survey};
use super::mex::PartValue;
use super::sums::index;
use super::walker::{Effort, Step, uncapped};
use super::{Finding, Solver, Want};
use crate::key::Writer;
use crate::{Budget, DenseTable, Entry, Flow, Fold, Key, Literal, Options, Region, Reservation, Result, Side, Work};

/// What the hashed search may do before a box is considered.
const GLANCE: Effort = Effort { expansions: 8, words: 2048 };

/// A table for a descent may have this size however few of its cells are visited.
const FREE_BYTES: u64 = 40 << 20;

/// The words that the hashed search gets before a descent, besides those that setting up its table costs.
const DESCENT_TRIAL: u64 = 100_000;

/// Before a sweep of several axes it gets a word for each so many cells, in case play reaches few of them.
const SWEEP_TRIAL_CELLS: u64 = 256;

/// A range of inputs is swept at once if its box has no more cells than this for each; if it is dense, than the second.
const CELLS_PER_INPUT: [usize; 2] = [16, 4096];

/// A table of up to this many Grundy values moves into the hashed table when another takes its place.
const WORTH_KEEPING: usize = 1 << 16;

/// The one dense table of a solver, and the plan for the next.
pub(super) struct Boxes {
    current: Option<Tended>,
    job: Option<Job>,
    /// The words of the last survey that led to no table. The hashed search gets more than that before the next.
    fruitless: u64,
    is_cyclic_refused: bool,
    /// The position and the box of a retrograde analysis that an allowance has stopped.
    paused_cyclic: Option<(Key, Region)>,
    /// The work that was foreseen for the rest of the box, when an allowance last stopped a pass over one.
    ahead: Option<Work>,
    /// The options and the key of the cell that is being done by hand.
    listed: Options,
    key: Vec<u64>,
}

/// A table, with the counts that say when to give it up.
struct Tended {
    table: DenseTable,
    is_swept: bool,
    outlook: Outlook,
    is_closed: bool,
    /// The words spent on cells that became holes, on those that lead out of the box, and in the kernel.
    waste: u64,
    astray: u64,
    in_kernel: u64,
    forecast: Forecast,
    /// The steps of descents that no kernel did.
    by_hand: u64,
    growths: u32,
    /// How often a descent has been looked at, to see whether a sweep should take over.
    looks: u32,
    path_memory: Reservation,
}

/// What has been decided about a position that the table doesn't cover.
struct Job {
    root: Key,
    fold: Fold,
    plan: Option<Plan>,
    /// The hashed search goes on until the walker has done this many words.
    until: u64,
    /// The size of a table that would have served, but doesn't fit.
    too_large: Option<u128>,
}

struct Plan {
    region: Region,
    is_swept: bool,
    outlook: Outlook,
}

fn cell_of(region: &Region, part: &[u64], mover: Side) -> Option<usize> {
    Some(region.cell_of(part)? + index(mover))
}

impl Boxes {
    pub fn new(budget: &Budget) -> Self {
        let listed = Options::new(budget);
        Self {
            current: None,
            job: None,
            fruitless: 0,
            is_cyclic_refused: false,
            paused_cyclic: None,
            ahead: None,
            listed,
            key: Vec::new(),
        }
    }

    #[inline]
    fn table(&self, fold: Fold) -> Option<&DenseTable> {
        self.current.as_ref().map(|tended| &tended.table).filter(|table| table.fold() == fold)
    }

    /// The table, if it holds Grundy values.
    #[inline]
    pub fn grundy_values(&self) -> Option<&DenseTable> {
        self.table(Fold::Mex)
    }

    /// What the table holds for a position.
    #[inline]
    pub fn entry(&self, fold: Fold, part: &[u64], mover: Side) -> Entry {
        let entry = self.table(fold).and_then(|table| Some(table.entry(cell_of(table.region(), part, mover)?)));
        entry.unwrap_or(Entry::Unknown)
    }

    /// Whether there is a table that pruning can hardly beat: of outcomes, or of a game with long lines of play.
    pub fn outdoes_pruning(&self) -> bool {
        self.current.as_ref().is_some_and(|tended| tended.outlook.is_deep || tended.table.fold() != Fold::Mex)
    }

    /// Whether a plan for a table waits for the end of the hashed search's trial, which is short beside the table.
    pub fn is_imminent(&self) -> bool {
        let plan = self.job.as_ref().and_then(|job| job.plan.as_ref());
        plan.is_some_and(|plan| plan.outlook.is_deep && (plan.is_swept || plan.region.cells() as u64 <= FREE_BYTES))
    }

    /// Whether the search runs in a table.
    pub fn has_table(&self) -> bool {
        self.current.is_some()
    }

    /// Whether that table is being swept.
    pub fn is_swept(&self) -> bool {
        self.current.as_ref().is_some_and(|tended| tended.is_swept)
    }

    /// The size of the table that the last position needed in vain.
    pub fn too_large(&self) -> Option<u128> {
        self.job.as_ref()?.too_large
    }

    /// Ends all descents. A table that only they have filled is dropped, as it may be large and nearly empty.
    fn close(&mut self) {
        self.current.take_if(|tended| !tended.is_swept);
        if let Some(tended) = &mut self.current {
            tended.table.leave_path();
            tended.is_closed = true;
        }
    }
}

impl Solver {
    /// The result of a position by a dense table, or `None` if the hashed search should be asked.
    pub(super) fn by_table(&mut self, fold: Fold, part: &[u64], mover: Side) -> Step<Option<Entry>> {
        let cell = |boxes: &Boxes| cell_of(boxes.table(fold)?.region(), part, mover);
        if cell(&self.boxes).is_none() && !self.open_table(fold, part, mover)? {
            return Ok(None);
        }
        let cell = cell(&self.boxes).expect("the table covers the position");
        let found = |boxes: &Boxes| match boxes.entry(fold, part, mover) {
            Entry::Unknown | Entry::OnPath => None,
            entry => Some(entry),
        };
        self.sweep(cell)?;
        if found(&self.boxes).is_none()
            && let Some(tended) = self.boxes.current.as_mut().filter(|tended| !tended.is_closed)
        {
            tended.table.pad();
            if let Some(sweep) = self.descend(part, mover)? {
                self.begin_table(fold, sweep)?;
                return self.by_table(fold, part, mover);
            }
        }
        Ok(found(&self.boxes))
    }

    /// Makes a table that covers a position, unless none suits or the hashed search settles it first.
    fn open_table(&mut self, fold: Fold, part: &[u64], mover: Side) -> Step<bool> {
        if self.boxes.job.as_ref().is_none_or(|job| job.fold != fold || *job.root != *part) {
            let glance = Effort { words: GLANCE.words + 4 * self.boxes.fruitless, ..GLANCE };
            if !is_point(part) || self.hashed_settles(fold, part, mover, glance)? {
                return Ok(false);
            }
            self.boxes.job = Some(self.plan(fold, part)?);
        }
        let Some(Job { plan: Some(_), until, .. }) = self.boxes.job else { return Ok(false) };
        let trial = Effort { expansions: 0, words: until.saturating_sub(self.walker.done().words) };
        if trial.words > 0 && self.hashed_settles(fold, part, mover, trial)? {
            return Ok(false);
        }
        let plan = self.boxes.job.as_mut().and_then(|job| job.plan.take()).expect("the job has a plan");
        self.begin_table(fold, plan)?;
        Ok(true)
    }

    /// Whether the hashed search, within `effort`, finds the result or finds that another method is needed.
    fn hashed_settles(&mut self, fold: Fold, part: &[u64], mover: Side, effort: Effort) -> Step<bool> {
        let Some(finding) = self.try_hashed(fold, part, mover, effort)? else { return Ok(false) };
        self.repeats |= finding == Some(Finding::Repeats);
        self.splits |= finding == Some(Finding::Splits);
        Ok(true)
    }

    fn plan(&mut self, fold: Fold, part: &[u64]) -> Result<Job> {
        let (before, room) = (self.walker.done().words, self.walker.budget.memory_left() as u64);
        let mut job = Job { root: Key::from_slice(part), fold, plan: None, until: 0, too_large: None };
        let survey = Survey::of(&mut self.walker, &[part], self.features.partisan)?;
        self.splits |= survey.as_ref().is_some_and(|survey| survey.splits);
        if let Some(mut survey) = survey.filter(|survey| fold == Fold::Mex || !survey.splits) {
            self.outgrow(fold, part, &mut survey);
            let bytes = |region: &Region| region.cells() as u64 * DenseTable::first_bytes(fold) as u64;
            let mut trial = 0;
            if survey.is_dense(&mut self.walker, part, !matches!(fold, Fold::Outcome { .. }))? {
                let region = survey.ordered_region().filter(|region| bytes(region) <= room);
                // Along a single axis the survey has measured the density well.
                trial = region
                    .as_ref()
                    .filter(|region| region.axes().len() > 1)
                    .map_or(0, |all| all.cells() as u64 / SWEEP_TRIAL_CELLS);
                job.too_large =
                    region.is_none().then(|| survey.cells().saturating_mul(DenseTable::first_bytes(fold) as u128));
                job.plan = region.map(|region| Plan { region, is_swept: true, outlook: survey.outlook() });
            } else if let Some(region) = survey.region().filter(|region| bytes(region) <= (room / 4).min(1 << 32))
                && !self.walker.has_symmetry(part)?
            {
                trial = DESCENT_TRIAL + bytes(&region) / 128 + bytes(&region).saturating_sub(FREE_BYTES) / 4;
                job.plan = Some(Plan { region, is_swept: false, outlook: survey.outlook() });
            }
            job.until = self.walker.done().words + trial;
        }
        // Until a table is made, this survey has been in vain.
        self.boxes.fruitless = self.walker.done().words - before;
        Ok(job)
    }

    /// Where inputs creep out of the present table, makes the next one larger by a half, so that few are made.
    fn outgrow(&self, fold: Fold, part: &[u64], survey: &mut Survey) {
        let Some(old) = self.boxes.table(fold).map(DenseTable::region) else { return };
        let wider = old.point_of(part).and_then(|point| descent::widened(old, &point));
        let (most, room) = (8 * old.cells(), self.walker.budget.memory_left() / 16);
        if let Some(wider) = wider.filter(|wider| wider.cells() <= most.min(room)) {
            for corner in [0, wider.cells() - 1] {
                survey.stretch(&wider.coordinates(corner).collect::<Vec<_>>());
            }
        }
    }

    fn begin_table(&mut self, fold: Fold, Plan { region, is_swept, outlook }: Plan) -> Flow {
        self.retire_table()?;
        self.abandon_searches();
        let budget = &self.walker.budget;
        let mut table = DenseTable::new(region, fold, budget)?;
        if !is_swept {
            table.pad();
        }
        let path_memory = budget.reserve_nothing();
        self.boxes.current = Some(Tended {
            table,
            is_swept,
            outlook,
            is_closed: false,
            waste: 0,
            astray: 0,
            in_kernel: 0,
            forecast: Forecast::default(),
            by_hand: 0,
            growths: 0,
            looks: 0,
            path_memory,
        });
        self.boxes.fruitless = 0;
        Ok(())
    }

    fn retire_table(&mut self) -> Flow {
        let table = self.boxes.current.take().map(|tended| tended.table);
        let Some(table) = table.filter(|old| old.fold() == Fold::Mex && old.filled() <= WORTH_KEEPING) else {
            return Ok(());
        };
        let mut key = Vec::new();
        for (cell, value) in (0..table.filled()).filter_map(|cell| Some((cell, table.get(cell)?))) {
            key.clear();
            table.region().write_key(cell, &mut Writer::new(&mut key));
            self.values.remember(&key, PartValue::Value(value), &self.walker.budget)?;
        }
        Ok(())
    }

    /// Readies a dense table for the inputs in the box from `low` to `high`, if that will pay.
    pub fn prepare(&mut self, low: &Literal, high: &Literal) -> Flow {
        self.prepare_for(low, high, Want::Value)
    }

    /// As [`Solver::prepare`], when only so much of each verdict will be wanted.
    pub fn prepare_for(&mut self, low: &Literal, high: &Literal, want: Want) -> Flow {
        let Some((inputs, roots)) = self.sample_inputs(low, high)? else { return Ok(()) };
        let mut fold = self.fold_for(want);
        // A table that was made for another question may be far larger than these inputs need.
        let last_of = |table: &DenseTable| {
            let cells = roots.iter().map(|root| table.region().cell_of(root)).collect::<Option<Vec<_>>>()?;
            Some(cells.into_iter().max()? + table.region().sides() - 1)
        };
        if let Some(last) = self.boxes.table(fold).and_then(last_of) {
            return uncapped(self.sweep(last));
        }
        let roots: Vec<&[u64]> = roots.iter().map(Key::as_slice).collect();
        let Some(mut survey) = Survey::of(&mut self.walker, &roots, self.features.partisan)? else { return Ok(()) };
        self.splits |= survey.splits;
        fold = self.fold_for(want);
        let room = self.walker.budget.memory_left() / DenseTable::first_bytes(fold);
        let suits = |region: &Region| region.cells() <= room && (fold == Fold::Mex || !survey.splits);
        let Some(region) = survey.ordered_region().filter(suits) else { return Ok(()) };
        // One input may need little of a dense box, but the search of many would soon come to a sweep.
        let is_few = region.cells() / CELLS_PER_INPUT[0] > inputs;
        if is_few
            && (region.cells() / CELLS_PER_INPUT[1] > inputs || !survey.is_dense(&mut self.walker, roots[0], true)?)
        {
            return Ok(());
        }
        self.begin_table(fold, Plan { region, is_swept: true, outlook: survey.outlook() })?;
        let cells = self.boxes.table(fold).expect("a table has been made").region().cells();
        uncapped(self.sweep(cells - 1))
    }

    /// How many inputs a box has, and the extreme parts of its corners and its middle, the last corner's first.
    fn sample_inputs(&mut self, low: &Literal, high: &Literal) -> Result<Option<(usize, Vec<Key>)>> {
        let [low, high] = [low, high].map(crate::key::pack);
        let inputs = box_of(&low).and_then(|kind| {
            kind.with_axes(kind.point_of(&low)?.into_iter().zip(kind.point_of(&high)?).map(|(a, b)| a..=b).collect())
        });
        let Some(inputs) = inputs else { return Ok(None) };
        let last = inputs.cells() - 1;
        let edges = (0..inputs.axes().len()).map(|axis| (inputs.length(axis) - 1) * inputs.strides()[axis]);
        let others = [0, last / 2].into_iter().chain(edges.flat_map(|edge| [edge, last - edge]));
        let mut roots: Vec<Key> = Vec::new();
        for cell in [last].into_iter().chain(others) {
            let mut key = Vec::new();
            inputs.write_key(cell, &mut Writer::new(&mut key));
            // A corner may be an input that isn't valid, on which the rules fail or never end.
            let guard = self.walker.guard();
            let parts = self.walker.rules.start(&crate::key::unpack(&key), &guard).unwrap_or_default();
            self.walker.budget.check()?;
            for part in parts.into_iter().take(4) {
                if !roots.contains(&part) {
                    roots.push(part);
                }
            }
        }
        Ok(Some((inputs.cells(), roots)).filter(|(_, roots)| !roots.is_empty()))
    }

    /// About how much work the search still needs, if its allowance has just ended in a pass over a box.
    pub fn take_forecast(&mut self) -> Option<Work> {
        self.boxes.ahead.take()
    }

    /// The dense table, if its cells are Grundy values of integers in plain order.
    pub fn dense(&self) -> Option<&DenseTable> {
        self.boxes.grundy_values().filter(|table| table.region().is_plain())
    }

    /// The size of the largest box of positions that play from one of `parts` seems to fill, if any
    /// does. A search would visit about that many.
    pub fn positions_below(&mut self, parts: &[Key]) -> Result<Option<u128>> {
        let mut most = None;
        for part in parts {
            most = most.max(Survey::filled_cells(&mut self.walker, part, self.features.partisan)?);
        }
        Ok(most)
    }
}

/// Whether a key may be a position of a box. It is quicker than [`box_of`].
fn is_point(key: &[u64]) -> bool {
    let mut reader = crate::key::Reader::new(key);
    let length = reader.tuple().unwrap_or(1);
    (1..=Region::MAX_AXES).contains(&length)
        && (0..length).all(|_| reader.int().is_some() || matches!(reader.token(), crate::key::Token::Bool(_)))
}
