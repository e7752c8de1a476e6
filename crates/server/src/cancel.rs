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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_that_goes_stops_its_search_and_gets_no_other() {
        let (cancellation, stop) = (Cancellation::default(), Stop::default());
        let was_stopped = cancellation.limit(&stop, || {
            drop(CancelOnDrop(cancellation.clone()));
            stop.is_requested()
        });
        assert_eq!(was_stopped, Ok(true));
        assert!(cancellation.limit(&Stop::default(), || ()).is_err());
    }

    #[test]
    fn a_finished_request_leaves_its_stop_to_the_next() {
        let (cancellation, stop) = (Cancellation::default(), Stop::default());
        cancellation.limit(&stop, || ()).unwrap();
        drop(CancelOnDrop(cancellation));
        assert!(!stop.is_requested());
    }
}
