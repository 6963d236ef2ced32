//! A solver for two-player combinatorial games.
