//! Grundy values of heaps 0, 1, 2, ..., in the narrowest type that holds them.

use std::hash::Hash;
use std::ops::BitXor;

use grundy_core::text::byte_size;
use grundy_core::{Budget, Error, ErrorKind, Flow, Reservation};

/// An unsigned type that values are stored in.
pub(crate) trait Cell: Copy + Default + Ord + Hash + BitXor<Output = Self> + Send + Sync + 'static {
    /// The largest value that fits.
    const LARGEST: usize;

    /// `value` must be at most [`Cell::LARGEST`].
    fn new(value: usize) -> Self;

    fn get(self) -> usize;
}

macro_rules! cells {
    ($($cell:ty),*) => {$(
        impl Cell for $cell {
            const LARGEST: usize = <$cell>::MAX as usize;

            #[inline(always)]
            fn new(value: usize) -> Self {
                debug_assert!(value <= Self::LARGEST);
                value as Self
            }

            #[inline(always)]
            fn get(self) -> usize {
                self as usize
            }
        }
    )*};
}
cells!(u8, u16, u32);

#[derive(Debug)]
pub(crate) enum Cells {
    Narrow(Vec<u8>),
    Medium(Vec<u16>),
    Wide(Vec<u32>),
}

/// Evaluates an expression with the vector inside [`Cells`], whatever its type.
macro_rules! with_cells {
    ($cells:expr, $name:ident => $body:expr) => {
        match $cells {
            $crate::values::Cells::Narrow($name) => $body,
            $crate::values::Cells::Medium($name) => $body,
            $crate::values::Cells::Wide($name) => $body,
        }
    };
}
pub(crate) use with_cells;

/// The values found so far, and the memory set aside for them.
#[derive(Debug)]
pub(crate) struct Values {
    pub cells: Cells,
    /// How many values the reservation covers.
    room: u64,
    reservation: Reservation,
}

impl Values {
    pub fn new(budget: &Budget) -> Self {
        Self { cells: Cells::Narrow(Vec::new()), room: 0, reservation: budget.reserve_nothing() }
    }

    pub fn len(&self) -> u64 {
        with_cells!(&self.cells, cells => cells.len() as u64)
    }

    /// The value of a heap below [`Values::len`].
    #[inline]
    pub fn get(&self, heap: u64) -> u64 {
        with_cells!(&self.cells, cells => cells[heap as usize].get() as u64)
    }

    /// The bytes that one value takes.
    pub fn width(&self) -> usize {
        match self.cells {
            Cells::Narrow(_) => 1,
            Cells::Medium(_) => 2,
            Cells::Wide(_) => 4,
        }
    }

    /// Fails if `count` values, no wider than today's, would not fit the budget.
    pub fn check_fits(&self, count: u128, budget: &Budget) -> Flow {
        budget.check_fits(count.saturating_sub(self.room.into()).saturating_mul(self.width() as u128))
    }

    /// Makes room for `count` values in all.
    pub fn make_room(&mut self, count: u64, budget: &Budget) -> Flow {
        if count > self.room {
            self.reservation.resize(u128::from(count) * self.width() as u128, budget)?;
            with_cells!(&mut self.cells, cells => grow(cells, count))?;
            self.room = count;
        }
        Ok(())
    }

    /// Moves to the next wider type.
    pub fn widen(&mut self, budget: &Budget) -> Flow {
        let bytes = u128::from(self.room) * 2 * self.width() as u128;
        self.reservation.resize(bytes, budget)?;
        budget.check_fits(u128::from(self.len()) * self.width() as u128)?;
        self.cells = match &self.cells {
            Cells::Narrow(cells) => Cells::Medium(widened(cells, self.room)?),
            Cells::Medium(cells) => Cells::Wide(widened(cells, self.room)?),
            Cells::Wide(_) => return Err(Error::new(ErrorKind::Limit, "a Grundy value in this table passes 2^32")),
        };
        Ok(())
    }
}

fn grow<T>(cells: &mut Vec<T>, count: u64) -> Flow {
    let more = usize::try_from(count).ok().map(|count| count - cells.len());
    more.and_then(|more| cells.try_reserve_exact(more).ok()).ok_or_else(|| {
        let size = byte_size(u128::from(count) * size_of::<T>() as u128);
        Error::new(ErrorKind::Memory, format!("this needs {size} of memory, which the system refused"))
    })
}

fn widened<From: Copy + Into<To>, To>(cells: &[From], room: u64) -> Result<Vec<To>, Error> {
    let mut wider = Vec::new();
    grow(&mut wider, room)?;
    wider.extend(cells.iter().map(|&value| value.into()));
    Ok(wider)
}
