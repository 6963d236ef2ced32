//! Proposes where a move might lead, when a position has too many options to list.
//!
//! The formula says which positions have a wanted value; the rules then say which of those a move reaches.

use grundy_core::{Budget, Flow, Literal, Options, key};

use super::Subject;
use super::step::Step;
use crate::formula::{Evaluator, Expr, Formula, Op, Quantity};

/// How far around a likely number the wanted value is sought.
const AROUND: i128 = 4;

/// The most integers of a position that are varied.
const MOST_VARIED: usize = 48;

/// A position with some of its integers lowered by one amount.
struct Line<'a> {
    position: &'a Literal,
    /// The places of those integers.
    places: Vec<usize>,
    /// The least of them, which is the most that they can be lowered by.
    length: i128,
}

/// What a move should achieve.
#[derive(Clone, Copy)]
pub struct Wish {
    pub step: Step,
    /// The value of the position moved from.
    pub own: i128,
    /// The worth of the option.
    pub worth: i128,
    /// How many destinations to ask the rules about.
    pub most: usize,
}

impl Subject {
    /// Appends options of a position that are likely to have the worth wished for.
    pub(crate) fn options_worth(
        &mut self,
        formula: &Formula,
        from: &[u64],
        wish: Wish,
        options: &mut Options,
        budget: &Budget,
    ) -> Flow {
        let (position, mut evaluator) = (key::unpack(from), Evaluator::quick());
        let numbers = &position
            .items()
            .unwrap_or(std::slice::from_ref(&position))
            .iter()
            .map(Literal::to_int)
            .collect::<Option<Vec<i128>>>();
        let numbers = numbers.as_deref().unwrap_or_default();
        let together = (2..=4).contains(&numbers.len()).then(|| (0..numbers.len()).collect());
        let lines = (0..numbers.len().min(MOST_VARIED)).map(|place| vec![place]).chain(together);
        let gauges = gauges(formula, wish.worth);
        for places in lines {
            let line =
                Line { position: &position, length: places.iter().map(|&at| numbers[at]).min().unwrap_or(0), places };
            let mut amounts = line.likely_amounts(numbers, wish);
            for gauge in &gauges {
                let mut sign = |amount| {
                    let input = self.input_of(&key::pack(&line.at(amount)), budget)?;
                    Some(evaluator.value(gauge, &self.arguments(&input, budget).ok()??).ok()?.signum())
                };
                amounts.extend(line.crossings(numbers, &mut sign));
            }
            let mut amounts: Vec<i128> = amounts
                .into_iter()
                .flat_map(|at| at - AROUND..=at + AROUND)
                .filter(|at| (1..=line.length).contains(at))
                .collect();
            amounts.sort_unstable();
            amounts.dedup();
            let mut asked = 0;
            for goal in amounts.into_iter().map(|amount| line.at(amount)) {
                budget.check()?;
                let value = self.valid_value(formula, &key::pack(&goal), &mut evaluator, budget);
                if asked < wish.most && value.and_then(|value| wish.step.worth_of_reaching(value)) == Some(wish.worth) {
                    self.solver.rules().options_towards(from, wish.step.mover, &[goal], options, budget)?;
                    asked += 1;
                }
            }
        }
        Ok(())
    }
}

/// Quantities that change sign where the formula may take the wanted value: the sides of its comparisons.
fn gauges(formula: &Formula, worth: i128) -> Vec<Expr> {
    let mut gauges = Vec::from_iter((formula.quantity == Quantity::Grundy).then(|| formula.body.clone() - worth));
    formula.body.walk(&mut |part| {
        if let Expr::Binary(op, a, b) = part
            && op.opposite().is_some()
        {
            gauges.push(Expr::Binary(Op::Sub, a.clone(), b.clone()));
        }
    });
    gauges.retain(|gauge| !gauge.contains(|part| matches!(part, Expr::Recur(_))));
    gauges.truncate(4);
    gauges
}

impl Line<'_> {
    fn at(&self, amount: i128) -> Literal {
        let lowered = |number: &Literal| Literal::from(number.to_int::<i128>().unwrap_or(0) - amount);
        let Some(items) = self.position.items() else { return lowered(self.position) };
        let items = items
            .iter()
            .enumerate()
            .map(|(at, item)| if self.places.contains(&at) { lowered(item) } else { item.clone() });
        if matches!(self.position, Literal::Set(_)) { Literal::set(items) } else { Literal::tuple(items) }
    }

    /// The amounts that XORs, remainders and digit patterns tend to call for.
    fn likely_amounts(&self, numbers: &[i128], Wish { own, worth, .. }: Wish) -> Vec<i128> {
        let (x, all) = (self.length, numbers.iter().fold(0, |all, number| all ^ number));
        let before = self.places[0].checked_sub(1).map_or(0, |at| numbers[at]);
        let mut amounts = vec![0, x, own.saturating_sub(worth), x - (x ^ all)];
        amounts.extend([x, x - before - 1].map(|gap| gap.saturating_sub(gap ^ own ^ worth)));
        for &other in numbers.iter().take(MOST_VARIED).filter(|&&other| other > 0) {
            amounts.extend([x - other, x % other, x % other.saturating_add(1), (x % other).saturating_add(other)]);
        }
        for base in [2_i128, 3, 10].into_iter().filter(|_| numbers.len() == 1) {
            for power in
                std::iter::successors(Some(1), |power: &i128| power.checked_mul(base)).take_while(|&power| power <= x)
            {
                let digits = (1..base.min(3))
                    .filter_map(|digit| worth.checked_mul(base)?.checked_add(digit)?.checked_mul(power));
                amounts.extend(
                    [power, x % power].into_iter().chain(digits.filter(|&goal| goal >= 0).map(|goal| x - goal)),
                );
            }
        }
        amounts.retain(|amount| (0..=x.min(i128::MAX - AROUND)).contains(amount));
        amounts
    }

    /// The amounts at which a sign changes, by bisection between those where two integers are equal.
    fn crossings(&self, numbers: &[i128], sign: &mut impl FnMut(i128) -> Option<i128>) -> Vec<i128> {
        let meetings = numbers.iter().take(4).map(|other| self.length.saturating_sub(*other));
        let mut stops: Vec<i128> =
            [0, self.length - 1].into_iter().chain(meetings).filter(|stop| (0..self.length).contains(stop)).collect();
        stops.sort_unstable();
        let crossing = |ends: &[i128]| {
            let (mut low, mut high, first) = (ends[0], ends[1], sign(ends[0])?);
            (sign(high)? != first).then_some(())?;
            while high - low > 1 {
                let middle = low.midpoint(high);
                *if sign(middle)? == first { &mut low } else { &mut high } = middle;
            }
            Some(high)
        };
        stops.windows(2).filter_map(crossing).collect()
    }
}
