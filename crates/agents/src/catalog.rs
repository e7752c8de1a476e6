//! The built-in agents by name.

use arena2048_core::text::quoted;
use arena2048_core::{Result, refuse};

use crate::built_in::{baselines, book, champion, endgame, expectimax, montecarlo, ntuple, optimal};
use crate::definition::AgentDef;
use crate::factory::AgentFactory;
use crate::identity::Identity;
use crate::load::LoadContext;
use crate::options::suggestion;

/// Every built-in agent, in the order of their names.
pub const AGENTS: &[AgentDef] = &[
    book::AGENT,
    champion::AGENT,
    baselines::CYCLE,
    endgame::AGENT,
    expectimax::AGENT,
    baselines::GREEDY,
    montecarlo::AGENT,
    ntuple::AGENT,
    optimal::AGENT,
    baselines::PRIORITY,
    baselines::RANDOM,
];

/// The name of outside bots. The runner starts them, and this crate only suggests the name.
pub const BOT_NAME: &str = "exec";

/// Loads an agent from `NAME[:KEY=VALUE,...]`.
pub fn load(text: &str, context: &LoadContext) -> Result<AgentFactory> {
    let (name, options) = text.split_once(':').unwrap_or((text, ""));
    find(name.trim())?.load(options, context)
}

/// Loads the agent that a stored run recorded, as it is in this release.
pub fn load_recorded(identity: &Identity, context: &LoadContext) -> Result<AgentFactory> {
    let options = identity.options.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    find(&identity.name)?.load_with(options, context)
}

/// Whether this is one of the four agents whose games never change.
pub fn is_baseline(agent: &Identity) -> bool {
    baselines::ALL.iter().any(|baseline| baseline.name == agent.name)
}

fn find(name: &str) -> Result<&'static AgentDef> {
    let Some(agent) = AGENTS.iter().find(|agent| agent.name == name) else {
        let hint = suggestion(name, AGENTS.iter().map(|agent| agent.name).chain([BOT_NAME]));
        refuse!("there is no agent {}; {hint}`arena2048 agents` lists them", quoted(name));
    };
    Ok(agent)
}
