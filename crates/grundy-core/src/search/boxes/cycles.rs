//! Retrograde analysis of a whole box, where positions repeat.

use super::descent::widened;
use super::forecast::Forecast;
use super::survey::Survey;
use crate::key::Writer;
use crate::search::Solver;
use crate::search::fate::Fate;
use crate::search::graph::{self, Fates, link};
use crate::search::walker::{Effort, Halt, Listing, Step, Walker};
use crate::{ErrorKind, Key, Links, Options, Region, Side, Target, Work};

/// What the hashed search may do before a box is considered.
const GLANCE: Effort = Effort { expansions: 8, words: 8192 };

/// Then it may list one word for each so many cells of the box, in case play reaches few of them.
const TRIAL_SHARE: u64 = 16;

/// A move out of the box is listed by hand, at the cost of many cells. Past this share, the hashed search is quicker.
const ASTRAY_SHARE: usize = 16;

/// The waste that any box may have, and what a cell adds on which the rules fail, or that leads out of the box.
const FREE_WASTE: usize = 4096;
const FAILURE: usize = 8;
const STRAY: usize = 2;

/// The memory that a cell is taken to need, with its moves.
const CELL_BYTES: usize = 64;

/// How many moves are listed at a time, and how often the box may grow.
const BATCH: usize = 1 << 14;
const MAX_GROWTHS: usize = 3;

/// The moves are listed twice, and deciding them costs about as much as listing them once.
const PASSES: usize = 3;

/// So many cells are enough to foresee the work of all.
const FAIR_SAMPLE: usize = 1 << 16;

impl Solver {
    /// Decides all of the box that play from `part` stays in, if there is one and that pays.
    pub(in crate::search) fn decide_box(&mut self, part: &[u64], mover: Side) -> Step<()> {
        let paused = self.boxes.paused_cyclic.take().filter(|(root, _)| **root == *part);
        let is_resumed = paused.is_some();
        if self.boxes.is_cyclic_refused || !is_resumed && self.try_retrograde(part, mover, GLANCE)? {
            return Ok(());
        }
        let mut region = match paused {
            Some((_, region)) => Some(region),
            None => Survey::of(&mut self.walker, &[part], self.features.partisan)?.and_then(|survey| survey.region()),
        };
        let most = self.walker.budget.memory_left() / CELL_BYTES;
        for growths in 0..=MAX_GROWTHS {
            let Some(whole) = region.take().filter(|region| region.cells() < most.min(1 << 29)) else { break };
            let trial = Effort { expansions: 0, words: whole.cells() as u64 / TRIAL_SHARE };
            if growths == 0 && !is_resumed && self.try_retrograde(part, mover, trial)? {
                return Ok(());
            }
            self.retrograde.abandon();
            let (cap, mut lister) = (self.walker.lift_cap(), Lister::new(whole, &self.walker));
            let fates = lister.decide(&mut self.walker, self.features.misere);
            self.walker.restore_cap(cap);
            if fates.as_ref().is_err_and(Halt::is_pause) {
                // Only the box is kept, so all of the analysis is still ahead.
                self.boxes.ahead = lister.forecast.whole(PASSES * lister.links.region.cells());
                self.boxes.paused_cyclic = Some((Key::from_slice(part), lister.links.region.clone()));
            }
            let fates = match fates {
                Err(Halt::Failed(error)) if error.kind() == ErrorKind::Memory && self.walker.budget.check().is_ok() => {
                    break;
                }
                fates => fates?,
            };
            let (Some(fates), Lister { links, wanted, .. }) = (fates, lister) else { break };
            self.retrograde.boxed = Some((links.region, fates));
            if self.retrograde.known(part, mover).is_some() {
                return Ok(());
            }
            region = wanted;
            self.retrograde.boxed = None;
        }
        self.boxes.is_cyclic_refused = true;
        Ok(())
    }

    fn try_retrograde(&mut self, part: &[u64], mover: Side, effort: Effort) -> Step<bool> {
        let Self { walker, sums, retrograde, .. } = self;
        let fate: Option<Fate> = walker.trial(effort, |walker| retrograde.search((walker, sums), part, mover))?;
        Ok(fate.is_some())
    }
}

