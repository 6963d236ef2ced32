//! The typed solvers of the twelve contest games.

use std::sync::{Mutex, PoisonError};

use grundy::games::{self, Answer};
use grundy::{Budget, Side};
use num_bigint::BigUint;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;

use crate::convert::{exception, fields};
use crate::work::Limits;

type Fields<'py> = PyResult<Bound<'py, PyDict>>;
type Edges = Vec<(usize, usize)>;

fn side(is_left: bool) -> Side {
    if is_left { Side::Left } else { Side::Right }
}

fn sides(are_left: Vec<bool>) -> Vec<Side> {
    are_left.into_iter().map(side).collect()
}

fn answer<'py, A: FromPyObjectOwned<'py> + Send, M: Serialize + Send>(
    arguments: &Bound<'py, PyAny>,
    limits: &Limits,
    solve: impl FnOnce(A, &Budget) -> grundy::Result<Answer<M>> + Send,
) -> Fields<'py> {
    let given: A = arguments.extract().map_err(Into::into)?;
    fields(arguments.py(), &limits.run(arguments.py(), |budget| solve(given, budget))?)
}

/// Solves a position of the game `name`, given as the arguments of its typed solver.
#[pyfunction]
pub fn solve_contest<'py>(name: &str, arguments: &Bound<'py, PyAny>, limits: &Limits) -> Fields<'py> {
    type Heaps = Vec<u64>;
    match name {
        "nim" => answer(arguments, limits, |heaps: Heaps, _| games::nim::solve(&heaps)),
        "misere-nim" => answer(arguments, limits, |heaps: Heaps, _| games::nim::solve_misere(&heaps)),
        "bash" => answer(arguments, limits, |(heaps, most): (Heaps, _), _| games::bash::solve(&heaps, most)),
        "stripes" => answer(arguments, limits, |(rows, lengths): (Heaps, Heaps), budget| {
            games::stripes::solve(&rows, &lengths, budget)
        }),
        "splitting" => answer(arguments, limits, |beans: Heaps, _| games::splitting::solve(&beans)),
        "northcott" => answer(arguments, limits, |(rows, width): (Vec<_>, _), _| games::northcott::solve(&rows, width)),
        "simple-nim" => answer(arguments, limits, |heaps: Heaps, _| games::simple_nim::solve(&heaps)),
        "clashmas" => answer(arguments, limits, |(owners, edges, mover): (_, Edges, _), _| {
            games::clashmas::solve(&sides(owners), &edges, side(mover))
        }),
        "range-take" => answer(arguments, limits, |(heaps, least, most): (Heaps, _, _), _| {
            games::range_take::solve(&heaps, least, most)
        }),
        "tree-pruning" => answer(arguments, limits, |edges: Edges, _| games::tree_pruning::solve(&edges)),
        "largest-heap" => answer(arguments, limits, |heaps: Heaps, _| games::largest_heap::solve(&heaps)),
        _ => Err(PyValueError::new_err("there is no such contest game")),
    }
}

#[pyfunction]
pub fn fibonacci_winning_moves(py: Python<'_>, k: usize, modulus: Option<u64>, limits: &Limits) -> PyResult<BigUint> {
    limits.run(py, |budget| games::tree_pruning::fibonacci_winning_moves(k, modulus, budget))
}

/// The name and the rule file of each built-in game.
#[pyfunction]
pub fn catalogue() -> Vec<(&'static str, &'static str)> {
    games::list().map(|listing| (listing.name, listing.rules)).collect()
}

#[pyclass(frozen, module = "grundy._native")]
pub struct FragileTree(games::fragile_tree::FragileTree);

#[pymethods]
impl FragileTree {
    #[new]
    fn new(py: Python<'_>, edges: Edges) -> PyResult<Self> {
        py.detach(|| games::fragile_tree::FragileTree::new(&edges)).map(Self).map_err(exception)
    }

    fn solve<'py>(&self, py: Python<'py>, root: usize, vertex: usize) -> Fields<'py> {
        fields(py, &self.0.solve(root, vertex).map_err(exception)?)
    }
}

#[pyclass(frozen, module = "grundy._native")]
pub struct ColouredDag(games::coloured_dag::ColouredDag);

#[pymethods]
impl ColouredDag {
    #[new]
    fn new(py: Python<'_>, owners: Vec<bool>, edges: Edges) -> PyResult<Self> {
        py.detach(|| games::coloured_dag::ColouredDag::new(&sides(owners), &edges)).map(Self).map_err(exception)
    }

    fn values(&self) -> Vec<i64> {
        self.0.values().to_vec()
    }

    fn solve<'py>(&self, py: Python<'py>, tokens: Vec<usize>, mover: bool) -> Fields<'py> {
        fields(py, &py.detach(|| self.0.solve(&tokens, side(mover))).map_err(exception)?)
    }

    fn winning_placements(&self, py: Python<'_>, modulus: Option<u64>, limits: &Limits) -> PyResult<BigUint> {
        limits.run(py, |budget| self.0.winning_placements(modulus, budget))
    }
}

#[pyclass(frozen, module = "grundy._native")]
pub struct RandomHeaps(Mutex<games::largest_heap::RandomHeaps>);

#[pymethods]
impl RandomHeaps {
    #[new]
    fn new(modulus: u32) -> PyResult<Self> {
        games::largest_heap::RandomHeaps::new(modulus).map(|heaps| Self(heaps.into())).map_err(exception)
    }

    fn insert(&self, size: u64) -> PyResult<()> {
        self.with(|heaps| heaps.insert(size)).map_err(exception)
    }

    fn chance(&self, low: u64, high: u64) -> u32 {
        self.with(|heaps| heaps.chance(low..=high))
    }

    fn exact_chance(&self, low: u64, high: u64) -> (BigUint, BigUint) {
        self.with(|heaps| heaps.exact_chance(low..=high))
    }
}

impl RandomHeaps {
    fn with<T>(&self, work: impl FnOnce(&mut games::largest_heap::RandomHeaps) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
