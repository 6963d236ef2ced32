//! The engine against an oracle on random games, and `grundy play` through a pipe.

use std::collections::HashMap;
use std::process::Command;
use std::sync::Arc;

use fastrand::Rng;
use grundy::{Budget, Ending, Error, ErrorKind, Flow, Game, Match, Moves, Ruleset, Side};

use crate::program::{PROGRAM, Run, Scratch};

const NODES: usize = 7;

/// Where an edge leads: a node, or one of these.
const WIN: usize = NODES;
const DRAW: usize = NODES + 1;

/// Tokens on a random graph with an edge list for each side.
#[derive(Clone)]
struct Tokens<const PARTISAN: bool> {
    edges: [Vec<Vec<usize>>; 2],
}

impl<const PARTISAN: bool> Ruleset for Tokens<PARTISAN> {
    type Position = usize;
    const PARTISAN: bool = PARTISAN;

    fn options(&self, &node: &usize, mover: Side, moves: &mut Moves<usize>) -> Flow {
        let edges = &self.edges[usize::from(PARTISAN && mover == Side::Right)][node];
        edges.iter().try_for_each(|&to| match to {
            WIN => moves.win(),
            DRAW => moves.draw(),
            _ => moves.to(to),
        })
    }
}

/// The tokens' nodes, and the mover.
type State = (Vec<usize>, Side);

/// The winner of each state that isn't a draw, and the length of best play.
type Oracle = HashMap<State, (Side, u32)>;

impl<const PARTISAN: bool> Tokens<PARTISAN> {
    fn random(random: &mut Rng) -> Self {
        let (repeats, ends) = (random.u8(..3) > 0, random.u8(..4) == 0);
        let mut edges = |node: usize| {
            let count = if node == 0 { 0 } else { random.usize(1..=3) };
            let target = |_| match random.u8(..12) {
                0 if ends => random.usize(WIN..=DRAW),
                1..=4 if repeats => random.usize(..NODES),
                _ => random.usize(..node),
            };
            (0..count).map(target).collect()
        };
        Self { edges: [(); 2].map(|()| (0..NODES).map(&mut edges).collect()) }
    }

    /// Decides the states in order of length, straight from the definition.
    fn oracle(&self, tokens: usize, misere: bool) -> Oracle {
        let placements = (0..NODES.pow(tokens as u32))
            .map(|number| Vec::from_iter((0..tokens as u32).map(|token| number / NODES.pow(token) % NODES)));
        let states: Vec<State> =
            placements.flat_map(|nodes| [(nodes.clone(), Side::Left), (nodes, Side::Right)]).collect();
        let mut oracle = Oracle::new();
        for length in 0.. {
            let decide = |state: &State| Some((state.clone(), (self.winner(&oracle, state, length, misere)?, length)));
            let decided: Vec<_> =
                states.iter().filter(|state| !oracle.contains_key(*state)).filter_map(decide).collect();
            if decided.is_empty() && length > 0 {
                break;
            }
            oracle.extend(decided);
        }
        oracle
    }

    fn winner(&self, oracle: &Oracle, (nodes, mover): &State, length: u32, misere: bool) -> Option<Side> {
        let edges = &self.edges[usize::from(PARTISAN && *mover == Side::Right)];
        let moves = (0..nodes.len()).flat_map(|token| edges[nodes[token]].iter().map(move |&to| (token, to)));
        let winners = Vec::from_iter(moves.map(|(token, to)| {
            let mut after = nodes.clone();
            after[token] = to;
            let ends_it = (to == WIN && length > 0).then_some(*mover);
            ends_it.or(oracle.get(&(after, mover.opponent())).map(|&(winner, _)| winner))
        }));
        if winners.contains(&Some(*mover)) || (winners.is_empty() && misere) {
            return Some(*mover);
        }
        winners.iter().all(Option::is_some).then_some(mover.opponent())
    }
}

/// The winner and the length of best play from where a match stands; `None` for a draw.
fn prospect(oracle: &Oracle, game: &Match) -> Option<(Side, u32)> {
    let nodes = game.position().iter().map(|node| node.to_int().unwrap()).collect();
    match game.ending() {
        Some(Ending::Won(side)) => Some((side, 0)),
        Some(_) => None,
        None => oracle.get(&(nodes, game.mover())).copied(),
    }
}

