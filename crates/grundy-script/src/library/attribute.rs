//! `object.name`, and calling what it gives.

use grundy_core::text::shortened;

use super::call::Call;
use super::methods::names_for;
use crate::ast::Name;
use crate::fault::{Eval, Fault, fault};
use crate::spelling::suggestion;
use crate::value::{CallableKind, DescriptorKind, DictKind, Entries, Tuple, Value};
use crate::vm::Arguments;
use crate::{Builtin, Interpreter};

/// The error for an attribute that is missing. CPython may have it, so only that of `None` can be caught.
pub(super) fn missing(object: &Value, name: &str) -> Fault {
    if object.is_none() {
        return fault!(AttributeError, "'NoneType' object has no attribute '{name}'");
    }
    let mut near = suggestion(name, names_for(object).split_whitespace());
    if near.is_empty() && object.serves_both() {
        near += "; for an input to arrive as an instance, annotate the parameter with its class, or add a `start`";
    }
    Fault::unsupported(format!(
        "`{}.{}` does not exist, or is not supported in rule files{near}",
        object.type_name(),
        shortened(name, 80)
    ))
}

/// An attribute that is data.
pub(super) fn field(object: &Value, name: &str) -> Option<Value> {
    let among = |names: &[&str], items: &[Value]| Some(items[names.iter().position(|own| *own == name)?].clone());
    match (object, name) {
        (Value::Tuple(tuple), "_fields") => Some(tuple.class()?.record()?.names()),
        (Value::Tuple(tuple), _) => Some(tuple.items()[tuple.class()?.record()?.index_of(name)?].clone()),
        (Value::Field(field), "name") => Some(Value::from(&*field.name)),
        (Value::Pattern(pattern), "pattern") => Some(pattern.text.as_str().into()),
        (Value::Match(found), "string") => Some(found.subject.clone()),
        (Value::Range(range), _) => {
            among(&["start", "stop", "step"], &[&range.start, &range.stop, &range.step].map(Value::clone))
        }
        (Value::Slice(bounds), _) => among(&["start", "stop", "step"], bounds.items()),
        (Value::Score(parts), _) => among(&["points", "option"], parts.items()),
        (Value::Sum(parts), "parts") => Some(Value::Tuple(parts.clone())),
        (Value::Float(_), "numerator" | "denominator") => None,
        (_, "numerator") => object.as_ratio().map(|ratio| ratio.0.into()),
        (_, "denominator") => object.as_ratio().map(|ratio| ratio.1.into()),
        (Value::Deque(deque), "maxlen") => Some(deque.limit.map_or(Value::None, Value::from)),
        (Value::Dict(dict), "default_factory") if let DictKind::Default(factory) = &*dict.kind => Some(factory.clone()),
        (Value::Exception(exception), "args") => Some(Value::Tuple(Tuple::of(&exception.arguments))),
        (Value::Exception(exception), "value") if exception.class == Builtin::StopIteration => {
            Some(exception.arguments.first().cloned().unwrap_or(Value::None))
        }
        (Value::Function(function), "__name__") => Some(Value::from(&*function.definition().name)),
        (Value::Builtin(builtin), "__name__") => Some(builtin.name().trim_matches(['<', '>']).into()),
        (Value::Builtin(Builtin::Chain), "from_iterable") => Some(Value::Builtin(Builtin::ChainFromIterable)),
        (Value::Cached(cached), "__wrapped__") => Some(cached.function().clone()),
        (Value::Cached(cached), "__name__") if let function @ Value::Function(_) = cached.function() => {
            field(function, name)
        }
        _ => None,
    }
}

impl Interpreter {
    pub(crate) fn attribute(&self, object: &Value, name: &Name) -> Eval {
        match object {
            Value::Module(module) => {
                module.member(name).map(|member| (&member).into()).ok_or_else(|| Fault::unsupported(module.lacks(name)))
            }
            _ if let Some(class) = object.own_class()
                && let Some(value) = self.own_attribute(object, class, name)? =>
            {
                Ok(value)
            }
            Value::Instance(_) => self.attribute(object.primitive(), name),
            Value::Class(class) => self.class_attribute(object, class, name),
            Value::Super(both) => self.inherited_attribute(both, name),
            _ if let Some(value) = field(object, name) => Ok(value),
            Value::Builtin(class) if class.is_class() => Ok(CallableKind::ClassMember(*class, name.clone()).into()),
            _ if names_for(object).split_whitespace().any(|own| own == &**name) => {
                Ok(CallableKind::Method(object.clone(), name.clone()).into())
            }
            _ => Err(missing(object, name)),
        }
    }

