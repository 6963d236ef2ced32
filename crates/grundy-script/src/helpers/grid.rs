//! Sets of cells on a square grid.

/// A row and a column.
pub type Cell = (i64, i64);

/// The cells in order, unless one is so far out that differences could overflow.
fn sorted(cells: &[Cell]) -> Option<Vec<Cell>> {
    let mut cells = cells.to_vec();
    cells.sort_unstable();
    cells.dedup();
    cells.iter().all(|&(row, column)| (row.unsigned_abs() | column.unsigned_abs()) < 1 << 62).then_some(cells)
}

/// The groups of cells that touch along sides, each sorted, in the order of their least cells.
/// `None` if a coordinate is 2^62 or more in size.
pub fn components(cells: &[Cell]) -> Option<Vec<Vec<Cell>>> {
    let cells = sorted(cells)?;
    let (mut joined, mut above) = (Partition::new(cells.len()), 0);
    for (at, &(row, column)) in cells.iter().enumerate() {
        while cells[above] < (row - 1, column) {
            above += 1;
        }
        if cells[above] == (row - 1, column) {
            joined.join(above, at);
        }
        if at > 0 && cells[at - 1] == (row, column - 1) {
            joined.join(at - 1, at);
        }
    }
    let (labels, count) = joined.labels();
    let mut groups = vec![Vec::new(); count];
    cells.into_iter().zip(labels).for_each(|(cell, label)| groups[label].push(cell));
    Some(groups)
}

/// The least, as a sorted list, of the eight rotations and reflections, moved to touch row 0 and column 0.
/// `None` if a coordinate is 2^62 or more in size.
pub fn symmetric(cells: &[Cell]) -> Option<Vec<Cell>> {
    images(sorted(cells)?).min()
}

/// The eight rotations and reflections, each sorted and moved to touch row 0 and column 0.
pub(super) fn images(cells: Vec<Cell>) -> impl Iterator<Item = Vec<Cell>> {
    let span = |of: fn(&Cell) -> i64| cells.iter().map(of).min().zip(cells.iter().map(of).max()).unwrap_or_default();
    let ((top, bottom), (left, right)) = (span(|cell| cell.0), span(|cell| cell.1));
    (0..8).map(move |turn| {
        let moved = |&(row, column): &Cell| {
            let row = if turn & 1 == 0 { row - top } else { bottom - row };
            let column = if turn & 2 == 0 { column - left } else { right - column };
            if turn & 4 == 0 { (row, column) } else { (column, row) }
        };
        let mut image: Vec<Cell> = cells.iter().map(moved).collect();
        image.sort_unstable();
        image
    })
}

/// Disjoint sets of indices, each led by its least.
pub(crate) struct Partition(Vec<usize>);

impl Partition {
    pub fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    fn leader(&mut self, mut at: usize) -> usize {
        while self.0[at] != at {
            self.0[at] = self.0[self.0[at]];
            at = self.0[at];
        }
        at
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// The number of each index's set, counting sets in the order of their leaders, and how many there are.
    pub fn labels(mut self) -> (Vec<usize>, usize) {
        let mut count = 0;
        for at in 0..self.0.len() {
            let parent = self.0[at];
            self.0[at] = if parent == at { count } else { self.0[parent] };
            count += usize::from(parent == at);
        }
        (self.0, count)
    }
}
