//! Python's values.

mod compare;
mod dict;
mod function;
pub mod hash;
mod instance;
mod position;
mod range;
mod release;
mod set;
mod show;

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::Zero;
use smallvec::SmallVec;

pub use dict::Dict;
pub(crate) use dict::{DictKind, Entries};
pub use function::{Cached, Callable, Function, SharedCell};
pub(crate) use function::{CallableKind, Fields};
pub use instance::Instance;
pub use range::Range;
pub(crate) use release::Nested;
pub(crate) use set::Table;
pub use set::{Place, Set, probes};
pub(crate) use show::float_text;

use crate::ast::Constant;
use crate::fault::{Eval, Exception, fault};
use crate::ops::Fraction;
use crate::vm::{Generator, SharedIter};
use crate::{Builtin, Hint, Module};

/// A Python value. Clones share whatever is on the heap, as Python's references do.
#[derive(Clone, Default)]
#[repr(u64)]
#[non_exhaustive]
pub enum Value {
    /// What a variable holds before it is assigned. No program sees it.
    #[default]
    Unbound,
    /// `None`.
    None,
    /// A bool.
    Bool(bool),
    /// An integer that fits 64 bits.
    Int(i64),
    /// A float.
    Float(f64),
    /// A function or type of the library.
    Builtin(Builtin),
    /// A module.
    Module(Module),
    /// Something that only serves annotations.
    Hint(Hint),
    /// `grundy.WIN`.
    Win,
    /// `grundy.DRAW`.
    Draw,
    /// An integer that does not fit 64 bits.
    Big(Rc<BigInt>),
    /// A `Fraction`.
    Fraction(Rc<Fraction>),
    /// A string.
    Str(Rc<Text>),
    /// A `bytes` or a `bytearray`.
    Bytes(Rc<Bytes>),
    /// A tuple or a namedtuple.
    Tuple(Rc<Tuple>),
    /// A list.
    List(Rc<List>),
    /// A `deque`.
    Deque(Rc<Deque>),
    /// A set.
    Set(Rc<Set>),
    /// A frozenset.
    Frozenset(Rc<Set>),
    /// A dict, or one of its kin in `collections`.
    Dict(Rc<Dict>),
    /// `dict.keys()`.
    Keys(Rc<Dict>),
    /// `dict.values()`.
    Values(Rc<Dict>),
    /// `dict.items()`.
    Items(Rc<Dict>),
    /// A range.
    Range(Rc<Range>),
    /// A slice: its start, stop and step.
    Slice(Rc<Tuple>),
    /// `grundy.Sum`: its parts.
    Sum(Rc<Tuple>),
    /// `grundy.Score`: the points and the option.
    Score(Rc<Tuple>),
    /// A `def` or a `lambda`.
    Function(Rc<Function>),
    /// A function wrapped by `cache` or `lru_cache`.
    Cached(Rc<Cached>),
    /// Anything else that can be called.
    Callable(Rc<Callable>),
    /// What `cmp_to_key` sorts by: the comparison and the item.
    SortKey(Rc<Tuple>),
    /// A generator.
    Generator(Rc<Generator>),
    /// Any other iterator.
    Iterator(Rc<SharedIter>),
    /// An exception.
    Exception(Rc<Exception>),
    /// A class that the file defines, or an instance of one.
    Instance(Rc<Instance>),
    /// The attributes of an instance as items, which is how they are assigned. No program sees it.
    Attributes(Rc<Instance>),
    /// `object()`.
    Object(Rc<()>),
    /// A variable that functions share. No program sees it.
    Cell(Rc<SharedCell>),
}

/// A string.
pub struct Text {
    text: Box<str>,
    /// Its length in characters.
    length: usize,
}

impl Text {
    /// The characters.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn len(&self) -> usize {
        self.length
    }

    pub(crate) fn is_ascii(&self) -> bool {
        self.length == self.text.len()
    }

    /// The characters from `start` to `stop`, which must be in order and in range.
    pub(crate) fn between(&self, start: usize, stop: usize) -> &str {
        let offset = |at| self.text.char_indices().nth(at).map_or(self.text.len(), |found| found.0);
        if self.is_ascii() { &self.text[start..stop] } else { &self.text[offset(start)..offset(stop)] }
    }
}

/// A `bytes` or a `bytearray`.
pub struct Bytes {
    pub(crate) data: RefCell<Vec<u8>>,
    mutable: bool,
}

impl Bytes {
    /// A copy of the bytes.
    pub fn to_vec(&self) -> Vec<u8> {
        self.data.borrow().clone()
    }

    /// Whether it is a `bytearray`.
    pub fn is_mutable(&self) -> bool {
        self.mutable
    }
}

pub(crate) type TupleItems = SmallVec<[Value; 3]>;

/// A tuple.
pub struct Tuple {
    items: Nested<TupleItems>,
    /// Its hash, or -1 until that is known.
    hash: Cell<i64>,
    pub(crate) fields: Option<Rc<Fields>>,
}

