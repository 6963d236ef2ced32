//! Python's values, where integers may be unknown.

use std::rc::Rc;
use std::sync::Arc;

use grundy_core::{Error, Literal};
use grundy_script::ast::FunctionDef;
use grundy_script::{Builtin, Module};
use num_bigint::BigInt;

use super::quadratics::Quadratic;
use super::tallies::Tallied;
use crate::automata::Var;
use crate::logic::{Formula, Term};

/// The index of an [`Object`].
pub type Id = usize;

/// A piece of syntax that can be translated in a compact way which forgets something, or path by path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site(usize, Compaction);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Compaction {
    /// Its paths are joined again at its end.
    Join,
    /// It is a loop, whose turns are all run at once.
    Sweep,
    /// It is a test, whose paths become one formula.
    Test,
}

impl Site {
    pub fn of<T>(syntax: &T, compaction: Compaction) -> Self {
        Self(std::ptr::from_ref(syntax).addr(), compaction)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Tuple,
    List,
    Set,
}

#[derive(Clone)]
pub enum Val {
    None,
    Win,
    Draw,
    Int(Term),
    Bool(Formula),
    Text(Rc<str>),
    /// A tuple, or a list or set that the translation doesn't allow to change.
    Fixed(Kind, Rc<[Val]>),
    /// A list or a set: an [`Object::Collection`].
    Mutable(Kind, Id),
    Dict(Rc<[(Val, Val)]>),
    /// The start, the stop and the step.
    Range(Term, Term, BigInt),
    /// An iterator that can be read once: an [`Object::Pending`].
    Lazy(Id),
    Sum(Rc<[Val]>),
    Function(Rc<Closure>),
    Builtin(Builtin),
    Module(Module),
    Quadratic(Quadratic),
    Tallied(Tallied),
    /// A natural number divided by a power of the base, of which only the last digit and the size can be asked.
    Shifted {
        number: Term,
        place: Term,
        base: u8,
    },
    /// The logarithm of a power of 2, plus a constant.
    Exponent {
        power: Term,
        offset: i64,
    },
    /// `str` of a natural number.
    Numeral(Term),
    /// `bin` of a number.
    Binary(Term),
    /// One character of a numeral.
    Figure(Term),
    /// Any number of heaps, in a tuple or in a list that may not change.
    Heaps(Rc<Heaps>),
    /// The `Sum` of those heaps.
    SumOf(Rc<Val>),
    /// The index of one of those heaps, or the index past it.
    Index {
        heap: Term,
        past: bool,
    },
    /// Why a path could not be followed. No program sees it.
    Gap(Error),
}

pub struct Closure {
    pub definition: Arc<FunctionDef>,
    /// One for each parameter.
    pub defaults: Vec<Option<Val>>,
    /// One variable for each capture.
    pub cells: Vec<Id>,
    /// Whether its results are kept, and so shared between callers.
    pub is_cached: bool,
}

pub type Case<T = Val> = crate::logic::Case<T>;

/// What iterating over a value gives.
#[derive(Clone)]
pub enum Items {
    Listed(Vec<Val>),
    /// In the order of the case's one variable.
    Counted(Case),
    /// In no known order, and with no count of repeats. Both would be known if the site were not compacted.
    Loose(Vec<Case>, Option<Site>),
}

/// Something that can change.
#[derive(Clone)]
pub enum Object {
    Variable(Option<Val>),
    Collection(Items),
    /// A list of any number of heaps.
    Heaps(Rc<Heaps>),
    /// A generator function or a builtin such as `zip`, with its arguments.
    Pending(Val, Vec<Val>),
    /// Something that can be read, but no longer changed.
    Sealed(Box<Object>),
    /// Something whose state was forgotten, by compacting this site if there is one to blame.
    Forgotten(Option<Site>),
}

impl<T> Case<T> {
    pub fn always(value: T) -> Self {
        Self { vars: Vec::new(), guard: Formula::Constant(true), value }
    }

    pub fn with<U>(&self, value: U) -> Case<U> {
        Case { vars: self.vars.clone(), guard: self.guard.clone(), value }
    }

    /// That the case applies, and `also` holds.
    pub fn holds_with(&self, also: Formula) -> Formula {
        Formula::exists(&self.vars, Formula::all([self.guard.clone(), also]))
    }

    pub fn holds(&self) -> Formula {
        self.holds_with(Formula::Constant(true))
    }
}

impl Case {
    /// No item at all.
    pub fn never() -> Self {
        Self { vars: Vec::new(), guard: Formula::Constant(false), value: Val::None }
    }
}

impl Items {
    pub fn into_cases(self) -> Vec<Case> {
        match self {
            Self::Listed(items) => items.into_iter().map(Case::always).collect(),
            Self::Counted(case) => vec![case],
            Self::Loose(cases, _) => cases.into_iter().filter(|case| case.guard != Formula::Constant(false)).collect(),
        }
    }

