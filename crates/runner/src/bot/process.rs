//! One running bot, and everything that it starts.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena2048_agents::{Failure, Fault, NoMove};
use arena2048_core::Stop;
use arena2048_core::text::{Message, quoted};
use arena2048_stats::Usage;
use arena2048_storage::{ClosedInForks, ProcessMutex};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group};

use super::capacity::no_room;
use super::command::cannot_start;
use super::family::{Family, MARK};
use super::log::{Log, StderrReader};
use super::meter::Meter;

const MAX_ANSWER_BYTES: usize = 1024;
/// How often a wait checks whether the run is stopping or the bot has died.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A wait that took longer than this means that we were suspended, perhaps with the bot. That time is not the bot's.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// Shorter waits near a deadline would only take the CPU from the bot.
const MIN_WAIT: Duration = Duration::from_millis(1);
/// How long to wait for our own signal after a bot has had one.
const SIGNAL_DELAY: Duration = Duration::from_secs(1);

pub struct Process {
    child: Child,
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    stderr: Option<StderrReader>,
    /// A shell that leads the bot's process group, and kills the group when its own stdin closes. That
    /// happens even when we die of `kill -9`.
    watchdog: Child,
    _watchdogs_stdin: Option<ClosedInForks>,
    meter: Meter,
    answer: Vec<u8>,
    /// Whether the last answer ended in `\r`, so that a `\n` may still belong to it.
    after_return: bool,
}

fn failed(fault: Fault, detail: impl Into<Message>) -> NoMove {
    Failure { fault, detail: detail.into() }.into()
}

fn is_lack_of_resources(error: &io::Error) -> bool {
    matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE | Errno::AGAIN | Errno::NOMEM))
}

