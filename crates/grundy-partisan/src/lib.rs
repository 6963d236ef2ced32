//! Canonical forms of short partisan games: their arithmetic, their notation, and the values of positions.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy), which re-exports the stable names.

mod arrangement;
mod calc;
mod dyadic;
mod evaluator;
mod forms;
mod print;
mod rules;
mod sum;
mod thermograph;
mod value;

pub use calc::{Calculation, Calculator, Relation};
pub use dyadic::Dyadic;
pub use evaluator::{Components, Evaluator, Moves};
pub use forms::{Form, Forms};
pub use rules::Values;
pub use sum::{Term, conclude};
pub use thermograph::{Corner, Thermograph};
pub use value::Value;
