//! A tournament's plots.

use arena2048_runner::{AgentSummary, Summary, Tally};

use crate::chart::{Axis, Chart, Scale, Series, compact};
use crate::standings::tiles;

const SHARE: Axis =
    Axis { title: "share of games", scale: Scale::Linear, label: |share| format!("{:.0}%", 100.0 * share) };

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
        Series { name: agent.agent.clone(), points }
    };
    let x = Axis { title: "score", scale: Scale::Log10, label: compact };
    Chart { x, y: SHARE, series: summary.agents.iter().zip(tallies).map(series).collect() }
}

pub fn tiles_reached(summary: &Summary) -> Chart {
    let tiles = tiles(summary);
    let series = |agent: &AgentSummary| Series {
        name: agent.agent.clone(),
        points: tiles.iter().map(|&tile| [tile as f64, agent.share_reaching(tile)]).collect(),
    };
    let x = Axis { title: "tile", scale: Scale::Log2, label: |tile| format!("{tile:.0}") };
    Chart { x, y: SHARE, series: summary.agents.iter().map(series).collect() }
}

pub fn is_timed(agent: &AgentSummary) -> bool {
    agent.timing.seconds_per_move > 0.0
}

pub fn speeds(agents: &[AgentSummary]) -> Chart {
    let series = |agent: &AgentSummary| Series {
        name: agent.agent.clone(),
        points: vec![[agent.timing.seconds_per_move, agent.mean_score.max(1.0)]],
    };
    let duration = |seconds: f64| {
        let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
        let (unit, name) =
            units.into_iter().find(|&(unit, _)| seconds >= 0.999 * unit).unwrap_or((1e-9, "ns"));
        format!("{} {name}", compact(seconds / unit))
    };
    Chart {
        x: Axis { title: "time per move", scale: Scale::Log10, label: duration },
        y: Axis { title: "mean score", scale: Scale::Log10, label: compact },
        series: agents.iter().map(series).collect(),
    }
}

/// Each agent's mean score against its time per move, as an SVG file.
pub fn speed_plot(agents: &[AgentSummary]) -> String {
    speeds(agents).svg().into_string()
}
