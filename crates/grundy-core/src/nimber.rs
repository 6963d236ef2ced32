//! Grundy values.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use crate::Outcome;

/// The size of the Nim heap that an impartial position equals. Adding nimbers is XOR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Nimber(pub u64);

impl Nimber {
    /// The value of every position that the mover loses.
    pub const ZERO: Self = Self(0);

    /// The least nimber that is not among `values`, in O(n) time.
    pub fn mex(values: impl IntoIterator<Item = Self>) -> Self {
        let values: Vec<Self> = values.into_iter().collect();
        let mut seen = vec![false; values.len()];
        for value in values {
            if let Some(slot) = usize::try_from(value.0).ok().and_then(|at| seen.get_mut(at)) {
                *slot = true;
            }
        }
        Self(seen.iter().take_while(|&&seen| seen).count() as u64)
    }

    /// Who wins a position of this value in normal play.
    pub fn outcome(self) -> Outcome {
        Outcome::for_mover(self != Self::ZERO)
    }
}

#[expect(clippy::suspicious_arithmetic_impl, reason = "nim addition is XOR")]
impl Add for Nimber {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl AddAssign for Nimber {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Nimber {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
