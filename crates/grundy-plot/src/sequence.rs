//! A sequence as points, binned so that its length doesn't matter to the drawing.

use grundy_core::text::grouped;
use grundy_core::{Budget, Result};

use crate::Figure;
use crate::axes::{self, Axis, Frame, TICK_FONT};
use crate::legend::{Key, Mark};
use crate::palette::{BLUE, Colour, INK, PALE_SKY, PAPER, Ramp, VERMILION, WASH};
use crate::svg::{Drawing, Pen};
use crate::terminal::{Terminal, ruler};

const WIDTH: usize = 880;
const HEIGHT: usize = 340;

/// The side of a bin, in pixels.
const BIN: usize = 2;

/// Up to this many terms are drawn one by one.
const MOST_POINTS: usize = 3000;

const TEXT_ROWS: usize = 20;

/// How a term is marked. Where several share a bin, the last of these shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Nothing special.
    #[default]
    Common,
    /// Its value is a rare one.
    Rare,
    /// The mover loses.
    Losing,
}

impl Role {
    fn style(self) -> (Colour, &'static str) {
        match self {
            Self::Common => (BLUE, "•"),
            Self::Rare => (INK, "*"),
            Self::Losing => (VERMILION, "o"),
        }
    }
}

/// Where a sequence begins to repeat, and after how long.
#[derive(Clone, Debug)]
pub struct Period {
    /// How many terms come before.
    pub preperiod: usize,
    /// At least 1.
    pub length: usize,
    /// The period and its evidence, for the legend.
    pub words: String,
}

#[derive(Clone, Copy, Default)]
struct Bin {
    terms: u64,
    role: Role,
}

/// Numbers against their inputs.
pub struct Sequence {
    /// The names of the input and of the number.
    names: [String; 2],
    first: i128,
    terms: usize,
    range: Ramp,
    columns: usize,
    rows: usize,
    /// Row by row, from the lowest values.
    bins: Vec<Bin>,
    roles: [bool; 3],
    /// The period to mark.
    pub period: Option<Period>,
    /// What makes a value rare, for the legend.
    pub rarity: String,
}

impl Sequence {
    /// Bins `term(0)` to `term(terms - 1)`, the terms of the inputs from `first`, in O(terms) time.
    pub fn new(
        names: [&str; 2],
        (first, terms): (i64, usize),
        term: impl Fn(usize) -> Option<(i128, Role)>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut range = None;
        for at in 0..terms {
            budget.check()?;
            range = term(at).map(|(number, _)| Ramp::including(range, number)).or(range);
        }
        let range = range.unwrap_or(Ramp { low: 0, high: 0 });
        let (columns, most_rows) =
            if terms <= MOST_POINTS { (terms.max(1), HEIGHT) } else { (WIDTH / BIN, HEIGHT / BIN) };
        let rows = range.high.abs_diff(range.low).min(most_rows as u128 - 1) as usize + 1;
        let (mut bins, mut roles) = (vec![Bin::default(); columns * rows], [false; 3]);
        let (across, up) = (columns as f64 / terms as f64, rows as f64 / span(range));
        for at in 0..terms {
            budget.check()?;
            let Some((number, role)) = term(at) else { continue };
            let row = (((number.abs_diff(range.low) as f64 + 0.5) * up) as usize).min(rows - 1);
            let bin = &mut bins[row * columns + (((at as f64 + 0.5) * across) as usize).min(columns - 1)];
            *bin = Bin { terms: bin.terms + 1, role: bin.role.max(role) };
            roles[role as usize] = true;
        }
        let (names, first) = (names.map(crate::printable), first.into());
        Ok(Self { names, first, terms, range, columns, rows, bins, roles, period: None, rarity: String::new() })
    }

    /// Each bin that holds a term, with the shares of the width and of the height at which its middle lies.
    fn filled(&self) -> impl Iterator<Item = (f64, f64, Bin)> {
        let share = |at: usize, of: usize| (at as f64 + 0.5) / of as f64;
        let filled = self.bins.iter().enumerate().filter(|(_, bin)| bin.terms > 0);
        filled.map(move |(at, &bin)| (share(at % self.columns, self.columns), share(at / self.columns, self.rows), bin))
    }

