//! Scoring games: the best total for the mover, by negamax with a memo.

use super::sums::{Sums, first_part, index};
use super::table::KeyTable;
use super::walker::{Step, Walker, check_depth, diagnose};
use crate::text::shortened;
use crate::{Budget, Choice, Error, ErrorKind, Key, Options, Reservation, Result, Side, Target, key};

const ABANDONED: u32 = 1;
const ON_PATH: u32 = 2;
/// The entry of the first stored score.
const FIRST: u32 = 3;

struct Frame {
    state: Key,
    mover: Side,
    start: usize,
    /// The first option that hasn't been weighed.
    cursor: usize,
    best: Option<i128>,
}

/// The scores found so far, for each mover.
pub struct Scores {
    tables: [KeyTable; 2],
    scores: Vec<i128>,
    reservation: Reservation,
    stack: Options,
    frames: Vec<Frame>,
}

impl Scores {
    pub fn new(budget: &Budget) -> Self {
        let (tables, reservation) = ([KeyTable::new(budget), KeyTable::new(budget)], budget.reserve_nothing());
        Self { tables, scores: Vec::new(), reservation, stack: Options::new(budget), frames: Vec::new() }
    }

    /// The mover's total less the opponent's. What was found stays known after a halt.
    pub fn search(&mut self, (walker, sums): (&mut Walker, &mut Sums), state: &[u64], mover: Side) -> Step<i128> {
        if let Some(score) = self.known(state, mover) {
            return Ok(score);
        }
        let result = self.run(walker, sums, state, mover).map_err(|halt| match self.frames.last() {
            Some(top) => diagnose(halt, first_part(state), first_part(&top.state), self.frames.len() - 1),
            None => halt,
        });
        for frame in self.frames.drain(..) {
            self.tables[index(frame.mover)].replace(&frame.state, ABANDONED);
        }
        self.stack.clear();
        result
    }

    fn known(&self, state: &[u64], mover: Side) -> Option<i128> {
        Some(self.scores[self.tables[index(mover)].get(state).checked_sub(FIRST)? as usize])
    }

    fn run(&mut self, walker: &mut Walker, sums: &mut Sums, state: &[u64], mover: Side) -> Step<i128> {
        self.enter(walker, sums, Key::from_slice(state), mover)?;
        loop {
            let top = self.frames.len() - 1;
            let opponent = sums.after(self.frames[top].mover);
            let mut rest = &self.stack.words()[self.frames[top].cursor..];
            let Some(choice) = Choice::take(&mut rest) else {
                let score = self.close(&walker.budget)?;
                if top == 0 {
                    return Ok(score);
                }
                continue;
            };
            let next = if let Target::Parts(mut parts) = choice.to { parts.next() } else { None };
            match next.map_or(Ok(0), |next| self.known(next, opponent).ok_or(next)) {
                Ok(reply) => {
                    let frame = &mut self.frames[top];
                    frame.best = frame.best.max(Some(net(choice.points, reply)?));
                    frame.cursor = self.stack.words().len() - rest.len();
                }
                Err(next) => self.enter(walker, sums, Key::from_slice(next), opponent)?,
            }
        }
    }

    fn enter(&mut self, walker: &mut Walker, sums: &mut Sums, state: Key, mover: Side) -> Step<()> {
        check_depth(self.frames.len())?;
        let (table, start) = (&mut self.tables[index(mover)], self.stack.words().len());
        if table.get(&state) == ON_PATH {
            let position = shortened(key::unpack(first_part(&state)), 80);
            return Err(
                Error::input(format!("a scoring game may not repeat positions, but {position} comes back")).into()
            );
        }
        table.insert(&state, ON_PATH, &walker.budget)?;
        self.frames.push(Frame { state: state.clone(), mover, start, cursor: start, best: None });
        sums.expand(walker, &state, mover, &mut self.stack).map(drop)
    }

    fn close(&mut self, budget: &Budget) -> Result<i128> {
        let entry = u32::try_from(self.scores.len()).ok().and_then(|at| at.checked_add(FIRST));
        let entry =
            entry.ok_or_else(|| Error::new(ErrorKind::Limit, "a scoring game may have at most 2^32 positions"))?;
        if self.scores.len() == self.scores.capacity() {
            self.reservation.resize(2 * size_of_val(self.scores.as_slice()) as u128, budget)?;
        }
        let frame = self.frames.pop().expect("a frame is open");
        self.tables[index(frame.mover)].replace(&frame.state, entry);
        self.stack.words_mut().truncate(frame.start);
        self.scores.push(frame.best.unwrap_or(0));
        Ok(frame.best.unwrap_or(0))
    }
}

/// What a move is worth to its mover: its points, less the score that the opponent then makes.
pub fn net(points: Option<i128>, reply: i128) -> Result<i128> {
    let total = points.unwrap_or(0).checked_sub(reply);
    total.ok_or_else(|| Error::new(ErrorKind::Limit, "a score passed the limit of 127 bits"))
}
