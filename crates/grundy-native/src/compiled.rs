//! One function of the rules: when it is compiled, compiled again, or left to the interpreter.

use grundy_core::{Budget, DenseTable, Fold, Links, Options};
use grundy_script::Interpreter;

use crate::ir::Reason;
use crate::lister::{Lister, Run};
use crate::lower::{Goal, Order, Task};
use crate::program::Program;
use crate::sweep::Sweep;
use crate::{Cause, Entry, Tally};

/// How often a function is compiled again because the module has changed.
const MAX_REFRESHES: usize = 10;

/// After this many failures in a row, the code is tried ever more seldom, down to once in `LONGEST_REST` positions.
const PATIENCE: u32 = 8;
const LONGEST_REST: u32 = 256;

/// Looking through the module for changes is put off for one position for each so many values that it has.
const CHECKED_PER_POSITION: usize = 2048;

/// A smaller table is filled sooner than its code is made.
const LEAST_CELLS: usize = 200;

/// How a run of compiled code ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// It did all that it could be asked to.
    Done,
    /// The interpreter must do this position.
    Declined,
    /// The budget ended it, or the list of options is full.
    Stopped,
}

/// A function with its machine code, which belongs to one interpreter.
pub struct Compiled {
    entry: Entry,
    lister: Lister,
    sweep: Option<Sweep>,
    /// Whether no more code is made for tables.
    refuses_tables: bool,
    /// Whether the loops of the code for tables have kept to small integers so far.
    is_modest: bool,
    refreshes: usize,
    /// Whether the interpreter has run since the code was last held against the module.
    in_doubt: bool,
    /// How many more positions are declined before it is again.
    check_wait: usize,
    failures: u32,
    /// How many more positions are declined unseen, and the index of their cause in the tally.
    rest: (u32, usize),
    tally: Tally,
}

impl Compiled {
    /// Compiles nothing yet.
    pub fn new(entry: Entry) -> Self {
        Self {
            entry,
            lister: Lister::default(),
            sweep: None,
            refuses_tables: false,
            is_modest: true,
            refreshes: 0,
            in_doubt: false,
            check_wait: 0,
            failures: 0,
            rest: (0, 0),
            tally: Tally::default(),
        }
    }

    /// What has happened so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Must be called whenever the interpreter has run any of the rule file, as that may have changed the module.
    #[inline]
    pub fn doubt(&mut self) {
        self.in_doubt = true;
    }

    /// Drops the code if the module has changed. Returns false if it is too soon to look again.
    fn is_settled(&mut self, interpreter: &Interpreter) -> bool {
        let programs = || self.lister.programs().chain(self.sweep.iter().map(|sweep| &sweep.program));
        let snapshots = || programs().map(|program| &program.lowered.constants.snapshot);
        if self.check_wait > 0 {
            self.check_wait -= 1;
            return false;
        }
        let size: usize = snapshots().map(|snapshot| snapshot.size()).sum();
        if !snapshots().all(|snapshot| snapshot.is_current(interpreter)) {
            (self.lister, self.sweep, self.refreshes) = (Lister::default(), None, self.refreshes + 1);
            self.lister.refusal = Some(self.entry.cause(CHANGING)).filter(|_| self.refreshes > MAX_REFRESHES);
            self.refuses_tables = self.lister.refusal.is_some();
        }
        self.check_wait = size / CHECKED_PER_POSITION;
        self.in_doubt = false;
        true
    }

