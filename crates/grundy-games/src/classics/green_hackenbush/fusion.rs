//! The fusion principle on a depth-first tree: a graph's value, and the value after each cut.

use grundy_core::Budget;

use crate::graph::{Components, Edge, Lists};

/// A vertex of the depth-first tree. Vertices are numbered in preorder, so an ancestor is smaller.
#[derive(Clone, Copy, Default)]
struct Vertex {
    parent: usize,
    /// The index of the edge to the parent.
    edge: usize,
    /// One past the last vertex of its subtree.
    end: usize,
    /// How many back edges pass over the edge to the parent, and the XOR of their indices. A bridge has none.
    cover: isize,
    covering: usize,
    /// The value of its subtree once fused, with each back edge counted at its deeper end.
    load: u64,
}

/// An edge outside the tree, from a vertex to itself or to an ancestor.
struct BackEdge {
    edge: usize,
    deep: usize,
    shallow: usize,
}

pub(super) struct Fused {
    tree: Vec<Vertex>,
    /// In descending order of their shallow ends.
    back_edges: Vec<BackEdge>,
    edges: usize,
}

impl Fused {
    /// Fails with the index of an edge that isn't joined to vertex 0.
    pub fn new(vertices: usize, edges: &[Edge]) -> Result<Self, usize> {
        let (mut tree, mut back_edges) = search(vertices, edges)?;
        back_edges.sort_unstable_by_key(|back| std::cmp::Reverse(back.shallow));
        for &BackEdge { edge, deep, shallow } in &back_edges {
            tree[deep].load ^= 1;
            for (end, change) in [(deep, 1), (shallow, -1)] {
                tree[end].cover += change;
                tree[end].covering ^= edge;
            }
        }
        for child in (1..tree.len()).rev() {
            let Vertex { parent, cover, covering, load, .. } = tree[child];
            tree[parent].cover += cover;
            tree[parent].covering ^= covering;
            tree[parent].load ^= if cover == 0 { load + 1 } else { load ^ 1 };
        }
        Ok(Self { tree, back_edges, edges: edges.len() })
    }

    pub fn value(&self) -> u64 {
        self.tree[0].load
    }

    pub fn bridges(&self) -> usize {
        self.tree[1..].iter().filter(|vertex| vertex.cover == 0).count()
    }

    /// The edges whose cutting leaves the graph worth `value`, in order. Some are missed if the budget runs out.
    pub fn cuts_to(&self, value: u64, budget: &Budget) -> Vec<usize> {
        let mut wins = vec![false; self.edges];
        // By what the load of each vertex must be XORed, if a cut above it can give the value at all.
        let mut changes = vec![Some(value ^ self.value()); self.tree.len()];
        for (child, vertex) in self.tree.iter().enumerate().skip(1) {
            changes[child] = changes[vertex.parent];
            if vertex.cover == 0 {
                let branch = changes[child].map(|change| change ^ (vertex.load + 1));
                wins[vertex.edge] = branch == Some(0);
                changes[child] = branch.and_then(|branch| Some(branch.checked_sub(1)? ^ vertex.load));
            }
        }
        // A back edge that is in no ring is one loop fewer; the rings overrule this for the others.
        self.back_edges.iter().for_each(|back| wins[back.edge] = changes[back.deep] == Some(1));
        for ring in self.rings() {
            let Some(change) = changes[ring[0]] else { continue };
            let (edges, loads) = self.edges_and_loads(&ring);
            let fused = loads.iter().fold(edges.len() as u64 % 2, |total, load| total ^ load);
            let (first, second) = (stalks(loads.iter().rev(), budget), stalks(loads.iter(), budget));
            for ((edge, first), second) in edges.into_iter().zip(first.into_iter().rev()).zip(second) {
                wins[edge] = fused ^ first ^ second == change;
            }
        }
        (0..self.edges).filter(|&edge| wins[edge]).collect()
    }

