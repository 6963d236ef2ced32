//! A block of coloured cells: a heat map of two parameters, or a sequence folded into rows.

mod text;

use grundy_core::text::grouped;
use grundy_core::{Budget, Outcome, Result};

use crate::Figure;
use crate::axes::{self, NAME_FONT, TICK_FONT};
use crate::legend::{Key, Mark};
use crate::palette::{Colour, FAINT, OUTCOMES, PAPER, Ramp, VERMILION, outcome_colour};
use crate::svg::{Drawing, Font, Pen};
use crate::terminal::Terminal;

/// The most pixels across and down.
const ROOM: [usize; 2] = [880, 720];

/// The least and the greatest side of a cell.
const SMALLEST: usize = 2;
const LARGEST: usize = 34;

/// No more cells than this can have room for labels.
const MOST_LABELS: usize = 4000;
const LONGEST_LABEL: usize = 13;

/// What one input is worth.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// Who wins.
    pub outcome: Outcome,
    /// The Grundy value or score.
    pub number: Option<i128>,
}

impl Cell {
    /// The number, if it decides the cell's shade. Losses and draws keep the colour of their outcome.
    pub fn shade(self) -> Option<i128> {
        self.number.filter(|_| self.outcome == Outcome::Next)
    }
}

/// The inputs along one side of a grid.
#[derive(Clone, Debug)]
pub struct Scale {
    /// The parameter's name.
    pub name: String,
    /// The first input.
    pub first: i64,
    /// How much each row or column adds.
    pub step: usize,
    /// How many rows or columns there are; at least 1.
    pub count: usize,
}

impl Scale {
    fn label(&self, at: usize) -> String {
        grouped(i128::from(self.first) + at as i128 * self.step as i128)
    }

    fn widest(&self) -> String {
        [0, self.count - 1].map(|at| self.label(at)).into_iter().max_by_key(String::len).unwrap_or_default()
    }

    /// The rows or columns to label, at least `gap` apart.
    fn ticks(&self, gap: f64) -> impl Iterator<Item = usize> + use<> {
        let every = axes::round_step(gap);
        let skipped = if self.step == 1 { (-i128::from(self.first)).rem_euclid(every) } else { 0 };
        (if skipped < self.count as i128 { skipped as usize } else { 0 }..self.count).step_by(every as usize)
    }
}

/// A rectangle of neighbouring cells that is drawn as one.
#[derive(Clone, Copy, Default)]
struct Block {
    /// How many cells have each of [`OUTCOMES`], not counting those in `shaded`.
    plain: [u64; 5],
    shaded: u64,
    sum: f64,
}

/// How a block shows.
#[derive(Clone, Copy)]
enum Look {
    /// It holds a loss, and this share of its cells are losses.
    Losing(f64),
    Outcome(Outcome),
    Mean(f64),
}

impl Block {
    fn add(&mut self, cell: Cell) {
        match cell.shade() {
            Some(number) => (self.shaded, self.sum) = (self.shaded + 1, self.sum + number as f64),
            None => {
                OUTCOMES.iter().zip(&mut self.plain).for_each(|(&its, count)| *count += u64::from(its == cell.outcome))
            }
        }
    }

    fn merge(&mut self, other: &Self) {
        self.plain.iter_mut().zip(other.plain).for_each(|(count, more)| *count += more);
        (self.shaded, self.sum) = (self.shaded + other.shaded, self.sum + other.sum);
    }

    fn look(&self) -> Option<Look> {
        let (count, commonest) = self.plain.into_iter().zip(OUTCOMES).max()?;
        match self.plain[0] {
            0 if count > self.shaded => Some(Look::Outcome(commonest)),
            0 => (self.shaded > 0).then(|| Look::Mean(self.sum / self.shaded as f64)),
            losses => Some(Look::Losing(losses as f64 / (self.plain.iter().sum::<u64>() + self.shaded) as f64)),
        }
    }
}

/// Cells in rows and columns. A grid too large to draw is cut into blocks, and none that holds a loss is hidden.
pub struct Grid {
    /// Across, then down; so too in the other pairs.
    scales: [Scale; 2],
    quantity: String,
    /// The cells in a block.
    grain: [usize; 2],
    /// How many blocks there are.
    size: [usize; 2],
    blocks: Vec<Block>,
    /// Empty unless there is room for them.
    labels: Vec<String>,
    ramp: Option<Ramp>,
}

