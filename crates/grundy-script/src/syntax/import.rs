//! Lowering `import` to assignments. At the top level, what isn't supported is refused only when it is used.

use ruff_python_ast as py;

use super::expression::constant;
use super::scope::Lowering;
use super::span_of;
use crate::Module;
use crate::ast::{Constant, Expr, ExprKind, Span, Stmt, StmtKind, Target, TargetKind, Variable};
use crate::spelling::suggestion;

/// The modules whose `import *` hides nothing that rule files have.
const HARMLESS: &str = "array decimal io logging os pprint queue random threading time";

impl Lowering<'_> {
    pub fn import(&mut self, node: &py::StmtImport, out: &mut Vec<Stmt>) {
        for alias in &node.names {
            let path = alias.name.id.as_str();
            let package = path.split('.').next().unwrap_or(path);
            let (name, module) = alias.asname.as_ref().map_or((package, package), |name| (name.id.as_str(), path));
            self.bind_import(name, importable(module).map(Constant::Module), span_of(&alias.name), out);
        }
    }

    pub fn import_from(&mut self, node: &py::StmtImportFrom, out: &mut Vec<Stmt>) {
        let path = ".".repeat(node.level as usize) + node.module.as_ref().map_or("", |module| &module.id);
        for alias in &node.names {
            let (name, span) = (alias.name.id.as_str(), span_of(&alias.name));
            match (name, importable(&path)) {
                ("*", Ok(module)) => module.members().for_each(|(name, it)| self.bind_import(name, Ok(it), span, out)),
                ("*", Err(_)) if HARMLESS.split(' ').any(|harmless| harmless == path) => {}
                ("*", Err(message)) => out.push(refusal(message, span)),
                (_, module) => {
                    let member = module.and_then(|module| module.member(name).ok_or_else(|| module.lacks(name)));
                    self.bind_import(&alias.asname.as_ref().unwrap_or(&alias.name).id, member, span, out);
                }
            }
        }
    }

    fn bind_import(&mut self, name: &str, value: Result<Constant, String>, span: Span, out: &mut Vec<Stmt>) {
        match (value, self.write(name, false)) {
            (Ok(value), _) => out.push(Stmt { kind: self.bind(name, constant(value, span)), span }),
            (Err(message), variable @ Variable::Global(slot)) => {
                self.mark_unavailable(slot, message);
                let unbind = StmtKind::Delete(vec![Target { kind: TargetKind::Variable(variable), span }]);
                out.extend([self.bind(name, constant(Constant::None, span)), unbind].map(|kind| Stmt { kind, span }));
            }
            (Err(message), Variable::Local(_)) => out.push(refusal(message, span)),
        }
    }
}

fn refusal(message: String, span: Span) -> Stmt {
    Stmt { kind: StmtKind::Expr(Expr { kind: ExprKind::Unsupported(message), span }), span }
}

fn importable(path: &str) -> Result<Module, String> {
    Module::named(path).ok_or_else(|| {
        let mut names: Vec<_> =
            Module::importable().map(Module::name).filter(|name| !name.contains(['_', '.'])).collect();
        names.sort_unstable();
        match suggestion(path, names.iter().copied()) {
            near if near.is_empty() => {
                format!("the module `{path}` is not supported; rule files have {}", names.join(", "))
            }
            near => format!("the module `{path}` is not supported{near}"),
        }
    })
}
