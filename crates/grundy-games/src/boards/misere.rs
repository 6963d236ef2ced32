//! Misère play of a game of regions.
//!
//! Regions don't add by XOR, so a key holds them all, in order. A position without moves gets one more, to
//! nothing, which makes the positions of value 0 exactly the misère losses.

use std::sync::Arc;

use grundy_core::pruned::{self, Piece, Sum};
use grundy_core::{Budget, Flow, Key, Literal, Opener, Options, Question, Result, Rules, Side, Solution};
use grundy_core::{Target, WinningMove};

use super::regions::{Regions, STAR, Start};

/// Solves the sum of `starts`, as [`super::regions::solve`] does.
pub fn solve(
    game: Box<dyn Rules>,
    starts: &[Start],
    name: &dyn Fn(usize, usize) -> WinningMove,
    question: &Question,
    budget: &Budget,
) -> Result<Option<Solution>> {
    let (mut options, mut moves) = (Vec::new(), Vec::new());
    for (at, start) in starts.iter().enumerate() {
        let mut others = Whole::default();
        starts[..at].iter().chain(&starts[at + 1..]).for_each(|other| other.position.give(&mut others));
        for (number, option) in start.options.iter().enumerate() {
            budget.check()?;
            let mut whole = others.clone();
            option.give(&mut whole);
            options.push(whole.into_sum());
            moves.push((at, number));
        }
    }
    let mut whole = Whole::default();
    starts.iter().for_each(|start| start.position.give(&mut whole));
    let piece = Piece { label: Literal::None, position: whole.into_sum(), options };
    let name = |_, option: usize| name(moves[option].0, moves[option].1);
    let question = Question { outcome_only: true, ..question.clone() };
    pruned::solve(Misere::boxed(game, budget), &[piece], &name, &question, budget)
}

/// All the regions of a position.
#[derive(Clone, Default)]
struct Whole {
    regions: Vec<Key>,
    star: bool,
}

impl Whole {
    /// Writes whether there is a star, then each region's length and words.
    fn pack(&mut self, key: &mut Vec<u64>) {
        self.regions.sort_unstable();
        key.clear();
        key.push(self.star.into());
        for region in &self.regions {
            key.push(region.len() as u64);
            key.extend_from_slice(region);
        }
    }

    fn into_sum(mut self) -> Sum {
        let mut key = Vec::new();
        self.pack(&mut key);
        Sum { parts: vec![Key::from_vec(key)], heap: 0 }
    }
}

/// The regions that [`Whole::pack`] wrote.
fn regions(key: &[u64]) -> impl Iterator<Item = &[u64]> + Clone {
    let mut rest = &key[1..];
    std::iter::from_fn(move || {
        let length = *rest.split_off_first()?;
        rest.split_off(..length as usize)
    })
}

impl Regions for Whole {
    fn unknown(&mut self, region: &[u64]) {
        if region == STAR { self.star ^= true } else { self.regions.push(Key::from_slice(region)) }
    }
}

struct Misere {
    game: Box<dyn Rules>,
    /// The options of the region that is moved in.
    listed: Options,
    whole: Whole,
    key: Vec<u64>,
}

impl Misere {
    fn boxed(game: Box<dyn Rules>, budget: &Budget) -> Box<dyn Rules> {
        Box::new(Self { game, listed: Options::new(budget), whole: Whole::default(), key: Vec::new() })
    }
}

impl Rules for Misere {
    fn expand(&mut self, from: &[u64], mover: Side, options: &mut Options, budget: &Budget) -> Flow {
        let (all, mut previous) = ((from[0] == 1).then_some(STAR).into_iter().chain(regions(from)), None);
        for (moved, region) in all.clone().enumerate().filter(|&(_, region)| previous.replace(region) != Some(region)) {
            self.listed.clear();
            self.game.expand(region, mover, &mut self.listed, budget)?;
            for choice in self.listed.iter() {
                let Target::Parts(parts) = choice.to else { unreachable!("play ends only for want of a move") };
                let others = all.clone().enumerate().filter(|&(at, _)| at != moved).map(|(_, other)| other);
                self.whole.regions.clear();
                self.whole.star = false;
                parts.chain(others).for_each(|part| self.whole.unknown(part));
                self.whole.pack(&mut self.key);
                options.push_keys(&[&self.key])?;
            }
        }
        if previous.is_none() { options.push_keys::<Key>(&[]) } else { Ok(()) }
    }

    fn weight(&mut self, key: &[u64], budget: &Budget) -> Result<u32> {
        regions(key).map(|region| self.game.weight(region, budget)).sum()
    }

    fn is_finite(&self) -> bool {
        true
    }

    fn opener(&self) -> Option<Opener> {
        let open = self.game.opener()?;
        Some(Arc::new(move |budget| Ok(Self::boxed(open(budget)?, budget))))
    }
}