    /// Calls anything but a function or a builtin.
    pub(crate) fn call_wrapper(&self, callee: &Value, arguments: Arguments) -> Eval {
        let call = Call::new("function", arguments);
        let kind = match callee {
            Value::Cached(cached) => return self.call_cached(callee, cached, arguments),
            Value::Callable(callable) => &*callable.0,
            Value::Class(class) => return self.instantiate(class, arguments),
            Value::Descriptor(it) if it.kind == DescriptorKind::Static => {
                return self.invoke_with(&it.function, arguments);
            }
            _ if let Some(result) = self.call_own_method(callee, "__call__", arguments) => return result,
            Value::Hint(_) => return Ok(Value::Hint(crate::Hint::Other)),
            _ => &CallableKind::Freed,
        };
        let one_or_all =
            |mut picked: Vec<Value>| if picked.len() == 1 { picked.remove(0) } else { Value::tuple_of(picked) };
        match kind {
            CallableKind::Method(receiver, name) => self.call_method(receiver, name, arguments),
            CallableKind::ClassMember(class, name) => self.call_class_member(*class, name, arguments),
            CallableKind::Partial(function, first, named) => {
                let kept = named.iter().filter(|(name, _)| arguments.keywords.iter().all(|other| other.0 != *name));
                let keywords: Vec<_> = kept.chain(arguments.keywords).cloned().collect();
                self.invoke_with(
                    function,
                    Arguments { positional: &[first, arguments.positional].concat(), keywords: &keywords },
                )
            }
            CallableKind::Wrapper(function, _) => self.invoke_with(function, arguments),
            CallableKind::ItemGetter(keys) => {
                keys.iter().map(|key| self.item(call.one()?, key)).collect::<Eval<_>>().map(one_or_all)
            }
            CallableKind::AttributeGetter(names) => {
                names.iter().map(|name| self.attribute(call.one()?, name)).collect::<Eval<_>>().map(one_or_all)
            }
            CallableKind::Bound(function, receiver) => self.call_with_first(function, receiver, arguments),
            CallableKind::Made(record, name) => self.made_method(record, name, arguments),
            CallableKind::Derived(op, root) => self.derived_order(*op, *root, call.exactly()?),
            CallableKind::KeyMaker(comparison) => {
                Ok(Value::SortKey(Tuple::of(&[comparison.clone(), call.one()?.clone()])))
            }
            CallableKind::CacheMaker(limit, typed) => Ok(super::functools::cached(call.one()?, *limit, *typed)),
            CallableKind::Freed => Err(fault!(TypeError, "'{}' object is not callable", callee.type_name())),
        }
    }

    /// `class.name(...)`.
    pub(super) fn call_class_member(&self, class: Builtin, name: &Name, arguments: Arguments) -> Eval {
        let call = Call::new(name, arguments);
        match (class, &**name, arguments.positional) {
            (Builtin::Dict | Builtin::OrderedDict, "fromkeys", _) => {
                let ([keys], [value]) = call.bind(["iterable"], ["value"])?;
                let mut entries = Entries::default();
                self.each(keys, |key| entries.insert(key, value.cloned().unwrap_or(Value::None), &self.meter))?;
                Ok(entries.into_value(if class == Builtin::Dict { DictKind::Plain } else { DictKind::Ordered }))
            }
            (Builtin::Object, "__setattr__", [object, name, value]) => {
                self.store_attribute(object, name.to_str()?, value).map(|()| Value::None)
            }
            (Builtin::Object, _, _) => {
                Err(Fault::unsupported(format!("`object.{name}` is not supported in rule files")))
            }
            (Builtin::Str, "maketrans", _) => self.translation_table(call),
            (Builtin::Int, "from_bytes", _) => self.int_from_bytes(call),
            (_, _, [receiver, positional @ ..]) if self.is_instance(receiver, &Value::Builtin(class))? => {
                self.meter.nested(|| self.call_method(receiver, name, Arguments { positional, ..arguments }))
            }
            _ => Err(fault!(TypeError, "`{0}.{name}` needs a {0} as its first argument", class.name())),
        }
    }
}
