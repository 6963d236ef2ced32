//! Compiles the moves of grundy's rule files to machine code.
