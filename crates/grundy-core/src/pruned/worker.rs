//! One thread's depth-first search, on an explicit stack.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};

use hashbrown::HashTable;

use super::Stop;
use super::frame::{Frame, Goal, Step};
use super::lister::{Host, Lister};
use super::sink::{Mark, Queue, Sink, Stack};
use super::table::{Knowledge, MAX_KEY, MAX_VALUE, Table, hash};
use crate::{Budget, Flow, Reservation, Result, Work};

/// How much work a thread does before it looks up.
const BATCH: u64 = 4096;
/// What one unit of [`Tally::work`] is charged to the budget.
const UNIT: Work = Work(12);
/// How many frames, from the root, a thread then compares with what the others have found.
const WATCHED_FRAMES: usize = 48;
/// A longer line of play may have no end, which the full search is better at explaining.
const MAX_DEPTH: usize = 4096;
const BUSY_SLOTS: usize = 2048;

/// What the threads of a search have in common.
pub struct Memory {
    /// Read-locked for a batch of work, and write-locked to make room.
    table: RwLock<Table>,
    /// Held while making room. A thread that waited for the write lock instead could wait for ever, as the one
    /// that had made room would take the read lock again and again.
    turn: Mutex<()>,
    /// Signatures of the questions that threads are working on. A wrong one only costs time.
    busy: Vec<AtomicU64>,
    /// The account for memory.
    budget: Budget,
}

impl Memory {
    pub fn new(table_bytes: usize, budget: &Budget) -> Result<Self> {
        let busy = (0..BUSY_SLOTS).map(|_| AtomicU64::default()).collect();
        let table = RwLock::new(Table::new(table_bytes, budget)?);
        Ok(Self { table, turn: Mutex::new(()), busy, budget: budget.clone() })
    }

    /// Makes room in the table, unless another thread just has.
    fn make_room(&self) -> Flow {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.table.read().unwrap_or_else(PoisonError::into_inner).is_crowded() {
            return Ok(());
        }
        let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
        table.make_room(&self.budget).inspect_err(|_| table.clear())
    }

    /// Puts a later search of the same game under another budget, which must share the first one's memory.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
    }

    fn busy_slot(&self, key: &[u64], goal: Goal) -> (&AtomicU64, u64) {
        let hash = hash(key);
        (&self.busy[(hash >> 32) as usize % BUSY_SLOTS], hash ^ u64::from(goal.refuting_bit()))
    }

    fn is_busy(&self, key: &[u64], goal: Goal) -> bool {
        let (slot, signature) = self.busy_slot(key, goal);
        slot.load(Relaxed) == signature
    }
}

/// How much a thread has done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Options generated and the words of their keys, plus one for each expansion.
    pub work: u64,
    /// Expansions. A position may be expanded once for each value that it is tested for.
    pub expanded: u64,
    /// Expansions that ended with the position's exact value.
    pub valued: u64,
}

impl Tally {
    /// Whether most expansions end early. If they don't, the full mex does the same work faster.
    pub fn prunes_well(self) -> bool {
        self.valued < self.expanded / 3 * 2
    }
}

/// The state of one thread.
pub struct Worker<'a> {
    game: Lister<'a>,
    finite: bool,
    stack: Stack,
    queue: Queue,
    frames: Vec<Frame>,
    /// The parts that have frames, unless the game is known to be finite.
    path: HashTable<usize>,
    /// The question, until its position (part 0 of the stack) has been entered.
    unasked: Option<Goal>,
    /// A copy of the key being expanded, as the stack grows meanwhile.
    current: Vec<u64>,
    reservation: Reservation,
    pub tally: Tally,
}

impl<'a> Worker<'a> {
    pub fn new(game: Lister<'a>, shared: &Memory) -> Self {
        Self {
            finite: game.host.rules().is_finite(),
            game,
            stack: Stack::default(),
            queue: Queue::default(),
            frames: Vec::new(),
            path: HashTable::new(),
            unasked: None,
            current: Vec::new(),
            reservation: shared.budget.reserve_nothing(),
            tally: Tally::default(),
        }
    }

    pub fn host(&mut self) -> &mut dyn Host {
        self.game.host
    }

    /// Drops any question in hand, and takes up this one.
    pub fn ask(&mut self, key: &[u64], goal: Goal, shared: &Memory) {
        self.unwind(0, shared);
        self.stack.cut(Mark::default());
        self.stack.push_part(key);
        self.unasked = Some(goal);
    }

    /// Does a batch of work, and returns the answer if that finds it. With `company`, other threads
    /// are working on the same question.
    pub fn advance(&mut self, shared: &Memory, company: bool, budget: &Budget) -> Result<Option<Knowledge>, Stop> {
        let table = shared.table.read().unwrap_or_else(PoisonError::into_inner);
        let before = self.tally.work;
        let answer = self.run_batch(&table, shared, company, budget)?;
        let crowded = table.is_crowded();
        drop(table);
        // A vector that doubles needs its old and its new block at once.
        let bytes = self.stack.bytes() + self.frames.capacity() * size_of::<Frame>() + self.path.allocation_size();
        self.reservation.resize(bytes as u128 * 3 / 2, &shared.budget)?;
        if crowded {
            shared.make_room()?;
        }
        budget.spend(UNIT * (self.tally.work - before))?;
        Ok(answer)
    }

