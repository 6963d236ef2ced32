//! Using the classes that a file defines: attributes, methods and instances.

use std::rc::Rc;

use smallvec::SmallVec;

use super::call::{Call, given};
use crate::ast::{CompareOp, Name};
use crate::fault::{Eval, Exception, Fault, fault};
use crate::spelling::suggestion;
use crate::value::{CallableKind, Class, Descriptor, DescriptorKind, Instance, Root, Tuple, Value};
use crate::vm::Arguments;
use crate::{Builtin, Interpreter};

fn descriptor(kind: DescriptorKind, function: &Value, setter: Option<&Value>) -> Value {
    Value::Descriptor(Rc::new(Descriptor {
        kind,
        function: function.clone(),
        setter: setter.cloned(),
        is_cached: false,
    }))
}

/// `functools.cached_property`.
pub(super) fn cached_property(function: Value) -> Value {
    Value::Descriptor(Rc::new(Descriptor { kind: DescriptorKind::Property, function, setter: None, is_cached: true }))
}

/// `property.setter(function)`.
pub(super) fn with_setter(property: &Descriptor, setter: &Value) -> Value {
    descriptor(property.kind, &property.function, Some(setter))
}

/// Whether an attribute of a class takes the instance as its first argument.
fn is_method(value: &Value) -> bool {
    use CallableKind::{Derived, Made, Wrapper};
    match value {
        Value::Callable(callable) => matches!(*callable.0, Wrapper(..) | Made(..) | Derived(..)),
        _ => matches!(value, Value::Function(_) | Value::Cached(_)),
    }
}

fn no_attribute(object: &Value, class: &Class, name: &str) -> Fault {
    if name.starts_with("__") {
        return Fault::unsupported(format!("`{name}` is not supported in rule files"));
    }
    let mut known: Vec<_> = class.lineage().flat_map(Class::attributes).collect();
    known.extend(if let Value::Instance(instance) = object { instance.attributes() } else { Vec::new() });
    let near = suggestion(name, known.iter().map(|attribute| &*attribute.0));
    fault!(AttributeError, "'{}' object has no attribute '{name}'{near}", class.name)
}

impl Interpreter {
    pub(super) fn class_builtin(&self, builtin: Builtin, call: Call) -> Eval {
        Ok(match (builtin, call.positional) {
            (Builtin::MakeClass, _) => self.class_statement(call)?,
            (Builtin::Attributes, [object]) => Value::Attributes(Rc::new(object.clone())),
            (Builtin::Staticmethod, _) => descriptor(DescriptorKind::Static, call.one()?, None),
            (Builtin::Classmethod, _) => descriptor(DescriptorKind::Class, call.one()?, None),
            (Builtin::Property, _) => {
                let ([getter], [setter]) = call.bind(["fget"], ["fset"])?;
                descriptor(DescriptorKind::Property, getter, given(setter))
            }
            (Builtin::Super, both @ [Value::Class(_), _]) => Value::Super(Tuple::of(both)),
            (Builtin::Setattr, [object, name, value]) => {
                self.set_attribute(object, name.to_str()?, value).map(|()| Value::None)?
            }
            (Builtin::Getattr, [object, name]) => self.attribute(object, &name.to_str()?.into())?,
            (Builtin::Getattr, [object, name, default]) => {
                self.attribute_if_any(object, name)?.unwrap_or(default.clone())
            }
            (Builtin::Hasattr, [object, name]) => self.attribute_if_any(object, name)?.is_some().into(),
            (Builtin::Issubclass, [class, base]) => self.is_subclass(class, base)?.into(),
            (Builtin::MatchArgument, [subject, class @ Value::Class(_), index]) => {
                let name = self.item(&self.attribute(class, &"__match_args__".into())?, index)?;
                self.attribute(subject, &name.to_str()?.into())?
            }
            _ => return Err(call.miscounted()),
        })
    }

    fn attribute_if_any(&self, object: &Value, name: &Value) -> Eval<Option<Value>> {
        match self.attribute(object, &name.to_str()?.into()) {
            Err(fault) if fault.exception().is_some_and(|raised| raised.class == Builtin::AttributeError) => Ok(None),
            found => found.map(Some),
        }
    }

    fn is_subclass(&self, class: &Value, base: &Value) -> Eval<bool> {
        Ok(match (class, base) {
            (Value::Class(class), Value::Class(base)) => class.derives_from(base),
            (Value::Builtin(_), Value::Class(_)) => false,
            _ => return Err(Fault::unsupported("`issubclass` is not supported with this base")),
        })
    }

