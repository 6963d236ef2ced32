//! Python's scoping rules: which slot each name means.

use std::collections::HashMap;
use std::sync::Arc;

use grundy_core::{Error, Flow, Result, Source};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as py};

use super::{is_main_guard, span_of};
use crate::Module;
use crate::ast::{
    Capture, Constant, ExprKind, FunctionDef, Global, Name, Parameter, ParameterKind, Program, Slot, Span, Stmt,
    Storage, Variable,
};
use crate::spelling::suggestion;

/// Python's builtins that rule files can't use.
const REFUSED: &str =
    "__import__ breakpoint compile complex delattr dir eval exec globals help id locals memoryview open vars";

/// The variable through which a method finds its class.
pub(super) const CLASS: &str = "<class>";

/// The modules whose members an expression such as a claim can use without an import.
const AT_HAND: [Module; 7] = [
    Module::Grundy,
    Module::Math,
    Module::Functools,
    Module::Itertools,
    Module::Operator,
    Module::Collections,
    Module::Fractions,
];

/// The state of turning the parser's tree into ours.
pub(super) struct Lowering<'a> {
    pub source: &'a Source,
    /// The module, then each function that is open.
    scopes: Vec<Scope>,
    globals: Vec<Global>,
    global_slots: HashMap<Name, u32>,
    /// Set for a lone expression, which adds no globals.
    closed: bool,
}

#[derive(Default)]
pub(super) struct Scope {
    slots: Vec<Slot>,
    captures: Vec<Capture>,
    /// The function's own names; `None` for those declared `global`.
    names: HashMap<Name, Option<u32>>,
    /// The names of each comprehension that is open.
    comprehensions: Vec<HashMap<Name, u32>>,
    /// The body of each class that is open.
    classes: Vec<ClassBody>,
    has_parameters: bool,
    pub is_generator: bool,
    pub is_generator_expression: bool,
}

struct ClassBody {
    /// The slot that the class itself gets.
    slot: u32,
    /// The names bound so far. No function or comprehension within the body sees them.
    members: Vec<(Name, u32)>,
}

impl Scope {
    pub fn add_slot(&mut self, name: &str, storage: Storage) -> u32 {
        self.slots.push(Slot { name: name.into(), storage, volatile: false });
        self.slots.len() as u32 - 1
    }

    fn declare(&mut self, name: &str) {
        if !self.names.contains_key(name) {
            let slot = self.add_slot(name, Storage::Plain);
            self.names.insert(name.into(), Some(slot));
        }
    }
}

impl<'a> Lowering<'a> {
    fn new(source: &'a Source, globals: Vec<Global>, closed: bool) -> Self {
        let global_slots = globals.iter().map(|global| global.name.clone()).zip(0..).collect();
        Self { source, scopes: vec![Scope::default()], globals, global_slots, closed }
    }

    pub fn for_module(source: &'a Source, statements: &[py::Stmt]) -> Self {
        let mut lowering = Self::new(source, Vec::new(), false);
        let mut bindings = Bindings::default();
        bindings.visit_body(statements);
        let mut declared = GlobalDeclarations(bindings.bound);
        declared.visit_body(statements);
        for (name, span) in declared.0 {
            let slot = lowering.global_slot(name);
            lowering.globals[slot as usize].bound_at.get_or_insert(span);
        }
        lowering
    }

    pub fn for_expression(
        source: &'a Source,
        program: &Program,
        names: &[String],
        body: &py::Expr,
    ) -> Result<(Self, Vec<Parameter>)> {
        let mut lowering = Self::new(source, program.globals.clone(), true);
        let parameters: Vec<_> = names.iter().map(|name| plain_parameter(name, Span::default())).collect();
        lowering.enter(&parameters, &[], Some(body))?;
        Ok((lowering, parameters))
    }

    pub fn into_globals(self) -> Vec<Global> {
        self.globals
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.source.error(span.into(), message)
    }

