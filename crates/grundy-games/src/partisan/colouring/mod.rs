//! Col and Snort: the players colour the vertices of a graph.

mod notation;

use grundy_core::{Budget, Flow, Moves, Question, Result, Ruleset, Side, Solution, WinningMove};
use grundy_data::GraphKind;
use grundy_partisan::{Forms, Term, conclude};
use notation::Graph;

use super::search::{Divisible, Search, members, too_large};
use super::shape::{Code, Shape};
use crate::Entry;
use crate::graph::Components;

pub(crate) static COL: Entry = Entry {
    graph: GraphKind::WithLoneVertices,
    read: Some(|source| notation::read(source, Rule::Col)),
    searches_values: true,
    solve: Some(|question, _, budget| answer(Rule::Col, question, budget)),
    ..Entry::new("col", "Colour a vertex; neighbours never share a colour", "R-.-.-.", include_str!("col.py"))
};

pub(crate) static SNORT: Entry = Entry {
    graph: GraphKind::WithLoneVertices,
    read: Some(|source| notation::read(source, Rule::Snort)),
    searches_values: true,
    solve: Some(|question, _, budget| answer(Rule::Snort, question, budget)),
    ..Entry::new("snort", "Colour a vertex; neighbours never differ in colour", "path:5", include_str!("snort.py"))
};

/// The most vertices in one connected graph.
const MAX_VERTICES: usize = 128;

#[derive(Clone, Copy)]
enum Rule {
    Col,
    Snort,
}

impl Rule {
    /// Who may not colour next to a vertex of `side`'s.
    fn barred_by(self, side: Side) -> Side {
        match self {
            Self::Col => side,
            Self::Snort => side.opponent(),
        }
    }
}

/// The vertices that each side may still colour.
type Free = [u128; 2];

/// The game on one connected graph.
struct Colouring {
    rule: Rule,
    neighbours: Vec<u128>,
}

impl Colouring {
    fn after(&self, mut free: Free, mover: Side, vertex: usize) -> Free {
        free[self.rule.barred_by(mover) as usize] &= !self.neighbours[vertex];
        free.map(|vertices| vertices & !(1 << vertex))
    }

    /// The neighbours that a move at `vertex` can still affect, and that can affect it.
    fn links(&self, free: Free, vertex: usize) -> u128 {
        let movers = [Side::Left, Side::Right].into_iter().filter(|&side| free[side as usize] >> vertex & 1 == 1);
        movers.fold(0, |barred, side| barred | free[self.rule.barred_by(side) as usize]) & self.neighbours[vertex]
    }
}

impl Ruleset for Colouring {
    type Position = Free;
    const PARTISAN: bool = true;

    fn options(&self, &from: &Free, mover: Side, moves: &mut Moves<Free>) -> Flow {
        members(from[mover as usize]).try_for_each(|vertex| moves.to(self.after(from, mover, vertex)))
    }
}

impl Divisible for Colouring {
    type Class = Code;
    type Scratch = Shape;

    fn split(&self, free: Free, mut visit: impl FnMut(Free)) -> i64 {
        let mut rest = free[0] | free[1];
        while rest != 0 {
            let (mut part, mut fresh) = (0, rest & rest.wrapping_neg());
            while fresh != 0 {
                part |= fresh;
                fresh = members(fresh).fold(0, |reached, vertex| reached | self.links(free, vertex)) & !part;
            }
            rest ^= part;
            visit(free.map(|vertices| vertices & part));
        }
        0
    }

    fn classify(&self, free: Free, shape: &mut Shape) -> (Code, bool) {
        let mut places = [0_u8; MAX_VERTICES];
        members(free[0] | free[1]).zip(0..).for_each(|(vertex, place)| places[vertex] = place);
        shape.clear();
        for vertex in members(free[0] | free[1]) {
            let label = (free[0] >> vertex & 1) as u32 | ((free[1] >> vertex & 1) as u32) << 1;
            shape.push(label, members(self.links(free, vertex)).map(|to| (places[to].into(), 0)));
        }
        let mut code = |negated| (shape.code(|label| if negated && label < 3 { 3 - label } else { label }), negated);
        match free[0].count_ones().cmp(&free[1].count_ones()) {
            std::cmp::Ordering::Equal => code(false).min(code(true)),
            order => code(order.is_lt()),
        }
    }
}

/// A move: an input, a side and a vertex.
type Choice = (usize, Side, usize);

fn answer(rule: Rule, question: &Question, budget: &Budget) -> Result<Option<Solution>> {
    if question.misere {
        return Ok(None);
    }
    let positions = question.inputs.iter().map(notation::position).collect::<Result<Vec<_>>>()?;
    let graphs = positions.iter().map(Graph::new).collect::<Result<Vec<_>>>()?;
    let (forms, mut terms) = (&mut Forms::new(budget), Vec::new());
    for (input, graph) in graphs.iter().enumerate() {
        add_terms(rule, input, graph, &mut terms, forms, budget)?;
    }
    let spell = |(input, side, vertex): Choice| {
        let graph: &Graph = &graphs[input];
        let to = graph.after(vertex, rule.barred_by(side));
        WinningMove::new(input, vec![to]).described(format!("colour {}", graph.labels[vertex]))
    };
    conclude(forms, question, positions.clone(), terms, spell).map(Some)
}

/// Adds a term for each connected part of the graph's free vertices.
fn add_terms(
    rule: Rule,
    input: usize,
    graph: &Graph,
    terms: &mut Vec<Term<Choice>>,
    forms: &mut Forms,
    budget: &Budget,
) -> Flow {
    let mut joined = Components::new(graph.labels.len());
    for &edge in &graph.edges {
        joined.join(edge);
    }
    for vertices in joined.groups() {
        if vertices.len() > MAX_VERTICES {
            return Err(too_large("a connected graph", vertices.len(), MAX_VERTICES, "free vertices"));
        }
        let bit = |vertex: &usize| vertices.binary_search(vertex).map_or(0, |place| 1_u128 << place);
        let neighbours: Vec<u128> =
            vertices.iter().map(|&vertex| graph.neighbours[vertex].iter().fold(0, |all, to| all | bit(to))).collect();
        let free = [0, 1].map(|side| vertices.iter().filter(|&&vertex| graph.free[vertex][side]).map(bit).sum());
        let rules = Colouring { rule, neighbours };
        terms.push(Search::new(&rules, budget).term(free, forms, |side, after| {
            let chosen = members(free[side as usize]).find(|&vertex| rules.after(free, side, vertex) == after);
            (input, side, vertices[chosen.expect("some move made the option")])
        })?);
    }
    Ok(())
}
