//! A tournament's plots.

use std::collections::BTreeSet;

use arena2048_runner::{AgentRecord, AgentSummary, Metric, Summary, Tally};

use crate::chart::{Axis, Chart, Scale, Series, compact};
use crate::figures::duration;
use crate::standings;

fn share_axis() -> Axis {
    Axis::new("share of games", Scale::Linear, |share| format!("{:.0}%", 100.0 * share))
}

pub fn distributions<'a>(summary: &Summary, tallies: impl Iterator<Item = &'a Tally>) -> Chart {
    let series = |(agent, tally): (&AgentSummary, &Tally)| {
        let mut points: Vec<[f64; 2]> = Vec::new();
        // The games that scored at least this much.
        let mut left = agent.games;
        for (score, count) in tally.scores.sorted() {
            let share = |games: u64| games as f64 / agent.games as f64;
            // Steps of under half a percent cannot be seen, and would only swell the file.
            if points.last().is_none_or(|last| last[1] - share(left - count) >= 0.005) || left == count {
                points.extend([left, left - count].map(|games| [score.max(1) as f64, share(games)]));
            }
            left -= count;
        }
        Series::new(&agent.agent, points)
    };
    let x = Axis::new("score", Scale::Log10, compact);
    Chart { x, y: share_axis(), series: summary.agents.iter().zip(tallies).map(series).collect() }
}

pub fn tiles_reached(summary: &Summary) -> Chart {
    let tiles = standings::tiles_reached(summary);
    let series = |agent: &AgentSummary| {
        let point = |(place, &tile)| [place as f64, agent.share_reaching(tile)];
        Series::new(&agent.agent, tiles.iter().enumerate().map(point).collect())
    };
    let x = Axis::of_names("tile", tiles.iter().map(u64::to_string).collect());
    Chart { x, y: share_axis(), series: summary.agents.iter().map(series).collect() }
}

/// The chance of living through each stretch, as Kaplan and Meier estimate it. A game that starts late
/// or is cut short counts only in the stretches that it came to. A failed game counts as a death.
pub fn survival(summary: &Summary) -> Chart {
    let series = |agent: &AgentSummary| {
        let mut alive = 1.0;
        let mut points = Vec::new();
        for stretch in agent.survival.iter().flatten() {
            if points.is_empty() {
                points.push([stretch.from as f64, alive]);
            }
            alive *= 1.0 - (stretch.died + stretch.failed) as f64 / stretch.arrived.max(1) as f64;
            points.push([stretch.to as f64, alive]);
        }
        Series::new(&agent.agent, points)
    };
    let x = Axis::new("sum of the tiles", Scale::Linear, compact);
    Chart { x, y: share_axis(), series: summary.agents.iter().map(series).collect() }
}

/// For each parameter of a sweep, the metric against its values. `summary` has the agents in the
/// order of `records`.
pub fn sweeps<'a>(records: &'a [AgentRecord], summary: &Summary) -> Vec<(&'a str, Chart)> {
    let keys: BTreeSet<&String> = records.iter().flat_map(|record| record.params.keys()).collect();
    keys.into_iter().map(|key| (key.as_str(), sweep(key, records, summary))).collect()
}

/// A line joins the agents that differ only in this parameter.
fn sweep(key: &str, records: &[AgentRecord], summary: &Summary) -> Chart {
    let mut values: Vec<String> = Vec::new();
    let mut lines: Vec<Series> = Vec::new();
    for (record, agent) in records.iter().zip(&summary.agents) {
        let Some(value) = record.params.get(key) else { continue };
        let place = values.iter().position(|known| known == value).unwrap_or(values.len());
        if place == values.len() {
            values.push(value.clone());
        }
        let x = place as f64;
        let others = record.params.iter().filter(|(other, _)| *other != key);
        let name = others
            .fold(record.identity.name.clone(), |name, (other, value)| format!("{name}, {other}={value}"));
        let has_room = |line: &Series| line.name == name && line.points.iter().all(|point| point[0] != x);
        let line = lines.iter().position(has_room).unwrap_or(lines.len());
        if line == lines.len() {
            lines.push(Series::new(&name, Vec::new()));
        }
        let interval = match summary.metric {
            Metric::Score => agent.mean_score_ci95,
            Metric::Wins => Some(agent.win_rate_ci95),
            Metric::Reached => agent.reached_rate_ci95,
        };
        lines[line].points.push([x, agent.mean_of(summary.metric)]);
        lines[line].intervals.extend(interval.map(|[low, high]| [x, low, high]));
    }
    let is_score = summary.metric == Metric::Score;
    let y = if is_score { Axis::new("mean score", Scale::Linear, compact) } else { share_axis() };
    Chart { x: Axis::of_names(key, values), y, series: lines }
}

pub fn is_timed(agent: &AgentSummary) -> bool {
    agent.timing.seconds_per_move > 0.0
}

pub fn speeds(agents: &[AgentSummary]) -> Chart {
    let series = |agent: &AgentSummary| {
        Series::new(&agent.agent, vec![[agent.timing.seconds_per_move, agent.mean_score.max(1.0)]])
    };
    Chart {
        x: Axis::new("time per move", Scale::Log10, duration),
        y: Axis::new("mean score", Scale::Log10, compact),
        series: agents.iter().map(series).collect(),
    }
}

/// Mean scores against times per move, as an SVG file. Each line has a name, and its points as seconds and score.
pub fn speed_plot(lines: &[(String, Vec<[f64; 2]>)]) -> String {
    let chart = Chart {
        x: Axis::new("time per move", Scale::Log10, duration),
        y: Axis::new("mean score", Scale::Linear, compact),
        series: lines.iter().map(|(name, points)| Series::new(name, points.clone())).collect(),
    };
    chart.svg().into_string()
}
