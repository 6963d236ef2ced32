//! Connected graphs as keys.
//!
//! A key lists all the edges, so equal keys are equal graphs. Vertices are numbered by what surrounds
//! them, which gives most isomorphic graphs the same key.

use grundy_core::key::{self, Reader};
use grundy_core::pruned::{MOVE_WEIGHT, Sink};
use grundy_core::{Budget, Flow, Opener, Options, Result, Rules, Side};

use crate::boards::misere;
use crate::boards::regions::{Receiver, Regions, Writer, charge, copies};
use crate::graph::{Edge, Lists};

/// How many steps away from a vertex its colour looks.
const ROUNDS: usize = 3;

// The states of a vertex other than its new number.
const GONE: usize = usize::MAX;
const UNSEEN: usize = usize::MAX - 1;
const SEEN: usize = usize::MAX - 2;

/// A graph without loops or repeated edges.
pub struct Graph {
    vertices: usize,
    neighbours: Lists,
}

impl Graph {
    pub fn new(vertices: usize, edges: impl Iterator<Item = Edge> + Clone) -> Self {
        Self { vertices, neighbours: Lists::new(vertices, edges.flat_map(|(u, v)| [(u, v), (v, u)])) }
    }

    /// The vertices that choosing `vertex` removes, in order.
    pub fn removal(&self, vertex: usize) -> Vec<usize> {
        let mut removed = [&self.neighbours[vertex], &[vertex][..]].concat();
        removed.sort_unstable();
        removed
    }

    /// Reads what [`Graphs::pack`] wrote.
    fn unpack(key: &[u64]) -> Self {
        let mut reader = Reader::new(key);
        let mut next = || reader.int().expect("a graph's key holds integers") as usize;
        let (vertices, mut edges) = (next(), Vec::with_capacity(next()));
        for vertex in 1..vertices {
            edges.extend(
                std::iter::repeat_with(&mut next).take_while(|&gap| gap != 0).map(|gap| (vertex - gap, vertex)),
            );
        }
        Self::new(vertices, edges.iter().copied())
    }
}

/// The game, with room to work in.
#[derive(Clone, Default)]
pub struct Graphs {
    is_misere: bool,
    states: Vec<usize>,
    colours: Vec<u64>,
    next_colours: Vec<u64>,
    component: Vec<usize>,
    gaps: Vec<usize>,
    key: Vec<u64>,
}

impl Graphs {
    /// Gives `out` the components that are left when a vertex, if any, is `chosen`.
    pub fn split(&mut self, graph: &Graph, chosen: Option<usize>, out: &mut impl Regions) {
        self.states.clear();
        self.states.resize(graph.vertices, UNSEEN);
        if let Some(chosen) = chosen {
            graph.neighbours[chosen].iter().chain([&chosen]).for_each(|&vertex| self.states[vertex] = GONE);
        }
        self.colour(graph);
        for first in 0..graph.vertices {
            if self.states[first] != UNSEEN {
                continue;
            }
            let edges = self.gather(graph, first);
            if 2 * edges == self.component.len() * (self.component.len() - 1) {
                out.star();
            } else {
                self.number(graph);
                self.pack(graph, edges);
                out.unknown(&self.key);
            }
        }
    }

    /// Gives each vertex a colour that doesn't depend on the numbering. Those that are gone get 0.
    fn colour(&mut self, graph: &Graph) {
        self.colours.clear();
        self.colours.extend(self.states.iter().map(|&state| u64::from(state != GONE)));
        for _ in 0..ROUNDS {
            self.next_colours.clear();
            self.next_colours.extend(self.colours.iter().enumerate().map(|(vertex, &own)| {
                if own == 0 {
                    return 0;
                }
                let add = |sum: u64, &other: &usize| sum.wrapping_add(self.colours[other]);
                let mixed =
                    graph.neighbours[vertex].iter().fold(own.rotate_left(23), add).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                mixed ^ mixed >> 31 | 1
            }));
            std::mem::swap(&mut self.colours, &mut self.next_colours);
        }
    }

