//! Turns a search into a [`Solution`], with its winning moves.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::fate::Fate;
use super::mex::PartValue;
use super::walker::{Effort, Halt, Step, uncapped};
use super::{Solver, Want};
use crate::{Error, ErrorKind, Evidence, Key, Outcome, Question, Result, Side, Solution, WinningMove, key};

/// Listing the further winning moves may cost this many times the answer, or at least `SPARE_WORDS`.
const SPARE_FACTOR: u64 = 3;
const SPARE_WORDS: u64 = 4_000_000;

/// Whether an error only cuts the list of moves short. An allowance must not shape an answer, so it ends the search.
fn may_cut_list(error: &Error) -> bool {
    error.is_limit() && error.kind() != ErrorKind::Work
}

impl Solver {
    /// Answers a question by exhaustive search. Its conventions are those the solver was made with.
    pub fn solve(&mut self, question: &Question) -> Result<Solution> {
        let parts = self.start(&question.inputs)?;
        if let Some(solution) = self.solve_by_pruning(&parts, question)? {
            return Ok(solution);
        }
        let verdict = self.verdict_of(&parts, if question.outcome_only { Want::Outcome } else { Want::Value })?;
        let mut solution = Solution::new(verdict.outcome(), Evidence::Searched);
        solution.grundy = verdict.grundy().map(Into::into);
        solution.score = verdict.score().map(Into::into);
        solution.first = self.first.or((self.features.partisan && self.features.scoring).then_some(Side::Left));
        solution.parts = parts.iter().map(|part| key::unpack(part)).collect();
        if let Some(grundy) = verdict.grundy() {
            let total = u32::try_from(grundy).expect("searched values fit 32 bits");
            uncapped(self.list_by_xor(&parts, total, question.move_limit(), &mut solution))?;
        } else {
            let (mut moves, mut complete) = (Vec::new(), true);
            for &mover in self.starters() {
                let start = moves.len();
                complete &= uncapped(self.list_by_search(&parts, mover, question.all_moves, &mut moves))?;
                for found in moves[start..].iter_mut().filter(|_| self.features.partisan) {
                    found.side = Some(mover);
                }
            }
            solution.set_moves(moves, complete, question.move_limit());
        }
        if question.explain {
            solution.explanation = self.explain(&parts, &verdict)?;
        }
        Ok(solution)
    }

    /// The players whose moves the verdict is about.
    pub(super) fn starters(&self) -> &'static [Side] {
        match self.first {
            Some(Side::Right) => &[Side::Right],
            None if self.features.partisan && !self.features.scoring => &[Side::Left, Side::Right],
            _ => &[Side::Left],
        }
    }

    /// Lists the moves that bring the XOR of the parts' values, `total`, to zero.
    fn list_by_xor(&mut self, parts: &[Key], total: u32, limit: usize, solution: &mut Solution) -> Step<()> {
        let (mut moves, mut count) = (Vec::new(), 0);
        let mut by_part = HashMap::new();
        for (index, part) in parts.iter().enumerate().filter(|_| total != 0) {
            if !by_part.contains_key(part) {
                let PartValue::Value(value) = self.part_value(part)? else { continue };
                by_part.insert(part, self.moves_to_value(index, part, value ^ total)?);
            }
            let found = &by_part[part];
            count += found.len() as u64;
            let room = limit - moves.len();
            moves.extend(found.iter().take(room).map(|found| WinningMove::towards(index, found.destination())));
        }
        solution.winning_moves_complete = count == moves.len() as u64;
        solution.winning_move_count = Some(count);
        solution.winning_moves = moves;
        Ok(())
    }

    /// Appends the winning moves of `mover`, best first. Returns whether they are all there.
    fn list_by_search(&mut self, parts: &[Key], mover: Side, all: bool, out: &mut Vec<WinningMove>) -> Step<bool> {
        if self.verdict_for(parts, mover, Want::Outcome)?.outcome() != Outcome::Next {
            return Ok(true);
        }
        let mut moves = self.moves(parts, mover)?;
        if self.features.scoring {
            let mut scored = Vec::new();
            for found in &moves {
                scored.push((self.score_after(parts, mover, found)?, found.report()));
            }
            scored.sort_by_key(|&(score, _)| Reverse(score));
            let mut listed = hashbrown::HashSet::new();
            scored.retain(|(score, found)| *score > 0 && listed.insert(found.clone()));
            out.extend(scored.into_iter().map(|(score, found)| found.described(format!("ends {score} ahead"))));
            return Ok(true);
        }
        // Moves that end the game, or that the search has settled already, cost nothing to try.
        moves.sort_by_key(|found| found.apply(parts).is_some());
        let mut spare = if all { u64::MAX } else { SPARE_WORDS.max(SPARE_FACTOR * self.work()) };
        let (mut winning, mut complete) = (Vec::new(), true);
        for found in moves {
            let before = self.work();
            let allowance = Effort { expansions: 0, words: if winning.is_empty() { u64::MAX } else { spare } };
            let outer = self.walker.narrow_cap(allowance);
            let wins = self.wins_after(parts, mover, &found);
            self.walker.restore_cap(outer);
            match wins {
                Ok(true) => winning.push(found),
                Ok(false) => {}
                Err(Halt::Failed(error)) if all || winning.is_empty() || !may_cut_list(&error) => {
                    return Err(error.into());
                }
                Err(_) => complete = false,
            }
            spare = spare.saturating_sub(self.work() - before);
        }
        if !self.repeats {
            out.extend(winning.iter().map(|found| found.report()));
            return Ok(complete);
        }
        let (own, mut ranked) = (self.fate(parts, mover)?, Vec::new());
        for found in winning {
            ranked.push((self.fate_after(parts, mover, &found)?, found.report()));
        }
        ranked.sort_by_key(|&(fate, _)| Reverse(fate));
        out.extend(ranked.into_iter().map(|(fate, found)| match (fate, own) {
            (Fate::Wins(moves), Fate::Wins(least)) if moves <= least => found.described(format!("wins in {moves}")),
            _ => found.described("keeps the win, but gets no nearer to it"),
        }));
        Ok(complete)
    }
}
