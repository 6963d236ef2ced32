//! The methods and operators of dicts and counters.

use std::rc::Rc;

use crate::ast::{BinaryOp, CompareOp};
use crate::fault::{Eval, Fault, fault};
use crate::library::call::{Call, given};
use crate::value::{CallableKind, Dict, DictKind, Entries, Value};
use crate::{Builtin, Interpreter};

/// Those of a `Counter` come last.
pub(super) const NAMES: &str = "clear copy get items keys move_to_end pop popitem setdefault update values \
    __getitem__ __contains__ elements most_common subtract total";

fn is_counter(dict: &Dict) -> bool {
    matches!(*dict.kind, DictKind::Counter)
}

impl Interpreter {
    pub(in crate::library) fn new_dict(&self, kind: DictKind, call: Call) -> Eval {
        let new = Entries::default().into_value(kind);
        if let Value::Dict(dict) = &new {
            self.absorb(dict, call, BinaryOp::Add)?;
        }
        Ok(new)
    }

    /// Takes in a call's one optional argument and its keywords. A counter combines counts by `op`.
    fn absorb(&self, dict: &Dict, call: Call, op: BinaryOp) -> Eval<()> {
        let put = |key: Value, value: Value| match is_counter(dict) {
            true => dict.insert(key.clone(), self.binary(op, &self.count_in(dict, &key)?, &value)?, &self.meter),
            false => dict.insert(key, value, &self.meter),
        };
        match call.positional {
            [] => {}
            [other] if !is_counter(dict) => self.update_dict(dict, other)?,
            [Value::None] => {}
            [other @ Value::Dict(_)] if dict.entries().len() == 0 && op == BinaryOp::Add => {
                self.update_dict(dict, other)?
            }
            [Value::Dict(other)] => other.items().into_iter().try_for_each(|(key, count)| put(key, count))?,
            [items] => self.each(items, |item| put(item, Value::Int(1)))?,
            _ => return Err(call.miscounted()),
        }
        call.keywords.iter().try_for_each(|(name, value)| put(Value::from(&**name), value.clone()))
    }

    /// Inserts the entries of a dict, or an iterable of pairs.
    pub(crate) fn update_dict(&self, dict: &Dict, other: &Value) -> Eval<()> {
        if let Value::Dict(other) = other {
            return other.items().into_iter().try_for_each(|(key, value)| dict.insert(key, value, &self.meter));
        }
        self.each(other, |item| {
            let mut pair = [Value::None, Value::None];
            self.unpack(&item, &mut pair)?;
            let [key, value] = pair;
            dict.insert(key, value, &self.meter)
        })
    }

    pub(super) fn dict_method(&self, dict: &Rc<Dict>, call: Call) -> Eval<Option<Value>> {
        let lookup = || call.bind(["key"], ["default"]).map(|([key], [default])| (key, default.cloned()));
        Ok(Some(match call.name {
            "get" => {
                lookup().and_then(|(key, default)| Ok(dict.get(key, &self.meter)?.or(default)))?.unwrap_or(Value::None)
            }
            "keys" => call.none().map(|()| Value::Keys(dict.clone()))?,
            "values" => call.none().map(|()| Value::Values(dict.clone()))?,
            "items" => call.none().map(|()| Value::Items(dict.clone()))?,
            "setdefault" => {
                let (key, default) = lookup()?;
                let value = dict.get(key, &self.meter)?.or(default).unwrap_or(Value::None);
                dict.insert(key.clone(), value.clone(), &self.meter).map(|()| value)?
            }
            "pop" => {
                let (key, default) = lookup()?;
                let removed = dict.entries_mut().remove(key, &self.meter)?;
                removed.map(|entry| entry.1).or(default).ok_or_else(|| Fault::missing_key(key))?
            }
            "popitem" => {
                let last = call.bind([], ["last"])?.1[0].is_none_or(Value::is_true);
                let (key, value) =
                    dict.entries_mut().pop(last).ok_or_else(|| fault!(KeyError, "popitem(): dictionary is empty"))?;
                Value::tuple([key, value])
            }
            "move_to_end" if matches!(*dict.kind, DictKind::Ordered) => {
                let (([key], [last]), mut entries) = (call.bind(["key"], ["last"])?, dict.entries_mut());
                let (key, value) = entries.remove(key, &self.meter)?.ok_or_else(|| Fault::missing_key(key))?;
                entries.insert(key, value, &self.meter)?;
                if last.is_some_and(|last| !last.is_true()) {
                    entries.rotate();
                }
                Value::None
            }
            "update" => self.absorb(dict, call, BinaryOp::Add).map(|()| Value::None)?,
            "clear" => call.none().map(|()| *dict.entries_mut() = Entries::default()).map(|()| Value::None)?,
            _ if is_counter(dict) => return self.counter_method(dict, call),
            _ => return Ok(None),
        }))
    }