/// Plays the engine, which moves first, against random moves or the oracle's longest resistance.
/// Returns whether the engine began with a win.
fn duel(oracle: &Oracle, mut game: Match, exact: bool, mut random: Option<&mut Rng>, budget: &Budget) -> bool {
    let engine = game.mover();
    let is_won = prospect(oracle, &game).is_some_and(|(winner, _)| winner == engine);
    for _ in 0..if is_won { 400 } else { 4 } {
        if game.ending().is_some() {
            break;
        }
        let before = prospect(oracle, &game);
        if game.mover() == engine {
            game.make(&game.advice(budget).unwrap().best.unwrap(), budget).unwrap();
            let after = prospect(oracle, &game);
            assert_eq!(after.map(|(winner, _)| winner), before.map(|(winner, _)| winner), "{game:?}");
            assert!(!exact || after == before.map(|(winner, length)| (winner, length - 1)), "{game:?}");
            continue;
        }
        let replies = game.moves(100, budget).unwrap().moves.into_iter().map(|reply| {
            let mut after = game.clone();
            after.make(&reply, budget).unwrap();
            after
        });
        let replies: Vec<Match> = replies.collect();
        game = match &mut random {
            Some(random) => random.choice(replies).unwrap(),
            None => replies.into_iter().max_by_key(|after| prospect(oracle, after).map(|(_, length)| length)).unwrap(),
        };
    }
    assert!(!is_won || game.ending() == Some(Ending::Won(engine)), "{game:?}");
    is_won
}

/// A game that fails whatever has a time limit, as a large game fails the engine's tries for exact lengths.
fn sluggish(rules: impl Ruleset) -> Game {
    let open = grundy_core::opener_of(rules);
    let slowly = move |budget: &Budget| match budget.time_left() {
        Some(_) => Err(Error::new(ErrorKind::Time, "too slow")),
        None => open(budget),
    };
    Game::from_opener("sluggish", Arc::new(slowly))
}

/// Duels from every position of `games` random games, and counts the won positions.
fn duels<const PARTISAN: bool>(games: u64, exact: bool) -> usize {
    let (budget, mut won) = (Budget::default(), 0);
    for seed in 0..games {
        let mut random = Rng::with_seed(seed);
        let rules = Tokens::<PARTISAN>::random(&mut random);
        let (tokens, misere) = (random.usize(1..=2), random.u8(..3) == 0);
        let (oracle, game) =
            (rules.oracle(tokens, misere), if exact { Game::from_ruleset(rules) } else { sluggish(rules) });
        let game =
            if misere { game.misere() } else { game }.first(if random.bool() { Side::Left } else { Side::Right });
        for number in 0..NODES.pow(tokens as u32) {
            let start = game.play([number % NODES, number / NODES].into_iter().take(tokens), &budget).unwrap();
            duel(&oracle, start.clone(), exact, Some(&mut random), &budget);
            won += usize::from(duel(&oracle, start, exact, None, &budget));
        }
    }
    won
}

#[test]
fn the_engine_wins_soonest_loses_latest_and_holds_draws() {
    assert!(duels::<false>(24, true) > 200);
    assert!(duels::<true>(24, true) > 200);
}

#[test]
fn the_engine_wins_every_won_game_without_exact_lengths() {
    assert!(duels::<false>(24, false) > 200);
    assert!(duels::<true>(24, false) > 200);
}

#[test]
fn the_engine_wins_at_sizes_that_only_theorems_reach() {
    let (budget, mut random) = (Budget::default(), Rng::with_seed(1));
    let games: [(&str, &[&str]); 3] =
        [("nim", &["10**18", "10**17", "12345"]), ("wythoff", &["10**18,10**18-5"]), ("0.[3]", &["10**15", "10**12"])];
    for (name, inputs) in games {
        let rules = Game::named(name).unwrap();
        let mut game = rules.play(inputs.iter().map(|input| rules.input(input).unwrap()), &budget).unwrap();
        while game.ending().is_none() {
            let chosen = match game.mover() {
                Side::Left => game.advice(&budget).unwrap().best,
                Side::Right => {
                    let mut moves = game.moves(20, &budget).unwrap().moves;
                    // Small steps would take for ever.
                    moves.sort_by_key(|found| {
                        found.to.to_string().len().cast_signed() - found.from.to_string().len().cast_signed()
                    });
                    random.choice(moves.into_iter().take(3))
                }
            };
            game.make(&chosen.unwrap(), &budget).unwrap();
        }
        assert_eq!(game.ending(), Some(Ending::Won(Side::Left)), "{name}");
    }
}

