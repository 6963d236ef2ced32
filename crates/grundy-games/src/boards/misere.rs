//! Misère play of a [`Splitting`] game.
//!
//! Regions don't add by XOR, so a key holds them all, in order. A position without moves counts as a Nim
//! heap of 1, which makes the positions of value 0 exactly the misère losses.

use std::ops::ControlFlow;

use grundy_core::pruned::{self, Game, GameOpener, Piece, Sink, Stop, Sum};
use grundy_core::{Budget, Key, Literal, Question, Result, Solution, WinningMove};

use super::regions::{Receiver, Regions, Splitting, Start};

/// Solves the sum of `starts`, as [`super::regions::solve`] does.
pub fn solve<G: Splitting>(
    game: G,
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
    pruned::solve(&mut Misere::new(game), &[piece], &name, &question, budget)
}

/// All the regions of a position.
#[derive(Clone, Default)]
struct Whole {
    regions: Vec<Key>,
    star: bool,
}

impl Whole {
    /// Writes whether there is a star, then each region's length and words. If there are no regions,
    /// it returns the value instead.
    fn pack(&mut self, key: &mut Vec<u64>) -> Option<u32> {
        self.regions.sort_unstable();
        key.clear();
        key.push(self.star.into());
        for region in &self.regions {
            key.push(region.len() as u64);
            key.extend_from_slice(region);
        }
        self.regions.is_empty().then_some((!self.star).into())
    }

    fn into_sum(mut self) -> Sum {
        let mut key = Vec::new();
        match self.pack(&mut key) {
            Some(heap) => Sum { parts: Vec::new(), heap },
            None => Sum { parts: vec![Key::from_vec(key)], heap: 0 },
        }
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
        self.regions.push(Key::from_slice(region));
    }

    fn lost(&mut self, region: &[u64]) {
        self.unknown(region);
    }

    fn star(&mut self) {
        self.star ^= true;
    }
}

struct Misere<G> {
    game: G,
    whole: Whole,
    key: Vec<u64>,
}

impl<G> Misere<G> {
    fn new(game: G) -> Self {
        Self { game, whole: Whole::default(), key: Vec::new() }
    }
}

impl<G: Splitting> Game for Misere<G> {
    fn is_finite(&self) -> bool {
        true
    }

    fn expand(&mut self, from: &[u64], sink: &mut Sink, budget: &Budget) -> Result<(), Stop> {
        let (whole, key) = (&mut self.whole, &mut self.key);
        let mut joiner = Joiner { from, moved: None, whole, key, sink, flow: ControlFlow::Continue(()) };
        if from[0] == 1 {
            joiner.star();
            let _ = joiner.finish();
        }
        let mut previous = None;
        for (at, region) in regions(from).enumerate() {
            if joiner.flow.is_continue() && previous.replace(region) != Some(region) {
                joiner.moved = Some(at);
                self.game.options(region, &mut joiner, budget)?;
            }
        }
        Ok(())
    }

    fn weight(&mut self, key: &[u64], _: &Budget) -> Result<u32> {
        Ok(regions(key).map(|region| self.game.weight(region)).sum())
    }

    fn opener(&self) -> Option<GameOpener> {
        let game = self.game.clone();
        Some(Box::new(move |_| Ok(Box::new(Self::new(game.clone())))))
    }
}

/// Joins each option of one region to the rest of the position.
struct Joiner<'a, 's> {
    from: &'a [u64],
    moved: Option<usize>,
    whole: &'a mut Whole,
    key: &'a mut Vec<u64>,
    sink: &'a mut Sink<'s>,
    flow: ControlFlow<()>,
}

impl Regions for Joiner<'_, '_> {
    fn unknown(&mut self, region: &[u64]) {
        self.whole.unknown(region);
    }

    fn lost(&mut self, region: &[u64]) {
        self.whole.lost(region);
    }

    fn star(&mut self) {
        self.whole.star();
    }
}

impl Receiver for Joiner<'_, '_> {
    fn finish(&mut self) -> ControlFlow<()> {
        let others = regions(self.from).enumerate().filter(|&(at, _)| Some(at) != self.moved);
        others.for_each(|(_, region)| self.whole.unknown(region));
        self.whole.star ^= self.from[0] == 1;
        match self.whole.pack(self.key) {
            Some(value) => self.sink.heap(value),
            None => self.sink.part(self.key),
        }
        self.whole.regions.clear();
        self.whole.star = false;
        self.flow = self.sink.finish();
        self.flow
    }
}
