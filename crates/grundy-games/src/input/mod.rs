//! Reads typed inputs.

pub(crate) mod grid;
pub(crate) mod literals;

use grundy_core::Side;

/// The sides that the letters of `word` stand for, in either case, if each is one of the two.
pub(crate) fn sides(word: &str, [left, right]: [char; 2]) -> Option<Vec<Side>> {
    let side = |letter: char| match letter.to_ascii_uppercase() {
        letter if letter == left => Some(Side::Left),
        letter => (letter == right).then_some(Side::Right),
    };
    word.chars().map(side).collect()
}
