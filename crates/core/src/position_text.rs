//! How a [`Position`] is read and printed. [`notation`] does the work.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::notation::{self, Notation};
use crate::text::reword;
use crate::{Board, Error, Position, Result, Rules};

impl Position {
    /// Reads one board of tile values, in any of the ways that people write one.
    pub fn parse(text: &str, rules: Rules) -> Result<Self> {
        // Where a board can only be tile values, there is no notation to advise.
        let reworded = |error| reword(error, "notation", |name| format!("converting it from {name}"));
        notation::read_one(text, Notation::Values, rules).map_err(reworded)
    }

    /// The `o----o` picture. Cells widen for tiles over four digits.
    ///
    /// ```
    /// # use arena2048_core::Position;
    /// let board: Position = "2 0 4 8/16 32 0 4/128 1024 0 16/2 2 2048 2".parse()?;
    /// assert_eq!(board.grid(), "\
    /// o----o----o----o----o
    /// |    |    |    |    |
    /// |  2 |    |  4 |  8 |
    /// |    |    |    |    |
    /// o----o----o----o----o
    /// |    |    |    |    |
    /// | 16 | 32 |    |  4 |
    /// |    |    |    |    |
    /// o----o----o----o----o
    /// |    |    |    |    |
    /// |128 |1024|    | 16 |
    /// |    |    |    |    |
    /// o----o----o----o----o
    /// |    |    |    |    |
    /// |  2 |  2 |2048|  2 |
    /// |    |    |    |    |
    /// o----o----o----o----o");
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "toString")]
    pub fn grid(&self) -> String {
        notation::grid(self)
    }

    /// The picture and the score line.
    ///
    /// ```
    /// # use arena2048_core::Position;
    /// let board: Position = "0 2 2 4/0 0 4 2/4 0 2 2/8 2 4 8".parse()?;
    /// assert!(board.grid_with_score(32).ends_with("o----o\nYour score is 32"));
    /// # Ok::<(), arena2048_core::Error>(())
    /// ```
    #[doc(alias = "display")]
    pub fn grid_with_score(&self, score: u64) -> String {
        format!("{}\nYour score is {score}", self.grid())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&notation::rows(self.tiles(), self.size()))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&notation::rows(self.tiles(), self.size()))
    }
}

/// Reads a board under the 2048 rules.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, Rules::Doubling)
    }
}
