//! Reads codes in CGSuite's notation, and subtraction and all-but sets.

use std::ops::Range;

use grundy_core::text::{ascii_twin, grouped};
use grundy_core::{Error, Literal, Result, Source};

use super::{Code, Digit, Run, Sizes, Tail};

/// The most digits in a code, and members in a set.
const MAX_ITEMS: usize = 100_000;

/// The most digits in a repeating tail.
const MAX_TAIL: usize = 1000;

/// The largest number of heaps that a digit can name.
const MAX_COUNT: u32 = 32;

/// The largest member of a set.
const MAX_TOKENS: i64 = 1_000_000_000_000_000_000;

const SUBTRACT: &str = "subtract:";
const ALL_BUT: &str = "allbut:";

impl Code {
    /// Whether `text` was meant as a code, well formed or not, rather than as a file or the name of a game.
    pub fn looks_like(text: &str) -> bool {
        let text: String = text.trim().chars().map(|character| ascii_twin(character).unwrap_or(character)).collect();
        if after_prefix(&text, SUBTRACT).or(after_prefix(&text, ALL_BUT)).is_some() {
            return true;
        }
        let lower = text.to_ascii_lowercase();
        if text.contains(['/', '\\']) || [".py", ".txt"].iter().any(|suffix| lower.ends_with(suffix)) {
            return false;
        }
        match text.as_bytes() {
            [b'.'] | [b'.', b'.'] => false,
            [b'0'..=b'9' | b'.' | b'{' | b'*', ..] => true,
            [_, b'!' | b'?' | b'=', b'.', ..] => true,
            [_, b'.', after @ ..] => !after.iter().all(u8::is_ascii_lowercase),
            _ => false,
        }
    }

    /// Reads a code. An error points at the first thing that is wrong.
    pub fn parse(source: &Source) -> Result<Self> {
        let end = source.text().trim_end().len();
        let start = end - source.text()[..end].trim_start().len();
        let mut parser = Parser { source, at: start, end };
        for prefix in [SUBTRACT, ALL_BUT] {
            if after_prefix(parser.rest(), prefix).is_some() {
                parser.at += prefix.len();
                return parser.set(prefix);
            }
        }
        parser.code()
    }
}

fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

