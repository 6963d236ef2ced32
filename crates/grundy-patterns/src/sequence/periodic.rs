//! Sequences that repeat from some point on, perhaps rising by a saltus in each period.

use grundy_core::{Budget, Result};

use super::{Terms, corrected, filled, known};
use crate::fit::Fit;
use crate::formula::{Expr, N, Tally};

/// The longest period in which each phase may have a saltus of its own.
const MOST_UNEVEN: usize = 120;

/// From where and how often a sequence repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    pub preperiod: usize,
    pub period: usize,
}

pub fn find(terms: &Terms, budget: &Budget) -> Result<Option<Fit>> {
    let repeat = least_repeat(terms, budget)?.or_else(|| uneven_repeat(terms));
    Ok(repeat.filter(|&repeat| !may_be_a_long_run(terms, repeat)).map(|repeat| fit(terms, repeat)))
}

/// The repeat of the differences that has the least preperiod plus period, if it is seen twice.
fn least_repeat(terms: &Terms, budget: &Budget) -> Result<Option<Repeat>> {
    const HOLE: i128 = i128::MAX;
    let mut before = 0;
    let mut step = |term: i64| i128::from(term) - i128::from(std::mem::replace(&mut before, term));
    let steps: Vec<i128> = terms.iter().map(|term| term.map_or(HOLE, &mut step)).collect();
    let found = grundy_heaps::plain_period(steps.len(), |at| steps[at], budget)?;
    let repeat = found.map(|found| Repeat { preperiod: found.preperiod as usize, period: found.period as usize });
    Ok(repeat.filter(|&Repeat { preperiod, period }| {
        preperiod + period + period.max(3) <= terms.len() && 3 * preperiod <= 2 * terms.len()
    }))
}

/// The least period along which every phase is linear.
fn uneven_repeat(terms: &Terms) -> Option<Repeat> {
    (2..=MOST_UNEVEN.min(terms.len() / 6)).find_map(|period| {
        let bends = |&at: &usize| match [0, 1, 2].map(|step| terms[at + step * period].map(i128::from)) {
            [Some(a), Some(b), Some(c)] => a + c != 2 * b,
            three => three != [None; 3],
        };
        let preperiod = (0..terms.len() - 2 * period).rfind(bends).map_or(0, |last| last + 1);
        (3 * preperiod <= terms.len()).then_some(Repeat { preperiod, period })
    })
}

/// Whether a constant tail could be just the next of runs that grow longer, or a gap between rare values.
fn may_be_a_long_run(terms: &Terms, repeat: Repeat) -> bool {
    let (starts, _) = super::runs::of(terms);
    let Some(&last) = starts.last().filter(|&&last| last <= repeat.preperiod as i128) else { return false };
    let ratio = starts.windows(2).map(|pair| pair[1] / (pair[0] + 1) + 1).max().unwrap_or(1);
    (terms.len() as i128) < last * ratio.max(4)
}

/// The formula of a repeat. The terms must hold two periods after the preperiod.
pub fn fit(terms: &Terms, Repeat { preperiod, period }: Repeat) -> Fit {
    let (mut bases, mut saltuses) = (vec![0; period], vec![None; period]);
    for (at, value) in known(&terms[..preperiod + period]).filter(|&(at, _)| at >= preperiod) {
        let saltus = terms[at + period].map_or(0, |next| i128::from(next) - value);
        (bases[at % period], saltuses[at % period]) = (value - saltus * (at / period) as i128, Some(saltus));
    }
    let usual = saltuses.iter().flatten().next().copied().unwrap_or(0);
    let saltuses: Vec<i128> = saltuses.into_iter().map(|saltus| saltus.unwrap_or(usual)).collect();
    let even = saltuses.iter().all(|&saltus| saltus == usual);
    let law = law(&bases, &saltuses);
    let last_exception = super::misses(&law, &terms[..preperiod], &mut crate::formula::Evaluator::quick()).last();
    let preperiod = last_exception.map_or(0, |(at, _)| at + 1);
    let from = if preperiod == 0 { String::new() } else { format!(" from {preperiod}") };
    let summary = match (even, usual, period) {
        (true, 0, 1) => format!("constant{from}"),
        (true, _, 1) => format!("linear{from}"),
        (true, 0, _) => format!("period {period}{from}"),
        (true, _, _) => format!("period {period} with saltus {usual}{from}"),
        (false, ..) => format!("period {period} with a saltus for each phase{from}"),
    };
    let cycle = || filled(&terms[preperiod..preperiod + period]);
    let whole = terms[preperiod..preperiod + period].iter().all(Option::is_some);
    let cycle = if whole { cycle() } else { (preperiod..preperiod + period).map(|at| bases[at % period]).collect() };
    let tally = (even && usual == 0).then(|| Tally::Periodic { head: filled(&terms[..preperiod]), cycle });
    Fit::new(corrected(&terms[..preperiod], law), summary).counted_by(tally)
}

/// The function that is `bases[r] + saltuses[r] * q` at `q * period + r`, in its shortest form.
fn law(bases: &[i128], saltuses: &[i128]) -> Expr {
    let period = bases.len() as i128;
    let phase = N % period;
    let rising = phase.clone().index_into(saltuses) * (N / period);
    let mut forms = vec![rising + phase.clone().index_into(bases)];
    if saltuses.iter().all(|&saltus| saltus == period) {
        let shifts: Vec<i128> = (0..).zip(bases).map(|(at, base)| base - at).collect();
        forms.insert(0, N + phase.clone().index_into(&shifts));
    }
    if saltuses.iter().all(|&saltus| saltus == 0) && bases.iter().all(|base| (0..=1).contains(base)) {
        let phases = |wanted| (0..period).filter(|&at| bases[at as usize] == wanted).collect::<Vec<_>>();
        let (ones, zeros) = (phases(1), phases(0));
        forms.push(if ones.len() <= zeros.len() { phase.among(&ones) } else { !phase.among(&zeros) });
    }
    forms.into_iter().min_by_key(Expr::cost).expect("there is a form")
}
