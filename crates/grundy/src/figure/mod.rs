//! What a position looks like: heaps, a grid or a graph. The inputs' schema settles what its form leaves open.

mod changes;
mod graph;

use grundy_core::Schema;
use grundy_core::schema::{GraphKind, plain};
use serde::Serialize;

pub use self::changes::Piece;
pub use self::graph::{Graph, beside, edges_in, ends_of, name_of};
use crate::{Budget, Game, Literal, Parameter, Result};

/// The most heaps, and the most cells, of a figure.
const MOST_HEAPS: usize = 24;
const MOST_CELLS: usize = 1200;

/// A position that is one part of a sum.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Figure {
    Heaps {
        heaps: Vec<Heap>,
    },
    /// Rows of one length, with the text in each cell.
    Grid {
        rows: Vec<Vec<String>>,
    },
    Graph(Graph),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Heap {
    name: Option<String>,
    /// In digits, since it may be huge.
    size: String,
}

/// Draws the positions of one game.
pub struct Artist {
    parameters: Vec<Parameter>,
    /// The graph among the constants of the rules, on which a position is a token.
    ground: Option<Graph>,
}

impl Artist {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self> {
        let constants = game.rule_file()?.map(|file| file.parameters(&game.settings, budget)).transpose()?;
        let (names, values): (Vec<String>, Vec<Literal>) = constants.unwrap_or_default().into_iter().unzip();
        let ground = names.iter().position(|name| name == "EDGES").and_then(|at| {
            let words = values.iter().filter(|value| matches!(value, Literal::Str(_)));
            Graph::of(&values[at], &words.collect::<Vec<_>>(), true)
        });
        Ok(Self { parameters: game.open(budget)?.parameters(), ground })
    }

    /// `None` if the part is too large, or of no form that can be drawn.
    pub fn draw(&self, part: &Literal) -> Option<Figure> {
        let token = self.ground.as_ref().and_then(|ground| ground.with_token(part));
        token.or_else(|| self.graph(part)).map(Figure::Graph).or_else(|| self.heaps(part)).or_else(|| grid(part))
    }

    fn graph(&self, part: &Literal) -> Option<Graph> {
        let schemas = || self.parameters.iter().map(|parameter| &parameter.schema);
        let declared = schemas().find_map(Schema::graph);
        let holds_rows = |schema: &Schema| match schema {
            Schema::Sequence(sequence) => matches!(*sequence.item, Schema::Record(_) | Schema::Sequence(_)),
            other => matches!(other, Schema::Grid(_)),
        };
        let is_named = declared.is_some() || self.parameters.iter().any(|parameter| parameter.name.contains("edge"));
        let edges = edges_in(part)
            .filter(|edges| is_named || matches!(edges, Literal::Tuple(_)) && !schemas().any(holds_rows))?;
        let is_directed = declared.is_some_and(|graph| matches!(graph.kind, GraphKind::Dag | GraphKind::Digraph));
        Graph::of(edges, &beside(part, edges), is_directed)
    }

    fn heaps(&self, part: &Literal) -> Option<Figure> {
        let sizes = if let Literal::Tuple(items) = part { items } else { std::slice::from_ref(part) };
        let are_named = sizes.len() > 1 && sizes.len() == self.parameters.len();
        let heap = |(at, size): (usize, &Literal)| {
            let name = are_named.then(|| self.parameters[at].name.clone());
            matches!(size, Literal::Int(_) | Literal::Big(_)).then(|| Heap { name, size: size.to_string() })
        };
        let heaps =
            (sizes.len() <= MOST_HEAPS).then(|| sizes.iter().enumerate().map(heap).collect::<Option<_>>())??;
        Some(Figure::Heaps { heaps })
    }
}

/// The cells of a position that is a picture of several rows, such as `..#|...`.
pub fn board(part: &Literal) -> Option<Vec<Vec<String>>> {
    let is_picture =
        matches!(part, Literal::Str(text) if text.contains('|') && text.bytes().all(|byte| byte.is_ascii_graphic()));
    if let Some(Figure::Grid { rows }) = grid(part).filter(|_| is_picture) { Some(rows) } else { None }
}

/// A word, a picture, rows of letters or numbers, or a set of cells.
fn grid(part: &Literal) -> Option<Figure> {
    let letters = |text: &str| Some(text.chars().map(String::from).collect());
    let cells = |items: &[Literal]| items.iter().map(|item| item.items().is_none().then(|| plain(item))).collect();
    let rows: Vec<Vec<String>> = match part {
        Literal::Str(text) => text.split('|').map(letters).collect::<Option<_>>()?,
        Literal::Tuple(items) if items.iter().all(|item| matches!(item, Literal::Str(_))) => {
            items.iter().map(|row| letters(&plain(row))).collect::<Option<_>>()?
        }
        Literal::Tuple(items) => match cells(items) {
            Some(row) => vec![row],
            None => items.iter().map(|row| cells(row.items()?)).collect::<Option<_>>()?,
        },
        Literal::Set(members) => occupied(members)?,
        _ => return None,
    };
    let width = rows.first()?.len();
    let is_even = width > 0 && rows.iter().all(|row| row.len() == width) && width * rows.len() <= MOST_CELLS;
    is_even.then_some(Figure::Grid { rows })
}

/// A row with a set's numbers, or a board with its cells. Other cells are filled in.
fn occupied(members: &[Literal]) -> Option<Vec<Vec<String>>> {
    let place = |member: &Literal| match member.items() {
        Some([row, column]) => Some((row.to_int::<usize>()?, column.to_int::<usize>()?)),
        _ => Some((0, member.to_int()?)),
    };
    let places: Vec<(usize, usize)> = members.iter().map(place).collect::<Option<_>>()?;
    let (last_row, last_column) = places.iter().fold((0, 0), |last, place| (place.0.max(last.0), place.1.max(last.1)));
    if last_row.max(last_column) >= MOST_CELLS || (last_row + 1) * (last_column + 1) > MOST_CELLS {
        return None;
    }
    let mut rows = vec![vec!["#".to_owned(); last_column + 1]; last_row + 1];
    for (member, (row, column)) in members.iter().zip(places) {
        rows[row][column] = if member.items().is_some() { ".".into() } else { member.to_string() };
    }
    Some(rows)
}
