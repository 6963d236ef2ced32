//! Summaries of any number of heaps, each of which is a fold by a commutative and associative operator.

use crate::automata::Var;
use crate::logic::Case;
use crate::logic::{Formula, Operation, Precision, Term};

/// The track of the heap that a move changes, or that a fold takes in.
pub const HEAP: Var = 0;
pub const MOST_FOLDS: usize = 8;

/// The track of fold number `at` of a position.
pub fn track(at: usize) -> Var {
    1 + at as Var
}

pub fn summary(at: usize) -> Term {
    Term::var(track(at))
}

/// Each gives 0 for no items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Sum,
    Xor,
    Max,
    /// The least item that is not 0.
    Min,
    /// The sum over the heaps at which this other fold has its extreme.
    CountAt(usize),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Fold {
    pub operator: Operator,
    /// The item for a heap, which is 0 if no case applies.
    pub items: Vec<Case<Term>>,
}

impl Fold {
    fn takes(&self, item: Term) -> bool {
        self.items == [Case::always(item)]
    }

    /// Whether it is one more than the largest heap or the smallest.
    pub fn is_extreme_heap(&self) -> bool {
        matches!(self.operator, Operator::Max | Operator::Min) && self.takes(Term::var(HEAP) + 1)
    }

    pub fn is_length(&self) -> bool {
        self.operator == Operator::Sum && self.takes(Term::constant(1))
    }

    /// The least precision, no less than `needed`, to which its operator can work.
    pub fn precision(&self, needed: Precision) -> Precision {
        match (self.operator, needed) {
            (Operator::Xor, Precision::UpTo { .. })
            | (Operator::Max | Operator::Min, Precision::UpTo { period: 2.., .. }) => Precision::Exact,
            (Operator::Min, Precision::UpTo { threshold: 0, period }) => Precision::UpTo { threshold: 1, period },
            _ => needed,
        }
    }

    /// That `out` is the item of the heap.
    pub fn item(&self, precision: Precision, out: &Term) -> Formula {
        let some = self.items.iter().map(|case| case.holds_with(precision.rounds(&case.value, out)));
        let none = Formula::all([!Formula::any(self.items.iter().map(Case::holds)), Formula::zero(out.clone())]);
        Formula::any(some.chain([none]))
    }
}

/// That `out` is fold number `at` of two sets of heaps together, given all the folds of each.
pub fn joined(folds: &[Fold], at: usize, precision: Precision, sides: [&[Term]; 2], out: &Term) -> Formula {
    let [left, right] = sides.map(|side| &side[at]);
    let is_best = |of: usize, own: &Term, other: &Term| match folds[of].operator {
        Operator::Min => Formula::any([
            Formula::zero(other.clone()),
            Formula::all([Formula::natural(own.clone() + -1), Formula::at_most(own, other)]),
        ]),
        _ => Formula::at_most(other, own),
    };
    let either = |of: usize| {
        let [own, other] = sides.map(|side| &side[of]);
        Formula::any([
            Formula::all([is_best(of, own, other), Formula::equal(out, left)]),
            Formula::all([is_best(of, other, own), Formula::equal(out, right)]),
        ])
    };
    let sum = || precision.rounds(&(left.clone() + right), out);
    match folds[at].operator {
        Operator::Sum => sum(),
        Operator::Xor => Formula::equal(out, &Term::apply(Operation::Xor, left.clone(), right.clone())),
        Operator::Max | Operator::Min => either(at),
        Operator::CountAt(of) => {
            let is_tie = Formula::equal(&sides[0][of], &sides[1][of]);
            Formula::any([Formula::all([is_tie.clone(), sum()]), Formula::all([!is_tie, either(of)])])
        }
    }
}
