//! Nim in which a heap may instead be split into exactly k non-empty heaps, for k = 2 (Lasker) and k = 3.
//!
//! In both games a heap is worth its size, except that each positive multiple of 2^k swaps values with
//! the heap below it.

use grundy_core::{Budget, Literal, Question, Result, Solution};
use hashbrown::HashSet;

use crate::answer::{Answer, HeapMove};
use crate::input::literals::natural;
use crate::moves::Counting;
use crate::size::Size;
use crate::sum::{self, Part};
use crate::theorem::Theorem;

/// A heap that splits into `K` pieces.
pub(crate) struct Heap<T, const K: usize>(pub T);

/// The typed answer for a sum of heaps.
pub(crate) fn typed<const K: usize>(heaps: &[u64]) -> Result<Answer<HeapMove>> {
    sum::answer(&heaps.iter().map(|&size| Heap::<u128, K>(size.into())).collect::<Vec<_>>())
}

/// The answer to `solve`.
pub(crate) fn solve<const K: usize>(
    theorem: &Theorem,
    question: &Question,
    budget: &Budget,
) -> Result<Option<Solution>> {
    sum::solve(theorem, question, budget, |input| natural(input, "a heap").map(Heap::<_, K>))
}

impl<T: Size, const K: usize> Heap<T, K> {
    const BASE: u8 = 1 << K;

    /// The value of a heap, and equally the heap that has a value.
    fn swap(size: T) -> T {
        match Self::digit(&size) {
            0 if !size.is_zero() => size - T::one(),
            last if last == Self::BASE - 1 => size + T::one(),
            _ => size,
        }
    }

    /// The last digit in base 2^K.
    fn digit(size: &T) -> u8 {
        (size.clone() % T::from(Self::BASE)).to_u8().expect("a digit is below the base")
    }

    /// One more than what a last digit of a value adds to the size of its heap.
    fn offset(digit: u8) -> u8 {
        digit + u8::from(digit > 0) + u8::from(digit == Self::BASE - 1)
    }

    /// The ordered splits whose values have these last digits and XOR to `value`. The rest of each value is
    /// the rest of its heap, so the sum and the XOR of those rests are both known.
    fn splits(&self, value: &T, digits: [u8; K]) -> Option<impl Iterator<Item = Vec<T>> + use<T, K>> {
        let offsets = T::from(digits.into_iter().map(Self::offset).sum());
        let raised = self.0.clone() + T::from(K as u8);
        let rests = (raised >= offsets).then(|| raised - offsets).filter(|rests| Self::digit(rests) == 0)?;
        let pieces = with_sum_and_xor::<T, K>(rests >> K, value.clone() >> K)?;
        Some(pieces.filter_map(move |rests| {
            let raised = rests.into_iter().zip(digits).map(|(rest, digit)| (rest << K) + T::from(Self::offset(digit)));
            raised.map(|size| (size > T::one()).then(|| size - T::one())).collect()
        }))
    }
}

/// Every `K` numbers with this sum and this XOR. The two fix how many of the numbers have each bit:
/// sum - XOR is twice the bits that at least two of them have.
fn with_sum_and_xor<T: Size, const K: usize>(sum: T, mut xor: T) -> Option<impl Iterator<Item = [T; K]> + use<T, K>> {
    let mut shared = (sum >= xor).then(|| sum - xor.clone()).filter(T::is_even)? >> 1;
    let mut counts = Vec::new();
    while !(xor.is_zero() && shared.is_zero()) {
        counts.push(usize::from(xor.is_odd()) + 2 * usize::from(shared.is_odd()));
        (xor, shared) = (xor >> 1, shared >> 1);
    }
    // A bit goes to the `count` numbers from some first one on, cyclically. With K at most 3, that is every choice.
    let mut firsts = counts.iter().all(|&count| count <= K).then(|| Some(vec![0; counts.len()]))?;
    Some(std::iter::from_fn(move || {
        let current = firsts.as_mut()?;
        let numbers = std::array::from_fn(|number| {
            let bits = counts.iter().zip(&*current).rev().map(|(&count, &first)| (number + K - first) % K < count);
            bits.fold(T::zero(), |high, bit| (high << 1) + T::from(bit.into()))
        });
        match (0..counts.len()).find(|&bit| counts[bit] % K != 0 && current[bit] + 1 < K) {
            Some(bit) => {
                current[..bit].fill(0);
                current[bit] += 1;
            }
            None => firsts = None,
        }
        Some(numbers)
    }))
}

impl<T: Size, const K: usize> Part for Heap<T, K> {
    type Value = T;
    type Move = Vec<T>;
    const COUNTING: Counting = Counting::Costly;

    fn value(&self) -> T {
        Self::swap(self.0.clone())
    }

    fn moves_to(&self, value: T) -> impl Iterator<Item = Vec<T>> {
        let taking = Some(Self::swap(value.clone())).filter(|rest| *rest < self.0).map(|rest| vec![rest]);
        let last = Self::digit(&value);
        let digit_choices = (0..1_u8 << (K * (K - 1))).map(move |choice| {
            let mut digits: [u8; K] = std::array::from_fn(|at| (choice >> (K * at)) % Self::BASE);
            digits[K - 1] = digits.iter().fold(last, |xor, digit| xor ^ digit);
            digits
        });
        let splits =
            digit_choices.filter(|digits| digits.is_sorted()).filter_map(move |digits| self.splits(&value, digits));
        let mut seen = HashSet::new();
        taking.into_iter().chain(splits.flatten().filter_map(move |mut pieces| {
            pieces.sort();
            seen.insert(pieces.clone()).then_some(pieces)
        }))
    }

    fn show(&self, to: Vec<T>) -> (Vec<Literal>, String) {
        sum::show_heaps(&self.0, to)
    }

    fn explain(&self) -> String {
        format!("{} mod {} = {}, so that heap is worth {}.", self.0, Self::BASE, Self::digit(&self.0), self.value())
    }
}
