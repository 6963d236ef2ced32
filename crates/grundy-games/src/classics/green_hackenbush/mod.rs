//! Green Hackenbush: cut any edge of a graph; whatever is then no longer joined to the ground falls away.

mod fusion;

use fusion::Fused;
use grundy_core::text::counted;
use grundy_core::{Budget, Error, Literal, Nimber, Question, Result, Solution};

use crate::answer::Answer;
use crate::graph::{Components, Labelled, check_vertices, ends};
use crate::input::literals::setting;
use crate::sum::{self, Part};
use crate::theorem::Theorem;
use crate::{Entry, Settings};

pub(crate) static ENTRY: Entry = Entry {
    solve: Some(answer),
    ..Entry::on_graph("green-hackenbush", "Cut an edge; what loses the ground falls", "0-1,1-2,2-0,2-3,3-4", RULES)
};

const RULES: &str = include_str!("rules.py");

const THEOREM: Theorem = Theorem {
    name: "the fusion and colon principles",
    statement: "The vertices of a cycle may be fused, which turns its edges into loops worth 1. A bridge is worth \
                1 more than the XOR of what it carries.",
};

/// Solves the graph whose ground is vertex 0, and lists the index of every edge whose cutting wins.
///
/// The value takes O(m log m). The moves add O(length × loaded vertices) for each chain of edges that are
/// pairwise 2-cuts. Fails on a vertex out of range, or an edge that isn't joined to the ground.
pub fn solve(vertices: usize, edges: &[(usize, usize)], budget: &Budget) -> Result<Answer<usize>> {
    check_vertices(vertices, ends(edges).chain([0]))?;
    let fused = Fused::new(vertices, edges).map_err(|at| floating(edges[at].0, edges[at].1))?;
    let cuts = fused.cuts_to(0, budget);
    budget.check()?;
    Ok(Answer::of_value(Nimber(fused.value()), cuts, usize::MAX))
}

fn floating(u: impl std::fmt::Display, v: impl std::fmt::Display) -> Error {
    Error::input(format!("the edge {u}-{v} is not joined to the ground"))
}

struct Position<'a> {
    graph: Labelled<'a>,
    fused: Fused,
    budget: &'a Budget,
}

impl Part for Position<'_> {
    type Value = u64;
    type Move = usize;

    fn value(&self) -> u64 {
        self.fused.value()
    }

    /// Cutting either of two equal edges that are listed side by side leaves the same position.
    fn moves_to(&self, value: u64) -> impl Iterator<Item = usize> {
        let edges = &self.graph.edges;
        self.fused.cuts_to(value, self.budget).into_iter().filter(|&cut| cut == 0 || edges[cut - 1] != edges[cut])
    }

    fn show(&self, cut: usize) -> (Vec<Literal>, String) {
        let Labelled { labels, edges, .. } = &self.graph;
        let mut components = Components::new(labels.len());
        for (_, &edge) in edges.iter().enumerate().filter(|&(at, _)| at != cut) {
            components.join(edge);
        }
        let stands: Vec<bool> = (0..labels.len()).map(|vertex| components.find(vertex) == 0).collect();
        let words = format!("cut {}-{}", labels[edges[cut].0], labels[edges[cut].1]);
        (vec![self.graph.position(|at, (u, _)| at != cut && stands[u])], words)
    }

    fn explain(&self) -> String {
        let (bridges, edges) = (self.fused.bridges(), self.graph.edges.len());
        let (loops, bridges) = (counted(edges - bridges, "loop"), counted(bridges, "bridge"));
        format!("Fusing leaves a tree of {bridges} with {loops}, which is worth {}.", self.value())
    }
}

fn answer(question: &Question, settings: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    sum::solve(&THEOREM, question, budget, |input| {
        let graph = Labelled::new(input, Some(setting(settings, "GROUND").unwrap_or(&Literal::Int(0))))?;
        graph.check_first("GROUND")?;
        let Labelled { labels, edges, .. } = &graph;
        let fused = Fused::new(labels.len(), edges).map_err(|at| floating(labels[edges[at].0], labels[edges[at].1]))?;
        Ok(Position { graph, fused, budget })
    })
}
