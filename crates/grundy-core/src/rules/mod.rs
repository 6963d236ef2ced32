//! What the searches need from a game.

mod options;
mod position;
mod regularity;
mod ruleset;
mod schemas;

use std::sync::Arc;

pub use options::{Choice, Options, Parts, Target, record};
pub use position::Position;
pub use regularity::Regularity;
pub use ruleset::{Moves, Ruleset, for_each_option, opener_of};

use crate::pruned::{Sink, weigh};
use crate::{Budget, DenseTable, Flow, Key, Links, Literal, Parameter, Result, Side, Warning, key};

/// The conventions that a game is played under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// Left and Right have different moves.
    pub partisan: bool,
    /// A player with no option wins.
    pub misere: bool,
    /// Moves earn points, and the score decides the game.
    pub scoring: bool,
}

/// What [`Rules::start_quickly`] has made of an input.
pub enum Started<'a> {
    /// The input is its own position.
    Itself,
    /// It stands for the sum of these.
    Parts(Parts<'a>),
    /// [`Rules::start`] must be asked.
    Declined,
}

/// Makes a working copy of a game's rules, on whichever thread calls it.
pub type Opener = Arc<dyn Fn(&Budget) -> Result<Box<dyn Rules>> + Send + Sync>;

/// One thread's working copy of a game, over packed positions. Every search takes this form.
pub trait Rules {
    /// The conventions of play.
    fn features(&self) -> Features {
        Features::default()
    }

    /// The parameters of an input, if the game takes any.
    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    /// Appends the options of `from` for `mover`, in the rules' own order; repeats are allowed.
    /// An impartial game ignores `mover`. After an error, what was appended is unspecified.
    fn expand(&mut self, from: &[u64], mover: Side, options: &mut Options, budget: &Budget) -> Flow;

    /// The parts of the position that an input stands for. Inputs of the wrong shape are refused here.
    fn start(&mut self, input: &Literal, _budget: &Budget) -> Result<Vec<Key>> {
        Ok(vec![key::pack(input)])
    }

    /// Starts an input of integers by a faster method, if there is one.
    fn start_quickly(&mut self, _input: &[i64], _budget: &Budget) -> Result<Started<'_>> {
        Ok(Started::Declined)
    }

    /// The parts of a sum of inputs. Inputs that can't be played together are refused here.
    fn start_sum(&mut self, inputs: &[Literal], budget: &Budget) -> Result<Vec<Key>> {
        inputs.iter().try_fold(Vec::new(), |mut parts, input| {
            parts.extend(self.start(input, budget)?);
            Ok(parts)
        })
    }

    /// Says that the game is played misère, whatever its [features](Rules::features).
    fn play_misere(&mut self) {}

    /// What this copy, and those of its [opener](Rules::opener), have noticed about the rules so far.
    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }

    /// Whether [`Rules::start`] does more than check, complete and sort its input.
    fn has_start(&self) -> bool {
        false
    }

    /// Whether the input makes sense.
    fn valid(&mut self, _input: &Literal, _budget: &Budget) -> Result<bool> {
        Ok(true)
    }

    /// At most `limit` of the inputs of one size, or `None` if the game leaves that to its parameters.
    fn examples(&mut self, _size: u64, _limit: usize, _budget: &Budget) -> Result<Option<Vec<Literal>>> {
        Ok(None)
    }

    /// The representative of the positions that equal `position` by symmetry, if the game defines one.
    fn canonical(&mut self, _position: &[u64], _budget: &Budget) -> Result<Option<Key>> {
        Ok(None)
    }

    /// A guess at how hard a position is to solve, if the game makes one. It only orders the search.
    fn difficulty(&mut self, _position: &[u64], _budget: &Budget) -> Result<Option<u32>> {
        Ok(None)
    }

    /// That guess, or else one from the position's shape, in the finer unit of [`crate::pruned::MOVE_WEIGHT`].
    fn weight(&mut self, position: &[u64], budget: &Budget) -> Result<u32> {
        Ok(weigh(position, self.difficulty(position, budget)?))
    }

    /// Whether it is certain that all play ends, and only for want of a move.
    fn is_finite(&self) -> bool {
        false
    }

    /// Gives the pruned search the options of `from` by a faster method, which may stop once `sink` has enough,
    /// and may put Nim heaps in the place of parts. Returns whether there is such a method.
    fn feed(&mut self, _from: &[u64], _sink: &mut Sink, _budget: &Budget) -> Result<bool> {
        Ok(false)
    }

    /// Appends about `limit` true options of a position that may have too many to list, spread over
    /// the whole list where the rules allow it. Returns whether these are all of its options.
    fn sample(
        &mut self,
        from: &[u64],
        mover: Side,
        limit: usize,
        _seed: u64,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<bool> {
        options.take_first(limit, |options| self.expand(from, mover, options, budget))
    }

    /// Appends true options of a position that has too many to list, chosen as likely to lead to the sum `goal`.
    /// Returns whether a move to that sum is among them if there is any.
    fn options_towards(
        &mut self,
        _from: &[u64],
        _mover: Side,
        _goal: &[Literal],
        _options: &mut Options,
        _budget: &Budget,
    ) -> Result<bool> {
        Ok(false)
    }

    /// Appends a few options of a long position, from the turns of the rules' loops that have to do with `clues`:
    /// places, vertices and amounts, the most telling first. They are true options unless a turn that was skipped
    /// would have changed what a later one reads, which is for the caller to test.
    fn options_by_clues(
        &mut self,
        _from: &[u64],
        _mover: Side,
        _clues: &[i64],
        _options: &mut Options,
        _budget: &Budget,
    ) -> Flow {
        Ok(())
    }

    /// Does a batch of work on `table` by a faster method: if it has a path, steps of that descent, and otherwise
    /// further cells of its sweep. It may stop at any cell, and must stop at one that it can't fold from the cells of
    /// the table. If it has done nothing, the search does one cell through [`Rules::expand`], and calls again.
    fn fill(&mut self, _table: &mut DenseTable, _budget: &Budget) -> Flow {
        Ok(())
    }

    /// Appends the moves of further cells by a faster method, within the capacity of the list. It stops as `fill` does.
    fn link(&mut self, _links: &mut Links, _budget: &Budget) -> Flow {
        Ok(())
    }

    /// A guarantee that all large heaps have the same moves, for a game whose input and position are one heap.
    fn regularity(&mut self, _budget: &Budget) -> Option<Regularity> {
        None
    }

    /// A way to make more working copies, for other threads.
    fn opener(&self) -> Option<Opener> {
        None
    }
}
