//! Sets that are one word, with a bit for each item that they may hold.

use grundy_core::key::{Digits, Reader, members};
use grundy_script::helpers;
use grundy_script::value::{hash, probes};

use super::table::Table;
use super::view::Ref;
use super::{Context, FAILED, Layout, address, set};

/// The items that masks stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Universe {
    /// With 0, bit `n` is the integer `n`. Otherwise bit `row * columns + column` is the pair `(row, column)`.
    pub columns: u32,
    /// Whether the last bit is an item too. If not, it says that the set has strays: items that have no bit.
    pub is_full: bool,
}

impl Universe {
    pub fn is_grid(self) -> bool {
        self.columns > 0
    }

    pub fn rows(self) -> u32 {
        64 / self.columns.max(1)
    }

    /// How many bits are items.
    pub fn size(self) -> u32 {
        (self.rows() * self.columns.max(1)).min(63 + u32::from(self.is_full))
    }

    /// The bit of an item, given as its one or two integers.
    pub fn bit(self, item: &[i64]) -> Option<u64> {
        let index = match (item, i64::from(self.columns)) {
            (&[number], 0) => number,
            (&[row @ 0..64, column], columns) if (0..columns).contains(&column) => row * columns + column,
            _ => return None,
        };
        (0..self.size().into()).contains(&index).then(|| 1 << index)
    }

    pub fn holds(self, mask: u64) -> bool {
        64 - mask.leading_zeros() <= self.size()
    }

    /// Reads a set that has no strays.
    #[inline]
    pub fn read(self, reader: &mut Reader) -> Option<u64> {
        if self.is_grid() { reader.cells(self.columns) } else { reader.mask() }.filter(|&mask| self.holds(mask))
    }

    /// The interpreter's hash of each item.
    pub fn hashes(self) -> [u64; 64] {
        let columns = i64::from(self.columns);
        let of = |bit: i64| if columns == 0 { bit } else { hash::tuple([bit / columns, bit % columns].into_iter()) };
        std::array::from_fn(|bit| of(bit as i64) as u64)
    }
}

/// Lists the bits of a set in the order of the interpreter's loops, if it was built by adding its items in ascending order.
pub extern "C" fn order(mask: u64, hashes: &[u64; 64], is_grid: u64, out: &mut [u8; 64]) -> i64 {
    // A table of 8 slots grows at its 5th item to 32, and at its 19th to 128.
    const STAGES: [(usize, usize); 3] = [(8, 5), (32, 19), (128, 65)];
    let count = mask.count_ones() as usize;
    out.iter_mut().zip(members(mask)).for_each(|(slot, bit)| *slot = bit as u8);
    let stages = 1 + usize::from(count >= 5) + usize::from(count >= 19);
    if is_grid == 0 && 64 - mask.leading_zeros() as usize <= STAGES[stages - 1].0 {
        return 0;
    }
    for (size, most) in &STAGES[..stages] {
        let (mut slots, mut taken) = ([0; 128], [0_u64; 2]);
        let items = &mut out[..count.min(*most)];
        for &bit in &*items {
            let mut places = probes(hashes[usize::from(bit % 64)] as i64, size - 1);
            let at = places.find(|at| taken[at / 64 % 2] >> (at % 64) & 1 == 0).expect("the probes never end") % 128;
            (slots[at], taken[at / 64]) = (bit, taken[at / 64] | 1 << (at % 64));
        }
        let places = members(taken[0]).chain(members(taken[1]).map(|at| at + 64));
        places.zip(items).for_each(|(at, item)| *item = slots[at as usize % 128]);
    }
    0
}

/// `grundy.components`, as the address of the masks.
pub extern "C" fn components(context: &mut Context, length: &mut u64, cells: u64, columns: u64) -> i64 {
    helpers::word_components(cells, columns).map_or(FAILED, |regions| context.give(regions.iter().copied(), length))
}

/// Cells that touch all four sides of their box, whose width is that of the rows.
#[derive(Clone, Copy)]
struct Shape(Digits);

impl Shape {
    fn new(cells: u64, columns: u32) -> Self {
        let rows = Digits::rows(cells >> (cells.trailing_zeros() / columns * columns), columns);
        let length = rows.word.ilog2() / columns + 1;
        let left = (0..columns).find(|column| rows.word & Digits::lowest_bits(columns) << column != 0).unwrap_or(0);
        let moved = Digits { word: rows.word >> left, width: columns, length };
        let width = moved.least_width();
        Self(Digits { word: moved.word_at(width), width, length })
    }

    /// The cells with rows for columns, and of the four reflections of those the least as a sorted list.
    fn transposed(self) -> (Self, Self) {
        let Digits { word, width, length } = self.0;
        let (mut upright, mut flipped) = (0, 0);
        for column in 0..width {
            let row = Digits { word: word >> column & Digits::lowest_bits(width), width, length }.word_at(1);
            (upright, flipped) = (upright | row << (column * length), flipped | row << ((width - 1 - column) * length));
        }
        // A list is less if it has the first cell in which two differ, and half a turn reverses the bits.
        let reversed = |cells: u64| cells.reverse_bits().max(cells << (64 - width * length));
        let least = reversed(upright).max(reversed(flipped)).reverse_bits();
        [upright, least].map(|word| Self(Digits { word, width: length, length: width })).into()
    }

    fn least_image(self) -> Self {
        let (across, first) = self.transposed();
        let second = across.transposed().1;
        let difference = first.0.iter().zip(second.0.iter()).find(|(a, b)| a != b);
        if difference.is_some_and(|(a, b)| a.reverse_bits() > b.reverse_bits()) { first } else { second }
    }
}

/// `grundy.symmetric`. If the image fits the universe, gives 0 and puts its mask in `out`.
/// If not, gives the address of a table of pairs, whose layout is `pair`.
pub extern "C" fn symmetric(context: &mut Context, out: &mut u64, cells: u64, columns: u32, pair: &Layout) -> i64 {
    *out = 0;
    if cells == 0 {
        return 0;
    }
    let Shape(image) = Shape::new(cells, columns).least_image();
    if image.width <= columns && image.length * columns <= 64 && image.word_at(columns) >> 63 == 0 {
        *out = image.word_at(columns);
        return 0;
    }
    let mut table = Table::NEW;
    let filled = members(image.word).try_for_each(|bit| {
        let key = Ref { layout: pair, words: &[bit / image.width, bit % image.width].map(u64::from) };
        set::insert(&mut context.arena, &mut table, key.hash(), key)
    });
    address(filled.and_then(|()| context.arena.place(table)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_agree_with_coordinates() {
        let mut random = fastrand::Rng::with_seed(1);
        let pairs =
            |cells, columns: u32| members(cells).map(move |bit| ((bit / columns).into(), (bit % columns).into()));
        for _ in 0..5000 {
            let universe = Universe { columns: random.u32(1..33), is_full: true };
            let cells = (random.u64(..) & random.u64(..) | 1 << 63) >> random.u32(64 - universe.size()..64);
            let Shape(image) = Shape::new(cells, universe.columns).least_image();
            let expected = helpers::symmetric(&pairs(cells, universe.columns).collect::<Vec<_>>());
            assert_eq!(Some(pairs(image.word, image.width).collect()), expected);
        }
    }
}
