//! Expressions, and conditions as branches.

use std::rc::Rc;
use std::sync::Arc;

use grundy_script::Value;
use grundy_script::ast::{
    BinaryOp, Clause, CompareOp, Comprehension, Constant, Element, Expr, ExprKind, FunctionDef, UnaryOp,
};

use super::flow::Edge;
use super::statements::Scope;
use super::types::Container;
use super::value::{Closure, Static, Val};
use super::{Lower, Step};
use crate::ir::{Atom, Test};

/// The most values in a tuple that is kept in registers.
const MAX_TUPLE_SIZE: usize = 100;

impl<'c> Lower<'c> {
    pub(super) fn expr(&mut self, scope: &Scope<'_, 'c>, expr: &Expr) -> Step {
        self.at(expr.span, scope.in_prelude, |this| this.evaluate(scope, expr).and_then(|value| this.bound(value)))
    }

    /// The value, giving up if there is none.
    pub(super) fn bound(&mut self, value: Val) -> Step {
        const UNBOUND: &str =
            "a variable has no value here, or holds a large integer, or a function chosen at run time";
        match &value {
            Val::Unbound => self.give_up(UNBOUND),
            // `Unbound` is the last kind, so the other alternatives keep their numbers.
            Val::Union(tag, alternatives) if matches!(alternatives.last(), Some(Val::Unbound)) => {
                let others = &alternatives[..alternatives.len() - 1];
                self.require(Test::Less, *tag, Atom::count(others.len()), UNBOUND)?;
                Ok(if let [only] = others { only.clone() } else { Val::Union(*tag, others.into()) })
            }
            _ => Ok(value),
        }
    }

    fn evaluate(&mut self, scope: &Scope<'_, 'c>, expr: &Expr) -> Step {
        match &expr.kind {
            ExprKind::Constant(constant) => self.literal(constant),
            ExprKind::Variable(variable) => self.read(scope, *variable),
            ExprKind::Walrus { variable, value } => {
                let value = self.expr(scope, value)?;
                self.write(scope, *variable, &value).map(|()| value)
            }
            ExprKind::Unary { op, operand } => self.expr(scope, operand).and_then(|value| self.unary(*op, &value)),
            ExprKind::Binary { op: BinaryOp::Add, left, right } => self.add_lists(scope, left, right),
            ExprKind::Binary { op, left, right } => {
                let (left, right) = (self.expr(scope, left)?, self.expr(scope, right)?);
                self.binary(*op, &left, &right)
            }
            ExprKind::And(operands) => self.first_that_is(scope, false, operands),
            ExprKind::Or(operands) => self.first_that_is(scope, true, operands),
            ExprKind::Compare { first, rest } => match rest.as_slice() {
                [(op, second)] => {
                    let (first, second) = (self.expr(scope, first)?, self.compared(scope, *op, second)?);
                    self.compare(*op, &first, &second).map(Val::Bool)
                }
                _ => {
                    let paths = self.split(scope, expr);
                    self.either(paths, |_| Ok(Val::bool(true)), |_| Ok(Val::bool(false)))
                }
            },
            ExprKind::Conditional { test, then, otherwise } => {
                let paths = self.split(scope, test);
                self.either(paths, |this| this.expr(scope, then), |this| this.expr(scope, otherwise))
            }
            ExprKind::Tuple(items) => self.tuple_display(scope, items),
            ExprKind::List(items) => {
                self.tuple_display(scope, items).and_then(|all| self.list_of(Container::List, &all))
            }
            ExprKind::Set(items) => self.set_display(scope, items),
            ExprKind::Dict(pairs) => self.dict_display(scope, pairs),
            ExprKind::Item { container, index } => {
                let container = self.lent(scope, container)?;
                match self.slice_bounds(scope, index)? {
                    Some(bounds) => self.slice(&container, &bounds),
                    None => {
                        let index = self.expr(scope, index)?;
                        self.catch_missing(scope.catches, &container, &index)?;
                        self.get_item(&container, &index)
                    }
                }
            }
            ExprKind::Attribute { object, name } if let Some(field) = self.lent_field(scope, object, name) => field,
            ExprKind::Attribute { object, name } => self.expr(scope, object).and_then(|of| self.attribute(of, name)),
            ExprKind::Call { callee, arguments, keywords } => self.call_expression(scope, callee, arguments, keywords),
            ExprKind::Function(definition) => Ok(Val::Static(Static::Closure(self.closure(scope, definition)?))),
            ExprKind::Comprehension(comprehension) => self.comprehension(scope, comprehension),
            ExprKind::Generator { function, iterable } => {
                let (items, closure) = (self.only_read(scope, iterable)?, self.closure(scope, function)?);
                self.enter(&closure, vec![items])
            }
            ExprKind::Yield(value) | ExprKind::YieldFrom(value) => {
                let value = self.yielded(scope, value)?;
                let Some(consume) = scope.outlets.on_yield else { return self.unsupported("this `yield`") };
                if matches!(expr.kind, ExprKind::Yield(_)) {
                    consume(self, value)?
                } else {
                    self.iterate(&value, consume)?
                }
                // Generators that return a value aren't compiled, and nothing compiled can send one.
                Ok(Val::None)
            }
            ExprKind::Starred(_) | ExprKind::Slice { .. } | ExprKind::Unsupported(_) => self.unsupported("this"),
        }
    }

