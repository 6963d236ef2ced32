//! Pictures from plain data, as SVG, PNG, text for a terminal, and Graphviz DOT. It knows no game's rules.
//!
//! This crate is an internal part of [`grundy`](https://docs.rs/grundy), which re-exports the stable names.

mod axes;
mod document;
mod graph;
mod grid;
mod legend;
mod palette;
mod png;
mod sequence;
mod svg;
mod terminal;
mod thermograph;
mod tree;

pub use graph::{Edge, Graph, Node};
pub use grid::{Cell, Grid, Scale};
pub use palette::{Colour, Ramp, outcome_colour, outcome_words};
pub use sequence::{Period, Role, Sequence};
pub use terminal::Terminal;
pub use thermograph::{Corner, Thermograph};
pub use tree::{Tree, Vertex};

/// What a picture shows. It holds no more than can be drawn, however much data it came from.
pub trait Figure: Send + Sync {
    /// The drawing, without its heading and legend.
    #[doc(hidden)]
    fn draw(&self) -> svg::Drawing;

    /// The same in lines of text.
    #[doc(hidden)]
    fn write(&self, terminal: Terminal) -> String;

    /// What the marks mean.
    #[doc(hidden)]
    fn legend(&self) -> Vec<legend::Key>;

    /// The statements of a Graphviz digraph, if the figure is one.
    #[doc(hidden)]
    fn dot(&self) -> Option<String> {
        None
    }
}

/// A figure under a heading.
pub struct Plot {
    title: String,
    subtitle: String,
    figure: Box<dyn Figure>,
}

impl Plot {
    /// Any text may be given: it stays text in every format.
    pub fn new(title: &str, subtitle: &str, figure: impl Figure + 'static) -> Self {
        Self { title: printable(title), subtitle: printable(subtitle), figure: Box::new(figure) }
    }

    /// A self-contained SVG document.
    pub fn svg(&self) -> String {
        document::document(&self.title, &self.subtitle, &self.figure.legend(), &self.figure.draw())
    }

    /// A PNG file at twice the SVG's size, or smaller if that would be huge. It needs no installed font.
    pub fn png(&self) -> Vec<u8> {
        png::render(&self.svg())
    }

    /// Lines of text for a terminal.
    pub fn text(&self, terminal: Terminal) -> String {
        let legend = legend::text(&self.figure.legend(), terminal);
        format!("{}\n{}\n\n{}{legend}", self.title, self.subtitle, self.figure.write(terminal))
    }

    /// Graphviz DOT, if the figure is a graph.
    pub fn dot(&self) -> Option<String> {
        let statements = self.figure.dot()?;
        Some(format!("digraph \"{}\" {{\n{statements}}}\n", graph::dot_text(&self.title)))
    }
}

/// `text` without the characters that XML forbids or that a terminal would obey.
pub fn printable(text: &str) -> String {
    let is_harmful = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace(is_harmful, " ")
}
