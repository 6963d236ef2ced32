//! Running the [sparse form](crate::compile::sparse) of a function, to draw a few of very many options.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use grundy_core::{Budget, Result};

use super::{Code, Iter, Op, Register};
use crate::value::{Function, Tuple, Value};
use crate::{Interpreter, compile};

/// A loop over at most this many items skips none.
const SHORT: u64 = 24;
/// How many items a longer loop takes.
const DRAWS: usize = 8;

/// How many values within a variable are looked at, to see whether it can change.
const LOOKED_INTO: u32 = 500;

/// The variables that one turn of a loop uses.
#[derive(Default)]
pub(crate) struct Turn {
    /// Those that it only reads.
    pub reads: Vec<Register>,
    pub writes: Vec<Register>,
}

/// How long loops choose their items.
pub(crate) struct Sampler {
    random: Rng,
    /// Items to take in place of random ones.
    wanted: Vec<i64>,
    /// A long argument that is known not to change. Its options are long too, so even short loops skip unwanted items.
    long: Option<Value>,
    has_skipped: bool,
    /// Whether something that was taken for a tuple or a frozenset may have changed.
    is_spoilt: bool,
}

impl Sampler {
    pub fn new() -> RefCell<Self> {
        RefCell::new(Self {
            random: Rng::with_seed(0),
            wanted: Vec::new(),
            long: None,
            has_skipped: false,
            is_spoilt: false,
        })
    }

    pub fn spoil(&mut self) {
        self.is_spoilt = true;
    }

    fn is_long(&self, value: &Value) -> bool {
        match (&self.long, value) {
            (Some(Value::List(long)), Value::List(value)) => Rc::ptr_eq(long, value),
            (Some(Value::Tuple(long)), Value::Tuple(value)) => Rc::ptr_eq(long, value),
            _ => false,
        }
    }

    /// Some items of a long range: from all over it, and at every distance from either end.
    fn draw(&mut self, first: i64, step: i64, length: u64) -> Rc<Tuple> {
        self.has_skipped = true;
        let (first, step, random) = (i128::from(first), i128::from(step), &mut self.random);
        if !self.wanted.is_empty() {
            let offsets = self.wanted.iter().map(|&item| (item, i128::from(item) - first));
            let within =
                offsets.filter(|(_, offset)| offset % step == 0 && (0..length.into()).contains(&(offset / step)));
            return Tuple::new(within.map(|(item, _)| item.into()).collect());
        }
        let index = |turn: usize| {
            let distance =
                random.u64(..length) >> if turn.is_multiple_of(3) { 0 } else { random.u32(..=length.ilog2()) };
            if turn % 3 == 1 { distance } else { length - 1 - distance }
        };
        Tuple::new((0..DRAWS).map(index).map(|index| (first + step * i128::from(index)).into()).collect())
    }
}

/// Whether nothing within the value can change. It gives up after `allowance` values.
/// With `trusts_positions`, what serves both habits is taken for a tuple or a frozenset.
pub(crate) fn is_immutable(value: &Value, trusts_positions: bool, allowance: &mut u32) -> bool {
    let Some(left) = allowance.checked_sub(1) else { return false };
    *allowance = left;
    let mut inner = |part: &Value| is_immutable(part, trusts_positions, allowance);
    match value {
        Value::Big(_) | Value::Fraction(_) | Value::Str(_) | Value::Range(_) => true,
        Value::Tuple(tuple) => tuple.items().iter().all(inner),
        Value::Frozenset(set) => set.table().iter().all(|(_, item)| inner(item)),
        Value::List(list) if trusts_positions && value.serves_both() => list.items().iter().all(inner),
        Value::Set(set) if trusts_positions && value.serves_both() => set.table().iter().all(|(_, item)| inner(item)),
        Value::Instance(instance) if instance.number().is_some() => true,
        Value::Instance(instance) if instance.class.record().is_some_and(|record| record.frozen) => {
            instance.attributes().iter().all(|attribute| inner(&attribute.1))
        }
        Value::Cell(cell) => inner(&cell.0.borrow()),
        Value::Function(function) => {
            function.code.functions.is_empty()
                && !function.code.ops.iter().any(|op| matches!(op, Op::StoreCell { .. }))
                && function.defaults.iter().all(&mut inner)
                && function.cells.iter().all(|cell| inner(&cell.0.borrow()))
        }
        _ => value.is_plain(),
    }
}

