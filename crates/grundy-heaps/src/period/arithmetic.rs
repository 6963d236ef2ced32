//! When a period with a saltus must go on for ever.
//!
//! Let `f` be the claimed sequence, and call a heap *late* from the preperiod on (from 1, if that is 0). Choose a
//! multiple `P` of the period that is even and in step with the tail, and whose saltus `S` is a multiple of a power
//! of two above the values of all *small* heaps: those up to the end of the first period. Adding `P` to one late heap
//! of an option whose other heaps are small then adds `S` to its value. The values are known through one window
//! of `P` heaps. For each later heap `n`, by induction:
//!
//! - **Every value below `f(n)` is an option.** Some options are *kept*: `n + P` has them too. These are the moves of
//!   the tail, and the splits `(m, y, y)`, whose equal heaps cancel. In the window, the kept options include every
//!   value below `S` plus the largest small value, and each other value below `f(n)` is kept or has only small heaps
//!   beside its largest. The low values stay; the others move up by `S`.
//! - **`f(n)` is not an option.** An option with one late heap shifts down to an option of `n - P`, or is too low.
//!   For an option with more, the saltus `s` must be a power of two. Write each value as `high * s + low`. The sum of
//!   the highs of the parts, less the high of `f(n)`, depends only on residues. An XOR is at most the sum and has its
//!   parity, so the option can't equal `f(n)` if the lows differ, or that difference is negative or odd.

use foldhash::HashSet;
use grundy_core::{Budget, Evidence, Result};
use num_integer::Integer;

use super::Period;
use crate::Code;
use crate::code::Sizes;
use crate::values::Values;

/// The proof of `period`, if the first `heaps` values, which show it, are enough for one.
pub(super) fn prove(
    code: &Code,
    values: &Values,
    heaps: u64,
    period: Period,
    budget: &Budget,
) -> Result<Option<Evidence>> {
    let Some(claim) = Claim::new(code, values, heaps, period) else { return Ok(None) };
    let holds = claim.lower_values_are_reached(budget)? && claim.own_value_is_avoided(budget)?;
    Ok(holds.then(|| {
        Evidence::proved(if code.splits() {
            "the arithmetic periodicity theorem for a saltus that is a power of two"
        } else {
            "a repeated window: the values that a move can reach have come round again, raised by the saltus"
        })
    }))
}

struct Claim<'a> {
    code: &'a Code,
    values: &'a Values,
    period: u64,
    saltus: u64,
    /// The first late heap.
    late: u64,
    window: std::ops::Range<u64>,
    /// The kept options must include all values below this.
    floor: u64,
}

impl<'a> Claim<'a> {
    fn new(code: &'a Code, values: &'a Values, heaps: u64, period: Period) -> Option<Self> {
        let (late, saltus) = (period.preperiod.max(1), u64::try_from(period.saltus).ok().filter(|&saltus| saltus > 0)?);
        let parts = code.most_heaps().filter(|&parts| parts <= 3)?;
        let tail_splits = code.tail.iter().flat_map(|tail| &tail.digits).any(|digit| digit.splits());
        if tail_splits || code.digits().any(|digit| digit.sizes != Sizes::Any) || late + period.period > heaps {
            return None;
        }
        let above_small = (0..late + period.period).map(|heap| values.get(heap)).max()? + 1;
        let mut periods = code.tail_period() / code.tail_period().gcd(&period.period);
        if code.splits() {
            saltus.is_power_of_two().then_some(())?;
            periods = periods.lcm(&(above_small.next_power_of_two() / saltus).max(1 + period.period % 2));
        }
        let start = heaps.checked_sub(periods.checked_mul(period.period)?)?;
        let floor = periods.checked_mul(saltus)?.checked_add(above_small)?;
        let least_start = parts.max(1) * (late + period.period) + code.reach() + code.tail_period();
        (start > least_start).then_some(Self {
            code,
            values,
            period: period.period,
            saltus,
            late,
            window: start..heaps,
            floor,
        })
    }

    fn lower_values_are_reached(&self, budget: &Budget) -> Result<bool> {
        // Without splits, every option is kept or has one heap, and the kept ones only grow with the heap.
        let heaps = if self.code.splits() { u64::MAX } else { self.code.tail_period() };
        for heap in self.window.clone().take(heaps as usize) {
            budget.check()?;
            let mut reached = vec![false; self.values.get(heap) as usize];
            self.mark_kept(heap, &mut reached);
            if reached.get(..self.floor as usize).is_none_or(|low| low.contains(&false)) {
                return Ok(false);
            }
            for (rest, digit) in self.code.rests(heap).take_while(|&(rest, _)| rest + self.code.reach() >= heap) {
                budget.check()?;
                let _ = digit.for_each_way(rest, self.late + self.period - 1, &mut |parts: &[u64]| {
                    mark(&mut reached, parts.iter().fold(0, |sum, &part| sum ^ self.values.get(part)));
                    std::ops::ControlFlow::<()>::Continue(())
                });
            }
            if reached.contains(&false) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn mark_kept(&self, heap: u64, reached: &mut [bool]) {
        for (rest, digit) in self.code.rests(heap) {
            let in_tail = self.code.tail.is_some() && rest + self.code.reach() <= heap;
            if in_tail && digit.allows(rest.min(1)) {
                mark(reached, self.values.get(rest));
            }
            if digit.allows(3) {
                (1..rest - 1).rev().step_by(2).for_each(|odd_one| mark(reached, self.values.get(odd_one)));
            }
        }
    }

    /// A heap's `high * period - heap`, and its `low`. Both repeat with the period.
    fn profile(&self, heap: u64) -> (i64, u64) {
        let (high, low) = self.values.get(heap).div_rem(&self.saltus);
        ((high * self.period).cast_signed() - heap.cast_signed(), low)
    }

    fn own_value_is_avoided(&self, budget: &Budget) -> Result<bool> {
        let profiles = |from: u64| (from..self.late + self.period).map(|heap| self.profile(heap));
        let mut sums: HashSet<(i64, u64)> = profiles(self.late).collect();
        // Two late heaps, and then any third.
        for (count, from) in
            [(2, self.late), (3, 1)].into_iter().take_while(|&(count, _)| Some(count) <= self.code.most_heaps())
        {
            let mut longer = HashSet::default();
            for (excess, low) in sums {
                budget.check()?;
                longer.extend(profiles(from).map(|other| (excess + other.0, low ^ other.1)));
            }
            sums = longer;
            for (tokens, _) in self.code.finite_takes().filter(|(_, digit)| digit.allows(count)) {
                budget.check()?;
                if sums.iter().any(|&sum| self.may_clash(sum, tokens)) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether heaps whose profiles add up to `(excess, low)` might equal the heap that they were split from.
    fn may_clash(&self, (excess, low): (i64, u64), tokens: i64) -> bool {
        let period = self.period.cast_signed();
        let heap = self.late + (tokens - excess - self.late.cast_signed()).rem_euclid(period).unsigned_abs();
        let own = self.profile(heap);
        let difference = (excess - own.0 - tokens) / period;
        low == own.1 && difference >= 0 && difference % 2 == 0
    }
}

fn mark(reached: &mut [bool], value: u64) {
    if let Some(slot) = reached.get_mut(value as usize) {
        *slot = true;
    }
}
