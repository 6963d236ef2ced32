//! `table`: the worth of every input in a range.

mod export;
mod text;

use std::ops::RangeInclusive;

use grundy_core::{Inputs, Want};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::engine::{Engine, Rows};
use crate::palette::Palette;
use crate::{Budget, Error, ErrorKind, Evidence, Game, Literal, Method, Outcome, Result, Worth};

/// What [`Game::table`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableRequest {
    /// The lower bounds, laid out as `to` is; 0 by default.
    pub from: Vec<i64>,
    /// The inclusive upper bounds: one for each integer parameter, and two for each tuple (its items,
    /// then its length). The last bound on values is repeated as needed. With `examples`, the size.
    pub to: Vec<i64>,
    /// Give only who wins, which is often far cheaper than a value.
    pub outcome_only: bool,
    /// Keep only the inputs that the mover loses.
    pub losing_only: bool,
    /// How the values may be reached.
    pub method: Method,
}

impl TableRequest {
    /// Asks for every input from 0 to the bounds `to`.
    pub fn new(to: impl IntoIterator<Item = i64>) -> Self {
        let to = to.into_iter().collect();
        Self { from: Vec::new(), to, outcome_only: false, losing_only: false, method: Method::Auto }
    }
}

/// The worth of every valid input in a range. It prints as a table, and serialises as the JSON of `grundy table`.
#[derive(Clone, Debug)]
pub struct Table {
    parameters: Vec<String>,
    inputs: Layout,
    /// For each input, its worth's place in `palette`.
    cells: Vec<u32>,
    palette: Palette,
    evidence: Evidence,
    warnings: Vec<String>,
}

#[derive(Clone, Debug)]
enum Layout {
    /// Every point of a box of integers, in lexicographic order.
    Box(Vec<RangeInclusive<i64>>),
    List(Vec<Literal>),
}

impl Game {
    /// The worth of every valid input in a range.
    pub fn table(&self, request: &TableRequest, budget: &Budget) -> Result<Table> {
        let (table, stop) = self.table_so_far(request, budget)?;
        stop.map_or(Ok(table), Err)
    }

    /// The rows that were finished, and the limit that kept the others from being, if one did.
    pub(crate) fn table_so_far(&self, request: &TableRequest, budget: &Budget) -> Result<(Table, Option<Error>)> {
        let want = if request.outcome_only { Want::Outcome } else { Want::Value };
        let mut engine = Engine::open(self, request.method, budget)?;
        let inputs = engine.inputs(&request.from, &request.to)?;
        let mut table = Table::empty(&inputs, request.losing_only);
        let row_bytes = if matches!(table.inputs, Layout::Box(_)) || request.losing_only { 4 } else { 100 };
        let _room = budget.reserve(inputs.count().unwrap_or(0).saturating_mul(row_bytes))?;
        let is_kept = |worth: &Worth| !request.losing_only || worth.outcome() == Outcome::Previous;
        let visit = &mut |input, worth: Option<Worth>| table.push(input, worth.filter(is_kept));
        let mut rows = Rows::new(inputs, want, visit);
        let (evidence, stop) = match engine.values(&mut rows) {
            Ok(evidence) => (evidence, None),
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Cancelled | ErrorKind::Work) => {
                return Err(error);
            }
            Err(error) => (engine.salvage(&mut rows), Some(error)),
        };
        if stop.is_some() {
            table.end_here();
        }
        let mut warnings = engine.warnings();
        if matches!(evidence, Evidence::Conjectured { .. }) {
            warnings.push(format!("these values are {evidence}"));
        }
        Ok((Table { evidence, warnings, ..table }, stop))
    }
}

impl Table {
    fn empty(inputs: &Inputs, as_list: bool) -> Self {
        let parameters = inputs.parameters().iter().map(|parameter| parameter.name.clone()).collect();
        let ranges = inputs.ranges().filter(|ranges| !as_list && !ranges.is_empty());
        Self {
            parameters,
            inputs: ranges.map_or(Layout::List(Vec::new()), Layout::Box),
            cells: Vec::new(),
            palette: Palette::default(),
            evidence: Evidence::Searched,
            warnings: Vec::new(),
        }
    }

