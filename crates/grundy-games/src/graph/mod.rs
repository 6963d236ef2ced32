//! The trees and graphs that games are played on. Nothing here recurses, so a path is as safe as a star.

mod directed;
mod labelled;
mod tree;

pub(crate) use directed::{Dag, Digraph};
use grundy_core::{Error, Flow};
pub(crate) use labelled::{Labelled, Numbering};
pub(crate) use tree::{NotATree, Tree};

/// Two vertices, counted from 0.
pub(crate) type Edge = (usize, usize);

/// The most vertices that a graph may claim to have.
const MAX_VERTICES: usize = 1 << 27;

/// Fails unless every vertex in `used` is one of `vertices`.
pub(crate) fn check_vertices(vertices: usize, used: impl IntoIterator<Item = usize>) -> Flow {
    if vertices > MAX_VERTICES {
        return Err(Error::input(format!("a graph may have at most {MAX_VERTICES} vertices, not {vertices}")));
    }
    match used.into_iter().find(|&vertex| vertex >= vertices) {
        Some(vertex) => {
            Err(Error::input(format!("vertex {vertex} is out of range: there are {vertices}, counted from 0")))
        }
        None => Ok(()),
    }
}

/// Both ends of every edge.
pub(crate) fn ends(edges: &[Edge]) -> impl Iterator<Item = usize> {
    edges.iter().flat_map(|&edge| <[usize; 2]>::from(edge))
}

/// A list of numbers for each vertex, all in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Lists {
    starts: Vec<usize>,
    items: Vec<usize>,
}

impl Lists {
    /// Puts each item of `pairs` in the list of its vertex, keeping their order.
    pub fn new(vertices: usize, pairs: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let mut starts = vec![0; vertices + 2];
        pairs.clone().for_each(|(vertex, _)| starts[vertex + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut items = vec![0; starts[vertices + 1]];
        for (vertex, item) in pairs {
            items[starts[vertex + 1]] = item;
            starts[vertex + 1] += 1;
        }
        Self { starts, items }
    }
}

impl std::ops::Index<usize> for Lists {
    type Output = [usize];

    fn index(&self, vertex: usize) -> &[usize] {
        &self.items[self.starts[vertex]..self.starts[vertex + 1]]
    }
}

/// Disjoint sets of vertices.
pub(crate) struct Components(Vec<usize>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    pub fn find(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Joins the ends of `edge`, and says whether they were apart.
    pub fn join(&mut self, (u, v): Edge) -> bool {
        let (u, v) = (self.find(u), self.find(v));
        self.0[u.max(v)] = u.min(v);
        u != v
    }

    /// The sets, each in ascending order, in the order of their least vertices.
    pub fn groups(mut self) -> impl Iterator<Item = Vec<usize>> {
        let mut groups = vec![Vec::new(); self.0.len()];
        (0..groups.len()).for_each(|vertex| groups[self.find(vertex)].push(vertex));
        groups.into_iter().filter(|group| !group.is_empty())
    }

    /// The least vertex that isn't joined to vertex 0.
    pub fn stray(&mut self) -> Option<usize> {
        (0..self.0.len()).find(|&vertex| self.find(vertex) != 0)
    }
}