    /// Something that is only looped over or searched, so that a list or a set need not be built.
    pub(super) fn only_read(&mut self, scope: &Scope<'_, 'c>, expr: &Expr) -> Step {
        match &expr.kind {
            ExprKind::List(items) => self.at(expr.span, scope.in_prelude, |this| this.tuple_display(scope, items)),
            ExprKind::Set(items) if let Some(set) = self.constants.set_of(items) => self.import(&set),
            _ => self.expr(scope, expr),
        }
    }

    fn compared(&mut self, scope: &Scope<'_, 'c>, op: CompareOp, right: &Expr) -> Step {
        if matches!(op, CompareOp::In | CompareOp::NotIn) {
            self.only_read(scope, right)
        } else {
            self.expr(scope, right)
        }
    }

    pub(super) fn literal(&mut self, constant: &Constant) -> Step {
        match constant {
            Constant::Bytes(_) => self.unsupported("a bytes literal"),
            _ => self.import(&Value::from(constant)),
        }
    }

    /// The start, stop and step of an index that is a slice.
    pub(super) fn slice_bounds(&mut self, scope: &Scope<'_, 'c>, index: &Expr) -> Step<Option<[Val; 3]>> {
        let ExprKind::Slice { start, stop, step } = &index.kind else { return Ok(None) };
        let mut bound = |bound: &Option<Box<Expr>>| bound.as_ref().map_or(Ok(Val::None), |e| self.expr(scope, e));
        Ok(Some([bound(start)?, bound(stop)?, bound(step)?]))
    }

    fn closure(&mut self, scope: &Scope<'_, 'c>, definition: &Arc<FunctionDef>) -> Step<Rc<Closure>> {
        let defaults = definition.parameters.iter().map(|parameter| parameter.default.as_ref());
        let defaults = defaults.map(|default| default.map(|default| self.expr(scope, default)).transpose());
        Ok(Rc::new(Closure {
            defaults: defaults.collect::<Step<_>>()?,
            definition: definition.clone(),
            captured: definition.captures.iter().map(|capture| scope.slots[capture.outer as usize]).collect(),
            in_prelude: scope.in_prelude,
            memo: None,
        }))
    }

    /// The first operand with this truth value, or else the last: `or` and `and`.
    fn first_that_is(&mut self, scope: &Scope<'_, 'c>, truth: bool, operands: &[Expr]) -> Step {
        let [first, others @ ..] = operands else { return Ok(Val::bool(!truth)) };
        let value = self.expr(scope, first)?;
        if others.is_empty() {
            return Ok(value);
        }
        let is_true = self.truth(&value)?;
        let decides = if truth { is_true } else { self.code.not(is_true) };
        self.branch(decides, |_| Ok(value), |this| this.first_that_is(scope, truth, others))
    }

    /// Carries on where a condition holds, and gives the paths where it doesn't.
    pub(super) fn split(&mut self, scope: &Scope<'_, 'c>, condition: &Expr) -> (Step<()>, Vec<Edge>) {
        let mut others = Vec::new();
        (self.insist(scope, condition, true, &mut others), others)
    }

    /// Carries on where a condition has this truth value, and adds the other paths to `others`.
    pub(super) fn insist(
        &mut self,
        scope: &Scope<'_, 'c>,
        condition: &Expr,
        truth: bool,
        others: &mut Vec<Edge>,
    ) -> Step<()> {
        self.at(condition.span, scope.in_prelude, |this| match (&condition.kind, truth) {
            (ExprKind::Unary { op: UnaryOp::Not, operand }, _) => this.insist(scope, operand, !truth, others),
            (ExprKind::And(operands), true) | (ExprKind::Or(operands), false) => {
                operands.iter().try_for_each(|operand| this.insist(scope, operand, truth, others))
            }
            (ExprKind::Compare { first, rest }, true) => this.chain(scope, first, rest, others),
            (ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Compare { .. }, _) => {
                let mut wanted = Vec::new();
                let opposite = this.insist(scope, condition, !truth, &mut wanted);
                this.gather(opposite.map(|()| Val::None), others);
                this.merge(wanted).map(drop)
            }
            _ => {
                let is_true = this.expr(scope, condition).and_then(|value| this.truth(&value))?;
                let holds = if truth { is_true } else { this.code.not(is_true) };
                this.fork(holds, others)
            }
        })
    }

