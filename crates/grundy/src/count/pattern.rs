//! Counts from a pattern: by its structure, by a sieve, or by its value at each input.

use std::collections::BTreeMap;

use grundy_core::{Inputs, Want};
use grundy_patterns::{Aim, Pattern, Subject, WINS_AT_ONCE};

use super::listing::{add_term, is_counted};
use super::{Count, CountRequest, Histogram};
use crate::guess::for_guessing;
use crate::solve::pattern::required;
use crate::{Budget, Error, ErrorKind, Evidence, Game, Result};

/// Past this many inputs, a formula that can be counted without visiting them is sought first.
const WORTH_A_TALLY: u128 = 20_000_000;

/// The most inputs that a formula is evaluated at.
const MOST_VISITED: u128 = 1_000_000_000;

impl Game {
    pub(super) fn count_by_pattern(&self, request: &CountRequest, budget: &Budget) -> Result<Count> {
        if request.heaps > 1 && request.sum.is_some() {
            return Err(limit("a pattern can't add up `--sum` over sums of several heaps"));
        }
        let mut solver = self.solver(budget)?;
        let mut inputs = Inputs::new(solver.rules(), &request.from, &request.to, budget)?;
        let (size, heaps) = (inputs.count().unwrap_or(0), one_range(&inputs).filter(|_| request.sum.is_none()));
        if size > MOST_VISITED && heaps.is_none() {
            return Err(limit("past 10^9 inputs, a pattern counts only games of one integer, and without `--sum`"));
        }
        let (mut subject, pattern) = self.pattern_to_count(request, size, heaps.is_some(), budget)?;
        let features = solver.features();
        let mut count =
            Count::new(features.partisan && !features.scoring && self.first.is_none(), pattern.evidence_of_use());
        let mut values = None;
        if let (Some((first, last)), Some(valid_from)) = (heaps, pattern.valid_from) {
            // A guess skips the heap 0 if the rules fail there, but a count must not.
            if first == 0 && valid_from > 0 && solver.valid(&0.into())? {
                solver.verdict(&0.into(), Want::Outcome)?;
                return Err(limit("the pattern leaves out the input 0").with_note("count `--from 1`"));
            }
            values = pattern.formula.histogram(first.max(valid_from), last, budget)?;
            if values.is_some() && self.rule_file()?.is_some_and(|file| file.defines("valid")) {
                let values = count.evidence.to_string().replace("conjectured: ", "");
                count.evidence = Evidence::conjectured(format!(
                    "`valid` accepted every input tried from {valid_from}; values {values}"
                ));
            }
        }
        if values.is_none() && size > MOST_VISITED {
            return Err(limit("this pattern, or the inputs that `valid` accepts, can't be counted past 10^9 inputs"));
        }
        if values.is_none() {
            let sum = request.sum.as_ref().map(|text| self.expression("--sum", text, inputs.parameters(), budget));
            let (mut summand, mut counts) = (sum.transpose()?, BTreeMap::<i128, u128>::new());
            count.sum = summand.is_some().then(Default::default);
            while let Some(input) = inputs.next(solver.rules(), budget)? {
                if (request.heaps > 1 || is_counted(&input, request.unordered))
                    && let Some(value) = subject.value(&pattern, &input, budget)?
                {
                    let outcome = pattern.formula.outcome(value);
                    match request.heaps {
                        1 => count.add(outcome, 1),
                        _ => *counts.entry(value).or_default() += 1,
                    }
                    add_term(&mut count, outcome, summand.as_mut(), || input, budget)?;
                }
            }
            values = Some(counts.into_iter().collect());
        }
        let values = values.unwrap_or_default();
        if request.heaps == 1 {
            values.into_iter().for_each(|(value, times)| count.add(pattern.formula.outcome(value), times));
            return Ok(count);
        }
        let offering_win = values.iter().filter(|&&(value, _)| value == WINS_AT_ONCE).map(|&(_, times)| times).sum();
        let values = values.into_iter().filter(|&(value, _)| value != WINS_AT_ONCE);
        let values = values
            .map(|(value, times)| Ok((value.try_into().map_err(|_| limit("a value needs more than 64 bits"))?, times)));
        Histogram { values: values.collect::<Result<_>>()?, offering_win, evidence: count.evidence }
            .count(request, budget)
    }

    fn pattern_to_count(
        &self,
        request: &CountRequest,
        size: u128,
        tallies: bool,
        budget: &Budget,
    ) -> Result<(Subject, Pattern)> {
        let aim = Aim { for_sums: request.heaps > 1, outcome_will_do: request.heaps == 1, countable: false };
        let mut usable = None;
        if size <= MOST_VISITED {
            let (subject, findings) = self.find_pattern(aim, &[], &for_guessing(request.method, budget))?;
            let pattern = required(findings, aim)?;
            if !tallies || size <= WORTH_A_TALLY || pattern.formula.is_countable() || pattern.formula.uses_primes() {
                return Ok((subject, pattern));
            }
            usable = Some((subject, pattern));
        }
        let (subject, findings) =
            self.find_pattern(Aim { countable: true, ..aim }, &[], &for_guessing(request.method, budget))?;
        let pattern = findings.pattern.map(|pattern| (subject, pattern)).or(usable);
        pattern.ok_or_else(|| {
            limit("no period, threshold or digit pattern was found, and only those count past 10^9 inputs")
        })
    }
}

/// The first and the last input, if the input is one natural number.
pub fn one_range(inputs: &Inputs) -> Option<(u64, u64)> {
    let [range] = <[_; 1]>::try_from(inputs.ranges()?).ok()?;
    Some(((*range.start()).try_into().ok()?, (*range.end()).try_into().ok()?))
}

fn limit(message: &str) -> Error {
    Error::new(ErrorKind::Limit, message)
}
