//! Confirms guessed values: each rare value below a heap's guess must be among its options.
//!
//! Every value has a bitmap of the heaps that have it. If a small heap `i` has the value `v ^ t`, then the bitmap
//! of `v`, moved on by `i` and the tokens taken, shows heaps with an option of value `t`. A few hundred such
//! *witnesses* cover nearly a whole chunk of heaps, and the rest are searched one by one.

use grundy_core::{Budget, Reservation, Result};

use super::moves::Moves;
use super::{Context, Stretch};
use crate::classes::Classes;
use crate::values::Cell;

/// The words that one witness is read in. The last is only there to be shifted from.
const WORDS: usize = 32;

/// The heaps that are confirmed together.
pub(super) const CHUNK: usize = 64 * (WORDS - 1);

/// Witnesses that share a shift within bytes, and a look at what remains.
const ROUND: usize = 12;

/// With at most this many heaps left, searching them is cheaper than another round.
const FEW: u32 = 8;

/// The small heaps that may be witnesses, at least and for each value.
const DEPTH: (usize, usize) = (2048, 128);

/// Values from this on have no bitmap.
const MOST_ROWS: usize = 2048;

#[derive(Clone, Copy)]
struct Witness {
    row: u16,
    /// How many bytes before a chunk its bits begin.
    back: u16,
}

struct Round {
    witnesses: [Witness; ROUND],
    /// How many bits into those bytes.
    shift: u32,
}

/// For each value, the witnesses that it is an option, likeliest first.
pub(super) struct Witnesses {
    rounds: Vec<Vec<Round>>,
    classes: Classes,
    /// No witness reaches further back. It is a multiple of 64.
    depth: usize,
    _reservation: Reservation,
}

impl Witnesses {
    /// Witnesses for the heaps after `values`, of which `frequencies` counts the values of some recent ones.
    pub fn new<T: Cell>(
        values: &[T],
        frequencies: &[usize],
        classes: Classes,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<Self> {
        let rows = frequencies.len().min(MOST_ROWS);
        let wanted = (8 * rows).clamp(256, 2048);
        let _reservation = budget.reserve((rows * wanted * 2 * size_of::<Witness>()) as u128)?;
        let depth = (DEPTH.0 + DEPTH.1 * rows).min((values.len() - moves.reach) / 2).min(1 << 17) / 64 * 64;
        let mut lags = vec![Vec::new(); frequencies.len().next_power_of_two()];
        lags[0].extend(moves.leaving_one.iter().filter(|&&tokens| tokens <= depth));
        for heap in (1..depth).filter(|&heap| classes.is_common(heap, values[heap].get())) {
            let takes = moves.leaving_two.iter().take(4).filter(|&tokens| heap + tokens <= depth);
            lags[values[heap].get()].extend(takes.map(|tokens| heap + tokens));
        }
        let sample: usize = frequencies.iter().sum();
        let mut likeliest: Vec<usize> = (0..rows).filter(|&value| frequencies[value] > 0).collect();
        likeliest.sort_by_key(|&value| std::cmp::Reverse(frequencies[value]));
        // A value's bitmap may have blind spots, so the next takes over once it has covered each heap about once.
        let quotas: Vec<_> =
            likeliest.into_iter().map(|row| (row, (sample / frequencies[row]).clamp(32, 128))).collect();
        let rounds = (0..rows).map(|target| {
            let is_needed = (0..2).any(|heap| !classes.is_common(heap, target));
            let passes = (0..4).flat_map(|pass| quotas.iter().map(move |&(row, quota)| (row, pass * quota, quota)));
            let lags = &lags;
            let witnesses = passes.flat_map(|(row, used, quota)| {
                lags[row ^ target].iter().skip(used).take(quota).map(move |&lag| (row, lag))
            });
            into_rounds(witnesses.take(if is_needed { wanted } else { 0 }))
        });
        Ok(Self { rounds: rounds.collect(), classes, depth, _reservation })
    }
}

/// Groups (row, lag) pairs by their shift, keeping roughly their order.
fn into_rounds(witnesses: impl Iterator<Item = (usize, usize)>) -> Vec<Round> {
    let (mut rounds, mut open) = (Vec::new(), [(usize::MAX, ROUND); 8]);
    witnesses.for_each(|(row, lag)| {
        let (witness, shift) = (Witness { row: row as u16, back: lag.div_ceil(8) as u16 }, lag.wrapping_neg() % 8);
        let (round, filled) = &mut open[shift];
        if *filled == ROUND {
            (*round, *filled) = (rounds.len(), 0);
            rounds.push(Round { witnesses: [witness; ROUND], shift: shift as u32 });
        }
        rounds[*round].witnesses[*filled] = witness;
        *filled += 1;
    });
    rounds
}

/// Confirms one batch of heaps after another.
pub(super) struct Confirmer<'a> {
    witnesses: &'a Witnesses,
    /// A row of `stride` bytes for each value with witnesses, and one for all larger values.
    bitmaps: Vec<u8>,
    stride: usize,
    /// The heaps that the bitmaps show.
    shown: Stretch,
    _reservation: Reservation,
}

impl<'a> Confirmer<'a> {
    /// For batches of up to `batch` heaps from `start` on.
    pub fn new(witnesses: &'a Witnesses, start: usize, batch: usize, budget: &Budget) -> Result<Self> {
        // An odd number of cache lines keeps the rows from competing for the same ones.
        let stride = ((witnesses.depth + witnesses.depth / 2 + batch + CHUNK).div_ceil(512) | 1) * 64;
        let bytes = stride * (witnesses.rounds.len() + 1);
        let _reservation = budget.reserve(bytes as u128)?;
        let shown = Stretch { start: start - witnesses.depth, length: 0 };
        Ok(Self { witnesses, bitmaps: vec![0; bytes], stride, shown, _reservation })
    }

