//! Truth, equality, order and membership. Each gives a word that is 0 or 1.

use grundy_script::Value;
use grundy_script::ast::CompareOp;

use super::constants::{few_items, integers};
use super::value::{Packed, Static, Val};
use super::{Lower, Step, address};
use crate::ir::{Atom, Binary, Helper, Test, helper};
use crate::runtime::{Form, Layout, text, view};

/// Membership among up to this many constants is a chain of comparisons.
const MAX_CHAIN: usize = 8;

/// Membership among integers that lie within this span is a lookup in a table of bits.
const MAX_SPAN: i64 = 1 << 27;

impl Lower<'_> {
    /// Lowers a test once for every pair of types.
    fn test_cases(&mut self, a: &Val, b: &Val, test: &dyn Fn(&mut Self, &Val, &Val) -> Step<Atom>) -> Step<Atom> {
        let holds = self.pair_cases(a, b, &|this, a, b| test(this, a, b).map(Val::Bool))?;
        self.integer(&holds)
    }

    pub(super) fn truth(&mut self, value: &Val) -> Step<Atom> {
        self.test_cases(value, &Val::None, &|this, value, _| {
            let word = match *value {
                _ if this.is_own(value) => return this.instance_truth(value),
                Val::Bool(word) => return Ok(word),
                Val::None => return Ok(Atom::ZERO),
                Val::Win | Val::Draw | Val::Static(Static::Closure(_) | Static::Builtin(_) | Static::Class(_)) => {
                    return Ok(Atom::ONE);
                }
                Val::Int(word) => word,
                Val::Object(set) if set.container.is_mask() => this.bits(set),
                Val::Float(bits) => this.code.binary(Binary::And, bits, i64::MAX),
                _ => this.length(value)?,
            };
            Ok(this.code.test(Test::NotEqual, word, 0))
        })
    }

    pub(super) fn compare(&mut self, op: CompareOp, a: &Val, b: &Val) -> Step<Atom> {
        use CompareOp::{Equal, Greater, GreaterEqual, In, Is, IsNot, Less, LessEqual, NotEqual, NotIn};
        let holds = self.test_cases(a, b, &|this, a, b| match op {
            In | NotIn => this.contains(b, a),
            Is | IsNot if this.is_own(a) || this.is_own(b) => this.same_instance(a, b),
            _ if this.is_own(a) || this.is_own(b) => this.compare_instances(op, a, b),
            Equal | NotEqual => this.equal(a, b),
            Less | LessEqual => this.less(a, b, op == LessEqual),
            Greater | GreaterEqual => this.less(b, a, op == GreaterEqual),
            Is | IsNot => this.identical(a, b),
        })?;
        Ok(if matches!(op, NotEqual | IsNot | NotIn) { self.code.not(holds) } else { holds })
    }

    fn identical(&mut self, a: &Val, b: &Val) -> Step<Atom> {
        let is_unique = |value: &Val| {
            matches!(value, Val::None | Val::Win | Val::Draw | Val::Bool(_))
                || matches!(value, Val::Static(Static::Missing | Static::Builtin(_) | Static::Class(_)))
        };
        match (a, b) {
            (Val::Bool(a), Val::Bool(b)) => Ok(self.code.test(Test::Equal, *a, *b)),
            _ if is_unique(a) || is_unique(b) => Ok(i64::from(a.same(b)).into()),
            _ => self.unsupported("`is` between these values"),
        }
    }

    fn equal(&mut self, a: &Val, b: &Val) -> Step<Atom> {
        let is_simple = |value: &Val| {
            matches!(value.class(), "int" | "bool" | "float" | "None" | "str" | "tuple" | "list")
                || matches!(value, Val::Win | Val::Draw | Val::Static(Static::Builtin(_) | Static::Class(_)))
        };
        match (a, b) {
            (Val::Int(a) | Val::Bool(a), Val::Int(b) | Val::Bool(b)) => Ok(self.code.test(Test::Equal, *a, *b)),
            _ if (a.listed().is_some() || b.listed().is_some()) && a.class() == b.class() => {
                let (a, b) = (self.tuple_of(a)?, self.tuple_of(b)?);
                self.compare(CompareOp::Equal, &a, &b)
            }
            // A sequence in a position equals both.
            _ if matches!((a.class(), b.class()), ("list", "tuple") | ("tuple", "list")) => {
                self.needs_other_habit(if a.class() == "tuple" { a } else { b }, "comparing a list with a tuple")
            }
            (Val::Float(_), Val::Float(_) | Val::Int(_) | Val::Bool(_))
            | (Val::Int(_) | Val::Bool(_), Val::Float(_)) => {
                let (a, b) = (self.exact_float(a)?, self.exact_float(b)?);
                Ok(self.code.test(Test::FloatEqual, a, b))
            }
            (Val::Tuple(a), Val::Tuple(b)) if a.len() != b.len() => Ok(Atom::ZERO),
            (Val::Tuple(a), Val::Tuple(b)) => a.iter().zip(b.iter()).try_fold(Atom::ONE, |all, (a, b)| {
                self.compare(CompareOp::Equal, a, b).map(|one| self.code.binary(Binary::And, all, one))
            }),
            _ if (a.is_packed() || b.is_packed()) && a.class() == b.class() => self.packed_equal(a, b),
            _ if let Some(mask) = a.mask().or(b.mask()).filter(|_| a.is_set() && b.is_set()) => {
                self.masks_equal(mask, a, b)
            }
            _ if a.class() == "str" && b.class() == "str" => self.equal_texts(a, b),
            _ if is_simple(a) && is_simple(b) && (a.class() != b.class() || matches!(a.class(), "None" | "object")) => {
                Ok(i64::from(a.same(b)).into())
            }
            _ => self.compare_in_memory(helper!(view::equal(_, _, _, _)), a, b, Layout::is_plain),
        }
    }

    fn equal_texts(&mut self, a: &Val, b: &Val) -> Step<Atom> {
        if let (Some(a), Some(b)) = (a.text(), b.text()) {
            return Ok(i64::from(a == b).into());
        }
        let lengths = [self.length(a)?, self.length(b)?];
        let alike = self.code.test(Test::Equal, lengths[0], lengths[1]);
        let contents = |this: &mut Self| {
            let Some(length) = lengths.iter().find_map(|length| length.known()).filter(|&length| length <= 4) else {
                return this.compare_in_memory(helper!(view::equal(_, _, _, _)), a, b, Layout::is_plain).map(Val::Bool);
            };
            let mut all = Atom::ONE;
            for at in 0..length as usize {
                let (a, b) = (this.point_at(a, at)?, this.point_at(b, at)?);
                let one = this.code.test(Test::Equal, a, b);
                all = this.code.binary(Binary::And, all, one);
            }
            Ok(Val::Bool(all))
        };
        let holds = self.branch(alike, contents, |_| Ok(Val::bool(false)))?;
        self.integer(&holds)
    }

    /// A code point of a string that is long enough.
    pub(super) fn point_at(&mut self, text: &Val, at: usize) -> Step<Atom> {
        if let Some(point) = text.text().and_then(|text| text.chars().nth(at)) {
            return Ok(i64::from(u32::from(point)).into());
        }
        let address = self.items_in_memory(text)?.0.address;
        let point = self.code.load(address, at);
        Ok(self.code.assume(point, 0, u32::from(char::MAX).into()))
    }

    fn compare_in_memory(&mut self, helper: Helper, a: &Val, b: &Val, allowed: fn(&Layout) -> bool) -> Step<Atom> {
        let (mut arguments, mut first) = (Vec::new(), None);
        for value in [a, b] {
            let (kind, words) = self.own_words(value);
            let layout = self.layout(&kind);
            if !allowed(&layout) || first.replace(layout.clone()).is_some_and(|first| may_mix(&first, &layout)) {
                return self.unsupported(format_args!("comparing a `{}` with a `{}`", a.class(), b.class()));
            }
            arguments.extend([address(&layout), self.code.spill(&words)]);
        }
        Ok(self.call_helper(helper, &arguments, "two values have no order"))
    }

    fn less(&mut self, a: &Val, b: &Val, or_equal: bool) -> Step<Atom> {
        let test = if or_equal { Test::LessEqual } else { Test::Less };
        let are_integers = |items: &[Val]| items.iter().all(|item| item.integer().is_some());
        match (a, b) {
            (Val::Int(a) | Val::Bool(a), Val::Int(b) | Val::Bool(b)) => Ok(self.code.test(test, *a, *b)),
            (Val::Float(_), _) | (_, Val::Float(_)) => {
                let (a, b) = (self.exact_float(a)?, self.exact_float(b)?);
                Ok(self.code.test(if or_equal { Test::FloatLessEqual } else { Test::FloatLess }, a, b))
            }
            (Val::Tuple(a), Val::Tuple(b)) if are_integers(a) && are_integers(b) => {
                let tie = self.code.test(test, Atom::count(a.len()), Atom::count(b.len()));
                let pairs = a.iter().zip(b.iter()).rev().filter_map(|(a, b)| a.integer().zip(b.integer()));
                Ok(pairs.fold(tie, |later, (a, b)| {
                    let (same, less) = (self.code.test(Test::Equal, a, b), self.code.test(Test::Less, a, b));
                    self.code.select(same, later, less)
                }))
            }
            _ if (a.is_packed() || b.is_packed()) && a.class() == b.class() => self.packed_order(test, a, b),
            _ if a.is_set() => {
                let holds = self.call_method(a, "less", &[b.clone(), Val::bool(or_equal)])?;
                self.integer(&holds)
            }
            _ => {
                let order = self.compare_in_memory(helper!(view::compare(_, _, _, _)), a, b, Layout::is_portable)?;
                Ok(self.code.test(test, order, 0))
            }
        }
    }

    fn contains(&mut self, items: &Val, wanted: &Val) -> Step<Atom> {
        if let Val::Static(Static::Memo(memo)) = items {
            return self.memo_contains(memo, wanted);
        }
        if let Some(verdict) = self.special(items, "__contains__", std::slice::from_ref(wanted)) {
            return self.truth(&verdict?);
        }
        let keys = self.entries(items).filter(|_| wanted.class() == "str").map(|(keys, _)| Val::Tuple(keys.into()));
        let items = &self.underlying_unless(keys.as_ref().unwrap_or(items).as_tuple(), "__iter__")?;
        if let (Val::Const(items), Some(number)) = (items, wanted.integer())
            && !matches!(items, Value::Str(_))
            && let Some(holds) = self.among_constants(items, number)
        {
            return Ok(holds);
        }
        let few = match items {
            Val::Tuple(items) => Some(items.to_vec()),
            Val::Const(letters @ Value::Str(_)) if wanted.class() == "str" && self.length(wanted)? == Atom::ONE => {
                few_items(letters, MAX_CHAIN).map(|letters| letters.into_iter().map(Val::Const).collect())
            }
            _ => None,
        };
        if let Some(few) = few {
            return few.iter().try_fold(Atom::ZERO, |any, item| {
                self.compare(CompareOp::Equal, wanted, item).map(|one| self.code.binary(Binary::Or, any, one))
            });
        }
        if let (Val::Packed(digits @ Packed { is_text: false, .. }), Val::Int(number)) = (items, wanted) {
            return Ok(self.packed_contains(*digits, *number));
        }
        if items.is_set()
            && let Some(set) = self.realize(items)?.mask()
        {
            return self.mask_contains(set, wanted);
        }
        let found = match items.families().last() {
            Some(&"anyset" | &"dict") => self.find_entry(items, wanted)?,
            Some(&"str") => self.find_text(items, wanted, Atom::ZERO).map(|at| self.code.add(at, 1))?,
            _ => self.call_method(items, "contains", std::slice::from_ref(wanted)).and_then(|is| self.integer(&is))?,
        };
        Ok(self.code.test(Test::NotEqual, found, 0))
    }

    /// Where `part` first occurs in `whole` from `start` on, or -1.
    pub(super) fn find_text(&mut self, whole: &Val, part: &Val, start: Atom) -> Step<Atom> {
        if whole.is_packed() && part.class() == "str" {
            let at = self.call_prelude("scan", &[whole.clone(), part.clone(), Val::Int(start)])?;
            return self.integer(&at);
        }
        let (whole, part) = (self.points(whole)?, self.points(part)?);
        Ok(self.code.call(
            helper!(pure text::find(_, _, _, _, _)),
            &[whole.address, whole.length, part.address, part.length, start],
        ))
    }

    /// Membership in a container of the module that holds only integers.
    fn among_constants(&mut self, items: &Value, number: Atom) -> Option<Atom> {
        if let Some(few) = few_items(items, MAX_CHAIN) {
            return Some(integers(&few)?.into_iter().fold(Atom::ZERO, |any, item| {
                let one = self.code.test(Test::Equal, number, item);
                self.code.binary(Binary::Or, any, one)
            }));
        }
        let (bits, low, span) = self.constants.bit_table(items, MAX_SPAN)?;
        let offset = self.code.subtract(number, low);
        let within = self.code.test(Test::Below, offset, span);
        let offset = self.code.select(within, offset, 0);
        let word = self.code.binary(Binary::ShiftRight, offset, 6);
        let word = self.code.index(bits, word, 8);
        let word = self.code.load(word, 0);
        let bit = self.code.binary(Binary::ShiftRight, word, offset);
        Some(self.code.binary(Binary::And, bit, within))
    }
}

/// Whether comparing values of these layouts may compare a list with a tuple, which a sequence in a position equals.
fn may_mix(a: &Layout, b: &Layout) -> bool {
    fn items(layout: &Layout) -> &[Layout] {
        match &layout.form {
            Form::Tuple(items) => items,
            Form::Seq(item) | Form::List(item) => std::slice::from_ref(item),
            _ => &[],
        }
    }
    match (&a.form, &b.form) {
        (Form::Tagged(_, a), _) => may_mix(a, b),
        (_, Form::Tagged(_, b)) => may_mix(a, b),
        (Form::Union(some), _) => some.iter().any(|one| may_mix(one, b)),
        (_, Form::Union(some)) => some.iter().any(|one| may_mix(a, one)),
        (Form::List(_), Form::Tuple(_) | Form::Seq(_)) | (Form::Tuple(_) | Form::Seq(_), Form::List(_)) => true,
        (Form::Tuple(a), Form::Tuple(b)) => a.iter().zip(b).any(|(a, b)| may_mix(a, b)),
        _ => items(a).iter().any(|a| items(b).iter().any(|b| may_mix(a, b))),
    }
}
