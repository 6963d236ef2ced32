//! The values that a cell's options have, as a sweep marks them, and the kernels that mark a whole run.

use grundy_core::{Budget, Cells, DenseTable, Fold, Reservation, with_cells};

use super::lines::{Columns, Lines, Run, Window};
use super::{FAILED, pairs};

/// The work of a run, apart from its cells.
const RUN_WORK: u64 = 30;

/// How many strides get their own copy of the table.
const MAX_COLUMNS: usize = 2;

/// A type of cell for Grundy values or outcomes.
pub trait Cell: Copy + Ord + Into<u32> {
    /// What a position that offers `WIN` is stored as. Above it is only a hole.
    const OFFERS_WIN: u32 = (u32::MAX >> (32 - 8 * size_of::<Self>())) - 1;
}

impl Cell for u8 {}
impl Cell for u16 {}
impl Cell for u32 {}

/// Where a set of values below `limit` notes a cell of a sweep: a position that offers `WIN` is `limit`, and a hole
/// is the one after.
#[inline]
pub fn slot(cell: u32, limit: usize) -> usize {
    (cell as usize).min(limit + cell as usize % 2)
}

/// What the filled cells of a sweep hold.
#[derive(Clone, Copy, Default)]
pub struct Survey {
    /// How many cells have been looked at.
    pub cells: usize,
    pub largest: u32,
    /// Every cell from this one on has a value.
    pub after_holes: usize,
}

impl Survey {
    /// Takes in the cells that have been filled since the last time.
    pub fn update(&mut self, table: &mut DenseTable) {
        let (first, ceiling) = (std::mem::replace(&mut self.cells, table.filled()), table.coding().ceiling as u32);
        match table.cells_mut() {
            Cells::Narrow(cells) => self.take_in(cells, first, ceiling),
            Cells::Medium(cells) => self.take_in(cells, first, ceiling),
            Cells::Wide(cells) => self.take_in(cells, first, ceiling),
            Cells::Long(_) => unreachable!("only scores are that long, and they have no runs"),
        }
    }

    fn take_in<T: Cell>(&mut self, cells: &[T], first: usize, ceiling: u32) {
        let highest = cells[first..].iter().copied().max().map_or(0, T::into);
        if highest < ceiling {
            self.largest = self.largest.max(highest);
            return;
        }
        let values = cells[first..].iter().map(|&cell| if cell.into() < ceiling { cell.into() } else { 0 });
        self.largest = values.fold(self.largest, u32::max);
        self.after_holes = cells.iter().rposition(|&cell| cell.into() >= ceiling).map_or(0, |hole| hole + 1);
    }
}

/// The marks of the present cell. A value is seen if it has the cell's stamp, or its bit in `small` or in `bits`.
#[repr(C)]
pub struct Marks {
    cells: *mut u8,
    stamps_address: *mut u32,
    /// A power of two above every value in the table, and at least 64.
    limit: usize,
    stamp: u64,
    /// What runs have marked, while the limit is 64.
    small: u64,
    /// A result that was not below the limit.
    pub large_value: u64,
    /// The size of a cell.
    bytes: usize,
    /// One for each value up to the limit, which is never marked.
    stamps: Vec<u32>,
    bits: Vec<u64>,
    pub survey: Survey,
    /// The work of the runs that the budget hasn't been charged for yet.
    pub work: u64,
    /// One for each place that marks runs.
    windows: Vec<Window>,
    lines: Lines,
    columns: Vec<(Columns, Reservation)>,
    /// How many cells the table has when it is full.
    total: usize,
    /// Whether an option of value 0 settles a cell.
    seeks_zero: bool,
    reservation: Reservation,
    budget: Budget,
}

impl Marks {
    // Where compiled code finds three fields, and then three words.
    pub const CELLS: usize = 0;
    pub const STAMPS: usize = 1;
    pub const LIMIT: usize = 2;
    pub const STAMP: usize = std::mem::offset_of!(Self, stamp) / 8;
    pub const SMALL: usize = std::mem::offset_of!(Self, small) / 8;
    pub const LARGE_VALUE: usize = std::mem::offset_of!(Self, large_value) / 8;

