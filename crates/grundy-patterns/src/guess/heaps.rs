//! The guess for a game of one integer: ever longer tables, each half shown to the finders.

use grundy_core::{Flow, Outcome, Result};

use super::{Aim, Guess, MOST_SYNTHESISED, Pattern, Seen, WELL_PROBED, sequence_fits};
use crate::fit::Fit;
use crate::formula::{Evaluator, Expr, Formula, Quantity, Tally, WINS_AT_ONCE};
use crate::sequence::{self, Terms, periodic};
use crate::subject::{Found, Heaps, Probed};
use crate::synthesis::{self, Effort};

/// The lengths of table, each with how hard expressions are sought in it.
const ROUNDS: [(usize, Effort); 9] = [
    (48, Effort::Glance),
    (256, Effort::Glance),
    (1 << 10, Effort::Modest),
    (1 << 12, Effort::Modest),
    (1 << 14, Effort::Thorough),
    (1 << 16, Effort::Glance),
    (1 << 18, Effort::Glance),
    (1 << 20, Effort::Glance),
    (1 << 22, Effort::Glance),
];

/// Once the outcomes have a formula, one for the values is sought only this far.
const WITH_OUTCOMES: usize = 1 << 18;

/// The length that a table is quickly brought to, to test a formula.
const CONFIRMING: usize = 1 << 15;

/// The fewest values that a constant is believed on, where the one-step rule says little.
const LEAST_FLAT: usize = 256;

