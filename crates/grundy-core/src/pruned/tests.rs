//! Holds the pruned search to the full mex on random games, with any threads and a tiny table.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use super::lister::Lister;
use super::root::solve_by;
use super::rules::solve_tuned;
use super::search::{Patience, Search, Tuning};
use super::*;
use crate::{Budget, Opener, Options, Result, Rules, WinningMove, key, opener_of};
use crate::{ErrorKind, Flow, Key, Literal, Moves, Nimber, Outcome, Question, Ruleset, Side, Solution, Solver};

#[derive(Clone)]
enum To {
    Sum(Vec<u32>),
    Win,
    Draw,
}

/// A game as a list of each position's options.
#[derive(Clone)]
struct Listed(Arc<Vec<Vec<To>>>);

impl Listed {
    /// Options lead to earlier positions, except for about `oddities` in a thousand.
    fn random(random: &mut Rng, size: u32, width: u32, oddities: u32) -> Self {
        let mut options = |from: u32| {
            let count = if from == 0 { 0 } else { random.u32(..=width) };
            let mut option = || match (random.u32(..1000) < oddities, random.u32(..3)) {
                (true, 0) => To::Win,
                (true, 1) => To::Draw,
                (true, _) => To::Sum(vec![random.u32(..size)]),
                // Repeating sums could grow without end.
                (false, _) if oddities > 0 => To::Sum(vec![random.u32(..from)]),
                (false, 0) => To::Sum(vec![random.u32(..from); random.usize(..4)]),
                (false, extra) => To::Sum((0..extra).map(|_| random.u32(..from)).collect()),
            };
            (0..count).map(|_| option()).collect()
        };
        Self(Arc::new((0..size).map(&mut options).collect()))
    }

    fn sums(&self, from: u32) -> impl Iterator<Item = &Vec<u32>> {
        self.0[from as usize].iter().filter_map(|to| if let To::Sum(parts) = to { Some(parts) } else { None })
    }

    fn values(&self) -> Vec<Nimber> {
        let mut values: Vec<Nimber> = Vec::new();
        for from in 0..self.0.len() as u32 {
            values.push(Nimber::mex(self.sums(from).map(|parts| parts.iter().map(|&at| values[at as usize]).sum())));
        }
        values
    }
}

impl Ruleset for Listed {
    type Position = u32;

    fn options(&self, from: &u32, _: Side, moves: &mut Moves<u32>) -> Flow {
        self.0[*from as usize].iter().try_for_each(|to| match to {
            To::Sum(parts) => moves.to_sum(parts),
            To::Win => moves.win(),
            To::Draw => moves.draw(),
        })
    }
}

/// Keys of several lengths, some of which differ only in length.
fn long_key(position: u32) -> Key {
    Key::from_elem((position / 3).into(), 1 + position as usize % 3)
}

fn position_of(key: &[u64]) -> u32 {
    key[0] as u32 * 3 + key.len() as u32 - 1
}

impl Rules for Listed {
    fn is_finite(&self) -> bool {
        true
    }

    fn expand(&mut self, key: &[u64], _: Side, options: &mut Options, _: &Budget) -> Flow {
        let keys = |parts: &Vec<u32>| Vec::from_iter(parts.iter().map(|&part| long_key(part)));
        self.sums(position_of(key)).try_for_each(|parts| options.push_keys(&keys(parts)))
    }

    fn weight(&mut self, key: &[u64], _: &Budget) -> Result<u32> {
        Ok(position_of(key))
    }

    fn opener(&self) -> Option<Opener> {
        let game = self.clone();
        Some(Arc::new(move |_| Ok(Box::new(game.clone()))))
    }
}

/// Other threads join at once.
fn eager(table_bytes: usize) -> Tuning {
    Tuning { table_bytes, solo_work: 0, question_work: 0 }
}

fn threads(count: usize) -> Budget {
    Budget::new(None, None, Some(count))
}

fn solve_finite(
    game: &Listed,
    start: &[u32],
    question: &Question,
    tuning: Tuning,
    budget: &Budget,
) -> Result<Solution> {
    let sum = |parts: &[u32]| Sum { parts: parts.iter().map(|&part| long_key(part)).collect(), heap: 0 };
    let piece = |&from: &u32| Piece {
        label: from.into(),
        position: sum(&[from]),
        options: game.sums(from).map(|parts| sum(parts)).collect(),
    };
    let pieces: Vec<Piece> = start.iter().map(piece).collect();
    let name = |part: usize, option: usize| WinningMove::new(part, vec![option.into()]);
    let mut game: Box<dyn Rules> = Box::new(game.clone());
    let memory = super::Memory::new(tuning.table_bytes, budget)?;
    let search = Search::new(Lister::new(&mut game, budget), &memory, tuning, Patience::Unlimited, budget);
    Ok(solve_by(search, &pieces, &name, question)?.expect("a finite game suits the search"))
}

fn solve_as_rules(game: &Listed, start: &[u32], tuning: Tuning, budget: &Budget) -> Option<Solution> {
    let rules = &mut opener_of(game.clone())(budget).unwrap();
    let parts: Vec<Key> = start.iter().map(|&part| key::pack(&part.into())).collect();
    let question = Question { all_moves: true, ..Question::default() };
    solve_tuned(rules, &parts, &question, (tuning, Patience::Unlimited), &mut None, budget).unwrap()
}

