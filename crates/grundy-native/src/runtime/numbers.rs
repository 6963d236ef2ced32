//! Arithmetic that takes more than an instruction or two. Each gives [`FAILED`] where Python raises, or past 64 bits.

use std::sync::LazyLock;

use grundy_script::helpers;

use super::{Context, FAILED};

/// `math.isqrt`, of a number that isn't negative.
pub extern "C" fn root(number: i64) -> i64 {
    // Below 2^52 the float is exact, and its root can't round up to a whole number.
    if number < 1 << 52 { (number as f64).sqrt() as i64 } else { number.isqrt() }
}

/// Below this, compiled code looks a greatest common divisor up.
pub const SMALL: usize = 128;

pub static SMALL_GCDS: LazyLock<[[u8; SMALL]; SMALL]> =
    LazyLock::new(|| std::array::from_fn(|a| std::array::from_fn(|b| num_integer::gcd(a, b) as u8)));

pub extern "C" fn gcd(a: i64, b: i64) -> i64 {
    let (a, b) = (a.unsigned_abs(), b.unsigned_abs());
    // The binary method is slow to bring one number down to the size of the other.
    let (low, high) = (a.min(b), a.max(b));
    i64::try_from(high.checked_rem(low).map_or(high, |rest| num_integer::gcd(low, rest))).unwrap_or(FAILED)
}

pub extern "C" fn power(base: i64, exponent: i64) -> i64 {
    match (base, exponent) {
        (_, ..0) => FAILED,
        (-1, _) => 1 - 2 * (exponent & 1),
        _ => base.checked_pow(exponent.min(64) as u32).unwrap_or(FAILED),
    }
}

pub extern "C" fn modular_power(base: i64, exponent: i64, modulus: i64) -> i64 {
    if exponent < 0 || modulus <= 0 {
        return FAILED;
    }
    let times = |a: i64, b: i64| (i128::from(a) * i128::from(b)).rem_euclid(modulus.into()) as i64;
    (0..i64::BITS - exponent.leading_zeros()).rev().fold(1 % modulus, |power, bit| {
        let square = times(power, power);
        if exponent >> bit & 1 == 1 { times(square, base) } else { square }
    })
}

fn float(bits: i64, function: impl FnOnce(f64) -> f64) -> i64 {
    let argument = f64::from_bits(bits as u64);
    let result = function(argument);
    if argument.is_finite() && result.is_finite() { result.to_bits() as i64 } else { FAILED }
}

pub extern "C" fn float_power(base: i64, exponent: i64) -> i64 {
    float(base, |base| base.powf(f64::from_bits(exponent as u64)))
}

pub extern "C" fn log(bits: i64) -> i64 {
    float(bits, f64::ln)
}

pub extern "C" fn log2(bits: i64) -> i64 {
    float(bits, f64::log2)
}

pub extern "C" fn log10(bits: i64) -> i64 {
    float(bits, f64::log10)
}

pub extern "C" fn is_prime(number: i64) -> i64 {
    u64::try_from(number).is_ok_and(helpers::is_prime).into()
}

/// The helpers that give a list put its length in `length`, and return the address of its items.
pub extern "C" fn divisors(context: &mut Context, length: &mut u64, number: i64) -> i64 {
    count_factoring(context, number);
    u64::try_from(number).map_or(FAILED, |number| context.give(helpers::divisors(number), length))
}

pub extern "C" fn prime_factors(context: &mut Context, length: &mut u64, number: i64) -> i64 {
    count_factoring(context, number);
    context.give(helpers::prime_factors(number.max(0) as u64), length)
}

/// Counts the steps of trial division, which stops at about a thousand, and of Pollard's rho.
fn count_factoring(context: &mut Context, number: i64) {
    let root = number.max(0).isqrt();
    context.steps_left = context.steps_left.saturating_sub(root.min(1000) + 4 * root.isqrt());
}

pub extern "C" fn components(context: &mut Context, length: &mut u64, board: i64, width: i64) -> i64 {
    let regions = u64::try_from(board).ok().and_then(|board| helpers::word_components(board, width as u64));
    regions.map_or(FAILED, |regions| context.give(regions.iter().copied(), length))
}

/// The image is no larger than the board.
pub extern "C" fn symmetric(board: i64, width: i64) -> i64 {
    let image = u64::try_from(board).ok().and_then(|board| helpers::word_symmetric(board, width as u64));
    image.map_or(FAILED, |image| image as i64)
}

/// Whether a product overflows, for machines that don't tell.
#[cfg(target_family = "wasm")]
pub extern "C" fn product_overflows(a: i64, b: i64) -> i64 {
    a.checked_mul(b).is_none().into()
}
