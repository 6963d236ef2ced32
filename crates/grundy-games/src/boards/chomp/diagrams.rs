//! All that can be left of a bar, numbered so that every bite lowers the number.

use grundy_core::{Budget, Error, ErrorKind, Flow, Result, Work};

/// How many positions are valued between looks at the budget.
const STRIDE: usize = 256;

/// The Young diagrams within one, as the lengths of their rows, in lexicographic order.
/// Number 0 is the empty diagram, which play never reaches, and number 1 the lone corner.
pub struct Diagrams {
    /// `before[row][length]` counts the ways to fill the rows from `row` on, with fewer than `length` cells in it.
    before: Vec<Vec<usize>>,
}

impl Diagrams {
    /// The diagrams within `shape`, which isn't empty.
    pub fn new(shape: &[usize]) -> Result<Self> {
        let mut before: Vec<Vec<usize>> = Vec::new();
        for &longest in shape.iter().rev() {
            let ways = |length: usize| before.last().map_or(1, |below| below[(length + 1).min(below.len() - 1)]);
            let mut sums = vec![0usize];
            for length in 0..=longest {
                let too_many = || Error::new(ErrorKind::Memory, "this bar has more positions than any memory holds");
                sums.push(sums[length].checked_add(ways(length)).ok_or_else(too_many)?);
            }
            before.push(sums);
        }
        before.reverse();
        Ok(Self { before })
    }

    pub fn count(&self) -> usize {
        self.before[0][self.longest(0) + 1]
    }

    fn longest(&self, row: usize) -> usize {
        self.before[row].len() - 2
    }

    /// The number of a diagram.
    pub fn number(&self, lengths: impl IntoIterator<Item = usize>) -> usize {
        self.before.iter().zip(lengths).map(|(before, length)| before[length]).sum()
    }

    /// The Grundy value of every diagram.
    pub fn values(&self, budget: &Budget) -> Result<Vec<u16>> {
        let _reservation = budget.reserve(2 * self.count() as u128)?;
        budget.begin_stage("positions", Some(self.count() as u64));
        // A value is less than the number of cells.
        match (0..self.before.len()).map(|row| self.longest(row)).sum::<usize>() {
            ..=128 => self.values_by_rows::<2>(budget),
            129..=256 => self.values_by_rows::<4>(budget),
            257..=1024 => self.values_by_rows::<16>(budget),
            _ => self.values_by_bites(budget),
        }
    }

    /// The values at one look-up for each row, if memory allows. A set of values has `WORDS` words.
    ///
    /// The bites in a row are the one at its end, and those in the same row of what that leaves. So each row keeps
    /// the set that its bites last reached, for each way to fill the rows below it.
    fn values_by_rows<const WORDS: usize>(&self, budget: &Budget) -> Result<Vec<u16>> {
        let ways_below = |before: &Vec<usize>| before[before.len() - 1] - before[before.len() - 2];
        let bytes = self.before.iter().map(|before| 8 * WORDS as u128 * ways_below(before) as u128).sum();
        let Ok(_reservation) = budget.reserve(bytes) else { return self.values_by_bites(budget) };
        let mut sets: Vec<_> = self.before.iter().map(|before| vec![[0u64; WORDS]; ways_below(before)]).collect();
        let mut lengths = vec![0; self.before.len()];
        let mut values = Vec::with_capacity(self.count());
        values.push(u16::MAX);
        for number in 1..self.count() {
            if number.is_multiple_of(STRIDE) {
                budget.spend(Work((STRIDE * WORDS * lengths.len()) as u64))?;
                budget.report(number as u64);
            }
            self.advance(&mut lengths);
            let mut reached = [0; WORDS];
            // Of the rows below: their part of the number, the length of the first, and what a bite at its end takes off.
            let (mut below, mut below_length, mut taken) = (0, 0, 0);
            for ((before, &length), sets) in self.before.iter().zip(&lengths).zip(&mut sets).rev() {
                if length == 0 {
                    sets[0] = [0; WORDS];
                    continue;
                }
                let taken_below = if length == below_length { taken } else { 0 };
                taken = taken_below + before[length] - before[length - 1];
                let (mut set, value) = (sets[below - taken_below], usize::from(values[number - taken]));
                for (at, (word, all)) in set.iter_mut().zip(&mut reached).enumerate() {
                    *word |= u64::from(at == value / 64) << (value % 64);
                    *all |= *word;
                }
                sets[below] = set;
                (below, below_length) = (below + before[length], length);
            }
            let full = reached.iter().take_while(|&&word| word == u64::MAX).count();
            values.push(64 * full as u16 + reached[full].trailing_ones() as u16);
        }
        Ok(values)
    }

