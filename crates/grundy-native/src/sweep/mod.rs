//! The whole loop over a dense table, as one compiled function.
//!
//! Lowering gives the code for one cell, with a mark for each option. Here that is wrapped in a loop over cells, in
//! the task's [order](build), and the marks become the steps of its [fold](marker). The code is made for one type of
//! cell and one way to mark, and made again when the values outgrow those. Where cell after cell has the same moves,
//! [stretches](stretch) take its place.

mod affine;
mod build;
mod marker;
mod scout;
mod slopes;
mod stretch;

use grundy_core::{Budget, Coding, DenseTable, Entry, Fold, Links, Work};
use grundy_script::Interpreter;

use self::build::frame;
use self::stretch::Stretches;
use crate::Tally;
use crate::codegen::MachineCode;
use crate::ir::{Function, Inst, Op, Reason};
use crate::lower::{OFFERS_WIN, Order, Task};
use crate::program::Program;
use crate::runtime::marks::Marks;
use crate::runtime::{Pinned, word};

/// How many cells the code does in one run.
const BATCH: usize = 4096;

/// A cell that takes more steps is left to the search, as play may never reach it.
const BATCH_STEPS: i64 = 50_000_000;

/// The work after which the search gets its turn again.
const TURN: Work = Work::millis(1);

/// The work of a cell, apart from its loops and runs, for each so many of its instructions; and of a step of a descent.
const INSTRUCTIONS_PER_WORK: u64 = 8;
const DESCENT_WORK: u64 = 12;

/// What the code is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Variant {
    /// The size of a cell, and how it is written.
    bytes: u8,
    coding: Coding,
    /// Whether a cell may hold anything but a value.
    holes: bool,
    /// Whether a cell that can't be folded becomes a hole.
    lenient: bool,
    /// Whether every value is below 64, so that the values seen fit a register.
    small: bool,
}

/// The code that does one task.
pub struct Sweep {
    pub program: Program,
    pub task: Task,
    /// The code for one cell.
    body: Function,
    offers_win: bool,
    cell_work: u64,
    code: Option<(Option<Variant>, MachineCode)>,
    marks: Pinned<Marks>,
    stretches: Option<Stretches>,
    frame: Vec<u64>,
}

/// Whether the code ran to its end, or why it didn't. `None` if no machine code can be made.
type Run = Option<Result<(), Reason>>;

impl Sweep {
    pub fn new(program: Program, task: Task, budget: &Budget) -> Self {
        let mut body = program.lowered.entry.clone();
        let offers_win =
            task.fold == Fold::Mex && body.insts().any(|inst| matches!(inst, Inst::Mark { base: OFFERS_WIN, .. }));
        let size = body.insts().filter(|inst| !matches!(inst, Inst::Let(_, Op::Copy(_)))).count();
        let cell_work = 2 + size as u64 / INSTRUCTIONS_PER_WORK;
        let has_sets = task.order == Order::Sweep && task.fold != Fold::Score;
        let sites = if has_sets { affine::skip_runs(&mut body) } else { 0 };
        let marks = Pinned::new(Marks::new(sites, task.region.cells(), task.fold, budget));
        // Runs cost less than any way of visiting each option.
        let stretches =
            if has_sets && sites == 0 { Stretches::new(&program.lowered, &task.region, budget) } else { None };
        let frame = vec![0; frame::INPUTS + program.lowered.inputs.len()];
        Self { program, task, body, offers_win, cell_work, code: None, marks, stretches, frame }
    }

    /// Whether this is the code for `table`, and has seen no more of it than there is.
    pub fn suits(&mut self, table: &DenseTable, order: Order) -> bool {
        (&self.task.region, self.task.fold, self.task.order) == (table.region(), table.fold(), order)
            && self.marks.get().survey.cells <= table.filled()
    }

