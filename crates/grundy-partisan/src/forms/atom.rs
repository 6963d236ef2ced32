//! Sums of a number, a multiple of up and a nimber, which add and compare without their options.

use std::cmp::Ordering;
use std::fmt;

use grundy_core::{Error, ErrorKind, Result};

use crate::Dyadic;

/// The game `number + ups·↑ + *star`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom {
    pub number: Dyadic,
    /// Never `i64::MIN`, so that it can be negated.
    pub ups: i64,
    pub star: u64,
}

impl Atom {
    pub fn number(number: Dyadic) -> Self {
        Self { number, ups: 0, star: 0 }
    }

    /// The same number with other infinitesimal parts.
    pub fn with(&self, ups: i64, star: u64) -> Self {
        Self { number: self.number.clone(), ups, star }
    }

    pub fn is_number(&self) -> bool {
        self.ups == 0 && self.star == 0
    }

    /// Checks a count of ups against the limit.
    pub fn count_of_ups(count: impl TryInto<i64>) -> Result<i64> {
        let count = count.try_into().ok().filter(|&count| count != i64::MIN);
        count.ok_or_else(|| Error::new(ErrorKind::Limit, "a value has 2^63 or more ups or downs"))
    }

    #[inline]
    pub fn plus(&self, other: &Self) -> Result<Self> {
        let ups = Self::count_of_ups(i128::from(self.ups) + i128::from(other.ups))?;
        Ok(Self { number: &self.number + &other.number, ups, star: self.star ^ other.star })
    }

    pub fn negative(&self) -> Self {
        Self { number: -&self.number, ups: -self.ups, star: self.star }
    }

    /// How the game compares with its own number; `None` if they are confused.
    pub fn lean(&self) -> Option<Ordering> {
        sign(self.ups.into(), self.star)
    }

    #[inline]
    pub fn at_most(&self, other: &Self) -> bool {
        match self.number.cmp(&other.number) {
            Ordering::Equal => {
                sign(i128::from(self.ups) - i128::from(other.ups), self.star ^ other.star).is_some_and(Ordering::is_le)
            }
            order => order.is_lt(),
        }
    }
}

/// How `ups·↑ + *star` compares with zero.
fn sign(ups: i128, star: u64) -> Option<Ordering> {
    match (ups, star) {
        (0, 1..) | (-1 | 1, 1) => None,
        _ => Some(ups.cmp(&0)),
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_number() || !self.number.is_zero() {
            write!(out, "{}", self.number)?;
        }
        let arrow = if self.ups > 0 { '^' } else { 'v' };
        match self.ups.unsigned_abs() {
            0 => {}
            1 => write!(out, "{arrow}")?,
            2 => write!(out, "{arrow}{arrow}")?,
            count => write!(out, "{arrow}{count}")?,
        }
        match self.star {
            0 => Ok(()),
            1 => out.write_str("*"),
            star => write!(out, "*{star}"),
        }
    }
}
