//! The operators, and arithmetic as in Python for as long as it fits a word.

use grundy_script::Builtin;
use grundy_script::ast::{BinaryOp, UnaryOp};

use super::roots::{FLOAT_POWER, HALF};
use super::types::Type;
use super::value::Val;
use super::{Lower, Step};
use crate::ir::{Atom, Binary, Test, Unary, helper};
use crate::runtime::{FAILED, numbers};

pub const OVERFLOW: &str = "an integer doesn't fit 64 bits";
const BY_ZERO: &str = "a number is divided by zero";
pub const DOMAIN: &str = "a function is given a number outside its domain, or its result doesn't fit 64 bits";

/// Up to here, every integer is a float.
const EXACT: i64 = 1 << 53;

impl Lower<'_> {
    pub(super) fn checked(&mut self, op: Binary, a: Atom, b: Atom) -> Atom {
        if !self.code.can_overflow(op, a, b) {
            return self.code.binary(op, a, b);
        }
        let reason = self.reason(OVERFLOW);
        self.code.checked(op, a, b, reason)
    }

    /// The word of something that must be an int or a bool.
    pub(super) fn integer(&mut self, value: &Val) -> Step<Atom> {
        const WRONG: &str = "an integer is needed here";
        let word = self.cases(value, &|this, one| {
            this.underlying(one)?.integer().map_or_else(|| this.give_up(WRONG), |word| Ok(Val::Int(word)))
        });
        Ok(word?.integer().unwrap_or(Atom::ZERO))
    }

    /// A number as a float, rounded if need be.
    pub(super) fn float(&mut self, value: &Val) -> Step<Atom> {
        match value {
            Val::Float(bits) => Ok(*bits),
            _ => self.integer(value).map(|word| self.code.unary(Unary::ToFloat, word)),
        }
    }

    /// A number as the float that equals it.
    pub(super) fn exact_float(&mut self, value: &Val) -> Step<Atom> {
        if let Some(word) = value.integer() {
            let shifted = self.code.add(word, EXACT);
            self.require(Test::Below, shifted, 2 * EXACT + 1, "an integer is too large for a float")?;
        }
        self.float(value)
    }

    /// A float that is a whole number, as an int.
    pub(super) fn whole(&mut self, bits: Atom) -> Step {
        let word = self.code.unary(Unary::Truncate, bits);
        self.require(Test::NotEqual, word, i64::MIN, OVERFLOW)?;
        self.require(Test::NotEqual, word, i64::MAX, OVERFLOW).map(|()| Val::Int(word))
    }

    pub(super) fn unary(&mut self, op: UnaryOp, value: &Val) -> Step {
        if op == UnaryOp::Not {
            return self.truth(value).map(|is_true| Val::Bool(self.code.not(is_true)));
        }
        self.cases(value, &|this, value| match (op, value) {
            _ if let Some(own) = this.special(value, ["__neg__", "__pos__", "__invert__"][op as usize], &[]) => own,
            (UnaryOp::Plus, Val::Float(_)) => Ok(value.clone()),
            (UnaryOp::Negate, Val::Float(bits)) => Ok(Val::Float(this.code.binary(Binary::Xor, *bits, i64::MIN))),
            _ => this.integer(value).map(|word| match op {
                UnaryOp::Negate => Val::Int(this.checked(Binary::Subtract, Atom::ZERO, word)),
                UnaryOp::Invert => Val::Int(this.code.subtract(-1, word)),
                _ => Val::Int(word),
            }),
        })
    }

    pub(super) fn binary_in_place(&mut self, op: BinaryOp, old: &Val, operand: &Val) -> Step {
        self.cases(old, &|this, old| match old.class() {
            _ if this.is_own(old) => this.instance_update(op, old, operand),
            _ if matches!(old, Val::Object(object) if this.facts.types.usage(object.cell).derived)
                && old.class() != "frozenset" =>
            {
                this.unsupported("updating in place a list or a set that comes from the position, rather than a copy,")
            }
            "list" | "deque" | "set" | "dict" | "Counter" | "defaultdict" | "bytes" => {
                this.call_method(old, &format!("{}_in_place", name_of(op)), std::slice::from_ref(operand))
            }
            _ => this.binary(op, old, operand),
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, a: &Val, b: &Val) -> Step {
        use BinaryOp::{Add, And, Multiply, Or, Xor};
        let is_number = |value: &Val| matches!(value, Val::Int(_) | Val::Bool(_) | Val::Float(_));
        let is_sequence = |value: &Val| matches!(value.class(), "tuple" | "list" | "str");
        self.pair_cases(a, b, &|this, a, b| match (op, a.integer(), b.integer()) {
            (And | Or | Xor, Some(x), Some(y)) if matches!((a, b), (Val::Bool(_), Val::Bool(_))) => {
                this.on_integers(op, x, y).map(Val::Bool)
            }
            _ if this.is_own(a) || this.is_own(b) => this.instance_binary(op, a, b),
            (BinaryOp::Divide, Some(_), Some(_)) => {
                let (a, b) = (this.exact_float(a)?, this.exact_float(b)?);
                this.on_floats(op, a, b)
            }
            (_, Some(a), Some(b)) => this.on_integers(op, a, b).map(Val::Int),
            _ if is_number(a) && is_number(b) => {
                let (a, b) = (this.float(a)?, this.float(b)?);
                this.on_floats(op, a, b)
            }
            (Add, ..) if is_sequence(a) && a.class() == b.class() => this.concatenate(a, b),
            (Add, ..) if matches!((a.class(), b.class()), ("tuple", "list") | ("list", "tuple")) => {
                this.needs_other_habit(if a.class() == "tuple" { a } else { b }, "adding a list and a tuple")
            }
            (Multiply, None, Some(times)) if is_sequence(a) => this.repeated(a, times),
            (Multiply, Some(times), None) if is_sequence(b) => this.repeated(b, times),
            _ => this.call_method(a, name_of(op), std::slice::from_ref(b)),
        })
    }

    pub(super) fn on_integers(&mut self, op: BinaryOp, a: Atom, b: Atom) -> Step<Atom> {
        Ok(match op {
            BinaryOp::Add => self.checked(Binary::Add, a, b),
            BinaryOp::Subtract => self.checked(Binary::Subtract, a, b),
            BinaryOp::Multiply => self.checked(Binary::Multiply, a, b),
            BinaryOp::And => self.code.binary(Binary::And, a, b),
            BinaryOp::Or => self.code.binary(Binary::Or, a, b),
            BinaryOp::Xor => self.code.binary(Binary::Xor, a, b),
            BinaryOp::FloorDivide | BinaryOp::Modulo | BinaryOp::Divide => {
                self.require(Test::NotEqual, b, 0, BY_ZERO)?;
                if self.code.bounds(b).0 < 0 {
                    self.require(Test::NotEqual, a, i64::MIN, OVERFLOW)?;
                }
                self.code.binary(if op == BinaryOp::Modulo { Binary::Modulo } else { Binary::Divide }, a, b)
            }
            BinaryOp::ShiftRight => {
                self.require(Test::LessEqual, 0, b, "a shift is negative")?;
                let b = self.code.assume(b, 0, i64::MAX);
                let b = self.code.binary(Binary::Min, b, 63);
                self.code.binary(Binary::ShiftRight, a, b)
            }
            BinaryOp::ShiftLeft => return self.shift_left(a, b),
            BinaryOp::Power => return self.power(a, b),
        })
    }

    fn shift_left(&mut self, a: Atom, by: Atom) -> Step<Atom> {
        // A constant leaves room for so many places, which saves a second test.
        let room = a.known().map_or(63, |a| i64::from((a ^ a >> 63).leading_zeros()) - 1);
        self.require(Test::Below, by, room + 1, "a shift is negative, or an integer doesn't fit 64 bits")?;
        let by = self.code.assume(by, 0, room);
        let shifted = self.code.binary(Binary::ShiftLeft, a, by);
        if self.code.can_overflow(Binary::ShiftLeft, a, by) {
            let back = self.code.binary(Binary::ShiftRight, shifted, by);
            self.require(Test::Equal, back, a, OVERFLOW)?;
        }
        Ok(shifted)
    }

    fn power(&mut self, base: Atom, exponent: Atom) -> Step<Atom> {
        const FAILURE: &str = "an exponent is negative, or an integer doesn't fit 64 bits";
        match (base.known(), exponent.known()) {
            (Some(base), Some(exponent)) => match numbers::power(base, exponent) {
                FAILED => self.give_up(FAILURE),
                power => Ok(power.into()),
            },
            (_, Some(times @ 0..=8)) => {
                Ok((0..times).fold(Atom::ONE, |all, _| self.checked(Binary::Multiply, all, base)))
            }
            (Some(2), _) => self.shift_left(Atom::ONE, exponent),
            _ => Ok(self.call_helper(helper!(pure numbers::power(_, _)), &[base, exponent], FAILURE)),
        }
    }

    fn on_floats(&mut self, op: BinaryOp, a: Atom, b: Atom) -> Step {
        let operands = Val::pair(Val::Float(a), Val::Float(b));
        let op = match op {
            BinaryOp::Add => Binary::FloatAdd,
            BinaryOp::Subtract => Binary::FloatSubtract,
            BinaryOp::Multiply => Binary::FloatMultiply,
            BinaryOp::Divide => {
                let magnitude = self.code.binary(Binary::And, b, i64::MAX);
                self.require(Test::NotEqual, magnitude, 0, BY_ZERO).map(|()| Binary::FloatDivide)?
            }
            BinaryOp::Power if b == HALF && self.small_natural(a).is_some() => {
                return Ok(Val::Float(self.code.call(FLOAT_POWER, &[a, b])));
            }
            BinaryOp::Power => return Ok(Val::Float(self.call_helper(FLOAT_POWER, &[a, b], DOMAIN))),
            BinaryOp::FloorDivide => return self.foreign_builtin(Builtin::OpFloordiv, &operands, &Type::Float),
            BinaryOp::Modulo => return self.foreign_builtin(Builtin::OpMod, &operands, &Type::Float),
            _ => return self.give_up("a float is used as an integer"),
        };
        let result = self.code.binary(op, a, b);
        self.require(Test::FloatEqual, result, result, "a result is not a number").map(|()| Val::Float(result))
    }
}

/// What the prelude calls an operator.
fn name_of(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "subtract",
        BinaryOp::And => "and",
        BinaryOp::Or => "or",
        BinaryOp::Xor => "xor",
        BinaryOp::Modulo => "modulo",
        _ => "operator",
    }
}
