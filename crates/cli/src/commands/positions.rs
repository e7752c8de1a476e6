use arena2048_core::{Error, Result};
use arena2048_runner::{Entrant, Harness, Pick, Request, Side, positions};
use clap::Args;

use crate::arguments::{ExperimentFlags, count};
use crate::console;

/// Print boards from an agent's games, for --starts or analyze
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 positions expectimax --games 200 --sum 4000 > late.txt
  arena2048 positions stored:runs/first:greedy --before-end 10
  arena2048 positions ntuple --games 5 --every 100")]
pub struct Positions {
    /// An agent as for `run`, or stored:DIR[:LABEL] for one of an earlier run
    agent: String,
    /// The number of games [default: 1000, or all of a stored run]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    games: Option<u64>,
    #[command(flatten)]
    pick: PickFlags,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct PickFlags {
    /// Take each game's first board whose tiles add up to at least this
    #[arg(long, value_name = "S", value_parser = count, allow_negative_numbers = true)]
    sum: Option<u64>,
    /// Take the boards after 0, K, 2K, ... moves
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true)]
    every: Option<u64>,
    /// Take the board this many moves before each game's last
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true)]
    before_end: Option<u64>,
}

impl Positions {
    pub fn execute(self, mut harness: Harness) -> Result<()> {
        let pick = Pick::one_of(self.pick.sum, self.pick.every, self.pick.before_end)?;
        let (label, spec) = Entrant::split(&self.agent);
        let stored = Side::stored(label, spec)?;
        let request = Request { games: self.games, ..self.experiment.request() };
        let (plan, _) = request.resolve(&mut harness, Side::plan_of(stored.iter()))?;
        let side = match stored {
            Some(side) => side,
            None => Side::Live(Entrant::load_typed(label, spec, &plan.setup, &harness)?),
        };
        let mut has_printed = false;
        let failed = positions(&plan, &side, pick, &harness, |boards| {
            has_printed |= !boards.is_empty();
            if boards.is_empty() { Ok(()) } else { console::print(boards) }
        })?;
        if !has_printed {
            console::tell("no game has such a board");
        }
        match failed {
            0 => Ok(()),
            _ => {
                Err(Error::failed(format!("{failed} of the games failed, and gave boards only up to there")))
            }
        }
    }
}
