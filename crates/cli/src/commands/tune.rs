use std::path::PathBuf;

use arena2048_core::{Error, Result};
use arena2048_runner::tune::{KeyRange, KeyValue, Subject, Tuned, Tuning, TuningRequest};
use arena2048_runner::{Harness, Metric, Request};
use clap::Args;

use super::run::show_so_far;
use crate::arguments::{ExperimentFlags, count};
use crate::output::FormatFlag;

/// Find the numbers in an agent's text that play best
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 tune \"exec:python3 bot.py --greed {g}\" --range g=0.0..2.0 --from g=0.5 --out runs/greed
  arena2048 tune --resume --out runs/greed --games 20000
  arena2048 tune \"montecarlo:rollouts={r}\" --range r=1..50 --games 200 --max-moves 500")]
pub struct Tune {
    /// An agent as for `run`, with {KEY} in place of each number
    #[arg(required_unless_present = "resume")]
    agent: Option<String>,
    /// The values of a key, which are whole numbers if both ends are; may be repeated
    #[arg(long, value_name = "KEY=LOW..HIGH")]
    range: Vec<KeyRange>,
    /// Your own value of a key, to start from and to beat; may be repeated [default: the middle]
    #[arg(long, value_name = "KEY=VALUE")]
    from: Vec<KeyValue>,
    /// The games of all candidates together; 5000 for each key is a good budget [default: 1000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    games: Option<u64>,
    /// The tournament games that the start and the best then play [default: as many, up to 1000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    held_out: Option<u64>,
    /// What to maximize [default: score, or reached with --stop-at]
    #[arg(long, value_name = "score|wins|reached")]
    metric: Option<Metric>,
    /// Store every round in this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the tuning in --out, also with more --games; settings that are left out come from there
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    experiment: ExperimentFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Tune {
    pub fn execute(self, harness: Harness) -> Result<()> {
        let Self { games, metric, out, resume, .. } = self;
        let request = TuningRequest {
            subject: self.agent.map(Subject::Agent),
            ranges: self.range,
            from: self.from,
            held_out: self.held_out,
            run: Request { games, metric, out, resume, ..self.experiment.request() },
        };
        let print = |tuned: &Tuned| self.format.print(tuned, || arena2048_report::tuning(tuned));
        let tuned = Tuning::open(&request, harness)?
            .run(None)
            .map_err(|ended| show_so_far(ended, &request.run, print))?;
        print(&tuned)?;
        let held_out = tuned.held_out.iter().flat_map(|summary| &summary.agents);
        match tuned.failed + held_out.map(|agent| agent.failed).sum::<u64>() {
            0 => Ok(()),
            failed => Err(Error::failed(format!("{failed} of the games failed"))),
        }
    }
}
