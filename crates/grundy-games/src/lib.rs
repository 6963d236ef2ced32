//! The catalogue of games that grundy ships.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy), which re-exports the stable names.

mod entry;

pub use entry::{Entry, Settings};

/// Every game, in the order of `grundy list`. Adding a game is one file and one line here.
pub static CATALOGUE: &[&Entry] = &[
    // Contest games

    // Classics

    // Impartial boards

    // Partisan games
];