impl Tuple {
    #[inline]
    pub(crate) fn new(items: TupleItems) -> Rc<Self> {
        Self::with_fields(items, None)
    }

    #[inline]
    pub(crate) fn with_fields(items: TupleItems, fields: Option<Rc<Fields>>) -> Rc<Self> {
        Rc::new(Self { items: items.into(), hash: Cell::new(-1), fields })
    }

    #[inline]
    pub(crate) fn of(items: &[Value]) -> Rc<Self> {
        Self::new(items.iter().cloned().collect())
    }

    /// The items.
    #[inline]
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    /// Whether it is a namedtuple.
    pub fn is_named(&self) -> bool {
        self.fields.is_some()
    }
}

/// A list.
pub struct List(pub(crate) Nested<RefCell<Vec<Value>>>);

impl List {
    /// The items. The interpreter must not run while they are borrowed.
    #[inline]
    pub fn items(&self) -> Ref<'_, Vec<Value>> {
        self.0.borrow()
    }
}

/// A `collections.deque`.
pub struct Deque {
    pub(crate) items: Nested<RefCell<VecDeque<Value>>>,
    pub(crate) limit: Option<usize>,
}

impl Value {
    /// A tuple of the items.
    #[inline]
    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(Tuple::new(items.into_iter().collect()))
    }

    /// A list of the items.
    pub fn list(items: Vec<Self>) -> Self {
        Self::List(Rc::new(List(RefCell::new(items).into())))
    }

    pub(crate) fn tuple_of(items: Vec<Self>) -> Self {
        Self::Tuple(Tuple::new(items.into()))
    }

    pub(crate) fn bytes(data: Vec<u8>, mutable: bool) -> Self {
        Self::Bytes(Rc::new(Bytes { data: data.into(), mutable }))
    }

    pub(crate) fn deque(items: VecDeque<Self>, limit: Option<usize>) -> Self {
        Self::Deque(Rc::new(Deque { items: RefCell::new(items).into(), limit }))
    }

    /// Whether it owns nothing on the heap.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        use Value::*;
        matches!(self, Unbound | None | Bool(_) | Int(_) | Float(_) | Builtin(_) | Module(_) | Hint(_) | Win | Draw)
    }

    /// A clone, made without a call for the commonest values.
    #[inline(always)]
    pub(crate) fn copied(&self) -> Self {
        if let Self::Int(value) = self { Self::Int(*value) } else { self.clone() }
    }

    /// An assignment, made without a call unless there is something to free.
    #[inline(always)]
    pub(crate) fn assign(&mut self, value: Self) {
        if self.is_plain() { std::mem::forget(std::mem::replace(self, value)) } else { *self = value }
    }

    /// Whether it counts as true.
    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::Bool(value) => *value,
            Self::Int(value) => *value != 0,
            _ => self.is_true_slowly(),
        }
    }

    fn is_true_slowly(&self) -> bool {
        match self {
            Self::None => false,
            Self::Float(value) => *value != 0.0,
            Self::Fraction(value) => !value.numerator.is_zero(),
            Self::Range(range) => range.length().is_true(),
            _ => self.length() != Some(0),
        }
    }

    /// The number of items in a collection other than a range.
    #[inline]
    pub fn length(&self) -> Option<usize> {
        Some(match self {
            Self::Tuple(tuple) => tuple.items().len(),
            Self::List(list) => list.items().len(),
            Self::Str(text) => text.len(),
            Self::Bytes(bytes) => bytes.data.borrow().len(),
            Self::Deque(deque) => deque.items.borrow().len(),
            Self::Set(set) | Self::Frozenset(set) => set.table().len(),
            Self::Dict(dict) | Self::Keys(dict) | Self::Values(dict) | Self::Items(dict) => dict.entries().len(),
            _ => return None,
        })
    }

    /// The integer, if this is a bool or an int that fits 64 bits.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Bool(value) => Some((*value).into()),
            _ => None,
        }
    }

    /// The integer, if this is a bool or an int.
    pub fn as_big(&self) -> Option<Cow<'_, BigInt>> {
        match self {
            Self::Big(value) => Some(Cow::Borrowed(value)),
            _ => self.as_int().map(|value| Cow::Owned(value.into())),
        }
    }

    pub(crate) fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Bool(_) | Self::Big(_))
    }

    pub(crate) fn is_number(&self) -> bool {
        self.is_integer() || matches!(self, Self::Float(_) | Self::Fraction(_))
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// The integer, or Python's complaint.
    pub(crate) fn to_big(&self) -> Eval<Cow<'_, BigInt>> {
        self.as_big().ok_or_else(|| {
            let hint = if matches!(self, Self::Float(_)) { "; `/` gives a float, and `//` an integer" } else { "" };
            fault!(TypeError, "'{}' object cannot be interpreted as an integer{hint}", self.type_name())
        })
    }

    /// The integer, which must fit 64 bits.
    #[inline]
    pub(crate) fn to_int(&self) -> Eval<i64> {
        self.as_int().ok_or_else(|| self.to_big().err().unwrap_or_else(|| fault!(OverflowError, "integer too large")))
    }

    /// The integer, or the nearest one that fits 64 bits.
    pub(crate) fn to_clamped(&self) -> Eval<i64> {
        match self {
            Self::Big(value) => Ok(if **value < BigInt::ZERO { i64::MIN } else { i64::MAX }),
            _ => self.to_int(),
        }
    }

    /// The integer as a count, where anything negative is 0.
    pub(crate) fn to_count(&self) -> Eval<usize> {
        Ok(usize::try_from(self.to_int()?).unwrap_or(0))
    }

    pub(crate) fn to_str(&self) -> Eval<&str> {
        match self {
            Self::Str(text) => Ok(text.as_str()),
            _ => Err(fault!(TypeError, "expected a str, not {}", self.type_name())),
        }
    }

    /// Its class, if that has a name in the library.
    pub(crate) fn class(&self) -> Option<Builtin> {
        Some(match self {
            Self::None => Builtin::NoneType,
            Self::Bool(_) => Builtin::Bool,
            Self::Int(_) | Self::Big(_) => Builtin::Int,
            Self::Float(_) => Builtin::Float,
            Self::Fraction(_) => Builtin::Fraction,
            Self::Str(_) => Builtin::Str,
            Self::Bytes(bytes) if bytes.mutable => Builtin::Bytearray,
            Self::Bytes(_) => Builtin::Bytes,
            Self::Tuple(_) => Builtin::Tuple,
            Self::List(_) => Builtin::List,
            Self::Deque(_) => Builtin::Deque,
            Self::Set(_) => Builtin::Set,
            Self::Frozenset(_) => Builtin::Frozenset,
            Self::Dict(dict) => dict.class(),
            Self::Range(_) => Builtin::Range,
            Self::Slice(_) => Builtin::Slice,
            Self::Sum(_) => Builtin::GrundySum,
            Self::Score(_) => Builtin::Score,
            Self::Exception(exception) => exception.class,
            Self::Object(_) => Builtin::Object,
            _ => return None,
        })
    }

    /// The name of its type, for messages.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Module(_) => "module",
            Self::Hint(_) => "type",
            Self::Win => "WIN",
            Self::Draw => "DRAW",
            Self::Keys(_) => "dict_keys",
            Self::Values(_) => "dict_values",
            Self::Items(_) => "dict_items",
            Self::SortKey(_) => "KeyWrapper",
            Self::Generator(_) => "generator",
            Self::Iterator(_) => "iterator",
            Self::Instance(_) => "object",
            _ => self.class().map_or("function", |class| class.name().trim_matches(['<', '>'])),
        }
    }

    /// Whether it can be called.
    pub fn is_callable(&self) -> bool {
        matches!(self, Self::Builtin(_) | Self::Function(_) | Self::Cached(_) | Self::Callable(_))
            || matches!(self, Self::Instance(instance) if instance.class.is_none())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

macro_rules! from_wide_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline]
            fn from(value: $integer) -> Self {
                i64::try_from(value).map_or_else(|_| Self::Big(Rc::new(value.into())), Self::Int)
            }
        }
    )*};
}
from_wide_integers!(usize, u64, i128);

