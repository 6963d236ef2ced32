//! Sets and dicts, whose work is done by the runtime.

use grundy_script::ast::{Expr, ExprKind};

use super::memory::NO_ROOM;
use super::order::Effect;
use super::statements::Scope;
use super::types::{Container, Type, Wrapper};
use super::value::{Object, Val};
use super::{Lower, Step, address};
use crate::ir::{Atom, Helper, helper};
use crate::runtime::table::{self, Table};
use crate::runtime::{dict, set};

impl<'c> Lower<'c> {
    pub(super) fn new_table(&mut self, container: Container) -> Object {
        let cell = self.new_cell(if container.is_set() { "set" } else { "dict" });
        let header = self.call_helper(helper!(table::new(_)), &[self.context()], NO_ROOM);
        self.log(|| Effect::Born(header));
        Object { container, cell, header }
    }

    /// Something that must be a set or a dict.
    pub(super) fn table(&mut self, value: &Val) -> Step<Object> {
        match self.realize(value)? {
            Val::Wrapped(Wrapper::List | Wrapper::Entries(_), _) => self.needs_address(),
            Val::Object(mask) if mask.container.is_mask() => self.unmask(mask.cell),
            Val::Object(table) if !table.container.is_list() => Ok(table),
            _ => self.unsupported("a value that is only sometimes a set"),
        }
    }

    pub(super) fn set_display(&mut self, scope: &Scope<'_, 'c>, items: &[Expr]) -> Step {
        if let Some(cell) = self.mask_cell() {
            return self.build_mask(cell, |this, add| {
                items.iter().try_for_each(|item| match &item.kind {
                    ExprKind::Starred(more) => this.expr(scope, more).and_then(|more| this.iterate(&more, add)),
                    _ => this.expr(scope, item).and_then(|item| add(this, item)),
                })
            });
        }
        let set = self.new_table(Container::Set);
        if let Some(constant) = self.constants.set_of(items).filter(|_| items.len() > 2) {
            let constant = self.import(&constant)?;
            return self.call_prelude("add_all", &[Val::Object(set), constant]).map(|_| Val::Object(set));
        }
        for item in items {
            if let ExprKind::Starred(starred) = &item.kind {
                let more = self.expr(scope, starred)?;
                self.call_prelude("add_all", &[Val::Object(set), more])?;
            } else {
                let item = self.expr(scope, item)?;
                self.add_key(set, &item)?;
            }
        }
        Ok(Val::Object(set))
    }

    pub(super) fn dict_display(&mut self, scope: &Scope<'_, 'c>, pairs: &[(Option<Expr>, Expr)]) -> Step {
        let mut dict = None;
        for (key, value) in pairs {
            let (key, value) = (key.as_ref().map(|key| self.expr(scope, key)).transpose()?, self.expr(scope, value)?);
            let so_far = dict.take().unwrap_or_else(|| {
                // A dict that may become a position is held as a value, as that is.
                let has_fixed_keys = key.as_ref().map_or(self.entries(&value).is_some(), |key| key.text().is_some());
                let is_value =
                    has_fixed_keys && !self.request.interpreter.mold().is_plain() && !self.facts.types.plan.in_memory;
                if is_value {
                    self.dict_value(Vec::new(), Vec::new())
                } else {
                    Val::Object(self.new_table(Container::Dict))
                }
            });
            dict = Some(self.with_pairs(so_far, key.as_ref(), &value)?);
        }
        Ok(dict.unwrap_or_else(|| Val::Object(self.new_table(Container::Dict))))
    }

    /// A dict that is being written out, after one more `key: value`, or after `**value`.
    fn with_pairs(&mut self, dict: Val, key: Option<&Val>, value: &Val) -> Step {
        match (&dict, key) {
            (&Val::Object(table), Some(key)) => self.store_entry(table, key, value).map(|()| dict),
            (_, Some(key)) => self.with_entry(&dict, key, value),
            (_, None) if let Some((keys, values)) = self.entries(value) => {
                keys.iter().zip(&values).try_fold(dict, |dict, (key, value)| self.with_pairs(dict, Some(key), value))
            }
            _ if value.families().contains(&"dict") => {
                self.call_prelude("dict_update", &[dict.clone(), value.clone()]).map(|_| dict)
            }
            _ => self.unsupported("`**` on this value"),
        }
    }

