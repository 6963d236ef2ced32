//! Random small games under every convention, against a naive solver that shares no code with the searches.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use grundy_core::{
    Budget, Destination, ErrorKind, Flow, Inputs, Literal, Moves, Nimber, Outcome, Parameter, Question, Ruleset, Shape,
    Side, Solver, Want, Work, key, opener_of,
};

#[derive(Clone, Debug, PartialEq)]
enum To {
    Win,
    Draw,
    Parts(Vec<usize>),
}

/// The options of each position, for Left and for Right, with their points.
type Table = Vec<[Vec<(i128, To)>; 2]>;

struct Listed<const PARTISAN: bool, const SCORING: bool>(Table);

impl<const P: bool, const S: bool> Ruleset for Listed<P, S> {
    type Position = usize;
    const PARTISAN: bool = P;
    const SCORING: bool = S;

    fn options(&self, &from: &usize, mover: Side, moves: &mut Moves<usize>) -> Flow {
        self.0[from][usize::from(P && mover == Side::Right)].iter().try_for_each(|(points, to)| match to {
            To::Win => moves.win(),
            To::Draw => moves.draw(),
            To::Parts(parts) if S => moves.scoring(*points, parts),
            To::Parts(parts) => moves.to_sum(parts),
        })
    }
}

#[derive(Clone, Debug)]
struct Game {
    table: Table,
    partisan: bool,
    misere: bool,
    scoring: bool,
}

type State = (Vec<usize>, usize);

impl Game {
    fn random(random: &mut Rng) -> Self {
        let (partisan, scoring) = (random.u8(..3) == 0, random.u8(..6) == 0);
        let (repeats, ends) = (!scoring && random.u8(..3) == 0, !scoring && random.bool());
        let option = |random: &mut Rng, from: usize| match random.u8(..16) {
            0 if ends => To::Win,
            1 if ends && from.is_multiple_of(2) => To::Draw,
            // Sums lead only to the first four positions, which never lead back, so play stays finite.
            2..=5 if from > 0 => To::Parts((0..random.usize(..3)).map(|_| random.usize(..from.min(4))).collect()),
            _ if repeats && from >= 4 => To::Parts(vec![random.usize(..8)]),
            _ => To::Parts(if from == 0 { vec![] } else { vec![random.usize(..from)] }),
        };
        let mut list = |from| (0..random.usize(..4)).map(|_| (random.i128(-3..6), option(random, from))).collect();
        let table = (0..8).map(|from| [list(from), list(from)]).collect();
        Self { table, partisan, misere: !scoring && random.u8(..3) == 0, scoring }
    }

    fn solver(&self) -> Solver {
        let (table, budget) = (self.table.clone(), Budget::default());
        let opener = match (self.partisan, self.scoring) {
            (false, false) => opener_of(Listed::<false, false>(table)),
            (false, true) => opener_of(Listed::<false, true>(table)),
            (true, false) => opener_of(Listed::<true, false>(table)),
            (true, true) => opener_of(Listed::<true, true>(table)),
        };
        Solver::with_play(opener(&budget).unwrap(), self.misere, None, &budget)
    }

    /// Each move as its part, points and option, with the state that follows unless it ends the game.
    fn moves(&self, (parts, side): &State) -> Vec<(usize, i128, To, Option<State>)> {
        let mut moves = Vec::new();
        for (at, &part) in parts.iter().enumerate() {
            for (points, to) in &self.table[part][*side] {
                let after = if let To::Parts(new) = to {
                    let mut after = [&parts[..at], new, &parts[at + 1..]].concat();
                    after.sort_unstable();
                    Some((after, if self.partisan { 1 - side } else { 0 }))
                } else {
                    None
                };
                moves.push((at, *points, to.clone(), after));
            }
        }
        moves
    }

    /// The outcome of every state that can follow `roots`, by iterating to a fixed point.
    fn outcomes(&self, roots: &[State]) -> BTreeMap<State, Outcome> {
        let (mut known, mut waiting) = (BTreeMap::new(), roots.to_vec());
        while let Some(state) = waiting.pop() {
            if known.insert(state.clone(), Outcome::Draw).is_none() {
                waiting.extend(self.moves(&state).into_iter().filter_map(|found| found.3));
            }
        }
        loop {
            let decide = |state: &State| {
                let result = |(_, _, to, after): (_, _, To, Option<State>)| match after {
                    Some(after) => known[&after],
                    None if to == To::Win => Outcome::Previous,
                    None => Outcome::Draw,
                };
                let replies: Vec<Outcome> = self.moves(state).into_iter().map(result).collect();
                if replies.contains(&Outcome::Previous) || (replies.is_empty() && self.misere) {
                    Outcome::Next
                } else if replies.contains(&Outcome::Draw) {
                    Outcome::Draw
                } else {
                    Outcome::Previous
                }
            };
            let next: BTreeMap<State, Outcome> = known.keys().map(|state| (state.clone(), decide(state))).collect();
            if next == known {
                return known;
            }
            known = next;
        }
    }

