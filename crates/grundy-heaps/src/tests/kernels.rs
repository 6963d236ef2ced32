use fastrand::Rng;
use grundy_core::{Budget, ErrorKind};

use super::{OCTAL, code, one_thread, random_code, random_digits, twin, values};
use crate::kernel::{Octal, Vectors};
use crate::sequence::Sequence;
use crate::{Code, survey};

/// The values of an octal game, asked for in pieces of random sizes.
fn octal_values(code: &Code, heaps: usize, vectors: Vectors, threads: usize, random: &mut Rng) -> Vec<u64> {
    let budget = Budget::new(None, None, Some(threads));
    let (mut kernel, mut values) = (Octal::new(code, vectors, &budget), Vec::<u16>::new());
    while values.len() < heaps {
        let end = heaps.min(values.len() + random.usize(1..heaps));
        kernel.extend(&mut values, end, &budget).unwrap();
        assert_eq!(values.len(), end);
    }
    values.into_iter().map(u64::from).collect()
}

#[track_caller]
fn assert_follow_the_rules(code: &Code, values: &[u64], heaps: impl Iterator<Item = usize>) {
    for heap in heaps {
        assert_eq!(values[heap], twin::next_octal_value(code, &values[..heap]), "{code} at {heap}");
    }
}

#[test]
fn codes_of_every_kind_match_the_definition() {
    let (mut random, budget) = (Rng::with_seed(1), one_thread());
    for _ in 0..300 {
        let code = random_code(&mut random);
        let heaps = match code.most_heaps() {
            Some(0 | 1) => 200,
            Some(2) => 70,
            Some(3) => 36,
            _ => 17,
        };
        assert_eq!(values(&code, heaps, &budget), twin::values(&code, heaps), "{code}");
    }
}

#[test]
fn values_past_one_word_of_bits_match_the_definition() {
    for (text, heaps) in [("4.[3]", 150), ("8.[3]", 80), ("0.[F]", 72), ("0.[7!]", 140), ("C?.[3]", 80)] {
        assert_eq!(values(&code(text), heaps, &one_thread()), twin::values(&code(text), heaps), "{text}");
    }
}

#[test]
fn octal_games_match_the_definition_with_every_kind_of_vector() {
    let mut random = Rng::with_seed(2);
    let far_apart = format!("0.1{}4{}3", "0".repeat(5), "0".repeat(40));
    let chosen = ["0.16", "0.104", "0.106", "0.354", "0.77", "4!.0", "4!.7!", "0.007", "0.165", "4.1", &far_apart];
    let drawn = Vec::from_iter((0..12).map(|_| format!("0.{}6", random_digits(&mut random, OCTAL, 3))));
    for code in chosen.into_iter().chain(drawn.iter().map(String::as_str)).map(code) {
        let mut all = Vectors::available().map(|vectors| octal_values(&code, 7000, vectors, 1, &mut random));
        let first = all.next().unwrap();
        assert_follow_the_rules(&code, &first, 0..first.len());
        all.for_each(|other| assert!(other == first, "{code}"));
    }
}

/// These reach the late rare heaps that spoil a batch of guesses, the distant taps, and the larger sieves.
#[test]
fn long_runs_do_not_depend_on_vectors_or_threads() {
    let mut random = Rng::with_seed(3);
    let unshared = format!("0.77{}7", "0".repeat(299));
    let many_values = format!("0.{}", "7".repeat(40));
    for (text, heaps) in [
        ("0.6", 32_000),
        ("0.127", 35_000),
        ("0.165", 30_000),
        ("0.376", 40_000),
        ("0.454", 150_000),
        (&unshared, 6000),
        (&many_values, 4000),
        ("0.414", 17_000),
    ] {
        let code = code(text);
        let expected = values(&code, heaps as u64, &one_thread());
        assert_follow_the_rules(&code, &expected, (0..60).map(|_| random.usize(..heaps)));
        for vectors in Vectors::available() {
            assert!(octal_values(&code, heaps, vectors, 3, &mut random) == expected, "{text} with {vectors:?}");
        }
    }
}

/// The figures are Tomek Czajka's (github.com/tczajka/octal-games).
#[test]
fn rare_values_are_the_published_ones() {
    for (text, to, mask, count, last) in
        [("0.6", 30_000, 0xee, 1584, 20_627), ("4!.0", 90_000, 0xfe, 1274, 82_860), ("0.16", 20_000, 0x1e, 53, 13_935)]
    {
        let rare = survey(&code(text), Some(to), None, &Budget::default()).unwrap().rare.unwrap();
        assert_eq!((rare.mask & 0xff, rare.count, rare.last), (mask, count, Some(last)), "{text}");
    }
}

#[test]
fn a_stopped_run_keeps_only_true_values_and_goes_on() {
    for (text, heaps) in [("0.007", 12_000), ("0.161", 80_000), ("0.3F", 900), ("allbut:3,5", 70_000)] {
        let (code, budget) = (code(text), Budget::new(None, None, Some(2)));
        let mut sequence = Sequence::new(&code, &budget);
        let mut time = std::time::Duration::from_micros(200);
        while let Err(error) = sequence.extend(heaps, &budget.slice(time)) {
            assert_eq!(error.kind(), ErrorKind::Time);
            time += time / 4;
        }
        assert!((0..heaps).map(|heap| sequence.values.get(heap)).eq(values(&code, heaps, &one_thread())), "{text}");
    }
}

#[test]
fn values_take_one_byte_until_they_need_more() {
    let budget = one_thread();
    let mut nim = Sequence::new(&code("0.[3]"), &budget);
    for (heaps, width) in [(256, 1), (257, 2), (65_536, 2), (65_537, 4)] {
        nim.extend(heaps, &budget).unwrap();
        assert_eq!((nim.values.width(), nim.values.get(heaps - 1)), (width, heaps - 1));
    }
    let tight = Budget::default().share(None, 3_000_000, 1);
    Sequence::new(&code("0.104"), &tight).extend(2_000_000, &tight).unwrap();
}
