//! Functions that can't be inlined: those that call themselves, and those under `@cache`.
//!
//! Each gets machine code of its own. Its frame holds its arguments, then the variables that it shares with
//! enclosing functions, then its result. A generator runs to its end at once, and gives a tuple of its items.

use std::mem::{replace, take};
use std::rc::Rc;

use super::calls::Outlets;
use super::order::Effect;
use super::types::{Cell, Site, Type, Usage};
use super::value::{Callers, Closure, Generator, Slot, Static, Val};
use super::{Body, Flag, Lower, Step, Trail, address, digest};
use crate::ir::{Atom, Exit, Function, Inst, Op, Test, helper};
use crate::runtime::memo::{self, Memos};
use crate::runtime::table::Table;
use crate::runtime::{Context, Form, Layout};

/// A function with machine code of its own. Its index is that of the code.
#[derive(Clone)]
pub struct Instance {
    definition: Site,
    /// For each value of the frame, what it is if it exists only while compiling.
    fixed: Vec<Option<Val>>,
    shared: Vec<Slot>,
    /// Holds the type of the tuple of the frame's values.
    inputs: Cell,
    result: Cell,
    site: Site,
}

/// A call whose frame has been filled.
struct Prepared {
    number: usize,
    frame: Atom,
    inputs: Type,
    result: Type,
}

impl<'c> Lower<'c> {
    /// The variables of calls being inlined that a function and its arguments can reach.
    pub(super) fn shared_slots(&self, closure: &Closure, arguments: &[Val]) -> Vec<Slot> {
        let (mut found, mut slots, mut values) = (Vec::new(), closure.captured.clone(), arguments.to_vec());
        loop {
            match values.pop() {
                Some(Val::Static(Static::Closure(inner))) => slots.extend(&inner.captured),
                Some(Val::Static(Static::Generator(inner))) => {
                    slots.extend(&inner.closure.captured);
                    values.extend_from_slice(&inner.arguments);
                }
                Some(Val::Tuple(items)) => values.extend_from_slice(&items),
                Some(_) => {}
                None => {
                    let Some(slot) = slots.pop() else { return found };
                    if self.open.contains_key(&slot) && !found.contains(&slot) {
                        found.push(slot);
                        values.extend(self.env.get(&slot).cloned());
                    }
                }
            }
        }
    }

    fn slot_value(&self, slot: Slot) -> Val {
        self.env.get(&slot).cloned().unwrap_or(Val::Unbound)
    }

    fn is_assigned(&self, instance: &Instance, slot: Slot) -> bool {
        self.facts.has(Flag::Assigned, digest((instance.site, self.open[&slot])))
    }

    fn prepare(&mut self, closure: &Rc<Closure>, arguments: &[Val]) -> Step<Prepared> {
        self.log(|| Effect::Change(Atom::ZERO));
        let shared = self.shared_slots(closure, arguments);
        let values: Vec<Val> = arguments.iter().cloned().chain(shared.iter().map(|&at| self.slot_value(at))).collect();
        if values.iter().any(|value| value.has_static() && !value.is_constant()) {
            return self.unsupported("giving a generator or a method to a function that calls itself");
        }
        let fixed: Vec<_> = values.iter().map(|value| value.has_static().then(|| value.clone())).collect();
        let passed = values.iter().map(|value| if value.has_static() { Val::None } else { value.clone() });
        let passed = Val::Tuple(passed.collect());
        let agree = |(a, b): (&Option<Val>, &Option<Val>)| match (a, b) {
            (Some(a), Some(b)) => a.same(b),
            _ => a.is_none() && b.is_none(),
        };
        let known = self.instances.iter().position(|known| {
            (known.definition, &known.shared) == (closure.site(), &shared) && known.fixed.iter().zip(&fixed).all(agree)
        });
        let number = known.unwrap_or(self.instances.len());
        if known.is_none() {
            let site = self.site((closure.site(), "outlined"));
            let [inputs, result] = ["inputs", "result"].map(|role| self.facts.types.cell(digest((site, role))));
            self.instances.push(Instance { definition: closure.site(), fixed, shared, inputs, result, site });
            self.functions.push(Function::default());
        }
        let instance = self.instances[number].clone();
        self.admit(instance.inputs, &passed)?;
        if known.is_none() {
            self.functions[number] = self.outline(closure, &instance);
        }
        let [inputs, result] = [instance.inputs, instance.result].map(|cell| self.facts.types.content(cell));
        let result = if closure.definition.is_generator { Type::Seq(result.into()) } else { result };
        let frame = self.code.op(Op::Scratch(inputs.width() + result.width()));
        self.store(&passed, &inputs, frame, 0);
        Ok(Prepared { number, frame, inputs, result })
    }

