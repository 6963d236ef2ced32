//! Sets of small ints or of cells, as a bit for each item.
//!
//! A mask is held in place of a set's address, unless the rules change the set: then it lies in a word of the arena.
//! What has no form here asks for the hash table, and the [plan](super::plan) then keeps those sets as tables.
//! [`order`](super::order) has the loops.

use grundy_script::{Builtin, Value};

use super::constants::few_items;
use super::memory::NO_ROOM;
use super::order::Effect;
use super::types::{Cell, Container, Type};
use super::value::{Object, Val};
use super::{Body, Dead, Lower, NARROW, Step, address};
use crate::ir::{Atom, Binary, Op, Test, Unary, Var, helper};
use crate::runtime::foreign;
use crate::runtime::masks::{self, Universe};

/// The bit that says that a set has strays.
const STRAY: i64 = i64::MIN;

/// What two sets give.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Combination {
    Union,
    Intersection,
    Difference,
    Symmetric,
}

impl Combination {
    /// What a method or an operator does, and whether it does so in place.
    fn of(name: &str) -> Option<(Self, bool)> {
        let plain = name.trim_end_matches("_in_place").trim_end_matches("_update");
        let combination = match plain {
            "union" | "update" | "_or" => Self::Union,
            "intersection" | "_and" => Self::Intersection,
            "difference" | "_subtract" => Self::Difference,
            "symmetric_difference" | "_xor" => Self::Symmetric,
            _ => return None,
        };
        Some((combination, plain != name || name == "update"))
    }
}

impl<'c> Lower<'c> {
    /// Once no set is a mask any more, this pass is void and any universe will do.
    pub(super) fn universe(&self) -> Universe {
        self.facts.types.plan.universe.unwrap_or(Universe { columns: 0, is_full: false })
    }

    /// Has the sets of a cell be hash tables from now on.
    pub(super) fn unmask<T>(&mut self, cell: Cell) -> Step<T> {
        self.facts.types.stop_masking(cell);
        Err(Dead)
    }

    pub(super) fn is_boxed(&self, set: Object) -> bool {
        self.facts.types.is_boxed(set.container, set.cell)
    }

    /// The bits that a set has now.
    pub(super) fn bits(&mut self, set: Object) -> Atom {
        if !self.is_boxed(set) {
            return set.header;
        }
        self.log(|| Effect::Read(set));
        self.code.load(set.header, 0)
    }

    /// The bits of a set, all of whose items are needed.
    pub(super) fn all_bits(&mut self, set: Object) -> Step<Atom> {
        let bits = self.bits(set);
        if self.universe().is_full {
            return Ok(bits);
        }
        self.require(Test::LessEqual, 0, bits, NARROW).map(|()| self.code.assume(bits, 0, i64::MAX))
    }

    /// The cell of a set that is being made here, if it is to be a mask.
    pub(super) fn mask_cell(&mut self) -> Option<Cell> {
        let site = self.site("mask");
        self.facts.types.mask_cell(site)
    }

    fn new_mask(&mut self, container: Container, cell: Cell, bits: Atom) -> Val {
        // A word of its own tells it from the set that it was made from, whose order may differ.
        let mut set = Object { container, cell, header: self.code.copy(bits) };
        if self.is_boxed(set) {
            set.header = self.allocate(Atom::ONE, 1);
            self.code.store(set.header, 0, bits);
            self.log(|| Effect::Born(set.header));
        }
        Val::Object(set)
    }

    /// The item that a bit stands for.
    pub(super) fn member(&mut self, index: Atom) -> Val {
        let universe = self.universe();
        let index = self.code.assume(index, 0, i64::from(universe.size()) - 1);
        if !universe.is_grid() {
            return Val::Int(index);
        }
        let part = |op| Val::Int(self.code.binary(op, index, i64::from(universe.columns)));
        Val::Tuple([Binary::Divide, Binary::Modulo].map(part).into())
    }

