//! The vocabulary that all of grundy shares, and the searches that work on any ruleset.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy), which re-exports the stable names.

mod bits;
mod budget;
mod dense;
mod error;
mod evidence;
mod hardware;
mod inputs;
pub mod key;
mod literal;
mod nimber;
mod outcome;
pub mod primes;
pub mod pruned;
mod rules;
pub mod schema;
mod search;
pub mod serialize;
mod solution;
pub mod text;
mod threads;
mod warning;
mod worth;

pub use bits::{BitGrid, Bits, Placed};
pub use budget::{Budget, Progress, Reservation, Work};
pub use dense::{Cells, Coding, Course, DenseTable, Entry, Fold, Links, Point, Region};
pub use error::{Error, ErrorKind, Flow, Location, Result, Source};
pub use evidence::Evidence;
pub use hardware::with_bit_instructions;
pub use inputs::Inputs;
pub use key::Key;
pub use literal::Literal;
pub use nimber::Nimber;
pub use outcome::{Outcome, Side};
pub use rules::{Choice, Features, Moves, Opener, Options, Parts, Position, Rules, Ruleset, Started, Target};
pub use rules::{Regularity, for_each_option, opener_of, record};
pub use schema::{Parameter, Schema, Shape};
pub use search::{Move, Solver, magnitude};
pub use solution::{Attachment, Destination, Question, Solution, WinningMove, nim_sum_lines};
pub use warning::Warning;
pub use worth::{Want, Worth};