fn solve_in_full(game: &Listed, start: &[u32], budget: &Budget) -> Solution {
    let inputs = start.iter().map(|&part| Literal::from(part)).collect();
    let question = Question { inputs, all_moves: true, ..Question::default() };
    Solver::new(opener_of(game.clone())(budget).unwrap(), budget).solve(&question).unwrap()
}

#[test]
fn values_and_moves_match_the_mex_for_any_threads_and_table() {
    let mut random = Rng::with_seed(1);
    for round in 0..240 {
        // Wide games have values past those that are tracked one by one. A tiny table needs a small game.
        let (size, width, table_bytes) =
            [(14, 5, 0), (60, 8, 1500), (400, 16, 12_000), (3000, 12, 1 << 20), (200, 400, 1 << 20)][round % 5];
        let game = Listed::random(&mut random, size, width, 0);
        let values = game.values();
        let start: Vec<u32> = (0..random.u32(1..4)).map(|_| size - 1 - random.u32(..3)).collect();
        let total: Nimber = start.iter().map(|&at| values[at as usize]).sum();
        let mut winning = Vec::new();
        for (part, &from) in start.iter().enumerate() {
            for (option, parts) in game.sums(from).enumerate() {
                if parts.iter().map(|&at| values[at as usize]).sum::<Nimber>() == total + values[from as usize] {
                    winning.push(WinningMove::new(part, vec![option.into()]));
                }
            }
        }
        let question = Question { all_moves: round % 2 == 0, outcome_only: round % 3 == 0, ..Question::default() };
        let [alone, together] = [1, random.usize(2..5)]
            .map(|count| solve_finite(&game, &start, &question, eager(table_bytes), &threads(count)).unwrap());
        assert_eq!(alone, together, "round {round}");
        assert_eq!(alone.outcome, total.outcome(), "round {round}");
        assert_eq!(alone.grundy, (!question.outcome_only).then(|| total.0.into()), "round {round}");
        assert_eq!(alone.winning_moves.is_empty(), winning.is_empty(), "round {round}");
        assert!(alone.winning_moves.iter().all(|found| winning.contains(found)), "round {round}");
        if question.all_moves {
            assert_eq!(alone.winning_moves, winning, "round {round}");
        }
    }
}

#[test]
fn rules_get_the_answer_of_the_full_search() {
    let mut random = Rng::with_seed(2);
    for round in 0..60 {
        let game = Listed::random(&mut random, 300, 14, 0);
        let budget = threads(1 + round % 3);
        let start = [299, random.u32(..300)];
        assert_eq!(solve_as_rules(&game, &start, eager(10_000), &budget), Some(solve_in_full(&game, &start, &budget)));
    }
}

#[test]
fn cycles_wins_and_draws_are_handed_back_or_do_not_matter() {
    let mut random = Rng::with_seed(3);
    let (budget, mut answered) = (threads(1), 0);
    for _ in 0..600 {
        let game = Listed::random(&mut random, 24, 4, 60);
        let start = [[23].as_slice(), &[23, 23], &[23, 22]][random.usize(..3)];
        let Some(pruned) = solve_as_rules(&game, start, eager(1 << 16), &budget) else { continue };
        let full = solve_in_full(&game, start, &budget);
        let moves = |solution: &Solution| -> BTreeSet<_> {
            solution.winning_moves.iter().map(|found| (found.part, found.to.to_string())).collect()
        };
        assert_eq!((pruned.outcome, moves(&pruned)), (full.outcome, moves(&full)));
        assert!(full.grundy.is_none() || full.grundy == pruned.grundy);
        answered += 1;
    }
    assert!((100..500).contains(&answered), "{answered} answered");
}

#[test]
fn equal_parts_of_unknown_rules_do_not_cancel_unseen() {
    for odd in [To::Win, To::Draw, To::Sum(vec![0])] {
        let game = Listed(Arc::new(vec![vec![odd], vec![To::Sum(vec![0, 0])]]));
        assert_eq!(solve_as_rules(&game, &[1], eager(1 << 16), &threads(1)), None);
    }
}

#[test]
fn a_stopped_search_says_what_it_established() {
    /// Position 2 moves to 0 or to 1, and listing the options of 1 runs out of time.
    struct Slow;
    impl Ruleset for Slow {
        type Position = u32;
        fn options(&self, from: &u32, _: Side, moves: &mut Moves<u32>) -> Flow {
            match from {
                0 => Ok(()),
                1 => Err(Error::new(ErrorKind::Time, "out of time")),
                _ => moves.to(1).and_then(|()| moves.to(0)),
            }
        }
    }
    let budget = threads(1);
    let rules = &mut opener_of(Slow)(&budget).unwrap();
    let error = solve_rules(rules, &[key::pack(&2.into())], &Question::default(), &mut None, &budget).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Time);
    let notes = ["the first player wins", "a winning move: to 0", "the Grundy value is at least 1"];
    assert_eq!(error.notes(), notes.map(|note| format!("established: {note}")));
}

#[test]
fn a_long_finite_game_needs_no_call_stack() {
    let line = (0..200_000).map(|from: u32| from.checked_sub(1).map(|to| To::Sum(vec![to])).into_iter().collect());
    let game = Listed(Arc::new(line.collect()));
    let solution = solve_finite(&game, &[199_999], &Question::default(), eager(1 << 26), &threads(2)).unwrap();
    assert_eq!((solution.outcome, solution.grundy), (Outcome::Next, Some(1u32.into())));
}
