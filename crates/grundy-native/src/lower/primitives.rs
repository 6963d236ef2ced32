//! What the prelude is built from. These trust their arguments, so rule files can't name them.

use grundy_script::Builtin;

use super::numbers::DOMAIN;
use super::order::Effect;
use super::types::{Container, Type, Wrapper};
use super::value::{Object, Slice, Static, Val};
use super::{Flag, Lower, Step};
use crate::ir::{Atom, Binary, Helper, Inst, Op, Test, Unary, helper};
use crate::runtime::foreign::{self, Callee, Foreign};
use crate::runtime::{list, numbers, set, table, text};

/// The steps that are counted for a helper that goes through the bits of its arguments, as `gcd` does.
const STEPS_BY_BITS: i64 = 40;

impl Lower<'_> {
    pub(super) fn primitive(&mut self, name: &str, arguments: &[Val]) -> Step {
        match (name, arguments) {
            ("_fail", []) => {
                self.give_up("a library function raises an exception, or is used in a way that is not compiled")
            }
            ("_in_family", [value, family]) => {
                self.cases(value, &|_, one| Ok(Val::bool(family.text().is_some_and(|it| one.families().contains(&it)))))
            }
            ("_cases", [function, value]) => {
                self.cases(value, &|this, one| this.call_with(function, std::slice::from_ref(one)))
            }
            ("_is_known", [value]) => Ok(Val::bool(value.integer().is_some_and(|word| word.known().is_some()))),
            ("_is_fixed", [value]) => Ok(Val::bool(matches!(value, Val::Tuple(_)))),
            ("_derived", [set]) => Ok(self.derived(set.clone())),
            ("_is_member", [value]) => Ok(Val::bool(self.own_class(value).is_some_and(|class| class.is_enum()))),
            ("_is_packed", [value]) => Ok(Val::bool(value.is_packed())),
            ("_is_unordered", [items]) => Ok(Val::bool(self.is_unordered(items))),
            ("_in_any_order", [items]) => Ok(Self::in_any_order(items)),
            ("_commutes_if", [holds]) => {
                if holds.integer() != Some(Atom::ONE) {
                    self.log(|| Effect::Change(Atom::ZERO));
                }
                Ok(Val::None)
            }
            ("_range_step", [Val::Range([_, _, step])]) => Ok(Val::Int(*step)),
            ("_range_step", [_]) => self.unsupported("a value that is only sometimes a range"),
            ("_each", [function, items]) => self.each(function, items),
            ("_indexable", [items]) => self.indexable(items),
            ("_foreign", [example, callee, arguments]) => {
                let callee = match callee {
                    Val::Static(Static::Builtin(builtin)) => Callee::Function(*builtin),
                    name => Callee::Method(name.text().unwrap_or_default().into()),
                };
                let kind = self.type_of(example);
                self.foreign(callee, arguments, &kind)
            }
            ("_points", [text]) => self.points(text).map(|points| Val::Seq(points, Type::Int.into())),
            ("_text", [points]) => self.items_in_memory(points).map(|(points, _)| Val::Str(points)),
            ("_find_text", [whole, part, start]) => {
                self.integer(start).and_then(|start| self.find_text(whole, part, start)).map(Val::Int)
            }
            ("_parse", [digits, radix]) => {
                let (Slice { address, length }, radix) = (self.points(digits)?, self.integer(radix)?);
                let failure = "a string is not plain digits, or an integer doesn't fit 64 bits";
                Ok(Val::Int(self.call_helper(helper!(text::parse(_, _, _)), &[address, length, radix], failure)))
            }
            ("_integer" | "_decimal" | "_count_ones" | "_leading_zeros" | "_gcd" | "_modular_power", _) => {
                let words = arguments.iter().map(|argument| self.integer(argument)).collect::<Step<Vec<_>>>()?;
                Ok(self.integer_primitive(name, &words))
            }
            ("_push" | "_extend" | "_trim" | "_reverse" | "_sort" | "_sort_few", [list, more @ ..]) => {
                self.list_primitive(name, list, more)
            }
            _ => self.table_primitive(name, arguments),
        }
    }

    fn integer_primitive(&mut self, name: &str, words: &[Atom]) -> Val {
        Val::Int(match name {
            "_gcd" => self.gcd(words[0], words[1]),
            "_modular_power" => self.call_by_bits(helper!(pure numbers::modular_power(_, _, _)), words),
            "_count_ones" => self.code.unary(Unary::CountOnes, words[0]),
            "_leading_zeros" => self.code.unary(Unary::LeadingZeros, words[0]),
            "_decimal" => return Val::Str(self.receive(helper!(text::digits(_, _, _, _)), &[words[0], 10.into()])),
            _ => words[0],
        })
    }

    /// Calls a helper that goes through the bits of its arguments, and gives a number from 0.
    fn call_by_bits(&mut self, helper: Helper, words: &[Atom]) -> Atom {
        self.code.push(Inst::Poll(self.context(), STEPS_BY_BITS));
        let result = self.call_helper(helper, words, DOMAIN);
        self.code.assume(result, 0, i64::MAX)
    }

    fn gcd(&mut self, a: Atom, b: Atom) -> Atom {
        let (both, common) = (self.code.binary(Binary::Or, a, b), self.code.bounded_var((0, i64::MAX)));
        let is_small = self.code.test(Test::Below, both, Atom::count(numbers::SMALL));
        let is_large = self.code.not(is_small);
        self.code.set(common, 0);
        self.when(is_small, |this| {
            let row = this.code.index(Atom::address(numbers::SMALL_GCDS.as_ptr()), a, numbers::SMALL);
            let place = this.code.add(row, b);
            let found = this.code.op(Op::Load(1, place, 0));
            this.code.set(common, found);
        });
        self.when(is_large, |this| {
            let found = this.call_by_bits(helper!(pure numbers::gcd(_, _)), &[a, b]);
            this.code.set(common, found);
        });
        self.code.copy(common)
    }

    fn list_primitive(&mut self, name: &str, list: &Val, more: &[Val]) -> Step {
        match (name, more) {
            ("_sort_few", []) => Ok(self.sort_few(list).unwrap_or(Val::None)),
            ("_push", [item]) => self.grow_list(list, |this, buffer| this.push(buffer, item)),
            ("_extend", [items]) => {
                let (items, kind) = self.items_in_memory(items)?;
                self.grow_list(list, |this, buffer| {
                    this.push_all(buffer, items, &kind);
                    Ok(())
                })
            }
            ("_trim", [front, back]) => {
                let (front, back) = (self.integer(front)?, self.integer(back)?);
                self.trim_list(list, front, back)
            }
            _ => {
                self.mutable(list)?;
                let (items, kind) = self.items_in_memory(list)?;
                let [by_first] = more else {
                    self.code.call(
                        helper!(list::reverse(_, _, _)),
                        &[items.address, items.length, Atom::count(kind.stride())],
                    );
                    return Ok(Val::None);
                };
                let key = if by_first.integer() == Some(Atom::ONE) { kind.pair().0 } else { kind.clone() };
                self.sort_items(items, &kind, &key).map(|()| Val::None)
            }
        }
    }

    fn table_primitive(&mut self, name: &str, arguments: &[Val]) -> Step {
        match (name, arguments) {
            ("_new", [class]) => Ok(Val::Object(self.new_table(match class.text() {
                Some("set") => Container::Set,
                Some("Counter") => Container::Counter,
                Some("defaultint") => Container::DefaultInt,
                Some("defaultlist") => Container::DefaultList,
                Some("defaultset") => Container::DefaultSet,
                _ => Container::Dict,
            }))),
            ("_freeze", [set]) => {
                self.table(set).map(|set| Val::Object(Object { container: Container::Frozenset, ..set }))
            }
            ("_items", [dict]) => self.table(dict).map(|dict| Val::Wrapped(Wrapper::Items, Val::Object(dict).into())),
            ("_same", [Val::Object(a), Val::Object(b)]) => {
                Ok(Val::Bool(self.code.test(Test::Equal, a.header, b.header)))
            }
            ("_same", [a, b]) => {
                let (a, b) = (self.table(a)?, self.table(b)?);
                Ok(Val::Bool(self.code.test(Test::Equal, a.header, b.header)))
            }
            ("_find", [table, key]) => self.find_entry(table, key).map(Val::Int),
            ("_value", [table, Val::Int(entry)]) => self.entry_value(table, *entry),
            ("_add", [set, key]) => self.mutable(set).and_then(|set| self.add_key(set, key)).map(|()| Val::None),
            ("_remove", [table, Val::Int(entry)]) => self
                .mutable(table)
                .map(|table| Val::Int(self.code.call(helper!(table::remove(_, _)), &[table.header, *entry]))),
            ("_clear", [table]) => {
                self.mutable(table).map(|table| Val::Int(self.code.call(helper!(table::clear(_)), &[table.header])))
            }
            (_, [set, Val::Int(number) | Val::Bool(number), others @ ..]) => {
                let helper = match name {
                    "_reserve" => helper!(set::reserve(_, _, _, _)),
                    "_tidy" => helper!(set::tidy(_, _, _, _)),
                    "_pop" => helper!(set::pop(_, _, _, _)),
                    "_merge" => helper!(set::merge(_, _, _, _, _)),
                    "_toggle" => helper!(set::toggle(_, _, _, _, _)),
                    "_take_over" => helper!(set::take_over(_, _, _, _, _)),
                    "_filter" => helper!(set::filter(_, _, _, _, _, _)),
                    _ => unreachable!("the prelude names the unknown primitive {name}"),
                };
                self.change_set(helper, set, others, *number)
            }
            _ => unreachable!("the prelude misuses {name}"),
        }
    }

    /// The tuple of a function's results, whose length is fixed if that of `items` is.
    fn each(&mut self, function: &Val, items: &Val) -> Step {
        let Val::Tuple(items) = items else { return self.call_prelude("mapped", &[function.clone(), items.clone()]) };
        let (path, mut results) = (self.trail.path, Vec::new());
        for (at, item) in items.iter().enumerate() {
            self.trail.path = super::digest((path, at));
            let result = self.call_with(function, std::slice::from_ref(item));
            self.trail.path = path;
            results.push(result?);
        }
        Ok(Val::Tuple(results.into()))
    }

    /// Something with the same items that can be indexed. A generator is run now, if nothing could tell.
    fn indexable(&mut self, items: &Val) -> Step {
        if matches!(items.class(), "list" | "str" | "range") {
            return Ok(items.clone());
        }
        if !self.is_independent(items) {
            return self.unsupported("stepping through two generators at once");
        }
        self.tuple_of(items)
    }

    /// Whether nothing that the rules change is within reach of a value.
    fn is_independent(&mut self, value: &Val) -> bool {
        match value {
            Val::Static(Static::Generator(generator)) => {
                self.shared_slots(&generator.closure, &generator.arguments).is_empty()
                    && !self.facts.has(Flag::Recursive, generator.closure.site())
                    && generator.arguments.iter().all(|argument| self.is_independent(argument))
            }
            Val::Static(Static::Method(receiver, _) | Static::Bound(receiver, _)) => self.is_independent(receiver),
            Val::Static(Static::Unfinished(_) | Static::Memo(_)) => false,
            Val::Tuple(items) if value.has_static() => items.iter().all(|item| self.is_independent(item)),
            _ => {
                let kind = self.type_of(value);
                self.facts.types.is_settled(&kind)
            }
        }
    }

    pub(super) fn foreign_builtin(&mut self, builtin: Builtin, arguments: &Val, result: &Type) -> Step {
        self.foreign(Callee::Function(builtin), arguments, result)
    }

    /// Has the interpreter compute a function without effects, whose result must be of this type.
    fn foreign(&mut self, callee: Callee, arguments: &Val, result: &Type) -> Step {
        let (kind, words) = self.own_words(arguments);
        self.facts.types.loosen(&kind);
        if self.facts.types.is_dressed(&kind) {
            return self.unsupported("giving an instance to this function");
        }
        let [arguments, layout] = [&kind, result].map(|kind| self.facts.types.layout(kind));
        let foreign = self.constants.keep_foreign(Foreign { callee, arguments, result: layout });
        let (words, out) = (self.code.spill(&words), self.code.op(Op::Scratch(result.width())));
        let failure = "a library function raises an exception, or its result doesn't fit compiled code";
        self.call_helper(helper!(foreign::call(_, _, _, _)), &[self.context(), foreign, words, out], failure);
        Ok(self.load(result, out, 0))
    }
}
