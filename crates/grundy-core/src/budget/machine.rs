//! What the machine offers, read from `/proc` and `/sys` where they exist.

use std::fs::read_to_string;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Memory that the program itself may use on top of a budget: code, stacks and the compiler.
pub const OVERHEAD: usize = 32 << 20;

/// More threads than any machine has cores; a larger request is cut to this.
pub const MAX_THREADS: usize = 1024;

/// The default budget where the size of the machine can't be read.
const FALLBACK_MEMORY: usize = 4 << 30;

/// One budget's memory limit, counted in the total of the process until it is dropped.
#[derive(Debug)]
pub struct Claim(usize);

impl Claim {
    pub fn new(bytes: usize) -> Self {
        *claimed() += bytes as u128;
        Self(bytes)
    }

    pub fn total() -> u128 {
        *claimed()
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        *claimed() -= self.0 as u128;
    }
}

fn claimed() -> MutexGuard<'static, u128> {
    static CLAIMED: Mutex<u128> = Mutex::new(0);
    CLAIMED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Half of the machine's memory, or of the container's if that is less.
pub fn safe_memory() -> usize {
    let physical = number_after("/proc/meminfo", "MemTotal:").map(|kilobytes| kilobytes.saturating_mul(1024));
    let container =
        ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"].map(|path| number_after(path, ""));
    container.into_iter().chain([physical]).flatten().min().map_or(FALLBACK_MEMORY, |bytes| bytes / 2)
}

/// The most that can be budgeted under `ulimit -v`: a growing vector maps up to three times its content.
pub fn address_space() -> usize {
    number_after("/proc/self/limits", "Max address space").map_or(isize::MAX as usize, |bytes| bytes / 3)
}

pub fn resident_memory() -> Option<usize> {
    number_after("/proc/self/status", "VmRSS:").map(|kilobytes| kilobytes.saturating_mul(1024))
}

fn number_after(path: &str, label: &str) -> Option<usize> {
    read_to_string(path).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}
