//! Finds the winning options of one heap, of any size.
//!
//! Options are tried in rounds. Each round allows larger heaps beside the largest, and more of the tail's moves
//! at both of its ends. Under a period, a winning option outside a round has a shifted twin inside it; so once
//! a round past the period brings nothing new, the list is whole.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Error, Result};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::Code;
use crate::code::Digit;
use crate::period::Period;

/// Heaps from here on are replaced by a stand-in of about this size.
const HUGE: u64 = 1 << 62;

/// How much larger each round is.
const GROWTH: u64 = 8;

/// About what one listed move costs in memory, up to its printed form.
const BYTES_PER_MOVE: u128 = 256;

/// A heap as a 64-bit number. A huge one is replaced by a smaller one in the same phase of the period.
pub(crate) struct Heap {
    pub tokens: u64,
    /// What the stand-in lacks.
    surplus: BigUint,
}

impl Heap {
    pub fn new(heap: &BigUint, code: &Code, period: Option<Period>) -> Self {
        let phases = period.map_or(1, |period| period.period).lcm(&code.tail_period());
        let tokens = if *heap < HUGE.into() { heap.clone() } else { (heap - HUGE) % phases + HUGE };
        Self {
            surplus: heap - &tokens,
            tokens: tokens.to_u64().expect("a period that fits in memory is far below 2^62"),
        }
    }

    pub fn is_exact(&self) -> bool {
        self.surplus == BigUint::ZERO
    }

    /// The true heaps of an option of the stand-in.
    pub fn lift(&self, option: &[u64]) -> Vec<BigUint> {
        option.iter().map(|&part| if part > HUGE / 2 { &self.surplus + part } else { part.into() }).collect()
    }
}

/// Winning options, each as its heaps.
#[derive(Default)]
pub(crate) struct Found {
    pub options: Vec<Vec<BigUint>>,
    /// Whether there are no others.
    pub complete: bool,
}

/// One search for winning moves, over all the heaps of a sum.
pub(crate) struct MoveSearch<'a> {
    pub code: &'a Code,
    /// A period of whatever decides that an option wins.
    pub period: Option<Period>,
    /// How many more moves are wanted.
    pub wanted: usize,
    /// How many more options may be tried.
    pub work: u64,
    pub budget: &'a Budget,
}

impl MoveSearch<'_> {
    /// The options of `heap` that `wins` accepts.
    pub fn options(&mut self, heap: &Heap, mut wins: impl FnMut(&[u64]) -> Result<bool>) -> Result<Found> {
        let parts = self.code.most_heaps();
        let repeats_from = self.period.zip(parts).filter(|(period, _)| period.saltus == 0).map(|(period, parts)| {
            parts.max(1).saturating_mul(period.preperiod + 2 * period.period.lcm(&self.code.tail_period()))
        });
        let mut cap = if self.code.splits() || self.code.tail.is_some() { 64 } else { u64::MAX };
        let mut hits = Vec::new();
        let complete = loop {
            let (more, finished) = self.round(heap, cap, &mut wins)?;
            let nothing_new = more.len() == hits.len() && repeats_from.is_some_and(|from| cap / GROWTH >= from.max(64));
            if more.len() >= hits.len() {
                hits = more;
            }
            if !finished || cap >= heap.tokens || nothing_new {
                break finished && (heap.is_exact() || !self.code.splits() || nothing_new);
            }
            cap = cap.saturating_mul(GROWTH);
        };
        self.wanted -= hits.len();
        Ok(Found { options: hits.iter().map(|option| heap.lift(option)).collect(), complete })
    }

    /// The winning options within `cap`, and whether all of those were tried.
    fn round(
        &mut self,
        heap: &Heap,
        cap: u64,
        wins: &mut impl FnMut(&[u64]) -> Result<bool>,
    ) -> Result<(Vec<Vec<u64>>, bool)> {
        let mut hits = Vec::new();
        let (code, budget, wanted, exact) = (self.code, self.budget, self.wanted, heap.is_exact());
        let mut visit = |option: &[u64]| {
            if self.work == 0 || hits.len() == wanted {
                return Break(None);
            }
            self.work -= 1;
            // A split into equal heaps has no one heap that could carry a stand-in's surplus.
            let liftable = exact || option.iter().rev().nth(1).is_none_or(|&second| second <= cap);
            match budget.check().and_then(|()| Ok(liftable && wins(option)?)) {
                Ok(false) => Continue(()),
                Ok(true) => {
                    hits.push(option.to_vec());
                    budget
                        .check_fits(hits.len() as u128 * BYTES_PER_MOVE)
                        .map_or_else(|error| Break(Some(error)), Continue)
                }
                Err(error) => Break(Some(error)),
            }
        };
        let flow = rests_within(code, heap.tokens, cap)
            .try_for_each(|(rest, digit)| digit.for_each_way(rest, cap, &mut visit));
        match flow {
            Break(Some::<Error>(error)) => Err(error),
            flow => Ok((hits, flow.is_continue())),
        }
    }
}

/// What can be left of `heap`: by every move short of the tail, and by the `cap` smallest and largest of the tail.
fn rests_within(code: &Code, heap: u64, cap: u64) -> impl Iterator<Item = (u64, Digit)> {
    let least = if code.tail.is_some() { heap.saturating_sub(code.reach().saturating_add(cap)) } else { 0 };
    let low_rests = (0..least.min(cap.saturating_add(1))).rev().map(move |rest| (rest, code.digit(heap - rest)));
    code.rests(heap).take_while(move |&(rest, _)| rest >= least).chain(low_rests)
}
