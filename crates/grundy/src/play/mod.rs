//! A game in progress, and the engine that plays it. The terminal and the workbench share it.

mod advice;
mod referee;
mod typed;

use std::fmt;

use grundy_core::text::shortened;

pub use advice::Advice;
pub(crate) use referee::Referee;

use crate::engine::Engine;
use crate::{Budget, Destination, Error, Game, Literal, Method, Result, Side};

/// Moves in tuples of up to this many items are written out whole.
const SHORT_TUPLE: usize = 7;

/// A move in a [`Match`]. It prints as `5 -> 2`, or with `{:#}` as `-> 2`; in a long tuple, as what changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// Which part of the sum it is made in, from 0.
    pub part: usize,
    /// That part before the move.
    pub from: Literal,
    /// What the part becomes.
    pub to: Destination,
    /// What the mover earns, in a scoring game.
    pub points: Option<i128>,
}

impl Move {
    /// What the move does to a tuple that is too long to compare by eye, if it only removes or replaces items.
    fn changes(&self) -> Option<String> {
        let (before, [after]) = (self.from.items()?, self.to.parts()) else { return None };
        let after = after.items().filter(|_| before.len() > SHORT_TUPLE)?;
        if before.len() == after.len() {
            let changed = before.iter().zip(after).enumerate().filter(|(_, (old, new))| old != new);
            let changes: Vec<String> = changed.map(|(at, (old, new))| format!("[{at}] {old} -> {new}")).collect();
            return (1..=3).contains(&changes.len()).then(|| changes.join(", "));
        }
        let mut kept = after.iter().peekable();
        let removed: Vec<String> =
            before.iter().filter(|item| kept.next_if_eq(item).is_none()).map(Literal::to_string).collect();
        kept.next().is_none().then(|| format!("remove {}", removed.join(", ")))
    }

    /// The parts after this move is made in `parts`, or `None` if it ends the game.
    pub(crate) fn after(&self, parts: &[Literal]) -> Option<Vec<Literal>> {
        let Destination::Parts(new) = &self.to else { return None };
        Some([&parts[..self.part], new, &parts[self.part + 1..]].concat())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.changes() {
            Some(changes) => out.write_str(&shortened(changes, 100))?,
            None if out.alternate() => write!(out, "-> {}", shortened(&self.to, 200))?,
            None => write!(out, "{} -> {}", shortened(&self.from, 200), shortened(&self.to, 200))?,
        }
        self.points.map_or(Ok(()), |points| write!(out, ", scoring {points}"))
    }
}

/// Some or all of a player's moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveList {
    /// Distinct moves, part by part. Of equal parts only the first is moved in.
    pub moves: Vec<Move>,
    /// Whether there are no others.
    pub complete: bool,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// This side won.
    Won(Side),
    /// Neither won.
    Drawn,
}

/// The state of a match between two moves.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub parts: Vec<Literal>,
    pub mover: Side,
    /// Left's points less Right's, in a scoring game.
    pub score: Option<i128>,
    /// The mover has been in this position before.
    pub repeated: bool,
    pub ending: Option<Ending>,
}

/// A game in progress. Left starts unless [`Game::first`] says otherwise; in an impartial game the sides only
/// tell the two players apart.
///
/// ```
/// # use grundy::{Budget, Ending, Game, Side};
/// let budget = Budget::default();
/// let mut game = Game::named("nim")?.play([3, 4, 5], &budget)?;
/// while let Some(best) = game.advice(&budget)?.best {
///     game.make(&best, &budget)?;
/// }
/// assert_eq!(game.ending(), Some(Ending::Won(Side::Left)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Match {
    pub(crate) game: Game,
    method: Method,
    warnings: Vec<String>,
    earlier: Vec<Turn>,
    pub(crate) turn: Turn,
}

impl Game {
    /// Starts a match at the sum of `inputs`.
    pub fn play<T: Into<Literal>>(&self, inputs: impl IntoIterator<Item = T>, budget: &Budget) -> Result<Match> {
        let inputs = self.sum(inputs.into_iter().map(Into::into).collect(), budget)?;
        let mut engine = Engine::open(self, Method::Auto, budget)?;
        engine.admit(&inputs)?;
        let mut referee = Referee::new(self, budget)?;
        let (parts, mover) = (referee.start(&inputs)?, self.first.unwrap_or(Side::Left));
        let score = referee.features.scoring.then_some(0);
        let mut turn = Turn { parts, mover, score, repeated: false, ending: None };
        turn.ending = referee.ending(&turn)?;
        Ok(Match { warnings: engine.warnings(), ..Match::resume(&self.begun_at(&inputs), turn) })
    }
}

impl Match {
    pub(crate) fn resume(game: &Game, turn: Turn) -> Self {
        Self { game: game.clone(), method: Method::Auto, warnings: Vec::new(), earlier: Vec::new(), turn }
    }

    /// The same match, in which [`Match::advice`] is reached by `method`.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// What the user should know about the inputs, such as one that isn't valid.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The parts of the position.
    pub fn position(&self) -> &[Literal] {
        &self.turn.parts
    }

    /// Whose turn it is.
    pub fn mover(&self) -> Side {
        self.turn.mover
    }

    /// Left's points less Right's, in a scoring game.
    pub fn score(&self) -> Option<i128> {
        self.turn.score
    }

    /// How the match ended, if it has. Endless play is a draw, but never an ending.
    pub fn ending(&self) -> Option<Ending> {
        self.turn.ending
    }

    /// Up to `limit` of the mover's moves, and some in every part as far as the limit allows.
    pub fn moves(&self, limit: usize, budget: &Budget) -> Result<MoveList> {
        let parts = if self.ending().is_some() { &[] } else { self.position() };
        Referee::new(&self.game, budget)?.moves(parts, self.mover(), limit)
    }

    /// Makes a move that [`Match::moves`], [`Match::find`] or [`Match::advice`] gave for this turn.
    pub fn make(&mut self, chosen: &Move, budget: &Budget) -> Result<()> {
        let Turn { parts, mover, score, .. } = &self.turn;
        if self.ending().is_some() || parts.get(chosen.part) != Some(&chosen.from) {
            return Err(Error::input(format!("the move {chosen} belongs to another position")));
        }
        let add = if *mover == Side::Left { i128::checked_add } else { i128::checked_sub };
        let score = score.map(|score| add(score, chosen.points.unwrap_or(0)).ok_or_else(score_overflow)).transpose()?;
        let after = chosen.after(parts);
        let parts = after.clone().unwrap_or_else(|| parts.clone());
        let repeated = self.earlier.iter().any(|turn| turn.mover != *mover && turn.parts == parts);
        let mut next = Turn { parts, mover: mover.opponent(), score, repeated, ending: None };
        next.ending = match after {
            Some(_) => Referee::new(&self.game, budget)?.ending(&next)?,
            None if score.is_some() => Some(Ending::by_score(score.unwrap_or(0))),
            None => Some(if chosen.to == Destination::Win { Ending::Won(*mover) } else { Ending::Drawn }),
        };
        self.earlier.push(std::mem::replace(&mut self.turn, next));
        Ok(())
    }

    /// Takes back the last move. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(turn) = self.earlier.pop() else { return false };
        self.turn = turn;
        true
    }
}

impl Ending {
    fn by_score(score: i128) -> Self {
        match score {
            0 => Self::Drawn,
            1.. => Self::Won(Side::Left),
            _ => Self::Won(Side::Right),
        }
    }
}

fn score_overflow() -> Error {
    Error::new(crate::ErrorKind::Limit, "the score passes 2^127")
}
