//! Making and using the classes that a file defines.

use std::rc::Rc;

use super::call::Call;
use crate::fault::{Eval, Fault, fault};
use crate::value::{CallableKind, Instance, Value};
use crate::vm::Arguments;
use crate::{Builtin, Interpreter};

impl Interpreter {
    pub(super) fn class_builtin(&self, builtin: Builtin, call: Call) -> Eval {
        match (builtin, call.positional) {
            (Builtin::MakeClass, [title]) => {
                Ok(Value::Instance(Instance::new(title.to_str()?.into(), None, call.keywords.to_vec())))
            }
            (Builtin::Attributes, [Value::Instance(instance)]) => Ok(Value::Attributes(instance.clone())),
            (Builtin::Attributes, [other]) => Err(Fault::unsupported(format!(
                "assigning to an attribute of a {} is not supported",
                other.type_name()
            ))),
            // Only functions are bound to an instance, so any other wrapping keeps one from being bound.
            _ => Ok(CallableKind::Partial(call.one()?.clone(), Vec::new(), Vec::new()).into()),
        }
    }

    pub(crate) fn instance_attribute(&self, instance: &Rc<Instance>, name: &str) -> Eval {
        let inherited = || match instance.class.as_ref()?.get(name)? {
            method if is_method(&method) => {
                Some(CallableKind::Partial(method, vec![Value::Instance(instance.clone())], Vec::new()).into())
            }
            other => Some(other),
        };
        instance.get(name).or_else(inherited).ok_or_else(|| match name.starts_with("__") {
            true => Fault::unsupported(format!("`{name}` is not supported in rule files")),
            false => fault!(AttributeError, "'{}' object has no attribute '{name}'", instance.title),
        })
    }

    pub(super) fn instantiate(&self, class: &Rc<Instance>, arguments: Arguments) -> Eval {
        let instance = Instance::new(class.title.clone(), Some(class.clone()), Vec::new());
        match class.get("__init__") {
            Some(_) => drop(self.invoke_with(&self.instance_attribute(&instance, "__init__")?, arguments)?),
            None => Call::new(&class.title, arguments).none()?,
        }
        Ok(Value::Instance(instance))
    }
}

fn is_method(value: &Value) -> bool {
    match value {
        Value::Callable(callable) => matches!(*callable.0, CallableKind::Wrapper(..)),
        _ => matches!(value, Value::Function(_) | Value::Cached(_)),
    }
}
