use std::fmt;

use arena2048_core::{Result, refuse};

/// The tile to make. A tile of at least this value is *large*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Goal(u8);

impl Goal {
    /// The goal of making this tile.
    pub fn new(tile: u64) -> Result<Self> {
        if !tile.is_power_of_two() || !(16..=2048).contains(&tile) {
            refuse!(
                "the goal cannot be {tile}; use one of the tiles 16, 32, 64, 128, 256, 512, 1024 and 2048"
            );
        }
        Ok(Self(tile.ilog2() as u8))
    }

    /// The tile's value.
    pub fn tile(self) -> u64 {
        1 << self.0
    }

    /// The tile's code. A free cell holds one of that many lower codes.
    #[inline]
    pub(crate) fn code(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tile().fmt(f)
    }
}
