//! How a network keeps its large tiles. A new one settles on the first style that works, and keeps it. The best
//! ones have the largest tile in a corner, so its first moves lean that way.
//!
//! In the block style, a network brings its large tiles to the books, and leaves the hardest stages to them.
//! Left to itself, a network always learns a snake. So at first it leans hard to the block, and pays for each
//! move that is out of order. Once the style has settled, the books' help is reason enough to keep it.

use arena2048_core::text::quoted;
use arena2048_core::{Bitboard, Board, Error, Result, Size};
use arena2048_ntuple::{Afterstates, BestPush, WeightLookup};
use arena2048_tables::endgame::book::{Book, Guide, Hint};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

/// Below this tile a board has no style yet.
const LEAST_TILE_TO_KEEP_IN_A_CORNER: u64 = 64;
/// The code of 128, from which a tile must be in order.
const ORDERED: u8 = 7;
/// The code of 512. The block's last cell is kept for such a tile.
const LARGE: u8 = 9;
/// The cells of a block, as bits in reading order: at each corner, along either wall.
const BLOCKS: [u16; 8] = [0x0077, 0x00ee, 0x7700, 0xee00, 0x0333, 0x0ccc, 0x3330, 0xccc0];

/// How a network keeps its large tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = unknown_style)]
pub enum Style {
    /// As it likes. It plays every move itself.
    #[default]
    Free,
    /// In a 2x3 block. The built-in books play wherever they fit.
    Block,
}

fn unknown_style(name: &str) -> Error {
    Error::input(format!("there is no style {}; use free or block", quoted(name)))
}

impl Style {
    /// The books that play for it.
    pub fn guide(self) -> Result<Guide> {
        let files = if self == Self::Block { &arena2048_books::FILES[..] } else { &[] };
        let books = files.iter().map(|&file| Ok(Book::trusted(file.into())?.into()));
        Ok(Guide::new(&books.collect::<Result<Vec<_>>>()?))
    }
}

/// The best push that a book allows.
#[inline]
pub fn best_hinted<'a>(
    board: Bitboard,
    hint: &Hint,
    afterstates: &'a Afterstates,
    lookup: &WeightLookup,
) -> Option<BestPush<'a>> {
    let is_hinted = |after: &Bitboard| hint.moves.iter().any(|hinted| board.pushed(hinted).after == *after);
    afterstates.best_by(lookup, |after, value| if is_hinted(after) { value } else { i64::MIN })
}

/// A push's value, less a fifth if it leaves the largest tile outside the corners.
#[inline]
pub fn leaning_to_a_corner(after: &Bitboard, size: Size, value: i64) -> i64 {
    let largest = after.max_tile();
    let corners = [0, size.columns() - 1, size.cells() - size.columns(), size.cells() - 1];
    let is_in_a_corner = corners.into_iter().any(|cell| 1 << after.code(cell) == largest);
    if is_in_a_corner || largest < LEAST_TILE_TO_KEEP_IN_A_CORNER { value } else { value - value.abs() / 5 }
}

/// A push's value, less a twentieth if it leaves the tiles out of order.
#[inline]
pub fn leaning_to_a_block(after: &Bitboard, value: i64) -> i64 {
    if is_in_order(after) { value } else { value - value.abs() / 20 }
}

/// Whether the highest tiles lie in a block. Where there are too many, the smallest do not count.
#[inline]
fn is_in_a_block(board: &Bitboard) -> bool {
    let codes = board.to_codes();
    let fitting = |least: u8| {
        let cells = (0..16).fold(0u16, |cells, cell| cells | u16::from(codes[cell] >= least) << cell);
        (cells.count_ones() <= if least < LARGE { 5 } else { 6 }).then_some(cells)
    };
    let highest = (ORDERED..).find_map(fitting).unwrap_or(0);
    BLOCKS.iter().any(|block| highest & !block == 0)
}

/// Whether, besides, the higher tiles of each row and each column fall away from one corner.
#[inline]
pub fn is_in_order(board: &Bitboard) -> bool {
    let do_rows_fall = |board: Bitboard| {
        let codes = board.to_codes();
        let falls =
            |cell: usize| cell.is_multiple_of(4) || codes[cell] < ORDERED || codes[cell - 1] >= codes[cell];
        (0..16).all(falls)
    };
    let do_lines_fall = |board: Bitboard| do_rows_fall(board) || do_rows_fall(board.mirrored());
    is_in_a_block(board) && do_lines_fall(*board) && do_lines_fall(board.transposed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_counts_in_every_orientation() {
        for (text, expected) in [
            ("8192 4096 2048 128/1024 512 64 2/0 0 0 0/0 0 0 2", [true, true]),
            ("2 4096 2048 0/1024 512 64 2/0 0 0 0/0 0 0 2", [true, false]),
            ("8192 4096 2048 1024/2 4 8 16/0 0 0 0/0 0 0 2", [false, false]),
            ("8192 4096 2048 128/256 64 8 2/0 0 0 0/0 0 0 2", [false, false]),
            ("32768 16384 8192 512/4096 2048 1024 2/0 0 0 0/0 0 0 2", [true, true]),
        ] {
            let mut board = Bitboard::of(&text.parse().unwrap()).unwrap();
            for turn in 0..8 {
                assert_eq!([is_in_a_block(&board), is_in_order(&board)], expected, "{board:?}");
                board = if turn % 2 == 0 { board.mirrored() } else { board.transposed() };
            }
        }
    }
}
