//! The Python of grundy's rule files: syntax and a reference interpreter.
