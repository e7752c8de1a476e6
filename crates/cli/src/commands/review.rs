use std::path::PathBuf;

use arena2048_core::text::counted;
use arena2048_core::{Result, refuse};
use arena2048_runner::Harness;
use arena2048_runner::review::{LISTED_MISTAKES, ReviewRequest};
use clap::Args;

use crate::arguments::count;
use crate::output::FormatFlag;

/// Judge many games at once, and say where the player goes wrong
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 review runs/first --player greedy
  arena2048 review runs/first --player greedy --games 100 --worst hard.txt
  arena2048 review record.vrs game.json
  arena2048 review replays --agent champion:level=3")]
pub struct Review {
    /// A run's folder, or else saved games, replays and folders of them
    #[arg(value_name = "DIR|FILE", required = true)]
    sources: Vec<PathBuf>,
    /// In a run: the agent's label
    #[arg(long, value_name = "LABEL")]
    player: Option<String>,
    /// Judge only the first games [default: all]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    games: Option<u64>,
    /// The judge [default: the champion, or perfect play on a small board]
    #[arg(long, value_name = "AGENT")]
    agent: Option<String>,
    /// How many of the costliest mistakes to list and to write [default: 10 and 100]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Write their boards to this file, for --starts
    #[arg(long, value_name = "FILE")]
    worst: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlag,
}

impl Review {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let Self { sources, player, games, agent, top, worst, format } = self;
        let reviewed = ReviewRequest { sources, player, games, agent, top, worst }.review(harness)?;
        format.print(&reviewed, || {
            arena2048_report::review_of_games(&reviewed.summary, top.unwrap_or(LISTED_MISTAKES))
                + &arena2048_report::missing_tables(&reviewed.missing_tables)
        })?;
        if !reviewed.unreadable.is_empty() {
            refuse!(
                "{} could not be read whole; the rest was judged",
                counted(reviewed.unreadable.len(), "file")
            );
        }
        Ok(())
    }
}
