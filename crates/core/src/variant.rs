use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::AsText;
use crate::{Bitboard, PackedBoard, Position, Rules, SPAWN_CHANCES, Size, SpawnChances};

/// Which game is played. The default is the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Variant {
    /// Its rules.
    #[serde(with = "AsText")]
    pub rules: Rules,
    /// Its size.
    #[serde(with = "AsText")]
    pub size: Size,
    /// Its chance of the rare tile.
    #[serde(with = "AsText", rename = "rare_chance")]
    pub chances: SpawnChances,
}

impl Variant {
    /// Whether it is played on a [`Bitboard`], with whatever chances.
    pub fn suits_bitboards(self) -> bool {
        Bitboard::suits(self.rules, self.size)
    }

    /// Whether its games all but always fit a [`PackedBoard`]. Under the 6561 rules that holds no tile over 6561.
    pub fn suits_packed_boards(self) -> bool {
        self.size.cells() <= if self.rules == Rules::Doubling { PackedBoard::MAX_CELLS } else { 9 }
    }

    /// Its board without tiles.
    pub fn empty_board(self) -> Position {
        Position::empty(self.rules, self.size)
    }
}

impl Default for Variant {
    fn default() -> Self {
        Self { rules: Rules::Doubling, size: Size::FOUR_BY_FOUR, chances: SPAWN_CHANCES }
    }
}

/// The rules and the size, as in `2048 on 3x4`.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.rules, self.size)
    }
}
