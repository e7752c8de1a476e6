//! The native module of the Python package. `python/arena2048` checks the arguments and is the
//! public interface; its tests cover this crate.

mod afterstates;
mod arrays;
mod board;
mod caller;
mod cluster;
mod commands;
mod dataset;
mod environments;
mod one_hot;
mod progress;
mod results;
mod settings;
mod stored;
mod tournaments;
mod tuning;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        afterstates::afterstates,
        board::{Analyzer, Position},
        cluster::ClusterRun,
        commands::{main, review, solve, train},
        environments::Environments,
        one_hot::one_hot,
        stored::{games, load},
        tournaments::Tournament,
        tuning::tune,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn close_inherited_files() {
        arena2048_storage::close_inherited_files();
    }
}
