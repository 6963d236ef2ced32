//! Colour and characters for a terminal.

use crate::palette::{Colour, INK};

/// What a terminal can show.
#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    /// How many characters fit a line.
    pub columns: usize,
    /// Whether it has the 256 colours of xterm.
    pub colour: bool,
}

impl Terminal {
    /// The characters that are left for a figure beside a gutter.
    pub(crate) fn room(self, gutter: usize) -> usize {
        self.columns.saturating_sub(gutter + 3).clamp(16, 200)
    }

    /// `text` in a colour. Ink is the terminal's own, which suits its background.
    pub(crate) fn ink(self, colour: Colour, text: &str) -> String {
        if self.colour && colour != INK { format!("\x1b[38;5;{}m{text}\x1b[0m", xterm(colour)) } else { text.into() }
    }

    /// `text` on a colour.
    pub(crate) fn on(self, colour: Colour, text: &str) -> String {
        self.paint(colour.ink(), colour, text)
    }

    pub(crate) fn paint(self, ink: Colour, paper: Colour, text: &str) -> String {
        if self.colour { format!("\x1b[38;5;{};48;5;{}m{text}\x1b[0m", xterm(ink), xterm(paper)) } else { text.into() }
    }
}

/// The colours of xterm's 6 × 6 × 6 cube that keep the palette's hues: blues, oranges, then the rest.
const XTERM: [u8; 16] = [195, 153, 117, 75, 32, 26, 19, 17, 223, 216, 173, 166, 227, 53, 231, 16];

fn xterm(colour: Colour) -> u8 {
    let distance = |index: &u8| {
        let levels = [36, 6, 1].map(|weight| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / weight % 6)]);
        levels.into_iter().zip(colour.0).map(|(level, channel)| u32::from(channel.abs_diff(level)).pow(2)).sum::<u32>()
    };
    XTERM.into_iter().min_by_key(distance).expect("there are colours")
}

/// A line with each label starting at its column, leaving out those that would touch the one before.
pub fn ruler(labels: impl IntoIterator<Item = (usize, String)>) -> String {
    let mut line = String::new();
    for (column, label) in labels {
        let used = line.chars().count();
        if used == 0 || column > used {
            line += &format!("{}{label}", " ".repeat(column - used));
        }
    }
    line
}
