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
