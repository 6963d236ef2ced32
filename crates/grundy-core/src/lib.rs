//! The vocabulary that all of grundy shares, and the searches that work on any ruleset.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy), which re-exports the stable names.

mod budget;
mod dense;
mod error;
mod evidence;
pub mod key;
mod literal;
mod nimber;
mod outcome;
mod rules;
mod solution;
pub mod text;

pub use budget::{Budget, Progress, Reservation};
pub use dense::{Cells, DenseTable, Region};
pub use error::{Error, ErrorKind, Flow, Location, Result, Source};
pub use evidence::Evidence;
pub use key::Key;
pub use literal::Literal;
pub use nimber::Nimber;
pub use outcome::{Outcome, Side};
pub use rules::{Choice, Features, Opener, Options, Parameter, Parts, Rules, Shape, Target, record};
pub use solution::{Destination, Question, Solution, WinningMove, serialize};
