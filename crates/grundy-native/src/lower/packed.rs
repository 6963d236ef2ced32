//! Tuples of small ints and strings of few letters, as digits in one word.
//!
//! What has no packed form here asks for the items in memory, and the [plan](super::plan) then stops packing that kind.

use grundy_core::key::Alphabet;

use super::order::Effect;
use super::plan::PACKED_BITS;
use super::types::Type;
use super::value::{Packed, Slice, Static, Val};
use super::{Body, Dead, Lower, NARROW, Step};
use crate::ir::{Atom, Binary, Helper, Test, Unary, Var, helper};
use crate::runtime::packed;

/// A string or tuple in memory with up to this many items is packed without a loop.
const FEW: i64 = 4;

/// Digits that are being collected.
#[derive(Clone, Copy)]
struct Row {
    is_text: bool,
    word: Var,
    length: Var,
}

impl<'c> Lower<'c> {
    /// The bits in a digit. Once a kind is no longer packed, this pass is void and any number will do.
    pub(super) fn digit_width(&self, is_text: bool) -> i64 {
        self.facts.types.plan.width_of(is_text).unwrap_or(1).into()
    }

    fn most_digits(&self, is_text: bool) -> i64 {
        i64::from(PACKED_BITS) / self.digit_width(is_text)
    }

    fn unpackable<T>(&mut self, is_text: bool) -> Step<T> {
        self.facts.types.stop_packing(is_text);
        Err(Dead)
    }

    fn packed(&mut self, is_text: bool, word: Atom, length: Atom) -> Packed {
        let length = self.code.assume(length, 0, self.most_digits(is_text));
        Packed { is_text, word: self.code.assume(word, 0, i64::MAX), length }
    }

    /// `word` moved by so many digits.
    fn shifted(&mut self, op: Binary, word: Atom, digits: Atom, is_text: bool) -> Atom {
        let bits = self.code.multiply(digits, self.digit_width(is_text));
        self.code.binary(op, word, bits)
    }

    fn first_digits(&mut self, word: Atom, count: Atom, is_text: bool) -> Atom {
        let beyond = self.shifted(Binary::ShiftLeft, Atom::ONE, count, is_text);
        let mask = self.code.subtract(beyond, 1);
        self.code.binary(Binary::And, word, mask)
    }

    fn digit_at(&mut self, items: Packed, at: Atom) -> Atom {
        let rest = self.shifted(Binary::ShiftRight, items.word, at, items.is_text);
        self.first_digits(rest, Atom::ONE, items.is_text)
    }

    /// The address of the code point that a digit stands for.
    fn letter_address(&mut self, digit: Atom) -> Atom {
        let alphabet = self.facts.types.plan.alphabet;
        let letters = alphabet.as_ref().map_or(&[][..], Alphabet::letters);
        let points: [u64; 4] = std::array::from_fn(|at| letters.get(at).map_or(u64::MAX, |&letter| letter.into()));
        let table = self.constants.keep_table(&points);
        self.code.index(table, digit, 8)
    }

    /// The item at an index that has been checked.
    pub(super) fn packed_item(&mut self, items: Packed, at: Atom) -> Val {
        let digit = self.digit_at(items, at);
        if items.is_text {
            Val::Str(Slice { address: self.letter_address(digit), length: Atom::ONE })
        } else {
            Val::Int(digit)
        }
    }

    /// The value in memory, if it is one letter.
    pub(super) fn unpacked(&mut self, items: Packed) -> Step {
        if items.is_text && items.length == Atom::ONE {
            Ok(self.packed_item(items, Atom::ZERO))
        } else {
            self.unpackable(items.is_text)
        }
    }

    pub(super) fn iterate_packed(&mut self, items: Packed, body: Body<'_, 'c>) -> Step<()> {
        self.count_to(items.length, &|this, at| {
            let item = this.packed_item(items, at);
            body(this, item)
        })
    }

    pub(super) fn packed_slice(&mut self, items: Packed, start: Atom, length: Atom) -> Val {
        let rest = self.shifted(Binary::ShiftRight, items.word, start, items.is_text);
        let word = self.first_digits(rest, length, items.is_text);
        Val::Packed(self.packed(items.is_text, word, length))
    }

