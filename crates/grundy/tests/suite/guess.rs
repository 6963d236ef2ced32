//! `guess`, and `solve` and `count` by pattern, on rule files and bare sequences.

use std::process::Command;

use serde_json::{Value, json};

use crate::program::{PROGRAM, Run, Scratch, answer, assert_refused, grundy};

/// A limit that a guess which finds its pattern never nears, however busy the machine.
const AMPLE: &str = "--time 600";

const TAKE_1_3_4: &str = "def moves(n):\n    return [n - t for t in (1, 3, 4) if t <= n]\n";
const HALF: &str = "def moves(n):\n    return range(n - n // 2, n)\n";
const BASH: &str = "def moves(n, m):\n    for t in range(1, min(n, m) + 1):\n        yield n - t, m\n";
const DIVISORS: &str = "from grundy import divisors\n\
    def valid(n):\n    return n >= 1\ndef moves(n):\n    return [d for d in divisors(n) if d < n]\n";
const NIM: &str = "from grundy import Multiset, replace\ndef moves(heaps: Multiset):\n    \
    for i, heap in enumerate(heaps):\n        for rest in range(heap):\n            yield replace(heaps, i, rest)\n";

/// The JSON of a command, in which `RULES` stands for a file with these rules.
fn with_rules(rules: &str, line: &str) -> Value {
    let scratch = Scratch::new();
    answer(&line.replace("RULES", &scratch.file("rules.py", rules)))
}

/// What a guess's Python gives for some calls.
fn python(guess: &Value, calls: &str) -> String {
    let program = format!("{}\nprint({calls})", guess["formula"].as_str().unwrap_or_else(|| panic!("{guess}")));
    let run = Run::of(&mut Command::new("python3"), program.as_bytes());
    assert_eq!(run.status, 0, "{program}\n{run:?}");
    run.stdout.trim().into()
}

fn guessed(rules: &str, calls: &str) -> String {
    python(&with_rules(rules, &format!("guess RULES {AMPLE}")), calls)
}

fn from_stdin(text: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    Run::of(Command::new(PROGRAM).args(["guess", "-"]).args(flags), text.as_ref())
}

#[test]
fn a_bounded_look_back_proves_the_period() {
    let guess = with_rules(TAKE_1_3_4, &format!("guess RULES {AMPLE}"));
    assert_eq!((&guess["evidence"], &guess["pattern"]), (&json!("proved"), &json!("period 7")));
    assert_eq!(python(&guess, "[f(7 * 10**17 + r) for r in range(7)]"), "[0, 1, 0, 1, 2, 3, 2]");
}

#[test]
fn a_code_has_its_proved_period() {
    let guess = answer("guess 0.77");
    assert_eq!((&guess["evidence"], &guess["pattern"]), (&json!("proved"), &json!("period 12 from 71")));
    assert_eq!(python(&guess, "f(70), f(82), f(12 * 10**16 + 3)"), "6 2 8");
}

#[test]
fn digits_primes_parameters_and_lists_are_found() {
    assert_eq!(guessed(HALF, "f(10**18), f(2**59 - 1)"), "500000000000000000 0");
    assert_eq!(guessed(DIVISORS, "f(10**18), f(999999999999999989)"), "36 1");
    assert_eq!(guessed(BASH, "f(10**18, 10**9 - 1), f(10**18, 6)"), "0 1");
    assert_eq!(guessed(NIM, "f((2**59, 2**59 + 5, 1))"), "4");
}

#[test]
fn a_formula_is_a_conjecture_that_says_how_far_it_was_tested() {
    let guess = with_rules(HALF, &format!("guess RULES {AMPLE}"));
    assert_eq!(guess["evidence"], "conjectured");
    assert!(guess["tests"]["held_out"].as_u64() > guess["tests"]["fitted"].as_u64(), "{guess}");
}

