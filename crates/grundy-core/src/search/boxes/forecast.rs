//! Foresees the work that is left in a box, from what its first cells have cost.

use crate::Work;

/// Cells are taken to go on getting dearer for at most this many times the stretch that has been seen.
const HORIZON: f64 = 16.0;

/// How many cells were done, and for how much work.
#[derive(Clone, Copy, Default)]
struct Mark {
    cells: usize,
    work: Work,
}

#[derive(Default)]
pub(super) struct Forecast {
    now: Mark,
    /// The last two marks at which the work had doubled, the earlier first.
    doublings: [Mark; 2],
}

impl Forecast {
    /// Notes that `work` has brought the count of cells to `cells`.
    pub fn note(&mut self, cells: usize, work: Work) {
        self.now = Mark { cells, work: self.now.work + work };
        if self.now.work >= self.doublings[1].work * 2 {
            self.doublings = [self.doublings[1], self.now];
        }
    }

    /// The work of `total` cells, if it grows as a power of their count, from the first to the second.
    pub fn whole(&self, total: usize) -> Option<Work> {
        let (now, earlier) = (self.now, self.doublings[0]);
        if !(1..total).contains(&now.cells) {
            return None;
        }
        let growth = |now: f64, earlier: f64| (now / earlier).ln();
        let power = growth(now.work.0 as f64, earlier.work.0 as f64) / growth(now.cells as f64, earlier.cells as f64);
        let (stretch, power) = (total as f64 / now.cells as f64, if power > 1.0 { power.min(2.0) } else { 1.0 });
        Some(Work((now.work.0 as f64 * stretch * stretch.min(HORIZON).powf(power - 1.0)) as u64))
    }

    /// What is left of that.
    pub fn rest(&self, total: usize) -> Option<Work> {
        Some(self.whole(total)? - self.now.work)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tenth_of_the_cells_foretells_the_work_of_all() {
        for cost in [|_| 7, |cell: u64| cell.isqrt() + 1, |cell| cell] {
            let mut forecast = Forecast::default();
            assert_eq!(forecast.whole(10_000), None);
            (1..=1000).for_each(|cell| forecast.note(cell as usize, Work(cost(cell))));
            let (foreseen, whole) = (forecast.whole(10_000).unwrap().0, (1..=10_000).map(cost).sum::<u64>());
            assert!(foreseen.abs_diff(whole) < whole / 10, "{foreseen} against {whole}");
            assert_eq!(forecast.rest(1000), None);
        }
    }
}
