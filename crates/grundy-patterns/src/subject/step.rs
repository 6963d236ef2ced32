//! The one-step rule: the value that a position must have, given the values of its options.

use foldhash::HashSet;
use grundy_core::{Budget, Choice, Features, Literal, Options, Outcome, Result, Side, Target, Work, key};

use super::Subject;
use crate::formula::{Evaluator, Formula, Quantity, WINS_AT_ONCE, coded_outcome, outcome_code};

/// The worth, in Grundy values, of a move that wins at once. [`WINS_AT_ONCE`] is that of a move the mex leaves out.
pub const ENDS: i128 = -2;

/// How many options of a position that is not a valid input are looked through for a win.
const GLIMPSE: usize = 200;

/// What it costs to value a position by a formula, and each word of it.
const PER_POSITION: Work = Work(400);
const PER_WORD: Work = Work(100);

/// How values pass from options to a position.
///
/// An option's *worth* is its Grundy value, or else what the mover ends with by choosing it: the score,
/// or 1, 0 and -1 for a win, a draw and a loss.
#[derive(Clone, Copy)]
pub struct Step {
    quantity: Quantity,
    features: Features,
    pub mover: Side,
}

impl Step {
    /// The step for each player who may start, or none if the quantity at the options doesn't decide it.
    pub fn all(subject: &Subject, quantity: Quantity) -> Vec<Self> {
        let features = subject.solver.features();
        let movers: &[Side] = match (features.partisan, features.scoring) {
            (false, scoring) if scoring == (quantity == Quantity::Score) => &[Side::Left],
            _ if subject.is_sided() => &[Side::Left, Side::Right],
            _ => &[],
        };
        movers.iter().map(|&mover| Self { quantity, features, mover }).collect()
    }

    /// The worth, for `mover`, of being in a position with this value.
    pub fn standing(self, value: i128, mover: Side) -> Option<i128> {
        if self.quantity != Quantity::Outcome {
            return Some(value);
        }
        match coded_outcome(value)?.when_starting(mover) {
            Outcome::Next => Some(1),
            Outcome::Previous => Some(-1),
            _ => (!self.features.partisan).then_some(0),
        }
    }

    /// The worth of having no move.
    fn stuck(self) -> i128 {
        match self.quantity {
            Quantity::Outcome if self.features.misere => 1,
            Quantity::Outcome => -1,
            _ => 0,
        }
    }

    /// The worth of an option, if the values of its parts are known and decide it.
    pub fn worth(self, choice: Choice, mut value_of: impl FnMut(&[u64]) -> Option<i128>) -> Option<i128> {
        match (self.quantity, choice.to) {
            (Quantity::Grundy, Target::Win) => Some(ENDS),
            (Quantity::Grundy, Target::Parts(mut parts)) => {
                parts.try_fold(0, |total, part| Some(add_values(total, value_of(part)?)))
            }
            (Quantity::Outcome, Target::Win) => Some(1),
            (Quantity::Outcome, Target::Draw) => Some(0),
            (_, Target::Parts(mut parts)) => {
                let reply = match (parts.next(), parts.next()) {
                    (None, _) => self.stuck(),
                    (Some(only), None) => self.standing(value_of(only)?, self.mover.opponent())?,
                    _ => return None,
                };
                choice.points.unwrap_or(0).checked_sub(reply)
            }
            _ => None,
        }
    }

    /// The worth of a move, without points, to one position with this value.
    pub fn worth_of_reaching(self, value: i128) -> Option<i128> {
        if self.quantity == Quantity::Grundy {
            Some(value)
        } else {
            self.standing(value, self.mover.opponent())?.checked_neg()
        }
    }

    /// The worth of a position whose options have these worths.
    pub fn implied(self, worths: &[i128]) -> i128 {
        if self.quantity != Quantity::Grundy {
            return worths.iter().copied().max().unwrap_or(self.stuck());
        }
        let values: HashSet<i128> = worths.iter().copied().collect();
        if values.contains(&ENDS) {
            WINS_AT_ONCE
        } else {
            (0..).take_while(|value| values.contains(value)).count() as i128
        }
    }

