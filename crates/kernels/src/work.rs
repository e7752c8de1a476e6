//! What long work runs on, and how it tells of its progress.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::{io, thread};

use arena2048_core::{Error, Result, Stop, message, setting};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::backend::Backend;

/// What long work, such as solving or training, is given. Nothing in it changes a table or a game.
#[derive(Clone)]
pub struct Work {
    /// The most threads to use.
    pub threads: usize,
    /// The instructions to use.
    pub backend: Backend,
    /// Ends the work.
    pub stop: Stop,
    /// Hears how it is going.
    pub observer: Arc<dyn Fn(News<'_>) + Send + Sync>,
}

/// News of work in progress.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant's sentence names its fields")]
pub enum News<'a> {
    /// Work of unknown length is at this point.
    Status(&'a str),
    /// Something that a user should know, even without a terminal.
    Notice(&'a str),
    /// `done` of `total` steps of `task` are done. `detail` says how they went.
    Progress { task: &'a str, done: u64, total: Option<u64>, detail: &'a str },
}

/// One thread, in silence.
impl Default for Work {
    fn default() -> Self {
        Self { threads: 1, backend: Backend::fastest(), stop: Stop::default(), observer: Arc::new(|_| ()) }
    }
}

impl Work {
    /// Tells the observer.
    pub fn report(&self, news: News<'_>) {
        (self.observer)(news);
    }

    /// A rayon pool for work that only computes. It has no more threads than there are cores: any
    /// others would wait for each other at every step, and a thousand would stall the work.
    pub fn pool(&self) -> Result<ThreadPool> {
        let threads = self.threads.min(thread::available_parallelism().map_or(1, usize::from));
        ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
            Error::failed(message!(
                "cannot start {} threads: {}; lower {}, or raise the limit on processes or memory",
                threads,
                error,
                setting("threads")
            ))
        })
    }

    /// Runs a job in such a pool.
    pub fn in_pool<T: Send>(&self, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        // A browser can start no thread, and there rayon works on the calling one.
        if cfg!(target_family = "wasm") { job() } else { self.pool()?.install(job) }
    }
}

/// The error for a thread that the system would not start.
pub fn no_thread(error: io::Error) -> Error {
    Error::failed(format!("cannot start a thread: {error}; raise the limit on processes or memory"))
}

/// Reads on a thread that nobody waits for, since the input may stay open for ever.
pub fn read_ahead<T: Send + 'static>(
    mut items: impl Iterator<Item = T> + Send + 'static,
) -> Result<Receiver<T>> {
    let (sender, receiver) = mpsc::sync_channel(4096);
    thread::Builder::new()
        .spawn(move || items.try_for_each(|item| sender.send(item)).is_ok())
        .map_err(no_thread)?;
    Ok(receiver)
}
