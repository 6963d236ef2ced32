//! The regions of Cram as bits, each in the least of its rotations and reflections.

use grundy_core::pruned::Sink;
use grundy_core::{BitGrid, Bits, Budget, Flow, Opener, Options, Placed, Result, Rules, Side, with_bit_instructions};

use crate::boards::misere;
use crate::boards::regions::{Receiver, Regions, Writer, charge, copies};

#[derive(Clone)]
pub struct Shapes<const N: usize> {
    grid: BitGrid<N>,
    /// The black cells of a chessboard.
    black: Bits<N>,
    is_misere: bool,
}

impl<const N: usize> Shapes<N> {
    pub fn new(grid: BitGrid<N>) -> Self {
        let is_black = |&cell: &usize| (cell / grid.width() + cell % grid.width()).is_multiple_of(2);
        Self { black: (0..Bits::<N>::CAPACITY).filter(is_black).collect(), grid, is_misere: false }
    }

    /// Gives `out` the regions of `cells`.
    #[inline(always)]
    pub fn split(&self, cells: Bits<N>, out: &mut impl Regions) {
        for region in self.grid.regions(self.trimmed(cells)) {
            if region.count() == 2 {
                out.star();
                continue;
            }
            let placed = self.grid.place(region);
            let image = self.grid.least_image(placed);
            if self.is_mirrored(placed) { out.lost(image.key()) } else { out.unknown(image.key()) }
        }
    }

    /// The same game on fewer cells. A cell without a neighbour is useless, and so are all but one of
    /// the dead ends that lead off one cell.
    #[inline(always)]
    fn trimmed(&self, cells: Bits<N>) -> Bits<N> {
        let [has_left, has_right, has_above, has_below] = self.grid.steps(cells).map(|moved| moved & cells);
        let (across, upright) = (has_left | has_right, has_above | has_below);
        let ends = (across | upright) & !(has_left & has_right | has_above & has_below | across & upright);
        let width = self.grid.width();
        // The cells that have a dead end on their right, left, below and above.
        let (right, left) = ((ends & has_left) >> 1, (ends & has_right) << 1);
        let (below, above) = ((ends & has_above) >> width, (ends & has_below) << width);
        let spare = (right & (left | below | above)) << 1 | (left & (below | above)) >> 1 | (below & above) << width;
        (across | upright) ^ spare
    }

    /// Whether the second player can answer every domino with its image under a half turn.
    #[inline(always)]
    fn is_mirrored(&self, placed: Placed<N>) -> bool {
        let Placed { cells, rows, columns } = placed;
        let middle = (rows - 1) / 2 * self.grid.width() + (columns - 1) / 2;
        self.grid.turned(placed) == cells && (rows % 2 == 0 && columns % 2 == 0 || !cells.contains(middle))
    }

    fn list(&self, from: &[u64], out: &mut impl Receiver, budget: &Budget) -> Flow {
        if self.is_misere {
            return misere::join(from, out, |region, out| self.list_region(region, out, budget));
        }
        self.list_region(from, out, budget)
    }

    fn list_region(&self, region: &[u64], out: &mut impl Receiver, budget: &Budget) -> Flow {
        with_bit_instructions(
            #[inline(always)]
            || self.cover(Bits::from_key(region), out, budget),
        )
    }

    #[inline(always)]
    fn cover(&self, cells: Bits<N>, out: &mut impl Receiver, budget: &Budget) -> Flow {
        let [_, across, _, upright] = self.grid.steps(cells);
        for (firsts, step) in [(cells & across, 1), (cells & upright, self.grid.width())] {
            for first in firsts.iter() {
                budget.check()?;
                self.split(cells ^ Bits::single(first) ^ Bits::single(first + step), out);
                if out.finish().is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Regions with as many black cells as white ones turn out to be the easier.
    fn weigh(&self, region: &[u64]) -> u32 {
        with_bit_instructions(
            #[inline(always)]
            || {
                let cells = Bits::<N>::from_key(region);
                self.grid.tangle(cells) + 6 * cells.count().abs_diff(2 * (cells & self.black).count())
            },
        )
    }
}

impl<const N: usize> Rules for Shapes<N> {
    fn expand(&mut self, from: &[u64], _: Side, options: &mut Options, budget: &Budget) -> Flow {
        Writer::append(from, options, |out| self.list(from, out, budget))
    }

    fn feed(&mut self, from: &[u64], sink: &mut Sink, budget: &Budget) -> Result<bool> {
        charge(budget).and_then(|()| self.list(from, sink, budget)).map(|()| true)
    }

    fn weight(&mut self, from: &[u64], _: &Budget) -> Result<u32> {
        Ok(if self.is_misere { misere::regions(from).map(|region| self.weigh(region)).sum() } else { self.weigh(from) })
    }

    fn play_misere(&mut self) {
        self.is_misere = true;
    }

    fn is_finite(&self) -> bool {
        true
    }

    fn opener(&self) -> Option<Opener> {
        copies(self)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use grundy_core::{Literal, Question, Target};

    use super::*;

    /// The mex over the options as they are, which the pruned search is not fed.
    fn plain_value(shapes: &mut Shapes<1>, region: &[u64], known: &mut HashMap<Vec<u64>, u32>) -> u32 {
        if let Some(&value) = known.get(region) {
            return value;
        }
        let budget = Budget::new(None, None, Some(1));
        let (mut options, mut seen) = (Options::new(&budget), BTreeSet::new());
        shapes.expand(region, Side::Left, &mut options, &budget).unwrap();
        for choice in options.iter() {
            let Target::Parts(parts) = choice.to else { panic!("{choice:?}") };
            seen.insert(parts.fold(0, |total, part| total ^ plain_value(shapes, part, known)));
        }
        *known.entry(region.into()).or_insert((0..).find(|value| !seen.contains(value)).unwrap())
    }

    #[test]
    fn the_plain_options_give_the_values_of_the_fed_ones() {
        let (mut shapes, mut known) = (Shapes::new(BitGrid::new(3).unwrap()), HashMap::new());
        for rows in 3..6 {
            let question = Question { inputs: vec![Literal::tuple([rows, 3])], ..Question::default() };
            let fed = super::super::answer(&question, &[], &Budget::default()).unwrap().unwrap().grundy;
            assert_eq!(fed, Some(plain_value(&mut shapes, &[(1 << (3 * rows)) - 1], &mut known).into()));
        }
    }
}