/// Lists all the moves of a box.
struct Lister {
    links: Links,
    /// A larger box that holds the options which lie outside this one, if any do.
    wanted: Option<Region>,
    /// What the cells that lead astray have cost, in cells.
    waste: usize,
    forecast: Forecast,
    options: Options,
    key: Vec<u64>,
}

impl Lister {
    fn new(region: Region, walker: &Walker) -> Self {
        let links = Links { next: 0, end: region.cells(), region, moves: Vec::with_capacity(4 * BATCH) };
        let (forecast, options) = (Forecast::default(), Options::new(&walker.budget));
        Self { links, wanted: None, waste: 0, forecast, options, key: Vec::new() }
    }

    /// The fate of every cell that can't lead astray. `None` if too many do.
    fn decide(&mut self, walker: &mut Walker, misere: bool) -> Step<Option<Fates>> {
        let (cells, budget) = (self.links.region.cells(), walker.budget.clone());
        let mut listed = 0;
        let replay = |take: &mut dyn FnMut(&[u64])| {
            (self.links.next, self.waste) = (0, 0);
            while self.links.next < cells {
                if self.waste > FREE_WASTE + cells / ASTRAY_SHARE {
                    return Err(Halt::Capped);
                }
                let (before, spent) = (self.links.next, walker.spent());
                walker.kernel(|rules, budget| rules.link(&mut self.links, budget))?;
                if self.links.next == before {
                    self.list_by_hand(walker)?;
                }
                listed += self.links.next - before;
                self.forecast.note(listed, walker.spent() - spent);
                if self.links.moves.len() >= BATCH || self.links.next == cells {
                    // An unfinished analysis is lost, so one that an allowance is far too small for ends at once.
                    let left = budget.work_left();
                    if listed >= FAIR_SAMPLE && self.forecast.rest(PASSES * cells).is_some_and(|rest| rest / 2 > left) {
                        budget.spend(left + Work(1))?;
                    }
                    budget.report(self.links.next as u64);
                    take(&self.links.moves);
                    self.links.moves.clear();
                }
            }
            Ok(())
        };
        match graph::decide(cells + Links::FIRST as usize, misere, &[], replay, &budget) {
            Err(Halt::Capped) => Ok(None),
            fates => fates.map(Some),
        }
    }

    fn list_by_hand(&mut self, walker: &mut Walker) -> Step<()> {
        let Links { region, next, moves, .. } = &mut self.links;
        let (from, mover) = (*next as u32 + Links::FIRST, region.mover(*next));
        let opponent = if region.sides() == 1 { mover } else { mover.opponent() };
        self.key.clear();
        region.write_key(*next, &mut Writer::new(&mut self.key));
        *next += 1;
        let listing = walker.try_listing(&self.key, mover, &mut self.options)?;
        if listing != Listing::Whole {
            self.waste +=
                if listing == Listing::Endless { (FREE_WASTE + region.cells() / ASTRAY_SHARE) / 2 } else { FAILURE };
            moves.push(link(from, Links::ASTRAY));
            return Ok(());
        }
        for choice in self.options.iter() {
            let to = match choice.to {
                _ if choice.points.is_some() => Links::ASTRAY,
                Target::Win => Links::LOST,
                Target::Draw => Links::DRAWN,
                Target::Parts(mut parts) => {
                    let only = parts.next().filter(|_| parts.next().is_none());
                    let cell = only.and_then(|part| super::cell_of(region, part, opponent));
                    if let Some(point) = only.filter(|_| cell.is_none()).and_then(|part| region.point_of(part)) {
                        self.wanted = widened(self.wanted.as_ref().unwrap_or(region), &point);
                    }
                    cell.map_or(Links::ASTRAY, |cell| cell as u32 + Links::FIRST)
                }
            };
            self.waste += STRAY * usize::from(to == Links::ASTRAY);
            moves.push(link(from, to));
        }
        Ok(())
    }
}
