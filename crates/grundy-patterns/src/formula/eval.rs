//! Evaluates expressions exactly.

use std::borrow::Cow;

use grundy_core::Budget;

use super::arithmetic::{digits, zeckendorf};
use super::expr::{Application, Bound, Expansion, Expr, List, Nest, Op, Operand, Unary};
use super::library::graphs::bottom_up;
use super::library::lists::gathered;
use super::library::{Datum, Routine};
use super::primes::{MOST_COUNTED, Primes, count_primes};
use super::value::Value;

/// How deep calls may nest, apart from those in tail position.
const MAX_DEPTH: u32 = 200;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An operation is undefined there, or leaves 128 bits.
    Undefined,
    /// It would take more steps than were allowed.
    TooCostly,
}

type Evaluated<T> = Result<T, Fault>;

/// What the names in an expression stand for.
#[derive(Clone, Copy)]
struct Scope<'a> {
    /// The body of the enclosing function.
    body: &'a Expr,
    arguments: &'a [Value],
    item: i128,
    index: i128,
    bound: [i128; 4],
    given: &'a [i128],
    depth: u32,
}

impl<'a> Scope<'a> {
    fn of(body: &'a Expr, arguments: &'a [Value], depth: u32) -> Self {
        Self { body, arguments, item: 0, index: 0, bound: [0; 4], given: &[], depth }
    }

    fn binding(mut self, name: Bound, value: i128) -> Self {
        self.bound[name as usize] = value;
        self
    }
}

/// Evaluates expressions, each within a limit of steps.
pub struct Evaluator {
    primes: Primes,
    allowance: u64,
    steps_left: u64,
    budget: Option<Budget>,
}

impl Evaluator {
    /// An evaluator for trying formulas, which gives up on a value after about a millisecond.
    pub fn quick() -> Self {
        Self { primes: Primes::default(), allowance: 20_000, steps_left: 0, budget: None }
    }

    /// A quick evaluator that allows some more steps for each of the `size` words or items of an input.
    pub fn for_size(size: usize) -> Self {
        let quick = Self::quick();
        Self { allowance: quick.allowance + 500 * size as u64, ..quick }
    }

    /// An evaluator that gives up only when the budget does.
    pub fn patient(budget: &Budget) -> Self {
        Self { allowance: u64::MAX, budget: Some(budget.clone()), ..Self::quick() }
    }

    /// The same evaluator, which looks up the primes to `limit` in a sieve.
    pub fn with_sieve(self, limit: u32) -> Self {
        Self { primes: Primes::up_to(limit), ..self }
    }

    /// The value of a function's body.
    pub fn value(&mut self, body: &Expr, arguments: &[Value]) -> Evaluated<i128> {
        self.steps_left = self.allowance;
        self.call(body, arguments, 0)
    }

    /// The value of a function of one integer.
    pub fn at(&mut self, body: &Expr, number: i128) -> Evaluated<i128> {
        self.value(body, &[Value::Int(number)])
    }

    /// The items of a list, which may be a template with `given` in its hole.
    pub fn items(&mut self, list: &List, arguments: &[Value], given: &[i128]) -> Evaluated<Vec<i128>> {
        self.steps_left = self.allowance;
        self.list(list, &Scope { given, ..Scope::of(&Expr::Int(0), arguments, 0) }).map(Cow::into_owned)
    }

    /// The value of the body of a map or a filter that reads no argument.
    pub fn at_item(&mut self, body: &Expr, item: i128, index: i128) -> Evaluated<i128> {
        self.steps_left = self.allowance;
        self.int(body, &Scope { item, index, ..Scope::of(body, &[], 0) })
    }

    /// The value of a template with `given` in its hole.
    pub fn filled(&mut self, template: &Expr, arguments: &[Value], given: &[i128]) -> Evaluated<i128> {
        self.steps_left = self.allowance;
        self.int(template, &Scope { given, ..Scope::of(template, arguments, 0) })
    }

    /// The lists of a nest.
    pub fn rows(&mut self, nest: &Nest, arguments: &[Value]) -> Evaluated<Vec<Vec<i128>>> {
        self.steps_left = self.allowance;
        self.nest(nest, &Scope::of(&Expr::Int(0), arguments, 0)).map(Cow::into_owned)
    }

    /// The value of the body of a [`List::Upward`] at a vertex that leads to the values `given`.
    pub fn at_vertex(&mut self, body: &Expr, arguments: &[Value], vertex: usize, given: &[i128]) -> Evaluated<i128> {
        self.steps_left = self.allowance;
        self.int(body, &Scope { given, ..Scope::of(body, arguments, 0) }.binding(Bound::Vertex, vertex as i128))
    }

