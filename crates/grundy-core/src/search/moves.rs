//! The moves of a whole position, and the choice of the best one.

use hashbrown::HashSet;

use super::Solver;
use super::fate::Fate;
use super::mex::PartValue;
use super::score::net;
use super::walker::{Effort, Step, magnitude, uncapped};
use crate::{Destination, Key, Options, Result, Side, Target, WinningMove, key};

/// What finding the quickest win or the longest resistance may cost, when only a value is known.
const EXACT_LENGTHS: Effort = Effort { expansions: 0, words: 400_000 };

/// The best move if there is one, the mover's outcome, and the length of best play.
type ExactMove = (Option<Move>, crate::Outcome, Option<u32>);

/// A move in a sum of positions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The part that is moved in.
    pub part: usize,
    /// What the mover earns, in a scoring game.
    pub points: Option<i128>,
    to: To,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum To {
    Win,
    Draw,
    Parts(Vec<Key>),
}

impl Move {
    /// What the part becomes.
    pub fn destination(&self) -> Destination {
        match &self.to {
            To::Win => Destination::Win,
            To::Draw => Destination::Draw,
            To::Parts(parts) => Destination::Parts(parts.iter().map(|part| key::unpack(part)).collect()),
        }
    }

    /// The parts after this move is made in `parts`, or `None` if it ends the game.
    pub fn apply(&self, parts: &[Key]) -> Option<Vec<Key>> {
        let To::Parts(new) = &self.to else { return None };
        Some([&parts[..self.part], new, &parts[self.part + 1..]].concat())
    }

    pub(super) fn report(&self) -> WinningMove {
        WinningMove::towards(self.part, self.destination())
    }
}

