//! Lists, dicts and instances that are held as values, without an address.
//!
//! A list that is made from a tuple in registers is that tuple, marked as a list, and a dict with fixed keys is the tuple of
//! its values. Such a value can be changed only through the one variable that owns it: the variable that it was assigned to
//! when it was fresh, and that has since been read only for its items. A change then gives the variable a new value.
//! After any other change, the [plan](super::plan) puts all lists and dicts in memory.

use grundy_script::Builtin;
use grundy_script::ast::{BinaryOp, CompareOp, Constant, Expr, ExprKind, Variable};

use super::shapes::Shape;
use super::statements::Scope;
use super::types::{Container, Wrapper};
use super::value::{Slot, Static, Val};
use super::{Dead, Lower, Step, digest};
use crate::ir::Atom;

/// What an item or an attribute is assigned in.
pub struct Holder {
    value: Val,
    /// The variable that owns it.
    owner: Option<Slot>,
    is_attribute: bool,
}

impl Val {
    /// The tuple that a list is held as; or the string, if it is a list of letters.
    pub fn listed(&self) -> Option<&Self> {
        if let Self::Wrapped(Wrapper::List, items) = self { Some(items) } else { None }
    }

    /// The tuple that a list is held as, or else the value itself.
    pub fn as_tuple(&self) -> &Self {
        self.listed().filter(|items| items.class() == "tuple").unwrap_or(self)
    }

    /// Whether it is a tuple of ints in registers.
    fn is_flat(&self) -> bool {
        matches!(self, Self::Packed(_))
            || matches!(self, Self::Tuple(items) if items.iter().all(|item| matches!(item, Self::Int(_))))
    }

    fn is_in_registers(&self) -> bool {
        matches!(self, Self::Tuple(_) | Self::Packed(_)) && !self.has_static()
    }
}

impl<'c> Lower<'c> {
    pub(super) fn needs_address<T>(&mut self) -> Step<T> {
        self.facts.types.stop_values();
        Err(Dead)
    }

    /// Notes that the expression being lowered has made this value, so that nothing else holds it.
    pub(super) fn fresh(&mut self, value: Val) -> Val {
        self.newest = Some((digest((self.trail.path, self.trail.span)), value.clone()));
        value
    }

    pub(super) fn list_value(&mut self, items: Val) -> Val {
        self.fresh(Val::Wrapped(Wrapper::List, items.into()))
    }

    /// The value of an expression, marked as owned if it is fresh.
    pub(super) fn owned_if_fresh(&mut self, scope: &Scope<'_, 'c>, expr: &Expr) -> Step {
        self.newest = None;
        let (value, site) = (self.expr(scope, expr)?, digest((self.trail.path, expr.span)));
        let is_fresh = self.newest.take().is_some_and(|newest| newest.0 == site && newest.1.same(&value));
        Ok(if is_fresh { Val::Wrapped(Wrapper::Owned, value.into()) } else { value })
    }

    /// The slot and the value of a variable that owns it.
    fn owner(&mut self, scope: &Scope<'_, 'c>, expr: &Expr) -> Option<(Slot, Val)> {
        let ExprKind::Variable(Variable::Local(number)) = expr.kind else { return None };
        let slot = scope.slots[number as usize];
        let Val::Wrapped(Wrapper::Owned, value) = self.env.get(&slot)? else { return None };
        Some((slot, (**value).clone()))
    }

    /// The value of an expression that is only looked into, which leaves it with its owner.
    pub(super) fn lent(&mut self, scope: &Scope<'_, 'c>, expr: &Expr) -> Step {
        match self.owner(scope, expr) {
            Some((_, value)) if !self.is_own(&value) && !matches!(value, Val::Union(..)) => Ok(value),
            _ => self.expr(scope, expr),
        }
    }

    /// A field of an instance that a variable owns.
    pub(super) fn lent_field(&mut self, scope: &Scope<'_, 'c>, object: &Expr, name: &str) -> Option<Step> {
        let (_, instance) = self.owner(scope, object)?;
        self.field(&instance, name)
    }

    pub(super) fn holder(&mut self, scope: &Scope<'_, 'c>, container: &Expr) -> Step<Holder> {
        let (object, is_attribute) = match &container.kind {
            ExprKind::Call { callee, arguments, .. }
                if matches!(callee.kind, ExprKind::Constant(Constant::Builtin(Builtin::Attributes))) =>
            {
                (&arguments[0], true)
            }
            _ => (container, false),
        };
        // A function that doesn't declare the variable could change it in the middle of an expression.
        Ok(match self.owner(scope, object).filter(|(slot, _)| *slot >= scope.first_own) {
            Some((slot, value)) => Holder { value, owner: Some(slot), is_attribute },
            None => Holder { value: self.expr(scope, object)?, owner: None, is_attribute },
        })
    }

    /// The slot of the variable that still owns the value.
    fn present_owner(&self, holder: &Holder) -> Option<Slot> {
        let owned = Val::Wrapped(Wrapper::Owned, holder.value.clone().into());
        holder.owner.filter(|slot| self.env.get(slot).is_some_and(|now| now.same(&owned)))
    }

