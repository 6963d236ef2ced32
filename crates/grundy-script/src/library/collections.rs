//! `collections` and `copy`.

use std::rc::Rc;

use hashbrown::HashMap;

use super::call::{Call, given};
use crate::ast::Name;
use crate::fault::{Eval, Fault, fault};
use crate::value::{CallableKind, DictKind, Entries, Fields, Instance, Tuple, Value};
use crate::vm::Arguments;
use crate::{Builtin, Interpreter};

impl Interpreter {
    pub(super) fn collections(&self, builtin: Builtin, call: Call) -> Eval {
        match builtin {
            Builtin::Counter => self.new_dict(DictKind::Counter, call),
            Builtin::OrderedDict => self.new_dict(DictKind::Ordered, call),
            Builtin::Defaultdict => match call.positional.split_first().unwrap_or((&Value::None, &[])) {
                (factory, positional) if factory.is_none() || factory.is_callable() => {
                    self.new_dict(DictKind::Default(factory.clone()), Call { positional, ..call })
                }
                _ => Err(fault!(TypeError, "first argument must be callable or None")),
            },
            Builtin::Deque => {
                let [items, limit] = call.bind([], ["iterable", "maxlen"])?.1;
                let limit = given(limit).map(Value::to_int).transpose()?.map(usize::try_from).transpose();
                let deque = Value::deque(
                    Default::default(),
                    limit.map_err(|_| fault!(ValueError, "maxlen must be non-negative"))?,
                );
                items.map_or(Ok(deque.clone()), |items| self.update(crate::ast::BinaryOp::Add, &deque, items))
            }
            Builtin::Namedtuple => self.record_class(call),
            Builtin::Copy => self.copy(call.one()?),
            _ => self.deep_copy(call.one()?, &mut HashMap::new()),
        }
    }

    fn record_class(&self, call: Call) -> Eval {
        let ([class, names], [defaults]) = call.bind(["typename", "field_names"], ["defaults"])?;
        let names: Vec<Name> = match names {
            Value::Str(names) => names.as_str().replace(',', " ").split_whitespace().map(Name::from).collect(),
            _ => self.collect(names)?.iter().map(|name| name.to_str().map(Name::from)).collect::<Eval<_>>()?,
        };
        let defaults = given(defaults).map_or(Ok(Vec::new()), |defaults| self.collect(defaults))?;
        if names.iter().collect::<hashbrown::HashSet<_>>().len() < names.len() || defaults.len() > names.len() {
            return Err(fault!(ValueError, "a namedtuple needs distinct fields, and no more defaults than fields"));
        }
        Ok(CallableKind::NamedTuple(Rc::new(Fields {
            class: class.to_str()?.into(),
            names,
            defaults: defaults.into(),
        }))
        .into())
    }

    pub(super) fn new_record(&self, fields: &Rc<Fields>, arguments: Arguments) -> Eval {
        let (call, count) = (Call::new(&fields.class, arguments), fields.names.len());
        let mut items: Vec<_> = call.positional.iter().cloned().map(Some).collect();
        if items.len() > count {
            return Err(call.miscounted());
        }
        items.resize(count, None);
        for (name, value) in call.keywords {
            match fields.names.iter().position(|own| own == name) {
                Some(at) if items[at].replace(value.clone()).is_none() => {}
                _ => return Err(fault!(TypeError, "{}() got an unexpected keyword argument '{name}'", call.name)),
            }
        }
        let complete = |(at, item): (usize, Option<Value>)| {
            let default = || fields.defaults.get((at + fields.defaults.len()).checked_sub(count)?).cloned();
            item.or_else(default)
                .ok_or_else(|| fault!(TypeError, "{}() missing required argument '{}'", call.name, fields.names[at]))
        };
        Ok(Value::Tuple(Tuple::with_fields(
            items.into_iter().enumerate().map(complete).collect::<Eval<_>>()?,
            Some(fields.clone()),
        )))
    }

    /// `copy.copy`.
    pub(super) fn copy(&self, value: &Value) -> Eval {
        self.meter.fits_values(value.length().unwrap_or(0))?;
        Ok(match value {
            Value::List(list) => Value::list(list.items().clone()),
            Value::Deque(deque) => Value::deque(deque.items.borrow().clone(), deque.limit),
            Value::Bytes(bytes) => Value::bytes(bytes.to_vec(), bytes.is_mutable()),
            Value::Set(set) => set.table().copy(&self.meter)?.into_value(false),
            Value::Dict(dict) => dict.entries().clone().into_value((*dict.kind).clone()),
            Value::Instance(own) if own.class.is_some() => {
                Value::Instance(Instance::new(own.title.clone(), own.class.clone(), own.attributes()))
            }
            Value::Generator(_) | Value::Iterator(_) => {
                return Err(Fault::unsupported("copying an iterator is not supported"));
            }
            _ => value.clone(),
        })
    }

    /// `copies` holds the copy of each collection seen, by the address of the original.
    fn deep_copy(&self, value: &Value, copies: &mut HashMap<usize, Value>) -> Eval {
        let Some(address) = value.address() else { return Ok(value.clone()) };
        if let Some(copy) = copies.get(&address) {
            return Ok(copy.clone());
        }
        let inner = |item: &Value, copies: &mut _| self.meter.nested(|| self.deep_copy(item, copies));
        let all =
            |copies: &mut _| self.collect(value)?.iter().map(|item| inner(item, copies)).collect::<Eval<Vec<_>>>();
        let copy = match value {
            Value::Tuple(tuple) => Value::Tuple(Tuple::with_fields(all(copies)?.into(), tuple.fields.clone())),
            Value::Set(_) => self.to_table(&Value::list(all(copies)?))?.into_value(false),
            Value::Dict(dict) => Entries::default().into_value((*dict.kind).clone()),
            _ => self.copy(value)?,
        };
        copies.insert(address, copy.clone());
        match (&copy, value) {
            (Value::List(list), _) => drop(list.0.replace(all(copies)?)),
            (Value::Deque(deque), _) => drop(deque.items.replace(all(copies)?.into())),
            (Value::Instance(new), _) if new.class.is_some() => {
                new.attributes()
                    .iter()
                    .try_for_each(|(name, item)| inner(item, copies).map(|item| new.set(name, item)))?;
            }
            (Value::Dict(new), Value::Dict(old)) => {
                old.items()
                    .into_iter()
                    .try_for_each(|(key, item)| new.insert(key, inner(&item, copies)?, &self.meter))?;
            }
            _ => {}
        }
        Ok(copy)
    }
}
