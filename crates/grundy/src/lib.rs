//! A solver for two-player combinatorial games.
//!
//! A [`Game`] comes from a rule file in Python, a name in the catalogue, a take-and-break code, or a
//! [`Ruleset`] written in Rust. Each command of the `grundy` program is one of its methods, which takes
//! a request and a [`Budget`] and gives a report that prints as text and serialises as JSON.
//!
//! ```
//! use grundy::{Budget, Flow, Game, Moves, Outcome, Ruleset, Side, SolveRequest};
//!
//! /// Take 1, 3 or 4 stones.
//! struct Take;
//!
//! impl Ruleset for Take {
//!     type Position = u64;
//!
//!     fn options(&self, &stones: &u64, _: Side, moves: &mut Moves<u64>) -> Flow {
//!         [1, 3, 4].into_iter().filter(|&take| take <= stones).try_for_each(|take| moves.to(stones - take))
//!     }
//! }
//!
//! let solution = Game::from_ruleset(Take).solve(&SolveRequest::new([11]), &Budget::default())?;
//! assert_eq!(solution.outcome, Outcome::Next);
//! assert_eq!(solution.winning_moves[0].to.to_string(), "7");
//! # Ok::<(), grundy::Error>(())
//! ```

// Some of the library is there for the program alone.
#![cfg_attr(not(feature = "program"), allow(dead_code, unused_imports))]

mod calculator;
mod check;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod cli;
mod count;
mod engine;
mod figure;
mod files;
mod formula;
mod game;
pub mod games;
mod generate;
mod genus;
mod guess;
mod judge;
mod method;
mod palette;
mod period;
mod periodicity;
mod play;
mod plot;
mod problem;
mod prove;
mod prover;
mod quotient;
#[cfg(feature = "program")]
mod serve;
mod solve;
#[doc(hidden)]
pub mod sweep;
mod table;
#[doc(hidden)]
pub mod typed;
#[cfg(feature = "workbench")]
#[doc(hidden)]
pub mod workbench;

pub use grundy_core::{
    Budget, Destination, Error, ErrorKind, Evidence, Flow, Literal, Location, Moves, Nimber, Outcome, Parameter,
    Position, Progress, Result, Ruleset, Shape, Side, Solution, WinningMove,
};
pub use grundy_heaps::{Genus, Largest, RareValues};
#[doc(hidden)]
pub use grundy_partisan::AnyValue;
pub use grundy_partisan::{Calculation, Calculator, Corner, Dyadic, Relation, Thermograph, Value};
pub use grundy_patterns::{Family, Language, Quantity, Refutation, Seen, Tests};
/// The library whose big integers appear in literals and reports.
pub use num_bigint;

pub use calculator::calculator;
pub use check::{Check, CheckRequest, Claim, Counterexample, Program};
pub use count::{Count, CountRequest};
pub use game::Game;
pub use generate::{GenerateRequest, Rival, Test, TestLayout, TestSet};
pub use genus::{Genera, GenusRequest};
pub use grundy_core::Worth;
pub use guess::{Guess, GuessRequest, Layout, Programs, Sequence};
pub use judge::JudgeRequest;
pub use method::Method;
pub use period::PeriodRequest;
pub use periodicity::Periodicity;
pub use play::{Advice, Ending, Match, Move, MoveList};
pub use plot::{Picture, PlotKind, PlotRequest};
pub use problem::Format;
pub use prove::{Proof, ProofStep, ProveRequest, Verdict};
pub use quotient::{Generator, Quotient, QuotientRequest};
pub use solve::SolveRequest;
pub use table::{Table, TableRequest};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct ManualExamples;
