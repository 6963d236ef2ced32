//! Explains a sum by the Nim heaps of its parts.

use num_bigint::BigUint;

use crate::Literal;
use crate::text::shortened;

/// The most parts of a sum that an explanation shows.
pub const PARTS_SHOWN: usize = 40;

/// The Nim heap that each part equals, and their XOR, as a table with the values in binary.
pub fn nim_sum_lines(parts: &[(Literal, BigUint)]) -> Vec<String> {
    let total = parts.iter().fold(BigUint::ZERO, |total, (_, value)| total ^ value);
    if let [(part, value)] = parts {
        return vec![format!("{} equals a Nim heap of {value} (binary {value:b}).", shortened(part, 60))];
    }
    let mut rows = vec![["part".into(), "position".into(), "Nim heap".into(), "binary".into()]];
    let bits = parts.iter().map(|(_, value)| value.bits()).max().unwrap_or(0).max(1) as usize;
    for (at, (part, value)) in parts.iter().enumerate().take(PARTS_SHOWN) {
        rows.push([at.to_string(), shortened(part, 40), value.to_string(), format!("{value:0bits$b}")]);
    }
    if parts.len() > PARTS_SHOWN {
        rows.push(["...".into(), format!("{} more", parts.len() - PARTS_SHOWN), String::new(), String::new()]);
    }
    rows.push(["XOR".into(), String::new(), total.to_string(), format!("{total:0bits$b}")]);
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let table =
        rows.iter().map(|[at, part, value, binary]| format!("  {at:>a$}  {part:<b$}  {value:>c$}  {binary:>d$}"));
    let moral = "The mover loses exactly when the XOR is 0, so a winning move is one that makes it 0.";
    ["Each part equals a Nim heap:".into()].into_iter().chain(table).chain([moral.into()]).collect()
}