    /// Round inputs, as far apart as their labels need when `width` of them are written in `measure`.
    fn inputs(&self, width: f64, measure: impl Fn(&str) -> f64) -> Axis<'_> {
        let last = self.first + self.terms.max(1) as i128 - 1;
        let widest = measure(&grouped(self.first)).max(measure(&grouped(last)));
        let share = |tick: i128| ((tick - self.first) as f64 + 0.5) / self.terms.max(1) as f64;
        let ticks = axes::ticks(self.first, last, (width / (1.6 * widest)).min(12.0));
        Axis { name: &self.names[0], ticks: ticks.into_iter().map(|tick| (share(tick), grouped(tick))).collect() }
    }

    fn numbers(&self, count: f64) -> Axis<'_> {
        let share = |tick: i128| (tick.abs_diff(self.range.low) as f64 + 0.5) / span(self.range);
        let ticks = axes::ticks(self.range.low, self.range.high, count);
        Axis { name: &self.names[1], ticks: ticks.into_iter().map(|tick| (share(tick), grouped(tick))).collect() }
    }

    /// The shares of the width at which the first period begins and ends.
    fn first_period(&self) -> Option<(f64, f64)> {
        let Period { preperiod, length, .. } = self.period.as_ref().filter(|period| period.preperiod < self.terms)?;
        let share = |at: usize| at as f64 / self.terms as f64;
        Some((share(*preperiod), share(preperiod + length)))
    }

    /// Shades every other period, or all of them as one if they are too narrow to see.
    fn shade_periods(&self, drawing: &mut Drawing, frame: &Frame) {
        let Some((start, end)) = self.first_period() else { return };
        let step = if (end - start) * frame.width < 5.0 { 1.0 } else { end - start };
        let starts = (0..).map(|count| start + 2.0 * step * f64::from(count));
        for from in starts.take_while(|&from| from < 1.0) {
            drawing.rect(frame.at(from, 1.0), (step.min(1.0 - from) * frame.width, frame.height), 0.0, WASH);
        }
        drawing.line(&[frame.at(start, 0.0), frame.at(start, 1.0)], Pen::new(INK, 1.0).dashed());
        let ((left, y), (right, _)) = (frame.at(start, 1.0), frame.at(end.min(1.0), 1.0));
        drawing.line(&[(left, y - 3.0), (left, y - 8.0), (right, y - 8.0), (right, y - 3.0)], Pen::new(INK, 1.5));
    }

    /// Shades each bin by how many terms it holds.
    fn draw_density(&self, drawing: &mut Drawing, frame: &Frame) {
        let most = self.bins.iter().map(|bin| bin.terms).max().unwrap_or(0).max(2) as f64;
        let shade = |bin: &Bin| {
            let depth = ((bin.terms as f64).ln() / most.ln() * 8.0).round() / 8.0;
            (bin.terms > 0).then(|| PALE_SKY.towards(BLUE, 0.3 + 0.7 * depth))
        };
        let (pitch, side) = (frame.height / self.rows as f64, BIN as f64);
        let thickness = if pitch < 2.0 * side { pitch } else { (0.6 * pitch).min(5.0).round() };
        for (row, bins) in self.bins.chunks(self.columns).enumerate() {
            let (x, y) = frame.at(0.0, (row as f64 + 0.5) / self.rows as f64);
            let shades: Vec<_> = bins.iter().map(shade).collect();
            drawing.cells((x, y - thickness / 2.0), (side, thickness), self.columns, &shades);
        }
    }
}

/// How many integers a range holds.
fn span(range: Ramp) -> f64 {
    range.high.abs_diff(range.low) as f64 + 1.0
}

