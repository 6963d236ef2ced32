//! What compiled code calls, and the memory that it works in.
//!
//! All of this rests on one invariant, which lowering upholds and the differential tests check:
//! **every address that compiled code passes points to live words that are laid out as the [`Layout`]
//! passed with it says, and every index has been checked.** Such words live in an [`Arena`], which never moves
//! or frees anything while the code runs, or on the code's stack. An `unsafe fn` here asks for just that.
#![expect(unsafe_code, reason = "this is the boundary with compiled code")]

mod arena;
pub mod dict;
pub mod foreign;
pub mod keys;
mod layout;
mod lines;
pub mod list;
pub mod marks;
pub mod masks;
pub mod memo;
pub mod numbers;
pub mod packed;
mod pairs;
pub mod set;
pub mod stencil;
pub mod table;
pub mod text;
pub mod view;

use std::ptr::NonNull;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

pub use arena::Arena;
use grundy_core::{Budget, Options, Work};
use grundy_script::Interpreter;
pub use layout::{Equality, Form, Layout, Tag};

use crate::ir::FIELD;

/// What a helper returns when compiled code must give up.
pub const FAILED: i64 = i64::MIN;

/// A run of this many steps is taken for an endless loop, unless there is a time limit to end it.
const ENDLESS: i64 = 2_000_000_000;

/// The work of one step.
const STEP_WORK: u64 = 2;

/// Steps are charged to the budget in batches of this many.
const BATCH: u64 = 10_000;

/// The state of compiled code, which knows its address.
#[repr(C)]
pub struct Context {
    /// Emptied for each position. It comes first, so that compiled code can allocate from it.
    pub arena: Arena,
    pub stop: *const AtomicU8,
    pub stack_floor: usize,
    steps_left: i64,
    /// How many steps make an endless loop under the last budget.
    patience: i64,
    /// How many steps the present run may take.
    steps: i64,
    /// How many steps the budget hasn't been charged for yet.
    owed: u64,
    /// Results of cached functions, which last from one position to the next.
    pub memos: memo::Memos,
    interpreter: *const Interpreter,
    budget: *const Budget,
    /// Where options go.
    options: *mut Options,
    /// Where the next record goes, and from where on there may be no room for one.
    cursor: *mut u64,
    limit: *mut u64,
}

impl Context {
    /// Where compiled code finds `stop`, in fields.
    pub const STOP: usize = std::mem::offset_of!(Self, stop) / FIELD;
    /// Where compiled code finds `steps_left`, in words.
    pub const STEPS_LEFT: usize = std::mem::offset_of!(Self, steps_left) / 8;
    /// Where compiled code finds `stack_floor`, in fields.
    pub const STACK_FLOOR: usize = std::mem::offset_of!(Self, stack_floor) / FIELD;
    /// Where compiled code finds `cursor`, in fields.
    pub const CURSOR: usize = std::mem::offset_of!(Self, cursor) / FIELD;
    /// Where compiled code finds `limit`, in fields.
    pub const LIMIT: usize = std::mem::offset_of!(Self, limit) / FIELD;

    pub fn new(budget: &Budget) -> Self {
        let share = budget.memory_left() / 8;
        Self {
            arena: Arena::new(share),
            stop: std::ptr::null(),
            stack_floor: usize::MAX,
            steps_left: 0,
            patience: ENDLESS,
            steps: 0,
            owed: 0,
            memos: memo::Memos::new(share),
            interpreter: std::ptr::null(),
            budget: std::ptr::null(),
            options: std::ptr::null_mut(),
            cursor: std::ptr::null_mut(),
            limit: std::ptr::null_mut(),
        }
    }

    /// Prepares for a run, which the arguments must outlive.
    #[inline]
    pub fn begin(&mut self, interpreter: &Interpreter, budget: &Budget, options: *mut Options) {
        self.arena.reset();
        self.memos.tidy();
        if !std::ptr::eq(self.stop, budget.stop_flag()) {
            self.patience = if budget.time_left().is_some() { i64::MAX } else { ENDLESS };
        }
        self.steps = self.patience.min((budget.work_left().0 / STEP_WORK) as i64);
        (self.interpreter, self.budget, self.steps_left) = (interpreter, budget, self.steps);
        (self.stop, self.options) = (budget.stop_flag(), options);
    }

    /// Charges the steps of the run that has just ended. If that spends an allowance, the next check fails.
    #[inline]
    pub fn end(&mut self, budget: &Budget) {
        self.owed += self.steps.abs_diff(self.steps_left);
        if self.owed >= BATCH || self.steps_left < 0 {
            let _ = budget.spend(Work(std::mem::take(&mut self.owed)) * STEP_WORK);
        }
    }

    /// Lets the run that has begun take no more than `steps`.
    pub fn limit_steps(&mut self, steps: i64) {
        self.steps = self.steps.min(steps);
        self.steps_left = self.steps;
    }

    fn is_stopped(&self) -> bool {
        // SAFETY: helpers run only between `begin` and the end of its run, while the budget lives.
        unsafe { (*self.stop).load(Relaxed) != 0 }
    }

    /// A copy of `words` in the arena, with its length in `length`.
    fn give(&mut self, words: impl IntoIterator<Item = u64, IntoIter: ExactSizeIterator>, length: &mut u64) -> i64 {
        let words = words.into_iter();
        *length = words.len() as u64;
        address(self.arena.collect(words))
    }
}

/// A value on the heap whose address compiled code holds.
pub struct Pinned<T>(NonNull<T>);

impl<T> Pinned<T> {
    pub fn new(value: T) -> Self {
        Self(NonNull::from(Box::leak(Box::new(value))))
    }

    pub fn address(&self) -> *mut T {
        self.0.as_ptr()
    }

    #[inline]
    pub fn get(&mut self) -> &mut T {
        // SAFETY: the value is owned, and compiled code uses it only while nothing borrows it.
        unsafe { self.0.as_mut() }
    }
}

impl<T> Drop for Pinned<T> {
    fn drop(&mut self) {
        // SAFETY: it came from a box, and is dropped once.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// A pointer as a word.
pub fn word<T>(pointer: *const T) -> u64 {
    pointer.expose_provenance() as u64
}

fn pointer<T>(word: u64) -> *mut T {
    std::ptr::with_exposed_provenance_mut(word as usize)
}

/// An allocation as a helper's result.
fn address<T>(allocation: Option<*mut T>) -> i64 {
    allocation.map_or(FAILED, |pointer| word(pointer) as i64)
}

/// A success as a helper's result.
fn status(success: Option<()>) -> i64 {
    success.map_or(FAILED, |()| 0)
}

/// The words at an address, which may be anything if there are none.
unsafe fn words<'a>(at: *const u64, count: usize) -> &'a [u64] {
    // SAFETY: the module's invariant.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(at, count) } }
}

/// As [`words`], for writing.
unsafe fn words_mut<'a>(at: *mut u64, count: usize) -> &'a mut [u64] {
    // SAFETY: the module's invariant.
    if count == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(at, count) } }
}

/// Allocates `count` words when the arena's present chunk has no room for them.
pub extern "C" fn allocate(context: &mut Context, count: usize) -> i64 {
    address(context.arena.allocate(count))
}

/// Empties the arena between the cells of a sweep.
pub extern "C" fn next_position(context: &mut Context) -> i64 {
    context.arena.reset();
    context.memos.tidy();
    0
}
