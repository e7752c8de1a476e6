use arena2048_core::Result;
use arena2048_core::text::{counted, printable};
use arena2048_runner::{Event, Harness, Metric, Request, Summary};
use arena2048_train::{KeyRange, Tuned, Tuning};
use clap::Args;
use serde_json::{Map, Value, json};

use super::run::check_failures;
use crate::arguments::{ExperimentFlags, count};
use crate::formats::FormatFlag;

const MAX_DEFAULT_HELD_OUT: u64 = 1000;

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
    /// What to maximize
    #[arg(long, value_name = "score|wins|reached", default_value = "score")]
    metric: Metric,
    #[command(flatten)]
    experiment: ExperimentFlags,
    #[command(flatten)]
    format: FormatFlag,
}

/// What a tuning found, even if Ctrl-C cut it short.
struct Found {
    json: Value,
    text: String,
    held_out: Result<Summary>,
}

impl Tune {
    pub fn execute(self, harness: Harness) -> Result<()> {
        let Found { json, text, held_out } = self.tune(harness)?;
        self.format.print(&json, || text)?;
        check_failures(held_out.map_err(|error| error.advise("the best so far is shown"))?.agents.iter())
    }

    pub fn json(&self, harness: Harness) -> Result<String> {
        let Found { json, text, held_out } = self.tune(harness.clone())?;
        held_out.inspect_err(|_| harness.report(Event::Notice(text.trim_end())))?;
        Ok(json.to_string())
    }

    fn tune(&self, mut harness: Harness) -> Result<Found> {
        let (plan, _) =
            Request { games: self.games, ..self.experiment.request() }.resolve(&mut harness, None)?;
        let held_out_games = self.held_out.unwrap_or(plan.games.min(MAX_DEFAULT_HELD_OUT));
        let tuning = Tuning {
            agent: &self.agent,
            ranges: &self.range,
            plan: &plan,
            metric: self.metric,
            held_out_games,
        };
        let Tuned { best, agent, games, held_out } = tuning.run(&harness)?;

        let summary = held_out.as_ref().ok();
        let best: Map<String, Value> = best.into_iter().map(|(key, value)| (key, number(value))).collect();
        let json = json!({
            "best": best,
            "agent": agent,
            "games": games,
            "seed": plan.setup.seed().to_string(),
            "held_out": summary.map(|summary| &summary.agents[0]),
        });
        let values: Vec<_> = best.iter().map(|(key, value)| format!("{key}={value}")).collect();
        let mut text =
            format!("Best after {}: {}\n{}\n", counted(games, "game"), values.join(" "), printable(&agent));
        if let Some(summary) = summary {
            text += &format!("\nOn games that it was not tuned on: {}", arena2048_report::table(summary));
        }
        Ok(Found { json, text, held_out })
    }
}

/// A whole number is written without a fraction, as it is in the agent's text.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