impl Grid {
    /// Gathers the cells, numbered row by row, in linear time. `quantity` says what their numbers are.
    pub fn new(
        [rows, columns]: [Scale; 2],
        quantity: &str,
        cell: impl Fn(usize) -> Option<Cell>,
        label: impl Fn(usize) -> String,
        budget: &Budget,
    ) -> Result<Self> {
        let scales = [columns, rows].map(|scale| Scale { name: crate::printable(&scale.name), ..scale });
        let counts = [scales[0].count, scales[1].count];
        let mut grain = [0, 1].map(|axis| counts[axis].div_ceil(ROOM[axis] / SMALLEST));
        if scales[1].step == 1 && counts[0] == counts[1] {
            grain[0] = grain[1];
        }
        let size = [0, 1].map(|axis| counts[axis].div_ceil(grain[axis]));
        let (mut blocks, mut ramp) = (vec![Block::default(); size[0] * size[1]], None);
        for row in 0..counts[1] {
            let blocks = &mut blocks[row / grain[1] * size[0]..];
            for column in 0..counts[0] {
                budget.check()?;
                let Some(cell) = cell(row * counts[0] + column) else { continue };
                ramp = cell.shade().map(|number| Ramp::including(ramp, number)).or(ramp);
                blocks[column / grain[0]].add(cell);
            }
        }
        let labelled = if grain == [1, 1] && blocks.len() <= MOST_LABELS { blocks.len() } else { 0 };
        let labels = (0..labelled).map(|at| clipped(&label(at))).collect();
        Ok(Self { scales, quantity: quantity.into(), grain, size, blocks, labels, ramp })
    }

    /// The colour of each block. Blocks with a smaller share of losses than the densest are paler.
    fn colours(&self, blocks: &[Block]) -> Vec<Option<Colour>> {
        let looks = blocks.iter().map(Block::look);
        let shares = looks.clone().map(|look| if let Some(Look::Losing(share)) = look { share } else { 0.0 });
        let densest = shares.fold(0.0, f64::max);
        let colour = |look| match look {
            Look::Losing(share) => Some(PAPER.towards(VERMILION, 0.45 + 0.55 * (share / densest * 12.0).ceil() / 12.0)),
            Look::Outcome(outcome) => Some(outcome_colour(outcome)),
            Look::Mean(number) => self.ramp.map(|ramp| ramp.colour(number)),
        };
        looks.map(|look| colour(look?)).collect()
    }

    /// The width and height of a block, and the size of the labels if they fit.
    fn pitch(&self) -> ([f64; 2], Option<f64>) {
        let most = [0, 1].map(|axis| (ROOM[axis] / self.size[axis]) as f64);
        let side = most[0].min(most[1]).min(LARGEST as f64);
        let ems = self.labels.iter().map(|label| Font::new(1.0, PAPER).width(label)).fold(0.0, f64::max);
        let font = (0.56 * side).min((most[0] - 5.0) / ems).min(13.0).floor();
        if font >= 8.0 && !self.labels.is_empty() {
            return ([(ems * font + 8.0).ceil().clamp(side, most[0]), side], Some(font));
        }
        // A thin grid is stretched, so that its few rows or columns can be told apart.
        let is_thin = |axis: usize| self.size[axis] as f64 * side < 240.0;
        ([0, 1].map(|axis| if is_thin(axis) { (400 / self.size[axis]).min(LARGEST) as f64 } else { side }), None)
    }

    fn draw_scales(&self, drawing: &mut Drawing, (left, top): (f64, f64), pitch: [f64; 2]) {
        let [columns, rows] = &self.scales;
        let per_cell = [0, 1].map(|axis| pitch[axis] / self.grain[axis] as f64);
        for at in columns.ticks((1.2 * TICK_FONT.width(&columns.widest()) + 8.0) / per_cell[0]) {
            let x = left + (at as f64 + 0.5) * per_cell[0];
            drawing.text((x, top - 13.0), &columns.label(at), TICK_FONT.centred());
            drawing.line(&[(x, top - 5.0), (x, top - 2.0)], Pen::new(FAINT, 1.0));
        }
        for at in rows.ticks(if per_cell[1] >= 16.0 { 1.0 } else { 30.0 / per_cell[1] }) {
            let y = top + (at as f64 + 0.5) * per_cell[1];
            drawing.text((left - 9.0, y), &rows.label(at), TICK_FONT.right());
            drawing.line(&[(left - 5.0, y), (left - 2.0, y)], Pen::new(FAINT, 1.0));
        }
        drawing.text((left, 8.0), &format!("{} →", columns.name), NAME_FONT);
        drawing.text((left - 14.0, top - 13.0), &format!("{} ↓", rows.name), NAME_FONT.right());
    }
}

