//! A sweep's games and its results file. The Python side hands the games to an executor.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use grundy::sweep::{self, Ask, Axis, Family, Format, Games, Row};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Position, exception, fields, literals};
use crate::game::Game;
use crate::work::{Limits, Stop};

#[pyclass(frozen, module = "grundy._native")]
pub struct Sweep(sweep::Sweep);

#[pymethods]
impl Sweep {
    /// `games` is a game, or a pattern of codes.
    #[new]
    fn new(
        games: &Bound<'_, PyAny>,
        axes: Vec<(String, Vec<Position>)>,
        ask: (String, Option<u64>, Vec<Position>),
        misere: bool,
        description: String,
    ) -> PyResult<Self> {
        let (ask, to, inputs) = ask;
        let ask = match (ask.as_str(), to, inputs.is_empty()) {
            ("period", to, true) => Ask::Period { to },
            ("guess", None, true) => Ask::Guess,
            ("solve", None, false) => Ask::Solve(literals(inputs)),
            _ => return Err(PyValueError::new_err("ask 'period' (with to=...), 'guess', or 'solve' with inputs=...")),
        };
        let games = match games.cast::<Game>() {
            Ok(game) => Games::One(game.get().0.clone()),
            Err(_) => Games::Codes(games.extract()?),
        };
        let axes = axes.into_iter().map(|(name, values)| Axis::new(&name, literals(values))).collect();
        let mut family = Family::new(games, axes).map_err(exception)?;
        family.description = description;
        Ok(Self(sweep::Sweep { family, ask, misere, first: None }))
    }

    /// Whether `name` stands for many codes, rather than for one game.
    #[staticmethod]
    fn is_pattern(name: &str) -> bool {
        Games::is_pattern(name)
    }

    /// The row of game number `index`, as JSON.
    fn row(&self, py: Python<'_>, index: usize, limits: &Limits, stop: Option<&Stop>) -> PyResult<String> {
        self.check(index)?;
        Ok(to_json(&limits.run_until(py, stop, |budget| self.0.row(index, budget))?))
    }

    fn failed_row(&self, index: usize, cause: &str) -> PyResult<String> {
        self.check(index)?;
        Ok(to_json(&self.0.failed_row(index, cause)))
    }
}

impl Sweep {
    fn check(&self, index: usize) -> PyResult<()> {
        if index < self.0.family.size() { Ok(()) } else { Err(PyIndexError::new_err("there is no such game")) }
    }
}

fn to_json(row: &Row) -> String {
    serde_json::to_string(row).expect("a row is a JSON object")
}

#[pyclass(frozen, module = "grundy._native")]
pub struct Results(Mutex<Option<sweep::Results>>);

#[pymethods]
impl Results {
    /// The results in a file, or in none; and the rows that they have already, each with its game's number.
    #[staticmethod]
    fn open<'py>(py: Python<'py>, sweep: &Sweep, path: Option<PathBuf>) -> PyResult<(Self, Vec<Numbered<'py>>)> {
        let (results, rows) = match path {
            Some(path) => sweep::Results::in_file(&sweep.0, Format::of(&path), &path).map_err(exception)?,
            None => (sweep::Results::on_stream(&sweep.0, Format::Jsonl, Box::new(std::io::sink()))?, Vec::new()),
        };
        let rows = rows.iter().map(|(index, row)| Ok((*index, fields(py, row)?))).collect::<PyResult<_>>()?;
        Ok((Self(Mutex::new(Some(results))), rows))
    }

    fn missing(&self) -> Vec<usize> {
        self.lock().as_ref().map(sweep::Results::missing).unwrap_or_default()
    }

    /// Writes a row, and gives it as a later run would read it.
    fn add<'py>(&self, py: Python<'py>, row: &str) -> PyResult<Bound<'py, PyDict>> {
        let row: Row = serde_json::from_str(row).map_err(|error| PyValueError::new_err(error.to_string()))?;
        let stored = self.lock().as_mut().ok_or_else(|| PyValueError::new_err("the results are closed"))?.add(row)?;
        fields(py, &stored)
    }

    /// Lets go of the file and its lock.
    fn close(&self) {
        *self.lock() = None;
    }
}

type Numbered<'py> = (usize, Bound<'py, PyDict>);

impl Results {
    fn lock(&self) -> MutexGuard<'_, Option<sweep::Results>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
