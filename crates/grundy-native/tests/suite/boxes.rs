//! Every fold in every order, through the solver, against a naive solver over the listed options.

use std::collections::HashMap;

use fastrand::Rng;
use grundy_core::{Budget, Key, Literal, Options, Outcome, Question, Rules, Side, Solver, Target, Want, key};

use crate::twins::parse;

/// Where a move leads: a state, or the end with this result for the opponent.
type To = Result<usize, i8>;

/// All the states that can follow a root, each with its moves and their points.
struct Graph {
    states: Vec<(Key, Side)>,
    moves: Vec<Vec<(i128, To)>>,
}

impl Graph {
    fn new(rules: &mut dyn Rules, root: &Key, budget: &Budget) -> Self {
        let (mut states, mut moves) = (vec![(root.clone(), Side::Left)], Vec::new());
        let mut numbers = HashMap::from([((root.clone(), true), 0)]);
        while let Some((from, mover)) = states.get(moves.len()).cloned() {
            let opponent = if rules.features().partisan { mover.opponent() } else { mover };
            let mut options = Options::new(budget);
            rules.expand(&from, mover, &mut options, budget).unwrap();
            let mut to = |target| match target {
                Target::Win => Err(-1),
                Target::Draw => Err(0),
                Target::Parts(mut parts) => {
                    let part = Key::from_slice(parts.next().unwrap());
                    Ok(*numbers.entry((part.clone(), opponent == Side::Left)).or_insert_with(|| {
                        states.push((part, opponent));
                        states.len() - 1
                    }))
                }
            };
            moves.push(options.iter().map(|choice| (choice.points.unwrap_or(0), to(choice.to))).collect());
        }
        Self { states, moves }
    }

    /// Settles each state once `fold` can, given what is known of the others. States on cycles may stay open.
    fn settle<T: Copy>(&self, fold: impl Fn(&[(i128, To)], &[Option<T>]) -> Option<T>) -> Vec<Option<T>> {
        let mut sources = vec![Vec::new(); self.moves.len()];
        for (from, moves) in self.moves.iter().enumerate() {
            moves.iter().filter_map(|one| one.1.ok()).for_each(|to| sources[to].push(from));
        }
        let (mut known, mut waiting) = (vec![None; self.moves.len()], (0..self.moves.len()).collect::<Vec<_>>());
        while let Some(state) = waiting.pop() {
            if known[state].is_none() {
                known[state] = fold(&self.moves[state], &known);
                waiting.extend(sources[state].iter().filter(|_| known[state].is_some()));
            }
        }
        known
    }

    fn outcomes(&self, misere: bool) -> Vec<Outcome> {
        let results = self.settle(|moves, known| {
            let mut replies = moves.iter().map(|one| one.1.map_or_else(Some, |to| known[to]));
            if replies.clone().any(|reply| reply == Some(-1)) || misere && moves.is_empty() {
                return Some(1);
            }
            replies.all(|reply| reply == Some(1)).then_some(-1)
        });
        results.iter().map(|result| result.map_or(Outcome::Draw, |result| Outcome::for_mover(result > 0))).collect()
    }

    fn scores(&self) -> Vec<Option<i128>> {
        self.settle(|moves, known| {
            let totals = moves.iter().map(|(points, to)| Some(points - to.map_or(Some(0), |to| known[to])?));
            Some(totals.collect::<Option<Vec<_>>>()?.into_iter().max().unwrap_or(0))
        })
    }

    /// `Some(None)` for a state that offers `WIN`.
    fn values(&self) -> Vec<Option<Option<u64>>> {
        self.settle(|moves, known| {
            if moves.iter().any(|one| one.1 == Err(-1)) {
                return Some(None);
            }
            let seen = moves.iter().map(|one| known[one.1.ok()?]).collect::<Option<Vec<_>>>()?;
            Some((0..).find(|&value| !seen.contains(&Some(value))))
        })
    }
}

