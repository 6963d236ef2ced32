//! Domineering: Left places vertical dominoes, and Right horizontal ones.

use grundy_core::Side;
use grundy_core::{BitGrid, Bits};

use super::planes::{self, Change, GridGame, Planes};
use crate::Entry;
use crate::input::grid::Alphabet;

pub(crate) static ENTRY: Entry = Entry {
    read: Some(|source| Domineering::ALPHABET.read(source)),
    solve: Some(|question, _, budget| planes::solve::<Domineering, 1>(question, budget)),
    ..Entry::new("domineering", "Left places vertical dominoes, Right horizontal ones", "3x4", RULES)
};

const RULES: &str = include_str!("domineering.py");

struct Domineering;

impl GridGame<1> for Domineering {
    const ALPHABET: Alphabet = Alphabet::PLAIN;
    const KINDS: [u8; 1] = *b".";
    const DEAD: u8 = b'#';

    #[inline]
    fn moves<const N: usize>(
        grid: &BitGrid<N>,
        [empty]: Planes<N, 1>,
        mover: Side,
        mut visit: impl FnMut(Planes<N, 1>),
    ) {
        let [_, left, _, up] = grid.steps(empty);
        let (starts, step) = if mover == Side::Left { (up, grid.width()) } else { (left, 1) };
        for start in (starts & empty).iter().map(Bits::single) {
            visit([empty ^ start ^ start << step]);
        }
    }

    #[inline]
    fn split<const N: usize>(grid: &BitGrid<N>, [empty]: Planes<N, 1>, mut visit: impl FnMut(Planes<N, 1>)) {
        grid.regions(empty & grid.neighbours(empty)).for_each(|region| visit([region]));
    }

    fn describe(changes: &[Change]) -> String {
        format!("cover {} and {}", changes[0].name, changes[1].name)
    }
}
