//! Counts that are exact or modular, as the caller chooses.

use grundy_core::{Error, Result};
use num_bigint::BigUint;

/// A way to add counts.
pub(crate) trait Tally {
    type Count: Clone + Default + PartialEq + Into<BigUint>;
    fn one(&self) -> Self::Count;
    fn add(&self, total: &mut Self::Count, more: &Self::Count);

    fn sum(&self, counts: &[Self::Count]) -> BigUint {
        let mut total = Self::Count::default();
        counts.iter().for_each(|count| self.add(&mut total, count));
        total.into()
    }
}

/// Counts in full.
pub(crate) struct Exact;

impl Tally for Exact {
    type Count = BigUint;

    fn one(&self) -> BigUint {
        1_u8.into()
    }

    fn add(&self, total: &mut BigUint, more: &BigUint) {
        *total += more;
    }
}

/// Counts modulo a positive number.
pub(crate) struct Modular(u64);

impl Modular {
    pub fn new(modulus: u64) -> Result<Self> {
        if modulus == 0 { Err(Error::input("the modulus must be at least 1")) } else { Ok(Self(modulus)) }
    }
}

impl Tally for Modular {
    type Count = u64;

    fn one(&self) -> u64 {
        1 % self.0
    }

    #[inline]
    fn add(&self, total: &mut u64, more: &u64) {
        let (reduced, short) = total.overflowing_sub(self.0 - more);
        *total = reduced.wrapping_add(std::hint::select_unpredictable(short, self.0, 0));
    }
}

/// Counts modulo a positive number below 2³¹. They take half the memory, and twice as many fit a vector.
pub(crate) struct Narrow(i32);

impl Narrow {
    pub fn new(modulus: u64) -> Option<Self> {
        i32::try_from(modulus).ok().filter(|&modulus| modulus > 0).map(Self)
    }
}

impl Tally for Narrow {
    type Count = u32;

    fn one(&self) -> u32 {
        u32::from(self.0 > 1)
    }

    #[inline]
    fn add(&self, total: &mut u32, more: &u32) {
        let reduced = total.cast_signed() - self.0 + more.cast_signed();
        *total = (reduced + (reduced >> 31 & self.0)).cast_unsigned();
    }
}
