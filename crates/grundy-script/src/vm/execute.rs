//! The loop that runs a frame.

use std::rc::Rc;

use smallvec::SmallVec;

use super::frame::Exit;
use super::{Arguments, Code, Frame, Iter, Op, Operand, Register, Site};
use crate::ast::{BinaryOp, Name};
use crate::fault::{Eval, Fault, fault};
use crate::library::is_shared;
use crate::ops::{index_within, small_binary};
use crate::spelling::suggestion;
use crate::value::{DictKind, Entries, Function, Range, SharedCell, Table, Tuple, Value};
use crate::{Interpreter, Module};

#[inline(always)]
fn run(registers: &mut [Value], first: Register, count: u32) -> &mut [Value] {
    &mut registers[first as usize..(first + count) as usize]
}

fn cell(registers: &[Value], slot: Register) -> &Rc<SharedCell> {
    match &registers[slot as usize] {
        Value::Cell(cell) => cell,
        _ => unreachable!("a shared variable's register holds its cell"),
    }
}

#[cold]
fn unbound(code: &Code, slot: Register) -> Fault {
    let slot = &code.definition.slots[slot as usize];
    match slot.storage {
        crate::ast::Storage::Captured => fault!(NameError, "the variable '{}' has no value yet", slot.name),
        _ => fault!(UnboundLocalError, "the local variable '{}' has no value here", slot.name),
    }
}

impl Interpreter {
    /// Runs the frame until it yields or returns, passing exceptions to its handlers.
    pub(super) fn execute(&self, code: &Code, frame: &mut Frame) -> Eval<Exit> {
        loop {
            let fault = match self.steps(code, frame) {
                Ok(exit) => return Ok(exit),
                Err(fault) => fault,
            };
            self.catch(code, frame, fault)?;
        }
    }

    #[cold]
    fn catch(&self, code: &Code, frame: &mut Frame, fault: Fault) -> Eval<()> {
        let step = frame.next - 1;
        let fault =
            if is_shared(&code.definition) { fault } else { fault.at(&code.definition.source, code.spans[step]) };
        let Some((guard, exception)) =
            code.guards.iter().find(|guard| guard.steps.contains(&step)).zip(fault.exception())
        else {
            return Err(fault);
        };
        frame.registers[guard.exception as usize] = Value::Exception(exception.clone());
        frame.next = guard.target;
        Ok(())
    }

    /// The common steps. The rest are apart, so that this keeps a small stack frame.
    #[inline(always)]
    fn steps(&self, code: &Code, Frame { registers, cursors, next }: &mut Frame) -> Eval<Exit> {
        let registers = registers.as_mut_slice();
        loop {
            let op = &code.ops[*next];
            *next += 1;
            let read = |operand: Operand| operand.read(registers, code);
            let (to, value) = match *op {
                Op::Move { to, from } => (to, read(from).copied()),
                Op::Binary { op, to, left, right } | Op::Update { op, to, left, right }
                    if let (Value::Int(a), Value::Int(b)) = (read(left), read(right))
                        && let Some(result) = small_binary(op, *a, *b) =>
                {
                    (to, Value::Int(result))
                }
                Op::Compare { op, to, left, right } => (to, self.compare(op, read(left), read(right))?.into()),
                Op::LoadGlobal { to, slot } => (to, self.load_global(slot)?),
                Op::LoadCell { to, slot } => match cell(registers, slot).0.borrow().copied() {
                    Value::Unbound => return Err(unbound(code, slot)),
                    value => (to, value),
                },
                Op::Item { to, container, index } => (to, self.quick_item(read(container), read(index))?),
                Op::Tuple { to, first, count } => {
                    (to, Value::tuple(run(registers, first, count).iter_mut().map(std::mem::take)))
                }
                Op::Call { to, callee, first, count } => {
                    (to, self.invoke(read(callee), &registers[first as usize..(first + count) as usize])?)
                }
                Op::Next { cursor, to, target } => match cursors[cursor as usize].advance(self)? {
                    Some(item) => (to, item),
                    None => {
                        *next = target as usize;
                        continue;
                    }
                },
                Op::Jump { target } => {
                    self.meter.tick()?;
                    *next = target as usize;
                    continue;
                }
                Op::Branch { when, test, target } => {
                    *next = if read(test).is_true() == when { target as usize } else { *next };
                    continue;
                }
                Op::BranchCompare { when, op, left, right, target } => {
                    *next = if self.compare(op, read(left), read(right))? == when { target as usize } else { *next };
                    continue;
                }
                Op::Yield(item) => return Ok(Exit::Yielded(read(item).copied())),
                Op::Return(value) => return Ok(Exit::Returned(read(value).copied())),
                _ => {
                    self.step(op, code, registers, cursors, next)?;
                    continue;
                }
            };
            registers[to as usize].assign(value);
        }
    }

