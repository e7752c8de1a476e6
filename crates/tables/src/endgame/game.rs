//! The game that a table solves: make the goal while the large tiles keep their formation.

use std::fmt;

use arena2048_core::text::counted;
use arena2048_core::{Bitboard, Board, Move, Position, Result, Rules, Size, SpawnChances, refuse};

use crate::endgame::formation::Formation;
use crate::endgame::goal::Goal;
use crate::endgame::mask::Mask;
use crate::endgame::masked::MaskedBoard;
use crate::endgame::numbering::fillings_by_sum;
use crate::endgame::symmetry::Symmetry;
use crate::endgame::value::{Value, WON};

/// The most boards that may fit a formation. About a tenth of them get into a table, so this is some
/// 300 GB on disk.
const MAX_BOARDS: u64 = 1 << 40;

/// A formation with a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endgame {
    /// In its standard form.
    formation: Formation,
    goal: Goal,
    chances: SpawnChances,
    /// Every mask in every orientation, sorted.
    placements: Vec<Placement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Placement {
    /// Where the large tiles are on the real board.
    mask: Mask,
    /// Turns that board so that they cover a mask of the formation.
    symmetry: Symmetry,
    /// The index of that mask.
    index: usize,
}

/// An afterstate on which the game goes on, in the orientation of the formation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Afterstate {
    pub board: MaskedBoard,
    /// The index of its mask.
    pub mask: usize,
}

impl Endgame {
    /// Refuses a formation that is too open to solve.
    pub fn new(formation: &Formation, goal: Goal, chances: SpawnChances) -> Result<Self> {
        let formation = formation.standard();
        let mut placements = Vec::new();
        for (index, mask) in formation.masks().iter().enumerate() {
            let placement =
                |symmetry: Symmetry| Placement { mask: mask.turned(symmetry.inverse()), symmetry, index };
            placements.extend(Symmetry::all().map(placement));
        }
        placements.sort_by_key(|placement| placement.mask);
        let endgame = Self { formation, goal, chances, placements };

        // A board's number within its layer has 32 bits.
        let layers = fillings_by_sum(endgame.formation.free_cells(), goal);
        let boards = layers.iter().sum::<u64>().saturating_mul(endgame.formation.masks().len() as u64);
        if boards > MAX_BOARDS || layers.iter().any(|&size| size > u32::MAX.into()) {
            refuse!(
                "{endgame} is too open to solve: its {} can be filled in {:.0e} ways; add large tiles, or \
                 lower the goal",
                counted(endgame.formation.free_cells(), "free cell"),
                boards as f64
            );
        }
        Ok(endgame)
    }

    /// Refuses any game but the one that has endgame tables.
    pub fn check_game(rules: Rules, size: Size) -> Result<()> {
        if !Bitboard::suits(rules, size) {
            refuse!("endgame tables are for 4x4 under the 2048 rules, not {size} under {rules}");
        }
        Ok(())
    }

    /// The formation, in its standard form.
    pub fn formation(&self) -> &Formation {
        &self.formation
    }

    /// The tile to make.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The chance of the rare tile.
    pub fn chances(&self) -> SpawnChances {
        self.chances
    }

    /// Refuses a board that does not fit, and says why.
    pub fn check_fit(&self, board: &Position) -> Result<()> {
        Self::check_game(board.rules(), board.size())?;
        if self.formation.fits(board, self.goal) {
            return Ok(());
        }
        let mask = MaskedBoard::new(board, self.goal).mask();
        let needed = 16 - self.formation.free_cells();
        let goal = self.goal;
        if mask.large_tiles() != needed {
            let found = counted(mask.large_tiles(), "tile");
            refuse!("{board} does not fit {self}: it has {found} of {goal} or more, and needs {needed}");
        }
        refuse!(
            "{board} does not fit {self}: its tiles of {goal} or more lie as {mask}, which no turn or mirror image mends"
        )
    }

    #[inline]
    fn placements_of(&self, board: MaskedBoard) -> impl Iterator<Item = &Placement> {
        let mask = board.mask();
        let first = self.placements.partition_point(|placement| placement.mask < mask);
        self.placements[first..].iter().take_while(move |placement| placement.mask == mask)
    }

    /// A board in each orientation in which it fits.
    #[inline]
    pub(crate) fn orientations(&self, board: MaskedBoard) -> impl Iterator<Item = Afterstate> {
        self.placements_of(board).map(move |placement| Afterstate {
            board: board.turned(placement.symmetry),
            mask: placement.index,
        })
    }

    /// Each move's value on a board that fits, in the best of the orientations that do. `value_of` is
    /// asked for the afterstates on which the game goes on.
    pub(crate) fn move_values<E>(
        &self,
        board: &Position,
        mut value_of: impl FnMut(Afterstate) -> Result<Value, E>,
    ) -> Result<[Option<Value>; 4], E> {
        let board = MaskedBoard::new(board, self.goal);
        let mut values = [None; 4];
        for direction in Move::ALL {
            let Some(after) = board.push(direction) else { continue };
            for placement in self.placements_of(board) {
                let value = self.value_after(after.turned(placement.symmetry), &mut value_of)?;
                values[direction as usize] = values[direction as usize].max(Some(value));
            }
        }
        Ok(values)
    }

    /// The rules of the game: what a push that leaves this board is worth.
    pub(crate) fn value_after<E>(
        &self,
        after: MaskedBoard,
        value_of: impl FnOnce(Afterstate) -> Result<Value, E>,
    ) -> Result<Value, E> {
        match self.formation.masks().binary_search(&after.mask()) {
            Err(_) => Ok(0),
            Ok(_) if after.cells_holding(self.goal.code()) != 0 => Ok(WON),
            Ok(mask) => value_of(Afterstate { board: after, mask }),
        }
    }
}

impl fmt::Display for Endgame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.formation.masks() {
            [first, _, _, _, ..] => write!(f, "{first} and {} more masks", self.formation.masks().len() - 1)?,
            _ => f.write_str(&self.formation.name())?,
        }
        write!(f, " with the goal {}", self.goal)?;
        if self.chances.is_usual() { Ok(()) } else { write!(f, " at a rare chance of {}", self.chances) }
    }
}
