//! A tournament's tables.

use std::collections::BTreeSet;

use arena2048_core::text::{grouped, printable};
use arena2048_runner::{AgentSummary, Summary};

use crate::figures::{interval, percent, points, rate};
use crate::text_table::{TextTable, escape_markdown};

/// A tournament for a terminal.
pub fn table(summary: &Summary) -> String {
    page(summary, TextTable::text, printable)
}

/// A tournament as Markdown.
pub fn markdown(summary: &Summary) -> String {
    page(summary, TextTable::markdown, |note| escape_markdown(&printable(note)))
}

/// The heading, the tables and the notes, with blank lines between them.
fn page(summary: &Summary, lay_out: fn(&TextTable) -> String, escape: fn(&str) -> String) -> String {
    let mut parts = vec![heading(summary) + "\n"];
    parts.extend(tables(summary).iter().map(lay_out));
    parts.extend(notes(summary).iter().map(|note| escape(note) + "\n"));
    parts.join("\n")
}

pub fn heading(summary: &Summary) -> String {
    let setup = &summary.setup;
    let start = setup.start().map_or(String::new(), |start| format!(", from {start}"));
    format!("{} on {}, seed {}{start}", setup.rules(), setup.size(), setup.seed())
}

pub fn tables(summary: &Summary) -> Vec<TextTable> {
    [leaderboard(summary), largest_tiles(summary)].into_iter().chain(regrets(summary)).collect()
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

pub fn leaderboard(summary: &Summary) -> TextTable {
    let wins = format!("games {}+", summary.goal);
    let cells = format!("cells {}+", summary.goal);
    let header = [
        "agent",
        "games",
        "mean",
        "95% interval",
        "median",
        "best",
        "tile",
        &wins,
        &cells,
        "moves/s",
        "failed",
    ];
    // The last column is shown only if a game failed.
    let columns = header.len() - usize::from(summary.agents.iter().all(|agent| agent.failed == 0));
    let mut table = TextTable::new(1, &header[..columns]);
    for agent in &summary.agents {
        let row = [
            agent.agent.clone(),
            grouped(agent.games),
            points(agent.mean_score),
            interval(agent.mean_score_ci95),
            points(agent.median_score),
            grouped(agent.max_score),
            agent.max_tile.to_string(),
            grouped(agent.wins),
            grouped(agent.goal_tiles),
            rate(agent.timing.moves_per_second),
            grouped(agent.failed),
        ];
        table.add(row.into_iter().take(columns));
    }
    table
}

/// Every tile that was the largest of some game.
pub fn tiles(summary: &Summary) -> BTreeSet<u64> {
    summary.agents.iter().flat_map(|agent| agent.max_tile_counts.keys().copied()).collect()
}

fn largest_tiles(summary: &Summary) -> TextTable {
    let share = |agent: &AgentSummary, tile| {
        *agent.max_tile_counts.get(&tile).unwrap_or(&0) as f64 / agent.games.max(1) as f64
    };
    by_tile(summary, "largest tile", share)
}

pub fn by_tile(summary: &Summary, title: &str, share: impl Fn(&AgentSummary, u64) -> f64) -> TextTable {
    let tiles = tiles(summary);
    let mut table =
        TextTable::new(1, [title.to_string()].into_iter().chain(tiles.iter().map(u64::to_string)));
    for agent in &summary.agents {
        table.add(
            [agent.agent.clone()].into_iter().chain(tiles.iter().map(|&tile| percent(share(agent, tile)))),
        );
    }
    table
}

/// What a reader must know before trusting the figures.
pub fn notes(summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    for agent in &summary.agents {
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