    fn push(&mut self, input: Literal, worth: Option<Worth>) -> Result<()> {
        match (&mut self.inputs, &worth) {
            (Layout::List(_), None) => return Ok(()),
            (Layout::List(inputs), Some(_)) => inputs.push(input),
            (Layout::Box(_), _) => {}
        }
        self.cells.push(self.palette.place(worth)?);
        Ok(())
    }

    /// Cuts a box that was not filled down to its whole rows, or to a list if it has none.
    fn end_here(&mut self) {
        let Layout::Box(ranges) = &mut self.inputs else { return };
        let row: usize = ranges[1..].iter().map(|range| range.clone().count()).product();
        match self.cells.len() / row {
            0 => {
                self.inputs = Layout::List(self.rows().map(|(input, _)| input).collect());
                self.cells.retain(|&place| self.palette.get(place).is_some());
            }
            rows => {
                ranges[0] = *ranges[0].start()..=ranges[0].start() + (rows as i64 - 1);
                self.cells.truncate(rows * row);
            }
        }
    }

    /// The names of the inputs' parameters.
    pub fn parameters(&self) -> &[String] {
        &self.parameters
    }

    /// The grounds for the values.
    pub fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    /// What the user should know about the table, such as partisan values that were too costly.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Each valid input with its worth, in order: the last parameter varies fastest.
    pub fn rows(&self) -> impl Iterator<Item = (Literal, &Worth)> {
        (0..self.cells.len()).filter_map(|at| self.worth(at).map(|worth| (self.input(at), worth)))
    }

    /// The worth of each valid input, in the order of [`Table::rows`].
    pub fn values(&self) -> impl Iterator<Item = &Worth> {
        (0..self.cells.len()).filter_map(|at| self.worth(at))
    }

    /// The range of each parameter, if the inputs are a box of integers.
    pub(crate) fn ranges(&self) -> Option<&[RangeInclusive<i64>]> {
        if let Layout::Box(ranges) = &self.inputs { Some(ranges) } else { None }
    }

    /// The worth of input number `at`, counting those of a box that aren't valid.
    pub(crate) fn worth(&self, at: usize) -> Option<&Worth> {
        self.palette.get(*self.cells.get(at)?)
    }

    /// How many inputs there are, counting those of a box that aren't valid.
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// Input number `at`, likewise.
    pub(crate) fn input(&self, at: usize) -> Literal {
        match &self.inputs {
            Layout::List(inputs) => inputs[at].clone(),
            Layout::Box(ranges) if ranges.len() == 1 => (ranges[0].start() + at as i64).into(),
            Layout::Box(ranges) => {
                let mut rest = at as i64;
                let mut coordinates = Vec::from_iter(ranges.iter().rev().map(|range| {
                    let length = range.end() - range.start() + 1;
                    let steps = rest % length;
                    rest /= length;
                    range.start() + steps
                }));
                coordinates.reverse();
                Literal::tuple(coordinates)
            }
        }
    }

    /// The JSON key of `solve` that the values stand for.
    pub fn target(&self) -> &'static str {
        self.palette.target()
    }
}

/// A sequence that is made as it is written.
struct Lazy<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut table = serializer.serialize_struct("Table", 6)?;
        table.serialize_field("parameters", &self.parameters)?;
        table.serialize_field("target", self.target())?;
        table.serialize_field("inputs", &Lazy(|| self.rows().map(|(input, _)| input)))?;
        table.serialize_field("values", &Lazy(|| self.values()))?;
        table.serialize_field("outcomes", &Lazy(|| self.values().map(Worth::outcome)))?;
        table.serialize_field("evidence", &self.evidence)?;
        table.end()
    }
}
