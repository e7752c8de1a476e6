//! Boards whose tiles are too large for a network, as smaller ones that play alike.

use arena2048_core::{Bitboard, Board, Position, WideBoard};

/// The code of 32768, the largest tile that a network has weights for.
pub const MAX_CODE: u8 = 15;

/// While a tile of `ceiling` or more is on the board, halves the tiles above the largest missing one. That
/// keeps their order, and so the legal moves (tile-downgrading: Guei, Chen and Wu 2022).
pub fn downgraded(board: &Position, ceiling: u64) -> Position {
    let mut board = *board;
    while board.max_tile() >= ceiling {
        let largest = board.codes().fold(0, u8::max);
        let is_missing = |&code: &u8| board.codes().all(|present| present != code);
        // A missing 2 or 4 does not count, since the next spawn may bring one.
        let Some(gap) = (3..largest).rfind(is_missing) else { break };
        let codes = board.codes().map(|code| if code > gap { code - 1 } else { code });
        board = WideBoard::new(board.rules(), board.size(), codes).into();
    }
    board
}

/// A 4x4 board on which any tile past 32768 counts as 32768.
pub fn clamped(board: &impl Board) -> Bitboard {
    Bitboard::from_codes(std::array::from_fn(|cell| board.code(cell).min(MAX_CODE))).unwrap_or_default()
}
