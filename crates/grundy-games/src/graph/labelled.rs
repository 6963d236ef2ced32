//! Graphs as rule files hold them: tuples of pairs of vertices.

use grundy_core::{Error, Literal, Result};
use hashbrown::HashMap;

use super::{Edge, Tree};
use crate::Settings;
use crate::input::literals::{expected, fields, word_setting};

fn pairs(edges: &Literal) -> Result<impl ExactSizeIterator<Item = Result<&[Literal; 2]>>> {
    const SHAPE: &str = "edges such as 1-2,2-3 or ((1,2),(2,3))";
    let Literal::Tuple(edges) = edges else { return Err(expected(SHAPE, edges)) };
    Ok(edges.iter().map(|edge| fields(edge, SHAPE)))
}

/// A graph whose vertices have any labels, numbered in order of appearance.
pub(crate) struct Labelled<'a> {
    pub labels: Vec<&'a Literal>,
    pub edges: Vec<Edge>,
    /// The numbers of the labels that are small integers, by label, and of all others.
    small: Vec<Option<u32>>,
    others: HashMap<&'a Literal, usize>,
}

impl<'a> Labelled<'a> {
    /// Reads a tuple of pairs. `first` becomes vertex 0, whether an edge touches it or not.
    pub fn new(edges: &'a Literal, first: Option<&'a Literal>) -> Result<Self> {
        let pairs = pairs(edges)?;
        let small = vec![None; (pairs.len() + 2).min(1 << 30)];
        let mut graph = Self { labels: Vec::new(), edges: Vec::new(), small, others: HashMap::new() };
        if let Some(first) = first {
            graph.add(first);
        }
        for pair in pairs {
            let edge = pair?.each_ref().map(|label| graph.add(label));
            graph.edges.push(edge.into());
        }
        Ok(graph)
    }

    fn add(&mut self, label: &'a Literal) -> usize {
        if let Some(number) = self.number(label) {
            return number;
        }
        let number = self.labels.len();
        match self.place(label) {
            Some(place) => self.small[place] = Some(number as u32),
            None => _ = self.others.insert(label, number),
        }
        self.labels.push(label);
        number
    }

    /// Where in `small` a label belongs, if it does.
    fn place(&self, label: &Literal) -> Option<usize> {
        let Literal::Int(label) = *label else { return None };
        usize::try_from(label).ok().filter(|&place| place < self.small.len())
    }

    /// The number of the vertex with this label.
    pub fn number(&self, label: &Literal) -> Option<usize> {
        match self.place(label) {
            Some(place) => self.small[place].map(|number| number as usize),
            None => self.others.get(label).copied(),
        }
    }

    /// Fails if there are edges and none touches vertex 0, which the parameter `name` chose.
    pub fn check_first(&self, name: &str) -> Result<()> {
        if self.edges.is_empty() || self.edges.iter().any(|&(u, v)| u == 0 || v == 0) {
            return Ok(());
        }
        let error = Error::input(format!("no edge touches the {}, vertex {}", name.to_lowercase(), self.labels[0]));
        Err(error.with_note(format!("choose it with --set {name}=VERTEX")))
    }

    /// The graph as a tree; without edges it is a lone vertex.
    pub fn tree(&self) -> Result<Tree> {
        Tree::new(self.labels.len().max(1), &self.edges).map_err(|fault| fault.error(&self.edges, |at| self.labels[at]))
    }

    /// The position that holds the edges that are `kept`, given their indices and ends.
    pub fn position(&self, kept: impl Fn(usize, Edge) -> bool) -> Literal {
        let edges = self.edges.iter().enumerate().filter(|&(at, &edge)| kept(at, edge));
        Literal::tuple(edges.map(|(_, &(u, v))| Literal::tuple([self.labels[u].clone(), self.labels[v].clone()])))
    }
}

/// Vertices that index a string of letters: they count from the parameter `FIRST`.
#[derive(Clone, Copy)]
pub(crate) struct Numbering {
    first: u64,
    vertices: usize,
}

impl Numbering {
    pub fn new(settings: &Settings, vertices: usize) -> Result<Self> {
        Ok(Self { first: word_setting(settings, "FIRST", 1)?, vertices })
    }

    /// The index of a vertex as the user wrote it.
    pub fn index(self, label: &Literal) -> Result<usize> {
        let index = label.to_int::<u64>().and_then(|label| usize::try_from(label.checked_sub(self.first)?).ok());
        index.filter(|&index| index < self.vertices).ok_or_else(|| {
            let error = expected(
                &format!("one of the {} lettered vertices, which count from {}", self.vertices, self.first),
                label,
            );
            if *label == Literal::Int(0) {
                error.with_note("if vertices count from 0, say so with --set FIRST=0")
            } else {
                error
            }
        })
    }

    /// The vertex at `index`, as the user writes it.
    pub fn label(self, index: usize) -> u128 {
        u128::from(self.first) + index as u128
    }

    /// Reads a tuple of pairs.
    pub fn edges(self, edges: &Literal) -> Result<Vec<Edge>> {
        pairs(edges)?.map(|pair| pair.and_then(|[u, v]| Ok((self.index(u)?, self.index(v)?)))).collect()
    }
}
