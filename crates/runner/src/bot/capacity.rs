//! How many bots the system has room for. A bot that fails for want of room is not to blame.

use std::io;
use std::thread;

use arena2048_agents::NoMove;
use arena2048_core::{Error, message, setting};
use parking_lot::RwLock;

use crate::harness::{Event, Harness};

/// Processes and threads count against the same limits. These are left for a bot to start.
const SPARE_TASKS: usize = 4;
/// The bot, its watchdog, and our threads that referee it and read its stderr.
const TASKS_PER_BOT: usize = 4 + SPARE_TASKS;

/// The number of workers to use if each runs this many bots: the harness's threads, or as many as the
/// limits on open files and on processes have room for.
pub fn workers(harness: &Harness, bots_per_worker: usize) -> usize {
    if bots_per_worker == 0 {
        return harness.threads;
    }
    let bots = room_by_open_files().min(harness.threads * bots_per_worker);
    let (tasks, _) = try_tasks(bots * TASKS_PER_BOT);
    let workers = (tasks / TASKS_PER_BOT / bots_per_worker).max(1);
    if workers < harness.threads {
        harness.report(Event::FewerWorkers { workers });
    }
    workers
}

#[cfg(unix)]
fn room_by_open_files() -> usize {
    use rustix::process::{Resource, getrlimit};

    /// Its three pipes, its watchdog's pipe, its log, and one more while it is being replaced.
    const FILES_PER_BOT: u64 = 6;
    /// For the run's own files, and for the pipes of the one process that is starting.
    const RESERVED_FILES: u64 = 24;

    let Some(limit) = getrlimit(Resource::Nofile).current else { return usize::MAX };
    let open = std::fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
    (limit.saturating_sub(open + RESERVED_FILES) / FILES_PER_BOT).try_into().unwrap_or(usize::MAX)
}

#[cfg(not(unix))]
fn room_by_open_files() -> usize {
    usize::MAX
}

/// Fails if a bot could hardly start a process or a thread of its own now.
pub fn check_spare_tasks() -> Result<(), NoMove> {
    try_tasks(SPARE_TASKS).1.map_err(no_room)
}

/// The referee's own trouble, which ends the run and no game.
pub fn no_room(error: io::Error) -> NoMove {
    NoMove::Aborted(Error::failed(message!(
        "the system cannot run another bot: {}; lower {}, or raise the limits on open files, processes and memory",
        error,
        setting("threads")
    )))
}

/// Has up to this many idle threads at once. Returns how many started, and why no more did. Trying is the
/// one way to heed every limit, since a user's and a control group's also count other programs.
fn try_tasks(wanted: usize) -> (usize, io::Result<()>) {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let closed = gate.write();
        let mut threads = Vec::new();
        let outcome = (0..wanted).try_for_each(|_| {
            let idle = thread::Builder::new().stack_size(64 << 10);
            threads.push(idle.spawn_scoped(scope, || drop(gate.read()))?);
            Ok(())
        });
        drop(closed);
        // Only joining waits until a thread has left the system's count.
        (threads.into_iter().filter_map(|thread| thread.join().ok()).count(), outcome)
    })
}
