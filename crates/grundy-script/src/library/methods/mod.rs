//! The methods of the builtin types.

mod dict;
mod number;
mod sequence;
mod set;
mod text;

use super::attribute::{field, missing};
use super::call::Call;
use crate::Interpreter;
use crate::ast::{BinaryOp, Name};
use crate::fault::Eval;
use crate::value::{CallableKind, DictKind, Value};
use crate::vm::Arguments;

/// The names of the value's methods, between spaces.
pub(super) fn names_for(receiver: &Value) -> &'static str {
    match receiver {
        Value::Bool(_) | Value::Int(_) | Value::Big(_) => "as_integer_ratio bit_count bit_length to_bytes",
        Value::Float(_) => "as_integer_ratio is_integer",
        Value::Fraction(_) => "as_integer_ratio limit_denominator",
        Value::Str(_) => text::NAMES,
        Value::Tuple(tuple) if tuple.is_named() => "count index _asdict _replace __getitem__ __contains__",
        Value::Tuple(_) | Value::Range(_) => "count index __getitem__ __contains__",
        Value::List(_) => {
            "append clear copy count extend index insert pop remove reverse sort __getitem__ __contains__"
        }
        Value::Bytes(_) => "append copy count decode extend find index pop reverse __getitem__ __contains__",
        Value::Deque(_) => {
            "append appendleft clear copy count extend extendleft index insert pop popleft remove reverse rotate"
        }
        Value::Set(_) | Value::Frozenset(_) => set::NAMES,
        Value::Dict(dict) if matches!(*dict.kind, DictKind::Counter) => dict::NAMES,
        Value::Dict(_) => dict::NAMES.trim_end_matches(" elements most_common subtract total"),
        Value::Keys(_) | Value::Items(_) => "isdisjoint",
        Value::Cached(_) => "cache_clear cache_info",
        Value::Generator(_) | Value::Iterator(_) => "__next__",
        Value::Callable(_) => "_make",
        _ => "",
    }
}

impl Interpreter {
    /// `receiver.name(...)`, for any receiver but a module.
    pub(crate) fn call_method(&self, receiver: &Value, name: &Name, arguments: Arguments) -> Eval {
        let call = Call::new(name, arguments);
        let result = match receiver {
            Value::Tuple(tuple) if tuple.is_named() && field(receiver, name).is_some() => None,
            Value::List(_) | Value::Tuple(_) | Value::Deque(_) | Value::Range(_) | Value::Bytes(_) => {
                self.sequence_method(receiver, call)?
            }
            Value::Str(text) => self.text_method(text, call)?,
            Value::Set(set) | Value::Frozenset(set) => self.set_method(receiver, set, call)?,
            Value::Dict(dict) => self.dict_method(dict, call)?,
            _ if receiver.is_number() => self.number_method(receiver, call)?,
            _ => None,
        };
        result.map_or_else(|| self.other_method(receiver, name, arguments), Ok)
    }

    fn other_method(&self, receiver: &Value, name: &Name, arguments: Arguments) -> Eval {
        let call = Call::new(name, arguments);
        match (receiver, call.name) {
            (Value::Instance(instance), _) => self.invoke_with(&self.instance_attribute(instance, name)?, arguments),
            _ if let Some(callee) = field(receiver, name) => self.invoke_with(&callee, arguments),
            (Value::Builtin(class), _) if class.is_class() => self.call_class_member(*class, name, arguments),
            (_, "__getitem__") => self.item(receiver, call.one()?),
            (_, "__contains__") => self.contains(receiver, call.one()?).map(Value::from),
            (Value::Int(_) | Value::Big(_), "__xor__") => self.binary(BinaryOp::Xor, receiver, call.one()?),
            (_, "__next__") => self.next(receiver, None),
            (
                Value::Set(_)
                | Value::List(_)
                | Value::Deque(_)
                | Value::Dict(_)
                | Value::Bytes(_)
                | Value::Frozenset(_),
                "copy",
            ) => call.none().and_then(|()| self.copy(receiver)),
            (Value::Keys(_) | Value::Items(_), "isdisjoint") => {
                self.is_disjoint(receiver, call.one()?).map(Value::from)
            }
            (Value::Cached(cached), "cache_info") => Ok(cached.info()),
            (Value::Cached(cached), "cache_clear") => {
                cached.results.take();
                cached.counts.take();
                Ok(Value::None)
            }
            (Value::Callable(class), "_make") if let CallableKind::NamedTuple(fields) = &*class.0 => {
                self.new_record(fields, self.collect(call.one()?)?.as_slice().into())
            }
            _ => Err(missing(receiver, name)),
        }
    }
}
