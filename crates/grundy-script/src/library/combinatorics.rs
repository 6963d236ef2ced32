//! Products, permutations and combinations, each an odometer of indices.

use super::call::{Call, given};
use crate::fault::{Eval, fault};
use crate::value::Value;
use crate::{Builtin, Interpreter};

/// An iterator of `row(indices)`, from `first` for as long as `advance` finds more.
fn odometer(
    mut first: Option<Vec<usize>>,
    row: impl Fn(&[usize]) -> Value + 'static,
    advance: impl Fn(&mut [usize]) -> Option<()> + 'static,
) -> Value {
    Value::iterator(move |_| {
        let item = first.as_deref().map(&row);
        first.take_if(|indices| advance(indices).is_none());
        Ok(item)
    })
}

impl Interpreter {
    fn size(&self, size: &Value, each: usize) -> Eval<usize> {
        let size = usize::try_from(size.to_int()?).map_err(|_| fault!(ValueError, "the size must not be negative"))?;
        self.meter.fits_values(size.saturating_mul(each)).map(|()| size)
    }

    pub(super) fn combinatorics(&self, builtin: Builtin, call: Call) -> Eval {
        if builtin == Builtin::Product {
            return self.product(call);
        }
        let ([pool], [size]) = call.bind(["iterable"], ["r"])?;
        let (pool, repeats) = (self.collect(pool)?, builtin == Builtin::CombinationsWithReplacement);
        let length = pool.len();
        let size = match given(size) {
            Some(size) => self.size(size, repeats.into())?,
            None if builtin == Builtin::Permutations => length,
            None => return Err(call.miscounted()),
        };
        let row = move |indices: &[usize]| Value::tuple(indices[..size].iter().map(|&at| pool[at].copied()));
        if builtin == Builtin::Permutations {
            return Ok(odometer((size <= length).then(|| (0..length).collect()), row, move |order| {
                next_arrangement(order, size)
            }));
        }
        let gap = usize::from(!repeats);
        let first = (size == 0 || (size - 1) * gap < length).then(|| (0..size).map(|at| at * gap).collect());
        Ok(odometer(first, row, move |indices| {
            let at = (0..size).rfind(|&at| indices[at] + (size - 1 - at) * gap + 1 < length)?;
            let raised = indices[at] + 1;
            indices[at..].iter_mut().zip(0..).for_each(|(index, offset)| *index = raised + offset * gap);
            Some(())
        }))
    }

    fn product(&self, call: Call) -> Eval {
        let repeat = call.named(["repeat"])?[0].map_or(Ok(1), |repeat| self.size(repeat, call.positional.len()))?;
        let pools = call.positional.iter().map(|pool| self.collect(pool)).collect::<Eval<Vec<_>>>()?;
        let lengths: Vec<usize> = pools.iter().map(Vec::len).cycle().take(pools.len() * repeat).collect();
        let first = (!lengths.contains(&0)).then(|| vec![0; lengths.len()]);
        let row = move |indices: &[usize]| {
            Value::tuple(indices.iter().zip(pools.iter().cycle()).map(|(&at, pool)| pool[at].copied()))
        };
        Ok(odometer(first, row, move |indices| {
            let at = (0..indices.len()).rfind(|&at| indices[at] + 1 < lengths[at])?;
            indices[at] += 1;
            indices[at + 1..].fill(0);
            Some(())
        }))
    }
}

/// Steps to the next order whose first `size` places differ; the others are kept ascending.
fn next_arrangement(order: &mut [usize], size: usize) -> Option<()> {
    order[size..].reverse();
    let pivot = order.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let larger = order.iter().rposition(|&index| index > order[pivot])?;
    order.swap(pivot, larger);
    order[pivot + 1..].reverse();
    Some(())
}
