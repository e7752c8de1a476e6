//! The command line, and those of its commands that the package offers as functions.

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::caller::with_harness;

/// Runs the program, and returns its exit status.
#[pyfunction]
pub fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| arena2048_commands::main(arguments))
}

/// The JSON of `train`, `tune` or `solve`.
#[pyfunction]
pub fn call(py: Python<'_>, arguments: Vec<OsString>, threads: Option<usize>) -> PyResult<String> {
    with_harness(py, threads, |harness| arena2048_commands::call(arguments, harness.clone()))
}
