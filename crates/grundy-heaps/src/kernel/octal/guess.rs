//! Guesses values on the assumption that no further heap is rare: each is the least common value that no
//! move reaches.
//!
//! A move to a common value is then a *tap*: a fixed distance back to a common heap, and a fixed value to add.
//! Taps that reach back past a block of heaps are applied to the whole block at once, as vector shifts.

use grundy_core::{Budget, Reservation, Result};

use super::machine::Vectors;
use super::marks::{PLANE, Tap, mark};
use super::moves::Moves;
use super::ranks::{NO_RANK, Ranks, Window};
use super::rare::Rare;
use super::{Context, Stretch};
use crate::values::Cell;

/// The heaps that far taps mark at once, and that middle taps do.
pub(super) const BLOCK: usize = 32;
const STRIP: usize = 8;

/// Splitting digits share their far taps if they are at most this far apart.
const SHARED_SPREAD: usize = 256;

/// One plane of the marks of a block.
pub(super) type Marks = [u32; BLOCK];

/// The taps of a game, by how far back they reach.
pub(super) struct Taps {
    /// Less than a strip; the nearest come last.
    near: Vec<Tap>,
    middle: Vec<Tap>,
    /// A block or more. Like the distant ones, each stands for a tap at its lag plus each of `delays`.
    far: Vec<Tap>,
    /// Two batches or more, so that other threads can mark a batch ahead.
    distant: Vec<Tap>,
    delays: Vec<usize>,
    /// How many blocks before a batch the delays reach into.
    lead: usize,
    /// Ranks past these planes take a slow path.
    planes: usize,
    _reservation: Reservation,
}

impl Taps {
    /// How many taps are marked for each heap.
    pub fn count(rare: &Rare, moves: &Moves) -> usize {
        let copies = if Self::are_shared(moves) { 1 } else { moves.leaving_two.len() };
        copies * rare.heaps.len() + moves.leaving_one.len() + BLOCK * (moves.leaving_two.len() - 1)
    }

    fn are_shared(moves: &Moves) -> bool {
        moves.leaving_two[moves.leaving_two.len() - 1] - moves.leaving_two[0] <= SHARED_SPREAD
    }

    /// The taps are valid from this heap on. Earlier, a move of one heap might leave a rare one.
    pub fn first_heap(rare: &Rare, moves: &Moves) -> usize {
        rare.last() + moves.reach + BLOCK + 1
    }

    pub fn new(rare: &Rare, moves: &Moves, planes: usize, batch: usize, budget: &Budget) -> Result<Self> {
        let _reservation = budget.reserve(2 * (Self::count(rare, moves) * size_of::<Tap>()) as u128)?;
        let (ranks, first_take) = (Ranks::of(rare.classes), moves.leaving_two[0]);
        let (takes, delays) = if Self::are_shared(moves) {
            (&moves.leaving_two[..1], moves.leaving_two.iter().map(|tokens| tokens - first_take).collect())
        } else {
            (&moves.leaving_two[..], vec![0])
        };
        // Where parity counts, an odd number of tokens turns a common value into a rare one.
        let keeps_class = |tokens: &&usize| rare.classes.common[0] == rare.classes.common[*tokens % 2];
        let mut close: Vec<Tap> =
            moves.leaving_one.iter().filter(keeps_class).map(|&lag| Tap { lag, added: 0 }).collect();
        let (mut far, mut distant) = (Vec::new(), Vec::new());
        for (tokens, &(heap, value)) in
            takes.iter().flat_map(|tokens| rare.heaps.iter().map(move |rare| (tokens, rare)))
        {
            let tap = Tap { lag: tokens + heap, added: ranks.squeeze(value as u16).into() };
            match tap.lag {
                ..BLOCK => close.extend(delays.iter().map(|delay| Tap { lag: tap.lag + delay, ..tap })),
                lag if lag < 2 * batch => far.push(tap),
                _ => distant.push(tap),
            }
        }
        close.sort_unstable_by(|a, b| b.cmp(a));
        close.dedup();
        let (near, middle) = close.into_iter().partition(|tap| tap.lag < STRIP);
        let lead = delays[delays.len() - 1].div_ceil(BLOCK);
        Ok(Self { near, middle, far, distant, delays, lead, planes, _reservation })
    }

    /// How far before a batch the distant taps read; 0 if there are none.
    pub fn distant_depth(&self) -> usize {
        self.distant.iter().map(|tap| tap.lag + self.lead * BLOCK).max().unwrap_or(0)
    }

    fn own_depth(&self) -> usize {
        let far = self.far.iter().map(|tap| tap.lag + self.lead * BLOCK);
        far.chain(self.near.iter().chain(&self.middle).map(|tap| tap.lag)).fold(self.lead * BLOCK, usize::max)
    }

    /// The marks of the distant taps for the blocks of `batch` and its lead, each block with all its planes.
    pub fn mark_distant(&self, marks: &mut Vec<Marks>, batch: Stretch, past: &Window, context: &Context) {
        marks.clear();
        if self.distant.is_empty() {
            return;
        }
        marks.resize((self.lead + batch.length.div_ceil(BLOCK)) * self.planes, [0; BLOCK]);
        let blocks = ((1 << 14) / (self.distant.len() * self.planes)).max(2);
        let start = batch.start - self.lead * BLOCK - past.first;
        context.workers.for_each_piece(marks, blocks * self.planes, |piece, marks| {
            context.vectors.run(
                #[inline(always)]
                || {
                    for (block, marks) in marks.chunks_exact_mut(self.planes).enumerate() {
                        // Marks that the budget cut short are never used.
                        if context.budget.check().is_ok() {
                            mark(
                                marks,
                                &self.distant,
                                &past.ranks,
                                start + (piece * blocks + block) * BLOCK,
                                context.vectors,
                            );
                        }
                    }
                },
            );
        });
    }
}

