//! What a fork must not share with its parent. Python's `multiprocessing` forks while our threads work.
//!
//! The child has none of those threads, so a mutex that one of them held stays locked for ever. For the
//! same reason, a static that is filled on first use is a `OnceBox`, for which no thread ever waits.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use once_cell::race::OnceBox;

/// A mutex for a static. A forked process gets a new one, with the default value in it.
pub struct ProcessMutex<T>(OnceBox<Generation<T>>);

/// The mutex of one process, and those of the forks that descend from it.
struct Generation<T> {
    process: u32,
    mutex: Mutex<T>,
    forks: ProcessMutex<T>,
}

fn this_process() -> u32 {
    // A browser has no processes, and there asking panics.
    if cfg!(target_family = "wasm") { 0 } else { std::process::id() }
}

impl<T: Default> ProcessMutex<T> {
    /// It holds the default value.
    #[expect(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    /// Waits for the other threads of this process.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.lock_as(this_process())
    }

    fn lock_as(&self, process: u32) -> MutexGuard<'_, T> {
        let generation = self
            .0
            .get_or_init(|| Box::new(Generation { process, mutex: Mutex::default(), forks: Self::new() }));
        if generation.process != process {
            return generation.forks.lock_as(process);
        }
        generation.mutex.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

static CLOSED_IN_FORKS: ProcessMutex<BTreeMap<u64, File>> = ProcessMutex::new();

/// Keeps a file open in this process alone, until it is dropped. That matters for a lock, and for a
/// pipe whose closing tells of our death.
#[derive(Debug)]
pub struct ClosedInForks(u64);

impl ClosedInForks {
    /// Takes the file over.
    pub fn new(file: File) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Relaxed);
        CLOSED_IN_FORKS.lock().insert(number, file);
        Self(number)
    }
}

impl Drop for ClosedInForks {
    fn drop(&mut self) {
        CLOSED_IN_FORKS.lock().remove(&self.0);
    }
}

/// For a process that was just forked: closes its copies of the files in a [`ClosedInForks`].
pub fn close_inherited_files() {
    let generations = std::iter::successors(CLOSED_IN_FORKS.0.get(), |generation| generation.forks.0.get());
    // Waiting could never end. A map that the parent was changing at that very moment stays open.
    for mut files in generations.filter_map(|generation| generation.mutex.try_lock().ok()) {
        files.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fork_gets_a_free_mutex_and_keeps_it() {
        let mutex = ProcessMutex::<u8>::new();
        let mut held_by_parent = mutex.lock_as(1);
        *held_by_parent = 7;
        *mutex.lock_as(2) += 1;
        assert_eq!((*mutex.lock_as(2), *mutex.lock_as(3)), (1, 0));
    }
}