#[test]
fn a_feature_is_built_on_and_exported_with_its_function() {
    let rules = "def ones(text):\n    return text.count('xo') + text.count('ox')\n\
        def examples(size):\n    return ['xo' * a + 'o' * (size - a) + 'x' * b for a in range(size) for b in (0, 1)]\n\
        def start(text):\n    return ones(text)\ndef moves(n):\n    return [n - t for t in (1, 2) if t <= n]\n";
    let guess = with_rules(rules, &format!("guess RULES --feature 'ones(text)' {AMPLE}"));
    assert_eq!(python(&guess, "f('xxoox' * 4), f('xo')"), "2 1");
    assert_refused("guess examples/stripes.py --feature 'nothing + 1'", 2, "nothing");
}

#[test]
fn a_pattern_that_breaks_far_past_the_table_is_not_found() {
    for change in ["n.bit_length() > 40", "n == 123456789012", "n == 3e9", "n==7*10**11+5"] {
        let rules = format!("def moves(n):\n    return [n - t for t in ((3,) if {change} else (1, 2)) if t <= n]\n");
        assert_eq!(with_rules(&rules, "guess RULES --time 2")["found"], false, "{change}");
    }
}

#[test]
fn the_evidence_names_a_constant_that_no_test_reached() {
    let rules = "def start(n):\n    return n, 0\ndef moves(n, last):\n    \
        return [(n - t, t) for t in range(1, 4 if n < 10**9 else 5) if last != t <= n]\n";
    let guess = with_rules(rules, &format!("guess RULES {AMPLE}"));
    assert!(guess["grounds"].as_str().unwrap().contains("1,000,000,000, which no test reached"), "{guess}");
}

#[test]
fn rules_may_fail_at_zero_but_nowhere_else() {
    let scratch = Scratch::new();
    let guess = with_rules(
        "def moves(n, k):\n    return [(n - t, k) for t in range(1, min(n, k * k // k) + 1)]\n",
        &format!("guess RULES {AMPLE}"),
    );
    assert!(guess["found"] == true && guess["warnings"][0].as_str().unwrap().contains("ZeroDivision"), "{guess}");
    let late = scratch.file("late.py", "def moves(n):\n    return [n - 1 + 0 // (n - 37)] if n else []\n");
    assert_refused(&format!("guess {late} {AMPLE}"), 2, "ZeroDivision");
}

#[test]
fn running_out_of_time_is_an_answer() {
    let guess = answer("guess 0.6 --time 0.01");
    assert_eq!((&guess["found"], &guess["formula"]), (&json!(false), &Value::Null));
    assert!(guess["stopped"].as_str().unwrap().contains("time limit"));
}

#[test]
fn solve_uses_a_pattern_past_the_reach_of_search_and_finds_moves() {
    let solution = with_rules(BASH, &format!("solve RULES 10**18,10**12 --method pattern {AMPLE}"));
    assert_eq!((&solution["evidence"], &solution["grundy"]), (&json!("conjectured"), &json!(999_999_000_001_u64)));
    assert_eq!(solution["winning_moves"][0]["to"], json!([[999_999_000_000_999_999_u64, 1_000_000_000_000_u64]]));
}

#[test]
fn solve_by_pattern_agrees_with_search() {
    for (rules, inputs) in [(TAKE_1_3_4, "100 53 8"), (HALF, "90 41"), (DIVISORS, "360"), (NIM, "'(3,9,12)'")] {
        let [search, pattern] =
            ["search", "pattern"].map(|how| with_rules(rules, &format!("solve RULES {inputs} --method {how} {AMPLE}")));
        for key in ["outcome", "grundy", "winning_moves", "winning_moves_complete"] {
            assert_eq!(search[key], pattern[key], "{key} of {inputs}");
        }
    }
}

