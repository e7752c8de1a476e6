//! Ends a request's work when its client has gone, or when it has searched for too long.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use arena2048_core::{Result, Stop};
use arena2048_kernels::no_thread;
use parking_lot::Mutex;

use crate::Supervisor;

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
}

impl Supervisor for Cancellation {
    fn run<T>(&self, stop: &Stop, time_limit: Option<Duration>, search: impl FnOnce() -> T) -> Result<T> {
        let (done, waiting) = mpsc::channel::<()>();
        if let Some(time_limit) = time_limit {
            let on_timeout = stop.clone();
            let timer = move || {
                if waiting.recv_timeout(time_limit) == Err(RecvTimeoutError::Timeout) {
                    on_timeout.request();
                }
            };
            std::thread::Builder::new().spawn(timer).map_err(no_thread)?;
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_that_goes_stops_its_search_and_gets_no_other() {
        let (cancellation, stop) = (Cancellation::default(), Stop::default());
        let was_stopped = cancellation.run(&stop, None, || {
            drop(CancelOnDrop(cancellation.clone()));
            stop.is_requested()
        });
        assert_eq!(was_stopped, Ok(true));
        assert!(cancellation.run(&Stop::default(), None, || ()).is_err());
    }

    #[test]
    fn a_finished_request_leaves_its_stop_to_the_next() {
        let (cancellation, stop) = (Cancellation::default(), Stop::default());
        cancellation.run(&stop, None, || ()).unwrap();
        drop(CancelOnDrop(cancellation));
        assert!(!stop.is_requested());
    }
}
