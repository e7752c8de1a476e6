//! Finds boards in text as people paste it. `docs/boards.md` lists what it reads.
//!
//! It lies below `core` because the library's `Position::parse` takes any of these forms. All that it
//! knows of the game comes through [`Rules`].

mod brackets;
mod cells;
mod fields;
mod header;
mod line;
mod packed;
mod paragraph;
mod reader;

use arena2048_text::Result;
pub use reader::{MAX_LINE_BYTES, Reader, read_all};

/// How the cells are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As tile values.
    Values,
    /// As codes: 1 for the smallest tile, 2 for the next, and so on.
    Exponents,
    /// As one digit each, the top left first.
    Hex,
    /// As one digit each, the top left last.
    Bitboard,
}

/// What the reader needs to know of the game.
pub trait Rules: Copy {
    /// What it returns.
    type Board;

    /// The code of a tile, if there is such a tile.
    fn code(self, tile: u64) -> Result<u8>;

    /// The tile with this code.
    fn tile(self, code: u8) -> u64;

    /// The name of other rules to suggest for a tile that these lack.
    fn alternative_with(self, tile: u64) -> Option<String>;

    /// The board with these codes in reading order, if there is such a size.
    fn board(self, rows: usize, columns: usize, codes: Vec<u8>) -> Result<Self::Board>;
}
