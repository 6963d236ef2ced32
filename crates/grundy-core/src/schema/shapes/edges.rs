//! Lists of edges over the vertices from 0: their structure, and random ones.

use std::collections::HashSet;

use crate::schema::Draw;

pub(super) type Edge = (usize, usize);

/// The parent of each vertex, and the edge to it, if the edges are a tree. The root, 0, has `None`.
pub(super) fn parents(edges: &[Edge]) -> Option<Vec<Option<(usize, usize)>>> {
    let vertices = edges.len() + 1;
    // Leaves are peeled off: a leaf's one neighbour and edge are what is left of the XOR of them all.
    let (mut degrees, mut links) = (vec![0_usize; vertices], vec![(0, 0); vertices]);
    for (at, &(u, v)) in edges.iter().enumerate() {
        for (end, other) in [(u, v), (v, u)] {
            *degrees.get_mut(end)? += 1;
            links[end] = (links[end].0 ^ other, links[end].1 ^ at);
        }
    }
    let mut parents = vec![None; vertices];
    for mut leaf in 1..vertices {
        while leaf != 0 && degrees[leaf] == 1 {
            let (parent, edge) = links[leaf];
            (parents[leaf], degrees[leaf]) = (Some((parent, edge)), 0);
            degrees[parent] -= 1;
            links[parent] = (links[parent].0 ^ leaf, links[parent].1 ^ edge);
            leaf = parent;
        }
    }
    parents[1..].iter().all(Option::is_some).then_some(parents)
}

/// Whether there is no loop and no repeated edge.
pub(super) fn is_simple(edges: &[Edge], directed: bool) -> bool {
    let mut sorted: Vec<Edge> = edges.iter().map(|&(u, v)| if directed || u < v { (u, v) } else { (v, u) }).collect();
    sorted.sort_unstable();
    sorted.is_sorted_by(|a, b| a < b) && edges.iter().all(|(u, v)| u != v)
}

pub(super) fn is_acyclic(edges: &[Edge], vertices: usize) -> bool {
    let (mut successors, mut waiting) = (vec![Vec::new(); vertices], vec![0_usize; vertices]);
    for &(u, v) in edges {
        successors[u].push(v);
        waiting[v] += 1;
    }
    let mut ready: Vec<usize> = (0..vertices).filter(|&vertex| waiting[vertex] == 0).collect();
    while let Some(vertex) = ready.pop() {
        for &next in &successors[vertex] {
            waiting[next] -= 1;
            ready.extend((waiting[next] == 0).then_some(next));
        }
    }
    waiting.iter().all(|&count| count == 0)
}

/// A tree of one of the usual families. Each edge goes from a parent to the next vertex.
pub(super) fn random_tree(vertices: usize, draw: &mut Draw) -> Vec<Edge> {
    let is_asked = draw.pattern.take_if(|pattern| *pattern == Draw::MIRRORED).is_some();
    if vertices > 2 && (is_asked || draw.aims && draw.pattern.is_none() && draw.one_in(5)) {
        // Two equal branches, on which the second player can often copy the first.
        let half = (vertices - 1) / 2;
        let (branch, mut edges) = (random_tree(half, draw), Vec::new());
        for top in [1, 1 + half] {
            edges.push((0, top));
            edges.extend(branch.iter().map(|&(u, v)| (u + top, v + top)));
        }
        edges.extend(vertices.is_multiple_of(2).then_some((0, vertices - 1)));
        return edges;
    }
    let (family, spine) =
        (if draw.aims { draw.pattern(10) } else { draw.random.u8(6..10) }, draw.random.usize(1..=vertices.max(1)));
    let (arity, reach) = (draw.random.usize(2..=4), draw.random.usize(2..=vertices.isqrt() + 2));
    let mut parent = |child: usize| match family {
        0 => child - 1,                                                 // a path
        1 => 0,                                                         // a star
        2 => child.min(spine) - 1,                                      // a broom
        3 if child < spine => child - 1,                                // a caterpillar: its spine,
        3 => draw.random.usize(..spine),                                // and its legs
        4 => (child - 1) / arity,                                       // a complete tree
        5 => child.saturating_sub(reach),                               // a spider
        6 | 7 => draw.random.usize(child.saturating_sub(reach)..child), // a deep tree
        _ => draw.random.usize(..child),                                // a shallow one
    };
    (1..vertices).map(|child| (parent(child), child)).collect()
}

/// About `count` different edges, from low to high unless `both_ways`, the first of which touches the last vertex.
pub(super) fn random_graph(vertices: usize, count: usize, both_ways: bool, draw: &mut Draw) -> Vec<Edge> {
    let mut offered = if draw.one_in(2) { random_tree(vertices, draw) } else { Vec::new() };
    offered.reverse();
    let (is_bipartite, is_local) = (draw.aims && draw.one_in(5), draw.one_in(3));
    let (mut seen, mut edges) = (HashSet::new(), Vec::new());
    for attempt in 0..20 * count {
        let v = if attempt == 0 { vertices - 1 } else { draw.random.usize(1..vertices) };
        let lowest = if is_local && attempt < 2 * count { v.saturating_sub(2 + 2 * count / vertices) } else { 0 };
        let (u, v) = offered.get(attempt).copied().unwrap_or_else(|| (draw.random.usize(lowest..v), v));
        let edge = if both_ways && draw.one_in(3) { (v, u) } else { (u, v) };
        let is_barred = is_bipartite && attempt > 0 && (u + v).is_multiple_of(2);
        if !is_barred && seen.insert(edge) {
            edges.push(edge);
        }
        if edges.len() == count {
            break;
        }
    }
    edges.sort_unstable();
    edges
}