    /// Appends what the function gives for the position `from`. If it declines, `options` are as they were.
    pub fn list(&mut self, from: &[u64], options: &mut Options, interpreter: &Interpreter, budget: &Budget) -> Attempt {
        if self.rest.0 > 0 {
            (self.rest.0, self.tally.steps) = (self.rest.0 - 1, interpreter.steps_taken());
            self.tally.interpreted[self.rest.1].1 += 1;
            return Attempt::Declined;
        }
        if self.in_doubt && !self.is_settled(interpreter) {
            self.tally.blame(&self.entry.cause("large containers of the module have to be checked for changes"), 1);
            return Attempt::Declined;
        }
        let start = options.words().len();
        match self.lister.list(&mut Run { entry: &self.entry, from, options, interpreter, budget }, &mut self.tally) {
            Ok(()) => {
                (self.failures, self.tally.listed) = (0, self.tally.listed + 1);
                Attempt::Done
            }
            Err(_) if budget.check().and(options.check_room()).is_err() => Attempt::Stopped,
            Err(cause) => {
                options.words_mut().truncate(start);
                self.tally.steps = interpreter.steps_taken();
                self.decline(&cause)
            }
        }
    }

    #[cold]
    fn decline(&mut self, cause: &Cause) -> Attempt {
        self.failures = self.failures.saturating_add(1);
        self.rest = ((self.failures / PATIENCE).min(LONGEST_REST), self.tally.blame(cause, 1));
        Attempt::Declined
    }

    /// The function.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// Does a batch of the table's sweep or descent. In a partisan game this is Left's function, and `right` Right's.
    pub fn fill(&mut self, table: &mut DenseTable, rules: (Option<&Entry>, &Interpreter), budget: &Budget) -> Attempt {
        let order = if table.path.is_empty() { Order::Sweep } else { Order::Descent };
        if self.sweep.as_mut().is_some_and(|sweep| !sweep.suits(table, order)) {
            self.sweep = None;
        }
        if table.region().cells() < LEAST_CELLS {
            return Attempt::Declined;
        }
        let task = |table: &DenseTable| Task { region: table.region().clone(), fold: table.fold(), order };
        self.run_task(table, task, rules, budget, Sweep::fill)
    }

    /// Lists the moves of further cells, as [`Compiled::fill`] folds them.
    pub fn link(&mut self, links: &mut Links, rules: (Option<&Entry>, &Interpreter), budget: &Budget) -> Attempt {
        self.sweep.take_if(|sweep| (sweep.task.order, &sweep.task.region) != (Order::Links, &links.region));
        let fold = Fold::Outcome { misere: false };
        let task = |links: &Links| Task { region: links.region.clone(), fold, order: Order::Links };
        self.run_task(links, task, rules, budget, Sweep::link)
    }

    /// Runs the code for a task, which is made if there is none.
    fn run_task<T>(
        &mut self,
        subject: &mut T,
        task: impl Fn(&T) -> Task,
        (right, interpreter): (Option<&Entry>, &Interpreter),
        budget: &Budget,
        run: impl Fn(&mut Sweep, &mut T, &Interpreter, &Budget, &mut Tally) -> Option<Result<(), Reason>>,
    ) -> Attempt {
        let is_unlike = right.is_some_and(|right| right.takes != self.entry.takes);
        if self.in_doubt && !self.is_settled(interpreter) || self.refuses_tables || is_unlike {
            return Attempt::Declined;
        }
        loop {
            if self.sweep.is_none() {
                let (began, task) = (budget.elapsed(), task(subject));
                let goal = Goal::Marks { task: &task, right, modest: self.is_modest };
                let program = Program::new(&self.entry, goal, interpreter, budget);
                self.sweep = program.ok().map(|program| Sweep::new(program, task, budget));
                self.tally.compile_time += budget.elapsed() - began;
            }
            let outcome =
                self.sweep.as_mut().and_then(|sweep| run(sweep, subject, interpreter, budget, &mut self.tally));
            self.refuses_tables = outcome.is_none();
            match outcome {
                Some(Ok(())) => return Attempt::Done,
                Some(Err(Reason::IMMODEST)) => (self.sweep, self.is_modest) = (None, false),
                Some(Err(_)) if budget.check().is_err() => return Attempt::Stopped,
                _ => return Attempt::Declined,
            }
        }
    }
}

const CHANGING: &str = "the rules keep changing variables or containers of the module";
