//! The agents that the page's calls use.

use arena2048_agents::recommended::{autoplay_agents, in_plain_words};
use arena2048_agents::{Analyzer, LoadedAgents, PlayContext};
use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, Setup, SpawnChances};
use serde_json::{Value, json};

pub struct Agents {
    pub loaded: LoadedAgents,
    pub context: PlayContext,
    /// The seed of analyses.
    pub seed: u64,
}

impl Agents {
    /// A context whose stop ends one piece of work alone.
    pub fn new_context(&self) -> PlayContext {
        PlayContext { stop: self.context.stop.child(), ..self.context.clone() }
    }

    /// An analyzer with this agent, or else with the default for each board.
    pub fn analyzer(&self, agent: Option<&str>, chances: SpawnChances) -> Analyzer {
        Analyzer::new(agent, self.seed, chances, self.loaded.clone())
    }
}

/// The agents for a kind of game, the strongest first, each with its name for a player.
pub fn offer(setup: &Setup) -> Value {
    autoplay_agents(setup)
        .into_iter()
        .map(|agent| json!({ "agent": agent, "name": in_plain_words(agent) }))
        .collect()
}

/// Agents come from a fixed list, so that no request can name a command or a file.
pub fn offered(agent: &str, setup: &Setup) -> Result<&'static str> {
    let offered = autoplay_agents(setup).into_iter().find(|&offered| offered == agent);
    offered.ok_or_else(|| Error::input(format!("the page does not offer the agent {}", quoted(agent))))
}