impl Process {
    /// Starts a bot. Without a log, nothing reads its stderr.
    pub fn start(words: &[String], log: Option<Arc<Log>>, memory_limit: Option<u64>) -> Result<Self, NoMove> {
        // Starting takes several more files for a moment, so one process starts at a time.
        static STARTED: ProcessMutex<u64> = ProcessMutex::new();
        let mut started = STARTED.lock();
        *started += 1;
        let mark = format!("{}-{started}", std::process::id());

        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", "read line; kill -9 0"]).process_group(0);
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut watchdog = watchdog.spawn().map_err(no_room)?;

        let meter = Meter::new(Family::new(Pid::from_child(&watchdog), &mark), memory_limit);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).env(MARK, &mark).process_group(watchdog.id() as i32);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| {
            // Waiting closes the watchdog's stdin, which ends it.
            let _ = watchdog.wait();
            if is_lack_of_resources(&error) {
                no_room(error)
            } else {
                failed(Fault::Crash, cannot_start(&words[0], &error))
            }
        })?;
        drop(started);

        let stdin = child.stdin.take();
        let stdout = child.stdout.take().expect("stdout is piped");
        let mut process = Self {
            child,
            stdin,
            stdout,
            stderr: None,
            _watchdogs_stdin: watchdog
                .stdin
                .take()
                .map(|pipe| ClosedInForks::new(OwnedFd::from(pipe).into())),
            watchdog,
            meter,
            answer: Vec::new(),
            after_return: false,
        };
        if let (Some(pipe), Some(log)) = (process.child.stderr.take(), log) {
            process.stderr = Some(StderrReader::start(pipe, log).map_err(no_room)?);
        }
        if let Some(stdin) = &process.stdin {
            // A bot that answers without reading must not block us when the pipe is full.
            rustix::io::ioctl_fionbio(stdin, true).map_err(|errno| no_room(errno.into()))?;
        }
        Ok(process)
    }

    /// The time that it has been charged with, over all its moves.
    pub fn clock(&self) -> Duration {
        self.meter.clock()
    }

    /// What it has used since this was last called.
    pub fn take_usage(&mut self) -> Usage {
        let peak_memory = Some(self.meter.peak_memory).filter(|&bytes| bytes > 0);
        let cpu_time = peak_memory.map(|_| std::mem::take(&mut self.meter.cpu_time));
        Usage { slowest_move: None, cpu_time, peak_memory }
    }

    /// Its processes and threads, when they were last counted.
    pub fn tasks(&self) -> usize {
        self.meter.tasks()
    }

    /// Whether it is seen to do anything but wait for input.
    pub fn is_busy(&mut self) -> bool {
        self.meter.family.is_busy()
    }

    /// Sends a line, and returns the one that answers it. `None` if its [clock](Self::clock) passes the deadline first.
    pub fn exchange(
        &mut self,
        request: &[u8],
        deadline: Duration,
        stop: &Stop,
    ) -> Result<Option<&[u8]>, NoMove> {
        self.answer.clear();
        if self.receive(Duration::ZERO)? && !self.answer.is_empty() {
            return Err(self.unasked());
        }
        // On a single core, the bot may do all its thinking before the write returns.
        let mut start = Instant::now();
        self.send(request)?;
        loop {
            let has_written =
                self.receive(deadline.saturating_sub(self.clock()).clamp(MIN_WAIT, POLL_INTERVAL))?;
            let end = self.answer.iter().position(|byte| b"\r\n".contains(byte));
            let now = Instant::now();
            self.meter.add_wait((now - start).min(LONGEST_WAIT), end.is_some(), deadline)?;
            start = now;
            if let Some(end) = end.filter(|_| self.clock() <= deadline) {
                self.after_return = self.answer[end..] == *b"\r";
                let is_one_line = self.answer.len() == end + 1 || self.answer[end..] == *b"\r\n";
                return if is_one_line { Ok(Some(&self.answer[..end])) } else { Err(self.unasked()) };
            }
            if self.answer.len() > MAX_ANSWER_BYTES {
                let detail = format!("its answer is over {MAX_ANSWER_BYTES} bytes without a line end");
                return Err(failed(Fault::IllegalMove, detail));
            }
            // A child of the bot may keep the pipe open after the bot has gone.
            if !has_written && matches!(self.child.try_wait(), Ok(Some(status)) if !status.success()) {
                return Err(self.crash("stdout"));
            }
            if self.clock() > deadline || stop.is_requested() {
                return Ok(None);
            }
        }
    }

    fn send(&mut self, request: &[u8]) -> Result<(), NoMove> {
        match self.stdin.as_mut().map_or(Ok(()), |stdin| stdin.write_all(request)) {
            Ok(()) => Ok(()),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Err(failed(Fault::Timeout, "it does not read its stdin"))
            }
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(self.crash("stdin")),
            Err(error) => Err(no_room(error)),
        }
    }

    /// Adds what the bot writes within this time to the answer. Returns whether there was anything.
    fn receive(&mut self, wait: Duration) -> Result<bool, NoMove> {
        let wait = Timespec { tv_sec: 0, tv_nsec: wait.subsec_nanos().into() };
        match poll(&mut [PollFd::new(&self.stdout, PollFlags::IN)], Some(&wait)) {
            Ok(0) | Err(Errno::INTR) => return Ok(false),
            Ok(_) => {}
            Err(errno) => return Err(no_room(errno.into())),
        }
        let mut bytes = [0; 256];
        let count = match self.stdout.read(&mut bytes) {
            Ok(0) => return Err(self.crash("stdout")),
            Ok(count) => count,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(false),
            Err(error) => return Err(no_room(error)),
        };
        let ends_last_answer = std::mem::take(&mut self.after_return) && bytes[0] == b'\n';
        self.answer.extend_from_slice(&bytes[usize::from(ends_last_answer)..count]);
        Ok(true)
    }

    fn unasked(&self) -> NoMove {
        let text = quoted(&String::from_utf8_lossy(&self.answer));
        failed(
            Fault::IllegalMove,
            format!("it wrote more than one line for a move: {text}; print all else to stderr"),
        )
    }

    fn crash(&mut self, pipe: &str) -> NoMove {
        match self.wait_for_exit(Duration::from_millis(200), &Stop::default()) {
            Some(status) => failed(Fault::Crash, format!("it ended with {status}")),
            None => failed(Fault::Crash, format!("it closed its {pipe}")),
        }
    }

    /// Waits up to this long, or an eighth of it once the run is stopping.
    fn wait_for_exit(&mut self, time: Duration, stop: &Stop) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = self.child.try_wait().ok().flatten();
            let limit = if stop.is_requested() { time / 8 } else { time };
            if status.is_some() || start.elapsed() >= limit {
                return status;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// A scheduler ends a job by a signal to each of its processes, in any order. If the bot has died of
    /// such a signal, this gives ours time to arrive, so that the game is dropped and is no crash.
    pub fn wait_if_signalled(&mut self, stop: &Stop) {
        let Ok(Some(status)) = self.child.try_wait() else { return };
        // A shell reports its child's signal as 128 more.
        let signal = status.signal().or(status.code().map(|code| code - 128));
        if [Signal::HUP, Signal::INT, Signal::TERM].iter().any(|known| Some(known.as_raw()) == signal) {
            let start = Instant::now();
            while !stop.is_requested() && start.elapsed() < SIGNAL_DELAY {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }

    /// Closes the bot's stdin, and gives it a moment to end by itself.
    pub fn close(mut self, stop: &Stop) {
        self.stdin = None;
        self.wait_for_exit(Duration::from_secs(2), stop);
        self.kill();
    }

    /// Ends the bot now, and returns its last lines on stderr.
    pub fn kill(mut self) -> Vec<String> {
        let stderr = self.stderr.take();
        drop(self);
        stderr.map(StderrReader::last_lines).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The watchdog is not yet reaped, so its number can belong to no other group.
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL);
        let _ = self.child.kill();
        self.meter.family.kill();
        let _ = self.child.wait();
        let _ = self.watchdog.wait();
    }
}
