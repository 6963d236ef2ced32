//! Octal games and Grundy's game: finite codes whose splits leave two heaps.
//!
//! There are three methods, and the run moves between them as the values show which is cheapest. All are exact,
//! so neither that choice nor the number of threads changes a value.

mod confirm;
mod dense;
mod guess;
mod machine;
mod marks;
mod moves;
mod ranks;
mod rare;
mod sieve;
mod sparse;

use grundy_core::{Budget, Flow, Result};

use self::dense::Dense;
use self::guess::Taps;
pub(crate) use self::machine::Vectors;
use self::machine::Workers;
use self::moves::Moves;
use self::ranks::VALUE_LIMIT;
use self::rare::Rare;
use self::sparse::Plan;
use crate::Code;
use crate::values::Cell;

/// The heaps, past the reach of the code, before rare values are looked for.
const WARM_UP: usize = 2048;

/// Shorter sequences start no threads.
const THREADS_FROM: usize = 1 << 14;

/// What every method works with.
struct Context<'a> {
    moves: &'a Moves,
    vectors: Vectors,
    workers: &'a Workers,
    budget: &'a Budget,
}

/// Consecutive heaps.
#[derive(Clone, Copy)]
struct Stretch {
    start: usize,
    length: usize,
}

impl Stretch {
    fn end(self) -> usize {
        self.start + self.length
    }
}

pub(crate) struct Octal {
    moves: Moves,
    vectors: Vectors,
    workers: Option<Workers>,
    methods: Methods,
}

struct Methods {
    code: Code,
    dense: Dense,
    rare: Rare,
    plan: Option<Plan>,
    /// The largest of the first `measured` values.
    largest: usize,
    measured: usize,
    /// Where guessing last failed.
    failed_at: usize,
}

impl Octal {
    pub fn new(code: &Code, vectors: Vectors, budget: &Budget) -> Self {
        let (dense, rare) = (Dense::new(vectors, budget), Rare::new(budget));
        let methods = Methods { code: code.clone(), dense, rare, plan: None, largest: 0, measured: 0, failed_at: 0 };
        Self { moves: Moves::of(code), vectors, workers: None, methods }
    }

    pub fn extend<T: Cell>(&mut self, values: &mut Vec<T>, end: usize, budget: &Budget) -> Flow {
        let alone = Workers::default();
        let workers = match end {
            ..THREADS_FROM => &alone,
            _ => self.workers.get_or_insert_with(|| Workers::start(budget.threads())),
        };
        let context = Context { moves: &self.moves, vectors: self.vectors, workers, budget };
        workers.enter(|| {
            while values.len() < end && self.methods.advance(values, end, &context)? {
                budget.report(values.len() as u64);
            }
            Ok(())
        })
    }
}

impl Methods {
    /// Goes some way towards `end` by the cheapest method. Returns false at a value that doesn't fit `T`.
    fn advance<T: Cell>(&mut self, values: &mut Vec<T>, end: usize, context: &Context) -> Result<bool> {
        let heap = values.len();
        self.largest = self.largest.max(values[self.measured..].iter().copied().max().map_or(0, Cell::get));
        self.measured = heap;
        let (largest, review) = (self.largest, end.min(heap + heap / 8 + 256));
        if heap < WARM_UP + context.moves.reach || largest >= VALUE_LIMIT {
            return self.dense.extend(values, review, largest, context);
        }
        self.rare.catch_up(&self.code, values, context.budget)?;
        let (dense, one_by_one) = (self.dense.cost(heap, largest, context), self.rare.cost(largest, context.moves));
        // Guessing starts once the heaps since the last rare one have cost as much as a failure would.
        let wait = sparse::stake(&self.rare, largest, context) / dense.min(one_by_one);
        let guess_from =
            (self.rare.last().max(self.failed_at) + 1 + wait).max(Taps::first_heap(&self.rare, context.moves));
        let guessing_pays = sparse::cost(&self.rare, largest, context) < dense.min(one_by_one);
        if guessing_pays && heap >= guess_from {
            return self.guess(values, end, context).map(|()| true);
        }
        let stop = if guessing_pays { review.min(guess_from) } else { review };
        if dense < one_by_one {
            self.dense.extend(values, stop, largest, context)
        } else {
            self.rare.extend(values, stop, largest, context)
        }
    }

    fn guess<T: Cell>(&mut self, values: &mut Vec<T>, end: usize, context: &Context) -> Flow {
        let plan = match self.plan.take().filter(|plan| plan.suits(values.len(), self.rare.classes)) {
            Some(plan) => self.plan.insert(plan),
            None => self.plan.insert(Plan::new(values, self.largest, self.rare.classes, context)?),
        };
        let failed = sparse::extend(values, end, &self.rare, self.largest, plan, context);
        self.rare.sorted = values.len();
        if failed? {
            self.failed_at = values.len();
        }
        Ok(())
    }
}
