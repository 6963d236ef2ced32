//! The twelve contest games.

pub mod bash;
pub mod clashmas;
pub mod coloured_dag;
mod digits;
pub mod fragile_tree;
pub(crate) mod input;
pub mod largest_heap;
pub mod nim;
pub mod northcott;
pub mod range_take;
pub mod simple_nim;
pub mod splitting;
pub mod stripes;
pub mod tree_pruning;
