//! What the marks of a figure mean.

use grundy_core::Outcome;

use crate::palette::{Colour, INK, Ramp, outcome_colour, outcome_words};
use crate::svg::{Drawing, Font, Pen, Point};
use crate::terminal::Terminal;

const FONT: Font = Font::new(12.0, INK);
const ROW: f64 = 21.0;
const GAP: f64 = 20.0;
const RAMP_STEPS: u32 = 24;

/// A sample of a mark.
#[derive(Clone, Copy)]
pub enum Mark {
    Square(Colour),
    Dot(Colour),
    Diamond(Colour),
    Line(Pen),
    Ramp(Ramp),
}

/// One entry of a legend.
pub struct Key {
    mark: Mark,
    /// The mark in a terminal; empty if it has none there.
    glyphs: &'static str,
    text: String,
}

impl Key {
    pub fn new(mark: Mark, glyphs: &'static str, text: impl Into<String>) -> Self {
        Self { mark, glyphs, text: text.into() }
    }

    pub fn outcome(outcome: Outcome) -> Self {
        Self::new(Mark::Square(outcome_colour(outcome)), outcome.letter(), outcome_words(outcome))
    }
}

impl Mark {
    fn width(self) -> f64 {
        match self {
            Self::Line(_) => 24.0,
            Self::Ramp(_) => 3.0 * f64::from(RAMP_STEPS),
            _ => 12.0,
        }
    }

    fn draw(self, drawing: &mut Drawing, (x, y): Point) {
        match self {
            Self::Square(colour) => drawing.rect((x, y - 6.0), (12.0, 12.0), 2.5, colour),
            Self::Dot(colour) => drawing.dot((x + 6.0, y), 4.0, colour),
            Self::Diamond(colour) => drawing.diamond((x + 6.0, y), 5.5, colour),
            Self::Line(pen) => drawing.line(&[(x, y), (x + self.width(), y)], pen),
            Self::Ramp(ramp) => {
                let shades: Vec<_> = shades(ramp, RAMP_STEPS).map(Some).collect();
                drawing.cells((x.round(), y - 6.0), (3.0, 12.0), shades.len(), &shades);
            }
        }
    }

    fn text(self, glyphs: &str, terminal: Terminal) -> String {
        match self {
            Self::Square(colour) => terminal.on(colour, glyphs),
            Self::Ramp(ramp) if terminal.colour => shades(ramp, 8).map(|shade| terminal.on(shade, " ")).collect(),
            Self::Ramp(_) => glyphs.into(),
            Self::Dot(colour) | Self::Diamond(colour) | Self::Line(Pen { colour, .. }) => terminal.ink(colour, glyphs),
        }
    }
}

fn shades(ramp: Ramp, steps: u32) -> impl Iterator<Item = Colour> {
    let (low, high) = (ramp.low as f64, ramp.high as f64);
    (0..steps).map(move |step| ramp.colour((low + (high - low) * f64::from(step) / f64::from(steps - 1)).round()))
}

/// The keys in rows of about `width`.
pub fn draw(keys: &[Key], width: f64) -> Drawing {
    let (mut drawing, mut x) = (Drawing::default(), f64::INFINITY);
    for Key { mark, text, .. } in keys {
        let length = mark.width() + 6.0 + FONT.width(text);
        if x + length > width {
            (x, drawing.height) = (0.0, drawing.height + ROW);
        }
        let y = drawing.height - 11.0;
        mark.draw(&mut drawing, (x, y));
        drawing.text((x + mark.width() + 6.0, y), text, FONT);
        drawing.width = drawing.width.max(x + length);
        x += length + GAP;
    }
    drawing
}

/// The keys one to a line, after a blank one.
pub fn text(keys: &[Key], terminal: Terminal) -> String {
    let shown = keys.iter().filter(|key| !key.glyphs.is_empty());
    let lines: String = shown.map(|key| format!("{}  {}\n", key.mark.text(key.glyphs, terminal), key.text)).collect();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}
