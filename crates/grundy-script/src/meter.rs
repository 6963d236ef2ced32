//! What keeps a runaway rule file from taking the process with it: time, memory and depth.

use std::cell::{Cell, RefCell};

use grundy_core::text::grouped;
use grundy_core::{Budget, Error, ErrorKind};

use crate::fault::{Eval, Fault};
use crate::value::Value;

/// The deepest nesting of calls, generators and values being walked, all counted together.
const MAX_DEPTH: usize = 1_000_000;
/// The stack that one level of nesting may use, with a wide margin.
const RED_ZONE: usize = 192 << 10;
/// How much stack is added at a time.
const SEGMENT: usize = 4 << 20;
/// Smaller allocations are left to the budget's watcher.
const LARGE: u128 = 1 << 16;

pub(crate) struct Meter {
    budget: RefCell<Budget>,
    steps_left: Cell<u64>,
    depth: Cell<usize>,
    segments: Cell<usize>,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone().into(), steps_left: u64::MAX.into(), depth: 0.into(), segments: 0.into() }
    }

    /// Charges further work to `budget`.
    #[inline]
    pub fn charge_to(&self, budget: &Budget) {
        if !std::ptr::eq(self.budget.borrow().stop_flag(), budget.stop_flag()) {
            self.budget.replace(budget.clone());
        }
    }

    /// Runs `work`, stopping it after `steps` steps. Also returns whether they were used up.
    pub fn within_steps<T>(&self, steps: u64, work: impl FnOnce() -> T) -> (T, bool) {
        self.steps_left.set(steps);
        (work(), self.steps_left.replace(u64::MAX) == 0)
    }

    /// Counts one step, and fails once the work must stop.
    #[inline(always)]
    pub fn tick(&self) -> Eval<()> {
        let left = self.steps_left.get().saturating_sub(1);
        self.steps_left.set(left);
        if left == 0 || self.budget.borrow().check().is_err() { Err(self.stopped()) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn stopped(&self) -> Fault {
        match self.budget.borrow().check() {
            Ok(()) => Fault::limit("the limit on steps was reached"),
            Err(error) if self.depth.get() > 10_000 && error.kind() != ErrorKind::Cancelled => self.too_deep(error),
            Err(error) => error.into(),
        }
    }

    /// Fails unless `bytes` more can be allocated.
    #[inline]
    pub fn fits(&self, bytes: u128) -> Eval<()> {
        if bytes < LARGE { Ok(()) } else { self.fits_large(bytes) }
    }

    fn fits_large(&self, bytes: u128) -> Eval<()> {
        self.steps_left.set(self.steps_left.get().saturating_sub(u64::try_from(bytes / 64).unwrap_or(u64::MAX)));
        self.budget.borrow().check_fits(bytes).inspect_err(|_| self.steps_left.set(u64::MAX))?;
        self.tick()
    }

    /// Fails unless a sequence of `count` values can be allocated.
    #[inline]
    pub fn fits_values(&self, count: usize) -> Eval<()> {
        self.fits(count as u128 * size_of::<Value>() as u128)
    }

    /// Appends to a vector that may grow without end.
    #[inline]
    pub fn push(&self, items: &mut Vec<Value>, item: Value) -> Eval<()> {
        if items.len() == items.capacity() {
            self.fits_values(items.len() * 2)?;
        }
        items.push(item);
        Ok(())
    }

    /// Runs one level of a recursion, on a stack that has room for it.
    #[inline(always)]
    pub fn nested<T>(&self, work: impl FnOnce() -> Eval<T>) -> Eval<T> {
        self.tick()?;
        let depth = self.depth.get();
        self.depth.set(depth + 1);
        let has_room = depth < MAX_DEPTH && stacker::remaining_stack().is_some_and(|left| left >= RED_ZONE);
        let result = if has_room { work() } else { self.on_new_segment(work) };
        self.depth.set(depth);
        result
    }

    #[cold]
    #[inline(never)]
    fn on_new_segment<T>(&self, work: impl FnOnce() -> Eval<T>) -> Eval<T> {
        if self.depth.get() > MAX_DEPTH {
            return Err(self.too_deep(Error::new(ErrorKind::Limit, "the recursion limit was reached")));
        }
        let segments = self.segments.get();
        self.budget.borrow().check_fits((segments * SEGMENT) as u128).map_err(|error| self.too_deep(error))?;
        self.segments.set(segments + 1);
        let result = stacker::grow(SEGMENT, work);
        self.segments.set(segments);
        result
    }

    fn too_deep(&self, error: Error) -> Fault {
        let depth = grouped(self.depth.get().min(MAX_DEPTH));
        let cause = "the likely cause is recursion without a base case, or a value that contains itself";
        error.with_note(format!("this is {depth} levels deep; {cause}")).into()
    }
}
