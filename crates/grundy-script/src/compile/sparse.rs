//! The sparse form of a function, whose long loops may skip items and still give only true options.
//!
//! A loop can skip if its turns don't depend on each other. The compiler rules out what it can see: leaving
//! early, and changing globals or what was made before it. The rest is checked as it runs: what the loop reads must be immutable, and
//! what it assigns is unbound before each turn and after the last, so that reading a stale value fails.

use std::ops::Range;
use std::sync::Arc;

use super::Compiler;
use crate::Builtin;
use crate::ast::{Constant, Expr, ExprKind, FunctionDef, StmtKind, Storage, Variable};
use crate::library::changes_receiver;
use crate::vm::{Code, Op, Register, Turn};

/// Something that compiled steps do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    Read(Register),
    Write(Register),
    /// Gives an option.
    Output,
    /// `variable.append(...)` or `variable.add(...)`, as a statement.
    Gather(Register),
    /// Changes what a variable holds, or something within that.
    Change(Register),
    /// `return variable`.
    Deliver(Register),
    /// Leaves the loop that has this many blocks round it.
    Break(usize),
    /// Leaves the function, or changes what outlives it.
    Obstacle,
}

#[derive(Default)]
pub(super) struct Log {
    events: Vec<Event>,
    /// For each `for`, its events and how many blocks are round it.
    loops: Vec<(Range<usize>, usize)>,
    /// The comprehension whose items are options.
    output: Option<*const Expr>,
}

/// Compiles the sparse form, unless the function could catch the failure to read a stale value.
pub(crate) fn function(definition: &Arc<FunctionDef>) -> Option<Code> {
    let mut compiler = Compiler { log: Some(Log::default()), ..Compiler::new(definition) };
    compiler.block(&definition.body);
    let log = compiler.log.take()?;
    let turns = log.loops.iter().map(|(events, depth)| log.turn(events.clone(), *depth, definition)).collect();
    Some(Code { turns, ..compiler.finish() }).filter(|code| code.guards.is_empty())
}

impl Log {
    /// Whether the variable only gathers the options that the function returns.
    fn is_result(&self, slot: Register, definition: &FunctionDef) -> bool {
        let count = |wanted| self.events.iter().filter(|&&event| event == wanted).count();
        let is_own = !definition.is_generator && slot as usize >= definition.parameters.len();
        is_own && count(Event::Write(slot)) == 1 && count(Event::Read(slot)) == 0 && count(Event::Deliver(slot)) > 0
    }

    fn turn(&self, events: Range<usize>, depth: usize, definition: &FunctionDef) -> Option<Turn> {
        let (mut turn, mut changed, mut has_output) = (Turn::default(), Vec::new(), false);
        for &event in &self.events[events] {
            match event {
                Event::Gather(slot) | Event::Change(slot) if self.is_result(slot, definition) => has_output = true,
                Event::Output => has_output = true,
                Event::Read(slot) | Event::Gather(slot) => turn.reads.push(slot),
                Event::Change(slot) => changed.push(slot),
                // What is read before it is written comes from the turn before.
                Event::Write(slot) if turn.reads.contains(&slot) && !turn.writes.contains(&slot) => return None,
                Event::Write(slot) if definition.slots[slot as usize].storage != Storage::Captured => {
                    turn.writes.push(slot)
                }
                Event::Break(inner) if inner > depth => {}
                _ => return None,
            }
        }
        turn.reads.retain(|slot| !turn.writes.contains(slot));
        (has_output && changed.iter().all(|slot| turn.writes.contains(slot))).then_some(turn)
    }
}

/// What is left of an expression without its subscripts and attributes.
fn root_of(mut expression: &Expr) -> &ExprKind {
    loop {
        expression = match &expression.kind {
            ExprKind::Item { container: holder, .. } | ExprKind::Attribute { object: holder, .. } => holder,
            ExprKind::Call { callee, arguments, .. }
                if matches!(callee.kind, ExprKind::Constant(Constant::Builtin(Builtin::Attributes))) =>
            {
                &arguments[0]
            }
            root => return root,
        };
    }
}

impl Compiler {
    pub(super) fn note(&mut self, event: Event) {
        self.log.iter_mut().for_each(|log| log.events.push(event));
    }

    /// Notes that an item of `container` is changed, or that its method `name` is taken.
    pub(super) fn note_change(&mut self, container: &Expr, name: Option<&str>) {
        match root_of(container) {
            _ if !name.is_none_or(changes_receiver) => {}
            ExprKind::Variable(Variable::Global(_)) => self.note_global_change(),
            ExprKind::Variable(Variable::Local(slot)) => self.note(Event::Change(*slot)),
            _ => {}
        }
    }

    pub(super) fn note_global_change(&mut self) {
        self.code.changes_globals = true;
        self.note(Event::Obstacle);
    }

    /// Compiles a statement, and notes if it only gathers into a variable or returns one.
    pub(super) fn noting_results(&mut self, statement: &StmtKind, compile: impl FnOnce(&mut Self)) {
        let start = self.log.as_ref().map(|log| log.events.len());
        compile(self);
        let (variable, event): (&Expr, fn(Register) -> Event) = match statement {
            StmtKind::Return(Some(value)) => (value, Event::Deliver),
            StmtKind::Expr(Expr { kind: ExprKind::Call { callee, .. }, .. }) => match &callee.kind {
                ExprKind::Attribute { object, name } if matches!(&**name, "append" | "add") => (object, Event::Gather),
                _ => return,
            },
            _ => return,
        };
        if let (Some((log, start)), ExprKind::Variable(Variable::Local(slot))) =
            (self.log.as_mut().zip(start), &variable.kind)
            && let Some(read) = log.events[start..].iter_mut().find(|noted| **noted == Event::Read(*slot))
        {
            *read = event(*slot);
        }
    }

    /// Says that the items of this expression are options.
    pub(super) fn expect_options(&mut self, expression: &Expr) {
        if let (Some(log), ExprKind::Comprehension(comprehension)) = (&mut self.log, &expression.kind) {
            log.output = comprehension.clauses.last().map(|clause| std::ptr::from_ref(&clause.iterable));
        }
    }

    /// Notes the element of the comprehension whose last clause has this iterable.
    pub(super) fn note_element(&mut self, iterable: &Expr) {
        if self.log.as_ref().is_some_and(|log| log.output == Some(iterable)) {
            self.note(Event::Output);
        }
    }

    /// Lets the loop that is about to open skip items. Returns the step that unbinds what a turn assigns.
    pub(super) fn open_turns(&mut self, cursor: u32) -> Option<Op> {
        let log = self.log.as_mut()?;
        let index = log.loops.len() as u32;
        log.loops.push((log.events.len()..0, self.blocks.len()));
        let skips = self.temporaries(1);
        self.emit(Op::Thin { cursor, skips, index });
        Some(Op::Forget { skips, index })
    }

    pub(super) fn close_turns(&mut self, forget: Option<Op>) {
        if let (Some(log), Some(Op::Forget { index, .. })) = (&mut self.log, forget) {
            log.loops[index as usize].0.end = log.events.len();
        }
    }
}
