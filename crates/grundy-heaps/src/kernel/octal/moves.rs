//! The moves of an octal game, and the search for one that reaches a given value.

use std::ops::Range;

use crate::Code;
use crate::code::Sizes;
use crate::values::Cell;

/// Pairs compared between two branches.
const STEP: usize = 64;

/// The numbers of tokens that a move can take, in ascending order, by what it leaves.
pub(super) struct Moves {
    pub leaving_none: Vec<usize>,
    pub leaving_one: Vec<usize>,
    /// There is at least one.
    pub leaving_two: Vec<usize>,
    /// Whether the two heaps must differ.
    pub distinct: bool,
    /// The most that any move takes.
    pub reach: usize,
}

impl Moves {
    pub fn of(code: &Code) -> Self {
        let leaving = |heaps| {
            let takes = code.finite_takes().filter(|(_, digit)| digit.allows(heaps));
            takes.map(|(tokens, _)| usize::try_from(tokens).expect("no octal digit adds tokens")).collect()
        };
        Self {
            leaving_none: leaving(0),
            leaving_one: leaving(1),
            leaving_two: leaving(2),
            distinct: code.digits().any(|digit| digit.sizes == Sizes::Distinct),
            reach: code.reach() as usize,
        }
    }

    /// The numbers of tokens that the splits of `heap` share out, in descending order.
    #[inline(always)]
    pub fn totals(&self, heap: usize) -> impl Iterator<Item = usize> {
        self.leaving_two.iter().map_while(move |&tokens| heap.checked_sub(tokens))
    }

    /// The sizes of the smaller heap in a split of `total` tokens are those from 1 up to this, exclusive.
    #[inline(always)]
    pub fn smaller_end(&self, total: usize) -> usize {
        (total + 2 - usize::from(self.distinct)) / 2
    }

    /// The values of the options without a split, for the heap after `values`.
    #[inline(always)]
    pub fn unsplit<T: Cell>(&self, values: &[T]) -> impl Iterator<Item = usize> {
        let heap = values.len();
        let empties = heap <= self.reach && self.leaving_none.binary_search(&heap).is_ok();
        let takes = self.leaving_one.iter().take_while(move |&&tokens| tokens < heap);
        takes.map(move |tokens| values[heap - tokens].get()).chain(empties.then_some(0))
    }

    /// Whether the heap after `values` has a split of value `target` whose smaller heap is `from` or more.
    #[inline(always)]
    pub fn splits_to<T: Cell>(&self, values: &[T], target: usize, mut from: usize) -> bool {
        // The totals take turns, since a value may be frequent in one and missing from another.
        while target <= T::LARGEST && from <= values.len() / 2 {
            let end = 4 * from + 16 * STEP;
            for total in self.totals(values.len()) {
                if any_pair(values, total, from..end.min(self.smaller_end(total)), T::new(target)) {
                    return true;
                }
            }
            from = end;
        }
        false
    }
}

/// The values of the `smaller` heaps, and of their partners in `total` in the opposite order.
#[inline(always)]
fn sides<T>(values: &[T], total: usize, smaller: Range<usize>) -> (&[T], &[T]) {
    if smaller.is_empty() {
        return (&[], &[]);
    }
    (&values[smaller.clone()], &values[total + 1 - smaller.end..=total - smaller.start])
}

/// Sets `seen[value]` for the splits of `total` whose smaller heap is in `smaller`.
#[inline(always)]
pub(super) fn mark_pairs<T: Cell>(seen: &mut [u8], values: &[T], total: usize, smaller: Range<usize>) {
    let (small, large) = sides(values, total, smaller);
    let Some(all) = seen.len().checked_sub(1) else { return };
    // The length is a power of two above every value, so the mask only spares a bounds check.
    for (&small, &large) in small.iter().zip(large.iter().rev()) {
        seen[(small ^ large).get() & all] = 1;
    }
}

#[inline(always)]
fn any_pair<T: Cell>(values: &[T], total: usize, smaller: Range<usize>, target: T) -> bool {
    let (small, large) = sides(values, total, smaller);
    let ((small, small_rest), (large_rest, large)) = (small.as_chunks::<STEP>(), large.as_rchunks::<STEP>());
    for (small, large) in small.iter().zip(large.iter().rev()) {
        let mut found = false;
        for at in 0..STEP {
            found |= small[at] ^ large[STEP - 1 - at] == target;
        }
        if found {
            return true;
        }
    }
    small_rest.iter().zip(large_rest.iter().rev()).any(|(&small, &large)| small ^ large == target)
}

/// The least value from `from` on that isn't marked; the length of `seen` if there is none.
#[inline(always)]
pub(super) fn next_unseen(seen: &[u8], from: usize) -> usize {
    let (words, rest) = seen[from..].as_chunks::<8>();
    for (at, word) in words.iter().enumerate() {
        let unseen = u64::from_le_bytes(*word) ^ 0x0101_0101_0101_0101;
        if unseen != 0 {
            return from + 8 * at + unseen.trailing_zeros() as usize / 8;
        }
    }
    seen.len() - rest.len() + rest.iter().take_while(|&&mark| mark != 0).count()
}
