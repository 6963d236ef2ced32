//! Positions packed into words, which is how every search stores and compares them.
//!
//! A key is the bytes below in little-endian `u64` words, padded with zeros. Each position has exactly
//! one key: of two rows that fit a value, the earlier is used. Keys are never written to disk, so the format may change.
//!
//! | First byte | Value | Followed by |
//! |---|---|---|
//! | below [`SMALL`] | that integer | |
//! | [`POSITIVE`] + k - 1 | a larger integer | its k bytes, as few as hold it |
//! | [`NEGATIVE`] + k - 1 | a negative integer n | the k bytes of `!n`, as few as hold it, at least 1 |
//! | [`NONE`], [`FALSE`], [`TRUE`] | that value | |
//! | [`BIG`] | an integer outside `i64` | a length, then two's complement bytes |
//! | [`WORD`] + k - 1 | 7 or more ASCII letters, of k ≤ 4 kinds | a length, the kinds in order, then 1 or 2 bits a letter |
//! | [`STRING`] | a string | a length, then UTF-8 |
//! | [`DIGITS`] + k - 1 | a tuple of 5 or more integers of k ≤ 7 bits | a length, then k bits for each |
//! | [`SHORT_TUPLE`] + k | a tuple of k < 8 items | the items |
//! | [`MASK`] + k - 1 | a set of integers from 0 to 63 | the k bytes of a bit for each |
//! | [`GRID`] + k - 1 | a set of pairs, each `row * width + column` below 64 | the least width, then k such bytes |
//! | [`TUPLE`], [`SET`] | a tuple; a set | a length, then the items (a set's in [`Literal`] order) |
//!
//! Lengths are written as integers. [`Reader`] and [`Writer`] give and take the items of any form one by one.

mod digits;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use digits::{Alphabet, Code, Digits, members};
pub use reader::{Reader, Token};
use smallvec::SmallVec;
pub use writer::Writer;

use crate::Literal;

/// A packed position.
pub type Key = SmallVec<[u64; 2]>;

/// A key of more words than this is long: the options of such a position may be too costly to list even once.
pub const LONG: usize = 2000;

/// Every first byte below this is itself an integer.
pub const SMALL: u8 = 0xc0;
/// Marks a tuple of integers of 1 to 7 bits.
pub const DIGITS: u8 = 0xc0;
/// Marks a string with 1 to 4 kinds of letter.
pub const WORD: u8 = 0xc8;
/// Marks a set of small integers, in 1 to 8 bytes.
pub const MASK: u8 = 0xd0;
/// Marks a set of cells, in 1 to 8 bytes.
pub const GRID: u8 = 0xd8;
/// Marks an integer of 1 to 8 bytes.
pub const POSITIVE: u8 = 0xe0;
/// Marks a negative integer of 1 to 8 bytes.
pub const NEGATIVE: u8 = 0xe8;
/// `None`.
pub const NONE: u8 = 0xf0;
/// `False`.
pub const FALSE: u8 = 0xf1;
/// `True`.
pub const TRUE: u8 = 0xf2;
/// Marks an integer outside `i64`.
pub const BIG: u8 = 0xf3;
/// Marks a string.
pub const STRING: u8 = 0xf4;
/// Marks a tuple of 8 or more items.
pub const TUPLE: u8 = 0xf5;
/// Marks a set.
pub const SET: u8 = 0xf6;
/// Marks a tuple of 0 to 7 items.
pub const SHORT_TUPLE: u8 = 0xf8;

/// The shortest tuple that is written as [`DIGITS`].
pub const FEWEST_DIGITS: usize = 5;
/// The most bits in one of those.
pub const WIDEST_DIGIT: u32 = 7;
/// The shortest string that is written as a [`WORD`].
const FEWEST_LETTERS: usize = 7;

/// The key of a position.
pub fn pack(position: &Literal) -> Key {
    let mut words = Vec::new();
    Writer::new(&mut words).literal(position);
    Key::from_slice(&words)
}

/// The position that a key stands for.
pub fn unpack(key: &[u64]) -> Literal {
    Reader::new(key).literal()
}