/// Guesses one batch of heaps after another.
pub(super) struct Guesser<'a> {
    taps: &'a Taps,
    ranks: Ranks,
    window: Window,
    /// For each plane, the marks of the far and distant taps: those of the lead, then of the current block.
    recent: Vec<Vec<u32>>,
    seen: Vec<bool>,
}

impl<'a> Guesser<'a> {
    #[inline(always)]
    pub fn new<T: Cell>(taps: &'a Taps, ranks: Ranks, values: &[T], batch: usize, budget: &Budget) -> Result<Self> {
        let mut window = Window::new(values.len(), taps.own_depth(), batch, budget)?;
        window.catch_up(values, ranks, budget)?;
        let recent = vec![vec![0; taps.lead * BLOCK + batch]; taps.planes];
        Ok(Self { taps, ranks, window, recent, seen: Vec::new() })
    }

    /// Guesses the values of `batch`, which follows the last. `distant` and `past` are as in [`Taps::mark_distant`].
    #[inline(always)]
    pub fn guess(&mut self, values: &mut Vec<u16>, batch: Stretch, distant: &[Marks], past: &Window, vectors: Vectors) {
        let Taps { planes, lead, .. } = *self.taps;
        self.window.slide();
        let (start, blocks) = (self.window.ranks.len(), batch.length.div_ceil(BLOCK));
        self.window.ranks.resize(start + blocks * BLOCK, 0);
        let (mut marks, mut strip) = (vec![[0; BLOCK]; planes], vec![[0; STRIP]; planes.next_multiple_of(2)]);
        for block in 0..lead + blocks {
            let at = start + block * BLOCK - lead * BLOCK;
            for (plane, marks) in marks.iter_mut().enumerate() {
                *marks = distant.get(block * planes + plane).copied().unwrap_or([0; BLOCK]);
            }
            mark(&mut marks, &self.taps.far, &self.window.ranks, at, vectors);
            self.add_delayed(&mut marks, block);
            for offset in (0..BLOCK).step_by(STRIP).filter(|_| block >= lead) {
                for (strip, marks) in strip.iter_mut().zip(&marks) {
                    *strip = marks.as_chunks().0[offset / STRIP];
                }
                mark(&mut strip[..planes], &self.taps.middle, &self.window.ranks, at + offset, vectors);
                self.settle_strip(&strip, at + offset, past);
            }
        }
        values.resize(batch.length, 0);
        let mut heap = batch.start as u16;
        for (value, &rank) in values.iter_mut().zip(&self.window.ranks[start..]) {
            *value = self.ranks.value(heap, rank);
            heap = heap.wrapping_add(1);
        }
    }

    /// Adds the marks of the other splitting digits, which are those of earlier heaps.
    #[inline(always)]
    fn add_delayed(&mut self, marks: &mut [Marks], block: usize) {
        if self.taps.lead == 0 {
            return;
        }
        for (marks, recent) in marks.iter_mut().zip(&mut self.recent) {
            recent[block * BLOCK..][..BLOCK].copy_from_slice(marks);
            for delay in self.taps.delays[1..].iter().filter(|_| block >= self.taps.lead) {
                let earlier = &recent[block * BLOCK - delay..][..BLOCK];
                (0..BLOCK).for_each(|lane| marks[lane] |= earlier[lane]);
            }
        }
    }

    /// Applies the near taps to each heap of a strip in turn, two planes at a time, and takes the mex.
    #[inline(always)]
    fn settle_strip(&mut self, strip: &[[u32; STRIP]], start: usize, past: &Window) {
        for lane in 0..STRIP {
            let (at, ranks) = (start + lane, self.window.ranks.as_slice());
            let mut rank = 0;
            for [low, high] in strip.as_chunks().0 {
                let mut set = u64::from(low[lane]) | u64::from(high[lane]) << PLANE;
                if set != u64::MAX {
                    for tap in &self.taps.near {
                        set |= 1_u64.unbounded_shl(u32::from(ranks[at - tap.lag]) ^ tap.added ^ rank);
                    }
                }
                rank += set.trailing_ones();
                if set != u64::MAX {
                    break;
                }
            }
            let in_planes = (rank as usize) < self.taps.planes * PLANE;
            self.window.ranks[at] = if in_planes { rank as u16 } else { self.rank_past_planes(at, past) };
        }
    }

    /// The mex of all taps, one at a time. It is capped at a rank whose value is still too large to be accepted.
    #[cold]
    #[inline(never)]
    fn rank_past_planes(&mut self, at: usize, past: &Window) -> u16 {
        let Self { taps, window, seen, .. } = self;
        let heap = window.first + at;
        seen.clear();
        seen.resize(2 * taps.planes * PLANE, false);
        loop {
            let mut apply = |taps: &[Tap], window: &Window, heap: usize| {
                for tap in taps {
                    let rank = u32::from(window.ranks[heap - tap.lag - window.first]) ^ tap.added;
                    if let Some(seen) = seen.get_mut(rank as usize) {
                        *seen = true;
                    }
                }
            };
            apply(&taps.near, window, heap);
            apply(&taps.middle, window, heap);
            for delay in &taps.delays {
                apply(&taps.far, window, heap - delay);
                apply(&taps.distant, past, heap - delay);
            }
            let (rank, cap) = (seen.iter().take_while(|&&seen| seen).count(), usize::from(NO_RANK / 2));
            if rank < seen.len() || rank >= cap {
                return rank.min(cap) as u16;
            }
            seen.resize(2 * seen.len(), false);
        }
    }
}
