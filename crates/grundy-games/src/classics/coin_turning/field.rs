//! The field of nimbers below 2⁶⁴ (Conway, *On Numbers and Games*, chapter 6).
//!
//! For `half` a power of two, the nimbers of `2 * half` bits are the `high * X + low` over those of `half` bits,
//! where X = 2^half and X² = X + X/2.

/// Products below 16, straight from the definition.
const SMALL: [[u8; 16]; 16] = {
    let mut table = [[0_u8; 16]; 16];
    let mut cell = 0;
    while cell < 256 {
        let (x, y, mut seen, mut corner) = (cell / 16, cell % 16, 0_u32, 0);
        while corner < x * y {
            let (a, b) = (corner / y, corner % y);
            seen |= 1 << (table[a][b] ^ table[a][y] ^ table[x][b]);
            corner += 1;
        }
        table[x][y] = seen.trailing_ones() as u8;
        cell += 1;
    }
    table
};

/// Half the width of the smallest field that holds `x`, which is at least 2.
fn half_width(x: u64) -> u32 {
    1 << x.ilog2().ilog2()
}

fn halves(x: u64, half: u32) -> (u64, u64) {
    (x >> half, x & ((1 << half) - 1))
}

pub(super) fn product(a: u64, b: u64) -> u64 {
    if a < 2 || b < 2 {
        return a * b;
    } else if a | b < 16 {
        return SMALL[a as usize][b as usize].into();
    }
    let half = half_width(a | b);
    let ((a1, a0), (b1, b0)) = (halves(a, half), halves(b, half));
    let low = product(a0, b0);
    (product(a0 ^ a1, b0 ^ b1) ^ low) << half | (low ^ product(product(a1, b1), 1 << (half - 1)))
}

/// `a / b`, for `b` other than 0. A nimber times its conjugate lies in the field below.
pub(super) fn quotient(a: u64, b: u64) -> u64 {
    if b < 2 {
        return a;
    }
    let conjugate = b ^ (b >> half_width(b));
    quotient(product(a, conjugate), product(b, conjugate))
}

fn square_root(x: u64) -> u64 {
    (0..63).fold(x, |power, _| product(power, power))
}

/// A root of z² + z = `rest`, for `rest` below 2⁶³. That map is linear, and lowers the top bit by one place.
fn quadratic_root(mut rest: u64) -> u64 {
    let mut root = 0;
    while rest != 0 {
        let bit = 2 << rest.ilog2();
        (root, rest) = (root ^ bit, rest ^ product(bit, bit) ^ bit);
    }
    root
}

/// How many factors are tried in the one case that has no formula. About every other one succeeds.
const TRIES: u64 = 1 << 12;

/// Two factors of `wanted` whose top bits are bits `i` and `j`. The top bit of `wanted` must be set in the
/// product of 2^i and 2^j; the factors then exist, as that product is a mex.
pub(super) fn factors(wanted: u64, i: u32, j: u32) -> Option<(u64, u64)> {
    if i < j {
        return factors(wanted, j, i).map(|(v, u)| (u, v));
    } else if i == 0 {
        return Some((1, 1));
    }
    let half = 1 << i.ilog2();
    let (high, low) = halves(wanted, half);
    if j < half {
        let (u, v) = factors(high, i - half, j)?;
        return Some((u << half | quotient(low, v), v));
    }
    // u(X + p) * v(X + q) = uv((1 + p + q)X + X/2 + pq), so uv fixes both p + q and pq.
    let top = 1 << (half - 1);
    let pq = |u, v| top ^ quotient(low, product(u, v));
    let (u, v, p, q) = if high != 0 {
        let (u, v) = factors(high, i - half, j - half)?;
        let root = square_root(pq(u, v));
        (u, v, root, root)
    } else {
        let with_top = |bit: u32, noise: u64| 1 << bit | halves(noise, bit).1;
        let noises = (0..TRIES).map(|attempt| attempt.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut tries = noises.map(|noise| (with_top(i - half, noise), with_top(j - half, noise >> 32)));
        let (u, v) = tries.find(|&(u, v)| pq(u, v) < top)?;
        let root = quadratic_root(pq(u, v));
        (u, v, root, root ^ 1)
    };
    Some((u << half | product(u, p), v << half | product(v, q)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_a_field() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let [a, b, c] = [(); 3].map(|()| random.u64(..) >> random.u32(..64) | 1);
            assert_eq!(product(product(a, b), c), product(a, product(c, b)));
            assert_eq!(product(a ^ b, c), product(a, c) ^ product(b, c));
            assert_eq!(quotient(product(a, b), b), a);
        }
    }

    #[test]
    fn factors_are_found_for_every_pair_of_bits() {
        let mut random = fastrand::Rng::with_seed(2);
        for (i, j) in (0..64).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let bits = product(1 << i, 1 << j);
            let bits: Vec<u32> = (0..64).filter(|bit| bits >> bit & 1 == 1).collect();
            for top in [bits[0], bits[random.usize(..bits.len())]] {
                let wanted = 1 << top | halves(random.u64(..) >> random.u32(..64), top).1;
                let (u, v) = factors(wanted, i, j).unwrap();
                assert_eq!((u.ilog2(), v.ilog2(), product(u, v)), (i, j, wanted));
            }
        }
    }
}
