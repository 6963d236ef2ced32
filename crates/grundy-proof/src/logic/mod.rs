//! First-order arithmetic over the natural numbers, in which rules and claims are written before they become automata.

mod decide;
mod formula;
mod precision;
mod term;

pub use formula::Formula;
pub use precision::Precision;
pub use term::{Operation, Tally, Term};

use crate::automata::Var;

/// A value for each choice of `vars` that satisfies `guard`.
#[derive(Clone, PartialEq, Eq)]
pub struct Case<T> {
    pub vars: Vec<Var>,
    pub guard: Formula,
    pub value: T,
}
