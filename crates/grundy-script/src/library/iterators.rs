//! The builtin functions that make and advance iterators.

use super::call::Call;
use crate::ast::BinaryOp;
use crate::fault::{Eval, Fault, fault};
use crate::value::{Range, Value};
use crate::vm::Iter;
use crate::{Builtin, Interpreter};

impl Interpreter {
    pub(super) fn iterator_builtin(&self, builtin: Builtin, call: Call) -> Eval {
        Ok(match (builtin, call.positional) {
            (Builtin::Enumerate, _) => {
                let ([items], [start]) = call.bind(["iterable"], ["start"])?;
                let mut index =
                    start.map_or(Ok(Value::Int(0)), |start| start.to_big().map(|start| start.into_owned().into()))?;
                self.mapped(items, move |this, item| {
                    let after = this.binary(BinaryOp::Add, &index, &Value::Int(1))?;
                    Ok(Value::tuple([std::mem::replace(&mut index, after), item]))
                })?
            }
            (Builtin::Filter, _) => call.exactly().and_then(|[test, items]| self.filtered(test, items))?,
            (Builtin::Iter, [items]) => self.iterate(items)?.into_value(),
            (Builtin::Iter, [function, end]) => {
                let (function, end) = (function.clone(), end.clone());
                Value::iterator(move |this| {
                    let item = this.invoke(&function, &[])?;
                    Ok((!item.same_or_equal(&end, &this.meter)?).then_some(item))
                })
            }
            (Builtin::Map, [function, items]) => {
                let function = function.clone();
                self.mapped(items, move |this, item| this.invoke(&function, &[item]))?
            }
            (Builtin::Map, [function, several @ ..]) if !several.is_empty() => {
                self.invoke(&Value::Builtin(Builtin::Starmap), &[function.clone(), self.zip(several, false)?])?
            }
            (Builtin::Next, [items, default @ ..]) if default.len() < 2 => self.next(items, default.first())?,
            (Builtin::Reversed, [items]) => self.reversed(items)?,
            (Builtin::Zip, all) => self.zip(all, call.named(["strict"])?[0].is_some_and(Value::is_true))?,
            _ => return Err(call.miscounted()),
        })
    }

    pub(super) fn next(&self, items: &Value, default: Option<&Value>) -> Eval {
        let returned = || match items {
            Value::Generator(generator) => Some(generator.returned()).filter(|value| !value.is_none()),
            _ => None,
        };
        match (items.special("__next__", &[]), default) {
            (Some(Err(end)), Some(default)) if end.exception().is_some_and(|it| it.class == Builtin::StopIteration) => {
                return Ok(default.clone());
            }
            (Some(item), _) => return item,
            (None, _) => {}
        }
        if !matches!(items, Value::Generator(_) | Value::Iterator(_)) {
            return Err(fault!(TypeError, "'{}' object is not an iterator", items.type_name()));
        }
        let item = self.iterate(items)?.next(self)?.or_else(|| default.cloned());
        item.ok_or_else(|| Fault::with_arguments(Builtin::StopIteration, returned().into_iter().collect()))
    }

    fn zip(&self, iterables: &[Value], strict: bool) -> Eval {
        let mut all = self.iterate_each(iterables)?;
        Ok(Value::iterator(move |this| {
            let (count, mut row) = (all.len(), crate::value::TupleItems::new());
            for items in &mut all {
                let Some(item) = items.next(this)? else { break };
                row.push(item);
            }
            if row.len() == count {
                return Ok((count > 0).then(|| Value::Tuple(crate::value::Tuple::new(row))));
            }
            for items in all.iter_mut().skip(1).filter(|_| strict) {
                if !row.is_empty() || items.next(this)?.is_some() {
                    return Err(fault!(ValueError, "zip() arguments have different lengths"));
                }
            }
            Ok(None)
        }))
    }

    pub(super) fn iterate_each(&self, iterables: &[Value]) -> Eval<Vec<Iter>> {
        iterables.iter().map(|items| self.iterate(items)).collect()
    }

    fn reversed(&self, items: &Value) -> Eval {
        Ok(match items {
            _ if let Some(backwards) = items.special("__reversed__", &[]) => backwards?,
            Value::Class(class) if class.is_enum() => Value::iterator_over(class.members().into_iter().rev()),
            Value::Instance(_) => {
                let (indices, items) =
                    (self.invoke(&Value::Builtin(Builtin::Range), &[self.length_of(items)?])?, items.clone());
                self.mapped(&self.reversed(&indices)?, move |this, index| this.item(&items, &index))?
            }
            Value::Range(range) => {
                let backwards = Range::slice(range, [&Value::None, &Value::None, &Value::Int(-1)])?;
                self.iterate(&backwards)?.into_value()
            }
            Value::List(list) => {
                let (mut at, list) = (list.items().len(), list.clone());
                Value::iterator(move |_| {
                    let item = list.items().get(at.wrapping_sub(1)).cloned();
                    at = if item.is_some() { at - 1 } else { 0 };
                    Ok(item)
                })
            }
            _ if items.length().is_none() || matches!(items, Value::Set(_) | Value::Frozenset(_)) => {
                return Err(fault!(TypeError, "'{}' object is not reversible", items.type_name()));
            }
            _ => Value::iterator_over(self.collect(items)?.into_iter().rev()),
        })
    }
}
