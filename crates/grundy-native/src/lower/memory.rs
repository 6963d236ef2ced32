//! Items in the arena: allocating, copying and growing runs of them.

use super::order::Effect;
use super::types::{Cell, Container, Type, Usage};
use super::value::{Object, Slice, Val};
use super::{Lower, Step};
use crate::ir::{Atom, Binary, Test, Var, helper};
use crate::runtime::list::{self, List};
use crate::runtime::{self, Arena};

pub const NO_ROOM: &str = "one position needs more memory than compiled code may have";

/// How many items a new buffer has room for.
const FIRST_CAPACITY: i64 = 16;

/// Items that are being collected.
#[derive(Clone, Copy)]
pub struct Buffer {
    address: Var,
    length: Var,
    capacity: Var,
    pub cell: Cell,
}

impl Lower<'_> {
    /// Room for `count` items of `stride` words. The count must not be negative.
    pub(super) fn allocate(&mut self, count: Atom, stride: usize) -> Atom {
        let reason = self.reason(NO_ROOM);
        self.code.require(Test::LessEqual, count, Arena::MAX_WORDS, reason);
        let (context, words) = (self.context(), self.code.multiply(count, Atom::count(stride)));
        let (next, end) = (self.code.load_field(context, 0), self.code.load_field(context, 1));
        let (start, after) = (self.code.var_from(next), self.code.index(next, words, 8));
        let fits = self.code.test(Test::LessEqual, after, end);
        let (slow, done) = (self.code.branch(fits), self.code.block());
        self.code.store_fields(context, 0, &[after]);
        self.code.enter(done);
        self.code.current = slow;
        self.code.mark_cold();
        let elsewhere = self.call_helper(helper!(runtime::allocate(_, _)), &[context, words], NO_ROOM);
        self.code.set(start, elsewhere);
        self.code.enter(done);
        start.into()
    }

    pub(super) fn item_address(&mut self, base: Atom, index: Atom, item: &Type) -> Atom {
        self.code.index(base, index, 8 * item.stride())
    }

    /// Items in memory that must not be changed. Constant integers are placed now, once and for all.
    pub(super) fn place_items(&mut self, items: &[Val], kind: &Type) -> Slice {
        let known = |item: &Val| item.integer()?.known().map(|word| word as u64).filter(|_| *kind == Type::Int);
        match items.iter().map(known).collect::<Option<Vec<_>>>().and_then(|words| self.constants.keep_words(&words)) {
            Some(address) => Slice { address, length: Atom::count(items.len()) },
            None => self.fresh_items(items, kind),
        }
    }

    pub(super) fn fresh_items(&mut self, items: &[Val], kind: &Type) -> Slice {
        let length = Atom::count(items.len());
        let address = if items.is_empty() { Atom::ZERO } else { self.allocate(length, kind.stride()) };
        items.iter().enumerate().for_each(|(at, item)| self.store(item, kind, address, at * kind.stride()));
        Slice { address, length }
    }

    /// Copies items to fresh memory at `to`, widening them from one type to another.
    pub(super) fn copy_items(&mut self, items: Slice, from: &Type, to: Atom, kind: &Type) {
        if *from == Type::Never {
        } else if let Some(count @ 0..=4) = items.length.known() {
            for at in 0..count as usize {
                let item = self.load(from, items.address, at * from.stride());
                self.store(&item, kind, to, at * kind.stride());
            }
        } else if self.facts.types.same(from, kind) {
            let words = self.code.multiply(items.length, Atom::count(kind.stride()));
            self.code.call(helper!(list::move_words(_, _, _)), &[to, items.address, words]);
        } else {
            self.repeat(items.length, |this, index| {
                let (source, target) =
                    (this.item_address(items.address, index, from), this.item_address(to, index, kind));
                let item = this.load(from, source, 0);
                this.store(&item, kind, target, 0);
            });
        }
    }

    pub(super) fn copy_of(&mut self, items: Slice, from: &Type, kind: &Type) -> Slice {
        let address = self.allocate(items.length, kind.stride());
        self.copy_items(items, from, address, kind);
        Slice { address, ..items }
    }

    /// The cell of the container that is being made here.
    pub(super) fn new_cell(&mut self, role: &str) -> Cell {
        let site = self.site(role);
        self.facts.types.cell(site)
    }

    /// Makes room in a cell for a value, and returns the type that it has there.
    pub(super) fn admit(&mut self, cell: Cell, value: &Val) -> Step<Type> {
        if value.has_static() {
            return self.unsupported("keeping a function or generator in a container");
        }
        let kind = self.type_of(value);
        Ok(self.facts.types.widen(cell, &kind))
    }

    /// The object that is about to be changed, unless it is one that outlives the position.
    pub(super) fn mutable(&mut self, value: &Val) -> Step<Object> {
        self.changeable(value).inspect(|object| self.log(|| Effect::Change(object.header)))
    }

    /// As [`Lower::mutable`], for a caller that logs the change itself.
    pub(super) fn changeable(&mut self, value: &Val) -> Step<Object> {
        if let Val::Object(object) = *value {
            self.facts.types.note(object.cell, Usage { mutated: true, ..Usage::default() });
            if !self.facts.types.usage(object.cell).lasting {
                return Ok(object);
            }
        }
        if let Val::Wrapped(..) = value {
            return self.needs_address();
        }
        self.unsupported("changing a container of the module")
    }

    pub(super) fn new_buffer(&mut self, cell: Cell) -> Buffer {
        let address = self.allocate(FIRST_CAPACITY.into(), self.facts.types.content(cell).stride());
        self.buffer([address, Atom::ZERO, FIRST_CAPACITY.into()], cell)
    }

    fn buffer(&mut self, words: [Atom; 3], cell: Cell) -> Buffer {
        let bounds = [(i64::MIN, i64::MAX), (0, Arena::MAX_WORDS), (0, Arena::MAX_WORDS)];
        let [address, length, capacity] = bounds.map(|bounds| self.code.bounded_var(bounds));
        [address, length, capacity].into_iter().zip(words).for_each(|(var, word)| self.code.set(var, word));
        self.log(|| Effect::Born(address.into()));
        Buffer { address, length, capacity, cell }
    }

    /// Lengthens a buffer by `count` items, and returns the address of the first.
    fn lengthen(&mut self, buffer: Buffer, count: Atom, kind: &Type) -> Atom {
        self.log(|| Effect::Change(buffer.address.into()));
        let old = self.code.copy(buffer.length);
        let new = self.code.add(old, count);
        let full = self.code.test(Test::Less, buffer.capacity, new);
        self.when(full, |this| {
            this.code.mark_cold();
            let doubled = this.code.multiply(new, 2);
            let capacity = this.code.binary(Binary::Max, doubled, 8);
            let [used, room] = [old, capacity].map(|items| this.code.multiply(items, Atom::count(kind.stride())));
            let moved = this.call_helper(
                helper!(list::relocate(_, _, _, _)),
                &[this.context(), buffer.address.into(), used, room],
                NO_ROOM,
            );
            this.code.set(buffer.address, moved);
            this.code.set(buffer.capacity, capacity);
        });
        self.code.set(buffer.length, new);
        self.item_address(buffer.address.into(), old, kind)
    }

    pub(super) fn push(&mut self, buffer: Buffer, item: &Val) -> Step<()> {
        let kind = self.admit(buffer.cell, item)?;
        let address = self.lengthen(buffer, Atom::ONE, &kind);
        self.store(item, &kind, address, 0);
        Ok(())
    }

    pub(super) fn push_all(&mut self, buffer: Buffer, items: Slice, from: &Type) {
        let kind = self.facts.types.widen(buffer.cell, from);
        let address = self.lengthen(buffer, items.length, &kind);
        self.copy_items(items, from, address, &kind);
    }

    pub(super) fn collected(&mut self, buffer: Buffer) -> Slice {
        Slice { address: self.code.copy(buffer.address), length: self.code.copy(buffer.length) }
    }

    /// A list that takes over these items, which nothing else may point to.
    pub(super) fn new_list(&mut self, container: Container, items: Slice, cell: Cell) -> Val {
        let header = self.allocate(Atom::ONE, size_of::<List>().div_ceil(8));
        self.code.store_fields(header, List::ITEMS, &[items.address, items.length, items.length]);
        self.log(|| Effect::Born(header));
        Val::Object(Object { container, cell, header })
    }

    /// The present length of a list, a set or a dict.
    pub(super) fn object_length(&mut self, object: Object) -> Atom {
        let length = self.code.load_field(object.header, List::LENGTH);
        self.code.assume(length, 0, Arena::MAX_WORDS)
    }

    /// The items that a list has now.
    pub(super) fn list_items(&mut self, list: Object) -> Slice {
        Slice { address: self.code.load_field(list.header, List::ITEMS), length: self.object_length(list) }
    }

    /// Lets `fill` add to the end of a list.
    pub(super) fn grow_list(&mut self, list: &Val, fill: impl FnOnce(&mut Self, Buffer) -> Step<()>) -> Step {
        let list = self.mutable(list)?;
        let words = [List::ITEMS, List::LENGTH, List::CAPACITY].map(|field| self.code.load_field(list.header, field));
        let buffer = self.buffer(words, list.cell);
        fill(self, buffer)?;
        self.code.store_fields(
            list.header,
            List::ITEMS,
            &[buffer.address, buffer.length, buffer.capacity].map(Atom::Var),
        );
        Ok(Val::None)
    }

    /// Drops items from the front and the back of a list that has at least so many.
    pub(super) fn trim_list(&mut self, list: &Val, front: Atom, back: Atom) -> Step {
        let list = self.mutable(list)?;
        let (items, capacity) = (self.list_items(list), self.code.load_field(list.header, List::CAPACITY));
        let start = self.item_address(items.address, front, &self.facts.types.content(list.cell));
        let rest = self.code.subtract(items.length, front);
        let words = [start, self.code.subtract(rest, back), self.code.subtract(capacity, front)];
        self.code.store_fields(list.header, List::ITEMS, &words);
        Ok(Val::None)
    }
}
