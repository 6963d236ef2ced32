//! Values packed positions, and lists their options with the values that they lead to.

use std::hash::Hash;

use grundy_core::{Budget, Error, ErrorKind, Result, Side};
use grundy_partisan::{Components, Evaluator, Form, Forms, Moves, Term};

/// A game whose positions are a few machine words, and fall apart into independent parts.
pub(super) trait Packed {
    type Position: Copy + Eq + Hash;
    /// What parts of equal or opposite value have in common.
    type Class: Clone + Eq + Hash;

    fn moves(&self, from: Self::Position, mover: Side, visit: impl FnMut(Self::Position));

    /// Visits the independent parts, but for any that it sees to be integers. Returns the sum of those.
    fn split(&self, position: Self::Position, visit: impl FnMut(Self::Position)) -> i64;

    /// The part's class, and whether its value is the negative of that class's.
    fn classify(&mut self, part: Self::Position) -> (Self::Class, bool);

    /// How many moves in a row `mover` has at best, if that is cheap to see and the opponent can never move.
    fn free_moves(&self, _part: Self::Position, _mover: Side) -> Option<u32> {
        None
    }
}

struct Splitting<G>(G);

impl<G: Packed> Components for Splitting<G> {
    type Part = G::Position;
    type Class = G::Class;

    #[inline]
    fn expand(
        &mut self,
        &from: &G::Position,
        mover: Side,
        moves: &mut Moves<G::Position>,
        _: &mut Forms,
    ) -> Result<bool> {
        match self.0.free_moves(from, mover).map(i64::from) {
            Some(0) => {}
            Some(count) => moves.end_option(if mover == Side::Left { count - 1 } else { 1 - count }),
            None => self.0.moves(from, mover, |option| {
                let integer = self.0.split(option, |part| moves.part(part));
                moves.end_option(integer);
            }),
        }
        Ok(true)
    }

    #[inline]
    fn classify(&mut self, &part: &G::Position) -> Result<(G::Class, bool)> {
        Ok(self.0.classify(part))
    }
}

/// A game with the values found so far.
pub(super) struct Search<'a, G: Packed> {
    game: Splitting<G>,
    evaluator: Evaluator<G::Position, G::Class>,
    budget: &'a Budget,
}

impl<'a, G: Packed> Search<'a, G> {
    pub fn new(game: G, budget: &'a Budget) -> Self {
        budget.begin_stage("positions", None);
        Self { game: Splitting(game), evaluator: Evaluator::new(budget), budget }
    }

    fn value(&mut self, position: G::Position, forms: &mut Forms) -> Result<Form> {
        let mut parts = Vec::new();
        let integer = forms.integer(self.game.0.split(position, |part| parts.push(part)))?;
        let value = self.evaluator.value(&mut self.game, parts, forms, self.budget)?;
        forms.sum(value.expect("play always ends"), integer)
    }

    /// The value of a position and of its distinct options. `name` turns an option into a move.
    pub fn term<M>(
        &mut self,
        position: G::Position,
        forms: &mut Forms,
        name: impl Fn(Side, G::Position) -> M,
    ) -> Result<Term<M>> {
        let mut term = Term { value: self.value(position, forms)?, options: Vec::new() };
        for side in [Side::Left, Side::Right] {
            let (mut options, mut seen) = (Vec::new(), hashbrown::HashSet::new());
            self.game.0.moves(position, side, |option| options.extend(seen.insert(option).then_some(option)));
            for option in options {
                term.options.push((side, self.value(option, forms)?, name(side, option)));
            }
        }
        Ok(term)
    }
}

/// The error for a part that doesn't fit its packed form.
pub(super) fn too_large(what: &str, size: usize, limit: usize, unit: &str) -> Error {
    Error::new(ErrorKind::Limit, format!("{what} has {size} {unit}, and the limit is {limit}"))
}

/// The places of the ones in `bits`, from the lowest.
pub(super) fn members(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
