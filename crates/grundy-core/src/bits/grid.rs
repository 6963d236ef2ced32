//! Sets of cells as bits: cell `(row, column)` is bit `row * width + column`.

use super::Bits;

/// The geometry of a board with a fixed width, and as many whole rows as `N` words hold.
#[derive(Clone, Debug)]
pub struct BitGrid<const N: usize> {
    width: usize,
    rows: usize,
    /// Multiplying by this and dropping 32 bits divides a cell's number by the width.
    reciprocal: u64,
    not_first_column: Bits<N>,
    not_last_column: Bits<N>,
    /// Exchanges that reflect the columns, and that transpose the top square: each swaps the cells of
    /// its mask with those that lie its distance further on.
    mirror: Vec<(Bits<N>, usize)>,
    transpose: Vec<(Bits<N>, usize)>,
}

/// Cells that touch the first row and the first column, with the size of their bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed<const N: usize> {
    /// The cells.
    pub cells: Bits<N>,
    /// The height of the box.
    pub rows: usize,
    /// The width of the box.
    pub columns: usize,
}

impl<const N: usize> BitGrid<N> {
    /// The grid of this width, if two of its rows fit.
    pub fn new(width: usize) -> Option<Self> {
        let rows = Bits::<N>::CAPACITY.checked_div(width).filter(|&rows| rows >= 2)?;
        let column = |column: usize| (0..rows).map(|row| row * width + column).collect::<Bits<N>>();
        let (all, side) = ((0..rows * width).collect::<Bits<N>>(), width.min(rows));
        let diagonal = |offset: usize| (0..side - offset).map(|row| row * width + row + offset).collect();
        Some(Self {
            width,
            rows,
            reciprocal: (1u64 << 32).div_ceil(width as u64),
            not_first_column: all ^ column(0),
            not_last_column: all ^ column(width - 1),
            mirror: (0..width / 2).map(|left| (column(left), width - 1 - 2 * left)).collect(),
            transpose: (1..side).map(|offset| (diagonal(offset), offset * (width - 1))).collect(),
        })
    }

    /// How many cells a row has.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Whether the cells all lie in whole rows. The other methods require it.
    #[inline]
    pub fn holds(&self, cells: Bits<N>) -> bool {
        cells.last().is_none_or(|last| last < self.rows * self.width)
    }

    /// The cells moved one step right, left, down and up. Those moved down may leave the whole rows.
    #[inline]
    pub fn steps(&self, cells: Bits<N>) -> [Bits<N>; 4] {
        let (right, left) = (cells << 1 & self.not_first_column, cells >> 1 & self.not_last_column);
        [right, left, cells << self.width, cells >> self.width]
    }

    /// The cells that share a side with one of `cells`.
    #[inline]
    pub fn neighbours(&self, cells: Bits<N>) -> Bits<N> {
        let [right, left, down, up] = self.steps(cells);
        right | left | down | up
    }

    /// How hard play on these cells tends to be, at about 25 for a cell. The factors were fitted to
    /// Cram, where a cell of a 2x2 block costs less than its sides suggest.
    #[inline(always)]
    pub fn tangle(&self, cells: Bits<N>) -> u32 {
        let [_, left, _, up] = self.steps(cells);
        let (across, upright) = (cells & left, cells & up);
        let squares = across & across >> self.width;
        let in_squares = squares | squares << 1;
        let in_squares = in_squares | in_squares << self.width;
        10 * cells.count() + 14 * (across.count() + upright.count()) - 8 * in_squares.count()
    }

    /// The groups of cells that are joined by their sides, in order of their first cells.
    #[inline(always)]
    pub fn regions(&self, mut cells: Bits<N>) -> impl Iterator<Item = Bits<N>> {
        std::iter::from_fn(move || {
            let mut region = Bits::single(cells.first()?);
            loop {
                let mut grown = (region | self.neighbours(region)) & cells;
                grown = if N == 1 { (grown | self.neighbours(grown)) & cells } else { self.fall(grown, cells) };
                if grown == region || grown == cells {
                    cells = cells ^ grown;
                    return Some(grown);
                }
                region = grown;
            }
        })
    }

    /// Extends `region` down its columns within `cells`, by steps that double.
    #[inline]
    fn fall(&self, mut region: Bits<N>, cells: Bits<N>) -> Bits<N> {
        let (mut open, mut step) = (cells, self.width);
        while step < Bits::<N>::CAPACITY {
            let further = region | region << step & open;
            if further == region {
                break;
            }
            (region, open, step) = (further, open & open << step, 2 * step);
        }
        region
    }

    /// The cells moved up and left as far as they go.
    #[inline(always)]
    pub fn place(&self, cells: Bits<N>) -> Placed<N> {
        let (Some(first), Some(last)) = (cells.first(), cells.last()) else {
            return Placed { cells, rows: 0, columns: 0 };
        };
        let [top, bottom] = [first, last].map(|cell| ((cell as u64 * self.reciprocal) >> 32) as usize);
        let (mut shadow, mut step) = (cells, self.width);
        while step < self.rows * self.width {
            (shadow, step) = (shadow | shadow >> step, 2 * step);
        }
        let shadow = shadow & !(!Bits::EMPTY << self.width);
        let [left, right] = [shadow.first(), shadow.last()].map(|column| column.unwrap_or(0));
        Placed { cells: cells >> (top * self.width + left), rows: bottom - top + 1, columns: right - left + 1 }
    }

