//! Running calls, statements and loops on terms.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Analysis, Line, Step, Stop, Term, require};
use crate::Value;
use crate::ast::{Clause, Expr, ExprKind, FunctionDef, Stmt, StmtKind, Target, TargetKind, Variable};

/// How many turns at each end of a long loop are run one by one, as they may be special.
const EDGE: i128 = 8;
/// The most items of a known collection.
const MAX_ITEMS: usize = 100_000;

#[derive(Default)]
pub(super) struct Frame {
    pub slots: Vec<Option<Term>>,
    yielded: Vec<Term>,
    /// Every assignment so far.
    assigned: Vec<usize>,
}

/// How a block ended.
pub(super) enum End {
    Finished,
    Break,
    Continue,
    Return(Term),
}

type Body<'a, 'b> = &'a mut dyn FnMut(&mut Analysis<'b>, &mut Frame) -> Step<End>;

pub(super) fn list(items: Vec<Term>) -> Term {
    Term::List(Rc::new(RefCell::new(items)))
}

impl<'a> Analysis<'a> {
    /// Calls a function of the file. A generator is run at once, so its items must be `wanted` at once.
    pub(super) fn call(&mut self, callee: &Value, arguments: Vec<Term>, wanted: bool) -> Step<Term> {
        let Value::Function(function) = callee else { return Err(Stop::Unknown) };
        let definition = function.definition();
        require(definition.captures.is_empty() && (wanted || !definition.is_generator))?;
        require(
            arguments.len() <= function.code.positional && function.code.positional == definition.parameters.len(),
        )?;
        let defaults =
            (arguments.len()..function.code.positional).map(|at| function.default(at).cloned().map(Term::Known));
        self.enter(definition, arguments.into_iter().map(Some).chain(defaults).collect(), wanted)
    }

    pub(super) fn enter(&mut self, definition: &FunctionDef, mut slots: Vec<Option<Term>>, wanted: bool) -> Step<Term> {
        slots.resize(definition.slots.len(), None);
        let mut frame = Frame { slots, ..Frame::default() };
        Ok(match self.block(&definition.body, &mut frame, wanted)? {
            _ if definition.is_generator => list(frame.yielded),
            End::Return(value) => value,
            _ => Term::Known(Value::None),
        })
    }

    fn block(&mut self, statements: &[Stmt], frame: &mut Frame, wanted: bool) -> Step<End> {
        for statement in statements {
            match self.deeper(|this| this.statement(&statement.kind, frame, wanted))? {
                End::Finished => {}
                end => return Ok(end),
            }
        }
        Ok(End::Finished)
    }

    fn statement(&mut self, statement: &StmtKind, frame: &mut Frame, wanted: bool) -> Step<End> {
        match statement {
            StmtKind::Expr(expression) => self.effect(expression, frame)?,
            StmtKind::Assign { targets, value } => {
                let value = self.value(value, frame)?;
                targets.iter().try_for_each(|target| self.assign(target, value.clone(), frame))?;
            }
            StmtKind::Update {
                target: target @ Target { kind: TargetKind::Variable(Variable::Local(slot)), .. },
                op,
                value,
            } => {
                let old = Line::of(frame.slots[*slot as usize].as_ref().ok_or(Stop::Unknown)?)?.term();
                let new = self.value(value, frame).and_then(|value| self.binary(*op, &old, &value))?;
                self.assign(target, new, frame)?;
            }
            StmtKind::If { test, body, otherwise } => {
                let taken = if self.holds(test, frame)? { body } else { otherwise };
                return self.block(taken, frame, wanted);
            }
            StmtKind::For { target, iterable, body, otherwise } if otherwise.is_empty() => {
                let items = self.iterable(iterable, frame)?;
                return self.turns(target, &items, frame, &mut |this, frame| this.block(body, frame, wanted));
            }
            StmtKind::Break => return Ok(End::Break),
            StmtKind::Continue => return Ok(End::Continue),
            StmtKind::Return(None) => return Ok(End::Return(Term::Known(Value::None))),
            StmtKind::Return(Some(value)) => return self.evaluate(value, frame, wanted).map(End::Return),
            StmtKind::Assert { test, .. } => require(self.holds(test, frame)?)?,
            _ => return Err(Stop::Unknown),
        }
        Ok(End::Finished)
    }

    /// `yield`, `yield from` or `append`.
    fn effect(&mut self, expression: &Expr, frame: &mut Frame) -> Step<()> {
        match &expression.kind {
            ExprKind::Yield(item) => self.kept(item, frame).map(|item| frame.yielded.push(item)),
            ExprKind::YieldFrom(items) => {
                let items = self.evaluate(items, frame, true)?;
                self.items(&items)?
                    .into_iter()
                    .try_for_each(|item| self.settled(item).map(|item| frame.yielded.push(item)))
            }
            ExprKind::Call { callee, arguments, keywords } => match (&callee.kind, &arguments[..], &keywords[..]) {
                (ExprKind::Attribute { object, name }, [item], []) if &**name == "append" => {
                    let Term::List(items) = self.value(object, frame)? else { return Err(Stop::Unknown) };
                    self.kept(item, frame).map(|item| items.borrow_mut().push(item))
                }
                _ => Err(Stop::Unknown),
            },
            _ => Err(Stop::Unknown),
        }
    }

