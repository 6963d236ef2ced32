//! Lists the options of a heap one by one, straight from the definition.

use std::ops::ControlFlow::{self, Continue};

use super::{Code, Digit, Sizes};

/// Is shown one option: its non-empty heaps, in ascending order.
pub(crate) trait Visit<Stop>: FnMut(&[u64]) -> ControlFlow<Stop> {}

impl<Stop, F: FnMut(&[u64]) -> ControlFlow<Stop>> Visit<Stop> for F {}

impl Code {
    /// For each number of tokens that can be taken from `heap`, in ascending order: the tokens left, and the digit.
    /// `heap` must be below 2^63.
    pub(crate) fn rests(&self, heap: u64) -> impl Iterator<Item = (u64, Digit)> {
        let finite =
            self.finite_takes().map_while(move |(tokens, digit)| Some((heap.checked_add_signed(-tokens)?, digit)));
        let tail = self.tail.iter().flat_map(move |tail| (tail.start..=heap).zip(tail.digits.iter().cycle()));
        finite.chain(tail.filter(|(_, digit)| digit.counts != 0).map(move |(tokens, &digit)| (heap - tokens, digit)))
    }

    /// Visits every option of `heap` once.
    pub(crate) fn for_each_option<Stop>(&self, heap: u64, mut visit: impl Visit<Stop>) -> ControlFlow<Stop> {
        self.rests(heap).try_for_each(|(rest, digit)| digit.for_each_way(rest, u64::MAX, &mut visit))
    }
}

impl Digit {
    /// Visits the ways to leave `rest` tokens in which no heap but the largest is above `cap`.
    pub(crate) fn for_each_way<Stop>(self, rest: u64, cap: u64, visit: &mut impl Visit<Stop>) -> ControlFlow<Stop> {
        if rest == 0 {
            return if self.allows(0) { visit(&[]) } else { Continue(()) };
        }
        if self.allows(1) {
            visit(&[rest])?;
        }
        self.split_counts(rest).try_for_each(|count| for_each_split(rest, count, self.sizes, cap, visit))
    }
}

/// Visits the ways to make `count` heaps (two or more) of `tokens`, with none but the largest above `cap`.
/// Ways whose second largest heap is small come first.
fn for_each_split<Stop>(
    tokens: u64,
    count: u64,
    sizes: Sizes,
    cap: u64,
    visit: &mut impl Visit<Stop>,
) -> ControlFlow<Stop> {
    if sizes == Sizes::Equal {
        return if tokens.is_multiple_of(count) { visit(&vec![tokens / count; count as usize]) } else { Continue(()) };
    }
    if count == 2 {
        let most = if sizes == Sizes::Any { tokens / 2 } else { (tokens - 1) / 2 };
        return (1..most.min(cap) + 1).try_for_each(|small| visit(&[small, tokens - small]));
    }
    let gap = u64::from(sizes == Sizes::Distinct);
    let least = |at: usize| 1 + gap * at as u64;
    let last = count as usize - 1;
    let mut heaps: Vec<u64> = (0..=last).map(least).collect();
    let mut others: u64 = heaps[..last].iter().sum();
    if others + heaps[last] > tokens {
        return Continue(());
    }
    loop {
        heaps[last] = tokens - others;
        if sizes != Sizes::NotAllEqual || heaps[0] != heaps[last] {
            visit(&heaps)?;
        }
        // Like an odometer: grow the first heap that has room, and put those before it back to their least.
        let mut at = 0;
        loop {
            let (grown, second) = (heaps[at] + 1, heaps[last - 1] + u64::from(at == last - 1));
            let in_order = if at == last - 1 { grown <= cap } else { grown + gap <= heaps[at + 1] };
            if in_order && others + 1 + second + gap <= tokens {
                heaps[at] = grown;
                others += 1;
                break;
            }
            others -= heaps[at] - least(at);
            heaps[at] = least(at);
            at += 1;
            if at == last {
                return Continue(());
            }
        }
    }
}
