//! A schema from the values seen.

use std::collections::BTreeSet;

use super::{Choice, Graph, GraphKind, Grid, GridStyle, Int, Order, Over, Schema, Sequence, Span};
use super::{Unknown, Vertex, VertexCount, Word, plain};
use crate::{Literal, Parameter};

/// How many sorted tuples of different items it takes to believe that all are sorted.
const SORTED_EVIDENCE: usize = 8;

/// Items that take no more values than this, each of them many times, are taken to have no others.
const FEW_VALUES: i128 = 5;

/// The parameters' schema, with those fields inferred whose annotations don't admit what was seen.
pub fn fitted(parameters: &[Parameter], seen: &[Literal]) -> Schema {
    let (declared, seen) = (Schema::of(parameters), seen.iter().collect::<Vec<_>>());
    let fits = |schema: &Schema, values: &[&Literal]| schema.is_listable() && values.iter().all(|it| schema.admits(it));
    if seen.is_empty() || fits(&declared, &seen) {
        return declared;
    }
    let Some(columns) = columns(&seen).filter(|columns| columns.len() == parameters.len() && columns.len() > 1) else {
        return infer(&seen);
    };
    let field = |(parameter, column): (&Parameter, &Vec<&Literal>)| match fits(&parameter.schema, column) {
        true => parameter.schema.clone(),
        false => infer(column),
    };
    record(parameters.iter().zip(&columns).map(field).collect(), &columns, &seen)
}

pub(super) fn infer(seen: &[&Literal]) -> Schema {
    let all = |test: fn(&Literal) -> bool| !seen.is_empty() && seen.iter().all(|value| test(value));
    if all(|value| value.to_int::<i128>().is_some()) {
        let least = seen.iter().filter_map(|value| value.to_int()).min().filter(|&least| least != 0);
        Int { span: Span { least, ..Span::VALUES } }.into()
    } else if all(|value| matches!(value, Literal::Bool(_))) {
        Choice::sorted(vec![false.into(), true.into()]).into()
    } else if all(|value| matches!(value, Literal::Str(_))) {
        let is_picture = seen.iter().any(|value| plain(value).contains('|'));
        grid(seen, GridStyle::Picture).filter(|_| is_picture).unwrap_or_else(|| word(seen))
    } else if all(|value| matches!(value, Literal::Set(_))) {
        sequence(seen, Order::Set)
    } else if all(|value| matches!(value, Literal::Tuple(_))) {
        tuples(seen)
    } else {
        Unknown.into()
    }
}

fn tuples(seen: &[&Literal]) -> Schema {
    if let Some(columns) = columns(seen).filter(|columns| columns.len() > 1 && seen.len() > 1) {
        return record(columns.iter().map(|column| infer(column)).collect(), &columns, seen);
    }
    let shaped = graph(seen).or_else(|| grid(seen, GridStyle::Rows)).or_else(|| grid(seen, GridStyle::Cells));
    shaped.unwrap_or_else(|| {
        let all = |test: fn(&[Literal]) -> bool| seen.iter().all(|value| test(items(value)));
        let telling = seen.iter().filter(|value| items(value).first() != items(value).last()).count();
        sequence(
            seen,
            match (telling >= SORTED_EVIDENCE && all(<[_]>::is_sorted), all(|items| items.is_sorted_by(|a, b| a < b))) {
                (true, true) => Order::Increasing,
                (true, false) => Order::Sorted,
                (false, _) => Order::Any,
            },
        )
    })
}

fn items(value: &Literal) -> &[Literal] {
    value.items().unwrap_or_default()
}

/// How many items or letters a value has.
fn length(value: &Literal) -> usize {
    if let Literal::Str(text) = value { text.chars().count() } else { items(value).len() }
}

fn least_length(seen: &[&Literal]) -> Option<i128> {
    seen.iter().map(|value| length(value) as i128).min()
}

/// The items at each place, if the values are tuples of one length.
fn columns<'a>(seen: &[&'a Literal]) -> Option<Vec<Vec<&'a Literal>>> {
    let width = length(seen.first()?);
    let is_even = seen.iter().all(|value| matches!(value, Literal::Tuple(items) if items.len() == width));
    is_even.then(|| (0..width).map(|at| seen.iter().map(|value| &items(value)[at]).collect()).collect())
}

