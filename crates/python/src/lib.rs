//! The native module of the Python package. `python/arena2048` checks the arguments and is the
//! public interface; its tests cover this crate.

mod afterstates;
mod board;
mod caller;
mod environments;
mod games;
mod results;
mod settings;
mod tournaments;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<board::Position>()?;
    module.add_class::<board::Analyzer>()?;
    module.add_class::<environments::Environments>()?;
    module.add_class::<tournaments::Tournament>()?;
    module.add_function(wrap_pyfunction!(afterstates::afterstates, module)?)?;
    module.add_function(wrap_pyfunction!(tournaments::merge, module)?)
}
