//! Fills a dense table in order. The rules' own kernel does what it can, and the rest is done here.

use super::Tended;
use super::cell::Weighed;
use super::relay::Relay;
use crate::key::Writer;
use crate::search::Solver;
use crate::search::walker::{Effort, Halt, Listing, Step};
use crate::{Entry, Fold, Options, Region, Side, Target, Work};

/// How many options of one cell may lie outside the table.
const MAX_DETOURS: usize = 256;

/// Failed cells may cost this many words, and a quarter of a word more for each cell. Then the kernel is left to make
/// holes of them, and if they cost as much again, the sweep ends. It also makes holes once the cells that lead
/// out of the box have cost this much more than all others, as play seldom reaches those.
const WASTE: u64 = 200_000;

/// What a failed cell is counted at the least, and what one is on which the rules don't end.
const FAILURE: u64 = 50;
const ENDLESS: u64 = WASTE / 3;

/// After this many words of a sweep, and at each doubling, it is judged whether other threads should help.
const FIRST_JUDGED: u64 = 1 << 19;

/// They should list its moves if a cell takes so many words, and one more for each so many words of its options.
const COSTLY_CELL: u64 = 1;
const OPTION_WORDS: u64 = 8;

impl Solver {
    pub(super) fn tended(&mut self) -> &mut Tended {
        self.boxes.current.as_mut().expect("a table is being filled")
    }

    /// Lets the rules' kernel do a batch of work.
    pub(super) fn run_kernel(&mut self) -> Step<()> {
        let table = &mut self.boxes.current.as_mut().expect("a table is being filled").table;
        self.walker.kernel(|rules, budget| rules.fill(table, budget))
    }

    /// Puts the options of a cell in `self.boxes.listed`.
    pub(super) fn list_cell(&mut self, cell: usize) -> Step<(Listing, Side)> {
        let region = self.boxes.current.as_ref().expect("a table is being filled").table.region();
        self.boxes.key.clear();
        region.write_key(cell, &mut Writer::new(&mut self.boxes.key));
        let mover = region.mover(cell);
        Ok((self.walker.try_listing(&self.boxes.key, mover, &mut self.boxes.listed)?, mover))
    }

    /// Fills cells in order, until `last` is filled. If too many of them fail, all the others become holes.
    pub(super) fn sweep(&mut self, last: usize) -> Step<()> {
        if self.tended().table.filled() > last {
            return Ok(());
        }
        self.walker.budget.begin_stage("positions", Some(last as u64 + 1));
        let swept = self.sweep_by_stages(last);
        self.walker.budget.begin_stage("positions", None);
        // Holes are left to the hashed search, whose work can't be foreseen.
        let is_paused = swept.as_ref().is_err_and(Halt::is_pause);
        let smooth = self.boxes.current.as_ref().filter(|tended| tended.waste == 0 && !tended.table.is_lenient);
        self.boxes.ahead = smooth.filter(|_| is_paused).and_then(|tended| tended.forecast.rest(last + 1));
        swept
    }

    fn sweep_by_stages(&mut self, last: usize) -> Step<()> {
        let table = &self.boxes.current.as_ref().expect("a table is being filled").table;
        let may_relay = table.fold() != Fold::Score && table.region().cells() < 1 << 30 && !self.splits;
        let Some(opener) = self.walker.rules.opener().filter(|_| self.walker.may_share()) else {
            return self.sweep_cells(last, None);
        };
        for words in (0..40).map(|stage| FIRST_JUDGED << stage) {
            let first = self.tended().table.filled();
            let outer = self.walker.narrow_cap(Effort { expansions: 0, words });
            let swept = self.sweep_cells(last, None);
            self.walker.restore_cap(outer);
            if !matches!(swept, Err(Halt::Capped)) {
                return swept;
            }
            let here = self.tended().table.filled();
            if last.saturating_sub(here) < 2 * (here - first) {
                break;
            }
            if let Some(front) = self.plan_front(last)? {
                return self.sweep_behind(front, last, &opener);
            }
            self.list_cell(here.saturating_sub(1))?;
            let (cells, listed) = ((here - first + 1) as u64, self.boxes.listed.words().len());
            if may_relay && words >= cells * (COSTLY_CELL * OPTION_WORDS + listed as u64) / OPTION_WORDS {
                return self.sweep_together(last, listed, &opener);
            }
        }
        self.sweep_cells(last, None)
    }

    pub(super) fn sweep_cells(&mut self, last: usize, relay: Option<&Relay>) -> Step<()> {
        loop {
            if let (Some(relay), Some(tended)) = (relay, &mut self.boxes.current) {
                relay.fill(&mut tended.table, &self.walker.budget)?;
            }
            let cell = self.tended().table.filled();
            if cell > last {
                return Ok(());
            }
            self.walker.budget.report(cell as u64);
            let (before, spent) = (self.walker.done().words, self.walker.spent());
            self.run_kernel()?;
            if self.tended().table.filled() > cell {
                self.note_progress(spent);
                self.tended().in_kernel += self.walker.done().words - before + 1;
                continue;
            }
            // A cell that fails is only a hole: play may never reach it, and if it does, the error comes back.
            let before = self.walker.done().words;
            let (listing, mover) = self.list_cell(cell)?;
            let entry = if listing == Listing::Whole { self.weigh_with_detours(mover)? } else { Entry::Unknown };
            let cost = if listing == Listing::Endless { ENDLESS } else { FAILURE + self.walker.done().words - before };
            let tended = self.boxes.current.as_mut().expect("a table is being filled");
            tended.table.put(cell, entry, &self.walker.budget)?;
            if entry == Entry::Unknown {
                tended.waste += cost;
            } else if tended.in_kernel > 0 && leads_out(&self.boxes.listed, tended.table.region()) {
                tended.astray += cost;
                tended.table.is_lenient |= tended.astray > WASTE + tended.in_kernel;
            }
            if tended.waste > WASTE + cell as u64 / 4 {
                tended.waste = 0;
                if std::mem::replace(&mut tended.table.is_lenient, true) {
                    tended.table.pad();
                }
            }
            self.note_progress(spent);
        }
    }

    /// Tells the forecast of the cells that have been filled since the walker had spent `before`.
    fn note_progress(&mut self, before: Work) {
        let work = self.walker.spent() - before;
        let Tended { table, forecast, .. } = self.tended();
        forecast.note(table.filled(), work);
    }

    fn weigh_with_detours(&mut self, mover: Side) -> Step<Entry> {
        let fold = self.tended().table.fold();
        for _ in 0..MAX_DETOURS {
            match self.weigh(fold, mover) {
                Weighed::Is(entry) => return Ok(entry),
                Weighed::Needs(part) if self.detour(fold, &part, self.sums.after(mover))? => {}
                _ => break,
            }
        }
        Ok(Entry::Unknown)
    }
}

fn leads_out(options: &Options, region: &Region) -> bool {
    let is_outside = |part| region.cell_of(part).is_none();
    options.iter().any(|choice| matches!(choice.to, Target::Parts(parts) if parts.into_iter().any(is_outside)))
}
