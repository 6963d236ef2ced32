//! The chance of winning the largest-heap game on a random selection of heaps.

use std::ops::RangeInclusive;

use grundy_core::{Error, Result};
use num_bigint::BigUint;

/// A growing multiset of sizes. A query picks each size in a range as a heap, on its own fair coin toss,
/// and asks for the chance that the first player wins.
///
/// It is a binary trie without one-child nodes, so it has two nodes for each distinct size. Inserting and
/// querying take O(log x) for sizes up to x, whatever their order.
#[derive(Clone, Debug)]
pub struct RandomHeaps {
    modulus: Modulus,
    /// The root is the first.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    least: u64,
    most: u64,
    /// A leaf (`least == most`) holds how many copies its size has. Any other node holds the index of its low
    /// child, and the high child comes next.
    link: usize,
    chances: Chances,
}

/// For a run of sizes, the chances that none is picked and that the first player wins.
#[derive(Clone, Copy, Debug)]
struct Chances {
    empty: u32,
    win: u32,
}

/// A modulus with its reciprocal, so that reducing needs no division (Barrett).
#[derive(Clone, Copy, Debug)]
struct Modulus {
    value: u64,
    reciprocal: u64,
}

impl Modulus {
    fn new(value: u32) -> Self {
        Self { value: value.into(), reciprocal: u64::MAX / u64::from(value) }
    }

    /// The estimate of the quotient is short by at most 1.
    fn reduce(self, number: u64) -> u32 {
        let rest = number - ((u128::from(number) * u128::from(self.reciprocal)) >> 64) as u64 * self.value;
        rest.min(rest.wrapping_sub(self.value)) as u32
    }
}

impl Chances {
    const NO_SIZES: Self = Self { empty: 1, win: 0 };

    /// The lower sizes matter only if none of the `higher` is picked.
    fn below(self, higher: Self, modulus: Modulus) -> Self {
        let scaled =
            |chance: u32, plus: u32| modulus.reduce(u64::from(chance) * u64::from(higher.empty) + u64::from(plus));
        Self { empty: scaled(self.empty, 0), win: scaled(self.win, higher.win) }
    }
}

impl RandomHeaps {
    /// An empty multiset that gives chances by this `modulus`, usually a prime. Fails unless it is odd and above 1.
    pub fn new(modulus: u32) -> Result<Self> {
        if modulus < 3 || modulus.is_multiple_of(2) {
            return Err(Error::input(format!(
                "the modulus must be odd and at least 3, so that 1/2 exists, not {modulus}"
            )));
        }
        Ok(Self { modulus: Modulus::new(modulus), nodes: Vec::new() })
    }

    /// Adds one copy of `size`. Fails if it is 0.
    pub fn insert(&mut self, size: u64) -> Result<()> {
        if size == 0 {
            return Err(Error::input("a heap must have at least 1 stone"));
        }
        let half = self.modulus.value.div_ceil(2) as u32;
        let leaf = Node { least: size, most: size, link: 1, chances: Chances { empty: half, win: half } };
        if self.nodes.is_empty() {
            self.nodes.push(leaf);
        } else {
            self.insert_below(0, leaf);
        }
        Ok(())
    }

    /// Recurses once for each bit at most.
    fn insert_below(&mut self, at: usize, leaf: Node) {
        let (node, size) = (self.nodes[at], leaf.least);
        let shared_bits = (node.least ^ node.most).leading_zeros();
        let link = if (node.least ^ size).leading_zeros() < shared_bits {
            self.nodes.extend(if size < node.least { [leaf, node] } else { [node, leaf] });
            self.nodes.len() - 2
        } else if node.least == node.most {
            let empty = node.chances.below(leaf.chances, self.modulus).empty;
            self.nodes[at] = Node { link: node.link + 1, chances: Chances { empty, ..node.chances }, ..node };
            return;
        } else {
            self.insert_below(node.link + usize::from(size << shared_bits >> 63 == 1), leaf);
            node.link
        };
        let (low, high) = (self.nodes[link], self.nodes[link + 1]);
        self.nodes[at] =
            Node { least: low.least, most: high.most, link, chances: low.chances.below(high.chances, self.modulus) };
    }

    /// Visits, from high to low, the largest nodes that lie within `sizes` and that `visit` accepts as a whole.
    fn cover(&self, at: usize, sizes: &RangeInclusive<u64>, visit: &mut impl FnMut(&Node) -> bool) {
        let Some(node) = self.nodes.get(at).filter(|node| node.least <= *sizes.end() && *sizes.start() <= node.most)
        else {
            return;
        };
        if !(sizes.contains(&node.least) && sizes.contains(&node.most) && visit(node)) && node.least < node.most {
            self.cover(node.link + 1, sizes, visit);
            self.cover(node.link, sizes, visit);
        }
    }

    /// The chance that the first player wins when heaps are picked from `sizes`, by the modulus.
    pub fn chance(&self, sizes: RangeInclusive<u64>) -> u32 {
        let mut total = Chances::NO_SIZES;
        self.cover(0, &sizes, &mut |node| {
            total = node.chances.below(total, self.modulus);
            true
        });
        total.win
    }

    /// The same chance as a numerator and a denominator in lowest terms. With k elements in the range they
    /// have up to k bits, so this takes O(k + log x).
    pub fn exact_chance(&self, sizes: RangeInclusive<u64>) -> (BigUint, BigUint) {
        // Each distinct size adds 2^-(1 + the number of larger elements).
        let (mut exponents, mut larger) = (Vec::new(), 0);
        self.cover(0, &sizes, &mut |node| {
            if node.least == node.most {
                exponents.push(larger + 1);
                larger += node.link;
            }
            false
        });
        let (last, mut numerator) = (exponents.last().copied().unwrap_or(0), BigUint::ZERO);
        exponents.into_iter().for_each(|exponent| numerator.set_bit((last - exponent) as u64, true));
        (numerator, BigUint::from(1_u8) << last)
    }
}
