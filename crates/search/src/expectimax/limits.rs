use std::fmt;
use std::time::Duration;

use arena2048_core::{Board, Position};

/// How many of its own moves a search looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Always this many.
    Fixed(u32),
    /// More as the board fills up.
    Auto,
}

impl Depth {
    /// The greatest fixed depth.
    pub const MAX: u32 = 12;

    pub(crate) fn on(self, board: &Position) -> u32 {
        match self {
            Depth::Fixed(depth) => depth,
            Depth::Auto => match board.empty_cells().len() {
                0..=1 => 5,
                2..=4 => 4,
                5..=15 => 3,
                _ => 2,
            },
        }
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Depth::Fixed(depth) => depth.fmt(f),
            Depth::Auto => f.write_str("auto"),
        }
    }
}

/// Where a search stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The depth, or with a time the greatest depth.
    pub depth: Depth,
    /// A path less likely than this is evaluated after its next push.
    pub cutoff: f64,
    /// The time for a move.
    pub time: Option<Duration>,
}
