//! The kernel for stretches without a new rare heap: guess a batch of values, then confirm it.
//!
//! Three things go on at once: a batch is guessed, the one before is confirmed, and the distant taps of the next
//! are marked. A guess is kept only once it and all before it are confirmed, so the values are exact.

use grundy_core::Result;

use super::confirm::{CHUNK, Confirmer, Witnesses};
use super::guess::{Guesser, Taps};
use super::marks::PLANE;
use super::ranks::{Ranks, VALUE_LIMIT, Window};
use super::rare::Rare;
use super::{Context, Stretch};
use crate::classes::Classes;
use crate::values::Cell;

/// The recent heaps whose values stand for those to come.
const SAMPLE: usize = 1 << 13;

/// About how many cycles a batch should take: enough to be worth waking a thread for.
const BATCH_CYCLES: usize = 1_500_000;

/// The choices that are tuned to the values. They affect only the speed.
pub(super) struct Plan {
    classes: Classes,
    /// The heap from which a new plan is due.
    expires: usize,
    /// For each number of planes, how many sampled values fall past them.
    overflows: Vec<usize>,
    witnesses: Witnesses,
}

impl Plan {
    pub fn new<T: Cell>(values: &[T], largest: usize, classes: Classes, context: &Context) -> Result<Self> {
        let mut frequencies = vec![0; largest + 1];
        values.iter().rev().take(SAMPLE.min(values.len() / 2)).for_each(|value| frequencies[value.get()] += 1);
        let mut overflows = vec![0; largest / PLANE + 2];
        for (value, frequency) in frequencies.iter().enumerate() {
            let plane = usize::from(Ranks::of(classes).squeeze(value as u16)) / PLANE;
            overflows[..=plane].iter_mut().for_each(|overflow| *overflow += frequency);
        }
        let witnesses = Witnesses::new(values, &frequencies, classes, context.moves, context.budget)?;
        Ok(Self { classes, expires: 3 * values.len(), overflows, witnesses })
    }

    pub fn suits(&self, heap: usize, classes: Classes) -> bool {
        heap < self.expires && classes == self.classes
    }

    /// The number of planes that costs least: each is paid for by every heap, and an overflow by its own.
    fn planes(&self, taps: usize) -> usize {
        let cost =
            |planes: usize| (planes * (taps + 40)) * self.overflows[0] / 20 + self.overflows[planes] * (3 * taps + 300);
        (1..self.overflows.len()).min_by_key(|&planes| cost(planes)).unwrap_or(1)
    }
}

/// About how many cycles a heap takes on one thread.
pub(super) fn cost(rare: &Rare, largest: usize, context: &Context) -> usize {
    Taps::count(rare, context.moves) * (largest / (2 * PLANE) + 1) / 20 + largest / 2 + 20
}

/// About how many cycles are lost when the first guesses fail.
pub(super) fn stake(rare: &Rare, largest: usize, context: &Context) -> usize {
    2 * CHUNK * cost(rare, largest, context) + 20 * largest * largest + rare.last() / 4 + 100_000
}

/// Appends common values up to `end`, or until the plan expires. Returns whether it stopped early, before a heap
/// that is rare or whose value is too large.
pub(super) fn extend<T: Cell>(
    values: &mut Vec<T>,
    end: usize,
    rare: &Rare,
    largest: usize,
    plan: &Plan,
    context: &Context,
) -> Result<bool> {
    let batch = CHUNK * (BATCH_CYCLES / (CHUNK * cost(rare, largest, context))).clamp(1, 32);
    let planes = plan.planes(Taps::count(rare, context.moves));
    let taps = Taps::new(rare, context.moves, planes, batch, context.budget)?;
    let end = end.min(plan.expires);
    let mut run = Run { confirmed: values.len(), end, batch, taps: &taps, plan, context };
    let result = run.extend(values);
    values.truncate(run.confirmed);
    result.map(|()| values.len() < end)
}

struct Run<'a> {
    /// The values from here on are only guesses.
    confirmed: usize,
    end: usize,
    /// The most heaps in a batch.
    batch: usize,
    taps: &'a Taps,
    plan: &'a Plan,
    context: &'a Context<'a>,
}

impl Run<'_> {
    fn extend<T: Cell>(&mut self, values: &mut Vec<T>) -> Result<()> {
        let Self { taps, context, .. } = *self;
        let (Context { vectors, workers, budget, .. }, ranks) = (context, Ranks::of(self.plan.classes));
        let mut guesser = Guesser::new(taps, ranks, values, self.batch, budget)?;
        let mut confirmer = Confirmer::new(&self.plan.witnesses, values.len(), self.batch, budget)?;
        let mut past = Window::new(values.len(), taps.distant_depth(), self.batch, budget)?;
        let (mut guesses, mut marks, mut next_marks) = (Vec::new(), Vec::new(), Vec::new());
        // The first step has nothing to guess, and only marks the first batch.
        let mut batch = Stretch { start: values.len(), length: 0 };
        while self.confirmed < self.end {
            if taps.distant_depth() > 0 {
                vectors.run(
                    #[inline(always)]
                    || past.catch_up(values, ranks, budget),
                )?;
            }
            let length = (2 * batch.length).clamp(CHUNK, self.batch).min(self.end.saturating_sub(batch.end()));
            let (next, confirmed) = (Stretch { start: batch.end(), length }, self.confirmed);
            guesses.clear();
            let guess = || {
                vectors.run(
                    #[inline(always)]
                    || guesser.guess(&mut guesses, batch, &marks, &past, *vectors),
                );
            };
            let confirm = || confirmer.first_wrong(values, confirmed, context);
            let mark = || taps.mark_distant(&mut next_marks, next, &past, context);
            let ((), (wrong, ())) = workers.join(guess, || workers.join(confirm, mark));
            budget.check()?;
            if let Some(wrong) = wrong? {
                self.confirmed = wrong;
                return Ok(());
            }
            self.confirmed = values.len();
            budget.report(self.confirmed as u64);
            std::mem::swap(&mut marks, &mut next_marks);
            batch = next;
            let fits = |value: &u16| usize::from(*value) <= T::LARGEST.min(VALUE_LIMIT - 1);
            if !fits(&guesses.iter().fold(0, |bits, value| bits | value)) {
                guesses.truncate(guesses.iter().copied().take_while(fits).count());
                (self.end, batch.length) = (values.len() + guesses.len(), 0);
            }
            values.extend(guesses.iter().map(|&value| T::new(value.into())));
        }
        Ok(())
    }
}
