//! Edge lists, typed as `1-2,2-3` or saved in a file with one edge a line.

use std::ops::Range;

use grundy_core::text::{ascii_twin, counted, shortened};
use grundy_core::{Error, Literal, Result, Source};

/// What may stand between the two ends of an edge, besides commas, semicolons and white space. Longest first.
const ARROWS: [&str; 5] = ["->", "--", "→", ">", "-"];

/// Words that head the column of the edges' starts, that of their ends, and either.
const STARTS: [&str; 6] = ["from", "source", "src", "parent", "start", "起点"];
const ENDS: [&str; 8] = ["to", "target", "dst", "dest", "destination", "child", "end", "终点"];
const EITHER: [&str; 6] = ["head", "tail", "node", "vertex", "u", "v"];

/// What spreadsheets save for a formula that failed. They only look like comments.
const FAILED_CELLS: [&str; 7] = ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];

/// Reads one typed input of a game on a graph: edges such as `1-2,2-3` or `a->b`, a bare name, or a Python literal.
pub fn read_graph_input(source: &Source) -> Result<Literal> {
    let text = source.text().trim();
    let edge = |item: &str| match ends(item.trim())? {
        [from, to] if is_name(from) && is_name(to) => Some(Literal::tuple([vertex(from), vertex(to)])),
        _ => None,
    };
    if let Some(edges) = text.split(',').map(edge).collect() {
        return Ok(Literal::Tuple(edges));
    }
    Literal::parse(source).or_else(|error| match text.split(',').map(str::trim).collect::<Vec<_>>() {
        names if !names.iter().all(|name| is_name(name)) => Err(error),
        names if names.len() == 1 => Ok(vertex(text)),
        names => Ok(Literal::tuple(names.into_iter().map(vertex))),
    })
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c == '_' || (c.is_alphanumeric() && ascii_twin(c).is_none()))
}

fn ends(text: &str) -> Option<[&str; 2]> {
    let (from, to) = ARROWS.iter().find_map(|arrow| text.split_once(arrow))?;
    Some([from.trim(), to.trim()]).filter(|ends| !ends.contains(&""))
}

/// The integer that a field spells; spreadsheets may save 3 as `3.0` or `3E+00`.
fn number(field: &str) -> Option<i64> {
    if field.contains("E+") || field.contains("e+") {
        return field
            .parse()
            .ok()
            .filter(|value: &f64| value.fract() == 0.0 && value.abs() < 1e15)
            .map(|value| value as i64);
    }
    let whole = field.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
    whole.map_or(field, |(whole, _)| whole).parse().ok()
}

fn vertex(field: &str) -> Literal {
    number(field).map_or_else(|| field.into(), Literal::Int)
}

/// A line that holds something besides a comment.
struct Row<'a> {
    span: Range<usize>,
    fields: Vec<&'a str>,
}

impl Row<'_> {
    fn numbers(&self) -> usize {
        self.fields.iter().filter(|field| number(field).is_some()).count()
    }

    fn is_numbers(&self) -> bool {
        self.numbers() == self.fields.len()
    }

    fn is_headings(&self) -> bool {
        let is_heading = |field: &&str| [&STARTS[..], &ENDS, &EITHER].iter().any(|words| is_among(field, words));
        self.fields.len() == 2 && self.fields.iter().all(is_heading)
    }
}

/// Whether a heading is one of `words`, whatever its case and number.
fn is_among(heading: &str, words: &[&str]) -> bool {
    words.contains(&heading.trim_matches(|c: char| c.is_ascii_digit() || "_ ".contains(c)).to_lowercase().as_str())
}

/// Where a header puts the two ends of an edge, among how many columns.
struct Columns {
    ends: [usize; 2],
    width: usize,
}

impl Columns {
    /// A title such as `Roads from here to there` is no header, because the `next` row is narrower.
    fn of(header: &Row, next: &Row) -> Option<Self> {
        let only = |words: &[&str]| {
            let mut found = (0..header.fields.len()).filter(|&at| is_among(header.fields[at], words));
            found.next().filter(|_| found.next().is_none())
        };
        let (ends, width) = ([only(&STARTS)?, only(&ENDS)?], header.fields.len());
        (width == 2 || width == next.fields.len()).then_some(Self { ends, width })
    }

    fn pick<'a>(&self, source: &Source, row: Row<'a>) -> Result<Row<'a>> {
        if row.fields.len() != self.width {
            let found = counted(row.fields.len(), "field");
            return Err(
                source.error(row.span, format!("the header has {} columns, but this line has {found}", self.width))
            );
        }
        Ok(Row { fields: self.ends.map(|at| row.fields[at]).into(), span: row.span })
    }
}

fn rows(text: &str) -> impl Iterator<Item = Row<'_>> {
    let lines = text.split_inclusive('\n').scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
    lines.filter_map(|(start, line)| {
        let data = line.split(['#', '%']).next()?.split("//").next()?.trim_end();
        let fields = fields(data);
        (!fields.is_empty()).then(|| Row { span: start..start + data.len(), fields })
    })
}

/// Splits at commas, semicolons and tabs, so that names may hold spaces; failing that, at an arrow or at spaces.
fn fields(line: &str) -> Vec<&str> {
    fn clean<'a>(fields: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let is_padding = |c: char| c.is_whitespace() || "\"'()[]\u{feff}\u{200b}\u{1a}".contains(c);
        fields.map(|field| field.trim_matches(is_padding)).filter(|field| !field.is_empty()).collect()
    }
    let cells = clean(line.split([',', ';', '\t', '|', '，', '；']));
    let [cell] = cells[..] else { return cells };
    let words = clean(cell.split_whitespace());
    match ends(cell) {
        Some(ends) if words.len() != 2 => clean(ends.into_iter().flat_map(str::split_whitespace)),
        _ => words,
    }
}

