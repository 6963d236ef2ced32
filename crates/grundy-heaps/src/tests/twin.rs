//! The definitions, written the slow and obvious way.

use std::collections::{BTreeSet, HashMap};

use crate::Code;
use crate::code::Sizes;

/// Every way to write `tokens` as `count` ascending heaps of at least `least`.
fn partitions(tokens: u64, count: u64, least: u64) -> Vec<Vec<u64>> {
    match count {
        0 => vec![Vec::new(); usize::from(tokens == 0)],
        1 => vec![vec![tokens]; usize::from(tokens >= least)],
        _ => (least..=tokens / count)
            .flat_map(|first| {
                partitions(tokens - first, count - 1, first).into_iter().map(move |rest| [vec![first], rest].concat())
            })
            .collect(),
    }
}

pub fn options(code: &Code, heap: u64) -> BTreeSet<Vec<u64>> {
    let adding = code.finite_takes().take_while(|&(tokens, _)| tokens < 0);
    let adding = adding.map(|(tokens, digit)| (heap + tokens.unsigned_abs(), digit));
    let mut options = BTreeSet::new();
    for (rest, digit) in adding.chain((0..=heap).map(|tokens| (heap - tokens, code.digit(tokens)))) {
        for heaps in (0..=rest).filter(|&count| digit.allows(count)).flat_map(|count| partitions(rest, count, 1)) {
            let sizes = BTreeSet::from_iter(&heaps).len();
            let allowed = match digit.sizes {
                Sizes::Any => true,
                Sizes::Distinct => sizes == heaps.len(),
                Sizes::NotAllEqual => sizes > 1,
                Sizes::Equal => sizes == 1,
            };
            if allowed || heaps.len() < 2 {
                options.insert(heaps);
            }
        }
    }
    options
}

fn mex(values: impl Iterator<Item = u64>) -> u64 {
    let values = BTreeSet::from_iter(values);
    (0..).find(|value| !values.contains(value)).unwrap()
}

pub fn values(code: &Code, heaps: u64) -> Vec<u64> {
    let mut values = Vec::new();
    for heap in 0..heaps {
        let value = |option: &Vec<u64>| option.iter().fold(0, |sum, &part| sum ^ values[part as usize]);
        values.push(mex(options(code, heap).iter().map(value)));
    }
    values
}

/// The value of the heap after `earlier`, in a code that leaves at most two heaps.
pub fn next_octal_value(code: &Code, earlier: &[u64]) -> u64 {
    let mut seen = vec![false; 1 << 13];
    for (tokens, digit) in code.finite_takes() {
        let Some(rest) = earlier.len().checked_sub(tokens as usize) else { break };
        seen[0] |= rest == 0 && digit.allows(0);
        if rest > 0 && digit.allows(1) {
            seen[earlier[rest] as usize] = true;
        }
        for small in 1..=if digit.allows(2) { rest / 2 } else { 0 } {
            if digit.sizes == Sizes::Any || 2 * small != rest {
                seen[(earlier[small] ^ earlier[rest - small]) as usize] = true;
            }
        }
    }
    seen.iter().position(|&seen| !seen).unwrap() as u64
}

/// The misère Grundy value of a sum of heaps and `twos` Nim heaps of 2 and `ones` of 1.
pub fn misere_value(code: &Code, sum: (Vec<u64>, u8, u8), known: &mut HashMap<(Vec<u64>, u8, u8), u64>) -> u64 {
    if let Some(&value) = known.get(&sum) {
        return value;
    }
    let (heaps, twos, ones) = sum.clone();
    let mut after = Vec::new();
    for at in 0..heaps.len() {
        for option in options(code, heaps[at]) {
            let mut heaps = [&heaps[..at], &option, &heaps[at + 1..]].concat();
            heaps.sort_unstable();
            after.push((heaps, twos, ones));
        }
    }
    if twos > 0 {
        after.extend([(heaps.clone(), twos - 1, ones), (heaps.clone(), twos - 1, ones + 1)]);
    }
    after.extend(ones.checked_sub(1).map(|ones| (heaps, twos, ones)));
    let value = if after.is_empty() { 1 } else { mex(after.into_iter().map(|sum| misere_value(code, sum, known))) };
    known.insert(sum, value);
    value
}
