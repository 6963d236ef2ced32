//! Judges from a few positions whether a search has any hope of ending.

use grundy_core::{Key, Options, Side, Solver, Target, Work, key, magnitude};

use super::context::Context;
use crate::{Budget, Literal, Result};

/// What looking at a position may cost, and at a long one, whose options are charged for their copying too.
const LOOK: Work = Work::millis(50);
const LONG_LOOK: Work = Work::millis(200);

/// A position smaller than this is never far for its size alone, however slow its rules are.
const LARGE: u128 = 1 << 24;

/// How many moves of the slowest line of play are followed.
const STEPS: u128 = 256;

/// Whether, by all signs, play from the sum of `inputs` passes through more positions than memory could hold.
pub fn is_far(context: &mut Context, inputs: &[Literal], budget: &Budget) -> Result<bool> {
    let room = budget.memory() as u128;
    let Ok(parts) = context.solver(budget)?.start(inputs) else { return budget.check().map(|()| false) };
    let size = |part: &Key| magnitude(&key::unpack(part));
    let Some(largest) = parts.iter().max_by_key(|part| size(part)) else { return Ok(false) };
    let is_long = largest.len() > key::LONG;
    // However small its numbers, a long position is far if its options are too many to list.
    let list = |look: &Budget| context.solver(look)?.rules().expand(largest, Side::Left, &mut Options::new(look), look);
    if is_long && matches!(budget.attempt(LONG_LOOK, list), Ok(None)) {
        return Ok(true);
    }
    let look = |look: &Budget| {
        let solver = context.solver(look)?;
        let fills_too_large_a_box = solver.positions_below(std::slice::from_ref(largest))? > Some(room);
        Ok(fills_too_large_a_box || size(largest) > room && longest_line(solver, largest, look)? > room)
    };
    match budget.attempt(if is_long { LONG_LOOK } else { LOOK }, look) {
        Ok(Some(is_far)) => Ok(is_far),
        // Even its first options are too many to list.
        Ok(None) => Ok(size(largest) >= LARGE),
        Err(error) => budget.check().map(|()| error.is_limit() && size(largest) >= LARGE),
    }
}

/// How long the slowest line of play from `root` would be, if it went on shrinking as its first moves do.
fn longest_line(solver: &mut Solver, root: &Key, budget: &Budget) -> Result<u128> {
    let size = |part: &[u64]| magnitude(&key::unpack(part));
    let (mut position, mut options) = (root.clone(), Options::new(budget));
    for _ in 0..STEPS {
        options.clear();
        solver.rules().expand(&position, Side::Left, &mut options, budget)?;
        budget.spend(Work(options.words().len() as u64) * 20)?;
        let parts = options.iter().filter_map(|choice| match choice.to {
            Target::Parts(parts) => Some(parts),
            Target::Win | Target::Draw => None,
        });
        let Some(next) = parts.flatten().max_by_key(|part| size(part)) else { return Ok(0) };
        position = Key::from_slice(next);
    }
    // Positions that don't shrink say nothing about the length of play.
    Ok((size(root) * STEPS).checked_div(size(root).saturating_sub(size(&position))).unwrap_or(0))
}
