//! How a [`Position`] is read and printed.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::text::{counted, quoted};
use crate::{Board, Error, Position, Result, Rules, Size, notation, refuse};

impl Position {
    /// Reads a board as it prints: tile values with spaces between them, and `/` between the rows. Commas
    /// and line ends do as well, and sixteen values alone are a 4x4 board.
    pub fn parse(text: &str, rules: Rules) -> Result<Self> {
        let tile = |cell: &str| {
            let error = || Error::input(format!("{} is not a tile", quoted(cell)));
            cell.parse().map_err(|_| error().advise("write a board as in \"2 2 0/4 0 2/0 0 8\""))
        };
        let row = |row: &str| {
            row.split(|c: char| c.is_whitespace() || c == ',')
                .filter(|cell| !cell.is_empty())
                .map(tile)
                .collect()
        };
        let rows: Vec<Vec<u64>> = text.trim().split(['/', '\n']).map(row).collect::<Result<_>>()?;
        let columns = rows[0].len();
        if let Some(odd) = rows.iter().position(|row| row.len() != columns) {
            let cells = counted(rows[odd].len(), "cell");
            refuse!("row {} has {cells} and row 1 has {columns}; write 0 for an empty cell", odd + 1);
        }
        let size = if (rows.len(), columns) == (1, 16) {
            Size::FOUR_BY_FOUR
        } else {
            Size::new(rows.len(), columns)?
        };
        Self::from_tiles(rules, size, &rows.concat())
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
