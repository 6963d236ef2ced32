//! Canonical forms of partisan games, short and loopy: their arithmetic, their notation, and the values of positions.
//! Impartial games with cycles have their values here too, as they share the graph of positions.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy), which re-exports the stable names.

mod arrangement;
mod calc;
mod components;
mod dyadic;
mod evaluator;
mod forms;
mod loopy;
mod parts;
mod print;
mod rules;
mod smith;
mod sum;
mod thermograph;
mod value;

pub use calc::{Calculation, Calculator, Relation};
pub use dyadic::Dyadic;
pub use evaluator::{Evaluator, Part, Sums};
pub use forms::{Form, Forms};
pub use loopy::{AnyValue, LoopyValues};
pub use rules::Values;
pub use smith::{Smith, SmithValues};
pub use sum::{Term, conclude};
pub use thermograph::{Corner, Thermograph};
pub use value::Value;
