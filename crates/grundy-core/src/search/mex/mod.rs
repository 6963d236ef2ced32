//! Grundy values by mex: a depth-first search on an explicit stack, over a dense and a hashed table.

mod pair;

use super::exchange::Exchange;
use super::table::{ABSENT, KeyTable};
use super::walker::{Halt, Step, Walker, check_depth, diagnose};
use crate::{Budget, Choice, DenseTable, Entry, Flow, Key, Options, Side, Target, record};

/// What a single part is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartValue {
    /// It equals a Nim heap of this size.
    Value(u32),
    /// The mover can end the game with `WIN`, so a move to it is left out of the mex.
    OffersWin,
    /// Play from it can repeat, draw or score, so it has no Grundy value.
    Undefined,
}

// Entries of the hashed table.
const ABANDONED: u32 = 1;
const ON_PATH: u32 = 2;
const UNDEFINED: u32 = 3;
const OFFERS_WIN: u32 = 4;
const ZERO: u32 = 5;

/// A position whose options are being valued. Offsets count words of the option stack.
#[derive(Clone, Copy)]
struct Frame {
    /// The record of the position itself, among its parent's options.
    record: usize,
    /// Where its options begin; they run to the end of the stack.
    start: usize,
    /// The first option that has no value yet.
    cursor: usize,
    /// Where the values of its options begin, in `Values::seen`.
    seen: usize,
}

/// What became of a frame's options.
enum Scan {
    Finished,
    /// The part at this record must be valued first.
    Needs(usize),
    Undefined,
}

/// All the Grundy values known so far.
pub struct Values {
    /// The largest value that the hashed search has found.
    pub largest: u32,
    pub has_met_cycle: bool,
    pub has_met_sum: bool,
    hashed: KeyTable,
    stack: Options,
    frames: Vec<Frame>,
    seen: Vec<u32>,
    marks: Vec<bool>,
    /// The link to another thread that searches the same part.
    exchange: Option<Exchange>,
    /// Whether this is that other thread's table.
    is_partner: bool,
}

impl Values {
    pub fn new(budget: &Budget) -> Self {
        let (hashed, stack) = (KeyTable::new(budget), Options::new(budget));
        Self {
            largest: 0,
            has_met_cycle: false,
            has_met_sum: false,
            hashed,
            stack,
            frames: Vec::new(),
            seen: Vec::new(),
            marks: Vec::new(),
            exchange: None,
            is_partner: false,
        }
    }

    #[inline(always)]
    fn entry(&self, dense: Option<&DenseTable>, key: &[u64]) -> u32 {
        if let Some(dense) = dense
            && let Some(cell) = dense.region().cell_of(key)
        {
            match dense.entry(cell) {
                Entry::Value(value) => return value as u32 + ZERO,
                Entry::OffersWin => return OFFERS_WIN,
                Entry::Unknown | Entry::OnPath => {}
            }
        }
        self.hashed.get(key)
    }

    /// The worth of a part, if it has been found.
    #[inline]
    pub fn known(&self, dense: Option<&DenseTable>, key: &[u64]) -> Option<PartValue> {
        match self.entry(dense, key) {
            ABSENT | ABANDONED | ON_PATH => None,
            UNDEFINED => Some(PartValue::Undefined),
            OFFERS_WIN => Some(PartValue::OffersWin),
            entry => Some(PartValue::Value(entry - ZERO)),
        }
    }

    /// Records a worth that was found in another way.
    pub fn remember(&mut self, key: &[u64], worth: PartValue, budget: &Budget) -> Flow {
        let entry = match worth {
            PartValue::Value(value) => value + ZERO,
            PartValue::OffersWin => OFFERS_WIN,
            PartValue::Undefined => UNDEFINED,
        };
        self.hashed.insert(key, entry, budget)
    }

    /// The worth of a part, searching all that can follow it. What was found stays known after a halt, and after a
    /// pause it goes on where it was.
    pub fn search(&mut self, walker: &mut Walker, dense: Option<&DenseTable>, key: &[u64]) -> Step<PartValue> {
        if let Some(worth) = self.known(dense, key) {
            return Ok(worth);
        }
        if self.frames.is_empty() || self.key_at(0) != key {
            self.abandon();
            self.stack.push_keys(&[key])?;
        }
        let result = self.run(walker, dense).map_err(|halt| match self.frames.last() {
            Some(frame) => diagnose(halt, key, self.key_at(frame.record), self.frames.len() - 1),
            None => halt,
        });
        if !result.as_ref().is_err_and(|halt| halt.is_pause()) {
            self.abandon();
        }
        result.map(|()| self.known(dense, key).expect("a finished search has valued its root"))
    }

    /// Drops an unfinished search.
    pub fn abandon(&mut self) {
        self.unwind(0, ABANDONED);
        self.stack.clear();
        self.stack.words_mut().shrink_to(1 << 16);
        self.frames.shrink_to(1 << 12);
    }

    fn run(&mut self, walker: &mut Walker, dense: Option<&DenseTable>) -> Step<()> {
        if self.frames.is_empty() {
            self.enter(walker, 0)?;
        }
        while let Some(&frame) = self.frames.last() {
            match self.scan(dense, frame.cursor) {
                Scan::Needs(record) => self.enter(walker, record)?,
                Scan::Undefined if self.is_partner => return Err(Halt::Capped),
                Scan::Undefined => self.give_up(walker)?,
                Scan::Finished => {
                    let value = self.mex_from(frame.seen);
                    self.largest = self.largest.max(value);
                    self.tell(frame.record, value + ZERO, &walker.budget)?;
                    self.unwind(self.frames.len() - 1, value + ZERO);
                }
            }
        }
        Ok(())
    }

