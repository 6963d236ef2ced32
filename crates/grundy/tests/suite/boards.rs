//! Cram, Chomp and Node Kayles, and rule files that get the pruned search.

use crate::program::{Scratch, answer, assert_refused, grundy};

/// Cram as the `impartial-games` project lists it; Node Kayles from OEIS A316632, A316533 and A344227.
#[test]
fn published_values_come_out() {
    for (question, value) in [
        ("cram 4x5", 2),
        ("cram 5x5", 0),
        ("cram 4x7", 3),
        ("node-kayles 3x9", 2),
        ("node-kayles petersen:9,2", 1),
        ("node-kayles queens:7", 2),
    ] {
        assert_eq!(answer(&format!("solve {question}"))["grundy"], value, "{question}");
    }
}

#[test]
fn chomp_values_pass_a_byte() {
    let bar = answer("solve chomp 2x200");
    assert!(bar["grundy"].as_u64() > Some(255));
    assert_eq!(bar["winning_moves"][0]["description"], "bite at (1, 199)");
}

#[test]
fn the_rule_file_of_cram_agrees_with_the_built_in_game() {
    for (rows, columns, flags) in [(3, 7, ""), (4, 5, "--set WIDTH=20"), (3, 5, "--misere"), (2, 7, "--misere")] {
        let file = answer(&format!("solve examples/cram.py {rows},{columns} {flags} --all-moves"));
        let flags = if flags == "--misere" { flags } else { "" };
        let built_in = answer(&format!("solve cram {rows}x{columns} {flags} --all-moves"));
        for key in ["outcome", "grundy", "winning_move_count"] {
            assert_eq!(file[key], built_in[key], "{key} of {rows}x{columns}");
        }
    }
}

#[test]
fn a_small_memory_gives_the_same_answer() {
    assert_eq!(answer("solve cram 4x7 --memory 200K --all-moves"), answer("solve cram 4x7 --threads 1 --all-moves"));
}

#[test]
fn a_stopped_search_says_what_is_certain() {
    let run = grundy("solve cram 9x10 --time 0.5");
    assert_eq!((run.status, run.stdout.as_str()), (3, ""));
    assert!(run.stderr.contains("established: the first player wins"), "{}", run.stderr);
    assert_refused("solve chomp 20x20 --memory 1G", 3, "established: the first player wins");
    assert_refused("solve chomp 60x60", 3, "more positions than any memory holds");
    assert_refused("solve cram 100x100", 2, "at most 4,096 cells");
}

#[test]
fn tables_use_the_fast_solvers() {
    let table = answer("table cram --from 4,4 --to 4,7");
    assert_eq!(table["values"], serde_json::json!([0, 2, 0, 3]));
}

#[test]
fn a_difficulty_must_be_a_natural_number() {
    let rules = "def moves(n):\n    return [n ^ 1 << at for at in range(40) if n >> at & 1]\n\
                 def difficulty(n):\n    return -1\n";
    let scratch = Scratch::new();
    let file = scratch.file("rules.py", rules);
    assert_refused(&format!("solve {file} 2**40-1 --method search"), 2, "`difficulty` must return an integer");
}
