//! Games written in Rust.

use std::sync::Arc;

use super::{Features, Opener, Options, Position, Rules, record};
use crate::key::{self, Reader};
use crate::text::shortened;
use crate::{Budget, Error, Flow, Key, Literal, Parameter, Result, Shape, Side};

/// A game written in Rust. It only lists options, and gets every search, pattern and picture for that.
pub trait Ruleset: Send + Sync + 'static {
    /// What the players move in. It is also the input of every question.
    type Position: Position;

    /// Whether Left and Right have different moves.
    const PARTISAN: bool = false;

    /// Whether moves earn points, through [`Moves::scoring`].
    const SCORING: bool = false;

    /// Lists the options of `from`. An impartial game ignores `mover`.
    ///
    /// Pass on the errors of `moves` with `?`: they are how a budget stops a long list.
    fn options(&self, from: &Self::Position, mover: Side, moves: &mut Moves<Self::Position>) -> Flow;

    /// The names and shapes of the input, for tables and formulas. By default it is one integer, `n`.
    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("n", Shape::Int)]
    }

    /// Whether an input makes sense. Tables, guesses, checks and counts skip the others.
    fn valid(&self, _input: &Self::Position) -> bool {
        true
    }

    /// The representative of the positions that equal `position` by symmetry. Give one for every position, or for none.
    fn canonical(&self, _position: &Self::Position) -> Option<Self::Position> {
        None
    }

    /// A guess at how hard a position is to solve, such as its number of moves. Easy options are tried first.
    fn difficulty(&self, _position: &Self::Position) -> Option<u32> {
        None
    }
}

/// Takes the options that a [`Ruleset`] lists.
pub struct Moves<'a, P> {
    taker: Taker<'a, P>,
    budget: &'a Budget,
}

enum Taker<'a, P> {
    Packed(&'a mut Options),
    /// Is shown the parts of each option.
    Typed(&'a mut dyn FnMut(&[P]) -> Flow),
}

impl<P: Position> Moves<'_, P> {
    /// A move to one position.
    #[inline]
    pub fn to(&mut self, position: P) -> Flow {
        self.to_sum(&[position])
    }

    /// A move to a sum of independent parts, any number of them.
    #[inline]
    pub fn to_sum(&mut self, parts: &[P]) -> Flow {
        self.budget.check()?;
        let options = match &mut self.taker {
            Taker::Packed(options) => options,
            Taker::Typed(visit) => return visit(parts),
        };
        let Some((last, others)) = parts.split_last() else { return options.push_bare(record::NOTHING) };
        others.iter().try_for_each(|part| options.push_part(false, |key| part.write(key)))?;
        options.push(|key| last.write(key))
    }

    /// A move that earns the mover `points` and leads to the sum of `parts`.
    pub fn scoring(&mut self, points: i128, parts: &[P]) -> Flow {
        self.packed()?.push_points(points);
        self.to_sum(parts)
    }

    /// A move that wins the whole game at once.
    pub fn win(&mut self) -> Flow {
        self.packed()?.push_bare(record::WIN)
    }

    /// A move that draws the whole game at once.
    pub fn draw(&mut self) -> Flow {
        self.packed()?.push_bare(record::DRAW)
    }

    fn packed(&mut self) -> Result<&mut Options> {
        match &mut self.taker {
            Taker::Packed(options) => Ok(options),
            Taker::Typed(_) => Err(Error::input("this solver takes no move that scores, wins or draws")),
        }
    }
}

/// Visits the parts of each option of `from`, without packing them. A move that is no plain sum is an error.
#[inline]
pub fn for_each_option<R: Ruleset>(
    ruleset: &R,
    from: &R::Position,
    mover: Side,
    budget: &Budget,
    mut visit: impl FnMut(&[R::Position]) -> Flow,
) -> Flow {
    ruleset.options(from, mover, &mut Moves { taker: Taker::Typed(&mut visit), budget })
}

/// Opens a Rust ruleset for the searches.
pub fn opener_of<R: Ruleset>(ruleset: R) -> Opener {
    Packed(Arc::new(ruleset)).into_opener()
}

struct Packed<R>(Arc<R>);

impl<R: Ruleset> Packed<R> {
    fn into_opener(self) -> Opener {
        Arc::new(move |_| Ok(Box::new(Self(self.0.clone()))))
    }

    fn position(input: &Literal) -> Result<R::Position> {
        R::Position::from_literal(input).ok_or_else(|| Self::misfit(input))
    }

    fn read(key: &[u64]) -> Result<R::Position> {
        R::Position::read(&mut Reader::new(key)).ok_or_else(|| Self::misfit(&key::unpack(key)))
    }

    fn misfit(literal: &Literal) -> Error {
        Error::input(format!("{} is not a {}", shortened(literal, 80), std::any::type_name::<R::Position>()))
    }
}

impl<R: Ruleset> Rules for Packed<R> {
    fn features(&self) -> Features {
        Features { partisan: R::PARTISAN, scoring: R::SCORING, misere: false }
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.0.parameters()
    }

    fn expand(&mut self, from: &[u64], mover: Side, options: &mut Options, budget: &Budget) -> Flow {
        self.0.options(&Self::read(from)?, mover, &mut Moves { taker: Taker::Packed(options), budget })
    }

    fn start(&mut self, input: &Literal, _: &Budget) -> Result<Vec<Key>> {
        Ok(vec![key::pack(&Self::position(input)?.to_literal())])
    }

    fn valid(&mut self, input: &Literal, _: &Budget) -> Result<bool> {
        Ok(self.0.valid(&Self::position(input)?))
    }

    fn canonical(&mut self, position: &[u64], _: &Budget) -> Result<Option<Key>> {
        Ok(self.0.canonical(&Self::read(position)?).map(|canonical| key::pack(&canonical.to_literal())))
    }

    fn difficulty(&mut self, position: &[u64], _: &Budget) -> Result<Option<u32>> {
        Ok(self.0.difficulty(&Self::read(position)?))
    }

    fn opener(&self) -> Option<Opener> {
        Some(Self(self.0.clone()).into_opener())
    }
}
