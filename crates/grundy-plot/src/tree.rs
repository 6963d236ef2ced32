//! A rooted tree with its winning cuts.

use grundy_core::text::shortened;

use crate::legend::{Key, Mark};
use crate::palette::{FAINT, INK, PALE_SKY, PAPER, VERMILION};
use crate::svg::{Drawing, Font, Pen, Point};
use crate::terminal::Terminal;
use crate::{Figure, printable};

const FONT: Font = Font::new(12.0, INK).centred();
const BRANCH: Pen = Pen::new(FAINT, 1.6);
const CUT: Pen = Pen::new(VERMILION, 3.0);
const RADIUS: f64 = 14.0;

/// A vertex, with the edge above it.
#[derive(Clone, Debug)]
pub struct Vertex {
    /// Its name.
    pub label: String,
    /// The vertex above, which comes earlier. The root is its own.
    pub parent: usize,
    /// If cutting the edge wins, words to stand beside it, which may be none.
    pub cut: Option<String>,
}

/// Vertices in depth-first order, the root first.
#[derive(Clone, Debug)]
pub struct Tree(pub Vec<Vertex>);

impl Vertex {
    fn width(&self) -> f64 {
        (FONT.width(&shortened(&self.label, 20)) + 10.0).max(2.0 * RADIUS)
    }
}

impl Tree {
    fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.0.len()];
        self.0.iter().enumerate().skip(1).for_each(|(at, vertex)| children[vertex.parent].push(at));
        children
    }

    /// The middle of each vertex. Each leaf has a column, and a parent stands over its children.
    fn places(&self) -> Vec<Point> {
        let (children, pitch) = (self.children(), self.0.iter().map(Vertex::width).fold(0.0, f64::max) + 20.0);
        let (mut places, mut leaves) = (vec![(0.0, RADIUS); self.0.len()], 0.0);
        for (at, vertex) in self.0.iter().enumerate() {
            places[at] = ((leaves + 0.5) * pitch, places[vertex.parent].1 + if at == 0 { 0.0 } else { 66.0 });
            leaves += f64::from(children[at].is_empty());
        }
        for (at, children) in children.iter().enumerate().rev() {
            if let Some((&first, &last)) = children.first().zip(children.last()) {
                places[at].0 = (places[first].0 + places[last].0) / 2.0;
            }
        }
        places
    }
}

/// Draws a winning edge, with two strokes across its middle.
fn draw_cut(drawing: &mut Drawing, top: Point, bottom: Point, words: &str) {
    drawing.line(&[top, bottom], CUT);
    let (middle, length) =
        (((top.0 + bottom.0) / 2.0, (top.1 + bottom.1) / 2.0), (bottom.0 - top.0).hypot(bottom.1 - top.1));
    let (x, y) = ((bottom.0 - top.0) / length, (bottom.1 - top.1) / length);
    let stroke =
        |along: f64| [-8.0, 8.0].map(|aside| (middle.0 + along * x + aside * y, middle.1 + along * y - aside * x));
    drawing.line(&stroke(0.0), Pen::new(PAPER, 5.0));
    [-3.0, 3.0].into_iter().for_each(|along| drawing.line(&stroke(along), Pen::new(VERMILION, 2.0)));
    if !words.is_empty() {
        drawing.text((middle.0 + 13.0, middle.1), words, Font::new(11.0, VERMILION).bold());
    }
}

impl Figure for Tree {
    fn draw(&self) -> Drawing {
        let places = self.places();
        let (right, bottom) = places.iter().fold((0.0, 0.0), |(x, y): Point, place| (x.max(place.0), y.max(place.1)));
        let left = places.iter().map(|place| place.0).fold(right, f64::min);
        let mut drawing = Drawing::new(right + left, bottom + RADIUS);
        for (vertex, &place) in self.0.iter().zip(&places).skip(1) {
            match &vertex.cut {
                Some(words) => draw_cut(&mut drawing, places[vertex.parent], place, words),
                None => drawing.line(&[places[vertex.parent], place], BRANCH),
            }
        }
        for (at, (vertex, (x, y))) in self.0.iter().zip(places).enumerate() {
            let fill = if at == 0 { INK } else { vertex.cut.as_ref().map_or(PALE_SKY, |_| VERMILION) };
            drawing.rect((x - vertex.width() / 2.0, y - RADIUS), (vertex.width(), 2.0 * RADIUS), RADIUS, fill);
            drawing.text((x, y), &shortened(&vertex.label, 20), FONT.coloured(fill.ink()));
        }
        drawing
    }

    fn write(&self, terminal: Terminal) -> String {
        let (children, mut indents, mut text) = (self.children(), Vec::<String>::new(), String::new());
        for (at, Vertex { label, parent, cut }) in self.0.iter().enumerate() {
            let label = printable(label);
            if at == 0 {
                text += &format!("{label}\n");
                indents.push(String::new());
                continue;
            }
            let (fork, below) =
                if children[*parent].last() == Some(&at) { ("└─", "     ") } else { ("├─", "│    ") };
            let rest = match cut {
                Some(words) => terminal.ink(VERMILION, format!("// {label}  {words}").trim_end()),
                None => format!("── {label}"),
            };
            text += &format!("{}{fork}{rest}\n", indents[*parent]);
            indents.push(format!("{}{below}", indents[*parent]));
        }
        text
    }

    fn legend(&self) -> Vec<Key> {
        let cut =
            self.0.iter().any(|vertex| vertex.cut.is_some()).then(|| Key::new(Mark::Line(CUT), "//", "winning cut"));
        [Key::new(Mark::Dot(INK), "", "root")].into_iter().chain(cut).collect()
    }
}
