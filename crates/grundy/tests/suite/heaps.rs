//! Take-and-break codes through every command.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::program::{PROGRAM, Scratch, answer, assert_refused, grundy};

fn period(line: &str) -> Value {
    let report = answer(&format!("period {line}"));
    json!([report["period"], report["preperiod"], report["saltus"], report["evidence"]])
}

#[test]
fn periods_carry_their_evidence() {
    assert_eq!(period("kayles"), json!([12, 71, 0, "proved"]));
    assert_eq!(period("subtract:1,2,5"), json!([3, 0, 0, "proved"]));
    assert_eq!(period("4.[3]"), json!([4, 1, 4, "proved"]));
    assert_eq!(period("0.F6 --to 1800"), json!([43, 604, 32, "conjectured"]));
    assert_eq!(period("stripes --set A=1 --set B=2 --set C=2"), period("0.77"));
    assert_eq!(period("0.6 --to 5000"), json!([null, null, null, "searched"]));
}

#[test]
fn a_rule_files_period_is_proved_only_if_its_moves_are_regular() {
    let scratch = Scratch::new();
    let regular = "def moves(n):\n    for take in (1, 4, 5):\n        if take <= n:\n            yield n - take\n";
    assert_eq!(period(&scratch.file("regular.py", regular)), json!([8, 0, 0, "proved"]));
    let late = "def moves(n):\n    if n:\n        yield n - 1\n    if n * n > 10**12:\n        yield n // 3\n";
    assert_eq!(period(&format!("{} --to 500", scratch.file("late.py", late))), json!([2, 0, 0, "conjectured"]));
    let rising = "def moves(n):\n    yield from range(n)\n";
    assert_eq!(period(&format!("{} --to 100", scratch.file("rising.py", rising))), json!([1, 0, 1, "conjectured"]));
    assert_refused("period wythoff", 2, "one integer");
    assert_refused("period 0.77 --misere --checkpoint unused", 2, "normal play");
}

#[test]
fn a_period_answers_any_size() {
    let solution = answer("solve kayles 10**30 5");
    assert_eq!((&solution["grundy"], &solution["evidence"]), (&json!(5), &json!("proved")));
    assert_eq!(answer("table subtract:1,2 --from 10**18 --to 1000000000000000003")["values"], json!([1, 2, 0, 1]));
    assert_eq!(answer("count subtract:1,2 --from 1 --to 3e17")["losses"], json!(10_u64.pow(17)));
    assert_eq!(answer("solve 0.77 20 --method pattern")["evidence"], "proved");
    assert_eq!(answer("solve 0.77 2000 --method search")["evidence"], "searched");
}

#[test]
fn counts_of_sums_agree_with_and_without_the_period() {
    let [by_period, searched] =
        ["auto", "search"].map(|method| answer(&format!("count 0.07 --from 1 --to 2000 --heaps 3 --method {method}")));
    assert_eq!((&by_period["losses"], &by_period["evidence"]), (&searched["losses"], &json!("proved")));
}

#[test]
fn misere_tables_and_genera_agree() {
    let genera = answer("genus dawson --to 20");
    assert_eq!((&genera["symbols"][9], &genera["first_wild"]), (&json!("3^1431"), &json!(9)));
    let outcome = |genus: &Value| if genus["exponents"][0] == 0 { "P" } else { "N" };
    let outcomes = Value::from_iter(genera["genera"].as_array().unwrap().iter().map(outcome));
    assert_eq!(answer("table dawson --to 20 --misere")["values"], outcomes);
    assert_refused("genus wythoff --to 5", 2, "take-and-break");
}

#[test]
fn bad_codes_and_sizes_are_refused() {
    assert_refused("solve 0.7# 5", 2, "expected a digit");
    assert_refused("solve 0.77 3,4", 2, "a heap is a number");
    assert_refused("solve 0.77 5 --set A=1", 2, "no parameter");
    assert_refused("solve 0.6 10**15 --method search", 3, "TiB of memory");
    assert_refused("period 0.6 --to 10**15", 3, "TiB of memory");
}

#[test]
fn a_killed_run_resumes_to_the_same_report() {
    let scratch = Scratch::new();
    let path = scratch.path("run.heaps");
    let mut endless = Command::new(PROGRAM);
    endless.args(["period", "0.167", "--to", "10**8", "--checkpoint", &path]).stdout(Stdio::null());
    let mut child = endless.spawn().unwrap();
    let saved = || std::fs::metadata(&path).map_or(0, |file| file.len());
    while saved() < 1000 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let line = format!("period 0.167 --to {}", saved() + 5000);
    let resumed = grundy(&format!("{line} --checkpoint {path}"));
    assert_eq!((resumed.status, resumed.stdout), (0, grundy(&line).stdout));
}
