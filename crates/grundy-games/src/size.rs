//! Lets one formula serve machine words, for speed, and big integers, for range.

use std::fmt::Display;
use std::hash::Hash;
use std::ops::{BitXor, Shl, Shr};

use grundy_core::Literal;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// A heap size or a Grundy value. Formulas that add run 64-bit inputs as `u128`, so that nothing wraps.
pub(crate) trait Size:
    Integer
    + Clone
    + Hash
    + Display
    + ToPrimitive
    + From<u8>
    + Into<BigUint>
    + Into<Literal>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// The nim sum of `values`.
    fn xor_of(values: impl IntoIterator<Item = Self>) -> Self {
        values.into_iter().fold(Self::zero(), BitXor::bitxor)
    }

    /// The numbers from `self` up to, but not including, `end`.
    fn up_to(self, end: Self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |size| Some(size.clone() + Self::one())).take_while(move |size| *size < end)
    }
}

impl Size for u64 {}
impl Size for u128 {}
impl Size for BigUint {}

/// A heap that a move has left of one that had at most 64 bits.
pub(crate) fn narrow(size: &impl ToPrimitive) -> u64 {
    size.to_u64().expect("a move makes no larger heap")
}
