//! Reads decimal numbers eight digits at a time.

/// 1 in every byte.
const BYTES: u64 = u64::MAX / 255;

const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// The number that `text` begins with, and how many digits it has. It gives up on a number that passes 64 bits
/// or has 24 digits, and within 8 bytes of the end.
#[inline]
pub(super) fn leading_number(text: &[u8]) -> Option<(u64, usize)> {
    let mut value = 0_u64;
    for start in [0, 8, 16] {
        let (more, digits) = leading_digits(*text.get(start..)?.first_chunk()?);
        value = value.checked_mul(POWERS[digits])?.checked_add(more)?;
        if digits < 8 {
            return (start + digits > 0).then_some((value, start + digits));
        }
    }
    None
}

#[inline]
fn leading_digits(chunk: [u8; 8]) -> (u64, usize) {
    let bytes = u64::from_le_bytes(chunk) ^ (BYTES * u64::from(b'0'));
    // A byte above 9 sets its top bit here. Only such a byte can carry into later ones.
    let others = (bytes.wrapping_add(BYTES * (127 - 9)) | bytes) & (BYTES * 128);
    let count = others.trailing_zeros() / 8;
    let digits = bytes.unbounded_shl(64 - 8 * count);
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    ((fours & 0xffff) * 10_000 + (fours >> 32), count as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let digits: String = (0..random.usize(..24)).map(|_| random.digit(10)).collect();
            let mut text = digits.clone().into_bytes();
            text.push(std::iter::repeat_with(|| random.u8(..)).find(|byte| !byte.is_ascii_digit()).unwrap());
            text.extend((0..8).map(|_| random.u8(..)));
            assert_eq!(leading_number(&text), digits.parse().ok().map(|value| (value, digits.len())), "{text:?}");
        }
    }
}
