//! Evaluating expressions on terms.

use super::run::{Frame, list};
use super::{Analysis, Line, MAX_DEPTH, MAX_STEPS, Step, Stop, Term, require};
use crate::ast::{BinaryOp, CompareOp, Element, Expr, ExprKind, UnaryOp, Variable};
use crate::compile::constant_set;
use crate::fault::Fault;
use crate::{Builtin, Value};

impl From<Fault> for Stop {
    fn from(_: Fault) -> Self {
        Self::Unknown
    }
}

/// The value, if it is known and using it can't run code or use anything up.
fn inert(term: &Term) -> Step<&Value> {
    match term {
        Term::Known(Value::Dict(dict)) if !dict.is_plain() => Err(Stop::Unknown),
        Term::Known(value) if value.is_plain() || value.is_number() || value.length().is_some() => Ok(value),
        Term::Known(value @ Value::Range(_)) => Ok(value),
        _ => Err(Stop::Unknown),
    }
}

impl Analysis<'_> {
    pub(super) fn spend(&mut self, steps: usize) -> Step<()> {
        self.steps += steps as u32;
        require(self.steps <= MAX_STEPS && self.interpreter.meter.tick().is_ok())
    }

    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        self.spend(1).and(require(self.depth < MAX_DEPTH))?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub(super) fn value(&mut self, expression: &Expr, frame: &mut Frame) -> Step<Term> {
        self.evaluate(expression, frame, false)
    }

    /// What a loop runs over. A set of constants has the order that the interpreter gives it there.
    pub(super) fn iterable(&mut self, expression: &Expr, frame: &mut Frame) -> Step<Term> {
        match &expression.kind {
            ExprKind::Set(items) if let Some(set) = constant_set(items) => Ok(Term::Known(set)),
            _ => self.value(expression, frame),
        }
    }

    pub(super) fn holds(&mut self, test: &Expr, frame: &mut Frame) -> Step<bool> {
        self.value(test, frame).and_then(|value| self.is_true(&value))
    }

    fn is_true(&mut self, term: &Term) -> Step<bool> {
        match term {
            Term::Line(line) => Ok(self.sign(*line)?.is_ne()),
            _ => Ok(inert(term)?.is_true()),
        }
    }

    /// `wanted` says that the value's items are taken at once as options, so that their order and laziness don't matter.
    pub(super) fn evaluate(&mut self, expression: &Expr, frame: &mut Frame, wanted: bool) -> Step<Term> {
        self.deeper(|this| match &expression.kind {
            ExprKind::Constant(constant) => Ok(Term::Known(constant.into())),
            ExprKind::Variable(Variable::Local(slot)) => frame.slots[*slot as usize].clone().ok_or(Stop::Unknown),
            ExprKind::Variable(Variable::Global(slot)) => {
                this.interpreter.global(*slot).map(Term::Known).ok_or(Stop::Unknown)
            }
            ExprKind::Unary { op: UnaryOp::Not, operand } => Ok(Term::Known((!this.holds(operand, frame)?).into())),
            ExprKind::Unary { op: UnaryOp::Negate, operand } => {
                Ok(Line::of(&this.value(operand, frame)?)?.times(-1)?.term())
            }
            ExprKind::Binary { op, left, right } => {
                let (left, right) = (this.value(left, frame)?, this.value(right, frame)?);
                this.binary(*op, &left, &right)
            }
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                this.first_that_is(matches!(expression.kind, ExprKind::Or(_)), parts, frame)
            }
            ExprKind::Compare { first, rest } => {
                this.comparison(first, rest, frame).map(|truth| Term::Known(truth.into()))
            }
            ExprKind::Conditional { test, then, otherwise } => {
                let taken = if this.holds(test, frame)? { then } else { otherwise };
                this.evaluate(taken, frame, wanted)
            }
            ExprKind::Item { container, index } => {
                let (container, index) = (this.value(container, frame)?, this.value(index, frame)?);
                Ok(Term::Known(this.interpreter.item(inert(&container)?, inert(&index)?)?))
            }
            ExprKind::Attribute { object, name } => match this.value(object, frame)? {
                Term::Known(module @ Value::Module(_)) => Ok(Term::Known(this.interpreter.attribute(&module, name)?)),
                _ => Err(Stop::Unknown),
            },
            ExprKind::Call { callee, arguments, keywords } if keywords.is_empty() => {
                match (this.value(callee, frame)?, this.values(arguments, frame)?) {
                    (Term::Known(Value::Builtin(builtin)), arguments) => this.builtin(builtin, arguments),
                    (Term::Known(Value::Cached(cached)), arguments) => this.call(cached.function(), arguments, false),
                    (Term::Known(callee), arguments) => this.call(&callee, arguments, wanted),
                    _ => Err(Stop::Unknown),
                }
            }
            other => this.collection(other, frame, wanted),
        })
    }

    fn values(&mut self, expressions: &[Expr], frame: &mut Frame) -> Step<Vec<Term>> {
        expressions.iter().map(|expression| self.value(expression, frame)).collect()
    }

    fn collection(&mut self, collection: &ExprKind, frame: &mut Frame, wanted: bool) -> Step<Term> {
        match collection {
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
                let items = self.values(items, frame)?;
                require(!items.iter().any(|item| matches!(item, Term::List(_))))?;
                let known: Step<Vec<_>> = items.iter().map(|item| inert(item).cloned()).collect();
                match (collection, known) {
                    (ExprKind::Tuple(_), Ok(known)) => Ok(Term::Known(Value::tuple_of(known))),
                    (ExprKind::Set(written), Ok(known)) => {
                        let items = constant_set(written).filter(|_| known.len() > 2).unwrap_or(Value::list(known));
                        Ok(Term::Known(self.interpreter.to_table(&items)?.into_value(false)))
                    }
                    (ExprKind::Set(_), _) if !wanted => Err(Stop::Unknown),
                    _ => Ok(list(items)),
                }
            }
            ExprKind::Comprehension(comprehension) => match &comprehension.element {
                Element::Set(_) if !wanted => Err(Stop::Unknown),
                Element::List(element) | Element::Set(element) => {
                    let mut items = Vec::new();
                    self.clauses(&comprehension.clauses, element, frame, &mut items).map(|()| list(items))
                }
                Element::Dict(..) => Err(Stop::Unknown),
            },
            ExprKind::Generator { function, iterable } if wanted => {
                let mut slots = vec![None; function.slots.len()];
                slots[0] = Some(self.iterable(iterable, frame)?);
                function
                    .captures
                    .iter()
                    .for_each(|shared| slots[shared.inner as usize] = frame.slots[shared.outer as usize].clone());
                self.enter(function, slots, false)
            }
            _ => Err(Stop::Unknown),
        }
    }

    fn first_that_is(&mut self, truth: bool, parts: &[Expr], frame: &mut Frame) -> Step<Term> {
        let (last, others) = parts.split_last().ok_or(Stop::Unknown)?;
        for part in others {
            let value = self.value(part, frame)?;
            if self.is_true(&value)? == truth {
                return Ok(value);
            }
        }
        self.value(last, frame)
    }

    fn comparison(&mut self, first: &Expr, rest: &[(CompareOp, Expr)], frame: &mut Frame) -> Step<bool> {
        let mut left = self.value(first, frame)?;
        for (op, right) in rest {
            let right = self.value(right, frame)?;
            if !self.compare(*op, &left, &right)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn compare(&mut self, op: CompareOp, left: &Term, right: &Term) -> Step<bool> {
        match (op, inert(left), inert(right)) {
            (_, Ok(left), Ok(right)) => Ok(self.interpreter.compare(op, left, right)?),
            (CompareOp::In | CompareOp::NotIn, _, _) if Line::of(left).is_ok() => {
                let items = self.separate_items(right)?;
                let among = |found, item: &Term| Ok::<_, Stop>(found || self.compare(CompareOp::Equal, left, item)?);
                Ok(items.iter().try_fold(false, among)? == (op == CompareOp::In))
            }
            _ => require(op.is_relation())
                .and_then(|()| Ok(op.holds(self.sign(Line::of(left)?.minus(Line::of(right)?)?)?))),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &Term, right: &Term) -> Step<Term> {
        if let (Ok(left), Ok(right)) = (inert(left), inert(right)) {
            return Ok(Term::Known(self.interpreter.binary(op, left, right)?));
        }
        let (a, b) = (Line::of(left)?, Line::of(right)?);
        Ok(Line::term(match op {
            BinaryOp::Add => a.plus(b)?,
            BinaryOp::Subtract => a.minus(b)?,
            BinaryOp::Multiply if a.is_fixed() => b.times(a.offset)?,
            _ if !b.is_fixed() => return Err(Stop::Unknown),
            BinaryOp::Multiply => a.times(b.offset)?,
            BinaryOp::FloorDivide => a.divided(b.offset)?.0,
            BinaryOp::Modulo => a.divided(b.offset)?.1,
            BinaryOp::ShiftRight if (0..60).contains(&b.offset) => a.divided(1 << b.offset)?.0,
            BinaryOp::And if b.offset > 0 => Line::fixed(a.divided(2 << b.offset.ilog2())?.1.offset & b.offset),
            _ => return Err(Stop::Unknown),
        }))
    }

    fn builtin(&mut self, builtin: Builtin, arguments: Vec<Term>) -> Step<Term> {
        use Builtin::{Abs, Frozenset, GrundySum, Len, Max, Min, Range, Set, Sorted, Tuple};
        let known: Step<Vec<_>> = arguments.iter().map(|argument| inert(argument).cloned()).collect();
        Ok(match (builtin, known, &arguments[..]) {
            (GrundySum, _, _) => {
                Term::Sum(arguments.iter().map(|part| Ok(Line::of_heap(part)?.term())).collect::<Step<_>>()?)
            }
            (Abs | Frozenset | Len | Max | Min | Range | Set | Sorted | Tuple, Ok(known), _) => {
                Term::Known(self.interpreter.invoke(&Value::Builtin(builtin), &known)?)
            }
            (Range, _, [stop]) => Term::Range(Line::default(), Line::of(stop)?),
            (Range, _, [start, stop]) => Term::Range(Line::of(start)?, Line::of(stop)?),
            (Max, _, [a, b]) => if self.compare(CompareOp::Greater, b, a)? { b } else { a }.clone(),
            (Min, _, [a, b]) => if self.compare(CompareOp::Less, b, a)? { b } else { a }.clone(),
            _ => return Err(Stop::Unknown),
        })
    }
}
