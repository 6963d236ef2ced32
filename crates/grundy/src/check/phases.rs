//! The cases that a claim is tried on, in order. Only counted work ends a phase.

use std::collections::HashSet;

use grundy_core::schema::Scale;
use grundy_core::{Inputs, Work};

use super::trials::Trials;
use crate::problem::{Aim, Case, Dealer, Need, border};
use crate::{Flow, Literal, Outcome, Result};

/// The work of each phase, at an effort of 1.
const SMALLEST: Work = Work::millis(700);
const SUMS: Work = Work::millis(900);
const RANDOM: Work = Work::millis(700);
const LARGE: Work = Work::millis(1500);

/// The sums of more inputs than this are not listed from the smallest: there are too many of each size.
const LISTED_SUMS: usize = 6;

/// The most inputs of a range that are valued in one sweep beforehand.
const SWEPT: u128 = 200_000;

/// How many borders between outcomes are sought among the largest cases.
const BORDERS: u64 = 16;

/// A phase has run dry after so many sums in a row that couldn't be made, or large cases that weren't new.
const FAILED_SUMS: u32 = 20;
const STALE_CASES: u32 = 100;

/// The most listed cases that are remembered, so that a program isn't given them again.
const REMEMBERED: usize = 100_000;

/// In how many steps large cases grow to their full size.
const STEPS: u32 = 12;

pub struct Phases<'a, 'b> {
    pub trials: &'a mut Trials<'b>,
    pub dealer: &'a mut Dealer,
    /// How many times the usual work each phase gets.
    pub effort: u64,
    /// The random cases that have been tried, and for a program the listed ones.
    pub seen: HashSet<Literal>,
}

impl Phases<'_, '_> {
    /// The amount of spent work at which a phase that begins now ends.
    fn end(&self, work: Work) -> Work {
        self.trials.referee.budget.spent() + work * self.effort
    }

    fn goes_on(&self, end: Work) -> bool {
        self.trials.stands() && self.trials.referee.budget.spent() < end
    }

    /// Tries a listed case and, if it is a graph, another numbering of it. Gives whether it was within reach.
    fn try_listed(&mut self, case: Literal) -> Result<bool> {
        let (other, too_far) = (self.dealer.relabelled(&case).filter(|other| *other != case), self.trials.too_far);
        for case in std::iter::once(case).chain(other) {
            self.trials.referee.budget.spend(Work(1000))?;
            if !self.trials.stands() || !self.trials.referee.is_valid(&case)? {
                continue;
            }
            if self.trials.claimant.runner().is_some() {
                let Some(outcome) = self.trials.referee.outcome(&case)? else { return Ok(false) };
                self.dealer.count(outcome);
                self.seen.extend((self.seen.len() < REMEMBERED).then(|| case.clone()));
            }
            self.trials.offer(case)?;
        }
        Ok(self.trials.too_far == too_far)
    }

    /// Tries a dealt case, unless it has been tried. Gives whether it was new.
    fn try_dealt(&mut self, case: Case) -> Result<bool> {
        if !self.trials.stands() || !self.seen.insert(case.input.clone()) {
            return Ok(false);
        }
        self.trials.report.random.get_or_insert(0);
        self.dealer.count(case.outcome);
        self.trials.offer(case.input).map(|()| true)
    }

    /// Deals a case, mostly of the scarcest outcome, and tries it. Gives whether it was new, or `None` if out of reach.
    fn try_aim(&mut self, aim: &Aim) -> Result<Option<bool>> {
        let wanted = if self.dealer.draw.one_in(5) { None } else { Some(self.dealer.scarcest()) };
        let Some(case) = self.dealer.deal(self.trials.referee, aim, wanted)? else { return Ok(None) };
        // A formula's cases border on each other where a losing position has winning neighbours.
        let is_border = case.outcome == Outcome::Previous && self.dealer.draw.one_in(3);
        let near = is_border.then(|| self.dealer.space.schema.nearby(&case.input, &mut self.dealer.draw)).flatten();
        let is_new = self.try_dealt(case)?;
        if let Some(input) = near
            && self.trials.referee.is_valid(&input)?
            && let Some(outcome) = self.trials.referee.outcome(&input)?
        {
            self.try_dealt(Case { input, outcome })?;
        }
        Ok(Some(is_new))
    }

    /// Tries the two sides of a place where the outcome changes, near a random case.
    fn try_border(&mut self, scale: Scale) -> Flow {
        let (Self { trials, dealer, .. }, aim) = (&mut *self, Aim { is_plain: true, ..Aim::at(scale) });
        let Some(case) = dealer.deal(trials.referee, &aim, None)? else { return Ok(()) };
        let sides = border(trials.referee, &dealer.space.schema, &case, &mut dealer.draw)?;
        sides.into_iter().flatten().try_for_each(|side| self.try_dealt(side).map(drop))
    }

