//! Loops over masks, which don't record the order in which Python would visit their items.
//!
//! A set in the position is built from its sorted items, so its order can be worked out. Any other mask is visited in
//! ascending order, if what the loop does shows that nothing but the order of the options could tell. If something
//! could, the set stays a hash table.

use hashbrown::HashSet;

use super::types::{Site, Type, Wrapper};
use super::value::{Object, Static, Val};
use super::{Body, Flag, Lower, Step, digest};
use crate::ir::{Atom, Binary, BlockId, Exit, Op, Test, Unary, Var, helper};
use crate::runtime::masks;

/// A filter's answers are kept for 2 to this power of the values that it depends on, which are at most so many words.
const MEMORY_BITS: i64 = 9;
const MAX_INPUTS: usize = 4;

const GOLDEN: i64 = 0x9e37_79b9_7f4a_7c15_u64 as i64;

/// Something done within a loop over a mask. A container goes by its address, or by the variable that collects it.
pub enum Effect {
    Born(Atom),
    Change(Atom),
    /// An item is added to a mask that is being built.
    Collect(Var, Val),
    /// A mask in memory gains items, loses items or is read.
    Grow(Object),
    Shrink(Object),
    Read(Object),
    /// A variable with this value is read.
    Use(Val),
    /// An option is written.
    Emit,
}

/// A set in the position.
#[derive(Clone, Copy)]
pub struct Given {
    bits: Atom,
    /// The address of the indices of its bits in Python's order, if some loop needs them.
    order: Atom,
}

/// What is noted for the loops over masks.
#[derive(Default)]
pub struct Watch {
    /// How many of them are being lowered.
    depth: usize,
    effects: Vec<Effect>,
    given: Vec<Given>,
    /// The variables that end with the same value in whatever order their loop goes.
    pub commuting: HashSet<Site>,
}

/// How the rounds of a loop bear on what follows it.
enum Verdict {
    Ordered,
    /// Only the order of the options depends on theirs.
    Emits,
    Unordered,
    /// They only add the item to a mask that is being built, or don't, as these words decide.
    Filter(Var, Vec<Var>),
}

/// Where a loop began.
struct Start {
    effects: usize,
    variables: usize,
    block: BlockId,
    jumps: Vec<usize>,
}

impl<'c> Lower<'c> {
    pub(super) fn log(&mut self, effect: impl FnOnce() -> Effect) {
        if self.watch.depth > 0 {
            self.watch.effects.push(effect());
        }
    }

    /// The position, once the sets in it have been noted.
    pub(super) fn note_given(&mut self, position: &Val) -> Val {
        match position {
            Val::Tuple(items) => Val::Tuple(items.iter().map(|item| self.note_given(item)).collect()),
            &Val::Object(set) if set.container.is_mask() && !self.is_boxed(set) => {
                let universe = self.universe();
                let bits = if universe.is_full { set.header } else { self.code.assume(set.header, 0, i64::MAX) };
                let mut order = Atom::ZERO;
                if self.facts.has(Flag::Ordered, digest(self.watch.given.len())) {
                    let hashes = self.constants.keep_table(&universe.hashes());
                    order = self.code.op(Op::Scratch(8));
                    self.code.call(
                        helper!(masks::order(_, _, _, _)),
                        &[bits, hashes, i64::from(universe.is_grid()).into(), order],
                    );
                }
                self.watch.given.push(Given { bits, order });
                Val::Object(Object { header: bits, ..set })
            }
            _ => position.clone(),
        }
    }

    fn given(&self, set: Object) -> Option<usize> {
        self.watch.given.iter().position(|given| given.bits == set.header)
    }

    /// Whether these are the items of a mask whose order can't be had, or are made from them one by one.
    pub(super) fn is_unordered(&self, items: &Val) -> bool {
        match items {
            Val::Static(Static::Generator(generator)) => {
                &*generator.closure.definition.name == "<genexpr>" && self.is_unordered(&generator.arguments[0])
            }
            _ => items.mask().is_some_and(|set| self.given(set).is_none()),
        }
    }

