//! Where a sweep's rows go, and which games they cover already.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;

use grundy_core::text::shortened;

use super::row::{SWEEP_COLUMNS, VERSION, columns, identity_columns};
use super::{Row, Sweep};
use crate::{Error, Result};

const BOM: &[u8] = b"\xEF\xBB\xBF";

/// How every JSON row begins.
const JSON_START: &[u8] = br#"{"game":""#;

/// The line at which a file is refused, and the cause.
type Refusal = (usize, String);

/// How rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A JSON object on each line, with every key of the question's report
    Jsonl,
    /// A header, then the main columns
    Csv,
}

impl Format {
    /// CSV if the file's name says so.
    pub fn of(path: &Path) -> Self {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) { Self::Csv } else { Self::Jsonl }
    }
}

/// How many rows there are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// In all.
    pub rows: usize,
    /// From earlier runs.
    pub earlier: usize,
    /// Of games that failed or ran out.
    pub unanswered: usize,
}

/// The rows of one sweep, in a file that only grows, or on a stream.
pub struct Results {
    out: Box<dyn Write + Send>,
    format: Format,
    columns: Vec<String>,
    identity: Vec<String>,
    /// The number of each game without a row, by its cells in the `identity` columns.
    missing: HashMap<Vec<String>, usize>,
    tally: Tally,
}

impl Results {
    /// Results that start empty and are written to `out`.
    pub fn on_stream(sweep: &Sweep, format: Format, out: Box<dyn Write + Send>) -> io::Result<Self> {
        let mut results = Self::empty(sweep, format, out);
        results.write_header()?;
        Ok(results)
    }

    fn empty(sweep: &Sweep, format: Format, out: Box<dyn Write + Send>) -> Self {
        let identity: Vec<String> = identity_columns(sweep).map(Into::into).collect();
        let key = |index| (cells(&sweep.failed_row(index, ""), &identity), index);
        let missing = (0..sweep.family.size()).map(key).collect();
        let columns = columns(sweep).into_iter().map(Into::into).collect();
        Self { out, format, columns, identity, missing, tally: Tally::default() }
    }

