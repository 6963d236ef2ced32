//! Reads a contest's input word by word, and points at whatever is wrong with it.

use std::ops::{Range, RangeInclusive};

use grundy_core::text::{ascii_twin, check_decoded, grouped, shortened};
use grundy_core::{Budget, Error, Flow, Result, Side, Source};

use super::digits::leading_number;
use crate::graph::{Dag, Edge, NotATree, Tree};

/// The modulus of the contests' answers.
pub(crate) const MODULUS: u32 = 998_244_353;

/// No judge holds more than this many bytes for each item that a count announces.
const BYTES_PER_ITEM: u128 = 48;

/// A cursor over words. White space, commas and semicolons separate them; `#` and `//` begin comments.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    source: &'a Source,
    budget: &'a Budget,
    /// The bytes of the word that was read last.
    last: Range<usize>,
}

/// Judges an input that `body` reads whole, writing the output as it goes.
pub(crate) fn judge(
    source: &Source,
    budget: &Budget,
    body: impl FnOnce(&mut Reader, &mut String) -> Flow,
) -> Result<String> {
    refuse_grouped_digits(source, budget)?;
    let (mut reader, mut output) = (Reader { source, budget, last: 0..0 }, String::new());
    body(&mut reader, &mut output)?;
    reader.end().map(|()| output)
}

/// Judges an input that is a count of tests and then the tests; `test` reads one and returns its output.
pub(crate) fn judge_tests<T: AsRef<str>>(
    source: &Source,
    budget: &Budget,
    mut test: impl FnMut(&mut Reader) -> Result<T>,
) -> Result<String> {
    judge(source, budget, |reader, output| {
        for _ in 0..reader.count("the number of tests", 0)? {
            output.extend([test(reader)?.as_ref(), "\n"]);
        }
        Ok(())
    })
}

