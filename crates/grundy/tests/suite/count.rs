//! `count`, held to solving each sum on its own.

use grundy::{Budget, CountRequest, Game, Method, Outcome, SolveRequest};

use crate::program::{Scratch, answer, assert_refused};

/// Every list of `heaps` sizes from 1 to `to`.
fn sums(heaps: u32, to: u64) -> impl Iterator<Item = Vec<u64>> {
    (0..to.pow(heaps)).map(move |number| (0..heaps).map(|place| number / to.pow(place) % to + 1).collect())
}

#[test]
fn convolution_agrees_with_solving_each_sum() {
    let (mut random, budget) = (fastrand::Rng::with_seed(3), Budget::default());
    for round in 0..24 {
        let code = format!("0.{}{}{}", random.u8(..8), random.u8(..8), random.u8(1..8));
        let game = Game::named(&code).unwrap();
        let game = if round % 4 == 3 { game.misere() } else { game };
        let (heaps, to) = (random.u32(1..=3), random.u64(1..=6));
        let mut request = CountRequest::new([to as i64]);
        (request.from, request.heaps, request.method) = (vec![1], heaps.into(), Method::Search);
        (request.unordered, request.modulus) = (random.bool(), random.choice([None, Some(4), Some(7)]).unwrap());
        let (mut wins, mut losses) = (0, 0);
        for sum in sums(heaps, to).filter(|sum| !request.unordered || sum.is_sorted()) {
            let lost = game.solve(&SolveRequest::new(sum), &budget).unwrap().outcome == Outcome::Previous;
            *if lost { &mut losses } else { &mut wins } += 1;
        }
        let reduced = |count: u64| request.modulus.map_or(count, |modulus| count % modulus).into();
        let count = game.count(&request, &budget).unwrap();
        assert_eq!((count.wins, count.losses), (reduced(wins), reduced(losses)), "{game:?} {request:?}");
    }
}

#[test]
fn very_many_heaps_are_counted_modulo() {
    // Heaps of 0 to 3 stones take each value once, so a quarter of the 4^k sums are lost; 4^(10^18) is 4 modulo 7.
    let count = answer("count subtract:1,2,3 --to 3 --heaps 10**18 --mod 7");
    assert_eq!([&count["losses"], &count["wins"]], [1, 3]);
}

#[test]
fn an_expression_is_added_up_over_the_losses() {
    assert_eq!(answer("count subtract:1,2 --to 10 --sum 'n * n'")["sum"], 9 + 36 + 81);
    assert_eq!(answer("count wythoff --to 7,7 --unordered --sum 'a + b'")["sum"], 3 + 8 + 11);
}

#[test]
fn a_pattern_does_not_drop_an_input_on_which_the_rules_fail() {
    let scratch = Scratch::new();
    let rules =
        scratch.file("rules.py", "def moves(n):\n    return [n - t * n // n for t in (1, 2) if t < n or not n]\n");
    assert_refused(&format!("count {rules} --to 30 --method pattern"), 2, "zero");
    assert_eq!(answer(&format!("count {rules} --from 1 --to 30 --method pattern"))["losses"], 10);
}

#[test]
fn subsets_are_counted_as_listing_them_would() {
    for (game, inputs) in [("kayles", 0..=4), ("coloured-dag", 1..=3)] {
        let count = answer(&format!("count {game} --from {} --to {} --subsets", inputs.start(), inputs.end()));
        let inputs = Vec::from_iter(inputs.map(|input| input.to_string()));
        let is_lost = |subset: &u32| {
            let chosen = (0..).zip(&inputs).filter(|(at, _)| subset >> at & 1 == 1).map(|(_, input)| input.as_str());
            answer(&format!("solve {game} {}", Vec::from_iter(chosen).join(" ")))["outcome"] == "P"
        };
        // The empty set is lost too.
        assert_eq!(count["losses"], 1 + (1..1 << inputs.len()).filter(is_lost).count(), "{game}");
    }
}
