//! Trees as parent pointers.

use grundy_core::{Error, Result};

use super::{Components, Edge, check_vertices, ends};

/// A tree that hangs from vertex 0.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    /// The parent of each vertex; that of the root is 0.
    pub parent: Vec<usize>,
    /// Every vertex but the root, each before its parent.
    upwards: Vec<usize>,
}

/// Why some edges are not a tree.
pub(crate) enum NotATree {
    /// The edge at this index is the first to close a cycle.
    Cycle { edge: usize },
    /// This vertex isn't joined to vertex 0.
    Apart { vertex: usize },
}

impl Tree {
    /// Peels off leaves, in O(n). Each vertex holds the XOR of its neighbours, so a leaf holds its parent and
    /// no adjacency lists are built. The vertices must be in range, and there must be at least one.
    pub fn new(vertices: usize, edges: &[Edge]) -> Result<Self, NotATree> {
        let mut cells = vec![(0_usize, 0_usize); vertices];
        for &(u, v) in edges {
            cells[u] = (cells[u].0 + 1, cells[u].1 ^ v);
            cells[v] = (cells[v].0 + 1, cells[v].1 ^ u);
        }
        let mut upwards = Vec::with_capacity(vertices);
        upwards.extend((1..vertices).filter(|&vertex| cells[vertex].0 == 1));
        let mut peeled = 0;
        while let Some(&leaf) = upwards.get(peeled).filter(|&&leaf| cells[leaf].0 == 1) {
            let parent = cells[leaf].1;
            cells[parent] = (cells[parent].0 - 1, cells[parent].1 ^ leaf);
            if parent != 0 && cells[parent].0 == 1 {
                upwards.push(parent);
            }
            peeled += 1;
        }
        if peeled + 1 == vertices && peeled == edges.len() {
            return Ok(Self { parent: cells.into_iter().map(|cell| cell.1).collect(), upwards });
        }
        let mut components = Components::new(vertices);
        Err(match edges.iter().position(|&edge| !components.join(edge)) {
            Some(edge) => NotATree::Cycle { edge },
            None => NotATree::Apart { vertex: components.stray().expect("a connected forest is a tree") },
        })
    }

    /// The tree of a typed caller, whose vertices are 0 to `edges.len()`.
    pub fn checked(edges: &[Edge]) -> Result<Self> {
        check_vertices(edges.len() + 1, ends(edges))?;
        Self::new(edges.len() + 1, edges).map_err(|fault| fault.error(edges, |vertex| vertex))
    }

    pub fn len(&self) -> usize {
        self.parent.len()
    }

    /// Every `(child, parent)`, leaves first; reversed, it goes from the root down.
    pub fn upwards(&self) -> impl DoubleEndedIterator<Item = Edge> + Clone {
        self.upwards.iter().map(|&child| (child, self.parent[child]))
    }

    /// How many vertices each subtree has.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![1; self.len()];
        self.upwards().for_each(|(child, parent)| sizes[parent] += sizes[child]);
        sizes
    }

    /// Whether each vertex has exactly one neighbour.
    pub fn leaves(&self) -> Vec<bool> {
        let mut degrees = vec![0_u8; self.len()];
        for vertex in self.upwards().flat_map(<[usize; 2]>::from) {
            degrees[vertex] = degrees[vertex].saturating_add(1);
        }
        degrees.into_iter().map(|degree| degree == 1).collect()
    }
}

impl NotATree {
    /// The fault in words, with each vertex under its `name`.
    pub fn error<T: std::fmt::Display>(self, edges: &[Edge], name: impl Fn(usize) -> T) -> Error {
        let cause = match self {
            Self::Cycle { edge } => format!("{}-{} closes a cycle", name(edges[edge].0), name(edges[edge].1)),
            Self::Apart { vertex } => format!("no path joins {} to {}", name(vertex), name(0)),
        };
        Error::input(format!("the edges are not a tree: {cause}"))
    }
}
