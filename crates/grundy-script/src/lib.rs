//! The Python of grundy's rule files: its syntax tree, and an interpreter that gives CPython's answers.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy).

pub mod ast;
mod names;

pub use names::{Builtin, Hint, Module};
