//! Where the goal must be made.

use std::fmt;
use std::str::FromStr;

use arena2048_core::text::quoted;
use arena2048_core::{Board, Error, Position, Result, refuse};

use crate::endgame::formation::Formation;
use crate::endgame::goal::Goal;
use crate::endgame::mask::Mask;
use crate::endgame::masked::MaskedBoard;
use crate::endgame::symmetry::Symmetry;

/// The cells in which the goal counts. A push that makes it in any other loses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    /// Every cell.
    #[default]
    Anywhere,
    /// The cell that turns `five` into `block`.
    Block,
    /// Beside the board's smallest large tile, ready to merge with it.
    Merge,
    /// These cells, in the orientation of the formation.
    Cells(Mask),
}

impl Place {
    /// What a user may write.
    pub const CHOICES: &str = "anywhere, block, merge, or cells such as ..../..X./..../....";

    /// The same place, with `Merge` worked out for a board that fits the formation.
    pub fn on(self, board: &Position, formation: &Formation, goal: Goal) -> Result<Self> {
        if self != Self::Merge {
            return Ok(self);
        }
        let mask = Self::only_mask(formation)?;
        let large = MaskedBoard::new(board, goal).mask();
        let beside = smallest_large_tile(board, goal).neighbors().without(large);
        let fitting = Symmetry::all().filter(|&symmetry| large.turned(symmetry) == mask);
        match fitting.map(|symmetry| beside.turned(symmetry)).min() {
            Some(cells) if cells.0 != 0 => Ok(Self::Cells(cells)),
            _ => {
                refuse!("the smallest large tile of {board} has no free cell beside it; choose another place")
            }
        }
    }

    /// Refuses a formation in which `Merge` makes no sense.
    pub(crate) fn only_mask(formation: &Formation) -> Result<Mask> {
        match formation.masks() {
            &[mask] => Ok(mask),
            _ => refuse!(
                "the place merge needs a formation of one mask, whose tiles do not move; name the cells"
            ),
        }
    }

    /// Its cells. Those that hold a large tile in every mask do not count, so one place has one form.
    pub(crate) fn cells(self, formation: &Formation) -> Result<Mask> {
        let always_large = Mask(formation.masks().iter().fold(Mask::ALL.0, |cells, mask| cells & mask.0));
        let cells = match self {
            Self::Anywhere => Mask::ALL,
            Self::Cells(cells) => cells,
            Self::Merge => refuse!("the place merge depends on a board; give one, or name the cells"),
            Self::Block => {
                match Symmetry::all().find(|&turn| formation.turned(turn).known_name() == Some("five")) {
                    Some(symmetry) => SIXTH_CELL.turned(symmetry.inverse()),
                    None => refuse!("the place block is for the formation five, not {}", formation.name()),
                }
            }
        };
        match cells.without(always_large) {
            Mask(0) => refuse!(
                "the place {cells} lies under the large tiles of {}; mark a free cell",
                formation.name()
            ),
            free if free == Mask::ALL.without(always_large) => Ok(Mask::ALL),
            free => Ok(free),
        }
    }

    /// The plainest way to write these cells of a formation in its standard form.
    pub(crate) fn of_cells(cells: Mask, formation: &Formation) -> Self {
        match cells {
            Mask::ALL => Self::Anywhere,
            SIXTH_CELL if formation.known_name() == Some("five") => Self::Block,
            _ => Self::Cells(cells),
        }
    }
}

const SIXTH_CELL: Mask = Mask(1 << (4 * 6));

/// The cell of the first such tile.
pub(crate) fn smallest_large_tile(board: &impl Board, goal: Goal) -> Mask {
    let large = board.codes().zip(0..).filter(|&(code, _)| code >= goal.code());
    large.min().map_or(Mask(0), |(_, cell)| Mask::of_cell(cell))
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Anywhere => f.write_str("anywhere"),
            Self::Block => f.write_str("block"),
            Self::Merge => f.write_str("merge"),
            Self::Cells(cells) => cells.fmt(f),
        }
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_meant = |place: &Self| place.to_string().eq_ignore_ascii_case(text.trim());
        match [Self::Anywhere, Self::Block, Self::Merge].into_iter().find(is_meant) {
            Some(place) => Ok(place),
            None if text.contains('/') => text.parse().map(Self::Cells),
            None => refuse!("there is no place {}; use {}", quoted(text.trim()), Self::CHOICES),
        }
    }
}