    pub fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the module's scope is always open")
    }

    pub fn in_function(&self) -> bool {
        self.scopes.len() > 1
    }

    pub fn in_comprehension(&mut self) -> bool {
        self.scope().is_generator_expression || !self.scope().comprehensions.is_empty()
    }

    /// Opens the scope of a function whose body is the statements or the expression.
    pub fn enter(&mut self, parameters: &[Parameter], statements: &[py::Stmt], expression: Option<&py::Expr>) -> Flow {
        let (mut scope, mut bindings) = (Scope::default(), Bindings::default());
        bindings.visit_body(statements);
        expression.into_iter().for_each(|expression| bindings.visit_expr(expression));
        for Parameter { name, span, .. } in parameters {
            if scope.names.contains_key(name) {
                return Err(self.error(*span, format!("the parameter `{name}` is named twice")));
            }
            scope.declare(name);
        }
        for &(name, span) in bindings.global.iter().chain(&bindings.nonlocal) {
            if scope.names.contains_key(name) {
                return Err(self.error(span, format!("`{name}` is a parameter, so it can't be global or nonlocal")));
            }
        }
        for &(name, span) in &bindings.nonlocal {
            if self.find_local(name).is_none() {
                return Err(self.error(span, format!("no enclosing function has a variable `{name}`")));
            }
        }
        scope.names.extend(bindings.global.iter().map(|&(name, _)| (name.into(), None)));
        let own = bindings.bound.iter().filter(|(name, _)| bindings.nonlocal.iter().all(|other| other.0 != *name));
        own.for_each(|(name, _)| scope.declare(name));
        scope.has_parameters = !parameters.is_empty();
        self.scopes.push(scope);
        Ok(())
    }

    /// Closes the innermost scope.
    pub fn leave(&mut self, name: &str, span: Span, parameters: Vec<Parameter>, body: Vec<Stmt>) -> Arc<FunctionDef> {
        let Scope { slots, captures, is_generator, .. } = self.scopes.pop().expect("a scope is open");
        let (name, source) = (name.into(), self.source.clone());
        Arc::new(FunctionDef { name, source, span, parameters, slots, captures, body, is_generator })
    }

    /// Closes the innermost scope even if its body was refused, since lowering goes on after a bad annotation.
    pub fn close(
        &mut self,
        name: &str,
        span: Span,
        parameters: Vec<Parameter>,
        body: Result<Vec<Stmt>>,
    ) -> Result<Arc<FunctionDef>> {
        let body = body.inspect_err(|_| drop(self.scopes.pop()))?;
        Ok(self.leave(name, span, parameters, body))
    }

    /// Gives the variables of a comprehension their own slots, until [`Lowering::leave_comprehension`].
    pub fn enter_comprehension(&mut self, clauses: &[py::Comprehension]) -> Vec<u32> {
        let mut bindings = Bindings::default();
        clauses.iter().for_each(|clause| bindings.visit_expr(&clause.target));
        let (scope, mut names) = (self.scope(), HashMap::new());
        let first = scope.slots.len() as u32;
        for (name, _) in bindings.bound {
            names.entry(name.into()).or_insert_with(|| scope.add_slot(name, Storage::Plain));
        }
        scope.comprehensions.push(names);
        (first..scope.slots.len() as u32).collect()
    }

    pub fn leave_comprehension(&mut self) {
        self.scope().comprehensions.pop();
    }

    /// Opens the body of a class, and returns the slot for the class.
    pub fn enter_class(&mut self) -> u32 {
        let slot = self.scope().add_slot(CLASS, Storage::Plain);
        self.scope().classes.push(ClassBody { slot, members: Vec::new() });
        slot
    }

    /// Closes it, and returns its members.
    pub fn leave_class(&mut self) -> Vec<(Name, u32)> {
        self.scope().classes.pop().expect("a class is open").members
    }

    /// Whether this is directly in a function whose first parameter could be a method's receiver.
    pub fn has_receiver(&mut self) -> bool {
        self.scope().has_parameters && !self.scope().is_generator_expression
    }

    /// The members of the class whose body this is directly in.
    fn members(&mut self) -> Option<&mut Vec<(Name, u32)>> {
        let scope = self.scope();
        scope.classes.last_mut().filter(|_| scope.comprehensions.is_empty()).map(|class| &mut class.members)
    }

    fn find_member(&mut self, name: &str) -> Option<u32> {
        self.members()?.iter().find(|member| *member.0 == *name).map(|member| member.1)
    }

    /// The slot that `name` has in the innermost scope, captured from further out if need be.
    pub fn find_local(&mut self, name: &str) -> Option<u32> {
        self.find_at(name, self.scopes.len() - 1)
    }

    fn find_at(&mut self, name: &str, level: usize) -> Option<u32> {
        let scope = &self.scopes[level];
        if let (CLASS, Some(class)) = (name, scope.classes.last()) {
            return Some(class.slot);
        }
        if let Some(&slot) = scope.comprehensions.iter().rev().find_map(|names| names.get(name)) {
            return Some(slot);
        }
        if let Some(&slot) = scope.names.get(name) {
            return slot;
        }
        let outer = self.find_at(name, level.checked_sub(1)?)?;
        let storage = &mut self.scopes[level - 1].slots[outer as usize].storage;
        if *storage == Storage::Plain {
            *storage = Storage::Cell;
        }
        let scope = &mut self.scopes[level];
        let inner = scope.add_slot(name, Storage::Captured);
        scope.captures.push(Capture { outer, inner });
        scope.names.insert(name.into(), Some(inner));
        Some(inner)
    }

    fn global_slot(&mut self, name: &str) -> u32 {
        *self.global_slots.entry(name.into()).or_insert_with(|| {
            let (name, rebound_by_function) = (name.into(), false);
            self.globals.push(Global { name, bound_at: None, rebound_by_function, unavailable: None });
            self.globals.len() as u32 - 1
        })
    }

    /// What reading `name` means.
    pub fn read(&mut self, name: &str, span: Span) -> Result<ExprKind> {
        if let Some(slot) = self.find_member(name).or_else(|| self.find_local(name)) {
            return Ok(ExprKind::Variable(Variable::Local(slot)));
        }
        if self.global_slots.get(name).is_none_or(|&slot| self.globals[slot as usize].bound_at.is_none()) {
            if let Some(builtin) = Module::Builtins.member(name) {
                return Ok(ExprKind::Constant(builtin));
            }
            if self.closed {
                return self.at_hand(name, span).map(ExprKind::Constant);
            }
            if REFUSED.split(' ').any(|refused| refused == name) {
                return Ok(ExprKind::Unsupported(format!("`{name}` is not supported in rule files")));
            }
        }
        Ok(ExprKind::Variable(Variable::Global(self.global_slot(name))))
    }

    fn at_hand(&self, name: &str, span: Span) -> Result<Constant> {
        let module = Module::named(name).map(Constant::Module);
        module.or_else(|| AT_HAND.iter().find_map(|module| module.member(name))).ok_or_else(|| {
            let parameters: Vec<_> =
                self.scopes[1].slots[..self.scopes[1].names.len()].iter().map(|slot| &*slot.name).collect();
            let globals = self.globals.iter().filter(|global| global.bound_at.is_some()).map(|global| &*global.name);
            let library = AT_HAND.iter().chain(&[Module::Builtins]).flat_map(|module| module.members());
            let known = parameters.iter().copied().chain(globals).chain(library.map(|member| member.0 as &str));
            let error = self.error(span, format!("unknown name `{name}`{}", suggestion(name, known)));
            match parameters.join(", ") {
                names if names.is_empty() => error,
                names => error.with_note(format!("the names of the input are: {names}")),
            }
        })
    }

    /// What assigning to `name` means. `volatile` is as in [`Slot::volatile`].
    pub fn write(&mut self, name: &str, volatile: bool) -> Variable {
        if self.members().is_some() && self.find_member(name).is_none() {
            let slot = self.scope().add_slot(name, Storage::Plain);
            self.members().into_iter().for_each(|members| members.push((name.into(), slot)));
        }
        if let Some(slot) = self.find_member(name).or_else(|| self.find_local(name)) {
            self.scope().slots[slot as usize].volatile |= volatile;
            return Variable::Local(slot);
        }
        let slot = self.global_slot(name);
        self.globals[slot as usize].rebound_by_function |= self.in_function();
        Variable::Global(slot)
    }

    /// Makes reading a global fail with this message for as long as it has no value.
    pub fn mark_unavailable(&mut self, slot: u32, message: String) {
        self.globals[slot as usize].unavailable = Some(message);
    }
}

