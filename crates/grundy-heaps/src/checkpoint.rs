//! Saves a sequence as it grows, so that a run can be killed and resumed.
//!
//! The file holds, with numbers in little-endian order: [`MAGIC`]; the version (4 bytes); the bytes a value (4);
//! the number of values (8); the lengths of the code's identity and of its spelling (8 each); those two texts; the
//! values; and the CRC-32 of all that (4). A new version is written beside it, synced, and renamed over it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind::NotFound, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use grundy_core::text::{counted, shortened};
use grundy_core::{Budget, Error, ErrorKind, Flow, Result};

use crate::sequence::Sequence;
use crate::values::{Cell, with_cells};

const MAGIC: &[u8; 16] = b"grundy heaps\r\n\x1a\n";
const VERSION: u32 = 1;
const HEADER_BYTES: u64 = 48;
const CHECKSUM_BYTES: u64 = 4;

/// No code has a longer identity or spelling.
const LONGEST_TEXT: u64 = 1 << 26;

/// The first values of a file are computed again, as a check on whatever wrote it.
const RECOMPUTED: u64 = 256;

/// Values read or written at a time.
const CHUNK: usize = 1 << 16;

/// The pause between saves doubles from the first of these to the second.
const INTERVALS: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(60));

/// The pause is also at least this many times as long as the last save took.
const WORK_PER_SAVE: u32 = 10;

/// About how long the kernel runs between two looks at the clock.
const STEP: Duration = Duration::from_millis(100);

pub(crate) struct Checkpoint {
    path: PathBuf,
    /// The file now at `path`, locked so that no other run uses it.
    _locked: Option<File>,
    saved: u64,
    interval: Duration,
    due: Instant,
    /// How many heaps to compute before the next look at the clock.
    step: u64,
}

impl Checkpoint {
    /// Loads the file into an empty `sequence`, or creates it. A file that is refused is left as it was.
    pub fn open(path: &Path, sequence: &mut Sequence, budget: &Budget) -> Result<Self> {
        let refuse = |cause: String| Error::input(format!("the checkpoint {} {cause}", path.display()));
        let unreadable = |error: io::Error| refuse(format!("can't be read: {error}"));
        let file = match fs::metadata(path) {
            Err(error) if error.kind() == NotFound => None,
            Ok(metadata) if !metadata.is_file() => return Err(refuse("is not a regular file".into())),
            _ => Some(File::open(path).map_err(unreadable)?),
        };
        if let Some(file) = &file {
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Err(refuse("is in use by another run".into()));
            }
            load(file, sequence, budget).map_err(|fault| match fault {
                Fault::Io(error) => unreadable(error),
                Fault::Content(cause) => {
                    refuse(cause).with_note("it was left as it is; name another file to start afresh")
                }
                Fault::Budget(error) => error,
            })?;
        }
        let is_new = file.is_none();
        // Renaming over a link would replace the link, not the file that it names.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let (saved, interval) = (sequence.values.len(), INTERVALS.0);
        let mut checkpoint = Self { path, _locked: file, saved, interval, due: Instant::now() + interval, step: 1024 };
        if is_new {
            checkpoint.save(sequence)?;
        }
        Ok(checkpoint)
    }

    /// Extends `sequence` to `end` heaps, saving it from time to time.
    pub fn extend(&mut self, sequence: &mut Sequence, end: u64, budget: &Budget) -> Flow {
        sequence.values.make_room(end, budget)?;
        while sequence.values.len() < end {
            let (began, heaps) = (Instant::now(), self.step.min(end - sequence.values.len()));
            sequence.extend(sequence.values.len() + heaps, budget)?;
            self.step = if began.elapsed() < STEP { self.step.max(2 * heaps) } else { heaps.div_ceil(2) };
            if Instant::now() >= self.due {
                self.save(sequence)?;
            }
        }
        Ok(())
    }

    /// Saves what is new, and says what the file now holds.
    pub fn finish(&mut self, sequence: &Sequence) -> Result<String> {
        if sequence.values.len() > self.saved {
            self.save(sequence)?;
        }
        Ok(format!(
            "{} holds {}; the same command resumes from there",
            self.path.display(),
            counted(self.saved, "heap")
        ))
    }

    fn save(&mut self, sequence: &Sequence) -> Flow {
        let began = Instant::now();
        self._locked = Some(self.replace(sequence).map_err(|error| {
            let full = [io::ErrorKind::StorageFull, io::ErrorKind::QuotaExceeded, io::ErrorKind::FileTooLarge];
            let kind = if full.contains(&error.kind()) { ErrorKind::Limit } else { ErrorKind::Input };
            let error = Error::new(kind, format!("the checkpoint {} can't be written: {error}", self.path.display()));
            match self.saved {
                0 => error,
                saved => error.with_note(format!("it still holds the {} saved before", counted(saved, "heap"))),
            }
        })?);
        self.saved = sequence.values.len();
        self.interval = (2 * self.interval).min(INTERVALS.1);
        self.due = Instant::now() + self.interval.max(WORK_PER_SAVE * began.elapsed());
        Ok(())
    }

    /// Puts a new file in place, and returns it locked.
    fn replace(&self, sequence: &Sequence) -> io::Result<File> {
        let mut draft = self.path.clone().into_os_string();
        draft.push(".grundy-partial");
        // A killed run may have left a draft behind.
        let _ = fs::remove_file(&draft);
        let file = File::create_new(&draft)?;
        // Some file systems have no locks, and the checkpoint is still of use there.
        let _ = file.try_lock();
        let written =
            store(&file, sequence).and_then(|()| file.sync_all()).and_then(|()| fs::rename(&draft, &self.path));
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        written?;
        // Not every system can sync a folder. Without it, a power cut may bring back the previous checkpoint.
        let _ = self.path.parent().map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
        Ok(file)
    }
}

