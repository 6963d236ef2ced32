//! Functions that are periodic along every axis.

use crate::fit::Fit;
use crate::formula::Expr;
use crate::sequence::periodic::Repeat;
use crate::synthesis::{Grid, Row, point};

/// The most that a preperiod and a period may add up to.
const LONGEST: usize = 40;

pub fn fit(rows: &[Row]) -> Option<Fit> {
    let grid = Grid::of(rows)?;
    let points: Vec<(Vec<i128>, i128)> =
        rows.iter().map(|&(row, value)| Some((point(row)?, value))).collect::<Option<_>>()?;
    let axes = 0..points.first()?.0.len();
    let repeats: Vec<Repeat> = axes.map(|axis| repeat(&points, &grid, axis)).collect::<Option<_>>()?;
    let cells =
        repeats.iter().try_fold(1_usize, |cells, repeat| cells.checked_mul(repeat.preperiod + repeat.period))?;
    let mut table = vec![0; (3 * cells <= rows.len()).then_some(cells)?];
    let index = |coordinate: &dyn Fn(usize) -> Expr| {
        repeats.iter().enumerate().fold(Expr::Int(0), |index, (axis, repeat)| {
            let (before, period, x) = (repeat.preperiod as i128, repeat.period as i128, coordinate(axis));
            let cycling = (x.clone() - before) % period + before;
            index * (before + period) + if before == 0 { cycling } else { x.clone().less(before).select(x, cycling) }
        })
    };
    for (point, value) in &points {
        let Expr::Int(cell) = index(&|axis| point[axis].into()) else { return None };
        *table.get_mut(usize::try_from(cell).ok()?)? = *value;
    }
    let periods: Vec<String> = repeats.iter().map(|repeat| repeat.period.to_string()).collect();
    Some(Fit::new(index(&Expr::Var).index_into(&table), format!("periods {} along the axes", periods.join(" and "))))
}

/// The shortest repeat along an axis that the points show twice.
fn repeat(points: &[(Vec<i128>, i128)], grid: &Grid, axis: usize) -> Option<Repeat> {
    let side = usize::try_from(points.iter().map(|(point, _)| point[axis]).max()?).ok()? + 1;
    let with_period = |period: usize| {
        let mut preperiod = 0;
        for (point, value) in points.iter().rev() {
            let earlier = point[axis] - period as i128;
            if earlier >= preperiod as i128 && grid.moved(point, axis, earlier).is_some_and(|other| other != *value) {
                preperiod = earlier as usize + 1;
            }
            (preperiod + period <= LONGEST.min(side / 2)).then_some(())?;
        }
        Some(Repeat { preperiod, period })
    };
    (1..=LONGEST).find_map(with_period)
}
