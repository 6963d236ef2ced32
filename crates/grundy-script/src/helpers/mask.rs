//! Boards held in one integer: cell `(row, column)` is bit `row * width + column`.

use std::sync::OnceLock;

use grundy_core::{BitGrid, Bits, with_bit_instructions};
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::grid::{Cell, components, images};

/// The geometry of a width, if the rows that the board touches fit one word.
#[inline]
fn grid_of(board: u64, width: u64) -> Option<&'static BitGrid<1>> {
    static GRIDS: [OnceLock<Option<BitGrid<1>>>; 33] = [const { OnceLock::new() }; 33];
    let width = usize::try_from(width).ok()?;
    GRIDS.get(width)?.get_or_init(|| BitGrid::new(width)).as_ref().filter(|grid| grid.holds(Bits([board])))
}

/// [`mask_components`] for most boards of one word.
pub fn word_components(board: u64, width: u64) -> Option<SmallVec<[u64; 8]>> {
    let (grid, mut regions) = (grid_of(board, width)?, SmallVec::new());
    with_bit_instructions(
        #[inline(always)]
        || grid.regions(Bits([board])).for_each(|region| regions.push(region.0[0])),
    );
    Some(regions)
}

/// [`mask_symmetric`] for most boards of one word.
pub fn word_symmetric(board: u64, width: u64) -> Option<u64> {
    let grid = grid_of(board, width)?;
    Some(with_bit_instructions(
        #[inline(always)]
        || grid.least_image(grid.place(Bits([board]))).0[0],
    ))
}

fn cells(board: &BigUint, width: u64) -> Vec<Cell> {
    (0..board.bits()).filter(|&bit| board.bit(bit)).map(|bit| ((bit / width) as i64, (bit % width) as i64)).collect()
}

fn mask(cells: &[Cell], width: u64) -> BigUint {
    let mut board = BigUint::ZERO;
    cells.iter().rev().for_each(|&(row, column)| board.set_bit(row as u64 * width + column as u64, true));
    board
}

/// The groups of cells that touch along sides, in the order of their lowest bits. The width isn't 0.
pub(crate) fn mask_components(board: &BigUint, width: u64) -> impl Iterator<Item = BigUint> {
    components(&cells(board, width)).into_iter().flatten().map(move |group| mask(&group, width))
}

/// The least number among the rotations and reflections that fit the width, moved to touch row 0 and column 0.
pub(crate) fn mask_symmetric(board: &BigUint, width: u64) -> BigUint {
    let fitting = images(cells(board, width)).filter(|image| image.iter().all(|cell| (cell.1 as u64) < width));
    mask(&fitting.min_by(|a, b| a.iter().rev().cmp(b.iter().rev())).unwrap_or_default(), width)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_agree_with_coordinates() {
        let (mut random, mut compared) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..5000 {
            let (board, width) =
                ((random.u64(..) & (random.u64(..) | random.u64(..))) >> random.u32(..64), random.u64(1..36));
            let Some(regions) = word_components(board, width) else { continue };
            assert!(
                regions.into_iter().map(BigUint::from).eq(mask_components(&board.into(), width)),
                "{board} {width}"
            );
            assert_eq!(word_symmetric(board, width).map(BigUint::from), Some(mask_symmetric(&board.into(), width)));
            compared += 1;
        }
        assert!(compared > 3000);
    }
}
