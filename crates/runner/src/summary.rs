//! The one result type.

use std::collections::BTreeMap;

use arena2048_core::Setup;
use arena2048_stats::{Timing, proportion_interval};
use serde::Serialize;

use crate::plan::metric::Metric;
use crate::play::regret::Regret;

/// The results of a tournament. It serializes as the JSON of `arena2048 run`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The rules, size, start board and seed.
    #[serde(flatten)]
    pub setup: Setup,
    /// The tile that wins a game.
    pub goal: u64,
    /// The number of start boards, if the games start from a set of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts: Option<u64>,
    /// The tile at which games stop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_at: Option<u64>,
    /// What the agents are ranked by.
    pub metric: Metric,
    /// For a run that is not finished: the games, of all agents together, that are still to be played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished_games: Option<u64>,
    /// One result for each agent, in the order of entry.
    pub agents: Vec<AgentSummary>,
}

/// One agent's results. Only `timing` may differ between two runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AgentSummary {
    /// Its label.
    pub agent: String,
    /// 1, plus the number of agents that are clearly better by the metric.
    pub rank: u64,
    /// The games that it played.
    pub games: u64,
    /// The games that it failed. They keep their score and count in every figure.
    pub failed: u64,
    /// The failed games by cause: `illegal_move`, `timeout`, `crash`, `memory` or `withdrawn`.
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
    /// For each tile from the least to the greatest largest tile, the games that got at least that far.
    pub reach: BTreeMap<u64, Reach>,
    /// The games that ended at the limit on moves.
    #[serde(skip_serializing_if = "is_zero")]
    pub cut_short: u64,
    /// If there is a tile to stop at: the games that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reached: Option<u64>,
    /// Wilson's 95% interval for their share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reached_rate_ci95: Option<[f64; 2]>,
    /// Where its games ended, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub survival: Option<Vec<Stretch>>,
    /// The chance of the rare tile that it was trained or tuned on, if the games have another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trained_on: Option<String>,
    /// How it compares with perfect play, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regret: Option<Regret>,
    /// Whether it played against the clock, so that another run gives other games.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub time_budget: bool,
    /// How fast it played.
    pub timing: Timing,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// The games that got at least as far as some tile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reach {
    /// Their share.
    pub rate: f64,
    /// Wilson's 95% interval for that.
    pub ci95: [f64; 2],
}

impl Reach {
    /// This many games out of so many.
    pub fn of(count: u64, games: u64) -> Self {
        Self { rate: count as f64 / games.max(1) as f64, ci95: proportion_interval(count, games) }
    }
}

/// A stretch of the game, by the sum of the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stretch {
    /// The least sum in it.
    pub from: u64,
    /// The least sum past it.
    pub to: u64,
    /// The games that came to it, or started in it.
    pub arrived: u64,
    /// Those that got stuck in it.
    pub died: u64,
    /// Those that the agent failed in it.
    pub failed: u64,
}

impl Summary {
    /// The indexes of the agents, the best first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut ranking: Vec<usize> = (0..self.agents.len()).collect();
        ranking.sort_by(|&a, &b| {
            let (a, b) = (&self.agents[a], &self.agents[b]);
            a.rank.cmp(&b.rank).then(b.mean_of(self.metric).total_cmp(&a.mean_of(self.metric)))
        });
        ranking
    }

    /// The same results, with the best agent first.
    pub fn ranked(&self) -> Self {
        Self { agents: self.ranking().into_iter().map(|agent| self.agents[agent].clone()).collect(), ..*self }
    }
}

impl AgentSummary {
    /// The mean score, or the share of the games that count for the metric.
    pub fn mean_of(&self, metric: Metric) -> f64 {
        match metric {
            Metric::Score => self.mean_score,
            Metric::Wins => self.wins as f64 / self.games.max(1) as f64,
            Metric::Reached => self.reached.unwrap_or(0) as f64 / self.games.max(1) as f64,
        }
    }

    /// The share of games whose largest tile is at least this one.
    pub fn share_reaching(&self, tile: u64) -> f64 {
        self.reach_of(tile).rate
    }

    /// That share with its interval, for any tile.
    pub fn reach_of(&self, tile: u64) -> Reach {
        Reach::of(self.max_tile_counts.range(tile..).map(|(_, count)| count).sum(), self.games)
    }
}
