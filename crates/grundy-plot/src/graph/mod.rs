//! The graph of a game's moves.

mod layout;

use grundy_core::text::shortened;
use grundy_core::{Outcome, Side};

use crate::legend::{Key, Mark};
use crate::palette::{FAINT, INK, OUTCOMES, PAPER, outcome_colour};
use crate::svg::{Drawing, Font, Pen, Point};
use crate::terminal::Terminal;
use crate::{Figure, printable};
use layout::Layout;

const LABEL: Font = Font::new(13.0, PAPER).bold();
const NOTE: Font = Font::new(10.0, PAPER);
const NODE_HEIGHT: f64 = 36.0;
const ARROW: f64 = 7.0;

/// A position.
#[derive(Clone, Debug)]
pub struct Node {
    /// The position as it is typed.
    pub label: String,
    /// Its value, or its outcome's letter.
    pub note: String,
    /// Who wins it.
    pub outcome: Outcome,
}

/// A move.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The node that it leaves.
    pub from: usize,
    /// The node that it reaches.
    pub to: usize,
    /// Whether it wins for the mover.
    pub wins: bool,
    /// Whose it is, in a partisan game.
    pub side: Option<Side>,
}

/// The positions that can follow the first, and the moves between them.
#[derive(Clone, Debug)]
pub struct Graph {
    /// At least one.
    pub nodes: Vec<Node>,
    /// The moves.
    pub edges: Vec<Edge>,
}

impl Node {
    fn lines(&self) -> [String; 2] {
        [shortened(&self.label, 48), shortened(&self.note, 32)]
    }

    fn width(&self) -> f64 {
        let [label, note] = self.lines();
        (LABEL.width(&label).max(NOTE.width(&note)) + 16.0).max(NODE_HEIGHT)
    }
}

impl Edge {
    fn pen(&self) -> Pen {
        let pen = if self.wins { Pen::new(INK, 1.6) } else { Pen::new(FAINT, 1.0) };
        Pen { dashed: self.side == Some(Side::Right), ..pen }
    }
}

/// A layout on the page. Its coordinates run along the direction of play, then across it.
struct Sheet {
    layout: Layout,
    sideways: bool,
    /// Where the middle of each layer lies, and half its thickness.
    layers: Vec<(f64, f64)>,
    /// Half the length of each node along the direction of play, and half its breadth.
    halves: Vec<Point>,
}

impl Sheet {
    fn new(graph: &Graph) -> Self {
        let edges: Vec<_> = graph.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        let depths = layout::layers(graph.nodes.len(), &edges);
        let [down, sideways] = [false, true].map(|sideways| {
            let half = |node: &Node| (node.width() / 2.0, NODE_HEIGHT / 2.0);
            let halves: Vec<Point> =
                graph.nodes.iter().map(half).map(|(x, y)| if sideways { (x, y) } else { (y, x) }).collect();
            let layout = Layout::new(&depths, halves.iter().map(|half| 2.0 * half.1 + 18.0), &edges);
            let mut layers = vec![(0.0, 0.0_f64); depths.iter().max().map_or(0, |last| last + 1)];
            depths.iter().zip(&halves).for_each(|(&layer, half)| layers[layer].1 = layers[layer].1.max(half.0));
            let (gap, mut taken) = ((layout.breadth / 9.0).clamp(38.0, 130.0), 0.0);
            for (middle, half) in &mut layers {
                *middle = taken + *half;
                taken += 2.0 * *half + gap;
            }
            Self { layout, sideways, layers, halves }
        });
        // Whichever needs less shrinking to fit a screen.
        let shrinking = |sheet: &Self| (sheet.size().0 / 1.6).max(sheet.size().1);
        if shrinking(&sideways) < shrinking(&down) { sideways } else { down }
    }

    fn size(&self) -> Point {
        self.on_page((self.layers.last().map_or(0.0, |(middle, half)| middle + half), self.layout.breadth + 16.0))
    }

    fn on_page(&self, (along, across): Point) -> Point {
        if self.sideways { (along, across) } else { (across, along) }
    }

    fn middle(&self, place: usize) -> Point {
        let place = &self.layout.places[place];
        (self.layers[place.layer].0, place.offset)
    }

    /// Where an edge towards `other` meets a node. Edges fan out over the node's side.
    fn port(&self, node: usize, other: usize, shift: f64) -> Point {
        let ((along, across), (far, aside), half) = (self.middle(node), self.middle(other), self.halves[node]);
        let fan = 0.7 * half.1 * ((aside - across) / (3.0 * half.1)).tanh();
        (along + half.0.copysign(far - along), across + fan + shift)
    }

