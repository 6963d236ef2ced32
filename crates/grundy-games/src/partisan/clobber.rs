//! Clobber: a stone steps onto a neighbouring stone of the other colour, which is removed.

use grundy_core::{BitGrid, Bits, Flow, Moves, Ruleset, Side};

use super::planes::{self, Change, GridGame, OnGrid, Planes};
use crate::Entry;
use crate::input::grid::Alphabet;

pub(crate) static ENTRY: Entry = Entry {
    read: Some(|source| Clobber::ALPHABET.read(source)),
    searches_values: true,
    solve: Some(|question, _, budget| planes::solve::<Clobber, 2>(question, budget)),
    ..Entry::new("clobber", "A stone takes a neighbour of the other colour", "'xox|ox.'", RULES)
};

const RULES: &str = include_str!("clobber.py");

struct Clobber;

impl<const N: usize> Ruleset for OnGrid<Clobber, N, 2> {
    type Position = Planes<N, 2>;
    const PARTISAN: bool = true;

    #[inline]
    fn options(&self, from: &Planes<N, 2>, mover: Side, moves: &mut Moves<Planes<N, 2>>) -> Flow {
        let (own, other) = (from[mover as usize], from[mover.opponent() as usize]);
        for stone in (own & self.0.neighbours(other)).iter().map(Bits::single) {
            for taken in (other & self.0.neighbours(stone)).iter().map(Bits::single) {
                let (own, other) = (own ^ stone ^ taken, other ^ taken);
                moves.to(if mover == Side::Left { [own, other] } else { [other, own] })?;
            }
        }
        Ok(())
    }
}

impl GridGame<2> for Clobber {
    const ALPHABET: Alphabet =
        Alphabet { cells: ".xo", legend: "`x` is Left's stone, `o` is Right's and `.` is empty", fill: "xo" };
    const KINDS: [u8; 2] = *b"xo";
    const DEAD: u8 = b'.';

    #[inline]
    fn split<const N: usize>(
        grid: &BitGrid<N>,
        [left, right]: Planes<N, 2>,
        mut visit: impl FnMut(Planes<N, 2>),
    ) -> i64 {
        let stones = left | right;
        for region in grid.regions(stones & grid.neighbours(stones)) {
            if !(region & left).is_empty() && !(region & right).is_empty() {
                visit([region & left, region & right]);
            }
        }
        0
    }

    fn describe(changes: &[Change]) -> String {
        let from = usize::from(changes[1].after == Self::DEAD);
        format!("{} takes {}", changes[from].name, changes[1 - from].name)
    }
}
