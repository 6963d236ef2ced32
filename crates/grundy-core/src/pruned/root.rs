//! The starting sum: its value, one winning move, and the others if they are cheap or asked for.

use std::collections::BTreeMap;

use super::lister::Lister;
use super::search::{Patience, Search, Tuning};
use super::sink::cost;
use super::table::TRACKED;
use super::{Memory, Stop};
use crate::text::{counted, shortened};
use crate::{
    Budget, Error, ErrorKind, Evidence, Key, Literal, Outcome, Question, Result, Rules, Solution, WinningMove,
    nim_sum_lines,
};

/// Listing every winning move unasked may take as much work as the answer did, and this much more.
const LISTING_WORK: u64 = 40_000;

/// The list of winning moves is cut once their positions take this many characters, unless all are asked for.
const LISTING_TEXT: usize = 1 << 20;

/// Each value below a position's own takes a search, so from this one on the full mex is faster.
pub(crate) const LARGE_VALUE: u32 = 16;

/// Independent parts, and a Nim heap that stands for those whose value is known.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    /// The parts, as keys of the rules.
    pub parts: Vec<Key>,
    /// The size of the heap.
    pub heap: u32,
}

/// An independent piece of the starting position.
#[derive(Clone, Debug)]
pub struct Piece {
    /// What an explanation calls it.
    pub label: Literal,
    /// The piece itself, with one part at most.
    pub position: Sum,
    /// Its options, which are distinct moves.
    pub options: Vec<Sum>,
}

/// A move, as the index of its piece and of its option there.
type Move = (usize, usize);

/// Solves the sum of `pieces`; `name` reports a move given the indices of its piece and option.
///
/// It leaves [`Solution::parts`] to the caller, and gives `None` if the game needs the full search.
/// When a limit stops it, the error's notes say what had been established.
pub fn solve(
    mut rules: Box<dyn Rules>,
    pieces: &[Piece],
    name: &dyn Fn(usize, usize) -> WinningMove,
    question: &Question,
    budget: &Budget,
) -> Result<Option<Solution>> {
    let tuning = Tuning::new(budget);
    let memory = Memory::new(tuning.table_bytes, budget)?;
    solve_by(
        Search::new(Lister::new(&mut rules, budget), &memory, tuning, Patience::Unlimited, budget),
        pieces,
        name,
        question,
    )
}

