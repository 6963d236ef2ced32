//! When a period without a saltus must go on for ever (Guy and Smith, 1956).
//!
//! Past a certain size, every option of `n + p` has a heap large enough to give up `p` tokens and keep its
//! value, which makes an option of `n`; and the other way round. So `n + p` and `n` have the same mex.

use grundy_core::Evidence;
use num_integer::Integer;

use super::Period;
use crate::Code;
use crate::code::Sizes;

/// How many heaps, from 0, must show `period` to prove it; `None` if the theorem doesn't cover the code.
pub(crate) fn heaps_to_prove(code: &Code, period: Period) -> Option<u64> {
    let parts = code.most_heaps()?.max(1);
    let restricted = code.digits().any(|digit| digit.sizes != Sizes::Any);
    if period.saltus != 0 || (restricted && (parts > 2 || code.digits().any(|digit| digit.sizes == Sizes::Equal))) {
        return None;
    }
    // A shift must keep the tail's digits in step, and a move in the tail can take one shift fewer.
    let shift = period.period.lcm(&code.tail_period());
    let most_taken = code.reach() + if code.tail.is_some() { shift } else { 0 };
    // A heap that gives up tokens must not become empty, so a preperiod of 0 counts as 1.
    let start = period.preperiod.max(1);
    // If the two heaps would become equal, the smaller gives up the tokens instead, and must be large too.
    let spare = if restricted { shift } else { 0 };
    parts.checked_mul(start + shift)?.checked_add(most_taken)?.checked_add(spare)
}

/// The grounds for a period that [`heaps_to_prove`] heaps have shown.
pub(crate) fn theorem(code: &Code) -> Evidence {
    Evidence::proved(if !code.splits() {
        "a repeated window: the values that a move can reach have come round again"
    } else if code.is_octal() && code.digits().all(|digit| digit.sizes == Sizes::Any) {
        "the periodicity theorem of Guy and Smith"
    } else {
        "the periodicity theorem of Guy and Smith, extended to this kind of code"
    })
}