    /// An attribute of a class, as `receiver` sees it. That is an instance of the class, or a class.
    fn bind(&self, attribute: Value, receiver: &Value) -> Eval {
        let class = receiver.own_class().cloned().map(Value::Class);
        Ok(match &attribute {
            Value::Descriptor(descriptor) => match (descriptor.kind, class) {
                (DescriptorKind::Static, _) => descriptor.function.clone(),
                (DescriptorKind::Class, class) => {
                    CallableKind::Bound(descriptor.function.clone(), class.unwrap_or(receiver.clone())).into()
                }
                (DescriptorKind::Property, Some(_)) => {
                    self.invoke(&descriptor.function, std::slice::from_ref(receiver))?
                }
                (DescriptorKind::Property, None) => attribute,
            },
            _ if class.is_some() && is_method(&attribute) => CallableKind::Bound(attribute, receiver.clone()).into(),
            _ => attribute,
        })
    }

    /// Calls an attribute of the receiver's class.
    pub(crate) fn call_bound(&self, attribute: &Value, receiver: &Value, arguments: Arguments) -> Eval {
        if is_method(attribute) {
            self.call_with_first(attribute, receiver, arguments)
        } else {
            self.invoke_with(&self.bind(attribute.clone(), receiver)?, arguments)
        }
    }

    pub(super) fn call_with_first(&self, function: &Value, first: &Value, arguments: Arguments) -> Eval {
        let positional: SmallVec<[_; 4]> = [first].into_iter().chain(arguments.positional).map(Value::copied).collect();
        self.invoke_with(function, Arguments { positional: &positional, ..arguments })
    }

    /// `receiver.name(...)`, if the receiver's class has such a method and the receiver doesn't hide it.
    #[inline]
    pub(super) fn call_own_method(&self, receiver: &Value, name: &str, arguments: Arguments) -> Option<Eval> {
        let method = receiver.own_class()?.look_up(name)?;
        let is_hidden = matches!(receiver, Value::Instance(instance) if instance.get(name).is_some());
        (!is_hidden).then(|| self.call_bound(&method, receiver, arguments))
    }

    /// An attribute of an instance of one of the file's classes, unless it is left to the tuple, int or str that it is.
    pub(super) fn own_attribute(&self, object: &Value, class: &Rc<Class>, name: &str) -> Eval<Option<Value>> {
        let own = match object {
            Value::Instance(instance) => instance.get(name),
            Value::Tuple(tuple) => {
                class.record().and_then(|record| record.index_of(name)).map(|at| tuple.items()[at].copied())
            }
            _ => None,
        };
        match object {
            _ if own.is_some() => Ok(own),
            _ if let Some(attribute) = class.look_up(name) => {
                let is_kept = matches!(&attribute, Value::Descriptor(property) if property.is_cached);
                let value = self.bind(attribute, object)?;
                if is_kept {
                    self.store_attribute(object, name, &value)?;
                }
                Ok(Some(value))
            }
            _ if name == "__class__" => Ok(Some(Value::Class(class.clone()))),
            Value::Instance(instance) if instance.primitive().is_none() => Err(no_attribute(object, class, name)),
            _ => Ok(None),
        }
    }

    pub(super) fn class_attribute(&self, object: &Value, class: &Class, name: &Name) -> Eval {
        Ok(match (&**name, class.record()) {
            _ if let Some(attribute) = class.look_up(name) => self.bind(attribute, object)?,
            ("__name__", _) => Value::from(&*class.name),
            ("__match_args__", Some(record)) => record.names(),
            ("_fields", Some(record)) if record.is_tuple => record.names(),
            ("_make", Some(record)) if record.is_tuple => CallableKind::Method(object.clone(), name.clone()).into(),
            ("__members__", _) if class.is_enum() => self.members_by_name(class)?,
            _ => return Err(no_attribute(object, class, name)),
        })
    }

    /// `super().name`.
    pub(super) fn inherited_attribute(&self, both: &Tuple, name: &Name) -> Eval {
        let [Value::Class(after), receiver] = both.items() else {
            unreachable!("`super` takes a class and a receiver")
        };
        let class = if let Value::Class(class) = receiver { class } else { receiver.own_class().unwrap_or(after) };
        let mut later = class.lineage().skip_while(|class| !std::ptr::eq(*class, &**after)).skip(1);
        match later.find_map(|class| class.namespace.get(name)) {
            Some(attribute) => self.bind(attribute, receiver),
            None if &**name == "__init__" => Ok(Value::Builtin(Builtin::Ignore)),
            None => Err(no_attribute(receiver, class, name)),
        }
    }

