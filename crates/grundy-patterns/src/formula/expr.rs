//! The small language that every pattern is written in: exact integers, and lists of them.

use std::ops;
use std::sync::Arc;

/// A constant list of integers.
pub type Table = Arc<[i128]>;

/// An operation on two integers. Truth values are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Defined for a dividend from 0 and a positive divisor, where every language agrees.
    Div,
    /// Defined where [`Op::Div`] is.
    Mod,
    Xor,
    BitAnd,
    BitOr,
    Min,
    Max,
    /// The absolute difference.
    Distance,
    Gcd,
    /// How many times the second divides the first; 0 for 0.
    Valuation,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

/// An operation on one integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    Isqrt,
    /// The largest power of two that divides it; 0 for 0.
    LowBit,
    IsPrime,
    /// How many primes do not exceed it.
    PrimeCount,
}

/// A way to reduce a list to one integer. Each gives 0 for an empty list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aggregate {
    Len,
    Sum,
    Xor,
    Min,
    Max,
    /// The largest item less the smallest.
    Spread,
    Gcd,
    /// The sum with signs that alternate, from plus.
    Alternating,
    /// How many zeros the list begins with.
    LeadingZeros,
}

/// A way to make one list from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Sorted,
    Reversed,
    /// Each item once, in increasing order.
    Distinct,
    /// How often each distinct item occurs.
    Counts,
    /// Each item less the one before it; the first less 0.
    Gaps,
    /// For each binary place, how many items have a 1 there.
    BitCounts,
    /// Every so many items (the second number), from an index (the first).
    Stride(usize, usize),
}

/// A way to make a list from an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expansion {
    /// Its prime factors with their repeats, smallest first.
    Factors,
    /// Its digits in a base, lowest first.
    Digits(u8),
    /// Its digits over 1, 2, 3, 5, 8, ..., lowest first.
    Zeckendorf,
}

/// A way to group the cells of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lines {
    Rows,
    Columns,
    Diagonals,
    Antidiagonals,
}

/// An integer that depends on the arguments of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Int(i128),
    /// An argument, by position.
    Var(usize),
    /// The current item of the enclosing [`List::Map`].
    Item,
    /// The index of that item.
    Index,
    Unary(Unary, Arc<Expr>),
    Binary(Op, Arc<Expr>, Arc<Expr>),
    /// A condition, the value if it holds, and the value otherwise.
    If(Arc<Expr>, Arc<Expr>, Arc<Expr>),
    Lookup(Table, Arc<Expr>),
    /// Whether a sorted table holds the value.
    Member(Table, Arc<Expr>),
    /// How many entries of a sorted table do not exceed the value.
    Rank(Table, Arc<Expr>),
    Call(Arc<Function>, Vec<Expr>),
    /// A call of the enclosing function, whose arguments must all be integers.
    Recur(Vec<Expr>),
    Fold(Aggregate, Arc<List>),
    /// How many items equal the value.
    Count(Arc<List>, Arc<Expr>),
    /// An item, counted from the end if negative. An index out of range gives the nearest item, or 0.
    At(Arc<List>, i8),
}

/// A list of integers that depends on the arguments of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum List {
    Var(usize),
    Of(Vec<Expr>),
    View(View, Arc<List>),
    Map(Arc<List>, Expr),
    Expand(Expansion, Expr),
    /// The cells of a grid argument, row by row.
    Cells(usize),
    /// The aggregate of each line of a grid argument.
    Lines(Lines, Aggregate, usize),
}

/// A helper function of integers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    /// What to call it; printers number helpers that share a name.
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    pub body: Expr,
}

/// The argument of a function of one integer.
pub const N: Expr = Expr::Var(0);

impl Op {
    /// Whether the result is a truth value.
    pub fn is_test(self) -> bool {
        self.opposite().is_some() || matches!(self, Self::And | Self::Or)
    }

    /// The comparison that holds exactly when this one fails.
    pub fn opposite(self) -> Option<Self> {
        let pairs = [(Self::Equal, Self::Unequal), (Self::Less, Self::AtLeast), (Self::AtMost, Self::Greater)];
        pairs.into_iter().find_map(|(a, b)| (self == a).then_some(b).or((self == b).then_some(a)))
    }
}