impl Guess<'_> {
    pub(super) fn by_heaps(&mut self, known: Vec<Option<Found>>) -> Flow {
        let mut heaps = Heaps::new(known, self.budget);
        let result = self.heap_rounds(&mut heaps);
        if let Some(pattern) = self.findings.pattern.take() {
            self.findings.pattern = self.restated(pattern, &heaps);
        }
        let valid = heaps.found.iter().enumerate().filter_map(|(heap, found)| Some((heap.into(), (*found)?)));
        self.findings.seen = Seen::of(valid);
        result
    }

    fn heap_rounds(&mut self, heaps: &mut Heaps) -> Flow {
        let (mut work, mut followed) = (self.share(40), Vec::new());
        for (length, effort) in ROUNDS {
            let began = self.budget.spent();
            heaps.grow(self.subject, length, work, self.budget)?;
            work = work - (self.budget.spent() - began);
            let last = heaps.found.len() < length;
            let shown = if last || length < 256 { heaps.found.len().min(length) * 2 / 3 } else { length / 2 };
            for quantity in self.quantities() {
                let Some(terms) = self.terms(heaps, quantity).filter(|terms| sequence::known(terms).count() >= 12)
                else {
                    continue;
                };
                let effort = if last && length <= 1 << 14 { Effort::Thorough } else { effort };
                self.findings.note_tried(&sequence::CLASSES);
                self.findings.note_tried(&synthesis::CLASSES[..1]);
                let mut found = self.prove_period(quantity, shown, heaps)?;
                for effort in [Effort::Glance].into_iter().chain((effort > Effort::Glance).then_some(effort)) {
                    found = found || {
                        let fits = sequence_fits(&terms[..shown], effort, &self.hints, self.budget)?;
                        self.accept_any(fits, quantity, shown, heaps)?
                    };
                }
                if found && self.aim == Aim::default() {
                    self.reword(quantity, heaps)?;
                }
                if !found && (last || length >= 1 << 12) && !followed.contains(&quantity) {
                    followed.push(quantity);
                    let fit =
                        self.subject.follow_runs(&terms[..shown], quantity, self.most_of_the_rest(), self.budget)?;
                    found = self.accept_any(fit.into_iter().collect(), quantity, shown, heaps)?;
                }
                if found && (quantity != Quantity::Outcome || self.quantities().is_empty()) {
                    return Ok(());
                }
            }
            if last || self.findings.pattern.is_some() && length >= WITH_OUTCOMES {
                break;
            }
        }
        self.budget.check()
    }

    /// An automaton often hides a rule that can be said in words, which the table that has confirmed it may show.
    fn reword(&mut self, quantity: Quantity, heaps: &mut Heaps) -> Flow {
        let formula = self.findings.pattern.as_ref().map(|pattern| &pattern.formula);
        let machine = formula.filter(|formula| matches!(formula.tally, Some(Tally::Automaton(_))));
        let (Some(cost), Some(terms)) = (machine.map(|formula| formula.body.cost()), heaps.terms(quantity)) else {
            return Ok(());
        };
        let shown = (terms.len() / 2).min(MOST_SYNTHESISED);
        let mut fits = sequence_fits(&terms[..shown], Effort::Modest, &self.hints, self.budget)?;
        fits.retain(|fit| fit.body.cost() < cost);
        self.accept_any(fits, quantity, shown, heaps).map(drop)
    }

    /// The values of a quantity, if a formula for them would be of use.
    fn terms(&self, heaps: &Heaps, quantity: Quantity) -> Option<Vec<Option<i64>>> {
        let terms = heaps.terms(quantity)?;
        let ends_late = terms[terms.len() / 2..].contains(&Some(WINS_AT_ONCE as i64));
        (quantity != Quantity::Grundy || self.aim.for_sums || !ends_late).then_some(terms)
    }

    /// Keeps the period of the first `shown` heaps, if the rules are regular enough to prove it. Returns whether it did.
    fn prove_period(&mut self, quantity: Quantity, shown: usize, heaps: &mut Heaps) -> Result<bool> {
        let regularity =
            self.subject.solver.rules().regularity(self.budget).filter(|_| self.subject.solver.first().is_none());
        let (Some(regularity), Some(terms)) = (regularity, heaps.terms(quantity)) else { return Ok(false) };
        let Some(fit) = periodic::find(&terms[..shown], self.budget)? else { return Ok(false) };
        let Some(Tally::Periodic { head, cycle }) = &fit.tally else { return Ok(false) };
        let (preperiod, period) =
            (head.len().max(terms.iter().rposition(Option::is_none).map_or(0, |hole| hole + 1)), cycle.len());
        let needed = regularity.heaps_needed(preperiod as u64, period as u64);
        let formula = fit.into_formula(self.subject.signature.clone(), quantity, has_draws(heaps));
        if needed > 16 * terms.len().max(1 << 10) as u128 || !self.agrees(&formula, heaps) {
            return Ok(false);
        }
        heaps.grow(self.subject, needed as usize, self.share(10), self.budget)?;
        let valued = heaps.found[preperiod..].iter().take_while(|found| found.is_some()).count();
        let proof = regularity.proof(
            preperiod as u64,
            period as u64,
            (preperiod + valued) as u64,
            quantity == Quantity::Grundy,
        );
        let Some(evidence) = proof.filter(|_| self.agrees(&formula, heaps)) else { return Ok(false) };
        // The proof needs no more, but a count must know whether large heaps are valid.
        let Some(probed) = self.probe(&formula, 2 * heaps.found.len() as i128)? else { return Ok(false) };
        self.keep(formula, Some(evidence), heaps.found[..shown].iter().flatten().count(), &probed);
        Ok(true)
    }

    /// Keeps the first fit that survives. Returns whether one did.
    fn accept_any(&mut self, fits: Vec<Fit>, quantity: Quantity, shown: usize, heaps: &mut Heaps) -> Result<bool> {
        let draws = has_draws(heaps);
        for fit in fits {
            self.budget.check()?;
            let Some(formula) = self.untested(fit, quantity, draws) else { continue };
            if let Some(probed) = self.survives(&formula, shown, heaps)? {
                self.keep(formula, None, heaps.found[..shown].iter().flatten().count(), &probed);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn survives(&mut self, formula: &Formula, shown: usize, heaps: &mut Heaps) -> Result<Option<Probed>> {
        // A kernel may have given millions of values. They are read last, as the far tests refute most formulas.
        let near = CONFIRMING.max(4 * shown);
        if !self.agrees_below(near, formula, heaps) {
            return Ok(None);
        }
        heaps.grow(self.subject, near, self.share(2), self.budget)?;
        if !self.agrees_below(near, formula, heaps) {
            return Ok(None);
        }
        let Some(probed) = self.probe(formula, 2 * heaps.found.len() as i128)? else { return Ok(None) };
        if probed.complete < WELL_PROBED {
            let work = self.share(if probed.sampled < WELL_PROBED { 15 } else { 3 });
            heaps.grow(self.subject, (8 * CONFIRMING).max(8 * shown), work, self.budget)?;
        }
        let searched = heaps.found.len();
        let is_flat = matches!(formula.body, Expr::Int(_)) && searched < LEAST_FLAT && probed.complete < WELL_PROBED;
        let is_thin = is_flat || self.leaves_data_unread(searched as i128, &probed);
        Ok((!is_thin && self.agrees(formula, heaps)).then_some(probed))
    }

    /// Whether a formula gives the whole table.
    fn agrees(&mut self, formula: &Formula, heaps: &Heaps) -> bool {
        self.agrees_below(usize::MAX, formula, heaps)
    }

    fn agrees_below(&mut self, end: usize, formula: &Formula, heaps: &Heaps) -> bool {
        let Some(terms) = heaps.terms(formula.quantity) else { return false };
        let miss = first_miss(formula, &terms[..end.min(terms.len())]);
        if let Some(heap) = miss {
            self.refute(formula, heap.into());
        }
        miss.is_none()
    }

    /// The pattern with its evidence, if it holds on the table as that has grown since.
    fn restated(&mut self, mut pattern: Pattern, heaps: &Heaps) -> Option<Pattern> {
        if pattern.formula.quantity == Quantity::Outcome && !self.agrees(&pattern.formula, heaps) {
            return None;
        }
        pattern.held_on(heaps.found.iter().flatten().count(), &self.constants_past(heaps.found.len() as i128));
        let valid = heaps.found.iter().enumerate().filter_map(|(heap, found)| Some((heap, (*found)?)));
        pattern.keep_samples(valid.take(1 << 12).map(|(heap, found)| (heap.into(), found)).collect());
        let first = heaps.found.iter().take_while(|found| found.is_none()).count();
        let rest_valid =
            heaps.found[first..].iter().all(Option::is_some) && self.subject.largest_invalid < Some(first as i128);
        Some(Pattern { valid_from: rest_valid.then_some(first as u64), ..pattern })
    }
}

/// The first integer at which a formula is not the term.
pub fn first_miss(formula: &Formula, terms: &Terms) -> Option<usize> {
    let sieved = if formula.uses_primes() { terms.len().try_into().unwrap_or(u32::MAX) } else { 0 };
    sequence::misses(&formula.body, terms, &mut Evaluator::quick().with_sieve(sieved)).next().map(|(at, _)| at)
}

fn has_draws(heaps: &Heaps) -> bool {
    heaps.found.iter().flatten().any(|found| found.outcome == Outcome::Draw)
}