    /// Finds the component of `first`, and returns how many edges it has.
    fn gather(&mut self, graph: &Graph, first: usize) -> usize {
        self.component.clear();
        self.component.push(first);
        self.states[first] = SEEN;
        let (mut at, mut ends) = (0, 0);
        while let Some(&vertex) = self.component.get(at) {
            for &other in &graph.neighbours[vertex] {
                ends += usize::from(self.states[other] != GONE);
                if self.states[other] == UNSEEN {
                    self.states[other] = SEEN;
                    self.component.push(other);
                }
            }
            at += 1;
        }
        ends / 2
    }

    /// Numbers the component breadth first, from a vertex of its rarest colour, taking lesser colours first.
    fn number(&mut self, graph: &Graph) {
        let Self { states, colours, component, .. } = self;
        component.sort_unstable_by_key(|&vertex| colours[vertex]);
        let classes = component.chunk_by(|&a, &b| colours[a] == colours[b]);
        let first = classes.min_by_key(|class| class.len()).expect("a component has a vertex")[0];
        component.clear();
        component.push(first);
        states[first] = 0;
        let mut at = 0;
        while let Some(&vertex) = component.get(at) {
            let known = component.len();
            component.extend(graph.neighbours[vertex].iter().filter(|&&other| states[other] == SEEN));
            component[known..].sort_unstable_by_key(|&other| colours[other]);
            (known..component.len()).for_each(|number| states[component[number]] = number);
            at += 1;
        }
    }

    /// Writes the counts of vertices and edges; then for each vertex after the first, how far back its
    /// earlier neighbours lie, and a zero.
    fn pack(&mut self, graph: &Graph, edges: usize) {
        self.key.clear();
        let mut writer = key::Writer::new(&mut self.key);
        writer.int(self.component.len() as i64);
        writer.int(edges as i64);
        for (number, &vertex) in self.component.iter().enumerate().skip(1) {
            self.gaps.clear();
            self.gaps
                .extend(graph.neighbours[vertex].iter().filter_map(|&other| number.checked_sub(self.states[other])));
            self.gaps.sort_unstable();
            self.gaps.iter().chain([&0]).for_each(|&gap| writer.int(gap as i64));
        }
    }

    fn list(&mut self, from: &[u64], out: &mut impl Receiver, budget: &Budget) -> Flow {
        if self.is_misere {
            return misere::join(from, out, |region, out| self.list_region(region, out, budget));
        }
        self.list_region(from, out, budget)
    }

    fn list_region(&mut self, region: &[u64], out: &mut impl Receiver, budget: &Budget) -> Flow {
        let graph = Graph::unpack(region);
        for chosen in 0..graph.vertices {
            budget.check()?;
            self.split(&graph, Some(chosen), out);
            if out.finish().is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Rules for Graphs {
    fn expand(&mut self, from: &[u64], _: Side, options: &mut Options, budget: &Budget) -> Flow {
        Writer::append(from, options, |out| self.list(from, out, budget))
    }

    fn feed(&mut self, from: &[u64], sink: &mut Sink, budget: &Budget) -> Result<bool> {
        charge(budget).and_then(|()| self.list(from, sink, budget)).map(|()| true)
    }

    fn weight(&mut self, from: &[u64], _: &Budget) -> Result<u32> {
        let weigh = |region| Reader::new(region).int().map_or(0, |vertices| vertices as u32 * MOVE_WEIGHT);
        Ok(if self.is_misere { misere::regions(from).map(weigh).sum() } else { weigh(from) })
    }

    fn play_misere(&mut self) {
        self.is_misere = true;
    }

    fn is_finite(&self) -> bool {
        true
    }

    fn opener(&self) -> Option<Opener> {
        copies(self)
    }
}
