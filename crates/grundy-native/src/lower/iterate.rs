//! Loops over anything that has items. The loop's body is a callback, lowered wherever an item appears.

use grundy_script::Value;

use super::calls::Outlets;
use super::constants::few_items;
use super::types::{Container, Type, Wrapper};
use super::value::{Closure, Generator, Object, Slice, Static, Val};
use super::{Body, Dead, Flag, Lower, Step, Trail, digest};
use crate::ir::{Atom, Binary, Test, Var};
use crate::runtime::Arena;
use crate::runtime::table::Table;

/// The most rounds of a loop that are lowered one by one.
const MAX_ROUNDS: usize = 64;

/// The most statements and expressions in all those rounds together.
const MAX_UNROLLED: usize = 2500;

pub const CHANGED: &str = "a container changes size during a loop over it";

impl<'c> Lower<'c> {
    pub(super) fn iterate(&mut self, items: &Val, body: Body<'_, 'c>) -> Step<()> {
        self.cases(items, &|this, items| this.iterate_one(items, body).map(|()| Val::None)).map(drop)
    }

    fn iterate_one(&mut self, items: &Val, body: Body<'_, 'c>) -> Step<()> {
        let keys = self.entries(items).map(|(keys, _)| Val::Tuple(keys.into()));
        if let Some(inner) = self.instance_items(items).transpose()?.or(keys).or_else(|| items.listed().cloned()) {
            return self.iterate(&inner, body);
        }
        if let Some(known) = self.known_items(items)? {
            return self.unroll(&known, body);
        }
        let stays = matches!(items, Val::Const(Value::List(_)) | Val::Packed(_));
        match if stays { items.clone() } else { self.realize(items)? } {
            Val::Packed(digits) => self.iterate_packed(digits, body),
            Val::Object(set) if set.container.is_mask() => self.iterate_mask(set, body),
            Val::Wrapped(Wrapper::Ascending, set) if let Some(set) = set.mask() => {
                self.all_bits(set).and_then(|bits| self.iterate_ascending(bits, body))
            }
            Val::Range(range) => self.iterate_range(range, body),
            Val::Str(text) => self.count_to(text.length, &|this, index| {
                let address = this.code.index(text.address, index, 8);
                body(this, Val::Str(Slice { address, length: Atom::ONE }))
            }),
            Val::Object(list) if list.container.is_list() && self.facts.types.usage(list.cell).mutated => {
                self.iterate_changing(list, body)
            }
            Val::Object(table) if !table.container.is_list() => self.iterate_table(table, false, body),
            Val::Wrapped(Wrapper::Items, dict) => {
                let dict = self.table(&dict)?;
                self.iterate_table(dict, true, body)
            }
            Val::Static(Static::Generator(generator)) => self.consume(&generator, body),
            _ => match self.items_in_memory(items)? {
                (_, Type::Never) => Ok(()),
                (slice, kind) => self.count_to(slice.length, &|this, index| {
                    let item = this.item_of(items, slice, index, &kind);
                    body(this, item)
                }),
            },
        }
    }

    /// The items, if there are few and each is to have its own copy of the loop's body.
    fn known_items(&mut self, items: &Val) -> Step<Option<Vec<Val>>> {
        if self.facts.has(Flag::Rolled, self.site("loop")) && !items.has_static() {
            return Ok(None);
        }
        Ok(match items {
            Val::Tuple(items) => Some(items.to_vec()),
            &Val::Range([Atom::Const(start), Atom::Const(stop), Atom::Const(step)]) => {
                let within = |at: &i64| if step > 0 { *at < stop } else { *at > stop };
                let all = std::iter::successors(Some(start), |at| at.checked_add(step)).take_while(within);
                Some(all.take(MAX_ROUNDS + 1).map(Val::int).collect::<Vec<_>>()).filter(|all| all.len() <= MAX_ROUNDS)
            }
            // A loop may well end before it comes to a large integer, which can't be imported.
            Val::Const(value) => few_items(value, MAX_ROUNDS)
                .filter(|items| !items.iter().any(|item| matches!(item, Value::Big(_))))
                .map(|items| items.iter().map(|item| self.import(item)).collect())
                .transpose()?,
            _ => None,
        })
    }

    fn unroll(&mut self, items: &[Val], body: Body<'_, 'c>) -> Step<()> {
        let (site, path, fuel) = (self.site("loop"), self.trail.path, self.fuel);
        let may_roll = !items.iter().any(Val::has_static);
        for (round, item) in items.iter().enumerate() {
            if may_roll && round > 0 && (fuel - self.fuel) * items.len() > MAX_UNROLLED * round {
                self.facts.learn(Flag::Rolled, site);
                break;
            }
            self.trail.path = if round == 0 { path } else { digest((site, round)) };
            let outcome = body(self, item.clone());
            self.trail.path = path;
            outcome?;
        }
        Ok(())
    }

    /// A loop that goes on while `more` holds, and whose `round` also moves its counter on.
    pub(super) fn counted_loop(
        &mut self,
        trips: Option<Atom>,
        more: impl Fn(&mut Self) -> Atom,
        round: impl Fn(&mut Self) -> Step<()>,
    ) -> Step<()> {
        self.run_loop(trips, &|this, finished| {
            let more = more(this);
            this.fork(more, finished).and_then(|()| round(this))
        })
    }

