//! Splits a text into rows of cells, whatever separates them.

use std::ops::Range;

use grundy_core::text::ascii_twin;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Empty,
    Integer(i64),
    /// An integer past 64 bits, or one that a spreadsheet has rounded.
    Huge,
    /// Digits with one mark that may group thousands or may begin decimals, such as `1.000`.
    Ambiguous,
    /// `P` or `N`, and whether it is `N`.
    Outcome(bool),
    Words,
}

pub struct Row {
    /// Where the line is in the text.
    pub span: Range<usize>,
    pub cells: Vec<(String, Content)>,
    /// The line ends with its separator, as the lines of a wrapped list do.
    pub continued: bool,
}

impl Row {
    pub fn content(&self, column: usize) -> Content {
        self.cells.get(column).map_or(Content::Empty, |&(_, content)| content)
    }

    /// How many cells hold text.
    pub fn words(&self) -> usize {
        self.cells.iter().filter(|(_, content)| *content == Content::Words).count()
    }

    /// How many cells hold a number.
    pub fn numbers(&self) -> usize {
        self.cells.iter().filter(|(_, content)| !matches!(content, Content::Empty | Content::Words)).count()
    }
}

/// The lines that are neither empty nor comments.
pub fn rows(text: &str) -> Vec<Row> {
    let mut lines: Vec<(Range<usize>, String)> = Vec::new();
    let mut start = 0;
    for line in text.split('\n') {
        let plain: String = line.chars().map(|character| ascii_twin(character).unwrap_or(character)).collect();
        let plain = plain
            .split('#')
            .next()
            .unwrap_or_default()
            .replace("...", "")
            .replace(['[', ']', '{', '}', '…', '\u{1a}'], "");
        if plain.contains(char::is_alphanumeric) {
            lines.push((start..start + line.len(), plain));
        }
        start += line.len() + 1;
    }
    let sample =
        || lines.iter().step_by(lines.len() / 200 + 1).map(|(_, line)| line.split('"').step_by(2).collect::<String>());
    let mostly_digits =
        |line: &String| 2 * line.matches(char::is_alphabetic).count() <= line.matches(char::is_numeric).count() + 2;
    // Where every row carries a remark, any line with a digit has to serve.
    let remarked = !sample().any(|line| mostly_digits(&line));
    let numeric =
        || sample().filter(|line| if remarked { line.contains(char::is_numeric) } else { mostly_digits(line) });
    let usual = |&separator: &u8| {
        2 * numeric().filter(|line| line.trim().contains(char::from(separator))).count() >= numeric().count().max(1)
    };
    let separator = b";|\t,:".iter().copied().find(usual);
    let mut reader = separator.map(|separator| csv_core::ReaderBuilder::new().delimiter(separator).build());
    let row = |(span, line): (Range<usize>, String)| {
        let mut texts = match &mut reader {
            Some(reader) => fields(reader, &line),
            None => line.split_whitespace().map(String::from).collect(),
        };
        let continued = texts.last().is_some_and(String::is_empty);
        texts.truncate(texts.iter().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1));
        Row {
            span,
            continued,
            cells: texts.into_iter().map(|text| (content(&text), text)).map(|(a, b)| (b, a)).collect(),
        }
    };
    lines.into_iter().map(row).collect()
}

/// The fields of one line of separated values.
fn fields(reader: &mut csv_core::Reader, line: &str) -> Vec<String> {
    let (line, mut fields) = (format!("{line}\n"), Vec::new());
    let (mut rest, mut field) = (line.as_bytes(), vec![0; line.len()]);
    reader.reset();
    while !rest.is_empty() {
        let (_, read, written) = reader.read_field(rest, &mut field);
        fields.push(String::from_utf8_lossy(&field[..written]).trim().to_owned());
        rest = &rest[read..];
    }
    fields
}

fn content(text: &str) -> Content {
    let text = text.trim_matches(|character: char| "\"'=()".contains(character) || character.is_whitespace());
    let (sign, digits) = text.strip_prefix('-').map_or((1, text.trim_start_matches('+')), |digits| (-1, digits));
    let groups: Vec<&str> = digits.split(['.', ',', ' ', '\'', '_', '\u{a0}', '\u{202f}']).collect();
    let integer = |digits: &str| digits.parse::<i64>().map_or(Content::Huge, |value| Content::Integer(sign * value));
    let zeros = |group: &str| group.bytes().all(|digit| digit == b'0');
    match text {
        "" | "-" | "NA" | "N/A" | "n/a" | "#N/A" | "null" | "NULL" | "None" | "NaN" | "nan" => return Content::Empty,
        "P" | "N" => return Content::Outcome(text == "N"),
        _ if groups.iter().all(|group| !group.is_empty() && group.bytes().all(|digit| digit.is_ascii_digit())) => {}
        _ => return scientific(text),
    }
    let decimals = groups.len() > 1 && digits[..digits.len() - groups[groups.len() - 1].len()].ends_with(['.', ',']);
    let thousands =
        |groups: &[&str]| groups.len() == 1 || groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    match groups.as_slice() {
        [whole, last] if decimals && digits.contains('.') && thousands(&groups) && !zeros(whole) && last.len() == 3 => {
            Content::Ambiguous
        }
        _ if thousands(&groups) && (groups.len() == 1 || !zeros(groups[0])) => integer(&groups.concat()),
        [whole @ .., last] if decimals && zeros(last) && thousands(whole) => integer(&whole.concat()),
        _ => Content::Words,
    }
}

/// Reads a number such as `1.2e+01`, as NumPy and spreadsheets write them.
fn scientific(text: &str) -> Content {
    let Some(number) = text.parse::<f64>().ok().filter(|number| number.is_finite() && number.fract() == 0.0) else {
        return Content::Words;
    };
    let figures = text.split(['e', 'E']).next().unwrap_or_default().matches(char::is_numeric).count();
    if number.abs() < 10_f64.powi(figures.clamp(6, 15) as i32) {
        Content::Integer(number as i64)
    } else {
        Content::Huge
    }
}