/// A label, cut short so that one long value doesn't crowd out the rest.
fn clipped(label: &str) -> String {
    let label = crate::printable(label);
    if label.chars().count() <= LONGEST_LABEL {
        label
    } else {
        label.chars().take(LONGEST_LABEL - 1).chain(['…']).collect()
    }
}

impl Figure for Grid {
    fn draw(&self) -> Drawing {
        let ((pitch, font), rows) = (self.pitch(), &self.scales[1]);
        let left = (TICK_FONT.width(&rows.widest()).max(NAME_FONT.width(&rows.name) + 18.0) + 12.0).ceil();
        let (top, [width, height]) = (42.0, [0, 1].map(|axis| pitch[axis] * self.size[axis] as f64));
        let mut drawing = Drawing::new(left + width + 8.0, top + height);
        self.draw_scales(&mut drawing, (left, top), pitch);
        let colours = self.colours(&self.blocks);
        drawing.cells((left, top), (pitch[0], pitch[1]), self.size[0], &colours);
        if pitch[0].min(pitch[1]) >= 8.0 {
            let across = (0..=self.size[1]).map(|at| format!("M{left} {}h{width}", top + at as f64 * pitch[1]));
            let down = (0..=self.size[0]).map(|at| format!("M{} {top}v{height}", left + at as f64 * pitch[0]));
            drawing.path(&across.chain(down).collect::<String>(), Pen::new(PAPER, 1.0));
        }
        for (at, (label, colour)) in self.labels.iter().zip(colours).enumerate() {
            let (Some(size), Some(colour)) = (font, colour) else { continue };
            let [x, y] = [at % self.size[0], at / self.size[0]].map(|steps| steps as f64 + 0.5);
            drawing.text((left + x * pitch[0], top + y * pitch[1]), label, Font::new(size, colour.ink()).centred());
        }
        drawing
    }

    fn write(&self, terminal: Terminal) -> String {
        self.text(terminal)
    }

    fn legend(&self) -> Vec<Key> {
        let is_binned = self.grain != [1, 1];
        let present = OUTCOMES.into_iter().enumerate().filter(|&(at, _)| self.blocks.iter().any(|b| b.plain[at] > 0));
        let outcomes = present.map(|(_, outcome)| match outcome {
            Outcome::Previous if is_binned => {
                let [columns, rows] = self.grain.map(grouped);
                let text = format!("the mover loses somewhere in a block of {rows} × {columns} (darker: more often)");
                Key::new(Mark::Square(VERMILION), text::glyph(outcome), text)
            }
            _ => Key::new(Mark::Square(outcome_colour(outcome)), text::glyph(outcome), crate::outcome_words(outcome)),
        });
        let ramp = self.ramp.map(|ramp| {
            let (low, high, mean) = (grouped(ramp.low), grouped(ramp.high), if is_binned { "mean " } else { "" });
            let range = if low == high { low } else { format!("{low} to {high}") };
            Key::new(Mark::Ramp(ramp), text::SHADES, format!("{mean}{} {range}", self.quantity))
        });
        outcomes.chain(ramp).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_loss_shows_in_its_block() {
        let scale = |name: &str| Scale { name: name.into(), first: 0, step: 1, count: 1000 };
        let cell = |at| Some(Cell { outcome: Outcome::for_mover(at != 500_700), number: Some(1) });
        let grid = Grid::new([scale("a"), scale("b")], "value", cell, |_| String::new(), &Budget::default()).unwrap();
        let colours = grid.colours(&grid.blocks);
        let losing: Vec<usize> = (0..colours.len()).filter(|&at| colours[at] == Some(VERMILION)).collect();
        assert_eq!(losing, [500 / grid.grain[1] * grid.size[0] + 700 / grid.grain[0]]);
        assert_eq!(grid.text(Terminal { columns: 80, colour: false }).matches('#').count(), 2);
    }
}
