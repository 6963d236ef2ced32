//! Quotients against a search of whole sums, and against published figures.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use grundy_core::{Budget, Flow, Moves, Ruleset, Side, Work};

use crate::{Builder, Element};

/// The options of each heap.
struct Listed(Vec<Vec<Vec<u64>>>);

impl Ruleset for Listed {
    type Position = u64;

    fn options(&self, &heap: &u64, _: Side, moves: &mut Moves<u64>) -> Flow {
        self.0[heap as usize].iter().try_for_each(|option| moves.to_sum(option))
    }
}

fn octal(digits: &str, heaps: u64) -> Listed {
    let options = |heap: u64| {
        let mut options = Vec::new();
        for (taken, digit) in (1..=heap).zip(digits.bytes().map(|digit| digit - b'0')) {
            let rest = heap - taken;
            options.extend((digit & 1 != 0 && rest == 0).then(Vec::new));
            options.extend((digit & 2 != 0 && rest > 0).then(|| vec![rest]));
            options.extend((1..=rest / 2).filter(|_| digit & 4 != 0).map(|small| vec![small, rest - small]));
        }
        options
    };
    Listed((0..heaps).map(options).collect())
}

fn random_game(random: &mut Rng, heaps: u64) -> Listed {
    let mut options = |heap: u64| {
        let count = if heap == 0 { 0 } else { random.usize(..4) };
        (0..count).map(|_| (0..random.usize(..3)).map(|_| random.u64(..heap)).collect()).collect()
    };
    Listed((0..heaps).map(&mut options).collect())
}

fn is_lost(game: &Listed, mut sum: Vec<u64>, memo: &mut HashMap<Vec<u64>, bool>) -> bool {
    sum.retain(|&heap| !game.0[heap as usize].is_empty());
    sum.sort_unstable();
    if let Some(&known) = memo.get(&sum) {
        return known;
    }
    let wins_in = |at: usize| {
        let mut options = game.0[sum[at] as usize].iter();
        options.any(|option| is_lost(game, [&sum[..at], option, &sum[at + 1..]].concat(), memo))
    };
    let lost = !sum.is_empty() && !(0..sum.len()).any(wins_in);
    memo.insert(sum, lost);
    lost
}

/// As many heaps as a little work takes in, since the quotient may be infinite.
fn built(game: &Listed) -> Builder {
    let budget = Budget::default().allowing(Work::millis(3));
    let mut builder = Builder::new(&budget).unwrap();
    while builder.classes().len() < game.0.len() && builder.add_heap(game, &budget).is_ok() {}
    builder
}

#[test]
fn quotients_agree_with_a_search_of_whole_sums_and_are_least() {
    let (mut random, mut wild) = (Rng::with_seed(1), 0);
    for round in 0..200 {
        let digits: String = (0..3).map(|_| random.digit(8)).collect();
        let game = if round % 2 == 0 { octal(&digits, 13) } else { random_game(&mut random, 9) };
        let (builder, mut memo) = (built(&game), HashMap::new());
        let (monoid, classes) = (builder.monoid(), builder.classes());
        for _ in 0..60 {
            let sum: Vec<u64> = (0..random.usize(..5)).map(|_| random.u64(..classes.len() as u64)).collect();
            let class = monoid.product(sum.iter().map(|&heap| classes[heap as usize]));
            assert_eq!(monoid.is_lost(class), is_lost(&game, sum.clone(), &mut memo), "round {round}: {sum:?}");
        }
        let outcomes = |element| Vec::from_iter(monoid.row(element).iter().map(|&sum| monoid.is_lost(sum)));
        assert_eq!(HashSet::<_>::from_iter(monoid.elements().map(outcomes)).len(), monoid.order());
        wild += usize::from(!(monoid.order().max(2) - 2).is_power_of_two() && monoid.order() > 2);
    }
    assert!(wild > 20, "{wild}");
}

/// The figures are Plambeck and Siegel's, and those of Siegel's MisereSolver.
#[test]
fn orders_are_the_published_ones() {
    for (digits, last, order, lost) in [("123", 20, 20, 5), ("77", 24, 24, 8), ("77", 40, 40, 9), ("6", 15, 96, 12)] {
        let (game, budget) = (octal(digits, last + 1), Budget::default());
        let mut builder = Builder::new(&budget).unwrap();
        (0..=last).for_each(|_| builder.add_heap(&game, &budget).unwrap());
        let monoid = builder.monoid();
        let found = (monoid.order(), monoid.elements().filter(|&element| monoid.is_lost(element)).count());
        assert_eq!(found, (order, lost), "0.{digits}");
    }
}

#[test]
fn relations_lead_every_word_to_the_least_word_of_its_element() {
    let mut random = Rng::with_seed(2);
    for digits in ["123", "77", "07", "71"] {
        let builder = built(&octal(digits, 14));
        let (monoid, classes) = (builder.monoid(), builder.classes());
        let presentation = monoid.presentation(classes);
        let generators: Vec<Element> = presentation.generators.iter().map(|&heap| classes[heap]).collect();
        let without = |word: &[u16], part: &[u16]| {
            part.iter().try_fold(word.to_vec(), |mut rest, letter| {
                rest.remove(rest.iter().position(|other| other == letter)?);
                Some(rest)
            })
        };
        for _ in 0..200 {
            let mut word: Vec<u16> = (0..random.usize(..9)).map(|_| random.u16(..generators.len() as u16)).collect();
            let element = monoid.product(word.iter().map(|&letter| generators[usize::from(letter)]));
            let rewritten = |word: &[u16]| {
                presentation.relations.iter().find_map(|[from, to]| Some([without(word, from)?, to.clone()].concat()))
            };
            while let Some(next) = rewritten(&word) {
                word = next;
            }
            word.sort_unstable();
            assert_eq!(word, presentation.words[element.index()]);
        }
    }
}

#[test]
fn work_that_is_cut_short_can_be_taken_up_again() {
    let (game, budget) = (octal("77", 30), Budget::default());
    let (mut whole, mut pieced) = (Builder::new(&budget).unwrap(), Builder::new(&budget).unwrap());
    for _ in 0..30 {
        whole.add_heap(&game, &budget).unwrap();
        let mut allowances = (0..).map(|round| budget.allowing(Work(100 << round)));
        allowances.find(|allowance| pieced.add_heap(&game, allowance).is_ok());
        assert_eq!(pieced.classes(), whole.classes());
    }
}