    fn draw_edge(&self, drawing: &mut Drawing, route: &[usize], pen: Pen) {
        let (from, to) = (route[0], route[route.len() - 1]);
        let write = |point| format!("{:.1} {:.1} ", self.on_page(point).0, self.on_page(point).1);
        if from == to {
            let (along, across) = (self.middle(from).0, self.middle(from).1 + self.halves[from].1);
            let bends = [(along - 16.0, across + 18.0), (along + 16.0, across + 18.0), (along + 6.0, across)];
            return drawing.path(&format!("M{}C{}", write((along - 6.0, across)), bends.map(write).concat()), pen);
        }
        let way = (self.middle(to).0 - self.middle(from).0).signum();
        // A move and its reverse, or the same move by both sides, run side by side.
        let shift = if way < 0.0 { 6.0 } else { 0.0 } + if pen.dashed { 3.0 } else { 0.0 };
        let (mut at, tip) = (self.port(from, route[1], shift), self.port(to, route[route.len() - 2], shift));
        let mut path = format!("M{}", write(at));
        for step in route.windows(2) {
            let (layer, next) = (self.layers[self.layout.places[step[0]].layer], self.middle(step[1]));
            let next_half = self.layers[self.layout.places[step[1]].layer].1;
            // Edges bend only between layers, or within the room that the narrowest node would leave.
            let slack = |place: usize| if place < self.halves.len() { 0.0 } else { NODE_HEIGHT / 2.0 };
            let start = (layer.0 + way * (layer.1 - slack(step[0])), at.1);
            at = match step[1] == to {
                true => (next.0 - way * (next_half + ARROW), tip.1),
                false => (next.0 - way * (next_half - slack(step[1])), next.1),
            };
            let halfway = (start.0 + at.0) / 2.0;
            path += &format!("L{}C{}", write(start), [(halfway, start.1), (halfway, at.1), at].map(write).concat());
        }
        let base = tip.0 - way * ARROW;
        drawing.path(&format!("{path}L{}", write((base, tip.1))), pen);
        drawing.polygon(&[tip, (base, tip.1 - 3.2), (base, tip.1 + 3.2)].map(|point| self.on_page(point)), pen.colour);
    }
}

impl Figure for Graph {
    fn draw(&self) -> Drawing {
        let sheet = Sheet::new(self);
        let mut drawing = Drawing::new(sheet.size().0, sheet.size().1);
        for wins in [false, true] {
            let edges = self.edges.iter().zip(&sheet.layout.routes).filter(|(edge, _)| edge.wins == wins);
            edges.for_each(|(edge, route)| sheet.draw_edge(&mut drawing, route, edge.pen()));
        }
        for (at, node) in self.nodes.iter().enumerate() {
            let ((x, y), colour, [label, note]) =
                (sheet.on_page(sheet.middle(at)), outcome_colour(node.outcome), node.lines());
            drawing.rect((x - node.width() / 2.0, y - NODE_HEIGHT / 2.0), (node.width(), NODE_HEIGHT), 8.0, colour);
            drawing.text((x, y - 5.5), &label, LABEL.coloured(colour.ink()).centred());
            drawing.text((x, y + 8.5), &note, NOTE.coloured(colour.ink()).centred());
        }
        drawing
    }

    fn write(&self, terminal: Terminal) -> String {
        let labels: Vec<String> = self.nodes.iter().map(|node| printable(&node.label)).collect();
        let widest =
            |texts: &mut dyn Iterator<Item = &String>| texts.map(|text| text.chars().count()).fold(0, usize::max);
        let (width, note_width) =
            (widest(&mut labels.iter()).min(40), widest(&mut self.nodes.iter().map(|node| &node.note)).min(20));
        let lines = self.nodes.iter().enumerate().map(|(at, Node { note, outcome, .. })| {
            let moves = self.edges.iter().filter(|edge| edge.from == at).map(|edge| {
                let side = edge.side.map_or(String::new(), |side| format!("{side:.1}:"));
                format!("{side}{}{}", labels[edge.to], if edge.wins { "!" } else { "" })
            });
            let (moves, letter) =
                (moves.collect::<Vec<_>>().join(", "), terminal.on(outcome_colour(*outcome), outcome.letter()));
            let note = if note == outcome.letter() { String::new() } else { printable(note) };
            let arrow = if moves.is_empty() { "" } else { "->" };
            format!(
                "{}\n",
                format!("{letter}  {:<width$}  {note:<note_width$}  {arrow} {moves}", labels[at]).trim_end()
            )
        });
        lines.collect()
    }

    fn legend(&self) -> Vec<Key> {
        let present = OUTCOMES.into_iter().filter(|&outcome| self.nodes.iter().any(|node| node.outcome == outcome));
        let line = |wins, side| Mark::Line(Edge { from: 0, to: 0, wins, side }.pen());
        let mut keys: Vec<Key> = present.map(Key::outcome).collect();
        keys.push(Key::new(line(true, None), "!", "winning move"));
        if self.edges.iter().any(|edge| edge.side.is_some()) {
            keys.push(Key::new(line(false, Some(Side::Left)), "L:", "Left's move"));
            keys.push(Key::new(line(false, Some(Side::Right)), "R:", "Right's move"));
        }
        keys
    }

    fn dot(&self) -> Option<String> {
        let mut text = "  node [shape=box, style=\"rounded,filled\", penwidth=0, fontname=Helvetica];\n".to_owned();
        for (at, Node { label, note, outcome }) in self.nodes.iter().enumerate() {
            let (label, fill) = (format!("{}\\n{}", dot_text(label), dot_text(note)), outcome_colour(*outcome));
            text += &format!("  {at} [label=\"{label}\", fillcolor=\"{fill}\", fontcolor=\"{}\"];\n", fill.ink());
        }
        for edge in &self.edges {
            let (Edge { from, to, .. }, Pen { colour, width, dashed }) = (edge, edge.pen());
            let style = if dashed { ", style=dashed" } else { "" };
            text += &format!("  {from} -> {to} [color=\"{colour}\", penwidth={width}{style}];\n");
        }
        Some(text)
    }
}

/// `text` for the inside of a quoted DOT string, where Graphviz reads both escapes and entities.
pub fn dot_text(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
