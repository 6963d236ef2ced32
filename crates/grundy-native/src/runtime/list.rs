//! Lists and deques, and work on runs of items that isn't worth compiling.

use std::cmp::Ordering;

use super::view::Ref;
use super::{Context, Form, Layout, address, status, words, words_mut};

/// The header of a list or a deque. Compiled code reads and writes it as three fields.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct List {
    pub items: *mut u64,
    pub length: usize,
    /// How many items fit, counting from `items`.
    pub capacity: usize,
}

impl List {
    pub const ITEMS: usize = 0;
    pub const LENGTH: usize = 1;
    pub const CAPACITY: usize = 2;
}

/// A copy of the first `used` words at `from`, with room for `room`.
pub unsafe extern "C" fn relocate(context: &mut Context, from: *const u64, used: usize, room: usize) -> i64 {
    address(context.arena.slice(room).map(|to| {
        // SAFETY: the module's invariant.
        to[..used].copy_from_slice(unsafe { words(from, used) });
        to.as_mut_ptr()
    }))
}

/// Copies `count` words, which may overlap their copy.
pub unsafe extern "C" fn move_words(to: *mut u64, from: *const u64, count: usize) -> i64 {
    if count > 0 {
        // SAFETY: the module's invariant.
        unsafe { std::ptr::copy(from, to, count) };
    }
    0
}

/// Fills `total` words with copies of the `count` words at `from`.
pub unsafe extern "C" fn repeat(to: *mut u64, total: usize, from: *const u64, count: usize) -> i64 {
    // SAFETY: the module's invariant; `to` is fresh.
    match unsafe { (words_mut(to, total), words(from, count)) } {
        (_, []) => {}
        (to, &[only]) => to.fill(only),
        (to, pattern) => to.chunks_exact_mut(count).for_each(|copy| copy.copy_from_slice(pattern)),
    }
    0
}

/// Reverses items of `stride` words.
pub unsafe extern "C" fn reverse(items: *mut u64, length: usize, stride: usize) -> i64 {
    // SAFETY: the module's invariant.
    let items = unsafe { words_mut(items, length * stride) };
    items.reverse();
    items.chunks_exact_mut(stride).for_each(<[u64]>::reverse);
    0
}

/// Sorts items of `stride` words, stably, by the value that each begins with. Its layout must be ordered.
pub unsafe extern "C" fn sort(context: &mut Context, at: *mut u64, length: usize, stride: usize, key: &Layout) -> i64 {
    // SAFETY: the module's invariant.
    let items = unsafe { words_mut(at, length * stride) };
    if stride == 1 && matches!(key.form, Form::Int) {
        items.sort_unstable_by_key(|&word| word as i64);
        return 0;
    }
    status(context.arena.copy(items).map(|before| {
        // SAFETY: the copy was just made.
        let mut order: Vec<&[u64]> = unsafe { words(before, items.len()) }.chunks_exact(stride).collect();
        let key_of = |item| Ref { layout: key, words: item };
        order.sort_by(|a, b| key_of(*a).compare(key_of(*b)).unwrap_or(Ordering::Equal));
        items.chunks_exact_mut(stride).zip(order).for_each(|(slot, item)| slot.copy_from_slice(item));
    }))
}
