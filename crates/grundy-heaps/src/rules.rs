//! A code as [`Rules`], so that every search and tool takes it. A position is the size of a heap.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use grundy_core::key::{self, Reader};
use grundy_core::text::shortened;
use grundy_core::{
    Budget, DenseTable, Error, ErrorKind, Flow, Key, Literal, Opener, Options, Parameter, Result, Rules, Shape, Side,
    record,
};
use num_bigint::BigUint;

use crate::Code;
use crate::code::{Digit, Sizes};
use crate::period::HeapValues;

impl Code {
    /// The game as rules over one integer `n`. Options leave out empty heaps.
    pub fn opener(&self) -> Opener {
        let code = self.clone();
        Arc::new(move |_| Ok(Box::new(HeapRules { code: code.clone() })))
    }
}

/// The heap that an input stands for.
pub(crate) fn heap_of(input: &Literal) -> Result<BigUint> {
    input.to_big().and_then(|heap| heap.to_biguint()).ok_or_else(|| {
        let error = Error::input(format!("a heap is a number of tokens from 0, not {}", shortened(input, 60)));
        match input {
            Literal::Tuple(_) => error.with_note("for a sum of heaps, give each as an input of its own: 3 5"),
            _ => error,
        }
    })
}

/// The largest heap that a typed move may leave unsaid.
const SMALL_HEAP: u64 = 64;

struct HeapRules {
    code: Code,
}

fn listable_heap(position: &[u64]) -> Result<u64> {
    if let Some(heap) = Reader::new(position).int().and_then(|heap| u64::try_from(heap).ok()) {
        return Ok(heap);
    }
    heap_of(&key::unpack(position))?;
    Err(Error::new(ErrorKind::Limit, "the options of a heap of 2^63 tokens or more can't be listed"))
}

fn push(options: &mut Options, heaps: &[u64]) -> Flow {
    if heaps.is_empty() {
        return options.push_bare(record::NOTHING);
    }
    let mut parts = heaps.iter().enumerate();
    parts.try_for_each(|(at, &heap)| options.push_part(at + 1 == heaps.len(), |key| key.int(heap.cast_signed())))
}

impl Rules for HeapRules {
    fn parameters(&self) -> Vec<Parameter> {
        vec![Parameter::new("n", Shape::Int)]
    }

