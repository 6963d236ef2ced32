//! What is known about a result before it is computed: its value, or bounds on it.

use super::{Atom, Binary, Test, Unary};

/// The least and greatest value of something, wide enough to show an overflow.
pub type Wide = (i128, i128);

pub const ANY: (i64, i64) = (i64::MIN, i64::MAX);

/// The result of an operation on constants.
pub fn binary(op: Binary, a: i64, b: i64) -> i64 {
    let float = |op: fn(f64, f64) -> f64| op(f64::from_bits(a as u64), f64::from_bits(b as u64)).to_bits() as i64;
    let quotient = || a.checked_div(b).map_or(0, |near| near - i64::from(a % b != 0 && (a < 0) != (b < 0)));
    match op {
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Multiply => a.wrapping_mul(b),
        Binary::Divide => quotient(),
        Binary::Modulo => a.wrapping_sub(quotient().wrapping_mul(b)),
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::ShiftLeft => a << (b & 63),
        Binary::ShiftRight => a >> (b & 63),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::FloatAdd => float(|a, b| a + b),
        Binary::FloatSubtract => float(|a, b| a - b),
        Binary::FloatMultiply => float(|a, b| a * b),
        Binary::FloatDivide => float(|a, b| a / b),
    }
}

/// The result, if one operand decides it or leaves the other as it is.
pub fn identity(op: Binary, a: Atom, b: Atom) -> Option<Atom> {
    use Binary::{Add, And, Divide, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
    match (op, a.known(), b.known()) {
        (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, _, Some(0)) | (Multiply | Divide, _, Some(1)) => Some(a),
        (Add | Or | Xor, Some(0), _) | (Multiply, Some(1), _) => Some(b),
        (Multiply | And, Some(0), _) | (Multiply | And, _, Some(0)) => Some(Atom::ZERO),
        _ => None,
    }
}

/// Bounds on the exact result of an operation.
pub fn binary_bounds(op: Binary, a: (i64, i64), b: (i64, i64)) -> Wide {
    let widen = |(low, high): (i64, i64)| (i128::from(low), i128::from(high));
    let (a, b) = (widen(a), widen(b));
    let corners = |op: fn(i128, i128) -> i128| {
        let all = [op(a.0, b.0), op(a.0, b.1), op(a.1, b.0), op(a.1, b.1)];
        all.iter().fold((all[0], all[0]), |(low, high), &value| (low.min(value), high.max(value)))
    };
    let shifts = b.0 >= 0 && b.1 < 64;
    match op {
        Binary::Add => (a.0 + b.0, a.1 + b.1),
        Binary::Subtract => (a.0 - b.1, a.1 - b.0),
        Binary::Multiply => corners(|a, b| a * b),
        Binary::Divide if b.0 > 0 => corners(i128::div_euclid),
        Binary::Divide if a.0 >= 0 && b.0 >= 0 => (0, a.1),
        Binary::Modulo if b.0 >= 0 => (0, (b.1 - 1).max(0)),
        Binary::And if a.0 >= 0 && b.0 >= 0 => (0, a.1.min(b.1)),
        Binary::And if a.0 >= 0 => (0, a.1),
        Binary::And if b.0 >= 0 => (0, b.1),
        Binary::Or | Binary::Xor if a.0 >= 0 && b.0 >= 0 => (0, (1 << (128 - (a.1 | b.1).leading_zeros())) - 1),
        Binary::ShiftLeft if shifts => corners(|a, b| a << b),
        Binary::ShiftRight if shifts => corners(|a, b| a >> b),
        Binary::Min => (a.0.min(b.0), a.1.min(b.1)),
        Binary::Max => (a.0.max(b.0), a.1.max(b.1)),
        _ => widen(ANY),
    }
}

/// The bounds, if every value between them fits a word.
pub fn narrow((low, high): Wide) -> Option<(i64, i64)> {
    Some((low.try_into().ok()?, high.try_into().ok()?))
}

pub fn unary_bounds(op: Unary, a: (i64, i64)) -> (i64, i64) {
    match op {
        Unary::CountOnes | Unary::LeadingZeros | Unary::TrailingZeros => (0, 64),
        Unary::Root => (a.0.max(0).isqrt(), a.1.max(0).isqrt()),
        Unary::ToFloat if a.0 == a.1 => ((a.0 as f64).to_bits() as i64, (a.0 as f64).to_bits() as i64),
        _ => ANY,
    }
}

/// The result of a comparison, if the bounds of its operands decide it.
pub fn test(test: Test, a: (i64, i64), b: (i64, i64)) -> Option<bool> {
    let decide = |always: bool, never: bool| (always || never).then_some(always);
    let (same, apart) = (a.0 == a.1 && a == b, a.1 < b.0 || b.1 < a.0);
    let floats = (a.0 == a.1 && b.0 == b.1).then(|| (f64::from_bits(a.0 as u64), f64::from_bits(b.0 as u64)));
    match test {
        Test::Equal => decide(same, apart),
        Test::NotEqual => decide(apart, same),
        Test::Less => decide(a.1 < b.0, a.0 >= b.1),
        Test::LessEqual => decide(a.1 <= b.0, a.0 > b.1),
        Test::Below if b.0 >= 0 => decide(a.0 >= 0 && a.1 < b.0, a.1 < 0 || a.0.max(0) >= b.1),
        Test::Below => None,
        Test::FloatEqual => floats.map(|(a, b)| a == b),
        Test::FloatLess => floats.map(|(a, b)| a < b),
        Test::FloatLessEqual => floats.map(|(a, b)| a <= b),
    }
}
