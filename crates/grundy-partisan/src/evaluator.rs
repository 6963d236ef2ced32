//! Values positions part by part, with a memo and an explicit stack.

use std::hash::Hash;

use grundy_core::{Budget, Flow, Reservation, Result, Side, Work};

use crate::forms::{Form, Forms, Map, SIDES};

/// The work of classifying one part of an option, and looking it up.
const LOOK_UP: Work = Work(40);

/// A position that is not split further.
pub struct Part<P, C> {
    /// What its options are listed from.
    pub position: P,
    /// What parts of equal value, or of opposite value, have in common.
    pub class: C,
    /// Whether its value is the negative of that class's.
    pub negated: bool,
}

/// A list of options, each a sum of parts.
pub struct Sums<P, C>(Vec<Item<P, C>>);

enum Item<P, C> {
    Part(Part<P, C>),
    /// Ends an option, and adds this integer to it.
    End(i64),
}

impl<P, C> Sums<P, C> {
    /// Adds a part to the option being written.
    #[inline]
    pub fn part(&mut self, part: Part<P, C>) {
        self.0.push(Item::Part(part));
    }

    /// Ends an option, which is the sum of its parts, if any, and of `integer`.
    #[inline]
    pub fn end_option(&mut self, integer: i64) {
        self.0.push(Item::End(integer));
    }
}

/// What remains to be done for the parts on the stack; the last task comes first.
enum Task<P, C> {
    /// Add this part's value to the option being summed.
    Add(Part<P, C>),
    /// Add this value too, which completes an option of this side.
    EndOption(Side, Form),
    /// All options of the innermost open part are valued.
    Close,
}

/// A part whose options are being valued.
struct Frame<C> {
    class: C,
    negated: bool,
    /// Where each side's options begin among the values.
    starts: [usize; 2],
    /// The sum so far of the option that this part belongs to.
    outer_sum: Form,
}

/// The values of one game's parts `P`, by their classes `C`. After an error it can still be asked about others.
pub struct Evaluator<P, C> {
    /// [`Form::UNKNOWN`] marks the classes that are open, and those found to have no value.
    memo: Map<C, Form>,
    tasks: Vec<Task<P, C>>,
    frames: Vec<Frame<C>>,
    values: [Vec<Form>; 2],
    moves: Sums<P, C>,
    /// The parts of one option that have no value yet.
    unknown: Vec<Task<P, C>>,
    /// The look-ups that are not paid for yet.
    look_ups: u64,
    reserved: Reservation,
}

impl<P, C: Clone + Eq + Hash> Evaluator<P, C> {
    /// An evaluator that knows no values yet.
    pub fn new(budget: &Budget) -> Self {
        Self {
            memo: Map::default(),
            tasks: Vec::new(),
            frames: Vec::new(),
            values: Default::default(),
            moves: Sums(Vec::new()),
            unknown: Vec::new(),
            look_ups: 0,
            reserved: budget.reserve_nothing(),
        }
    }

