//! How many sums of K heaps have Grundy value 0, by the Walsh-Hadamard transform.
//!
//! The sums with XOR 0 are the average, over all characters of the values' group, of a signed count.
//! That count depends only on how many single inputs the character sends to +1 and to -1.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::{Budget, Error, ErrorKind, Result};

/// The largest exact integer that is worked with, in bits (about 1.2 million digits).
pub const MAX_BITS: u128 = 1 << 22;

/// The values may span at most 2 to this power others by XOR.
const MAX_RANK: usize = 26;

/// Grundy values in a row, and how many inputs have each of them.
type Stretch = (RangeInclusive<u64>, u128);

/// How many characters have each excess of the inputs that they send to +1 over those that they send to -1.
type Characters = BTreeMap<i128, u128>;

/// Which sums are counted, and how the count is given.
#[derive(Clone, Copy)]
pub struct Sums {
    pub heaps: u64,
    pub unordered: bool,
    pub modulus: Option<u64>,
}

impl Sums {
    /// How many sums can be made of `inputs` different inputs. Under a modulus it may be unreduced.
    pub fn all(self, inputs: u128, budget: &Budget) -> Result<BigInt> {
        self.signed_count(inputs, 0, 0, budget)
    }

    /// How many sums have value 0, given how many inputs have each value, in O(2^rank · rank) time.
    pub fn losing(self, stretches: &[Stretch], budget: &Budget) -> Result<BigInt> {
        let weight = |times: u128| i128::try_from(times).expect("there are fewer than 2^127 inputs");
        let mut characters = Characters::new();
        let bits = if stretches.iter().all(|(values, _)| values.start() == values.end()) {
            let points = Vec::from_iter(stretches.iter().map(|(values, times)| (*values.start(), weight(*times))));
            add_characters(&points, None, &mut characters, budget)?
        } else {
            let ends = stretches.iter().flat_map(|(values, times)| {
                [(u128::from(*values.end()) + 1, weight(*times)), (u128::from(*values.start()), -weight(*times))]
            });
            add_characters_of_prefixes(&Vec::from_iter(ends), &mut characters, budget)?
        };
        // The trivial character sends every input to +1.
        let inputs = characters.last_key_value().map_or(0, |(excess, _)| excess.unsigned_abs());
        let mut total = BigInt::zero();
        for (excess, times) in characters {
            let plus = inputs.checked_add_signed(excess).expect("an excess is at most the inputs") / 2;
            total += self.signed_count(plus, inputs - plus, bits, budget)? * times;
        }
        Ok(total >> bits)
    }

    /// The sums of inputs, `plus` counting +1 and `minus` -1, each weighted by the product of its signs.
    /// Under a modulus it is right modulo that times 2^`spare_bits`, so that the average can be taken.
    fn signed_count(self, plus: u128, minus: u128, spare_bits: usize, budget: &Budget) -> Result<BigInt> {
        budget.check()?;
        let (larger, excess) = (plus.max(minus), plus.abs_diff(minus));
        let count = match self.modulus {
            _ if self.unordered => self.multisets(larger, excess, budget)?,
            Some(modulus) => BigUint::from(excess).modpow(&self.heaps.into(), &(BigUint::from(modulus) << spare_bits)),
            None if excess <= 1 => excess.into(),
            None => {
                check_size(u128::from(self.heaps), excess, "give `--mod M`")?;
                num_traits::Pow::pow(BigUint::from(excess), self.heaps)
            }
        };
        Ok(if minus > plus && self.heaps.is_odd() { -BigInt::from(count) } else { count.into() })
    }

    /// The coefficient of x^heaps in (1 + x)^excess / (1 - x²)^larger, exactly.
    fn multisets(self, larger: u128, excess: u128, budget: &Budget) -> Result<BigUint> {
        let heaps = u128::from(self.heaps);
        let (mut singles, mut pairs) = (heaps % 2, heaps / 2);
        if larger == 0 || singles > excess {
            return Ok(BigUint::zero());
        }
        check_size(heaps.min(larger), heaps + larger, "unordered sums need few heaps or few inputs")?;
        let mut term =
            binomial(pairs + larger - 1, pairs.min(larger - 1), budget)? * if singles == 1 { excess } else { 1 };
        let mut total = term.clone();
        while pairs > 0 && singles + 2 <= excess {
            budget.check()?;
            term = term * (excess - singles) * (excess - singles - 1) * pairs;
            term /= BigUint::from(singles + 1) * (singles + 2) * (pairs + larger - 1);
            (singles, pairs) = (singles + 2, pairs - 1);
            total += &term;
        }
        Ok(total)
    }
}

