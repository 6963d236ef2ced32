//! Compiling collections that are written out, and comprehensions.

use super::Compiler;
use crate::ast::{Clause, Comprehension, Element, Expr, ExprKind};
use crate::meter::Meter;
use crate::ops::small_binary;
use crate::value::{Table, Value};
use crate::vm::{Op, Operand, Register};

/// The value of a constant, of a tuple of constants, or of small arithmetic on them.
pub(super) fn folded(expression: &Expr) -> Option<Value> {
    fn within(depth: u32, expression: &Expr) -> Option<Value> {
        let inner = |part| within(depth.checked_sub(1)?, part);
        match &expression.kind {
            ExprKind::Constant(constant) => Some(constant.into()),
            ExprKind::Tuple(items) => items.iter().map(inner).collect::<Option<_>>().map(Value::tuple_of),
            ExprKind::Binary { op, left, right } => match (inner(left)?, inner(right)?) {
                (Value::Int(left), Value::Int(right)) => small_binary(*op, left, right).map(Value::Int),
                _ => None,
            },
            _ => None,
        }
    }
    within(4, expression)
}

/// A frozenset of constants. CPython's compiler builds it twice over, which settles its order.
pub fn constant_set(items: &[Expr]) -> Option<Value> {
    let (items, meter) = (items.iter().map(folded).collect::<Option<Vec<_>>>()?, Meter::new(None));
    let first = Table::from_items(items, &meter).ok()?;
    Some(Table::from_items(first.iter().map(|(_, item)| item.clone()), &meter).ok()?.into_value(true))
}

impl Compiler {
    /// An operand that is only iterated or searched, so that a list or a set of constants can be built once.
    pub(super) fn only_read(&mut self, expression: &Expr) -> Operand {
        let constant = match &expression.kind {
            ExprKind::List(items) => items.iter().map(folded).collect::<Option<_>>().map(Value::tuple_of),
            ExprKind::Set(items) => constant_set(items),
            _ => None,
        };
        match constant {
            Some(constant) => self.constant(constant),
            None => self.operand(expression),
        }
    }

    /// Compiles all of a collection but the step that it returns.
    pub(super) fn collection(&mut self, collection: &ExprKind, to: Register) -> Op {
        let built = match collection {
            ExprKind::Tuple(items) if items.iter().any(Expr::is_starred) => {
                return Op::Freeze { to, list: self.list(items) };
            }
            ExprKind::Tuple(items) => {
                let (first, count) = self.run(items);
                return Op::Tuple { to, first, count };
            }
            ExprKind::List(items) => self.list(items),
            ExprKind::Set(items) => self.set(items),
            ExprKind::Dict(entries) => self.dict(entries),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension),
            _ => unreachable!("only collections come here"),
        };
        Op::Move { to, from: Operand::register(built) }
    }

    pub(super) fn list(&mut self, items: &[Expr]) -> Register {
        let to = self.temporaries(1);
        let (plain, rest) = items.split_at(items.iter().position(Expr::is_starred).unwrap_or(items.len()));
        let (first, count) = self.run(plain);
        self.emit(Op::List { to, first, count });
        self.add_each(to, rest);
        to
    }

    fn set(&mut self, items: &[Expr]) -> Register {
        let to = self.temporaries(1);
        self.emit(Op::NewSet(to));
        match constant_set(items).filter(|_| items.len() > 2) {
            Some(constant) => {
                let items = self.constant(constant);
                self.emit(Op::AddAll { to, items });
            }
            None => self.add_each(to, items),
        }
        to
    }

    fn add_each(&mut self, to: Register, items: &[Expr]) {
        for item in items {
            self.at(item.span, |this| {
                let op = match &item.kind {
                    ExprKind::Starred(items) => Op::AddAll { to, items: this.operand(items) },
                    _ => Op::Add { to, item: this.operand(item) },
                };
                this.emit(op);
            });
        }
    }

    fn dict(&mut self, entries: &[(Option<Expr>, Expr)]) -> Register {
        let to = self.temporaries(1);
        self.emit(Op::NewDict(to));
        entries.iter().for_each(|(key, value)| self.add_entry(to, key.as_ref(), value));
        to
    }

    fn add_entry(&mut self, to: Register, key: Option<&Expr>, value: &Expr) {
        self.at(key.unwrap_or(value).span, |this| {
            let (index, from) = (key.map(|key| this.operand(key)), this.operand(value));
            this.emit(match index {
                Some(index) => Op::SetItem { container: Operand::register(to), index, from },
                None => Op::AddAll { to, items: from },
            });
        });
    }

    fn comprehension(&mut self, Comprehension { element, clauses, slots }: &Comprehension) -> Register {
        let to = self.temporaries(1);
        self.emit(match element {
            Element::List(_) => Op::List { to, first: to, count: 0 },
            Element::Set(_) => Op::NewSet(to),
            Element::Dict(..) => Op::NewDict(to),
        });
        for &slot in slots {
            if self.is_shared(slot) {
                self.emit(Op::NewCell(slot));
            }
        }
        self.clauses(clauses, element, to);
        to
    }

    fn clauses(&mut self, clauses: &[Clause], element: &Element, to: Register) {
        let Some((Clause { target, iterable, conditions }, inner)) = clauses.split_first() else {
            return match element {
                Element::List(item) | Element::Set(item) => self.add_each(to, std::slice::from_ref(item)),
                Element::Dict(key, value) => self.add_entry(to, Some(key), value),
            };
        };
        let exit = self.open_for(target, iterable, |this| {
            let skips: Vec<_> = conditions.iter().flat_map(|condition| this.branch(condition, false)).collect();
            this.at(this.span, |this| this.clauses(inner, element, to));
            this.note_element(iterable);
            this.land(skips);
        });
        self.close_loop(vec![exit], &[]);
    }
}
