//! Hashes. Those of numbers, tuples and frozensets equal CPython's, because the order of a set depends on them.

use std::hash::BuildHasher;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::{Table, Tuple, Value};
use crate::fault::{Eval, fault};
use crate::meter::Meter;

/// Numbers hash to their residue modulo this prime.
const MODULUS: i64 = (1 << 61) - 1;
const INFINITY: i64 = 314_159;

/// No hash is -1.
#[inline]
fn settled(hash: i64) -> i64 {
    if hash == -1 { -2 } else { hash }
}

impl Value {
    /// Python's `hash`.
    #[inline]
    pub(crate) fn hash(&self, meter: &Meter) -> Eval<i64> {
        match self {
            Self::Int(value @ 0..MODULUS) => Ok(*value),
            _ => self.hash_slowly(meter),
        }
    }

    /// The hash to look this up by in a set, where a set stands for its frozenset.
    #[inline]
    pub(crate) fn lookup_hash(&self, meter: &Meter) -> Eval<i64> {
        if let Self::Set(set) = self { Ok(set_hash(&set.table())) } else { self.hash(meter) }
    }

    fn hash_slowly(&self, meter: &Meter) -> Eval<i64> {
        let mixed = |bytes: &[u8]| foldhash::fast::FixedState::with_seed(1).hash_one(bytes) as i64;
        Ok(settled(match self {
            Self::Int(value) => value % MODULUS,
            Self::Bool(value) => (*value).into(),
            Self::Tuple(tuple) => tuple_hash(tuple, meter)?,
            Self::Str(text) => mixed(text.as_str().as_bytes()),
            Self::Bytes(bytes) if !bytes.is_mutable() => mixed(&bytes.data.borrow()),
            Self::Frozenset(set) => set_hash(&set.table()),
            Self::Big(value) => (&**value % MODULUS).to_i64().unwrap_or_default(),
            Self::Float(value) if value.is_infinite() => INFINITY * value.signum() as i64,
            Self::Float(_) | Self::Fraction(_) => self.as_ratio().map_or(0, |(top, bottom)| ratio_hash(&top, &bottom)),
            Self::Range(range) => range.essence().hash(meter)?,
            Self::Bytes(_)
            | Self::List(_)
            | Self::Deque(_)
            | Self::Set(_)
            | Self::Dict(_)
            | Self::Keys(_)
            | Self::Items(_)
            | Self::Slice(_)
            | Self::Score(_)
            | Self::SortKey(_) => {
                return Err(fault!(TypeError, "unhashable type: '{}'", self.type_name()));
            }
            Self::Builtin(builtin) => mixed(builtin.name().as_bytes()),
            _ => self.address().map_or_else(|| mixed(self.type_name().as_bytes()), |address| address as i64 >> 4),
        }))
    }
}

fn ratio_hash(top: &BigInt, bottom: &BigInt) -> i64 {
    let modulus = BigInt::from(MODULUS);
    let residue = bottom.modinv(&modulus).and_then(|inverse| (top.abs() * inverse).mod_floor(&modulus).to_i64());
    residue.unwrap_or(INFINITY) * if top.is_negative() { -1 } else { 1 }
}

/// A round of xxHash for each item.
fn tuple_hash(tuple: &Tuple, meter: &Meter) -> Eval<i64> {
    const PRIMES: [u64; 3] = [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];
    if tuple.hash.get() == -1 {
        let mut state = PRIMES[2];
        for item in tuple.items() {
            let lane = if item.is_plain() { item.hash(meter) } else { meter.nested(|| item.hash(meter)) }? as u64;
            state = state.wrapping_add(lane.wrapping_mul(PRIMES[1])).rotate_left(31).wrapping_mul(PRIMES[0]);
        }
        let hash = state.wrapping_add(tuple.items().len() as u64 ^ PRIMES[2] ^ 3_527_539) as i64;
        tuple.hash.set(if hash == -1 { 1_546_275_796 } else { hash });
    }
    Ok(tuple.hash.get())
}

fn set_hash(table: &Table) -> i64 {
    let shuffled = |hash: u64| (hash ^ 89_869_747 ^ hash << 16).wrapping_mul(3_644_798_167);
    let items = table.iter().fold(0, |state, (hash, _)| state ^ shuffled(hash as u64));
    let state = items ^ (table.len() as u64 + 1).wrapping_mul(1_927_868_237);
    let hash = (state ^ state >> 11 ^ state >> 25).wrapping_mul(69_069).wrapping_add(907_133_923) as i64;
    if hash == -1 { 590_923_713 } else { hash }
}
