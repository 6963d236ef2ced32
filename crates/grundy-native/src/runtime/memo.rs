//! The results of the module's `@cache` functions, kept from one position to the next.

use super::list::List;
use super::table::Table;
use super::view::Ref;
use super::{Arena, Context, Form, Layout, dict, pointer, word, words, words_mut};

/// An int up to this is looked up by its place in an array.
const MAX_DIRECT: u64 = 1 << 24;

/// The results of one function.
#[repr(C)]
#[derive(Clone, Copy)]
struct Memo {
    /// For a function of one int: the address of the entry for each number below `span`, or 0.
    direct: *mut u64,
    span: usize,
    table: Table,
}

impl Memo {
    const NEW: Self = Self { direct: std::ptr::null_mut(), span: 0, table: Table::NEW };

    fn link(&mut self, arena: &mut Arena, number: usize, entry: *mut u64) -> Option<()> {
        if number >= self.span {
            let larger = arena.slice((number + 1).next_power_of_two().max(1024))?;
            larger.fill(0);
            // SAFETY: the array is in the arena, with this length.
            larger[..self.span].copy_from_slice(unsafe { words(self.direct, self.span) });
            (self.direct, self.span) = (larger.as_mut_ptr(), larger.len());
        }
        // SAFETY: as above. The entry stays readable when its dict grows, as the arena frees nothing.
        unsafe { self.direct.add(number).write(word(entry)) };
        Some(())
    }
}

/// A memo for each function that has code of its own.
#[repr(C)]
pub struct Memos {
    each: [Memo; Self::COUNT],
    arena: Arena,
    /// Whether something didn't fit.
    full: bool,
}

impl Memos {
    pub const COUNT: usize = 16;

    pub fn new(bytes: usize) -> Self {
        Self { each: [Memo::NEW; Self::COUNT], arena: Arena::new(bytes), full: false }
    }

    /// Where in the context compiled code finds a memo's `direct`, and after it `span`, in fields.
    pub fn direct(number: usize) -> usize {
        (std::mem::offset_of!(Context, memos) + number * size_of::<Memo>()) / crate::ir::FIELD
    }

    /// Starts afresh if there is no room. Call it only between positions.
    #[inline]
    pub fn tidy(&mut self) {
        if self.full {
            self.arena.reset();
            (self.each, self.full) = ([Memo::NEW; Self::COUNT], false);
        }
    }

    fn insert(&mut self, number: usize, layout: &Layout, mut pair: Vec<u64>) -> Option<*mut u64> {
        let Form::Dict(key, value) = &layout.form else { return None };
        adopt(&mut self.arena, key, &mut pair)?;
        adopt(&mut self.arena, value, &mut pair[key.width..])?;
        let memo = &mut self.each[number];
        let entry = dict::append_whole(&mut self.arena, &mut memo.table, layout, &pair)?;
        if key.width == 1 && pair[0] < MAX_DIRECT.min(1024 + 64 * memo.table.length as u64) {
            memo.link(&mut self.arena, pair[0] as usize, entry)?;
        }
        Some(entry)
    }
}

/// Copies into `arena` all that a value points to, and points it there.
fn adopt(arena: &mut Arena, layout: &Layout, value: &mut [u64]) -> Option<()> {
    match &layout.form {
        Form::Str => value[0] = word(copy(arena, pointer(value[0]), value[1] as usize)?.as_ptr()),
        Form::Seq(item) => value[0] = word(adopt_items(arena, item, pointer(value[0]), value[1] as usize)?),
        Form::Tuple(items) => {
            let mut start = 0;
            for item in items {
                adopt(arena, item, &mut value[start..])?;
                start += item.width;
            }
        }
        Form::Union(alternatives) => {
            let start = Ref { layout, words: value }.alternative().1;
            adopt(arena, &alternatives[value[0] as usize], &mut value[start..])?;
        }
        Form::Tagged(_, content) => adopt(arena, content, value)?,
        Form::List(item) => {
            // SAFETY: the module's invariant.
            let List { items, length, .. } = unsafe { *pointer(value[0]) };
            let items = adopt_items(arena, item, items, length)?;
            value[0] = word(arena.place(List { items, length, capacity: length })?);
        }
        Form::Set { item, .. } => value[0] = word(adopt_table(arena, pointer(value[0]), item, None)?),
        Form::Dict(key, item) => value[0] = word(adopt_table(arena, pointer(value[0]), key, Some(item))?),
        _ => {}
    }
    Some(())
}

fn copy<'a>(arena: &mut Arena, from: *const u64, count: usize) -> Option<&'a mut [u64]> {
    // SAFETY: the module's invariant, and the copy is fresh.
    unsafe { Some(words_mut(arena.copy(words(from, count))?, count)) }
}

fn adopt_items(arena: &mut Arena, item: &Layout, from: *const u64, length: usize) -> Option<*mut u64> {
    let items = copy(arena, from, length * item.stride())?;
    items.chunks_exact_mut(item.stride()).try_for_each(|words| adopt(arena, item, words))?;
    Some(items.as_mut_ptr())
}

fn adopt_table(arena: &mut Arena, from: *const Table, key: &Layout, value: Option<&Layout>) -> Option<*mut Table> {
    // SAFETY: the module's invariant.
    let mut table = unsafe { *from };
    let stride = Table::PREFIX + key.width + value.map_or(0, |value| value.width);
    let entries = copy(arena, table.entries, table.extent * stride)?;
    for entry in entries.chunks_exact_mut(stride).filter(|entry| entry[0] == Table::LIVE) {
        adopt(arena, key, &mut entry[Table::PREFIX..])?;
        value.map_or(Some(()), |value| adopt(arena, value, &mut entry[Table::PREFIX + key.width..]))?;
    }
    table.entries = entries.as_mut_ptr();
    if value.is_some() {
        table.index = copy(arena, table.index, 2 * table.fill)?.as_mut_ptr();
    }
    arena.place(table)
}

/// The entry for these arguments in memo `number`, or 0.
pub unsafe extern "C" fn recall(context: &Context, number: usize, layout: &Layout, key: *const u64) -> i64 {
    let Form::Dict(arguments, _) = &layout.form else { return 0 };
    // SAFETY: the module's invariant.
    unsafe { dict::lookup(&context.memos.each[number].table, layout, arguments, key) }
}

/// Keeps arguments and their result, which lie side by side, and gives their entry.
pub unsafe extern "C" fn remember(context: &mut Context, number: usize, layout: &Layout, pair: *const u64) -> i64 {
    let Form::Dict(key, value) = &layout.form else { return super::FAILED };
    // SAFETY: the module's invariant.
    let entry = context.memos.insert(number, layout, unsafe { words(pair, key.width + value.width) }.to_vec());
    // Carrying on without a memo could take exponential time.
    context.memos.full |= entry.is_none();
    super::address(entry)
}
