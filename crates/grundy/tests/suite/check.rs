//! `check`: claims and programs against search.

use serde_json::json;

use crate::program::{Scratch, answer, assert_refused, grundy};

#[test]
fn true_claims_of_each_kind_hold() {
    for claim in ["n % 4", "n % 4 != 0", r#""PNNN"[n % 4]"#] {
        let check = answer(&format!("check subtract:1,2,3 --claim '{claim}' --to 200"));
        assert_eq!((&check["holds"], &check["checked"]), (&json!(true), &json!(201)), "{claim}");
    }
}

#[test]
fn the_smallest_counterexample_is_given() {
    let line = "check subtract:1,2,3 --claim 'n % 4 if n < 37 else 0'";
    let found = &answer(line)["counterexample"];
    assert_eq!([&found["input"], &found["claimed"], &found["actual"]], [37, 0, 1]);
    let run = grundy(line);
    assert!(run.status == 1 && run.stdout.contains("A line of best play"), "{run:?}");
    assert_eq!(answer("check wythoff --claim 'a != 0 or b != 0'")["counterexample"]["input"], json!([1, 2]));
}

#[test]
fn a_wrong_claim_is_pointed_at() {
    assert_refused("check kayles --claim 'n %'", 2, "--claim:1:");
    assert_refused("check kayles --claim 'n + m'", 2, "--claim:1:5");
    assert_refused("check kayles --claim 'n / 2'", 2, "float");
}

#[cfg(unix)]
#[test]
fn programs_are_compared_and_their_faults_reported() {
    let scratch = Scratch::new();
    let check = |script: &str| {
        let file = scratch.file("solution.sh", format!("read n\n{script}\n"));
        answer(&format!("check subtract:1,2 --program 'sh {file}' --to 8 --timeout 1"))
    };
    assert_eq!(check("[ $((n % 3)) = 0 ] && echo Second || echo First")["holds"], true);
    assert_eq!(check("echo $((n % 4))")["counterexample"]["input"], 3);
    for fault in ["exit 7", "sleep 60"] {
        let found = &check(&format!("[ $n = 5 ] && {fault}\necho $((n % 3))"))["counterexample"];
        assert!(found["input"] == 5 && found["fault"].is_string() && found["stdin"] == "5\n", "{found}");
    }
}

#[test]
fn a_claim_that_outlasts_a_phase_is_reported() {
    let scratch = Scratch::new();
    let file = scratch.file("hang.sh", "read n; [ $n = 2 ] && sleep 60; echo $((n % 3))\n");
    let report = answer(&format!("check subtract:1,2 --program 'sh {file}' --timeout 2"));
    assert_eq!((&report["holds"], &report["counterexample"]["input"]), (&json!(false), &json!(2)));
    let rules = scratch.file("rules.py", "def moves(n):\n    return range(n)\ndef deep(n):\n    return deep(n)\n");
    assert_refused(&format!("check {rules} --claim 'n if n < 2 else deep(n)'"), 3, "given the input 2");
}

#[test]
fn lower_bounds_hold_without_upper_ones() {
    let scratch = Scratch::new();
    let rules = scratch.file("rules.py", "def moves(row: tuple[int, ...]):\n    return [row[1:]] if row else []\n");
    let check = |claim: &str| answer(&format!("check {rules} --from 1,2 --claim '{claim}'"));
    assert_eq!(check("len(row) % 2 if len(row) >= 2 and min(row) >= 1 else 7")["holds"], true);
    assert_eq!(check("7")["counterexample"]["input"], json!([1, 1]));
}
