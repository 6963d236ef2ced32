//! Sets, which probe and grow as the interpreter's do, so that loops over them go in the same order.
//!
//! The helpers that change a set all take the context, the set, the layout of its items, a number that some
//! ignore, and then other sets of the same layout.

use grundy_script::value::probes;

use super::table::Table;
use super::view::Ref;
use super::{Arena, Context, FAILED, Layout, status, word};

const SMALLEST: usize = 8;

fn mask(table: &Table) -> usize {
    table.extent.max(SMALLEST) - 1
}

/// Where the entry for `key` begins among the words, or else where it would go.
#[inline]
fn locate(table: &Table, item: &Layout, hash: u64, key: Ref) -> Result<usize, usize> {
    let (slots, stride, mut free) = (table.slots(item.width), Table::PREFIX + item.width, None);
    for start in probes(hash as i64, mask(table)).map(|at| at * stride) {
        match slots.get(start..start + stride) {
            Some([Table::LIVE, own, words @ ..]) if *own == hash && key.equals(Ref { layout: item, words }) => {
                return Ok(start);
            }
            Some([Table::LIVE, ..]) => {}
            Some([Table::REMOVED, ..]) => free = Some(start),
            _ => return Err(free.unwrap_or(start)),
        }
    }
    unreachable!("the probes never end")
}

#[inline]
pub fn contains(table: &Table, item: &Layout, hash: u64, key: Ref) -> bool {
    locate(table, item, hash, key).is_ok()
}

#[inline]
fn write(table: &mut Table, start: usize, hash: u64, key: &[u64]) {
    let entry = &mut table.slots_mut(key.len())[start..][..Table::PREFIX + key.len()];
    let was_empty = entry[0] == Table::EMPTY;
    (entry[0], entry[1]) = (Table::LIVE, hash);
    entry[Table::PREFIX..].iter_mut().zip(key).for_each(|(slot, &word)| *slot = word);
    (table.length, table.fill, table.version) =
        (table.length + 1, table.fill + usize::from(was_empty), table.version + 1);
}

/// Adds a key whose layout is that of the items.
#[inline]
pub fn insert(arena: &mut Arena, table: &mut Table, hash: u64, key: Ref) -> Option<()> {
    let Err(start) = locate(table, key.layout, hash, key) else { return Some(()) };
    if table.extent == 0 {
        resize(arena, table, key.layout, 0)?;
    }
    let before = table.fill;
    write(table, start, hash, key.words);
    if table.fill > before && table.fill * 5 >= mask(table) * 3 { regrow(arena, table, key.layout) } else { Some(()) }
}

fn regrow(arena: &mut Arena, table: &mut Table, item: &Layout) -> Option<()> {
    resize(arena, table, item, table.length * if table.length > 50_000 { 2 } else { 4 })
}

fn resize(arena: &mut Arena, table: &mut Table, item: &Layout, above: usize) -> Option<()> {
    let extent = (above + 1).next_power_of_two().max(SMALLEST);
    let entries = arena.slice(extent * (Table::PREFIX + item.width))?;
    entries.fill(Table::EMPTY);
    let old = std::mem::replace(table, Table { entries: entries.as_mut_ptr(), extent, length: 0, fill: 0, ..*table });
    place_all(table, &old, item);
    Some(())
}

/// Puts the items of `from` into a table that is empty and large enough.
fn place_all(table: &mut Table, from: &Table, item: &Layout) {
    for entry in from.live(item, 0) {
        let starts = probes(entry.hash as i64, mask(table)).map(|at| at * (Table::PREFIX + item.width));
        let free = starts.into_iter().find(|&start| table.slots(item.width)[start] == Table::EMPTY);
        write(table, free.expect("the probes never end"), entry.hash, entry.key.words);
    }
}

fn make_room(arena: &mut Arena, table: &mut Table, item: &Layout, more: usize) -> Option<()> {
    if (table.fill + more) * 5 >= mask(table) * 3 {
        resize(arena, table, item, (table.length + more) * 2)
    } else {
        Some(())
    }
}

/// The entry for a key of any hashable layout, or 0.
pub unsafe extern "C" fn lookup(table: &Table, item: &Layout, layout: &Layout, key: *const u64) -> i64 {
    // SAFETY: the module's invariant.
    let key = unsafe { Ref::at(layout, key) };
    locate(table, item, key.hash(), key).map_or(0, |start| word(table.entries.wrapping_add(start)) as i64)
}

