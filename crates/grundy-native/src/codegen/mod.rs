//! From the IR to code that this machine runs.

#[cfg(not(target_family = "wasm"))]
mod cranelift;
#[cfg(any(target_family = "wasm", test))]
mod nesting;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(not(target_family = "wasm"))]
pub use cranelift::{MachineCode, stack_floor};
#[cfg(target_family = "wasm")]
pub use page::{MachineCode, stack_floor};

/// How many ticks there are between two polls.
const TICKS: i64 = 1 << 14;