    /// Whether an item has a bit, and then the index of that; `None` if it is not of the universe's type.
    fn locate(&mut self, item: &Val) -> Option<(Atom, Atom)> {
        let universe = self.universe();
        let (size, columns) = (i64::from(universe.size()), i64::from(universe.columns));
        let (inside, index) = match item {
            Val::Int(number) if columns == 0 => (Atom::ONE, *number),
            Val::Tuple(pair) if let (1.., &[Val::Int(row), Val::Int(column)]) = (columns, &**pair) => {
                let rows = i64::from(universe.rows());
                let tests = [self.code.test(Test::Below, row, rows), self.code.test(Test::Below, column, columns)];
                (self.code.binary(Binary::And, tests[0], tests[1]), self.code.index(column, row, columns as usize))
            }
            _ => return None,
        };
        let is_low = self.code.test(Test::Below, index, size);
        Some((self.code.binary(Binary::And, inside, is_low), index))
    }

    /// The mask of one item, for a set of this cell.
    fn bit_of(&mut self, item: &Val, cell: Cell) -> Step<Atom> {
        let bit = self.cases(item, &|this, item| {
            let Some((inside, index)) = this.locate(item) else { return this.unmask(cell) };
            let bit = this.code.binary(Binary::ShiftLeft, 1, index);
            if this.universe().is_full {
                return this.require(Test::NotEqual, inside, 0, NARROW).map(|()| Val::Int(bit));
            }
            Ok(Val::Int(this.code.select(inside, bit, STRAY)))
        })?;
        self.integer(&bit)
    }

    pub(super) fn mask_contains(&mut self, set: Object, item: &Val) -> Step<Atom> {
        if matches!(item, Val::None) {
            return Ok(Atom::ZERO);
        }
        let Some((inside, index)) = self.locate(item) else { return self.unmask(set.cell) };
        let bits = self.bits(set);
        if !self.universe().is_full {
            let is_whole = self.code.test(Test::LessEqual, 0, bits);
            let is_sure = self.code.binary(Binary::Or, inside, is_whole);
            self.require(Test::NotEqual, is_sure, 0, NARROW)?;
        }
        let moved = self.code.binary(Binary::ShiftRight, bits, index);
        Ok(self.code.binary(Binary::And, moved, inside))
    }

    /// The mask of the items that `fill` gives, for a set of this cell.
    fn collect_bits(&mut self, cell: Cell, fill: impl FnOnce(&mut Self, Body<'_, 'c>) -> Step<()>) -> Step<Atom> {
        let bits: Var = self.code.var_from(0);
        self.log(|| Effect::Born(bits.into()));
        fill(self, &|this, item| {
            let bit = this.bit_of(&item, cell)?;
            let more = this.code.binary(Binary::Or, bits, bit);
            this.code.set(bits, more);
            this.log(|| Effect::Collect(bits, item));
            Ok(())
        })?;
        Ok(self.code.copy(bits))
    }

    /// A new `set` of the items that `fill` gives.
    pub(super) fn build_mask(&mut self, cell: Cell, fill: impl FnOnce(&mut Self, Body<'_, 'c>) -> Step<()>) -> Step {
        self.collect_bits(cell, fill).map(|bits| self.new_mask(Container::Mask, cell, bits))
    }

    /// The mask of anything that has items, for a set of this cell.
    fn bits_of(&mut self, items: &Val, cell: Cell) -> Step<Atom> {
        let bits = self.cases(items, &|this, items| {
            Ok(Val::Int(match items {
                Val::Object(set) if set.container.is_mask() => this.bits(*set),
                Val::Const(value) if let Some(bits) = constant_bits(value, this.universe()) => bits.into(),
                _ => this.collect_bits(cell, |this, add| this.iterate(items, add))?,
            }))
        })?;
        self.integer(&bits)
    }

    /// A call of `set` or `frozenset` in the rules, if it is to give a mask.
    pub(super) fn call_mask_class(&mut self, class: &Val, arguments: &Val) -> Option<Step> {
        let (Some(class @ (Builtin::Set | Builtin::Frozenset)), Val::Tuple(arguments)) = (class.builtin(), arguments)
        else {
            return None;
        };
        let container = if class == Builtin::Set { Container::Mask } else { Container::FrozenMask };
        let cell = self.mask_cell().filter(|_| arguments.len() <= 1)?;
        let bits = arguments.first().map_or(Ok(Atom::ZERO), |items| self.bits_of(items, cell));
        Some(bits.map(|bits| self.new_mask(container, cell, bits)))
    }

