//! Misère quotients (Plambeck and Siegel, 2008): the least monoid that tells who wins every misère sum of a game.
//!
//! Most heaps act like a sum of smaller ones, so the work has two halves. `lattice` solves every sum of the few
//! heaps that don't, the *basis*, and so finds a monoid. `verifier` shares no code with it: it proves that monoid
//! right, and gives each other heap its element, or shows that it has none and must join the basis.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy), which re-exports the stable names.

mod builder;
mod lattice;
mod monoid;
mod positions;
mod presentation;
mod sets;
#[cfg(test)]
mod tests;
mod verifier;

pub use builder::Builder;
pub use monoid::{Element, Monoid};
pub use positions::Positions;
pub use presentation::{Presentation, name, spelt};

type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// A sum of heaps of the basis, by their places in it, in ascending order.
type Word = smallvec::SmallVec<[u16; 8]>;