    fn chain(
        &mut self,
        scope: &Scope<'_, 'c>,
        first: &Expr,
        rest: &[(CompareOp, Expr)],
        others: &mut Vec<Edge>,
    ) -> Step<()> {
        let mut left = self.expr(scope, first)?;
        for (op, right) in rest {
            let right = if rest.len() == 1 { self.compared(scope, *op, right)? } else { self.expr(scope, right)? };
            let holds = self.compare(*op, &left, &right)?;
            self.fork(holds, others)?;
            left = right;
        }
        Ok(())
    }

    /// A tuple of these values, in registers unless it is large.
    pub(super) fn tuple(&mut self, items: Vec<Val>) -> Step {
        let tuple = Val::Tuple(items.into());
        if tuple.size() <= MAX_TUPLE_SIZE { Ok(tuple) } else { self.seq_of(&tuple) }
    }

    /// The tuple of a display or of a call's arguments, which may have `*items` among them.
    pub(super) fn tuple_display(&mut self, scope: &Scope<'_, 'c>, items: &[Expr]) -> Step {
        let (mut whole, mut loose) = (Val::Tuple([].into()), Vec::new());
        for item in items {
            let ExprKind::Starred(starred) = &item.kind else {
                loose.push(self.expr(scope, item)?);
                continue;
            };
            let spread = self.expr(scope, starred)?;
            let spread = self.at(item.span, scope.in_prelude, |this| this.tuple_of(&spread))?;
            whole = self.concatenate(&whole, &Val::Tuple(std::mem::take(&mut loose).into()))?;
            whole = self.concatenate(&whole, &spread)?;
        }
        self.concatenate(&whole, &Val::Tuple(loose.into()))
    }

    fn comprehension(&mut self, scope: &Scope<'_, 'c>, whole: &Comprehension) -> Step {
        let result = match &whole.element {
            Element::List(item) => {
                let cell = self.new_cell("comprehension");
                let buffer = self.new_buffer(cell);
                self.clauses(scope, &whole.clauses, &|this| {
                    this.expr(scope, item).and_then(|v| this.push(buffer, &v))
                })?;
                let items = self.collected(buffer);
                self.new_list(Container::List, items, cell)
            }
            Element::Set(item)
                if !scope.in_prelude
                    && let Some(cell) = self.mask_cell() =>
            {
                self.build_mask(cell, |this, add| {
                    this.clauses(scope, &whole.clauses, &|this| this.expr(scope, item).and_then(|v| add(this, v)))
                })?
            }
            Element::Set(item) => {
                let set = self.new_table(Container::Set);
                self.clauses(scope, &whole.clauses, &|this| {
                    this.expr(scope, item).and_then(|v| this.add_key(set, &v))
                })?;
                Val::Object(set)
            }
            Element::Dict(key, value) => {
                let dict = self.new_table(Container::Dict);
                self.clauses(scope, &whole.clauses, &|this| {
                    let (key, value) = (this.expr(scope, key)?, this.expr(scope, value)?);
                    this.store_entry(dict, &key, &value)
                })?;
                Val::Object(dict)
            }
        };
        for &slot in &whole.slots {
            self.env.remove(&scope.slots[slot as usize]);
        }
        Ok(result)
    }

    pub(super) fn clauses(
        &mut self,
        scope: &Scope<'_, 'c>,
        clauses: &[Clause],
        add: &dyn Fn(&mut Self) -> Step<()>,
    ) -> Step<()> {
        let [clause, inner @ ..] = clauses else { return add(self) };
        let items = self.only_read(scope, &clause.iterable)?;
        self.at(clause.target.span, scope.in_prelude, |this| {
            this.iterate(&items, &|this, item| {
                this.assign(scope, &clause.target, &item)?;
                let mut ends = Vec::new();
                let kept = clause.conditions.iter().try_for_each(|test| this.insist(scope, test, true, &mut ends));
                let outcome = kept.and_then(|()| this.clauses(scope, inner, add));
                this.gather(outcome.map(|()| Val::None), &mut ends);
                this.merge(ends).map(drop)
            })
        })
    }
}
