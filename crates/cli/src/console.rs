//! Results to stdout; progress and messages to stderr.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use arena2048_agents::Failure;
use arena2048_core::text::{CommandLine, Wording, counted, printable, quoted};
use arena2048_core::{Error, Result};
use arena2048_runner::{End, Event};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Quicker work shows no bar.
const QUIET_START: Duration = Duration::from_millis(300);
const MAX_FAILURES_TOLD: u64 = 5;

/// It draws only when stderr is a terminal.
static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::no_length);
static READER_HAS_LEFT: AtomicBool = AtomicBool::new(false);

/// Writes a result.
pub fn print(text: &str) -> Result<()> {
    BAR.finish_and_clear();
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| {
        READER_HAS_LEFT.store(error.kind() == io::ErrorKind::BrokenPipe, Relaxed);
        Error::failed(format!("cannot write the results: {error}"))
    })
}

/// Whether stdout is a pipe that was closed, as by `head`. That ends the work, and is no error.
pub fn reader_has_left() -> bool {
    READER_HAS_LEFT.load(Relaxed)
}

/// A value as one line of JSON.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results are plain data") + "\n"
}

/// Writes a message.
pub fn tell(message: impl Display) {
    BAR.finish_and_clear();
    let _ = writeln!(io::stderr(), "{message}");
}

/// Shows progress, and each agent's first few failed games.
pub fn observer() -> Arc<dyn Fn(Event<'_>) + Send + Sync> {
    let start = Instant::now();
    let failures = Mutex::new(HashMap::<String, u64>::new());
    let costs_told = Mutex::new(HashSet::<String>::new());
    Arc::new(move |event| match event {
        Event::Playing { agent, outlook } if BAR.is_hidden() => {
            let cost = arena2048_report::cost(agent, &outlook);
            let is_first =
                |_: &String| costs_told.lock().unwrap_or_else(PoisonError::into_inner).insert(agent.into());
            cost.filter(is_first).into_iter().for_each(tell);
        }
        Event::Failed { agent, game, failure } => {
            let mut failures = failures.lock().unwrap_or_else(PoisonError::into_inner);
            let earlier = failures.entry(agent.into()).or_default();
            tell_of_failure(agent, game, failure, *earlier);
            *earlier += 1;
        }
        Event::Notice(notice) => tell(notice),
        Event::Withdrawn { agent, cause } => {
            tell(format_args!("{} is withdrawn: {}", quoted(agent), CommandLine.word(cause)))
        }
        Event::OtherChances { agent, trained_on } => tell(format_args!(
            "{} was trained on a rare chance of {trained_on}, and may misjudge these games",
            quoted(agent)
        )),
        Event::Resumed { games } => tell(format_args!("keeping the {}", counted(games, "stored game"))),
        Event::FewerWorkers { workers } => tell(format_args!(
            "using {}, since the limits on open files and processes have no room for more bots; see `ulimit -n` and `ulimit -u`",
            counted(workers, "thread")
        )),
        _ if BAR.is_hidden() => {}
        Event::Status(status) => {
            begin("", "{spinner} {msg} ({elapsed})");
            BAR.set_message(status.to_string());
        }
        Event::Progress { .. } | Event::Playing { .. } if start.elapsed() < QUIET_START => {}
        Event::Progress { task, done, total, detail } => {
            let template = match total {
                Some(_) => "{prefix:.bold} {wide_bar} {human_pos}/{human_len}, {eta} left {msg}",
                None => "{spinner} {human_pos} {prefix}: {msg} ({elapsed})",
            };
            show_progress(template, task, done, total, detail);
        }
        Event::Playing { agent, outlook } => {
            let template = "{prefix:.bold} {wide_bar} {human_pos}/{human_len} games, {msg}";
            show_progress(
                template,
                agent,
                outlook.done,
                Some(outlook.total),
                &arena2048_report::outlook(&outlook),
            );
        }
    })
}

fn tell_of_failure(agent: &str, game: u64, failure: &Failure, earlier_failures: u64) {
    let detail = CommandLine.word(&failure.detail);
    let detail = match earlier_failures {
        0 => &detail,
        // A bot's last lines on stderr are mostly the same traceback again.
        1..MAX_FAILURES_TOLD => detail.lines().next().unwrap_or_default(),
        MAX_FAILURES_TOLD => return tell("more games failed; the summary counts them"),
        _ => return,
    };
    tell(format_args!("{} failed game {game} ({}): {detail}", quoted(agent), End::from(failure.fault)));
}

fn show_progress(template: &str, task: &str, done: u64, total: Option<u64>, detail: &str) {
    let is_new = begin(&printable(task).chars().take(30).collect::<String>(), template);
    BAR.update(|state| {
        state.set_len(total.unwrap_or(0));
        state.set_pos(done);
    });
    BAR.set_message(detail.to_string());
    if is_new {
        BAR.reset_eta();
    }
}

/// Starts the bar afresh, unless it already shows this task. Returns whether it did.
fn begin(task: &str, template: &str) -> bool {
    let is_new = BAR.is_finished() || BAR.length().is_none() || BAR.prefix() != task;
    if is_new {
        BAR.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        BAR.reset();
        BAR.set_length(0);
        BAR.set_prefix(task.to_string());
        BAR.enable_steady_tick(Duration::from_millis(200));
    }
    is_new
}
