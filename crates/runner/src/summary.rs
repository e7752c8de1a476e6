//! The one result type.

use std::collections::BTreeMap;

use arena2048_core::Setup;
use serde::{Deserialize, Serialize};

use crate::regret::Regret;

/// The results of a tournament. It serializes as the JSON of `arena2048 run`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The rules, size, start board and seed.
    #[serde(flatten)]
    pub setup: Setup,
    /// The tile that wins a game.
    pub goal: u64,
    /// One result for each agent, in the order of entry.
    pub agents: Vec<AgentSummary>,
}

/// One agent's results. Only `timing` may differ between two runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AgentSummary {
    /// Its label.
    pub agent: String,
    /// The games that it played.
    pub games: u64,
    /// The games that it failed. They keep their score and count in every figure.
    pub failed: u64,
    /// The failed games by cause: `illegal_move`, `timeout` or `crash`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub failures: BTreeMap<String, u64>,
    /// The sum of the scores.
    pub total_score: u128,
    /// The sum of the games' lengths.
    pub total_moves: u128,
    /// The mean score.
    pub mean_score: f64,
    /// Student's 95% interval for the mean score. One game has none.
    pub mean_score_ci95: Option<[f64; 2]>,
    /// The median score.
    pub median_score: f64,
    /// The best score.
    pub max_score: u64,
    /// The largest tile of any game.
    pub max_tile: u64,
    /// The number of games by their largest tile.
    pub max_tile_counts: BTreeMap<u64, u64>,
    /// The games whose largest tile is at least the goal.
    pub wins: u64,
    /// Wilson's 95% interval for the share of wins.
    pub win_rate_ci95: [f64; 2],
    /// The cells at or above the goal on the final boards.
    pub goal_tiles: u64,
    /// How it compares with perfect play, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regret: Option<Regret>,
    /// Whether it played against the clock, so that another run gives other games.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub time_budget: bool,
    /// How fast it played.
    pub timing: Timing,
}

/// How fast an agent played. All are 0 if no game was timed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timing {
    /// The time during which some thread was playing it.
    pub seconds: f64,
    /// The timed moves over `seconds`.
    pub moves_per_second: f64,
    /// One thread's time for one move.
    pub seconds_per_move: f64,
}

impl Summary {
    pub(crate) fn new(setup: Setup, agents: Vec<AgentSummary>) -> Self {
        Self { setup, goal: setup.rules().goal(), agents }
    }
}

impl AgentSummary {
    /// The share of games whose largest tile is at least this one.
    pub fn share_reaching(&self, tile: u64) -> f64 {
        let games: u64 = self.max_tile_counts.range(tile..).map(|(_, count)| count).sum();
        games as f64 / self.games.max(1) as f64
    }
}