    fn expand(&mut self, from: &[u64], _mover: Side, options: &mut Options, budget: &Budget) -> Flow {
        let heap = listable_heap(from)?;
        for (rest, digit) in self.code.rests(heap) {
            budget.check()?;
            let mut visit =
                |heaps: &[u64]| budget.check().and_then(|()| push(options, heaps)).map_or_else(Break, Continue);
            digit.for_each_way(rest, u64::MAX, &mut visit).break_value().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn start(&mut self, input: &Literal, _budget: &Budget) -> Result<Vec<Key>> {
        heap_of(input).map(|_| vec![key::pack(input)])
    }

    fn sample(
        &mut self,
        from: &[u64],
        mover: Side,
        limit: usize,
        seed: u64,
        options: &mut Options,
        budget: &Budget,
    ) -> Result<bool> {
        let heap = listable_heap(from)?;
        let (mut listed, mut work) = (Vec::new(), limit);
        let all = self.code.rests(heap).try_for_each(|(rest, digit)| {
            work = work.checked_sub(1).map_or(Break(()), Continue)?;
            digit.for_each_way(rest, u64::MAX, &mut |heaps: &[u64]| {
                listed.push(heaps.to_vec());
                if listed.len() > limit { Break(()) } else { Continue(()) }
            })
        });
        if all.is_continue() {
            return self.expand(from, mover, options, budget).map(|()| true);
        }
        listed.truncate(limit / 4);
        let mut random = fastrand::Rng::with_seed(seed);
        let drawn = (0..limit.saturating_mul(4)).filter_map(|_| self.random_option(heap, &mut random));
        listed.into_iter().chain(drawn).take(limit).try_for_each(|heaps| push(options, &heaps))?;
        Ok(false)
    }

    fn options_towards(
        &mut self,
        from: &[u64],
        _: Side,
        goal: &[Literal],
        options: &mut Options,
        _: &Budget,
    ) -> Result<bool> {
        let heap = listable_heap(from)?;
        let Some(mut heaps) = goal.iter().map(Literal::to_int).collect::<Option<Vec<u64>>>() else { return Ok(true) };
        heaps.sort_unstable();
        // The goal may leave out a heap in which nobody can move, and those are small.
        for dead in [vec![]].into_iter().chain((1..=SMALL_HEAP).map(|heap| vec![heap])) {
            let mut heaps = [dead, heaps.clone()].concat();
            heaps.sort_unstable();
            if self.allows(heap, &heaps) {
                push(options, &heaps)?;
            }
        }
        Ok(true)
    }

    fn fill(&mut self, table: &mut DenseTable, budget: &Budget) -> Flow {
        if table.fold() != grundy_core::Fold::Mex || !table.region().is_plain() {
            return Ok(());
        }
        let region = table.region();
        let first = region.axes().first().filter(|_| !region.is_tuple()).map(|axis| u64::try_from(*axis.start()));
        let Some(Ok(first)) = first else { return Ok(()) };
        let heaps = first + table.filled() as u64..first + region.cells() as u64;
        if !heaps.is_empty() {
            let known = HeapValues::up_to(&self.code, &(heaps.end - 1).into(), budget)?;
            for heap in heaps {
                budget.check()?;
                table.push(u32::try_from(known.value(heap)).ok(), budget)?;
            }
        }
        Ok(())
    }

    fn opener(&self) -> Option<Opener> {
        Some(self.code.opener())
    }
}

impl HeapRules {
    /// Whether one move turns `heap` into the sorted `heaps`.
    fn allows(&self, heap: u64, heaps: &[u64]) -> bool {
        let rest: i128 = heaps.iter().map(|&heap| i128::from(heap)).sum();
        let Ok(tokens) = i64::try_from(i128::from(heap) - rest) else { return false };
        let growing =
            || self.code.runs.iter().find(|run| (run.first..=run.last).contains(&tokens)).map(|run| run.digit);
        let digit = u64::try_from(tokens).ok().map(|tokens| self.code.digit(tokens)).or_else(growing);
        let fits = heaps.iter().all(|&heap| heap > 0 && i64::try_from(heap).is_ok());
        fits && digit.is_some_and(|digit| digit.allows(heaps.len() as u64) && has_sizes(heaps, digit.sizes))
    }

    /// One try at a random option.
    fn random_option(&self, heap: u64, random: &mut fastrand::Rng) -> Option<Vec<u64>> {
        let code = &self.code;
        let (first, last) = match code.runs.get(random.usize(..code.runs.len() + usize::from(code.tail.is_some()))) {
            Some(run) => (run.first, run.last),
            None => (code.reach().cast_signed(), i64::MAX),
        };
        let span = last.min(heap.cast_signed()).checked_sub(first).and_then(|span| u64::try_from(span).ok())?;
        let tokens = first + spread(span, random).cast_signed();
        let digit = match u64::try_from(tokens) {
            Ok(tokens) => code.digit(tokens),
            Err(_) => code.runs.iter().find(|run| run.first == first)?.digit,
        };
        random_way(heap.checked_add_signed(-tokens)?, digit, random)
    }
}

/// A number up to `most`: uniform, or of a random magnitude from either end.
fn spread(most: u64, random: &mut fastrand::Rng) -> u64 {
    let bits = random.u32(..=most.checked_ilog2().unwrap_or(0));
    match random.u8(..3) {
        0 => random.u64(..=most),
        1 => random.u64(..=most >> bits),
        _ => most - random.u64(..=most >> bits),
    }
}

fn random_way(rest: u64, digit: Digit, random: &mut fastrand::Rng) -> Option<Vec<u64>> {
    if rest == 0 {
        return digit.allows(0).then(Vec::new);
    }
    let count = random.choice((1..=rest.min(40)).filter(|&count| digit.allows(count)).collect::<Vec<_>>())?;
    if digit.sizes == Sizes::Equal {
        return rest.is_multiple_of(count).then(|| vec![rest / count; count as usize]);
    }
    let mut spare = rest - count;
    let mut heaps = Vec::new();
    for _ in 1..count {
        let extra = spread(spare, random);
        spare -= extra;
        heaps.push(1 + extra);
    }
    heaps.push(1 + spare);
    heaps.sort_unstable();
    has_sizes(&heaps, digit.sizes).then_some(heaps)
}

/// Whether sorted `heaps` differ as `sizes` asks.
fn has_sizes(heaps: &[u64], sizes: Sizes) -> bool {
    match sizes {
        Sizes::Any => true,
        Sizes::Distinct => heaps.windows(2).all(|pair| pair[0] < pair[1]),
        Sizes::NotAllEqual => heaps.len() <= 1 || heaps.first() != heaps.last(),
        Sizes::Equal => heaps.first() == heaps.last(),
    }
}