    pub fn new(sites: usize, cells: usize, fold: Fold, budget: &Budget) -> Self {
        Self {
            cells: std::ptr::null_mut(),
            stamps_address: std::ptr::null_mut(),
            limit: 0,
            stamp: 0,
            small: 0,
            large_value: 0,
            bytes: 1,
            stamps: Vec::new(),
            bits: Vec::new(),
            survey: Survey::default(),
            work: 0,
            windows: std::iter::repeat_with(Window::default).take(sites).collect(),
            lines: Lines::new(sites, (cells / 2).max(16 << 20).min(budget.memory_left() / 16)),
            columns: Vec::new(),
            total: cells,
            seeks_zero: fold != Fold::Mex,
            reservation: budget.reserve_nothing(),
            budget: budget.clone(),
        }
    }

    pub fn has_runs(&self) -> bool {
        !self.windows.is_empty()
    }

    /// Makes room for values up to `largest`. Gives the limit, unless there is no memory for it.
    pub fn make_room(&mut self, largest: usize, budget: &Budget) -> Option<usize> {
        let limit = (largest + 1).next_power_of_two().max(64).max(self.limit);
        if limit != self.limit {
            self.reservation.resize(5 * limit as u128 * (1 + self.windows.len() as u128), budget).ok()?;
            (self.limit, self.stamp, self.stamps, self.bits) = (limit, 0, vec![0; limit + 1], vec![0; limit / 64]);
            self.windows.fill_with(Window::default);
            self.lines.clear();
        }
        Some(limit)
    }