    /// The same items, for a loop that is right in any order.
    pub(super) fn in_any_order(items: &Val) -> Val {
        if items.mask().is_some() { Val::Wrapped(Wrapper::Ascending, items.clone().into()) } else { items.clone() }
    }

    pub(super) fn iterate_ascending(&mut self, bits: Atom, body: Body<'_, 'c>) -> Step<()> {
        let rest = self.code.var_from(bits);
        self.counted_loop(
            Some(64.into()),
            |this| this.code.test(Test::NotEqual, rest, 0),
            |this| {
                let (index, less) = (this.code.unary(Unary::TrailingZeros, rest.into()), this.code.subtract(rest, 1));
                let others = this.code.binary(Binary::And, rest, less);
                this.code.set(rest, others);
                let item = this.member(index);
                body(this, item)
            },
        )
    }

    pub(super) fn iterate_mask(&mut self, set: Object, body: Body<'_, 'c>) -> Step<()> {
        let (site, given, bits) = (self.site("loop"), self.given(set), self.all_bits(set)?);
        if let Some(given) = given.filter(|_| self.facts.has(Flag::Ordered, site)) {
            let (order, count) = (self.watch.given[given].order, self.code.unary(Unary::CountOnes, bits));
            return self.count_to(count, &|this, at| {
                let place = this.code.add(order, at);
                let index = this.code.op(Op::Load(1, place, 0));
                let item = this.member(index);
                body(this, item)
            });
        }
        let (todo, before, block) = (self.code.var_from(bits), self.code.block(), self.code.block());
        self.code.enter(before);
        self.code.enter(block);
        let jumps = self.labels.iter().map(Vec::len).collect();
        let start =
            Start { effects: self.watch.effects.len(), variables: self.code.function.bounds.len(), block, jumps };
        let visited = std::cell::RefCell::new(Val::None);
        self.watch.depth += 1;
        let outcome = self.iterate_ascending(todo.into(), &|this, item| {
            visited.replace(item.clone());
            body(this, item)?;
            // Python refuses to go on with a set that has changed.
            let now = this.bits(set);
            if now == set.header { Ok(()) } else { this.require(Test::Equal, now, bits, super::iterate::CHANGED) }
        });
        self.watch.depth -= 1;
        match (self.judge(&start, todo, &visited.into_inner()), given) {
            (Verdict::Ordered | Verdict::Emits, Some(given)) => {
                self.facts.learn(Flag::Ordered, site);
                self.facts.learn(Flag::Ordered, digest(given));
            }
            (Verdict::Ordered, None) => return self.unmask(set.cell),
            (Verdict::Filter(kept, inputs), _) if outcome.is_ok() => self.remember(before, [todo, kept], bits, &inputs),
            _ => {}
        }
        outcome
    }

    /// Judges the loop that has just been lowered.
    fn judge(&self, start: &Start, todo: Var, item: &Val) -> Verdict {
        let carried = self.facts.carried.get(&self.site("loop")).into_iter().flatten();
        let carried: Vec<_> =
            carried.filter(|(_, carried)| carried.kind != Type::Unbound).map(|pair| *pair.0).collect();
        let leaves_early = self.labels.iter().zip(&start.jumps).any(|(jumps, &before)| jumps.len() > before);
        if leaves_early || carried.iter().any(|key| !self.watch.commuting.contains(key)) {
            return Verdict::Ordered;
        }
        let effects = &self.watch.effects[start.effects..];
        let is_outer = |name: Atom| !effects.iter().any(|effect| matches!(effect, Effect::Born(born) if *born == name));
        let (mut emits, mut collected, mut in_memory) = (false, Vec::new(), Vec::new());
        for effect in effects {
            match effect {
                Effect::Change(name) if is_outer(*name) => return Verdict::Ordered,
                Effect::Collect(bits, added) if is_outer((*bits).into()) => collected.push((*bits, added)),
                Effect::Grow(set) | Effect::Shrink(set) | Effect::Read(set) if is_outer(set.header) => {
                    in_memory.push((std::mem::discriminant(effect), Type::Object(set.container, set.cell)));
                }
                Effect::Emit => emits = true,
                _ => {}
            }
        }
        let clashes = |(how, set): &(_, Type)| {
            in_memory.iter().any(|(other, alias)| other != how && self.facts.types.same(set, alias))
        };
        // `any` and `all` go on to the end here, where Python would stop.
        let writes =
            effects.iter().any(|one| matches!(one, Effect::Grow(set) | Effect::Shrink(set) if is_outer(set.header)));
        if in_memory.iter().any(clashes) || writes && !carried.is_empty() {
            return Verdict::Ordered;
        }
        match collected[..] {
            _ if emits => Verdict::Emits,
            [(kept, added)] if added.same(item) && carried.is_empty() && in_memory.is_empty() => {
                self.inputs(start, [todo, kept]).map_or(Verdict::Unordered, |inputs| Verdict::Filter(kept, inputs))
            }
            _ => Verdict::Unordered,
        }
    }

