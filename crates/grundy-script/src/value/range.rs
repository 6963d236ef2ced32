//! Ranges, whose bounds may have any size.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::Value;
use crate::fault::{Eval, fault};

/// `range(start, stop, step)`. Each field is a [`Value::Int`] or a [`Value::Big`].
pub struct Range {
    /// The first item, if there is one.
    pub start: Value,
    /// The bound, which is never reached.
    pub stop: Value,
    /// The difference between items, which is not zero.
    pub step: Value,
}

impl Range {
    pub(crate) fn from_arguments(arguments: &[Value]) -> Eval<Self> {
        let whole = |value: &Value| {
            value.as_int().map_or_else(|| value.to_big().map(|_| value.clone()), |small| Ok(small.into()))
        };
        let (start, stop, step) = match arguments {
            [stop] => (Value::Int(0), whole(stop)?, Value::Int(1)),
            [start, stop] => (whole(start)?, whole(stop)?, Value::Int(1)),
            [start, stop, step] => (whole(start)?, whole(stop)?, whole(step)?),
            _ => return Err(fault!(TypeError, "range expected 1 to 3 arguments, got {}", arguments.len())),
        };
        if !step.is_true() {
            return Err(fault!(ValueError, "range() arg 3 must not be zero"));
        }
        Ok(Self { start, stop, step })
    }

    pub(crate) fn value(start: BigInt, stop: BigInt, step: BigInt) -> Value {
        Value::Range(Rc::new(Self { start: start.into(), stop: stop.into(), step: step.into() }))
    }

    /// The start, the step and the length, if the bounds fit 64 bits.
    #[inline]
    pub(crate) fn small(&self) -> Option<(i64, i64, u64)> {
        let (Value::Int(start), Value::Int(stop), Value::Int(step)) = (&self.start, &self.stop, &self.step) else {
            return None;
        };
        Some((*start, *step, Self::count(*start, *stop, *step)))
    }

    /// The length of `range(start, stop, step)`.
    #[inline]
    pub(crate) fn count(start: i64, stop: i64, step: i64) -> u64 {
        match (if step > 0 { start < stop } else { start > stop }, step.unsigned_abs()) {
            (false, _) => 0,
            (true, 1) => start.abs_diff(stop),
            (true, stride) => start.abs_diff(stop).div_ceil(stride),
        }
    }

    /// The start, the step and the length.
    pub(crate) fn big(&self) -> (BigInt, BigInt, BigInt) {
        let [start, stop, step] =
            [&self.start, &self.stop, &self.step].map(|bound| bound.as_big().unwrap_or_default().into_owned());
        let length = Integer::div_ceil(&(stop - &start), &step).max(BigInt::ZERO);
        (start, step, length)
    }

    pub(crate) fn length(&self) -> Value {
        self.small().map_or_else(|| self.big().2.into(), |(_, _, length)| length.into())
    }

    /// The index at which the integer is found.
    pub(crate) fn index_of(&self, item: &Value) -> Option<Value> {
        if let (Some((start, step, length)), Some(item)) = (self.small(), item.as_int()) {
            let (index, rest) = (i128::from(item) - i128::from(start)).div_rem(&step.into());
            return (rest == 0 && (0..length.into()).contains(&index)).then(|| index.into());
        }
        let (start, step, length) = self.big();
        let (index, rest) = (item.as_exact_integer()? - start).div_rem(&step);
        (rest.is_zero() && !index.is_negative() && index < length).then(|| index.into())
    }

    pub(crate) fn item(&self, index: &Value) -> Eval {
        let (start, step, length) = self.big();
        let index = index.to_big()?;
        let index = if index.is_negative() { &*index + &length } else { index.into_owned() };
        if index.is_negative() || index >= length {
            return Err(fault!(IndexError, "range object index out of range"));
        }
        Ok((start + index * step).into())
    }

    pub(crate) fn slice(&self, [from, to, stride]: [&Value; 3]) -> Eval {
        let (start, step, length) = self.big();
        let stride = if stride.is_none() { 1.into() } else { stride.to_big()?.into_owned() };
        if stride.is_zero() {
            return Err(fault!(ValueError, "slice step cannot be zero"));
        }
        let backwards = stride.is_negative();
        let (low, high): (BigInt, BigInt) =
            if backwards { ((-1).into(), &length - 1) } else { (0.into(), length.clone()) };
        let place = |bound: &Value, default: &BigInt| -> Eval<BigInt> {
            let index = if bound.is_none() { default.clone() } else { bound.to_big()?.into_owned() };
            let index = if index.is_negative() && !bound.is_none() { index + &length } else { index };
            Ok(&start + index.clamp(low.clone(), high.clone()) * &step)
        };
        let (first, last) = if backwards { (&high, &low) } else { (&low, &high) };
        Ok(Self::value(place(from, first)?, place(to, last)?, &step * stride))
    }

    /// The length, and the start and step as far as they matter: equal ranges agree on these.
    pub(crate) fn essence(&self) -> Value {
        let length = self.length();
        let keep =
            |field: &Value, least| if length.as_int().is_some_and(|n| n < least) { Value::None } else { field.clone() };
        Value::tuple([length.clone(), keep(&self.start, 1), keep(&self.step, 2)])
    }
}
