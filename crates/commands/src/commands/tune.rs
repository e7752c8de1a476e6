use arena2048_core::text::{counted, grouped, printable};
use arena2048_core::{Error, Result};
use arena2048_runner::{Event, Harness, Metric, Request};
use arena2048_train::{Best, KeyRange, Tuned, Tuning};
use clap::Args;
use serde_json::{Map, Value, json};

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
    /// What to maximize [default: score, or reached with --stop-at]
    #[arg(long, value_name = "score|wins|reached")]
    metric: Option<Metric>,
    #[command(flatten)]
    experiment: ExperimentFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Tune {
    pub fn execute(self, harness: Harness) -> Result<()> {
        let (tuned, json) = self.tune(harness)?;
        self.format.print(&json, || sentences(&tuned))?;
        let held_out = tuned.held_out.map_err(|error| error.advise("the result so far is shown"))?;
        match tuned.failed + held_out.map_or(0, |summary| summary.agents[0].failed) {
            0 => Ok(()),
            failed => Err(Error::failed(format!("{failed} of the games failed"))),
        }
    }

    pub fn json(&self, harness: Harness) -> Result<String> {
        let (tuned, json) = self.tune(harness.clone())?;
        if let Err(error) = &tuned.held_out {
            harness.report(Event::Notice(sentences(&tuned).trim_end()));
            return Err(error.clone());
        }
        Ok(json.to_string())
    }

    /// What the tuning found, even if Ctrl-C cut it short, and that as JSON.
    fn tune(&self, mut harness: Harness) -> Result<(Tuned, Value)> {
        let request = Request { games: self.games, metric: self.metric, ..self.experiment.request() };
        let (plan, _) = request.resolve(&mut harness, None)?;
        let held_out_games = self.held_out.unwrap_or(plan.games.min(MAX_DEFAULT_HELD_OUT));
        let tuned =
            Tuning { agent: &self.agent, ranges: &self.range, plan: &plan, held_out_games }.run(&harness)?;
        let json = json!({
            "best": tuned.best.as_ref().map(values),
            "agent": tuned.best.as_ref().map(|best| &best.agent),
            "effects": tuned.effects,
            "metric": plan.metric(),
            "games": tuned.games,
            "failed": tuned.failed,
            "seed": plan.setup.seed().to_string(),
            "held_out": tuned.held_out.iter().flatten().next().map(|summary| &summary.agents[0]),
        });
        Ok((tuned, json))
    }
}

fn sentences(tuned: &Tuned) -> String {
    let games = counted(tuned.games, "game");
    let mut text = match &tuned.best {
        None => format!("There is no best: no key made a difference that {games} could show.\n"),
        Some(best) => {
            let values: Vec<_> = values(best).iter().map(|(key, value)| format!("{key}={value}")).collect();
            format!("Best after {games}: {}\n{}\n", values.join(" "), printable(&best.agent))
        }
    };
    for (key, _) in tuned.effects.iter().filter(|&(_, &has_effect)| tuned.best.is_some() && !has_effect) {
        text += &format!("{key} made no difference that these games could show.\n");
    }
    if tuned.failed > 0 {
        text += &format!("The agent failed {} of the search's games.\n", grouped(tuned.failed));
    }
    if let Ok(Some(summary)) = &tuned.held_out {
        text += &format!("\nOn games that it was not tuned on: {}", arena2048_report::table(summary));
    }
    text
}

fn values(best: &Best) -> Map<String, Value> {
    best.values.iter().map(|(key, &value)| (key.clone(), number(value))).collect()
}

/// A whole number is written without a fraction, as it is in the agent's text.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
