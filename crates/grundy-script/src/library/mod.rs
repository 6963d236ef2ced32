//! Python's builtins, methods and standard library, and the module `grundy`.

mod attribute;
mod builtins;
mod call;
mod classes;
mod collections;
mod combinatorics;
mod definition;
mod enums;
mod format;
mod functools;
mod games;
mod instances;
mod iterators;
mod itertools;
mod math;
mod methods;
mod operator;
mod re;
mod records;
mod shared;
mod template;

use call::Call;
pub(crate) use methods::changes_receiver;
pub use shared::SHARED_LIBRARY;
pub(crate) use shared::is_shared;

use crate::fault::{Eval, Exception};
use crate::value::Value;
use crate::vm::Arguments;
use crate::{Builtin, Interpreter, Module};

impl Interpreter {
    pub(crate) fn call_builtin(&self, builtin: Builtin, arguments: Arguments) -> Eval {
        match (builtin, arguments.positional) {
            _ if !arguments.keywords.is_empty() => {}
            (Builtin::Len, [items]) if let Some(length) = items.length() => return Ok(length.into()),
            (Builtin::Min, [Value::Int(a), Value::Int(b)]) => return Ok(Value::Int(*a.min(b))),
            (Builtin::Max, [Value::Int(a), Value::Int(b)]) => return Ok(Value::Int(*a.max(b))),
            (Builtin::GrundySum, parts) => return Ok(Value::Sum(crate::value::Tuple::of(parts))),
            _ => {}
        }
        self.meter.nested(|| self.call_by_module(builtin, Call::new(builtin.name(), arguments)))
    }

    fn call_by_module(&self, builtin: Builtin, call: Call) -> Eval {
        match builtin.module() {
            Module::Builtins if builtin.exception_base().is_some() => {
                Ok(Value::Exception(Exception::new(builtin, call.unnamed()?.to_vec())))
            }
            Module::Builtins if builtin.is_class() => self.construct(builtin, call),
            Module::Bisect
            | Module::Functools
            | Module::Heapq
            | Module::Itertools
            | Module::Math
            | Module::Operator
                if let Some(result) =
                    self.call_shared(builtin, Arguments { positional: call.positional, keywords: call.keywords }) =>
            {
                result
            }
            Module::Grundy => self.grundy(builtin, call),
            Module::Math => self.math(builtin, call),
            Module::Itertools => self.itertools(builtin, call),
            Module::Functools => self.functools(builtin, call),
            Module::Collections | Module::Copy => self.collections(builtin, call),
            Module::Heapq => self.merge(call),
            Module::Operator => operator::operator(builtin, call),
            Module::Dataclasses => self.dataclasses(builtin, call),
            Module::Enum => self.enums(builtin, call),
            Module::Re => self.re(builtin, call),
            Module::Typing => self.typing(builtin, call),
            Module::Fractions => self.fraction(call),
            _ => self.builtin(builtin, call),
        }
    }
}
