use std::collections::BTreeMap;

use arena2048_stats::{Histogram, Sample, Timing, mean_interval, proportion_interval, ranks};
use strum::EnumCount;

use crate::end::End;
use crate::manifest::{AgentRecord, Manifest};
use crate::plan::metric::Metric;
use crate::play::record::Outcome;
use crate::play::regret::RegretSums;
use crate::summary::{AgentSummary, Summary};

/// Exact counts over some games. Tallies merge in any order to the same result.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The games by score.
    pub scores: Histogram,
    max_tiles: Histogram,
    moves: u128,
    goal_tiles: u64,
    ends: [u64; End::COUNT],
    regrets: RegretSums,
}

impl Tally {
    #[inline(always)]
    pub(crate) fn add(&mut self, outcome: Outcome) {
        self.scores.add(outcome.score);
        self.max_tiles.add(outcome.max_tile);
        self.moves += u128::from(outcome.moves);
        self.goal_tiles += outcome.goal_tiles;
        self.ends[outcome.end as usize] += 1;
        if let Some(regret) = outcome.regret {
            self.regrets.add(regret);
        }
    }

    pub(crate) fn merge(&mut self, other: &Tally) {
        self.scores.merge(&other.scores);
        self.max_tiles.merge(&other.max_tiles);
        self.moves += other.moves;
        self.goal_tiles += other.goal_tiles;
        self.regrets.merge(other.regrets);
        for (count, more) in self.ends.iter_mut().zip(other.ends) {
            *count += more;
        }
    }

    pub(crate) fn games(&self) -> u64 {
        self.ends.iter().sum()
    }

    pub(crate) fn moves(&self) -> u128 {
        self.moves
    }

    fn summary(&self, agent: &AgentRecord, manifest: &Manifest, timing: Timing) -> AgentSummary {
        let games = self.games();
        let mean_score = self.scores.mean();
        let failures = End::FAILURES.map(|end| (end.to_string(), self.ends[end as usize]));
        let failures: BTreeMap<_, _> = failures.into_iter().filter(|&(_, count)| count > 0).collect();
        let max_tile_counts: BTreeMap<_, _> = self.max_tiles.sorted().into_iter().collect();
        let wins = max_tile_counts.range(manifest.plan.goal()..).map(|(_, count)| count).sum();
        let reached = manifest.plan.stop_at.map(|_| self.ends[End::Reached as usize]);
        let mut summary = AgentSummary {
            agent: agent.label.clone(),
            rank: 1,
            games,
            failed: failures.values().sum(),
            failures,
            total_score: self.scores.sum(),
            total_moves: self.moves,
            mean_score,
            mean_score_ci95: mean_interval(mean_score, self.scores.variance(), games),
            median_score: self.scores.median(),
            max_score: self.scores.max(),
            max_tile: self.max_tiles.max(),
            max_tile_counts,
            wins,
            win_rate_ci95: proportion_interval(wins, games),
            goal_tiles: self.goal_tiles,
            reach: BTreeMap::new(),
            cut_short: self.ends[End::MoveLimit as usize],
            reached,
            reached_rate_ci95: reached.map(|reached| proportion_interval(reached, games)),
            survival: None,
            trained_on: agent.identity.trained_on.clone(),
            regret: manifest.optimal_score.map(|optimal| self.regrets.summary(games, mean_score, optimal)),
            time_budget: agent.identity.has_time_budget(),
            timing,
        };
        let least = summary.max_tile_counts.keys().next().copied().unwrap_or(1);
        let tiles = (1..=u8::MAX).map(|code| manifest.plan.setup.rules().tile(code));
        let tiles = tiles.skip_while(|&tile| tile < least).take_while(|&tile| tile <= summary.max_tile);
        summary.reach = tiles.map(|tile| (tile, summary.reach_of(tile))).collect();
        summary
    }
}

/// The summary of a run, from each agent's tally and timing.
pub fn summarize(
    manifest: &Manifest,
    tallies: &[Tally],
    timings: impl IntoIterator<Item = Timing>,
) -> Summary {
    let agents = manifest.agents.iter().zip(tallies).zip(timings);
    let mut agents: Vec<_> =
        agents.map(|((agent, tally), timing)| tally.summary(agent, manifest, timing)).collect();
    let metric = manifest.metric();
    let sample = |(agent, tally): (&AgentSummary, &Tally)| match metric {
        Metric::Score => {
            Sample { count: agent.games, mean: agent.mean_score, variance: tally.scores.variance() }
        }
        Metric::Wins => Sample::of_successes(agent.wins, agent.games),
        Metric::Reached => Sample::of_successes(agent.reached.unwrap_or(0), agent.games),
    };
    let samples: Vec<Sample> = agents.iter().zip(tallies).map(sample).collect();
    for (agent, rank) in agents.iter_mut().zip(ranks(&samples)) {
        agent.rank = rank;
    }
    let plan = &manifest.plan;
    let unplayed =
        agents.iter().map(|agent| plan.games.saturating_sub(agent.games)).fold(0, u64::saturating_add);
    Summary {
        setup: plan.setup,
        goal: plan.goal(),
        starts: plan.starts.as_ref().map(|starts| starts.count()),
        stop_at: plan.stop_at,
        metric,
        unfinished_games: (unplayed > 0).then_some(unplayed),
        agents,
    }
}