    /// Works on a table for a turn, or until a cell needs the search.
    pub fn fill(
        &mut self,
        table: &mut DenseTable,
        interpreter: &Interpreter,
        budget: &Budget,
        tally: &mut Tally,
    ) -> Run {
        tally.in_runs |= self.marks.get().has_runs();
        let (is_sweep, began) = (self.task.order == Order::Sweep, budget.spent());
        let done = |table: &DenseTable| if is_sweep { table.filled() as u64 } else { table.visits };
        while budget.spent() - began < TURN && (table.filled() < table.goal || !table.path.is_empty()) {
            let before = done(table);
            let outcome = self.fill_batch(table, interpreter, budget, tally);
            *(if is_sweep { &mut tally.swept } else { &mut tally.listed }) += done(table) - before;
            let cell = table.path.last().map_or(table.filled(), |&cell| cell as usize);
            let large = Entry::Value(self.marks.get().large_value as i64);
            match outcome? {
                _ if budget.check().is_err() => return Some(Err(Reason::STOPPED)),
                Err(Reason::ENDLESS) if done(table) > before => {}
                Err(Reason::LARGE_VALUE) if table.put(cell, large, budget).is_ok() && table.entry(cell) == large => {
                    table.path.pop();
                    table.visits += u64::from(!is_sweep);
                    tally.swept += u64::from(is_sweep);
                }
                Err(reason) => return Some(Err(reason)),
                Ok(()) => {}
            }
        }
        Some(Ok(()))
    }

    fn fill_batch(
        &mut self,
        table: &mut DenseTable,
        interpreter: &Interpreter,
        budget: &Budget,
        tally: &mut Tally,
    ) -> Run {
        let (before, marks) = (table.filled(), self.marks.get());
        if marks.has_runs() || self.stretches.is_some() {
            marks.survey.update(table);
        }
        if let Some(stretches) = &mut self.stretches
            && stretches.fill(table, marks.survey, &mut self.program, interpreter, budget)
        {
            tally.in_stretches += (table.filled() - before) as u64;
            return Some(Ok(()));
        }
        let largest = if self.task.fold == Fold::Mex { table.largest_put() as usize } else { 0 };
        let Some(limit) = marks.make_room(largest, budget) else { return Some(Err(Reason::IRREGULAR)) };
        let (bytes, holes) = (table.cells_mut().bytes() as u8, table.has_marks() || self.offers_win);
        let lenient = table.is_lenient && self.task.order == Order::Sweep;
        self.make_code(
            Some(Variant { bytes, coding: table.coding(), holes, lenient, small: limit <= 64 }),
            budget,
            tally,
        )?;
        self.marks.get().begin(table, BATCH, budget);
        Some(if self.task.order == Order::Sweep {
            self.sweep(table, interpreter, budget)
        } else {
            self.descend(table, interpreter, budget)
        })
    }

    fn make_code(&mut self, variant: Option<Variant>, budget: &Budget, tally: &mut Tally) -> Option<()> {
        if self.code.as_ref().is_none_or(|code| code.0 != variant) {
            let (began, whole) = (budget.elapsed(), build::whole(self, variant));
            self.code = Some((variant, MachineCode::new(&whole, &self.program.lowered.others).ok()?));
            tally.compile_time += budget.elapsed() - began;
        }
        Some(())
    }

    /// Sets the frame for a batch of cells in order.
    fn begin_at(&mut self, first: usize, end: usize) {
        // A stretch can only begin with a position's first cell.
        self.frame[frame::END] = self.task.region.cells().min(end).min(first / 2 * 2 + BATCH) as u64;
        write_inputs(&self.task.region, first, &mut self.frame[frame::INPUTS..]);
    }

    #[expect(unsafe_code, reason = "compiled code writes the cells")]
    fn sweep(&mut self, table: &mut DenseTable, interpreter: &Interpreter, budget: &Budget) -> Result<(), Reason> {
        let first = table.filled();
        self.begin_at(first, table.goal);
        // SAFETY: the code was made for this region and type of cell, and the marks made room for the whole region.
        let outcome = unsafe { self.run(interpreter, budget) };
        // SAFETY: the code has written every cell before the one that it left in the frame.
        unsafe { Marks::end(table, self.frame[frame::INPUTS] as usize) };
        self.spend((table.filled() - first) as u64 * self.cell_work, budget);
        outcome
    }