    /// The digit of an int, or of a code point.
    fn digit_of(&mut self, number: Atom, is_text: bool) -> Step<Atom> {
        if !is_text {
            let limit = 1 << self.digit_width(false);
            self.require(Test::Below, number, limit, NARROW)?;
            return Ok(self.code.assume(number, 0, limit - 1));
        }
        let alphabet = self.facts.types.plan.alphabet.ok_or(Dead)?;
        if let Some(point) = number.known() {
            let digit = alphabet.digit(point as u64).map(|digit| Atom::Const(digit as i64));
            return digit.ok_or(Dead).inspect_err(|_| self.facts.types.add_letter(point as u64));
        }
        let mut digit = Atom::ZERO;
        for &letter in &alphabet.letters()[1..] {
            let is_reached = self.code.test(Test::LessEqual, i64::from(letter), number);
            digit = self.code.add(digit, is_reached);
        }
        let address = self.letter_address(digit);
        let point = self.code.load(address, 0);
        self.require(Test::Equal, point, number, NARROW).map(|()| digit)
    }

    fn pack_numbers(&mut self, numbers: &[Atom], is_text: bool) -> Step<Packed> {
        let (length, mut word) = (Atom::count(numbers.len()), Atom::ZERO);
        self.require(Test::LessEqual, length, self.most_digits(is_text), NARROW)?;
        for (at, &number) in numbers.iter().enumerate() {
            let digit = self.digit_of(number, is_text)?;
            let digit = self.shifted(Binary::ShiftLeft, digit, Atom::count(at), is_text);
            word = self.code.binary(Binary::Or, word, digit);
        }
        Ok(self.packed(is_text, word, length))
    }

    /// A tuple or a string, packed.
    pub(super) fn pack(&mut self, value: &Val) -> Step<Packed> {
        let is_text = value.class() == "str";
        let int = |item: &Val| if let Val::Int(word) = item { Some(*word) } else { None };
        match value {
            Val::Packed(items) => return Ok(*items),
            Val::Tuple(items) => {
                let numbers = items.iter().map(int).collect::<Option<Vec<_>>>();
                return numbers
                    .map_or_else(|| self.unpackable(false), Ok)
                    .and_then(|all| self.pack_numbers(&all, false));
            }
            _ if let Some(text) = value.text() => {
                let points: Vec<Atom> = text.chars().map(|letter| i64::from(u32::from(letter)).into()).collect();
                return self.pack_numbers(&points, true);
            }
            _ => {}
        }
        let (items, Type::Int | Type::Never) = self.items_in_memory(value)? else { return self.unpackable(is_text) };
        if let Some(count @ 0..=FEW) = items.length.known() {
            let numbers: Vec<Atom> = (0..count as usize).map(|at| self.code.load(items.address, at)).collect();
            return self.pack_numbers(&numbers, is_text);
        }
        let (row, mut outcome) = (self.new_row(is_text), Ok(()));
        self.repeat(items.length, |this, at| {
            let address = this.code.index(items.address, at, 8);
            let number = this.code.load(address, 0);
            outcome = this.add_digit(row, number);
        });
        outcome.map(|()| self.packed(is_text, row.word.into(), items.length))
    }

    fn new_row(&mut self, is_text: bool) -> Row {
        let row = Row { is_text, word: self.code.var_from(0), length: self.code.var_from(0) };
        self.log(|| Effect::Born(row.word.into()));
        row
    }

    fn collect_digits(&mut self, items: &Val) -> Step<Packed> {
        let row = self.new_row(false);
        self.iterate(items, &|this, item| match item {
            Val::Int(number) => this.add_digit(row, number),
            _ => this.unpackable(false),
        })?;
        Ok(self.packed(false, row.word.into(), row.length.into()))
    }

    fn add_digit(&mut self, row: Row, number: Atom) -> Step<()> {
        let most = self.most_digits(row.is_text);
        self.log(|| Effect::Change(row.word.into()));
        self.require(Test::Less, row.length, most, NARROW)?;
        let (at, digit) = (self.code.assume(row.length, 0, most - 1), self.digit_of(number, row.is_text)?);
        let digit = self.shifted(Binary::ShiftLeft, digit, at, row.is_text);
        let (word, length) = (self.code.binary(Binary::Or, row.word, digit), self.code.add(at, 1));
        self.code.set(row.word, word);
        self.code.set(row.length, length);
        Ok(())
    }

    /// The tuple of the items of a generator that goes through a packed tuple, which is likely to be one like it.
    pub(super) fn packed_tuple_of(&mut self, items: &Val) -> Option<Step<Packed>> {
        fn is_drawn_from_digits(items: &Val) -> bool {
            match items {
                Val::Static(Static::Generator(generator)) => generator.arguments.iter().any(is_drawn_from_digits),
                _ => matches!(items, Val::Packed(Packed { is_text: false, .. })),
            }
        }
        match items {
            Val::Packed(digits) if !digits.is_text => Some(Ok(*digits)),
            _ => is_drawn_from_digits(items).then(|| self.collect_digits(items)),
        }
    }

