//! Work on all threads, with the results taken in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use arena2048_core::{Result, Stop};
use arena2048_kernels::no_thread;
use parking_lot::{Condvar, Mutex};

/// While a slow job holds up the line, the others go on until this much waits behind it.
const WINDOW_BYTES: usize = 16 << 20;
/// What a result counts for at least, so that at most 4,096 wait.
const MIN_RESULT_BYTES: usize = WINDOW_BYTES / 4096;

/// A job's output, with the job's number and the bytes that the output takes.
struct Done<Output> {
    number: usize,
    output: Output,
    bytes: usize,
}

/// Gives each job to the next free thread, and each output to `consume` in the order of the jobs.
///
/// Each thread makes a worker, which returns a job's output and the bytes that it takes. If the system
/// will not start `threads` threads, those that it did start do the work.
///
/// `stop` is requested when `consume` wants no more. If someone else requests it, the work ends as
/// interrupted. Either way, outputs that are finished after that are dropped.
pub fn in_order<Job, Output: Send, Worker: FnMut(Job) -> (Output, usize)>(
    threads: usize,
    stop: &Stop,
    jobs: impl Iterator<Item = Job> + Send,
    make_worker: impl Fn() -> Worker + Sync,
    consume: impl FnMut(Output) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let jobs = Mutex::new(jobs.fuse().enumerate());
    let window = Window::default();
    let work = |sender: Sender<Done<Output>>| {
        let _guard = StopOnPanic(stop);
        let mut worker = make_worker();
        while window.wait_for_room(stop) {
            let Some((number, job)) = jobs.lock().next() else { break };
            let (output, bytes) = worker(job);
            let bytes = bytes.max(MIN_RESULT_BYTES);
            window.fill(bytes);
            if stop.is_requested() || sender.send(Done { number, output, bytes }).is_err() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let mut workers = Vec::new();
        for _ in 0..threads {
            let sender = sender.clone();
            match thread::Builder::new().spawn_scoped(scope, || work(sender)) {
                Ok(worker) => workers.push(worker),
                Err(error) if workers.is_empty() => return Err(no_thread(error)),
                Err(_) => break,
            }
        }
        drop(sender);
        let outcome = consume_in_order(receiver, &window, stop, consume);
        for worker in workers {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        outcome
    })
}

fn consume_in_order<Output>(
    receiver: Receiver<Done<Output>>,
    window: &Window,
    stop: &Stop,
    mut consume: impl FnMut(Output) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let _guard = StopOnPanic(stop);
    let mut waiting = BTreeMap::new();
    let mut next = 0;
    for done in receiver {
        waiting.insert(done.number, done);
        while let Some(Done { output, bytes, .. }) = waiting.remove(&next) {
            let flow = consume(output);
            if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                stop.request();
                return flow.map(drop);
            }
            window.drain(bytes);
            next += 1;
        }
    }
    stop.check()
}

/// Counts the bytes of the outputs that are finished and not yet consumed.
#[derive(Default)]
struct Window {
    bytes: Mutex<usize>,
    drained: Condvar,
}

impl Window {
    /// `false` if the work is to stop.
    fn wait_for_room(&self, stop: &Stop) -> bool {
        let mut bytes = self.bytes.lock();
        while *bytes >= WINDOW_BYTES && !stop.is_requested() {
            self.drained.wait_for(&mut bytes, Duration::from_millis(50));
        }
        !stop.is_requested()
    }

    fn fill(&self, bytes: usize) {
        *self.bytes.lock() += bytes;
    }

    fn drain(&self, bytes: usize) {
        *self.bytes.lock() -= bytes;
        self.drained.notify_all();
    }
}

/// A panic in a user's agent must reach the caller, and not leave the other threads waiting.
struct StopOnPanic<'a>(&'a Stop);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.request();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn a_rayon_worker_that_calls_takes_on_no_other_job_meanwhile() {
        use rayon::prelude::*;

        let inside = AtomicUsize::new(0);
        let call = |_| {
            assert_eq!(inside.fetch_add(1, SeqCst), 0);
            in_order(2, &Stop::default(), 0..4, || |job| (job, 0), |_| Ok(ControlFlow::Break(()))).unwrap();
            inside.fetch_sub(1, SeqCst);
        };
        rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap()
            .install(|| (0..200).into_par_iter().for_each(call));
    }

    #[test]
    fn short_jobs_pass_a_long_one_as_far_as_the_window_goes() {
        let done = AtomicUsize::new(0);
        let work = |job: usize| {
            while job == 0 && done.load(SeqCst) < 16 {
                std::thread::yield_now();
            }
            ((job, done.fetch_add(1, SeqCst)), 1 << 20)
        };
        let mut results = Vec::new();
        let consume = |result| {
            results.push(result);
            Ok(ControlFlow::Continue(()))
        };
        in_order(2, &Stop::default(), 0..100, || work, consume).unwrap();
        assert_eq!(results[0], (0, 16));
        assert!(results.iter().map(|&(job, _)| job).eq(0..100));
    }
}
