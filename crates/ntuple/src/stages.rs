//! Stages of the game that have weights of their own.

use std::fmt;
use std::str::FromStr;

use arena2048_core::text::quoted;
use arena2048_core::{Bitboard, Board, Error, Result, refuse};

/// Tiles from this one up count towards a stage.
const LARGE_TILE: u64 = 1024;
/// The sum passes a multiple of 1024 some moves before the tiles merge. Those moves belong to the old stage.
const LAG: u64 = 192;
const MAX_LARGE_TILES: u32 = 6;

/// The numbers of large tiles at which a new stage begins. It reads from a list such as `4,5`.
///
/// The number is not counted on the board, but is the least that the sum of the tiles allows. All the
/// moves of a board then lead to one stage, and none is chosen only because another stage values it more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stages(u8);

impl Stages {
    /// Whether the whole game is one stage.
    #[inline]
    pub fn is_single(&self) -> bool {
        self.0 == 0
    }

    /// The number of stages.
    pub fn count(self) -> usize {
        1 + self.0.count_ones() as usize
    }

    /// Whether a stage begins wherever one of `other` does.
    pub fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The stage of a board, from 0.
    #[inline]
    pub fn of(self, board: Bitboard) -> usize {
        self.with((board.tiles().sum::<u64>().saturating_sub(LAG) / LARGE_TILE).count_ones())
    }

    fn with(self, large_tiles: u32) -> usize {
        (u32::from(self.0) & ((2 << large_tiles) - 1)).count_ones() as usize
    }

    fn beginnings(self) -> impl Iterator<Item = u32> {
        (1..=MAX_LARGE_TILES).filter(move |large_tiles| self.0 >> large_tiles & 1 == 1)
    }

    /// For each stage, the one among `other` in which it begins.
    pub(crate) fn origins(self, other: Self) -> impl Iterator<Item = usize> {
        [0].into_iter().chain(self.beginnings()).map(move |large_tiles| other.with(large_tiles))
    }
}

impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<String> = self.beginnings().map(|number| number.to_string()).collect();
        f.write_str(&if numbers.is_empty() { "none".into() } else { numbers.join(",") })
    }
}

impl FromStr for Stages {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut stages = 0;
        for word in text.split(',').map(str::trim).filter(|&word| word != "none") {
            match word.parse() {
                Ok(large_tiles @ 1..=MAX_LARGE_TILES) => stages |= 1 << large_tiles,
                _ => refuse!(
                    "{} is no list of stages; give numbers of large tiles from 1 to {MAX_LARGE_TILES}, as in 4,5, or none",
                    quoted(text)
                ),
            }
        }
        Ok(Self(stages))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stage_follows_the_sum_and_not_the_merges() {
        let stages: Stages = "5, 4".parse().unwrap();
        let stage = |row: &str| {
            stages.of(Bitboard::of(&format!("16384 8192 4096 2048/{row}/0 0 0 0/0 0 0 0").parse().unwrap())
                .unwrap())
        };
        assert_eq!(
            ["128 0 0 0", "256 0 0 0", "512 512 256 0", "1024 256 0 0", "1024 512 512 128"].map(stage),
            [1, 1, 2, 2, 2]
        );
        assert_eq!(stage("1024 512 512 256"), 0);
        assert_eq!(stages.origins("5".parse().unwrap()).collect::<Vec<_>>(), [0, 0, 1]);
    }
}
