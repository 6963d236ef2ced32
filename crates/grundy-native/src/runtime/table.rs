//! What sets and dicts have in common: an array of entries, some of them live.

use super::view::Ref;
use super::{Layout, words, words_mut};

/// The header of a set or a dict. An entry is its state, its hash, its key and, in a dict, its value.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Table {
    pub entries: *mut u64,
    /// How many entries are live.
    pub length: usize,
    /// How many entries there are to look through.
    pub extent: usize,
    /// Changes whenever a key comes or goes.
    pub version: usize,
    /// In a set, how many entries aren't empty. In a dict, how many there is room for.
    pub fill: usize,
    /// In a dict, twice `fill` words, each 0 or one more than the number of an entry.
    pub index: *mut u64,
    /// In a set, where `pop` looks next.
    pub finger: usize,
}

/// A live entry.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub hash: u64,
    pub key: Ref<'a>,
    pub value: &'a [u64],
}

impl Table {
    // Where compiled code finds the fields.
    pub const ENTRIES: usize = 0;
    pub const EXTENT: usize = 2;
    pub const VERSION: usize = 3;

    // The states of an entry.
    pub const EMPTY: u64 = 0;
    pub const REMOVED: u64 = 1;
    pub const LIVE: u64 = 2;
    /// The words of an entry before its key.
    pub const PREFIX: usize = 2;

    pub const NEW: Self = Self {
        entries: std::ptr::null_mut(),
        length: 0,
        extent: 0,
        version: 0,
        fill: 0,
        index: std::ptr::null_mut(),
        finger: 0,
    };

    /// All the entries, where a key and its value take `width` words.
    #[inline]
    pub(super) fn slots(&self, width: usize) -> &[u64] {
        // SAFETY: the module's invariant.
        unsafe { words(self.entries, self.extent * (Self::PREFIX + width)) }
    }

    #[inline]
    pub(super) fn slots_mut(&mut self, width: usize) -> &mut [u64] {
        // SAFETY: the module's invariant.
        unsafe { words_mut(self.entries, self.extent * (Self::PREFIX + width)) }
    }

    /// The live entries, in the order of iteration.
    pub fn live<'a>(&'a self, key: &'a Layout, value_width: usize) -> impl Iterator<Item = Entry<'a>> + Clone {
        let width = key.width + value_width;
        self.slots(width).chunks_exact(Self::PREFIX + width).filter(|entry| entry[0] == Self::LIVE).map(move |entry| {
            let (words, value) = entry[Self::PREFIX..].split_at(key.width);
            Entry { hash: entry[1], key: Ref { layout: key, words }, value }
        })
    }

    /// Removes the live entry that begins at word `start`.
    #[inline]
    pub(super) fn remove_at(&mut self, start: usize, width: usize) {
        self.slots_mut(width)[start] = Self::REMOVED;
        (self.length, self.version) = (self.length - 1, self.version + 1);
    }
}

/// Removes an entry that a lookup gave.
pub extern "C" fn remove(table: &mut Table, entry: &mut u64) -> i64 {
    (*entry, table.length, table.version) = (Table::REMOVED, table.length - 1, table.version + 1);
    0
}

/// A new empty set or dict.
pub extern "C" fn new(context: &mut super::Context) -> i64 {
    super::address(context.arena.place(Table::NEW))
}

/// Removes everything.
pub extern "C" fn clear(table: &mut Table) -> i64 {
    *table = Table { version: table.version + 1, finger: table.finger, ..Table::NEW };
    0
}