impl Code {
    pub(super) fn sparse(&self) -> Option<Rc<Self>> {
        self.sparse.get_or_init(|| compile::sparse::function(&self.definition).map(Rc::new)).clone()
    }
}

impl Interpreter {
    /// Calls a function for an iterable of some of its items: loops over long ranges take a few random items,
    /// or those in `wanted`. If going through it fails, the items seen so far may be false.
    pub fn call_sparsely(
        &self,
        callee: &Value,
        arguments: &[Value],
        seed: u64,
        wanted: &[i64],
        budget: &Budget,
    ) -> Result<Value> {
        let (random, wanted) = (Rng::with_seed(seed), wanted.to_vec());
        let is_long = |argument: &&Value| {
            argument.length() > Some(LOOKED_INTO as usize) && is_immutable(argument, true, &mut { u32::MAX })
        };
        let long = arguments.iter().find(is_long).cloned();
        self.sampler.replace(Sampler { random, wanted, long, has_skipped: false, is_spoilt: false });
        let sparse = match callee {
            Value::Function(function) if !function.definition().is_generator => function.code.sparse().map(|code| {
                let (defaults, cells) = (function.defaults.clone().into(), function.cells.clone());
                Value::Function(Rc::new(Function { code, defaults, cells }))
            }),
            _ => None,
        };
        let is_sound = !self.program().globals.iter().any(|global| global.rebound_by_function);
        let items = self.call(sparse.as_ref().filter(|_| is_sound).unwrap_or(callee), arguments, budget)?;
        Ok(if is_sound { self.thinned(&items) } else { items })
    }

    /// Whether a loop has skipped items since [`Interpreter::call_sparsely`], and the items given are true ones.
    pub fn has_skipped(&self) -> bool {
        let sampler = self.sampler.borrow();
        sampler.has_skipped && !sampler.is_spoilt
    }

    /// Some of the items of an iterable of options.
    pub(super) fn thinned(&self, items: &Value) -> Value {
        match items {
            Value::Range(range) if let Some((first, step, length @ SHORT..)) = range.small() => {
                Value::Tuple(self.sampler.borrow_mut().draw(first, step, length))
            }
            Value::Generator(generator) if let Some(sparse) = generator.sparse(self) => sparse,
            _ => items.clone(),
        }
    }

    /// Makes a loop skip items if it can, and returns whether it does.
    pub(super) fn thin(&self, cursor: &mut Iter, turn: Option<&Turn>, registers: &[Value]) -> bool {
        let (Iter::Range { next, step, left }, Some(turn)) = (&*cursor, turn) else { return false };
        let mut sampler = self.sampler.borrow_mut();
        let is_fixed = |value: &Value| sampler.is_long(value) || is_immutable(value, true, &mut { LOOKED_INTO });
        let is_aimed = sampler.long.is_some() && !sampler.wanted.is_empty();
        let skips = (*left >= SHORT || is_aimed) && turn.reads.iter().all(|&slot| is_fixed(&registers[slot as usize]));
        if skips {
            *cursor = Iter::Tuple(sampler.draw(*next, *step, *left), 0);
        }
        skips
    }
}

impl Turn {
    pub(super) fn forget(&self, registers: &mut [Value]) {
        for &slot in &self.writes {
            match &mut registers[slot as usize] {
                Value::Cell(cell) => drop(cell.0.take()),
                register => *register = Value::Unbound,
            }
        }
    }
}
