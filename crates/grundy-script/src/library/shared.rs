//! Running the library functions that are written in Python.

use std::sync::{Arc, LazyLock};

use grundy_core::Source;

use crate::ast::{FunctionDef, Program};
use crate::fault::Eval;
use crate::value::Value;
use crate::vm::Arguments;
use crate::{Builtin, Interpreter, Module};

/// The library functions that are written once, for the interpreter and for the compiler.
pub const SHARED_LIBRARY: &str = include_str!("shared.prelude");

/// The builtins that the text defines, each with the name that it has there.
static DEFINED: LazyLock<Vec<(Builtin, &str)>> = LazyLock::new(|| {
    let defined = |line: &'static str| {
        let (name, _) = line.strip_prefix("def ")?.split_once('(')?;
        let (module, member) = name.split_once('_')?;
        let module = Module::named(module)?;
        // A method of a builtin has a name such as `<chain.from_iterable>`.
        let is_named = |builtin: &Builtin| builtin.name().trim_matches(['<', '>']).replace('.', "_") == member;
        Some((Builtin::ALL.iter().copied().filter(|builtin| builtin.module() == module).find(is_named)?, name))
    };
    SHARED_LIBRARY.lines().filter_map(defined).collect()
});

/// The text as the body of a function that returns what it defines. It then needs none of a rule file's globals.
static MAKER: LazyLock<Arc<Program>> = LazyLock::new(|| {
    let names: Vec<_> = DEFINED.iter().map(|defined| defined.1).collect();
    let text = format!("def make():\n {}\n return {}", SHARED_LIBRARY.replace('\n', "\n "), names.join(", "));
    crate::parse(Source::new(NAME, &text)).expect("the library is valid Python")
});

const NAME: &str = "<library>";

/// Whether a function is the library's, so that errors point at its caller.
pub(crate) fn is_shared(function: &FunctionDef) -> bool {
    function.source.name() == NAME
}

impl Interpreter {
    /// Calls a builtin, if it is written in Python.
    pub(super) fn call_shared(&self, builtin: Builtin, arguments: Arguments) -> Option<Eval> {
        let at = DEFINED.iter().position(|defined| defined.0 == builtin)?;
        Some(self.shared_functions().and_then(|all| self.invoke_with(&all[at], arguments)))
    }

    fn shared_functions(&self) -> Eval<&[Value]> {
        if let Some(functions) = self.shared.get() {
            return Ok(functions);
        }
        let maker = self.function(&crate::compile::function(&MAKER.module).functions[0].definition);
        let functions = self.collect(&self.invoke(&maker, &[])?)?;
        Ok(self.shared.get_or_init(|| functions))
    }
}
