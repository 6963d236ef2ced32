//! Holds the solvers to a plain mex over whole positions, on random boards and graphs.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use grundy_core::{Budget, Literal, Outcome, Question, Solution, Source};

use super::{chomp, cram, node_kayles};
use crate::Entry;

type Cell = (usize, usize);

/// A move in a game on at most 32 things.
struct Removal {
    input: usize,
    words: String,
    needs: u32,
    takes: u32,
}

/// The Grundy value, where a position without moves is worth `terminal`.
fn value(moves: &[Removal], left: u32, terminal: u32, known: &mut HashMap<u32, u32>) -> u32 {
    if let Some(&value) = known.get(&left) {
        return value;
    }
    let open = moves.iter().filter(|removal| left & removal.needs == removal.needs);
    let seen = open.fold(0u64, |seen, removal| seen | 1 << value(moves, left & !removal.takes, terminal, known));
    *known.entry(left).or_insert(if seen == 0 { terminal } else { seen.trailing_ones() })
}

fn ask(entry: &Entry, question: &Question, threads: usize) -> Option<Solution> {
    entry.solve.unwrap()(question, &[], &Budget::new(None, None, Some(threads))).unwrap()
}

fn compare(entry: &Entry, inputs: Vec<Literal>, moves: &[Removal], random: &mut Rng) {
    let (misere, outcome_only) = (random.u8(..3) == 0, random.u8(..4) == 0);
    let question = Question { inputs, misere, outcome_only, all_moves: true, ..Question::default() };
    let Some(solution) = ask(entry, &question, random.usize(1..3)) else {
        return assert!(entry.name == "chomp" && misere && question.inputs.len() > 1);
    };
    let mut known = HashMap::new();
    let mut after = |takes: u32| value(moves, !takes, misere.into(), &mut known);
    assert_eq!(solution.outcome, Outcome::for_mover(after(0) != 0), "{question:?}");
    if !misere && !outcome_only {
        assert_eq!(solution.grundy, Some(after(0).into()), "{question:?}");
    }
    let mut distinct = BTreeSet::new();
    let winning = moves.iter().filter(|removal| after(removal.takes) == 0 && distinct.insert(removal.takes));
    let expected: BTreeSet<_> = winning.map(|removal| (removal.input, removal.words.clone())).collect();
    let found = solution.winning_moves.iter().map(|found| (found.part, found.description.clone().unwrap()));
    assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{question:?}");
    assert!(solution.winning_moves_complete && solution.winning_moves.len() == expected.len());
}

fn picture(cells: &BTreeSet<Cell>, rows: usize, columns: usize) -> Literal {
    let row =
        |row| (0..columns).map(|column| if cells.contains(&(row, column)) { '.' } else { '#' }).collect::<String>();
    (0..rows).map(row).collect::<Vec<_>>().join("|").into()
}

/// Scattered cells, cells with a centre of symmetry, or a thin walk that needs a large box.
fn random_cells(random: &mut Rng, count: usize) -> BTreeSet<Cell> {
    let (kind, rows, columns) = (random.u8(..3), random.usize(1..6), random.usize(1..7));
    let mut at = (0, 0);
    let next = |_| {
        let cell = (random.usize(..rows), random.usize(..columns));
        at = if random.bool() { (at.0 + 1, at.1) } else { (at.0, at.1 + 1) };
        match kind {
            0 => [cell, (random.usize(..rows), random.usize(..columns))],
            1 => [cell, (rows - 1 - cell.0, columns - 1 - cell.1)],
            _ => [at, at],
        }
    };
    (0..count).flat_map(next).fold(BTreeSet::new(), |mut cells, cell| {
        if cells.len() < count {
            cells.insert(cell);
        }
        cells
    })
}

/// The cells of all the boards, each with its input and its bit.
fn number(boards: &[BTreeSet<Cell>]) -> Vec<(usize, Cell, u32)> {
    let cells = boards.iter().enumerate().flat_map(|(input, cells)| cells.iter().map(move |&cell| (input, cell)));
    cells.enumerate().map(|(bit, (input, cell))| (input, cell, 1 << bit)).collect()
}