    fn score(&self, state: &State, memo: &mut BTreeMap<State, i128>) -> i128 {
        if !memo.contains_key(state) {
            let totals =
                self.moves(state).into_iter().map(|(_, points, _, after)| points - self.score(&after.unwrap(), memo));
            let best = totals.max().unwrap_or(0);
            memo.insert(state.clone(), best);
        }
        memo[state]
    }

    fn grundy(&self, parts: &[usize], depth: usize) -> Option<u64> {
        let offers_win = |parts: &[usize]| parts.iter().any(|&part| self.table[part][0].iter().any(|o| o.1 == To::Win));
        if depth > 8 || offers_win(parts) {
            return None;
        }
        parts.iter().try_fold(0, |total, &part| {
            let mut seen = BTreeSet::new();
            for (_, to) in &self.table[part][0] {
                let To::Parts(new) = to else { return None };
                if !offers_win(new) {
                    seen.insert(self.grundy(new, depth + 1)?);
                }
            }
            Some(total ^ (0..).find(|value| !seen.contains(value))?)
        })
    }
}

fn question(parts: &[usize]) -> Question {
    Question { inputs: parts.iter().map(|&part| part.into()).collect(), all_moves: true, ..Question::default() }
}

fn sorted(to: &Destination) -> Option<Vec<usize>> {
    let Destination::Parts(parts) = to else { return None };
    let mut parts: Vec<usize> = parts.iter().map(|part| part.to_int().unwrap()).collect();
    parts.sort_unstable();
    Some(parts)
}

#[test]
fn random_games_agree_with_the_naive_solver() {
    let mut random = Rng::with_seed(3);
    for _ in 0..600 {
        let game = Game::random(&mut random);
        let mut solver = game.solver();
        for _ in 0..4 {
            let parts: Vec<usize> = (0..random.usize(1..3)).map(|_| random.usize(..8)).collect();
            let outcome_only = random.u8(..3) == 0;
            let solution = solver.solve(&Question { outcome_only, ..question(&parts) }).unwrap();
            if game.scoring {
                let score = game.score(&(parts, 0), &mut BTreeMap::new());
                assert_eq!(solution.score, Some(score.into()), "{game:?}");
                continue;
            }
            let roots: Vec<State> = (0..=usize::from(game.partisan)).map(|side| (parts.clone(), side)).collect();
            let known = game.outcomes(&roots);
            let (left, right) = (known[&roots[0]], known[&roots[roots.len() - 1]]);
            assert_eq!(solution.outcome, Outcome::for_starters(left, right), "{parts:?} in {game:?}");
            if !outcome_only {
                let grundy = game.grundy(&parts, 0).filter(|_| !game.partisan && !game.misere);
                assert_eq!(solution.grundy, grundy.map(Into::into), "{parts:?} in {game:?}");
            }
            let mut wanted = BTreeSet::new();
            for root in &roots {
                for (at, _, to, after) in game.moves(root) {
                    if after.map_or(to == To::Win, |after| known[&after] == Outcome::Previous) {
                        let mut to = if let To::Parts(parts) = to { Some(parts) } else { None };
                        to.iter_mut().for_each(|parts| parts.sort_unstable());
                        wanted.insert((root.1 == 1, at, to));
                    }
                }
            }
            let listed = solution.winning_moves.iter().map(|m| (m.side == Some(Side::Right), m.part, sorted(&m.to)));
            assert_eq!(listed.collect::<BTreeSet<_>>(), wanted, "{parts:?} in {game:?}");
            assert_eq!(solution.winning_move_count, Some(wanted.len() as u64), "{parts:?} in {game:?}");
        }
    }
}

