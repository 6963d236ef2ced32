//! Misère play of a game of regions.
//!
//! Regions don't add by XOR, so a key holds them all, in order. A position without moves gets one more, to
//! nothing, which makes the positions of value 0 exactly the misère losses.

use std::ops::ControlFlow;

use grundy_core::pruned::{self, Piece, Sum};
use grundy_core::{Budget, Flow, Key, Literal, Question, Result, Rules, Solution, WinningMove};

use super::regions::{Receiver, Regions, STAR, Start};

/// Solves the sum of `starts`, as [`super::regions::solve`] does.
pub fn solve(
    mut game: Box<dyn Rules>,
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
    game.play_misere();
    pruned::solve(game, &[piece], &name, &question, budget)
}

/// All the regions of a position.
#[derive(Clone, Default)]
struct Whole(Vec<Key>);

impl Regions for Whole {
    fn unknown(&mut self, region: &[u64]) {
        self.0.push(Key::from_slice(region));
    }
}

impl Whole {
    fn into_sum(mut self) -> Sum {
        let mut key = Vec::new();
        self.pack(&mut key);
        Sum { parts: vec![Key::from_vec(key)], heap: 0 }
    }

    /// Writes whether a star is left, as two of them cancel, and then each other region's length and words.
    fn pack(&mut self, key: &mut Vec<u64>) {
        self.0.sort_unstable();
        let stars = self.0.partition_point(|region| **region == *STAR);
        key.clear();
        key.push(stars as u64 % 2);
        for region in &self.0[stars..] {
            key.push(region.len() as u64);
            key.extend_from_slice(region);
        }
    }
}

/// The regions other than a star that [`Whole::pack`] wrote.
pub fn regions(key: &[u64]) -> impl Iterator<Item = &[u64]> + Clone {
    let mut rest = &key[1..];
    std::iter::from_fn(move || {
        let length = *rest.split_off_first()?;
        rest.split_off(..length as usize)
    })
}

/// Gives `out` the options of a whole position, where `list` gives those of one region.
pub fn join<R: Receiver>(from: &[u64], out: &mut R, mut list: impl FnMut(&[u64], &mut Joiner<R>) -> Flow) -> Flow {
    let all = Vec::from_iter((from[0] == 1).then_some(STAR).into_iter().chain(regions(from)));
    if all.is_empty() {
        let _ = out.finish();
    }
    let (whole, key) = Default::default();
    let mut joiner = Joiner { all: &all, moved: 0, whole, key, out, has_enough: false };
    for moved in (0..all.len()).filter(|&at| at == 0 || all[at] != all[at - 1]) {
        joiner.moved = moved;
        match all[moved] {
            _ if joiner.has_enough => break,
            STAR => joiner.has_enough = joiner.finish().is_break(),
            region => list(region, &mut joiner)?,
        }
    }
    Ok(())
}

/// Joins each option of one region to the rest of the position.
pub struct Joiner<'a, R> {
    all: &'a [&'a [u64]],
    moved: usize,
    whole: Whole,
    key: Vec<u64>,
    out: &'a mut R,
    has_enough: bool,
}

impl<R> Regions for Joiner<'_, R> {
    fn unknown(&mut self, region: &[u64]) {
        self.whole.unknown(region);
    }
}

impl<R: Receiver> Receiver for Joiner<'_, R> {
    fn finish(&mut self) -> ControlFlow<()> {
        self.all[..self.moved].iter().chain(&self.all[self.moved + 1..]).for_each(|other| self.whole.unknown(other));
        self.whole.pack(&mut self.key);
        self.whole.0.clear();
        self.out.unknown(&self.key);
        let flow = self.out.finish();
        self.has_enough = flow.is_break();
        flow
    }
}