    /// The values at one look-up for each bite.
    fn values_by_bites(&self, budget: &Budget) -> Result<Vec<u16>> {
        let count = self.count();
        let mut lengths = vec![0; self.before.len()];
        let mut targets = vec![0; self.longest(0)];
        // The last diagram that had an option of each value. No value is left for the empty one.
        let mut reached = vec![0; 1 << u16::BITS];
        let mut values = Vec::with_capacity(count);
        values.push(u16::MAX);
        for number in 1..count {
            if number.is_multiple_of(STRIDE) {
                budget.spend(Work((STRIDE * lengths.iter().sum::<usize>()) as u64))?;
                budget.report(number as u64);
            }
            self.advance(&mut lengths);
            targets[..lengths[0]].fill(number);
            // A bite leaves what the bite below it does, less the end of its own row.
            for (before, &length) in self.before.iter().zip(&lengths).rev() {
                let whole = before[length];
                for (target, kept) in targets[..length].iter_mut().zip(before) {
                    *target -= whole - kept;
                    reached[usize::from(values[*target])] = number;
                }
            }
            let mex = reached.iter().take_while(|&&last| last == number).count();
            values.push(u16::try_from(mex).expect("a value is at most the number of cells"));
        }
        Ok(values)
    }

    /// Turns a diagram, other than the last, into the next.
    fn advance(&self, lengths: &mut [usize]) {
        for row in (0..lengths.len()).rev() {
            if row == 0 || lengths[row] < lengths[row - 1].min(self.longest(row)) {
                lengths[row] += 1;
                return;
            }
            lengths[row] = 0;
        }
    }

    /// Who wins every diagram, by a sieve: the first that has no move to a known loss is the next loss.
    pub fn outcomes(&self, misere: bool, budget: &Budget) -> Result<Wins> {
        let count = self.count();
        let _reservation = budget.reserve(count as u128 / 8 + 8)?;
        budget.begin_stage("positions", Some(count as u64));
        let mut wins = Wins(vec![0; count / 64 + 1]);
        wins.mark(0..if misere { 2 } else { 1 });
        let mut next = 0;
        while let Some(loss) = wins.next_loss(next).filter(|&loss| loss < count) {
            budget.report(loss as u64);
            let lengths = self.diagram(loss);
            budget.spend(Work((loss - next + 100 * lengths.len()) as u64))?;
            let mut row = 0;
            for run in lengths.chunk_by(usize::eq) {
                let most = if row == 0 { usize::MAX } else { lengths[row - 1] };
                let rows = row..row + run.len();
                let others = loss - self.before[rows.clone()].iter().map(|before| before[run[0]]).sum::<usize>();
                self.mark_longer(rows, (run[0] + 1, run[0], most), others, &mut wins, budget)?;
                row += run.len();
            }
            next = loss + 1;
        }
        Ok(wins)
    }

    /// Marks the diagrams in which `rows` have from `least` to `most` cells, and the first of them at least `first`.
    /// The other rows add `others` to the number.
    fn mark_longer(
        &self,
        rows: std::ops::Range<usize>,
        (first, least, most): (usize, usize, usize),
        others: usize,
        wins: &mut Wins,
        budget: &Budget,
    ) -> Flow {
        budget.check()?;
        let mut numbers = (first..=most.min(self.longest(rows.start)))
            .map(|length| (length, others + self.before[rows.start][length]));
        if rows.len() == 1 {
            wins.mark(numbers.map(|(_, number)| number));
            return Ok(());
        }
        numbers.try_for_each(|(length, number)| {
            self.mark_longer(rows.start + 1..rows.end, (least, least, length), number, wins, budget)
        })
    }

    fn diagram(&self, mut number: usize) -> Vec<usize> {
        let length = |before: &Vec<usize>| {
            let length = before.partition_point(|&fewer| fewer <= number) - 1;
            number -= before[length];
            length
        };
        self.before.iter().map(length).collect()
    }
}

/// A bit for each diagram: whether the mover wins.
pub struct Wins(Vec<u64>);

impl Wins {
    pub fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 != 0
    }

    fn mark(&mut self, numbers: impl Iterator<Item = usize>) {
        numbers.for_each(|number| self.0[number / 64] |= 1 << (number % 64));
    }

    fn next_loss(&self, from: usize) -> Option<usize> {
        self.0[from / 64..].iter().zip(from / 64..).find_map(|(&word, at)| {
            let open = !word & u64::MAX << from.saturating_sub(64 * at);
            (open != 0).then(|| 64 * at + open.trailing_zeros() as usize)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_by_rows_are_those_by_bites() {
        let mut random = fastrand::Rng::with_seed(1);
        let budget = Budget::default();
        let mut shapes = vec![vec![128], vec![129], vec![64, 64], vec![256], vec![1024]];
        for (rows, longest) in [(2, 200), (3, 45), (5, 14), (9, 6)].repeat(5) {
            let mut shape: Vec<usize> = (0..rows).map(|_| random.usize(1..longest)).collect();
            shape.sort_unstable_by(|a, b| b.cmp(a));
            shapes.push(shape);
        }
        for shape in shapes {
            let diagrams = Diagrams::new(&shape).unwrap();
            assert!(diagrams.values(&budget).unwrap() == diagrams.values_by_bites(&budget).unwrap(), "{shape:?}");
        }
    }
}
