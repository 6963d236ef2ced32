//! Grundy values without a full mex.
//!
//! The search asks whether a position has value `n`, which is whether the position plus a Nim heap of
//! `n` is lost, and stops at the first option that says no. The small parts of an option are valued and
//! folded into the heap, so that only its largest part is ever searched in depth (Lemoine and Viennot,
//! "Nimbers are inevitable", 2012).
//!
//! A value found this way comes with a finite strategy that wins the position plus its heap for the
//! second player, in which every position that the opponent can move from has been expanded. So it
//! holds whatever the unvisited positions contain, be it `WIN`, `DRAW` or a cycle. Only cancelling two
//! equal parts unseen needs more, which is why it waits for [`Game::is_finite`].

mod frame;
mod root;
mod rules;
mod search;
mod sink;
mod table;
#[cfg(test)]
mod tests;
mod weight;
mod worker;

pub(crate) use root::LARGE_VALUE;
pub use root::{Piece, Sum, solve};
pub(crate) use rules::{Host, solve_rules};
pub use sink::Sink;
pub(crate) use worker::Memory;

use crate::{Budget, Error, Result};

/// The [`Game::weight`] of about one more cell or option.
pub const MOVE_WEIGHT: u32 = 20;

/// Makes a working copy of a [`Game`], on whichever thread calls it.
pub type GameOpener = Box<dyn Fn(&Budget) -> Result<Box<dyn Game>> + Send + Sync>;

/// An impartial game in normal play, over keys of its own choosing.
pub trait Game {
    /// Whether it is certain that all play ends, and only for want of a move.
    fn is_finite(&self) -> bool;

    /// Gives `sink` the options of a position, or as many as it asks for.
    fn expand(&mut self, key: &[u64], sink: &mut Sink, budget: &Budget) -> Result<(), Stop>;

    /// A guess at how hard a position is, in the unit of [`MOVE_WEIGHT`]. Light options are tried first.
    fn weight(&mut self, key: &[u64], budget: &Budget) -> Result<u32>;

    /// A way to make more working copies, for other threads.
    fn opener(&self) -> Option<GameOpener>;

    /// How to go on, now that the main thread has done this much work. It is asked between batches.
    fn pace(&mut self, _work: u64) -> Pace {
        Pace::Together
    }
}

/// How a pruned search may go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// On one thread, so that its work is the same in every run.
    Alone,
    /// On every thread.
    Together,
    /// Not at all.
    GiveUp,
}

/// Why a pruned search ended without an answer.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The game needs the full search: it repeats, scores, ends by `WIN` or `DRAW`, or is too large for the table.
    Unsuited,
    /// The search did all the work that it was worth.
    GivenUp,
    /// The rules failed, or a limit was reached.
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