impl Expr {
    /// `self op other`, with constants folded and identities dropped.
    pub fn with(self, op: Op, other: impl Into<Self>) -> Self {
        match (op, self, other.into()) {
            (_, Self::Int(a), Self::Int(b)) if op.apply(a, b).is_some() => Self::Int(op.apply(a, b).unwrap_or(0)),
            (Op::Add | Op::Sub | Op::Xor, kept, Self::Int(0))
            | (Op::Add | Op::Xor, Self::Int(0), kept)
            | (Op::Mul | Op::Div, kept, Self::Int(1))
            | (Op::Mul, Self::Int(1), kept) => kept,
            (Op::Mul, Self::Int(0), _) | (Op::Mul, _, Self::Int(0)) | (Op::Mod, _, Self::Int(1)) => Self::Int(0),
            (Op::Add, left, Self::Int(negative @ ..0)) => left.with(Op::Sub, -negative),
            (Op::Sub, left, Self::Int(negative @ ..0)) => left.with(Op::Add, -negative),
            (Op::Mul, left, factor @ Self::Int(_)) => Self::Binary(op, factor.into(), left.into()),
            (Op::Add, constant @ Self::Int(_), right) if !matches!(right, Self::Int(_)) => right + constant,
            (_, left, right) => Self::Binary(op, left.into(), right.into()),
        }
    }

    pub fn apply(self, unary: Unary) -> Self {
        Self::Unary(unary, self.into())
    }

    pub fn equals(self, other: impl Into<Self>) -> Self {
        self.with(Op::Equal, other)
    }

    pub fn less(self, other: impl Into<Self>) -> Self {
        self.with(Op::Less, other)
    }

    /// Whether the value is one of `values`, which are sorted.
    pub fn among(self, values: &[i128]) -> Self {
        match values {
            [] => Self::Int(0),
            [only] => self.equals(*only),
            _ => Self::Member(values.into(), self.into()),
        }
    }

    /// The entry of `values` at this index.
    pub fn index_into(self, values: &[i128]) -> Self {
        if values.iter().all(|&value| value == values[0]) {
            Self::Int(values[0])
        } else if values.iter().zip(values[0]..).all(|(&value, next)| value == next) {
            self + values[0]
        } else {
            Self::Lookup(values.into(), self.into())
        }
    }

    /// `then` if this condition holds, else `otherwise`.
    pub fn select(self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        match (self, then.into(), otherwise.into()) {
            (Self::Int(0), _, kept) | (Self::Int(_), kept, _) => kept,
            (_, then, otherwise) if then == otherwise => then,
            (test, Self::Int(1), Self::Int(0)) if test.is_test() => test,
            (test, Self::Int(0), Self::Int(1)) => !test,
            (test, then, otherwise) => Self::If(test.into(), then.into(), otherwise.into()),
        }
    }

    /// Whether the value is a truth value by its form.
    pub fn is_test(&self) -> bool {
        match self {
            Self::Unary(Unary::Not | Unary::IsPrime, _) | Self::Member(..) => true,
            Self::Binary(op, ..) => op.is_test(),
            _ => false,
        }
    }

    /// This function of one integer, at `argument`: written out in place if it is small, else called.
    pub fn at(&self, argument: Self) -> Self {
        let mut uses = 0;
        let mut in_place = !matches!(self, Self::If(..));
        self.walk(&mut |part| {
            uses += usize::from(*part == N);
            in_place &= !matches!(part, Self::Recur(_) | Self::Fold(..) | Self::At(..) | Self::Count(..));
        });
        if in_place && (uses <= 1 || matches!(argument, Self::Var(_) | Self::Item)) {
            return self.substitute(&argument);
        }
        Self::Call(Function { name: "g", parameters: &["n"], body: self.clone() }.into(), vec![argument])
    }