    /// Prepares for compiled code to fill up to `batch` more cells of the table that was just surveyed.
    pub fn begin(&mut self, table: &mut DenseTable, batch: usize, budget: &Budget) {
        self.budget = budget.clone();
        if self.stamp + batch as u64 >= u32::MAX.into() {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        let total = table.region().cells();
        (self.cells, self.bytes) = with_cells!(table.cells_mut(), cells => {
            cells.reserve_exact(total - cells.len());
            (cells.as_mut_ptr().cast(), size_of_val(&cells.first().copied().unwrap_or_default()))
        });
        (self.stamps_address, self.small) = (self.stamps.as_mut_ptr(), 0);
        self.bits.fill(0);
    }

    /// Hands the table the cells that compiled code has written, all those before `filled`.
    pub unsafe fn end(table: &mut DenseTable, filled: usize) {
        // SAFETY: passed on to the caller.
        with_cells!(table.cells_mut(), cells => unsafe { cells.set_len(filled) });
    }

    /// Marks values one by one, unless one is a hole's.
    #[inline]
    fn mark_each(&mut self, mut values: impl Iterator<Item = u32>) -> Option<()> {
        if self.seeks_zero {
            let mut seen = 0_u64;
            let last = values.find(|&value| {
                (seen, self.work) = (seen | 1 << (value % 64), self.work + 1);
                value == 0 || value >= 64
            });
            self.small |= seen;
            return last.is_none_or(|value| value == 0).then_some(());
        }
        self.work += values.size_hint().1.unwrap_or(0) as u64;
        if self.limit == 64 {
            let (seen, all) = values.fold((0, 0), |(seen, all), value| (seen | 1 << (value % 64), all | value));
            self.small |= seen;
            return (all < 64).then_some(());
        }
        let (stamps, stamp) = (&mut self.stamps[..self.limit], self.stamp as u32);
        for value in values {
            *stamps.get_mut(value as usize)? = stamp;
        }
        Some(())
    }

    fn mark_bits(small: &mut u64, bits: &mut [u64], seen: &[u64]) {
        let into = if bits.len() == 1 { std::slice::from_mut(small) } else { bits };
        into.iter_mut().zip(seen).for_each(|(all, more)| *all |= more);
    }

    /// Marks the rounds after the one whose cells and slopes are `parts`.
    fn mark_run<T: Cell>(
        &mut self,
        cells: &[T],
        site: usize,
        mut base: u32,
        mut count: usize,
        parts: &mut [[i64; 2]],
    ) -> Option<()> {
        let at = |[first, slope]: [i64; 2], round: usize| (first + slope * round as i64) as usize;
        let mut kept = 0;
        for number in 0..parts.len() {
            match parts[number] {
                [cell, 0] if cells[cell as usize].into() == T::OFFERS_WIN => return Some(()),
                [cell, 0] => base ^= Some(cells[cell as usize].into()).filter(|&value| value < T::OFFERS_WIN)?,
                part => (parts[kept], kept) = (part, kept + 1),
            }
        }
        let moving = &mut parts[..kept];
        if let Some(turn) = mirror_round(moving).filter(|&turn| turn >= count as i64) {
            count = count.min(turn as usize / 2).max(1);
        }
        let run = |part: [i64; 2]| Run {
            low: at(part, 1).min(at(part, count)),
            stride: part[1].unsigned_abs() as usize,
            count,
        };
        let has_holes = moving.iter().any(|&part| run(part).low < self.survey.after_holes);
        match *moving {
            [] => Some(()),
            [only]
                if base == 0
                    && count > 8 + self.limit / 128
                    && let Some(marked) = self.mark_line(cells, site, run(only)) =>
            {
                marked
            }
            [only] if !has_holes => self.mark_each(run(only).values(cells).map(|value| value ^ base)),
            [a, b] if !has_holes && a[1] == -b[1] => self.mark_pairs(cells, run(a), run(b), base),
            [a, b] if !has_holes => self.mark_sums(cells, [a, b], base, count),
            [a, b, c] if !has_holes => self.mark_sums(cells, [a, b, c], base, count),
            [a, b, c, d] if !has_holes => self.mark_sums(cells, [a, b, c, d], base, count),
            _ => {
                let limit = self.limit as u32;
                self.mark_each((1..count + 1).filter_map(|round| {
                    let mut values = moving.iter().map(|&part| cells[at(part, round)].into());
                    let (total, all) =
                        values.clone().fold((base, 0), |(total, all), value: u32| (total ^ value, all | value));
                    if all < limit {
                        Some(total)
                    } else {
                        values.all(|value| value != T::OFFERS_WIN).then_some(u32::MAX)
                    }
                }))
            }
        }
    }

    /// Marks the sums of a few parts without holes.
    fn mark_sums<T: Cell, const PARTS: usize>(
        &mut self,
        cells: &[T],
        parts: [[i64; 2]; PARTS],
        base: u32,
        count: usize,
    ) -> Option<()> {
        let total = move |round: usize| {
            parts.iter().fold(base, |total, [cell, slope]| total ^ cells[(cell + slope * round as i64) as usize].into())
        };
        self.mark_each((1..count + 1).map(total))
    }

    /// Marks a run by a set of values that has been kept, if there is one.
    fn mark_line<T: Cell>(&mut self, cells: &[T], site: usize, run: Run) -> Option<Option<()>> {
        let limit = self.limit;
        let seen =
            self.windows[site].slide(cells, run, limit).or_else(|| self.lines.extend(cells, site, run, limit))?;
        self.work += RUN_WORK + seen.len() as u64;
        Self::mark_bits(&mut self.small, &mut self.bits, seen);
        Some((seen[limit / 64] & 2 == 0).then_some(()))
    }

    /// Marks the pairs of one run's first cell with the other's last, and so on. Both have one stride, and no holes.
    fn mark_pairs<T: Cell>(&mut self, cells: &[T], a: Run, b: Run, base: u32) -> Option<()> {
        let (count, limit, mut seen) = (a.count, self.limit, [0; 4]);
        let done = if limit > 256 || count < pairs::LEAST {
            0
        } else if a.stride == 1 {
            pairs::mark(&cells[a.low..][..count], &cells[b.low..][..count], base as u8, limit, &mut seen)
        } else if let Some(columns) = self.columns(a.stride) {
            let [a, b] = [a, b].map(|run| columns.place(cells, run));
            pairs::mark(&columns.bytes()[a..][..count], &columns.bytes()[b..][..count], base as u8, limit, &mut seen)
        } else {
            0
        };
        self.work += RUN_WORK + done as u64 / 16;
        Self::mark_bits(&mut self.small, &mut self.bits, &seen);
        let pair =
            |step: usize| cells[a.low + step * a.stride].into() ^ cells[b.low + (count - 1 - step) * b.stride].into();
        self.mark_each((done..count).map(|step| base ^ pair(step)))
    }

    fn columns(&mut self, stride: usize) -> Option<&mut Columns> {
        if self.columns.len() < MAX_COLUMNS && self.columns.iter().all(|(columns, _)| columns.stride != stride) {
            let bytes = Some(self.total + 9 * stride).filter(|&bytes| bytes < self.budget.memory_left() / 8)?;
            self.columns.push((Columns::new(stride, self.total), self.budget.reserve(bytes as u128).ok()?));
        }
        self.columns.iter_mut().map(|(columns, _)| columns).find(|columns| columns.stride == stride)
    }
}

/// Where parts pass each other in pairs, later rounds give the same sums again. This is the round that repeats round 0.
fn mirror_round(parts: &mut [[i64; 2]]) -> Option<i64> {
    if parts.is_empty() || parts.len() % 2 == 1 {
        return None;
    }
    parts.sort_unstable_by_key(|&[cell, slope]| (slope < 0, slope.abs(), cell));
    let (rising, falling) = parts.split_at(parts.len() / 2);
    let turn = (falling[0][0] - rising[0][0]) / rising[0][1];
    let mirror = |&[cell, slope]: &[i64; 2]| Some([cell.checked_add(slope.checked_mul(turn)?)?, -slope]);
    rising.iter().zip(falling).all(|(part, other)| mirror(part) == Some(*other)).then_some(turn)
}

/// Marks `count` options that follow one with this `base` and with `length` cells, each with its slope.
pub unsafe extern "C" fn run(
    marks: &mut Marks,
    site: usize,
    base: u64,
    count: usize,
    parts: *mut [i64; 2],
    length: usize,
) -> i64 {
    // SAFETY: the module's invariant; the address is on the stack even if there are no parts.
    let parts = unsafe { std::slice::from_raw_parts_mut(parts, length) };
    let ends = parts.iter().map(|[first, slope]| (first + slope * count as i64).max(*first) as usize + 1);
    let (cells, used, base) = (marks.cells, ends.max().unwrap_or(0), base as u32);
    // SAFETY: in each of these rounds the code would have found its cells to be filled.
    let marked = unsafe {
        match marks.bytes {
            1 => marks.mark_run(std::slice::from_raw_parts(cells, used), site, base, count, parts),
            2 => marks.mark_run(std::slice::from_raw_parts(cells.cast::<u16>(), used), site, base, count, parts),
            _ => marks.mark_run(std::slice::from_raw_parts(cells.cast::<u32>(), used), site, base, count, parts),
        }
    };
    marked.and(marks.budget.check().ok()).map_or(FAILED, |()| 0)
}

/// The least value that is not marked. It also clears the bits for the next cell.
pub extern "C" fn mex(marks: &mut Marks) -> i64 {
    let (stamps, stamp) = (&marks.stamps, marks.stamp as u32);
    let first_unseen = |(word, &seen): (usize, &u64)| {
        let mut unseen = !seen;
        while unseen != 0 {
            let value = 64 * word + unseen.trailing_zeros() as usize;
            if stamps[value] != stamp {
                return Some(value);
            }
            unseen &= unseen - 1;
        }
        None
    };
    let mex = marks.bits.iter().enumerate().find_map(first_unseen).unwrap_or(marks.limit);
    marks.bits.fill(0);
    mex as i64
}
