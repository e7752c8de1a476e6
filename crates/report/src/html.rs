//! One page that needs nothing but itself.

use std::path::Path;

use arena2048_core::Result;
use arena2048_core::text::{CommandLine, counted, grouped, printable};
use arena2048_runner::store::StoredRun;
use arena2048_runner::{Harness, Metric, Summary};
use arena2048_storage::read_start;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::chart::Chart;
use crate::comparison::conclusion;
use crate::paired::differences;
use crate::plots::{distributions, is_timed, speeds, survival, sweeps, tiles_reached};
use crate::reproduce::{play_command, verify_command};
use crate::review;
use crate::standings::{heading, leaderboard, notes, reaches, regrets, tables};

/// A tournament's tables as an HTML fragment, for a notebook.
pub fn html_tables(summary: &Summary) -> String {
    let summary = &summary.ranked();
    let fragment = html! {
        p { (heading(summary)) }
        @for table in tables(summary, usize::MAX) { (table.html()) }
        @for note in notes(summary) { p { (printable(&note)) } }
    };
    fragment.into_string()
}

/// The report on a stored run. Its review takes a few seconds, and needs the run to be finished.
pub fn html_page(run: &StoredRun, with_review: bool, harness: &Harness) -> Result<String> {
    let (tallies, index) = run.scan_so_far(harness)?;
    let mut entered = run.summary_of(&tallies);
    run.add_survival(&mut entered)?;
    let ranking = entered.ranking();
    let ranked = entered.ranked();
    let verdict = run.comparison()?.map(|comparison| conclusion(&comparison, &CommandLine));
    let has_differences =
        ranking.len() > 1 && run.manifest.comparison.is_none() && entered.unfinished_games.is_none();
    let differences = has_differences.then(|| differences(run, &index, &ranking)).transpose()?;
    let has_review = with_review && entered.unfinished_games.is_none();
    let review = has_review.then(|| review::section(run, &ranking, harness)).transpose()?;
    let title = title(run);
    let timed: Vec<_> = ranked.agents.iter().filter(|agent| is_timed(agent)).cloned().collect();
    let measure = match ranked.metric {
        Metric::Score => "Score",
        Metric::Wins => "Wins",
        Metric::Reached => "Reaching the tile",
    };
    let games = run.manifest.plan.indexes();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "arena2048: " (title) " (" (heading(&ranked)) ")" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                p.lead { (heading(&ranked)) ". Every agent gets the same seeded games, numbers " (grouped(games.start)) " to " (grouped(games.end - 1)) "." }
                @if let Some([difference, verdict]) = &verdict {
                    h2 { "Verdict" }
                    p { strong { (verdict) } }
                    p { (difference) }
                }
                h2 { "Leaderboard" }
                (leaderboard(&ranked, verdict.is_none()).html())
                @for note in notes(&ranked) { p.warning { (printable(&note)) } }
                @if verdict.is_some() {
                    p.warning { "A comparison may stop after any game. Only the verdict's interval allows for that." }
                }
                @if let Some(regrets) = regrets(&ranked) { h2 { "Against perfect play" } (regrets.html()) }
                div.plots {
                    (figure("Score distributions", "The share of games that scored at least this much.", &distributions(&ranked, ranking.iter().map(|&agent| &tallies[agent]))))
                    (figure("Tiles reached", "The share of games that made each tile.", &tiles_reached(&ranked)))
                    (figure("Survival", "The share of games that are still alive as the tiles add up.", &survival(&ranked)))
                    @for (key, chart) in sweeps(&run.manifest.agents, &entered) {
                        (figure(&format!("{measure} against {}", printable(key)), "With 95% intervals.", &chart))
                    }
                    @if !timed.is_empty() {
                        (figure("Score against time", "One thread's time for a move. It alone depends on the machine.", &speeds(&timed)))
                    }
                }
                h2 { "Share of games reaching each tile" }
                p.lead { "With 95% intervals." }
                (reaches(&ranked, usize::MAX).html())
                @if let Some(differences) = &differences {
                    h2 { "Paired differences" }
                    p.lead { "By " (ranked.metric) ", on the same games. The intervals allow for the number of agents, and hold all at once." }
                    (differences.html())
                }
                @if let Some(review) = &review { (review) }
                h2 { "Reproduce" }
                @if let Some(command) = play_command(run) { pre { (command) } }
                @for agent in run.manifest.agents.iter().filter(|agent| agent.argument().is_none()) {
                    p { (printable(&agent.label)) " came from a " (printable(&agent.spec)) " program, and only that can play it again." }
                }
                p.lead { "Played with arena2048 " (printable(&run.manifest.version)) ". " @if let Some(command) = verify_command(run) { code { (command) } " checks the stored games." } }
            }
        }
    };
    Ok(page.into_string())
}

/// The name of the run's folder, and its agents if their labels are short.
fn title(run: &StoredRun) -> String {
    const MAX_LABEL_BYTES: usize = 60;

    let folder = run.folder.canonicalize().unwrap_or_else(|_| run.folder.clone());
    let labels: Vec<&str> = run.manifest.agents.iter().map(|agent| agent.label.as_str()).collect();
    let agents = Some(labels.join(", ")).filter(|list| list.len() <= MAX_LABEL_BYTES);
    let agents = agents.unwrap_or_else(|| counted(labels.len(), "agent"));
    printable(&format!("{}: {agents}", folder.file_name().unwrap_or_default().to_string_lossy()))
}

fn figure(title: &str, caption: &str, chart: &Chart) -> Markup {
    html! { figure { h2 { (title) } p.lead { (caption) } (chart.svg()) } }
}

/// Whether a file is empty or a page from [`html_page`], and so may be replaced by a new one.
pub fn is_report(path: &Path) -> bool {
    read_start(path)
        .is_ok_and(|start| start.is_empty() || String::from_utf8_lossy(&start).contains("<title>arena2048: "))
}