    /// This function of one integer, which must not recur or map, with `argument` written in.
    pub fn substitute(&self, argument: &Self) -> Self {
        let inner = |part: &Self| part.substitute(argument);
        let list = |list: &List| Arc::new(list.substitute(argument));
        match self {
            Self::Var(_) => argument.clone(),
            Self::Int(_) | Self::Item | Self::Index | Self::Recur(_) => self.clone(),
            Self::Unary(unary, a) => inner(a).apply(*unary),
            Self::Binary(op, a, b) => inner(a).with(*op, inner(b)),
            Self::If(test, a, b) => inner(test).select(inner(a), inner(b)),
            Self::Lookup(table, a) => Self::Lookup(table.clone(), inner(a).into()),
            Self::Member(table, a) => Self::Member(table.clone(), inner(a).into()),
            Self::Rank(table, a) => Self::Rank(table.clone(), inner(a).into()),
            Self::Call(function, arguments) => Self::Call(function.clone(), arguments.iter().map(inner).collect()),
            Self::Fold(aggregate, items) => Self::Fold(*aggregate, list(items)),
            Self::Count(items, a) => Self::Count(list(items), inner(a).into()),
            Self::At(items, index) => Self::At(list(items), *index),
        }
    }

    /// Visits this expression and all of its parts, but not the bodies of the functions it calls.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Int(_) | Self::Var(_) | Self::Item | Self::Index => {}
            Self::Unary(_, a) | Self::Lookup(_, a) | Self::Member(_, a) | Self::Rank(_, a) => a.walk(visit),
            Self::Binary(_, a, b) => [a, b].into_iter().for_each(|part| part.walk(visit)),
            Self::If(test, a, b) => [test, a, b].into_iter().for_each(|part| part.walk(visit)),
            Self::Call(_, arguments) | Self::Recur(arguments) => arguments.iter().for_each(|part| part.walk(visit)),
            Self::Fold(_, items) | Self::At(items, _) => items.walk(visit),
            Self::Count(items, a) => {
                items.walk(visit);
                a.walk(visit);
            }
        }
    }

    /// Whether the expression or one of its parts passes the test.
    pub fn contains(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= test(part));
        found
    }
}

impl List {
    pub fn view(self, view: View) -> Self {
        Self::View(view, self.into())
    }

    pub fn map(self, body: Expr) -> Self {
        if body == Expr::Item { self } else { Self::Map(self.into(), body) }
    }

    pub fn fold(self, aggregate: Aggregate) -> Expr {
        Expr::Fold(aggregate, self.into())
    }

    pub fn count(self, value: impl Into<Expr>) -> Expr {
        Expr::Count(self.into(), value.into().into())
    }

    pub fn item(self, index: i8) -> Expr {
        Expr::At(self.into(), index)
    }

    fn substitute(&self, argument: &Expr) -> Self {
        match self {
            Self::Var(_) | Self::Cells(_) | Self::Lines(..) => self.clone(),
            Self::Of(items) => Self::Of(items.iter().map(|item| item.substitute(argument)).collect()),
            Self::View(view, items) => items.substitute(argument).view(*view),
            Self::Map(items, body) => items.substitute(argument).map(body.clone()),
            Self::Expand(expansion, number) => Self::Expand(*expansion, number.substitute(argument)),
        }
    }

    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Self::Var(_) | Self::Cells(_) | Self::Lines(..) => {}
            Self::Of(items) => items.iter().for_each(|item| item.walk(visit)),
            Self::View(_, items) => items.walk(visit),
            Self::Map(items, body) => {
                items.walk(visit);
                body.walk(visit);
            }
            Self::Expand(_, number) => number.walk(visit),
        }
    }
}

impl From<i128> for Expr {
    fn from(value: i128) -> Self {
        Self::Int(value)
    }
}

impl ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Int(value) => Self::Int((value == 0).into()),
            Self::Unary(Unary::Not, inner) if inner.is_test() => Arc::unwrap_or_clone(inner),
            Self::Binary(op, ref a, ref b) => match op.opposite() {
                Some(opposite) => Self::Binary(opposite, a.clone(), b.clone()),
                None if op.is_test() => self.apply(Unary::Not),
                None => self.equals(0),
            },
            test if test.is_test() => test.apply(Unary::Not),
            number => number.equals(0),
        }
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Expr>> ops::$name<T> for Expr {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                self.with(Op::$op, other)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Mod);
