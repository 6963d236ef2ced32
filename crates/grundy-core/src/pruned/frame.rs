//! The reasoning about one position: which value to look for among its options, and in which next.

use std::ops::Range;

use super::sink::{Mark, Open, Stack, cost};
use super::table::{Knowledge, TRACKED, Table, bit};

/// What is asked about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Whether it has this value, which is below [`TRACKED`].
    Equals(u32),
    /// Its value.
    Value,
}

impl Goal {
    /// The least that tells whether a position has `value`.
    #[inline]
    pub fn equals(value: u32) -> Self {
        if value < TRACKED { Self::Equals(value) } else { Self::Value }
    }

    /// The bit of [`Knowledge::reached`] that answers the question, or 0.
    #[inline]
    pub fn refuting_bit(self) -> u32 {
        match self {
            Self::Equals(value) => bit(value),
            Self::Value => 0,
        }
    }

    #[inline]
    pub fn is_met_by(self, knowledge: Knowledge) -> bool {
        knowledge.value.is_some() || knowledge.reached & self.refuting_bit() != 0
    }
}

/// What a frame needs next.
pub enum Step {
    /// An answer about this part of the [`Stack`], through [`Frame::absorb`].
    Search(usize, Goal),
    /// Nothing: this meets its goal.
    Done(Knowledge),
}

/// A position on the search path.
///
/// Its value is `n` when no option has value `n` and every smaller value is some option's. The frame
/// seeks one value at a time among the options, beginning with the `n` of its goal, because one option
/// that has it settles the question.
pub struct Frame {
    /// The position, as a part of the [`Stack`].
    pub part: usize,
    pub goal: Goal,
    /// The stack below this position's options.
    pub base: Mark,
    /// The thread's work before this position was entered.
    pub work_before: u64,
    options: Range<usize>,
    reached: u32,
    /// Every smaller value is some option's.
    floor: u32,
    /// The least value that is known to be no option's.
    absent: Option<u32>,
    sought: u32,
    found: bool,
    /// The option being tried.
    cursor: usize,
    /// An option was left to another thread, and must be tried again at the end.
    deferred: bool,
    may_defer: bool,
    /// An option was searched in this pass. Until one has failed, the others are probably not needed.
    searched: bool,
}

impl Frame {
    /// The frame of a position whose open options are the top of `stack`, from `base` on.
    /// Its first pass is yet to begin.
    pub fn new(part: usize, goal: Goal, reached: u32, base: Mark, stack: &Stack, work_before: u64) -> Self {
        let floor = reached.trailing_ones();
        Self {
            part,
            goal,
            base,
            work_before,
            options: base.options..stack.options.len(),
            reached,
            floor,
            absent: None,
            sought: match goal {
                Goal::Equals(value) => value,
                Goal::Value => floor,
            },
            found: false,
            cursor: base.options,
            deferred: false,
            may_defer: true,
            searched: false,
        }
    }

    /// Goes on until a part must be searched. Parts that another thread `is_busy` with are put off.
    #[inline]
    pub fn step(&mut self, stack: &mut Stack, table: &Table, is_busy: impl Fn(&[u64], Goal) -> bool) -> Step {
        loop {
            if self.reached & self.goal.refuting_bit() != 0 {
                return Step::Done(Knowledge { reached: self.reached, value: None });
            }
            if self.found || self.cursor == self.options.end {
                if let Some(value) = self.end_pass() {
                    return Step::Done(Knowledge { reached: self.reached, value: Some(value) });
                }
                self.begin_pass(stack, table);
                continue;
            }
            let option = &stack.options[self.cursor];
            let needed = self.sought ^ option.heap;
            if option.parts.is_empty() || option.parts.len() == 1 && option.ruled_out & bit(needed) != 0 {
                self.found = option.parts.is_empty() && needed == 0;
                self.cursor += 1;
                continue;
            }
            let part = option.parts.end - 1;
            let goal = if option.parts.len() == 1 { Goal::equals(needed) } else { Goal::Value };
            let known = table.get(stack.key(part));
            if goal.is_met_by(known) {
                self.absorb(known, stack);
            } else if self.may_defer && self.searched && is_busy(stack.key(part), goal) {
                self.deferred = true;
                self.cursor += 1;
            } else {
                self.searched |= option.parts.len() == 1;
                return Step::Search(part, goal);
            }
        }
    }

    /// Takes in the answer to the last [`Step::Search`].
    #[inline]
    pub fn absorb(&mut self, answer: Knowledge, stack: &mut Stack) {
        self.update(&mut stack.options[self.cursor], answer);
    }

    /// Takes in what other threads know about this position. Returns whether that ends the current pass.
    pub fn learn(&mut self, reached: u32) -> bool {
        self.reached |= reached;
        self.found |= reached & bit(self.sought) != 0;
        self.found
    }

    /// Tells other threads of the values reached here beyond those that are `known`.
    pub fn publish(&self, stack: &Stack, table: &Table, known: Knowledge) {
        if self.reached & !known.reached != 0 {
            table.add(stack.key(self.part), Knowledge { reached: self.reached, value: None }, 0);
        }
    }

    /// Takes in what is known about the last unknown part of `option`.
    #[inline]
    fn update(&mut self, option: &mut Open, known: Knowledge) {
        if let Some(value) = known.value {
            option.heap ^= value;
            option.parts.end -= 1;
            if option.parts.is_empty() {
                self.reached |= bit(option.heap);
                self.found |= option.heap == self.sought;
            }
        } else if option.parts.len() == 1 {
            option.ruled_out |= known.reached;
        }
    }

    /// Ends a pass over the options, and either returns the position's value or chooses what to seek next.
    fn end_pass(&mut self) -> Option<u32> {
        self.may_defer = self.found || !self.deferred;
        self.deferred = false;
        if self.may_defer {
            if !self.found {
                self.absent = Some(self.sought);
            } else if self.sought == self.floor {
                self.floor += 1;
            }
            self.floor = self.floor.max(self.reached.trailing_ones());
            if self.absent == Some(self.floor) {
                return self.absent;
            }
            (self.sought, self.found) = (self.floor, false);
        }
        None
    }

    /// Brings the options up to date with the table, and orders them for the value that is sought.
    pub fn begin_pass(&mut self, stack: &mut Stack, table: &Table) {
        (self.cursor, self.searched) = (self.options.start, false);
        let Stack { words, parts, options } = stack;
        let key = |part: usize| &words[parts[part].clone()];
        let options = &mut options[self.options.clone()];
        for option in options.iter_mut() {
            match option.parts.clone().next_back() {
                Some(part) => self.update(option, table.get(key(part))),
                None => self.found |= option.heap == self.sought,
            }
            let needed = (option.parts.len() == 1).then_some(self.sought ^ option.heap);
            option.cost = cost(option.weight, needed, option.ruled_out);
        }
        if !self.found {
            let heaviest = |option: &Open| option.parts.clone().next().map(key);
            options.sort_unstable_by(|a, b| a.cost.cmp(&b.cost).then_with(|| heaviest(a).cmp(&heaviest(b))));
        }
    }
}
