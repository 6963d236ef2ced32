//! Positions packed into words, which is how every search stores and compares them.
//!
//! A key is the bytes below in little-endian `u64` words, padded with zeros. Each position has exactly
//! one key. Keys are never written to disk, so the format may change.
//!
//! | First byte | Value | Followed by |
//! |---|---|---|
//! | below [`POSITIVE`] | that integer | |
//! | [`POSITIVE`] + k - 1 | a larger integer | its k bytes, as few as hold it |
//! | [`NEGATIVE`] + k - 1 | a negative integer n | the k bytes of `!n`, as few as hold it, at least 1 |
//! | [`NONE`], [`FALSE`], [`TRUE`] | that value | |
//! | [`BIG`] | an integer outside `i64` | a length, then two's complement bytes |
//! | [`STRING`] | a string | a length, then UTF-8 |
//! | [`SHORT_TUPLE`] + k | a tuple of k < 8 items | the items |
//! | [`TUPLE`], [`SET`] | a longer tuple; a set | a length, then the items (a set's in [`Literal`] order) |
//!
//! Lengths are written as integers.

use num_bigint::BigInt;
use smallvec::SmallVec;

use crate::Literal;

/// A packed position.
pub type Key = SmallVec<[u64; 2]>;

/// Marks an integer of 1 to 8 bytes; every smaller first byte is itself an integer.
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

/// The mark of an integer that isn't its own first byte, the bytes that follow, and how many they are.
#[inline]
fn long_int(value: i64) -> (u64, u64, u32) {
    let (mark, bytes) = if value < 0 { (NEGATIVE, !value as u64) } else { (POSITIVE, value as u64) };
    let count = (bytes | 1).ilog2() / 8 + 1;
    (u64::from(mark) + u64::from(count) - 1, bytes, count)
}

/// The key of an integer, if it is one word long.
#[inline]
pub(crate) fn word_of(value: i64) -> Option<u64> {
    let (mark, bytes, count) = long_int(value);
    (count < 8).then_some(if (0..i64::from(POSITIVE)).contains(&value) { bytes } else { bytes << 8 | mark })
}

/// Appends one key to a vector of words.
pub struct Writer<'a> {
    words: &'a mut Vec<u64>,
    /// How many bytes of the last word are still free.
    free: u32,
}

impl<'a> Writer<'a> {
    /// Begins a key at the end of `words`.
    #[inline]
    pub fn new(words: &'a mut Vec<u64>) -> Self {
        Self { words, free: 0 }
    }

    /// Appends the low `count` bytes of `bytes`, from 1 to 8; its other bytes must be zero.
    #[inline]
    fn put(&mut self, bytes: u64, count: u32) {
        if let Some(last) = self.words.last_mut().filter(|_| self.free > 0) {
            *last |= bytes << (64 - 8 * self.free);
        }
        if count > self.free {
            self.words.push(bytes >> (8 * self.free));
            self.free += 8;
        }
        self.free -= count;
    }

    /// Writes an integer.
    #[inline]
    pub fn int(&mut self, value: i64) {
        if (0..i64::from(POSITIVE)).contains(&value) {
            return self.put(value as u64, 1);
        }
        let (mark, bytes, count) = long_int(value);
        self.put(mark, 1);
        self.put(bytes, count);
    }

    /// Writes integers, eight at a time where they take a byte each.
    #[inline]
    pub fn ints(&mut self, values: impl Iterator<Item = i64>) {
        let (mut bytes, mut count) = (0, 0);
        for value in values {
            let is_short = (0..i64::from(POSITIVE)).contains(&value);
            if is_short {
                (bytes, count) = (bytes | (value as u64) << (8 * count), count + 1);
            }
            if count == 8 || !is_short && count > 0 {
                self.put(bytes, count);
                (bytes, count) = (0, 0);
            }
            if !is_short {
                self.int(value);
            }
        }
        if count > 0 {
            self.put(bytes, count);
        }
    }

    /// Writes a bool.
    #[inline]
    pub fn bool(&mut self, value: bool) {
        self.put(if value { TRUE } else { FALSE }.into(), 1);
    }

    /// Writes `None`.
    #[inline]
    pub fn none(&mut self) {
        self.put(NONE.into(), 1);
    }

    /// Writes an integer of any size.
    pub fn big(&mut self, value: &BigInt) {
        match i64::try_from(value) {
            Ok(small) => self.int(small),
            Err(_) => self.bytes(BIG, &value.to_signed_bytes_le()),
        }
    }

    /// Writes a string.
    pub fn string(&mut self, text: &str) {
        self.bytes(STRING, text.as_bytes());
    }

    /// Begins a tuple; `length` items must follow.
    #[inline]
    pub fn tuple(&mut self, length: usize) {
        if length < 8 { self.put(u64::from(SHORT_TUPLE) + length as u64, 1) } else { self.counted(TUPLE, length) }
    }

    /// Begins a set; `length` distinct items must follow, in [`Literal`] order.
    #[inline]
    pub fn set(&mut self, length: usize) {
        self.counted(SET, length);
    }

    /// Writes any value.
    pub fn literal(&mut self, value: &Literal) {
        match value {
            Literal::None => self.none(),
            Literal::Bool(value) => self.bool(*value),
            Literal::Int(value) => self.int(*value),
            Literal::Big(value) => self.big(value),
            Literal::Str(text) => self.string(text),
            Literal::Tuple(items) => self.tuple(items.len()),
            Literal::Set(items) => self.set(items.len()),
        }
        value.items().unwrap_or_default().iter().for_each(|item| self.literal(item));
    }

