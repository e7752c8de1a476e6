use std::collections::{BTreeMap, BTreeSet, HashSet};

use arena2048_agents::Identity;
use arena2048_agents::catalog::BOT_NAME;
use arena2048_agents::tables::TableId;
use arena2048_core::text::{difference, quoted};
use arena2048_core::{Result, refuse};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::entrants::entrant::Entrant;
use crate::entrants::limits::{check_agent_count, check_label};
use crate::folder::damaged;
use crate::harness::Harness;
use crate::plan::Plan;
use crate::plan::compare_config::CompareConfig;
use crate::plan::metric::Metric;
use crate::play::regret::Oracle;

/// Format 2 adds the settings of experiments. Format 3 adds packed moves, the metric, and bots' programs, limits and values.
pub const FORMAT: u64 = 3;

/// Every setting of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub(crate) format: u64,
    /// The version of the program that started it.
    pub version: String,
    /// Its games.
    #[serde(flatten)]
    pub plan: Plan,
    /// How long an outside bot could think.
    pub move_timeout_ms: u64,
    /// The extra time for its first answer.
    pub start_timeout_ms: u64,
    /// Its clock for a whole game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_time_ms: Option<u64>,
    /// Its limit on memory.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot_memory_mib: Option<u64>,
    /// For a run with regret: the expected score of perfect play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub optimal_score: Option<f64>,
    /// Its agents.
    pub agents: Vec<AgentRecord>,
    /// For a comparison: what was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<CompareConfig>,
}

/// An agent of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentRecord {
    /// Its label.
    #[serde(rename = "agent")]
    pub label: String,
    /// What was typed for it, without the label.
    pub spec: String,
    /// In a sweep: the value of each parameter in its text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, String>,
    /// The endgame tables that it used. Its options and its games decide which those are.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub tables: BTreeSet<TableId>,
    /// What decides its games.
    #[serde(flatten)]
    pub identity: Identity,
}

impl AgentRecord {
    pub(crate) fn of(entrant: &Entrant) -> Self {
        Self {
            label: entrant.label.clone(),
            spec: entrant.spec.clone(),
            params: entrant.params.clone(),
            tables: entrant.factory.tables.get(),
            identity: entrant.factory.identity.clone(),
        }
    }

    /// The agent as a command line has it, unless only a program can give it.
    pub fn argument(&self) -> Option<String> {
        if self.is_custom() {
            return None;
        }
        if self.label == self.spec {
            return Some(self.spec.clone());
        }
        // Only a program can put these in a label.
        Some(format!("{}={}", self.label.replace(['=', ':'], "-"), self.spec))
    }

    /// Whether it is an outside bot.
    pub fn is_bot(&self) -> bool {
        self.identity.name == BOT_NAME
    }

    /// The first thing that can change its games and differs.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        difference(&self.what_decides_games(), &other.what_decides_games())
            .or_else(|| self.changed_program(other))
    }

    /// Says which of a bot's programs has another hash there. One that either record lacks tells nothing.
    pub(crate) fn changed_program(&self, other: &Self) -> Option<String> {
        let mut programs = self.identity.programs.iter();
        let (path, _) = programs
            .find(|&(path, hash)| other.identity.programs.get(path).is_some_and(|other| other != hash))?;
        Some(format!("the file {} has changed", quoted(path)))
    }

    fn what_decides_games(&self) -> Self {
        let mut identity = Identity { programs: BTreeMap::new(), ..self.identity.clone() };
        // An asset may move. Its hash says whether it is the same.
        for asset in &self.identity.assets {
            identity.options.remove(&asset.role);
        }
        Self {
            label: self.label.clone(),
            spec: String::new(),
            params: BTreeMap::new(),
            tables: BTreeSet::new(),
            identity,
        }
    }

    /// Whether it came from [`Entrant::custom`].
    pub(crate) fn is_custom(&self) -> bool {
        !self.identity.repeatable && self.spec == self.identity.name
    }
}

impl Manifest {
    /// The manifest of a run that is about to start, and the oracle that its plan asks for.
    pub(crate) fn new(
        plan: &Plan,
        agents: Vec<AgentRecord>,
        harness: &Harness,
    ) -> Result<(Self, Option<Oracle>)> {
        let mut manifest = Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            plan: plan.clone(),
            move_timeout_ms: harness.bot_limits.per_move.as_millis() as u64,
            start_timeout_ms: harness.bot_limits.to_start.as_millis() as u64,
            game_time_ms: harness.bot_limits.per_game.map(|time| time.as_millis() as u64),
            bot_memory_mib: harness.bot_limits.memory,
            agents,
            comparison: None,
            optimal_score: None,
        };
        manifest.check()?;
        let oracle = Oracle::of(plan, harness)?;
        manifest.optimal_score = oracle.as_ref().map(|oracle| oracle.optimal_score);
        Ok((manifest, oracle))
    }

    pub(crate) fn parse(json: &[u8]) -> Result<Self> {
        match serde_json::from_slice::<Value>(json).map_err(damaged)?["format"].as_u64() {
            Some(1..=FORMAT) => {}
            Some(newer @ 1..) => {
                refuse!("the run has format {newer} and this release reads 1 to {FORMAT}; update arena2048")
            }
            _ => return Err(damaged("it has no valid `format`")),
        }
        let manifest: Self = serde_json::from_slice(json).map_err(damaged)?;
        manifest.check()?;
        Ok(manifest)
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.plan.check()?;
        if self.comparison.is_some() && self.agents.len() != 2 {
            return Err(damaged("a comparison has two agents"));
        }
        check_agent_count(self.agents.len())?;
        let mut labels = HashSet::new();
        self.agents.iter().try_for_each(|agent| check_label(&agent.label, &mut labels))
    }

    /// What its agents are ranked by.
    pub fn metric(&self) -> Metric {
        self.comparison.map_or(self.plan.metric(), |comparison| comparison.metric)
    }

    /// Whether an outside bot plays, so that the limits on bots can change a game.
    pub fn has_bot(&self) -> bool {
        self.agents.iter().any(AgentRecord::is_bot)
    }

    /// The command that made it: `run` or `compare`.
    pub fn command(&self) -> &'static str {
        if self.comparison.is_some() { "compare" } else { "run" }
    }

    /// The first setting that can change a game or its line and differs, as `NAME is THIS against THAT`.
    pub(crate) fn difference(&self, other: &Manifest) -> Option<String> {
        difference(&self.what_decides_games(), &other.what_decides_games())
    }

    fn what_decides_games(&self) -> Self {
        let agents = self.agents.iter().map(AgentRecord::what_decides_games).collect();
        let mut manifest = Manifest { format: 0, version: String::new(), agents, ..self.clone() };
        if !self.has_bot() {
            manifest.move_timeout_ms = 0;
            manifest.start_timeout_ms = 0;
            manifest.game_time_ms = None;
            manifest.bot_memory_mib = None;
        }
        manifest
    }
}