/// In `5 1,000`, the comma could join digits or separate numbers.
fn refuse_grouped_digits(source: &Source, budget: &Budget) -> Flow {
    if !source.text().contains(',') {
        return Ok(());
    }
    let mut start = 0;
    for line in source.text().split_inclusive('\n') {
        budget.check()?;
        let data = line.split(['#', '/']).next().unwrap_or_default();
        let mixed = data
            .split(',')
            .any(|field| field.split([' ', '\t', ';']).filter(|word| !word.trim().is_empty()).nth(1).is_some());
        for (at, _) in data.match_indices(',') {
            let digits = data[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
            let groups = digits == 3 && data[..at].ends_with(|c: char| c.is_ascii_digit());
            if groups && (mixed || data[at + 1..].starts_with('0')) {
                let error = source.error(start + at..start + at + 4, "this comma may group digits or separate numbers");
                return Err(error.with_note("write numbers without commas, and put spaces between them"));
            }
        }
        start += line.len();
    }
    Ok(())
}

/// The length of the separator or comment that `rest` begins with, or 0.
#[inline]
fn separator(rest: &[u8]) -> usize {
    match rest {
        // Ctrl-Z ends files from DOS; the wide cases are the no-break space, the ideographic space and a stray BOM.
        [b' ' | b'\t'..=b'\r' | b',' | b';' | 0x1a, ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        [0xe3, 0x80, 0x80, ..] | [0xef, 0xbb, 0xbf, ..] => 3,
        [b'#', ..] | [b'/', b'/', ..] => rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()),
        _ => 0,
    }
}

impl<'a> Reader<'a> {
    /// Where the next word begins, or the length of the text.
    #[inline]
    fn next_start(&self) -> usize {
        let (bytes, mut at) = (self.source.text().as_bytes(), self.last.end);
        while let length @ 1.. = separator(&bytes[at..]) {
            at += length;
        }
        at
    }

    fn word(&mut self) -> Option<&'a str> {
        let (text, start) = (self.source.text(), self.next_start());
        let end = (start..text.len()).find(|&at| separator(&text.as_bytes()[at..]) > 0).unwrap_or(text.len());
        (start < end).then(|| {
            self.last = start..end;
            &text[start..end]
        })
    }

    /// Whether no word is left.
    pub fn is_finished(&self) -> bool {
        self.next_start() == self.source.text().len()
    }

    /// Fails if a word is left. A judge with long work ahead asks first.
    pub fn end(&mut self) -> Flow {
        match self.word() {
            None => Ok(()),
            Some(_) => Err(self.unexpected("the end of the input").with_note("a count above may be too small")),
        }
    }

    /// An error that points at the word read last.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.source.error(self.last.clone(), message)
    }

    fn unexpected(&self, what: &str) -> Error {
        if let Err(undecoded) = check_decoded(self.source, self.last.clone()) {
            return undecoded;
        }
        let found = &self.source.text()[self.last.clone()];
        let error = self.error(format!("expected {what}, found `{}`", shortened(found, 40)));
        match found.chars().find_map(|odd| Some((odd, ascii_twin(odd)?))) {
            Some((odd, twin)) => error.with_note(format!("`{odd}` is not ASCII; type `{twin}`")),
            None => error,
        }
    }

    fn ended(&self, what: &str) -> Error {
        self.source.error(self.last.end..self.last.end, format!("expected {what}, found the end of the input"))
    }

    /// A whole number of at most 64 bits; `what` names it, with its article.
    #[inline]
    pub fn number(&mut self, what: &str) -> Result<u64> {
        self.budget.check()?;
        let (bytes, start) = (self.source.text().as_bytes(), self.next_start());
        if let Some((value, digits)) = leading_number(&bytes[start..])
            && let end = start + digits
            && separator(&bytes[end..]) > 0
        {
            self.last = start..end;
            return Ok(value);
        }
        self.unusual_number(what)
    }

    #[cold]
    fn unusual_number(&mut self, what: &str) -> Result<u64> {
        let word = self.word().ok_or_else(|| self.ended(what))?;
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        word.parse().map_err(|_| match word.strip_prefix('-') {
            Some(size) if is_digits(size) => self.error(format!("{what} can't be negative")),
            _ if is_digits(word) => self.error(format!("{what} must be less than 2^64")),
            _ => self.unexpected(what),
        })
    }

    /// A number within `range`.
    #[inline]
    pub fn within(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        let (value, least, most) = (self.number(what)?, range.start(), range.end());
        match *most {
            _ if range.contains(&value) => Ok(value),
            u64::MAX => Err(self.error(format!("{what} must be at least {least}, but is {value}"))),
            _ => Err(self.error(format!("{what} is out of range: it must be from {least} to {most}, but is {value}"))),
        }
    }

    /// A count, from `least`, of items that follow. One that the text can't hold is refused before any allocation.
    pub fn count(&mut self, what: &str, least: u64) -> Result<usize> {
        let count = self.within(what, least..=u64::MAX)?;
        let room = self.source.text().len() - self.last.end + 1;
        let count = usize::try_from(count).ok().filter(|&count| count <= room).ok_or_else(|| {
            self.error(format!("{what} is {}, but the end of the input comes too soon for that many", grouped(count)))
        })?;
        self.budget.check_fits(count as u128 * BYTES_PER_ITEM)?;
        Ok(count)
    }

    /// One of `vertices` vertices, written from 1 and returned from 0.
    #[inline]
    pub fn vertex(&mut self, vertices: usize) -> Result<usize> {
        match self.within("a vertex", 1..=vertices as u64) {
            Ok(vertex) => Ok(vertex as usize - 1),
            Err(error) if &self.source.text()[self.last.clone()] == "0" => {
                Err(error.with_note("vertices count from 1"))
            }
            Err(error) => Err(error),
        }
    }

    /// The sides that `count` letters stand for, in either case, in one word or in several.
    pub fn sides(&mut self, count: usize, [left, right]: [char; 2]) -> Result<Vec<Side>> {
        let mut sides = Vec::with_capacity(count);
        while sides.len() < count {
            let read = sides.len();
            let what = || match read {
                0 => format!("{count} of the letters {left} and {right}"),
                _ => format!("{count} of the letters {left} and {right} but, after {read} of them"),
            };
            let word = self.word().ok_or_else(|| self.ended(&what()))?;
            sides.extend(crate::input::sides(word, [left, right]).ok_or_else(|| self.unexpected(&what()))?);
        }
        if sides.len() > count {
            return Err(
                self.error(format!("expected {count} of the letters {left} and {right}, found {}", sides.len()))
            );
        }
        Ok(sides)
    }

    fn edges(&mut self, count: usize, vertices: usize) -> Result<Vec<Edge>> {
        let mut edges = Vec::with_capacity(count);
        for _ in 0..count {
            edges.push((self.vertex(vertices)?, self.vertex(vertices)?));
        }
        Ok(edges)
    }

    /// An error that points at edge number `index` from here.
    fn edge_error(mut self, index: usize, message: &str) -> Error {
        for _ in 0..=2 * index {
            self.word();
        }
        let start = self.last.start;
        self.word();
        self.source.error(start..self.last.end, message)
    }

    /// The edges of a tree on `vertices` vertices, at least one. It hangs from the first vertex.
    pub fn tree(&mut self, vertices: usize) -> Result<Tree> {
        let before = self.clone();
        Tree::new(vertices, &self.edges(vertices - 1, vertices)?).map_err(|fault| match fault {
            NotATree::Cycle { edge } => {
                before.edge_error(edge, "this edge closes a cycle, so the edges are not a tree")
            }
            NotATree::Apart { .. } => unreachable!("n - 1 edges without a cycle join n vertices"),
        })
    }

    /// The `count` edges of a graph without directed cycles.
    pub fn dag(&mut self, vertices: usize, count: usize) -> Result<Dag> {
        let before = self.clone();
        Dag::new(vertices, &self.edges(count, vertices)?)
            .map_err(|edge| before.edge_error(edge, "this edge lies on a cycle, so the edges are not a DAG"))
    }
}