    #[inline]
    fn counted(&mut self, mark: u8, length: usize) {
        self.put(mark.into(), 1);
        self.int(length as i64);
    }

    fn bytes(&mut self, mark: u8, bytes: &[u8]) {
        self.counted(mark, bytes.len());
        bytes.iter().for_each(|&byte| self.put(byte.into(), 1));
    }
}

/// The next value in a key. The items of a tuple or set follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// `None`.
    None,
    /// A bool.
    Bool(bool),
    /// An integer that fits 64 bits.
    Int(i64),
    /// Any other integer.
    Big(BigInt),
    /// A string.
    Str(String),
    /// A tuple of this many items.
    Tuple(usize),
    /// A set of this many items.
    Set(usize),
}

/// Reads a key that a [`Writer`] made, and panics on any other.
#[derive(Clone)]
pub struct Reader<'a> {
    words: &'a [u64],
    at: usize,
}

impl<'a> Reader<'a> {
    /// Begins at the start of `key`.
    #[inline]
    pub fn new(key: &'a [u64]) -> Self {
        Self { words: key, at: 0 }
    }

    #[inline]
    fn peek(&self) -> u8 {
        (self.words[self.at / 8] >> (self.at % 8 * 8)) as u8
    }

    #[inline]
    fn byte(&mut self) -> u8 {
        let byte = self.peek();
        self.at += 1;
        byte
    }

    /// Reads the next value if it is an integer that fits 64 bits.
    #[inline]
    pub fn int(&mut self) -> Option<i64> {
        let mark = Some(self.peek()).filter(|&mark| mark < NONE)?;
        self.at += 1;
        if mark < POSITIVE {
            return Some(mark.into());
        }
        let bytes = (0..=mark % 8).fold(0, |bytes, at| bytes | i64::from(self.byte()) << (8 * at));
        Some(if mark < NEGATIVE { bytes } else { !bytes })
    }

    /// Reads the length of the next value if it is a tuple.
    #[inline]
    pub fn tuple(&mut self) -> Option<usize> {
        let mark = Some(self.peek()).filter(|&mark| mark == TUPLE || mark >= SHORT_TUPLE)?;
        self.at += 1;
        Some(if mark == TUPLE { self.length() } else { usize::from(mark - SHORT_TUPLE) })
    }

    /// Reads the next value, or only its length if it is a tuple or a set.
    pub fn token(&mut self) -> Token {
        if let Some(token) = self.int().map(Token::Int).or_else(|| self.tuple().map(Token::Tuple)) {
            return token;
        }
        match self.byte() {
            NONE => Token::None,
            mark @ (FALSE | TRUE) => Token::Bool(mark == TRUE),
            BIG => Token::Big(BigInt::from_signed_bytes_le(&self.bytes())),
            STRING => Token::Str(String::from_utf8(self.bytes()).expect("strings in keys are UTF-8")),
            SET => Token::Set(self.length()),
            mark => unreachable!("no value begins with {mark:#x}"),
        }
    }

    /// Reads the next value whole.
    pub fn literal(&mut self) -> Literal {
        match self.token() {
            Token::None => Literal::None,
            Token::Bool(value) => Literal::Bool(value),
            Token::Int(value) => Literal::Int(value),
            Token::Big(value) => Literal::Big(value),
            Token::Str(text) => Literal::Str(text),
            Token::Tuple(length) => Literal::Tuple((0..length).map(|_| self.literal()).collect()),
            Token::Set(length) => Literal::Set((0..length).map(|_| self.literal()).collect()),
        }
    }

    #[inline]
    fn length(&mut self) -> usize {
        self.int().expect("a length follows its mark") as usize
    }

    fn bytes(&mut self) -> Vec<u8> {
        (0..self.length()).map(|_| self.byte()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_literal(random: &mut fastrand::Rng, depth: u32) -> Literal {
        let items = |random: &mut fastrand::Rng| {
            (0..random.usize(..11)).map(|_| random_literal(random, depth - 1)).collect::<Vec<_>>()
        };
        match random.u8(..if depth == 0 { 6 } else { 8 }) {
            0 => Literal::None,
            1 => random.bool().into(),
            2 => random.i64(-2..300).into(),
            3 => (random.i64(..) >> random.u32(..64)).into(),
            4 => (random.i128(..) >> random.u32(..80)).into(),
            5 => (0..random.usize(..12)).map(|_| random.char(..)).collect::<String>().into(),
            6 => Literal::tuple(items(random)),
            _ => Literal::set(items(random)),
        }
    }

    #[test]
    fn the_quick_ways_to_write_integers_give_the_same_keys() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..3000 {
            let number = |_| if random.u8(..4) > 0 { random.i64(-1..230) } else { random.i64(..) >> random.u32(..64) };
            let (numbers, mut words): (Vec<i64>, _) = ((0..20).map(number).collect(), Vec::new());
            let (first, numbers) = (pack(&numbers[0].into()), &numbers[..random.usize(1..20)]);
            assert_eq!(word_of(numbers[0]), Some(first[0]).filter(|_| first.len() == 1));
            let mut key = Writer::new(&mut words);
            key.tuple(numbers.len());
            key.ints(numbers.iter().copied());
            assert_eq!(words, *pack(&Literal::tuple(numbers.iter().map(|&number| Literal::from(number)))));
        }
    }

    #[test]
    fn keys_and_text_give_the_value_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let value = random_literal(&mut random, 2);
            assert_eq!(unpack(&pack(&value)), value);
            assert_eq!(value.to_string().parse::<Literal>().unwrap(), value);
        }
    }
}