    /// Every case between the bounds, or without upper ones the smallest cases.
    pub fn smallest(&mut self, from: &[i64], to: &[i64], is_whole: bool) -> Flow {
        let end = if is_whole { Work::UNLIMITED } else { self.end(SMALLEST) };
        let (space, budget) = (self.dealer.space.clone(), self.trials.referee.budget.clone());
        if space.is_listed && !space.is_sum {
            let rules = self.trials.referee.rules();
            let mut inputs = Inputs::new(rules, from, if to.is_empty() { &[i64::MAX] } else { to }, &budget)?;
            while self.goes_on(end)
                && let Some(Some(input)) =
                    budget.attempt(end - budget.spent(), |budget| inputs.next(self.trials.referee.rules(), budget))?
                && self.try_listed(input)?
            {}
        } else if !space.is_sum || space.schema.spans().last().is_some_and(|heaps| heaps.low() <= LISTED_SUMS as i128) {
            let range = Inputs::new(self.trials.referee.rules(), from, to, &budget).ok().filter(|_| is_whole);
            if let Some(inputs) = range.filter(|inputs| inputs.ranges().is_some() && inputs.count() <= Some(SWEPT)) {
                self.trials.referee.prepare(inputs, Need::Number)?;
            }
            for case in space.schema.by_size() {
                if !self.goes_on(end) || !self.try_listed(case)? {
                    break;
                }
            }
        }
        self.trials.flush()
    }

    /// For each small item in turn, a sum of the XOR 0 that holds it.
    pub fn sums(&mut self) -> Flow {
        if !self.trials.stands() || !self.dealer.deals_sums(self.trials.referee)? {
            return Ok(());
        }
        let (end, mut failures) = (self.end(SUMS), 0);
        for item in self.dealer.items() {
            match self.dealer.sum_with(self.trials.referee, &[item])? {
                Some(case) => failures = self.try_dealt(case).map(|_| 0)?,
                None => failures += 1,
            }
            if failures > FAILED_SUMS || !self.goes_on(end) {
                break;
            }
        }
        self.trials.flush()
    }

    /// Random cases of every size up to `top` that is within easy reach.
    pub fn random(&mut self, top: Scale) -> Flow {
        let (end, mut most_bits) = (self.end(RANDOM), top.value.max(1).ilog2().max(top.length.min(20) as u32).max(2));
        let mut stale_rounds = 0;
        while stale_rounds < 3 && self.goes_on(end) {
            stale_rounds += 1;
            for bits in (2..=most_bits).flat_map(|bits| [bits, bits]) {
                let random = &mut self.dealer.draw.random;
                let value_bits = if top.length == 0 || random.bool() { bits } else { random.u32(1..=bits) };
                let length = random.usize(1..=bits as usize + 2).min(top.length);
                let too_far = self.trials.too_far;
                match self.try_aim(&Aim::at(Scale { value: top.value.min(1 << value_bits.min(126)), length }))? {
                    Some(true) if self.trials.too_far == too_far => stale_rounds = 0,
                    Some(false) => {}
                    _ => most_bits = bits.saturating_sub(1).max(2),
                }
                if bits > most_bits || !self.goes_on(end) {
                    break;
                }
            }
        }
        self.trials.flush()
    }

    /// Ever larger cases up to `top`, then those at which programs break, then more. Gives whether it got to `top`.
    pub fn large(&mut self, top: Scale) -> Result<bool> {
        let share = |step: u32| {
            let part = |whole: u128| {
                if step == STEPS { whole } else { (1 << (whole.max(1).ilog2() * step / STEPS)).min(whole) }
            };
            Scale { value: part(top.value.unsigned_abs()) as i128, length: part(top.length as u128) as usize }
        };
        for step in 1..=STEPS {
            let (aim, too_far) = (Aim { is_plain: true, ..Aim::at(share(step)) }, self.trials.too_far);
            // The smallest scales may hold no valid input.
            let is_reached = self.try_aim(&aim)?.is_some() || step < STEPS;
            self.trials.flush()?;
            if !self.trials.stands() || !is_reached || self.trials.too_far > too_far {
                return Ok(!self.trials.stands());
            }
        }
        self.dealer.draw.landmarks = self.trials.referee.landmarks()?;
        for aim in self.dealer.edges(top) {
            if self.trials.stands()
                && let Some(case) = self.dealer.deal(self.trials.referee, &aim, None)?
            {
                self.try_dealt(case)?;
            }
        }
        for _ in 0..BORDERS * self.effort {
            if self.trials.stands() {
                self.try_border(Scale { length: top.length.min(3), ..top })?;
            }
        }
        let (end, mut stale) = (self.end(LARGE), 0);
        while stale < STALE_CASES && self.goes_on(end) {
            // Most are short, so that many can be tried.
            let random = &mut self.dealer.draw.random;
            let (value, length) =
                (share(random.u32(1..=2 * STEPS).min(STEPS)).value, share(random.u32(1..=STEPS)).length);
            let length =
                if random.u8(..16) == 0 { length } else { random.usize(1..=length.clamp(1, 40)).min(top.length) };
            let aim = Aim { is_plain: random.bool(), ..Aim::at(Scale { value, length }) };
            stale = if self.try_aim(&aim)? == Some(true) { 0 } else { stale + 1 };
        }
        self.trials.flush().map(|()| true)
    }
}
