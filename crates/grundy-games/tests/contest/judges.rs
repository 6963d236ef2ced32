use grundy_core::{Budget, ErrorKind, Result, Source};
use grundy_games::CATALOGUE;

/// Each game's name, an input and its output, with `|` for a line break.
const EXAMPLES: &[(&str, &str, &str)] = &[
    ("nim", "2|2|1 1|2|1 0", "No|Yes"),
    ("bash", "3|23 2|4 3|18446744073709551615 18446744073709551615", "first|second|first"),
    ("stripes", "1 5 1|3|1|5|6", "1|1|2"),
    ("splitting", "3|4|1 0 1 5000|3|0 0 1|5|2 0 0 1 0", "0 2 3|1|-1 -1 -1|0|0 1 2|2"),
    ("northcott", "3 6|4 5|1 2|1 2|||3 6|4 5|1 3|1 2", "BAD LUCK!|I WIN!"),
    ("simple-nim", "2|2|4 4|3|1 2 4", "Second player wins.|First player wins."),
    ("fragile-tree", "3 3|1 2|2 3|1 1|1 2|1 3", "First|Second|First"),
    ("clashmas", "2|3|AAB|1 2|2 3|4|ABBA|1 2|2 3|3 4", "Alice|Bob"),
    ("range-take", "3|2 2 3|2 2|2 3 4|5 6|3 1 4|6 7 8", "Alice|Bob|Bob"),
    ("tree-pruning", "2|4|1 2|1 3|1 4|1", "First 3|Second 0"),
    ("largest-heap", "2 4|1 2|2 1 2|2 3 9|1 2|2 1 2", "249561089|0|374341633"),
    ("coloured-dag", "3 2|WWB|1 2|2 3", "6"),
];

fn judge(name: &str, input: &str, budget: &Budget) -> Result<String> {
    let entry = CATALOGUE.iter().find(|entry| entry.name == name).unwrap();
    (entry.judge.as_ref().unwrap().run)(&Source::new("input", &input.replace('|', "\n")), budget)
}

#[test]
fn every_judge_answers_its_example_however_it_is_laid_out() {
    assert_eq!(CATALOGUE.iter().filter(|entry| entry.judge.is_some()).count(), EXAMPLES.len());
    for &(name, input, output) in EXAMPLES {
        let untidy = [
            input.replace('|', " "),
            format!("# a title|{}||\u{1a}", input.replace('|', "  // a remark||").replace(' ', " \t")),
            input.to_lowercase().replace(' ', ","),
            input.replace(' ', ";").replace('|', ";;|"),
            input.replace(' ', "\u{3000}").replace('|', "\u{a0}|"),
        ];
        for input in untidy.iter().map(String::as_str).chain([input]) {
            assert_eq!(judge(name, input, &Budget::default()).unwrap(), output.replace('|', "\n") + "\n", "{input}");
        }
    }
}

#[test]
fn bad_input_names_its_line_and_cause() {
    for (name, input, line, cause) in [
        ("nim", "", 1, "end of the input"),
        ("nim", "2|2|1 1|3|1 2", 5, "end of the input"),
        ("nim", "1|99999999999999|1", 2, "too soon"),
        ("nim", "1|2|1 two", 3, "`two`"),
        ("nim", "1|2|1 2|3", 4, "expected the end"),
        ("nim", "1|2|1 -2", 3, "negative"),
        ("nim", "1|1|18446744073709551616", 3, "2^64"),
        ("nim", "1|2|1,000", 3, "group digits"),
        ("nim", "1|3|5 1,234", 3, "group digits"),
        ("nim", "1|1|３", 3, "type `3`"),
        ("bash", "1|5 0", 2, "at least 1"),
        ("stripes", "1 0 1|1|5", 1, "at least 1"),
        ("stripes", "1 100001 1|1|100001", 1, "at most 100,000"),
        ("northcott", "1 4|2 2", 2, "share a cell"),
        ("northcott", "1 4|2 5", 2, "out of range"),
        ("range-take", "1|1 5 4|9", 2, "at least 5"),
        ("tree-pruning", "1|4|1 2|2 3|3 1", 5, "cycle"),
        ("tree-pruning", "1|3|1 1|2 3", 3, "cycle"),
        ("tree-pruning", "1|3|0 1|1 2", 3, "count from 1"),
        ("fragile-tree", "2 1|1 2|1 3", 3, "out of range"),
        ("clashmas", "1|3|AB|1 2|2 3", 4, "after 2 of them"),
        ("clashmas", "1|2|ABA|1 2", 3, "found 3"),
        ("coloured-dag", "3 3|WWB|1 2|3 2|2 3", 4, "not a DAG"),
        ("largest-heap", "0 1||3 1", 3, "operation"),
    ] {
        let error = judge(name, input, &Budget::default()).unwrap_err();
        assert_eq!((error.kind(), error.location().unwrap().line), (ErrorKind::Input, line), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn mutated_input_is_answered_or_pointed_at() {
    let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::default());
    for &(name, input, _) in EXAMPLES {
        let inputs = std::iter::repeat_with(|| crate::mutated(input, &mut random));
        // A long row of stripes is no mistake, but takes a hunt for a period.
        for input in inputs.filter(|input| name != "stripes" || input.len() < 17).take(2000) {
            if let Err(error) = judge(name, &input, &budget) {
                assert!(error.location().is_some(), "{error}");
            }
        }
    }
}

#[test]
fn a_long_path_needs_no_deep_stack() {
    let n = 100_001;
    let path: String = (1..n).map(|vertex| format!("{vertex} {}|", vertex + 1)).collect();
    let judged = |name, input: String| judge(name, &input, &Budget::default()).unwrap();
    assert_eq!(judged("tree-pruning", format!("1|{n}|{path}")), "First 1\n");
    assert_eq!(judged("clashmas", format!("1|{n}|{}|{path}", "A".repeat(n))), "Alice\n");
    assert_eq!(judged("fragile-tree", format!("{n} 2|{path}1 1|1 2")), "Second\nFirst\n");
}
