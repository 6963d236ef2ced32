//! Arithmetic on floats, and exact passage between floats and the other numbers.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Float, FromPrimitive, One, Signed, ToPrimitive, Zero};

use crate::ast::BinaryOp;
use crate::fault::{Eval, Fault, fault};
use crate::value::Value;

impl Value {
    /// The nearest float to a number.
    pub(crate) fn to_float(&self) -> Eval<f64> {
        match self {
            Self::Float(value) => Ok(*value),
            Self::Int(value) => Ok(*value as f64),
            _ => match self.as_ratio() {
                Some((top, bottom)) => ratio_to_float(&top, &bottom),
                None => Err(fault!(TypeError, "must be real number, not {}", self.type_name())),
            },
        }
    }

    /// A finite number in lowest terms, with a positive denominator.
    pub(crate) fn as_ratio(&self) -> Option<(BigInt, BigInt)> {
        match self {
            Self::Fraction(value) => Some((value.numerator.clone(), value.denominator.clone())),
            Self::Float(value) if *value == 0.0 => Some((BigInt::ZERO, BigInt::one())),
            Self::Float(value) if value.is_finite() => {
                let (mantissa, exponent, sign) = value.integer_decode();
                let exponent = i32::from(exponent) + mantissa.trailing_zeros() as i32;
                let odd = BigInt::from(mantissa >> mantissa.trailing_zeros()) * sign;
                Some((odd << exponent.max(0), BigInt::one() << (-exponent).max(0)))
            }
            _ => Some((self.as_big()?.into_owned(), BigInt::one())),
        }
    }

    /// The integer that a number equals.
    pub(crate) fn as_exact_integer(&self) -> Option<BigInt> {
        self.as_ratio().filter(|ratio| ratio.1.is_one()).map(|ratio| ratio.0)
    }

    /// The exact order of two numbers, unless one is NaN.
    pub(crate) fn numeric_order(&self, other: &Self) -> Option<Ordering> {
        if let (Some(a), Some(b)) = (self.as_int(), other.as_int()) {
            return Some(a.cmp(&b));
        }
        let exact_float = |number: &Self| match number {
            Self::Float(value) => Some(*value),
            _ => number.as_int().filter(|value| value.unsigned_abs() < 1 << 53).map(|value| value as f64),
        };
        match (exact_float(self), exact_float(other)) {
            (Some(a), Some(b)) => a.partial_cmp(&b),
            (Some(a), _) if !a.is_finite() => a.partial_cmp(&0.0),
            (_, Some(b)) if !b.is_finite() => 0.0.partial_cmp(&b),
            _ if self.is_integer() && other.is_integer() => Some(self.as_big().cmp(&other.as_big())),
            _ => self.as_ratio().zip(other.as_ratio()).map(|((a, b), (c, d))| (a * d).cmp(&(c * b))),
        }
    }
}

/// The float nearest to `top / bottom`, with ties going to the even one. `bottom` is not zero.
pub(crate) fn ratio_to_float(top: &BigInt, bottom: &BigInt) -> Eval<f64> {
    let sign = if top.is_negative() == bottom.is_negative() { 1.0 } else { -1.0 };
    let size = top.bits() as i64 - bottom.bits() as i64;
    if top.is_zero() || size < -1080 {
        return Ok(0.0 * sign);
    }
    // Keep two or three bits beyond those that the float has room for, and let the lowest record any remainder.
    let scale = size.max(-1021) - 55;
    let (quotient, rest) = (top.abs() << (-scale).max(0)).div_rem(&(bottom.abs() << scale.max(0)));
    let quotient = quotient.to_u64().expect("the quotient has at most 56 bits") | u64::from(!rest.is_zero());
    let extra = if quotient >> 55 == 0 { 2 } else { 3 };
    let rounded = (quotient + (1 << (extra - 1)) - 1 + (quotient >> extra & 1)) >> extra;
    let exponent = (scale + extra).min(2000) as i32;
    let value = rounded as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
    if value.is_finite() { Ok(value * sign) } else { Err(fault!(OverflowError, "integer too large for a float")) }
}

/// The integer part of a float.
pub(crate) fn float_to_integer(value: f64) -> Eval {
    if value.abs() < 9e18 {
        return Ok(Value::Int(value as i64));
    }
    BigInt::from_f64(value).map(Value::from).ok_or_else(|| match value.is_nan() {
        true => fault!(ValueError, "cannot convert float NaN to integer"),
        false => fault!(OverflowError, "cannot convert float infinity to integer"),
    })
}

/// `left op right` for two numbers as floats, or `None` if floats lack the operator.
pub(super) fn binary(op: BinaryOp, left: &Value, right: &Value) -> Eval<Option<Value>> {
    if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) {
        return Ok(None);
    }
    let (a, b) = (left.to_float()?, right.to_float()?);
    Ok(Some(Value::Float(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Power => power(a, b)?,
        _ if b == 0.0 => return Err(fault!(ZeroDivisionError, "float division by zero")),
        BinaryOp::Divide => a / b,
        BinaryOp::FloorDivide => divide_floor(a, b).0,
        _ => divide_floor(a, b).1,
    })))
}

fn divide_floor(a: f64, b: f64) -> (f64, f64) {
    let rest = a % b;
    let (quotient, rest) = match (a - rest) / b {
        quotient if rest == 0.0 => (quotient, 0f64.copysign(b)),
        quotient if (b < 0.0) != (rest < 0.0) => (quotient - 1.0, rest + b),
        quotient => (quotient, rest),
    };
    let floor = quotient.floor() + if quotient - quotient.floor() > 0.5 { 1.0 } else { 0.0 };
    (if quotient == 0.0 { 0f64.copysign(a / b) } else { floor }, rest)
}

pub(super) fn power(base: f64, exponent: f64) -> Eval<f64> {
    match base.powf(exponent) {
        result if result.is_finite() || !base.is_finite() || !exponent.is_finite() => Ok(result),
        _ if base == 0.0 => Err(fault!(ZeroDivisionError, "0.0 cannot be raised to a negative power")),
        result if result.is_nan() => {
            Err(Fault::unsupported("this power is a complex number, and those are not supported"))
        }
        _ => Err(fault!(OverflowError, "numerical result out of range")),
    }
}