    fn key_at(&self, record: usize) -> &[u64] {
        record::split(&self.stack.words()[record..]).expect("frames point at records").1
    }

    /// Lists the options of the part at `record`, in a new frame unless it offers `WIN`.
    fn enter(&mut self, walker: &mut Walker, record: usize) -> Step<()> {
        check_depth(self.frames.len())?;
        let (key, start) = (Key::from_slice(self.key_at(record)), self.stack.words().len());
        self.hashed.insert(&key, ON_PATH, &walker.budget)?;
        self.frames.push(Frame { record, start, cursor: start, seen: self.seen.len() });
        if let Err(halt) = walker.expand_canonical(&key, Side::Left, &mut self.stack) {
            if halt.is_pause() {
                self.unwind(self.frames.len() - 1, ABANDONED);
            }
            return Err(halt);
        }
        walker.report();
        if self.is_partner {
            self.reverse_options(start);
        }
        if self.hashed.prefetch_all(&self.stack.words()[start..]) {
            self.unwind(self.frames.len() - 1, OFFERS_WIN);
        }
        Ok(())
    }

    /// Values the top frame's options from `cursor` on, as far as their parts are known.
    fn scan(&mut self, dense: Option<&DenseTable>, cursor: usize) -> Scan {
        let words = self.stack.words();
        let (mut rest, mut option) = (&words[cursor..], cursor);
        let (mut total, mut skipped) = (0, false);
        let result = loop {
            let Some((tag, key, after)) = record::split(rest) else { break Scan::Finished };
            match tag {
                record::LAST_PART | record::PART if skipped => {}
                record::LAST_PART | record::PART => match self.entry(dense, key) {
                    entry @ ZERO.. => total ^= entry - ZERO,
                    OFFERS_WIN => skipped = true,
                    ABSENT | ABANDONED => break Scan::Needs(words.len() - rest.len()),
                    entry => {
                        self.has_met_cycle |= entry == ON_PATH;
                        break Scan::Undefined;
                    }
                },
                record::NOTHING => {}
                _ => break Scan::Undefined,
            }
            rest = after;
            if tag == record::PART {
                self.has_met_sum = true;
            } else {
                if !skipped {
                    self.seen.push(total);
                }
                (total, skipped, option) = (0, false, words.len() - rest.len());
            }
        };
        self.frames.last_mut().expect("a frame is open").cursor = option;
        result
    }

    /// The mex of the values seen from `first` on.
    fn mex_from(&mut self, first: usize) -> u32 {
        let seen = &self.seen[first..];
        let mut mex = seen.iter().fold(0_u64, |bits, &value| bits | 1 << value.min(63)).trailing_ones() as usize;
        if mex >= 63 {
            self.marks.clear();
            self.marks.resize(seen.len() + 2, false);
            for &value in seen {
                self.marks[(value as usize).min(seen.len() + 1)] = true;
            }
            mex = self.marks.iter().take_while(|&&marked| marked).count();
        }
        u32::try_from(mex).expect("a position has fewer than 2^32 distinct options")
    }

    /// Closes every frame from `depth` on, leaving `entry` for each one's position.
    fn unwind(&mut self, depth: usize, entry: u32) {
        let Some(&Frame { start, seen, .. }) = self.frames.get(depth) else { return };
        for frame in self.frames.drain(depth..) {
            let (_, key, _) = record::split(&self.stack.words()[frame.record..]).expect("frames point at records");
            self.hashed.replace(key, entry);
        }
        self.stack.words_mut().truncate(start);
        self.seen.truncate(seen);
    }

    /// The line being searched has no Grundy value. Neither has any position on it, unless the line
    /// runs through an option that is left out anyway because another of its parts offers `WIN`.
    fn give_up(&mut self, walker: &mut Walker) -> Step<()> {
        let mut options = Options::new(&walker.budget);
        for depth in 0..self.frames.len() {
            let choice = Choice::take(&mut &self.stack.words()[self.frames[depth].cursor..]);
            let Some(Choice { to: Target::Parts(parts), points: None }) = choice else { continue };
            let parts: Vec<Key> = parts.map(Key::from_slice).collect();
            for part in parts.iter().skip(1) {
                options.clear();
                walker.expand(part, Side::Left, &mut options)?;
                if offers_win(options.words()) {
                    self.unwind(depth + 1, ABANDONED);
                    self.skip_option();
                    return Ok(());
                }
            }
        }
        self.unwind(0, UNDEFINED);
        Ok(())
    }

    fn skip_option(&mut self) {
        let frame = self.frames.last_mut().expect("a frame is open");
        let mut rest = &self.stack.words()[frame.cursor..];
        Choice::take(&mut rest);
        frame.cursor = self.stack.words().len() - rest.len();
    }
}

pub fn offers_win(mut records: &[u64]) -> bool {
    while let Some((tag, _, rest)) = record::split(records) {
        if tag == record::WIN {
            return true;
        }
        records = rest;
    }
    false
}