    /// The cells turned half round in their box.
    #[inline]
    pub fn turned(&self, placed: Placed<N>) -> Bits<N> {
        match placed.rows.checked_sub(1) {
            Some(last_row) => placed.cells.reversed() >> (Bits::<N>::CAPACITY - last_row * self.width - placed.columns),
            None => placed.cells,
        }
    }

    /// The least, as a number, of the rotations and reflections that fit the width.
    #[inline(always)]
    pub fn least_image(&self, placed: Placed<N>) -> Bits<N> {
        let Placed { cells, rows, columns } = placed;
        // The image with fewer rows is the smaller number.
        if rows > self.width || rows < columns || rows == 0 {
            return self.least_reflection(placed);
        }
        let across = self.least_reflection(Placed { cells: self.transposed(cells), rows: columns, columns: rows });
        if rows == columns { across.min(self.least_reflection(placed)) } else { across }
    }

    #[inline(always)]
    fn least_reflection(&self, placed: Placed<N>) -> Bits<N> {
        let [same, turned, mirrored, flipped] = self.reflections(placed);
        same.min(turned).min(mirrored.min(flipped))
    }

    /// The cells as they are, turned half round, mirrored left to right, and upside down, all in their box.
    /// They need not touch its sides.
    #[inline]
    pub fn reflections(&self, placed: Placed<N>) -> [Bits<N>; 4] {
        let mirrored = Placed { cells: swap(placed.cells, &self.mirror) >> (self.width - placed.columns), ..placed };
        [placed.cells, self.turned(placed), mirrored.cells, self.turned(mirrored)]
    }

    /// The cells with rows for columns. Their box must fit the grid both ways.
    #[inline]
    pub fn transposed(&self, cells: Bits<N>) -> Bits<N> {
        swap(cells, &self.transpose)
    }
}

#[inline]
fn swap<const N: usize>(cells: Bits<N>, exchanges: &[(Bits<N>, usize)]) -> Bits<N> {
    // No cell is in two exchanges, so each may start from the original.
    exchanges.iter().fold(cells, |swapped, &(mask, distance)| {
        let differing = (cells ^ cells >> distance) & mask;
        swapped ^ differing ^ differing << distance
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    type Cells = Vec<(i64, i64)>;

    fn slow_regions(mut cells: Cells) -> Vec<Cells> {
        let mut regions = Vec::new();
        while !cells.is_empty() {
            let mut region = vec![cells.remove(0)];
            let touches = |a: &(i64, i64), b: &(i64, i64)| (a.0 - b.0).abs() + (a.1 - b.1).abs() == 1;
            while let Some(at) = cells.iter().position(|cell| region.iter().any(|other| touches(cell, other))) {
                region.push(cells.remove(at));
            }
            regions.push(region);
        }
        regions
    }

    fn slow_images(cells: &Cells) -> impl Iterator<Item = Cells> {
        (0..8).map(|image| {
            let flip = |bit: i32, at: i64| if image & bit == 0 { at } else { -at };
            let moved = cells.iter().map(|&(r, c)| if image < 4 { (r, c) } else { (c, r) });
            let moved: Cells = moved.map(|(r, c)| (flip(1, r), flip(2, c))).collect();
            let (top, left) = (moved.iter().map(|cell| cell.0).min(), moved.iter().map(|cell| cell.1).min());
            moved.iter().map(|&(r, c)| (r - top.unwrap(), c - left.unwrap())).collect()
        })
    }

    fn check<const N: usize>(random: &mut fastrand::Rng) {
        let widest = if random.u8(..4) == 0 { 32 * N as i64 } else { 8 };
        let width = random.i64(1..=widest);
        let grid = BitGrid::<N>::new(width as usize).unwrap();
        let rows = grid.rows as i64;
        let (top, left, density) = (random.i64(0..rows), random.i64(0..width), random.u8(..));
        let (bottom, right) = (random.i64(top..rows), random.i64(left..width));
        let cells = (top..=bottom).flat_map(|row| (left..=right).map(move |column| (row, column)));
        let cells: Cells = cells.filter(|_| random.u8(..) <= density).collect();
        let bits = |cells: &Cells| cells.iter().map(|&(r, c)| (r * width + c) as usize).collect::<Bits<N>>();
        let regions: Vec<_> = slow_regions(cells.clone()).iter().map(bits).collect();
        assert_eq!(grid.regions(bits(&cells)).collect::<Vec<_>>(), regions);
        let fitting = slow_images(&cells).filter(|image| image.iter().all(|&(r, c)| r < rows && c < width));
        let images: Vec<_> = fitting.map(|image| bits(&image)).collect();
        let placed = grid.place(bits(&cells));
        assert_eq!((placed.cells, grid.turned(placed)), (images[0], images[3]));
        assert_eq!(Some(grid.least_image(placed)), images.into_iter().min());
    }

    #[test]
    fn regions_and_images_match_those_of_coordinates() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            check::<1>(&mut random);
            check::<2>(&mut random);
            check::<3>(&mut random);
        }
    }
}