#[test]
fn count_by_pattern_agrees_with_search() {
    let cases = [
        (TAKE_1_3_4, "--from 5 --to 5000 --heaps 3"),
        (DIVISORS, "--to 3000 --heaps 4 --unordered"),
        (HALF, "--to 500 --sum n"),
        (BASH, "--to 40,9"),
    ];
    for (rules, range) in cases {
        let [search, pattern] =
            ["search", "pattern"].map(|how| with_rules(rules, &format!("count RULES {range} --method {how} {AMPLE}")));
        assert_ne!(pattern["evidence"], "searched");
        for key in ["wins", "losses", "sum"] {
            assert_eq!(search[key], pattern[key], "{key} of {range}");
        }
    }
}

#[test]
fn count_reaches_huge_ranges() {
    let losses = |rules| {
        with_rules(rules, &format!("count RULES --from 1 --to 7*10**17 --method pattern {AMPLE}"))["losses"].clone()
    };
    assert_eq!([losses(TAKE_1_3_4), losses(HALF)], [json!(200_000_000_000_000_000_u64), json!(59)]);
}

#[test]
fn sequences_are_read_as_people_save_them() {
    let term = |n: usize| 1000 * n.trailing_zeros();
    let lines = |line: &dyn Fn(usize) -> String| (1..=64).map(line).collect::<String>();
    let b_file = lines(&|n| format!("{n} {}\n", term(n)));
    let wanted = from_stdin(&b_file, &[]).stdout;
    assert!(wanted.starts_with("Found"), "{wanted}");
    let indexed = [
        format!("# A000000\n\n{b_file}\n\n"),
        format!("\u{feff}n,value\r\n{}", lines(&|n| format!("{n},{}\r\n", term(n)))),
        format!("Heaps of 2024\n;;\nN;Wert;\n{}", lines(&|n| format!("{n}; {};\n;;\n", term(n)))),
        format!("n,grundy,Remarks\n{}", lines(&|n| format!("{n},{},checked twice\n", term(n)))),
        format!("label\tn\tgrundy\n{}", lines(&|n| format!("row\t{n}\t{}.0\n", term(n)))),
        lines(&|n| format!("\"{}\",\"{}\"\n", 65 - n, term(65 - n).to_string().replace("000", ",000"))),
        format!("n{}\ng{}", lines(&|n| format!(",{n}")), lines(&|n| format!(",{}", term(n)))),
    ];
    for text in indexed {
        assert_eq!(from_stdin(&text, &[]).stdout, wanted, "{text}");
    }
    let wrapped = lines(&|n| format!("{},{}", term(n), if n % 10 == 0 { "\n" } else { " " }));
    for text in [lines(&|n| format!("{}\n", term(n))), lines(&|n| format!("{} ", term(n))), format!("[{wrapped} ...]")]
    {
        assert_eq!(from_stdin(&text, &["--offset", "1"]).stdout, wanted, "{text}");
    }
    let scratch = Scratch::new();
    let utf16: Vec<u8> = format!("\u{feff}{b_file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(grundy(&format!("guess {}", scratch.file("b000000.txt", utf16))).stdout, wanted);
}

#[test]
fn a_bad_sequence_is_refused_with_its_place() {
    let cases = [
        ("", "no sequence"),
        ("0 1\n1 2\n2 x\n3 4\n4 5\n", "input:3:1"),
        ("0 1\n1 2.5\n2 3\n3 4\n", "2.5"),
        ("0;1\n1;1.000\n2;3\n", "thousands"),
        ("n,g\n0,1\n1,2\n1,3\n2,4\n", "two different terms"),
        ("0,1,5\n1,2,6\n2,2,7\n3,1,8\n", "--column"),
        ("0 1\n1 2\n999999999999 3\n", "span"),
    ];
    for (text, words) in cases {
        let run = from_stdin(text, &[]);
        assert!(run.status == 2 && run.stderr.contains(words), "{text}: {run:?}");
    }
}

#[test]
fn without_a_pattern_the_report_shows_what_is_known() {
    let run = from_stdin("3,1,4,1,5,9,2,6,5,3,5,8,9,7,9,3,2,3,8,4,6,2,6,4,3,3,8,3,2,7,9,5,0,2,8", &[]);
    for words in ["No pattern", "Largest value: 9, first at 5", "Losing (1): 32", "oeis.org: 3,1,4,1,5,9"] {
        assert!(run.status == 0 && run.stdout.contains(words), "{run:?}");
    }
}

#[test]
fn exported_python_has_all_that_its_features_need() {
    let rules = "W = [0] * 10\nfor d in range(10):\n    W[d] = d * d % 7\n\
        def f(n):\n    return sum(W[int(c)] for c in str(n))\n\
        def start(n):\n    return f(n)\ndef moves(h):\n    return [h - k for k in (1, 2) if k <= h]\n";
    let guess = with_rules(rules, &format!("guess RULES --feature 'f(n)' {AMPLE}"));
    assert_eq!(python(&guess, "f(3), f(22222), f(123)"), "2 2 1");
}

#[test]
fn a_pattern_covers_a_default_that_is_typed() {
    let rules = "def moves(n, m=3):\n    return [(n - k, m) for k in range(1, min(n, m) + 1)]\n";
    assert_eq!(with_rules(rules, &format!("solve RULES 10**18,3 --method pattern {AMPLE}"))["outcome"], "P");
}

#[test]
fn a_recurrence_over_a_tree_is_found_from_tidy_examples_and_takes_any_numbering() {
    let rules = "from itertools import product\ndef examples(size):\n    \
        for parents in product(*map(range, range(1, size))):\n        for at in range(size):\n            \
        yield tuple((p, v) for v, p in enumerate(parents, 1)), at\n\
        def moves(edges, at):\n    rest = [edge for edge in edges if at not in edge]\n    \
        return [(rest, sum(edge) - at) for edge in edges if at in edge]\n";
    let calls = "f([(v + 1, v) for v in range(99999)], 0), f(((3, 1), (0, 2), (3, 0)), 3)";
    assert_eq!(guessed(rules, calls), "1 2");
}

/// The one winning move that a pattern finds in a long input, with the input's value.
fn move_in_long(rules: &str, input: &Value) -> (Value, Value) {
    let scratch = Scratch::new();
    let file = scratch.file("input.txt", input.to_string());
    let solution = with_rules(rules, &format!("solve RULES --input {file} --method pattern {AMPLE}"));
    (solution["winning_moves"][0]["to"][0].clone(), solution["grundy"].clone())
}

#[test]
fn a_pattern_finds_the_branch_to_cut_in_a_large_tree() {
    const PRUNING: &str = "from itertools import product\ndef examples(size):\n    \
        for parents in product(*map(range, range(1, size + 1))):\n        \
        yield tuple(zip(parents, range(1, size + 1)))\n\
        def moves(edges):\n    for cut in edges:\n        attached, kept = {0}, []\n        \
        for edge in edges:\n            if edge[0] in attached and edge != cut:\n                \
        attached.add(edge[1])\n                kept.append(edge)\n        yield kept\n";
    const VERTICES: usize = 5000;
    let value = |edges: &[(usize, usize)]| {
        let mut values = vec![0_u64; VERTICES];
        edges.iter().rev().for_each(|&(parent, child)| values[parent] ^= values[child] + 1);
        values[0]
    };
    let mut random = fastrand::Rng::with_seed(1);
    let edges = Vec::from_iter((1..VERTICES).map(|child| (random.usize(child.saturating_sub(30)..child), child)));
    let (to, grundy) = move_in_long(PRUNING, &json!(edges));
    let kept: Vec<(usize, usize)> = serde_json::from_value(to).unwrap();
    assert_eq!((grundy, value(&kept)), (json!(value(&edges)), 0));
    let mut fallen = vec![edges.iter().zip(&kept).find(|(old, new)| old != new).unwrap().0.1];
    let mut stays = |&&(parent, child): &&(usize, usize)| {
        fallen.extend(fallen.contains(&parent).then_some(child));
        !fallen.contains(&child)
    };
    assert_eq!(kept, Vec::from_iter(edges.iter().filter(&mut stays).copied()));
}

#[test]
fn a_pattern_finds_the_item_to_lower_in_a_long_list() {
    const HALVES: &str = "def moves(heaps: tuple[int, ...]):\n    limits = [heap // 2 for heap in heaps]\n    \
        for i in range(len(heaps)):\n        for take in range(1, limits[i] + 1):\n            \
        yield heaps[:i] + (heaps[i] - take,) + heaps[i + 1:]\n";
    let total = |heaps: &[u64]| heaps.iter().fold(0, |total, heap| total ^ heap >> (heap.trailing_ones() + 1));
    let mut random = fastrand::Rng::with_seed(2);
    let heaps = Vec::from_iter((0..5000).map(|_| random.u64(..1 << 40)));
    let (to, grundy) = move_in_long(HALVES, &json!(heaps));
    let after: Vec<u64> = serde_json::from_value(to).unwrap();
    assert_eq!((grundy, total(&after), after.len()), (json!(total(&heaps)), 0, heaps.len()));
    let changes = Vec::from_iter(heaps.iter().zip(&after).filter(|(old, new)| old != new));
    assert!(matches!(changes[..], [(old, new)] if new < old && old - new <= old / 2), "{changes:?}");
}

#[test]
fn no_move_comes_from_a_loop_whose_skipped_turns_matter() {
    // Nim, but an option that is made without the earlier turns lacks the heaps before it.
    const GATHERING: &str = "def moves(heaps: tuple[int, ...]):\n    before = []\n    \
        for i in range(len(heaps)):\n        for rest in range(heaps[i]):\n            \
        yield (*before, rest, *heaps[i + 1:])\n        before.append(heaps[i])\n";
    let mut heaps = vec![1_u64 << 40; 4000];
    heaps.extend([0, 0, 1 << 41]);
    heaps[..2].fill(0);
    let (to, grundy) = move_in_long(GATHERING, &json!(heaps));
    heaps[4002] = 0;
    assert!(grundy == json!(1_u64 << 41) && (to.is_null() || to == json!(heaps)));
}

#[test]
fn a_pattern_values_the_graph_on_the_vertices_that_are_left() {
    const SHRINKING: &str = "from grundy import Tree\ndef start(edges: Tree):\n    \
        return edges, frozenset(range(len(edges) + 1))\n\
        def moves(edges, left):\n    near = [[u + v - x for u, v in edges if x in (u, v) and u + v - x in left] \
        for x in range(len(edges) + 1)]\n    for root in left:\n        \
        yield edges, frozenset(x for x in left if len(near[x]) > (x != root))\n";
    let question = "solve RULES '((0,1),(1,2),(2,3),(1,4))'";
    let [search, pattern] =
        ["search", "pattern"].map(|how| with_rules(SHRINKING, &format!("{question} --method {how}")));
    assert_eq!((&pattern["evidence"], &pattern["outcome"]), (&json!("conjectured"), &json!("N")));
    assert_eq!(search["winning_moves"], pattern["winning_moves"]);
}

#[test]
fn no_move_comes_from_a_loop_that_remembers_its_turns() {
    // Nim, but of equal large heaps only the last may be moved in. Small inputs don't show that.
    const LAST: &str = "def moves(heaps: tuple[int, ...]):\n    tried = set()\n    \
        for i in reversed(range(len(heaps))):\n        if heaps[i] > 99 and heaps[i] in tried:\n            continue\n        \
        tried.add(heaps[i])\n        for rest in range(heaps[i]):\n            \
        yield heaps[:i] + (rest,) + heaps[i + 1:]\n";
    let mut heaps = vec![1_u64 << 40; 4001];
    let (to, grundy) = move_in_long(LAST, &json!(heaps));
    heaps[4000] = 0;
    assert!(grundy == json!(1_u64 << 40) && (to.is_null() || to == json!(heaps)));
}
