//! `solve`, for a small board or for a 4x4 endgame.

mod formation;
mod small_board;

use arena2048_core::{Position, Result, Rules, Size, message, refuse, setting};
use arena2048_endgame::{Endgame, Formation, Goal};
use arena2048_exact::Problem;
use arena2048_runner::Harness;
use clap::Args;
use serde::Serialize;

use crate::arguments::{ChanceFlag, count};
use crate::formats::FormatFlag;

/// Compute what perfect play achieves on a board of up to 9 cells, or in a 4x4 endgame
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 solve --size 2x3
  arena2048 solve --size 3x3 --goal 512 --goal 1024
  arena2048 solve --formation block --goal 512
  arena2048 solve --formation row --goal 64 --start \"2048 1024 512 256/128 64 4 0/2 8 0 0/0 0 2 2\"")]
pub struct Solve {
    /// Rows x columns: 2x2, 2x3, 2x4 or 3x3, either way round [default: 3x3]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// The rules
    #[arg(long, value_name = "2048|6561", default_value = "2048")]
    rules: Rules,
    #[command(flatten)]
    chance: ChanceFlag,
    /// Also find the best probability of reaching this tile; may be repeated. A formation needs one
    #[arg(long, value_name = "TILE", value_parser = count)]
    goal: Vec<u64>,
    /// Build the endgame table for block, row, or masks joined by +, and keep it in the cache
    #[arg(long, value_name = "NAME|MASKS")]
    formation: Option<Formation>,
    /// With a formation: solve only this board, show its moves' chances, and keep nothing
    #[arg(long, value_name = "BOARD")]
    start: Option<String>,
    /// Stop if the tables would take more than this, or three quarters of the free memory [default: 2048
    /// for a small board]
    #[arg(long, value_name = "MIB", value_parser = count)]
    memory_limit: Option<u64>,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Solved {
    SmallBoard(small_board::Solved),
    Formation(formation::Solved),
}

impl Solve {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let solved = self.solve(harness)?;
        self.format.print(&solved, || match &solved {
            Solved::SmallBoard(solved) => solved.table(),
            Solved::Formation(solved) => solved.table(),
        })
    }

    pub fn solve(&self, harness: &Harness) -> Result<Solved> {
        let chances = self.chance.rare_chance.unwrap_or_default();
        let Some(formation) = &self.formation else {
            if self.start.is_some() {
                refuse!(message!(
                    "{} is a board of an endgame; add {}",
                    setting("start"),
                    setting("formation")
                ));
            }
            let size = self.size.map_or_else(|| "3x3".parse(), Ok)?;
            let problem = Problem { rules: self.rules, size, chances };
            return small_board::solve(problem, &self.goal, self.memory_limit, harness)
                .map(Solved::SmallBoard);
        };
        Endgame::check_game(self.rules, self.size.unwrap_or(Size::FOUR_BY_FOUR))?;
        let [goal] = self.goal[..] else {
            refuse!(message!("a formation needs one goal; give it once, as in {}", setting("goal").to(512)))
        };
        let endgame = Endgame::new(formation, Goal::new(goal)?, chances)?;
        let start = self.start.as_deref().map(|text| Position::parse(text, self.rules)).transpose();
        let start = start.map_err(|error| error.at(setting("start")))?;
        formation::solve(formation, &endgame, start, self.memory_limit, harness).map(Solved::Formation)
    }
}
