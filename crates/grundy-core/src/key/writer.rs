//! From values to a key.

use num_bigint::BigInt;
use smallvec::SmallVec;

use super::digits::{bits_of, low_bits};
use super::{Alphabet, BIG, Code, DIGITS, FALSE, FEWEST_DIGITS, FEWEST_LETTERS, NEGATIVE, NONE, POSITIVE, SET};
use super::{SHORT_TUPLE, SMALL, STRING, TRUE, TUPLE, WIDEST_DIGIT, WORD};
use crate::Literal;

/// The mark of an integer that isn't its own first byte, the bytes that follow, and how many they are.
#[inline]
fn long_int(value: i64) -> (u64, u64, u32) {
    let (mark, bytes) = if value < 0 { (NEGATIVE, !value as u64) } else { (POSITIVE, value as u64) };
    let count = bits_of(bytes).div_ceil(8);
    (u64::from(mark) + u64::from(count) - 1, bytes, count)
}

#[inline]
fn is_small(value: i64) -> bool {
    (0..i64::from(SMALL)).contains(&value)
}

/// Appends one key to a vector of words.
pub struct Writer<'a> {
    words: &'a mut Vec<u64>,
    /// How many bytes of the last word are still free.
    free: u32,
    /// The latest tuple or set is written item by item, and again in a shorter form if its items allow one.
    /// This is how many small integers it still lacks, or 0 once anything else has come.
    lacking: usize,
    /// The bytes at which it and its items begin.
    begun: [usize; 2],
    is_set: bool,
}

