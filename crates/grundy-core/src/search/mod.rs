//! Exhaustive search of any [`Rules`], under every convention.
//!
//! A search is a fold, a store and an order. [`Solver`] picks the fold: Grundy values where parts add up by XOR,
//! otherwise the outcome of whole sums, or their score. Positions that are small integers are stored in [`boxes`], and
//! all others in hash tables, depth first. Once a position repeats, the order is retrograde.

mod boxes;
mod exchange;
mod explain;
mod fate;
mod graph;
mod mex;
mod moves;
mod race;
mod ranks;
mod retrograde;
mod score;
mod solve;
mod sums;
mod table;
mod walker;
mod win_loss;

pub use moves::Move;
pub use walker::magnitude;

use boxes::Boxes;
use fate::Fate;
use mex::{PartValue, Values, offers_win};
use retrograde::Retrograde;
use score::Scores;
use sums::Sums;
use walker::{Step, Walker, uncapped};
use win_loss::{Finding, WinLoss};

use crate::text::byte_size;
use crate::{
    Budget, Entry, Error, ErrorKind, Features, Fold, Key, Literal, Options, Outcome, Result, Rules, Side, Want, Worth,
};

/// Solves positions of one game and remembers all it finds, also when a limit stops it.
pub struct Solver {
    walker: Walker,
    features: Features,
    first: Option<Side>,
    boxes: Boxes,
    values: Values,
    sums: Sums,
    win_loss: WinLoss,
    retrograde: Retrograde,
    scores: Scores,
    /// What a pruned search had found when its allowance ended.
    pruned: Option<crate::pruned::Memory>,
    /// The last sum for which it has lost the race, which a later turn need not run again.
    outrun: Option<Vec<Key>>,
    /// Some position has repeated, so win/loss search is no longer tried.
    repeats: bool,
    /// Some move has made a sum, so Grundy values are the cheapest way even to an outcome.
    splits: bool,
}

impl Solver {
    /// A solver under the rules' own conventions.
    pub fn new(rules: Box<dyn Rules>, budget: &Budget) -> Self {
        Self::with_play(rules, false, None, budget)
    }

    /// A solver that may also play misère, and that asks about the starter `first` in a partisan game.
    pub fn with_play(mut rules: Box<dyn Rules>, misere: bool, first: Option<Side>, budget: &Budget) -> Self {
        let mut features = rules.features();
        features.misere |= misere;
        if misere {
            rules.play_misere();
        }
        budget.begin_stage("positions", None);
        Self {
            walker: Walker::new(rules, budget),
            features,
            first: first.filter(|_| features.partisan),
            boxes: Boxes::new(budget),
            values: Values::new(budget),
            sums: Sums::new(features.partisan, budget),
            win_loss: WinLoss::new(features.misere, budget),
            retrograde: Retrograde::new(features.misere, budget),
            scores: Scores::new(budget),
            pruned: None,
            outrun: None,
            repeats: false,
            splits: false,
        }
    }

