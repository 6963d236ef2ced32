//! Memory that is handed out in order and taken back all at once.

/// The size of the first chunk, in words.
const FIRST_CHUNK: usize = 1 << 13;

/// Words that never move, up to a limit.
#[repr(C)]
pub struct Arena {
    /// The first free word of the last chunk. Compiled code moves this itself.
    next: *mut u64,
    /// The end of the last chunk.
    end: *mut u64,
    chunks: Vec<Vec<u64>>,
    /// How many words the chunks may have in all.
    limit: usize,
}

impl Arena {
    /// No sequence has more words than this.
    pub const MAX_WORDS: i64 = 1 << 28;

    /// An arena of at most `bytes`, and at most [`Arena::MAX_WORDS`].
    pub fn new(bytes: usize) -> Self {
        let limit = (bytes / 8).clamp(FIRST_CHUNK, Self::MAX_WORDS as usize);
        let mut arena = Self { next: std::ptr::null_mut(), end: std::ptr::null_mut(), chunks: Vec::new(), limit };
        arena.add_chunk(FIRST_CHUNK);
        arena
    }

    fn add_chunk(&mut self, words: usize) {
        self.chunks.push(vec![0; words]);
        self.rewind();
    }

    #[inline]
    fn rewind(&mut self) {
        if let Some(chunk) = self.chunks.last_mut() {
            self.next = chunk.as_mut_ptr();
            self.end = self.next.wrapping_add(chunk.len());
        }
    }

    /// Takes everything back. The largest chunk stays, unless it is a large part of the limit.
    #[inline]
    pub fn reset(&mut self) {
        if self.chunks.len() > 1 {
            self.shrink();
        }
        self.rewind();
    }

    #[cold]
    fn shrink(&mut self) {
        match self.chunks.pop().filter(|last| last.len() <= self.limit / 8) {
            Some(last) => self.chunks = vec![last],
            None => self.chunks.truncate(1),
        }
    }

    /// `count` words, holding anything.
    #[inline]
    pub fn allocate(&mut self, count: usize) -> Option<*mut u64> {
        if count > (self.end.addr() - self.next.addr()) / 8 {
            self.grow(count)?;
        }
        let start = self.next;
        self.next = start.wrapping_add(count);
        Some(start)
    }

    #[cold]
    fn grow(&mut self, count: usize) -> Option<()> {
        let held: usize = self.chunks.iter().map(Vec::len).sum();
        let room = self.limit - held;
        (count <= room).then(|| self.add_chunk(count.max(held).min(room)))
    }

    /// `count` words, to be written before anything else is allocated.
    #[inline]
    pub fn slice(&mut self, count: usize) -> Option<&mut [u64]> {
        // SAFETY: the words are initialised, lie in a chunk, and are handed out once.
        self.allocate(count).map(|start| unsafe { super::words_mut(start, count) })
    }

    /// A copy of `words`.
    pub fn collect(&mut self, words: impl ExactSizeIterator<Item = u64>) -> Option<*mut u64> {
        let slice = self.slice(words.len())?;
        slice.iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
        Some(slice.as_mut_ptr())
    }

    /// A copy of `words`.
    pub fn copy(&mut self, words: &[u64]) -> Option<*mut u64> {
        self.collect(words.iter().copied())
    }

    /// Moves a header into the arena.
    pub fn place<T: Copy>(&mut self, header: T) -> Option<*mut T> {
        const { assert!(align_of::<T>() <= 8) };
        let at = self.allocate(size_of::<T>().div_ceil(8))?.cast::<T>();
        // SAFETY: the words are fresh, large enough and aligned.
        unsafe { at.write(header) };
        Some(at)
    }
}