/// Moves in `a`, `b` with steps `p`, `q`; the root; and whether positions repeat.
const SHAPES: [(&str, &str, bool); 12] = [
    ("[(a - x, b - y) for x, y in ((1, 0), (0, 1), (p, q)) if x <= a and y <= b]", "150, 140", false),
    ("[(a + 1, b), (a, b - 1), (min(a + p, b), b)] if a < b else []", "0, 220", false),
    ("[(a + 1, b), (a, b - 1)] if a != b else []", "0, 300", false),
    ("[(a + x, (b + x) % 3) for x in (1, p, q + 3) if a < 20000]", "0, 0", false),
    ("[(b, a - x) for x in (1, p, q + 2) if x <= a]", "190, 180", false),
    ("[(a - 1, b + q)] * (a > 0) + [(a, b - x) for x in (1, p) if x <= b]", "130, 20", false),
    ("[(a - x, b - y) for x, y in ((p, 0), (0, q), (1, 1))] if a > 0 and b > 0 else []", "170, 160", false),
    ("[(a - x, b) for x in (1, p, 40 + q) if x <= a] + [(a - 2, not b)] * (a > 1)", "20000, True", false),
    ("[(a - x, min(x + q, a - x)) for x in range(1, min(a, b) + 1)]", "140, 140", false),
    ("[(a - x, b) for x in (p, q + 1, 33, 50, 77, 90) if x <= a] + [(a - 1, b)] * (a > 0)", "40000, 5", false),
    ("[(b, (a + x) % 131) for x in (1, a % 7 + p, 128)] + [(a - b, b)] * (a > b) if a and b else []", "100, 70", true),
    (
        "[(x % 150, y % 120) for x, y in ((a + p, b), (a - 1, b + q), (a // 2, b - 1))] if a * b % 13 else []",
        "100, 70",
        true,
    ),
];

fn rule_file(random: &mut Rng, moves: &str, convention: usize) -> String {
    let (moves, plain) =
        (if convention == 4 { format!("[Score(points, to) for to in ({moves})]") } else { moves.into() }, "pass");
    let end = match convention {
        1 => "if (a * 7 + b) % 101 == 3: yield WIN",
        2 if random.bool() => "if (a * 5 + b) % 11 == 3: yield DRAW",
        _ => plain,
    };
    let scale = [1, 300, 1_i64 << 40][random.usize(..3)];
    let mut function = |name: &str| {
        let (p, q) = (random.u8(2..6), random.u8(1..4));
        let points = format!("points = ((a * a + 3 * b) % 17 - 5) * {scale}");
        format!("def {name}(a, b):\n    p, q = {p}, {q}\n    {points}\n    yield from {moves}\n    {end}\n")
    };
    let functions = if convention == 3 { function("left") + &function("right") } else { function("moves") };
    let imports = if convention == 4 { "Score" } else { "WIN, DRAW" };
    format!("from grundy import {imports}\nMISERE = {}\n{functions}", if convention == 2 { "True" } else { "False" })
}

#[test]
fn boxes_of_every_shape_agree_with_the_naive_solver() {
    let (mut random, budget, mut swept) = (Rng::with_seed(6), Budget::default(), 0);
    for ((moves, root, repeats), convention) in SHAPES.into_iter().flat_map(|shape| (0..5).map(move |at| (shape, at))) {
        if repeats && convention == 4 {
            continue;
        }
        let text = rule_file(&mut random, moves, convention);
        let (file, root): (_, Literal) = (parse(&text), root.parse().unwrap());
        let open = || file.open(&[], &budget).unwrap();
        let graph = Graph::new(&mut *open(), &key::pack(&root), &budget);
        let (outcomes, scores, values) = (graph.outcomes(convention == 2), graph.scores(), graph.values());
        for want in [Want::Outcome, Want::Value].into_iter().take(if convention < 2 { 2 } else { 1 }) {
            let mut solver = Solver::with_play(open(), false, Some(Side::Left), &budget);
            let samples = (0..200).map(|_| random.usize(..graph.states.len()));
            for state in [0].into_iter().chain(samples).filter(|&state| graph.states[state].1 == Side::Left) {
                let position = &graph.states[state].0;
                let verdict = solver.verdict_of(std::slice::from_ref(position), want).unwrap();
                let place = format!("{text}at {}", key::unpack(position));
                match convention {
                    4 => assert_eq!(verdict.score(), scores[state], "{place}"),
                    _ => assert_eq!(verdict.outcome(), outcomes[state], "{place}"),
                }
                if want == Want::Value {
                    assert_eq!(verdict.grundy(), values[state].flatten(), "{place}");
                }
            }
        }
        swept += usize::from(file.compilation().join("\n").contains("cells of a table"));
    }
    assert!(swept >= 25, "only {swept} games were swept");
}

