//! Node Kayles: remove a vertex of a graph together with its neighbours.

pub(crate) mod families;
mod graphs;

use std::collections::BTreeMap;

use graphs::{Graph, Graphs};
use grundy_core::{Budget, Literal, Question, Result, Solution, WinningMove};
use grundy_data::GraphKind;
use hashbrown::HashSet;

use super::check_size;
use super::regions::{self, Listed, Start};
use crate::graph::{Components, Edge, Labelled, ends};
use crate::{Entry, Settings};

pub(crate) static ENTRY: Entry = Entry {
    graph: GraphKind::WithLoneVertices,
    read: Some(families::read),
    solve: Some(answer),
    ..Entry::new("node-kayles", "Remove a vertex of a graph and its neighbours", "3x5", include_str!("rules.py"))
};

/// A graph as the rule file writes it: the edges, then a loop for each vertex that has none.
fn position(vertices: impl Iterator<Item = usize>, edges: Vec<Edge>, label: impl Fn(usize) -> Literal) -> Literal {
    let joined: HashSet<usize> = ends(&edges).collect();
    let loops = vertices.filter(|vertex| !joined.contains(vertex)).map(|vertex| (vertex, vertex));
    Literal::tuple(edges.into_iter().chain(loops).map(|(u, v)| Literal::tuple([label(u), label(v)])))
}

/// A connected component of one input.
struct Component<'a> {
    input: usize,
    whole: &'a Labelled<'a>,
    /// The vertex of each move. Of vertices that remove the same ones, only the first is here.
    choices: Vec<usize>,
}

impl Component<'_> {
    fn name(&self, option: usize) -> WinningMove {
        let (Labelled { labels, edges, .. }, chosen) = (self.whole, self.choices[option]);
        let touching = edges.iter().filter(|&&(u, v)| u == chosen || v == chosen);
        let gone: HashSet<usize> = touching.flat_map(|&(u, v)| [u, v]).collect();
        let kept = edges.iter().copied().filter(|(u, v)| u != v && !gone.contains(u) && !gone.contains(v));
        let left = (0..labels.len()).filter(|vertex| !gone.contains(vertex));
        let to = position(left, kept.collect(), |vertex| labels[vertex].clone());
        WinningMove::new(self.input, vec![to]).described(format!("choose {}", labels[chosen]))
    }
}

/// The vertices and the edges of each connected component, without loops and repeats.
fn components(whole: &Labelled) -> impl Iterator<Item = (Vec<usize>, Vec<Edge>)> {
    let mut edges: Vec<Edge> = whole.edges.iter().filter(|(u, v)| u != v).map(|&(u, v)| (u.min(v), u.max(v))).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut joined = Components::new(whole.labels.len());
    for &edge in &edges {
        joined.join(edge);
    }
    let mut groups = BTreeMap::<usize, (Vec<usize>, Vec<Edge>)>::new();
    (0..whole.labels.len()).for_each(|vertex| groups.entry(joined.find(vertex)).or_default().0.push(vertex));
    edges.into_iter().for_each(|edge| groups.entry(joined.find(edge.0)).or_default().1.push(edge));
    groups.into_values()
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let wholes: Vec<Labelled> =
        question.inputs.iter().map(|input| Labelled::new(input, None)).collect::<Result<_>>()?;
    let (mut game, mut named, mut starts) = (Graphs::default(), Vec::new(), Vec::new());
    for (input, whole) in wholes.iter().enumerate() {
        check_size(whole.labels.len(), "vertices")?;
        for (vertices, edges) in components(whole) {
            let local = |vertex: usize| vertices.partition_point(|&other| other < vertex);
            let graph = Graph::new(vertices.len(), edges.iter().map(|&(u, v)| (local(u), local(v))));
            let mut split = |removed: Option<usize>| {
                let mut listed = Listed::default();
                game.split(&graph, removed, &mut listed);
                budget.check().map(|()| listed)
            };
            let mut removals = HashSet::new();
            let choices: Vec<usize> = (0..vertices.len()).filter(|&at| removals.insert(graph.removal(at))).collect();
            let options = choices.iter().map(|&at| split(Some(at))).collect::<Result<_>>()?;
            let label = position(vertices.iter().copied(), edges, |vertex| whole.labels[vertex].clone());
            starts.push(Start { label, position: split(None)?, options });
            named.push(Component { input, whole, choices: choices.into_iter().map(|at| vertices[at]).collect() });
        }
    }
    let name = |component: usize, option| named[component].name(option);
    let solution = regions::solve(Box::new(game), starts, &name, question, budget)?;
    Ok(solution.map(|mut solution| {
        solution.parts = question.inputs.clone();
        solution
    }))
}
