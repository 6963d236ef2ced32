//! The library routines that printed formulas call, in each language.

use super::Dialect;

const PYTHON: &str = include_str!("routines.py.txt");
const CPP: &str = include_str!("routines.cpp.txt");
const RUST: &str = include_str!("routines.rs.txt");

/// A routine's name and its source.
pub type Routine = (&'static str, &'static str);

/// Every routine, each after those that it calls.
fn all(dialect: Dialect) -> Vec<Routine> {
    let library = match dialect {
        Dialect::Math | Dialect::Python => PYTHON,
        Dialect::Cpp => CPP,
        Dialect::Rust => RUST,
    };
    let named = |source: &'static str| Some((source.split('(').next()?.rsplit(' ').next()?, source.trim_end()));
    library.split("\n\n").skip(1).filter_map(named).collect()
}

/// Whether `text` holds `name` as a whole word, other than as a method.
pub fn mentions(text: &str, name: &str) -> bool {
    let joins = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(name).any(|(at, _)| {
        let before = &text[..at];
        !before.ends_with(joins) && !before.ends_with('.') && !text[at + name.len()..].starts_with(joins)
    })
}

/// Whether `code` passes the routine as the aggregate of a call to `lines`.
fn passes(code: &str, name: &str) -> bool {
    code.split("lines(")
        .skip(1)
        .any(|call| call.split(')').next().is_some_and(|arguments| arguments.ends_with(&format!(" {name}"))))
}

/// The routines that `code` needs, directly or not.
pub fn needed(dialect: Dialect, code: &str) -> Vec<Routine> {
    let mut needed: Vec<Routine> = Vec::new();
    for (name, source) in all(dialect).into_iter().rev() {
        let call = format!("{name}(");
        let calls = |caller: &str| mentions(caller, name) && caller.contains(&call);
        if calls(code)
            || passes(code, name)
            || dialect != Dialect::Math && needed.iter().any(|(_, caller)| calls(caller))
        {
            needed.insert(0, (name, source));
        }
    }
    needed
}

/// A line that says what a Python routine means.
pub fn meaning((_, source): Routine) -> Option<String> {
    let heading = source.strip_prefix("def ")?.split(':').next()?;
    Some(format!("{heading}: {}", source.split("\"\"\"").nth(1)?))
}