impl Solver {
    /// The distinct moves of `mover`, part by part in the rules' order.
    pub fn moves(&mut self, parts: &[Key], mover: Side) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            moves.extend(uncapped(self.moves_where(index, part, mover, |_, _| Ok(true)))?);
        }
        Ok(moves)
    }

    /// The distinct moves in one part that `keep` accepts.
    fn moves_where(
        &mut self,
        index: usize,
        part: &[u64],
        mover: Side,
        mut keep: impl FnMut(&mut Self, Target) -> Step<bool>,
    ) -> Step<Vec<Move>> {
        let mut options = Options::new(&self.walker.budget);
        self.walker.expand(part, mover, &mut options)?;
        let (mut moves, mut listed) = (Vec::new(), HashSet::new());
        for choice in options.iter() {
            self.walker.budget.check()?;
            if !keep(self, choice.to)? {
                continue;
            }
            let to = match choice.to {
                Target::Win => To::Win,
                Target::Draw => To::Draw,
                Target::Parts(parts) => To::Parts(parts.map(Key::from_slice).collect()),
            };
            let mut unordered = to.clone();
            if let To::Parts(parts) = &mut unordered {
                parts.sort_unstable();
            }
            if listed.insert((choice.points, unordered)) {
                moves.push(Move { part: index, points: choice.points, to });
            }
        }
        Ok(moves)
    }

    /// The moves in a part, which has a Grundy value, that give it the value `wanted`.
    pub(super) fn moves_to_value(&mut self, index: usize, part: &[u64], wanted: u32) -> Step<Vec<Move>> {
        self.moves_where(index, part, Side::Left, |solver, to| {
            let Target::Parts(parts) = to else { return Ok(false) };
            let known = parts.into_iter().try_fold(0, |total, part| match solver.known_value(part) {
                Some(PartValue::Value(value)) => Some(total ^ value),
                _ => None,
            });
            Ok(match known {
                Some(total) => total == wanted,
                None => solver.worth(&parts.map(Key::from_slice).collect::<Vec<_>>())? == PartValue::Value(wanted),
            })
        })
    }

    /// The mover's fate after a move, by the search of whole sums.
    pub(super) fn fate_after(&mut self, parts: &[Key], mover: Side, chosen: &Move) -> Step<Fate> {
        match chosen.apply(parts) {
            Some(after) => Ok(self.fate(&after, self.sums.after(mover))?.before()),
            None => Ok(if chosen.to == To::Win { Fate::Wins(1) } else { Fate::Draws }),
        }
    }

    /// The mover's final score after a move.
    pub(super) fn score_after(&mut self, parts: &[Key], mover: Side, chosen: &Move) -> Step<i128> {
        let reply = chosen.apply(parts).map_or(Ok(0), |after| self.score(&after, self.sums.after(mover)))?;
        Ok(net(chosen.points, reply)?)
    }

    /// Whether a move wins, by the cheapest method.
    pub(super) fn wins_after(&mut self, parts: &[Key], mover: Side, chosen: &Move) -> Step<bool> {
        let Some(after) = chosen.apply(parts) else { return Ok(chosen.to == To::Win) };
        Ok(self.verdict_for(&after, self.sums.after(mover), super::Want::Outcome)?.outcome()
            == crate::Outcome::Previous)
    }

    /// The move that an engine plays, or `None` if `mover` has none.
    ///
    /// It never gives up a win, a draw or a point, and always gets nearer to a win. Where positions
    /// repeat or the game is small, it wins soonest and loses latest.
    pub fn best_move(&mut self, parts: &[Key], mover: Side) -> Result<Option<Move>> {
        self.next_move(parts, mover, &mut true)
    }

    /// The same, in a line of play. Once a position has been too large for exact lengths, `is_small` stays false.
    pub(super) fn next_move(&mut self, parts: &[Key], mover: Side, is_small: &mut bool) -> Result<Option<Move>> {
        let mover = if self.features.partisan { mover } else { Side::Left };
        let mut moves = self.moves(parts, mover)?;
        let best = uncapped(self.choose(parts, mover, &moves, is_small))?;
        Ok(best.map(|at| moves.swap_remove(at)))
    }

    /// The quickest win or the slowest loss of a game without scores, its outcome, and the moves left unless it
    /// is a draw. `None` if searching all that can follow takes more than `words` of work.
    pub fn exact_move(&mut self, parts: &[Key], mover: Side, words: u64) -> Result<Option<ExactMove>> {
        let mover = if self.features.partisan { mover } else { Side::Left };
        let Some(fate) = uncapped(self.exact_fate(parts, mover, Effort { expansions: 0, words }))? else {
            return Ok(None);
        };
        let length = if let Fate::Wins(moves) | Fate::Loses(moves) = fate { Some(moves) } else { None };
        Ok(Some((self.best_move(parts, mover)?, fate.outcome(), length)))
    }

    fn exact_fate(&mut self, parts: &[Key], mover: Side, allowance: Effort) -> Step<Option<Fate>> {
        let state = self.state(parts)?;
        let Self { walker, sums, retrograde, .. } = self;
        walker.trial(allowance, |walker| retrograde.search((walker, sums), &state, mover))
    }

    fn choose(&mut self, parts: &[Key], mover: Side, moves: &[Move], is_small: &mut bool) -> Step<Option<usize>> {
        if self.features.scoring {
            return first_greatest(moves, |chosen| self.score_after(parts, mover, chosen));
        }
        if let Some(win) = moves.iter().position(|chosen| chosen.to == To::Win) {
            return Ok(Some(win));
        }
        *is_small = *is_small && self.exact_fate(parts, mover, EXACT_LENGTHS)?.is_some();
        if *is_small {
            let repeats = std::mem::replace(&mut self.repeats, true);
            let best = first_greatest(moves, |chosen| self.fate_after(parts, mover, chosen));
            self.repeats = repeats;
            return best;
        }
        if self.adds_by_xor() && matches!(self.worth(parts)?, PartValue::Value(_)) {
            // A loser never hands over a `WIN` by choice.
            return first_greatest(moves, |chosen| {
                let after = chosen.apply(parts).unwrap_or_default();
                let worth = self.worth(&after)?;
                Ok((
                    worth == PartValue::Value(0),
                    worth != PartValue::OffersWin,
                    pace(&after, worth == PartValue::Value(0)),
                ))
            });
        }
        loop {
            // Lengths from the two searches don't compare, so begin again if a repeat switched them.
            let repeats = self.repeats;
            let best = first_greatest(moves, |chosen| self.fate_after(parts, mover, chosen))?;
            if repeats == self.repeats {
                return Ok(best);
            }
        }
    }
}

/// Ranks a move to `parts` by a guess at the play that is left: the winner wants little, the loser much.
fn pace(parts: &[Key], winning: bool) -> i128 {
    let size: u128 = parts.iter().map(|part| magnitude(&key::unpack(part))).sum();
    let size = i128::try_from(size).unwrap_or(i128::MAX);
    if winning { -size } else { size }
}

/// The index of the first move with the greatest merit.
fn first_greatest<T: Ord>(moves: &[Move], mut merit: impl FnMut(&Move) -> Step<T>) -> Step<Option<usize>> {
    let mut best: Option<(T, usize)> = None;
    for (at, chosen) in moves.iter().enumerate() {
        let merit = merit(chosen)?;
        if best.as_ref().is_none_or(|(best, _)| merit > *best) {
            best = Some((merit, at));
        }
    }
    Ok(best.map(|(_, at)| at))
}
