//! Chooses a move: by exact lengths of play where the game is small enough, and otherwise through `solve`.

use std::fmt;
use std::time::{Duration, Instant};

use grundy_core::text::counted;
use grundy_core::{Key, Target, Want, key, magnitude};

use super::{Match, Move, Referee, score_overflow};
use crate::{Budget, Evidence, Literal, Outcome, Result, Side, SolveRequest};

/// What the first try for exact lengths may cost, in words of options listed and in time.
const EXACT_WORDS: u64 = 1_000_000;
const EXACT_TIME: Duration = Duration::from_secs(1);

/// A loser whose loss took a long search tries again for exact lengths, for at most this long.
const PATIENCE: Duration = Duration::from_secs(10);

/// A part with more options than this is far too large for exact lengths.
const MOST_OPTIONS: usize = 20_000;

/// How many moves a loser chooses among when lengths are not known.
const CANDIDATES: usize = 200;

/// What best play holds for the mover.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// The engine's move; `None` once the match is over.
    pub best: Option<Move>,
    /// Whether the mover wins (`N`), loses (`P`) or draws (`D`).
    pub outcome: Outcome,
    /// How many more moves the two sides make, if that is known.
    pub length: Option<u32>,
    /// In a scoring game, the mover's final total less the opponent's.
    pub margin: Option<i128>,
    /// The grounds for it.
    pub evidence: Evidence,
}

impl Advice {
    fn new(best: Option<Move>, outcome: Outcome) -> Self {
        Self { best, outcome, length: None, margin: None, evidence: Evidence::Searched }
    }
}

/// Tells the mover how the game will end, in a sentence.
impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self.outcome {
            Outcome::Next => "With best play you win",
            Outcome::Previous => "With best play you lose",
            _ => "With best play it is a draw",
        })?;
        match (self.length, self.margin) {
            (Some(length), _) => write!(out, " in {}", counted(length, "move"))?,
            (_, Some(margin)) if margin != 0 => write!(out, " by {}", margin.unsigned_abs())?,
            _ => {}
        }
        if self.evidence == Evidence::Searched { out.write_str(".") } else { write!(out, ", as {}.", self.evidence) }
    }
}

impl Match {
    /// The engine's move. It never gives up a win, a draw or a point, and always gets nearer to a win.
    ///
    /// Where all play from the position can be searched in about a second, it wins soonest and loses latest.
    /// Past that it takes the first winning move of [`Game::solve`](crate::Game::solve), and when lost
    /// leaves the largest position that it can.
    pub fn advice(&self, budget: &Budget) -> Result<Advice> {
        if let Some(ending) = self.ending() {
            let outcome = if let super::Ending::Won(side) = ending {
                Outcome::for_mover(side == self.mover())
            } else {
                Outcome::Draw
            };
            return Ok(Advice { length: Some(0), ..Advice::new(None, outcome) });
        }
        let mut referee = Referee::new(&self.game, budget)?;
        if referee.features.scoring {
            return self.by_search(&mut referee);
        }
        let began = Instant::now();
        if let Some(advice) = self.by_lengths(EXACT_WORDS, Some(EXACT_TIME), budget)? {
            return Ok(advice);
        }
        let tried = began.elapsed();
        let advice = match self.by_solve(&mut referee)? {
            Some(advice) => advice,
            None => self.by_search(&mut referee)?,
        };
        let patience = (3 * (began.elapsed() - tried)).min(PATIENCE);
        let exact = match (advice.outcome, &advice.evidence) {
            // A winner who is back at an earlier position has been keeping the win without nearing it.
            (Outcome::Next, _) if self.turn.repeated => self.by_lengths(u64::MAX, None, budget)?,
            (Outcome::Previous, Evidence::Searched) if patience > tried => {
                self.by_lengths(u64::MAX, Some(patience), budget)?
            }
            _ => None,
        };
        Ok(exact.unwrap_or(advice))
    }

    fn keys(&self) -> Vec<Key> {
        self.position().iter().map(key::pack).collect()
    }