    fn outline(&mut self, closure: &Closure, instance: &Instance) -> Function {
        let trail = Trail { path: instance.site, callers: Callers::default(), ..self.trail };
        let (code, env, watch) = (take(&mut self.code), take(&mut self.env), take(&mut self.watch));
        let trail = replace(&mut self.trail, trail);
        if self.outlined_body(closure, instance).is_ok() {
            self.code.end(Exit::Return);
        }
        (self.env, self.trail, self.watch) = (env, trail, watch);
        replace(&mut self.code, code).function
    }

    fn outlined_body(&mut self, closure: &Closure, instance: &Instance) -> Step<()> {
        let (floor, depth) =
            (self.code.load_field(self.context(), Context::STACK_FLOOR), self.code.op(Op::StackPointer));
        self.require(Test::Below, floor, depth, "the calls go too deep for the stack")?;
        self.code.push(Inst::Poll(self.context(), 1));
        let (frame, inputs) = (self.code.op(Op::Frame), self.facts.types.content(instance.inputs));
        let Val::Tuple(passed) = self.load(&inputs, frame, 0) else { return self.unsupported("this call") };
        let values = passed.iter().zip(&instance.fixed).map(|(passed, fixed)| fixed.as_ref().unwrap_or(passed));
        let values: Vec<Val> = values.cloned().collect();
        let (arguments, shared) = values.split_at(values.len() - instance.shared.len());
        self.env.extend(instance.shared.iter().copied().zip(shared.iter().cloned()));

        let (result, kind) = if closure.definition.is_generator {
            let buffer = self.new_buffer(instance.result);
            self.run_generator(closure, arguments, &|this, item| this.push(buffer, &item))?;
            let item = Rc::new(self.facts.types.content(instance.result));
            (Val::Seq(self.collected(buffer), item.clone()), Type::Seq(item))
        } else {
            let result = self.inline(closure, arguments, Outlets::default())?;
            let kind = self.admit(instance.result, &result)?;
            (result, kind)
        };
        self.store(&result, &kind, frame, inputs.width());

        let mut after = passed.to_vec();
        for (at, (&slot, before)) in instance.shared.iter().zip(shared).enumerate() {
            if !self.slot_value(slot).same(before) {
                if before.has_static() {
                    return self.unsupported("assigning a variable that holds a function");
                }
                self.facts.learn(Flag::Assigned, digest((instance.site, self.open[&slot])));
                after[arguments.len() + at] = self.slot_value(slot);
            }
        }
        if after.iter().zip(passed.iter()).any(|(after, before)| !after.same(before)) {
            let after = Val::Tuple(after.into());
            self.admit(instance.inputs, &after)?;
            self.store(&after, &inputs, frame, 0);
        }
        Ok(())
    }

    fn returned(&mut self, kind: &Type, address: Atom, offset: usize) -> Step {
        if *kind == Type::Never {
            self.give_up("a function never returns")
        } else {
            Ok(self.load(kind, address, offset))
        }
    }