    pub(crate) fn set_attribute(&self, object: &Value, name: &str, value: &Value) -> Eval<()> {
        let Some(class) = object.own_class() else { return self.store_attribute(object, name, value) };
        let refusal = || fault!(AttributeError, "cannot assign to '{name}' of a '{}'", class.name);
        match class.look_up(name) {
            _ if class.record().is_some_and(|record| record.frozen) => Err(refusal()),
            Some(Value::Descriptor(property)) if property.kind == DescriptorKind::Property && !property.is_cached => {
                self.invoke(property.setter.as_ref().ok_or_else(refusal)?, &[object.clone(), value.clone()]).map(drop)
            }
            _ => self.store_attribute(object, name, value),
        }
    }

    /// `object.__setattr__(object, name, value)`.
    pub(super) fn store_attribute(&self, object: &Value, name: &str, value: &Value) -> Eval<()> {
        let namespace = match object {
            Value::Instance(instance) => &instance.namespace,
            Value::Class(class) => &class.namespace,
            _ => {
                let kind = object.type_name();
                return Err(Fault::unsupported(format!("assigning to an attribute of a {kind} is not supported")));
            }
        };
        self.changing(object);
        namespace.set(name, value.copied());
        Ok(())
    }

    pub(super) fn instantiate(&self, class: &Rc<Class>, arguments: Arguments) -> Eval {
        let call = Call::new(&class.name, arguments);
        match class.root {
            Root::Tuple => self.new_named_tuple(class, arguments),
            Root::Enum(..) => self.member_with_value(class, call.one()?),
            Root::Exception(base) => {
                Ok(Value::Exception(Exception::derived(base, Some(class.clone()), call.unnamed()?.to_vec())))
            }
            Root::Object => {
                let instance = Value::Instance(Instance::new(class.clone(), Vec::new()));
                match class.look_up("__init__") {
                    Some(method) => drop(self.call_bound(&method, &instance, arguments)?),
                    None => call.none()?,
                }
                Ok(instance)
            }
        }
    }

    /// `container[index]`, for an instance or a class.
    pub(crate) fn own_item(&self, container: &Value, index: &Value) -> Eval {
        match container {
            _ if let Some(item) = container.special("__getitem__", std::slice::from_ref(index)) => item,
            Value::Class(class) if class.is_enum() => self.item(&self.members_by_name(class)?, index),
            Value::Class(_) => Ok(container.clone()),
            Value::Instance(member) if let Some(primitive) = member.primitive() => self.item(primitive, index),
            _ => Err(fault!(TypeError, "'{}' object is not subscriptable", container.type_name())),
        }
    }

    /// Something of the library's that gives the items of an instance or a class.
    pub(crate) fn own_iterable(&self, iterable: &Value) -> Eval {
        let has = |value: &Value, name| value.own_class().is_some_and(|class| class.look_up(name).is_some());
        match (iterable.special("__iter__", &[]).transpose()?, iterable) {
            (Some(items @ (Value::Generator(_) | Value::Iterator(_))), _) => Ok(items),
            (Some(items), _) if has(&items, "__next__") => {
                Ok(until(Builtin::StopIteration, move |_| items.special("__next__", &[]).unwrap_or(Ok(Value::None))))
            }
            (Some(other), _) => Err(fault!(TypeError, "iter() returned non-iterator of type '{}'", other.type_name())),
            (None, Value::Class(class)) if class.is_enum() => Ok(Value::tuple_of(class.members())),
            (None, Value::Instance(member)) if let Some(primitive) = member.primitive() => Ok(primitive.clone()),
            (None, _) if has(iterable, "__getitem__") => {
                let (items, mut indices) = (iterable.clone(), 0_i64..);
                Ok(until(Builtin::IndexError, move |this| {
                    this.item(&items, &indices.next().unwrap_or_default().into())
                }))
            }
            (None, _) => Err(fault!(TypeError, "'{}' object is not iterable", iterable.type_name())),
        }
    }

    /// `left op right`, from the special method of `root` and from `==`.
    pub(super) fn derived_order(&self, op: CompareOp, root: CompareOp, [left, right]: &[Value; 2]) -> Eval {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let verdict = match left.special(root.special_names()[0], std::slice::from_ref(right)).transpose()? {
            None | Some(Value::Builtin(Builtin::NotImplemented)) => return Ok(Value::Builtin(Builtin::NotImplemented)),
            Some(verdict) => verdict.is_true(),
        };
        let unequal = if root.holds(Less) == verdict { Less } else { Greater };
        let may_be_equal = root.holds(Equal) == verdict && op.holds(Equal) != op.holds(unequal);
        Ok(op.holds(if may_be_equal && left.equals(right, &self.meter)? { Equal } else { unequal }).into())
    }
}

/// An iterator of what `next` gives, until it raises `end`.
fn until(end: Builtin, mut next: impl FnMut(&Interpreter) -> Eval + 'static) -> Value {
    Value::iterator(move |this| match next(this) {
        Err(fault) if fault.exception().is_some_and(|raised| raised.class == end) => Ok(None),
        item => item.map(Some),
    })
}