    /// Runs `each` on the present value of a counter that is below `limit`, then adds 1 to that.
    fn step(&mut self, counter: Var, limit: i64, each: impl FnOnce(&mut Self, Atom) -> Step<()>) -> Step<()> {
        let index = self.code.assume(counter, 0, limit.saturating_sub(1));
        each(self, index)?;
        let next = self.code.add(index, 1);
        self.code.set(counter, next);
        Ok(())
    }

    pub(super) fn count_to(&mut self, count: Atom, each: &dyn Fn(&mut Self, Atom) -> Step<()>) -> Step<()> {
        let (counter, limit) = (self.code.var_from(0), self.code.bounds(count).1);
        self.counted_loop(
            Some(count),
            |this| this.code.test(Test::Less, counter, count),
            |this| this.step(counter, limit, each),
        )
    }

    fn iterate_range(&mut self, range: [Atom; 3], body: Body<'_, 'c>) -> Step<()> {
        let [start, stop, step] = range;
        let (first, last, pace) = (self.code.bounds(start), self.code.bounds(stop), self.code.bounds(step));
        let (low, high) = match pace {
            (0.., _) => (first.0, last.1.saturating_sub(1)),
            (_, ..=0) => (last.0.saturating_add(1), first.1),
            _ => {
                let length = self.length(&Val::Range(range))?;
                return self.count_to(length, &|this, index| {
                    let offset = this.code.multiply(index, step);
                    let item = this.code.add(start, offset);
                    body(this, Val::Int(item))
                });
            }
        };
        let (counter, is_rising) = (self.code.var_from(start), pace.0 >= 0);
        let trips = if is_rising { self.code.subtract(stop, start) } else { self.code.subtract(start, stop) };
        let (lesser, greater) = if is_rising { (counter.into(), stop) } else { (stop, counter.into()) };
        self.counted_loop(
            Some(trips),
            |this| this.code.test(Test::Less, lesser, greater),
            |this| {
                let item = this.code.assume(counter, low, high);
                body(this, Val::Int(item))?;
                let next = this.checked(Binary::Add, item, step);
                this.code.set(counter, next);
                Ok(())
            },
        )
    }

    /// A list may grow or shrink during the loop, so its header is read in each round.
    fn iterate_changing(&mut self, list: Object, body: Body<'_, 'c>) -> Step<()> {
        let (kind, counter, before) =
            (self.facts.types.content(list.cell), self.code.var_from(0), self.list_items(list));
        if kind == Type::Never {
            return Ok(());
        }
        let more = |this: &mut Self| {
            let length = this.object_length(list);
            this.code.test(Test::Less, counter, length)
        };
        let round = |this: &mut Self, index| {
            let items = this.list_items(list);
            let item = this.item_at(items, index, &kind);
            body(this, item)?;
            if list.container == Container::Deque {
                let after = this.list_items(list);
                this.require(Test::Equal, before.address, after.address, CHANGED)?;
                this.require(Test::Equal, before.length, after.length, CHANGED)?;
            }
            Ok(())
        };
        self.counted_loop(None, more, |this| this.step(counter, Arena::MAX_WORDS, round))
    }

    /// Goes through the keys of a set or a dict, or the pairs of a dict.
    fn iterate_table(&mut self, table: Object, pairs: bool, body: Body<'_, 'c>) -> Step<()> {
        let content = self.facts.types.content(table.cell);
        if content == Type::Never {
            return Ok(());
        }
        let kind = if table.container.is_dict() && !pairs { content.pair().0 } else { content.clone() };
        let [entries, extent, version] =
            [Table::ENTRIES, Table::EXTENT, Table::VERSION].map(|field| self.code.load_field(table.header, field));
        let extent = self.code.assume(extent, 0, Arena::MAX_WORDS);
        self.count_to(extent, &|this, index| {
            let entry = this.code.index(entries, index, 8 * (Table::PREFIX + content.width()));
            let state = this.code.load(entry, 0);
            let is_live = this.code.test(Test::Equal, state, Table::LIVE as i64);
            let visit = |this: &mut Self| {
                let item = this.load(&kind, entry, Table::PREFIX);
                body(this, item)?;
                let now = this.code.load_field(table.header, Table::VERSION);
                this.require(Test::Equal, now, version, CHANGED).map(|()| Val::None)
            };
            this.branch(is_live, visit, |_| Ok(Val::None)).map(drop)
        })
    }

    fn consume(&mut self, generator: &Generator, body: Body<'_, 'c>) -> Step<()> {
        if self.env.remove(&generator.token).is_none() {
            return self.unsupported("going on with a generator that was begun elsewhere");
        }
        if self.facts.has(Flag::Recursive, generator.closure.site()) {
            return self.iterate_outlined(generator, body);
        }
        let consumer = self.trail.clone();
        self.trail.callers = generator.callers.clone();
        let outcome = self.run_generator(&generator.closure, &generator.arguments, &|this, item| {
            let resumed = Trail { path: this.site("yield"), ..consumer.clone() };
            let paused = std::mem::replace(&mut this.trail, resumed);
            let outcome = body(this, item);
            this.trail = paused;
            outcome
        });
        self.trail = consumer;
        outcome
    }

    pub(super) fn run_generator(&mut self, closure: &Closure, arguments: &[Val], body: Body<'_, 'c>) -> Step<()> {
        let finish = |this: &mut Self, value: Val| -> Result<(), Dead> {
            if matches!(value, Val::None) { Ok(()) } else { this.unsupported("a generator that returns a value") }
        };
        self.inline(closure, arguments, Outlets { on_return: Some(&finish), on_listed: None, on_yield: Some(body) })
            .map(drop)
    }
}