#[test]
fn helpers_leave_a_sweep_the_same() {
    let moves = "def moves(n):\n    if n % 1000 == 7:\n        yield WIN\n    \
        yield from (n - d for d in range(1, 300) if n % d == 0 and d <= n)\n";
    for misere in ["False", "True"] {
        let file = parse(&format!("from grundy import WIN\nMISERE = {misere}\n{moves}"));
        let [alone, together] = [1, 3].map(|threads| {
            let budget = Budget::new(None, None, Some(threads));
            let mut solver = Solver::new(file.open(&[], &budget).unwrap(), &budget);
            solver.prepare(&0.into(), &150_000.into()).unwrap();
            Vec::from_iter((0..150_000).step_by(7).map(|n| solver.verdict(&n.into(), Want::Value).unwrap()))
        });
        assert!(alone == together);
    }
}

#[test]
fn compiled_inputs_are_the_interpreted_ones() {
    let text = "from grundy import Sum\n\
        def start(a, b):\n    return Sum((a, 1), (b, 2)) if a % 9 == 0 else (a ** (b % 20) // (a - 33), b)\n\
        def valid(a, b):\n    return a % 5 and a != b\n\
        def moves(a, b):\n    return []\n";
    let budget = Budget::default();
    let mut twins = crate::twins::Twins::new(text, &budget);
    for input in (0..40).flat_map(|a| (0..30).map(move |b| Literal::tuple([a, b]))).chain([7.into()]) {
        let [compiled, interpreted] = [&mut twins.compiled, &mut twins.interpreted].map(|rules| {
            (rules.valid(&input, &budget).ok(), rules.start(&input, &budget).map_err(|error| error.to_string()))
        });
        assert_eq!(compiled, interpreted, "{input}");
    }
    let report = twins.finish();
    assert!(report.contains("`start` compiled") && report.contains("`valid` compiled"), "{report}");
}

#[test]
fn the_race_ends_the_same_way_on_any_number_of_threads() {
    let games = [
        ("def moves(m):\n    return [m ^ d << k for d in (3, 33) for k in range(20) if m >> k & d == d]\n", "1048575"),
        (
            "def moves(r):\n    return [r[:i] + tuple(min(x, k) for x in r[i:]) for i in range(7) for k in range(i == 0, r[i])]\n",
            "8,8,7,7,6,6,5",
        ),
    ];
    for (text, root) in games {
        let question = Question { inputs: vec![root.parse().unwrap()], ..Question::default() };
        let [alone, together] = [1, 3].map(|threads| {
            let budget = Budget::new(None, None, Some(threads));
            Solver::new(parse(text).open(&[], &budget).unwrap(), &budget).solve(&question).unwrap()
        });
        assert_eq!(alone, together);
        let budget = Budget::default();
        let graph = Graph::new(&mut *parse(text).open(&[], &budget).unwrap(), &key::pack(&question.inputs[0]), &budget);
        assert_eq!(alone.grundy, graph.values()[0].flatten().map(Into::into));
    }
}

#[test]
fn a_box_shared_between_threads_has_the_plain_values() {
    // The second game fails on cells that play doesn't reach, and the third leads out of its box.
    let games = [
        "[(x, b) for x in range(a) if (x ^ b) % 3] + [(a, y) for y in range(b) if (a * y) % 5]",
        "[(a - x, b - 2 * y) for x in range(a % 23 + 1) for y in range(min(b // 2, 9) + 1) if x + y and 1 // (1 - b % 2)]",
        "[(a - x, b + x % 2) for x in range(1, min(a, 40) + 1)] + [(a, y) for y in range(b % 31)]",
    ];
    let mut random = Rng::with_seed(8);
    for moves in games {
        let (file, budget) = (parse(&format!("def moves(a, b):\n    return {moves}\n")), Budget::default());
        let root = key::pack(&Literal::tuple([130, 280]));
        let graph = Graph::new(&mut *file.open(&[], &budget).unwrap(), &root, &budget);
        let values = graph.values();
        for threads in [1, 3] {
            let budget = Budget::new(None, None, Some(threads));
            let mut solver = Solver::new(file.open(&[], &budget).unwrap(), &budget);
            for state in [0].into_iter().chain((0..500).map(|_| random.usize(..values.len()))) {
                let input = key::unpack(&graph.states[state].0);
                let value = solver.verdict(&input, Want::Value).unwrap().grundy();
                assert_eq!(value, values[state].flatten(), "{moves} at {input}");
            }
        }
    }
}