#[test]
fn the_engine_converts_every_win() {
    let (mut random, mut wins) = (Rng::with_seed(4), 0);
    for _ in 0..400 {
        let game = Game::random(&mut random);
        let start: Vec<usize> = (0..random.usize(1..3)).map(|_| random.usize(..8)).collect();
        let root = (start.clone(), 0);
        if game.scoring || game.outcomes(std::slice::from_ref(&root))[&root] != Outcome::Next {
            continue;
        }
        let (mut solver, perfect) = (game.solver(), random.bool());
        let mut parts = solver.start(&question(&start).inputs).unwrap();
        let winner = (0..200).find_map(|turn| {
            let mover = [Side::Left, Side::Right][turn % 2];
            let chosen = if mover == Side::Left || perfect {
                solver.best_move(&parts, mover).unwrap()
            } else {
                random.choice(solver.moves(&parts, mover).unwrap())
            };
            let Some(chosen) = chosen else { return Some(if game.misere { mover } else { mover.opponent() }) };
            assert_ne!(chosen.destination(), Destination::Draw);
            chosen.apply(&parts).map(|after| parts = after).is_none().then_some(mover)
        });
        assert_eq!(winner, Some(Side::Left), "{start:?} in {game:?}");
        wins += 1;
    }
    assert!(wins > 100);
}

/// Two heaps with steps that may be sums, may leave the box, or may offer `WIN`.
#[derive(Clone)]
struct Steps {
    steps: Vec<(i64, i64)>,
    splits: bool,
    wins_at: i64,
}

impl Ruleset for Steps {
    type Position = (i64, i64);

    fn options(&self, &(a, b): &(i64, i64), _: Side, moves: &mut Moves<(i64, i64)>) -> Flow {
        if a == self.wins_at {
            moves.win()?;
        }
        if self.splits && a > 1 {
            moves.to_sum(&[(a / 2, b), (a - 1, b / 3)])?;
        }
        let mut steps = self.steps.iter().filter(|_| a >= 0 && b >= 0);
        steps.try_for_each(|(x, y)| moves.to((a - x, b - y)))
    }

    fn parameters(&self) -> Vec<Parameter> {
        ["a", "b"].map(|name| Parameter::new(name, Shape::Int)).into()
    }
}

#[test]
fn sweeps_agree_with_a_plain_table() {
    let (mut random, mut swept, budget) = (Rng::with_seed(5), 0, Budget::default());
    for _ in 0..40 {
        let mut steps = vec![(0, 1), (1, 0)];
        steps.extend((0..random.usize(..4)).map(|_| (random.i64(1..4), random.i64(0..4))));
        let (splits, misere) = *random.choice(&[(true, false), (false, false), (false, true)]).unwrap();
        let game = Steps { steps, splits, wins_at: random.i64(-40..20).max(-9) };
        let mut table = BTreeMap::new();
        for (a, b) in (-4..=60).flat_map(|a| (-4..=50).map(move |b| (a, b))).filter(|&(a, _)| a != game.wins_at) {
            let steps = game.steps.iter().filter(|_| a >= 0 && b >= 0);
            let mut seen: Vec<Option<Nimber>> = steps.map(|(x, y)| table.get(&(a - x, b - y)).copied()).collect();
            if splits && a > 1 {
                seen.push(table.get(&(a / 2, b)).zip(table.get(&(a - 1, b / 3))).map(|(&x, &y)| x + y));
            }
            table.insert(
                (a, b),
                if misere && seen.is_empty() { Nimber(1) } else { Nimber::mex(seen.into_iter().flatten()) },
            );
        }
        let mut solver = Solver::with_play(opener_of(game)(&budget).unwrap(), misere, None, &budget);
        for (&(a, b), &value) in table.iter().rev() {
            let verdict = solver.verdict(&Literal::tuple([a, b]), Want::Value).unwrap();
            assert_eq!((verdict.outcome(), verdict.grundy()), (value.outcome(), (!misere).then_some(value.0)));
        }
        swept += usize::from(solver.dense().is_some());
    }
    assert!(swept > 10, "only {swept} games were swept");
}

/// Take any item of a set, for points that depend on what is left. The text keeps it out of a box.
struct Picks(i128);

impl Picks {
    fn points(&self, set: u32, item: u32) -> i128 {
        i128::from(set.wrapping_mul(2_654_435_761).rotate_left(item) % 23) * self.0 - 9
    }
}

impl Ruleset for Picks {
    type Position = (u32, String);
    const SCORING: bool = true;

    fn options(&self, &(set, _): &(u32, String), _: Side, moves: &mut Moves<(u32, String)>) -> Flow {
        let mut items = (0..16).filter(|item| set >> item & 1 == 1);
        items.try_for_each(|item| moves.scoring(self.points(set, item), &[(set ^ 1 << item, String::new())]))
    }
}