    /// The steps that compute a value, and through [`Interpreter::effect`] the others.
    #[inline(never)]
    fn step(&self, op: &Op, code: &Code, registers: &mut [Value], cursors: &mut [Iter], next: &mut usize) -> Eval<()> {
        let read = |operand: Operand| operand.read(registers, code);
        let at = |register: Register| &registers[register as usize];
        let (to, value) = match *op {
            Op::Unary { op, to, from } => (to, self.unary(op, read(from))?),
            Op::Binary { op, to, left, right } => (to, self.binary(op, read(left), read(right))?),
            Op::Update { op, to, left, right } => (to, self.update(op, read(left), read(right))?),
            Op::NewCell(to) => (to, Value::Cell(Rc::default())),
            Op::NewSet(to) => (to, Table::default().into_value(false)),
            Op::NewDict(to) => (to, Entries::default().into_value(DictKind::Plain)),
            Op::List { to, first, count } => {
                (to, Value::list(run(registers, first, count).iter_mut().map(std::mem::take).collect()))
            }
            Op::Slice { to, first } => (to, Value::Slice(Tuple::of(run(registers, first, 3)))),
            Op::Freeze { to, list } => (to, Value::tuple_of(take_items(at(list)))),
            Op::Cut { to, container, first } => {
                (to, self.slice(read(container), [0, 1, 2].map(|bound| at(first + bound)))?)
            }
            Op::Attribute { to, object, site } => (to, self.attribute_at(read(object), &code.sites[site as usize])?),
            Op::CallMethod { to, first, count, site } => {
                let (site, arguments) =
                    (&code.sites[site as usize], &registers[first as usize..(first + count) as usize]);
                match at(first - 1) {
                    module @ Value::Module(_) => (to, self.invoke(&self.attribute_at(module, site)?, arguments)?),
                    receiver => (to, self.call_method(receiver, &site.name, arguments.into())?),
                }
            }
            Op::CallNamed { to, first, count, names } => {
                let (names, all) =
                    (&code.keywords[names as usize], &registers[first as usize..(first + count) as usize]);
                let (positional, named) = all.split_at(all.len() - names.len());
                let keywords: SmallVec<[_; 2]> = names.iter().cloned().zip(named.iter().cloned()).collect();
                (to, self.invoke_with(at(first - 1), Arguments { positional, keywords: &keywords })?)
            }
            Op::CallSpread { to, callee, list, dict } => {
                let (positional, keywords) = (&take_items(at(list)), &keywords_in(read(dict))?);
                (to, self.invoke_with(read(callee), Arguments { positional, keywords })?)
            }
            Op::Function { to, index, first, count } => {
                let code = code.functions[index as usize].clone();
                let cells =
                    code.definition.captures.iter().map(|capture| cell(registers, capture.outer).clone()).collect();
                let defaults = run(registers, first, count).to_vec().into();
                (to, Value::Function(Rc::new(Function { code, defaults, cells })))
            }
            Op::Returned { to, from } => {
                (to, if let Value::Generator(from) = read(from) { from.returned() } else { Value::None })
            }
            Op::Thinned { to, from } => (to, self.thinned(read(from))),
            Op::Thin { cursor, skips, index } => (
                skips,
                self.thin(&mut cursors[cursor as usize], code.turns[index as usize].as_ref(), registers)?.into(),
            ),
            Op::Enter { link, target } => (link, std::mem::replace(next, target as usize).into()),
            _ => return self.effect(op, code, registers, cursors, next),
        };
        registers[to as usize].assign(value);
        Ok(())
    }