    fn counter_method(&self, dict: &Rc<Dict>, call: Call) -> Eval<Option<Value>> {
        Ok(Some(match call.name {
            "subtract" => self.absorb(dict, call, BinaryOp::Subtract).map(|()| Value::None)?,
            "total" => self.sum(&Value::Int(0), &Value::Values(dict.clone()))?,
            "elements" => {
                let runs = self.invoke(
                    &Value::Builtin(Builtin::Starmap),
                    &[Value::Builtin(Builtin::Repeat), Value::Items(dict.clone())],
                )?;
                self.invoke(&Value::Builtin(Builtin::ChainFromIterable), &[runs])?
            }
            "most_common" => {
                let limit = given(call.bind([], ["n"])?.1[0]).map_or(Ok(usize::MAX), Value::to_count)?;
                let mut pairs = self.collect(&Value::Items(dict.clone()))?;
                self.sort(&mut pairs, Some(&CallableKind::ItemGetter(vec![Value::Int(1)]).into()), true)?;
                pairs.truncate(limit);
                Value::list(pairs)
            }
            _ => return Ok(None),
        }))
    }

    pub(crate) fn count_in(&self, counter: &Dict, key: &Value) -> Eval {
        Ok(counter.get(key, &self.meter)?.unwrap_or(Value::Int(0)))
    }

    /// `left op right`, or `None` if these dicts lack the operator.
    pub(crate) fn combine_dicts(&self, op: BinaryOp, left: &Rc<Dict>, right: &Rc<Dict>) -> Eval<Option<Value>> {
        let counts = is_counter(left) && is_counter(right);
        if !counts && op != BinaryOp::Or {
            return Ok(None);
        }
        let kind = [left, right].into_iter().find(|dict| !dict.is_plain() && is_counter(dict) == counts);
        let result = left.entries().clone().into_value(kind.map_or(DictKind::Plain, |dict| (*dict.kind).clone()));
        self.update(op, &result, &Value::Dict(right.clone())).map(Some)
    }

    /// `counter op= other`, which keeps only positive counts.
    pub(crate) fn update_counter(&self, op: BinaryOp, counter: &Dict, other: &Dict) -> Eval<()> {
        for (key, _) in if op == BinaryOp::And { counter.items() } else { other.items() } {
            let (own, count) = (self.count_in(counter, &key)?, self.count_in(other, &key)?);
            let new = match op {
                BinaryOp::And | BinaryOp::Or => {
                    let beats = if op == BinaryOp::And { CompareOp::Less } else { CompareOp::Greater };
                    if self.meter.nested(|| self.compare(beats, &count, &own))? { count } else { own }
                }
                _ => self.meter.nested(|| self.binary(op, &own, &count))?,
            };
            counter.insert(key, new, &self.meter)?;
        }
        for (key, count) in counter.items() {
            if !self.less(&Value::Int(0), &count)? {
                counter.entries_mut().remove(&key, &self.meter)?;
            }
        }
        Ok(())
    }
}
