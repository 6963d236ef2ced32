//! Visiting the parts of an expression, and filling in its names.

use super::expr::{Application, Expr, Function, List, N, Nest, Operand};

/// What to write in place of which names.
#[derive(Clone, Copy, Default)]
struct Filling<'a> {
    argument: Option<&'a Expr>,
    item: Option<&'a Expr>,
    given: Option<&'a List>,
}

/// An integer, a list or a list of lists within an expression.
#[derive(Clone, Copy)]
enum Part<'a> {
    Int(&'a Expr),
    List(&'a List),
    Nest(&'a Nest),
}

impl Expr {
    /// This function of one integer, at `argument`: written out in place if it is small, else called.
    pub fn at(&self, argument: Self) -> Self {
        let mut uses = 0;
        let mut in_place = !matches!(self, Self::If(..)) && !self.has_lists();
        self.walk(&mut |part| {
            uses += usize::from(*part == N);
            in_place &= !matches!(part, Self::Recur(_));
        });
        if in_place && (uses <= 1 || matches!(argument, Self::Var(_) | Self::Item)) {
            return Filling { argument: Some(&argument), ..Filling::default() }.int(self);
        }
        Self::Call(Function { name: "g", parameters: &["n"], body: self.clone() }.into(), vec![argument])
    }

    /// This template, with a list in its hole.
    pub fn given(&self, list: &List) -> Self {
        Filling { given: Some(list), ..Filling::default() }.int(self)
    }

    /// Visits this expression and all of the integers in it, but not the bodies of the functions it calls.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        Part::Int(self).walk(&mut |part| {
            if let Part::Int(int) = part {
                visit(int);
            }
        });
    }

    /// Whether the expression or one of its parts passes the test.
    pub fn contains(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= test(part));
        found
    }

    /// Whether one of the lists in it passes the test.
    pub fn contains_list(&self, test: impl Fn(&List) -> bool) -> bool {
        let mut found = false;
        Part::Int(self).walk(&mut |part| found |= matches!(part, Part::List(list) if test(list)));
        found
    }

    /// The graph and the step of its outermost recurrence over vertices, if it has one.
    pub fn recurrence(&self) -> Option<(&Nest, &Self)> {
        let mut found = None;
        Part::Int(self).walk(&mut |part| {
            if let Part::List(List::Upward(graph, step)) = part {
                found.get_or_insert((graph, step));
            }
        });
        found
    }

    /// Whether it looks into an argument that is a list, a grid or a graph.
    pub fn reads(&self, argument: usize) -> bool {
        let mut found = false;
        Part::Int(self).walk(&mut |part| {
            found |= matches!(part, Part::List(List::Var(at)) | Part::Nest(Nest::Var(at)) if *at == argument);
        });
        found
    }

    /// Whether it looks into a list or a graph.
    pub fn has_lists(&self) -> bool {
        self.contains(|part| matches!(part, Self::Fold(..) | Self::At(..) | Self::Count(..) | Self::Apply(_)))
    }
}

impl List {
    /// This template, with a list in its hole.
    pub fn given(&self, list: &Self) -> Self {
        Filling { given: Some(list), ..Filling::default() }.list(self)
    }
}

impl<'a> Part<'a> {
    fn walk(self, visit: &mut dyn FnMut(Self)) {
        visit(self);
        let (ints, lists): (Vec<&Expr>, Vec<&List>) = match self {
            Self::Int(int) => match int {
                Expr::Int(_) | Expr::Letter(_) | Expr::Var(_) | Expr::Item | Expr::Index | Expr::Bound(_) => return,
                Expr::Unary(_, a) | Expr::Lookup(_, a) | Expr::Member(_, a) | Expr::Rank(_, a) => (vec![a], vec![]),
                Expr::Binary(_, a, b) => (vec![a, b], vec![]),
                Expr::If(test, a, b) => (vec![test, a, b], vec![]),
                Expr::Call(_, arguments) | Expr::Recur(arguments) => (arguments.iter().collect(), vec![]),
                Expr::Fold(_, items) | Expr::At(items, _) => (vec![], vec![items]),
                Expr::Count(items, a) => (vec![a], vec![items]),
                Expr::Apply(application) => return application.walk(visit),
            },
            Self::Nest(Nest::Var(_)) => return,
            Self::Nest(Nest::Apply(application)) => return application.walk(visit),
            Self::List(list) => match list {
                List::Var(_) | List::Given => return,
                List::Of(items) => (items.iter().collect(), vec![]),
                List::Map(items, body) | List::Filter(items, body) => (vec![body], vec![items]),
                List::Zip(first, second, body) => (vec![body], vec![first, second]),
                List::Scan(items, start, step) => (vec![start, step], vec![items]),
                List::Expand(_, number) => (vec![number], vec![]),
                List::Each(nest, body) | List::Upward(nest, body) => {
                    Part::Nest(nest).walk(visit);
                    (vec![body], vec![])
                }
                List::Apply(application) => return application.walk(visit),
            },
        };
        lists.into_iter().map(Self::List).chain(ints.into_iter().map(Self::Int)).for_each(|part| part.walk(visit));
    }
}

