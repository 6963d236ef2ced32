//! Partisan values, which cross to Python as the text of their canonical forms.

use std::collections::BTreeMap;

use grundy::{Calculator, Value};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::report;
use crate::work::Limits;

/// Works out an expression over some named values.
#[pyfunction]
pub fn calc<'py>(
    py: Python<'py>,
    expression: &str,
    variables: BTreeMap<String, String>,
    limits: &Limits,
) -> PyResult<Bound<'py, PyDict>> {
    let calculation = limits.run(py, |budget| {
        let mut calculator = Calculator::new();
        for (name, text) in &variables {
            calculator.set(name, Value::try_parse(text, budget)?);
        }
        calculator.evaluate(expression, budget)
    })?;
    report(py, &calculation)
}
