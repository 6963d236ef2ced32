//! Tuples, lists, strings and ranges: their items, slices, sums and copies.

use grundy_script::Value;

use super::constants::known_length;
use super::types::{Container, Type, Wrapper};
use super::value::{Slice, Static, Val};
use super::{Lower, Step, address};
use crate::ir::{Atom, Binary, Test, helper};
use crate::runtime::{Arena, list};

const OUT_OF_RANGE: &str = "an index is out of range";

/// A tuple of up to this many items stays in registers when it is indexed, sorted or repeated.
const FEW: usize = 6;

impl Lower<'_> {
    pub(super) fn length(&mut self, value: &Val) -> Step<Atom> {
        let length = self.cases(value, &|this, value| {
            Ok(Val::Int(match value {
                _ if this.is_own(value) => this.instance_length(value)?,
                Val::Static(Static::Class(class)) if class.is_enum() => Atom::count(class.members().len()),
                Val::Tuple(items) => Atom::count(items.len()),
                Val::Seq(items, _) | Val::Str(items) => items.length,
                Val::Packed(items) => items.length,
                Val::Object(set) if set.container.is_mask() => this.mask_length(*set)?,
                Val::Object(object) => this.object_length(*object),
                Val::Wrapped(Wrapper::Items | Wrapper::List | Wrapper::Entries(_), inner) => this.length(inner)?,
                Val::Const(value) => Atom::count(known_length(value)),
                Val::Range(words) => return this.call_prelude("range_length", &words.map(Val::Int)),
                _ => return this.unsupported(format_args!("the length of a `{}`", value.class())),
            }))
        })?;
        self.integer(&length)
    }

    /// The items of a tuple or a list, or the code points of a string, with their type.
    pub(super) fn items_in_memory(&mut self, value: &Val) -> Step<(Slice, Type)> {
        if let Val::Const(constant @ Value::List(_)) = value {
            return self.constant_items(constant);
        }
        match self.realize(value.as_tuple())? {
            Val::Wrapped(Wrapper::List, _) => self.needs_address(),
            Val::Seq(items, kind) => Ok((items, (*kind).clone())),
            Val::Str(points) => Ok((points, Type::Int)),
            Val::Object(list) if list.container.is_list() => {
                Ok((self.list_items(list), self.facts.types.content(list.cell)))
            }
            Val::Tuple(_) if value.has_static() => self.unsupported("choosing among functions or generators"),
            Val::Tuple(items) => {
                let kind = self.common_type(&items);
                Ok((self.place_items(&items, &kind), kind))
            }
            _ => self.unsupported(format_args!("this use of a `{}`", value.class())),
        }
    }

    /// The code points of something that must be a string.
    pub(super) fn points(&mut self, text: &Val) -> Step<Slice> {
        let only = |this: &mut Self, one: &Val| match one.class() {
            "str" => this.realize(one),
            _ => this.give_up("a string is needed here"),
        };
        let text = self.cases(text, &only)?;
        Ok(self.items_in_memory(&text)?.0)
    }

    pub(super) fn item_at(&mut self, items: Slice, index: Atom, kind: &Type) -> Val {
        let address = self.item_address(items.address, index, kind);
        self.load(kind, address, 0)
    }

    /// As [`Lower::item_at`], with the bounds of the items if they are the ints of a constant.
    pub(super) fn item_of(&mut self, container: &Val, items: Slice, index: Atom, kind: &Type) -> Val {
        match (self.item_at(items, index, kind), container) {
            (Val::Int(word), Val::Const(constant)) if let Some((low, high)) = self.constants.bounds(constant) => {
                Val::Int(self.code.assume(word, low, high))
            }
            (item, _) => item,
        }
    }

    /// An index counted from the start, which is below `length`.
    fn position(&mut self, index: &Val, length: Atom) -> Step<Atom> {
        let index = self.integer(index)?;
        let (from_end, wrapped) = (self.code.test(Test::Less, index, 0), self.code.add(index, length));
        let index = self.code.select(from_end, wrapped, index);
        self.require(Test::Below, index, length, OUT_OF_RANGE)?;
        Ok(self.code.assume(index, 0, self.code.bounds(length).1.saturating_sub(1)))
    }

    pub(super) fn get_item(&mut self, container: &Val, index: &Val) -> Step {
        self.cases(container, &|this, container| {
            if let Some(item) = this.own_item(container, index) {
                return item;
            }
            if container.families().contains(&"dict") {
                return this.call_method(container, "getitem", std::slice::from_ref(index));
            }
            let length = this.length(container)?;
            let at = this.position(index, length)?;
            match (container, at.known()) {
                (Val::Packed(items), _) => Ok(this.packed_item(*items, at)),
                (Val::Tuple(items), Some(at)) => Ok(items[at as usize].clone()),
                (Val::Tuple(items), None) if items.len() <= FEW && !container.has_static() => Ok(this.pick(items, at)),
                (Val::Const(Value::Tuple(tuple)), Some(at)) => this.import(&tuple.items()[at as usize]),
                (Val::Const(Value::List(list)), Some(at)) => this.import(&list.items()[at as usize]),
                (&Val::Range([start, _, step]), _) => {
                    let offset = this.checked(Binary::Multiply, at, step);
                    Ok(Val::Int(this.checked(Binary::Add, start, offset)))
                }
                _ => match this.items_in_memory(container)? {
                    (text, _) if container.class() == "str" => {
                        Ok(Val::Str(Slice { address: this.code.index(text.address, at, 8), length: Atom::ONE }))
                    }
                    (_, Type::Never) => this.give_up(OUT_OF_RANGE),
                    (items, kind) => Ok(this.item_of(container, items, at, &kind)),
                },
            }
        })
    }

    /// An item of an instance, of a memo, or of a list or a dict that has no address.
    fn own_item(&mut self, container: &Val, index: &Val) -> Option<Step> {
        Some(match container {
            Val::Static(Static::Memo(memo)) => self.memo_item(memo, index),
            Val::Wrapped(Wrapper::List, items) => self.get_item(items, index),
            _ if let Some((keys, values)) = self.entries(container) => self.choose_entry(&keys, index, &|this, at| {
                at.map_or_else(|| this.give_up("a key is missing"), |at| Ok(values[at].clone()))
            }),
            _ if let Some(item) = self.special(container, "__getitem__", std::slice::from_ref(index)) => item,
            _ if self.is_own(container) => self.underlying(container).and_then(|items| self.get_item(&items, index)),
            Val::Static(_) => self.unsupported("an item of this value"),
            _ => return None,
        })
    }

    /// One of a few values, chosen without going through memory.
    fn pick(&mut self, items: &[Val], at: Atom) -> Val {
        let kind = self.common_type(items);
        let mut words = self.words(&items[0], &kind);
        for (number, item) in items.iter().enumerate().skip(1) {
            let (chosen, own) = (self.code.test(Test::Equal, at, Atom::count(number)), self.words(item, &kind));
            words.iter_mut().zip(own).for_each(|(word, own)| *word = self.code.select(chosen, own, *word));
        }
        super::words::assemble(&kind, &words)
    }

    pub(super) fn set_item(&mut self, container: &Val, index: &Val, value: &Val) -> Step<()> {
        let store = |this: &mut Self, container: &Val| {
            if let Val::Static(Static::Memo(memo)) = container {
                return this.memo_store(memo, index, value).map(|()| Val::None);
            }
            if container.families().contains(&"dict") {
                let dict = this.mutable(container)?;
                return this.store_entry(dict, index, value).map(|()| Val::None);
            }
            if !container.families().contains(&"mutable") {
                return this
                    .needs_other_habit(container, format_args!("assigning to an item of a `{}`", container.class()));
            }
            let list = this.mutable(container)?;
            let (kind, items) = (this.admit(list.cell, value)?, this.list_items(list));
            let at = this.position(index, items.length)?;
            let address = this.item_address(items.address, at, &kind);
            this.store(value, &kind, address, 0);
            Ok(Val::None)
        };
        self.cases(container, &store).map(drop)
    }

    /// `grundy.replace`.
    pub(super) fn replaced(&mut self, items: &Val, index: &Val, value: &Val) -> Step {
        let items = self.tuple_of(items)?;
        let length = self.length(&items)?;
        let at = self.position(index, length)?;
        if let Val::Packed(digits) = items {
            return self.packed_with(digits, at, value);
        }
        if let Val::Tuple(old) = &items
            && (at.known().is_some() || old.len() <= FEW && !items.has_static() && !value.has_static())
        {
            let one = |(number, old): (usize, &Val)| match self.code.test(Test::Equal, at, Atom::count(number)) {
                Atom::ZERO => old.clone(),
                Atom::ONE => value.clone(),
                chosen => self.pick(&[old.clone(), value.clone()], chosen),
            };
            return Ok(Val::Tuple(old.iter().enumerate().map(one).collect()));
        }
        let ((old, from), cell) = (self.items_in_memory(&items)?, self.new_cell("replace"));
        self.facts.types.widen(cell, &from);
        let kind = self.admit(cell, value)?;
        let new = self.copy_of(old, &from, &kind);
        let address = self.item_address(new.address, at, &kind);
        self.store(value, &kind, address, 0);
        Ok(Val::Seq(new, kind.into()))
    }

    /// One end of a slice, brought within `0..=length`.
    fn slice_end(&mut self, end: &Val, default: Atom, length: Atom) -> Step<Atom> {
        let clamp = |this: &mut Self, end: &Val| {
            let end = if matches!(end, Val::None) { return Ok(Val::Int(default)) } else { this.integer(end)? };
            let (from_end, wrapped) = (this.code.test(Test::Less, end, 0), this.code.add(end, length));
            let (low, high) = (this.code.binary(Binary::Max, wrapped, 0), this.code.binary(Binary::Min, end, length));
            let end = this.code.select(from_end, low, high);
            Ok(Val::Int(this.code.assume(end, 0, this.code.bounds(length).1.min(Arena::MAX_WORDS))))
        };
        self.cases(end, &clamp).and_then(|end| self.integer(&end))
    }

    pub(super) fn slice(&mut self, container: &Val, bounds: &[Val; 3]) -> Step {
        self.cases(container, &|this, container| {
            if let Some(items) = container.listed() {
                return this.slice(items, bounds).map(|items| this.list_value(items));
            }
            if this.is_own(container) {
                return this.underlying_unless(container, "__getitem__").and_then(|items| this.slice(&items, bounds));
            }
            if let (Val::Packed(items), [Val::None, Val::None, Val::Int(Atom::Const(-1))]) = (container, bounds) {
                return Ok(Val::Packed(this.packed_reversed(*items)));
            }
            if !matches!(container.class(), "tuple" | "list" | "str") || !matches!(bounds[2], Val::None) {
                return this.call_method(container, "slice", bounds).map(|part| this.derived(part));
            }
            let length = this.length(container)?;
            let (start, stop) =
                (this.slice_end(&bounds[0], Atom::ZERO, length)?, this.slice_end(&bounds[1], length, length)?);
            if let (Val::Tuple(items), Some(start), Some(stop)) = (container, start.known(), stop.known()) {
                return Ok(Val::Tuple(items[start as usize..stop.max(start) as usize].into()));
            }
            let length = this.code.subtract(stop, start);
            let length = this.code.binary(Binary::Max, length, 0);
            if let Val::Packed(items) = container {
                return Ok(this.packed_slice(*items, start, length));
            }
            let (items, kind) = this.items_in_memory(container)?;
            let address = this.item_address(items.address, start, &kind);
            match container.class() {
                "str" => Ok(Val::Str(Slice { address, length })),
                "tuple" => Ok(Val::Seq(Slice { address, length }, kind.into())),
                _ => {
                    let part = this.list_from(Container::List, Slice { address, length }, &kind);
                    Ok(this.derived(part))
                }
            }
        })
    }

    /// Fresh room for items of these types, for a sequence of the same class as `model`.
    fn make_like(&mut self, model: &Val, length: Atom, kinds: &[Type]) -> (Val, Atom, Type) {
        let (cell, joined) = (self.new_cell("made"), self.facts.types.join_all(kinds));
        let kind = if model.class() == "list" { self.facts.types.widen(cell, &joined) } else { joined };
        let address = self.allocate(length, kind.stride());
        let items = Slice { address, length: self.code.assume(length, 0, Arena::MAX_WORDS) };
        let made = match model.class() {
            "list" => self.new_list(Container::List, items, cell),
            "str" => Val::Str(items),
            _ => Val::Seq(items, kind.clone().into()),
        };
        (self.derived(made), address, kind)
    }

    /// The sum of two tuples, two lists or two strings.
    pub(super) fn concatenate(&mut self, a: &Val, b: &Val) -> Step {
        match (a, b) {
            (Val::Tuple(a), Val::Tuple(b)) => return self.tuple([&**a, &**b].concat()),
            (Val::Tuple(none), other) | (other, Val::Tuple(none)) if none.is_empty() => return Ok(other.clone()),
            (Val::Wrapped(Wrapper::List, a), Val::Wrapped(Wrapper::List, b))
                if (a.class(), b.class()) == ("tuple", "tuple") =>
            {
                return self.concatenate(a, b).map(|items| self.list_value(items));
            }
            _ if a.is_packed() || b.is_packed() => return self.packed_sum(a, b),
            _ => {}
        }
        let (first, second) = (self.items_in_memory(a)?, self.items_in_memory(b)?);
        let length = self.code.add(first.0.length, second.0.length);
        let (made, address, kind) = self.make_like(a, length, &[first.1.clone(), second.1.clone()]);
        self.copy_items(first.0, &first.1, address, &kind);
        let middle = self.item_address(address, first.0.length, &kind);
        self.copy_items(second.0, &second.1, middle, &kind);
        Ok(made)
    }

    pub(super) fn repeated(&mut self, sequence: &Val, times: Atom) -> Step {
        let times = self.code.binary(Binary::Max, times, 0);
        if let (Val::Tuple(items), Some(times)) = (sequence, times.known())
            && (times <= 1 || times <= FEW as i64 && items.len() * times as usize <= FEW)
        {
            return Ok(Val::Tuple((0..times).flat_map(|_| items.iter().cloned()).collect()));
        }
        let (items, from) = self.items_in_memory(sequence)?;
        let length = self.checked(Binary::Multiply, items.length, times);
        let (made, address, kind) = self.make_like(sequence, length, std::slice::from_ref(&from));
        let pattern = if self.facts.types.same(&from, &kind) { items } else { self.copy_of(items, &from, &kind) };
        let [total, count] = [length, items.length].map(|items| self.code.multiply(items, Atom::count(kind.stride())));
        self.code.call(helper!(list::repeat(_, _, _, _)), &[address, total, pattern.address, count]);
        Ok(made)
    }

    /// A tuple that lies in memory.
    pub(super) fn seq_of(&mut self, tuple: &Val) -> Step {
        self.items_in_memory(tuple).map(|(items, kind)| Val::Seq(items, kind.into()))
    }

    /// Gathers the items of anything into fresh memory.
    fn collect(&mut self, items: &Val, role: &str) -> Step<super::memory::Buffer> {
        let cell = self.new_cell(role);
        let buffer = self.new_buffer(cell);
        self.iterate(items, &|this, item| this.push(buffer, &item)).map(|()| buffer)
    }

    pub(super) fn tuple_of(&mut self, items: &Val) -> Step {
        self.cases(items, &|this, items| {
            if let Some(inner) = this.instance_items(items) {
                return this.tuple_of(&inner?);
            }
            let items = items.as_tuple();
            if items.class() == "tuple" {
                return Ok(items.clone());
            }
            if let Some(digits) = this.packed_tuple_of(items) {
                return digits.map(Val::Packed);
            }
            if !items.families().contains(&"mutable") {
                let buffer = this.collect(items, "tuple")?;
                return Ok(Val::Seq(this.collected(buffer), this.facts.types.content(buffer.cell).into()));
            }
            let (slice, kind) = this.items_in_memory(items)?;
            let changes = matches!(items, Val::Object(list) if this.facts.types.usage(list.cell).mutated);
            Ok(Val::Seq(if changes { this.copy_of(slice, &kind, &kind) } else { slice }, kind.into()))
        })
    }

    /// A list that holds a copy of these items.
    fn list_from(&mut self, container: Container, items: Slice, from: &Type) -> Val {
        let cell = self.new_cell("list");
        let kind = self.facts.types.widen(cell, from);
        let copy = self.copy_of(items, from, &kind);
        self.new_list(container, copy, cell)
    }

    pub(super) fn list_of(&mut self, container: Container, items: &Val) -> Step {
        self.cases(items, &|this, items| match items {
            Val::Tuple(each) => {
                let cell = this.new_cell("list");
                each.iter().try_for_each(|item| this.admit(cell, item).map(drop))?;
                let placed = this.fresh_items(each, &this.facts.types.content(cell));
                Ok(this.new_list(container, placed, cell))
            }
            _ if items.families().contains(&"sequence") => {
                this.items_in_memory(items).map(|(items, from)| this.list_from(container, items, &from))
            }
            _ => this.collect(items, "list").map(|buffer| {
                let collected = this.collected(buffer);
                this.new_list(container, collected, buffer.cell)
            }),
        })
    }

    /// Sorts items in place by the value of type `key` that each begins with.
    pub(super) fn sort_items(&mut self, items: Slice, kind: &Type, key: &Type) -> Step<()> {
        let layout = self.layout(key);
        if !layout.is_ordered() {
            return self.require(Test::Less, items.length, 2, "sorting values of mixed types is not compiled");
        }
        let arguments = [self.context(), items.address, items.length, Atom::count(kind.stride()), address(&layout)];
        self.call_helper(helper!(list::sort(_, _, _, _, _)), &arguments, super::memory::NO_ROOM);
        Ok(())
    }

    /// A few integers in ascending order, if that is what these are.
    pub(super) fn sort_few(&mut self, items: &Val) -> Option<Val> {
        let Val::Tuple(items) = items else { return None };
        let word = |item: &Val| if let Val::Int(word) = item { Some(*word) } else { None };
        let mut words = items.iter().map(word).collect::<Option<Vec<_>>>().filter(|words| words.len() <= FEW)?;
        for at in (1..words.len()).flat_map(|last| (1..=last).rev()) {
            let pair = [Binary::Min, Binary::Max].map(|op| self.code.binary(op, words[at - 1], words[at]));
            words[at - 1..=at].copy_from_slice(&pair);
        }
        Some(Val::Tuple(words.into_iter().map(Val::Int).collect()))
    }
}
