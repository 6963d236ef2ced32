//! What the typed solvers return.

use grundy_core::{Nimber, Outcome};
use serde::Serialize;

/// How many winning moves an answer lists in a game where they can outnumber the input.
pub(crate) const MOVE_LIMIT: usize = 1000;

/// Who wins a position, and how. `M` is the game's kind of move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answer<M> {
    /// Whether the player to move wins (`Next`), loses (`Previous`) or draws.
    pub outcome: Outcome,
    /// The Grundy value, where the game's theory gives one.
    pub grundy: Option<Nimber>,
    /// Winning moves. Games on heaps or tokens list at most 1,000 of them.
    pub winning_moves: Vec<M>,
    /// Whether `winning_moves` holds them all.
    pub winning_moves_complete: bool,
}

impl<M> Answer<M> {
    /// An answer with the first `limit` of all the winning `moves`.
    pub(crate) fn new(outcome: Outcome, moves: impl IntoIterator<Item = M>, limit: usize) -> Self {
        let mut moves = moves.into_iter();
        let winning_moves = moves.by_ref().take(limit).collect();
        Self { outcome, grundy: None, winning_moves, winning_moves_complete: moves.next().is_none() }
    }

    /// The same for a position with a Grundy value.
    pub(crate) fn of_value(grundy: Nimber, moves: impl IntoIterator<Item = M>, limit: usize) -> Self {
        Self { grundy: Some(grundy), ..Self::new(grundy.outcome(), moves, limit) }
    }
}

/// A move in one heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct HeapMove {
    /// The index of the heap.
    pub heap: usize,
    /// The sizes of the heaps that replace it; an emptied heap is `[0]`.
    pub to: Vec<u64>,
}

/// A move of one token along an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct TokenMove {
    /// The index of the token.
    pub token: usize,
    /// The vertex that it moves to.
    pub to: usize,
}