    /// Groups the tree edges that the same back edges pass over, each by its deeper end and in descending order.
    /// Cutting one edge of such a ring turns the others into bridges.
    fn rings(&self) -> Vec<Vec<usize>> {
        // The deepest vertex at which a back edge over each tree edge ends.
        let (mut landing, mut marked) = (vec![0; self.tree.len()], Components::new(self.tree.len()));
        for back in &self.back_edges {
            while let vertex = marked.find(back.deep)
                && vertex > back.shallow
            {
                landing[vertex] = back.shallow;
                marked.join((vertex, self.tree[vertex].parent));
            }
        }
        let (mut rings, mut ring_of) = (Vec::<Vec<usize>>::new(), vec![0; self.tree.len()]);
        // For each cover, a stack of the ancestors that have it; the root is the bottom of them all.
        let (mut tops, mut beneath) = (vec![0; self.back_edges.len() + 1], vec![0; self.tree.len()]);
        for (vertex, cover) in
            self.tree.iter().map(|vertex| vertex.cover.unsigned_abs()).enumerate().filter(|found| found.1 > 0)
        {
            let mut nearest = std::mem::replace(&mut tops[cover], vertex);
            while self.tree[nearest].end <= vertex {
                nearest = beneath[nearest];
            }
            beneath[vertex] = nearest;
            ring_of[vertex] = if landing[vertex] < nearest { ring_of[nearest] } else { rings.len() };
            rings.resize(rings.len().max(ring_of[vertex] + 1), Vec::new());
            rings[ring_of[vertex]].push(vertex);
        }
        rings
    }

    /// The edges around a ring, and the value of what stands between each and the next.
    /// A lone back edge over the ring belongs to it.
    fn edges_and_loads(&self, ring: &[usize]) -> (Vec<usize>, Vec<u64>) {
        let mut edges: Vec<usize> = ring.iter().map(|&vertex| self.tree[vertex].edge).collect();
        let mut loads: Vec<u64> =
            ring.windows(2).map(|pair| self.tree[pair[0]].load ^ self.tree[pair[1]].load ^ 1).collect();
        let last = self.tree[ring[ring.len() - 1]];
        if last.cover == 1 {
            edges.push(last.covering);
            loads.push(last.load ^ 1);
        }
        (edges, loads)
    }
}

/// For a stalk whose vertices carry `loads`, tip first, the values with its first 0, 1, 2, ... vertices gone.
fn stalks<'a>(loads: impl Iterator<Item = &'a u64>, budget: &Budget) -> Vec<u64> {
    // Each value is held less the number of edges so far, so that a bare vertex costs nothing.
    let (mut values, mut edges) = (vec![0_i64], 0);
    for &load in loads {
        if load != 0 && budget.check().is_ok() {
            values.iter_mut().for_each(|value| *value = ((*value + edges) ^ load.cast_signed()) - edges);
        }
        edges += 1;
        values.push(-edges);
    }
    values.into_iter().map(|value| (value + edges).cast_unsigned()).collect()
}

/// A depth-first search from vertex 0, or the index of an edge that it doesn't reach.
fn search(vertices: usize, edges: &[Edge]) -> Result<(Vec<Vertex>, Vec<BackEdge>), usize> {
    let touching = Lists::new(vertices, edges.iter().enumerate().flat_map(|(at, &(u, v))| [(u, at), (v, at)]));
    let (mut numbers, mut walked) = (vec![None; vertices], vec![false; edges.len()]);
    let (mut tree, mut back_edges) = (vec![Vertex::default()], Vec::new());
    let mut stack = vec![(0, 0, touching[0].iter())];
    numbers[0] = Some(0);
    while let Some(&mut (vertex, number, ref mut untried)) = stack.last_mut() {
        let Some(&edge) = untried.find(|&&edge| !std::mem::replace(&mut walked[edge], true)) else {
            tree[number].end = tree.len();
            stack.pop();
            continue;
        };
        let other = edges[edge].0 ^ edges[edge].1 ^ vertex;
        if let Some(shallow) = numbers[other] {
            back_edges.push(BackEdge { edge, deep: number, shallow });
        } else {
            numbers[other] = Some(tree.len());
            stack.push((other, tree.len(), touching[other].iter()));
            tree.push(Vertex { parent: number, edge, ..Vertex::default() });
        }
    }
    walked.iter().position(|&walked| !walked).map_or(Ok((tree, back_edges)), Err)
}
