//! The Python of grundy's rule files: its syntax tree, and an interpreter that gives CPython's answers.
//!
//! Text is parsed to the [`ast`], compiled to register code, and run by an [`Interpreter`].
//! The modules of the running program import each other as Python's own parts do: a value may hold a paused frame, a
//! fault holds values, and the library calls back into the rules.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy).

mod annotation;
pub mod ast;
mod compile;
mod fault;
pub mod helpers;
mod interpreter;
mod lasting;
mod library;
mod members;
mod meter;
mod names;
mod ops;
mod outline;
mod regex;
mod regular;
mod spelling;
mod syntax;
pub mod value;
mod vm;

pub use compile::constant_set;
pub use interpreter::Interpreter;
pub use lasting::Setting;
pub use library::SHARED_LIBRARY;
pub use names::{Builtin, Hint, Module};
pub use outline::Outline;
pub use spelling::suggestion;
pub use syntax::{
    Excerpt, MAX_SOURCE_SIZE, Wanted, excerpt, moves_from_search, parse, parse_expression, relies_on_order,
    written_numbers,
};
pub use value::Value;
pub use vm::Picks;
