//! A rule file's game, held to the promise that a position's options depend on the position alone.

mod memory;
mod slips;
mod stage;
mod symmetry;

use std::sync::Arc;

use grundy_core::key;
use grundy_core::pruned::{Sink, weigh};
use grundy_core::{Budget, DenseTable, Features, Flow, Key, Links, Literal, Opener, Options, Parameter};
use grundy_core::{Regularity, Result, Rules, Side, Started, Target, Warning};

use crate::interpreted::Interpreted;
use memory::MemoryCheck;
pub(crate) use stage::Family;
use stage::Stage;
use symmetry::SymmetryCheck;

/// How many positions are looked at for one that is its own option.
const WATCHED: u32 = 1000;

pub(crate) struct Guarded {
    stage: Stage,
    opener: Opener,
    memory: MemoryCheck,
    symmetry: SymmetryCheck,
    /// How many more positions are looked at for a pass.
    watched: u32,
    /// The inputs that were started last, and their parts.
    started: (Vec<Literal>, Vec<Key>),
}

impl Guarded {
    /// `player` plays the game of `rules`, in the same module.
    pub fn new(rules: Interpreted, player: Box<dyn Rules>, family: Arc<Family>, opener: Opener) -> Self {
        let symmetry = SymmetryCheck::new(&rules);
        let (stage, memory) = (Stage::new(rules, player, family), MemoryCheck::default());
        Self { stage, opener, memory, symmetry, watched: WATCHED, started: Default::default() }
    }

    /// Has `list` append options of a position, in the setting that the position belongs to.
    #[inline]
    fn listing<T>(
        &mut self,
        from: &[u64],
        options: &mut Options,
        budget: &Budget,
        list: impl FnOnce(&mut Self, &[u64], &mut Options) -> Result<T>,
    ) -> Result<T> {
        let (from, first) = (self.stage.enter(from, budget)?, options.words().len());
        let listed = list(self, from, options);
        self.stage.tag_options(options, first);
        listed
    }

    #[inline]
    fn checked_options(&mut self, from: &[u64], mover: Side, options: &mut Options, budget: &Budget) -> Flow {
        let (first, before) = (options.words().len(), self.stage.rules.interpreter.writes());
        self.stage.player.expand(from, mover, options, budget)?;
        let listed = &options.words()[first..];
        if self.stage.rules.interpreter.is_changed() {
            self.memory.check(&self.stage, (from, mover), listed, before, budget)?;
        }
        if self.watched > 0 {
            self.look_for_a_pass(from, listed);
        }
        self.symmetry.expanded(&self.stage, from, listed.is_empty(), budget)
    }

    fn may_run_kernel(&mut self, budget: &Budget) -> Result<bool> {
        // A table's cells are positions without a tag.
        self.stage.enter(&[0], budget)?;
        Ok(!(self.stage.rules.interpreter.is_changed() && self.memory.is_due()))
    }

    fn look_for_a_pass(&mut self, from: &[u64], mut listed: &[u64]) {
        self.watched -= 1;
        while let Some(choice) = grundy_core::Choice::take(&mut listed) {
            if matches!(choice.to, Target::Parts(parts) if parts.eq([from])) {
                self.stage.family.warn(Warning::OwnOption(key::unpack(from)));
                self.watched = 0;
                return;
            }
        }
    }
}

#[warn(clippy::missing_trait_methods, reason = "a default would hide the player's own method")]
impl Rules for Guarded {
    fn features(&self) -> Features {
        self.stage.player.features()
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.stage.player.parameters()
    }

    fn expand(&mut self, from: &[u64], mover: Side, options: &mut Options, budget: &Budget) -> Flow {
        let mut list = |options: &mut Options| {
            self.listing(from, options, budget, |this, from, options| {
                this.checked_options(from, mover, options, budget)
            })
        };
        let listed = if from.len() > grundy_core::key::LONG { options.take_long(budget, list) } else { list(options) };
        listed.map_err(|error| match &self.started {
            (inputs, parts) if parts.iter().any(|part| **part == *from) => {
                slips::explain(error, &self.stage.rules, inputs, budget)
            }
            _ => error,
        })
    }

    fn start(&mut self, input: &Literal, budget: &Budget) -> Result<Vec<Key>> {
        self.start_sum(std::slice::from_ref(input), budget)
    }

