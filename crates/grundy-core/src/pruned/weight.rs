//! How hard a position looks. Light options are tried first.

use smallvec::SmallVec;

use super::MOVE_WEIGHT;
use crate::key::{Reader, Token};
use crate::{BitGrid, Bits};

/// The side of the window through which a set of cells is judged.
const SIDE: i64 = 11;

/// The weight of one unit of [`Rules::difficulty`](crate::Rules::difficulty).
const DIFFICULTY_WEIGHT: u32 = 8;

/// The weight of a position whose rules give it this difficulty, or none.
#[inline]
pub fn weigh(key: &[u64], difficulty: Option<u32>) -> u32 {
    difficulty.map_or_else(|| guess_weight(key), |difficulty| difficulty.saturating_mul(DIFFICULTY_WEIGHT))
}

/// An integer is taken for a bit mask, and a set of pairs for cells. Other sets weigh as many as they
/// hold, a tuple of integers as many as they have set bits, and anything else as many as its key has.
fn guess_weight(key: &[u64]) -> u32 {
    static BOARD: std::sync::LazyLock<BitGrid<1>> =
        std::sync::LazyLock::new(|| BitGrid::new(8).expect("a word holds the board"));
    if let Some(mask) = Reader::new(key).mask() {
        return mask.count_ones() * MOVE_WEIGHT;
    }
    if let Some(cells) = Reader::new(key).cells(8) {
        return crate::with_bit_instructions(|| BOARD.tangle(Bits([cells])));
    }
    let mut reader = Reader::new(key);
    let size = match reader.token() {
        Token::Int(mask) => mask.count_ones(),
        Token::Set(length) => match cells(reader, length) {
            Some((grid, cells)) => return grid.tangle(cells),
            None => u32::try_from(length).unwrap_or(u32::MAX),
        },
        Token::Tuple(length) if let Some(bits) = bits_of_ints(reader, length) => bits,
        _ => key.iter().fold(0, |bits: u32, word| bits.saturating_add(word.count_ones())),
    };
    size.saturating_mul(MOVE_WEIGHT)
}

fn bits_of_ints(mut items: Reader, length: usize) -> Option<u32> {
    (0..length).try_fold(0_u32, |bits, _| Some(bits.saturating_add(items.int()?.count_ones())))
}

/// The items of a set as cells, if they are pairs that lie close together.
fn cells(mut items: Reader, length: usize) -> Option<(&'static BitGrid<2>, Bits<2>)> {
    static GRID: std::sync::LazyLock<BitGrid<2>> =
        std::sync::LazyLock::new(|| BitGrid::new(SIDE as usize).expect("two words hold the window"));
    let pair = |_| items.tuple().filter(|&length| length == 2).and_then(|_| Some((items.int()?, items.int()?)));
    let pairs: SmallVec<[(i64, i64); 64]> = (0..length).map(pair).collect::<Option<_>>()?;
    let (top, left) = (pairs.first()?.0, pairs.iter().map(|pair| pair.1).min()?);
    let within = |at: i64, least: i64| at.checked_sub(least).filter(|&at| at < SIDE);
    let bits = pairs.iter().map(|&(row, column)| Some((within(row, top)? * SIDE + within(column, left)?) as usize));
    Some((&GRID, bits.collect::<Option<_>>()?))
}
