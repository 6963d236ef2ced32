//! The race between the exhaustive search and the pruned one, neither of which can tell beforehand that it is faster.
//!
//! Both count their work, and the one that ends with the smaller count wins. So the winner is the same whether they
//! take turns on one thread or have one each, and the loser has cost about as much as the winner.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::walker::{Effort, Halt, uncapped};
use super::{Solver, Want};
use crate::pruned::{Host, LARGE_VALUE, Memory, Pace, solve_rules};
use crate::{Budget, Error, ErrorKind, Key, Opener, Question, Result, Rules, Side, Solution};

/// What the exhaustive search may do alone. A game that ends within this gets every winning move, and one that can
/// repeat or draw has nearly always shown so.
const HEAD_START: Effort = Effort { expansions: 16, words: 400_000 };

/// A game that the mex values within this gets its Grundy value even if only the outcome is wanted.
const GLANCE: Effort = Effort { expansions: 1, words: 50_000 };

/// The fewest words in a lap of the exhaustive search. Later laps are a share of all before them.
const LAP: u64 = 50_000;
const LAP_SHARE: u64 = 32;

/// How many of those words one unit of the pruned search's work takes as long as.
const EXCHANGE: u64 = 2;

/// Where all values are below this, the pruned search lists a position a few times at worst. Once the race has gone
/// on for so many words, it gets every thread and all the memory.
const SMALL_VALUE: u32 = 8;
const LONG_RACE: u64 = 30_000_000;

/// The exhaustive search as a runner.
struct Runner<'a> {
    solver: &'a mut Solver,
    parts: &'a [Key],
    want: Want,
    /// How many words it has done in the race, and how many it has been allowed.
    done: u64,
    run: u64,
    end: Option<End>,
}

/// How the exhaustive search has left the race.
enum End {
    /// It has the answer, or has shown that pruning doesn't suit the game.
    Won,
    Failed(Error),
    Retired,
}

impl Runner<'_> {
    fn next_mark(&self) -> u64 {
        self.run + LAP.max(self.run / LAP_SHARE)
    }

    /// How many words it may do for each that is counted.
    fn share(&self) -> u64 {
        let Solver { boxes, values, .. } = &*self.solver;
        if boxes.is_swept() {
            // A sweep's end is in sight, so pruning must be far the faster to be worth waiting for.
            6
        } else if boxes.has_table() {
            // A table's words take half as long as those of listed options.
            2
        } else if values.largest >= SMALL_VALUE && !values.has_met_sum {
            // Pruning gains by small values and by parts, and seldom wins with neither.
            3
        } else {
            1
        }
    }

    fn run_for(&mut self, effort: Effort) {
        let solver = &mut *self.solver;
        let outer = solver.walker.narrow_cap(effort);
        let verdict = solver.verdict_for(self.parts, Side::Left, self.want);
        solver.walker.restore_cap(outer);
        let is_unsuited = solver.repeats
            || solver.values.largest >= 2 * LARGE_VALUE
            || solver.boxes.outdoes_pruning()
            || solver.boxes.is_imminent();
        self.end = match verdict {
            Err(Halt::Failed(error)) if error.kind() == ErrorKind::Memory && solver.walker.budget.check().is_ok() => {
                // The pruned search makes do with what memory there is.
                Some(if is_unsuited { End::Failed(error) } else { End::Retired })
            }
            Err(Halt::Failed(error)) => Some(End::Failed(error)),
            Err(Halt::Capped) if !is_unsuited => {
                let has_values = self.want == Want::Value || solver.splits;
                (self.run >= LONG_RACE
                    && has_values
                    && !solver.boxes.has_table()
                    && solver.values.largest < SMALL_VALUE)
                    .then_some(End::Retired)
            }
            _ => Some(End::Won),
        };
        if matches!(self.end, Some(End::Retired)) {
            solver.forget();
        }
    }

    /// Runs the laps that end within `words`, a bound that may fall meanwhile. It is told the end of each next lap.
    fn run_up_to(&mut self, words: impl Fn(u64) -> u64) {
        while self.end.is_none() && self.next_mark() <= words(self.next_mark()) {
            self.run = self.next_mark();
            if let Some(words) = self.run.checked_sub(self.done) {
                let (before, scale) = (self.solver.work(), self.share());
                self.run_for(Effort { expansions: 0, words: words * scale });
                self.done += (self.solver.work() - before) / scale;
            }
        }
    }

    /// Whether it has ended the race before the pruned search had done this much.
    fn has_ended_by(&self, work: u64) -> bool {
        matches!(self.end, Some(End::Won | End::Failed(_))) && self.run <= work * EXCHANGE
    }
}

/// On one thread, the pruned search lets its rival catch up after each batch.
impl Host for Runner<'_> {
    fn rules(&mut self) -> &mut dyn Rules {
        self.solver.rules()
    }

    fn pace(&mut self, work: u64) -> Pace {
        self.run_up_to(|_| work * EXCHANGE);
        match self.end {
            None => Pace::Alone,
            Some(End::Retired) => Pace::Together,
            Some(_) => Pace::GiveUp,
        }
    }
}

