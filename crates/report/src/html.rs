//! The report on a run.

use arena2048_core::Result;
use arena2048_core::text::{CommandLine, counted, grouped, printable};
use arena2048_runner::store::StoredRun;
use arena2048_runner::{Comparison, Harness, Metric, Summary};
use maud::html;

use crate::comparison::conclusion;
use crate::page::{PageOptions, figure, page};
use crate::paired::differences;
use crate::plots::{distributions, is_timed, speeds, survival, sweeps, tiles_reached};
use crate::private::published;
use crate::standings::{heading, leaderboard, notes, reaches, regrets, tables};
use crate::{games, reproduce, review};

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
pub fn html_page(run: &StoredRun, options: &PageOptions, harness: &Harness) -> Result<String> {
    let (tallies, index) = run.scan_so_far(harness)?;
    let mut entered = run.summary_of(&tallies);
    run.add_survival(&mut entered)?;
    let agents =
        if options.shows_commands { run.manifest.agents.clone() } else { published(&run.manifest.agents) };
    let labels: Vec<String> = agents.iter().map(|agent| agent.label.clone()).collect();
    entered.agents.iter_mut().zip(&labels).for_each(|(agent, label)| agent.agent.clone_from(label));
    let ranking = entered.ranking();
    let ranked = entered.ranked();
    let labelled = |comparison| Comparison { a: labels[0].clone(), b: labels[1].clone(), ..comparison };
    let verdict = run.comparison()?.map(|comparison| conclusion(&labelled(comparison), &CommandLine));
    let is_finished = entered.unfinished_games.is_none();
    let has_differences = is_finished && ranking.len() > 1 && run.manifest.comparison.is_none();
    let differences = has_differences.then(|| differences(run, &index, &ranking, &labels)).transpose()?;
    let has_games = is_finished && run.games().is_ok();
    let typical_games =
        has_games.then(|| games::section(run, &index, &ranking, &labels, harness)).transpose()?;
    let review = (is_finished && options.has_review)
        .then(|| review::section(run, &ranking, &labels, harness))
        .transpose()?;
    let timed: Vec<_> = ranked.agents.iter().filter(|agent| is_timed(agent)).cloned().collect();
    let measure = match ranked.metric {
        Metric::Score => "Score",
        Metric::Wins => "Wins",
        Metric::Reached => "Reaching the tile",
    };
    let games = run.manifest.plan.indexes();
    let body = html! {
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
        @if let Some(games) = &typical_games { (games) }
        div.plots {
            (figure("Score distributions", "The share of games that scored at least this much.", &distributions(&ranked, ranking.iter().map(|&agent| &tallies[agent]))))
            (figure("Tiles reached", "The share of games that made each tile.", &tiles_reached(&ranked)))
            (figure("Survival", "The share of games that are still alive as the tiles add up.", &survival(&ranked)))
            @for (key, chart) in sweeps(&agents, &entered) {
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
        (reproduce::section(run, options.shows_commands))
    };
    let title = options.title.clone().unwrap_or_else(|| title(run, &labels));
    Ok(page(&title, &heading(&ranked), &body))
}

/// The name of the run's folder, and its agents if their labels are short.
fn title(run: &StoredRun, labels: &[String]) -> String {
    const MAX_LABEL_BYTES: usize = 60;

    let agents = Some(labels.join(", ")).filter(|list| list.len() <= MAX_LABEL_BYTES);
    let agents = agents.unwrap_or_else(|| counted(labels.len(), "agent"));
    format!("{}: {agents}", reproduce::folder_name(run).display())
}
