//! Compiling expressions.

use std::sync::Arc;

use super::{Compiler, Event, Jumps};
use crate::ast::{CompareOp, Expr, ExprKind, FunctionDef, Name, UnaryOp};
use crate::value::Value;
use crate::vm::{Op, Operand, Register, Site};

impl Expr {
    pub(crate) fn is_starred(&self) -> bool {
        matches!(self.kind, ExprKind::Starred(_))
    }
}

impl Compiler {
    /// Where the expression's value can be read: a constant, a variable's register or a new temporary.
    pub(super) fn operand(&mut self, expression: &Expr) -> Operand {
        if let Some(value) = super::collection::folded(expression) {
            return self.constant(value);
        }
        if let ExprKind::Variable(variable) = expression.kind
            && let Some(slot) = self.register_of(variable)
        {
            self.at(expression.span, |this| this.check_bound(slot));
            return Operand::register(slot);
        }
        Operand::register(self.run([expression]).0)
    }

    /// Computes the expressions into a run of new temporaries, and returns the first and their count.
    pub(super) fn run<'a>(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> (Register, u32) {
        let first = self.free;
        for expression in expressions {
            let to = self.temporaries(1);
            self.compute(expression, to);
        }
        (first, self.free - first)
    }

    /// As [`Compiler::run`], with `missing` for those that are left out.
    fn optional_run<'a>(
        &mut self,
        expressions: impl IntoIterator<Item = Option<&'a Expr>>,
        missing: Operand,
    ) -> Register {
        let first = self.free;
        for expression in expressions {
            let to = self.temporaries(1);
            match expression {
                Some(expression) => self.compute(expression, to),
                None => drop(self.emit(Op::Move { to, from: missing })),
            }
        }
        first
    }

    /// Computes the expression into `to`, which is written last, so that the expression may read it.
    pub(super) fn compute(&mut self, expression: &Expr, to: Register) {
        self.at(expression.span, |this| match super::collection::folded(expression) {
            Some(value) => {
                let from = this.constant(value);
                this.emit(Op::Move { to, from });
            }
            None => {
                if let Some(op) = this.last_step(expression, to) {
                    this.emit(op);
                }
            }
        });
    }

    /// Compiles all of the expression but the step that it returns.
    fn last_step(&mut self, expression: &Expr, to: Register) -> Option<Op> {
        Some(match &expression.kind {
            ExprKind::Unary { op, operand } => Op::Unary { op: *op, to, from: self.operand(operand) },
            ExprKind::Binary { op, left, right } => {
                Op::Binary { op: *op, to, left: self.operand(left), right: self.operand(right) }
            }
            ExprKind::Compare { first, rest } if let [(op, right)] = &rest[..] => {
                Op::Compare { op: *op, to, left: self.operand(first), right: self.compared(*op, right) }
            }
            ExprKind::Walrus { variable, value } => {
                let from = self.operand(value);
                self.store(*variable, from);
                Op::Move { to, from }
            }
            ExprKind::And(parts) => Op::Move { to, from: self.first_that_is(false, parts) },
            ExprKind::Or(parts) => Op::Move { to, from: self.first_that_is(true, parts) },
            ExprKind::Item { container, index } if let ExprKind::Slice { start, stop, step } = &index.kind => {
                let container = self.operand(container);
                Op::Cut {
                    to,
                    container,
                    first: self.optional_run([start, stop, step].map(Option::as_deref), Self::none()),
                }
            }
            ExprKind::Item { container, index } => {
                Op::Item { to, container: self.operand(container), index: self.operand(index) }
            }
            ExprKind::Slice { start, stop, step } => {
                Op::Slice { to, first: self.optional_run([start, stop, step].map(Option::as_deref), Self::none()) }
            }
            ExprKind::Attribute { object, name } => {
                Op::Attribute { to, object: self.operand(object), site: self.site(object, name) }
            }
            ExprKind::Call { callee, arguments, keywords } => self.call(callee, arguments, keywords, to),
            ExprKind::Function(definition) => self.function(definition, to),
            ExprKind::Generator { function, iterable } => self.generator(function, iterable, to),
            ExprKind::Yield(item) => {
                self.yield_one(item);
                Op::Move { to, from: Self::none() }
            }
            ExprKind::YieldFrom(iterable) => Op::Returned { to, from: self.yield_from(iterable) },
            ExprKind::Tuple(_)
            | ExprKind::List(_)
            | ExprKind::Set(_)
            | ExprKind::Dict(_)
            | ExprKind::Comprehension(_) => self.collection(&expression.kind, to),
            _ => {
                self.without_last_step(expression, to);
                return None;
            }
        })
    }

    fn without_last_step(&mut self, expression: &Expr, to: Register) {
        match &expression.kind {
            ExprKind::Variable(variable) => self.load(*variable, to),
            ExprKind::Conditional { test, then, otherwise } => {
                self.choose(test, |this| this.compute(then, to), |this| this.compute(otherwise, to));
            }
            ExprKind::Compare { .. } => {
                let [yes, no] = [true, false].map(|truth| Op::Move { to, from: self.constant(truth.into()) });
                self.choose(expression, |this| _ = this.emit(yes), |this| _ = this.emit(no));
            }
            ExprKind::Unsupported(message) => self.refuse(message),
            _ => self.refuse("`*` can't be used here"),
        }
    }

    pub(super) fn refuse(&mut self, message: &str) {
        let message = self.constant(message.into());
        self.emit(Op::Refuse(message));
    }

    fn choose(&mut self, test: &Expr, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let skips = self.branch(test, false);
        self.perhaps(then);
        let end = self.jump();
        self.land(skips);
        self.perhaps(otherwise);
        self.land([end]);
    }

    /// The first part whose truth is `when`, or else the last.
    fn first_that_is(&mut self, when: bool, parts: &[Expr]) -> Operand {
        let (result, mut ends) = (self.temporaries(1), Vec::new());
        self.perhaps(|this| {
            for part in parts {
                this.compute(part, result);
                ends.push(this.emit(Op::Branch { when, test: Operand::register(result), target: 0 }));
            }
        });
        self.land(ends);
        Operand::register(result)
    }

    /// Compiles a test that jumps if its truth is `when`, and otherwise falls through.
    pub(super) fn branch(&mut self, test: &Expr, when: bool) -> Jumps {
        self.at(test.span, |this| match &test.kind {
            ExprKind::Unary { op: UnaryOp::Not, operand } => this.branch(operand, !when),
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                let decisive = matches!(test.kind, ExprKind::Or(_));
                this.chain(parts.len(), decisive, when, |this, at, when| this.branch(&parts[at], when))
            }
            ExprKind::Compare { first, rest } => {
                let mut left = this.operand(first);
                this.chain(rest.len(), false, when, |this, at, when| {
                    let (op, right) = (rest[at].0, &rest[at].1);
                    let right = if at + 1 == rest.len() { this.compared(op, right) } else { this.operand(right) };
                    let left = std::mem::replace(&mut left, right);
                    vec![this.emit(Op::BranchCompare { when, op, left, right, target: 0 })]
                })
            }
            _ => {
                let test = this.operand(test);
                vec![this.emit(Op::Branch { when, test, target: 0 })]
            }
        })
    }

    /// Branches on `count` tests, of which the first whose truth is `decisive` settles the whole.
    fn chain(
        &mut self,
        count: usize,
        decisive: bool,
        when: bool,
        mut test: impl FnMut(&mut Self, usize, bool) -> Jumps,
    ) -> Jumps {
        self.perhaps(|this| {
            let mut early: Jumps = (0..count - 1).flat_map(|at| test(this, at, decisive)).collect();
            let last = test(this, count - 1, when);
            if decisive != when {
                this.land(early.drain(..));
            }
            early.extend(last);
            early
        })
    }

    /// The right side of a comparison. A constant collection that is only searched is built once.
    fn compared(&mut self, op: CompareOp, right: &Expr) -> Operand {
        match op {
            CompareOp::In | CompareOp::NotIn => self.only_read(right),
            _ => self.operand(right),
        }
    }

    fn site(&mut self, object: &Expr, name: &Name) -> u32 {
        self.note_change(object, Some(name));
        self.code.sites.push(Site { name: name.clone(), member: Default::default() });
        self.code.sites.len() as u32 - 1
    }

    fn call(&mut self, callee: &Expr, arguments: &[Expr], keywords: &[(Option<Name>, Expr)], to: Register) -> Op {
        let names: Option<Vec<Name>> = keywords.iter().map(|keyword| keyword.0.clone()).collect();
        match (names.filter(|_| !arguments.iter().any(Expr::is_starred)), &callee.kind) {
            (None, _) => {
                let (callee, list) = (self.operand(callee), self.list(arguments));
                Op::CallSpread { to, callee, list, dict: self.spread_keywords(keywords) }
            }
            (Some(names), _) if !names.is_empty() => {
                self.run([callee]);
                let (first, count) = self.run(arguments.iter().chain(keywords.iter().map(|keyword| &keyword.1)));
                self.code.keywords.push(names);
                Op::CallNamed { to, first, count, names: self.code.keywords.len() as u32 - 1 }
            }
            (_, ExprKind::Attribute { object, name }) => {
                self.run([&**object]);
                let (first, count) = self.run(arguments);
                Op::CallMethod { to, first, count, site: self.site(object, name) }
            }
            _ => {
                let (callee, (first, count)) = (self.operand(callee), self.run(arguments));
                Op::Call { to, callee, first, count }
            }
        }
    }

    fn spread_keywords(&mut self, keywords: &[(Option<Name>, Expr)]) -> Operand {
        if keywords.is_empty() {
            return Self::none();
        }
        let (to, single) = (self.temporaries(1), self.temporaries(1));
        self.emit(Op::NewDict(to));
        for (name, value) in keywords {
            let mut items = self.operand(value);
            if let Some(name) = name {
                let (container, index) = (Operand::register(single), self.constant(Value::from(&**name)));
                self.emit(Op::NewDict(single));
                self.emit(Op::SetItem { container, index, from: std::mem::replace(&mut items, container) });
            }
            self.emit(Op::AddKeywords { to, items });
        }
        Operand::register(to)
    }

    fn function(&mut self, definition: &Arc<FunctionDef>, to: Register) -> Op {
        let defaults = definition.parameters.iter().map(|parameter| parameter.default.as_ref());
        let count = if defaults.clone().any(|default| default.is_some()) { defaults.len() } else { 0 };
        let first = self.optional_run(defaults.take(count), Self::unbound());
        definition.captures.iter().for_each(|capture| self.note(Event::Read(capture.outer)));
        self.code.functions.push(super::function(definition).into());
        Op::Function { to, index: self.code.functions.len() as u32 - 1, first, count: count as u32 }
    }

    fn generator(&mut self, definition: &Arc<FunctionDef>, iterable: &Expr, to: Register) -> Op {
        let (callee, first) = (self.temporaries(1), self.temporaries(1));
        let make = self.function(definition, callee);
        self.emit(make);
        let from = self.only_read(iterable);
        self.emit(Op::Move { to: first, from });
        Op::Call { to, callee: Operand::register(callee), first, count: 1 }
    }

    pub(super) fn yield_one(&mut self, item: &Expr) {
        let item = self.operand(item);
        self.emit(Op::Yield(item));
        self.note(Event::Output);
    }

    fn yield_from(&mut self, iterable: &Expr) -> Operand {
        self.expect_options(iterable);
        let (mut from, item, cursor) = (self.operand(iterable), self.temporaries(1), self.cursors);
        if self.log.is_some() {
            let to = self.temporaries(1);
            self.emit(Op::Thinned { to, from: std::mem::replace(&mut from, Operand::register(to)) });
            self.note(Event::Output);
        }
        self.emit(Op::Iterate { cursor, from });
        self.with_cursor(|this| {
            let top = this.emit(Op::Next { cursor, to: item, target: 0 });
            this.emit(Op::Yield(Operand::register(item)));
            this.emit(Op::Jump { target: top as u32 });
            this.land([top]);
        });
        from
    }
}