pub(super) fn solve_by<'a>(
    search: Search<'a>,
    pieces: &'a [Piece],
    name: &dyn Fn(usize, usize) -> WinningMove,
    question: &Question,
) -> Result<Option<Solution>> {
    let mut root = Root::new(search, pieces)?;
    match root.decide(question.outcome_only).and_then(|()| root.list_moves(question.all_moves)) {
        Ok(complete) => Ok(Some(root.solution(complete, name, question))),
        Err(Stop::Unsuited | Stop::GivenUp) => Ok(None),
        Err(Stop::Failed(error)) if error.is_limit() => {
            Err(root.established(name, question).into_iter().fold(error, Error::with_note))
        }
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// What has been established about the starting sum.
struct Root<'a> {
    search: Search<'a>,
    pieces: &'a [Piece],
    /// The pieces that don't cancel in pairs, lightest first.
    live: Vec<usize>,
    values: Vec<Option<u32>>,
    /// The heaviest piece's value is at least this.
    floor: u32,
    mover_wins: Option<bool>,
    winning: Vec<Move>,
}

impl<'a> Root<'a> {
    fn new(mut search: Search<'a>, pieces: &'a [Piece]) -> Result<Self> {
        let key = |at: usize| pieces[at].position.parts.first();
        let mut live: Vec<usize> = (0..pieces.len()).collect();
        let weigh = |at: usize| key(at).map_or(Ok(0), |key| search.weight(key));
        let weights: Vec<u32> = (0..pieces.len()).map(weigh).collect::<Result<_>>()?;
        live.sort_by_key(|&at| (weights[at], key(at)));
        if search.is_finite() {
            cancel_pairs(&mut live, |&a, &b| key(a).is_some() && key(a) == key(b));
        }
        let values =
            pieces.iter().map(|piece| piece.position.parts.is_empty().then_some(piece.position.heap)).collect();
        Ok(Self { search, pieces, live, values, floor: 0, mover_wins: None, winning: Vec::new() })
    }

    /// Finds who wins, one winning move and, unless `outcome_only`, the value.
    fn decide(&mut self, outcome_only: bool) -> Result<(), Stop> {
        if let Some((&heaviest, others)) = self.live.clone().split_last() {
            let rest = others.iter().try_fold(0, |rest, &at| self.value(at).map(|value| rest ^ value))?;
            if outcome_only {
                if self.equals(&self.pieces[heaviest].position, rest)? {
                    self.values[heaviest] = Some(rest);
                } else {
                    self.mover_wins = Some(true);
                    self.find_move(heaviest, rest)?;
                }
            } else {
                self.climb(heaviest, rest)?;
            }
        }
        if self.winning.is_empty() {
            let total = self.total()?;
            self.mover_wins = Some(total != 0);
            let lowered = |&at: &usize| Some((at, self.values[at].filter(|value| value ^ total < *value)? ^ total));
            if let Some((at, target)) = self.live.iter().find_map(lowered) {
                self.find_move(at, target)?;
            }
        }
        Ok(())
    }

    /// Values the heaviest piece by ruling out one value after another. The other pieces add up to `rest`,
    /// so passing that value settles the outcome, long before the value is known.
    fn climb(&mut self, heaviest: usize, rest: u32) -> Result<(), Stop> {
        while self.values[heaviest].is_none() && self.floor < TRACKED {
            if self.floor >= LARGE_VALUE && self.search.patience == Patience::WhilePruning {
                return Err(Stop::GivenUp);
            }
            if self.equals(&self.pieces[heaviest].position, self.floor)? {
                self.values[heaviest] = Some(self.floor);
                break;
            }
            self.floor += 1;
            if self.floor - 1 == rest {
                self.mover_wins = Some(true);
                self.find_move(heaviest, rest)?;
            }
        }
        self.value(heaviest).map(drop)
    }

    /// Records the first move that gives a piece the value `target`, if any does. The order is fixed, so
    /// that threads don't change the move, and is the one the search began with, so that it costs little.
    fn find_move(&mut self, at: usize, target: u32) -> Result<(), Stop> {
        let options = &self.pieces[at].options;
        let mut order = Vec::new();
        for (option, sum) in options.iter().enumerate() {
            let parts = self.unknown_parts(sum)?;
            let needed = (parts.len() == 1).then_some(target ^ sum.heap);
            order.push((parts.last().map(|&(weight, key)| (cost(weight, needed, 0), key)), option));
        }
        order.sort_unstable();
        for (_, option) in order {
            if self.equals(&options[option], target)? {
                self.winning.push((at, option));
                break;
            }
        }
        Ok(())
    }

    /// Finds the other winning moves if `all` are wanted or that is cheap. Returns whether it did.
    fn list_moves(&mut self, all: bool) -> Result<bool, Stop> {
        if self.mover_wins == Some(false) {
            return Ok(true);
        }
        // Once other threads have helped, what is cheap would differ from run to run.
        let work = self.search.tally().work;
        if !all && work > self.search.tuning.solo_work {
            return Ok(false);
        }
        self.search.patience = if all { Patience::Unlimited } else { Patience::Until(2 * work + LISTING_WORK) };
        match self.find_all_moves() {
            Ok(()) => Ok(true),
            Err(Stop::GivenUp) => Ok(false),
            Err(Stop::Failed(error)) if !all && error.is_limit() && error.kind() != ErrorKind::Work => Ok(false),
            Err(stop) => Err(stop),
        }
    }

    fn find_all_moves(&mut self) -> Result<(), Stop> {
        let (first, pieces) = (self.winning.first().copied(), self.pieces);
        let mut total = None;
        for (at, piece) in pieces.iter().enumerate() {
            // A lone piece must become 0, whatever its value is.
            let target = match total {
                _ if pieces.len() == 1 => 0,
                Some(total) => total ^ self.value(at)?,
                None => *total.insert(self.total()?) ^ self.value(at)?,
            };
            for (option, sum) in piece.options.iter().enumerate() {
                if first != Some((at, option)) && self.equals(sum, target)? {
                    self.winning.push((at, option));
                }
            }
        }
        self.winning.sort_unstable();
        Ok(())
    }

    fn value(&mut self, at: usize) -> Result<u32, Stop> {
        if let Some(value) = self.values[at] {
            return Ok(value);
        }
        let position = &self.pieces[at].position;
        Ok(*self.values[at].insert(position.heap ^ self.search.value(&position.parts[0])?))
    }

    fn total(&mut self) -> Result<u32, Stop> {
        self.live.clone().into_iter().try_fold(0, |total, at| Ok(total ^ self.value(at)?))
    }

    fn known_total(&self) -> Option<u32> {
        self.live.iter().try_fold(0, |total, &at| Some(total ^ self.values[at]?))
    }

    /// The parts of a sum that don't cancel, with their weights, lightest first.
    fn unknown_parts<'s>(&mut self, sum: &'s Sum) -> Result<Vec<(u32, &'s Key)>> {
        let mut parts = sum.parts.iter().map(|key| Ok((self.search.weight(key)?, key))).collect::<Result<Vec<_>>>()?;
        parts.sort_unstable();
        if self.search.is_finite() {
            cancel_pairs(&mut parts, |a, b| a == b);
        }
        Ok(parts)
    }

    fn equals(&mut self, sum: &Sum, value: u32) -> Result<bool, Stop> {
        let parts = self.unknown_parts(sum)?;
        let Some(((_, heaviest), others)) = parts.split_last() else { return Ok(sum.heap == value) };
        let mut needed = value ^ sum.heap;
        for (_, part) in others {
            needed ^= self.search.value(part)?;
        }
        self.search.equals(heaviest, needed)
    }

    fn solution(&self, complete: bool, name: &dyn Fn(usize, usize) -> WinningMove, question: &Question) -> Solution {
        let mut solution = Solution::new(Outcome::for_mover(self.mover_wins == Some(true)), Evidence::Searched);
        solution.grundy = self.known_total().filter(|_| !question.outcome_only).map(Into::into);
        let mut text = 0;
        let named = self.winning.iter().map(|&(at, option)| name(at, option)).take_while(|found| {
            let written = text;
            text += found.to.to_string().len();
            question.all_moves || written < LISTING_TEXT
        });
        let moves: Vec<_> = named.take(question.move_limit()).collect();
        let all = complete && moves.len() == self.winning.len();
        solution.set_moves(moves, all, usize::MAX);
        solution.winning_move_count = complete.then_some(self.winning.len() as u64);
        if question.explain && solution.grundy.is_some() {
            solution.explanation = self.explanation();
        } else if question.explain {
            solution.explanation.push("The search left each position at the first winning move that it found.".into());
        }
        solution
    }

    fn explanation(&self) -> Vec<String> {
        let values: BTreeMap<_, _> = self.live.iter().filter_map(|&at| Some((at, self.values[at]?))).collect();
        let values: Vec<_> = values.iter().map(|(&at, &value)| (self.pieces[at].label.clone(), value.into())).collect();
        let mut lines = if values.is_empty() { Vec::new() } else { nim_sum_lines(&values) };
        let pairs = (self.pieces.len() - self.live.len()) / 2;
        if pairs > 0 {
            let pairs = counted(pairs, "pair");
            lines.push(format!("Left out: {pairs} of equal parts. A move in one is answered by the same in its twin."));
        }
        lines.push("A part has value n when no option has value n and each smaller value is some option's.".into());
        lines.push("The search stopped at the first option that settled each such question.".into());
        lines
    }

    /// Notes on what is certain so far.
    fn established(&self, name: &dyn Fn(usize, usize) -> WinningMove, question: &Question) -> Vec<String> {
        let mut notes = vec![match self.mover_wins {
            Some(true) => "established: the first player wins".to_owned(),
            _ => format!("who wins is not established after {}", counted(self.search.tally().expanded, "position")),
        }];
        if let Some(&(at, option)) = self.winning.first() {
            let found = name(at, option);
            let words = found.description.unwrap_or_else(|| format!("to {}", shortened(found.to, 200)));
            let place = if question.inputs.len() > 1 || found.part > 0 {
                format!(" in part {}", found.part)
            } else {
                String::new()
            };
            notes.push(format!("established: a winning move{place}: {words}"));
        }
        match self.known_total() {
            _ if question.outcome_only => {}
            Some(total) => notes.push(format!("established: the Grundy value is {total}")),
            None if self.live.len() == 1 && self.floor > 0 => {
                notes.push(format!("established: the Grundy value is at least {}", self.floor));
            }
            None => {
                let valued = self.live.iter().filter_map(|&at| Some((&self.pieces[at].label, self.values[at]?)));
                let note = |(label, value)| format!("established: {} has Grundy value {value}", shortened(label, 60));
                notes.extend(valued.rev().take(5).map(note));
            }
        }
        notes
    }
}

/// Removes neighbours that are the `same`, two at a time.
fn cancel_pairs<T: Copy>(items: &mut Vec<T>, same: impl Fn(&T, &T) -> bool) {
    for item in std::mem::take(items) {
        if items.pop_if(|last| same(last, &item)).is_none() {
            items.push(item);
        }
    }
}
