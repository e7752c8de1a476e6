//! The agents that calls have loaded.

use std::collections::HashMap;
use std::sync::Arc;

use arena2048_agents::{AgentFactory, PlayContext};
use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, Rules, Setup, Size, SpawnChances};
use arena2048_session::{Analyzer, autoplay_agents};
use parking_lot::Mutex;

type LoadAgent = dyn Fn(&str, &Setup) -> Result<AgentFactory> + Send + Sync;
/// An agent's text, and the kind of game that it is loaded for.
type Key = (String, Rules, Size, SpawnChances);

pub struct Agents {
    context: PlayContext,
    /// The seed of analyses.
    seed: u64,
    load: Box<LoadAgent>,
    factories: Mutex<HashMap<Key, AgentFactory>>,
}

impl Agents {
    pub fn new(context: PlayContext, seed: u64, load: Box<LoadAgent>) -> Self {
        Self { context, seed, load, factories: Mutex::default() }
    }

    /// A context whose stop ends one piece of work alone.
    pub fn new_context(&self) -> PlayContext {
        PlayContext { stop: self.context.stop.child(), ..self.context.clone() }
    }

    pub fn factory(&self, agent: &str, setup: &Setup) -> Result<AgentFactory> {
        let key = (agent.into(), setup.rules(), setup.size(), setup.chances());
        if let Some(factory) = self.factories.lock().get(&key) {
            return Ok(factory.clone());
        }
        // Loading may solve a table, for which the other agents must not wait.
        let factory = (self.load)(agent, setup)?;
        self.factories.lock().insert(key, factory.clone());
        Ok(factory)
    }

    /// An analyzer with this agent, or else with the default for each board.
    pub fn analyzer(self: &Arc<Self>, agent: Option<&str>, chances: SpawnChances) -> Analyzer {
        let agents = self.clone();
        Analyzer::new(agent, self.seed, chances, move |agent, setup| agents.factory(agent, setup))
    }
}

/// Agents come from a fixed list, so that no request can name a command or a file.
pub fn offered(agent: &str, setup: &Setup) -> Result<&'static str> {
    let offered = autoplay_agents(setup).into_iter().find(|&offered| offered == agent);
    offered.ok_or_else(|| Error::input(format!("the page does not offer the agent {}", quoted(agent))))
}
