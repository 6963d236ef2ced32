//! How far the work has come.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// A reading of how far the work has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, such as `positions`; empty before the work begins.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there will be, if that is known.
    pub total: Option<u64>,
}

#[derive(Debug, Default)]
pub(super) struct Meter {
    stage: Mutex<Progress>,
    done: AtomicU64,
}

impl Meter {
    pub fn begin(&self, unit: &'static str, total: Option<u64>) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = Progress { unit, done: 0, total };
        self.set(0);
    }

    pub fn set(&self, done: u64) {
        self.done.store(done, Relaxed);
    }

    pub fn read(&self) -> Progress {
        Progress { done: self.done.load(Relaxed), ..*self.stage.lock().unwrap_or_else(PoisonError::into_inner) }
    }
}
