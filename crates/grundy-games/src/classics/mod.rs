//! Classic impartial games.

pub mod coin_turning;
pub mod fibonacci_nim;
pub mod graph_tokens;
pub mod green_hackenbush;
pub mod lasker;
pub mod moore;
pub mod staircase;
pub mod wythoff;
