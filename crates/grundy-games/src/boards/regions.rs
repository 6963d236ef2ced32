//! Games whose positions fall apart into regions, and their pruned search.
//!
//! Such a game is a finite [`Rules`] over keys of its own, which stand for connected regions. Once it is told to
//! play misère, they stand for whole positions.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::pruned::{self, Piece, Sink, Sum};
use grundy_core::{Budget, Flow, Key, Literal, Opener, Options, Question, Result, Rules, Solution};
use grundy_core::{WinningMove, Work, record};

use super::misere;

/// What it costs to cut the options of one position into regions, beyond what the search charges for them.
const SPLITTING: Work = Work(2000);

/// The key of any region in which every move is the last.
pub const STAR: &[u64] = &[];

/// Takes the regions that make up a position.
pub trait Regions {
    /// A region about which nothing is known.
    fn unknown(&mut self, region: &[u64]);

    /// A region that the second player is known to win in normal play.
    fn lost(&mut self, region: &[u64]) {
        self.unknown(region);
    }

    /// A region in which any move is the last.
    fn star(&mut self) {
        self.unknown(STAR);
    }
}

/// Takes one position after another.
pub trait Receiver: Regions {
    /// Ends a position. `Break` says that no more are needed.
    fn finish(&mut self) -> ControlFlow<()>;
}

/// The regions of one position.
#[derive(Clone, Default)]
pub struct Listed {
    unknown: Vec<Key>,
    lost: Vec<Key>,
    /// Two stars cancel, in misère play too.
    star: bool,
}

impl Regions for Listed {
    fn unknown(&mut self, region: &[u64]) {
        self.unknown.push(Key::from_slice(region));
    }

    fn lost(&mut self, region: &[u64]) {
        self.lost.push(Key::from_slice(region));
    }

    fn star(&mut self) {
        self.star ^= true;
    }
}

impl Listed {
    /// Passes the regions on.
    pub fn give(&self, out: &mut impl Regions) {
        self.unknown.iter().for_each(|region| out.unknown(region));
        self.lost.iter().for_each(|region| out.lost(region));
        if self.star {
            out.star();
        }
    }

    fn into_sum(self) -> Sum {
        Sum { parts: self.unknown, heap: self.star.into() }
    }
}

/// One connected region of the starting position.
pub struct Start {
    /// What an explanation calls it.
    pub label: Literal,
    pub position: Listed,
    /// Its options, which lead to distinct positions.
    pub options: Vec<Listed>,
}

/// Solves the sum of `starts`; `name` reports a move, given the indices of its region and option.
pub fn solve(
    game: Box<dyn Rules>,
    starts: Vec<Start>,
    name: &dyn Fn(usize, usize) -> WinningMove,
    question: &Question,
    budget: &Budget,
) -> Result<Option<Solution>> {
    if question.misere {
        return misere::solve(game, &starts, name, question, budget);
    }
    let piece = |Start { label, position, options }| Piece {
        label,
        position: position.into_sum(),
        options: options.into_iter().map(Listed::into_sum).collect(),
    };
    let pieces: Vec<Piece> = starts.into_iter().map(piece).collect();
    let mut solution = pruned::solve(game, &pieces, name, question, budget)?;
    if let Some(solution) = solution.as_mut().filter(|solution| question.explain && solution.grundy.is_some()) {
        solution.explanation.insert(0, "The parts below are the connected regions of the inputs.".into());
    }
    Ok(solution)
}

/// Opens copies of a game.
pub fn copies(game: &(impl Rules + Clone + Send + Sync + 'static)) -> Option<Opener> {
    let game = game.clone();
    Some(Arc::new(move |_| Ok(Box::new(game.clone()))))
}

/// Charges for feeding the options of one region to the search.
#[inline]
pub fn charge(budget: &Budget) -> Flow {
    // Threads would contend for the count, and under an allowance there is only one.
    if budget.is_metered() { budget.spend(SPLITTING) } else { Ok(()) }
}

/// Writes the options of a region as they are, with none of the values that the game knows.
pub struct Writer<'a> {
    options: &'a mut Options,
    /// Where the latest part of the option in hand begins.
    latest: Option<usize>,
}

impl<'a> Writer<'a> {
    /// Appends the options that `list` gives for `region`.
    pub fn append(region: &[u64], options: &'a mut Options, list: impl FnOnce(&mut Self) -> Flow) -> Flow {
        if region == STAR {
            return options.push_bare(record::NOTHING);
        }
        let mut writer = Self { options, latest: None };
        list(&mut writer).and_then(|()| writer.options.check_room())
    }
}

impl Regions for Writer<'_> {
    #[inline]
    fn unknown(&mut self, region: &[u64]) {
        let words = self.options.words_mut();
        self.latest = Some(words.len());
        words.push((region.len() as u64) << record::SHIFT | record::PART);
        words.extend_from_slice(region);
    }
}

impl Receiver for Writer<'_> {
    #[inline]
    fn finish(&mut self) -> ControlFlow<()> {
        let words = self.options.words_mut();
        match self.latest.take() {
            Some(header) => words[header] ^= record::PART ^ record::LAST_PART,
            None => words.push(record::NOTHING),
        }
        if self.options.check_room().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Regions for Sink<'_> {
    #[inline(always)]
    fn unknown(&mut self, region: &[u64]) {
        self.part(region);
    }

    #[inline]
    fn lost(&mut self, _: &[u64]) {}

    #[inline]
    fn star(&mut self) {
        self.heap(1);
    }
}

impl Receiver for Sink<'_> {
    #[inline]
    fn finish(&mut self) -> ControlFlow<()> {
        Sink::finish(self)
    }
}
