//! The classes that a file defines, and their instances.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Nested, Value};
use crate::ast::Name;

/// A class, or an instance of one.
pub struct Instance {
    /// The name of the class.
    pub(crate) title: Name,
    /// An instance's class.
    pub(crate) class: Option<Rc<Instance>>,
    attributes: Nested<RefCell<Vec<(Name, Value)>>>,
}

impl Instance {
    pub(crate) fn new(title: Name, class: Option<Rc<Self>>, attributes: Vec<(Name, Value)>) -> Rc<Self> {
        Rc::new(Self { title, class, attributes: RefCell::new(attributes).into() })
    }

    /// Its own attribute, not its class's. Of two with one name, the later counts.
    pub(crate) fn get(&self, name: &str) -> Option<Value> {
        self.attributes.borrow().iter().rfind(|own| *own.0 == *name).map(|own| own.1.copied())
    }

    pub(crate) fn set(&self, name: &str, value: Value) {
        let mut attributes = self.attributes.borrow_mut();
        match attributes.iter_mut().rfind(|own| *own.0 == *name) {
            Some(own) => own.1.assign(value),
            None => attributes.push((name.into(), value)),
        }
    }

    pub(crate) fn attributes(&self) -> Vec<(Name, Value)> {
        self.attributes.borrow().clone()
    }
}