pub unsafe extern "C" fn add(context: &mut Context, table: &mut Table, item: &Layout, key: *const u64) -> i64 {
    // SAFETY: the module's invariant.
    let key = unsafe { Ref::at(item, key) };
    status(insert(&mut context.arena, table, key.hash(), key))
}

/// Makes room for `more` items at once.
pub extern "C" fn reserve(context: &mut Context, table: &mut Table, item: &Layout, more: usize) -> i64 {
    status(make_room(&mut context.arena, table, item, more))
}

/// Sweeps away the marks of removed items, if there are many.
pub extern "C" fn tidy(context: &mut Context, table: &mut Table, item: &Layout, _: u64) -> i64 {
    if table.fill - table.length > mask(table) / 4 { status(regrow(&mut context.arena, table, item)) } else { 0 }
}

/// Removes some item, and gives its entry.
pub extern "C" fn pop(_: &mut Context, table: &mut Table, item: &Layout, _: u64) -> i64 {
    let (first, stride) = ((table.finger & mask(table)).min(table.extent), Table::PREFIX + item.width);
    let is_live = |&at: &usize| table.slots(item.width)[at * stride] == Table::LIVE;
    let Some(at) = (first..table.extent).chain(0..first).find(is_live) else { return FAILED };
    table.finger = at + 1;
    table.remove_at(at * stride, item.width);
    word(table.entries.wrapping_add(at * stride)) as i64
}

/// Runs `change` on two sets, unless they are one.
unsafe fn combine(
    table: *mut Table,
    other: *const Table,
    change: impl FnOnce(&mut Table, &Table) -> Option<()>,
) -> i64 {
    // SAFETY: the module's invariant, and the two are apart.
    if std::ptr::eq(table, other) { FAILED } else { status(unsafe { change(&mut *table, &*other) }) }
}

/// Adds every item of `other`.
pub unsafe extern "C" fn merge(
    context: &mut Context,
    table: *mut Table,
    item: &Layout,
    _: u64,
    other: *const Table,
) -> i64 {
    let arena = &mut context.arena;
    let change = |table: &mut Table, other: &Table| {
        if other.length == 0 {
            return Some(());
        }
        make_room(arena, table, item, other.length)?;
        if table.fill > 0 {
            return other.live(item, 0).try_for_each(|entry| insert(arena, table, entry.hash, entry.key));
        }
        if table.extent == 0 {
            resize(arena, table, item, 0)?;
        }
        if table.extent == other.extent && other.fill == other.length {
            table.slots_mut(item.width).copy_from_slice(other.slots(item.width));
            (table.length, table.fill, table.version) = (other.length, other.fill, table.version + 1);
        } else {
            place_all(table, other, item);
        }
        Some(())
    };
    // SAFETY: the module's invariant.
    unsafe { combine(table, other, change) }
}

/// Removes the items of `other` that are present, and adds the rest.
pub unsafe extern "C" fn toggle(
    context: &mut Context,
    table: *mut Table,
    item: &Layout,
    _: u64,
    other: *const Table,
) -> i64 {
    let change = |table: &mut Table, other: &Table| {
        other.live(item, 0).try_for_each(|entry| match locate(table, item, entry.hash, entry.key) {
            Ok(start) => {
                table.remove_at(start, item.width);
                Some(())
            }
            Err(_) => insert(&mut context.arena, table, entry.hash, entry.key),
        })
    };
    // SAFETY: the module's invariant.
    unsafe { combine(table, other, change) }
}

/// Takes over the entries of a set that is not used again.
pub unsafe extern "C" fn take_over(_: &mut Context, table: *mut Table, _: &Layout, _: u64, other: *const Table) -> i64 {
    let change = |table: &mut Table, other: &Table| {
        *table = Table { finger: table.finger, version: table.version + 1, ..*other };
        Some(())
    };
    // SAFETY: the module's invariant.
    unsafe { combine(table, other, change) }
}

/// Adds to a new set the items of `from` that `other` has too if `shared` is 1, or else those that it lacks.
pub extern "C" fn filter(
    context: &mut Context,
    new: &mut Table,
    item: &Layout,
    shared: u64,
    from: &Table,
    other: &Table,
) -> i64 {
    let mut kept = from.live(item, 0).filter(|entry| contains(other, item, entry.hash, entry.key) == (shared == 1));
    status(kept.try_for_each(|entry| insert(&mut context.arena, new, entry.hash, entry.key)))
}
