//! What a move changes in a figure, so that it can be named, and made by pointing.

use serde::Serialize;

use super::graph::{Edge, Vertex};
use super::{Figure, Graph, Heap};

/// Something in a figure that can be pointed at. The page makes the same names.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Piece(String);

fn stone(heap: usize, at: u128) -> Piece {
    Piece(format!("stone {heap} {at}"))
}

impl Figure {
    /// The sets of pieces that stand for the move to these parts.
    pub fn touches(&self, after: &[Self]) -> Vec<Vec<Piece>> {
        let touches = match (self, after) {
            (Self::Heaps { heaps }, _) => stones(heaps, after).unwrap_or_default(),
            (Self::Grid { rows }, [Self::Grid { rows: later }]) => vec![cells(rows, later)],
            (Self::Graph(graph), _) => vec![graph.changed(after)],
            _ => Vec::new(),
        };
        touches.into_iter().filter(|pieces| !pieces.is_empty()).collect()
    }

    /// The move in words, if it takes vertices or edges out of a graph, or changes the marks of vertices.
    pub fn in_words(&self, after: &[Self]) -> Option<String> {
        let Self::Graph(graph) = self else { return None };
        let is_kept = |name: &str| graphs(after).flat_map(|later| &later.vertices).any(|vertex| vertex.name == name);
        let names = graph.vertices.iter().map(|vertex| vertex.name.clone());
        let gone: Vec<String> = names.filter(|name| !is_kept(name)).collect();
        let cut: Vec<String> = graph.lost_edges(after).map(|edge| edge.ends.join("-")).collect();
        let is_marked = graph.vertices.iter().any(|vertex| !vertex.mark.is_empty());
        match (gone.len(), cut.len()) {
            (_, 0) => graph.marked_anew(after).map(|names| format!("change {names}")),
            (0, _) => Some(format!("cut {}", cut.join(", "))),
            (_, 1) if !is_marked => Some(format!("cut {}", cut[0])),
            _ if gone.len() == graph.vertices.len() => Some("remove everything".into()),
            _ => Some(format!("remove {}", gone.join(", "))),
        }
    }
}

/// The first stone that each heap loses; in a heap that is split, the first and the last.
fn stones(heaps: &[Heap], after: &[Figure]) -> Option<Vec<Vec<Piece>>> {
    let sizes = |heaps: &[Heap]| heaps.iter().map(|heap| heap.size.parse().ok()).collect::<Option<Vec<u128>>>();
    let of_part = |part: &Figure| if let Figure::Heaps { heaps } = part { sizes(heaps) } else { None };
    let (old, mut new) = (sizes(heaps)?, after.iter().map(of_part).collect::<Option<Vec<_>>>()?.concat());
    if let ([whole], [one, other]) = (&old[..], &new[..]) {
        let gap = |(left, right): (u128, u128)| {
            let last = whole.checked_sub(right)?.saturating_sub(1);
            Some(Vec::from_iter([stone(0, left)].into_iter().chain((last > left).then(|| stone(0, last)))))
        };
        return [(*one, *other), (*other, *one)].into_iter().map(gap).collect();
    }
    let mut changed: Vec<usize> = (0..old.len()).collect();
    let is_anonymous = heaps.iter().all(|heap| heap.name.is_none());
    if old.len() != new.len() || is_anonymous && old.is_sorted() && new.is_sorted() {
        // The heaps may have changed places, so those that are still there are matched first.
        changed.retain(|&at| {
            let Some(kept) = new.iter().position(|&size| size == old[at]) else { return true };
            new.remove(kept);
            false
        });
        new.splice(..0, vec![0; changed.len().saturating_sub(new.len())]);
    }
    let lowered = changed.into_iter().zip(new).filter(|&(at, size)| size < old[at]);
    Some(vec![lowered.map(|(at, size)| stone(at, size)).collect()])
}

fn cells(rows: &[Vec<String>], later: &[Vec<String>]) -> Vec<Piece> {
    let mut changed = Vec::new();
    for (down, row) in rows.iter().enumerate() {
        for (across, cell) in row.iter().enumerate() {
            let now = later.get(down).and_then(|row| row.get(across)).map_or("#", String::as_str);
            changed.extend((now != cell).then(|| Piece(format!("cell {down} {across}"))));
        }
    }
    changed
}

fn graphs(parts: &[Figure]) -> impl Iterator<Item = &Graph> {
    parts.iter().filter_map(|part| if let Figure::Graph(graph) = part { Some(graph) } else { None })
}

impl Graph {
    fn lost_edges(&self, after: &[Figure]) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(move |edge| !graphs(after).any(|later| later.edges.contains(edge)))
    }

    /// The names of the vertices whose marks change, if there are any.
    fn marked_anew(&self, after: &[Figure]) -> Option<String> {
        let keeps = |old: &Vertex, new: &Vertex| old.name == new.name && old.mark == new.mark;
        let is_kept = |old: &Vertex| graphs(after).flat_map(|later| &later.vertices).any(|new| keeps(old, new));
        let names = Vec::from_iter(self.vertices.iter().filter(|old| !is_kept(old)).map(|old| old.name.as_str()));
        (!names.is_empty() && !after.is_empty()).then(|| names.join(", "))
    }

    fn changed(&self, after: &[Figure]) -> Vec<Piece> {
        let vertices =
            self.vertices.iter().filter(|vertex| !graphs(after).any(|later| later.vertices.contains(vertex)));
        let added = graphs(after).flat_map(|later| &later.edges).filter(|edge| !self.edges.contains(edge));
        let names = vertices.map(|vertex| &vertex.name).chain(added.flat_map(|edge| &edge.ends));
        let edges = self.lost_edges(after).map(|edge| Piece(format!("edge {}", edge.ends.join(" "))));
        names.map(|name| Piece(format!("vertex {name}"))).chain(edges).collect()
    }
}