    fn give(&mut self, owner: Slot, value: Val) {
        self.env.insert(owner, Val::Wrapped(Wrapper::Owned, value.into()));
    }

    pub(super) fn read_in(&mut self, holder: &Holder, index: &Val) -> Step {
        match index.text().filter(|_| holder.is_attribute) {
            Some(name) if let Some(field) = self.field(&holder.value, name) => field,
            Some(_) => self.unsupported("updating this attribute"),
            None if holder.owner.is_some() && self.is_own(&holder.value) => self.unsupported("updating this item"),
            None => self.get_item(&holder.value, index),
        }
    }

    pub(super) fn write_in(&mut self, holder: &Holder, index: &Val, value: &Val) -> Step<()> {
        let (old, owner) = (&holder.value, self.present_owner(holder));
        let new = match (index.text().filter(|_| holder.is_attribute), old) {
            (Some(name), Val::Static(Static::Unfinished(slot))) => {
                let so_far = self.env.get(slot).cloned().unwrap_or(Val::Unbound);
                return self.with_attribute(&so_far, name, value).map(|more| drop(self.env.insert(*slot, more)));
            }
            (Some(name), _) if owner.is_some() => self.with_attribute(old, name, value)?,
            (Some(_), _) => return self.unsupported("changing an instance that other variables may hold"),
            _ if owner.is_none() || value.has_static() => return self.set_item(old, index, value),
            (_, Val::Wrapped(Wrapper::Entries(_), _)) => self.with_entry(old, index, value)?,
            (_, Val::Wrapped(Wrapper::List, items)) if items.is_in_registers() => {
                Val::Wrapped(Wrapper::List, self.with_item(items, index, value)?.into())
            }
            _ => return self.set_item(old, index, value),
        };
        owner.into_iter().for_each(|owner| self.give(owner, new.clone()));
        Ok(())
    }

    fn with_item(&mut self, items: &Val, index: &Val, value: &Val) -> Step {
        if items.class() == "tuple" {
            return self.replaced(items, index, value);
        }
        if value.class() != "str" || self.length(value)? != Atom::ONE {
            return self.needs_address();
        }
        self.call_prelude("with_letter", &[items.clone(), index.clone(), value.clone()])
    }

    /// A statement such as `items.sort()`, on a list that a variable owns.
    pub(super) fn change_owned(&mut self, scope: &Scope<'_, 'c>, statement: &Expr) -> Option<Step<()>> {
        let ExprKind::Call { callee, arguments, keywords } = &statement.kind else { return None };
        let ExprKind::Attribute { object, name } = &callee.kind else { return None };
        let (owner, list) = self.owner(scope, object).filter(|(slot, _)| *slot >= scope.first_own)?;
        let items = list.listed().filter(|items| items.is_in_registers() && items.class() == "tuple")?.clone();
        let function = match (&**name, arguments.len(), keywords.len()) {
            ("sort", 0, 0) => "in_order",
            ("append", 1, 0) => "with_last",
            ("pop", 0 | 1, 0) => "without",
            _ => return None,
        };
        Some(self.tuple_display(scope, arguments).and_then(|arguments| {
            let holder = Holder { value: list, owner: Some(owner), is_attribute: false };
            let (Val::Tuple(arguments), Some(_)) = (arguments, self.present_owner(&holder)) else {
                return self.needs_address();
            };
            if arguments.iter().any(Val::has_static) {
                return self.needs_address();
            }
            let new = self.call_prelude(function, &[&[items], &*arguments].concat())?;
            self.give(owner, Val::Wrapped(Wrapper::List, new.into()));
            Ok(())
        }))
    }

    /// A call of `list`, `dict` or `copy` in the rules, if it gives a value without an address.
    pub(super) fn copy_as_value(&mut self, callee: &Val, arguments: &Val) -> Option<Step> {
        let (Val::Tuple(arguments), builtin) = (arguments, callee.builtin()?) else { return None };
        let [source] = &**arguments else { return None };
        Some(Ok(match (builtin, source) {
            (Builtin::Copy | Builtin::Deepcopy, Val::Wrapped(Wrapper::Instance(_), _)) => {
                return self.copy_instance(source, builtin == Builtin::Deepcopy);
            }
            (Builtin::List | Builtin::Copy, Val::Wrapped(Wrapper::List, _))
            | (Builtin::Dict | Builtin::Copy, Val::Wrapped(Wrapper::Entries(_), _)) => self.fresh(source.clone()),
            (Builtin::Deepcopy, _) if source.listed().is_some_and(Val::is_flat) => self.fresh(source.clone()),
            (Builtin::List, _) if source.is_in_registers() && !self.facts.types.plan.in_memory => {
                self.list_value(source.clone())
            }
            _ => return None,
        }))
    }

