//! The command line, and `train`, `solve` and `review`. Those take their settings as JSON, and return JSON.
//! Each also takes the function that shows its progress.

use std::ffi::OsString;

use arena2048_core::{Result, setting};
use arena2048_formats::paste::read_board;
use arena2048_runner::Harness;
use arena2048_runner::review::ReviewRequest;
use arena2048_tables::SolveRequest;
use arena2048_train::{SettingsRequest, Training, TrainingRequest};
use pyo3::prelude::*;
use serde::Serialize;

use crate::caller::{Caller, harness};
use crate::progress::Progress;
use crate::results::{json, raise};
use crate::settings::Settings;

/// Runs the program, and returns its exit status.
#[pyfunction]
pub fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| arena2048_cli::main(arguments))
}

#[pyfunction]
pub fn train(settings: &str, show: &Bound<'_, PyAny>) -> PyResult<String> {
    carry_out(settings, show, |given, harness| {
        let settings = SettingsRequest {
            rules: given.parsed("rules")?,
            size: given.parsed("size")?,
            rare_chance: given.parsed("rare_chance")?,
            recipe: given.parsed("recipe")?,
            net: given.parsed("net")?,
            stages: given.parsed("stages")?,
            reward: given.parsed("reward")?,
            horizon: given.get("horizon")?,
            hazard_bonus: given.get("hazard_bonus")?,
            style: given.parsed("style")?,
            corner_moves: given.get("corner_moves")?,
            method: given.parsed("method")?,
            lambda: given.get("lambda_")?,
            rate: given.get("rate")?,
            anneal: given.get("anneal")?,
            init: given.get("init")?,
            restarts: given.get("restarts")?,
            seed: given.seed(),
            ..SettingsRequest::default()
        };
        let request = TrainingRequest {
            settings,
            episodes: given.get("episodes")?,
            moves: given.get("moves")?,
            minutes: given.get("minutes")?,
            from: given.get("from_")?,
            starts: given.get("starts")?,
            out: given.get("out")?,
            resume: given.get("resume")?,
            checkpoint_every: given.get("checkpoint_every")?,
        };
        Training::new(request, arena2048_report::learning_curve)?.run(&harness.work())
    })
}

#[pyfunction]
pub fn solve(settings: &str, show: &Bound<'_, PyAny>) -> PyResult<String> {
    carry_out(settings, show, |given, harness| {
        let rules = given.parsed("rules")?.unwrap_or_default();
        let start = given.get::<Option<String>>("start")?.map(|text| read_board(&text, rules)).transpose();
        let request = SolveRequest {
            size: given.parsed("size")?,
            rules,
            rare_chance: given.parsed("rare_chance")?.unwrap_or_default(),
            goals: given.get("goal")?,
            formation: given.parsed("formation")?,
            place: given.parsed("place")?,
            start: start.map_err(|error| error.at(setting("start")))?,
            memory_limit: given.get("memory_limit")?,
        };
        request.solve(&harness.work())
    })
}

#[pyfunction]
pub fn review(settings: &str, show: &Bound<'_, PyAny>) -> PyResult<String> {
    carry_out(settings, show, |given, harness| given.fields::<ReviewRequest>()?.review(harness))
}

fn carry_out<T: Serialize>(
    settings: &str,
    show: &Bound<'_, PyAny>,
    work: impl FnOnce(&Settings, &Harness) -> Result<T> + Send,
) -> PyResult<String> {
    let settings = Settings::parse(settings).map_err(raise)?;
    let progress = Progress::default();
    let harness = progress.observe(settings.get("threads").and_then(harness).map_err(raise)?);
    let work = || Ok(json(&work(&settings, &harness)?));
    Caller::new().wait_showing(show.py(), &harness.context.stop, || progress.show(show), work)
}
