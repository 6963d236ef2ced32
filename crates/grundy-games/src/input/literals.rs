//! Takes inputs and settings apart, and says what is wrong with those that don't fit.

use grundy_core::text::shortened;
use grundy_core::{Error, Literal, Result};
use num_bigint::BigUint;

use crate::Settings;

/// An error that says `what` was wanted in place of `found`.
pub(crate) fn expected(what: &str, found: &Literal) -> Error {
    Error::input(format!("expected {what}, found {}", shortened(found, 60)))
}

/// A whole number of any size; `what` names it, with its article.
pub(crate) fn natural(input: &Literal, what: &str) -> Result<BigUint> {
    input.to_int().ok_or_else(|| expected(&format!("{what} (an integer from 0)"), input))
}

/// A whole number of at most 64 bits.
pub(crate) fn word(input: &Literal, what: &str) -> Result<u64> {
    input.to_int().ok_or_else(|| expected(&format!("{what} (an integer from 0 to 2**64 - 1)"), input))
}

/// A tuple of whole numbers, each of which is `what`.
pub(crate) fn naturals(input: &Literal, what: &str) -> Result<Vec<BigUint>> {
    let Literal::Tuple(items) = input else { return Err(expected("a tuple of integers, such as 3,4,5", input)) };
    items.iter().map(|item| natural(item, what)).collect()
}

/// The items of a tuple of exactly `N`; `shape` describes it.
pub(crate) fn fields<'a, const N: usize>(input: &'a Literal, shape: &str) -> Result<&'a [Literal; N]> {
    let items = if let Literal::Tuple(items) = input { items.as_array() } else { None };
    items.ok_or_else(|| expected(shape, input))
}

/// The value that the user gave to the parameter `name`.
pub(crate) fn setting<'a>(settings: &'a Settings, name: &str) -> Option<&'a Literal> {
    settings.iter().rev().find(|(set, _)| set == name).map(|(_, value)| value)
}

/// The value of a parameter that is a whole number.
pub(crate) fn natural_setting(settings: &Settings, name: &str, default: u8) -> Result<BigUint> {
    setting(settings, name).map_or(Ok(default.into()), |value| natural(value, &format!("a value for {name}")))
}

/// The value of a parameter that is a whole number of at most 64 bits.
pub(crate) fn word_setting(settings: &Settings, name: &str, default: u64) -> Result<u64> {
    setting(settings, name).map_or(Ok(default), |value| word(value, &format!("a value for {name}")))
}

/// For games whose parts are single values: `3,4,5` means `3 4 5`.
pub(crate) fn spread(inputs: Vec<Literal>) -> Vec<Literal> {
    spread_if(inputs, |_| true)
}

/// For games whose positions are tuples: `3 4 5` means `3,4,5`.
pub(crate) fn gather(inputs: Vec<Literal>) -> Vec<Literal> {
    let loose = !inputs.is_empty() && inputs.iter().all(|input| input.items().is_none());
    if loose { vec![Literal::Tuple(inputs)] } else { inputs }
}

/// The same for games whose positions are multisets.
pub(crate) fn gather_sorted(inputs: Vec<Literal>) -> Vec<Literal> {
    let mut inputs = gather(inputs);
    for input in &mut inputs {
        if let Literal::Tuple(items) = input {
            items.sort();
        }
    }
    inputs
}

/// For games whose parts are pairs: `3 4` means `3,4`, and `(3,4),(5,6)` means `3,4 5,6`.
pub(crate) fn pairs(inputs: Vec<Literal>) -> Vec<Literal> {
    spread_if(gather(inputs), |items| items.iter().all(|item| item.items().is_some()))
}

fn spread_if(inputs: Vec<Literal>, are_parts: impl Fn(&[Literal]) -> bool) -> Vec<Literal> {
    let mut parts = Vec::with_capacity(inputs.len());
    for input in inputs {
        match input {
            Literal::Tuple(items) | Literal::Set(items) if are_parts(&items) => parts.extend(items),
            part => parts.push(part),
        }
    }
    parts
}
