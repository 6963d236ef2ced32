//! Finds the indices and the terms among rows of cells.

use grundy_core::Source;
use grundy_core::text::shortened;

use super::Layout;
use super::cells::{Content, Row, rows};
use crate::{Error, Result};

/// Headings that mark the column of indices, and that of terms.
const INDEX_HEADINGS: [&str; 6] = ["n", "index", "heap", "i", "k", "x"];
const TERM_HEADINGS: [&str; 8] = ["grundy", "score", "value", "a(n)", "g(n)", "term", "sg", "nimber"];

/// Each index with its term.
type Entries = Vec<(i64, i64)>;

struct Table<'a> {
    source: &'a Source,
    layout: &'a Layout,
    /// The headings, in lower case.
    headings: Vec<String>,
    warnings: Vec<String>,
}

/// The entries of a text, and warnings about what was left out.
pub fn entries(source: &Source, layout: &Layout) -> Result<(Entries, Vec<String>)> {
    let rows = rows(source.text());
    let (width, labels) = rows.get(rows.len() / 2).map_or((0, 0), |row| (row.numbers(), row.words()));
    let is_data = |row: &Row| match (row.numbers(), row.words()) {
        (0, _) => false,
        (numbers, 0) => (numbers >= width.min(2) || row.cells.len() > numbers) && !is_heading_n(row, &rows),
        (numbers, words) => numbers >= width && words <= labels || numbers >= width.max(2) && numbers >= words,
    };
    let first = rows.iter().position(is_data).unwrap_or(rows.len());
    let end = rows.iter().rposition(|row| is_data(row) || row.words() == 0);
    let (data, after) = rows[first..].split_at(end.map_or(0, |last| (last + 1).saturating_sub(first)));
    let headings =
        rows[..first].last().map_or(Vec::new(), |row| row.cells.iter().map(|(text, _)| text.to_lowercase()).collect());
    let mut table = Table { source, layout, headings, warnings: Vec::new() };
    if let Some(row) = after.first() {
        table.warnings.push(format!("left out the closing line `{}`", shortened(&source.text()[row.span.clone()], 60)));
    }
    let repeats_heading = |row: &&Row| first > 0 && row.cells == rows[first - 1].cells;
    let entries = table.read(&data.iter().filter(|row| !repeats_heading(row)).collect::<Vec<_>>())?;
    Ok((entries, table.warnings))
}

/// Whether a row is the heading `N` over a column of integers, rather than an outcome.
fn is_heading_n(row: &Row, rows: &[Row]) -> bool {
    let below = |column| rows.last().map(|last| last.content(column));
    (0..row.cells.len())
        .any(|at| matches!((row.content(at), below(at)), (Content::Outcome(_), Some(Content::Integer(_)))))
}

