//! The one cache of loaded agents.

use std::collections::HashMap;
use std::sync::Arc;

use arena2048_core::{Result, Rules, Setup, Size, SpawnChances};
use parking_lot::Mutex;

use crate::factory::AgentFactory;

type LoadAgent = dyn Fn(&str, &Setup) -> Result<AgentFactory> + Send + Sync;
/// An agent's text, and the kind of game that it is loaded for.
type Key = (String, Rules, Size, SpawnChances);
/// Loading may solve a table. Only those who want the same agent wait for that.
type Slot = Arc<Mutex<Option<AgentFactory>>>;

/// Loads each agent when it is first wanted, and keeps it. Clones share the agents.
#[derive(Clone)]
pub struct LoadedAgents {
    load: Arc<LoadAgent>,
    slots: Arc<Mutex<HashMap<Key, Slot>>>,
}

impl LoadedAgents {
    /// `load` loads an agent from its text, for games like the one that it is given.
    pub fn new(load: impl Fn(&str, &Setup) -> Result<AgentFactory> + Send + Sync + 'static) -> Self {
        Self { load: Arc::new(load), slots: Arc::default() }
    }

    /// The agent with this text, for games like this one.
    pub fn get(&self, agent: &str, setup: &Setup) -> Result<AgentFactory> {
        let key = (agent.into(), setup.rules(), setup.size(), setup.chances());
        let slot = self.slots.lock().entry(key).or_default().clone();
        let mut slot = slot.lock();
        let factory = slot.take().map_or_else(|| (self.load)(agent, setup), Ok)?;
        Ok(slot.insert(factory).clone())
    }
}
