//! Domineering: Left places vertical dominoes, and Right horizontal ones.

use grundy_core::{BitGrid, Bits, Flow, Moves, Ruleset, Side};

use super::planes::{self, Change, GridGame, OnGrid, Planes};
use crate::Entry;
use crate::input::grid::Alphabet;

pub(crate) static ENTRY: Entry = Entry {
    read: Some(|source| Domineering::ALPHABET.read(source)),
    searches_values: true,
    solve: Some(|question, _, budget| planes::solve::<Domineering, 1>(question, budget)),
    ..Entry::new("domineering", "Left places vertical dominoes, Right horizontal ones", "3x4", RULES)
};

const RULES: &str = include_str!("domineering.py");

struct Domineering;

impl<const N: usize> Ruleset for OnGrid<Domineering, N, 1> {
    type Position = Planes<N, 1>;
    const PARTISAN: bool = true;

    #[inline]
    fn options(&self, &[empty]: &Planes<N, 1>, mover: Side, moves: &mut Moves<Planes<N, 1>>) -> Flow {
        let [_, left, _, up] = self.0.steps(empty);
        let (starts, step) = if mover == Side::Left { (up, self.0.width()) } else { (left, 1) };
        (starts & empty).iter().map(Bits::single).try_for_each(|start| moves.to([empty ^ start ^ start << step]))
    }
}

impl GridGame<1> for Domineering {
    const ALPHABET: Alphabet = Alphabet::PLAIN;
    const KINDS: [u8; 1] = *b".";
    const DEAD: u8 = b'#';

    #[inline]
    fn split<const N: usize>(grid: &BitGrid<N>, [mut empty]: Planes<N, 1>, mut visit: impl FnMut(Planes<N, 1>)) -> i64 {
        let integer = trim(grid, &mut empty, Side::Left) - trim(grid, &mut empty, Side::Right);
        grid.regions(empty & grid.neighbours(empty)).for_each(|region| visit([region]));
        integer
    }

    fn describe(changes: &[Change]) -> String {
        format!("cover {} and {}", changes[0].name, changes[1].name)
    }
}

/// Takes off the dead ends that only `side` can use, and counts the moves that they held.
///
/// If the next cell is no use to the opponent either, the last two are best covered together, so they are one
/// free move. And of two lone cells at opposite sides of a third, only one can ever be covered.
#[inline]
fn trim<const N: usize>(grid: &BitGrid<N>, empty: &mut Bits<N>, side: Side) -> i64 {
    let (along, across) = if side == Side::Left { (2, 0) } else { (0, 2) };
    let (onward, back) = (|cells| grid.steps(cells)[along], |cells| grid.steps(cells)[along + 1]);
    let steps = grid.steps(*empty);
    let (mut private, mut count) = (*empty & !(steps[across] | steps[across + 1]), 0);
    loop {
        let (firsts, lasts) = (private & !onward(*empty), private & !back(*empty));
        let (pairs, shared) = (private & back(private), *empty ^ private);
        let from_first = pairs & firsts & !back(back(shared));
        let from_last = pairs & back(lasts) & !onward(shared);
        let starts = if from_first.is_empty() { from_last } else { from_first };
        if starts.is_empty() {
            *empty = *empty ^ (firsts & back(*empty & back(lasts)));
            return count;
        }
        let covered = starts | onward(starts);
        (*empty, private, count) = (*empty ^ covered, private ^ covered, count + i64::from(starts.count()));
    }
}