#[test]
fn typed_moves_are_checked_at_any_size() {
    let budget = Budget::default();
    let find = |name: &str, inputs: &[&str], typed: &str| {
        let game = Game::named(name).unwrap();
        let game = game.play(inputs.iter().map(|input| game.input(input).unwrap()), &budget).unwrap();
        game.find(typed, &budget).map(|found| found.to_string()).ok()
    };
    assert_eq!(find("nim", &["3", "4", "5"], "5 3 + 1").unwrap(), "4 -> 1");
    assert_eq!(find("nim", &["3", "0", "5"], "5").unwrap(), "3 -> 0");
    assert_eq!(find("nim", &["3", "4", "5"], "1 1 5"), None);
    assert_eq!(find("nim", &["3", "4", "5"], "3 4 5"), None);
    assert_eq!(find("nim", &["10**18"], "123456789012345").unwrap(), "1000000000000000000 -> 123456789012345");
    assert_eq!(
        find("wythoff", &["10**12,10**11"], "900000000007,7").unwrap(),
        "(1000000000000, 100000000000) -> (900000000007, 7)"
    );
    assert_eq!(find("wythoff", &["10**12,10**11"], "900000000007,8"), None);
    assert_eq!(find("0.77", &["10**9"], "123456789 876543210").unwrap(), "1000000000 -> 123456789 + 876543210");
    assert_eq!(find("0.77", &["10**9"], "123456789 876543200"), None);
}

#[test]
fn a_move_in_a_long_tuple_prints_what_changes() {
    let budget = Budget::default();
    let first = |name: &str, input: &str| {
        let game = Game::named(name).unwrap();
        game.play([game.input(input).unwrap()], &budget).unwrap().moves(100, &budget).unwrap().moves[0].to_string()
    };
    assert_eq!(first("tree-pruning", "1-2,2-3,1-4,1-5,1-6,1-7,1-8,1-9"), "remove (1, 2), (2, 3)");
    assert_eq!(first("staircase", "0,0,0,0,0,0,5,1"), "[5] 0 -> 1, [6] 5 -> 4");
}

fn session(arguments: &[&str], commands: &str) -> Run {
    Run::of(Command::new(PROGRAM).arg("play").args(arguments), commands.as_bytes())
}

#[test]
fn a_session_hints_undoes_swaps_and_ends() {
    let run = session(&["nim", "1", "2"], "hint\n1\nundo\n2 -> 1\nswap\n");
    let expected =
        ["you win in 3 moves. Play 2 -> 1", "The engine wins.", "You play 2 -> 1.", "The engine plays 1 -> 0"];
    let rest = expected.iter().try_fold(run.stdout.as_str(), |rest, words| Some(rest.split_once(words)?.1));
    assert!(run.status == 0 && rest.is_some_and(|rest| rest.contains("The engine wins.")), "{run:?}");
    assert!(
        session(&["nim", "2", "--second"], "")
            .stdout
            .contains("The engine plays 2 -> 0.\n\nPosition: 0\nThe engine wins.")
    );
}

#[test]
fn a_piped_session_stops_at_an_illegal_move() {
    for (command, words) in [("9", "numbered from 1 to 3"), ("to 7", "not a legal move"), ("undo", "no move to take")] {
        let run = session(&["nim", "3"], &format!("{command}\n1\n"));
        assert!(run.status == 2 && run.stderr.contains(words) && !run.stdout.contains("You play"), "{run:?}");
    }
}

#[test]
fn scores_add_up_over_a_session() {
    let rules = "from grundy import Score\ndef moves(row):\n    if row:\n        yield Score(row[0], row[1:])\n        yield Score(row[-1], row[:-1])\n";
    let scratch = Scratch::new();
    let run = session(&[&scratch.file("ends.py", rules), "(1,9,2,3)"], "hint\n1\nhint\n2\n");
    let expected = ["you win by 9", "You are 8 behind", "you lose by 7", "You are 7 behind.\nThe engine wins."];
    assert!(expected.iter().all(|words| run.stdout.contains(words)), "{run:?}");
}
