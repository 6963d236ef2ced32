//! A partisan value that stands alone, outside any arena.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use grundy_core::{Budget, Outcome, Result, Side};
use num_bigint::BigInt;
use serde::{Serialize, Serializer};

use crate::arrangement::Arrangement;
use crate::forms::{Atom, Form, Forms, List, Map, SIDES, outcome_of};
use crate::print::Notation;
use crate::{Dyadic, Thermograph};

/// The value of a short partisan game, in canonical form. Clones share it.
///
/// It is read from any expression that `grundy calc` takes, and prints and serialises in CGSuite's
/// output notation. `partial_cmp` gives `None` for confused values.
///
/// The operators run without a budget, and panic at the limits of size (2^63 ups, numbers of 2^20 bits,
/// nimbers past `*1048576` inside other games). Their `try_` twins return an error instead.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value {
    nodes: Arc<[Node]>,
    outcome: Outcome,
}

/// A position of the canonical form. Options come before their parents, in an order fixed by the value.
#[derive(PartialEq, Eq, Hash)]
enum Node {
    Atom(Atom),
    Options([Box<[u32]>; 2]),
}

type Operation = fn(&mut Forms, Form, Form) -> Result<Form>;

impl Forms {
    /// A copy of `form` that outlives the arena.
    pub fn export(&mut self, form: Form) -> Result<Value> {
        let (mut arrangement, mut nodes) = (Arrangement::default(), Vec::new());
        arrangement.add(self, form)?;
        self.export_nodes(form, &arrangement, &mut nodes, &mut Map::default())?;
        Ok(Value { nodes: nodes.into(), outcome: self.outcome(form)? })
    }

    fn export_nodes(
        &mut self,
        form: Form,
        order: &Arrangement,
        nodes: &mut Vec<Node>,
        places: &mut Map<Form, u32>,
    ) -> Result<u32> {
        self.memoized(places, form, |forms, places| {
            let [left, right] = SIDES.map(|side| {
                let options = order.options(form, side).iter();
                options.map(|&option| forms.export_nodes(option, order, nodes, places)).collect::<Result<_>>()
            });
            let options = [left?, right?];
            nodes.push(forms.atom(form).map_or(Node::Options(options), |atom| Node::Atom(atom.clone())));
            Ok(nodes.len() as u32 - 1)
        })
    }

    pub(crate) fn import(&mut self, value: &Value) -> Result<Form> {
        let mut forms: Vec<Form> = Vec::with_capacity(value.nodes.len());
        for node in value.nodes.iter() {
            let list = |places: &[u32]| places.iter().map(|&place| forms[place as usize]).collect::<List>();
            forms.push(match node {
                Node::Atom(atom) => self.intern_atom(atom.clone())?,
                Node::Options([left, right]) => self.intern_canonical([list(left), list(right)])?,
            });
        }
        Ok(forms[forms.len() - 1])
    }
}

impl Value {
    fn with<T>(&self, budget: Option<&Budget>, work: impl FnOnce(&mut Forms, Form) -> Result<T>) -> Result<T> {
        let mut forms = budget.map_or_else(Forms::unlimited, Forms::new);
        let form = forms.import(self)?;
        work(&mut forms, form)
    }

    fn unlimited<T>(&self, work: impl FnOnce(&mut Forms, Form) -> Result<T>) -> T {
        self.with(None, work).unwrap_or_else(|error| panic!("{}", error.message()))
    }

    /// The text that it prints as. It fails if that is longer than 16 MiB, as it can be for a small game.
    pub fn try_to_string(&self, budget: &Budget) -> Result<String> {
        match &*self.nodes {
            [Node::Atom(atom)] => Ok(atom.to_string()),
            _ => self.with(Some(budget), Forms::print),
        }
    }

    /// `self + other`, within a budget.
    pub fn try_add(&self, other: &Self, budget: &Budget) -> Result<Self> {
        self.combined(other, budget, Forms::sum)
    }

    /// The sum of `count` copies, within a budget.
    pub fn try_mul(&self, count: impl Into<BigInt>, budget: &Budget) -> Result<Self> {
        self.with(Some(budget), |forms, form| copies(forms, form, &count.into()))
    }

    /// How it compares with `other`, within a budget; `None` if they are confused.
    pub fn try_cmp(&self, other: &Self, budget: &Budget) -> Result<Option<Ordering>> {
        self.with(Some(budget), |forms, form| other.compared_from(forms, form))
    }

    fn combined(&self, other: &Self, budget: &Budget, how: Operation) -> Result<Self> {
        self.with(Some(budget), |forms, form| other.applied_to(forms, form, how))
    }