    /// Puts later work under another budget, which must share the first one's memory.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.walker.set_budget(budget);
    }

    /// The budget that work is under.
    pub fn budget(&self) -> &Budget {
        &self.walker.budget
    }

    /// The rules.
    pub fn rules(&mut self) -> &mut dyn Rules {
        &mut *self.walker.rules
    }

    /// The conventions in force.
    pub fn features(&self) -> Features {
        self.features
    }

    /// The starter that verdicts are about, if only one.
    pub fn first(&self) -> Option<Side> {
        self.first
    }

    /// The work done so far, in words of options listed or what takes as long. No machine changes it.
    pub fn work(&self) -> u64 {
        self.walker.done().words
    }

    /// Whether any search has seen a position repeat.
    pub fn has_met_cycle(&self) -> bool {
        self.repeats || self.values.has_met_cycle
    }

    /// The parts of a sum of inputs.
    pub fn start(&mut self, inputs: &[Literal]) -> Result<Vec<Key>> {
        self.walker.rules.start_sum(inputs, &self.walker.budget)
    }

    /// Whether the game accepts an input as making sense.
    pub fn valid(&mut self, input: &Literal) -> Result<bool> {
        self.walker.rules.valid(input, &self.walker.budget)
    }

    /// The verdict on an input.
    pub fn verdict(&mut self, input: &Literal, want: Want) -> Result<Worth> {
        if let Some(verdict) = self.look_up_input(input, want)? {
            return Ok(verdict);
        }
        let parts = self.walker.rules.start(input, &self.walker.budget)?;
        self.verdict_of(&parts, want)
    }

    /// The verdict on a sum of positions.
    pub fn verdict_of(&mut self, parts: &[Key], want: Want) -> Result<Worth> {
        let starter = self.first.unwrap_or(Side::Left);
        let verdict = uncapped(self.verdict_for(parts, starter, want)).map_err(|error| self.name_table(error))?;
        if !self.features.partisan || self.features.scoring || self.first.is_some() {
            return Ok(verdict);
        }
        let right = uncapped(self.verdict_for(parts, Side::Right, want))?;
        Ok(Worth::Outcome(Outcome::for_starters(verdict.outcome(), right.outcome())))
    }

    /// Adds to a limit the size of the dense table that would have served.
    fn name_table(&self, error: Error) -> Error {
        match self.boxes.too_large() {
            Some(bytes) if error.is_limit() && error.kind() != ErrorKind::Work => {
                error.with_note(format!("a table of all the smaller positions would need {}", byte_size(bytes)))
            }
            _ => error,
        }
    }

    /// The verdict for one mover: `N`, `P` or `D`.
    fn verdict_for(&mut self, parts: &[Key], mover: Side, want: Want) -> Step<Worth> {
        let mover = if self.features.partisan { mover } else { Side::Left };
        if self.features.scoring {
            return self.score(parts, mover).map(Worth::Score);
        }
        if let ([part], fold @ Fold::Outcome { .. }, false) = (parts, self.fold_for(want), self.repeats)
            && !matches!(self.known_value(part), Some(PartValue::Value(_)))
            && let Some(outcome) = self.outcome(fold, part, mover)?
        {
            return Ok(Worth::Outcome(outcome));
        }
        if self.adds_by_xor() {
            match self.worth(parts)? {
                PartValue::Value(value) => return Ok(Worth::Grundy(value.into())),
                PartValue::OffersWin => return Ok(Worth::Outcome(Outcome::Next)),
                PartValue::Undefined => {}
            }
        }
        if let ([part], false, true) = (parts, self.repeats, self.fold_for(want) == Fold::Mex)
            && let Some(outcome) = self.outcome(Fold::Outcome { misere: false }, part, mover)?
        {
            return Ok(Worth::Outcome(outcome));
        }
        Ok(Worth::Outcome(self.fate(parts, mover)?.outcome()))
    }

    fn adds_by_xor(&self) -> bool {
        self.features == Features::default()
    }

    /// The cheapest fold that gives what is wanted of one part.
    fn fold_for(&self, want: Want) -> Fold {
        if self.features.scoring {
            Fold::Score
        } else if self.adds_by_xor() && (want == Want::Value || self.splits || self.boxes.grundy_values().is_some()) {
            Fold::Mex
        } else {
            Fold::Outcome { misere: self.features.misere }
        }
    }

    /// Who wins one part, unless it repeats, or splits where Grundy values would add up.
    fn outcome(&mut self, fold: Fold, part: &[u64], mover: Side) -> Step<Option<Outcome>> {
        if let Some(Entry::Value(result)) = self.by_table(fold, part, mover)? {
            return Ok(Some(Fold::outcome(result)));
        }
        let stop_at_sums = self.adds_by_xor();
        if self.repeats || self.splits && stop_at_sums {
            return Ok(None);
        }
        match self.win_loss.search((&mut self.walker, &mut self.sums), part, mover, stop_at_sums)? {
            Finding::Decided(fate) => return Ok(Some(fate.outcome())),
            Finding::Repeats => self.repeats = true,
            Finding::Splits => self.splits = true,
        }
        Ok(None)
    }

    /// The worth of a part, if it has been found.
    #[inline]
    fn known_value(&self, part: &[u64]) -> Option<PartValue> {
        self.values.known(self.boxes.grundy_values(), part)
    }

    fn part_value(&mut self, part: &[u64]) -> Step<PartValue> {
        if let Some(worth) = self.known_value(part) {
            return Ok(worth);
        }
        if !self.repeats {
            self.by_table(Fold::Mex, part, Side::Left)?;
        }
        self.values.search_together(&mut self.walker, self.boxes.grundy_values(), part)
    }

    /// The worth of a sum in normal impartial play.
    fn worth(&mut self, parts: &[Key]) -> Step<PartValue> {
        let known = parts.iter().try_fold(0, |total, part| match self.known_value(part) {
            Some(PartValue::Value(value)) => Some(total ^ value),
            _ => None,
        });
        match (known, parts) {
            (Some(total), _) => Ok(PartValue::Value(total)),
            (None, [part]) => self.part_value(part),
            (None, _) => self.search_sum(parts),
        }
    }

    fn search_sum(&mut self, parts: &[Key]) -> Step<PartValue> {
        if parts.iter().any(|part| self.known_value(part) == Some(PartValue::OffersWin)) {
            return Ok(PartValue::OffersWin);
        }
        let mut distinct: Vec<&Key> = parts.iter().filter(|part| self.known_value(part).is_none()).collect();
        // The largest goes first, as its table may hold the others.
        let size = |part: &Key| boxes::box_of(part).map(|one| one.coordinates(0).map(i128::from).sum::<i128>());
        distinct.sort_by_cached_key(|&part| (std::cmp::Reverse(size(part)), part));
        distinct.dedup();
        // A trial may end in any search below, but must get as far as that each time.
        let cap = self.walker.lift_cap();
        let mut options = Options::new(&self.walker.budget);
        let offers: Step<bool> = distinct.iter().skip(1).try_fold(false, |offers, part| {
            options.clear();
            Ok(offers || self.walker.expand(part, Side::Left, &mut options).map(|()| offers_win(options.words()))?)
        });
        self.walker.restore_cap(cap);
        if offers? {
            return Ok(PartValue::OffersWin);
        }
        let (mut total, mut undefined) = (0, false);
        for (at, part) in distinct.iter().copied().chain(parts).enumerate() {
            match self.part_value(part)? {
                PartValue::Value(value) if at >= distinct.len() => total ^= value,
                PartValue::Value(_) => {}
                PartValue::OffersWin => return Ok(PartValue::OffersWin),
                PartValue::Undefined => undefined = true,
            }
        }
        Ok(if undefined { PartValue::Undefined } else { PartValue::Value(total) })
    }

    fn state(&mut self, parts: &[Key]) -> Step<Key> {
        self.sums.state(&mut self.walker, parts.iter().map(Key::as_slice))
    }

    /// The fate of a whole sum.
    fn fate(&mut self, parts: &[Key], mover: Side) -> Step<Fate> {
        if let ([part], true) = (parts, self.repeats)
            && let Some(fate) = self.retrograde.known(part, mover)
        {
            return Ok(fate);
        }
        let state = self.state(parts)?;
        if !self.repeats {
            match self.win_loss.search((&mut self.walker, &mut self.sums), &state, mover, false)? {
                Finding::Decided(fate) => return Ok(fate),
                Finding::Repeats | Finding::Splits => self.repeats = true,
            }
        }
        if !sums::is_several(&state) {
            self.decide_box(&state, mover)?;
        }
        self.retrograde.search((&mut self.walker, &mut self.sums), &state, mover)
    }

    fn score(&mut self, parts: &[Key], mover: Side) -> Step<i128> {
        if self.features.misere {
            return Err(Error::input("a scoring game can't be played misère: the score decides it").into());
        }
        if let [part] = parts {
            if let Some(Entry::Value(score)) = self.by_table(Fold::Score, part, mover)? {
                return Ok(score.into());
            }
            return self.scores.search((&mut self.walker, &mut self.sums), part, mover);
        }
        let state = self.state(parts)?;
        self.scores.search((&mut self.walker, &mut self.sums), &state, mover)
    }

    /// Drops the hashed searches that were paused.
    fn abandon_searches(&mut self) {
        self.values.abandon();
        self.win_loss.abandon();
        self.scores.abandon();
    }

    /// Frees the tables of an impartial game in normal play.
    fn forget(&mut self) {
        let budget = &self.walker.budget;
        (self.boxes, self.values, self.win_loss) =
            (Boxes::new(budget), Values::new(budget), WinLoss::new(false, budget));
    }
}

fn undeclared_points() -> Error {
    Error::input("a move scores points, but the game isn't declared as a scoring game")
}
