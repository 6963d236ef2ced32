//! `prove`, and the answers that other commands take from a proof.

use grundy::{Budget, Game, ProveRequest, Verdict};
use serde_json::json;

use crate::program::{Scratch, answer, assert_refused, grundy};

#[test]
fn the_catalogues_theorems_are_proved_from_its_rule_files() {
    for name in ["nim", "bash", "lasker", "simple-nim", "wythoff", "kayles", "0.[3]", "subtract:2,5"] {
        let proof = Game::named(name).unwrap().prove(&ProveRequest::default(), &Budget::default()).unwrap();
        assert_eq!(proof.verdict, Verdict::Proved, "{name}: {proof}");
    }
    let claim = ProveRequest::of_claim("any(heaps) and heaps.count(max(heaps)) % 2 == 1");
    let proof = Game::named("largest-heap").unwrap().prove(&claim, &Budget::default()).unwrap();
    assert_eq!(proof.verdict, Verdict::Proved, "{proof}");
    let proof = Game::named("nim").unwrap().misere().prove(&ProveRequest::default(), &Budget::default()).unwrap();
    assert_eq!(proof.verdict, Verdict::Proved, "{proof}");
}

#[test]
fn a_code_is_proved_to_have_the_values_of_its_kernel() {
    for code in ["0.137", "0.[13]", "4.[3]", "allbut:2,3"] {
        let formula = answer(&format!("prove {code}"))["formula"].as_str().expect(code).to_owned();
        let rules = Scratch::new();
        let file = rules.file("f.py", format!("{formula}\ndef start(n): return f(n)\ndef moves(n): return range(n)\n"));
        assert_eq!(
            answer(&format!("table {file} --to 60"))["values"],
            answer(&format!("table {code} --to 60"))["values"],
            "{code}"
        );
    }
}

#[test]
fn each_verdict_has_its_keys_and_its_status() {
    let proved = answer("prove subtract:1,2,3 --claim n%4");
    assert_eq!((&proved["verdict"], &proved["target"]), (&json!("proved"), &json!("grundy")));
    assert_eq!(proved["formula"], "def f(n):\n    return n%4\n");
    assert_eq!(grundy("prove subtract:1,2,3 --claim n%5").status, 1);
    assert_refused("prove subtract:1,2,3 --claim n%%4", 2, "--claim");

    let scratch = Scratch::new();
    let squares =
        scratch.file("squares.py", "def moves(n):\n    return [n - k * k for k in range(1, n + 1) if k * k <= n]\n");
    let unknown = answer(&format!("prove {squares}"));
    assert_eq!((&unknown["verdict"], &unknown["location"]["line"]), (&json!("unknown"), &json!(2)));
    assert_eq!(grundy(&format!("prove {squares} --claim n%5==1")).status, 1, "a small counterexample needs no proof");
}

#[test]
fn a_certificate_holds_the_automata_and_spares_the_rules() {
    let scratch = Scratch::new();
    let (rules, path) =
        (scratch.file("rules.py", "def moves(n): return range(max(0, n - 2), n)\n"), scratch.path("proof.txt"));
    assert_eq!(grundy(&format!("prove {rules} --certificate {path}")).status, 0);
    let certificate = std::fs::read_to_string(path).unwrap();
    assert!(certificate.starts_with("# grundy certificate, version 1\n"));
    assert!(
        certificate.contains("# file: value.txt\n# tracks: n value\nmsd_2 msd_2\n\n0 1\n0 0 -> 0\n"),
        "{certificate}"
    );
    assert_refused(&format!("prove {rules} --certificate {rules}"), 2, "input of this command");
}

#[test]
fn questions_past_the_reach_of_search_are_answered_by_a_proof() {
    let scratch = Scratch::new();
    let rules = scratch.file("rules.py", "def moves(n, m): return ((n - k, m) for k in range(1, n + 1) if k % m)\n");
    let solved = answer(&format!("solve {rules} 10**30,7"));
    assert_eq!((&solved["grundy"], &solved["evidence"]), (&json!(1), &json!("proved")));
    assert_eq!(solved["winning_moves_complete"], false);

    let nim = scratch
        .file("nim.py", "def moves(a, b):\n    for k in range(a): yield k, b\n    for k in range(b): yield a, k\n");
    let solved = answer(&format!("solve {nim} 10**18,5"));
    assert_eq!(solved["winning_moves"], json!([{"part": 0, "to": [[5, 5]]}]));
    let counted = answer(&format!("count {nim} --to 10**15,10**12"));
    assert_eq!((&counted["losses"], &counted["evidence"]), (&json!(1_000_000_000_001_u64), &json!("proved")));
    let table = answer(&format!("table {nim} --from 10**15,10**15 --to 1000000000000001,10**15"));
    assert_eq!(table["values"], json!([0, 1]));
}

#[test]
fn a_long_list_of_small_heaps_is_answered_by_proof_with_a_few_moves() {
    let scratch = Scratch::new();
    let rules = "def moves(a: tuple[int, ...]):\n    for i, x in enumerate(a):\n        \
        for y in range(x):\n            yield a[:i] + (y,) + a[i + 1:]\n";
    let heaps = serde_json::json!(vec![7; 60_001]).to_string();
    let (rules, heaps) = (scratch.file("rules.py", rules), scratch.file("heaps.txt", heaps));
    let solution = answer(&format!("solve {rules} --input {heaps}"));
    assert!(solution["evidence"] == "proved" && solution["grundy"] == 7 && solution["winning_moves_complete"] == false);
    assert!((1..100).contains(&solution["winning_moves"].as_array().unwrap().len()));
}
