//! Running the [sparse form](crate::compile::sparse) of a function, to draw a few of very many options.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use grundy_core::{Budget, Result};

use super::{Code, Iter, Op, Register};
use crate::fault::Eval;
use crate::value::{Function, Tuple, Value};
use crate::{Interpreter, compile};

/// A loop over at most this many items skips none.
const SHORT: u64 = 24;
/// How many items a longer loop takes.
const DRAWS: usize = 8;

/// How many items a loop over a collection takes by clues.
const TELLING: usize = 3;

/// How many values within a variable are looked at, to see whether it can change.
const LOOKED_INTO: u32 = 500;

/// The variables that one turn of a loop uses.
#[derive(Default)]
pub(crate) struct Turn {
    /// Those that it only reads.
    pub reads: Vec<Register>,
    pub writes: Vec<Register>,
}

/// Which items the loops of a sparse run take.
#[derive(Clone, Copy)]
pub enum Picks<'a> {
    /// Long ranges take a few at random, by this seed.
    Random(u64),
    /// Long ranges take these.
    Wanted(&'a [i64]),
    /// Every loop takes those that hold these numbers, or lie at these places; the first number counts most.
    /// Loops skip even if what they read might change, so the items are true only if no turn changes it.
    Clues(&'a [i64]),
}

/// How loops choose their items.
pub(crate) struct Sampler {
    random: Rng,
    /// Items to take in place of random ones.
    wanted: Vec<i64>,
    /// Whether those are [`Picks::Clues`].
    are_clues: bool,
    has_skipped: bool,
    /// Whether something that was taken for a tuple or a frozenset may have changed.
    is_spoilt: bool,
}

impl Sampler {
    pub fn new() -> RefCell<Self> {
        RefCell::new(Self {
            random: Rng::with_seed(0),
            wanted: Vec::new(),
            are_clues: false,
            has_skipped: false,
            is_spoilt: false,
        })
    }

    pub fn spoil(&mut self) {
        self.is_spoilt = true;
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
    /// Calls a function for an iterable of some of its items. If going through it fails, those seen may be false.
    pub fn call_sparsely(&self, callee: &Value, arguments: &[Value], picks: Picks, budget: &Budget) -> Result<Value> {
        let (seed, wanted) = match picks {
            Picks::Random(seed) => (seed, Vec::new()),
            Picks::Wanted(numbers) | Picks::Clues(numbers) => (0, numbers.to_vec()),
        };
        let (random, are_clues) = (Rng::with_seed(seed), matches!(picks, Picks::Clues(_)));
        self.sampler.replace(Sampler { random, wanted, are_clues, has_skipped: false, is_spoilt: false });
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
    pub(super) fn thin(&self, cursor: &mut Iter, turn: Option<&Turn>, registers: &[Value]) -> Eval<bool> {
        let (Some(turn), are_clues) = (turn, self.sampler.borrow().are_clues) else { return Ok(false) };
        let is_fixed = |&slot: &Register| is_immutable(&registers[slot as usize], true, &mut { LOOKED_INTO });
        let items = match *cursor {
            Iter::Range { next, step, left } if are_clues || left >= SHORT && turn.reads.iter().all(is_fixed) => {
                self.sampler.borrow_mut().draw(next, step, left)
            }
            _ if are_clues => self.most_telling(cursor)?,
            _ => return Ok(false),
        };
        *cursor = Iter::Tuple(items, 0);
        Ok(true)
    }

    /// The items that agree best with the clues, the best first.
    fn most_telling(&self, cursor: &mut Iter) -> Eval<Rc<Tuple>> {
        let (clues, mut best, mut place) = (self.sampler.borrow().wanted.clone(), Vec::new(), 0);
        while let Some(item) = cursor.next(self)? {
            let agrees = |&clue: &i64| u64::from(clue == place || holds(&item, clue, 2));
            let score = clues.iter().fold(0_u64, |score, clue| score.saturating_mul(2) | agrees(clue));
            best.insert(best.partition_point(|&(other, _)| other >= score), (score, item));
            best.truncate(TELLING);
            place += 1;
        }
        self.sampler.borrow_mut().has_skipped = true;
        Ok(Tuple::new(best.into_iter().map(|(_, item)| item).collect()))
    }
}

/// Whether a value is `number`, or holds it among the first items of tuples or lists nested at most `depth` deep.
fn holds(value: &Value, number: i64, depth: u32) -> bool {
    let among = |items: &[Value]| depth > 0 && items.iter().take(TELLING).any(|item| holds(item, number, depth - 1));
    match value {
        Value::Int(own) => *own == number,
        Value::Tuple(tuple) => among(tuple.items()),
        Value::List(list) => among(&list.items()),
        _ => false,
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
