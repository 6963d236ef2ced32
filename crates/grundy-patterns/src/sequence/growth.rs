//! Continues a list of positions that grow exponentially by a rule, such as the Fibonacci numbers.

/// Lists are continued to here.
pub const END: i128 = 1 << 62;

/// The most positions that a formula lists.
const MOST_LISTED: usize = 2000;

/// The fewest positions that must follow a rule, beyond those that fix its constants.
const LEAST_SUPPORT: usize = 4;

/// `x[i] = (factor * x[i - lag] + sign * x[i - far] + offsets[i % offsets.len()]) / divisor`.
struct Rule {
    factor: i128,
    lag: usize,
    sign: i128,
    far: usize,
    divisor: i128,
    offsets: Vec<i128>,
}

impl Rule {
    fn at(&self, points: &[i128], at: usize) -> i128 {
        let linear = self.factor * points[at - self.lag] + self.sign * points[at - self.far];
        (linear + self.offsets[at % self.offsets.len()]).div_euclid(self.divisor)
    }

    /// The same rule with the `count` offsets that make it fit the last points.
    fn with_offsets(mut self, points: &[i128], count: usize) -> Option<Self> {
        let first = points.len().checked_sub(count).filter(|&first| first >= self.far)?;
        let mut offsets = vec![0; count];
        (first..points.len()).for_each(|at| offsets[at % count] = points[at] - self.at(points, at));
        self.offsets = offsets;
        Some(self)
    }

    fn is_supported(&self, points: &[i128]) -> bool {
        let held = (self.far..points.len()).rev().take_while(|&at| self.at(points, at) == points[at]).count();
        held >= LEAST_SUPPORT + self.offsets.len() && 2 * (held + self.far) >= points.len()
    }

    fn continued(&self, points: &[i128]) -> Option<Vec<i128>> {
        let mut all = points.to_vec();
        loop {
            match self.at(&all, all.len()) {
                next if next <= all[all.len() - 1] || all.len() >= MOST_LISTED => return None,
                next if next > END => return Some(all),
                next => all.push(next),
            }
        }
    }
}

/// The points with all that follow them up to [`END`], by the first rule that they bear out.
pub fn continued(points: &[i128]) -> Option<Vec<i128>> {
    if points.len() > MOST_LISTED / 4 {
        return None;
    }
    let last = points.len().checked_sub(1)?;
    let rule = |factor, lag, sign, far| Rule { factor, lag, sign, far, divisor: 1, offsets: vec![0] };
    let geometric = (1..=last.min(8)).flat_map(|lag| {
        let ratio = points[last] / points[last - lag].max(1);
        [(ratio, 1), (ratio + 1, 1), (ratio, lag), (ratio + 1, lag)]
            .map(|(factor, count)| rule(factor, lag, 0, lag).with_offsets(points, count))
    });
    let shapes =
        (1..=2).flat_map(|lag| (lag + 1..=40).flat_map(move |far| (1..=4).map(move |factor| (factor, lag, far))));
    let two_terms =
        shapes.flat_map(|(factor, lag, far)| [1, -1].map(|sign| rule(factor, lag, sign, far).with_offsets(points, 1)));
    let ratios = (2..=12).flat_map(|divisor| (divisor + 1..=3 * divisor).map(move |factor| (factor, divisor)));
    let rounded = ratios.flat_map(|(factor, divisor)| {
        (0..3 * factor).map(move |offset| Rule { divisor, offsets: vec![offset], ..rule(factor, 1, 0, 1) })
    });
    let rules = geometric.chain(two_terms).flatten().chain(rounded);
    rules.filter(|rule| rule.is_supported(points)).find_map(|rule| rule.continued(points))
}
