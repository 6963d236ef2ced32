//! Another thread sweeps the *front* of a box: the early values of one coordinate that no move takes to later ones.
//!
//! The front is a box that play never leaves, so its sweep is an ordinary one, with a table of its own. In the whole
//! table it is the first part of each block of cells. The main sweep copies that part and does only the rest.

use std::sync::mpsc::{self, Receiver, Sender};

use super::Plan;
use crate::dense::Excerpt;
use crate::search::Solver;
use crate::search::walker::Step;
use crate::threads::helped;
use crate::{Budget, Fold, Opener, Region};

/// The fewest cells in a block. Each costs a call of the kernel.
const LEAST_BLOCK: usize = 256;

/// The fewest cells that are handed over at a time.
const EXCERPT: usize = 1 << 12;

/// How many cells are listed to see where the work lies, and the most words that they may have together.
const SAMPLES: usize = 256;
const SAMPLE_WORDS: u64 = 1 << 18;

/// The bytes for each cell of the front: its table, and the excerpts that wait.
const COPIES: usize = 2;

/// How a box is shared.
pub(super) struct Front {
    region: Region,
    /// The cells in a block, and how many of them are in the front.
    block: usize,
    part: usize,
}

/// The main sweep's end of the hand-over.
struct Delivery {
    excerpts: Receiver<Excerpt>,
    latest: Option<Excerpt>,
    /// The helper starts late, so it is waited for only once it has caught up.
    has_caught_up: bool,
}

impl Delivery {
    /// The excerpt that holds this cell of the front, unless the helper is still behind or has stopped.
    fn holding(&mut self, cell: usize) -> Option<&Excerpt> {
        while self.latest.as_ref().is_none_or(|latest| latest.range.end <= cell) {
            self.latest =
                Some(if self.has_caught_up { self.excerpts.recv().ok() } else { self.excerpts.try_recv().ok() }?);
        }
        self.has_caught_up = true;
        self.latest.as_ref()
    }
}

impl Solver {
    /// The front that has about half the work up to `last`, if the box has one.
    pub(super) fn plan_front(&mut self, last: usize) -> Step<Option<Front>> {
        let room = self.walker.budget.memory_left() / 4;
        let tended = self.tended();
        let (region, bytes) = (tended.table.region().clone(), tended.table.cells_mut().bytes());
        let block = |axis: usize| region.strides()[axis] * region.length(axis);
        let suits = |&axis: &usize| (LEAST_BLOCK..last / 4).contains(&block(axis)) && region.length(axis) > 1;
        let is_smooth = tended.waste == 0 && !tended.table.is_lenient && COPIES * bytes * region.cells() <= room;
        let Some(axis) = tended.outlook.steady.iter().copied().find(suits).filter(|_| is_smooth) else {
            return Ok(None);
        };
        let (stride, length) = (region.strides()[axis], region.length(axis));
        let (mut random, mut weights, began) = (fastrand::Rng::with_seed(2), Vec::new(), self.walker.done().words);
        while weights.len() < SAMPLES && self.walker.done().words - began < SAMPLE_WORDS {
            let cell = random.u64(..=last as u64) as usize;
            self.list_cell(cell)?;
            // Many options cost less than in proportion, as they may be taken in runs or cut short.
            weights.push((cell / stride % length, 1 + self.boxes.listed.words().len().isqrt()));
        }
        weights.sort_unstable();
        let (total, mut before) = (weights.iter().map(|&(_, weight)| weight).sum::<usize>(), 0);
        let middle = weights.into_iter().find(|&(_, weight)| {
            before += weight;
            2 * before >= total
        });
        let count = middle.map_or(1, |(steps, _)| steps).clamp(1, length - 1);
        Ok(region.front(axis, count).map(|region| Front { region, block: block(axis), part: count * stride }))
    }

    /// Sweeps up to `last`, taking the front from another thread for as long as that delivers.
    pub(super) fn sweep_behind(&mut self, front: Front, last: usize, opener: &Opener) -> Step<()> {
        let (budget, misere) = (self.walker.budget.clone(), self.features.misere);
        let tended = self.tended();
        let (fold, outlook) = (tended.table.fold(), tended.outlook.clone());
        let _room = budget.reserve((COPIES * tended.table.cells_mut().bytes() * front.region.cells()) as u128)?;
        let others = budget.share(None, budget.memory_left() / 4, 1);
        let (sender, excerpts) = mpsc::channel();
        let plan = Plan { region: front.region.clone(), is_swept: true, outlook };
        let (others, part, delivery) = (&others, front.part, Delivery { excerpts, latest: None, has_caught_up: false });
        let table = &self.tended().table;
        let firsts = (0..table.filled() / front.block).map(|number| number * front.block);
        let known = firsts.map(|first| table.excerpt(first..first + part)).collect();
        let help = move || sweep_front(opener, (plan, fold, misere), (part, known), &sender, others);
        let swept = helped([help], others, || self.sweep_blocks(&front, last, delivery));
        let table = &mut self.tended().table;
        table.goal = table.region().cells();
        swept
    }

    fn sweep_blocks(&mut self, &Front { block, part, .. }: &Front, last: usize, mut delivery: Delivery) -> Step<()> {
        loop {
            let table = &mut self.boxes.current.as_mut().expect("a table is being filled").table;
            let (number, done) = (table.filled() / block, table.filled() % block);
            if table.filled() > last {
                return Ok(());
            }
            if done < part
                && let Some(excerpt) = delivery.holding(number * part)
            {
                table.take_over(excerpt, number * part + done..(number + 1) * part, &self.walker.budget)?;
            }
            table.goal = (number + 1) * block;
            let end = last.min(table.goal - 1);
            self.sweep_cells(end, None)?;
        }
    }
}

/// Sweeps a front from the end of the parts that are `known`, and sends whole parts at a time until a cell fails.
fn sweep_front(
    opener: &Opener,
    (plan, fold, misere): (Plan, Fold, bool),
    (part, known): (usize, Vec<Excerpt>),
    sender: &Sender<Excerpt>,
    budget: &Budget,
) -> Step<()> {
    let (cells, step) = (plan.region.cells(), EXCERPT.next_multiple_of(part));
    let mut solver = Solver::with_play(opener(budget)?, misere, None, budget);
    solver.begin_table(fold, plan)?;
    for excerpt in known {
        solver.tended().table.take_over(&excerpt, excerpt.range.clone(), budget)?;
    }
    for first in (solver.tended().table.filled()..cells).step_by(step) {
        let end = cells.min(first + step);
        solver.tended().table.goal = end;
        solver.sweep_cells(end - 1, None)?;
        let tended = solver.tended();
        if tended.waste > 0 || tended.table.is_lenient || sender.send(tended.table.excerpt(first..end)).is_err() {
            break;
        }
    }
    Ok(())
}