    /// The layout of a key's type, and the address of its words.
    fn key_in_memory(&mut self, key: &Val, kind: &Type) -> Step<[Atom; 2]> {
        let layout = self.layout(kind);
        if !layout.is_hashable() {
            return self.unsupported(format_args!("this `{}` as a key", key.class()));
        }
        let words = self.words(key, kind);
        Ok([address(&layout), self.code.spill(&words)])
    }

    /// The layout by which the runtime knows a table: a set's is that of its items.
    fn table_layout(&mut self, table: Object) -> Atom {
        let whole = Type::Object(table.container, table.cell);
        address(&self.layout(&if table.container.is_set() { self.facts.types.content(table.cell) } else { whole }))
    }

    pub(super) fn add_key(&mut self, set: Object, key: &Val) -> Step<()> {
        self.log(|| Effect::Change(set.header));
        let kind = self.admit(set.cell, key)?;
        let [layout, words] = self.key_in_memory(key, &kind)?;
        self.call_helper(helper!(set::add(_, _, _, _)), &[self.context(), set.header, layout, words], NO_ROOM);
        Ok(())
    }

    pub(super) fn store_entry(&mut self, dict: Object, key: &Val, value: &Val) -> Step<()> {
        self.log(|| Effect::Change(dict.header));
        let (key_kind, value_kind) = self.admit(dict.cell, &Val::pair(key.clone(), value.clone()))?.pair();
        let ([_, words], layout) = (self.key_in_memory(key, &key_kind)?, self.table_layout(dict));
        let entry =
            self.call_helper(helper!(dict::insert(_, _, _, _)), &[self.context(), dict.header, layout, words], NO_ROOM);
        self.store(value, &value_kind, entry, Table::PREFIX + key_kind.width());
        Ok(())
    }

    /// The address of the entry for a key, or 0.
    pub(super) fn find_entry(&mut self, table: &Val, key: &Val) -> Step<Atom> {
        let key = &if key.is_packed() { self.realize(key)? } else { key.clone() };
        let (table, kind) = (self.table(table)?, self.type_of(key));
        let ([layout, words], own) = (self.key_in_memory(key, &kind)?, self.table_layout(table));
        let lookup =
            if table.container.is_set() { helper!(set::lookup(_, _, _, _)) } else { helper!(dict::lookup(_, _, _, _)) };
        Ok(self.code.call(lookup, &[table.header, own, layout, words]))
    }

    /// The value in an entry of a dict, or the item in an entry of a set.
    pub(super) fn entry_value(&mut self, table: &Val, entry: Atom) -> Step {
        let table = self.table(table)?;
        let content = self.facts.types.content(table.cell);
        match if table.container.is_set() { (Type::Never, content) } else { content.pair() } {
            (_, Type::Never) => self.give_up("a key is missing"),
            (key, value) => Ok(self.load(&value, entry, Table::PREFIX + key.width())),
        }
    }

    /// Calls a helper on a set that it changes, on other sets, and on a number.
    pub(super) fn change_set(&mut self, helper: Helper, target: &Val, others: &[Val], number: Atom) -> Step {
        let target = self.mutable(target)?;
        let mut arguments = vec![self.context(), target.header, self.table_layout(target), number];
        for other in others {
            // The runtime copies entries as they are, so all the sets get one type of item.
            let other = self.table(other)?;
            let content = self.facts.types.content(other.cell);
            let joined = self.facts.types.widen(target.cell, &content);
            self.facts.types.widen(other.cell, &joined);
            arguments.push(other.header);
        }
        Ok(Val::Int(self.call_helper(helper, &arguments, "a set is empty or too large, or is combined with itself")))
    }
}