struct Parser<'a> {
    source: &'a Source,
    at: usize,
    end: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text()[self.at..self.end]
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += usize::from(found);
        found
    }

    fn skip_spaces(&mut self) {
        self.at = self.end - self.rest().trim_start().len();
    }

    fn expected(&self, what: &str) -> Error {
        let Some(found) = self.rest().chars().next() else {
            return self.source.error(self.at..self.at, format!("expected {what}, but the code ends here"));
        };
        let message = format!("expected {what}, found `{}`", found.escape_debug());
        let error = self.source.error(self.at..self.at + found.len_utf8(), message);
        match ascii_twin(found) {
            Some(twin) => error.with_note(format!("this is not the ASCII `{twin}`")),
            None => error,
        }
    }

    fn code(&mut self) -> Result<Code> {
        let text = self.rest().to_ascii_uppercase();
        let before = self.digits()?;
        if !self.eat('.') {
            return Err(self.expected("a digit or `.`").with_note("a code looks like 0.77, 4!.0 or 0.[3]"));
        }
        let after = self.digits()?;
        let tail = self.eat('[').then(|| self.tail(after.len() as u64 + 1)).transpose()?;
        if self.at < self.end && tail.is_some() {
            return Err(self.expected("the end of the code after its repeating digits"));
        }
        if self.at < self.end || (after.is_empty() && tail.is_none()) {
            return Err(self.expected("a digit"));
        }
        for (added, (digit, span)) in before.iter().rev().enumerate() {
            self.check_shrinks(*digit, added as u64, span.clone())?;
        }
        let digits = before.iter().chain(&after).zip(1 - before.len() as i64..);
        let runs = digits.map(|(&(digit, _), tokens)| Run { first: tokens, last: tokens, digit });
        Ok(Code::new(if before.is_empty() { format!("0{text}") } else { text }, runs, tail))
    }

    /// Refuses a digit that takes no tokens, or adds some, and can leave a heap as large as it was.
    fn check_shrinks(&self, digit: Digit, added: u64, span: Range<usize>) -> Result<()> {
        let others = |count: u64| if digit.sizes == Sizes::Distinct { count * (count - 1) / 2 } else { count - 1 };
        let fewest = u64::from(digit.counts.trailing_zeros());
        if digit.counts == 0 || (fewest >= 2 && others(fewest) > added) {
            return Ok(());
        }
        let (action, note) = match added {
            0 => ("takes no tokens", "the digit before the point must leave two heaps or more, as 4 and 8 do"),
            _ => ("adds tokens", "a digit that adds tokens must split the heap so far that every part is smaller"),
        };
        let message = format!("this digit {action} and need not shrink the heap, so play may never end");
        Err(self.source.error(span, message).with_note(note).with_note("a rule file can describe an endless game"))
    }

    fn tail(&mut self, start: u64) -> Result<Tail> {
        let digits = self.digits()?;
        if let Some((_, span)) = digits.get(MAX_TAIL) {
            return Err(self.source.error(span.clone(), format!("at most {} digits can repeat", grouped(MAX_TAIL))));
        }
        if digits.is_empty() || !self.eat(']') {
            return Err(self.expected(if digits.is_empty() { "a digit to repeat" } else { "a digit or `]`" }));
        }
        Ok(Tail { start, digits: digits.into_iter().map(|(digit, _)| digit).collect() })
    }

    fn digits(&mut self) -> Result<Vec<(Digit, Range<usize>)>> {
        let mut digits = Vec::new();
        loop {
            let start = self.at;
            let counts = if self.eat('*') {
                u64::MAX
            } else if self.eat('{') {
                self.counts()?
            } else if let Some(counts) = self.rest().chars().next().and_then(|digit| digit.to_digit(36)) {
                self.at += 1;
                counts.into()
            } else {
                return Ok(digits);
            };
            let marks = [('!', Sizes::Distinct), ('?', Sizes::NotAllEqual), ('=', Sizes::Equal)];
            let sizes = marks.into_iter().find(|&(mark, _)| self.eat(mark)).map_or(Sizes::Any, |(_, sizes)| sizes);
            if digits.len() == MAX_ITEMS {
                let message = format!("a code has at most {} digits", grouped(MAX_ITEMS));
                return Err(self.source.error(start..self.at, message));
            }
            digits.push((Digit::new(counts, sizes), start..self.at));
        }
    }

    /// Reads the rest of `{1,2,4+}`.
    fn counts(&mut self) -> Result<u64> {
        let mut counts = 0;
        self.skip_spaces();
        if self.eat('}') {
            return Ok(counts);
        }
        loop {
            self.skip_spaces();
            let length = self.rest().bytes().take_while(u8::is_ascii_digit).count();
            if length == 0 {
                return Err(self.expected("a number of heaps"));
            }
            let count =
                self.rest()[..length].parse().ok().filter(|&count: &u32| count <= MAX_COUNT).ok_or_else(|| {
                    self.source.error(self.at..self.at + length, format!("a number of heaps is at most {MAX_COUNT}"))
                })?;
            self.at += length;
            counts |= if self.eat('+') { u64::MAX << count } else { 1 << count };
            self.skip_spaces();
            if self.eat('}') {
                return Ok(counts);
            }
            if !self.eat(',') {
                return Err(self.expected("`,` or `}`"));
            }
        }
    }

    /// Reads the members of a subtraction or an all-but set.
    fn set(&mut self, prefix: &str) -> Result<Code> {
        let text: String = prefix.chars().chain(self.rest().chars().filter(|c| !c.is_whitespace())).collect();
        let mut ranges = vec![self.range()?];
        while self.eat(',') {
            if ranges.len() == MAX_ITEMS {
                let message = format!("a set has at most {} members or ranges", grouped(MAX_ITEMS));
                return Err(self.source.error(self.at - 1..self.at, message));
            }
            ranges.push(self.range()?);
        }
        if self.at < self.end {
            return Err(self.expected("`,` or `..`"));
        }
        let mut ranges = merged(ranges);
        if prefix == ALL_BUT {
            ranges = complement(&ranges);
        }
        let endless = ranges.pop_if(|range| range.end == i64::MAX);
        let tail = endless.map(|range| Tail { start: range.start.unsigned_abs(), digits: vec![Digit::TAKE] });
        let runs = ranges.into_iter().map(|range| Run { first: range.start, last: range.end - 1, digit: Digit::TAKE });
        Ok(Code::new(text, runs, tail))
    }

    /// Reads `4`, `1..5` (both ends included) or `7..`, which ends at `i64::MAX`.
    fn range(&mut self) -> Result<Range<i64>> {
        let start = self.at;
        let first = self.tokens()?;
        if !self.rest().starts_with("..") {
            return Ok(first..first + 1);
        }
        self.at += 2;
        self.skip_spaces();
        if self.rest().is_empty() || self.rest().starts_with(',') {
            return Ok(first..i64::MAX);
        }
        let last = self.tokens()?;
        if last < first {
            return Err(self.source.error(start..self.at, "this range is empty: write its smaller end first"));
        }
        Ok(first..last + 1)
    }

    fn tokens(&mut self) -> Result<i64> {
        self.skip_spaces();
        if !self.rest().starts_with(|first: char| first.is_ascii_digit()) {
            return Err(self.expected("a positive number of tokens").with_note("a set looks like 1,4,5 or 1..5,9"));
        }
        let length = self.rest().bytes().take_while(|byte| byte.is_ascii_digit() || b"eE*_".contains(byte)).count();
        let number = Literal::parse(&Source::new("number", &self.rest()[..length])).ok();
        let tokens = number.and_then(|number| number.to_int()).filter(|tokens| (1..=MAX_TOKENS).contains(tokens));
        let span = self.at..self.at + length;
        self.at += length;
        self.skip_spaces();
        tokens.ok_or_else(|| self.source.error(span, "a number of tokens must be an integer from 1 to 10**18"))
    }
}

fn merged(mut ranges: Vec<Range<i64>>) -> Vec<Range<i64>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

/// The positive numbers outside ascending, disjoint `ranges`.
fn complement(ranges: &[Range<i64>]) -> Vec<Range<i64>> {
    let starts = [1].into_iter().chain(ranges.iter().map(|range| range.end));
    let ends = ranges.iter().map(|range| range.start).chain([i64::MAX]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|range| !range.is_empty()).collect()
}
