//! The sets of values along runs of cells, kept because the next run is often almost the same.

use hashbrown::HashMap;

use super::marks::Cell;

/// Evenly spaced cells, none of them a hole.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub low: usize,
    pub stride: usize,
    pub count: usize,
}

impl Run {
    /// Where the cell after the last would be.
    fn end(self) -> usize {
        self.low + self.stride * self.count
    }

    /// The part of the same line from `low` up to `end`.
    fn between(self, low: usize, end: usize) -> Self {
        let span = end.saturating_sub(low);
        Self { low, count: if span <= self.stride { span.min(1) } else { span / self.stride }, ..self }
    }

    #[inline]
    pub fn values<T: Cell>(self, cells: &[T]) -> impl Iterator<Item = u32> {
        (0..self.count).map(move |step| cells[self.low + step * self.stride].into())
    }

    fn is_near(self, other: Self) -> bool {
        let moved = self.low.abs_diff(other.low);
        self.stride == other.stride
            && 4 * (moved + self.end().abs_diff(other.end())) < self.count * self.stride
            && moved.is_multiple_of(self.stride)
    }
}

/// The values of a run that slides along a line, as in "take from 1 to half of the stones".
#[derive(Default)]
pub struct Window {
    /// The last run that was asked for.
    run: Run,
    /// Whether `counts` and `bits` describe it.
    is_counted: bool,
    counts: Vec<u32>,
    bits: Vec<u64>,
}

impl Window {
    /// A bit for each value in `run`, if that is near the last one.
    pub fn slide<T: Cell>(&mut self, cells: &[T], run: Run, limit: usize) -> Option<&[u64]> {
        let mut old = std::mem::replace(&mut self.run, run);
        let was_counted = std::mem::replace(&mut self.is_counted, run.is_near(old) && old.end() <= run.end());
        if !self.is_counted {
            return None;
        }
        if !was_counted {
            (self.counts, self.bits, old) = (vec![0; limit], vec![0; limit / 64], Run { count: 0, ..run });
        }
        let gained = [run.between(run.low, old.low), run.between(old.end(), run.end())];
        for value in gained.into_iter().flat_map(|part| part.values(cells)).map(|value| value as usize) {
            self.counts[value] += 1;
            self.bits[value / 64] |= 1 << (value % 64);
        }
        for value in run.between(old.low, run.low).values(cells).map(|value| value as usize) {
            self.counts[value] -= 1;
            self.bits[value / 64] &= !(u64::from(self.counts[value] == 0) << (value % 64));
        }
        Some(&self.bits)
    }
}

/// The values of runs that begin at one cell and grow, as the columns and diagonals of a board do.
pub struct Lines {
    /// By the lowest cell and the stride.
    known: HashMap<(usize, usize), Line>,
    bits: Vec<u64>,
    max_bytes: usize,
}

#[derive(Clone, Copy)]
struct Line {
    /// How many cells are in the bits; 0 if the line has been met only once, and has no bits.
    count: usize,
    start: usize,
}

impl Lines {
    pub fn new(max_bytes: usize) -> Self {
        Self { known: HashMap::new(), bits: Vec::new(), max_bytes }
    }

    pub fn clear(&mut self) {
        self.known.clear();
        self.bits.clear();
    }

    /// A bit for each value in `run`, if a run no longer than it began there before.
    pub fn extend<T: Cell>(&mut self, cells: &[T], run: Run, limit: usize) -> Option<&[u64]> {
        if 2 * (8 * self.bits.len() + 40 * self.known.len()) > self.max_bytes {
            self.clear();
        }
        let Some(line) = self.known.get_mut(&(run.low, run.stride)) else {
            self.known.insert((run.low, run.stride), Line { count: 0, start: 0 });
            return None;
        };
        if line.count == 0 {
            line.start = self.bits.len();
            self.bits.resize(line.start + limit / 64, 0);
        }
        let (bits, more) = (&mut self.bits[line.start..][..limit / 64], run.count.checked_sub(line.count)?);
        for value in (Run { low: run.low + line.count * run.stride, count: more, ..run }).values(cells) {
            bits[value as usize / 64] |= 1 << (value % 64);
        }
        line.count = run.count;
        Some(bits)
    }
}
