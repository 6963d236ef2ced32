//! The private module `grundy._native`. The package in `python/grundy` gives it its public face.

mod callbacks;
mod contest;
mod convert;
mod game;
mod picture;
mod problem;
#[cfg(feature = "program")]
mod program;
mod sweep;
mod table;
mod value;
mod work;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    #[cfg(feature = "program")]
    module.add_function(wrap_pyfunction!(program::main, module)?)?;
    module.add_function(wrap_pyfunction!(convert::graph_edges, module)?)?;
    module.add_function(wrap_pyfunction!(contest::catalogue, module)?)?;
    module.add_function(wrap_pyfunction!(contest::fibonacci_winning_moves, module)?)?;
    module.add_function(wrap_pyfunction!(contest::solve_contest, module)?)?;
    module.add_function(wrap_pyfunction!(problem::check, module)?)?;
    module.add_function(wrap_pyfunction!(problem::generate, module)?)?;
    module.add_function(wrap_pyfunction!(problem::judge, module)?)?;
    module.add_class::<contest::ColouredDag>()?;
    module.add_class::<contest::FragileTree>()?;
    module.add_class::<contest::RandomHeaps>()?;
    module.add_class::<game::Game>()?;
    module.add_class::<sweep::Results>()?;
    module.add_class::<sweep::Sweep>()?;
    module.add_class::<value::Form>()?;
    module.add_class::<work::Stop>()?;
    module.add_class::<work::Limits>()
}
