//! A game and its commands. Each gives its report's JSON keys, with positions as Python values.

use std::path::PathBuf;

use grundy::{CountRequest, Destination, Literal, Method, Side};
use grundy::{GenusRequest, GuessRequest, PeriodRequest, PlotRequest, SolveRequest, TableRequest};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Position, exception, literals, report};
use crate::work::Limits;
use crate::{callbacks, picture, table};

type Report<'py> = PyResult<Bound<'py, PyDict>>;

/// The lower and the upper bounds of a range of inputs.
type Bounds = (Vec<i64>, Vec<i64>);

#[pyclass(frozen, module = "grundy._native")]
pub struct Game(pub grundy::Game);

pub fn method(word: &str) -> PyResult<Method> {
    match word {
        "auto" => Ok(Method::Auto),
        "search" => Ok(Method::Search),
        "pattern" => Ok(Method::Pattern),
        _ => Err(PyValueError::new_err("method must be 'auto', 'search' or 'pattern'")),
    }
}

fn positions(literals: &[Literal]) -> Vec<Position> {
    literals.iter().cloned().map(Position).collect()
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn load(name: &str) -> PyResult<Self> {
        grundy::Game::load(name).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn named(name: &str) -> PyResult<Self> {
        grundy::Game::named(name).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn from_file(path: PathBuf) -> PyResult<Self> {
        grundy::Game::from_file(path).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn from_text(name: &str, text: &str) -> PyResult<Self> {
        grundy::Game::from_text(name, text).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn from_callbacks(name: &str, adapter: Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(grundy::Game::from_opener(name, callbacks::opener(adapter)?)))
    }

    fn configured(&self, settings: Vec<(String, Position)>, misere: bool, first: Option<&str>) -> PyResult<Self> {
        settings.iter().try_for_each(|(name, _)| self.0.check_parameter(name)).map_err(exception)?;
        let game = settings.into_iter().fold(self.0.clone(), |game, (name, value)| game.set(&name, value.0));
        let game = if misere { game.misere() } else { game };
        match first {
            None => Ok(Self(game)),
            Some("left") => Ok(Self(game.first(Side::Left))),
            Some("right") => Ok(Self(game.first(Side::Right))),
            Some(_) => Err(PyValueError::new_err("first must be 'left' or 'right'")),
        }
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The user's own rule file, if the game came from one.
    #[getter]
    fn text(&self) -> Option<&str> {
        self.0.own_text()
    }

    fn check_opens(&self, py: Python<'_>) -> PyResult<()> {
        Limits::default().run(py, |budget| self.0.check_opens(budget))
    }

    /// Reads an input as the command line does.
    fn input(&self, text: &str) -> PyResult<Position> {
        self.0.input(text).map(Position).map_err(exception)
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        inputs: Vec<Position>,
        how: &str,
        wants: (bool, bool, bool),
        limits: &Limits,
    ) -> Report<'py> {
        let mut request = SolveRequest::new(literals(inputs));
        request.method = method(how)?;
        (request.all_moves, request.explain, request.outcome_only) = wants;
        let solution = limits.run(py, |budget| self.0.solve(&request, budget))?;
        let fields = report(py, &solution)?;
        fields.set_item("parts", positions(&solution.parts))?;
        for (entry, found) in fields.as_any().get_item("winning_moves")?.try_iter()?.zip(&solution.winning_moves) {
            if let Destination::Parts(parts) = &found.to {
                entry?.set_item("to", positions(parts))?;
            }
        }
        Ok(fields)
    }

    fn table<'py>(
        &self,
        py: Python<'py>,
        bounds: Bounds,
        only: (bool, bool),
        how: &str,
        limits: &Limits,
    ) -> Report<'py> {
        let mut request = TableRequest::new([]);
        ((request.from, request.to), (request.outcome_only, request.losing_only)) = (bounds, only);
        request.method = method(how)?;
        table::columns(py, &limits.run(py, |budget| self.0.table(&request, budget))?)
    }

    fn guess<'py>(&self, py: Python<'py>, features: Vec<String>, limits: &Limits) -> Report<'py> {
        let mut request = GuessRequest::default();
        request.features = features;
        report(py, &limits.run(py, |budget| self.0.guess(&request, budget))?)
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        bounds: Bounds,
        what: (u64, bool, bool, Option<u64>, Option<String>),
        how: &str,
        limits: &Limits,
    ) -> Report<'py> {
        let mut request = CountRequest::new([]);
        ((request.from, request.to), request.method) = (bounds, method(how)?);
        (request.heaps, request.unordered, request.subsets, request.modulus, request.sum) = what;
        report(py, &limits.run(py, |budget| self.0.count(&request, budget))?)
    }

    fn period<'py>(&self, py: Python<'py>, to: Option<u64>, file: Option<PathBuf>, limits: &Limits) -> Report<'py> {
        let mut request = PeriodRequest::default();
        (request.to, request.checkpoint) = (to, file);
        report(py, &limits.run(py, |budget| self.0.period(&request, budget))?)
    }

    fn prove<'py>(&self, py: Python<'py>, claim: Option<String>, certificate: bool, limits: &Limits) -> Report<'py> {
        let mut request = grundy::ProveRequest::default();
        (request.claim, request.certificate) = (claim, certificate);
        report(py, &limits.run(py, |budget| self.0.prove(&request, budget))?)
    }

    fn genus<'py>(&self, py: Python<'py>, to: u64, limits: &Limits) -> Report<'py> {
        report(py, &limits.run(py, |budget| self.0.genus(&GenusRequest::new(to), budget))?)
    }

    /// A limit that cuts the quotient short becomes a warning.
    fn quotient<'py>(&self, py: Python<'py>, to: Option<u64>, limits: &Limits) -> Report<'py> {
        let request = to.map(grundy::QuotientRequest::to).unwrap_or_default();
        let quotient = limits.run(py, |budget| self.0.quotient(&request, budget))?;
        let fields = report(py, &quotient)?;
        fields.set_item("warnings", Vec::from_iter(quotient.limit.as_ref().map(grundy::Error::message)))?;
        Ok(fields)
    }

    fn plot(
        &self,
        py: Python<'_>,
        inputs: Vec<Position>,
        bounds: Bounds,
        how: (Option<String>, Option<usize>, bool, String),
        limits: &Limits,
    ) -> PyResult<picture::Formats> {
        let (kind, columns, outcome_only, way) = how;
        let mut request = PlotRequest::position(literals(inputs));
        ((request.from, request.to), request.columns, request.outcome_only) = (bounds, columns, outcome_only);
        request.method = method(&way)?;
        request.kind = kind.as_deref().map(picture::kind).transpose()?;
        limits.run(py, |budget| self.0.plot(&request, budget).map(picture::formats))
    }
}
