use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use arena2048_agents::{AssetSource, Failure, LoadContext, PlayContext};
use arena2048_core::text::Message;
use arena2048_core::{Result, Setup, refuse};
use arena2048_kernels::{Backend, News, Work};

use crate::outlook::Outlook;

const MAX_THREADS: usize = 1024;

/// News of work in progress.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant's sentence names its fields")]
pub enum Event<'a> {
    /// Work of unknown length is at this point.
    Status(&'a str),
    /// Something that a user should know, even without a terminal.
    Notice(&'a str),
    /// `done` of `total` steps of `task` are done. `detail` says how they went.
    Progress { task: &'a str, done: u64, total: Option<u64>, detail: &'a str },
    /// An `agent` has come this far with its games.
    Playing { agent: &'a str, outlook: Outlook },
    /// This many `games` were already stored, and are not played again.
    Resumed { games: u64 },
    /// An `agent` failed a `game`.
    Failed { agent: &'a str, game: u64, failure: &'a Failure },
    /// An `agent` plays no more games, for this `cause`.
    Withdrawn { agent: &'a str, cause: &'a Message },
    /// An `agent` learned at another chance of the rare tile than its games have: that of `trained_on`.
    OtherChances { agent: &'a str, trained_on: &'a str },
    /// The limits on open files and processes leave room for only this many `workers` with bots.
    FewerWorkers { workers: usize },
}

/// What an outside bot may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BotLimits {
    /// The time for a move.
    pub per_move: Duration,
    /// In addition, for the first answer of a process.
    pub to_start: Duration,
    /// The time for all moves of a game.
    pub per_game: Option<Duration>,
    /// The memory of a process and its children, in MiB.
    pub memory: Option<u64>,
}

impl Default for BotLimits {
    fn default() -> Self {
        Self {
            per_move: Duration::from_secs(10),
            to_start: Duration::from_secs(5),
            per_game: None,
            memory: None,
        }
    }
}

/// How work is carried out, as opposed to what the work is. Agents take what they need from it when
/// they are loaded, so it is filled in before that.
#[derive(Clone)]
pub struct Harness {
    /// The number of worker threads.
    pub threads: usize,
    /// What each player gets.
    pub context: PlayContext,
    /// What outside bots may take.
    pub bot_limits: BotLimits,
    /// Where agents' assets are to be found instead, by their paths as typed.
    pub assets: BTreeMap<String, AssetSource>,
    /// Whether agents build a table only when a board needs it.
    pub defers_tables: bool,
    /// The folder to store the run in.
    pub out: Option<PathBuf>,
    /// Whether to go on with a run that is already there.
    pub resume: bool,
    /// Hears of the progress.
    pub observer: Arc<dyn Fn(Event<'_>) + Send + Sync>,
}

impl Harness {
    /// All cores or this many, the back end that the environment asks for, no folder, and silence.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        if !(1..=MAX_THREADS).contains(&threads) {
            refuse!("there cannot be {threads} threads; use 1 to {MAX_THREADS}");
        }
        Ok(Self {
            threads,
            context: PlayContext { backend: Backend::from_environment()?, ..PlayContext::default() },
            bot_limits: BotLimits::default(),
            assets: BTreeMap::new(),
            defers_tables: false,
            out: None,
            resume: false,
            observer: Arc::new(|_| ()),
        })
    }

    /// Tells the observer.
    pub fn report(&self, event: Event<'_>) {
        (self.observer)(event);
    }

    /// The part of it that solving and training need.
    pub fn work(&self) -> Work {
        let observer = self.observer.clone();
        let pass_on = move |news: News<'_>| {
            observer(match news {
                News::Status(status) => Event::Status(status),
                News::Notice(notice) => Event::Notice(notice),
                News::Progress { task, done, total, detail } => Event::Progress { task, done, total, detail },
            });
        };
        let PlayContext { backend, stop } = self.context.clone();
        Work { threads: self.threads, backend, stop, observer: Arc::new(pass_on) }
    }

    /// What built-in agents for this game are loaded with.
    pub fn load_context(&self, setup: &Setup) -> LoadContext {
        LoadContext {
            rules: setup.rules(),
            size: setup.size(),
            chances: setup.chances(),
            work: self.work(),
            defers_tables: self.defers_tables,
            assets: self.assets.clone(),
        }
    }

    /// A context for one piece of work, whose stop ends that piece alone.
    pub fn child_context(&self) -> PlayContext {
        PlayContext { stop: self.context.stop.child(), ..self.context.clone() }
    }
}
