//! The players, and who wins.

use std::fmt;

use serde::Serialize;

/// A player. In an impartial game both have the same moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The player whom positive values favour.
    Left,
    /// The player whom negative values favour.
    Right,
}

impl Side {
    /// The other player.
    pub fn opponent(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(if *self == Self::Left { "Left" } else { "Right" })
    }
}

/// Who wins with best play. It prints as its letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Outcome {
    /// `N`: the player to move wins.
    #[serde(rename = "N")]
    Next,
    /// `P`: the player to move loses.
    #[serde(rename = "P")]
    Previous,
    /// `D`: a draw; in a partisan game, a draw for at least one starter.
    #[serde(rename = "D")]
    Draw,
    /// `L`: Left wins whoever starts.
    #[serde(rename = "L")]
    Left,
    /// `R`: Right wins whoever starts.
    #[serde(rename = "R")]
    Right,
}

impl Outcome {
    /// `N` if the mover wins, else `P`.
    pub fn for_mover(wins: bool) -> Self {
        if wins { Self::Next } else { Self::Previous }
    }

    /// The outcome of a partisan position, from what each side gets (`N`, `P` or `D`) by starting.
    pub fn for_starters(left: Self, right: Self) -> Self {
        match (left, right) {
            (Self::Next, Self::Next) => Self::Next,
            (Self::Previous, Self::Previous) => Self::Previous,
            (Self::Next, Self::Previous) => Self::Left,
            (Self::Previous, Self::Next) => Self::Right,
            _ => Self::Draw,
        }
    }

    /// What `starter` gets by moving first: `L` and `R` become `N` or `P`.
    pub fn when_starting(self, starter: Side) -> Self {
        match self {
            Self::Left => Self::for_mover(starter == Side::Left),
            Self::Right => Self::for_mover(starter == Side::Right),
            other => other,
        }
    }

    /// `N`, `P`, `D`, `L` or `R`.
    pub fn letter(self) -> &'static str {
        match self {
            Self::Next => "N",
            Self::Previous => "P",
            Self::Draw => "D",
            Self::Left => "L",
            Self::Right => "R",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.letter())
    }
}
