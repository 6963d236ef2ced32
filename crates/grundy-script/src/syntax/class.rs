//! Lowering `class` to a call that makes the class from its members.

use grundy_core::Result;
use ruff_python_ast as py;

use super::expression::{builtin_call, constant};
use super::scope::Lowering;
use super::span_of;
use crate::Builtin;
use crate::ast::{Constant, Expr, ExprKind, Name, Span};

fn refused(what: &str, span: Span) -> Expr {
    Expr { kind: ExprKind::Unsupported(format!("{what} is not supported in rule files")), span }
}

/// The last name of `a.b.c`.
fn last_name(expression: &py::Expr) -> Option<&str> {
    let attribute = || expression.as_attribute_expr().map(|attribute| attribute.attr.id.as_str());
    expression.as_name_expr().map(|name| name.id.as_str()).or_else(attribute)
}

/// The name that a statement assigns, and the value if it has one.
fn member(statement: &py::Stmt) -> Option<(&str, Option<&py::Expr>)> {
    let (target, value) = match statement {
        py::Stmt::AnnAssign(node) => (&*node.target, node.value.as_deref()),
        py::Stmt::Assign(node) if let [target] = &node.targets[..] => (target, Some(&*node.value)),
        _ => return None,
    };
    Some((target.as_name_expr()?.id.as_str(), value))
}

impl Lowering<'_> {
    /// A class without a base, or a `NamedTuple` of fields alone.
    pub fn class(&mut self, node: &py::StmtClassDef) -> Result<Expr> {
        let span = span_of(&node.name);
        let title = constant(Constant::Str(node.name.id.as_str().into()), span);
        let is_filler = |statement: &&py::Stmt| {
            statement.is_pass_stmt() || statement.as_expr_stmt().is_some_and(|node| node.value.is_literal_expr())
        };
        let body: Vec<_> = node.body.iter().filter(|statement| !is_filler(statement)).collect();
        let bases: Vec<_> = node.bases().iter().map(last_name).collect();
        match (&bases[..], node.keywords(), node.decorator_list.first()) {
            (_, _, Some(decorator)) => Ok(refused("a decorated class", span_of(decorator))),
            ([Some("NamedTuple")], [], _) => self.record_class(title, &body),
            ([] | [Some("object")], [], _) => self.plain_class(title, &body),
            _ => Ok(refused("a class with a base other than NamedTuple", span)),
        }
    }

    fn record_class(&mut self, title: Expr, body: &[&py::Stmt]) -> Result<Expr> {
        let (span, mut names, mut defaults) = (title.span, Vec::new(), Vec::new());
        for statement in body {
            let Some((name, default)) = member(statement).filter(|_| statement.is_ann_assign_stmt()) else {
                return Ok(refused("a NamedTuple with more than fields", span));
            };
            if default.is_none() && !defaults.is_empty() {
                return Err(
                    self.error(span_of(*statement), "a field without a default can't follow one with a default")
                );
            }
            names.push(constant(Constant::Str(name.into()), span));
            defaults.extend(self.optional(default)?);
        }
        let [names, defaults] = [names, defaults].map(|items| Expr { kind: ExprKind::Tuple(items), span });
        Ok(builtin_call(Builtin::Namedtuple, vec![title, names, defaults], span))
    }

    fn plain_class(&mut self, title: Expr, body: &[&py::Stmt]) -> Result<Expr> {
        let (span, mut members) = (title.span, Vec::<(Option<Name>, Expr)>::new());
        for &statement in body {
            let (name, value) = match (statement, member(statement)) {
                (_, Some((_, None))) => continue,
                (_, Some((name, Some(value)))) => (name, self.expression(value)?),
                (py::Stmt::FunctionDef(method), _) if !method.is_async => {
                    (method.name.id.as_str(), self.decorated(method)?)
                }
                _ => return Ok(refused("this statement in a class", span_of(statement))),
            };
            if name.starts_with("__") && name.ends_with("__") && !matches!(name, "__init__" | "__slots__") {
                return Ok(refused(&format!("`{name}`"), value.span));
            }
            // The class's own names have no scope here, so one that is used outside a method would be misread.
            let end = statement
                .as_function_def_stmt()
                .map_or(span_of(statement).end, |method| span_of(&*method.parameters).end);
            let start = member(statement).map_or(span_of(statement).start, |_| value.span.start);
            let mut words = self.source.text()[start as usize..end as usize]
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let is_own = |word: &str| members.iter().any(|member| member.0.as_deref() == Some(word));
            if words.any(is_own) && statement.as_function_def_stmt().is_none_or(has_outer_expressions) {
                return Ok(refused("using a member of a class in the class's body", value.span));
            }
            members.push((Some(name.into()), value));
        }
        let callee = Box::new(constant(Constant::Builtin(Builtin::MakeClass), span));
        Ok(Expr { kind: ExprKind::Call { callee, arguments: vec![title], keywords: members }, span })
    }
}

/// Whether the method has defaults or decorators, which are evaluated in the class's body.
fn has_outer_expressions(method: &py::StmtFunctionDef) -> bool {
    !method.decorator_list.is_empty() || method.parameters.iter().any(|parameter| parameter.default().is_some())
}
