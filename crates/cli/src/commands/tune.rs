use arena2048_core::{Error, Result};
use arena2048_runner::tune::{KeyRange, Tuning};
use arena2048_runner::{Harness, Metric, Request};
use clap::Args;

use crate::arguments::{ExperimentFlags, count};
use crate::output::FormatFlag;

/// Find the numbers in an agent's text that play best
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 tune \"exec:python3 bot.py --greed {g}\" --range g=0.0..2.0 --games 5000
  arena2048 tune \"montecarlo:rollouts={r}\" --range r=1..50 --games 200 --max-moves 500")]
pub struct Tune {
    /// An agent as for `run`, with {KEY} in place of each number
    agent: String,
    /// The values of a key, which are whole numbers if both ends are; may be repeated
    #[arg(long, value_name = "KEY=LOW..HIGH")]
    range: Vec<KeyRange>,
    /// The games of all candidates together [default: 1000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    games: Option<u64>,
    /// The tournament games that the best agent then plays [default: as many, up to 1000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    held_out: Option<u64>,
    /// What to maximize [default: score, or reached with --stop-at]
    #[arg(long, value_name = "score|wins|reached")]
    metric: Option<Metric>,
    #[command(flatten)]
    experiment: ExperimentFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Tune {
    pub fn execute(self, mut harness: Harness) -> Result<()> {
        let request = Request { games: self.games, metric: self.metric, ..self.experiment.request() };
        let (plan, _) = request.resolve(&mut harness, None)?;
        let tuned =
            Tuning { agent: &self.agent, ranges: &self.range, plan: &plan, held_out_games: self.held_out }
                .run(&harness)?;
        self.format.print(&tuned, || arena2048_report::tuning(&tuned))?;
        let held_out = tuned.held_out.map_err(|error| error.advise("the result so far is shown"))?;
        match tuned.failed + held_out.map_or(0, |summary| summary.agents[0].failed) {
            0 => Ok(()),
            failed => Err(Error::failed(format!("{failed} of the games failed"))),
        }
    }
}
