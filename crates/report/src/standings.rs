//! A tournament's tables.

use std::collections::BTreeSet;

use arena2048_core::text::{bytes, counted, grouped, printable};
use arena2048_runner::{AgentSummary, Metric, Reach, Summary};

use crate::figures::{duration, interval, percent, points, rate, share};
use crate::text_table::{TextTable, escape_markdown};

/// A terminal has room for the intervals of only this many tiles.
const TILES_IN_A_TERMINAL: usize = 4;

/// A tournament for a terminal.
pub fn table(summary: &Summary) -> String {
    page(summary, TILES_IN_A_TERMINAL, TextTable::text, printable)
}

/// A tournament as Markdown.
pub fn markdown(summary: &Summary) -> String {
    page(summary, usize::MAX, TextTable::markdown, |note| escape_markdown(&printable(note)))
}

/// The heading, the tables and the notes, with blank lines between them.
fn page(
    summary: &Summary,
    max_tiles: usize,
    lay_out: fn(&TextTable) -> String,
    escape: fn(&str) -> String,
) -> String {
    let mut summary = summary.ranked();
    // In an unfinished run, some may have played no game yet.
    summary.agents.retain(|agent| agent.games > 0);
    let summary = &summary;
    let mut parts = vec![heading(summary) + "\n"];
    parts.extend(tables(summary, max_tiles).iter().map(lay_out));
    parts.extend(notes(summary).iter().map(|note| escape(note) + "\n"));
    parts.join("\n")
}