    /// The first wrong guess among `values`, which are right before `start`. Every batch but the last is whole chunks.
    pub fn first_wrong<T: Cell>(&mut self, values: &[T], start: usize, context: &Context) -> Result<Option<usize>> {
        self.show(values, start);
        let mut wrong = vec![Ok(None); (values.len() - start).div_ceil(CHUNK)];
        context.workers.for_each_piece(&mut wrong, 1, |chunk, wrong| {
            wrong[0] = context.vectors.run(
                #[inline(always)]
                || self.first_wrong_in_chunk(values, start + chunk * CHUNK, context),
            );
        });
        wrong.into_iter().find_map(Result::transpose).transpose()
    }

    /// Extends the bitmaps to all of `values`, keeping what the heaps from `start` on need.
    fn show<T: Cell>(&mut self, values: &[T], start: usize) {
        let (stride, top) = (self.stride, self.witnesses.rounds.len());
        let needed = start + (values.len() - start).next_multiple_of(CHUNK) + 64;
        if needed - self.shown.start > 8 * stride {
            let old = start - self.witnesses.depth - self.shown.start;
            for row in self.bitmaps.chunks_exact_mut(stride) {
                row.copy_within(old / 8.., 0);
                row[stride - old / 8..].fill(0);
            }
            self.shown = Stretch { start: self.shown.start + old, length: self.shown.length - old };
        }
        let bitmaps = self.bitmaps.as_mut_slice();
        let (eights, rest) = values[self.shown.end()..].as_chunks::<8>();
        let mut show = |byte: usize, values: &[T]| {
            for (bit, value) in values.iter().enumerate() {
                bitmaps[value.get().min(top) * stride + byte] |= 1 << bit;
            }
        };
        let first = self.shown.length / 8;
        eights.iter().zip(first..).for_each(|(values, byte)| show(byte, values));
        show(first + eights.len(), rest);
        self.shown.length = values.len() - self.shown.start;
    }

    #[inline(always)]
    fn first_wrong_in_chunk<T: Cell>(&self, values: &[T], start: usize, context: &Context) -> Result<Option<usize>> {
        let (byte, top) = ((start - self.shown.start) / 8, self.witnesses.rounds.len());
        let mut wrong = usize::MAX;
        let mut above = [0; WORDS];
        self.add_row(&mut above, top * self.stride + byte);
        above[WORDS - 1] = 0;
        for heap in members(&above).map(|at| start + at) {
            for target in (top..values[heap].get()).filter(|&target| !self.witnesses.classes.is_common(heap, target)) {
                if heap < wrong && !is_option(&values[..heap], target, context)? {
                    wrong = heap;
                }
            }
        }
        for target in (0..top).rev() {
            let is_rare = |offset| !self.witnesses.classes.is_common(start + offset, target);
            let rare = 0x5555_5555_5555_5555 * (u64::from(is_rare(0)) + 2 * u64::from(is_rare(1)));
            if rare != 0 {
                let mut open = above;
                open.iter_mut().for_each(|word| *word &= rare);
                self.cover(&mut open, target, byte);
                for heap in members(&open).map(|at| start + at) {
                    if heap < wrong && !is_option(&values[..heap], target, context)? {
                        wrong = heap;
                    }
                }
            }
            self.add_row(&mut above, target * self.stride + byte);
            above[WORDS - 1] = 0;
        }
        Ok((wrong != usize::MAX).then_some(wrong))
    }

    /// Takes from `open` heaps that have an option of value `target`, until few are left.
    #[inline(always)]
    fn cover(&self, open: &mut [u64; WORDS], target: usize, byte: usize) {
        for round in &self.witnesses.rounds[target] {
            // When few heaps are left, few of them share their place in a word.
            if open.iter().fold(0, |places, word| places | word).count_ones() <= FEW {
                return;
            }
            let mut reached = [0; WORDS];
            for witness in &round.witnesses {
                self.add_row(&mut reached, usize::from(witness.row) * self.stride + byte - usize::from(witness.back));
            }
            let mut next = [0; WORDS];
            next[..WORDS - 1].copy_from_slice(&reached[1..]);
            for at in 0..WORDS {
                open[at] &= !(reached[at] >> round.shift | next[at] << 1 << (63 - round.shift));
            }
        }
    }

    #[inline(always)]
    fn add_row(&self, set: &mut [u64; WORDS], from: usize) {
        assert!(self.bitmaps.len() >= 8 * WORDS && from <= self.bitmaps.len() - 8 * WORDS, "the rows hold the chunk");
        let words = self.bitmaps[from..][..8 * WORDS].as_chunks().0;
        for at in 0..WORDS {
            set[at] |= u64::from_le_bytes(words[at]);
        }
    }
}

#[inline(always)]
fn is_option<T: Cell>(values: &[T], target: usize, context: &Context) -> Result<bool> {
    context.budget.check()?;
    Ok(context.moves.unsplit(values).any(|value| value == target) || context.moves.splits_to(values, target, 1))
}

/// The places of the bits that are set.
#[inline(always)]
fn members(set: &[u64; WORDS]) -> impl Iterator<Item = usize> {
    let mut filled = 0;
    set.iter().enumerate().for_each(|(at, &word)| filled |= u64::from(word != 0) << at);
    bits(filled).flat_map(|at| bits(set[at]).map(move |bit| 64 * at + bit))
}

#[inline(always)]
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
