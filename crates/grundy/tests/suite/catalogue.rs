//! Holds every fast solver of the catalogue to a search of its rule file.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy::{Budget, Destination, Game, Literal, Outcome, Side, Solution, SolveRequest};
use grundy_core::{Inputs, Question, Solver, Source};
use grundy_games::{CATALOGUE, Entry};
use grundy_rules::RuleFile;

type Settings = Vec<(String, Literal)>;

/// How many questions each game is asked in normal play. A tenth as many are misère.
const QUESTIONS: usize = 120;

/// The bounds on a game's inputs, as for `--to`, and the most inputs in a sum.
fn sizes(name: &str) -> (&'static [i64], usize) {
    match name {
        "nim" | "lasker" | "simple-nim" | "range-take" | "stripes" | "kayles" | "dawson" | "grundys-game" => (&[40], 3),
        "bash" => (&[20, 6], 3),
        "splitting" => (&[2, 4], 2),
        "northcott" => (&[5], 2),
        "fragile-tree" | "tree-pruning" => (&[6], 2),
        "clashmas" => (&[5], 1),
        "largest-heap" | "moore" => (&[5, 4], 1),
        "coloured-dag" | "graph-tokens" => (&[6], 3),
        "wythoff" => (&[20], 1),
        "fibonacci-nim" => (&[40, 12], 1),
        "staircase" => (&[3, 4], 2),
        "coin-turning" => (&[9], 3),
        "green-hackenbush" => (&[4], 2),
        _ => (&[3], 2),
    }
}

/// Random values for a game's parameters.
fn settings(name: &str, random: &mut Rng) -> Settings {
    let pairs = (1..=6).flat_map(|u| (1..=6).map(move |v| [u, v]));
    let settings: Vec<(&str, Literal)> = match name {
        "stripes" => ["A", "B", "C"].map(|name| (name, random.u8(1..9).into())).into(),
        "range-take" => {
            let least = random.u8(1..5);
            vec![("A", least.into()), ("B", (least + random.u8(..8)).into())]
        }
        "northcott" => vec![("WIDTH", random.u8(4..7).into())],
        "moore" => vec![("K", random.u8(1..4).into())],
        "coloured-dag" => {
            let colours: String = (0..6).map(|_| if random.bool() { 'W' } else { 'B' }).collect();
            let edges = pairs.filter(|[u, v]| u < v && random.bool()).map(Literal::tuple);
            vec![("EDGES", Literal::tuple(edges)), ("COLOURS", colours.into())]
        }
        "graph-tokens" => {
            let edges = pairs.filter(|&edge| edge == [2, 1] || random.u8(..5) == 0).map(Literal::tuple);
            vec![("EDGES", Literal::tuple(edges))]
        }
        _ => Vec::new(),
    };
    settings.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

/// One game under fixed parameters and conventions: by its name, and as a search of nothing but its rule file.
struct Twins {
    entry: &'static Entry,
    named: Game,
    search: Solver,
    question: Question,
}

impl Twins {
    fn new(entry: &'static Entry, settings: &Settings, misere: bool, first: Option<Side>, budget: &Budget) -> Self {
        let rules = RuleFile::parse(Source::new(entry.name, entry.rules)).unwrap().open(settings, budget).unwrap();
        let named = Game::named(entry.name).unwrap();
        let named = settings.iter().fold(named, |game, (name, value)| game.set(name, value.clone()));
        let named = first.into_iter().fold(if misere { named.misere() } else { named }, Game::first);
        let question = Question { misere, first, all_moves: true, ..Question::default() };
        Self { entry, named, search: Solver::with_play(rules, misere, first, budget), question }
    }

    fn inputs(&mut self, budget: &Budget) -> Vec<Literal> {
        let mut inputs = Inputs::new(self.search.rules(), &[], sizes(self.entry.name).0, budget)
            .unwrap_or_else(|error| panic!("{}: {error}", self.entry.name));
        std::iter::from_fn(|| inputs.next_valid(self.search.rules(), budget).unwrap()).collect()
    }

    /// The moves, whatever their order and the order of their parts. A code leaves out empty heaps.
    fn moves(&self, solution: &Solution) -> BTreeSet<String> {
        let moves = solution.winning_moves.iter().map(|found| {
            let mut to = found.to.clone();
            if let Destination::Parts(parts) = &mut to {
                parts.retain(|part| self.entry.code.is_none() || *part != Literal::Int(0));
                parts.sort();
            }
            format!("{:?} {} {to}", found.side, found.part)
        });
        moves.collect()
    }

    fn compare(&mut self, inputs: Vec<Literal>, all_moves: bool, budget: &Budget) {
        let case = format!("{:?} {}", self.named, Literal::tuple(inputs.clone()));
        let mut request = SolveRequest::new(inputs.clone());
        (request.all_moves, request.explain) = (all_moves, true);
        let fast = self.named.solve(&request, budget).unwrap_or_else(|error| panic!("{case}: {error}"));
        let slow = self.search.solve(&Question { inputs, ..self.question.clone() }).unwrap();
        assert_eq!((fast.outcome, fast.first, &fast.parts), (slow.outcome, slow.first, &slow.parts), "{case}");
        assert!(fast.grundy.is_none() || fast.grundy == slow.grundy, "{case}: {fast}");
        assert!(!fast.explanation.is_empty(), "{case}");
        let (found, all) = (self.moves(&fast), self.moves(&slow));
        if all_moves || fast.winning_moves_complete {
            assert!(fast.winning_moves_complete, "{case}");
            assert_eq!(found, all, "{case}");
        } else {
            assert!(found.is_subset(&all) && (fast.outcome != Outcome::Next || !found.is_empty()), "{case}: {fast}");
        }
    }
}

fn hold_to_rules(entry: &'static Entry, random: &mut Rng) {
    let (budget, most_parts) = (Budget::default(), sizes(entry.name).1);
    let rounds = if settings(entry.name, random).is_empty() { 3 } else { 12 };
    let mut inputs = Vec::new();
    for round in 0..=rounds {
        let (settings, misere) = (settings(entry.name, random), round == rounds);
        if misere && entry.name == "coin-turning" {
            break;
        }
        let mut twins = Twins::new(entry, &settings, misere, None, &budget);
        if twins.search.features().partisan && round % 3 > 0 {
            twins = Twins::new(entry, &settings, misere, Some([Side::Left, Side::Right][round % 3 - 1]), &budget);
        }
        if round == 0 || !settings.is_empty() {
            inputs = twins.inputs(&budget);
        }
        // Misère sums are searched whole, so they are drawn from the small inputs.
        let pool = if misere { &inputs[..inputs.len().min(9)] } else { &inputs[..] };
        for _ in 0..QUESTIONS / if misere { 10 } else { rounds } {
            let sum = (0..random.usize(1..=most_parts)).map(|_| random.choice(pool).unwrap().clone()).collect();
            twins.compare(sum, random.bool(), &budget);
        }
    }
}

#[test]
fn every_fast_solver_agrees_with_its_rule_file() {
    for entry in CATALOGUE.iter().filter(|entry| entry.solve.is_some() || entry.code.is_some()) {
        hold_to_rules(entry, &mut Rng::with_seed(1));
    }
}