    /// The words from before a loop that it reads, apart from its `own`, if they are a few ints of the rules.
    fn inputs(&self, start: &Start, own: [Var; 2]) -> Option<Vec<Var>> {
        fn has_int(value: &Val, word: Atom) -> bool {
            value.integer() == Some(word)
                || matches!(value, Val::Tuple(items) if items.iter().any(|one| has_int(one, word)))
        }
        let blocks = &self.code.function.blocks[start.block..];
        let operands = blocks.iter().flat_map(|block| &block.insts).flat_map(|inst| inst.operands());
        let read = operands.filter_map(Atom::var).chain(blocks.iter().filter_map(|block| block.exit.condition()));
        let mut inputs: Vec<Var> = read.filter(|var| var.0 < start.variables && !own.contains(var)).collect();
        inputs.sort_unstable();
        inputs.dedup();
        let effects = &self.watch.effects[start.effects..];
        let is_int =
            |&var: &Var| effects.iter().any(|one| matches!(one, Effect::Use(value) if has_int(value, var.into())));
        (inputs.len() <= MAX_INPUTS && inputs.iter().all(is_int)).then_some(inputs)
    }

    /// Has a filter visit only the items that it hasn't yet been asked about with these inputs.
    /// An entry of its memory is the items that were asked about, those that were kept, and the inputs.
    fn remember(&mut self, before: BlockId, [todo, kept]: [Var; 2], bits: Atom, inputs: &[Var]) {
        let width = 2 + inputs.len();
        let Some(memory) = self.constants.keep_words(&vec![0; width << MEMORY_BITS]) else { return };
        let after = std::mem::replace(&mut self.code.current, before);
        let code = &mut self.code;
        let mixed = inputs.iter().fold(Atom::ZERO, |mixed, &input| code.index(input, mixed, 67));
        let mixed = code.multiply(mixed, GOLDEN);
        let place = code.binary(Binary::ShiftRight, mixed, 64 - MEMORY_BITS);
        let place = code.binary(Binary::And, place, (1 << MEMORY_BITS) - 1);
        let entry = code.index(memory, place, 8 * width);
        let differs = inputs.iter().enumerate().fold(Atom::ZERO, |differs, (at, &input)| {
            let own = code.load(entry, 2 + at);
            let difference = code.binary(Binary::Xor, own, input);
            code.binary(Binary::Or, differs, difference)
        });
        let [asked, answers] = [0, 1].map(|word| {
            let known = code.load(entry, word);
            code.select(differs, 0, known)
        });
        let (earlier, all_asked) = (code.copy(kept), code.binary(Binary::Or, asked, bits));
        let unasked = code.binary(Binary::Xor, all_asked, asked);
        code.set(todo, unasked);
        code.set(kept, answers);

        code.current = after;
        let (done, changed) = (code.block(), code.binary(Binary::Or, differs, unasked));
        let unchanged = code.branch(changed);
        code.mark_cold();
        let words: Vec<Atom> =
            [all_asked, kept.into()].into_iter().chain(inputs.iter().map(|&var| var.into())).collect();
        code.store_all(entry, &words);
        code.end(Exit::Jump(done));
        code.current = unchanged;
        code.enter(done);
        let chosen = code.binary(Binary::And, kept, bits);
        let all = code.binary(Binary::Or, earlier, chosen);
        code.set(kept, all);
    }
}