fn store(mut file: &File, sequence: &Sequence) -> io::Result<()> {
    let (identity, spelling, width) = (sequence.code.identity(), sequence.code.to_string(), sequence.values.width());
    let mut checksum = crc32fast::Hasher::new();
    let mut write = |bytes: &[u8]| {
        checksum.update(bytes);
        file.write_all(bytes)
    };
    let lengths = [sequence.values.len(), identity.len() as u64, spelling.len() as u64].map(u64::to_le_bytes).concat();
    let numbers = [VERSION, width as u32].map(u32::to_le_bytes).concat();
    write(&[MAGIC.as_slice(), &numbers, &lengths, identity.as_bytes(), spelling.as_bytes()].concat())?;
    with_cells!(&sequence.values.cells, cells => cells.chunks(CHUNK).try_for_each(|chunk| write(&encode(chunk))))?;
    file.write_all(&checksum.finalize().to_le_bytes())
}

fn encode<T: Cell>(values: &[T]) -> Vec<u8> {
    let mut bytes = vec![0; size_of_val(values)];
    for (slot, value) in bytes.chunks_exact_mut(size_of::<T>()).zip(values) {
        slot.copy_from_slice(&value.get().to_le_bytes()[..size_of::<T>()]);
    }
    bytes
}

fn decode<T: Cell>(bytes: &[u8], values: &mut Vec<T>) {
    values.extend(bytes.chunks_exact(size_of::<T>()).map(|slot| T::new(number(slot) as usize)));
}

#[inline]
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

enum Fault {
    Io(io::Error),
    /// What is wrong with the file, as a predicate.
    Content(String),
    Budget(Error),
}

fn load(mut file: &File, sequence: &mut Sequence, budget: &Budget) -> Result<(), Fault> {
    let damaged = |cause: &str| Fault::Content(format!("is damaged: {cause}"));
    let size = file.metadata().map_err(Fault::Io)?.len();
    let mut checksum = crc32fast::Hasher::new();
    let mut read = |length: u64| -> Result<Vec<u8>, Fault> {
        let mut bytes = vec![0; length as usize];
        file.read_exact(&mut bytes).map_err(Fault::Io)?;
        checksum.update(&bytes);
        Ok(bytes)
    };
    let header = read(HEADER_BYTES.min(size))?;
    if !header.starts_with(MAGIC) {
        return Err(Fault::Content("is not a file that `grundy period` wrote".into()));
    }
    let field =
        |at: usize, length: usize| header.get(at..at + length).map(number).ok_or_else(|| damaged("it is cut short"));
    let (version, width, count) = (field(16, 4)?, field(20, 4)?, field(24, 8)?);
    if version != u64::from(VERSION) {
        return Err(Fault::Content(format!("has format {version}, and this version of grundy reads format {VERSION}")));
    }
    let texts = [field(32, 8)?, field(40, 8)?];
    let other_bytes = [HEADER_BYTES, texts[0], texts[1], CHECKSUM_BYTES].map(u128::from);
    let expected = u128::from(count) * u128::from(width) + other_bytes.iter().sum::<u128>();
    if expected != u128::from(size) || ![1, 2, 4].contains(&width) || texts.iter().any(|&length| length > LONGEST_TEXT)
    {
        return Err(damaged("its length is not the one in its header"));
    }
    let (identity, spelling) = (read(texts[0])?, read(texts[1])?);
    let values = &mut sequence.values;
    while (values.width() as u64) < width {
        values.widen(budget).map_err(Fault::Budget)?;
    }
    values.make_room(count, budget).map_err(Fault::Budget)?;
    while values.len() < count {
        budget.check().map_err(Fault::Budget)?;
        let bytes = read(width * (count - values.len()).min(CHUNK as u64))?;
        with_cells!(&mut values.cells, cells => decode(&bytes, cells));
    }
    let mut stored = [0; CHECKSUM_BYTES as usize];
    file.read_exact(&mut stored).map_err(Fault::Io)?;
    if stored != checksum.finalize().to_le_bytes() {
        return Err(damaged("its checksum doesn't match"));
    }
    if identity != sequence.code.identity().as_bytes() {
        let game = shortened(String::from_utf8_lossy(&spelling).escape_debug(), 60);
        return Err(Fault::Content(format!("belongs to {game}, not to {}", shortened(&sequence.code, 60))));
    }
    let mut fresh = Sequence::new(&sequence.code, budget);
    fresh.extend(count.min(RECOMPUTED), budget).map_err(Fault::Budget)?;
    if (0..fresh.values.len()).any(|heap| fresh.values.get(heap) != sequence.values.get(heap)) {
        return Err(damaged("its first values are not those of the game"));
    }
    Ok(())
}
