//! Grundy values stored by address, for positions that are small integers.

use std::ops::RangeInclusive;

use crate::key::{Reader, Writer};
use crate::{Budget, Flow, Reservation, Result};

/// A box of positions: integers, or tuples of integers, with each coordinate in a range.
/// Cells are numbered in lexicographic order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    axes: Vec<RangeInclusive<i64>>,
    tuple: bool,
    strides: Vec<usize>,
    cells: usize,
}

impl Region {
    /// A box with these axes, or `None` if it is empty or too large to number.
    /// Without `tuple` there is one axis, and positions are bare integers.
    pub fn new(axes: Vec<RangeInclusive<i64>>, tuple: bool) -> Option<Self> {
        let (mut strides, mut cells) = (vec![0; axes.len()], 1_usize);
        for (axis, stride) in axes.iter().zip(&mut strides).rev() {
            *stride = cells;
            let length = usize::try_from(axis.end().checked_sub(*axis.start())?).ok()?.checked_add(1)?;
            cells = cells.checked_mul(length).filter(|&cells| cells < 1 << 48)?;
        }
        (tuple || axes.len() == 1).then_some(Self { axes, tuple, strides, cells })
    }

    /// The range of each coordinate.
    pub fn axes(&self) -> &[RangeInclusive<i64>] {
        &self.axes
    }

    /// Whether positions are tuples, rather than bare integers.
    pub fn is_tuple(&self) -> bool {
        self.tuple
    }

    /// How many cells apart two positions are that differ by 1 in each coordinate.
    pub fn strides(&self) -> &[usize] {
        &self.strides
    }

    /// How many positions the box holds.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The cell of a position, if the box holds it.
    #[inline]
    pub fn cell_of(&self, key: &[u64]) -> Option<usize> {
        let mut reader = Reader::new(key);
        if self.tuple && reader.tuple()? != self.axes.len() {
            return None;
        }
        self.axes.iter().zip(&self.strides).try_fold(0, |cell, (axis, stride)| {
            let coordinate = reader.int().filter(|coordinate| axis.contains(coordinate))?;
            Some(cell + (coordinate - axis.start()) as usize * stride)
        })
    }

    /// The coordinates of a cell.
    pub fn coordinates(&self, mut cell: usize) -> impl Iterator<Item = i64> {
        self.axes.iter().zip(&self.strides).map(move |(axis, stride)| {
            let steps = cell / stride;
            cell %= stride;
            axis.start() + steps as i64
        })
    }

    /// Writes the key of a cell.
    pub fn write_key(&self, cell: usize, key: &mut Writer) {
        if self.tuple {
            key.tuple(self.axes.len());
        }
        self.coordinates(cell).for_each(|coordinate| key.int(coordinate));
    }
}

/// The values found so far, from cell 0 on, in the narrowest type that holds them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cells {
    /// One byte a position.
    Narrow(Vec<u8>),
    /// Two bytes a position.
    Medium(Vec<u16>),
    /// Four bytes a position.
    Wide(Vec<u32>),
}

/// The Grundy values of a [`Region`], filled in order.
///
/// A cell without a value (its position offers `WIN`, say, or its rules fail) is a *hole*. A hole is
/// stored as the largest number of the cell type; values stay below half of that, so that the top bit
/// of any cell tells a hole from a value.
#[derive(Debug)]
pub struct DenseTable {
    region: Region,
    cells: Cells,
    holes: usize,
    misere: bool,
    reservation: Reservation,
}

impl DenseTable {
    /// An empty table, with room for the whole region at one byte a cell.
    pub fn new(region: Region, budget: &Budget) -> Result<Self> {
        let reservation = budget.reserve(region.cells as u128)?;
        Ok(Self {
            cells: Cells::Narrow(Vec::with_capacity(region.cells)),
            region,
            holes: 0,
            misere: false,
            reservation,
        })
    }

    /// The same table for misère play, or not. There a position without options is worth 1, and sums have no value.
    #[must_use]
    pub fn with_misere(self, misere: bool) -> Self {
        Self { misere, ..self }
    }

    /// Whether it is for misère play.
    pub fn is_misere(&self) -> bool {
        self.misere
    }

    /// The positions that the table covers once it is full.
    pub fn region(&self) -> &Region {
        &self.region
    }

    /// How many cells are filled.
    #[inline]
    pub fn filled(&self) -> usize {
        match &self.cells {
            Cells::Narrow(cells) => cells.len(),
            Cells::Medium(cells) => cells.len(),
            Cells::Wide(cells) => cells.len(),
        }
    }

    /// How many of the filled cells have no value.
    pub fn holes(&self) -> usize {
        self.holes
    }

    /// The value of a cell, unless it is a hole or not filled yet.
    #[inline]
    pub fn get(&self, cell: usize) -> Option<u32> {
        match &self.cells {
            Cells::Narrow(cells) => cells.get(cell).filter(|&&value| value != u8::MAX).map(|&value| value.into()),
            Cells::Medium(cells) => cells.get(cell).filter(|&&value| value != u16::MAX).map(|&value| value.into()),
            Cells::Wide(cells) => cells.get(cell).copied().filter(|&value| value != u32::MAX),
        }
    }

    /// The filled cells, for a kernel to extend in place with values up to [`DenseTable::largest_value`].
    /// Their capacity is the whole region.
    pub fn cells_mut(&mut self) -> &mut Cells {
        &mut self.cells
    }

    /// The largest value that fits without widening the cells.
    pub fn largest_value(&self) -> u32 {
        match self.cells {
            Cells::Narrow(_) => u32::from(u8::MAX / 2),
            Cells::Medium(_) => u32::from(u16::MAX / 2),
            Cells::Wide(_) => u32::MAX / 2,
        }
    }

    /// Fills the next cell, widening the table if need be. `None`, or a value past 31 bits, makes a hole.
    pub fn push(&mut self, value: Option<u32>, budget: &Budget) -> Flow {
        let value = value.filter(|&value| value <= u32::MAX / 2);
        while value.is_some_and(|value| value > self.largest_value()) {
            self.widen(budget)?;
        }
        self.holes += usize::from(value.is_none());
        match &mut self.cells {
            Cells::Narrow(cells) => cells.push(value.map_or(u8::MAX, |value| value as u8)),
            Cells::Medium(cells) => cells.push(value.map_or(u16::MAX, |value| value as u16)),
            Cells::Wide(cells) => cells.push(value.unwrap_or(u32::MAX)),
        }
        Ok(())
    }

    fn widen(&mut self, budget: &Budget) -> Flow {
        let width = if matches!(self.cells, Cells::Narrow(_)) { 2 } else { 4 };
        self.reservation.resize(self.region.cells as u128 * width, budget)?;
        let values = (0..self.filled()).map(|cell| self.get(cell));
        self.cells = if width == 2 {
            let mut cells = Vec::with_capacity(self.region.cells);
            cells.extend(values.map(|value| value.map_or(u16::MAX, |value| value as u16)));
            Cells::Medium(cells)
        } else {
            let mut cells = Vec::with_capacity(self.region.cells);
            cells.extend(values.map(|value| value.unwrap_or(u32::MAX)));
            Cells::Wide(cells)
        };
        Ok(())
    }
}