fn word(seen: &[&Literal]) -> Schema {
    let letters: BTreeSet<char> = seen.iter().flat_map(|value| plain(value).chars().collect::<Vec<_>>()).collect();
    let mut word = Word::of(letters.into_iter().collect());
    word.length.least = least_length(seen);
    word.into()
}

/// The schema of items or cells, which unlike parameters often keep to a few values.
fn item(seen: &[&Literal]) -> Schema {
    let mut schema = if seen.is_empty() { Int::ANY.into() } else { infer(seen) };
    if let Schema::Int(Int { span }) = &mut schema
        && let Some(most) = seen.iter().filter_map(|value| value.to_int::<i128>()).max()
        && let values @ ..=FEW_VALUES = most.saturating_sub(span.low()).saturating_add(1)
        && seen[..seen.len() / 4].contains(&&most.into())
        && seen.len() as i128 >= 20 * values
    {
        span.most = Some(most);
    }
    schema
}

fn sequence(seen: &[&Literal], order: Order) -> Schema {
    let mut sequence = Sequence::of(item(&seen.iter().flat_map(|value| items(value)).collect::<Vec<_>>()), order);
    sequence.length.least = least_length(seen);
    sequence.into()
}

fn grid(seen: &[&Literal], style: GridStyle) -> Option<Schema> {
    let grids: Vec<_> = seen.iter().map(|value| style.read(value)).collect::<Option<_>>()?;
    let cells = grids.iter().flatten().flatten();
    let widths_differ = grids.iter().any(|rows| rows[0].len() != grids[0][0].len());
    let cell = match style {
        GridStyle::Cells if !widths_differ => return None,
        GridStyle::Cells => item(&cells.collect::<Vec<_>>()),
        GridStyle::Rows | GridStyle::Picture => Choice::sorted(cells.cloned().collect()).into(),
    };
    Some(Grid::of(cell, style).into())
}

fn graph(seen: &[&Literal]) -> Option<Schema> {
    let first =
        seen.iter().flat_map(|value| items(value)).flat_map(items).min()?.to_int().filter(|it| (0..=1).contains(it))?;
    let kinds = [GraphKind::Tree, GraphKind::Graph, GraphKind::Digraph];
    let mut graph = kinds.into_iter().map(|kind| Graph::of(kind, first)).find(|graph| {
        let schema = Schema::from(graph.clone());
        seen.iter().all(|value| schema.admits(value))
    })?;
    graph.vertices.least = seen.iter().map(|value| graph.extent(value, 0).vertices as i128).min();
    Some(graph.into())
}

/// The record of these fields, in which those that follow the size of a graph belong to it.
fn record(fields: Vec<Schema>, columns: &[Vec<&Literal>], seen: &[&Literal]) -> Schema {
    let mut schema = Schema::record(fields);
    let Schema::Network(network) = &schema else { return schema };
    let (graph, edges) = (schema.graph().cloned().expect("a network has a graph"), &columns[network.graph]);
    let touched: Vec<usize> = edges.iter().map(|edges| graph.extent(edges, 0).vertices).collect();
    // Whatever gives the number of vertices is found first, since the vertices themselves may have no edge.
    for finds_vertices in [false, true] {
        for (at, column) in columns.iter().enumerate() {
            let mut fields = schema.fields().unwrap_or_default().to_vec();
            let counts = |count: fn(&Literal) -> Option<usize>| {
                let pairs = || column.iter().map(|value| count(value)).zip(touched.iter().copied().map(Some));
                pairs().all(|(count, least)| count >= least)
                    && 4 * pairs().filter(|(a, b)| a == b).count() >= seen.len()
            };
            let over = match counts(|value| Some(length(value))) {
                true => Some(Over::Vertices),
                false => column.iter().zip(edges).all(|(a, b)| length(a) == length(b)).then_some(Over::Edges),
            };
            match &mut fields[at] {
                field @ Schema::Int(_) if finds_vertices => *field = Vertex::default().into(),
                field @ Schema::Int(_) if counts(Literal::to_int) => *field = VertexCount::default().into(),
                Schema::Word(word) if over.is_some() => word.over = over,
                Schema::Sequence(sequence) if over.is_some() => (sequence.over, sequence.order) = (over, Order::Any),
                _ => continue,
            }
            let tied = Schema::record(fields);
            if seen.iter().all(|value| tied.admits(value)) {
                schema = tied;
            }
        }
    }
    schema
}
