//! Finds, tests and prints formulas for grundy.
