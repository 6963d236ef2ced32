//! Retrograde analysis: exact fates where positions may repeat, and endless play is a draw.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::fate::Fate;
use super::sums::{Sums, first_part, index};
use super::table::{ABSENT, KeyTable};
use super::undeclared_points;
use super::walker::{Step, Walker, diagnose};
use crate::{Budget, Error, ErrorKind, Flow, Key, Options, Side, record};

/// The states decided so far, for each mover, each with the exact length of best play.
pub struct Retrograde {
    misere: bool,
    tables: [KeyTable; 2],
}

struct Node {
    /// Where its state lies in [`Graph::states`].
    state: std::ops::Range<usize>,
    mover: Side,
    /// How many of its options aren't yet known to be wins for the opponent.
    open: u32,
    /// The last edge that leads to it, plus one.
    edges: u32,
    fate: Option<Fate>,
}

/// A move into a node: where from, and the edge before it into the same node, plus one.
struct Edge {
    source: u32,
    previous: u32,
}

/// All the states that can follow a root, down to those decided earlier.
struct Graph {
    /// Each state's node, plus one.
    numbers: [KeyTable; 2],
    states: Vec<u64>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

impl Retrograde {
    pub fn new(misere: bool, budget: &Budget) -> Self {
        Self { misere, tables: [KeyTable::new(budget), KeyTable::new(budget)] }
    }

    /// Decides a state and all that can follow it, in O(moves + states log states) time.
    pub fn search(&mut self, (walker, sums): (&mut Walker, &mut Sums), state: &[u64], mover: Side) -> Step<Fate> {
        if let Some(fate) = self.known(state, mover) {
            return Ok(fate);
        }
        let numbers = [KeyTable::new(&walker.budget), KeyTable::new(&walker.budget)];
        let mut graph = Graph { numbers, states: Vec::new(), nodes: Vec::new(), edges: Vec::new() };
        graph.node(state, mover, &walker.budget)?;
        self.explore(walker, sums, &mut graph).map_err(|halt| {
            let last = &graph.states[graph.nodes[graph.nodes.len() - 1].state.clone()];
            diagnose(halt, first_part(state), first_part(last), graph.depth_of_last())
        })?;
        graph.propagate(&walker.budget)?;
        for node in &graph.nodes {
            let entry = node.fate.unwrap_or(Fate::Draws).entry();
            self.tables[index(node.mover)].insert(&graph.states[node.state.clone()], entry, &walker.budget)?;
        }
        Ok(graph.nodes[0].fate.unwrap_or(Fate::Draws))
    }

    fn known(&self, state: &[u64], mover: Side) -> Option<Fate> {
        Fate::from_entry(self.tables[index(mover)].get(state))
    }

    fn explore(&self, walker: &mut Walker, sums: &mut Sums, graph: &mut Graph) -> Step<()> {
        let mut options = Options::new(&walker.budget);
        let mut reservation = walker.budget.reserve_nothing();
        let mut at = 0;
        while let Some(node) = graph.nodes.get_mut(at) {
            let (state, mover) = (Key::from_slice(&graph.states[node.state.clone()]), node.mover);
            match self.known(&state, mover) {
                Some(fate) => node.fate = Some(fate),
                None => {
                    options.clear();
                    sums.expand(walker, &state, mover, &mut options)?;
                    if options.words().is_empty() {
                        node.fate = Some(Fate::stuck(self.misere));
                    } else if super::mex::offers_win(options.words()) {
                        node.fate = Some(Fate::Wins(1));
                    } else {
                        graph.link(at, options.words(), sums.after(mover), &walker.budget)?;
                        reservation.resize(graph.bytes() as u128, &walker.budget)?;
                    }
                }
            }
            at += 1;
        }
        Ok(())
    }
}

impl Graph {
    /// The node of a state, which is added if it is new.
    fn node(&mut self, state: &[u64], mover: Side, budget: &Budget) -> crate::Result<usize> {
        let table = &mut self.numbers[index(mover)];
        if let number @ 1.. = table.get(state) {
            return Ok(number as usize - 1);
        }
        let start = self.states.len();
        self.states.extend_from_slice(state);
        self.nodes.push(Node { state: start..self.states.len(), mover, open: 0, edges: ABSENT, fate: None });
        table.insert(state, narrow(self.nodes.len())?, budget)?;
        Ok(self.nodes.len() - 1)
    }

    fn link(&mut self, source: usize, mut options: &[u64], opponent: Side, budget: &Budget) -> Flow {
        let mut open = 0;
        while let Some((tag, state, rest)) = record::split(options) {
            options = rest;
            open += 1;
            match tag {
                record::POINTS => return Err(undeclared_points()),
                // A draw stays open for ever, so its source is never lost.
                record::DRAW => {}
                _ => {
                    let target = self.node(state, opponent, budget)?;
                    self.edges.push(Edge { source: narrow(source)?, previous: self.nodes[target].edges });
                    self.nodes[target].edges = narrow(self.edges.len())?;
                }
            }
        }
        self.nodes[source].open = narrow(open)?;
        Ok(())
    }

    fn sources(&self, node: usize) -> impl Iterator<Item = usize> {
        let edge = |number: u32| self.edges.get((number as usize).checked_sub(1)?);
        std::iter::successors(edge(self.nodes[node].edges), move |last| edge(last.previous)).map(|e| e.source as usize)
    }

    /// Decides nodes in order of the length of best play, so that wins are quickest and losses slowest.
    fn propagate(&mut self, budget: &Budget) -> Flow {
        let queued = |node: usize, fate| match fate {
            Some(Fate::Wins(moves) | Fate::Loses(moves)) => Some(Reverse((moves, node))),
            _ => None,
        };
        let mut queue: BinaryHeap<_> = self.nodes.iter().enumerate().filter_map(|(at, n)| queued(at, n.fate)).collect();
        let mut sources = Vec::new();
        while let Some(Reverse((_, at))) = queue.pop() {
            budget.check()?;
            let fate = self.nodes[at].fate.expect("queued nodes are decided").before();
            sources.extend(self.sources(at));
            for source in sources.drain(..) {
                let node = &mut self.nodes[source];
                node.open -= 1;
                if node.fate.is_none() && (matches!(fate, Fate::Wins(_)) || node.open == 0) {
                    node.fate = Some(fate);
                    queue.extend(queued(source, node.fate));
                }
            }
        }
        Ok(())
    }

    /// How many moves lead from the root to the newest node.
    fn depth_of_last(&self) -> usize {
        let parent = |&node: &usize| self.sources(node).last().filter(|&parent| parent < node);
        std::iter::successors(Some(self.nodes.len() - 1), parent).count() - 1
    }

    fn bytes(&self) -> usize {
        8 * self.states.capacity()
            + size_of::<Node>() * self.nodes.capacity()
            + size_of::<Edge>() * self.edges.capacity()
    }
}

fn narrow(count: usize) -> crate::Result<u32> {
    let fits = u32::try_from(count).ok().filter(|&count| count < 1 << 30);
    fits.ok_or_else(|| {
        Error::new(ErrorKind::Limit, "a game with repeating positions may have at most 2^30 moves in all")
    })
}