impl From<BigInt> for Value {
    fn from(value: BigInt) -> Self {
        i64::try_from(&value).map_or_else(|_| Self::Big(Rc::new(value)), Self::Int)
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        let length = if text.is_ascii() { text.len() } else { text.chars().count() };
        Self::Str(Rc::new(Text { text: text.into(), length }))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        thread_local! {
            static LETTERS: [Value; 128] = std::array::from_fn(|code| char::from(code as u8).to_string().into());
        }
        match text.as_bytes() {
            &[code] => LETTERS.with(|letters| letters[usize::from(code)].clone()),
            _ => text.to_owned().into(),
        }
    }
}

impl From<char> for Value {
    fn from(letter: char) -> Self {
        Self::from(&*letter.encode_utf8(&mut [0; 4]))
    }
}

impl From<&Constant> for Value {
    fn from(constant: &Constant) -> Self {
        match constant {
            Constant::None => Self::None,
            Constant::Bool(value) => Self::Bool(*value),
            Constant::Int(value) => Self::Int(*value),
            Constant::Big(value) => value.clone().into(),
            Constant::Float(value) => Self::Float(*value),
            Constant::Str(text) => Self::from(&**text),
            Constant::Bytes(data) => Self::bytes(data.to_vec(), false),
            Constant::Builtin(builtin) => Self::Builtin(*builtin),
            Constant::Module(module) => Self::Module(*module),
            Constant::Hint(hint) => Self::Hint(*hint),
            Constant::Win => Self::Win,
            Constant::Draw => Self::Draw,
        }
    }
}
