//! Reading a [`Value`] from any expression.

use std::str::FromStr;

use grundy_core::{Budget, Error, Result, Source};

use super::Calculator;
use crate::Value;
use crate::forms::Forms;

impl Value {
    /// Reads a value, or works out an expression, within a budget.
    pub fn try_parse(text: &str, budget: &Budget) -> Result<Self> {
        Self::parse_in(text, Forms::new(budget))
    }

    fn parse_in(text: &str, forms: Forms) -> Result<Self> {
        let loopy = || Source::new("expression", text).error(0..text.len(), "this is a loopy value, not a short game");
        Calculator::new().value_in(text, forms)?.0.as_short().cloned().ok_or_else(loopy)
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_in(text, Forms::unlimited())
    }
}
