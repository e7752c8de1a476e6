//! Hands the progress of long work to a Python function, on the thread that called for that work.

use std::sync::Arc;

use arena2048_runner::{Event, Harness};
use parking_lot::Mutex;
use pyo3::prelude::*;

/// The task, how much of it is done, of how much if that is known, and how it has gone.
type News = (String, u64, Option<u64>, String);

/// The latest news that has not been shown yet.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<Option<News>>>);

impl Progress {
    /// The same harness, whose progress comes here too.
    pub fn observe(&self, harness: Harness) -> Harness {
        let (latest, observer) = (self.0.clone(), harness.observer.clone());
        let keep = move |event: Event<'_>| match event {
            Event::Progress { task, done, total, detail } => {
                *latest.lock() = Some((task.into(), done, total, detail.into()));
            }
            Event::Playing { agent, outlook } => {
                *latest.lock() = Some((agent.into(), outlook.done, Some(outlook.total), String::new()));
            }
            Event::Status(status) => *latest.lock() = Some((String::new(), 0, None, status.into())),
            _ => observer(event),
        };
        Harness { observer: Arc::new(keep), ..harness }
    }

    /// Calls the function with any news.
    pub fn show(&self, function: &Bound<'_, PyAny>) -> PyResult<()> {
        let news = self.0.lock().take();
        news.map_or(Ok(()), |news| function.call1(news).map(drop))
    }
}
