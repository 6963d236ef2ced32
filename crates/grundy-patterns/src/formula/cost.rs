//! How long an expression is to state. Among formulas that fit, the cheapest is preferred.

use super::expr::{Aggregate, Expr, Lines, List, Op};

impl Expr {
    /// Roughly the number of symbols, with large constants and tables counting for more.
    pub fn cost(&self) -> usize {
        let all = |parts: &[Self]| parts.iter().map(Self::cost).sum::<usize>();
        match self {
            Self::Int(value) => constant_cost(*value),
            Self::Var(_) | Self::Item | Self::Index => 1,
            Self::Unary(_, a) => 1 + a.cost(),
            Self::Binary(op, a, b) => op.cost() + a.cost() + b.cost(),
            Self::If(test, a, b) => 1 + test.cost() + a.cost() + b.cost(),
            Self::Lookup(table, a) => 1 + table.len() + a.cost(),
            Self::Member(table, a) | Self::Rank(table, a) => 1 + table.len().min(40) * 3 / 2 + a.cost(),
            Self::Call(function, arguments) => function.body.cost() + all(arguments),
            Self::Recur(arguments) => 2 + all(arguments),
            // These often mimic a plainer feature on tidy inputs, and should lose to it.
            Self::Fold(Aggregate::Alternating | Aggregate::Gcd, list) => 3 + list.cost(),
            Self::Fold(_, list) | Self::At(list, _) => 1 + list.cost(),
            Self::Count(list, a) => list.cost() + a.cost().max(2),
        }
    }
}

impl List {
    pub fn cost(&self) -> usize {
        match self {
            Self::Var(_) | Self::Cells(_) => 1,
            Self::Of(items) => items.iter().map(Expr::cost).sum(),
            Self::View(_, inner) => 1 + inner.cost(),
            Self::Map(inner, body) => inner.cost() + body.cost() - 1,
            Self::Expand(_, number) => 1 + number.cost(),
            Self::Lines(Lines::Rows, ..) => 2,
            Self::Lines(..) => 4,
        }
    }
}

impl Op {
    pub fn cost(self) -> usize {
        1 + usize::from(matches!(self, Self::Gcd | Self::Xor | Self::BitAnd | Self::BitOr))
    }
}

pub fn constant_cost(value: i128) -> usize {
    match value.unsigned_abs() {
        0..=2 => 1,
        large => 2 + large.ilog2() as usize / 4,
    }
}
