//! Reads stored runs.

use std::path::PathBuf;

use arena2048_core::Result;
use arena2048_runner::GameLine;
use arena2048_runner::store::StoredRun;
use pyo3::prelude::*;

use crate::caller::with_harness;
use crate::results::{Rendered, json, rendered, rendered_comparison};

/// A run's result, recomputed from its games, and whether that is a comparison's.
#[pyfunction]
pub fn load(py: Python<'_>, folder: PathBuf, survival: bool) -> PyResult<(Rendered, bool)> {
    with_harness(py, None, |harness| {
        let run = StoredRun::open(&folder)?;
        if !survival && let Some(comparison) = run.comparison()? {
            return Ok((rendered_comparison(&comparison), true));
        }
        let mut summary = run.summary(harness)?;
        if survival {
            run.add_survival(&mut summary)?;
        }
        Ok((rendered(&summary), false))
    })
}

/// The games that a run has so far, as a JSON array of their lines, without their packed moves.
#[pyfunction]
pub fn games(py: Python<'_>, folder: PathBuf) -> PyResult<String> {
    with_harness(py, None, |harness| {
        let line = |game: Result<_>| {
            harness.context.stop.check().and(game).map(|(_, line)| GameLine { packed_moves: None, ..line })
        };
        Ok(json(&StoredRun::open(&folder)?.games_so_far()?.map(line).collect::<Result<Vec<_>>>()?))
    })
}