    /// A method of a list or a dict that is held as a value, if it has a quick form.
    pub(super) fn value_method(&mut self, receiver: &Val, name: &str, arguments: &Val) -> Option<Step> {
        let Val::Tuple(arguments) = arguments else { return None };
        if let ("join", Some(""), [letters]) = (name, receiver.text(), &**arguments) {
            return letters.listed().filter(|text| text.class() == "str").cloned().map(Ok);
        }
        if let ("copy", [], Val::Wrapped(Wrapper::List | Wrapper::Entries(_), _)) = (name, &**arguments, receiver) {
            return Some(Ok(self.fresh(receiver.clone())));
        }
        let (keys, values) = self.entries(receiver)?;
        let items = match (name, &**arguments) {
            ("keys", []) => keys,
            ("values", []) => values,
            ("items", []) => keys.into_iter().zip(values).map(|(key, value)| Val::pair(key, value)).collect(),
            ("get", [key]) => {
                return Some(self.choose_entry(&keys, key, &|_, at| Ok(at.map_or(Val::None, |at| values[at].clone()))));
            }
            ("get", [key, default]) => {
                return Some(self.choose_entry(&keys, key, &|_, at| Ok(at.map_or(default, |at| &values[at]).clone())));
            }
            _ => return Some(self.needs_address()),
        };
        Some(self.call_prelude("builtins_iter", &[Val::Tuple(items.into())]))
    }

    /// What is yielded. A list that is written out there needs no address, as it is most likely a position.
    pub(super) fn yielded(&mut self, scope: &Scope<'_, 'c>, expr: &Expr) -> Step {
        if !matches!(&expr.kind, ExprKind::List(items) if !items.is_empty()) || self.facts.types.plan.in_memory {
            return self.expr(scope, expr);
        }
        let items = self.only_read(scope, expr)?;
        if items.is_flat() {
            return Ok(self.list_value(items));
        }
        self.at(expr.span, scope.in_prelude, |this| this.list_of(Container::List, &items))
    }

    /// `left + right`, where a list that is written out needs no address if the other has none.
    pub(super) fn add_lists(&mut self, scope: &Scope<'_, 'c>, left: &Expr, right: &Expr) -> Step {
        let is_display = |expr: &Expr| matches!(expr.kind, ExprKind::List(_));
        let mut operand = |expr| if is_display(expr) { self.only_read(scope, expr) } else { self.expr(scope, expr) };
        let mut both = [operand(left)?, operand(right)?];
        let is_value = both.iter().any(|one| one.listed().is_some()) && !both.iter().any(Val::has_static);
        for (value, expr) in both.iter_mut().zip([left, right]).filter(|(_, expr)| is_display(expr)) {
            *value = if is_value {
                self.list_value(value.clone())
            } else {
                self.at(expr.span, scope.in_prelude, |this| this.list_of(Container::List, value))?
            };
        }
        self.binary(BinaryOp::Add, &both[0], &both[1])
    }

    /// The keys and the values of a dict that is held as a value.
    pub(super) fn entries(&self, dict: &Val) -> Option<(Vec<Val>, Vec<Val>)> {
        let Val::Wrapped(Wrapper::Entries(number), values) = dict else { return None };
        let Val::Tuple(values) = &**values else { return None };
        let keys = self.facts.types.shape(*number).names.iter().map(|name| Val::Const((&**name).into()));
        Some((keys.collect(), values.to_vec()))
    }

    /// What `then` gives for the index of a key, if it is among `keys`.
    pub(super) fn choose_entry(
        &mut self,
        keys: &[Val],
        key: &Val,
        then: &dyn Fn(&mut Self, Option<usize>) -> Step,
    ) -> Step {
        let Some((last, earlier)) = keys.split_last() else { return then(self, None) };
        if key.class() != "str" {
            return self.needs_address();
        }
        let is_it = self.compare(CompareOp::Equal, key, last)?;
        self.branch(is_it, |this| then(this, Some(earlier.len())), |this| this.choose_entry(earlier, key, then))
    }

    pub(super) fn dict_value(&mut self, names: Vec<grundy_script::ast::Name>, values: Vec<Val>) -> Val {
        let dict = self.shaped(Shape { class: None, names, is_unique: false }, Val::Tuple(values.into()));
        self.fresh(dict)
    }

    /// A dict that is held as a value, with one key assigned.
    pub(super) fn with_entry(&mut self, dict: &Val, key: &Val, value: &Val) -> Step {
        let Some((keys, values)) = self.entries(dict).filter(|_| !value.has_static()) else {
            return self.needs_address();
        };
        self.choose_entry(&keys, key, &|this, at| {
            let mut names: Vec<_> = keys.iter().filter_map(Val::text).map(Into::into).collect();
            let mut values = values.clone();
            match (at, key.text()) {
                (Some(at), _) => values[at] = value.clone(),
                (None, Some(name)) => {
                    names.push(name.into());
                    values.push(value.clone());
                }
                (None, None) => return this.unsupported("adding a key that isn't written out to a dict in a position"),
            }
            Ok(this.dict_value(names, values))
        })
    }
}
