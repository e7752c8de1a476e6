use arena2048_core::{Result, Rules, Size, setting};
use arena2048_formats::paste::read_board;
use arena2048_runner::Harness;
use arena2048_tables::SolveRequest;
use arena2048_tables::endgame::{Formation, Place};
use clap::Args;

use crate::arguments::{ChanceFlag, count};
use crate::output::FormatFlag;

/// Compute what perfect play achieves on a board of up to 9 cells, or in a 4x4 endgame
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 solve --size 2x3
  arena2048 solve --size 3x3 --goal 512 --goal 1024
  arena2048 solve --formation block --goal 512
  arena2048 solve --formation five --goal 512 --place block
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
    /// Build the endgame table for block, row, five, loose-block, t, or masks joined by +, and keep it in the cache
    #[arg(long, value_name = "NAME|MASKS")]
    formation: Option<Formation>,
    /// With a formation: where the goal must be made. `block` is the sixth cell for five, and `merge` is beside
    /// the start board's smallest large tile [default: anywhere]
    #[arg(long, value_name = "NAME|CELLS")]
    place: Option<Place>,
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

impl Solve {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let start = self.start.map(|text| read_board(&text, self.rules)).transpose();
        let request = SolveRequest {
            size: self.size,
            rules: self.rules,
            rare_chance: self.chance.rare_chance.unwrap_or_default(),
            goals: self.goal,
            formation: self.formation,
            place: self.place,
            start: start.map_err(|error| error.at(setting("start")))?,
            memory_limit: self.memory_limit,
        };
        let solved = request.solve(&harness.work())?;
        self.format.print(&solved, || arena2048_report::solved(&solved))
    }
}
