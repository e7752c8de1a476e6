use arena2048_core::{Result, Rules, Size, SpawnChances, Variant};

use crate::small::packing::solvable_size;

/// A game to solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Its rules.
    pub rules: Rules,
    /// Its size.
    pub size: Size,
    /// Its chance of the rare tile.
    pub chances: SpawnChances,
}

impl Problem {
    /// The [normalized](Self::normalized) problem of a game.
    pub fn of(Variant { rules, size, chances }: Variant) -> Result<Self> {
        Self { rules, size, chances }.normalized()
    }

    /// The same game with no more rows than columns. Refuses a board over nine cells.
    pub fn normalized(self) -> Result<Self> {
        Ok(Self { size: solvable_size(self.size)?, ..self })
    }
}
