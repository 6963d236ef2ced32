//! Strings, which are a word for each code point.

use super::{Context, FAILED, words};

pub fn characters(points: &[u64]) -> impl Iterator<Item = char> {
    points.iter().map(|&point| char::from_u32(point as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
}

/// Lends the string as UTF-8.
pub fn with_text<T>(points: &[u64], read: impl FnOnce(&str) -> T) -> T {
    let mut short = [0; 64];
    if points.len() <= short.len() && points.iter().all(|&point| point < 128) {
        short.iter_mut().zip(points).for_each(|(byte, &point)| *byte = point as u8);
        return read(std::str::from_utf8(&short[..points.len()]).unwrap_or_default());
    }
    read(&characters(points).collect::<String>())
}

/// `str`, `bin`, `oct` or `hex` of an integer, as `radix` is 10, 2, 8 or 16.
pub extern "C" fn digits(context: &mut Context, length: &mut u64, number: i64, radix: u64) -> i64 {
    let (mut text, mut start) = ([0_u8; 67], 67);
    let mut put = |byte| {
        start -= 1;
        text[start] = byte;
    };
    let mut rest = number.unsigned_abs();
    loop {
        let (quotient, digit) =
            if radix == 10 { (rest / 10, rest % 10) } else { (rest >> radix.ilog2(), rest & (radix - 1)) };
        put(b"0123456789abcdef"[digit as usize]);
        rest = quotient;
        if rest == 0 {
            break;
        }
    }
    let prefix: &[u8] = match radix {
        2 => b"0b",
        8 => b"0o",
        16 => b"0x",
        _ => b"",
    };
    prefix.iter().rev().chain((number < 0).then_some(&b'-')).for_each(|&byte| put(byte));
    context.give(text[start..].iter().map(|&byte| byte.into()), length)
}

/// `int(text, radix)`, where the text is plain digits after an optional minus sign.
pub unsafe extern "C" fn parse(at: *const u64, length: usize, radix: i64) -> i64 {
    // SAFETY: the module's invariant.
    let text = unsafe { words(at, length) };
    let digits = text.strip_prefix(&[u64::from(b'-')]).unwrap_or(text);
    if digits.is_empty() || digits.len() > 100 || !(2..=36).contains(&radix) {
        return FAILED;
    }
    let magnitude = characters(digits)
        .try_fold(0_i64, |value, digit| value.checked_mul(radix)?.checked_add(digit.to_digit(radix as u32)?.into()));
    magnitude.map_or(FAILED, |magnitude| if digits.len() < text.len() { -magnitude } else { magnitude })
}

/// Where `part` first occurs in `text` from `start` on, or -1.
pub unsafe extern "C" fn find(text: *const u64, length: usize, part: *const u64, size: usize, start: usize) -> i64 {
    // SAFETY: the module's invariant.
    let (text, part) = unsafe { (words(text, length), words(part, size)) };
    let occurs = |&at: &usize| text[at..].iter().zip(part).all(|(a, b)| a == b);
    (start..(length + 1).saturating_sub(size)).find(occurs).map_or(-1, |at| at as i64)
}
