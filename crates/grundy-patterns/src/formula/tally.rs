//! Counts how many inputs take each value, without visiting them.

use std::collections::BTreeMap;

use foldhash::HashMap;

type Counts = BTreeMap<i128, u128>;

/// The structure of a function of one integer, where that allows counting.
#[derive(Clone, Debug)]
pub enum Tally {
    /// The values from 0, then a cycle that repeats for ever.
    Periodic {
        head: Vec<i128>,
        cycle: Vec<i128>,
    },
    /// Constant runs; each but the first, which begins at 0, has its start listed.
    Runs {
        starts: Vec<i128>,
        values: Vec<i128>,
    },
    Automaton(Automaton),
    /// The values from 0, then one branch for each remainder by the number of branches.
    Recurrence {
        head: Vec<i128>,
        branches: Vec<Branch>,
    },
}

/// `g(k m + r) = factor * g(m) + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub factor: i128,
    pub offset: i128,
}

/// A machine that reads the digits of a number from the highest, beginning in state 0.
#[derive(Clone, Debug)]
pub struct Automaton {
    /// The weight of each digit, from 1 to past 2^64. Digits are taken greedily.
    pub weights: Vec<u128>,
    /// How many digits there are.
    pub radix: usize,
    /// The next state, at `state * radix + digit`.
    pub next: Vec<usize>,
    /// The value in each state.
    pub values: Vec<i128>,
}

impl Tally {
    /// The values of `from..=to` with their counts, or `None` if a value leaves 128 bits.
    pub fn between(&self, from: u64, to: u64) -> Option<Vec<(i128, u128)>> {
        let (all, before) = (self.below(u128::from(to) + 1)?, self.below(from.into())?);
        let within = all.into_iter().map(|(value, count)| (value, count - before.get(&value).unwrap_or(&0)));
        Some(within.filter(|&(_, count)| count > 0).collect())
    }

    fn below(&self, end: u128) -> Option<Counts> {
        match self {
            Self::Periodic { head, cycle } => {
                let mut counts = listed(head, end);
                let (rest, period) = (end.saturating_sub(head.len() as u128), cycle.len() as u128);
                for (phase, &value) in (0..).zip(cycle) {
                    *counts.entry(value).or_default() += rest.saturating_sub(phase).div_ceil(period);
                }
                Some(counts)
            }
            Self::Runs { starts, values } => {
                let (mut counts, mut begin) = (Counts::new(), 0);
                let ends = starts.iter().map(|start| start.unsigned_abs().min(end)).chain([end]);
                for (next, &value) in ends.zip(values) {
                    *counts.entry(value).or_default() += next - begin;
                    begin = next;
                }
                Some(counts)
            }
            Self::Automaton(automaton) => {
                let places = automaton.weights.partition_point(|&weight| weight < end);
                Some(automaton.below(0, places, end, &mut HashMap::default()))
            }
            Self::Recurrence { head, branches } => recur(head, branches, end, &mut HashMap::default()),
        }
    }
}

fn listed(values: &[i128], end: u128) -> Counts {
    let mut counts = Counts::new();
    (0..end).zip(values).for_each(|(_, &value)| *counts.entry(value).or_default() += 1);
    counts
}

impl Automaton {
    /// The values reached from `state` by the numbers below `end`, written in `places` digits.
    fn below(
        &self,
        state: usize,
        places: usize,
        end: u128,
        known: &mut HashMap<(usize, usize, u128), Counts>,
    ) -> Counts {
        if places == 0 {
            return listed(&self.values[state..=state], end);
        }
        if let Some(counts) = known.get(&(state, places, end)) {
            return counts.clone();
        }
        let (weight, mut counts) = (self.weights[places - 1], Counts::new());
        for digit in (0..self.radix).take_while(|&digit| digit as u128 * weight < end) {
            let rest = weight.min(end - digit as u128 * weight);
            for (value, count) in self.below(self.next[state * self.radix + digit], places - 1, rest, known) {
                *counts.entry(value).or_default() += count;
            }
        }
        known.insert((state, places, end), counts.clone());
        counts
    }
}

fn recur(head: &[i128], branches: &[Branch], end: u128, known: &mut HashMap<u128, Counts>) -> Option<Counts> {
    let (mut counts, begin, modulus) = (listed(head, end), head.len() as u128, branches.len() as u128);
    if end <= begin {
        return Some(counts);
    }
    if let Some(counts) = known.get(&end) {
        return Some(counts.clone());
    }
    for (remainder, branch) in (0..).zip(branches) {
        let [first, last] = [begin, end].map(|bound| bound.saturating_sub(remainder).div_ceil(modulus));
        let before = recur(head, branches, first, known)?;
        for (value, count) in recur(head, branches, last, known)? {
            let image = value.checked_mul(branch.factor)?.checked_add(branch.offset)?;
            *counts.entry(image).or_default() += count - before.get(&value).unwrap_or(&0);
        }
    }
    counts.retain(|_, count| *count > 0);
    known.insert(end, counts.clone());
    Some(counts)
}
