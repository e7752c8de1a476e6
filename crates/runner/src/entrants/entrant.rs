use std::collections::BTreeMap;
use std::path::Path;

use arena2048_agents::catalog::{self, AGENTS, BOT_NAME};
use arena2048_agents::{Agent, AgentFactory, Identity};
use arena2048_core::text::{printable, quoted};
use arena2048_core::{Error, Move, Result, Setup, Turn, refuse};

use crate::bot;
use crate::folder::holds_run;
use crate::harness::{Event, Harness};

/// The limit on an agent's text, and on its label.
pub const MAX_TEXT_BYTES: usize = 4096;

/// An agent in a tournament.
#[derive(Clone)]
pub struct Entrant {
    /// The key of its results.
    pub label: String,
    /// The text that it was made from, without the label.
    pub spec: String,
    /// Makes its players.
    pub factory: AgentFactory,
    /// The fewest games to give a thread at once.
    pub min_batch: u64,
    /// In a sweep: the value of each parameter in its text.
    pub params: BTreeMap<String, String>,
    /// Why it cannot play, if it is entered all the same.
    pub cannot_start: Option<Error>,
}

impl Entrant {
    /// Loads an agent from `[LABEL=]NAME[:KEY=VALUE,...]` or `[LABEL=]exec:COMMAND`, with advice for
    /// what people mistype on a command line.
    pub fn parse(text: &str, setup: &Setup, harness: &Harness) -> Result<Self> {
        let (label, spec) = Self::split(text);
        Self::load_typed(label, spec, setup, harness)
    }

    /// The label and the rest of an agent's text. `LABEL=` counts only before the first `:`.
    pub fn split(text: &str) -> (&str, &str) {
        text.split_once('=').filter(|(label, _)| !label.contains(':')).unwrap_or((text, text))
    }

    /// As [`Entrant::parse`], for a text that is already split.
    pub fn load_typed(label: &str, spec: &str, setup: &Setup, harness: &Harness) -> Result<Self> {
        Self::load(label, spec, setup, harness).map_err(|error| {
            // `expectimax,depth=3` and `expectimax depth=3` read as a label and an agent named `3`.
            let mut options = AGENTS.iter().flat_map(|agent| agent.options);
            let label_ends_in_option = label != spec && options.any(|option| label.ends_with(option.key()));
            match likely_meaning(spec) {
                Some(meant) => Error::input(format!("{} is no agent; did you mean {meant}?", quoted(spec))),
                None if label_ends_in_option => error.advise("options follow a colon: NAME:KEY=VALUE"),
                None => error,
            }
        })
    }

    /// Loads an agent under a label of any text.
    pub fn load(label: &str, spec: &str, setup: &Setup, harness: &Harness) -> Result<Self> {
        if spec.len() > MAX_TEXT_BYTES {
            refuse!("the agent {} is over the limit of {MAX_TEXT_BYTES} bytes; shorten it", quoted(spec));
        }
        let factory = match spec.split_once(':').unwrap_or((spec, "")) {
            (BOT_NAME, command) => bot::factory(label, command, harness)?,
            ("stored", _) => refuse!("{} can only be a side of a comparison; use `compare`", quoted(spec)),
            _ => catalog::load(spec, &harness.load_context(setup))?,
        };
        if let Some(trained_on) = &factory.identity.trained_on {
            harness.report(Event::OtherChances { agent: label, trained_on });
        }
        Ok(Self::new(label, spec, factory))
    }

    /// An agent that is loaded already.
    pub fn new(label: &str, spec: &str, factory: AgentFactory) -> Self {
        Self {
            label: label.into(),
            spec: spec.into(),
            factory,
            min_batch: 1,
            params: BTreeMap::new(),
            cannot_start: None,
        }
    }

    /// An agent that could not be loaded. A tournament that keeps going withdraws it.
    pub fn unloaded(label: &str, spec: &str, cause: Error) -> Self {
        let mut factory = AgentFactory::of_agent(|_| Unloaded);
        factory.identity = match spec.split_once(':') {
            Some((BOT_NAME, command)) => bot::identity(command),
            _ => Identity { name: "not loaded".into(), ..Identity::default() },
        };
        Self { cannot_start: Some(cause), ..Self::new(label, spec, factory) }
    }

    /// An agent that only the calling program has. Its `language` is `rust` or `python`. No other
    /// program can play its games again, so a stored run keeps its moves.
    pub fn custom(label: &str, language: &str, mut factory: AgentFactory) -> Self {
        factory.identity.name = language.into();
        factory.identity.repeatable = false;
        Self::new(label, language, factory)
    }

    /// Whether it is an outside bot.
    pub fn is_bot(&self) -> bool {
        self.factory.identity.name == BOT_NAME
    }
}

/// Stands in for an agent that is withdrawn before its first game.
struct Unloaded;

impl Agent for Unloaded {
    fn choose(&mut self, _: &mut Turn) -> Move {
        unreachable!("a withdrawn agent is never asked")
    }
}

/// The agent that a bare file, folder or command probably stands for.
fn likely_meaning(spec: &str) -> Option<String> {
    if spec.contains(':') || AGENTS.iter().any(|agent| agent.name == spec) {
        return None;
    }
    let path = Path::new(spec);
    let text = printable(spec);
    match path.extension().and_then(|extension| extension.to_str()) {
        _ if holds_run(path) => Some(format!("stored:{text}, which `compare` takes")),
        Some("weights" | "w" | "xz") => Some(format!("ntuple:weights={text}")),
        Some("py") if path.is_file() => Some(format!("\"exec:python3 {text}\", in quotes")),
        Some("js") if path.is_file() => Some(format!("\"exec:node {text}\", in quotes")),
        _ if spec.contains(' ') || path.is_file() => Some(format!("\"exec:{text}\"")),
        _ => None,
    }
}