impl<'a> Writer<'a> {
    /// Begins a key at the end of `words`.
    #[inline]
    pub fn new(words: &'a mut Vec<u64>) -> Self {
        Self { words, free: 0, lacking: 0, begun: [0; 2], is_set: false }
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

    /// Begins a value that no short form can hold.
    #[inline]
    fn mark(&mut self, mark: u8) {
        self.lacking = 0;
        self.put(mark.into(), 1);
    }

    #[inline]
    fn counted(&mut self, mark: u8, length: usize) {
        self.mark(mark);
        self.int(length as i64);
    }

    /// Writes an integer.
    #[inline]
    pub fn int(&mut self, value: i64) {
        if !is_small(value) {
            let (mark, bytes, count) = long_int(value);
            self.mark(mark as u8);
            return self.put(bytes, count);
        }
        self.put(value as u64, 1);
        if self.lacking > 0 {
            self.lacking -= 1;
            if self.lacking == 0 {
                self.shorten();
            }
        }
    }

    /// Writes a bool.
    #[inline]
    pub fn bool(&mut self, value: bool) {
        self.mark(if value { TRUE } else { FALSE });
    }

    /// Writes `None`.
    #[inline]
    pub fn none(&mut self) {
        self.mark(NONE);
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
        if !self.word(text.bytes().map(u64::from)) {
            self.bytes(STRING, text.as_bytes());
        }
    }

    /// Writes the string of these code points.
    #[inline]
    pub fn points(&mut self, points: &[u64]) {
        if self.word(points.iter().copied()) {
        } else if points.iter().fold(0, |union, point| union | point) < 128 {
            self.counted(STRING, points.len());
            self.digits(points.iter().copied(), 8);
        } else {
            let character = |&point: &u64| char::from_u32(point as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
            self.bytes(STRING, points.iter().map(character).collect::<String>().as_bytes());
        }
    }

    /// Writes a string as a [`WORD`], if it is one.
    #[inline]
    fn word(&mut self, letters: impl ExactSizeIterator<Item = u64> + Clone) -> bool {
        let Some(alphabet) = (letters.len() >= FEWEST_LETTERS).then(|| Alphabet::of(letters.clone())).flatten() else {
            return false;
        };
        let kinds = alphabet.letters().len() as u8;
        self.counted(WORD + kinds - 1, letters.len());
        self.put(alphabet.bytes(), kinds.into());
        self.digits(letters.map(|letter| alphabet.rank(letter)), alphabet.width());
        true
    }

    /// Begins a tuple; `length` items must follow.
    #[inline]
    pub fn tuple(&mut self, length: usize) {
        if length >= FEWEST_DIGITS {
            return self.begin(length, false);
        }
        // In a set of cells, each pair brings two integers in place of one.
        self.lacking = if self.is_set && self.lacking > 0 && length == 2 { self.lacking + 1 } else { 0 };
        self.put(u64::from(SHORT_TUPLE) + length as u64, 1);
    }

    /// Writes a whole tuple of integers, given as their words.
    #[inline]
    pub fn tuple_of_ints(&mut self, items: &[u64]) {
        let width = bits_of(items.iter().fold(0, |union, item| union | item));
        if items.len() >= FEWEST_DIGITS && width <= WIDEST_DIGIT {
            self.counted(DIGITS + width as u8 - 1, items.len());
            self.digits(items.iter().copied(), width);
        } else {
            self.tuple(items.len());
            items.iter().for_each(|&item| self.int(item as i64));
        }
    }

    /// Begins a set; `length` distinct items must follow, in [`Literal`] order.
    #[inline]
    pub fn set(&mut self, length: usize) {
        if length == 0 { self.code(Code::mask(0)) } else { self.begin(length, true) }
    }

    /// Writes a value whose bytes are known. It must not be a pair within a set.
    #[inline]
    pub fn code(&mut self, Code { bytes, count }: Code) {
        self.lacking = 0;
        self.put(bytes as u64, count.min(8));
        if count > 8 {
            self.put((bytes >> 64) as u64, count - 8);
        }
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

    fn bytes(&mut self, mark: u8, bytes: &[u8]) {
        self.counted(mark, bytes.len());
        self.digits(bytes.iter().map(|&byte| byte.into()), 8);
    }

    /// Appends numbers of at most 8 bits, and fills their last byte with zeros.
    #[inline]
    fn digits(&mut self, digits: impl Iterator<Item = u64>, width: u32) {
        let (mut word, mut bits) = (0, 0);
        for digit in digits {
            (word, bits) = (word | digit << bits, bits + width);
            if bits >= 56 {
                self.put(word & low_bits(56), 7);
                (word, bits) = (word >> 56, bits - 56);
            }
        }
        if bits > 0 {
            self.put(word, bits.div_ceil(8));
        }
    }

    /// How many bytes the vector holds.
    #[inline]
    fn size(&self) -> usize {
        8 * self.words.len() - self.free as usize
    }

    /// Begins a tuple or a set that may have a shorter form.
    fn begin(&mut self, length: usize, is_set: bool) {
        let start = self.size();
        match length {
            _ if is_set => self.counted(SET, length),
            ..8 => self.mark(SHORT_TUPLE + length as u8),
            _ => self.counted(TUPLE, length),
        }
        (self.lacking, self.begun, self.is_set) = (length, [start, self.size()], is_set);
    }

    /// Writes the tuple or set that has just ended again, if it has a shorter form.
    #[inline(never)]
    fn shorten(&mut self) {
        let byte = |at: usize| self.words[at / 8] >> (at % 8 * 8) & 0xff;
        let items: SmallVec<[u64; 64]> = (self.begun[1]..self.size()).map(byte).collect();
        if !self.is_set {
            if items.iter().all(|&item| item >> WIDEST_DIGIT == 0) {
                self.take_back();
                self.tuple_of_ints(&items);
            }
        } else if let Some(code) = code_of_set(&items) {
            self.take_back();
            self.code(code);
        }
    }

    fn take_back(&mut self) {
        let size = self.begun[0];
        self.words.truncate(size.div_ceil(8));
        self.free = (8 * self.words.len() - size) as u32;
        if let Some(last) = self.words.last_mut() {
            *last &= u64::MAX >> (8 * self.free);
        }
    }
}

/// The short form of a set, given the bytes of its items.
fn code_of_set(bytes: &[u64]) -> Option<Code> {
    let add = |mask: u64, bit: u64| (bit < 64).then(|| mask | 1 << bit);
    if let Some(mask) = bytes.iter().copied().try_fold(0, add) {
        return Some(Code::mask(mask));
    }
    let (pairs, []) = bytes.as_chunks::<3>() else { return None };
    let is_pair = |&[mark, row, column]: &[u64; 3]| mark == u64::from(SHORT_TUPLE) + 2 && row < 64 && column < 64;
    let columns = pairs.iter().map(|pair| pair[2] + 1).max().filter(|_| pairs.iter().all(is_pair))?;
    let cells = pairs.iter().map(|&[_, row, column]| row * columns + column).try_fold(0, add)?;
    Some(Code::cells(cells, columns as u32))
}
