//! The functions of the module `grundy`, on plain Rust values, for the interpreter and for compiled code.

mod grid;
mod primes;

pub(crate) use grid::Partition;
pub use grid::{Cell, components, symmetric};
pub use primes::{divisors, is_prime, prime_factors};
