//! The typed solvers of games on heaps, against the mex over their literal moves.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use grundy_core::{Budget, Nimber, Outcome, Result};
use grundy_games::typed::{Answer, HeapMove, bash, lasker, nim, simple_nim, stripes};

const LARGEST: u64 = 30;

/// `options` lists what one heap can become, as ascending heaps.
fn hold(solve: impl Fn(&[u64]) -> Result<Answer<HeapMove>>, options: impl Fn(u64) -> Vec<Vec<u64>>) {
    let mut values = Vec::new();
    let worth = |values: &[Nimber], heaps: &[u64]| heaps.iter().map(|&heap| values[heap as usize]).sum::<Nimber>();
    for heap in 0..=LARGEST {
        values.push(Nimber::mex(options(heap).iter().map(|option| worth(&values, option))));
    }
    let mut random = Rng::with_seed(1);
    for _ in 0..100 {
        let heaps: Vec<u64> = (0..random.usize(..4)).map(|_| random.u64(..=LARGEST)).collect();
        let (answer, total) = (solve(&heaps).unwrap(), worth(&values, &heaps));
        let moves = heaps.iter().enumerate().flat_map(|(at, &heap)| options(heap).into_iter().map(move |to| (at, to)));
        let winning: BTreeSet<_> =
            moves.filter(|(at, to)| worth(&values, to) + worth(&values, &[heaps[*at]]) == total).collect();
        assert_eq!((answer.grundy, answer.winning_moves.len()), (Some(total), winning.len()), "{heaps:?}");
        assert_eq!(answer.winning_moves.into_iter().map(|made| (made.heap, made.to)).collect::<BTreeSet<_>>(), winning);
    }
}

fn takes(heap: u64) -> impl Iterator<Item = Vec<u64>> {
    (0..heap).map(|rest| vec![rest])
}

fn halves(heap: u64, least: u64) -> impl Iterator<Item = Vec<u64>> {
    (least..=heap / 2).map(move |small| vec![small, heap - small])
}

#[test]
fn heap_games_give_every_winning_move() {
    hold(nim::solve, |heap| takes(heap).collect());
    hold(|heaps| bash::solve(heaps, 4), |heap| takes(heap).filter(|rest| heap - rest[0] <= 4).collect());
    hold(lasker::solve, |heap| takes(heap).chain(halves(heap, 1)).collect());
    hold(simple_nim::solve, |heap| {
        let thirds =
            (1..heap).flat_map(|small| halves(heap - small, small).map(move |two| [vec![small], two].concat()));
        takes(heap).chain(thirds).collect()
    });
    let budget = Budget::default();
    for lengths in [[1, 5, 1], [2, 3, 7], [4, 9, 1 << 40]] {
        let options = |row: u64| {
            let rests = lengths.iter().filter_map(|&length| row.checked_sub(length));
            rests.flat_map(|rest| halves(rest, 1).chain([vec![rest]])).collect()
        };
        hold(|rows| stripes::solve(rows, &lengths, &budget), options);
    }
}

#[test]
fn misere_nim_matches_search() {
    let mut wins = HashMap::<[u64; 3], bool>::new();
    for heaps in (0..125).map(|code| [code / 25, code / 5 % 5, code % 5]) {
        let moves = (0..3).flat_map(|at| takes(heaps[at]).map(move |to| (at, to)));
        let after = |at, rest| std::array::from_fn(|other| if other == at { rest } else { heaps[other] });
        let winning: Vec<_> = moves.filter(|(at, to)| !wins[&after(*at, to[0])]).collect();
        wins.insert(heaps, heaps == [0; 3] || !winning.is_empty());
        let answer = nim::solve_misere(&heaps).unwrap();
        assert_eq!(answer.outcome, Outcome::for_mover(wins[&heaps]));
        assert_eq!(answer.winning_moves.into_iter().map(|made| (made.heap, made.to)).collect::<Vec<_>>(), winning);
    }
}
