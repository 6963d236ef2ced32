//! The records of the list of options, written in place where a position is all in registers.
//!
//! `grundy_core::key` defines the bytes. Each value is stored as a whole word, whose excess the next one covers.

use grundy_core::key::{self, FEWEST_DIGITS};
use grundy_core::record;

use super::order::Effect;
use super::types::Type;
use super::value::{Packed, Slice, Val};
use super::{Lower, NARROW, Step, address};
use crate::ir::{Atom, Binary, Helper, Inst, Test, Unary, helper};
use crate::runtime::{Context, keys};

const FULL: &str = "the options fill their share of memory";

/// The most values in a position that is written in place. None takes more than two words.
const MAX_VALUES: usize = keys::MARGIN / 4;

/// Past this many instructions, a call is worth more than the time that it would take to compile its body.
const MAX_CODE: usize = 4000;

/// The address of a byte.
#[derive(Clone, Copy)]
struct Place {
    base: Atom,
    offset: i32,
}

fn is_in_registers(value: &Val) -> bool {
    match value {
        Val::None | Val::Bool(_) | Val::Int(_) | Val::Packed(_) => true,
        Val::Str(text) => text.length == Atom::ONE,
        Val::Union(_, alternatives) => alternatives.iter().all(is_in_registers),
        Val::Tuple(items) => {
            let may_be_digits = items.iter().all(|item| matches!(item, Val::Int(_) | Val::Union(..)));
            items.len() < if may_be_digits { FEWEST_DIGITS } else { 8 } && items.iter().all(is_in_registers)
        }
        _ => value.mask().is_some() || value.text().is_some_and(|text| text.chars().count() == 1),
    }
}

