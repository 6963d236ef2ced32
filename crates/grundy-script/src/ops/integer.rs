//! Arithmetic on integers of any size. A single operation can't be interrupted, so each has a limit of size.

use grundy_core::text::grouped;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::{float, ratio_to_float};
use crate::ast::BinaryOp;
use crate::fault::{Eval, Fault, fault};
use crate::meter::Meter;
use crate::value::Value;

/// The most bits in an integer.
const MAX_BITS: u128 = 1 << 27;
/// The most bits in a product or a quotient whose operands are both long. It takes about a second.
const MAX_HARD_BITS: u64 = 1 << 22;
/// The most bits in an integer that is written in decimal.
const MAX_DECIMAL_BITS: u64 = 1 << 20;

/// The result, if it is an integer that fits 64 bits and nothing is raised.
#[inline(always)]
pub(crate) fn small_binary(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        BinaryOp::FloorDivide => a.checked_div(b).map(|near| near - i64::from(a % b != 0 && (a ^ b) < 0)),
        BinaryOp::Modulo => a.checked_rem(b).map(|rest| if rest != 0 && (rest ^ b) < 0 { rest + b } else { rest }),
        BinaryOp::Power => a.checked_pow(u32::try_from(b).ok()?),
        BinaryOp::ShiftLeft => (0..64).contains(&b).then(|| a << b).filter(|shifted| shifted >> b == a),
        BinaryOp::ShiftRight => (b >= 0).then(|| a >> b.min(63)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::Divide => None,
    }
}

/// `left op right`, for two ints or bools.
pub(super) fn binary(op: BinaryOp, left: &Value, right: &Value, meter: &Meter) -> Eval {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
        let logical =
            matches!((op, left, right), (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, Value::Bool(_), Value::Bool(_)));
        match small_binary(op, a, b) {
            Some(result) => return Ok(if logical { Value::Bool(result != 0) } else { Value::Int(result) }),
            None if op == BinaryOp::Divide && b != 0 && a.unsigned_abs() | b.unsigned_abs() < 1 << 53 => {
                return Ok(Value::Float(a as f64 / b as f64));
            }
            None => {}
        }
    }
    let (a, b) = (&*left.to_big()?, &*right.to_big()?);
    Ok(Value::from(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => multiply(a, b, meter)?,
        BinaryOp::Divide if b.is_zero() => return Err(fault!(ZeroDivisionError, "division by zero")),
        BinaryOp::Divide => return ratio_to_float(a, b).map(Value::Float),
        BinaryOp::FloorDivide => divide_floor(a, b)?.0,
        BinaryOp::Modulo => divide_floor(a, b)?.1,
        BinaryOp::Power if b.is_negative() => {
            return float::power(left.to_float()?, right.to_float()?).map(Value::Float);
        }
        BinaryOp::Power => power(a, b, meter)?,
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if b.is_negative() => {
            return Err(fault!(ValueError, "negative shift count"));
        }
        BinaryOp::ShiftLeft if a.is_zero() => BigInt::ZERO,
        BinaryOp::ShiftLeft => {
            let by = right.to_clamped()? as u64;
            check_bits(u128::from(a.bits()) + u128::from(by))?;
            a << by
        }
        BinaryOp::ShiftRight => a >> (right.to_clamped()? as u64).min(a.bits()),
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
    }))
}

fn too_large(what: &str, bits: impl ToString) -> Fault {
    Fault::limit(format!(
        "{what} is past the limit of {} bits; the likely cause is a number that keeps growing",
        grouped(bits)
    ))
}

/// Fails if an integer of this many bits is too large.
pub(crate) fn check_bits(bits: u128) -> Eval<()> {
    if bits <= MAX_BITS { Ok(()) } else { Err(too_large("this integer", MAX_BITS)) }
}

/// Fails if multiplying integers of these sizes would take too long.
pub(crate) fn check_work(a: u64, b: u64) -> Eval<()> {
    let cheap = u128::from(a) * u128::from(b) <= u128::from(MAX_HARD_BITS / 2).pow(2);
    if cheap { Ok(()) } else { Err(too_large("this arithmetic", MAX_HARD_BITS)) }
}

pub(crate) fn multiply(a: &BigInt, b: &BigInt, meter: &Meter) -> Eval<BigInt> {
    meter.tick()?;
    check_bits((a.bits() + b.bits()).into())?;
    check_work(a.bits(), b.bits())?;
    Ok(a * b)
}

/// Python's `divmod`.
pub(crate) fn divide_floor(a: &BigInt, b: &BigInt) -> Eval<(BigInt, BigInt)> {
    if b.is_zero() {
        return Err(fault!(ZeroDivisionError, "integer division or modulo by zero"));
    }
    check_work(a.bits().saturating_sub(b.bits()), b.bits())?;
    Ok(a.div_mod_floor(b))
}

pub(super) fn power(base: &BigInt, exponent: &BigInt, meter: &Meter) -> Eval<BigInt> {
    if base.bits() <= 1 {
        return Ok(base.pow(if exponent.is_zero() { 0 } else { 2 - u32::from(exponent.is_odd()) }));
    }
    let exponent = u64::try_from(exponent).unwrap_or(u64::MAX);
    check_bits(u128::from(base.bits() - 1) * u128::from(exponent))?;
    let twos = base.trailing_zeros().unwrap_or(0);
    let (odd, mut result) = (base >> twos, BigInt::one());
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        result = multiply(&result, &result, meter)?;
        if exponent >> bit & 1 == 1 {
            result = multiply(&result, &odd, meter)?;
        }
    }
    Ok(result << (twos * exponent))
}

pub(crate) fn gcd(a: &BigInt, b: &BigInt, meter: &Meter) -> Eval<BigInt> {
    let (mut a, mut b) = (a.abs(), b.abs());
    while !b.is_zero() {
        meter.tick()?;
        if let (Ok(a), Ok(b)) = (u64::try_from(&a), u64::try_from(&b)) {
            return Ok(a.gcd(&b).into());
        }
        let rest = divide_floor(&a, &b)?.1;
        (a, b) = (b, rest);
    }
    Ok(a)
}

pub(crate) fn decimal(value: &BigInt) -> Eval<String> {
    if value.bits() > MAX_DECIMAL_BITS {
        return Err(too_large("writing this integer in decimal", MAX_DECIMAL_BITS));
    }
    Ok(value.to_string())
}
