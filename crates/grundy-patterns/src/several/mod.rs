//! Finders for a function of several integers that reduce it to functions of one.

pub mod lattice;
pub mod slices;

/// The classes that these finders look through, for telling users.
pub const CLASSES: [&str; 1] = ["periods along every axis, and a sequence for each class of parameters"];
