//! Text as people save it, and numbers as people read them.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Result, Source};

/// Decodes a file's bytes, drops a byte-order mark and turns every line ending into `\n`.
///
/// It tries, in order: the encoding that a byte-order mark names, UTF-16 without one, UTF-8, GBK
/// (as GB 18030), and Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    decoded(bytes).into_owned()
}

/// Clean UTF-8 is not copied.
fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    let text = match Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| bare_utf16(bytes)) {
        Some(encoding) => encoding.decode(bytes).0,
        None => [UTF_8, GB18030]
            .into_iter()
            .find_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes))
            .unwrap_or_else(|| WINDOWS_1252.decode(bytes).0),
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Mostly-ASCII text in UTF-16 has a zero in every other byte.
fn bare_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros = |first| sample.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(first, _)| zeros(first) * 8 > sample.len()).map(|found| found.1)
}

/// Reads and decodes a stream of at most `limit` bytes. `name` stands for it in errors.
pub fn read(name: &str, stream: impl Read, limit: usize) -> Result<Source> {
    let mut bytes = Vec::new();
    let read = stream.take(limit as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::input(format!("can't read {name}: {cause}")))?;
    if bytes.len() > limit {
        return Err(Error::input(format!("{name} is larger than the limit of {}", byte_size(limit))));
    }
    let text = decoded(&bytes);
    if text.contains('\0') {
        return Err(Error::input(format!("{name} is not a text file")));
    }
    Ok(Source::new(name, &text))
}

/// Reads and decodes a file of at most `limit` bytes.
pub fn read_file(path: &Path, limit: usize) -> Result<Source> {
    let name = path.display().to_string();
    let file = std::fs::File::open(path).map_err(|cause| Error::input(format!("can't open {name}: {cause}")))?;
    read(&name, file, limit)
}

/// The ASCII character that a full-width or typographic one was probably meant to be.
pub fn ascii_twin(character: char) -> Option<char> {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0),
        '\u{3000}' | '\u{a0}' => Some(' '),
        '、' => Some(','),
        '。' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '−' | '–' | '—' => Some('-'),
        _ => None,
    }
}

/// A size such as `1.5 GiB`.
pub fn byte_size(bytes: impl TryInto<u128>) -> String {
    let mut size = bytes.try_into().unwrap_or(u128::MAX) as f64;
    let mut unit = "bytes";
    for larger in ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"] {
        if size >= 1024.0 {
            (size, unit) = (size / 1024.0, larger);
        }
    }
    format!("{} {unit}", format!("{size:.1}").trim_end_matches(".0"))
}

/// A count with thousands separators, such as `1,048,576`.
pub fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (at, digit) in digits.char_indices() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) && !text.ends_with('-') {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count and its noun, such as `1 heap` or `2,000 heaps`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `text`, with its middle left out if it is longer than `width` characters.
pub fn shortened(text: impl ToString, width: usize) -> String {
    let text = text.to_string();
    let length = text.chars().count();
    if length <= width {
        return text;
    }
    let (head, tail) = (text.chars().take(width * 3 / 4), text.chars().skip(length - width / 4));
    head.chain(" ... ".chars()).chain(tail).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let (saved, clean) = ("# 取石子\r\nx = 1\ry = 2\n", "# 取石子\nx = 1\ny = 2\n");
        let utf16 = |text: &str, to: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to).collect::<Vec<u8>>();
        let marked = format!("\u{feff}{saved}");
        for bytes in [
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(saved, u16::to_le_bytes),
            utf16(saved, u16::to_be_bytes),
            GB18030.encode(saved).0.into_owned(),
        ] {
            assert_eq!(decode(&bytes), clean);
        }
        assert_eq!(decode(b"# caf\xe9\n"), "# café\n");
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!([grouped(999), grouped(-123_456), counted(1000, "heap")], ["999", "-123,456", "1,000 heaps"]);
        assert_eq!([byte_size(10), byte_size(3 << 19), byte_size(1 << 30)], ["10 bytes", "1.5 MiB", "1 GiB"]);
    }
}
