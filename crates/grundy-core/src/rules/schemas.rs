//! The schemas that a game's rules declare or show.

use super::Rules;
use crate::schema::{fitted, listed};
use crate::{Budget, Result, Schema};

/// How many of a game's own examples are read to infer their schema, and how many of one size.
const EXAMPLES_READ: (usize, usize) = (300, 200);

impl Schema {
    /// The schema of the inputs that a game lists when no bounds are given for its parameters with defaults.
    /// Where its `examples` don't fit its annotations, it is inferred from them, and is only a hint.
    pub fn of_inputs(rules: &mut dyn Rules, budget: &Budget) -> Result<Self> {
        let (parameters, mut seen) = (rules.parameters(), Vec::new());
        for size in 0..12 {
            let Some(examples) = rules.examples(size, EXAMPLES_READ.1, budget)? else {
                return Ok(Self::of(&listed(parameters, 1)));
            };
            seen.extend(examples);
            if seen.len() >= EXAMPLES_READ.0 {
                break;
            }
        }
        Ok(fitted(&parameters, &seen))
    }
}
