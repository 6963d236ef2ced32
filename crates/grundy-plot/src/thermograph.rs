//! A thermograph, drawn as in the literature: greater values lie to the left.

use crate::Figure;
use crate::axes::{Axis, Frame, TICK_FONT};
use crate::legend::{Key, Mark};
use crate::palette::{BLUE, FAINT, INK, VERMILION, WASH};
use crate::svg::{Drawing, Font, Pen, Point};
use crate::terminal::{Terminal, ruler};

const WALLS: [Pen; 2] = [Pen::new(BLUE, 2.5), Pen::new(VERMILION, 2.5)];
const MAST: Pen = Pen::new(INK, 2.5);
const SIZE: Point = (520.0, 360.0);
const TEXT_ROWS: usize = 16;

/// A point at which a wall bends or ends.
#[derive(Clone, Debug)]
pub struct Corner {
    /// The stop less the mean, and the stop itself as an exact fraction.
    pub value: (f64, String),
    /// The temperature, and the same as an exact fraction.
    pub temperature: (f64, String),
}

/// The corners of Left's wall and of Right's, from the bottom up. Both end at the foot of the mast.
#[derive(Clone, Debug)]
pub struct Thermograph(pub [Vec<Corner>; 2]);

impl Thermograph {
    fn corners(&self) -> impl DoubleEndedIterator<Item = &Corner> {
        self.0.iter().flatten()
    }

    fn foot(&self) -> &Corner {
        self.0[0].last().expect("a wall reaches the mast")
    }

    /// The shares of the width and of the height at which a value and a temperature lie.
    fn shares(&self, value: f64, temperature: f64) -> Point {
        let range = |of: fn(&Corner) -> f64| {
            self.corners().map(of).fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)))
        };
        let ((low, high), (cold, hot)) = (range(|corner| corner.value.0), range(|corner| corner.temperature.0));
        let span = |length: f64| if length > 0.0 { length } else { 1.0 };
        (0.5 - (value - (low + high) / 2.0) / span(high - low) * 0.84, (temperature - cold) / span(hot - cold) * 0.78)
    }

    fn place(&self, corner: &Corner) -> Point {
        self.shares(corner.value.0, corner.temperature.0)
    }

    /// The exact values and temperatures of the corners, less those whose labels would collide.
    /// `room` gives the share of the width that a label takes, and `line` that of the height.
    fn axes(&self, room: impl Fn(&str) -> f64, line: f64) -> [Axis<'static>; 2] {
        let mut axes = ["value", "temperature"].map(|name| Axis { name, ticks: Vec::new() });
        let freezing = self.corners().filter(|corner| corner.temperature.0 == 0.0);
        for corner in [self.foot()].into_iter().chain(freezing).chain(self.corners()) {
            let ((across, up), value) = (self.place(corner), &corner.value.1);
            if axes[0].ticks.iter().all(|(at, label)| (at - across).abs() > (room(label) + room(value)) / 2.0) {
                axes[0].ticks.push((across, value.clone()));
            }
            if axes[1].ticks.iter().all(|(at, _)| (at - up).abs() > line) {
                axes[1].ticks.push((up, corner.temperature.1.clone()));
            }
        }
        axes[0].ticks.sort_by(|one, other| one.0.total_cmp(&other.0));
        axes
    }
}

impl Figure for Thermograph {
    fn draw(&self) -> Drawing {
        let [values, temperatures] = self.axes(|label| (TICK_FONT.width(label) + 8.0) / SIZE.0, 14.0 / SIZE.1);
        let (frame, mut drawing) = Frame::new(SIZE, &temperatures);
        let at = |corner: &Corner| frame.at(self.place(corner).0, self.place(corner).1);
        let outline: Vec<Point> = self.0[0].iter().chain(self.0[1].iter().rev()).map(at).collect();
        drawing.polygon(&outline, WASH);
        frame.draw(&mut drawing, &values, &temperatures);
        for (x, y) in self.corners().map(at) {
            drawing.line(&[(x, y), (x, frame.bottom())], Pen::new(FAINT, 0.7).dashed());
        }
        for (wall, pen) in self.0.iter().zip(WALLS) {
            drawing.line(&wall.iter().map(at).collect::<Vec<_>>(), pen);
            wall.iter().for_each(|corner| drawing.dot(at(corner), 3.5, pen.colour));
        }
        let (foot, (x, y)) = (self.foot(), at(self.foot()));
        drawing.line(&[(x, y), (x, frame.top + 8.0)], MAST);
        drawing.polygon(&[(x, frame.top - 2.0), (x - 5.5, frame.top + 10.0), (x + 5.5, frame.top + 10.0)], INK);
        drawing.dot((x, y), 4.5, INK);
        let (font, aside) =
            if self.place(foot).0 > 0.6 { (Font::new(12.0, INK).right(), -12.0) } else { (Font::new(12.0, INK), 12.0) };
        drawing.text((x + aside, y - 30.0), &format!("mean {}", foot.value.1), font);
        drawing.text((x + aside, y - 14.0), &format!("temperature {}", foot.temperature.1), font);
        drawing
    }

    fn write(&self, terminal: Terminal) -> String {
        // Narrow enough that a sloping wall is a line of slashes, and not a few far apart.
        let [start, end] = [(0.0, 0.0), (-1.0, 1.0)].map(|(value, temperature)| self.shares(value, temperature));
        let columns = ((2.0 * TEXT_ROWS as f64 * (end.1 - start.1) / (end.0 - start.0)) as usize).clamp(20, 60);
        let [values, temperatures] =
            self.axes(|label| (2 * label.len()) as f64 / columns as f64, 1.0 / TEXT_ROWS as f64);
        let (column, row) =
            (|across: f64| (across * columns as f64) as usize, |up: f64| (up * TEXT_ROWS as f64).round() as usize);
        let mut cells = vec![vec![" ".to_owned(); columns]; TEXT_ROWS];
        for (wall, pen) in self.0.iter().zip(WALLS) {
            for piece in wall.windows(2) {
                let ((from, low), (to, high)) = (self.place(&piece[0]), self.place(&piece[1]));
                let glyph = ["/", "|", "\\"][(from.total_cmp(&to) as isize + 1) as usize];
                for (line, cells) in cells.iter_mut().enumerate().take(row(high)).skip(row(low)) {
                    let along = (line - row(low)) as f64 / (row(high) - row(low)) as f64;
                    cells[column(from + (to - from) * along)] = terminal.ink(pen.colour, glyph);
                }
            }
        }
        let (across, up) = self.place(self.foot());
        cells[row(up)..].iter_mut().for_each(|cells| cells[column(across)] = "^".into());
        let gutter = temperatures.ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
        let mut text = format!("{}\n", temperatures.name);
        for (line, cells) in cells.iter().enumerate().rev() {
            let label = temperatures.ticks.iter().find(|(up, _)| row(*up) == line).map_or("", |(_, label)| label);
            text += &format!("{label:>gutter$} |{}\n", cells.concat().trim_end());
        }
        let labels = ruler(values.ticks.into_iter().map(|(across, label)| (column(across), label)));
        text + &format!("{:gutter$} +{}\n{:gutter$}  {labels}  {}\n", "", "-".repeat(columns), "", values.name)
    }

    fn legend(&self) -> Vec<Key> {
        let keys = [(WALLS[0], "/", "Left starts"), (WALLS[1], "\\", "Right starts"), (MAST, "^", "mast")];
        keys.into_iter().map(|(pen, glyph, text)| Key::new(Mark::Line(pen), glyph, text)).collect()
    }
}
