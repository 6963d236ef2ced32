//! Octal games and Grundy's game: finite codes whose splits leave two heaps.
//!
//! Heaps are taken in order, or guessed in batches, as the values show which is cheaper. Both ways are exact,
//! so neither that choice nor the number of threads changes a value.

mod confirm;
mod guess;
mod machine;
mod marks;
mod moves;
mod ordered;
mod ranks;
mod rare;
mod sieve;
mod sparse;

use grundy_core::{Budget, Flow, Result};

use self::guess::Taps;
pub(crate) use self::machine::Vectors;
use self::machine::Workers;
use self::moves::Moves;
use self::ordered::Ordered;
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
    ordered: Ordered,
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
        let (ordered, rare) = (Ordered::new(vectors, budget), Rare::new(budget));
        let methods = Methods { code: code.clone(), ordered, rare, plan: None, largest: 0, measured: 0, failed_at: 0 };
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
        let has_classes = heap >= WARM_UP + context.moves.reach && largest < VALUE_LIMIT;
        if has_classes {
            self.rare.catch_up(&self.code, values, context.budget)?;
        }
        let (shape, cost) = self.ordered.best_shape(heap, largest, has_classes.then_some(&self.rare), context);
        let mut stop = review;
        if has_classes && sparse::cost(&self.rare, largest, context) < cost {
            // Guessing starts once the heaps since the last rare one have cost as much as a failure would.
            let quiet = self.rare.last().max(self.failed_at) + 1 + sparse::stake(&self.rare, largest, context) / cost;
            stop = stop.min(quiet.max(Taps::first_heap(&self.rare, context.moves)));
        }
        if stop <= heap {
            return self.guess(values, end, context).map(|()| true);
        }
        self.ordered.extend(values, stop, shape, &mut self.rare, context)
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
