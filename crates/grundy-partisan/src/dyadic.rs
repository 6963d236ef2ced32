//! Exact fractions whose denominator is a power of two: the numbers among short games.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Bound, Mul, Neg, RangeBounds, Sub};

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};
use serde::{Serialize, Serializer};

/// A fraction of any size whose denominator is a power of two. It prints, and serialises, as `-3/4`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Dyadic {
    /// Odd, unless the exponent is 0.
    numerator: Numerator,
    exponent: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Numerator {
    Small(i64),
    /// Outside `i64`.
    Big(Box<BigInt>),
}

impl Dyadic {
    pub(crate) const ZERO: Self = Self { numerator: Numerator::Small(0), exponent: 0 };

    /// `numerator / 2^exponent`.
    pub(crate) fn small(numerator: i128, exponent: u32) -> Self {
        let shift = if numerator == 0 { exponent } else { numerator.trailing_zeros().min(exponent) };
        let reduced = numerator >> shift.min(127);
        let numerator =
            i64::try_from(reduced).map_or_else(|_| Numerator::Big(Box::new(reduced.into())), Numerator::Small);
        Self { numerator, exponent: exponent - shift }
    }

    /// `numerator / 2^exponent`.
    pub(crate) fn big(numerator: BigInt, exponent: u32) -> Self {
        let zeros = numerator.trailing_zeros().and_then(|zeros| u32::try_from(zeros).ok());
        let shift = zeros.map_or(exponent, |zeros| zeros.min(exponent));
        let reduced = numerator >> shift;
        let numerator = reduced.to_i64().map_or_else(|| Numerator::Big(Box::new(reduced)), Numerator::Small);
        Self { numerator, exponent: exponent - shift }
    }

    /// The numerator in lowest terms.
    pub fn numerator(&self) -> BigInt {
        self.top().into_owned()
    }

    /// The denominator in lowest terms: a power of two.
    pub fn denominator(&self) -> BigInt {
        BigInt::one() << self.exponent
    }

    /// A floating-point number close to this one.
    pub fn to_f64(&self) -> f64 {
        let spare = self.top().bits().saturating_sub(64);
        let leading = (self.top().as_ref() >> spare).to_f64().unwrap_or_default();
        leading * (spare as f64 - f64::from(self.exponent)).exp2()
    }

    fn top(&self) -> Cow<'_, BigInt> {
        match &self.numerator {
            Numerator::Small(small) => Cow::Owned((*small).into()),
            Numerator::Big(big) => Cow::Borrowed(big),
        }
    }

    /// The base-2 logarithm of the denominator.
    pub(crate) fn exponent(&self) -> u32 {
        self.exponent
    }

    /// The length of the longer of numerator and denominator; at least 64.
    pub(crate) fn bits(&self) -> u64 {
        let length = if let Numerator::Big(big) = &self.numerator { big.bits() } else { 64 };
        length.max(self.exponent.into())
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.numerator == Numerator::Small(0)
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.exponent == 0
    }

    /// This number times `2^exponent`, if that is an integer and is cheap to find.
    #[inline]
    pub(crate) fn scaled(&self, exponent: u32) -> Option<i128> {
        match (&self.numerator, exponent.checked_sub(self.exponent)?) {
            (Numerator::Small(small), shift @ ..=62) => Some(i128::from(*small) << shift),
            _ => None,
        }
    }

    /// This number times `2^exponent`, rounded down.
    fn floor_scaled(&self, exponent: u32) -> BigInt {
        match exponent.checked_sub(self.exponent) {
            Some(shift) => self.top().as_ref() << shift,
            None => self.top().as_ref() >> (self.exponent - exponent),
        }
    }

    /// The greatest multiple of `2^-exponent` that is not above this number.
    pub(crate) fn floor_to(&self, exponent: u32) -> Self {
        if self.exponent <= exponent { self.clone() } else { Self::big(self.floor_scaled(exponent), exponent) }
    }

    pub(crate) fn half(&self) -> Self {
        self * &Self::small(1, 1)
    }

    /// The quotient, if it is dyadic.
    pub(crate) fn divided_by(&self, divisor: &Self) -> Option<Self> {
        let twos = u32::try_from(divisor.top().trailing_zeros()?).ok()?;
        let (top, odd) = (self.top().as_ref() << divisor.exponent, divisor.top().as_ref() >> twos);
        (&top % &odd).is_zero().then(|| Self::big(top / odd, self.exponent + twos))
    }

    /// The day on which the number is born.
    pub(crate) fn birthday(&self) -> BigInt {
        (self.top().abs() >> self.exponent) + self.exponent + u32::from(self.exponent > 0)
    }

    /// The simplest number in a range, if the range holds any.
    pub(crate) fn simplest(range: (Bound<Self>, Bound<Self>)) -> Option<Self> {
        if range.contains(&Self::ZERO) {
            return Some(Self::ZERO);
        }
        let finest = [&range.0, &range.1].map(|end| match end {
            Bound::Included(end) | Bound::Excluded(end) => end.exponent + 1,
            Bound::Unbounded => 0,
        });
        let positive = !(range.0.as_ref(), Bound::Unbounded).contains(&Self::ZERO);
        let range = if positive { range } else { (range.1.map(|end| -&end), range.0.map(|end| -&end)) };
        let (Bound::Included(low) | Bound::Excluded(low)) = &range.0 else { return None };
        let first_multiple = |exponent| {
            let floor = low.floor_to(exponent);
            let above = &floor + &Self::small(1, exponent);
            [floor, above].into_iter().find(|multiple| range.contains(multiple))
        };
        let (mut coarse, mut fine) = (0, finest[0].max(finest[1]));
        while coarse < fine {
            let middle = coarse.midpoint(fine);
            if first_multiple(middle).is_some() { fine = middle } else { coarse = middle + 1 }
        }
        first_multiple(fine).map(|simplest| if positive { simplest } else { -&simplest })
    }
}

impl From<i64> for Dyadic {
    fn from(integer: i64) -> Self {
        Self { numerator: Numerator::Small(integer), exponent: 0 }
    }
}

impl From<BigInt> for Dyadic {
    fn from(integer: BigInt) -> Self {
        Self::big(integer, 0)
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    #[inline]
    fn add(self, other: Self) -> Dyadic {
        let exponent = self.exponent.max(other.exponent);
        match (self.scaled(exponent), other.scaled(exponent)) {
            (Some(first), Some(second)) => Dyadic::small(first + second, exponent),
            _ => Dyadic::big(self.floor_scaled(exponent) + other.floor_scaled(exponent), exponent),
        }
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        match &self.numerator {
            Numerator::Small(small) => Dyadic::small(-i128::from(*small), self.exponent),
            Numerator::Big(big) => Dyadic::big(-big.as_ref(), self.exponent),
        }
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: Self) -> Dyadic {
        self + &-other
    }
}

impl Mul for &Dyadic {
    type Output = Dyadic;

    fn mul(self, other: Self) -> Dyadic {
        let exponent = self.exponent.checked_add(other.exponent).expect("denominators stay below 2^(2^32)");
        Dyadic::big(self.top().as_ref() * other.top().as_ref(), exponent)
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.max(other.exponent);
        match (self.scaled(exponent), other.scaled(exponent)) {
            (Some(first), Some(second)) => first.cmp(&second),
            _ => self.floor_scaled(exponent).cmp(&other.floor_scaled(exponent)),
        }
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_integer() {
            out.pad(&self.top().to_string())
        } else {
            out.pad(&format!("{}/{}", self.top(), self.denominator()))
        }
    }
}

impl fmt::Debug for Dyadic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Serialize for Dyadic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