pub(super) fn plain_parameter(name: &str, span: Span) -> Parameter {
    Parameter { name: name.into(), span, kind: ParameterKind::Ordinary, default: None, annotation: None }
}

/// The names that one scope binds and declares.
#[derive(Default)]
struct Bindings<'a> {
    bound: Vec<(&'a str, Span)>,
    global: Vec<(&'a str, Span)>,
    nonlocal: Vec<(&'a str, Span)>,
}

fn named(name: &py::Identifier) -> (&str, Span) {
    (name.id.as_str(), span_of(name))
}

impl<'a> Visitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, statement: &'a py::Stmt) {
        match statement {
            py::Stmt::FunctionDef(function) => {
                self.bound.push(named(&function.name));
                function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.visit_parameters(&function.parameters);
            }
            py::Stmt::ClassDef(class) => self.bound.push(named(&class.name)),
            py::Stmt::Global(node) => self.global.extend(node.names.iter().map(named)),
            py::Stmt::Nonlocal(node) => self.nonlocal.extend(node.names.iter().map(named)),
            py::Stmt::If(node) if is_main_guard(&node.test) => {
                node.elif_else_clauses.iter().for_each(|clause| self.visit_elif_else_clause(clause));
            }
            py::Stmt::ImportFrom(node) if node.names.iter().any(|alias| alias.name.id == "*") => {
                let members = node.module.iter().filter_map(|name| Module::named(&name.id)).flat_map(Module::members);
                self.bound.extend(members.map(|(name, _)| (name, span_of(node))));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a py::Expr) {
        match expression {
            py::Expr::Name(name) if !name.ctx.is_load() => self.bound.push((name.id.as_str(), span_of(name))),
            py::Expr::Lambda(lambda) => lambda.parameters.iter().for_each(|list| self.visit_parameters(list)),
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn visit_comprehension(&mut self, clause: &'a py::Comprehension) {
        clause.ifs.iter().chain([&clause.iter]).for_each(|expression| self.visit_expr(expression));
    }

    fn visit_alias(&mut self, alias: &'a py::Alias) {
        let (name, span) = named(alias.asname.as_ref().unwrap_or(&alias.name));
        self.bound.push((name.split('.').next().unwrap_or(name), span));
    }

    fn visit_except_handler(&mut self, handler: &'a py::ExceptHandler) {
        let py::ExceptHandler::ExceptHandler(inner) = handler;
        self.bound.extend(inner.name.as_ref().map(named));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a py::Pattern) {
        if let py::Pattern::MatchAs(py::PatternMatchAs { name, .. })
        | py::Pattern::MatchStar(py::PatternMatchStar { name, .. }) = pattern
        {
            self.bound.extend(name.as_ref().map(named));
        }
        visitor::walk_pattern(self, pattern);
    }
}

/// Collects the names in every `global` statement, at any depth.
struct GlobalDeclarations<'a>(Vec<(&'a str, Span)>);

impl<'a> Visitor<'a> for GlobalDeclarations<'a> {
    fn visit_stmt(&mut self, statement: &'a py::Stmt) {
        match statement {
            py::Stmt::Global(node) => self.0.extend(node.names.iter().map(named)),
            _ => visitor::walk_stmt(self, statement),
        }
    }
}