/// Counts the characters of the group of `bits` bits, or else of the one that `points` span, by their weighted sum
/// over the points. Gives the group's bits.
fn add_characters(points: &[(u64, i128)], bits: Option<usize>, out: &mut Characters, budget: &Budget) -> Result<usize> {
    let (coordinates, rank) = in_own_basis(points.iter().map(|&(value, _)| value));
    if rank > MAX_RANK {
        let message = format!("the Grundy values span {rank} independent bits, and the limit is {MAX_RANK}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let _room = budget.reserve(16 << rank)?;
    let mut spectrum = vec![0_i128; 1 << rank];
    coordinates.iter().zip(points).for_each(|(&at, &(_, weight))| spectrum[at as usize] += weight);
    transform(&mut spectrum, budget)?;
    let bits = bits.unwrap_or(rank);
    spectrum.into_iter().for_each(|excess| *out.entry(excess).or_default() += 1 << (bits - rank));
    Ok(bits)
}

/// The same over all the values below each of `ends`, with that end's weight.
///
/// A character whose lowest bit is `low` cancels over each whole block of 2^(low + 1) values. What is left of a prefix
/// is a part of one block, which rises and falls with its length, and has the sign of the end's higher bits.
fn add_characters_of_prefixes(ends: &[(u128, i128)], out: &mut Characters, budget: &Budget) -> Result<usize> {
    const BITS: usize = 65;
    *out.entry(ends.iter().map(|&(end, weight)| end as i128 * weight).sum()).or_default() += 1;
    for low in 0..BITS {
        let block = 2 << low;
        let left_over = |&(end, weight): &(u128, i128)| {
            ((end / block) as u64, weight * (end % block).min(block - end % block) as i128)
        };
        add_characters(&Vec::from_iter(ends.iter().map(left_over)), Some(BITS - low - 1), out, budget)?;
    }
    Ok(BITS)
}

fn check_size(factors: u128, each: u128, remedy: &str) -> Result<()> {
    if factors.saturating_mul(u128::from(each.ilog2()) + 1) <= MAX_BITS {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, "the exact count would have over a million digits").with_note(remedy))
}

fn binomial(from: u128, choose: u128, budget: &Budget) -> Result<BigUint> {
    (0..choose).try_fold(BigUint::one(), |ways, at| budget.check().map(|()| ways * (from - at) / (at + 1)))
}

/// The values' coordinates in a basis of the space that they span by XOR, and its dimension.
pub fn in_own_basis(values: impl Iterator<Item = u64>) -> (Vec<u64>, usize) {
    let mut basis = Vec::<u64>::new();
    let coordinates = values.map(|mut value| {
        let mut coordinate = 0;
        for (at, &vector) in basis.iter().enumerate() {
            if value ^ vector < value {
                (value, coordinate) = (value ^ vector, coordinate | 1 << at);
            }
        }
        if value != 0 {
            coordinate |= 1 << basis.len();
            basis.push(value);
        }
        coordinate
    });
    (coordinates.collect(), basis.len())
}

fn transform(values: &mut [i128], budget: &Budget) -> Result<()> {
    for half in (0..values.len().ilog2()).map(|level| 1 << level) {
        budget.check()?;
        for block in values.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(low, high)| (*low, *high) = (*low + *high, *low - *high));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sums with XOR `wanted`, and all sums, by listing them.
    fn listed(values: &[u64], heaps: u64, unordered: bool, wanted: u64) -> (u64, u64) {
        if heaps == 0 {
            return ((wanted == 0).into(), 1);
        }
        let next =
            |at: usize| listed(&values[if unordered { at } else { 0 }..], heaps - 1, unordered, wanted ^ values[at]);
        (0..values.len()).map(next).fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1))
    }

    #[test]
    fn agrees_with_listing_the_sums() {
        let (mut random, budget) = (fastrand::Rng::with_seed(6), Budget::default());
        for _ in 0..500 {
            let (shift, longest) = if random.bool() { (20, 0) } else { (1, 4) };
            let stretch = |_| {
                let first = random.u64(..8) << (shift * random.u32(..2));
                (first..=first + random.u64(..=longest), 1)
            };
            let histogram: Vec<Stretch> = (0..if longest == 0 { 6 } else { 2 }).map(stretch).collect();
            let values = Vec::from_iter(histogram.iter().flat_map(|(values, _)| values.clone()));
            let modulus = random.bool().then(|| random.u64(1..40));
            let sums = Sums { heaps: random.u64(1..6), unordered: random.bool(), modulus };
            let reduced = |count: BigInt| modulus.map_or(count.clone(), |modulus| count.mod_floor(&modulus.into()));
            let (losing, all) = listed(&values, sums.heaps, sums.unordered, 0);
            assert_eq!(reduced(sums.losing(&histogram, &budget).unwrap()), reduced(losing.into()), "{values:?}");
            assert_eq!(reduced(sums.all(values.len() as u128, &budget).unwrap()), reduced(all.into()), "{values:?}");
        }
    }
}