impl Application {
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        for operand in self.operands.iter() {
            match operand {
                Operand::Int(int) => Part::Int(int).walk(visit),
                Operand::List(list) => Part::List(list).walk(visit),
                Operand::Nest(nest) => Part::Nest(nest).walk(visit),
            }
        }
    }
}

impl Filling<'_> {
    fn int(self, expr: &Expr) -> Expr {
        match expr {
            Expr::Var(_) => self.argument.unwrap_or(expr).clone(),
            Expr::Item => self.item.unwrap_or(expr).clone(),
            Expr::Int(_) | Expr::Letter(_) | Expr::Index | Expr::Bound(_) | Expr::Recur(_) => expr.clone(),
            Expr::Unary(unary, a) => self.int(a).apply(*unary),
            Expr::Binary(op, a, b) => self.int(a).with(*op, self.int(b)),
            Expr::If(test, a, b) => self.int(test).select(self.int(a), self.int(b)),
            Expr::Lookup(table, a) => Expr::Lookup(table.clone(), self.int(a).into()),
            Expr::Member(table, a) => Expr::Member(table.clone(), self.int(a).into()),
            Expr::Rank(table, a) => Expr::Rank(table.clone(), self.int(a).into()),
            Expr::Call(function, all) => Expr::Call(function.clone(), all.iter().map(|one| self.int(one)).collect()),
            Expr::Fold(aggregate, items) => self.list(items).fold(*aggregate),
            Expr::Count(items, a) => self.list(items).count(self.int(a)),
            Expr::At(items, index) => self.list(items).item(*index),
            Expr::Apply(application) => Expr::Apply(self.application(application)),
        }
    }

    /// The bodies of lists have names of their own, and are left as they are.
    fn list(self, list: &List) -> List {
        match list {
            List::Var(_) => list.clone(),
            List::Given => self.given.unwrap_or(list).clone(),
            List::Of(items) => List::Of(items.iter().map(|item| self.int(item)).collect()),
            List::Map(items, body) => {
                let after = |first: &Expr| Filling { item: Some(first), ..Filling::default() }.int(body);
                match self.list(items) {
                    List::Map(inner, first) => List::Map(inner, after(&first)),
                    List::Zip(a, b, first) if !body.contains(|part| *part == Expr::Index) => {
                        List::Zip(a, b, after(&first))
                    }
                    items => items.map(body.clone()),
                }
            }
            List::Filter(items, test) => self.list(items).filter(test.clone()),
            List::Zip(first, second, body) => self.list(first).zip(self.list(second), body.clone()),
            List::Scan(items, start, step) => self.list(items).scan(self.int(start), step.clone()),
            List::Expand(expansion, number) => List::Expand(*expansion, self.int(number)),
            List::Each(nest, body) => List::Each(self.nest(nest), body.clone()),
            List::Upward(nest, body) => List::Upward(self.nest(nest), body.clone()),
            List::Apply(application) => List::Apply(self.application(application)),
        }
    }

    fn nest(self, nest: &Nest) -> Nest {
        if let Nest::Apply(application) = nest { Nest::Apply(self.application(application)) } else { nest.clone() }
    }

    fn application(self, application: &Application) -> Application {
        let operand = |operand: &Operand| match operand {
            Operand::Int(int) => self.int(int).into(),
            Operand::List(list) => self.list(list).into(),
            Operand::Nest(nest) => self.nest(nest).into(),
        };
        Application { routine: application.routine, operands: application.operands.iter().map(operand).collect() }
    }
}