    pub fn blame(&self) -> Option<Site> {
        if let Self::Loose(_, site) = self { *site } else { None }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Listed(items) => items.len(),
            Self::Counted(_) => 1,
            Self::Loose(cases, _) => cases.len(),
        }
    }
}

impl Val {
    pub fn int(value: impl Into<BigInt>) -> Self {
        Self::Int(Term::constant(value))
    }

    pub fn bool(value: bool) -> Self {
        Self::Bool(Formula::Constant(value))
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Fixed(Kind::Tuple, items.into_iter().collect())
    }

    /// The value of a literal that holds no set.
    pub fn of_literal(literal: &Literal) -> Option<Self> {
        Some(match literal {
            Literal::None => Self::None,
            Literal::Bool(value) => Self::bool(*value),
            Literal::Str(text) => Self::Text(text.as_str().into()),
            Literal::Tuple(items) => Self::tuple(items.iter().map(Self::of_literal).collect::<Option<Vec<_>>>()?),
            _ => Self::int(literal.to_big()?),
        })
    }

    /// The literal of a known value that is not a collection.
    pub fn to_literal(&self) -> Option<Literal> {
        Some(match self {
            Self::None => Literal::None,
            Self::Bool(Formula::Constant(value)) => Literal::Bool(*value),
            Self::Int(term) => term.as_constant()?.clone().into(),
            Self::Text(text) => Literal::Str(text.to_string()),
            _ => return None,
        })
    }

    /// Whether it is sure that a set can hold it.
    pub fn is_hashable(&self) -> bool {
        match self {
            Self::Fixed(Kind::Tuple, items) | Self::Sum(items) => items.iter().all(Self::is_hashable),
            _ => matches!(
                self,
                Self::None | Self::Win | Self::Draw | Self::Int(_) | Self::Bool(_) | Self::Text(_) | Self::Figure(_)
            ),
        }
    }

    /// The value with terms in place of some variables. What can hold a variable of a [`Case`] has been frozen.
    pub fn substitute(&self, with: &impl Fn(Var) -> Option<Term>) -> Self {
        let each = |items: &[Self]| items.iter().map(|item| item.substitute(with)).collect();
        match self {
            Self::Int(term) => Self::Int(term.substitute(with)),
            Self::Figure(term) => Self::Figure(term.substitute(with)),
            Self::Exponent { power, offset } => Self::Exponent { power: power.substitute(with), offset: *offset },
            Self::Bool(formula) => Self::Bool(formula.substitute(with)),
            Self::Fixed(kind, items) => Self::Fixed(*kind, each(items)),
            Self::Sum(items) => Self::Sum(each(items)),
            Self::Heaps(heaps) => Self::Heaps(heaps.substitute(with).into()),
            _ => self.clone(),
        }
    }
}

/// The order in which a move leaves the heaps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    /// As they came, with the new ones where the old one was.
    InPlace,
    Ascending,
    Descending,
    Unknown,
}

/// A sequence made of the position's heaps.
#[derive(Clone)]
pub struct Heaps {
    pub kind: Kind,
    pub content: Content,
    pub arrangement: Arrangement,
}

#[derive(Clone)]
pub enum Content {
    All,
    /// For each heap, the value of the case that applies to it, if one does.
    Mapped(Rc<[Case]>),
    /// The heaps before the chosen one or not, then new ones, and those after it or not.
    Around {
        chosen: Term,
        before: bool,
        new: Vec<Val>,
        after: bool,
    },
}

impl Heaps {
    /// The heaps as they arrive.
    pub fn all(are_sorted: bool) -> Val {
        let arrangement = if are_sorted { Arrangement::Ascending } else { Arrangement::InPlace };
        Val::Heaps(Rc::new(Self { kind: Kind::Tuple, content: Content::All, arrangement }))
    }

    pub fn holding(&self, content: Content) -> Self {
        Self { content, ..self.clone() }
    }

    /// All the heaps, with `new` in place of one.
    pub fn replacing(&self, chosen: Term, new: Vec<Val>) -> Self {
        self.around(chosen, true, new, true)
    }

    pub fn around(&self, chosen: Term, before: bool, new: Vec<Val>, after: bool) -> Self {
        Self { arrangement: Arrangement::InPlace, ..self.holding(Content::Around { chosen, before, new, after }) }
    }

    pub fn substitute(&self, with: &impl Fn(Var) -> Option<Term>) -> Self {
        let Content::Around { chosen, before, new, after } = &self.content else { return self.clone() };
        let (chosen, new) = (chosen.substitute(with), new.iter().map(|item| item.substitute(with)).collect());
        self.holding(Content::Around { chosen, before: *before, new, after: *after })
    }
}
