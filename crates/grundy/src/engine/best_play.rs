//! The best move in a sum of positions: by exact lengths of play where the game is small, and else by any oracle.

use grundy_core::{Key, Options, Question, Solver, Want, Work, key};

use super::Engine;
use super::context::Context;
use super::oracle::{Oracle, Role};
use crate::{Budget, Destination, Evidence, Literal, Outcome, Result, Side, Worth};

/// What the first try for exact lengths may cost, in words of options listed and in all.
const EXACT_WORDS: u64 = 1_000_000;
const EXACT_WORK: Work = Work::millis(1000);

/// A loser whose loss took a long search tries again for exact lengths, with three times its work but at most this.
const PATIENCE: Work = Work::millis(10_000);

/// A part with more options than this is far too large for exact lengths.
const MOST_OPTIONS: usize = 20_000;

/// What best play holds for the mover.
pub struct BestPlay {
    /// The part to move in, what it becomes, and the points for that. A loser may be given none, as any will do.
    pub best: Option<(usize, Destination, Option<i128>)>,
    pub outcome: Outcome,
    /// How many more moves the two sides make, if that is known.
    pub length: Option<u32>,
    /// In a scoring game, what the mover gains from here on, less the opponent's gain.
    pub score: Option<i128>,
    pub evidence: Evidence,
}

impl BestPlay {
    fn searched(found: Option<grundy_core::Move>, outcome: Outcome) -> Self {
        let best = found.map(|found| (found.part, found.destination(), found.points));
        Self { best, outcome, length: None, score: None, evidence: Evidence::Searched }
    }
}

fn keys(parts: &[Literal]) -> Vec<Key> {
    parts.iter().map(key::pack).collect()
}

impl Engine {
    /// Whether each part is also the input that stands for it, so that every oracle can be asked about them.
    pub fn are_inputs(&mut self, parts: &[Literal]) -> Result<bool> {
        match self.solver()?.start(parts) {
            Err(error) if !error.is_limit() => Ok(false),
            started => Ok(!parts.is_empty() && started? == keys(parts)),
        }
    }

    /// What a sum of positions is worth.
    pub fn worth_of_parts(&mut self, parts: &[Literal], want: Want) -> Result<Worth> {
        if self.are_inputs(parts)? {
            return Ok(self.worth(parts, want)?.0);
        }
        self.search(want, |solver| Ok(solver.verdict_of(&keys(parts), want)?.only(want)))
    }

    /// Best play for `mover`, who must be the game's starter. A winner who `has_been_here` before is made to
    /// get nearer to the win.
    pub fn best_play(&mut self, parts: &[Literal], mover: Side, has_been_here: bool) -> Result<BestPlay> {
        if self.solver()?.features().scoring {
            return self.by_search(parts, mover);
        }
        let began = self.budget.spent();
        if let Some(play) = self.by_lengths(parts, mover, EXACT_WORDS, EXACT_WORK)? {
            return Ok(play);
        }
        let tried = self.budget.spent();
        let play = match self.by_solve(parts, mover)? {
            Some(play) => play,
            None => self.by_search(parts, mover)?,
        };
        let patience = ((self.budget.spent() - tried) * 3).min(PATIENCE);
        let exact = match (play.outcome, &play.evidence) {
            (Outcome::Next, _) if has_been_here => self.by_lengths(parts, mover, u64::MAX, Work::UNLIMITED)?,
            (Outcome::Previous, Evidence::Searched) if patience > tried - began => {
                self.by_lengths(parts, mover, u64::MAX, patience)?
            }
            _ => None,
        };
        Ok(exact.unwrap_or(play))
    }

    /// The quickest win or the slowest loss, or `None` if finding it costs more than `words` or `work`.
    fn by_lengths(&self, parts: &[Literal], mover: Side, words: u64, work: Work) -> Result<Option<BestPlay>> {
        let budget = self.budget.share(None, self.budget.memory_left() / 2, 1).allowing(work);
        let attempt = || {
            let mut solver = self.context.game.solver(&budget)?;
            for part in keys(parts) {
                if !solver.rules().sample(&part, mover, MOST_OPTIONS, 0, &mut Options::new(&budget), &budget)? {
                    return Ok(None);
                }
            }
            let exact = solver.exact_move(&keys(parts), mover, words)?;
            Ok(exact.map(|(found, outcome, length)| BestPlay { length, ..BestPlay::searched(found, outcome) }))
        };
        match attempt() {
            Err::<_, crate::Error>(error) if error.is_limit() => self.budget.check().map(|()| None),
            result => result,
        }
    }

    /// Best play by any oracle, or `None` if they can't be asked or name no move.
    fn by_solve(&mut self, parts: &[Literal], mover: Side) -> Result<Option<BestPlay>> {
        if !self.are_inputs(parts)? {
            return Ok(None);
        }
        let solution = self.solve(&Question { outcome_only: true, ..self.question(parts) })?;
        let outcome = solution.outcome.when_starting(mover);
        let own = solution.winning_moves.into_iter().find(|found| found.side.is_none_or(|side| side == mover));
        let best = match (outcome, own) {
            (Outcome::Next, Some(found)) if solution.parts == parts => Some((found.part, found.to, None)),
            (Outcome::Previous, _) => None,
            _ => return Ok(None),
        };
        Ok(Some(BestPlay { best, outcome, length: None, score: None, evidence: solution.evidence }))
    }

    fn by_search(&mut self, parts: &[Literal], mover: Side) -> Result<BestPlay> {
        self.search(Want::Outcome, |solver| {
            let verdict = solver.verdict_of(&keys(parts), Want::Outcome)?;
            let play = BestPlay::searched(solver.best_move(&keys(parts), mover)?, verdict.outcome());
            Ok(BestPlay { score: verdict.score(), ..play })
        })
    }

    /// Answers what only the search can, as it is about positions and not inputs.
    fn search<T>(&mut self, want: Want, mut job: impl FnMut(&mut Solver) -> Result<T>) -> Result<T> {
        let largest = Vec::from_iter(self.context.game.begun_at.clone());
        let method = std::mem::replace(&mut self.context.method, crate::Method::Auto);
        let ask = &mut |oracle: &mut dyn Oracle, context: &mut Context, budget: &Budget| match oracle.role(want) {
            Role::Search => job(context.solver(budget)?).map(Some),
            _ => Ok(None),
        };
        let answer = self.choose(want, &largest, ask);
        self.context.method = method;
        answer
    }
}
