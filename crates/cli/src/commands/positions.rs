use arena2048_core::{Error, Result, refuse};
use arena2048_runner::{Entrant, Harness, Pick, PlayedGame, Request, Row, Side};
use clap::Args;

use crate::arguments::{ExperimentFlags, count};
use crate::console;
use crate::output::{Format, FormatFlag};

/// Print boards from an agent's games, for --starts or analyze, or with their moves as JSON
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 positions expectimax --games 200 --sum 4000 > late.txt
  arena2048 positions stored:runs/first:greedy --before-end 10
  arena2048 positions ntuple --games 5 --every 100
  arena2048 positions champion:level=1 --games 2 --seed 1 --format json > moves.jsonl")]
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
    /// With --format json: add what the agent thinks each move worth
    #[arg(long)]
    values: bool,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Args)]
#[group(multiple = false)]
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
        let is_json = self.format.format == Format::Json;
        let pick = match self.pick {
            PickFlags { sum: None, every: None, before_end: None } if is_json => Pick::Moves,
            PickFlags { sum, every, before_end } => Pick::one_of(sum, every, before_end)?,
        };
        if self.values && !is_json {
            refuse!("a list of boards has no room for --values; add --format json");
        }
        let (label, spec) = Entrant::split(&self.agent);
        let stored = Side::stored(label, spec)?;
        let request = Request { games: self.games, ..self.experiment.request() };
        let (plan, _) = request.resolve(&mut harness, Side::plan_of(stored.iter()))?;
        let side = match stored {
            Some(side) => side,
            None => Side::Live(Entrant::load_typed(label, spec, &plan.setup, &harness)?),
        };
        let line = |row: &Row| if is_json { console::json(row) } else { format!("{}\n", row.board) };
        let render = |game: PlayedGame| game.lines(pick, line);
        let mut has_printed = false;
        let failed = arena2048_runner::Positions::new(&plan, &side, self.values, &harness)?.for_each(
            render,
            |text| {
                has_printed |= !text.is_empty();
                if text.is_empty() { Ok(()) } else { console::print(&text) }
            },
        )?;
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
