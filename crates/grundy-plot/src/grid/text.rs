//! A grid in a terminal: values where they fit, and otherwise shades.

use grundy_core::Outcome;

use super::{Block, Grid, Look};
use crate::terminal::{Terminal, ruler};

/// From the least values to the greatest, where there is no colour.
pub const SHADES: &str = ".:-=+";

const MOST_LINES: usize = 60;

/// An outcome where there is no room for a label.
pub fn glyph(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Previous => "#",
        Outcome::Next => ".",
        other => other.letter(),
    }
}

impl Grid {
    pub(super) fn text(&self, terminal: Terminal) -> String {
        let [columns, rows] = &self.scales;
        let gutter = rows.widest().len().max(rows.name.chars().count());
        let room = terminal.room(gutter);
        let width = self.labels.iter().map(|label| label.chars().count() + 1).max().unwrap_or(usize::MAX);
        let (lines, per_column, per_line) = if terminal.colour && width.saturating_mul(self.size[0]) <= room {
            (self.labelled_lines(width, terminal), width as f64, 1)
        } else {
            self.shaded_lines(room, terminal)
        };
        let per_input = per_column / self.grain[0] as f64;
        let ticks = columns.ticks((columns.widest().len() + 2) as f64 / per_input);
        let heads = ruler(ticks.map(|at| ((at as f64 * per_input) as usize, columns.label(at))));
        let mut text = format!("{:gutter$}  {}\n{:>gutter$}  {heads}\n", "", columns.name, rows.name);
        for (at, line) in lines.iter().enumerate() {
            text += format!("{:>gutter$}  {line}", rows.label(at * per_line * self.grain[1])).trim_end();
            text.push('\n');
        }
        text
    }

    fn labelled_lines(&self, width: usize, terminal: Terminal) -> Vec<String> {
        let cells = self.labels.iter().zip(self.colours(&self.blocks)).map(|(label, colour)| match colour {
            Some(colour) => terminal.on(colour, &format!("{label:<width$}")),
            None => " ".repeat(width),
        });
        cells.collect::<Vec<_>>().chunks(self.size[0]).map(<[String]>::concat).collect()
    }

    /// The lines, the characters to each column of blocks, and the rows of blocks to each line.
    fn shaded_lines(&self, room: usize, terminal: Terminal) -> (Vec<String>, f64, usize) {
        // In colour, a character shows two cells, one above the other.
        let halves = terminal.colour && (2 * self.size[0] > room || self.size[1] > MOST_LINES);
        let (width, stacked) = if halves { (1, 2) } else { (2, 1) };
        let across = self.size[0].div_ceil(room / width);
        let down = self.size[1].div_ceil(MOST_LINES * stacked).max(across.min(self.size[1] / 20));
        let columns = self.size[0].div_ceil(across);
        let mut blocks = vec![Block::default(); columns * self.size[1].div_ceil(down)];
        for (at, block) in self.blocks.iter().enumerate() {
            blocks[at / self.size[0] / down * columns + at % self.size[0] / across].merge(block);
        }
        let colours = self.colours(&blocks);
        let character = |at: usize| match colours[at] {
            upper if halves => match (upper, colours.get(at + columns).copied().flatten()) {
                (Some(upper), Some(lower)) => terminal.paint(upper, lower, "▀"),
                (Some(upper), None) => terminal.ink(upper, "▀"),
                (None, Some(lower)) => terminal.ink(lower, "▄"),
                (None, None) => " ".into(),
            },
            Some(colour) if terminal.colour => terminal.on(colour, "  "),
            _ => self.shade(&blocks[at]).repeat(2),
        };
        let starts = (0..blocks.len()).step_by(columns * stacked);
        let lines = starts.map(|start| (start..start + columns).map(character).collect()).collect();
        (lines, width as f64 / across as f64, down * stacked)
    }

    fn shade(&self, block: &Block) -> &'static str {
        match (block.look(), self.ramp) {
            (Some(Look::Losing(_)), _) => glyph(Outcome::Previous),
            (Some(Look::Outcome(outcome)), _) => glyph(outcome),
            (Some(Look::Mean(number)), Some(ramp)) => {
                let at = ((ramp.share(number) * SHADES.len() as f64) as usize).min(SHADES.len() - 1);
                &SHADES[at..=at]
            }
            _ => " ",
        }
    }
}
