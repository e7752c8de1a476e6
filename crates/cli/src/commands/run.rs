use std::path::PathBuf;

use arena2048_core::{Error, Result};
use arena2048_runner::{
    AgentSummary, Entrant, Entry, Harness, Param, Request, Unfinished, read_roster, sweep,
};
use clap::Args;

use crate::arguments::{PlanFlags, count};
use crate::console;
use crate::output::SummaryFormatFlag;

/// Play a tournament: every agent gets the same seeded games
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 run
  arena2048 run greedy deep=expectimax:depth=3 --games 100
  arena2048 run \"mine=exec:python3 bot.py\" priority --out runs/first
  arena2048 run \"expectimax:depth={d}\" --param d=1,2,3 --games 100
  arena2048 run --roster class.txt --keep-going --out runs/class
  arena2048 run \"late=exec:python3 late.py\" --like runs/class --out runs/late
  arena2048 run --resume --out runs/first")]
pub struct Run {
    /// [LABEL=]NAME[:KEY=VALUE,...] or [LABEL=]exec:COMMAND [default: random greedy expectimax]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Games for each agent [default: 1000]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Enter the agents in this file too, one a line; without --seed, one is drawn
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Enter an agent whose text has {KEY} once for each value; may be repeated
    #[arg(long, value_name = "KEY=V1,V2")]
    param: Vec<Param>,
    /// Withdraw an agent that cannot start or keeps failing, and finish the others' games
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    format: SummaryFormatFlag,
}

impl Run {
    pub fn execute(self, mut harness: Harness) -> Result<()> {
        let request = Request {
            games: self.games,
            roster: self.roster.clone(),
            keep_going: self.keep_going,
            ..self.plan.request()
        };
        let (plan, _) = request.resolve(&mut harness, None)?;
        plan.check()?;

        let mut entries: Vec<Entry> = self.agents.iter().map(|text| Entry::typed(text)).collect();
        if let Some(path) = &self.roster {
            entries.extend(read_roster(path)?);
        }
        if entries.is_empty() {
            entries.extend(request.default_agents()?.iter().map(|(label, spec)| Entry::new(label, spec)));
        }
        let entries = sweep(entries, &self.param)?;
        let entrants =
            entries.iter().map(|entry| entry.load(&plan, &harness)).collect::<Result<Vec<Entrant>>>()?;
        if self.roster.is_some() && request.setup.seed.is_none() {
            console::tell(format_args!("the seed is {}", plan.setup.seed()));
        }
        let summary = arena2048_runner::run(&plan, &entrants, &harness)
            .map_err(|ended| show_so_far(ended, &request, |summary| self.format.print(summary)))?;
        self.format.print(&summary)?;
        check_failures(summary.agents.iter())
    }
}

/// Prints any results of work that has ended early, and tells someone who pressed Ctrl-C if the games are kept.
pub fn show_so_far<T>(
    ended: Unfinished<T>,
    request: &Request,
    print: impl FnOnce(&T) -> Result<()>,
) -> Error {
    if let Some(Err(error)) = ended.so_far.as_deref().map(print) {
        return error;
    }
    let is_kept = request.out.is_some() && ended.error == Error::interrupted();
    if is_kept {
        ended.error.advise("the games so far are stored, and --resume goes on")
    } else if ended.error == Error::interrupted() && ended.so_far.is_none() {
        ended.error.advise("there is no result yet")
    } else {
        ended.error
    }
}

pub fn check_failures<'a>(agents: impl Iterator<Item = &'a AgentSummary>) -> Result<()> {
    match agents.map(|agent| agent.failed).sum::<u64>() {
        0 => Ok(()),
        failed => Err(Error::failed(format!("{failed} of the games failed; the summary gives the causes"))),
    }
}
