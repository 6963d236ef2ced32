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
//! equal parts unseen needs more, which is why it waits for [`Rules::is_finite`](crate::Rules::is_finite).

mod frame;
mod lister;
mod root;
mod rules;
mod search;
mod sink;
mod table;
#[cfg(test)]
mod tests;
mod weight;
mod worker;

pub(crate) use lister::Host;
pub(crate) use root::LARGE_VALUE;
pub use root::{Piece, Sum, solve};
pub(crate) use rules::solve_rules;
pub use sink::Sink;
pub use weight::weigh;
pub(crate) use worker::Memory;

use crate::Error;

/// The [weight](crate::Rules::weight) of about one more cell or option.
pub const MOVE_WEIGHT: u32 = 20;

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
