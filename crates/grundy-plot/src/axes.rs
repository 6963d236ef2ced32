//! Round numbers for axes, and the frame of a chart.

use crate::palette::{FAINT, INK, MUTED, RULE};
use crate::svg::{Drawing, Font, Pen, Point};

pub const TICK_FONT: Font = Font::new(11.0, MUTED);
pub const NAME_FONT: Font = Font::new(12.0, INK).bold();

/// The least of 1, 2, 5, 10, 20, ... that is at least `least`.
pub fn round_step(least: f64) -> i128 {
    let mut steps = (0..38).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
    steps.find(|&step| step as f64 >= least).unwrap_or(i128::MAX)
}

/// About `count` round integers from `low` to `high`, and at least one.
pub fn ticks(low: i128, high: i128, count: f64) -> Vec<i128> {
    let step = round_step(high.abs_diff(low) as f64 / count.max(1.0));
    let first = low.checked_add((step - low.rem_euclid(step)) % step);
    let all = std::iter::successors(first, |tick| tick.checked_add(step));
    let round: Vec<i128> = all.take_while(|&tick| tick <= high).collect();
    if round.is_empty() { vec![low] } else { round }
}

/// The box of a chart, with room to its left and below for the axes.
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

/// The name of an axis, and its labels at shares of its length.
pub struct Axis<'a> {
    pub name: &'a str,
    pub ticks: Vec<(f64, String)>,
}

impl Frame {
    /// A frame of this size beside the labels of `vertical`, and a drawing that holds both.
    pub fn new((width, height): Point, vertical: &Axis) -> (Self, Drawing) {
        let left = vertical.ticks.iter().map(|(_, label)| TICK_FONT.width(label)).fold(16.0, f64::max).ceil() + 8.0;
        let frame = Self { left, top: 34.0, width, height };
        let drawing = Drawing::new(left + width + 16.0, frame.bottom() + 40.0);
        (frame, drawing)
    }

    pub fn bottom(&self) -> f64 {
        self.top + self.height
    }

    /// The place at these shares of the width and of the height, from the lower left corner.
    pub fn at(&self, across: f64, up: f64) -> Point {
        (self.left + across * self.width, self.bottom() - up * self.height)
    }

    pub fn draw(&self, drawing: &mut Drawing, horizontal: &Axis, vertical: &Axis) {
        for (up, label) in &vertical.ticks {
            let (x, y) = self.at(0.0, *up);
            drawing.line(&[(x, y), self.at(1.0, *up)], Pen::new(RULE, 1.0));
            drawing.text((x - 8.0, y), label, TICK_FONT.right());
        }
        drawing.line(&[self.at(0.0, 0.0), self.at(1.0, 0.0)], Pen::new(FAINT, 1.0));
        for (across, label) in &horizontal.ticks {
            let (x, y) = self.at(*across, 0.0);
            drawing.line(&[(x, y), (x, y + 4.0)], Pen::new(FAINT, 1.0));
            drawing.text((x, y + 15.0), label, TICK_FONT.centred());
        }
        drawing.text((0.0, 8.0), vertical.name, NAME_FONT);
        drawing.text((self.at(0.5, 0.0).0, self.bottom() + 35.0), horizontal.name, NAME_FONT.centred());
    }
}

#[cfg(test)]
mod tests {
    use super::ticks;

    #[test]
    fn ticks_are_round_and_inside_any_range() {
        assert_eq!(ticks(-7, 23, 4.0), [0, 10, 20]);
        assert_eq!(ticks(5, 5, 4.0), [5]);
        assert_eq!(ticks(i128::MAX - 1, i128::MAX, 4.0), [i128::MAX - 1, i128::MAX]);
        assert!(ticks(i128::MIN, i128::MAX, 8.0).contains(&0));
    }
}