    pub(super) fn packed_sum(&mut self, a: &Val, b: &Val) -> Step {
        let (a, b) = (self.pack(a)?, self.pack(b)?);
        let length = self.code.add(a.length, b.length);
        self.require(Test::LessEqual, length, self.most_digits(a.is_text), NARROW)?;
        let second = self.shifted(Binary::ShiftLeft, b.word, a.length, a.is_text);
        let word = self.code.binary(Binary::Or, a.word, second);
        Ok(Val::Packed(self.packed(a.is_text, word, length)))
    }

    /// The tuple with the item at a checked index replaced.
    pub(super) fn packed_with(&mut self, items: Packed, at: Atom, value: &Val) -> Step {
        let Val::Int(number) = *value else { return self.unpackable(false) };
        let (old, new) = (self.digit_at(items, at), self.digit_of(number, false)?);
        let change = self.code.binary(Binary::Xor, old, new);
        let change = self.shifted(Binary::ShiftLeft, change, at, false);
        let word = self.code.binary(Binary::Xor, items.word, change);
        Ok(Val::Packed(self.packed(false, word, items.length)))
    }

    /// `==` between two tuples or two strings.
    pub(super) fn packed_equal(&mut self, a: &Val, b: &Val) -> Step<Atom> {
        let alphabet = self.facts.types.plan.alphabet;
        let is_foreign = |letter: char| alphabet.is_some_and(|alphabet| alphabet.digit(letter.into()).is_none());
        if [a, b].iter().filter_map(|one| one.text()).any(|text| text.chars().any(is_foreign)) {
            return Ok(Atom::ZERO);
        }
        let (a, b) = (self.pack(a)?, self.pack(b)?);
        let (words, lengths) =
            (self.code.test(Test::Equal, a.word, b.word), self.code.test(Test::Equal, a.length, b.length));
        Ok(self.code.binary(Binary::And, words, lengths))
    }

    /// `<` or `<=` between two tuples or two strings.
    pub(super) fn packed_order(&mut self, test: Test, a: &Val, b: &Val) -> Step<Atom> {
        let (a, b) = (self.pack(a)?, self.pack(b)?);
        let (shared, differences) =
            (self.code.binary(Binary::Min, a.length, b.length), self.code.binary(Binary::Xor, a.word, b.word));
        let differences = self.first_digits(differences, shared, a.is_text);
        let first = self.code.unary(Unary::TrailingZeros, differences);
        let first = self.code.binary(Binary::Divide, first, self.digit_width(a.is_text));
        let digits = [self.digit_at(a, first), self.digit_at(b, first)];
        let (by_digit, by_length) =
            (self.code.test(test, digits[0], digits[1]), self.code.test(test, a.length, b.length));
        Ok(self.code.select(differences, by_digit, by_length))
    }

    /// Whether an int is among the items.
    pub(super) fn packed_contains(&mut self, items: Packed, number: Atom) -> Atom {
        let width = self.digit_width(false);
        let all = grundy_core::key::Digits::lowest_bits(width as u32) as i64 & i64::MAX;
        let lowest = self.first_digits(all.into(), items.length, false);
        let (fits, spread) = (self.code.test(Test::Below, number, 1 << width), self.code.multiply(lowest, number));
        // Subtracting 1 from each digit sets a highest bit that was clear only if some digit is 0.
        let differences = self.code.binary(Binary::Xor, items.word, spread);
        let (less, clear) = (self.code.subtract(differences, lowest), self.code.binary(Binary::Xor, differences, -1));
        let highest = self.code.binary(Binary::ShiftLeft, lowest, width - 1);
        let borrowed = self.code.binary(Binary::And, less, clear);
        let zeros = self.code.binary(Binary::And, borrowed, highest);
        let found = self.code.test(Test::NotEqual, zeros, 0);
        self.code.binary(Binary::And, found, fits)
    }

    fn rearranged(&mut self, helper: Helper, items: Packed) -> Packed {
        let word = self.code.call(helper, &[items.word, items.length, self.digit_width(items.is_text).into()]);
        self.packed(items.is_text, word, items.length)
    }

    pub(super) fn packed_sorted(&mut self, items: Packed) -> Packed {
        self.rearranged(helper!(pure packed::sort(_, _, _)), items)
    }

    pub(super) fn packed_reversed(&mut self, items: Packed) -> Packed {
        self.rearranged(helper!(pure packed::reverse(_, _, _)), items)
    }
}