    /// Gives up if both sets have strays, as those may be the same items or not.
    fn keep_strays_apart(&mut self, a: Atom, b: Atom) -> Step<()> {
        let both = self.code.binary(Binary::And, a, b);
        if self.universe().is_full { Ok(()) } else { self.require(Test::LessEqual, 0, both, NARROW) }
    }

    fn combine(&mut self, how: Combination, a: Atom, b: Atom) -> Step<Atom> {
        if how != Combination::Union {
            self.keep_strays_apart(a, b)?;
        }
        let (op, b) = match how {
            Combination::Union => (Binary::Or, b),
            Combination::Intersection => (Binary::And, b),
            Combination::Difference => (Binary::And, self.code.binary(Binary::Xor, b, -1)),
            Combination::Symmetric => (Binary::Xor, b),
        };
        Ok(self.code.binary(op, a, b))
    }

    /// Whether a combination of two sets is empty. One of them is a mask of this cell.
    fn leaves_nothing(&mut self, how: Combination, a: &Val, b: &Val, cell: Cell) -> Step<Atom> {
        let (a, b) = (self.bits_of(a, cell)?, self.bits_of(b, cell)?);
        self.combine(how, a, b).map(|rest| self.code.not(rest))
    }

    /// `==` between two sets, one of which is this mask.
    pub(super) fn masks_equal(&mut self, mask: Object, a: &Val, b: &Val) -> Step<Atom> {
        self.leaves_nothing(Combination::Symmetric, a, b, mask.cell)
    }

    /// A method or an operator of a set, if it or its first argument is a mask.
    pub(super) fn mask_method(&mut self, set: &Val, name: &str, arguments: &Val) -> Option<Step> {
        let Val::Tuple(arguments) = arguments else { return set.mask().map(|mask| self.unmask(mask.cell)) };
        let mask = set.mask().or_else(|| arguments.first()?.mask()).filter(|_| set.is_set())?;
        if name.starts_with('_') && !arguments.first().is_some_and(Val::is_set) {
            return Some(match arguments.split_first() {
                Some((other @ Val::Union(..), more)) => self.cases(other, &|this, other| {
                    this.call_method(set, &name[1..], &[std::slice::from_ref(other), more].concat())
                }),
                _ => self.unmask(mask.cell),
            });
        }
        Some(match Combination::of(name) {
            Some((how, false)) => self.combined(how, set, arguments, mask),
            _ if let Some(holds) = self.mask_test(set, name, arguments, mask.cell) => holds.map(Val::Bool),
            _ if set.mask().is_none() => return None,
            _ if name == "copy" && arguments.is_empty() => self.mask_copy(mask),
            _ => self.change_mask(mask, name, arguments),
        })
    }

    fn mask_copy(&mut self, mask: Object) -> Step {
        if mask.container == Container::FrozenMask {
            if !self.facts.types.plan.as_sets {
                return self.needs_other_habit(&Val::Object(mask), "`frozenset.copy`");
            }
            return Ok(Val::Object(mask));
        }
        let (Some(cell), bits) = (self.mask_cell(), self.bits(mask)) else { return self.unmask(mask.cell) };
        Ok(self.new_mask(mask.container, cell, bits))
    }

    fn combined(&mut self, how: Combination, set: &Val, others: &[Val], mask: Object) -> Step {
        let Some(cell) = self.mask_cell().filter(|_| how != Combination::Symmetric || others.len() == 1) else {
            return self.unmask(mask.cell);
        };
        let mut bits = self.bits_of(set, cell)?;
        for other in others {
            let other = self.bits_of(other, cell)?;
            bits = self.combine(how, bits, other)?;
        }
        let new = self.new_mask(if set.class() == "set" { Container::Mask } else { Container::FrozenMask }, cell, bits);
        Ok(self.derived(new))
    }

