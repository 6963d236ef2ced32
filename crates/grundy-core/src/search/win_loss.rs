//! Who wins, by a depth-first search that stops at the first winning move.

use super::fate::Fate;
use super::sums::{Sums, first_part, index};
use super::table::KeyTable;
use super::undeclared_points;
use super::walker::{Step, Walker, check_depth, diagnose};
use crate::{Budget, Key, Options, Side, record};

const ABANDONED: u32 = 1;
const ON_PATH: u32 = 2;

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Decided(Fate),
    /// A position came up twice in one line; only retrograde analysis can go on.
    Repeats,
    /// A move made a sum, and the caller asked to hear of that.
    Splits,
}

struct Frame {
    /// The record of the state itself, among its parent's options.
    record: usize,
    start: usize,
    /// The first option that hasn't been weighed.
    cursor: usize,
    mover: Side,
    best: Option<Fate>,
}

/// The states decided so far, for each mover.
pub struct WinLoss {
    misere: bool,
    tables: [KeyTable; 2],
    stack: Options,
    frames: Vec<Frame>,
}

impl WinLoss {
    pub fn new(misere: bool, budget: &Budget) -> Self {
        let tables = [KeyTable::new(budget), KeyTable::new(budget)];
        Self { misere, tables, stack: Options::new(budget), frames: Vec::new() }
    }

    /// Decides a state. What was found stays known after a halt.
    pub fn search(
        &mut self,
        (walker, sums): (&mut Walker, &mut Sums),
        state: &[u64],
        mover: Side,
        stop_at_sums: bool,
    ) -> Step<Finding> {
        if let Some(fate) = Fate::from_entry(self.tables[index(mover)].get(state)) {
            return Ok(Finding::Decided(fate));
        }
        self.stack.push_keys(&[state])?;
        let result = self.run(walker, sums, mover, stop_at_sums).map_err(|halt| match self.frames.last() {
            Some(top) => diagnose(halt, first_part(state), first_part(self.key_at(top.record)), self.frames.len() - 1),
            None => halt,
        });
        while !self.frames.is_empty() {
            self.close(ABANDONED);
        }
        self.stack.clear();
        result
    }

    fn run(&mut self, walker: &mut Walker, sums: &mut Sums, mover: Side, stop_at_sums: bool) -> Step<Finding> {
        let mut next = Some((0, mover));
        loop {
            if let Some((record, mover)) = next.take()
                && self.enter(walker, sums, record, mover)?
                && stop_at_sums
            {
                return Ok(Finding::Splits);
            }
            let frame = self.frames.last_mut().expect("a frame is open");
            let (words, opponent) = (self.stack.words(), sums.after(frame.mover));
            let option = record::split(&words[frame.cursor..]).filter(|_| !matches!(frame.best, Some(Fate::Wins(_))));
            let Some((tag, key, rest)) = option else {
                let fate = frame.best.unwrap_or(Fate::stuck(self.misere));
                self.close(fate.entry());
                if self.frames.is_empty() {
                    return Ok(Finding::Decided(fate));
                }
                continue;
            };
            let entry = if tag == record::DRAW { Fate::Draws.entry() } else { self.tables[index(opponent)].get(key) };
            match Fate::from_entry(entry) {
                Some(fate) => {
                    frame.best = frame.best.max(Some(fate.before()));
                    frame.cursor = words.len() - rest.len();
                }
                None if entry == ON_PATH => return Ok(Finding::Repeats),
                None => next = Some((frame.cursor, opponent)),
            }
        }
    }

    /// Opens a frame, already won if a win is at hand. Returns whether an option is a true sum.
    fn enter(&mut self, walker: &mut Walker, sums: &mut Sums, record: usize, mover: Side) -> Step<bool> {
        check_depth(self.frames.len())?;
        let (state, start) = (Key::from_slice(self.key_at(record)), self.stack.words().len());
        self.tables[index(mover)].insert(&state, ON_PATH, &walker.budget)?;
        self.frames.push(Frame { record, start, cursor: start, mover, best: None });
        let splits = sums.expand(walker, &state, mover, &mut self.stack)?;
        let (mut rest, table) = (&self.stack.words()[start..], &self.tables[index(sums.after(mover))]);
        while let Some((tag, key, after)) = record::split(rest) {
            let fate = match tag {
                record::WIN => Some(Fate::Wins(1)),
                record::POINTS => return Err(undeclared_points().into()),
                record::DRAW => None,
                _ => Fate::from_entry(table.get(key)).map(Fate::before),
            };
            if matches!(fate, Some(Fate::Wins(_))) {
                self.frames.last_mut().expect("a frame is open").best = fate;
                break;
            }
            rest = after;
        }
        Ok(splits)
    }

    fn key_at(&self, record: usize) -> &[u64] {
        record::split(&self.stack.words()[record..]).expect("frames point at records").1
    }

    fn close(&mut self, entry: u32) {
        let frame = self.frames.pop().expect("a frame is open");
        let (_, state, _) = record::split(&self.stack.words()[frame.record..]).expect("frames point at records");
        self.tables[index(frame.mover)].replace(state, entry);
        self.stack.words_mut().truncate(frame.start);
    }
}