/// Reads a file with one edge a line into a tuple of pairs. Vertices are all integers or all names, and are kept
/// as written. Comments, empty rows, titles and a header are skipped; what could be read two ways is refused.
pub fn read_edge_list(source: &Source) -> Result<Literal> {
    if let Ok(Literal::Tuple(edges)) = Literal::parse(source)
        && edges.iter().all(|edge| edge.items().is_some_and(|ends| ends.len() == 2))
    {
        return Ok(Literal::Tuple(edges));
    }
    refuse_failed_cells(source)?;
    let mut titles: Vec<Row> = rows(source.text()).collect();
    let body = split_off_edges(source, &mut titles)?;
    let numbered = is_numbered(&body);
    let edges = body.iter().map(|row| edge(source, row, numbered)).collect::<Result<Vec<_>>>()?;
    if edges.is_empty() {
        let error = Error::input(format!("{} holds no edge", source.name()));
        return Err(error.with_note("write one edge a line, as in `1 2`"));
    }
    if let Some(first) = body.first().filter(|first| titles.is_empty() && could_be_counts(first, &edges[1..])) {
        let error = source.error(first.span.clone(), "this line may be an edge, or the numbers of vertices and edges");
        return Err(
            error.with_note("put `#` before it if it is the counts, or the header `from to` above it if it is an edge")
        );
    }
    check_count(source, &titles, &edges)?;
    Ok(Literal::Tuple(edges))
}

fn refuse_failed_cells(source: &Source) -> Result<()> {
    let mut start = 0;
    for line in source.text().split_inclusive('\n') {
        if let Some(at) = line.find('#')
            && let Some(cell) = FAILED_CELLS.iter().find(|cell| line[at..].starts_with(**cell))
        {
            let span = start + at..start + at + cell.len();
            return Err(source.error(span, format!("expected a vertex, found the spreadsheet error `{cell}`")));
        }
        start += line.len();
    }
    Ok(())
}

fn is_numbered(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.fields.len() > 1 && row.is_numbers())
}

/// Leaves the titles and the header in `rows`, and returns the others, in the columns that the header names.
fn split_off_edges<'a>(source: &Source, rows: &mut Vec<Row<'a>>) -> Result<Vec<Row<'a>>> {
    let titles = if is_numbered(rows) { titles_above_numbers(rows) } else { titles_above_names(rows) };
    match (0..titles).rev().find_map(|at| Some((at, Columns::of(&rows[at], rows.get(at + 1)?)?))) {
        Some((at, columns)) => rows.drain(at + 1..).map(|row| columns.pick(source, row)).collect(),
        // Rows that are all too wide are no titles.
        None if rows.iter().all(|row| row.fields.len() > 2) => Ok(std::mem::take(rows)),
        None => Ok(rows.split_off(titles)),
    }
}

/// A pair with a number in it is an edge, though perhaps a mistyped one; so is a row that begins with two numbers.
fn titles_above_numbers(rows: &[Row]) -> usize {
    let is_title = |row: &&Row| match row.fields[..] {
        [_, _] => row.numbers() == 0,
        [first, second, ..] => number(first).and(number(second)).is_none(),
        _ => true,
    };
    rows.iter().take_while(is_title).count()
}

/// Headings such as `u v` are an edge after all if another row names them.
fn titles_above_names(rows: &[Row]) -> usize {
    let titles = rows.iter().take_while(|row| row.fields.len() != 2).count();
    let has_header = rows[titles..].split_first().is_some_and(|(header, rest)| {
        header.is_headings() && !rest.iter().flat_map(|row| &row.fields).any(|name| header.fields.contains(name))
    });
    titles + usize::from(has_header)
}

fn edge(source: &Source, row: &Row, numbered: bool) -> Result<Literal> {
    let error = |message: String| source.error(row.span.clone(), message);
    let [from, to] = row.fields[..] else {
        let error = error(format!("expected the two ends of an edge, found {}", counted(row.fields.len(), "field")));
        return Err(error.with_note("give two columns, or a header that calls two of them `from` and `to`"));
    };
    if let Some(odd) = [from, to].into_iter().find(|field| numbered && number(field).is_none()) {
        let error = error(format!("expected the number of a vertex, found `{}`", shortened(odd, 40)));
        return Err(error.with_note("number all the vertices or name them all; put `#` before a line that is no edge"));
    }
    Ok(Literal::tuple([vertex(from), vertex(to)]))
}

fn largest_vertex(edges: &[Literal]) -> Option<i64> {
    edges.iter().filter_map(Literal::items).flatten().filter_map(Literal::to_int).max()
}

/// Contest files begin with `n m`.
fn could_be_counts(first: &Row, others: &[Literal]) -> bool {
    let counts = number(first.fields[0]).zip(number(first.fields[1]));
    counts.is_some_and(|(n, m)| m > 0 && usize::try_from(m) == Ok(others.len()) && largest_vertex(others) <= Some(n))
}

/// A lone number above the edges must be the number of vertices or of edges, or else it is half an edge.
fn check_count(source: &Source, titles: &[Row], edges: &[Literal]) -> Result<()> {
    for row in titles.iter().filter(|row| row.is_numbers()) {
        let vertices: hashbrown::HashSet<&Literal> = edges.iter().filter_map(Literal::items).flatten().collect();
        let count = number(row.fields[0]).and_then(|count| usize::try_from(count).ok());
        if count != Some(vertices.len()) && count != Some(edges.len()) {
            let message = format!(
                "this lone number counts neither the {} vertices nor the {} edges below",
                vertices.len(),
                edges.len()
            );
            return Err(source.error(row.span.clone(), message).with_note("put `#` before a line that is no edge"));
        }
    }
    Ok(())
}