    /// Opens or creates a results file, and gives the rows that it has, each with its game's number.
    /// A half-written last row is dropped. A file with anything else in it is refused, and left as it is.
    pub fn in_file(sweep: &Sweep, format: Format, path: &Path) -> Result<(Self, Vec<(usize, Row)>)> {
        let failed = |error: io::Error| Error::input(format!("can't use {}: {error}", path.display()));
        if path.exists() && !path.is_file() {
            return Err(failed(io::Error::other("it is not a regular file")));
        }
        let mut file = File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(failed(io::Error::other("another sweep is writing to it")));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed)?;
        let mut results = Self::empty(sweep, format, Box::new(file.try_clone().map_err(failed)?));
        let (rows, whole) = results.read(&bytes).map_err(|(line, cause)| {
            Error::input(format!("{}:{line}: this is not a results file of this sweep: {cause}", path.display()))
                .with_note("the file is unchanged; write to another, or repeat the command that made it")
        })?;
        if whole < bytes.len() {
            file.set_len(whole as u64).map_err(failed)?;
        }
        if whole == 0 {
            results.write_header().map_err(failed)?;
        }
        results.tally.earlier = rows.len();
        Ok((results, rows))
    }

    /// The finished rows, and how many bytes they fill.
    fn read(&mut self, file: &[u8]) -> Result<(Vec<(usize, Row)>, usize), Refusal> {
        // A file system that lost power may pad the last write with zeros.
        let file = &file[..file.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let (mut rows, mut header) = (Vec::new(), self.format == Format::Csv);
        let (mut at, mut line) = (if file.starts_with(BOM) { BOM.len() } else { 0 }, 1);
        while at < file.len() {
            let Some(length) = self.record_length(&file[at..]) else {
                self.check_unfinished(&file[at..], header).map_err(|cause| (line, cause))?;
                break;
            };
            let record = file[at..at + length].trim_ascii();
            if header && !record.is_empty() {
                if csv_cells(record) != self.columns {
                    return Err((line, format!("its header should be {}", self.columns.join(","))));
                }
                header = false;
            } else if !record.is_empty() {
                let (row, key) = self.parse(record).map_err(|cause| (line, cause))?;
                let index = self.expected(&key).map_err(|cause| (line, cause))?;
                self.count(&row, &key);
                rows.push((index, row));
            }
            line += file[at..at + length].iter().filter(|&&byte| byte == b'\n').count();
            at += length;
        }
        Ok((rows, if header { 0 } else { at }))
    }

    /// The length of the first record with its line end, if it has one.
    fn record_length(&self, bytes: &[u8]) -> Option<usize> {
        let mut quoted = false;
        let end = bytes.iter().position(|&byte| {
            quoted ^= byte == b'"' && self.format == Format::Csv;
            byte == b'\n' && !quoted
        });
        end.map(|end| end + 1)
    }

    /// Accepts a last record without a line end only if this sweep could have been writing it.
    fn check_unfinished(&self, record: &[u8], header: bool) -> Result<(), String> {
        if !header
            && !record.contains(&b'\n')
            && let Ok((_, key)) = self.parse(record)
        {
            return if key.last().is_some_and(String::is_empty) { Ok(()) } else { self.expected(&key).map(drop) };
        }
        let plausible = match self.format {
            Format::Jsonl if serde_json::from_slice::<Row>(record).is_ok() => false,
            Format::Jsonl => record.starts_with(JSON_START) || JSON_START.starts_with(record),
            Format::Csv if header => self.columns.join(",").as_bytes().starts_with(record),
            Format::Csv => self.is_start_of_csv_row(record),
        };
        if plausible || record.trim_ascii().is_empty() { Ok(()) } else { Err("this line is not a row".into()) }
    }

    /// Whether this begins as the row of a missing game does. After a stray quote, it would hold whole rows too.
    fn is_start_of_csv_row(&self, record: &[u8]) -> bool {
        let text = String::from_utf8_lossy(record);
        let found = csv_cells(text.trim_end_matches(char::REPLACEMENT_CHARACTER).as_bytes());
        let agrees = |(at, (cell, wanted)): (usize, (&String, &String))| {
            if at + 1 == found.len() { wanted.starts_with(cell) } else { wanted == cell }
        };
        let game_columns = self.identity.len() - SWEEP_COLUMNS.len();
        let key = self.missing.keys().find(|key| found.iter().zip(&key[..game_columns]).enumerate().all(agrees));
        let ending = key.and_then(|key| csv_line(&key[game_columns..]).ok());
        let mut ended = text.rsplit_once('\n').map_or("", |(ended, _)| ended).lines();
        ending.is_some_and(|ending| !ended.any(|line| line.as_bytes().ends_with(ending.trim_ascii_end())))
    }

    /// A row, and its cells in the `identity` columns.
    fn parse(&self, record: &[u8]) -> Result<(Row, Vec<String>), String> {
        if self.format == Format::Jsonl {
            let row: Row = serde_json::from_slice(record).map_err(|_| "this line is not a JSON object")?;
            let swept = row.0.get("set").and_then(|set| set.as_object()).ok_or("this line is not a row")?;
            if !swept.keys().all(|name| self.identity.contains(name)) {
                return Err("it sets other parameters".into());
            }
            let key = cells(&row, &self.identity);
            return Ok((row, key));
        }
        let found = csv_cells(record);
        if found.len() != self.columns.len() {
            return Err(format!("this row has {} cells, not {}", found.len(), self.columns.len()));
        }
        let named = || self.columns.iter().zip(&found);
        let key = named().filter(|(name, _)| self.identity.contains(name)).map(|(_, cell)| cell.clone()).collect();
        Ok((Row::from_cells(&self.columns, &found), key))
    }

    /// The number of the game that a row is from, if it has no row yet.
    fn expected(&self, key: &[String]) -> Result<usize, String> {
        if let Some(&index) = self.missing.get(key) {
            return Ok(index);
        }
        let [game @ .., question, rules, format] = key else { unreachable!("these columns are always there") };
        let ours = self.missing.keys().next().map(|ours| &ours[game.len()..]);
        Err(match ours {
            _ if *format != VERSION.to_string() => format!("its format is `{}`, not {VERSION}", shortened(format, 20)),
            Some([ours, ..]) if ours != question => format!("it asks `{}`, not `{ours}`", shortened(question, 80)),
            Some([_, ours, _]) if ours != rules => "it was made from other rules".into(),
            _ => format!("`{}` is not in this family, or has two rows", shortened(game.join(" "), 80)),
        })
    }

    fn count(&mut self, row: &Row, key: &[String]) {
        self.missing.remove(key);
        self.tally.rows += 1;
        self.tally.unanswered += usize::from(row.cell("status") != "ok");
    }

    /// The numbers of the games without a row, in order.
    pub fn missing(&self) -> Vec<usize> {
        let mut missing: Vec<usize> = self.missing.values().copied().collect();
        missing.sort_unstable();
        missing
    }

    /// How many rows there are.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// Writes a row at once, unless its game has one, and gives as much of it as the format keeps.
    pub fn add(&mut self, row: Row) -> io::Result<Row> {
        let key = cells(&row, &self.identity);
        let (line, row) = match self.format {
            Format::Jsonl => ((serde_json::to_string(&row)? + "\n").into_bytes(), row),
            Format::Csv => {
                let cells = cells(&row, &self.columns);
                (csv_line(&cells)?, Row::from_cells(&self.columns, &cells))
            }
        };
        if self.missing.contains_key(&key) {
            self.write(&line)?;
            self.count(&row, &key);
        }
        Ok(row)
    }

    fn write_header(&mut self) -> io::Result<()> {
        if self.format == Format::Csv { self.write(&csv_line(&self.columns)?) } else { Ok(()) }
    }

    fn write(&mut self, line: &[u8]) -> io::Result<()> {
        self.out.write_all(line)?;
        self.out.flush()
    }
}

fn cells(row: &Row, columns: &[String]) -> Vec<String> {
    columns.iter().map(|column| row.cell(column)).collect()
}

fn csv_line(cells: &[String]) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    writer.into_inner().map_err(|error| error.into_error())
}

fn csv_cells(record: &[u8]) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(record);
    let cells = reader.records().next().and_then(|cells| cells.ok());
    cells.iter().flatten().map(Into::into).collect()
}
