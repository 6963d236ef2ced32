//! Keys for small connected graphs, which isomorphic graphs usually share and others never do.

use smallvec::SmallVec;

/// A whole graph, written out with its vertices renumbered.
pub(super) type Code = SmallVec<[u8; 24]>;

/// How many links away a vertex looks to tell itself from others.
const ROUNDS: usize = 3;

const UNRANKED: u32 = u32::MAX;

/// A connected graph with labels on its vertices and edges. It keeps its buffers from one graph to the next.
#[derive(Default)]
pub(super) struct Shape {
    /// Each vertex's label, and where its links end.
    vertices: Vec<(u32, usize)>,
    /// A neighbour, and the label of the edge to it, which is below 4.
    links: Vec<(usize, u8)>,
    prints: [Vec<u64>; 2],
    order: Vec<usize>,
    ranks: Vec<u32>,
}

impl Shape {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.links.clear();
    }

    /// Adds the next vertex. Each edge is a link of both its ends.
    pub fn push(&mut self, label: u32, links: impl Iterator<Item = (usize, u8)>) {
        self.links.extend(links);
        self.vertices.push((label, self.links.len()));
    }

    /// The graph's key, with each vertex's label replaced by `relabel`'s.
    ///
    /// Vertices are numbered breadth first, in the order of a hash of their surroundings. Ties may leave two
    /// isomorphic graphs with different keys, which only costs time.
    pub fn code(&mut self, relabel: impl Fn(u32) -> u32) -> Code {
        let Self { vertices, links, prints: [prints, next], order, ranks } = self;
        let links_of = |at: usize| &links[at.checked_sub(1).map_or(0, |before| vertices[before].1)..vertices[at].1];
        prints.clear();
        prints.extend(vertices.iter().map(|&(label, _)| mix(u64::from(relabel(label)) + 1)));
        for _ in 0..ROUNDS {
            let seen = |sum: u64, &(to, label): &(usize, u8)| sum.wrapping_add(prints[to].rotate_left(label.into()));
            next.clear();
            next.extend((0..vertices.len()).map(|at| mix(links_of(at).iter().fold(prints[at].rotate_left(9), seen))));
            std::mem::swap(prints, next);
        }
        order.clear();
        order.extend((0..vertices.len()).min_by_key(|&at| (links_of(at).len(), prints[at])));
        ranks.clear();
        ranks.extend((0..vertices.len()).map(|at| if at == order[0] { 0 } else { UNRANKED }));
        let (mut code, mut onward) = (Code::new(), SmallVec::<[u32; 16]>::new());
        for rank in 0..vertices.len() {
            let (vertex, found) = (order[rank], order.len());
            for &(to, _) in links_of(vertex) {
                if ranks[to] == UNRANKED {
                    ranks[to] = 0;
                    order.push(to);
                }
            }
            order[found..].sort_unstable_by_key(|&at| prints[at]);
            (found..order.len()).for_each(|rank| ranks[order[rank]] = rank as u32);
            onward.clear();
            let later = links_of(vertex).iter().filter(|link| ranks[link.0] > rank as u32);
            onward.extend(later.map(|&(to, label)| (ranks[to] - rank as u32) << 2 | u32::from(label)));
            onward.sort_unstable();
            // A link is never 0, so that ends the list.
            [relabel(vertices[vertex].0)]
                .iter()
                .chain(&onward)
                .chain(&[0])
                .for_each(|&number| write(&mut code, number));
        }
        code
    }
}

fn mix(value: u64) -> u64 {
    let product = value.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

/// Appends a number, seven bits to a byte.
fn write(code: &mut Code, mut number: u32) {
    while number >= 0x80 {
        code.push(number as u8 | 0x80);
        number >>= 7;
    }
    code.push(number as u8);
}