    /// An item that outlives its turn.
    pub(super) fn kept(&mut self, item: &Expr, frame: &mut Frame) -> Step<Term> {
        self.value(item, frame).and_then(|item| self.settled(item))
    }

    /// What an unknown turn gives can only be used as options, so it is checked while the turn is known.
    fn settled(&mut self, item: Term) -> Step<Term> {
        require(!matches!(item, Term::List(_)))?;
        if self.turn.is_some() { self.option(&item).map(|()| Term::Options) } else { Ok(item) }
    }

    fn assign(&mut self, target: &Target, value: Term, frame: &mut Frame) -> Step<()> {
        match &target.kind {
            TargetKind::Variable(Variable::Local(slot)) => {
                frame.slots[*slot as usize] = Some(value);
                frame.assigned.push(*slot as usize);
                Ok(())
            }
            TargetKind::Unpack { targets, starred: None } => {
                let items = self.separate_items(&value)?;
                require(items.len() == targets.len())?;
                targets.iter().zip(items).try_for_each(|(target, item)| self.assign(target, item, frame))
            }
            _ => Err(Stop::Unknown),
        }
    }

    /// The items of a collection whose length is fixed, or that holds options.
    pub(super) fn items(&mut self, items: &Term) -> Step<Vec<Term>> {
        let items: Vec<_> = match items {
            Term::List(items) => items.borrow().clone(),
            Term::Range(start, stop) => {
                let length = stop.minus(*start)?;
                require(length.is_fixed() && length.offset <= MAX_ITEMS as i128)?;
                (0..length.offset).map(|at| start.plus(Line::fixed(at)).map(Line::term)).collect::<Step<_>>()?
            }
            Term::Known(known) => {
                let length =
                    if let Value::Range(range) = known { range.length().to_count().ok() } else { known.length() };
                require(length.is_some_and(|length| length <= MAX_ITEMS))?;
                self.interpreter.collect(known)?.into_iter().map(Term::Known).collect()
            }
            _ => return Err(Stop::Unknown),
        };
        self.spend(items.len()).map(|()| items)
    }

    /// The items, each of which is known apart. An unknown turn can't tell what earlier ones have added to a list.
    pub(super) fn separate_items(&mut self, items: &Term) -> Step<Vec<Term>> {
        require(self.turn.is_none() || !matches!(items, Term::List(_)))?;
        let items = self.items(items)?;
        require(!items.iter().any(|item| matches!(item, Term::Options))).map(|()| items)
    }

    fn turns(&mut self, target: &Target, items: &Term, frame: &mut Frame, body: Body<'_, 'a>) -> Step<End> {
        if let Term::Range(start, stop) = *items
            && stop.slope > start.slope
        {
            return self.long_loop(target, start, stop, frame, body).map(|()| End::Finished);
        }
        let separate = self.separate_items(items)?;
        let length = separate.len();
        for item in separate {
            self.assign(target, item, frame)?;
            let end = body(self, frame)?;
            require(!matches!(items, Term::List(list) if list.borrow().len() != length))?;
            match end {
                End::Break => break,
                End::Finished | End::Continue => {}
                end => return Ok(end),
            }
        }
        Ok(End::Finished)
    }

    /// Runs the first turns, an unknown one, and the last ones unless the loop ends near the middle of the heap.
    fn long_loop(
        &mut self,
        target: &Target,
        start: Line,
        stop: Line,
        frame: &mut Frame,
        body: Body<'_, 'a>,
    ) -> Step<()> {
        require(self.turn.is_none() && start.per_turn == 0 && stop.per_turn == 0)?;
        let edge = |end: Line| if end.slope % self.heap.slope == 0 { EDGE } else { 0 };
        let (first, end) = (start.plus(Line::fixed(edge(start)))?, stop.minus(Line::fixed(edge(stop)))?);
        self.sign(end.minus(first)?)?;
        let mut run = |this: &mut Self, frame: &mut Frame, item: Term| {
            this.assign(target, item, frame)?;
            require(matches!(body(this, frame)?, End::Finished | End::Continue))
        };
        self.items(&Term::Range(start, first))?.into_iter().try_for_each(|item| run(self, frame, item))?;
        // The first run finds what a turn assigns, and the second that it reads none of that from the turn before.
        self.turn = Some((first, end.minus(Line::fixed(1))?));
        for _ in 0..2 {
            let before = frame.assigned.len();
            run(self, frame, Term::Line(Line { per_turn: 1, ..Line::default() }))?;
            frame.assigned[before..].iter().for_each(|&slot| frame.slots[slot] = None);
        }
        self.turn = None;
        self.items(&Term::Range(end, stop))?.into_iter().try_for_each(|item| run(self, frame, item))
    }

    /// Runs the clauses of a comprehension, adding its elements to `out`.
    pub(super) fn clauses(
        &mut self,
        clauses: &[Clause],
        element: &Expr,
        frame: &mut Frame,
        out: &mut Vec<Term>,
    ) -> Step<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            return self.kept(element, frame).map(|item| out.push(item));
        };
        let items = self.iterable(&clause.iterable, frame)?;
        let mut body = |this: &mut Self, frame: &mut Frame| {
            if clause.conditions.iter().try_fold(true, |all, test| Ok::<_, Stop>(all && this.holds(test, frame)?))? {
                this.deeper(|this| this.clauses(inner, element, frame, out))?;
            }
            Ok(End::Finished)
        };
        self.turns(&clause.target, &items, frame, &mut body).map(drop)
    }
}
