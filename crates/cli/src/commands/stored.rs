//! The commands that read stored runs.

use std::path::PathBuf;

use arena2048_core::text::{CommandLine, counted};
use arena2048_core::{Result, refuse};
use arena2048_report::PageOptions;
use arena2048_runner::Harness;
use arena2048_runner::store::{self, StoredRun};
use arena2048_runner::tune::{StoredTuning, holds_tuning};
use arena2048_storage::{check_writable, shown, write_atomically};
use clap::Args;

use crate::console;
use crate::output::{FormatFlag, SummaryFormatFlag};

/// Print a stored run's summary, recomputed from its games
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 summary runs/first
  arena2048 summary runs/first --format csv
  arena2048 summary runs/first --survival")]
pub struct Summary {
    /// The run's folder
    dir: PathBuf,
    /// Add where the games ended, by the sum of the tiles
    #[arg(long)]
    survival: bool,
    #[command(flatten)]
    format: SummaryFormatFlag,
}

impl Summary {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let run = StoredRun::open(&self.dir)?;
        let mut summary = run.summary(harness)?;
        if let Some(games) = summary.unfinished_games {
            let command = run.manifest.command();
            console::tell(format_args!(
                "the run lacks {}; finish it with `{command} --resume`",
                counted(games, "game")
            ));
        }
        if self.survival {
            run.add_survival(&mut summary)?;
        } else if self.format.is_table()
            && let Some(comparison) = run.comparison()?
        {
            return console::print(&arena2048_report::comparison(&comparison, &CommandLine));
        }
        self.format.print(&summary)
    }
}

/// Play a stored run's games again, and name the first that differs
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 verify runs/first
  ARENA2048_BACKEND=scalar arena2048 verify runs/first --threads 1")]
pub struct Verify {
    /// The run's folder
    dir: PathBuf,
    #[command(flatten)]
    format: FormatFlag,
}

impl Verify {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let games = store::verify(&StoredRun::open(&self.dir)?, harness)?;
        let result = serde_json::json!({ "verified": true, "games": games });
        self.format
            .print(&result, || format!("Played {} again, and found no difference.\n", counted(games, "game")))
    }
}

/// Join runs that differ only in their agents or their range of games
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 merge parts/0 parts/1 --out runs/whole
  arena2048 merge runs/class runs/late --replace --out runs/final")]
pub struct Merge {
    /// The runs' folders
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
    /// Let a later run's agent take the place of an earlier one with its label
    #[arg(long)]
    replace: bool,
    /// The new folder for the joined run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    format: SummaryFormatFlag,
}

impl Merge {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        self.format.print(&store::merge(&self.dirs, &self.out, self.replace, harness)?)
    }
}

/// Write one self-contained page with the tables, plots and games of a stored run, or with a tuning
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 report runs/first --out first.html
  arena2048 report runs/class --title \"Spring contest\" --out leaderboard.html")]
pub struct Report {
    /// The folder of a run or a tuning
    dir: PathBuf,
    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    /// The page's heading [default: the folder and the agents]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Show bots' commands and the paths of files, which a page for everybody leaves out
    #[arg(long)]
    show_commands: bool,
    /// Leave out the review of each agent's first games, which takes a few seconds
    #[arg(long)]
    no_review: bool,
    #[command(flatten)]
    format: FormatFlag,
}

impl Report {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let options = PageOptions {
            title: self.title,
            shows_commands: self.show_commands,
            has_review: !self.no_review,
        };
        options.check()?;
        let run = (!holds_tuning(&self.dir)).then(|| StoredRun::open(&self.dir)).transpose()?;
        check_writable(&self.out)?;
        if self.out.exists() && !arena2048_report::is_report(&self.out) {
            refuse!("{} exists and is no earlier report; choose another --out", shown(&self.out));
        }
        let page = match run {
            Some(run) => arena2048_report::html_page(&run, &options, harness)?,
            None => arena2048_report::tuning_page(
                &StoredTuning::open(&self.dir, harness)?.tuned(harness)?,
                &options,
            ),
        };
        write_atomically(&self.out, |output| output.write_all(page.as_bytes()))?;
        self.format.print(&serde_json::json!({ "report": self.out.to_string_lossy() }), || {
            format!("Wrote {}\n", shown(&self.out))
        })
    }
}