    #[inline(always)]
    fn effect(
        &self,
        op: &Op,
        code: &Code,
        registers: &mut [Value],
        cursors: &mut [Iter],
        next: &mut usize,
    ) -> Eval<()> {
        let read = |operand: Operand| operand.read(registers, code);
        let at = |register: Register| &registers[register as usize];
        match *op {
            Op::Check(slot) if matches!(at(slot), Value::Unbound) => return Err(unbound(code, slot)),
            Op::StoreGlobal { slot, from } => {
                self.rebinding(slot);
                self.globals[slot as usize].borrow_mut().assign(read(from).copied());
                if self.is_being_set(slot) {
                    self.apply_settings()?;
                }
            }
            Op::StoreCell { slot, from } => {
                self.changing(at(slot));
                cell(registers, slot).0.borrow_mut().assign(read(from).copied());
            }
            Op::Add { to, item } => match at(to) {
                Value::List(list) => self.meter.push(&mut list.0.borrow_mut(), read(item).copied())?,
                Value::Set(set) => set.table_mut().add(read(item).copied(), &self.meter)?,
                _ => unreachable!("only lists and sets are added to"),
            },
            Op::AddAll { to, items } => match (at(to), read(items)) {
                (Value::List(list), items) => self.extend_list(list, items)?,
                (Value::Set(set), items) => self.update_set(BinaryOp::Or, set, items)?,
                (Value::Dict(dict), items @ Value::Dict(_)) => self.update_dict(dict, items)?,
                (_, items) => return Err(fault!(TypeError, "'{}' object is not a mapping", items.type_name())),
            },
            Op::AddKeywords { to, items } => self.add_keywords(at(to), read(items))?,
            Op::SetItem { container, index, from } => self.set_item(read(container), read(index), read(from))?,
            Op::DeleteItem { container, index } => self.delete_item(read(container), read(index))?,
            Op::Iterate { cursor, from } => cursors[cursor as usize] = self.iterate(read(from))?,
            Op::IterateRange { cursor, first, count } => {
                cursors[cursor as usize] = match *run(registers, first, count) {
                    [Value::Int(stop)] => Iter::range(0, stop, 1),
                    [Value::Int(start), Value::Int(stop)] => Iter::range(start, stop, 1),
                    [Value::Int(start), Value::Int(stop), Value::Int(step)] if step != 0 => {
                        Iter::range(start, stop, step)
                    }
                    ref bounds => self.iterate(&Value::Range(Range::from_arguments(bounds)?.into()))?,
                };
            }
            Op::Unpack { from, first, count } => self.unpack(&read(from).clone(), run(registers, first, count))?,
            Op::UnpackStarred { from, first, count, star } => {
                self.unpack_starred(&read(from).clone(), run(registers, first, count), star as usize)?;
            }
            Op::Raise(exception) => return Err(Fault::raising(read(exception))),
            Op::Match { exception, class, target } if !self.is_instance(at(exception), read(class))? => {
                *next = target as usize
            }
            Op::Leave { link } => *next = at(link).to_count()?,
            Op::Refuse(message) => return Err(Fault::unsupported(read(message).to_str()?)),
            Op::Forget { skips, index } if at(skips).is_true() => {
                code.turns[index as usize].iter().for_each(|turn| turn.forget(registers));
            }
            Op::Settle => self.apply_settings()?,
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn quick_item(&self, container: &Value, index: &Value) -> Eval {
        let pick = |items: &[Value], index| index_within(index, items.len()).map(|at| items[at].copied());
        let found = match (container, index) {
            (Value::Tuple(tuple), Value::Int(index)) => pick(tuple.items(), *index),
            (Value::List(list), Value::Int(index)) => pick(&list.items(), *index),
            _ => None,
        };
        found.map_or_else(|| self.item(container, index), Ok)
    }

    #[inline(always)]
    fn load_global(&self, slot: u32) -> Eval {
        match self.globals[slot as usize].borrow().copied() {
            Value::Unbound => self.builtin_behind(slot),
            value => Ok(value),
        }
    }

    /// What a global without a value means.
    #[cold]
    fn builtin_behind(&self, slot: u32) -> Eval {
        let globals = &self.program().globals;
        let name = &*globals[slot as usize].name;
        if let Some(message) = &globals[slot as usize].unavailable {
            return Err(Fault::unsupported(message));
        }
        Module::Builtins.member(name).map(|builtin| Value::from(&builtin)).ok_or_else(|| {
            let home = Module::importable().find(|module| module.member(name).is_some());
            let advice = match (Module::named(name), home) {
                (Some(_), _) => format!("; add `import {name}`"),
                (_, Some(module)) => format!("; add `from {} import {name}`", module.name()),
                _ => {
                    let own = globals.iter().filter(|global| global.bound_at.is_some()).map(|global| &*global.name);
                    suggestion(name, own.chain(Module::Builtins.members().map(|member| member.0 as &str)))
                }
            };
            fault!(NameError, "name '{name}' is not defined{advice}")
        })
    }

    fn attribute_at(&self, object: &Value, site: &Site) -> Eval {
        match (object, site.member.get()) {
            (Value::Module(module), Some((known, member))) if module == known => Ok(member.clone()),
            (Value::Module(module), None) => {
                let member = self.attribute(object, &site.name)?;
                Ok(site.member.get_or_init(|| (*module, member)).1.clone())
            }
            _ => self.attribute(object, &site.name),
        }
    }

    fn add_keywords(&self, gathered: &Value, more: &Value) -> Eval<()> {
        let Value::Dict(more) = more else {
            return Err(fault!(TypeError, "argument after ** must be a mapping, not {}", more.type_name()));
        };
        more.items().into_iter().try_for_each(|(name, value)| match self.contains(gathered, &name)? {
            true => Err(fault!(TypeError, "got multiple values for keyword argument {}", name.to_repr(&self.meter)?)),
            false => self.set_item(gathered, &name, &value),
        })
    }
}

/// Empties a list that was being built.
fn take_items(list: &Value) -> Vec<Value> {
    if let Value::List(list) = list { list.0.take() } else { Vec::new() }
}

fn keywords_in(dict: &Value) -> Eval<Vec<(Name, Value)>> {
    let Value::Dict(dict) = dict else { return Ok(Vec::new()) };
    dict.items().into_iter().map(|(name, value)| Ok((name.to_str()?.into(), value))).collect()
}
