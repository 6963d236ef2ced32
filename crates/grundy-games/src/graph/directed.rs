//! Directed graphs, with and without cycles.

use grundy_core::Error;

use super::{Edge, Lists};

/// A directed graph. Repeated edges stay repeated.
#[derive(Clone, Debug)]
pub(crate) struct Digraph {
    pub successors: Lists,
    pub predecessors: Lists,
    /// The vertices that reach no cycle, each after its successors.
    pub sinks_first: Vec<usize>,
    /// Whether each vertex reaches a cycle.
    pub loopy: Vec<bool>,
}

impl Digraph {
    /// Takes O(n + m). The vertices must be in range.
    pub fn new(vertices: usize, edges: &[Edge]) -> Self {
        let successors = Lists::new(vertices, edges.iter().copied());
        let predecessors = Lists::new(vertices, edges.iter().map(|&(from, to)| (to, from)));
        let mut waiting: Vec<usize> = (0..vertices).map(|vertex| successors[vertex].len()).collect();
        let mut sinks_first: Vec<usize> = (0..vertices).filter(|&vertex| waiting[vertex] == 0).collect();
        let mut done = 0;
        while let Some(&vertex) = sinks_first.get(done) {
            for &before in &predecessors[vertex] {
                waiting[before] -= 1;
                if waiting[before] == 0 {
                    sinks_first.push(before);
                }
            }
            done += 1;
        }
        Self { successors, predecessors, sinks_first, loopy: waiting.into_iter().map(|count| count > 0).collect() }
    }

    /// The successors of `vertex` that are `wanted`, in ascending order and without repeats.
    pub fn options(&self, vertex: usize, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut options: Vec<usize> = self.successors[vertex].iter().copied().filter(|&to| wanted(to)).collect();
        options.sort_unstable();
        options.dedup();
        options
    }
}

/// A directed graph without cycles.
#[derive(Clone, Debug)]
pub(crate) struct Dag(pub Digraph);

impl Dag {
    /// Fails with the index of an edge on a cycle: one that leads to a lower vertex, as the likely mistake.
    pub fn new(vertices: usize, edges: &[Edge]) -> Result<Self, usize> {
        let graph = Digraph::new(vertices, edges);
        let Some(mut from) = graph.loopy.iter().position(|&loopy| loopy) else { return Ok(Self(graph)) };
        let onwards = |from: usize| graph.successors[from].iter().copied().find(|&to| graph.loopy[to]);
        let onwards = |from| onwards(from).expect("a vertex that reaches a cycle has a successor that does");
        let mut seen = vec![false; vertices];
        while !std::mem::replace(&mut seen[from], true) {
            from = onwards(from);
        }
        while onwards(from) > from {
            from = onwards(from);
        }
        let backwards = (from, onwards(from));
        Err(edges.iter().position(|&edge| edge == backwards).expect("successors come from edges"))
    }

    /// The error for the edge `from -> to` on a cycle.
    pub fn cycle_error(from: impl std::fmt::Display, to: impl std::fmt::Display) -> Error {
        Error::input(format!("the edges are not a DAG: {from}->{to} lies on a cycle"))
    }
}