/// What two threads tell each other, in words of the exhaustive search. Each event is `u64::MAX` until it happens.
struct Board {
    pruned_at: AtomicU64,
    won_at: AtomicU64,
    retired_at: AtomicU64,
    /// The end of the present lap. To be far ahead of that gains nothing, and may slow a rival on the same core.
    lap: AtomicU64,
}

/// Lets the pruned search run freely once its rival has left, even by a panic.
struct Release<'a>(&'a Board);

impl Drop for Release<'_> {
    fn drop(&mut self) {
        self.0.lap.store(u64::MAX, Relaxed);
    }
}

/// The pruned search on a thread of its own.
struct Apart<'a> {
    rules: Box<dyn Rules>,
    board: &'a Board,
    work: u64,
}

impl Host for Apart<'_> {
    fn rules(&mut self) -> &mut dyn Rules {
        &mut *self.rules
    }

    fn pace(&mut self, work: u64) -> Pace {
        self.work = work;
        while work * EXCHANGE > self.board.lap.load(Relaxed).saturating_add(4 * LAP) {
            std::thread::sleep(Duration::from_micros(200));
        }
        let has_passed = |mark: &AtomicU64| mark.load(Relaxed) <= work * EXCHANGE;
        if has_passed(&self.board.won_at) {
            Pace::GiveUp
        } else if has_passed(&self.board.retired_at) {
            Pace::Together
        } else {
            Pace::Alone
        }
    }
}

impl Solver {
    /// The answer by the pruned search, if that is the faster. Otherwise the exhaustive search is to go on.
    pub(super) fn solve_by_pruning(&mut self, parts: &[Key], question: &Question) -> Result<Option<Solution>> {
        if !self.adds_by_xor() || self.repeats || self.outrun.as_deref() == Some(parts) {
            return Ok(None);
        }
        if question.outcome_only {
            let Self { walker, values, boxes, .. } = self;
            let glance = |walker: &mut _| {
                parts.iter().try_for_each(|part| values.search(walker, boxes.grundy_values(), part).map(drop))
            };
            uncapped(walker.trial(GLANCE, glance))?;
        }
        let (budget, mut memory) = (self.walker.budget.clone(), self.pruned.take());
        // The count of kernels' work is read off the budget, so the rival must not spend from the same.
        self.set_budget(&budget.allowing(crate::Work::UNLIMITED));
        let want = if question.outcome_only { Want::Outcome } else { Want::Value };
        let mut runner = Runner { solver: self, parts, want, done: 0, run: 0, end: None };
        runner.run_for(HEAD_START);
        let pruned = match runner.solver.walker.rules.opener() {
            _ if runner.has_ended_by(0) => None,
            Some(opener) if runner.end.is_none() && budget.threads() > 1 && !budget.is_metered() => {
                race_apart(&mut runner, &opener, question, memory.take(), &budget)
            }
            _ => Some(solve_rules(&mut runner, parts, question, &mut memory, &budget))
                .filter(|_| !runner.has_ended_by(u64::MAX / EXCHANGE)),
        };
        let end = runner.end;
        self.set_budget(&budget);
        let result = match (pruned, end) {
            // It needs more memory than the mex only for the options at the start, or on a very long line.
            (Some(Err(error)), _) if error.kind() == ErrorKind::Memory && budget.check().is_ok() => Ok(None),
            (Some(Err(error)), _) | (None, Some(End::Failed(error))) => {
                self.pruned = memory.filter(|_| error.kind() == ErrorKind::Work);
                Err(error)
            }
            (Some(solution), _) => solution,
            (None, _) => Ok(None),
        };
        self.outrun = matches!(result, Ok(None)).then(|| parts.to_vec());
        result
    }
}

/// Runs the race on two threads, and gives the pruned search's result unless that came too late.
fn race_apart(
    runner: &mut Runner,
    opener: &Opener,
    question: &Question,
    mut memory: Option<Memory>,
    budget: &Budget,
) -> Option<Result<Option<Solution>>> {
    let [pruned_at, won_at, retired_at] = [u64::MAX; 3].map(AtomicU64::new);
    let (board, parts) = (&Board { pruned_at, won_at, retired_at, lap: AtomicU64::new(0) }, runner.parts);
    let prune = move || {
        let (result, work) = match opener(budget) {
            Ok(rules) => {
                let mut host = Apart { rules, board, work: 0 };
                (solve_rules(&mut host, parts, question, &mut memory, budget), host.work)
            }
            Err(_) => (Ok(None), 0),
        };
        board.pruned_at.store(work * EXCHANGE, Relaxed);
        (result, work)
    };
    std::thread::scope(|scope| {
        let pruning = crate::threads::spawn(scope, prune)?;
        let release = Release(board);
        runner.run_up_to(|lap| {
            board.lap.store(lap, Relaxed);
            board.pruned_at.load(Relaxed)
        });
        match runner.end {
            Some(End::Retired) => board.retired_at.store(runner.run, Relaxed),
            // A limit that stops both is better told by the pruned search, which says what is certain by then.
            Some(End::Failed(_)) if budget.check().is_err() => runner.run = u64::MAX,
            Some(_) => board.won_at.store(runner.run, Relaxed),
            None => {}
        }
        drop(release);
        let (result, work) = pruning.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        (!runner.has_ended_by(work)).then_some(result)
    })
}
