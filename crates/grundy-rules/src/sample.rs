//! Some of the options of a position that has too many to list.

use grundy_core::{Budget, Flow, Literal, Options, Result, Side, key};
use grundy_script::Picks;

use crate::interpreted::Interpreted;

/// The steps that each option may take, and the fewest that any call is given.
const STEPS_PER_OPTION: u64 = 64;
const LEAST_STEPS: u64 = 50_000;
/// The most options that are tried for a goal.
const MOST_NEAR: usize = 100_000;
/// The most options that are made from one set of clues.
const MOST_CLUED: usize = 6;
/// How many integers of a position and of a goal suggest the items of loops.
const TELLING: usize = 32;

fn steps_for(options: usize) -> u64 {
    STEPS_PER_OPTION.saturating_mul(options as u64).max(LEAST_STEPS)
}

impl Interpreted {
    /// Every option if there are at most `limit`; else the first ones and then random ones.
    pub fn first_and_random(
        &self,
        from: &[u64],
        mover: Side,
        limit: usize,
        seed: u64,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<bool> {
        let (mut count, mut quarter) = (0, None);
        let take = |option| {
            if count == limit / 4 {
                quarter = Some(options.words().len());
            }
            count += 1;
            if count > limit {
                return Ok(false);
            }
            // The steps may run out while an option is half written.
            let whole = options.words().len();
            self.packer().push(&option, options).map(|()| true).inspect_err(|_| options.words_mut().truncate(whole))
        };
        match self.interpreter.within_steps(steps_for(limit), || self.list(from, mover, budget, take)) {
            (Ok(()), _) if count <= limit => return Ok(true),
            (Err(error), false) if !error.is_limit() => return Err(error),
            _ => budget.check()?,
        }
        let (mut drawn, mut left) = (Options::new(budget), limit - count.min(limit / 4));
        for round in 0..limit.min(1 << 12) as u64 {
            let picks = Picks::Random(seed << 12 ^ seed >> 52 ^ round);
            match self.draw(from, mover, picks, left, &mut drawn, budget)? {
                Some(count) if count < left => left -= count,
                _ => break,
            }
        }
        if !drawn.words().is_empty() {
            options.words_mut().truncate(quarter.unwrap_or(usize::MAX));
            options.words_mut().extend(drawn.words());
        }
        options.check_room().map(|()| false)
    }

    /// Options whose loop variables are near the numbers of `goal`, or near their distances from those of `from`.
    pub fn near(&self, from: &[u64], mover: Side, goal: &[Literal], options: &mut Options, budget: &Budget) -> Flow {
        let (before, after) = (numbers(&[key::unpack(from)]), numbers(goal));
        let total = after.iter().fold(0i64, |total, number| total.saturating_add(*number));
        let changes = before
            .iter()
            .flat_map(|old| after.iter().chain([&total]).map(|new| old.saturating_sub(*new).saturating_abs()));
        let centres = after.iter().copied().chain(changes);
        let mut wanted: Vec<i64> =
            centres.flat_map(|centre| (-2..=2).map(move |shift| centre.saturating_add(shift))).chain([0]).collect();
        wanted.sort_unstable();
        wanted.dedup();
        self.draw(from, mover, Picks::Wanted(&wanted), MOST_NEAR, options, budget).map(drop)
    }

    /// As [`grundy_core::Rules::options_by_clues`].
    pub fn by_clues(&self, from: &[u64], mover: Side, clues: &[i64], options: &mut Options, budget: &Budget) -> Flow {
        self.draw(from, mover, Picks::Clues(clues), MOST_CLUED, options, budget).map(drop)
    }

    /// Appends at most `limit` options of one sparse run, and returns their count if another run is worth making.
    fn draw(
        &self,
        from: &[u64],
        mover: Side,
        picks: Picks,
        limit: usize,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        let (interpreter, entry, start, mut count) = (&self.interpreter, self.side(mover), options.words().len(), 0);
        let arguments = entry.spread(interpreter, &self.unpack(from, budget)?)?;
        // Clues are for long positions, whose options may take many steps for each of their words.
        let steps = steps_for(if matches!(picks, Picks::Clues(_)) { 2 * from.len() } else { limit });
        let (ran, _) = interpreter.within_steps(steps, || {
            interpreter.for_each(&interpreter.call_sparsely(&entry.function, &arguments, picks, budget)?, |option| {
                count += 1;
                self.packer().push(&option, options).map(|()| count < limit)
            })
        });
        let is_useful = ran.is_ok() && interpreter.has_skipped();
        if !is_useful {
            options.words_mut().truncate(start);
        }
        budget.check().map(|()| is_useful.then_some(count))
    }
}

/// The first few integers within the values.
fn numbers(values: &[Literal]) -> Vec<i64> {
    let within = |value: &Literal| value.items().map_or_else(|| value.to_int().into_iter().collect(), numbers);
    values.iter().flat_map(within).take(TELLING).collect()
}