    fn adopt(&self, referee: &mut Referee, found: Option<grundy_core::Move>) -> Result<Option<Move>> {
        found.map(|found| referee.towards(self.position(), found.part, found.destination(), found.points)).transpose()
    }

    /// The quickest win or the slowest loss, or `None` if finding it costs more than `words` or `time`.
    fn by_lengths(&self, words: u64, time: Option<Duration>, budget: &Budget) -> Result<Option<Advice>> {
        let share = budget.share(time, budget.memory_left() / 2, 1);
        let attempt = || {
            let mut referee = Referee::new(&self.game, &share)?;
            for part in self.position() {
                if !referee.options(part, self.mover(), MOST_OPTIONS)?.1 {
                    return Ok(None);
                }
            }
            let exact = self.game.solver(&share)?.exact_move(&self.keys(), self.mover(), words)?;
            let Some((found, outcome, length)) = exact else { return Ok(None) };
            Ok(Some(Advice { length, ..Advice::new(self.adopt(&mut referee, found)?, outcome) }))
        };
        attempt()
            .or_else(|error: crate::Error| if error.is_limit() { budget.check().map(|()| None) } else { Err(error) })
    }

    /// A move by the game's fastest solver, or `None` if that can't be asked or names none.
    fn by_solve(&self, referee: &mut Referee) -> Result<Option<Advice>> {
        if !referee.are_inputs(self.position())? {
            return Ok(None);
        }
        let game = if referee.features.partisan { self.game.clone().first(self.mover()) } else { self.game.clone() };
        let request =
            SolveRequest { outcome_only: !referee.features.partisan, ..SolveRequest::new(self.position().to_vec()) };
        let solution = game.solve(&request, &referee.budget)?;
        let outcome = solution.outcome.when_starting(self.mover());
        let own = solution.winning_moves.into_iter().find(|found| found.side.is_none_or(|side| side == self.mover()));
        let best = match (outcome, own) {
            (Outcome::Next, Some(found)) if solution.parts == self.position() => {
                Some(referee.towards(self.position(), found.part, found.to, None)?)
            }
            (Outcome::Previous, _) => self.stall(referee)?,
            _ => return Ok(None),
        };
        Ok(Some(Advice { evidence: solution.evidence, ..Advice::new(best, outcome) }))
    }

    /// The move that leaves most, among those that are not seen to hand over a `WIN`.
    fn stall(&self, referee: &mut Referee) -> Result<Option<Move>> {
        let size = |part: &Literal| i128::try_from(magnitude(part)).unwrap_or(i128::MAX);
        let mut moves = referee.moves(self.position(), self.mover(), CANDIDATES)?.moves;
        moves.sort_by_cached_key(|found| size(&found.from) - found.to.parts().iter().map(size).sum::<i128>());
        'moves: for found in &moves {
            for part in found.to.parts() {
                let (replies, _) = referee.options(part, self.mover().opponent(), CANDIDATES)?;
                if replies.iter().any(|reply| matches!(reply.to, Target::Win)) {
                    continue 'moves;
                }
            }
            return Ok(Some(found.clone()));
        }
        Ok(moves.into_iter().next())
    }

    /// A move by the plain search of positions.
    fn by_search(&self, referee: &mut Referee) -> Result<Advice> {
        let mut solver = self.game.clone().first(self.mover()).solver(&referee.budget)?;
        let verdict = solver.verdict_of(&self.keys(), Want::Outcome)?;
        let best = self.adopt(referee, solver.best_move(&self.keys(), self.mover())?)?;
        let Some((ahead, so_far)) = verdict.score.zip(self.score()) else {
            return Ok(Advice::new(best, verdict.outcome));
        };
        let add = if self.mover() == Side::Left { i128::checked_add } else { i128::checked_sub };
        let margin = add(ahead, so_far).ok_or_else(score_overflow)?;
        let outcome = if margin == 0 { Outcome::Draw } else { Outcome::for_mover(margin > 0) };
        Ok(Advice { margin: Some(margin), ..Advice::new(best, outcome) })
    }
}
