//! CGSuite's graph strings: a walk that draws a graph, such as `L-.-.(-R;-.)` or `e(ll:{top};r:{top})`.

use grundy_core::text::ascii_twin;
use grundy_core::{Result, Source};
use hashbrown::HashMap;

use crate::graph::{Components, Edge};

/// The letters of one game's drawings.
pub(super) struct Letters {
    /// Those that mark the current vertex. Without any, the walk starts at the ground, and `;` returns there.
    pub vertices: &'static str,
    /// Those that draw an edge to a new vertex. The first is implied between two marks.
    pub edges: &'static str,
    /// What they mean, for errors.
    pub legend: &'static str,
}

/// A graph whose vertices are numbered in the order that they were drawn.
#[derive(Default)]
pub(super) struct Drawing {
    pub marks: Vec<Option<char>>,
    pub edges: Vec<(Edge, char)>,
}

impl Letters {
    /// Reads a walk. `(a;b)` draws branches from the current vertex, and `:{name}` joins the vertices of one name.
    pub fn read(&self, source: &Source) -> Result<Drawing> {
        let text = source.text();
        let mut drawing = Drawing { marks: vec![None], edges: Vec::new() };
        let (mut current, mut forks, mut names, mut joins) = (0, Vec::new(), HashMap::new(), Vec::new());
        let mut typed = text.char_indices().map(|(at, typed)| (at, ascii_twin(typed).unwrap_or(typed)));
        while let Some((at, letter)) = typed.next() {
            let error = |message: &str| source.error(at..at + 1, message);
            match letter {
                '(' => forks.push((current, at)),
                ')' => current = forks.pop().ok_or_else(|| error("this `)` closes nothing"))?.0,
                ';' => match forks.last() {
                    Some(&(fork, _)) => current = fork,
                    None => current = if self.vertices.is_empty() { 0 } else { drawing.add_vertex() },
                },
                ':' => {
                    let braced = text[at..].strip_prefix(":{").and_then(|rest| rest.split_once('}'));
                    let (name, _) = braced.ok_or_else(|| error("a name is written `:{name}`"))?;
                    joins.push((*names.entry(name).or_insert(current), current));
                    typed.nth(name.chars().count() + 1);
                }
                _ if self.vertices.contains(letter) => {
                    if let (Some(_), Some(implied)) = (drawing.marks[current], self.edges.chars().next()) {
                        current = drawing.add_edge(current, implied);
                    }
                    drawing.marks[current] = Some(letter);
                }
                _ if self.edges.contains(letter.to_ascii_lowercase()) => {
                    current = drawing.add_edge(current, letter.to_ascii_lowercase());
                }
                _ if letter.is_whitespace() => {}
                _ => return Err(error(&format!("`{}` draws nothing", letter.escape_debug())).with_note(self.legend)),
            }
        }
        match forks.pop() {
            Some((_, at)) => Err(source.error(at..at + 1, "this bracket has no closing `)`")),
            None => Ok(drawing.joined(&joins)),
        }
    }
}

impl Drawing {
    fn add_vertex(&mut self) -> usize {
        self.marks.push(None);
        self.marks.len() - 1
    }

    fn add_edge(&mut self, from: usize, letter: char) -> usize {
        let to = self.add_vertex();
        self.edges.push(((from, to), letter));
        to
    }

    /// The drawing with each pair of vertices made one, which keeps its first mark.
    fn joined(self, pairs: &[Edge]) -> Self {
        let mut same = Components::new(self.marks.len());
        for &pair in pairs {
            same.join(pair);
        }
        let (mut numbers, mut marks) = (vec![0; self.marks.len()], Vec::new());
        for group in same.groups() {
            group.iter().for_each(|&vertex| numbers[vertex] = marks.len());
            marks.push(group.iter().find_map(|&vertex| self.marks[vertex]));
        }
        Self { marks, edges: self.edges.iter().map(|&((u, v), letter)| ((numbers[u], numbers[v]), letter)).collect() }
    }
}
