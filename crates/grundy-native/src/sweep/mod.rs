//! The whole mex loop over a dense table, as one compiled function.
//!
//! Lowering gives the code for one cell, with a mark for each option. Here that is wrapped in a loop over cells,
//! and marks become stores. The code is made for one type of cell and one way to mark, and made again when the
//! values outgrow those.

mod affine;
mod build;

use std::time::Instant;

use grundy_core::{Budget, Cells, DenseTable, Region};
use grundy_script::Interpreter;

use crate::Tally;
use crate::codegen::MachineCode;
use crate::ir::{Function, Reason};
use crate::program::Program;
use crate::runtime::Pinned;
use crate::runtime::marks::Marks;

/// How many cells are filled between two reports of progress.
const BATCH: usize = 2048;

/// What the code is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Variant {
    /// The size of a cell.
    bytes: u8,
    /// Whether a cell may be a hole.
    holes: bool,
    /// Whether every value is below 64, so that the values seen fit a register.
    small: bool,
}

/// The code that fills tables over one region.
pub struct Sweep {
    pub program: Program,
    region: Region,
    /// The code for one cell.
    body: Function,
    code: Option<(Variant, MachineCode)>,
    marks: Pinned<Marks>,
    /// The first cell to fill, the cell to stop at, and the coordinates of the first.
    frame: Vec<u64>,
}

impl Sweep {
    pub fn new(program: Program, region: &Region, budget: &Budget) -> Self {
        let mut body = program.lowered.entry.clone();
        let sites = affine::skip_runs(&mut body);
        let marks = Pinned::new(Marks::new(sites, region.cells(), budget));
        Self { program, region: region.clone(), body, code: None, marks, frame: Vec::new() }
    }

    /// Whether this is the code for `table`, and has seen no more of it than there is.
    pub fn suits(&mut self, table: &DenseTable) -> bool {
        self.region == *table.region() && self.marks.get().surveyed() <= table.filled()
    }

    /// Fills cells until one needs the search, and says why it does. `None` if no machine code can be made.
    pub fn fill(
        &mut self,
        table: &mut DenseTable,
        interpreter: &Interpreter,
        budget: &Budget,
        tally: &mut Tally,
    ) -> Option<Result<(), Reason>> {
        tally.in_runs |= self.marks.get().has_runs();
        while table.filled() < self.region.cells() {
            if budget.check().is_err() {
                return Some(Err(Reason::STOPPED));
            }
            budget.report(table.filled() as u64);
            let Some(limit) = self.marks.get().survey(table, budget) else { return Some(Err(Reason::IRREGULAR)) };
            let bytes = match table.cells_mut() {
                Cells::Narrow(_) => 1,
                Cells::Medium(_) => 2,
                Cells::Wide(_) => 4,
            };
            let variant = Variant { bytes, holes: table.holes() > 0, small: limit <= 64 };
            if self.code.as_ref().is_none_or(|code| code.0 != variant) {
                let (began, whole) = (Instant::now(), build::sweep(self, variant));
                self.code = Some((variant, MachineCode::new(&whole, &self.program.lowered.others).ok()?));
                tally.compile_time += began.elapsed();
            }
            let before = table.filled();
            match self.run_batch(table, interpreter, budget) {
                Err(Reason::ENDLESS) if table.filled() > before => {}
                Err(Reason::LARGE_VALUE) if table.push(Some(self.marks.get().large_value as u32), budget).is_ok() => {}
                Err(reason) => return Some(Err(reason)),
                Ok(()) => {}
            }
        }
        Some(Ok(()))
    }

    #[expect(unsafe_code, reason = "compiled code writes the cells")]
    fn run_batch(&mut self, table: &mut DenseTable, interpreter: &Interpreter, budget: &Budget) -> Result<(), Reason> {
        let Some((_, code)) = &self.code else { return Err(Reason::IRREGULAR) };
        let (first, cells) = (table.filled(), self.region.cells());
        self.frame.clear();
        self.frame.extend([first as u64, cells.min(first + BATCH) as u64]);
        self.frame.extend(self.region.coordinates(first).map(|coordinate| coordinate as u64));
        self.marks.get().begin(table, BATCH, budget);
        self.program.begin(interpreter, budget, std::ptr::null_mut());
        // SAFETY: the code was made for this region and type of cell, and `begin` made room for the whole region.
        let outcome = unsafe { code.run(self.frame.as_mut_ptr()) };
        // SAFETY: the code has written every cell before the one that it left in the frame.
        unsafe { self.marks.get().end(table, self.frame[0] as usize) };
        outcome
    }
}