    fn applied_to(&self, forms: &mut Forms, form: Form, how: Operation) -> Result<Self> {
        let own = forms.import(self)?;
        let result = how(forms, form, own)?;
        forms.export(result)
    }

    fn compared_from(&self, forms: &mut Forms, form: Form) -> Result<Option<Ordering>> {
        let own = forms.import(self)?;
        forms.compare(form, own)
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The number that it is, if it is one.
    pub fn number(&self) -> Option<Dyadic> {
        match &*self.nodes {
            [Node::Atom(atom)] if atom.is_number() => Some(atom.number.clone()),
            _ => None,
        }
    }

    /// The number that play reaches when `starter` begins and both stop at the first number.
    pub fn stop(&self, starter: Side) -> Dyadic {
        self.unlimited(|forms, form| forms.stop(form, starter))
    }

    /// What each of many copies is worth.
    pub fn mean(&self) -> Dyadic {
        self.unlimited(Forms::mean_and_temperature).0
    }

    /// How urgent it is to move. An integer has temperature -1, and m/2^k with m odd has -1/2^k.
    pub fn temperature(&self) -> Dyadic {
        self.unlimited(Forms::mean_and_temperature).1
    }

    /// The options of its canonical form for `side`, in the order that they print in.
    pub fn options(&self, side: Side, budget: &Budget) -> Result<Vec<Self>> {
        self.with(Some(budget), |forms, form| {
            let mut arrangement = Arrangement::default();
            arrangement.add(forms, form)?;
            let options = match forms.atom(form) {
                Some(_) => forms.options(form, side)?,
                None => arrangement.options(form, side).into(),
            };
            options.into_iter().map(|option| forms.export(option)).collect()
        })
    }

    /// The game in which each move is taxed by `temperature`, which must be above -1.
    pub fn cool(&self, temperature: &Dyadic, budget: &Budget) -> Result<Self> {
        self.with(Some(budget), |forms, form| forms.cool(form, temperature).and_then(|cooled| forms.export(cooled)))
    }

    /// The game in which each move before a number earns `bonus`.
    pub fn heat(&self, bonus: &Self, budget: &Budget) -> Result<Self> {
        self.combined(bonus, budget, Forms::heat)
    }

    /// The ordinal sum `self:branch`, in which a move in `self` discards `branch`.
    pub fn ordinal_sum(&self, branch: &Self, budget: &Budget) -> Result<Self> {
        self.combined(branch, budget, Forms::ordinal_sum)
    }

    /// How many ups it is worth beside a remote star; `None` if it has no such weight.
    pub fn atomic_weight(&self, budget: &Budget) -> Result<Option<Self>> {
        self.with(Some(budget), |forms, form| forms.atomic_weight(form)?.map(|weight| forms.export(weight)).transpose())
    }

    /// Its stops at every temperature, within a budget.
    pub fn thermograph(&self, budget: &Budget) -> Result<Thermograph> {
        self.with(Some(budget), Forms::thermograph)
    }
}

fn copies(forms: &mut Forms, form: Form, count: &BigInt) -> Result<Value> {
    let multiple = forms.multiple(count, form)?;
    forms.export(multiple)
}

impl From<Dyadic> for Value {
    fn from(number: Dyadic) -> Self {
        let outcome = outcome_of(Some(number.cmp(&Dyadic::ZERO)));
        Self { nodes: Arc::new([Node::Atom(Atom::number(number))]), outcome }
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Dyadic::from(integer).into()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let notation = self.unlimited(Notation::new);
        if out.width().is_some() { out.pad(&notation.to_string()) } else { notation.fmt(out) }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.unlimited(|forms, form| other.compared_from(forms, form))
    }
}

impl Add for &Value {
    type Output = Value;

    fn add(self, other: Self) -> Value {
        self.unlimited(|forms, form| other.applied_to(forms, form, Forms::sum))
    }
}

impl Mul<i64> for &Value {
    type Output = Value;

    fn mul(self, count: i64) -> Value {
        self.unlimited(|forms, form| copies(forms, form, &count.into()))
    }
}

impl Neg for &Value {
    type Output = Value;

    fn neg(self) -> Value {
        self * -1
    }
}

impl Sub for &Value {
    type Output = Value;

    fn sub(self, other: Self) -> Value {
        self + &-other
    }
}

impl Add for Value {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        &self + &other
    }
}

impl Mul<i64> for Value {
    type Output = Self;

    fn mul(self, count: i64) -> Self {
        &self * count
    }
}

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        -&self
    }
}

impl Sub for Value {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        &self - &other
    }
}
