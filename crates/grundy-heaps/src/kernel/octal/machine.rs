//! The vector instructions and the threads that a kernel may use.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The widest vectors of this processor. Only [`Vectors::available`] makes one, so having it proves support.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vectors(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    /// What the build's target guarantees: SSE2 on x86-64, Neon on 64-bit Arm.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    /// Every level that this processor runs, the widest last.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wider = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
            let avx512 = avx2 && has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
            [avx2.then_some(Level::Avx2), avx512.then_some(Level::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let wider = [None];
        [Level::Baseline].into_iter().chain(wider.into_iter().flatten()).map(Self)
    }

    pub fn widest() -> Self {
        Self::available().last().unwrap_or(Self(Level::Baseline))
    }

    #[cfg(target_arch = "x86_64")]
    pub fn has_avx2(self) -> bool {
        self.0 != Level::Baseline
    }

    #[cfg(target_arch = "x86_64")]
    pub fn has_avx512(self) -> bool {
        self.0 == Level::Avx512
    }

    /// Runs `work` compiled for these vectors. That reaches only as far as `#[inline(always)]` does.
    #[inline]
    #[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "it calls code for detected features"))]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            Level::Baseline => work(),
            // SAFETY: `available` detected every feature that the function enables.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// A pool of threads, or just the calling one.
#[derive(Default)]
pub(super) struct Workers(Option<ThreadPool>);

impl Workers {
    /// Starts `threads` threads. If the system refuses them, the caller does all the work.
    pub fn start(threads: usize) -> Self {
        Self((threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten())
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `work` on one of the threads, which makes its calls to the other methods cheap.
    pub fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match &self.0 {
            Some(pool) => pool.join(first, second),
            None => (first(), second()),
        }
    }

    /// Runs `work` on each piece of `size` items, with the piece's number.
    pub fn for_each_piece<T: Send>(&self, items: &mut [T], size: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        let work = |(number, piece)| work(number, piece);
        match &self.0 {
            Some(pool) => pool.install(|| items.par_chunks_mut(size).with_max_len(1).enumerate().for_each(work)),
            None => items.chunks_mut(size).enumerate().for_each(work),
        }
    }
}
