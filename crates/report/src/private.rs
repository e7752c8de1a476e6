//! What a page for everybody leaves out: bots' commands, and paths.

use arena2048_runner::AgentRecord;

/// Whether an agent's text may hold a command or a path.
pub fn is_private(agent: &AgentRecord) -> bool {
    let is_loaded = agent.spec.starts_with(&agent.identity.name);
    agent.is_bot() || agent.identity.users_assets().next().is_some() || !is_loaded
}

/// The agents with a label in place of each command and path, and without the values of a sweep that are no numbers.
pub fn published(agents: &[AgentRecord]) -> Vec<AgentRecord> {
    let publish = |(agent, number): (&AgentRecord, usize)| {
        let mut agent = agent.clone();
        if is_private(&agent) {
            let is_number = |value: &str| value.parse::<f64>().is_ok();
            let shows_value =
                agent.params.values().any(|value| !is_number(value) && agent.label.contains(value));
            agent.params.retain(|_, value| is_number(value));
            if agent.label == agent.spec
                || ["exec:", "stored:"].iter().any(|start| agent.label.starts_with(start))
                || shows_value
            {
                let values: String =
                    agent.params.iter().map(|(key, value)| format!(", {key} {value}")).collect();
                agent.label = format!("{} #{number}{values}", if agent.is_bot() { "bot" } else { "agent" });
            }
        }
        agent
    };
    agents.iter().zip(1..).map(publish).collect()
}