    pub(super) fn call_outlined(&mut self, closure: &Rc<Closure>, arguments: &[Val]) -> Step {
        let call = self.prepare(closure, arguments)?;
        let instance = self.instances[call.number].clone();
        if closure.definition.is_generator {
            let assigns = instance.shared.iter().any(|&slot| self.is_assigned(&instance, slot));
            if assigns || ![&call.inputs, &call.result].iter().all(|kind| self.facts.types.is_settled(kind)) {
                return self.unsupported("a generator that calls itself and shares changing values");
            }
        }
        self.code.push(Inst::Invoke(call.number, call.frame));
        if let Val::Tuple(after) = self.load(&call.inputs, call.frame, 0) {
            for (&slot, value) in instance.shared.iter().zip(&after[arguments.len()..]) {
                if self.is_assigned(&instance, slot) {
                    self.env.insert(slot, value.clone());
                }
            }
        }
        self.returned(&call.result, call.frame, call.inputs.width())
    }

    /// Gives `body` the items of a generator that calls itself.
    pub(super) fn iterate_outlined(&mut self, generator: &Generator, body: Body<'_, 'c>) -> Step<()> {
        let shared = self.shared_slots(&generator.closure, &generator.arguments);
        let items = self.call_outlined(&generator.closure, &generator.arguments)?;
        self.iterate(&items, &|this, item| {
            let before: Vec<Val> = shared.iter().map(|&slot| this.slot_value(slot)).collect();
            body(this, item)?;
            if shared.iter().zip(&before).all(|(&slot, before)| this.slot_value(slot).same(before)) {
                return Ok(());
            }
            this.unsupported("changing a variable of a generator that calls itself")
        })
    }

    pub(super) fn call_cached(&mut self, closure: &Rc<Closure>, arguments: &[Val]) -> Step {
        if closure.definition.is_generator || arguments.iter().any(Val::has_static) {
            return self.unsupported("this use of a cached function");
        }
        let call = self.prepare(closure, arguments)?;
        let kept = self.lasting(&call.result, self.instances[call.number].site);
        let [key, value] = [&call.inputs, &kept].map(|kind| self.facts.types.layout(kind));
        let fits = key.is_hashable() && value.is_portable() && value == self.facts.types.layout(&call.result);
        if !fits || call.number >= Memos::COUNT {
            return self.unsupported("caching these values");
        }
        let offset = Table::PREFIX + key.width;
        let layout = self.constants.keep(Layout { form: Form::Dict(key.into(), value.into()), width: 1 });
        let request = [self.context(), Atom::count(call.number), address(&layout), call.frame];

        let entry = self.code.var_from(0);
        if let ([Type::Int], [Val::Int(number)]) = (call.inputs.parts(), arguments) {
            let [entries, span] =
                [0, 1].map(|field| self.code.load_field(self.context(), Memos::direct(call.number) + field));
            let is_small = self.code.test(Test::Below, *number, span);
            self.when(is_small, |this| {
                let place = this.code.index(entries, *number, 8);
                let found = this.code.load(place, 0);
                this.code.set(entry, found);
            });
        }
        for compute in [false, true] {
            let missing = self.code.test(Test::Equal, entry, 0);
            self.when(missing, |this| {
                let found = if compute {
                    this.code.push(Inst::Invoke(call.number, call.frame));
                    this.call_helper(helper!(memo::remember(_, _, _, _)), &request, "the cache of a function is full")
                } else {
                    this.code.call(helper!(memo::recall(_, _, _, _)), &request)
                };
                this.code.set(entry, found);
            });
        }
        self.returned(&kept, entry.into(), offset)
    }

    /// The type of a copy that outlives the position.
    fn lasting(&mut self, kind: &Type, site: Site) -> Type {
        let mut parts = kind.parts().iter().enumerate().map(|(at, part)| self.lasting(part, digest((site, at))));
        match kind {
            Type::Tuple(_) => Type::Tuple(parts.collect()),
            Type::Union(_) => Type::Union(parts.collect()),
            Type::Seq(_) => Type::Seq(parts.next().unwrap_or(Type::Never).into()),
            &Type::Object(container, cell) if self.facts.types.is_small(kind) => {
                let copy = self.facts.types.cell(digest((site, "lasting")));
                let item = self.lasting(&self.facts.types.content(cell), digest((site, "item")));
                self.facts.types.widen(copy, &item);
                self.facts.types.note(copy, Usage { lasting: true, ..Usage::default() });
                Type::Object(container, copy)
            }
            _ => kind.clone(),
        }
    }
}
