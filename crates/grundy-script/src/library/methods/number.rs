//! The methods of ints, floats and fractions.

use num_bigint::{BigInt, Sign};
use num_traits::{Signed, Zero};

use crate::Interpreter;
use crate::fault::{Eval, fault};
use crate::library::call::Call;
use crate::ops::{Fraction, check_bits, divide_floor, float_to_integer};
use crate::value::Value;

fn is_little_endian(order: Option<&Value>) -> Eval<bool> {
    match order.map_or(Ok("big"), Value::to_str)? {
        order @ ("little" | "big") => Ok(order == "little"),
        _ => Err(fault!(ValueError, "byteorder must be either 'little' or 'big'")),
    }
}

impl Interpreter {
    pub(super) fn number_method(&self, number: &Value, call: Call) -> Eval<Option<Value>> {
        Ok(Some(match (number, call.name, call.positional) {
            (Value::Int(value), "bit_length", []) => Value::Int((64 - value.unsigned_abs().leading_zeros()).into()),
            (Value::Int(value), "bit_count", []) => Value::Int(value.unsigned_abs().count_ones().into()),
            (_, "bit_length", []) if let Some(value) = number.as_big() => value.bits().into(),
            (_, "bit_count", []) if let Some(value) = number.as_big() => value.magnitude().count_ones().into(),
            (_, "to_bytes", _) if let Some(value) = number.as_big() => self.int_to_bytes(&value, call)?,
            (Value::Float(value), "is_integer", []) => (value.fract() == 0.0).into(),
            (Value::Float(value), "as_integer_ratio", []) if !value.is_finite() => float_to_integer(*value)?,
            (_, "as_integer_ratio", []) if let Some((top, bottom)) = number.as_ratio() => {
                Value::tuple([top.into(), bottom.into()])
            }
            (Value::Fraction(value), "limit_denominator", _) => {
                let limit = call.bind([], ["max_denominator"])?.1[0].unwrap_or(&Value::Int(1_000_000));
                self.nearest_fraction(value, &*limit.to_big()?)?
            }
            _ => return Ok(None),
        }))
    }

    fn int_to_bytes(&self, value: &BigInt, call: Call) -> Eval {
        let [length, order, signed] = call.bind([], ["length", "byteorder", "signed"])?.1;
        let (length, signed) = (length.map_or(Ok(1), Value::to_count)?, signed.is_some_and(Value::is_true));
        let mut data = if signed { value.to_signed_bytes_le() } else { value.to_bytes_le().1 };
        if data.len() > length && !value.is_zero() || value.is_negative() && !signed {
            return Err(fault!(OverflowError, "the int does not fit these bytes"));
        }
        self.meter.fits(length as u128)?;
        data.resize(length, if value.is_negative() { 0xff } else { 0 });
        if !is_little_endian(order)? {
            data.reverse();
        }
        Ok(Value::bytes(data, false))
    }

    pub(in crate::library) fn int_from_bytes(&self, call: Call) -> Eval {
        let ([data], [order, signed]) = call.bind(["bytes"], ["byteorder", "signed"])?;
        let mut data = self.collect_bytes(data)?;
        check_bits(data.len() as u128 * 8)?;
        if !is_little_endian(order)? {
            data.reverse();
        }
        Ok(if signed.is_some_and(Value::is_true) {
            BigInt::from_signed_bytes_le(&data)
        } else {
            BigInt::from_bytes_le(Sign::Plus, &data)
        }
        .into())
    }

    /// The last convergent of the continued fraction within the limit, or the semiconvergent after it.
    fn nearest_fraction(&self, value: &Fraction, limit: &BigInt) -> Eval {
        if !limit.is_positive() {
            return Err(fault!(ValueError, "max_denominator should be at least 1"));
        }
        let (mut top, mut bottom) = (value.numerator.clone(), value.denominator.clone());
        let [mut older, mut newer] = [(0, 1), (1, 0)].map(|(top, bottom)| (BigInt::from(top), BigInt::from(bottom)));
        while !bottom.is_zero() {
            self.meter.tick()?;
            let (whole, rest) = divide_floor(&top, &bottom)?;
            let step = |times: &BigInt| (&older.0 + times * &newer.0, &older.1 + times * &newer.1);
            let next = step(&whole);
            if next.1 > *limit {
                let other = step(&((limit - &older.1) / &newer.1));
                let error = |near: &(BigInt, BigInt)| (&near.0 * &value.denominator - &value.numerator * &near.1).abs();
                newer = if error(&newer) * &other.1 <= error(&other) * &newer.1 { newer } else { other };
                break;
            }
            (older, top) = (std::mem::replace(&mut newer, next), std::mem::replace(&mut bottom, rest));
        }
        Fraction::value(newer.0, newer.1, &self.meter)
    }
}
