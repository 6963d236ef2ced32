use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use fastrand::Rng;
use grundy_core::{ErrorKind, Source};

use super::{code, one_thread, random_code, twin, values};
use crate::Code;

#[test]
fn spellings_of_one_game_agree() {
    for spellings in [
        &["0.77", ".77", "0.770", " 0.77\r\n", "0.{0,1,2}7", "00.77[0]"][..],
        &["0.30033", "subtract:1,4,5", "SUBTRACT: 5, 4..5, 1"],
        &["0.[3]", "subtract:1..", "0.[{1,0}]"],
        &["0.330[3]", "allbut:3", "subtract:1..2,4.."],
        &["0.f", "0.F"],
        &["4!.0", "4?.0"],
    ] {
        assert!(spellings.iter().all(|text| Code::looks_like(text)), "{spellings:?}");
        assert_eq!(BTreeSet::from_iter(spellings.iter().map(|text| code(text).identity())).len(), 1, "{spellings:?}");
    }
}

#[test]
fn a_malformed_code_is_pointed_at() {
    for (text, column, words) in [
        ("0.7#", 4, "expected a digit"),
        ("0.", 3, "ends here"),
        ("077", 4, "`.`"),
        ("0.7.7", 4, "expected a digit"),
        ("0.[3]3", 6, "end of the code"),
        ("0.[3", 5, "`]`"),
        ("0.{1,", 6, "number of heaps"),
        ("0.{99}", 4, "at most 32"),
        ("3.7", 1, "never end"),
        ("40.7", 1, "never end"),
        ("0。77", 2, "ASCII"),
        ("subtract:", 10, "positive number"),
        ("subtract:1,,2", 12, "positive number"),
        ("subtract:0", 10, "from 1"),
        ("subtract:1.5", 11, "`,`"),
        ("subtract:5..2", 10, "empty"),
    ] {
        let error = Code::parse(&Source::new("code", text)).unwrap_err();
        assert!(Code::looks_like(text) && error.to_string().contains(words), "{text}: {error}");
        assert_eq!(error.location().unwrap().column, column, "{text}");
    }
    assert!(["kayles", "0.77.py", "./0.77", "a.out", ""].iter().all(|text| !Code::looks_like(text)));
}

#[test]
fn any_text_is_read_or_refused_with_a_place() {
    const PIECES: &[&str] = &[
        "0",
        "1",
        "3",
        "4",
        "7",
        "8",
        "f",
        "Z",
        ".",
        ".",
        "..",
        "[",
        "]",
        "{",
        "}",
        ",",
        "+",
        "!",
        "?",
        "=",
        "*",
        "**",
        "e",
        "_",
        " ",
        "-",
        "é",
        "，",
        "\u{feff}",
        "\0",
        "99999999999999999999",
        "1e18",
        "subtract:",
    ];
    let (mut random, budget, mut read) = (Rng::with_seed(9), one_thread(), 0);
    for _ in 0..20_000 {
        let mut text: Vec<String> = random_code(&mut random).to_string().chars().map(String::from).collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            let piece = PIECES[random.usize(..PIECES.len())];
            text[at] = [String::new(), piece.into(), format!("{piece}{}", text[at])][random.usize(..3)].clone();
        }
        match Code::parse(&Source::new("code", &text.concat())) {
            Ok(parsed) => {
                assert_eq!(code(&parsed.to_string()).identity(), parsed.identity(), "{parsed}");
                assert_eq!(values(&parsed, 6, &budget), twin::values(&parsed, 6), "{parsed}");
                read += 1;
            }
            Err(error) => assert!(error.kind() == ErrorKind::Input && error.location().is_some(), "{error}"),
        }
    }
    assert!(read > 1000);
}

#[test]
fn options_are_listed_once_each() {
    let mut random = Rng::with_seed(10);
    for _ in 0..400 {
        let (code, heap, mut listed) = (random_code(&mut random), random.u64(..18), Vec::new());
        let _ = code.for_each_option::<()>(heap, |option: &[u64]| {
            listed.push(option.to_vec());
            Continue(())
        });
        listed.sort();
        assert_eq!(listed, Vec::from_iter(twin::options(&code, heap)), "{code} {heap}");
    }
}