    fn run_batch(
        &mut self,
        table: &Table,
        shared: &Memory,
        company: bool,
        budget: &Budget,
    ) -> Result<Option<Knowledge>, Stop> {
        let end = self.tally.work + BATCH;
        let mut answer = match self.unasked.take() {
            Some(goal) => match table.get(self.stack.key(0)) {
                known if goal.is_met_by(known) => Some(known),
                _ => self.enter(0, goal, table, shared, budget)?,
            },
            None if company => self.catch_up(table, shared),
            None => None,
        };
        // A batch takes at least one step, or a table that is always crowded would stall the search.
        let mut stepped = false;
        while let Some(frame) = self.frames.last_mut() {
            if let Some(answer) = answer {
                frame.absorb(answer, &mut self.stack);
            }
            if std::mem::replace(&mut stepped, true) && (self.tally.work >= end || table.is_crowded()) {
                return Ok(None);
            }
            budget.check()?;
            answer = match frame.step(&mut self.stack, table, |key, goal| company && shared.is_busy(key, goal)) {
                Step::Search(part, goal) => self.enter(part, goal, table, shared, budget)?,
                Step::Done(knowledge) if knowledge.value > Some(MAX_VALUE) => return Err(Stop::Unsuited),
                Step::Done(knowledge) => {
                    table.add(self.stack.key(frame.part), knowledge, self.tally.work - frame.work_before);
                    self.tally.valued += u64::from(knowledge.value.is_some());
                    self.unwind(self.frames.len() - 1, shared);
                    Some(knowledge)
                }
            };
        }
        Ok(answer)
    }

    /// Expands a part. Returns the answer if an option that was already valued gives it, else pushes a frame.
    fn enter(
        &mut self,
        part: usize,
        goal: Goal,
        table: &Table,
        shared: &Memory,
        budget: &Budget,
    ) -> Result<Option<Knowledge>, Stop> {
        self.current.clear();
        self.current.extend_from_slice(self.stack.key(part));
        let key = self.current.as_slice();
        let repeats = || self.path.find(hash(key), |&on| self.stack.key(on) == key).is_some();
        if key.len() > MAX_KEY || !self.finite && (self.frames.len() > MAX_DEPTH || repeats()) {
            return Err(Stop::Unsuited);
        }
        let (base, work_before) = (self.stack.mark(), self.tally.work);
        let mut sink = Sink::new(table, &mut self.stack, &mut self.queue, self.finite, goal.refuting_bit());
        self.game.feed(key, &mut sink, budget)?;
        let (reached, work) = sink.close();
        let knowledge = Knowledge { reached, value: None };
        self.tally.work += work + 1;
        self.tally.expanded += 1;
        if goal.is_met_by(knowledge) {
            table.add(key, knowledge, self.tally.work - work_before);
            self.stack.cut(base);
            return Ok(Some(knowledge));
        }
        let reached = knowledge.reached | table.get(key).reached;
        let (slot, signature) = shared.busy_slot(key, goal);
        slot.store(signature, Relaxed);
        if !self.finite {
            self.path.insert_unique(hash(key), part, |&on| hash(self.stack.key(on)));
        }
        self.weigh_options(base.options, budget)?;
        let mut frame = Frame::new(part, goal, reached, base, &self.stack, work_before);
        frame.begin_pass(&mut self.stack, table);
        self.frames.push(frame);
        Ok(None)
    }

    /// Puts the heaviest part first in each option from `first` on.
    fn weigh_options(&mut self, first: usize, budget: &Budget) -> Flow {
        let (Stack { words, parts, options }, rules) = (&mut self.stack, self.game.host.rules());
        for option in &mut options[first..] {
            for part in option.parts.clone() {
                let weight = rules.weight(&words[parts[part].clone()], budget)?;
                if weight > option.weight {
                    option.weight = weight;
                    parts.swap(option.parts.start, part);
                }
            }
        }
        Ok(())
    }

    /// Drops the frames whose work another thread has made needless. Returns the answer to the new top
    /// frame's last question, if that is why.
    fn catch_up(&mut self, table: &Table, shared: &Memory) -> Option<Knowledge> {
        for depth in 0..self.frames.len().min(WATCHED_FRAMES) {
            let frame = &mut self.frames[depth];
            let known = table.get(self.stack.key(frame.part));
            if frame.goal.is_met_by(known) {
                self.unwind(depth, shared);
                return Some(known);
            }
            if frame.learn(known.reached) {
                self.unwind(depth + 1, shared);
                break;
            }
            frame.publish(&self.stack, table, known);
        }
        None
    }

    /// Keeps the first `depth` frames.
    pub fn unwind(&mut self, depth: usize, shared: &Memory) {
        for frame in self.frames.drain(depth..).rev() {
            let key = self.stack.key(frame.part);
            let (slot, signature) = shared.busy_slot(key, frame.goal);
            if slot.load(Relaxed) == signature {
                slot.store(0, Relaxed);
            }
            if !self.finite
                && let Ok(entry) = self.path.find_entry(hash(key), |&on| on == frame.part)
            {
                entry.remove();
            }
            self.stack.cut(frame.base);
        }
    }
}
