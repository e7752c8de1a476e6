use arena2048_core::{Error, Result};
use arena2048_runner::{AgentSummary, Entrant, Harness, Request};
use clap::Args;

use crate::arguments::{PlanFlags, count};
use crate::formats::SummaryFormatFlag;

/// Play a tournament: every agent gets the same seeded games
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 run
  arena2048 run greedy deep=expectimax:depth=3 --games 100
  arena2048 run \"mine=exec:python3 bot.py\" priority --out runs/first
  arena2048 run --resume --out runs/first")]
pub struct Run {
    /// [LABEL=]NAME[:KEY=VALUE,...] or [LABEL=]exec:COMMAND [default: random greedy expectimax]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Games for each agent [default: 1000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    games: Option<u64>,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    format: SummaryFormatFlag,
}

impl Run {
    pub fn execute(self, mut harness: Harness) -> Result<()> {
        let request = Request { games: self.games, ..self.plan.request() };
        let (plan, _) = request.resolve(&mut harness, None)?;
        plan.check()?;

        let entrants: Result<Vec<Entrant>> = if self.agents.is_empty() {
            let agents = request.default_agents()?;
            agents.iter().map(|(label, spec)| Entrant::load(label, spec, &plan.setup, &harness)).collect()
        } else {
            self.agents.iter().map(|text| Entrant::parse(text, &plan.setup, &harness)).collect()
        };
        let summary =
            arena2048_runner::run(&plan, &entrants?, &harness).map_err(|error| resumable(error, &harness))?;
        self.format.print(&summary)?;
        check_failures(summary.agents.iter())
    }
}

/// Tells someone who pressed Ctrl-C that the games so far are kept.
pub fn resumable(error: Error, harness: &Harness) -> Error {
    let is_kept = harness.out.is_some() && error == Error::interrupted();
    if is_kept { error.advise("the games so far are stored, and --resume goes on") } else { error }
}

pub fn check_failures<'a>(agents: impl Iterator<Item = &'a AgentSummary>) -> Result<()> {
    match agents.map(|agent| agent.failed).sum::<u64>() {
        0 => Ok(()),
        failed => Err(Error::failed(format!("{failed} of the games failed; the summary gives the causes"))),
    }
}
