//! Answers questions about single positions: alone at first, then on every thread.
//!
//! All threads search the same question over one table. Each puts off the options that another is busy
//! with (Weill's ABDADA), and none waits for another's result, so a thread that gets no core holds
//! nobody up except while the table is being resized.

use std::sync::OnceLock;

use super::frame::Goal;
use super::lister::Lister;
use super::table::Knowledge;
use super::worker::{Memory, Tally, Worker};
use super::{Pace, Stop};
use crate::threads::helped;
use crate::{Budget, Opener, Result};

/// The work after which a search is judged by how well it prunes. The first positions are small, and all get values.
const FAIR_TRIAL: u64 = 400_000;

/// How a search shares out its resources.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The size that the table may grow to.
    pub table_bytes: usize,
    /// The work done before other threads join. Up to here a search takes the same course every time.
    pub solo_work: u64,
    /// The work done on each later question before they join.
    pub question_work: u64,
}

impl Tuning {
    pub fn new(budget: &Budget) -> Self {
        Self { table_bytes: budget.memory_left() / 8 * 7, solo_work: 60_000, question_work: 8192 }
    }
}

/// When to give a search up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// Only when the budget ends.
    Unlimited,
    /// When, after a fair trial, it values most of the positions that it visits.
    WhilePruning,
    /// After this much work in all, which is done on one thread so that it always gets as far.
    Until(u64),
}

/// A table, and the main thread's worker.
pub struct Search<'a> {
    shared: &'a Memory,
    worker: Worker<'a>,
    budget: &'a Budget,
    pub tuning: Tuning,
    pub patience: Patience,
}

impl<'a> Search<'a> {
    pub fn new(game: Lister<'a>, shared: &'a Memory, tuning: Tuning, patience: Patience, budget: &'a Budget) -> Self {
        budget.begin_stage("positions", None);
        Self { worker: Worker::new(game, shared), shared, budget, tuning, patience }
    }

    pub fn is_finite(&mut self) -> bool {
        self.worker.host().rules().is_finite()
    }

    pub fn weight(&mut self, key: &[u64]) -> Result<u32> {
        self.worker.host().rules().weight(key, self.budget)
    }

    pub fn tally(&self) -> Tally {
        self.worker.tally
    }

    /// The Grundy value of a position.
    pub fn value(&mut self, key: &[u64]) -> Result<u32, Stop> {
        Ok(self.answer(key, Goal::Value)?.value.expect("only a value meets this goal"))
    }

    /// Whether a position has this Grundy value.
    pub fn equals(&mut self, key: &[u64], value: u32) -> Result<bool, Stop> {
        Ok(self.answer(key, Goal::equals(value))?.value == Some(value))
    }

    fn answer(&mut self, key: &[u64], goal: Goal) -> Result<Knowledge, Stop> {
        self.worker.ask(key, goal, self.shared);
        let company_from = self.tuning.solo_work.max(self.tally().work + self.tuning.question_work);
        // Under an allowance, the work spent must not depend on how threads are scheduled.
        let mut may_share =
            self.budget.threads() > 1 && !self.budget.is_metered() && !matches!(self.patience, Patience::Until(_));
        loop {
            check_patience(self.patience, self.tally())?;
            let work = self.tally().work;
            let pace = self.worker.host().pace(work);
            if pace == Pace::GiveUp {
                return Err(Stop::GivenUp);
            }
            if pace == Pace::Together
                && work > company_from
                && std::mem::take(&mut may_share)
                && let Some(opener) = self.worker.host().rules().opener()
            {
                return self.answer_together(key, goal, &opener);
            }
            if let Some(answer) = self.worker.advance(self.shared, false, self.budget)? {
                return Ok(answer);
            }
            self.budget.report(self.tally().expanded);
        }
    }

    fn answer_together(&mut self, key: &[u64], goal: Goal, opener: &Opener) -> Result<Knowledge, Stop> {
        let Self { shared, worker, budget, patience, .. } = self;
        let shared = *shared;
        let others = budget.share(None, budget.memory_left() / budget.threads(), 1);
        let outcome = OnceLock::new();
        let join_in = || match assist(key, goal, opener, shared, &others) {
            // The main thread meets the limits that matter, and carries on without this one.
            Err(Stop::Failed(error)) if error.is_limit() => {}
            result => drop(outcome.set(result)),
        };
        helped((1..budget.threads()).map(|_| join_in), &others, || {
            loop {
                if let Some(result) = outcome.get() {
                    return result.clone();
                }
                if let Some(answer) = worker.advance(shared, true, budget)? {
                    return Ok(answer);
                }
                check_patience(*patience, worker.tally)?;
                budget.report(worker.tally.expanded);
            }
        })
    }
}

/// Searches the question on a further thread, until it is answered or `budget` is cancelled.
fn assist(key: &[u64], goal: Goal, opener: &Opener, shared: &Memory, budget: &Budget) -> Result<Knowledge, Stop> {
    let mut rules = opener(budget)?;
    let mut worker = Worker::new(Lister::new(&mut rules, budget), shared);
    worker.ask(key, goal, shared);
    loop {
        if let Some(result) = worker.advance(shared, true, budget).transpose() {
            worker.unwind(0, shared);
            return result;
        }
    }
}

fn check_patience(patience: Patience, tally: Tally) -> Result<(), Stop> {
    let given_up = match patience {
        Patience::Unlimited => false,
        Patience::WhilePruning => tally.work > FAIR_TRIAL && !tally.prunes_well(),
        Patience::Until(work) => tally.work > work,
    };
    if given_up { Err(Stop::GivenUp) } else { Ok(()) }
}
