//! Values positions part by part, with a memo and an explicit stack.

use std::hash::Hash;

use grundy_core::{Budget, Flow, Reservation, Result, Side};

use crate::forms::{Form, Forms, Map};

/// A partisan game under normal play, as the [`Evaluator`] needs it.
pub trait Components {
    /// A position that is not split further.
    type Part;
    /// What parts of equal value, or of opposite value, have in common.
    type Class: Clone + Eq + Hash;

    /// Adds the options of `from` for `mover`. Returns `false` if one of them ends the game in some other
    /// way than by leaving a player without a move, so that the game has no value.
    fn expand(
        &mut self,
        from: &Self::Part,
        mover: Side,
        moves: &mut Moves<Self::Part>,
        budget: &Budget,
    ) -> Result<bool>;

    /// The part's class, and whether its value is the negative of that class's.
    fn classify(&mut self, part: &Self::Part, budget: &Budget) -> Result<(Self::Class, bool)>;

    /// The part's value, if it is an integer that can be seen without trying every option.
    fn integer(&mut self, _part: &Self::Part) -> Option<i64> {
        None
    }

    /// Hears that `count` more options and parts are about to be valued.
    fn note_work(&mut self, _count: usize, _forms: &mut Forms) {}
}

/// A list of options, each a sum of parts.
pub struct Moves<P>(Vec<Option<P>>);

impl<P> Moves<P> {
    /// Adds a part to the option being written.
    #[inline]
    pub fn part(&mut self, part: P) {
        self.0.push(Some(part));
    }

    /// Ends an option, which may have no parts.
    #[inline]
    pub fn end_option(&mut self) {
        self.0.push(None);
    }
}

/// What remains to be done for the parts on the stack; the last task comes first.
enum Task<G: Components> {
    /// Add this part's value, negated or not, to the option being summed.
    Add(G::Part, G::Class, bool),
    /// The option is complete.
    EndOption,
    /// All options of the innermost open part are valued.
    Close,
}

/// A part whose options are being valued.
struct Frame<C> {
    class: C,
    negated: bool,
    /// Where its options begin among the values, Right's before Left's.
    start: usize,
    right_count: usize,
    /// The sum so far of the option that this part belongs to.
    outer_sum: Form,
}

/// The values of one game's parts. After an error, or a part without a value, it can still be asked about others.
pub struct Evaluator<G: Components> {
    /// [`Form::UNKNOWN`] marks the classes that are open.
    memo: Map<G::Class, Form>,
    tasks: Vec<Task<G>>,
    frames: Vec<Frame<G::Class>>,
    values: Vec<Form>,
    moves: Moves<G::Part>,
    reserved: Reservation,
}

impl<G: Components> Evaluator<G> {
    /// An evaluator that knows no values yet.
    pub fn new(budget: &Budget) -> Self {
        let (tasks, frames, values) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            memo: Map::default(),
            tasks,
            frames,
            values,
            moves: Moves(Vec::new()),
            reserved: budget.reserve_nothing(),
        }
    }

    /// How many classes of parts have been valued.
    pub fn valued(&self) -> usize {
        self.memo.len()
    }

    /// The value of a part; `None` if play from it can repeat a position, or [`Components::expand`] says so.
    /// Every call must pass the same game and the same arena.
    pub fn value(&mut self, game: &mut G, part: G::Part, forms: &mut Forms, budget: &Budget) -> Result<Option<Form>> {
        let (class, negated) = game.classify(&part, budget)?;
        self.tasks.push(Task::Add(part, class, negated));
        let value = self.run(game, forms, budget);
        for frame in self.frames.drain(..) {
            self.memo.remove(&frame.class);
        }
        self.tasks.clear();
        self.values.clear();
        self.moves.0.clear();
        value
    }

    fn run(&mut self, game: &mut G, forms: &mut Forms, budget: &Budget) -> Result<Option<Form>> {
        let mut sum = Form::ZERO;
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Add(part, class, negated) => match self.memo.get(&class) {
                    Some(&Form::UNKNOWN) => return Ok(None),
                    Some(&value) => {
                        let value = if negated { forms.negative(value)? } else { value };
                        sum = forms.sum(sum, value)?;
                    }
                    None => {
                        let frame = Frame { class, negated, start: self.values.len(), right_count: 0, outer_sum: sum };
                        if !self.open(game, &part, frame, forms, budget)? {
                            return Ok(None);
                        }
                        sum = Form::ZERO;
                    }
                },
                Task::EndOption => self.values.push(std::mem::replace(&mut sum, Form::ZERO)),
                Task::Close => sum = self.close(forms)?,
            }
        }
        Ok(Some(sum))
    }

    /// Queues the options of a part, or returns `false` if it has no value.
    fn open(
        &mut self,
        game: &mut G,
        part: &G::Part,
        frame: Frame<G::Class>,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<bool> {
        self.make_room(budget)?;
        self.memo.insert(frame.class.clone(), Form::UNKNOWN);
        self.frames.push(frame);
        self.tasks.push(Task::Close);
        let mut count = 0;
        if let Some(integer) = game.integer(part).filter(|&integer| integer != 0) {
            // An integer is the game whose one option is the next integer towards zero.
            self.values.push(forms.number(integer - integer.signum())?);
            count = usize::from(integer < 0);
        } else {
            for side in [Side::Left, Side::Right] {
                if !game.expand(part, side, &mut self.moves, budget)? {
                    return Ok(false);
                }
                game.note_work(self.moves.0.len(), forms);
                count = 0;
                for step in self.moves.0.drain(..).rev() {
                    count += usize::from(step.is_none());
                    self.tasks.push(match step {
                        Some(part) => {
                            game.classify(&part, budget).map(|(class, negated)| Task::Add(part, class, negated))?
                        }
                        None => Task::EndOption,
                    });
                }
            }
        }
        self.frames.last_mut().expect("it was just pushed").right_count = count;
        Ok(true)
    }

    /// Values the innermost open part, and returns the sum so far of the option that it belongs to.
    fn close(&mut self, forms: &mut Forms) -> Result<Form> {
        let frame = self.frames.last().expect("a part is open");
        let (right, left) = self.values[frame.start..].split_at(frame.right_count);
        let value = forms.game(left, right)?;
        let stored = if frame.negated { forms.negative(value)? } else { value };
        let frame = self.frames.pop().expect("a part is open");
        self.values.truncate(frame.start);
        self.memo.insert(frame.class, stored);
        forms.sum(frame.outer_sum, value)
    }

    /// Checks the budget, and now and then reserves what the tables take, with room for the memo to double.
    fn make_room(&mut self, budget: &Budget) -> Flow {
        let full = self.memo.len() == self.memo.capacity();
        if full || self.memo.len().is_multiple_of(256) {
            let memo = self.memo.allocation_size() * if full { 3 } else { 1 };
            let stack =
                self.tasks.capacity() * size_of::<Task<G>>() + self.frames.capacity() * size_of::<Frame<G::Class>>();
            self.reserved.resize((memo + stack) as u128, budget)?;
            budget.report(self.memo.len() as u64);
        }
        budget.check()
    }
}
