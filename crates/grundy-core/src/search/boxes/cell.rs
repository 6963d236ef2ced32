//! One cell's result from the list of its options: the slow, general twin of the compiled folds.

use crate::search::mex::{PartValue, offers_win};
use crate::search::walker::{Effort, Step};
use crate::search::{Finding, Solver};
use crate::{Entry, Fold, Key, Outcome, Side, Target};

/// What a position outside the table may cost a cell that has it as an option.
const DETOUR: Effort = Effort { expansions: 256, words: 4096 };

/// What can be said of a cell.
pub enum Weighed {
    Is(Entry),
    /// This option must be known first.
    Needs(Key),
    /// An option is on the line being searched.
    Repeats,
    /// An option is a sum, in a table whose results don't add up.
    Splits,
    /// No table holds its result.
    Unsuited,
}

impl Solver {
    /// Folds the options in `self.boxes.listed`, which are those of `mover`.
    pub(super) fn weigh(&self, fold: Fold, mover: Side) -> Weighed {
        let opponent = self.sums.after(mover);
        let weighed = match fold {
            Fold::Mex => self.weigh_mex(),
            Fold::Outcome { misere } => self.weigh_outcome(opponent, misere),
            Fold::Score => self.weigh_score(opponent),
        };
        weighed.map_or_else(|other| other, Weighed::Is)
    }

    fn weigh_mex(&self) -> Result<Entry, Weighed> {
        if offers_win(self.boxes.listed.words()) {
            return Ok(Entry::OffersWin);
        }
        let mut seen = Vec::new();
        'options: for choice in self.boxes.listed.iter() {
            let (Target::Parts(parts), None) = (choice.to, choice.points) else { return Err(Weighed::Unsuited) };
            let mut total = 0;
            for part in parts {
                match self.look_up(Fold::Mex, part, Side::Left)? {
                    Entry::Value(value) => total ^= value,
                    _ => continue 'options,
                }
            }
            seen.push(total);
        }
        let mut marks = vec![false; seen.len() + 1];
        seen.iter().filter(|&&value| value < seen.len() as i64).for_each(|&value| marks[value as usize] = true);
        Ok(Entry::Value(marks.iter().take_while(|&&marked| marked).count() as i64))
    }

    fn weigh_outcome(&self, opponent: Side, misere: bool) -> Result<Entry, Weighed> {
        let (mut seen, mut obstacle) = (0, None);
        for choice in self.boxes.listed.iter() {
            let reply = match choice.to {
                _ if choice.points.is_some() => return Err(Weighed::Unsuited),
                Target::Win => Ok(Fold::LOSS),
                Target::Draw => Ok(Fold::DRAW),
                Target::Parts(parts) => self.reply(Fold::Outcome { misere }, parts, opponent, misere.into()),
            };
            match reply {
                Ok(Fold::LOSS) => return Ok(Entry::Value(Fold::WIN)),
                Ok(reply) => seen |= 1 << reply,
                Err(other) => obstacle = obstacle.or(Some(other)),
            }
        }
        obstacle.map_or(Ok(Entry::Value(Fold::outcome_of(seen, misere))), Err)
    }

    fn weigh_score(&self, opponent: Side) -> Result<Entry, Weighed> {
        let mut best = None;
        for choice in self.boxes.listed.iter() {
            let reply =
                if let Target::Parts(parts) = choice.to { self.reply(Fold::Score, parts, opponent, 0)? } else { 0 };
            best = best.max(Some(choice.points.unwrap_or(0).checked_sub(reply.into()).ok_or(Weighed::Unsuited)?));
        }
        best.unwrap_or(0).try_into().map(Entry::Value).map_err(|_| Weighed::Unsuited)
    }

    /// The result for `mover` of an option of one part, or `ended` if it has none.
    fn reply(&self, fold: Fold, mut parts: crate::Parts, mover: Side, ended: i64) -> Result<i64, Weighed> {
        match (parts.next(), parts.next()) {
            (None, _) => Ok(ended),
            (Some(part), None) => match self.look_up(fold, part, mover)? {
                Entry::Value(value) => Ok(value),
                _ => Err(Weighed::Unsuited),
            },
            _ => Err(Weighed::Splits),
        }
    }

    /// What the table or the hashed search knows of a position.
    fn look_up(&self, fold: Fold, part: &[u64], mover: Side) -> Result<Entry, Weighed> {
        match self.boxes.entry(fold, part, mover) {
            Entry::Unknown => {}
            Entry::OnPath => return Err(Weighed::Repeats),
            known => return Ok(known),
        }
        let needs = || Weighed::Needs(Key::from_slice(part));
        Ok(Entry::Value(match fold {
            Fold::Mex => match self.values.known(None, part).ok_or_else(needs)? {
                PartValue::Value(value) => value.into(),
                PartValue::OffersWin => return Ok(Entry::OffersWin),
                PartValue::Undefined => return Err(Weighed::Unsuited),
            },
            Fold::Outcome { .. } => match self.win_loss.known(part, mover).ok_or_else(needs)?.outcome() {
                Outcome::Next => Fold::WIN,
                Outcome::Draw => Fold::DRAW,
                _ => Fold::LOSS,
            },
            Fold::Score => {
                self.scores.known(part, mover).ok_or_else(needs)?.try_into().map_err(|_| Weighed::Unsuited)?
            }
        }))
    }

    /// Runs the hashed search of a fold for a while. `None` if it didn't end.
    pub(super) fn try_hashed(
        &mut self,
        fold: Fold,
        part: &[u64],
        mover: Side,
        effort: Effort,
    ) -> Step<Option<Option<Finding>>> {
        let stop_at_sums = self.adds_by_xor();
        let Self { walker, sums, values, win_loss, scores, boxes, .. } = self;
        walker.trial(effort, |walker| match fold {
            Fold::Mex => values.search(walker, boxes.grundy_values(), part).map(|_| None),
            Fold::Outcome { .. } => win_loss.search((walker, sums), part, mover, stop_at_sums).map(Some),
            Fold::Score => scores.search((walker, sums), part, mover).map(|_| None),
        })
    }

    /// Finds an option that lies outside the table, if that is cheap. Play may never come there, so errors are dropped.
    pub(super) fn detour(&mut self, fold: Fold, part: &[u64], mover: Side) -> Step<bool> {
        let (guard, cap) = (self.walker.guard(), self.walker.lift_cap());
        let budget = std::mem::replace(&mut self.walker.budget, guard);
        let found = self.try_hashed(fold, part, mover, DETOUR);
        self.walker.budget = budget;
        self.walker.restore_cap(cap);
        self.walker.budget.check()?;
        Ok(matches!(found, Ok(Some(None | Some(Finding::Decided(_))))))
    }
}