    fn spend(&mut self, steps: u64) -> Evaluated<()> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Fault::TooCostly)?;
        self.budget.as_ref().map_or(Ok(()), |budget| budget.check().map_err(|_| Fault::TooCostly))
    }

    /// Runs a function, looping in place of the calls to itself that are in tail position.
    fn call(&mut self, body: &Expr, arguments: &[Value], depth: u32) -> Evaluated<i128> {
        if depth > MAX_DEPTH {
            return Err(Fault::Undefined);
        }
        let mut arguments = Cow::Borrowed(arguments);
        let mut next = body;
        loop {
            let scope = Scope::of(body, &arguments, depth);
            next = match next {
                Expr::If(test, then, _) if self.int(test, &scope)? != 0 => then,
                Expr::If(_, _, otherwise) => otherwise,
                Expr::Recur(again) => {
                    self.spend(1)?;
                    arguments = Cow::Owned(self.arguments(again, &scope)?);
                    body
                }
                last => return self.int(last, &scope),
            };
        }
    }

    fn arguments(&mut self, arguments: &[Expr], scope: &Scope) -> Evaluated<Vec<Value>> {
        arguments.iter().map(|argument| self.int(argument, scope).map(Value::Int)).collect()
    }

    fn int(&mut self, expr: &Expr, scope: &Scope) -> Evaluated<i128> {
        let value = match expr {
            Expr::Int(value) => Some(*value),
            Expr::Var(at) => scope.arguments[*at].int(),
            Expr::Letter(letter) => Some(u32::from(*letter).into()),
            Expr::Bound(name) => Some(scope.bound[*name as usize]),
            Expr::Apply(application) => self.apply(application, scope)?.int(),
            Expr::Item => Some(scope.item),
            Expr::Index => Some(scope.index),
            Expr::Unary(unary, a) => return self.int(a, scope).and_then(|a| self.unary(*unary, a)),
            Expr::Binary(op, a, b) => match (op, self.int(a, scope)?) {
                (Op::And, 0) => Some(0),
                (Op::Or, a) if a != 0 => Some(1),
                (_, a) => op.apply(a, self.int(b, scope)?),
            },
            Expr::If(test, then, otherwise) => {
                let chosen = if self.int(test, scope)? != 0 { then } else { otherwise };
                return self.int(chosen, scope);
            }
            Expr::Lookup(table, a) => usize::try_from(self.int(a, scope)?).ok().and_then(|at| table.get(at).copied()),
            Expr::Member(table, a) => Some(table.binary_search(&self.int(a, scope)?).is_ok().into()),
            Expr::Rank(table, a) => {
                let value = self.int(a, scope)?;
                table.partition_point(|&entry| entry <= value).try_into().ok()
            }
            Expr::Call(function, arguments) => return self.invoke(&function.body, arguments, scope),
            Expr::Recur(arguments) => return self.invoke(scope.body, arguments, scope),
            Expr::Fold(aggregate, list) => aggregate.apply(&self.list(list, scope)?),
            Expr::Count(list, a) => {
                let value = self.int(a, scope)?;
                self.list(list, scope)?.iter().filter(|&&item| item == value).count().try_into().ok()
            }
            Expr::At(list, index) => Some(nearest_item(&self.list(list, scope)?, *index)),
        };
        value.ok_or(Fault::Undefined)
    }

    fn invoke(&mut self, body: &Expr, arguments: &[Expr], scope: &Scope) -> Evaluated<i128> {
        self.spend(1)?;
        if let [only] = arguments {
            let argument = Value::Int(self.int(only, scope)?);
            return self.call(body, &[argument], scope.depth + 1);
        }
        let arguments = self.arguments(arguments, scope)?;
        self.call(body, &arguments, scope.depth + 1)
    }

    fn unary(&mut self, unary: Unary, number: i128) -> Evaluated<i128> {
        match unary {
            Unary::Not => Ok((number == 0).into()),
            Unary::Isqrt => number.checked_isqrt().ok_or(Fault::Undefined),
            Unary::LowBit => (number >= 0).then(|| number & -number).ok_or(Fault::Undefined),
            Unary::IsPrime => Ok(self.primes.is_prime(word(number)?).into()),
            Unary::PrimeCount => {
                let limit = word(number)?;
                if let Some(count) = self.primes.sieved_count(limit) {
                    return Ok(count.into());
                }
                if limit > MOST_COUNTED {
                    return Err(Fault::TooCostly);
                }
                self.spend(limit.isqrt() * 8)?;
                Ok(count_primes(limit).into())
            }
        }
    }

    fn list<'a>(&mut self, list: &List, scope: &Scope<'a>) -> Evaluated<Cow<'a, [i128]>> {
        let items = match list {
            List::Var(at) => return scope.arguments[*at].list().map(Cow::Borrowed).ok_or(Fault::Undefined),
            List::Of(items) => Some(items.iter().map(|item| self.int(item, scope)).collect::<Evaluated<_>>()?),
            List::Given => return Ok(Cow::Borrowed(scope.given)),
            List::Filter(inner, test) => {
                let mut kept = Vec::new();
                for &item in self.list(inner, scope)?.iter() {
                    kept.extend((self.int(test, &Scope { item, ..*scope })? != 0).then_some(item));
                }
                Some(kept)
            }
            List::Zip(first, second, body) => {
                let (first, second) = (self.list(first, scope)?, self.list(second, scope)?);
                let image = |(&item, &other)| self.int(body, &Scope { item, ..*scope }.binding(Bound::Other, other));
                Some(first.iter().zip(second.iter()).map(image).collect::<Evaluated<_>>()?)
            }
            List::Scan(inner, start, step) => Some(self.scan(inner, start, step, scope)?),
            List::Each(nest, body) => {
                let lines = self.nest(nest, scope)?;
                Some(lines.iter().map(|given| self.int(body, &Scope { given, ..*scope })).collect::<Evaluated<_>>()?)
            }
            List::Upward(nest, body) => Some(self.upward(nest, body, scope)?),
            List::Map(inner, body) => {
                let mut items = self.list(inner, scope)?.into_owned();
                for (index, item) in (0..).zip(&mut items) {
                    *item = self.int(body, &Scope { item: *item, index, ..*scope })?;
                }
                Some(items)
            }
            List::Expand(expansion, number) => {
                let number = self.int(number, scope)?;
                match expansion {
                    Expansion::Factors => Some(self.primes.factors(word(number)?)),
                    Expansion::Digits(base) => digits(number, *base),
                    Expansion::Zeckendorf => zeckendorf(number),
                }
            }
            List::Apply(application) => match self.apply(application, scope)? {
                Datum::List(items) => return Ok(items),
                _ => None,
            },
        };
        items.map(Cow::Owned).ok_or(Fault::Undefined)
    }

    fn scan(&mut self, items: &List, start: &Expr, step: &Expr, scope: &Scope) -> Evaluated<Vec<i128>> {
        let items = self.list(items, scope)?;
        let mut states = Vec::with_capacity(items.len() + 1);
        states.push(self.int(start, scope)?);
        for (at, &item) in items.iter().enumerate() {
            let scope = Scope { item, ..*scope }.binding(Bound::State, states[at]);
            states.push(self.int(step, &scope.binding(Bound::Earlier, states[at.saturating_sub(1)]))?);
        }
        Ok(states)
    }

    fn upward(&mut self, graph: &Nest, body: &Expr, scope: &Scope) -> Evaluated<Vec<i128>> {
        let graph = self.nest(graph, scope)?;
        let mut values = vec![0; graph.len()];
        for vertex in bottom_up(&graph) {
            let given = &gathered(&values, &graph[vertex]);
            values[vertex] = self.int(body, &Scope { given, ..*scope }.binding(Bound::Vertex, vertex as i128))?;
        }
        Ok(values)
    }

    fn nest<'a>(&mut self, nest: &Nest, scope: &Scope<'a>) -> Evaluated<Cow<'a, [Vec<i128>]>> {
        let rows = match nest {
            Nest::Var(at) => scope.arguments[*at].nest().map(Cow::Borrowed),
            Nest::Apply(application) => match self.apply(application, scope)? {
                Datum::Nest(rows) => Some(rows),
                _ => None,
            },
        };
        rows.ok_or(Fault::Undefined)
    }

    fn apply(&mut self, Application { routine, operands }: &Application, scope: &Scope) -> Evaluated<Datum<'static>> {
        let mut data = [Datum::Int(0), Datum::Int(0), Datum::Int(0)];
        for (datum, operand) in data.iter_mut().zip(operands.iter()) {
            *datum = match operand {
                Operand::Int(int) => Datum::Int(self.int(int, scope)?),
                Operand::List(list) => Datum::List(self.list(list, scope)?),
                Operand::Nest(nest) => Datum::Nest(self.nest(nest, scope)?),
            };
        }
        if let (Routine::HeapValues, Some(most)) = (routine, data[1].int()) {
            self.spend(u64::try_from(most).map_or(u64::MAX, |most| most.saturating_mul(most)))?;
        }
        routine.run(&data[..operands.len()]).ok_or(Fault::Undefined)
    }
}

/// A number that the routines for primes can take, here and in exported code.
fn word(number: i128) -> Evaluated<u64> {
    u64::try_from(number).ok().filter(|&word| word < 1 << 63).ok_or(Fault::Undefined)
}

/// The value of [`Expr::At`].
pub fn nearest_item(items: &[i128], index: i8) -> i128 {
    let steps = usize::from(index.unsigned_abs());
    let at = if index < 0 { items.len().saturating_sub(steps) } else { steps };
    items.get(at).or(items.last()).copied().unwrap_or(0)
}
