//! The part of a report in which a reader steps through each agent's best, median and worst game.

use std::fmt::Write;

use arena2048_core::text::{counted, grouped, printable};
use arena2048_core::{Board, ErrorKind, Result};
use arena2048_formats::Replay;
use arena2048_runner::store::{RunIndex, StoredRun};
use arena2048_runner::{End, GameLine, Harness};
use maud::{Markup, PreEscaped, html};

/// The boards of all games together have at most this many cells. A game that is too long for its part keeps its end.
const MAX_CELLS: usize = 8_000_000;

/// `agents` are indexes into `labels`, and into the run's agents.
pub fn section(
    run: &StoredRun,
    index: &RunIndex,
    agents: &[usize],
    labels: &[String],
    harness: &Harness,
) -> Result<Markup> {
    let setup = &run.manifest.plan.setup;
    let max_frames = MAX_CELLS / setup.size().cells() / (3 * agents.len());
    let mut groups = Vec::new();
    let mut largest_code = 0;
    for &agent in agents {
        let games = run.worst_median_and_best(agent, Some(index)).and_then(|games| {
            games
                .into_iter()
                .rev()
                .map(|line| run.with_actions(agent, line, harness))
                .collect::<Result<Vec<_>>>()
        });
        match games {
            Ok(games) => {
                let largest_tile = games.iter().map(|line| line.max_tile).max().unwrap_or(0);
                largest_code = largest_code.max(setup.rules().code(largest_tile)?);
                let label = printable(&labels[agent]);
                let options = games.iter().zip(["best", "median", "worst"]);
                groups.push(html! { @for (line, kind) in options { (option(run, line, &format!("{label}: {kind}"), max_frames)) } });
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            // It played no game, or its moves cannot be had.
            Err(_) => {}
        }
    }
    let tiles: Vec<String> = (0..=largest_code).map(|code| setup.rules().tile(code).to_string()).collect();
    Ok(html! {
        @if !groups.is_empty() {
            h2 { "Games" }
            p.lead { "Each agent's best, median and worst game, by score." }
            div #games {
                select #game aria-label="Game" { @for group in &groups { (group) } }
                div #board data-columns=(setup.size().columns()) data-tiles=(tiles.join(" ")) {}
                p #caption aria-live="polite" {}
                div.steps {
                    button #back aria-label="A move back" { "←" }
                    input #turn type="range" aria-label="Move";
                    button #on aria-label="A move on" { "→" }
                }
            }
            script type="module" { (PreEscaped(include_str!("../page/games.js"))) }
        }
    })
}

/// Each frame is a character for each cell, the score, and the first letter of the move, with commas between them.
fn option(run: &StoredRun, line: &GameLine, name: &str, max_frames: usize) -> Markup {
    let actions = line.actions.as_deref().unwrap_or_default();
    let replay = Replay::of_actions(&run.manifest.plan.setup_of(line.game), line.game, actions).replay;
    let skipped = (replay.moves() + 1).saturating_sub(max_frames);
    let mut frames = String::new();
    for frame in replay.frames().skip(skipped) {
        frames
            .extend(frame.board.codes().filter_map(|code| char::from_u32(u32::from('0') + u32::from(code))));
        let _ = write!(frames, ",{},{} ", frame.score, frame.played.map_or("", |played| &played.name()[..1]));
    }
    let end = match line.end {
        End::Stuck => "No move is left.".into(),
        End::MoveLimit => "That is the limit on moves.".into(),
        End::Reached => "It has made the tile.".into(),
        failure => format!("It failed here: {failure}."),
    };
    html! {
        option data-frames=(frames.trim_end()) data-skipped=(skipped) data-end=(end) {
            (name) ", " (grouped(line.score)) " points (game " (line.game)
            @if skipped > 0 { ", its last " (counted(replay.moves() - skipped, "move")) }
            ")"
        }
    }
}
