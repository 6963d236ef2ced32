//! The named arguments of a game's input.

use super::Schema;
use crate::Literal;

/// The values that a parameter takes when inputs are enumerated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// An integer from 0.
    Int,
    /// A tuple of integers.
    Tuple,
    /// A sorted tuple of integers.
    Multiset,
    /// Anything else.
    Other,
}

/// One argument of a game's input. An input is the argument itself if there is one, else their tuple.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in claims and formulas.
    pub name: String,
    /// The values it takes.
    pub shape: Shape,
    /// The same, in full.
    #[doc(hidden)]
    pub schema: Schema,
    /// The value it has when an input leaves it out.
    pub default: Option<Literal>,
}

impl Parameter {
    /// A parameter without a default.
    pub fn new(name: &str, shape: Shape) -> Self {
        Self::of(name, shape.into())
    }

    /// A parameter of any schema, without a default.
    #[doc(hidden)]
    pub fn of(name: &str, schema: Schema) -> Self {
        Self { name: name.into(), shape: schema.shape(), schema, default: None }
    }
}