#[test]
fn cram_matches_the_mex() {
    let mut random = Rng::with_seed(1);
    for round in 0..300 {
        let counts = [[18].as_slice(), &[12, 6], &[14]][round % 3];
        let boards: Vec<_> = counts.iter().map(|&count| random_cells(&mut random, count)).collect();
        let (cells, mut moves) = (number(&boards), Vec::new());
        for &(input, (row, column), bit) in &cells {
            for &(_, other, other_bit) in cells.iter().filter(|other| other.0 == input) {
                if [(row + 1, column), (row, column + 1)].contains(&other) {
                    let words = format!("cover ({row}, {column}) and {other:?}");
                    moves.push(Removal { input, words, needs: bit | other_bit, takes: bit | other_bit });
                }
            }
        }
        compare(&cram::ENTRY, boards.iter().map(|cells| picture(cells, 20, 20)).collect(), &moves, &mut random);
    }
}

#[test]
fn cram_is_the_same_in_boxes_of_any_number_of_words() {
    let value = |sizes: &[[u8; 2]]| {
        let inputs = sizes.iter().map(|&size| Literal::tuple(size)).collect();
        ask(&cram::ENTRY, &Question { inputs, ..Question::default() }, 1).unwrap().grundy
    };
    for side in [8, 10, 12, 24] {
        assert_eq!(value(&[[3, 4], [side, side], [1, 17]]), value(&[[3, 4], [1, 17]]));
    }
}

#[test]
fn chomp_matches_the_mex() {
    let mut random = Rng::with_seed(2);
    for round in 0..300 {
        let mut diagram = |&side: &usize| {
            let corners: Vec<Cell> = (0..3).map(|_| (random.usize(..side), random.usize(..side))).collect();
            let within = |&(rows, columns): &Cell| (0..=rows).flat_map(move |r| (0..=columns).map(move |c| (r, c)));
            corners.iter().flat_map(within).collect()
        };
        let boards: Vec<BTreeSet<Cell>> = [[5].as_slice(), &[4, 3], &[5]][round % 3].iter().map(&mut diagram).collect();
        let cells = number(&boards);
        let bite = |&(input, (top, left), needs): &(usize, Cell, u32)| {
            let eaten =
                cells.iter().filter(|&&(other, (row, column), _)| other == input && row >= top && column >= left);
            Removal { input, words: format!("bite at ({top}, {left})"), needs, takes: eaten.map(|cell| cell.2).sum() }
        };
        let moves: Vec<_> = cells.iter().filter(|cell| cell.1 != (0, 0)).map(bite).collect();
        let (rows, columns) = (random.usize(5..7), random.usize(5..7));
        compare(&chomp::ENTRY, boards.iter().map(|cells| picture(cells, rows, columns)).collect(), &moves, &mut random);
    }
}

#[test]
fn node_kayles_matches_the_mex() {
    let mut random = Rng::with_seed(3);
    for _ in 0..300 {
        let size = random.usize(1..18);
        let mut edges: Vec<[usize; 2]> = (0..size).map(|vertex| [vertex, vertex]).collect();
        edges.extend((0..random.usize(..3 * size)).map(|_| [random.usize(..size), random.usize(..size)]));
        let choose = |vertex: usize| {
            let touching = edges.iter().filter(|edge| edge.contains(&vertex)).flatten();
            let takes = touching.fold(0, |takes, other| takes | 1 << other);
            Removal { input: 0, words: format!("choose {vertex}"), needs: 1 << vertex, takes }
        };
        let moves: Vec<_> = (0..size).map(choose).collect();
        compare(&node_kayles::ENTRY, vec![Literal::tuple(edges.into_iter().map(Literal::tuple))], &moves, &mut random);
    }
}

#[test]
fn named_graphs_have_their_edges() {
    let read = |text| node_kayles::ENTRY.read.unwrap()(&Source::new("input", text));
    for (text, edges) in [
        ("path:1", 1),
        ("path:5", 4),
        ("cycle:5", 5),
        ("petersen:5,2", 15),
        ("3x4", 17),
        ("grid:..#|#..", 3),
        ("kings:3", 20),
        ("knights:3x3", 9),
        ("Queens:4", 76),
        ("a-b,b-c", 2),
    ] {
        assert_eq!(read(text).unwrap().items().unwrap().len(), edges, "{text}");
    }
    for (text, says) in [("wheel:5", "not a family"), ("petersen:5,5", "not a family"), ("path:99999", "at most")] {
        assert!(read(text).unwrap_err().message().contains(says), "{text}");
    }
}