    fn mask_test(&mut self, set: &Val, name: &str, arguments: &[Val], cell: Cell) -> Option<Step<Atom>> {
        use Combination::{Difference, Intersection};
        // Python may stop part of the way through anything else.
        let (other, more) = arguments.split_first().filter(|(other, _)| !other.has_static())?;
        Some(match (name, more) {
            ("isdisjoint", []) => self.leaves_nothing(Intersection, set, other, cell),
            ("issubset", []) | ("_less", [Val::Bool(Atom::ONE)]) => self.leaves_nothing(Difference, set, other, cell),
            ("issuperset", []) => self.leaves_nothing(Difference, other, set, cell),
            ("_less", _) => self.leaves_nothing(Difference, set, other, cell).and_then(|within| {
                let contains = self.leaves_nothing(Difference, other, set, cell)?;
                Ok(self.code.test(Test::Less, contains, within))
            }),
            _ => return None,
        })
    }

    fn change_mask(&mut self, set: Object, name: &str, arguments: &[Val]) -> Step {
        use Combination::{Difference, Intersection, Union};
        let (how, operand) = match (name, arguments) {
            _ if set.container == Container::FrozenMask => return self.unmask(set.cell),
            ("add", [item]) => (Union, self.bit_of(item, set.cell)?),
            ("discard" | "remove", [item]) => (Difference, self.bit_of(item, set.cell)?),
            ("clear", []) => (Intersection, Atom::ZERO),
            (_, [other])
                if !other.has_static()
                    && let Some((how, _)) = Combination::of(name) =>
            {
                (how, self.bits_of(other, set.cell)?)
            }
            _ => return self.unmask(set.cell),
        };
        self.changeable(&Val::Object(set))?;
        let old = self.code.load(set.header, 0);
        if name == "remove" {
            let present = self.code.binary(Binary::And, old, operand);
            self.require(Test::NotEqual, present, 0, "an item is missing from a set")?;
        }
        self.log(|| match name {
            "add" | "update" | "_or_in_place" => Effect::Grow(set),
            "discard" | "difference_update" | "_subtract_in_place" => Effect::Shrink(set),
            _ => Effect::Change(set.header),
        });
        let new = self.combine(how, old, operand)?;
        self.code.store(set.header, 0, new);
        Ok(if name.starts_with('_') { Val::Object(set) } else { Val::None })
    }

    pub(super) fn mask_length(&mut self, set: Object) -> Step<Atom> {
        self.all_bits(set).map(|bits| self.code.unary(Unary::CountOnes, bits))
    }

    /// `grundy.components` or `grundy.symmetric`.
    pub(super) fn on_cells(&mut self, builtin: Builtin, set: Object) -> Step {
        let Some(cell) = self.mask_cell().filter(|_| self.universe().is_grid()) else { return self.unmask(set.cell) };
        let (cells, columns) = (self.all_bits(set)?, Atom::Const(self.universe().columns.into()));
        if builtin == Builtin::Components {
            let (regions, list) =
                (self.receive(helper!(masks::components(_, _, _, _)), &[cells, columns]), self.new_cell("list"));
            let kind = Type::Object(Container::FrozenMask, cell);
            let content = self.facts.types.widen(list, &kind);
            let is_alike = self.facts.types.same(&kind, &content);
            let regions = if is_alike { regions } else { self.copy_of(regions, &kind, &content) };
            return Ok(self.new_list(Container::List, regions, list));
        }
        let (pair, tables) = (Type::Tuple([Type::Int, Type::Int].into()), self.new_cell("image"));
        let content = self.facts.types.widen(tables, &pair);
        if content != pair {
            return self.unmask(set.cell);
        }
        let (out, layout) = (self.code.op(Op::Scratch(1)), self.layout(&pair));
        let arguments = [self.context(), out, cells, columns, address(&layout)];
        let header = self.call_helper(helper!(masks::symmetric(_, _, _, _, _)), &arguments, NO_ROOM);
        let image = self.code.load(out, 0);
        let image = self.new_mask(Container::FrozenMask, cell, image);
        if self.universe().rows() == self.universe().columns {
            return self.require(Test::Equal, header, 0, NARROW).map(|()| image);
        }
        let table = Val::Object(Object { container: Container::Frozenset, cell: tables, header });
        self.branch(header, |_| Ok(table), |_| Ok(image))
    }
}

/// The mask of a container of the module, if all its items have bits.
pub fn constant_bits(items: &Value, universe: Universe) -> Option<i64> {
    foreign::mask_of(&few_items(items, 64)?, universe).map(|mask| mask as i64)
}
