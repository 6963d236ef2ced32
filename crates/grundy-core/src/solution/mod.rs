//! The question that `solve` asks of any solver, and the answer that they all give.

mod nim_sum;
mod text;

pub(crate) use nim_sum::PARTS_SHOWN;
pub use nim_sum::nim_sum_lines;

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use serde::{Serialize, Serializer};

use crate::serialize;
use crate::{Evidence, Literal, Nimber, Outcome, Side};

/// What a solver is asked.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The inputs; several make a sum.
    pub inputs: Vec<Literal>,
    /// A player with no option wins.
    pub misere: bool,
    /// In a partisan game, ask about this starter only; the outcome is then `N`, `P` or `D`.
    pub first: Option<Side>,
    /// List every winning move, however long that takes.
    pub all_moves: bool,
    /// Fill [`Solution::explanation`].
    pub explain: bool,
    /// Use no pattern or period, only exhaustive search.
    pub search_only: bool,
    /// Only who wins is needed, so a solver may skip the value.
    pub outcome_only: bool,
    /// No winning move is needed, so a solver may skip them.
    pub no_moves: bool,
    /// In a partisan game, never give up a costly value for the outcome alone, and fill [`Solution::form`].
    pub value_required: bool,
}

impl Question {
    /// How many winning moves to list at most.
    pub fn move_limit(&self) -> usize {
        if self.all_moves { usize::MAX } else { 1000 }
    }
}

/// Who wins, and how. It serialises as the JSON of `grundy solve`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// Who wins.
    pub outcome: Outcome,
    /// The Grundy value, where there is one and it is known.
    #[serde(serialize_with = "serialize::optional_integer")]
    pub grundy: Option<BigUint>,
    /// The partisan value in CGSuite's notation, where there is one and it is known.
    pub value: Option<String>,
    /// In a scoring game, the starter's total less the opponent's.
    #[serde(serialize_with = "serialize::optional_integer")]
    pub score: Option<BigInt>,
    /// Distinct winning moves. Where positions repeat, the first makes progress towards the win.
    pub winning_moves: Vec<WinningMove>,
    /// Whether `winning_moves` holds them all.
    pub winning_moves_complete: bool,
    /// How many winning moves there are, if that is known.
    pub winning_move_count: Option<u64>,
    /// The grounds for the answer.
    pub evidence: Evidence,
    /// The starter that `outcome` and `score` are about, if the game is partisan and only one was asked.
    pub first: Option<Side>,
    /// The parts of the starting sum, which [`WinningMove::part`] counts.
    pub parts: Vec<Literal>,
    /// The reasoning in lines of text, when it was asked for.
    pub explanation: Vec<String>,
    /// What the user should know about the answer, such as an input that isn't valid.
    pub warnings: Vec<String>,
    /// The partisan value that `value` spells, if it was required.
    #[doc(hidden)]
    #[serde(skip)]
    pub form: Attachment,
}

/// A value whose type belongs to a later crate. It takes no part in comparisons.
#[derive(Clone, Default)]
pub struct Attachment(Option<Arc<dyn Any + Send + Sync + RefUnwindSafe>>);

impl Attachment {
    /// Holds `value`.
    pub fn new(value: impl Any + Send + Sync + RefUnwindSafe) -> Self {
        Self(Some(Arc::new(value)))
    }

    /// The value, if there is one and it is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        (self.0.as_deref()? as &dyn Any).downcast_ref()
    }
}

impl std::fmt::Debug for Attachment {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("..")
    }
}

impl PartialEq for Attachment {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Solution {
    /// An answer that gives only the outcome, and no moves yet.
    #[doc(hidden)]
    pub fn new(outcome: Outcome, evidence: Evidence) -> Self {
        let complete = outcome == Outcome::Previous;
        Self {
            outcome,
            grundy: None,
            value: None,
            score: None,
            winning_moves: Vec::new(),
            winning_moves_complete: complete,
            winning_move_count: complete.then_some(0),
            evidence,
            first: None,
            parts: Vec::new(),
            explanation: Vec::new(),
            warnings: Vec::new(),
            form: Attachment::default(),
        }
    }

    /// An answer that gives a Grundy value, and no moves yet.
    #[doc(hidden)]
    pub fn of_value(grundy: Nimber, evidence: Evidence) -> Self {
        Self { grundy: Some(grundy.0.into()), ..Self::new(grundy.outcome(), evidence) }
    }

    /// Sets the winning moves, which must be distinct, keeping the first `limit`.
    /// `complete` says that `moves` holds them all.
    #[doc(hidden)]
    pub fn set_moves(&mut self, mut moves: Vec<WinningMove>, complete: bool, limit: usize) {
        self.winning_move_count = complete.then_some(moves.len() as u64);
        self.winning_moves_complete = complete && moves.len() <= limit;
        moves.truncate(limit);
        self.winning_moves = moves;
    }
}

/// A move that wins.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct WinningMove {
    /// Which part of the starting sum to move in, from 0.
    pub part: usize,
    /// What that part becomes.
    pub to: Destination,
    /// Whose move it is, in a partisan game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// The move in the game's own words, where it has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl WinningMove {
    /// A move that replaces part number `part` by the positions `to`.
    #[doc(hidden)]
    pub fn new(part: usize, to: Vec<Literal>) -> Self {
        Self::towards(part, Destination::Parts(to))
    }

    /// A move in part number `part`.
    #[doc(hidden)]
    pub fn towards(part: usize, to: Destination) -> Self {
        Self { part, to, side: None, description: None }
    }

    /// The same move, marked as `side`'s.
    #[doc(hidden)]
    pub fn by(self, side: Side) -> Self {
        Self { side: Some(side), ..self }
    }

    /// The same move, with words for it.
    #[doc(hidden)]
    pub fn described(self, description: impl Into<String>) -> Self {
        Self { description: Some(description.into()), ..self }
    }
}

/// Where a move leads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Destination {
    /// The mover wins the whole game at once.
    Win,
    /// The whole game is drawn at once.
    Draw,
    /// The part is replaced by these positions.
    Parts(Vec<Literal>),
}

impl Destination {
    /// The positions that replace the part; none if the game ends.
    pub fn parts(&self) -> &[Literal] {
        if let Self::Parts(parts) = self { parts } else { &[] }
    }
}

impl std::fmt::Display for Destination {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Win => out.write_str("WIN"),
            Self::Draw => out.write_str("DRAW"),
            Self::Parts(parts) if parts.is_empty() => out.write_str("nothing"),
            Self::Parts(parts) => out.write_str(&parts.iter().map(Literal::to_string).collect::<Vec<_>>().join(" + ")),
        }
    }
}

impl Serialize for Destination {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Parts(parts) => serializer.collect_seq(parts),
            end => serializer.collect_str(end),
        }
    }
}