    #[expect(unsafe_code, reason = "compiled code writes the cells and the path")]
    fn descend(&mut self, table: &mut DenseTable, interpreter: &Interpreter, budget: &Budget) -> Result<(), Reason> {
        let cells = self.task.region.cells();
        if table.filled() < cells || table.path.iter().rev().take(BATCH * 2 + 1).any(|&cell| cell as usize >= cells) {
            return Err(Reason::IRREGULAR);
        }
        table.path.reserve(BATCH);
        let (path, length) = (word(table.path.as_mut_ptr()), table.path.len() as u64);
        (self.frame[frame::END], self.frame[frame::NEXT], self.frame[frame::EDGE]) =
            (BATCH as u64, path + 4 * length, path);
        // SAFETY: the table is full. Each round adds at most one cell to the path, or takes at most two from it.
        let outcome = unsafe { self.run(interpreter, budget) };
        // SAFETY: the code has written the path up to where it left its end.
        unsafe { table.path.set_len((self.frame[frame::NEXT] - path) as usize / 4) };
        let rounds = BATCH as u64 - self.frame[frame::END];
        table.visits += rounds;
        self.spend(rounds * (self.cell_work + DESCENT_WORK), budget);
        outcome
    }

    /// Lists the moves of a batch of cells.
    #[expect(unsafe_code, reason = "compiled code writes the moves")]
    pub fn link(&mut self, links: &mut Links, interpreter: &Interpreter, budget: &Budget, tally: &mut Tally) -> Run {
        self.make_code(None, budget, tally)?;
        let (first, start) = (links.next, word(links.moves.as_mut_ptr()));
        if first >= self.task.region.cells().min(links.end) {
            return Some(Ok(()));
        }
        self.begin_at(first, links.end);
        let [next, edge] = [links.moves.len(), links.moves.capacity()].map(|count| start + 8 * count as u64);
        (self.frame[frame::NEXT], self.frame[frame::EDGE]) = (next, edge);
        // SAFETY: the code writes only between those two addresses.
        let outcome = unsafe { self.run(interpreter, budget) };
        // SAFETY: it has written the moves up to where it left their end.
        unsafe { links.moves.set_len((self.frame[frame::NEXT] - start) as usize / 8) };
        links.next = self.frame[frame::INPUTS] as usize;
        tally.listed += (links.next - first) as u64;
        self.spend((links.next - first) as u64 * self.cell_work, budget);
        Some(outcome)
    }

    /// Runs the code.
    ///
    /// # Safety
    /// The frame and the marks must be as the task's order needs them.
    #[expect(unsafe_code, reason = "compiled code is entered")]
    unsafe fn run(&mut self, interpreter: &Interpreter, budget: &Budget) -> Result<(), Reason> {
        let (_, code) = self.code.as_ref().expect("the code has been made");
        self.program.begin(interpreter, budget, std::ptr::null_mut());
        self.program.context.get().limit_steps(BATCH_STEPS);
        // SAFETY: passed on to the caller.
        let outcome = unsafe { code.run(self.frame.as_mut_ptr()) };
        self.program.context.get().end(budget);
        outcome
    }

    /// Charges this work and that of the runs. If it spends an allowance, the next check fails.
    fn spend(&mut self, work: u64, budget: &Budget) {
        let _ = budget.spend(Work(work + std::mem::take(&mut self.marks.get().work)));
    }
}

/// Writes what the code for one cell takes: its number, its coordinates, and its mover if there is room.
fn write_inputs(region: &grundy_core::Region, cell: usize, words: &mut [u64]) {
    let inputs = [cell as i64].into_iter().chain(region.coordinates(cell)).chain([(cell % region.sides()) as i64]);
    words.iter_mut().zip(inputs).for_each(|(word, input)| *word = input as u64);
}
