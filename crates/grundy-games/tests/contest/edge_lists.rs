use grundy_core::{Result, Source};
use grundy_games::{read_edge_list, read_graph_input};

fn read(text: &str) -> Result<String> {
    read_edge_list(&Source::new("edges.txt", text)).map(|edges| edges.to_string())
}

const NUMBERED: [&str; 16] = [
    "To,From\n2,1\n3,2\n4,2\n",
    "id,Source,Target,Type\n7,1,2,Directed\n8,2,3,Directed\n9,2,4,Directed\n",
    "Roads from here to there\n1 2\n2 3\n2 4\n",
    "1E+00,2\n2.0E+00,3\n2,4e+0\n",
    "1 2\n2 3\n2 4\n",
    "  1\t2\n\n2\t3\t\n2\t4",
    "from,to\n1,2\n,\n2,3\n2,4\n",
    "sep=;\nMy tree, saved in 2024;\n\n\"a\";\"b\"\n\"1\";\"2\"\n2;3;\n2;4\n",
    "# a comment\n% another\n1 2 // the first\n2 3\n2 4 # the last\n",
    "4\n1 2\n2 3\n2 4\n",
    "1 -> 2\n2->3\n2 -- 4\n",
    "1-2\n2-3\n2-4\n",
    "1.0,2.0\n2.0,3.0\n02,04\n",
    "[(1, 2), (2, 3),\n (2, 4)]\n",
    "(1, 2)\n(2, 3)\n(2, 4)\n",
    "from to\n1\u{a0}2\n2\u{3000}3\n2，4\n",
];

#[test]
fn every_layout_gives_the_same_edges() {
    for text in NUMBERED {
        assert_eq!(read(text).unwrap(), "((1, 2), (2, 3), (2, 4))", "{text}");
    }
    assert_eq!(read("Flights\nSource,Target\nNew York,Winston-Salem\n").unwrap(), "(('New York', 'Winston-Salem'),)");
    assert_eq!(read("u v\nv w\n").unwrap(), "(('u', 'v'), ('v', 'w'))");
    assert_eq!(read("child parent\nb a\n").unwrap(), "(('a', 'b'),)");
    assert_eq!(read("1,2\n").unwrap(), "((1, 2),)");
    assert_eq!(read("from to\n3 1\n1 2\n").unwrap(), "((3, 1), (1, 2))");
}

#[test]
fn doubtful_lines_are_refused() {
    for (text, line, cause) in [
        ("3 2\n1 2\n2 3\n", 1, "numbers of vertices and edges"),
        ("9\n1 2\n2 3\n", 1, "lone number"),
        ("1 2\n2\n", 2, "1 field"),
        ("1 2 5\n2 3 7\n", 1, "3 fields"),
        ("1 2 red\n2 3\n", 1, "3 fields"),
        ("1 2\n2 three\n", 2, "`three`"),
        ("a b c\nb c d\n", 1, "3 fields"),
        ("from,to\n#N/A,2\n2,3\n", 2, "spreadsheet error"),
        ("from,to,weight\n1,2,5\n,3,7\n", 3, "header has 3 columns"),
        ("1 x\n2 3\n", 1, "`x`"),
        ("a b\nb c d\n", 2, "3 fields"),
    ] {
        let error = read(text).unwrap_err();
        assert_eq!(error.location().unwrap().line, line, "{error}");
        assert!(error.message().contains(cause), "{error}");
    }
    assert!(read("# nothing\n").unwrap_err().message().contains("no edge"));
}

#[test]
fn typed_edges_and_names_are_read() {
    for (typed, meant) in [
        ("1-2, 2-3", "((1, 2), (2, 3))"),
        ("a->b", "(('a', 'b'),)"),
        ("((1,2),(2,3))", "((1, 2), (2, 3))"),
        ("AAB", "'AAB'"),
        ("a,b", "('a', 'b')"),
        ("7", "7"),
    ] {
        assert_eq!(read_graph_input(&Source::new("input", typed)).unwrap().to_string(), meant);
    }
}

#[test]
fn mutated_lists_give_pairs_or_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    for text in NUMBERED.into_iter().cycle().take(10_000) {
        let source = Source::new("edges.txt", &crate::mutated(text, &mut random));
        drop(read_graph_input(&source));
        if let Ok(edges) = read_edge_list(&source) {
            assert!(edges.items().unwrap().iter().all(|edge| edge.items().unwrap().len() == 2), "{}", source.text());
        }
    }
}
