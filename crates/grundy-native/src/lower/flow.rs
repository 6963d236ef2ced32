//! Paths that part and meet: branches, labels and loops, with the variables that each path has.

use std::collections::{BTreeMap, BTreeSet};

use super::types::Site;
use super::value::{Slot, Val};
use super::{Dead, Flag, Lower, Step};
use crate::ir::{Atom, BlockId, Exit, Loop, Test};
use crate::runtime::Arena;

/// A path that is waiting to meet others.
pub struct Edge {
    block: BlockId,
    env: BTreeMap<Slot, Val>,
    value: Val,
}

/// Somewhere ahead to jump to.
#[derive(Clone, Copy)]
pub struct Label(usize);

impl Lower<'_> {
    pub(super) fn new_slot(&mut self, key: Site) -> Slot {
        self.open.insert(self.next_slot, key);
        self.next_slot += 1;
        self.next_slot - 1
    }

    /// Forgets the slots from `first` on.
    pub(super) fn release(&mut self, first: Slot) {
        self.open.split_off(&first);
        self.env.split_off(&first);
    }

    /// Sets the present path aside.
    pub(super) fn leave(&mut self, value: Val) -> Edge {
        Edge { block: self.code.current, env: std::mem::take(&mut self.env), value }
    }

    /// Carries on where `test` holds, and adds the path where it doesn't to `others`.
    pub(super) fn fork(&mut self, test: Atom, others: &mut Vec<Edge>) -> Step<()> {
        match test.known() {
            Some(0) => {
                others.push(self.leave(Val::None));
                return Err(Dead);
            }
            Some(_) => {}
            None => others.push(Edge { block: self.code.branch(test), env: self.env.clone(), value: Val::None }),
        }
        Ok(())
    }

    /// Adds the present path to `edges`, if it goes on.
    pub(super) fn gather(&mut self, outcome: Step, edges: &mut Vec<Edge>) {
        if let Ok(value) = outcome {
            edges.push(self.leave(value));
        }
    }

    /// Carries on where the paths meet, with the value that each brings.
    pub(super) fn merge(&mut self, mut edges: Vec<Edge>) -> Step {
        if edges.iter().any(|edge| !edge.value.same(&edges[0].value)) {
            for edge in edges.extract_if(.., |edge| edge.value.has_static()) {
                self.code.current = edge.block;
                self.unsupported::<()>("a function or generator that is chosen at run time").ok();
            }
        }
        if edges.len() <= 1 {
            let edge = edges.pop().ok_or(Dead)?;
            (self.code.current, self.env) = (edge.block, edge.env);
            return Ok(edge.value);
        }
        let slots: BTreeSet<Slot> = edges.iter().flat_map(|edge| edge.env.keys().copied()).collect();
        let mut env = BTreeMap::new();
        for slot in slots {
            let Some(&key) = self.open.get(&slot) else { continue };
            let values: Vec<_> =
                edges.iter().map(|edge| edge.env.get(&slot).map_or(Val::Unbound, Val::clone)).collect();
            if self.facts.has(Flag::Wanted, key) || !values.iter().any(|value| matches!(value, Val::Unbound)) {
                env.insert(slot, self.choose(&mut edges, &values));
            }
        }
        let values: Vec<_> = edges.iter().map(|edge| edge.value.clone()).collect();
        let value = self.choose(&mut edges, &values);
        let meeting = self.code.block();
        for edge in edges {
            self.code.current = edge.block;
            self.code.enter(meeting);
        }
        self.env = env;
        Ok(value)
    }

    /// The value that is `values[k]` after coming along `edges[k]`.
    fn choose(&mut self, edges: &mut [Edge], values: &[Val]) -> Val {
        if values.iter().all(|value| value.same(&values[0])) {
            return values[0].clone();
        }
        let kind = self.common_type(values);
        let mut rows = Vec::new();
        for (edge, value) in edges.iter_mut().zip(values) {
            self.code.current = edge.block;
            rows.push(self.words(value, &kind));
            edge.block = self.code.current;
        }
        let mut choose_word = |column: usize| {
            if rows.iter().all(|row| row[column] == rows[0][column]) {
                return rows[0][column];
            }
            let bounds = rows.iter().map(|row| self.code.bounds(row[column]));
            let bounds = bounds.fold((i64::MAX, i64::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)));
            let var = self.code.bounded_var(bounds);
            for (edge, row) in edges.iter().zip(&rows) {
                self.code.current = edge.block;
                self.code.set(var, row[column]);
            }
            var.into()
        };
        let words: Vec<Atom> = (0..kind.width()).map(&mut choose_word).collect();
        super::words::assemble(&kind, &words)
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(Vec::new());
        Label(self.labels.len() - 1)
    }

    pub(super) fn jump<T>(&mut self, label: Label, value: Val) -> Step<T> {
        let edge = self.leave(value);
        self.labels[label.0].push(edge);
        Err(Dead)
    }

    /// Reaches a label, both by the jumps to it and by the path whose outcome is given.
    pub(super) fn land(&mut self, label: Label, outcome: Step<()>) -> Step {
        let mut edges = std::mem::take(&mut self.labels[label.0]);
        self.gather(outcome.map(|()| Val::None), &mut edges);
        self.merge(edges)
    }

    /// Lowers `then` on the present path, and `otherwise` on `others`, and lets them meet.
    pub(super) fn either(
        &mut self,
        (taken, others): (Step<()>, Vec<Edge>),
        then: impl FnOnce(&mut Self) -> Step,
        otherwise: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        let mut ends = Vec::new();
        let outcome = taken.and_then(|()| then(self));
        self.gather(outcome, &mut ends);
        let outcome = self.merge(others).and_then(|_| otherwise(self));
        self.gather(outcome, &mut ends);
        self.merge(ends)
    }

    pub(super) fn branch(
        &mut self,
        test: Atom,
        then: impl FnOnce(&mut Self) -> Step,
        otherwise: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        let mut others = Vec::new();
        let taken = self.fork(test, &mut others);
        self.either((taken, others), then, otherwise)
    }

    /// Lowers `each` once for every type that `value` may have.
    pub(super) fn cases(&mut self, value: &Val, each: &dyn Fn(&mut Self, &Val) -> Step) -> Step {
        let (tag, alternatives) = match value {
            Val::Union(tag, alternatives) => (*tag, alternatives),
            Val::Unbound => return self.unsupported("reading a function or a large integer from a container"),
            single => return each(self, single),
        };
        let mut ends = Vec::new();
        for (number, alternative) in alternatives.iter().enumerate() {
            let last = number + 1 == alternatives.len();
            let chosen = if last { Atom::ONE } else { self.code.test(Test::Equal, tag, Atom::count(number)) };
            let mut others = Vec::new();
            let outcome = self.fork(chosen, &mut others).and_then(|()| self.cases(alternative, each));
            self.gather(outcome, &mut ends);
            if self.merge(others).is_err() {
                break;
            }
        }
        self.merge(ends)
    }

    /// As [`Lower::cases`], for two values.
    pub(super) fn pair_cases(&mut self, a: &Val, b: &Val, each: &dyn Fn(&mut Self, &Val, &Val) -> Step) -> Step {
        self.cases(a, &|this, a| this.cases(b, &|this, b| each(this, a, b)))
    }

    /// Emits `then` under a test. It must leave Python's variables alone.
    pub(super) fn when(&mut self, test: Atom, then: impl FnOnce(&mut Self)) {
        match test.known() {
            Some(0) => {}
            Some(_) => then(self),
            None => {
                let (skip, after) = (self.code.branch(test), self.code.block());
                then(self);
                self.code.end(Exit::Jump(after));
                self.code.current = skip;
                self.code.enter(after);
            }
        }
    }

    /// Emits a loop over the indices of something in memory. It must leave Python's variables alone.
    pub(super) fn repeat(&mut self, count: Atom, body: impl FnOnce(&mut Self, Atom)) {
        let (counter, head) = (self.code.var_from(0), self.code.block());
        self.code.enter(head);
        let more = self.code.test(Test::Less, counter, count);
        let after = self.code.branch(more);
        let index = self.code.assume(counter, 0, Arena::MAX_WORDS);
        body(self, index);
        let next = self.code.add(index, 1);
        self.code.set(counter, next);
        self.code.end(Exit::Jump(head));
        self.code.function.loops.push(Loop { head, latch: self.code.current, trips: Some(count) });
        self.code.current = after;
    }
}
