//! The few SVG elements that figures are made of.

use crate::palette::Colour;
use crate::printable;

/// A place, in pixels right and down.
pub type Point = (f64, f64);

/// How a line of text is set.
#[derive(Clone, Copy)]
pub struct Font {
    size: f64,
    colour: Colour,
    anchor: &'static str,
    bold: bool,
}

impl Font {
    pub const fn new(size: f64, colour: Colour) -> Self {
        Self { size, colour, anchor: "start", bold: false }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub const fn centred(self) -> Self {
        Self { anchor: "middle", ..self }
    }

    pub const fn right(self) -> Self {
        Self { anchor: "end", ..self }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// A generous estimate, as the reader's font isn't known.
    pub fn width(self, text: &str) -> f64 {
        let ems = text.chars().map(|character| match character {
            ' ' | ',' | '.' | ':' | ';' | '\'' | '|' | 'i' | 'j' | 'l' => 0.3,
            '(' | ')' | '/' | 'f' | 'r' | 't' => 0.4,
            'm' | 'w' | 'M' | 'W' => 0.9,
            'a'..='z' => 0.59,
            '\u{2e80}'.. => 1.05,
            _ => 0.66,
        });
        ems.sum::<f64>() * self.size * if self.bold { 1.05 } else { 1.0 }
    }
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dashed: bool,
}

impl Pen {
    pub const fn new(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: false }
    }

    pub const fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}

/// Elements in a box whose corner is the origin.
#[derive(Default)]
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    pub elements: String,
}

impl Drawing {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, elements: String::new() }
    }

    pub fn rect(&mut self, (x, y): Point, (width, height): Point, radius: f64, fill: Colour) {
        self.elements += &format!(
            "<rect x='{x:.1}' y='{y:.1}' width='{width:.1}' height='{height:.1}' rx='{radius:.1}' fill='{fill}'/>\n"
        );
    }

    pub fn dot(&mut self, (x, y): Point, radius: f64, fill: Colour) {
        self.elements += &format!("<circle cx='{x:.1}' cy='{y:.1}' r='{radius:.1}' fill='{fill}'/>\n");
    }

    pub fn diamond(&mut self, (x, y): Point, radius: f64, fill: Colour) {
        self.polygon(&[(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)], fill);
    }

    pub fn polygon(&mut self, corners: &[Point], fill: Colour) {
        self.elements += &format!("<path d='{}Z' fill='{fill}'/>\n", through(corners));
    }

    pub fn line(&mut self, points: &[Point], pen: Pen) {
        self.path(&through(points), pen);
    }

    pub fn path(&mut self, commands: &str, Pen { colour, width, dashed }: Pen) {
        let ends = if dashed { "stroke-dasharray='5 4'" } else { "stroke-linecap='round'" };
        self.elements +=
            &format!("<path d='{commands}' fill='none' stroke='{colour}' stroke-width='{width}' {ends}/>\n");
    }

    /// Writes `text`, centred on the height of the point.
    pub fn text(&mut self, (x, y): Point, text: &str, font: Font) {
        let Font { size, colour, anchor, bold } = font;
        let (y, weight) = (y + 0.36 * size, if bold { " font-weight='600'" } else { "" });
        self.elements += &format!(
            "<text x='{x:.1}' y='{y:.1}' font-size='{size:.1}' fill='{colour}' text-anchor='{anchor}'{weight}>{}</text>\n",
            escaped(text)
        );
    }

    /// Fills a block of cells, `columns` to a row, with one path for each colour.
    pub fn cells(&mut self, (x, y): Point, (width, height): Point, columns: usize, cells: &[Option<Colour>]) {
        let mut paths = std::collections::BTreeMap::<Colour, String>::new();
        for (row, cells) in cells.chunks(columns).enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(|one, other| one == other) {
                if let Some(colour) = run[0] {
                    *paths.entry(colour).or_default() += &format!("M{column} {row}.5h{}", run.len());
                }
                column += run.len();
            }
        }
        self.elements +=
            &format!("<g transform='matrix({width} 0 0 {height} {x} {y})' shape-rendering='crispEdges'>\n");
        for (colour, path) in paths {
            self.elements += &format!("<path stroke='{colour}' d='{path}'/>\n");
        }
        self.elements += "</g>\n";
    }

    pub fn place(&mut self, (x, y): Point, other: &Self) {
        self.elements += &format!("<g transform='translate({x:.0} {y:.0})'>\n{}</g>\n", other.elements);
    }
}

fn through(points: &[Point]) -> String {
    let steps = points.iter().enumerate();
    steps.map(|(at, (x, y))| format!("{}{x:.1} {y:.1}", if at == 0 { 'M' } else { 'L' })).collect()
}

pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
