//! Dicts: entries in the order they came, found through an index.

use super::table::Table;
use super::view::Ref;
use super::{Arena, Context, Form, Layout, address, word, words_mut};

/// The layouts of a dict's keys and values.
fn parts(dict: &Layout) -> (&Layout, &Layout) {
    let Form::Dict(key, value) = &dict.form else { unreachable!("a dict comes with the layout of a dict") };
    (key, value)
}

/// The places in an index of `size` words where a hash may be, likeliest first.
#[inline]
fn probes(hash: u64, size: usize) -> impl Iterator<Item = usize> {
    let first = (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
    (0..size).map(move |step| (first + step) & (size - 1))
}

fn index<'a>(table: &Table) -> &'a mut [u64] {
    // SAFETY: the module's invariant; each caller takes the index once.
    unsafe { words_mut(table.index, 2 * table.fill) }
}

/// The entry for `key`.
#[inline]
fn find(table: &Table, dict: &Layout, hash: u64, key: Ref) -> Option<*mut u64> {
    let (layout, value) = parts(dict);
    let (index, slots) = (index(table), table.slots(layout.width + value.width));
    let stride = Table::PREFIX + layout.width + value.width;
    let starts = probes(hash, index.len()).map_while(|at| Some((index[at] as usize).checked_sub(1)? * stride));
    let matches = |entry: &[u64]| {
        entry[0] == Table::LIVE
            && entry[1] == hash
            && key.equals(Ref { layout, words: &entry[Table::PREFIX..][..layout.width] })
    };
    starts.into_iter().find(|&start| matches(&slots[start..])).map(|start| table.entries.wrapping_add(start))
}

/// Adds an entry for a key that has none. Its value is yet to be written.
fn append(arena: &mut Arena, table: &mut Table, dict: &Layout, hash: u64, key: &[u64]) -> Option<*mut u64> {
    if table.extent == table.fill {
        grow(arena, table, dict)?;
    }
    let index = index(table);
    let free = probes(hash, index.len()).find(|&at| index[at] == 0)?;
    (table.extent, table.length, table.version) = (table.extent + 1, table.length + 1, table.version + 1);
    index[free] = table.extent as u64;
    let width = key.len() + parts(dict).1.width;
    let start = (table.extent - 1) * (Table::PREFIX + width);
    let entry = &mut table.slots_mut(width)[start..];
    entry[..Table::PREFIX].copy_from_slice(&[Table::LIVE, hash]);
    entry[Table::PREFIX..][..key.len()].copy_from_slice(key);
    Some(entry.as_mut_ptr())
}

/// Adds an entry for a key that has none, given the words of the key and then the value.
pub fn append_whole(arena: &mut Arena, table: &mut Table, dict: &Layout, pair: &[u64]) -> Option<*mut u64> {
    let layout = parts(dict).0;
    let (words, value) = pair.split_at(layout.width);
    let entry = append(arena, table, dict, Ref { layout, words }.hash(), words)?;
    set_value(table, dict, value);
    Some(entry)
}

/// Writes the value of the last entry.
fn set_value(table: &mut Table, dict: &Layout, value: &[u64]) {
    let slots = table.slots_mut(parts(dict).0.width + value.len());
    let start = slots.len() - value.len();
    slots[start..].copy_from_slice(value);
}

#[cold]
fn grow(arena: &mut Arena, table: &mut Table, dict: &Layout) -> Option<()> {
    let (key, value) = parts(dict);
    let fill = (2 * table.length).next_power_of_two().max(8);
    let entries = arena.allocate(fill * (Table::PREFIX + key.width + value.width))?;
    let index = arena.collect(std::iter::repeat_n(0, 2 * fill))?;
    let old = std::mem::replace(table, Table { entries, length: 0, extent: 0, fill, index, ..*table });
    for entry in old.live(key, value.width) {
        append(arena, table, dict, entry.hash, entry.key.words)?;
        set_value(table, dict, entry.value);
    }
    Some(())
}

/// The entry for a key of any hashable layout, or 0.
pub unsafe extern "C" fn lookup(table: &Table, dict: &Layout, layout: &Layout, key: *const u64) -> i64 {
    // SAFETY: the module's invariant.
    let key = unsafe { Ref::at(layout, key) };
    find(table, dict, key.hash(), key).map_or(0, |entry| word(entry) as i64)
}

/// The entry for a key, made if need be. The caller writes its value.
pub unsafe extern "C" fn insert(context: &mut Context, table: &mut Table, dict: &Layout, key: *const u64) -> i64 {
    // SAFETY: the module's invariant.
    let key = unsafe { Ref::at(parts(dict).0, key) };
    let hash = key.hash();
    address(find(table, dict, hash, key).or_else(|| append(&mut context.arena, table, dict, hash, key.words)))
}