    /// The value of a position of an impartial game whose options have these worths.
    pub fn implied_value(self, worths: &[i128]) -> i128 {
        match (self.quantity, self.implied(worths)) {
            (Quantity::Outcome, 0) => outcome_code(Outcome::Draw),
            (Quantity::Outcome, worth) => outcome_code(Outcome::for_mover(worth > 0)),
            (_, value) => value,
        }
    }

    /// Whether a position can have `value`, given the worths of all or some of its options.
    /// `None` means that those say nothing about it.
    pub fn allows(self, value: i128, worths: &[i128], all: bool) -> Option<bool> {
        let claimed = self.standing(value, self.mover)?;
        if all {
            return Some(claimed == self.implied(worths));
        }
        let best = *worths.iter().max()?;
        match self.quantity {
            Quantity::Grundy if worths.contains(&ENDS) => Some(claimed == WINS_AT_ONCE),
            Quantity::Grundy => (claimed >= 0).then(|| !worths.contains(&claimed)),
            _ => (best >= claimed).then_some(best == claimed),
        }
    }
}

/// The Grundy value of a sum of two.
pub fn add_values(a: i128, b: i128) -> i128 {
    if a == WINS_AT_ONCE || b == WINS_AT_ONCE { WINS_AT_ONCE } else { a ^ b }
}

impl Subject {
    /// The formula's value at a position, if the position is what some valid input starts from, or is settled at a glance.
    pub(crate) fn value_of(
        &mut self,
        formula: &Formula,
        position: &[u64],
        evaluator: &mut Evaluator,
        budget: &Budget,
    ) -> Option<i128> {
        let value = self.valid_value(formula, position, evaluator, budget);
        value.or_else(|| self.at_a_glance(formula.quantity, position, budget).ok()?)
    }

    /// Like [`Subject::value_of`], for a position that is made up and so is not given to the rules' moves.
    pub(super) fn valid_value(
        &mut self,
        formula: &Formula,
        position: &[u64],
        evaluator: &mut Evaluator,
        budget: &Budget,
    ) -> Option<i128> {
        budget.spend(PER_POSITION + PER_WORD * position.len() as u64).ok()?;
        let input =
            self.input_of(position, budget).or_else(|| self.stand_in(&key::unpack(position), formula.reached))?;
        formula.value(&self.arguments(&input, budget).ok()??, evaluator, budget).ok()
    }

    /// A valid input that stands for the position alone: the position itself, a tuple of it, or one end of it.
    pub(super) fn input_of(&mut self, position: &[u64], budget: &Budget) -> Option<Literal> {
        let whole = key::unpack(position);
        if self.direct {
            return (self.covers(&whole) && self.solver.rules().valid(&whole, budget).ok()?).then_some(whole);
        }
        let (items, count) = (whole.items().unwrap_or_default(), self.signature.parameters.len());
        let ends = [items.get(..count), items.get(items.len().wrapping_sub(count)..)];
        let ends = ends.into_iter().flatten().map(|end| crate::formula::join_input(end.to_vec()));
        let mut candidates = [whole.clone(), Literal::Tuple(vec![whole.clone()])].into_iter().chain(ends);
        candidates.find(|input| {
            self.signature.read(input).is_some()
                && self.covers(input)
                && self.solver.rules().valid(input, budget).unwrap_or(false)
                && self
                    .solver
                    .rules()
                    .start(input, budget)
                    .is_ok_and(|parts| parts.len() == 1 && *parts[0] == *position)
        })
    }

    /// The value of a position of an impartial game that has no move, or a move that wins at once.
    fn at_a_glance(&mut self, quantity: Quantity, position: &[u64], budget: &Budget) -> Result<Option<i128>> {
        let (&[step], true) = (Step::all(self, quantity).as_slice(), self.direct) else { return Ok(None) };
        let mut options = Options::new(budget);
        let all = self.solver.rules().sample(position, step.mover, GLIMPSE, 0, &mut options, budget)?;
        let win = options.iter().find(|choice| matches!(choice.to, Target::Win));
        Ok(match win.and_then(|choice| step.worth(choice, |_| None)) {
            Some(worth) => Some(step.implied_value(&[worth])),
            None => (all && options.words().is_empty()).then(|| step.implied_value(&[])),
        })
    }
}