impl Table<'_> {
    fn read(&mut self, rows: &[&Row]) -> Result<Entries> {
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let filled =
            |column: &usize| rows.iter().any(|row| !matches!(row.content(*column), Content::Empty | Content::Words));
        let columns: Vec<usize> = (0..width).filter(filled).collect();
        if let [indices, terms] = rows
            && columns.len() > 2
            && counts_up(columns.iter().map(|&column| indices.content(column)), true)
            && !indices.continued
        {
            return self.pairs(columns.iter().map(|&column| (Some((*indices, column)), (*terms, column))));
        }
        let chosen = self.layout.column.as_deref().map(|name| self.column(name, width)).transpose()?;
        let chosen = chosen.or_else(|| self.headed(&TERM_HEADINGS, &Vec::from_iter(0..self.headings.len())));
        let others: Vec<usize> = columns.iter().copied().filter(|&column| Some(column) != chosen).collect();
        let counting = |&column: &usize| counts_up(rows.iter().map(|row| row.content(column)), columns.len() > 2);
        let index = self.headed(&INDEX_HEADINGS, &others).filter(|_| chosen.is_some() || columns.len() > 1);
        let index = index
            .or_else(|| others.iter().copied().take(1).find(counting).filter(|_| columns.len() > 1 && rows.len() > 2));
        let rest: Vec<usize> = others.into_iter().filter(|&column| Some(column) != index).collect();
        match (index, chosen, rest.as_slice()) {
            (_, Some(column), _) | (_, None, &[column]) => {
                self.pairs(rows.iter().map(|&row| (index.map(|index| (row, index)), (row, column))))
            }
            (None, None, _) if rows.len() <= 2 || width > 4 || rows.iter().rev().skip(1).all(|row| row.continued) => {
                let cells = rows.iter().flat_map(|&row| (0..row.cells.len()).map(move |column| (None, (row, column))));
                self.pairs(cells.skip_while(|(_, (row, column))| row.content(*column) == Content::Words))
            }
            _ => Err(self.source.error(rows[0].span.clone(), "it is not clear which column holds the terms").with_note(
                "a column of indices holds each index once; name the column of terms with `--column NAME` or `--column NUMBER`",
            )),
        }
    }

    fn headed(&self, names: &[&str], columns: &[usize]) -> Option<usize> {
        names
            .iter()
            .find_map(|name| columns.iter().copied().find(|&at| self.headings.get(at).is_some_and(|own| own == name)))
    }

    fn column(&self, name: &str, width: usize) -> Result<usize> {
        let numbered =
            name.parse::<usize>().ok().filter(|number| (1..=width).contains(number)).map(|number| number - 1);
        self.headings.iter().position(|heading| *heading == name.to_lowercase()).or(numbered).ok_or_else(|| {
            let headings = if self.headings.is_empty() { "no headings".into() } else { self.headings.join(", ") };
            Error::input(format!("there is no column `{name}`"))
                .with_note(format!("there are {width}, with {headings}"))
        })
    }

    /// Reads each term, with its index if a cell gives it. A term past 64 bits ends the sequence.
    fn pairs<'r>(
        &mut self,
        places: impl Iterator<Item = (Option<(&'r Row, usize)>, (&'r Row, usize))>,
    ) -> Result<Entries> {
        let (mut entries, mut seen) = (Vec::new(), foldhash::HashMap::default());
        for (count, (index, (row, column))) in (0..).zip(places) {
            let index = match (index, self.layout.offset) {
                (Some(_), Some(_)) => return Err(Error::input("`--offset` is for a file without a column of indices")),
                (Some((row, column)), None) => match row.content(column) {
                    Content::Integer(index) => index,
                    _ => return Err(self.misread(row, column, "an index")),
                },
                (None, offset) => {
                    offset.unwrap_or(0).checked_add(count).ok_or_else(|| Error::input("the offset is too large"))?
                }
            };
            let term = match row.content(column) {
                Content::Empty => continue,
                Content::Integer(term) => term,
                Content::Outcome(wins) => wins.into(),
                Content::Huge if !entries.is_empty() => {
                    self.warnings.push(format!(
                        "left out the terms from index {index}, which is rounded or needs more than 64 bits"
                    ));
                    break;
                }
                _ => return Err(self.misread(row, column, "a term")),
            };
            if *seen.entry(index).or_insert(term) != term {
                return Err(self.source.error(row.span.clone(), format!("the index {index} has two different terms")));
            }
            entries.push((index, term));
        }
        Ok(entries)
    }

    fn misread(&self, row: &Row, column: usize, role: &str) -> Error {
        let text = shortened(row.cells.get(column).map_or("", |(text, _)| text), 40);
        let error =
            self.source.error(row.span.clone(), format!("{role} must be an integer of 64 bits, and `{text}` is not"));
        match row.content(column) {
            Content::Ambiguous => error.with_note("the point may group thousands or begin decimals: save plain digits"),
            _ => error,
        }
    }
}

/// Whether cells can be indices: nearly all distinct integers, and with `strictly` steps of 1 throughout.
fn counts_up(cells: impl Iterator<Item = Content>, strictly: bool) -> bool {
    let mut indices: Vec<i64> =
        cells.filter_map(|cell| if let Content::Integer(index) = cell { Some(index) } else { None }).collect();
    let count = indices.len();
    if !strictly {
        indices.sort_unstable();
        indices.dedup();
    }
    10 * indices.len() >= 9 * count.max(1)
        && (!strictly || indices.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1)))
}