impl Figure for Sequence {
    fn draw(&self) -> Drawing {
        let numbers = self.numbers(9.0);
        let height = (span(self.range) * 36.0).clamp(120.0, HEIGHT as f64);
        let (frame, mut drawing) = Frame::new((WIDTH as f64, height), &numbers);
        self.shade_periods(&mut drawing, &frame);
        frame.draw(&mut drawing, &self.inputs(frame.width, |label| TICK_FONT.width(label)), &numbers);
        let is_binned = self.terms > MOST_POINTS;
        if is_binned {
            self.draw_density(&mut drawing, &frame);
        }
        let radius = (38.0 / (self.terms as f64).sqrt()).clamp(1.5, 4.5);
        for role in [Role::Common, Role::Rare, Role::Losing].into_iter().skip(is_binned.into()) {
            for (across, up, _) in self.filled().filter(|(.., bin)| bin.role == role) {
                let (place, (colour, _)) = (frame.at(across, up), role.style());
                match role {
                    Role::Common => drawing.dot(place, radius, BLUE.towards(PAPER, 0.15)),
                    Role::Rare => drawing.diamond(place, 1.5 * radius, colour),
                    Role::Losing => drawing.dot(place, radius + 0.7, colour),
                }
            }
        }
        drawing
    }

    fn write(&self, terminal: Terminal) -> String {
        let rows = self.rows.min(TEXT_ROWS);
        let numbers = self.numbers(if self.rows > TEXT_ROWS { 6.0 } else { TEXT_ROWS as f64 });
        let gutter = numbers.ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
        let room = terminal.room(gutter);
        let columns = if self.columns <= room { self.columns * (room / self.columns).min(3) } else { room };
        let cell = |share: f64, of: usize| ((share * of as f64) as usize).min(of - 1);
        let mut cells = vec![vec![None; columns]; rows];
        for (across, up, bin) in self.filled() {
            let shown = &mut cells[cell(up, rows)][cell(across, columns)];
            *shown = Some(bin.role).max(*shown);
        }
        let mut text = format!("{}\n", numbers.name);
        for (row, cells) in cells.iter().enumerate().rev() {
            let label = numbers.ticks.iter().find(|(up, _)| cell(*up, rows) == row).map_or("", |(_, label)| label);
            let paint =
                |role: &Option<Role>| role.map(Role::style).map_or(" ".into(), |(ink, to)| terminal.ink(ink, to));
            text += format!("{label:>gutter$} |{}", cells.iter().map(paint).collect::<String>()).trim_end();
            text.push('\n');
        }
        let mut base = vec!['-'; columns];
        if let Some((start, end)) = self.first_period() {
            let half = 0.5 / self.terms as f64;
            base[cell(start + half, columns)..=cell((end - half).max(start + half), columns)].fill('=');
        }
        let inputs = self.inputs(columns as f64, |label| label.len() as f64 + 2.0);
        let labels = ruler(inputs.ticks.into_iter().map(|(across, label)| (cell(across, columns), label)));
        text + &format!("{:gutter$} +{}\n{:gutter$}  {labels}  {}\n", "", String::from_iter(base), "", inputs.name)
    }

    fn legend(&self) -> Vec<Key> {
        let binned = format!("{} terms in bins", grouped(self.terms));
        let marks = [
            (Role::Common, Mark::Dot(BLUE), if self.terms > MOST_POINTS { &binned } else { &self.names[1] }),
            (Role::Losing, Mark::Dot(VERMILION), &"the mover loses".to_owned()),
            (Role::Rare, Mark::Diamond(INK), &self.rarity),
        ];
        let shown = marks.into_iter().filter(|(role, ..)| self.roles[*role as usize]);
        let period = self.period.iter().map(|period| Key::new(Mark::Line(Pen::new(INK, 1.5)), "=", &period.words));
        shown.map(|(role, mark, text)| Key::new(mark, role.style().1, text)).chain(period).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binning_loses_no_term_and_no_lone_mark() {
        let term = |at: usize| Some((at as i128 % 1000, if at == 77_777 { Role::Rare } else { Role::Common }));
        let sequence = Sequence::new(["n", "value"], (0, 100_000), term, &Budget::default()).unwrap();
        assert_eq!(sequence.filled().map(|(.., bin)| bin.terms).sum::<u64>(), 100_000);
        let rare: Vec<_> = sequence.filled().filter(|(.., bin)| bin.role == Role::Rare).collect();
        let [(across, up, _)] = rare[..] else { panic!("one bin should be rare") };
        assert!((across - 0.777_77).abs() < 0.003 && (up - 0.777).abs() < 0.006);
    }
}
