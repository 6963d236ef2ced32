//! Values as positions: to and from [`Literal`] and packed keys. Lists become tuples, and sets frozensets.

use grundy_core::key::{Reader, Token, Writer};
use grundy_core::text::grouped;
use grundy_core::{Error, ErrorKind, Flow, Literal, Result};
use smallvec::SmallVec;

use super::{Set, Table, Value};

/// The most items in one position, counting those of nested collections.
const MAX_ITEMS: usize = 1 << 24;

/// Bounds a walk over a value that may contain itself, or the same large part many times.
struct Allowance {
    depth: usize,
    items: usize,
}

impl Allowance {
    #[inline]
    fn new() -> Self {
        Self { depth: Literal::MAX_DEPTH, items: MAX_ITEMS }
    }

    #[inline]
    fn inside<T>(&mut self, items: usize, walk: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == 0 || items > self.items {
            return Err(self.exceeded());
        }
        (self.depth, self.items) = (self.depth - 1, self.items - items);
        let result = walk(self);
        self.depth += 1;
        result
    }

    #[cold]
    fn exceeded(&self) -> Error {
        let (limit, unit) =
            if self.depth == 0 { (Literal::MAX_DEPTH, "levels of nesting") } else { (MAX_ITEMS, "items") };
        Error::new(ErrorKind::Limit, format!("a position is past the limit of {} {unit}", grouped(limit)))
            .with_note("the likely cause is a position that grows with every move, or one that contains itself")
    }
}

impl Value {
    /// The value as a position, which it must be fit to be.
    pub fn to_literal(&self) -> Result<Literal> {
        self.literal_within(&mut Allowance::new())
    }

    fn literal_within(&self, allowance: &mut Allowance) -> Result<Literal> {
        let mut all = |items: &[Self]| {
            allowance.inside(items.len(), |rest| items.iter().map(|item| item.literal_within(rest)).collect())
        };
        Ok(match self {
            Self::None => Literal::None,
            Self::Bool(value) => Literal::Bool(*value),
            Self::Int(value) => Literal::Int(*value),
            Self::Big(value) => {
                allowance.inside(value.bits() as usize / 64, |_| Ok(Literal::Big((**value).clone())))?
            }
            Self::Str(text) => allowance.inside(text.len() / 8, |_| Ok(text.as_str().into()))?,
            Self::Tuple(tuple) => Literal::Tuple(all(tuple.items())?),
            Self::List(list) => Literal::Tuple(all(&list.items())?),
            Self::Set(set) | Self::Frozenset(set) => Literal::set::<Literal>(all(&set.items())? as Vec<_>),
            _ => return Err(self.unfit()),
        })
    }

    #[cold]
    fn unfit(&self) -> Error {
        let advice = match self {
            Self::Float(_) => "`/` gives a float; `//` divides integers",
            Self::Sum(_) => "a Sum must be a whole option, or a part of another Sum",
            Self::Score(_) | Self::Win | Self::Draw => "it must be a whole option, not a part of one",
            Self::Generator(_) | Self::Iterator(_) | Self::Range(_) | Self::Deque(_) => {
                "use `tuple(...)` for one position, or `yield from` for many"
            }
            Self::Dict(_) => "use `tuple(sorted(d.items()))`",
            _ => "positions are built from ints, bools, None, strings, tuples, lists and sets",
        };
        Error::input(format!("a position can't hold a value of type '{}'", self.type_name())).with_note(advice)
    }

    /// Writes the value as a position, which it must be fit to be.
    #[inline]
    pub fn pack(&self, key: &mut Writer) -> Flow {
        self.pack_within(key, &mut Allowance::new())
    }

    #[inline]
    fn pack_within(&self, key: &mut Writer, allowance: &mut Allowance) -> Flow {
        let Self::Int(value) = self else { return self.pack_other(key, allowance) };
        key.int(*value);
        Ok(())
    }

    fn pack_other(&self, key: &mut Writer, allowance: &mut Allowance) -> Flow {
        let mut sequence = |items: &[Self]| {
            key.tuple(items.len());
            allowance.inside(items.len(), |rest| items.iter().try_for_each(|item| item.pack_within(key, rest)))
        };
        match self {
            Self::Tuple(tuple) => sequence(tuple.items()),
            Self::List(list) => sequence(&list.items()),
            Self::Set(set) | Self::Frozenset(set) if pack_simple_set(set, key) => {
                allowance.inside(set.table().len(), |_| Ok(()))
            }
            _ => self.literal_within(allowance).map(|literal| key.literal(&literal)),
        }
    }

    /// Reads the next value of a key.
    pub fn unpack(key: &mut Reader, interpreter: &crate::Interpreter) -> Result<Self> {
        if let Some(value) = key.int() {
            return Ok(Self::Int(value));
        }
        Ok(match key.token() {
            Token::None => Self::None,
            Token::Bool(value) => value.into(),
            Token::Int(value) => value.into(),
            Token::Big(value) => value.into(),
            Token::Str(text) => text.into(),
            Token::Tuple(length) => {
                let mut items = super::TupleItems::with_capacity(length);
                for _ in 0..length {
                    items.push(Self::unpack(key, interpreter)?);
                }
                Self::Tuple(super::Tuple::new(items))
            }
            Token::Set(length) => {
                let items = (0..length).map(|_| Self::unpack(key, interpreter)).collect::<Result<Vec<_>>>()?;
                interpreter.finish(Table::from_items(items, &interpreter.meter))?.into_value(true)
            }
        })
    }
}

/// Writes a set of ints or of pairs of ints, and nothing for any other. Returns whether it wrote.
fn pack_simple_set(set: &Set, key: &mut Writer) -> bool {
    let simple = |item: &Value| match item {
        Value::Int(value) => Some((false, *value, 0)),
        Value::Tuple(tuple) => match tuple.items() {
            [Value::Int(row), Value::Int(column)] => Some((true, *row, *column)),
            _ => None,
        },
        _ => None,
    };
    let Some(mut items) = set.table().iter().map(|(_, item)| simple(item)).collect::<Option<SmallVec<[_; 32]>>>()
    else {
        return false;
    };
    items.sort_unstable();
    key.set(items.len());
    for (is_pair, first, second) in items {
        if is_pair {
            key.tuple(2);
        }
        [first, second][..1 + usize::from(is_pair)].iter().for_each(|&value| key.int(value));
    }
    true
}
