//! `tune`. Python plays the rounds of a function, and those for a cluster.

use std::cell::RefCell;
use std::path::Path;

use arena2048_core::{Error, Result, setting};
use arena2048_runner::tune::{
    KeyRange, KeyValue, PlayElsewhere, Settings as Settled, Subject, Tuning, TuningRequest, Values,
};
use arena2048_runner::{Harness, Plan, STARTS};
use arena2048_storage::write_atomically;
use pyo3::prelude::*;
use serde_json::json;

use crate::caller::{Caller, harness, tell_so_far};
use crate::progress::Progress;
use crate::results::{json, raise};
use crate::settings::Settings;

/// Takes the settings as JSON, and returns JSON. `show` gets the progress.
///
/// If there is a `play`, it is called for each tournament, with the JSON of the candidates and their games,
/// and with the folder to store it in.
#[pyfunction]
pub fn tune(settings: &str, show: &Bound<'_, PyAny>, play: Option<&Bound<'_, PyAny>>) -> PyResult<String> {
    let given = Settings::parse(settings).map_err(raise)?;
    let progress = Progress::default();
    let harness = progress.observe(given.get("threads").and_then(harness).map_err(raise)?);
    let request = request(&given).map_err(raise)?;
    let finish = |tuning: Tuning, elsewhere: Option<PlayElsewhere<'_>>| {
        let tuned =
            tuning.run(elsewhere).map_err(|ended| tell_so_far(ended, &harness, arena2048_report::tuning));
        Ok(json(&tuned?))
    };
    let Some(play) = play else {
        let work = || finish(Tuning::open(&request, harness.clone())?, None);
        return Caller::new().wait_showing(show.py(), &harness.context.stop, || progress.show(show), work);
    };

    let tuning = Tuning::open(&request, Harness { defers_tables: true, ..harness.clone() }).map_err(raise)?;
    let Settled { subject, ranges, run: manifest, .. } = tuning.settings().clone();
    let exception = RefCell::new(None);
    let play_in_python = |candidates: &[Values], plan: &Plan, folder: &Path| {
        let text = |values| Ok(subject.label_and_spec(values)?.1);
        let round = json!({
            "manifest": manifest,
            "values": candidates,
            "texts": candidates.iter().map(text).collect::<Result<Vec<String>>>()?,
            "games": { "first_game": plan.first_game, "games": plan.games, "is_training": plan.is_training },
            "ranges": ranges,
        });
        if let Some(starts) = &plan.starts {
            // A run takes only an empty folder, so they lie beside it.
            write_atomically(&folder.with_file_name(STARTS), |output| starts.boards().write(output))?;
        }
        let outcome = progress.show(show).and_then(|()| play.call1((round.to_string(), folder)));
        outcome.map(drop).map_err(|error| {
            exception.replace(Some(error));
            Error::interrupted()
        })
    };
    finish(tuning, Some(&play_in_python)).map_err(|error| exception.take().unwrap_or_else(|| raise(error)))
}

fn request(given: &Settings) -> Result<TuningRequest> {
    let ranges: Vec<(String, f64, f64, bool)> = given.get("range")?;
    let ranges = ranges.iter().map(|&(ref key, low, high, is_whole)| KeyRange::new(key, low, high, is_whole));
    let from: Vec<(String, f64)> = given.get("from_")?;
    Ok(TuningRequest {
        subject: given.get::<Option<Subject>>("subject")?,
        ranges: ranges.collect::<Result<_>>().map_err(|error| error.at(setting("range")))?,
        from: from.into_iter().map(|(key, value)| KeyValue(key, value)).collect(),
        held_out: given.get("held_out")?,
        run: given.request()?,
    })
}