    /// The value of a sum of parts under normal play; `None` if play from it can repeat a position.
    ///
    /// `list` adds a side's options. It returns `false` if one of them ends the game in some other way than by leaving
    /// a player without a move, so that there is no value. Every call must pass the same game and the same arena.
    pub fn value(
        &mut self,
        parts: impl IntoIterator<Item = Part<P, C>>,
        list: impl FnMut(&P, Side, &mut Sums<P, C>, &mut Forms) -> Result<bool>,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Option<Form>> {
        self.tasks.extend(parts.into_iter().map(Task::Add));
        let value = self.run(list, forms, budget);
        // The open parts all lead to the one without a value, so they keep their mark unless the work was cut short.
        for frame in self.frames.drain(..).filter(|_| value.is_err()) {
            self.memo.remove(&frame.class);
        }
        self.values.iter_mut().for_each(Vec::clear);
        self.tasks.clear();
        self.unknown.clear();
        self.moves.0.clear();
        value
    }

    fn run(
        &mut self,
        mut list: impl FnMut(&P, Side, &mut Sums<P, C>, &mut Forms) -> Result<bool>,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Option<Form>> {
        let mut sum = Form::ZERO;
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Add(Part { position, class, negated }) => match self.memo.get(&class) {
                    Some(&Form::UNKNOWN) => return Ok(None),
                    Some(&value) => sum = add(forms, sum, value, negated)?,
                    None => {
                        self.make_room(budget)?;
                        self.memo.insert(class.clone(), Form::UNKNOWN);
                        let starts = self.values.each_ref().map(Vec::len);
                        self.frames.push(Frame { class, negated, starts, outer_sum: sum });
                        self.tasks.push(Task::Close);
                        for side in SIDES {
                            if !list(&position, side, &mut self.moves, forms)? {
                                return Ok(None);
                            }
                            self.look_ups += self.moves.0.len() as u64 + 1;
                            self.take_moves(side, forms)?;
                        }
                        sum = Form::ZERO;
                    }
                },
                Task::EndOption(side, known) => {
                    self.values[side as usize].push(forms.sum(sum, known)?);
                    sum = Form::ZERO;
                }
                Task::Close => sum = self.close(forms)?,
            }
        }
        Ok(Some(sum))
    }

    /// Values the options whose parts are all known, and queues the others.
    #[inline]
    fn take_moves(&mut self, side: Side, forms: &mut Forms) -> Flow {
        let mut sum = Form::ZERO;
        for item in self.moves.0.drain(..) {
            match item {
                Item::Part(part) => match self.memo.get(&part.class) {
                    None | Some(&Form::UNKNOWN) => self.unknown.push(Task::Add(part)),
                    Some(&value) => sum = add(forms, sum, value, part.negated)?,
                },
                Item::End(integer) => {
                    let integer = forms.integer(integer)?;
                    let known = forms.sum(std::mem::replace(&mut sum, Form::ZERO), integer)?;
                    if self.unknown.is_empty() {
                        self.values[side as usize].push(known);
                    } else {
                        self.tasks.push(Task::EndOption(side, known));
                        self.tasks.append(&mut self.unknown);
                    }
                }
            }
        }
        Ok(())
    }

    /// Values the innermost open part, and returns the sum so far of the option that it belongs to.
    fn close(&mut self, forms: &mut Forms) -> Result<Form> {
        let frame = self.frames.last().expect("a part is open");
        let value = forms.game(&self.values[0][frame.starts[0]..], &self.values[1][frame.starts[1]..])?;
        let stored = if frame.negated { forms.negative(value)? } else { value };
        let frame = self.frames.pop().expect("a part is open");
        self.values.iter_mut().zip(frame.starts).for_each(|(values, start)| values.truncate(start));
        self.memo.insert(frame.class, stored);
        forms.sum(frame.outer_sum, value)
    }

    /// Checks the budget, and now and then spends it, and reserves what the tables take, with room for the memo to double.
    fn make_room(&mut self, budget: &Budget) -> Flow {
        let full = self.memo.len() == self.memo.capacity();
        if full || self.memo.len().is_multiple_of(256) {
            let memo = self.memo.allocation_size() * if full { 3 } else { 1 };
            let stack =
                self.tasks.capacity() * size_of::<Task<P, C>>() + self.frames.capacity() * size_of::<Frame<C>>();
            self.reserved.resize((memo + stack) as u128, budget)?;
            budget.report(self.memo.len() as u64);
        }
        if self.look_ups < 1 << 10 {
            budget.check()
        } else {
            budget.spend(LOOK_UP * std::mem::take(&mut self.look_ups))
        }
    }
}

#[inline]
fn add(forms: &mut Forms, sum: Form, value: Form, negated: bool) -> Result<Form> {
    let value = if negated { forms.negative(value)? } else { value };
    forms.sum(sum, value)
}
