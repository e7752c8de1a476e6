//! The one statement of how likely each spawn is.

use crate::stream::scale;

/// One spawn in ten is the rare tile.
pub const SPAWN_CHANCES: SpawnChances = SpawnChances { rare: 1, total: 10 };

/// The chance of the rare tile, as a fraction. The common tile has the code 1, and the rare tile 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpawnChances {
    rare: u32,
    total: u32,
}

impl SpawnChances {
    /// The weight of the common tile.
    #[inline(always)]
    pub const fn common(self) -> u32 {
        self.total - self.rare
    }

    /// The weight of the rare tile.
    #[inline(always)]
    pub const fn rare(self) -> u32 {
        self.rare
    }

    /// The sum of the two weights.
    #[inline(always)]
    pub const fn total(self) -> u32 {
        self.total
    }

    /// The probabilities of the common and the rare tile.
    pub const fn probabilities(self) -> [f64; 2] {
        [self.common() as f64 / self.total as f64, self.rare as f64 / self.total as f64]
    }

    /// The spawn that a random word stands for under the seed contract: its code, and its place
    /// among the empty cells.
    #[inline(always)]
    pub(crate) fn draw(self, word: u32, empty_cells: usize) -> (u8, usize) {
        let is_rare = scale(word, self.total) < self.rare;
        let place = scale(word.wrapping_mul(self.total), empty_cells as u32);
        (1 + u8::from(is_rare), place as usize)
    }
}
