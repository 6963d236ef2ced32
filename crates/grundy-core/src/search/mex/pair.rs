//! A long search for Grundy values takes a partner: another thread, which tries each position's options backwards.
//!
//! The two soon work in different regions, and each takes over the other's values. The partner stops at anything but
//! a value, so errors and repetitions are still met by the main search alone, and in its order.

use super::{ABANDONED, PartValue, Values};
use crate::search::exchange::Exchange;
use crate::search::walker::{Effort, Halt, Step, Walker};
use crate::threads::helped;
use crate::{Budget, Choice, DenseTable, ErrorKind, Flow, Opener, record};

/// The words that a search does alone, besides those of copying its table.
const ALONE: u64 = if cfg!(test) { 200 } else { 2_000_000 };

/// The partner's share of the memory that is left.
const MEMORY_SHARE: usize = 3;

impl Values {
    /// As [`Values::search`], with a partner if it takes long and another thread is free.
    pub fn search_together(&mut self, walker: &mut Walker, dense: Option<&DenseTable>, key: &[u64]) -> Step<PartValue> {
        if walker.may_share()
            && let Some(opener) = walker.rules.opener()
        {
            let alone = Effort { expansions: 0, words: ALONE + self.hashed.bytes() as u64 / 8 };
            if let Some(worth) = walker.trial(alone, |walker| self.search(walker, dense, key))? {
                return Ok(worth);
            }
            match self.search_as_pair(walker, dense, key, &opener) {
                // Without the partner there may be room.
                Err(Halt::Failed(error)) if error.kind() == ErrorKind::Memory && walker.budget.check().is_ok() => {}
                found => return found,
            }
        }
        self.search(walker, dense, key)
    }

    fn search_as_pair(
        &mut self,
        walker: &mut Walker,
        dense: Option<&DenseTable>,
        key: &[u64],
        opener: &Opener,
    ) -> Step<PartValue> {
        let memory = walker.budget.memory_left() / MEMORY_SHARE;
        let (_room, others) = (walker.budget.reserve(memory as u128)?, walker.budget.share(None, memory, 1));
        let [own, theirs] = Exchange::pair();
        let (hashed, exchange) = (self.hashed.copy(&others)?, Some(theirs));
        let mut partner = Self { hashed, exchange, is_partner: true, ..Self::new(&others) };
        self.frames.iter().for_each(|frame| partner.hashed.replace(self.key_at(frame.record), ABANDONED));
        self.exchange = Some(own);
        let others = &others;
        let help = move || partner.search(&mut Walker::new(opener(others)?, others), dense, key);
        let found = helped([help], others, || self.search(walker, dense, key));
        self.exchange = None;
        found
    }

    /// Tells the other thread, if there is one, the entry of the position at `record`, and learns from it.
    #[inline]
    pub(super) fn tell(&mut self, record: usize, entry: u32, budget: &Budget) -> Flow {
        let Self { exchange: Some(exchange), stack, hashed, .. } = self else { return Ok(()) };
        let (_, key, _) = record::split(&stack.words()[record..]).expect("frames point at records");
        if !exchange.tell(key, entry) {
            return Ok(());
        }
        exchange.trade(|mut findings| {
            findings.clone().for_each(|(key, _)| hashed.prefetch(key));
            findings.try_for_each(
                |(key, entry)| {
                    if hashed.get(key) <= ABANDONED { hashed.insert(key, entry, budget) } else { Ok(()) }
                },
            )
        })
    }

    /// Reverses the order of the options from `start` on.
    pub(super) fn reverse_options(&mut self, start: usize) {
        let words = &mut self.stack.words_mut()[start..];
        let mut done = 0;
        while done < words.len() {
            let mut rest = &words[done..];
            Choice::take(&mut rest);
            let end = words.len() - rest.len();
            words[done..end].reverse();
            done = end;
        }
        words.reverse();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Literal, Moves, Ruleset, Side, key, opener_of};

    /// A game with random moves to smaller numbers, some of them to sums and some that win.
    struct Tangle(u64);

    impl Ruleset for Tangle {
        type Position = u64;

        fn options(&self, &from: &u64, _: Side, moves: &mut Moves<u64>) -> Flow {
            let mut random = fastrand::Rng::with_seed(self.0 << 32 | from);
            (0..from.min(6)).try_for_each(|_| match random.u8(..) {
                0 => moves.win(),
                1..40 => moves.to_sum(&[random.u64(..from), random.u64(..from)]),
                _ => moves.to(random.u64(from * 9 / 10..from)),
            })
        }
    }

    #[test]
    fn a_partner_changes_no_value() {
        for seed in 0..10 {
            let worths = [1, 2].map(|threads| {
                let budget = Budget::new(None, None, Some(threads));
                let mut walker = Walker::new(opener_of(Tangle(seed))(&budget).unwrap(), &budget);
                let mut values = Values::new(&budget);
                let worth =
                    |heap: i64| values.search_together(&mut walker, None, &key::pack(&Literal::Int(heap))).unwrap();
                (0..50_000).rev().step_by(7).map(worth).collect::<Vec<_>>()
            });
            assert_eq!(worths[0], worths[1]);
        }
    }
}
