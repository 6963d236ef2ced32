//! `fractions.Fraction`.

use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::{divide_floor, float, gcd, integer, multiply};
use crate::ast::BinaryOp;
use crate::fault::{Eval, fault};
use crate::meter::Meter;
use crate::value::Value;

/// A ratio in lowest terms, with a positive denominator.
pub struct Fraction {
    pub(crate) numerator: BigInt,
    pub(crate) denominator: BigInt,
}

impl Fraction {
    pub(crate) fn value(top: BigInt, bottom: BigInt, meter: &Meter) -> Eval {
        if bottom.is_zero() {
            return Err(fault!(ZeroDivisionError, "Fraction with a denominator of zero"));
        }
        let common = gcd(&top, &bottom, meter)? * bottom.signum();
        let (numerator, denominator) = (divide_floor(&top, &common)?.0, divide_floor(&bottom, &common)?.0);
        Ok(Value::Fraction(Rc::new(Self { numerator, denominator })))
    }
}

/// `left op right` for fractions and integers, or `None` if fractions lack the operator.
pub(super) fn binary(op: BinaryOp, left: &Value, right: &Value, meter: &Meter) -> Eval<Option<Value>> {
    let (Some((a, b)), Some((c, d))) = (left.as_ratio(), right.as_ratio()) else { return Ok(None) };
    let times = |x: &BigInt, y: &BigInt| multiply(x, y, meter);
    let (top, bottom) = match op {
        BinaryOp::Add => (times(&a, &d)? + times(&c, &b)?, times(&b, &d)?),
        BinaryOp::Subtract => (times(&a, &d)? - times(&c, &b)?, times(&b, &d)?),
        BinaryOp::Multiply => (times(&a, &c)?, times(&b, &d)?),
        BinaryOp::Divide => (times(&a, &d)?, times(&b, &c)?),
        BinaryOp::FloorDivide => return Ok(Some(divide_floor(&times(&a, &d)?, &times(&c, &b)?)?.0.into())),
        BinaryOp::Modulo => (divide_floor(&times(&a, &d)?, &times(&c, &b)?)?.1, times(&b, &d)?),
        BinaryOp::Power if !d.is_one() => return float::binary(op, left, right),
        BinaryOp::Power if left.is_integer() && !c.is_negative() => {
            return Ok(Some(integer::power(&a, &c, meter)?.into()));
        }
        BinaryOp::Power => {
            let (top, bottom) = (integer::power(&a, &c.abs(), meter)?, integer::power(&b, &c.abs(), meter)?);
            if c.is_negative() { (bottom, top) } else { (top, bottom) }
        }
        _ => return Ok(None),
    };
    Fraction::value(top, bottom, meter).map(Some)
}