impl Lower<'_> {
    /// Where the next record goes, with room after it.
    fn begin_record(&mut self) -> Atom {
        self.log(|| Effect::Emit);
        let [cursor, limit] =
            [Context::CURSOR, Context::LIMIT].map(|field| self.code.load_field(self.context(), field));
        let (start, is_full) = (self.code.var_from(cursor), self.code.test(Test::LessEqual, limit, cursor));
        self.when(is_full, |this| {
            this.code.mark_cold();
            this.call_helper(helper!(keys::make_room(_)), &[this.context()], FULL);
            let moved = this.code.load_field(this.context(), Context::CURSOR);
            this.code.set(start, moved);
        });
        start.into()
    }

    /// Adds a record whose content is these words.
    pub(super) fn put_record(&mut self, tag: u64, content: &[Atom]) {
        let (start, header) = (self.begin_record(), (content.len() as u64) << record::SHIFT | tag);
        self.code.store_all(start, &[&[Atom::Const(header as i64)], content].concat());
        let end = self.code.add(start, Atom::count(8 + 8 * content.len()));
        self.code.store_fields(self.context(), Context::CURSOR, &[end]);
    }

    /// Makes the latest record, which has this many bytes, the last part of its option.
    pub(super) fn end_option(&mut self, size: Atom) {
        let cursor = self.code.load_field(self.context(), Context::CURSOR);
        let start = self.code.subtract(cursor, size);
        let header = self.code.load(start, 0);
        let header = self.code.binary(Binary::Xor, header, (record::PART ^ record::LAST_PART) as i64);
        self.code.store(start, 0, header);
    }

    /// Adds a position as a part of an option, and gives the size of its record in bytes.
    pub(super) fn put_part(&mut self, position: &Val, last: bool) -> Step<Atom> {
        let is_brief = position.size() <= MAX_VALUES && self.code.function.bounds.len() < MAX_CODE;
        if !(cfg!(target_endian = "little") && is_brief && is_in_registers(position)) {
            return self.put_from_memory(position, i64::from(last).into());
        }
        let start = self.begin_record();
        let end = self.put_value(Place { base: start, offset: 8 }, position)?;
        self.put_bytes(end, 8, Atom::ZERO, 0);
        let end = self.code.add(end.base, i64::from(end.offset) + 7);
        let end = self.code.binary(Binary::And, end, -8);
        let size = self.code.subtract(end, start);
        let tag = if last { record::LAST_PART } else { record::PART };
        let header = self.code.index(tag as i64 - (1 << record::SHIFT), size, 1 << (record::SHIFT - 3));
        self.code.store(start, 0, header);
        self.code.store_fields(self.context(), Context::CURSOR, &[end]);
        Ok(size)
    }

    fn put_from_memory(&mut self, position: &Val, last: Atom) -> Step<Atom> {
        self.log(|| Effect::Emit);
        let (kind, words) = self.own_words(position);
        let integers = match &kind {
            Type::Tuple(items) if items.iter().all(|item| *item == Type::Int) => {
                Some(Slice { address: self.code.spill(&words), length: Atom::count(words.len()) })
            }
            Type::Seq(_) | Type::Object(..) if matches!(position.class(), "tuple" | "list") => {
                Some(self.items_in_memory(position)?).filter(|items| items.1 == Type::Int).map(|items| items.0)
            }
            _ => None,
        };
        if let Some(Slice { address, length }) = integers {
            return Ok(self.call_helper(
                helper!(keys::put_ints(_, _, _, _)),
                &[self.context(), last, address, length],
                FULL,
            ));
        }
        // The runtime reads masks in memory unseen.
        if self.facts.types.has_boxed_mask(&kind) {
            self.log(|| Effect::Change(Atom::ZERO));
        }
        let (layout, words) = (self.compact_layout(&kind), self.code.spill(&words));
        let size = self.call_helper(
            helper!(keys::put_value(_, _, _, _)),
            &[self.context(), last, address(&layout), words],
            FULL,
        );
        self.require(Test::NotEqual, size, 0, NARROW).map(|()| size)
    }

    /// Stores `bytes` bytes, of which `count` are kept.
    fn put_bytes(&mut self, at: Place, bytes: u8, value: impl Into<Atom>, count: impl Into<Atom>) -> Place {
        self.code.push(Inst::Store { bytes, address: at.base, offset: at.offset, value: value.into() });
        match count.into() {
            Atom::Const(count) => Place { offset: at.offset + count as i32, ..at },
            count => Place { base: self.code.add(at.base, count), ..at },
        }
    }

    /// How many bytes a word needs, and at least 1.
    fn bytes_of(&mut self, word: Atom) -> Atom {
        let odd = self.code.binary(Binary::Or, word, 1);
        let zeros = self.code.unary(Unary::LeadingZeros, odd);
        let empty = self.code.binary(Binary::ShiftRight, zeros, 3);
        self.code.subtract(8, empty)
    }

    fn put_int(&mut self, at: Place, number: Atom) -> Place {
        let is_small = self.code.test(Test::Below, number, i64::from(key::SMALL));
        if is_small == Atom::ONE {
            return self.put_bytes(at, 1, number, 1);
        }
        let sign = self.code.binary(Binary::ShiftRight, number, 63);
        let magnitude = self.code.binary(Binary::Xor, number, sign);
        let count = self.bytes_of(magnitude);
        let marks = self.code.binary(Binary::And, sign, i64::from(key::NEGATIVE - key::POSITIVE));
        let marks = self.code.add(marks, i64::from(key::POSITIVE) - 1);
        let mark = self.code.add(marks, count);
        let (first, count) = (self.code.select(is_small, number, mark), self.code.select(is_small, 0, count));
        let at = self.put_bytes(at, 1, first, 1);
        self.put_bytes(at, 8, magnitude, count)
    }

    fn put_by(&mut self, helper: Helper, at: Place, arguments: &[Atom]) -> Place {
        let to = self.code.add(at.base, i64::from(at.offset));
        Place { base: self.code.call(helper, &[&[to], arguments].concat()), offset: 0 }
    }

    fn put_packed(&mut self, at: Place, Packed { is_text, word, length }: Packed) -> Place {
        match self.facts.types.plan.alphabet.filter(|_| is_text) {
            Some(alphabet) => {
                let alphabet = self.constants.keep_alphabet(alphabet);
                self.put_by(helper!(keys::append_text(_, _, _, _)), at, &[word, length, alphabet])
            }
            None => self.put_by(
                helper!(keys::append_tuple(_, _, _, _)),
                at,
                &[word, length, self.digit_width(false).into()],
            ),
        }
    }

    fn put_mask(&mut self, at: Place, bits: Atom) -> Place {
        if self.universe().is_grid() {
            return self.put_by(
                helper!(keys::append_cells(_, _, _)),
                at,
                &[bits, i64::from(self.universe().columns).into()],
            );
        }
        let count = self.bytes_of(bits);
        let mark = self.code.add(count, i64::from(key::MASK) - 1);
        let at = self.put_bytes(at, 1, mark, 1);
        self.put_bytes(at, 8, bits, count)
    }

    fn put_value(&mut self, at: Place, value: &Val) -> Step<Place> {
        Ok(match value {
            Val::None => self.put_bytes(at, 1, i64::from(key::NONE), 1),
            Val::Bool(truth) => {
                let mark = self.code.add(*truth, i64::from(key::FALSE));
                self.put_bytes(at, 1, mark, 1)
            }
            Val::Int(number) => self.put_int(at, *number),
            Val::Packed(items) => self.put_packed(at, *items),
            Val::Object(set) => self.all_bits(*set).map(|bits| self.put_mask(at, bits))?,
            Val::Tuple(items) => {
                let at = self.put_bytes(at, 1, i64::from(key::SHORT_TUPLE) + items.len() as i64, 1);
                items.iter().try_fold(at, |at, item| self.put_value(at, item))?
            }
            Val::Union(..) => {
                let end = self.cases(value, &|this, one| {
                    this.put_value(at, one).map(|end| Val::Int(this.code.add(end.base, i64::from(end.offset))))
                })?;
                Place { base: self.integer(&end)?, offset: 0 }
            }
            letter => {
                self.point_at(letter, 0).map(|point| self.put_by(helper!(keys::append_letter(_, _)), at, &[point]))?
            }
        })
    }
}
