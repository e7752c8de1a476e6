use std::fmt;
use std::str::FromStr;

use crate::text::quoted;
use crate::{Error, Result, Size, refuse};

/// Which tiles spawn and what they merge into.
///
/// Boards hold *codes*: 0 is an empty cell, and 1, 2, 3, … are the tiles in rising order. Under the
/// 2048 rules a code is the tile's exponent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// `2048`: 2 and 4 spawn, and equal tiles double.
    #[default]
    Doubling,
    /// `6561`: 3 and 6 spawn, and equal tiles triple.
    Tripling,
}

impl Rules {
    /// The largest tile that a board may be given. It keeps every score within a `u64`.
    pub const MAX_TILE: u64 = 1 << 48;

    /// The tile that wins a game.
    #[inline]
    pub fn goal(self) -> u64 {
        self.tile(self.goal_code())
    }

    #[inline]
    pub(crate) fn goal_code(self) -> u8 {
        match self {
            Rules::Doubling => 11,
            Rules::Tripling => 15,
        }
    }

    /// The size that is played unless another is asked for.
    pub fn default_size(self) -> Size {
        match self {
            Rules::Doubling => Size::FOUR_BY_FOUR,
            Rules::Tripling => Size::THREE_BY_THREE,
        }
    }

    /// The value of the tile with this code, or `u64::MAX` if it is larger than that.
    #[inline]
    pub fn tile(self, code: u8) -> u64 {
        let code = u32::from(code);
        match self {
            _ if code == 0 => 0,
            Rules::Doubling => 1u64.checked_shl(code).unwrap_or(u64::MAX),
            // The tiles are 3, 6, 9, 18, …: a power of 3 for an odd code, and twice that for the next.
            Rules::Tripling => 3u64.saturating_pow(code.div_ceil(2)).saturating_mul(2 - u64::from(code % 2)),
        }
    }

    /// The code of a tile, if these rules can make it and it is at most [`Rules::MAX_TILE`].
    pub fn code(self, tile: u64) -> Result<u8> {
        if tile > Self::MAX_TILE {
            refuse!("the tile is over the limit of 2^48");
        }
        match (0..=u8::MAX).find(|&code| self.tile(code) >= tile) {
            Some(code) if self.tile(code) == tile => Ok(code),
            _ => {
                let [a, b, c, d] = [1, 2, 3, 4].map(|code| self.tile(code));
                refuse!("{tile} is not a tile under the {self} rules, which have {a}, {b}, {c}, {d}, ...")
            }
        }
    }

    /// What the spawns that made a tile add up to, if a common one counts 2 and a rare one 4. Merges keep a
    /// board's total. Under the 2048 rules it is the tile itself.
    #[inline]
    pub fn mass(self, code: u8) -> u64 {
        match self {
            Rules::Tripling if code > 0 => Rules::Doubling.tile(code / 2 + 1),
            _ => Rules::Doubling.tile(code),
        }
    }

    /// Pushes one line of codes towards its start, and returns the points.
    ///
    /// ```
    /// # use arena2048_core::Rules;
    /// let mut line = [0, 1, 1, 2]; // 0 2 2 4
    /// assert_eq!(Rules::Doubling.push_line(&mut line), 4);
    /// assert_eq!(line, [2, 2, 0, 0]); // 4 4 0 0
    /// ```
    #[inline]
    pub fn push_line(self, line: &mut [u8]) -> u64 {
        slide_line(line);
        let points = self.merge_line(line);
        if points > 0 {
            slide_line(line);
        }
        points
    }

    /// Merges equal neighbours, the pair nearest the start first, and returns the points. The gaps
    /// that merges leave stay open.
    #[inline]
    pub(crate) fn merge_line(self, line: &mut [u8]) -> u64 {
        let code_step = self.code_step();
        let mut points = 0u64;
        for i in 1..line.len() {
            if line[i] != 0 && line[i] == line[i - 1] {
                line[i - 1] = line[i].saturating_add(code_step);
                line[i] = 0;
                points = points.saturating_add(self.tile(line[i - 1]));
            }
        }
        points
    }

    /// What a merge adds to a code. Under the 6561 rules it skips one: 3 and 3 make 9, and 6 lies between.
    #[inline]
    pub fn code_step(self) -> u8 {
        match self {
            Rules::Doubling => 1,
            Rules::Tripling => 2,
        }
    }
}

/// Moves the tiles of a line to its start without merging them.
#[inline]
pub(crate) fn slide_line(line: &mut [u8]) {
    let mut placed = 0;
    for i in 0..line.len() {
        let code = std::mem::take(&mut line[i]);
        // An empty cell is written too, and the next code overwrites it. That saves a branch.
        line[placed] = code;
        placed += usize::from(code != 0);
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.goal().fmt(f)
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "2048" => Ok(Rules::Doubling),
            "6561" => Ok(Rules::Tripling),
            _ => refuse!("there are no rules named {}; use 2048 or 6561", quoted(text)),
        }
    }
}
