//! Tries to break a formula by searching fresh inputs, steered to where it is least tested.

use foldhash::HashMap;
use grundy_core::schema::Scale;
use grundy_core::{Budget, Flow, Literal, Result, Work};

use super::{Found, Rows, Subject};
use crate::formula::{Evaluator, Expr, Formula, Op, Value};

/// The most rows that one attack adds, and the most failures that it looks for.
const MOST_ROWS: usize = 1500;
const ENOUGH_FAILURES: usize = 12;

/// The most items, letters, cells or vertices in an input.
const LONGEST: usize = 48;

/// How many small changes are tried on each input, for one that the formula treats in a rarer way.
const CHANGES: usize = 6;

/// How a formula treats an input: its length, whether its value is 0, and how near each comparison is.
type Profile = Vec<i8>;

struct Steering<'a> {
    formula: &'a Formula,
    /// The differences between the two sides of the formula's comparisons.
    margins: Vec<Expr>,
    met: HashMap<Profile, usize>,
    evaluator: Evaluator,
}

impl<'a> Steering<'a> {
    fn of(formula: &'a Formula) -> Self {
        let mut margins = Vec::new();
        formula.body.walk(&mut |part| {
            if let Expr::Binary(op, a, b) = part
                && op.opposite().is_some()
                && !part.contains(|inner| matches!(inner, Expr::Recur(_)))
            {
                margins.push(Expr::Binary(Op::Sub, a.clone(), b.clone()));
            }
        });
        margins.truncate(5);
        Self { formula, margins, met: HashMap::default(), evaluator: Evaluator::quick() }
    }

    fn profile(&mut self, arguments: &[Value], length: usize) -> Profile {
        let mut near =
            |expr: &Expr, most: i128| self.evaluator.value(expr, arguments).map_or(9, |it| it.clamp(-most, most) as i8);
        let mut profile = vec![length as i8, near(&self.formula.body, 1)];
        profile.extend(self.margins.iter().map(|margin| near(margin, 2)));
        profile
    }

    fn is_wrong(&mut self, arguments: &[Value], found: Found) -> bool {
        !self.evaluator.value(&self.formula.body, arguments).is_ok_and(|value| !found.contradicts(self.formula, value))
    }
}

impl Rows {
    /// Adds rows that a false formula is likely to miss: long ones of tiny items, both outcomes at every length,
    /// and the borders of its own cases. It stops soon after the formula misses one.
    pub fn attack(&mut self, subject: &mut Subject, formula: &Formula, work: Work, budget: &Budget) -> Flow {
        if subject.domain.is_loose {
            return self.add_examples(subject, MOST_ROWS / 2, work * 2, budget);
        }
        let before = self.rows.len();
        let attack = |subject: &mut Subject, slice: &Budget| {
            let (mut steering, mut checked, mut failures) = (Steering::of(formula), before, 0);
            for _ in 0..8 * MOST_ROWS {
                let (ladder, scale) = self.ladders.next(LONGEST, &mut self.draw.random);
                slice.spend(Work(30) * (CHANGES * (scale.length + 4) * (2 + steering.margins.len())) as u64)?;
                let input = self.rarest(subject, scale, &mut steering, slice)?;
                self.climb(subject, input, (ladder, work / 30), slice)?;
                failures +=
                    self.rows[checked..].iter().filter(|row| steering.is_wrong(&row.arguments, row.found)).count();
                checked = self.rows.len();
                if checked >= before + MOST_ROWS
                    || failures >= ENOUGH_FAILURES
                    || failures > 0 && slice.spent() > work / 3
                {
                    break;
                }
            }
            Ok(())
        };
        subject.within(work, budget, attack).map(drop)
    }

    /// A random input, or one a few changes on whose profile has been met less often.
    fn rarest(
        &mut self,
        subject: &mut Subject,
        scale: Scale,
        steering: &mut Steering,
        budget: &Budget,
    ) -> Result<Option<Literal>> {
        let (mut next, mut best) = (subject.domain.draw(scale, &mut self.draw), None::<(usize, Profile, Literal)>);
        for _ in 0..if self.draw.one_in(3) { 1 } else { CHANGES } {
            if let Some(input) = next.filter(|input| self.wants(subject, input))
                && let Ok(Some(arguments)) = subject.arguments(&input, budget)
            {
                let profile = steering.profile(&arguments, scale.length);
                let times = steering.met.get(&profile).copied().unwrap_or(0);
                if best.as_ref().is_none_or(|(least, ..)| times <= *least) {
                    best = Some((times, profile, input));
                }
            }
            next = match &best {
                Some((.., input)) => subject.domain.nearby(input, &mut self.draw),
                None => subject.domain.draw(scale, &mut self.draw),
            };
        }
        let Some((_, profile, input)) = best else { return budget.check().map(|()| None) };
        *steering.met.entry(profile).or_default() += 1;
        Ok(Some(input))
    }

    /// An input of the schema, though unlike the examples, on which a formula is wrong.
    pub fn miss_beyond_examples(
        &mut self,
        subject: &mut Subject,
        formula: &Formula,
        work: Work,
        budget: &Budget,
    ) -> Result<Option<Literal>> {
        let mut steering = Steering::of(formula);
        let look = |subject: &mut Subject, slice: &Budget| {
            for _ in 0..300 {
                let scale = Scale { value: self.draw.random.i128(2..8), length: self.draw.random.usize(2..8) };
                if let Some(input) = subject.domain.draw(scale, &mut self.draw)
                    && let Some(found) = subject.attempt(&input, work / 30, slice)?
                    && let Ok(Some(arguments)) = subject.arguments(&input, slice)
                    && steering.is_wrong(&arguments, found)
                {
                    return Ok(Some(input));
                }
            }
            Ok(None)
        };
        subject.within(work, budget, look).map(Option::flatten)
    }
}
