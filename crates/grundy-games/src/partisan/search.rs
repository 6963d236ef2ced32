//! Values positions that fall apart, and lists their options with the values that they lead to.

use std::hash::Hash;

use grundy_core::{Budget, Error, ErrorKind, Result, Ruleset, Side, for_each_option};
use grundy_partisan::{Evaluator, Form, Forms, Part, Sums, Term};

/// How the positions of a game fall apart into independent parts. Each is a few machine words, as is each option.
pub(super) trait Divisible: Ruleset<Position: Copy + Eq + Hash> {
    /// What parts of equal or opposite value have in common.
    type Class: Clone + Eq + Hash;
    /// Room to work in.
    type Scratch: Default;

    /// Visits the independent parts, but for any that it sees to be integers. Returns the sum of those.
    fn split(&self, position: Self::Position, visit: impl FnMut(Self::Position)) -> i64;

    /// The part's class, and whether its value is the negative of that class's.
    fn classify(&self, part: Self::Position, scratch: &mut Self::Scratch) -> (Self::Class, bool);

    /// How many moves in a row `mover` has at best, if that is cheap to see and the opponent can never move.
    fn free_moves(&self, _part: Self::Position, _mover: Side) -> Option<u32> {
        None
    }
}

/// A game with the values found so far.
pub(super) struct Search<'a, G: Divisible> {
    game: &'a G,
    scratch: G::Scratch,
    evaluator: Evaluator<G::Position, G::Class>,
    budget: &'a Budget,
}

impl<'a, G: Divisible> Search<'a, G> {
    pub fn new(game: &'a G, budget: &'a Budget) -> Self {
        budget.begin_stage("positions", None);
        Self { game, scratch: G::Scratch::default(), evaluator: Evaluator::new(budget), budget }
    }

    fn value(&mut self, position: G::Position, forms: &mut Forms) -> Result<Form> {
        let (Self { game, scratch, evaluator, budget }, mut parts) = (self, Vec::new());
        let mut classified = |position| {
            let (class, negated) = game.classify(position, scratch);
            Part { position, class, negated }
        };
        let integer = forms.integer(game.split(position, |part| parts.push(classified(part))))?;
        let list = |&from: &G::Position, mover, sums: &mut Sums<_, _>, _: &mut Forms| {
            match game.free_moves(from, mover).map(i64::from) {
                Some(0) => {}
                Some(count) => sums.end_option(if mover == Side::Left { count - 1 } else { 1 - count }),
                None => for_each_option(*game, &from, mover, budget, |option| {
                    let integer = game.split(option[0], |part| sums.part(classified(part)));
                    sums.end_option(integer);
                    Ok(())
                })?,
            }
            Ok(true)
        };
        let value = evaluator.value(parts, list, forms, budget)?;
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
            let mut seen = hashbrown::HashSet::new();
            for_each_option(self.game, &position, side, self.budget, |option| {
                if seen.insert(option[0]) {
                    term.options.push((side, self.value(option[0], forms)?, name(side, option[0])));
                }
                Ok(())
            })?;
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
