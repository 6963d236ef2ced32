//! `solve` and `table`, and what every command shares.

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::program::{PROGRAM, Scratch, answer, assert_refused, grundy};

const TAKE: &str = "STEP = 3\nLAST = STEP + 1\ndef moves(n):\n    return [n - t for t in (1, STEP, LAST) if t <= n]\n";

#[test]
fn solve_gives_every_winning_move_of_a_sum() {
    let scratch = Scratch::new();
    let solution = answer(&format!("solve {} 4 5", scratch.file("take.py", TAKE)));
    assert_eq!((&solution["outcome"], &solution["grundy"]), (&json!("N"), &json!(1)));
    assert_eq!(solution["winning_moves"], json!([{"part": 1, "to": [4]}]));
    assert_eq!(solution["evidence"], "searched");
}

#[test]
fn derived_constants_follow_a_setting() {
    let scratch = Scratch::new();
    let table = answer(&format!("table {} --to 5 --set STEP=2", scratch.file("take.py", TAKE)));
    assert_eq!(table["values"], json!([0, 1, 2, 3, 0, 1]));
}

#[test]
fn tables_come_in_every_format() {
    let scratch = Scratch::new();
    let table = |flags| grundy(&format!("table {} --from 2 --to 4 {flags}", scratch.file("take.py", TAKE))).stdout;
    assert_eq!(table("--format bfile"), "2 0\n3 1\n4 2\n");
    assert_eq!(table("--format csv"), "n,grundy,outcome\n2,0,P\n3,1,N\n4,2,N\n");
    assert_eq!(table("--format csv --misere"), "n,outcome\n2,N\n3,P\n4,N\n");
    assert_eq!(table("--format bfile --losing"), "1 2\n");
}

#[test]
fn a_rule_file_means_the_same_however_it_is_saved() {
    let scratch = Scratch::new();
    let text = format!("# 取石子\n{TAKE}");
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    let saved: [Vec<u8>; 6] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace("    ", "\t").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"# \xC8\xA1\xCA\xAF\xD7\xD3\n", TAKE.as_bytes()].concat(),
    ];
    let table = |bytes: &[u8]| answer(&format!("table {} --to 20", scratch.file("take.py", bytes)));
    saved.iter().for_each(|bytes| assert_eq!(table(bytes), table(TAKE.as_bytes())));
}

#[test]
fn mistakes_exit_with_2_and_limits_with_3() {
    let scratch = Scratch::new();
    let take = scratch.file("take.py", TAKE);
    assert_refused(&format!("solve {take} '(1,'"), 2, "input:1:");
    assert_refused(&format!("solve {take} 3 --set STP=1"), 2, "STP");
    assert_refused(&format!("table {take} --to 10**17"), 3, "memory");
    assert_refused("solve kayels 3", 2, "did you mean `kayles`");
    assert_refused("solve missing.py 3", 2, "missing.py");
    assert_refused("solve nim 3 --time 0", 2, "seconds");
    let endless = scratch.file("endless.py", "def moves(n):\n    while True:\n        pass\n");
    assert_refused(&format!("solve {endless} 3 --time 0.2"), 3, "time");
}

#[test]
fn a_closed_pipe_is_silent() {
    for command in ["table 0.77 --to 500000 --format csv", "sweep 0.???? --to 100"] {
        let mut program = Command::new(PROGRAM);
        let mut child = program.args(command.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{command}");
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let (help, completions) = (grundy("--help").stdout, grundy("completions bash").stdout);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(names.len() >= 15, "{names:?}");
    for name in names.into_iter().filter(|name| !["", "help"].contains(name)) {
        let help = grundy(&format!("{name} --help")).stdout;
        assert!(help.split("Example").nth(1).is_some_and(|examples| examples.contains("grundy ")), "{name}");
        assert!(completions.contains(name), "{name}");
    }
}

#[test]
fn damaged_inputs_are_read_or_refused() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces =
        ["(", ")", "[", "]", "{", "}", ",", "-", "**", "*", "+", "e", "9", "18", "0x", "'", "\\", "None", "，"];
    for _ in 0..20_000 {
        let text: String = (0..random.usize(1..9)).map(|_| random.choice(pieces).unwrap()).collect();
        match text.parse::<grundy::Literal>() {
            Ok(literal) => assert_eq!(literal.to_string().parse().ok(), Some(literal), "{text}"),
            Err(error) => assert!(error.location().is_some() && !error.to_string().is_empty(), "{text}"),
        }
    }
}
