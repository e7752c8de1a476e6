//! Ends a request's work when its client has gone, or when it has searched for too long.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use arena2048_core::{Error, Result, Stop};
use arena2048_runner::pool::no_thread;
use parking_lot::Mutex;

const SEARCH_TIME: Duration = Duration::from_secs(2);

/// Connects one request to the search that it waits for.
#[derive(Clone, Default)]
pub struct Cancellation {
    client_has_gone: Stop,
    search: Arc<Mutex<Option<Stop>>>,
}

impl Cancellation {
    /// Fails if the client has gone.
    pub fn check(&self) -> Result<()> {
        self.client_has_gone.check()
    }

    /// Runs a search that heeds `stop`, and requests that if the client goes or the time is up.
    pub fn limit<T>(&self, stop: &Stop, search: impl FnOnce() -> T) -> Result<T> {
        let (done, waiting) = mpsc::channel::<()>();
        let on_timeout = stop.clone();
        let timer = move || {
            if waiting.recv_timeout(SEARCH_TIME) == Err(RecvTimeoutError::Timeout) {
                on_timeout.request();
            }
        };
        std::thread::Builder::new().spawn(timer).map_err(no_thread)?;
        *self.search.lock() = Some(stop.clone());
        let result = self.check().map(|()| search());
        // The stop may serve later requests too, which this one must not cancel.
        *self.search.lock() = None;
        drop(done);
        result
    }
}

/// Cancels when it is dropped. The server drops a request's handler when its connection closes.
pub struct CancelOnDrop(pub Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.client_has_gone.request();
        if let Some(search) = &*self.0.search.lock() {
            search.request();
        }
    }
}

pub fn too_slow() -> Error {
    Error::failed(format!(
        "the search took over {} seconds, which is the page's limit",
        SEARCH_TIME.as_secs()
    ))
}
