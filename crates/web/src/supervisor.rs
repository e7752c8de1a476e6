//! How long a search may take.

use std::time::Duration;

use arena2048_agents::recommended::builds_tables;
use arena2048_core::{Error, Result, Stop};

pub(crate) const SEARCH_TIME: Duration = Duration::from_secs(2);

/// An engine's way to end a call's work early.
pub trait Supervisor {
    /// Runs work that heeds `stop`, and may request that when the caller has gone or the time is up.
    fn run<T>(&self, stop: &Stop, time_limit: Option<Duration>, work: impl FnOnce() -> T) -> Result<T>;
}

pub(crate) fn time_limit(agent: &str) -> Option<Duration> {
    (!builds_tables(agent)).then_some(SEARCH_TIME)
}

pub(crate) fn too_slow() -> Error {
    let seconds = SEARCH_TIME.as_secs();
    Error::failed(format!("the search took over {seconds} seconds, which is the page's limit"))
}
