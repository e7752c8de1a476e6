//! Long work runs on other threads, while the thread that called it runs the policies and watches
//! for Ctrl-C. So a policy needs no locks, sees the caller's thread-local state such as
//! `torch.no_grad`, and raises with its own traceback.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use arena2048_agents::{AgentFactory, NoMove, Player};
use arena2048_core::text::{Wording, counted, quoted};
use arena2048_core::{Board, Error, Move, Result, Size, Stop, Turn};
use arena2048_kernels::no_thread;
use arena2048_runner::{Event, Harness, Unfinished};
use numpy::{PyArray1, PyArrayMethods};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::results::{Keywords, raise};

/// How often the calling thread looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// A harness that tells on stderr of long work, such as building a table, and of games that are not played.
pub fn harness(threads: Option<usize>) -> Result<Harness> {
    let costs_told = Mutex::new(HashSet::<String>::new());
    let observer = Arc::new(move |event: Event<'_>| {
        let notice = match event {
            Event::Notice(notice) => notice.into(),
            Event::Withdrawn { agent, cause } => {
                format!("{} is withdrawn: {}", quoted(agent), Keywords.word(cause))
            }
            Event::Resumed { games } => format!("keeping the {}", counted(games, "stored game")),
            Event::Playing { agent, outlook } => match arena2048_report::cost(agent, &outlook) {
                Some(cost) if costs_told.lock().insert(agent.into()) => cost,
                _ => return,
            },
            _ => return,
        };
        let _ = writeln!(io::stderr(), "arena2048: {notice}");
    });
    Ok(Harness { observer, ..Harness::new(threads)? })
}

/// Tells of the results of work that has ended early, since an exception has no room for them.
pub fn tell_so_far<T>(ended: Unfinished<T>, harness: &Harness, in_words: impl FnOnce(&T) -> String) -> Error {
    if let Some(so_far) = &ended.so_far {
        harness.report(Event::Notice(&format!("the results so far:\n{}", in_words(so_far).trim_end())));
    }
    ended.error
}

/// Does work that calls no policy, on a new harness.
pub fn with_harness<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(&Harness) -> Result<T> + Send,
) -> PyResult<T> {
    let harness = harness(threads).map_err(raise)?;
    Caller::new().wait_for(py, &harness.context.stop, || work(&harness))
}

/// A batch of boards that waits for a policy's moves.
struct Request {
    policy: Arc<Py<PyAny>>,
    size: Size,
    codes: Vec<u8>,
    legal: Vec<bool>,
    reply: Sender<Vec<u8>>,
}

/// The thread that called into this module.
pub struct Caller {
    /// `None` says that the work has ended.
    sender: Sender<Option<Request>>,
    receiver: Mutex<Receiver<Option<Request>>>,
}

impl Caller {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { sender, receiver: receiver.into() }
    }

    /// An agent that asks a Python function, which returns one byte from 0 to 3 for each board.
    pub fn factory(&self, policy: Py<PyAny>, batch_size: usize) -> AgentFactory {
        let policy = Arc::new(policy);
        let requests = self.sender.clone();
        AgentFactory::of_player(move |_| Policy {
            policy: policy.clone(),
            requests: requests.clone(),
            batch_size,
        })
    }

    /// Does the work. The first Python exception stops it, and is raised in place of its result.
    pub fn wait_for<T: Send>(
        &self,
        py: Python<'_>,
        stop: &Stop,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> PyResult<T> {
        self.wait_showing(py, stop, || Ok(()), work)
    }

    /// The same, and calls `show` many times a second until then.
    pub fn wait_showing<T: Send>(
        &self,
        py: Python<'_>,
        stop: &Stop,
        show: impl Fn() -> PyResult<()>,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> PyResult<T> {
        std::thread::scope(|scope| {
            let work_and_tell = || {
                let result = work();
                let _ = self.sender.send(None);
                result
            };
            let worker = std::thread::Builder::new()
                .spawn_scoped(scope, work_and_tell)
                .map_err(|error| raise(no_thread(error)))?;
            let mut outcome = Ok(());
            while !worker.is_finished() {
                let request = match py.detach(|| self.receiver.lock().recv_timeout(SIGNAL_INTERVAL)) {
                    Ok(Some(request)) => Some(request),
                    Err(RecvTimeoutError::Timeout) => None,
                    Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
                };
                outcome = outcome.and_then(|()| py.check_signals()).and_then(|()| show());
                if let (Ok(()), Some(request)) = (&outcome, &request) {
                    outcome = request.answer(py);
                }
                if outcome.is_err() {
                    stop.request();
                }
            }
            let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            outcome.and_then(|()| show()).and_then(|()| result.map_err(raise))
        })
    }
}

impl Request {
    fn answer(&self, py: Python<'_>) -> PyResult<()> {
        let count = self.legal.len() / 4;
        let boards =
            PyArray1::from_slice(py, &self.codes).reshape([count, self.size.rows(), self.size.columns()])?;
        let legal = PyArray1::from_slice(py, &self.legal).reshape([count, 4])?;
        let _ = self.reply.send(self.policy.call1(py, (boards, legal))?.extract(py)?);
        Ok(())
    }
}

struct Policy {
    policy: Arc<Py<PyAny>>,
    requests: Sender<Option<Request>>,
    batch_size: usize,
}

impl Player for Policy {
    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn choose_all(&mut self, turns: &mut [&mut Turn], moves: &mut Vec<Move>) -> Result<(), NoMove> {
        let (reply, answer) = mpsc::channel();
        let codes = turns.iter().flat_map(|turn| turn.board().codes()).collect();
        let legal = turns
            .iter()
            .flat_map(|turn| Move::ALL.map(|direction| turn.legal().contains(direction)))
            .collect();
        let _ = self.requests.send(Some(Request {
            policy: self.policy.clone(),
            size: turns[0].board().size(),
            codes,
            legal,
            reply,
        }));
        // Without an answer, the calling thread has an exception to raise.
        let numbers = answer.recv().map_err(|_| NoMove::Aborted(Error::interrupted()))?;
        moves.extend(numbers.into_iter().map(|number| Move::ALL[usize::from(number) % 4]));
        Ok(())
    }
}