    fn start_quickly(&mut self, input: &[i64], budget: &Budget) -> Result<Started<'_>> {
        // The player is quick only while no input has changed the module, which is then in the first setting.
        self.stage.player.start_quickly(input, budget)
    }

    fn start_sum(&mut self, inputs: &[Literal], budget: &Budget) -> Result<Vec<Key>> {
        let parts = self
            .stage
            .start(inputs, budget)
            .map_err(|error| slips::explain(error, &self.stage.rules, inputs, budget))?;
        self.symmetry.started(&self.stage, inputs, &parts, budget)?;
        let parts: Vec<_> = parts.into_iter().map(|part| self.stage.tagged(part)).collect();
        if self.watched > 0 {
            self.started = (inputs.to_vec(), parts.clone());
        }
        Ok(parts)
    }

    fn play_misere(&mut self) {
        self.stage.family.play_misere();
    }

    fn warnings(&self) -> Vec<Warning> {
        let rules = &self.stage.rules;
        let mut used = rules.interpreter.outline().globals_of(&["moves", "left", "right"]);
        let is_helper = rules.valid.is_some() && used.any(|name| name == "valid");
        is_helper.then_some(Warning::ValidIsHelper).into_iter().chain(self.stage.family.warnings()).collect()
    }

    fn has_start(&self) -> bool {
        self.stage.player.has_start()
    }

    fn valid(&mut self, input: &Literal, budget: &Budget) -> Result<bool> {
        let runs_code = self.stage.rules.valid.is_some();
        self.stage.apart(runs_code, |player| player.valid(input, budget))
    }

    fn examples(&mut self, size: u64, limit: usize, budget: &Budget) -> Result<Option<Vec<Literal>>> {
        let runs_code = self.stage.rules.examples.is_some();
        self.stage.apart(runs_code, |player| player.examples(size, limit, budget))
    }

    fn canonical(&mut self, position: &[u64], budget: &Budget) -> Result<Option<Key>> {
        if self.stage.rules.canonical.is_none() {
            return Ok(None);
        }
        let position = self.stage.enter(position, budget)?;
        Ok(self.stage.player.canonical(position, budget)?.map(|image| self.stage.tagged(image)))
    }

    fn difficulty(&mut self, position: &[u64], budget: &Budget) -> Result<Option<u32>> {
        let position = self.stage.enter(position, budget)?;
        self.stage.player.difficulty(position, budget)
    }

    fn sample(
        &mut self,
        from: &[u64],
        mover: Side,
        limit: usize,
        seed: u64,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<bool> {
        self.listing(from, options, budget, |this, from, options| {
            let (first, before) = (options.words().len(), this.stage.rules.interpreter.writes());
            let is_whole = this.stage.player.sample(from, mover, limit, seed, options, budget)?;
            if is_whole && this.stage.rules.interpreter.is_changed() {
                this.memory.check(&this.stage, (from, mover), &options.words()[first..], before, budget)?;
            }
            Ok(is_whole)
        })
    }

    fn options_towards(
        &mut self,
        from: &[u64],
        mover: Side,
        goal: &[Literal],
        options: &mut Options,
        budget: &Budget,
    ) -> Result<bool> {
        self.listing(from, options, budget, |this, from, options| {
            this.stage.player.options_towards(from, mover, goal, options, budget)
        })
    }

    fn options_by_clues(
        &mut self,
        from: &[u64],
        mover: Side,
        clues: &[i64],
        options: &mut Options,
        budget: &Budget,
    ) -> Flow {
        self.listing(from, options, budget, |this, from, options| {
            this.stage.player.options_by_clues(from, mover, clues, options, budget)
        })
    }

    fn fill(&mut self, table: &mut DenseTable, budget: &Budget) -> Flow {
        if self.may_run_kernel(budget)? { self.stage.player.fill(table, budget) } else { Ok(()) }
    }

    fn link(&mut self, links: &mut Links, budget: &Budget) -> Flow {
        if self.may_run_kernel(budget)? { self.stage.player.link(links, budget) } else { Ok(()) }
    }

    fn weight(&mut self, position: &[u64], budget: &Budget) -> Result<u32> {
        Ok(weigh(position, self.difficulty(position, budget)?))
    }

    fn is_finite(&self) -> bool {
        false
    }

    fn feed(&mut self, _: &[u64], _: &mut Sink, _: &Budget) -> Result<bool> {
        Ok(false)
    }

    fn regularity(&mut self, budget: &Budget) -> Option<Regularity> {
        self.stage.player.regularity(budget)
    }

    fn opener(&self) -> Option<Opener> {
        Some(self.opener.clone())
    }
}