#[test]
fn cut_offs_keep_scores_exact() {
    for scale in [1, 1 << 70] {
        let (game, mut table, budget) = (Picks(scale), Vec::new(), Budget::default());
        for set in 0..1_u32 << 16 {
            let items = (0..16).filter(|item| set >> item & 1 == 1);
            table.push(items.map(|item| game.points(set, item) - table[(set ^ 1 << item) as usize]).max().unwrap_or(0));
        }
        let mut solver = Solver::new(opener_of(game)(&budget).unwrap(), &budget);
        for set in (0..1_u32 << 16).rev().step_by(997) {
            let verdict = solver.verdict(&Literal::tuple([Literal::from(set), "".into()]), Want::Value).unwrap();
            assert_eq!(verdict.score(), Some(table[set as usize]));
        }
    }
}

struct Heap(fn(i64, &mut Moves<i64>) -> Flow);

impl Ruleset for Heap {
    type Position = i64;

    fn options(&self, &from: &i64, _: Side, moves: &mut Moves<i64>) -> Flow {
        self.0(from, moves)
    }
}

fn heap_solver(rules: fn(i64, &mut Moves<i64>) -> Flow, memory: usize) -> Solver {
    let budget = Budget::default().share(None, memory, 1);
    Solver::new(opener_of(Heap(rules))(&budget).unwrap(), &budget)
}

#[test]
fn dense_cells_widen_with_their_values() {
    let mut solver = heap_solver(|n, moves| (0..n).try_for_each(|rest| moves.to(rest)), 1 << 30);
    assert_eq!(solver.verdict(&700.into(), Want::Value).unwrap().grundy(), Some(700));
    assert_eq!(solver.dense().unwrap().filled(), 701);
}

#[test]
fn a_sweep_avoids_an_endless_loop_that_play_never_reaches() {
    let halve_or_step = |mut n: i64, moves: &mut Moves<i64>| {
        if n > 1 {
            moves.to(n - 1)?;
        }
        while n % 2 == 0 {
            n /= 2;
            moves.to(n)?;
        }
        Ok(())
    };
    let mut solver = heap_solver(halve_or_step, 1 << 30);
    assert_eq!(solver.verdict(&5001.into(), Want::Value).unwrap().outcome(), Outcome::Previous);
    assert_eq!(solver.dense().map(|table| (table.get(0), table.filled())), Some((None, 5002)));
}

#[test]
fn a_search_that_an_allowance_stops_goes_on_from_what_it_has_found() {
    let rules = |n: i64, moves: &mut Moves<i64>| (1..=n.min(9)).try_for_each(|take| moves.to(n - take));
    let mut whole = heap_solver(rules, 1 << 30);
    let verdict = whole.verdict(&50_000.into(), Want::Value).unwrap();
    let (mut solver, total) = (heap_solver(rules, 1 << 30), whole.budget().spent());
    let budget = solver.budget().clone();
    let attempt = |_| {
        solver.set_budget(&budget.allowing(total / 10));
        solver.verdict(&50_000.into(), Want::Value).map_err(|error| assert_eq!(error.kind(), ErrorKind::Work)).ok()
    };
    let attempts: Vec<_> = (0..16).map(attempt).collect();
    assert!(total > Work(50_000));
    assert_eq!((&attempts[0], &attempts[15]), (&None, &Some(verdict)));
}

#[test]
fn a_missing_floor_is_named() {
    let mut solver = heap_solver(|n, moves| moves.to(n - 1), 1 << 22);
    let error = solver.verdict_of(&[key::pack(&5.into())], Want::Value).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Memory);
    assert!(error.to_string().contains("went negative"), "{error}");
}

#[test]
fn inputs_are_listed_in_order_and_counted() {
    struct Shaped(Shape);
    impl Ruleset for Shaped {
        type Position = Literal;
        fn options(&self, _: &Literal, _: Side, _: &mut Moves<Literal>) -> Flow {
            Ok(())
        }
        fn parameters(&self) -> Vec<Parameter> {
            vec![Parameter::new("items", self.0)]
        }
    }
    let budget = Budget::default();
    for (shape, wanted) in [
        (Shape::Tuple, "() (1,) (2,) (1, 1) (1, 2) (2, 1) (2, 2)"),
        (Shape::Multiset, "() (1,) (2,) (1, 1) (1, 2) (2, 2)"),
    ] {
        let mut rules = opener_of(Shaped(shape))(&budget).unwrap();
        let mut inputs = Inputs::new(&mut *rules, &[1], &[2, 2], &budget).unwrap();
        let count = inputs.count();
        let listed: Vec<String> =
            std::iter::from_fn(|| inputs.next(&mut *rules, &budget).unwrap()).map(|i| i.to_string()).collect();
        assert_eq!((listed.join(" ").as_str(), count), (wanted, Some(listed.len() as u128)));
    }
}
