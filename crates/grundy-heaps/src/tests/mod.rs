//! Every fast path against the definitions in `twin`, and against published figures.

mod checkpoints;
mod codes;
mod kernels;
mod periods;
mod sums;
mod twin;

use fastrand::Rng;
use grundy_core::{Budget, Source};

use crate::Code;
use crate::sequence::Sequence;

fn code(text: &str) -> Code {
    Code::parse(&Source::new("code", text)).unwrap()
}

fn one_thread() -> Budget {
    Budget::new(None, None, Some(1))
}

/// The first `heaps` values, by the kernel that the code calls for.
fn values(code: &Code, heaps: u64, budget: &Budget) -> Vec<u64> {
    let mut sequence = Sequence::new(code, budget);
    sequence.extend(heaps, budget).unwrap();
    (0..heaps).map(|heap| sequence.values.get(heap)).collect()
}

fn random_digits(random: &mut Rng, from: &[&str], most: usize) -> String {
    (0..random.usize(1..=most)).map(|_| from[random.usize(..from.len())]).collect()
}

const OCTAL: &[&str] = &["0", "1", "2", "3", "4", "5", "6", "7"];

/// A code of any kind.
fn random_code(random: &mut Rng) -> Code {
    const ANY: &[&str] = &[
        "0", "0", "1", "2", "3", "3", "4", "6", "7", "8", "B", "F", "G", "4!", "7!", "C!", "C?", "E=", "*", "{3+}?",
        "{2+}!",
    ];
    let set = |random: &mut Rng| {
        let ranges = (0..random.usize(1..5)).map(|_| random.u32(1..12)).collect::<Vec<_>>();
        let spell = |first: u32| {
            if random.u8(..4) == 0 { format!("{first}..{}", first + random.u32(..70)) } else { first.to_string() }
        };
        ranges.into_iter().map(spell).collect::<Vec<_>>().join(",")
    };
    code(&match random.u8(..8) {
        0 => format!("subtract:{}", set(random)),
        1 => format!("allbut:{}", set(random)),
        2 => format!("0.{}[{}]", random_digits(random, &OCTAL[..4], 4), random_digits(random, &OCTAL[..4], 3)),
        3 => format!("0.{}[{}]", random_digits(random, ANY, 3), random_digits(random, ANY, 2)),
        4 | 5 => format!("{}.{}", ["0", "4"][random.usize(..2)], random_digits(random, OCTAL, 4)),
        _ => format!("{}.{}", ["0", "0", "4!", "8", "80", "C="][random.usize(..6)], random_digits(random, ANY, 3)),
    })
}
