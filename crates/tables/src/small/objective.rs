use arena2048_core::{Result, Rules, refuse};

use crate::small::packing::{Key, Packing};

/// What perfect play maximizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// The expected points.
    Score,
    /// The probability of a tile with at least this code.
    Reach(u8),
}

impl Objective {
    /// The objective of reaching a tile.
    pub fn reaching(tile: u64, rules: Rules) -> Result<Self> {
        match rules.code(tile).map_err(|error| error.at("the goal"))? {
            0 => refuse!("the goal cannot be 0; name a tile"),
            code => Ok(Objective::Reach(code)),
        }
    }

    /// What a board is worth if no push follows.
    #[inline(always)]
    pub(crate) fn terminal_value(self, packing: &Packing, board: Key) -> f64 {
        f64::from(matches!(self, Objective::Reach(code) if packing.largest_code(board) >= code))
    }

    /// What the points of a push are worth.
    #[inline(always)]
    pub(crate) fn reward(self, points: u32) -> f64 {
        if self == Objective::Score { points.into() } else { 0.0 }
    }
}