pub fn heading(summary: &Summary) -> String {
    let setup = &summary.setup;
    let parts = [
        Some(format!("{} on {}, seed {}", setup.rules(), setup.size(), setup.seed())),
        (!setup.chances().is_usual()).then(|| format!("rare chance {}", setup.chances())),
        setup.start().map(|start| format!("from {start}")),
        summary.starts.map(|boards| format!("from {}", counted(boards, "start board"))),
        summary.stop_at.map(|tile| format!("until {tile}")),
        summary.unfinished_games.map(|_| "unfinished".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// All tables, with the intervals of at most this many tiles.
pub fn tables(summary: &Summary, max_tiles: usize) -> Vec<TextTable> {
    let always = [leaderboard(summary, true), largest_tiles(summary), reaches(summary, max_tiles)];
    always.into_iter().chain(regrets(summary)).chain(survival(summary)).collect()
}

pub fn regrets(summary: &Summary) -> Option<TextTable> {
    let perfect = format!("of perfect ({})", points(summary.agents.first()?.regret?.optimal_score));
    let mut table = TextTable::new(1, ["agent", &perfect, "regret per game", "95% interval"]);
    for agent in &summary.agents {
        let regret = agent.regret?;
        let share = format!("{:.1}%", 100.0 * regret.share_of_optimal);
        table.add([
            agent.agent.clone(),
            share,
            points(regret.mean_regret),
            interval(regret.mean_regret_ci95),
        ]);
    }
    Some(table)
}

/// A comparison has no use for ranks, since its verdict says more.
pub fn leaderboard(summary: &Summary, with_ranks: bool) -> TextTable {
    type Cell = fn(&AgentSummary) -> String;

    let rank = match summary.metric {
        Metric::Score => "rank".into(),
        metric => format!("rank by {metric}"),
    };
    let wins = format!("games {}+", summary.goal);
    let cells = format!("cells {}+", summary.goal);
    let any = |has: fn(&AgentSummary) -> bool| summary.agents.iter().any(has);
    // Each column's title, whether it is shown, and its cells.
    let columns: [(&str, bool, Cell); 16] = [
        ("agent", true, |agent| {
            let mark = if agent.failed > agent.games / 2 { " (FAILED most games)" } else { "" };
            format!("{}{mark}", agent.agent)
        }),
        (&rank, with_ranks && summary.agents.len() > 1, |agent| agent.rank.to_string()),
        ("games", true, |agent| grouped(agent.games)),
        ("mean", true, |agent| points(agent.mean_score)),
        ("95% interval", true, |agent| interval(agent.mean_score_ci95)),
        ("median", true, |agent| points(agent.median_score)),
        ("best", true, |agent| grouped(agent.max_score)),
        ("tile", true, |agent| agent.max_tile.to_string()),
        (&wins, true, |agent| grouped(agent.wins)),
        (&cells, true, |agent| grouped(agent.goal_tiles)),
        ("reached", summary.stop_at.is_some(), |agent| {
            share(Reach::of(agent.reached.unwrap_or(0), agent.games))
        }),
        ("moves/s", true, |agent| rate(agent.timing.moves_per_second)),
        ("slowest move", any(|agent| agent.timing.slowest_move_seconds.is_some()), |agent| {
            agent.timing.slowest_move_seconds.map_or("-".into(), duration)
        }),
        ("CPU time", any(|agent| agent.timing.cpu_seconds.is_some()), |agent| {
            agent
                .timing
                .cpu_seconds
                .map_or("-".into(), |seconds| format!("{} s", grouped(format_args!("{seconds:.1}"))))
        }),
        ("memory", any(|agent| agent.timing.peak_memory_bytes.is_some()), |agent| {
            agent.timing.peak_memory_bytes.map_or("-".into(), bytes)
        }),
        ("failed", any(|agent| agent.failed > 0), |agent| grouped(agent.failed)),
    ];
    let shown = || columns.iter().filter(|&&(_, is_shown, _)| is_shown);
    let mut table = TextTable::new(1, shown().map(|(title, ..)| title));
    for agent in &summary.agents {
        table.add(shown().map(|(.., cell)| cell(agent)));
    }
    table
}

/// Every tile that was the largest of some game.
pub fn tiles(summary: &Summary) -> BTreeSet<u64> {
    summary.agents.iter().flat_map(|agent| agent.max_tile_counts.keys().copied()).collect()
}

/// Every tile from the least to the greatest that was the largest of some agent's game.
pub fn tiles_reached(summary: &Summary) -> BTreeSet<u64> {
    summary.agents.iter().flat_map(|agent| agent.reach.keys().copied()).collect()
}

fn largest_tiles(summary: &Summary) -> TextTable {
    let tiles: Vec<u64> = tiles(summary).into_iter().collect();
    by_tile(summary, "largest tile", &tiles, |agent, tile| {
        percent(*agent.max_tile_counts.get(&tile).unwrap_or(&0) as f64 / agent.games.max(1) as f64)
    })
}

/// The share of games that reach each of the largest tiles, with its 95% interval.
pub fn reaches(summary: &Summary, max_tiles: usize) -> TextTable {
    let tiles: Vec<u64> = tiles_reached(summary).into_iter().collect();
    let largest = &tiles[tiles.len().saturating_sub(max_tiles)..];
    by_tile(summary, "games reaching", largest, |agent, tile| share(agent.reach_of(tile)))
}

fn by_tile(
    summary: &Summary,
    title: &str,
    tiles: &[u64],
    cell: impl Fn(&AgentSummary, u64) -> String,
) -> TextTable {
    let mut table =
        TextTable::new(1, [title.to_string()].into_iter().chain(tiles.iter().map(u64::to_string)));
    for agent in &summary.agents {
        table.add([agent.agent.clone()].into_iter().chain(tiles.iter().map(|&tile| cell(agent, tile))));
    }
    table
}

fn survival(summary: &Summary) -> Option<TextTable> {
    let mut table = TextTable::new(1, ["agent", "sum of tiles", "arrived", "died", "of those", "failed"]);
    for agent in &summary.agents {
        for stretch in agent.survival.as_ref()?.iter().filter(|stretch| stretch.arrived > 0) {
            table.add([
                agent.agent.clone(),
                format!("{} to {}", grouped(stretch.from), grouped(stretch.to - 1)),
                grouped(stretch.arrived),
                grouped(stretch.died),
                percent(stretch.died as f64 / stretch.arrived as f64),
                grouped(stretch.failed),
            ]);
        }
    }
    Some(table)
}

/// What a reader must know before trusting the figures.
pub fn notes(summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(games) = summary.unfinished_games {
        notes.push(format!("The run is unfinished: these figures lack {}.", counted(games, "game")));
    }
    let cut_short: u64 = summary.agents.iter().map(|agent| agent.cut_short).sum();
    if cut_short > 0 {
        notes.push(format!(
            "Cut short: the limit on moves ended {}, so scores and tiles are not those of whole games.",
            counted(cut_short, "game")
        ));
    }
    let reached: u64 = summary.agents.iter().filter_map(|agent| agent.reached).sum();
    if let Some(tile) = summary.stop_at.filter(|_| reached > 0) {
        notes.push(format!(
            "Cut short: {} stopped at {tile}, so scores and tiles are not those of whole games.",
            counted(reached, "game")
        ));
    }
    for agent in &summary.agents {
        if let Some(chance) = &agent.trained_on {
            notes.push(format!(
                "{} was trained on a rare chance of {chance}, and not on that of these games.",
                agent.agent
            ));
        }
        if agent.failed > 0 {
            let causes: Vec<_> =
                agent.failures.iter().map(|(cause, count)| format!("{count} {cause}")).collect();
            let label = &agent.agent;
            let causes = causes.join(", ");
            notes
                .push(format!("Failed games of {label}: {causes}. They count with the score that they had."));
        }
        if agent.time_budget {
            notes.push(format!(
                "Not repeatable: {} has a time budget, so another run gives other games.",
                agent.agent
            ));
        }
    }
    notes
}
