//! `sweep`: one question about a family of games, with a row for each.
//!
//! It serves the command line and the Python package, and is no part of the library's interface.

mod family;
mod results;
mod row;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

pub use self::family::{Axis, Family, Games};
pub use self::results::{Format, Results};
pub use self::row::Row;
use crate::{Budget, Error, ErrorKind, Game, GuessRequest, Literal, PeriodRequest, Result, Side, SolveRequest};

/// The stack of each thread that answers for a game: as much as a program's main thread has.
const STACK: usize = 8 << 20;

/// What is asked about each game.
#[derive(Clone, Debug)]
pub enum Ask {
    /// Its period, looking no further than the heap `to`.
    Period {
        /// The last heap.
        to: Option<u64>,
    },
    /// Its formula.
    Guess,
    /// Who wins the sum of these inputs.
    Solve(Vec<Literal>),
}

/// One question about a family of games.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The games.
    pub family: Family,
    /// The question.
    pub ask: Ask,
    /// Whether each game is played misère.
    pub misere: bool,
    /// The one starter that is asked about, in partisan games.
    pub first: Option<Side>,
}

impl Sweep {
    /// The question as a command line would put it. Rows with different questions belong to different sweeps.
    fn question(&self) -> String {
        let mut words = match &self.ask {
            Ask::Period { to: None } => "period".into(),
            Ask::Period { to: Some(to) } => format!("period --to {to}"),
            Ask::Guess => "guess".into(),
            Ask::Solve(inputs) => inputs.iter().fold("solve".into(), |words, input| format!("{words} {input}")),
        };
        let (misere, first) = self.conventions();
        words += if misere { " --misere" } else { "" };
        words += first.map_or("", |side| if side == Side::Left { " --first left" } else { " --first right" });
        words
    }

    /// Whether play is misère, and who starts, by the sweep or else by its game.
    fn conventions(&self) -> (bool, Option<Side>) {
        let Games::One(game) = &self.family.games else { return (self.misere, self.first) };
        (self.misere || game.misere, self.first.or(game.first))
    }

    /// Asks about game number `index`. A failure is a row too; only cancelling gives an error.
    pub fn row(&self, index: usize, budget: &Budget) -> Result<Row> {
        let member = self.family.member(index);
        let attempt = catch_unwind(AssertUnwindSafe(|| self.answer(member.game()?, budget)));
        let answer = attempt.unwrap_or_else(|_| Err(Error::input("grundy failed on this game; please report it")));
        match answer {
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
            answer => Ok(Row::new(&member, &self.question(), answer, budget.elapsed())),
        }
    }

    /// The row of a game that could not be asked about, such as one whose process died.
    pub fn failed_row(&self, index: usize, cause: &str) -> Row {
        Row::new(&self.family.member(index), &self.question(), Err(Error::input(cause)), Duration::ZERO)
    }

    fn answer(&self, mut game: Game, budget: &Budget) -> Result<serde_json::Value> {
        (game.misere, game.first) = self.conventions();
        let report = match &self.ask {
            &Ask::Period { to } => {
                serde_json::to_value(game.period(&PeriodRequest { to, ..Default::default() }, budget)?)
            }
            Ask::Guess => serde_json::to_value(game.guess(&GuessRequest::default(), budget)?),
            Ask::Solve(inputs) => serde_json::to_value(game.solve(&SolveRequest::new(inputs.clone()), budget)?),
        };
        report.map_err(|error| Error::input(error.to_string()))
    }

    /// Asks about each game that `results` lacks, one on each thread of `budget`, and adds its row as it ends.
    /// Each game has `time` and an equal share of the memory.
    pub fn run(&self, results: &mut Results, time: Option<Duration>, budget: &Budget) -> std::io::Result<Result<()>> {
        let missing = results.missing();
        let workers = budget.threads().min(missing.len());
        budget.begin_stage("games", Some(self.family.size() as u64));
        let waiting = Mutex::new(missing.into_iter());
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        let (sender, finished) = mpsc::channel();
        std::thread::scope(|scope| {
            for sender in vec![sender; workers] {
                std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                    while let Some(index) = next() {
                        let own = budget.share(time, budget.memory_left() / workers, budget.threads() / workers);
                        // A game that was stopped with the whole sweep has no row, so the next run takes it up.
                        let Ok(row) = budget.check().and_then(|()| self.row(index, &own)) else { return };
                        if budget.check().is_err() || sender.send(row).is_err() {
                            return;
                        }
                    }
                })?;
            }
            finished.into_iter().try_for_each(|row| {
                results.add(row).inspect_err(|_| budget.cancel())?;
                budget.report(results.tally().rows as u64);
                std::io::Result::Ok(())
            })
        })?;
        Ok(if results.tally().rows == self.family.size() { Ok(()) } else { budget.check() })
    }
}
