//! Boards whose tiles are too large for a network, as smaller ones that play alike.

use arena2048_core::{Bitboard, Board, Position, Rules, WideBoard};

/// The code of 32768, the largest tile that a network has weights for.
pub const MAX_CODE: u8 = 15;

/// While a tile of `ceiling` or more is on the board, halves the tiles above the largest missing one. That
/// keeps their order, and so the legal moves (tile-downgrading: Guei, Chen and Wu 2022). It leaves a board of
/// the 6561 rules as it is.
pub fn downgraded(board: &Position, ceiling: u64) -> Position {
    let mut board = *board;
    while board.max_tile() >= ceiling && board.rules() == Rules::Doubling {
        let largest = board.codes().fold(0, u8::max);
        let is_missing = |&code: &u8| board.codes().all(|present| present != code);
        // A missing 2 or 4 does not count, since the next spawn may bring one.
        let Some(gap) = (3..largest).rfind(is_missing) else { break };
        let codes = board.codes().map(|code| if code > gap { code - 1 } else { code });
        board = WideBoard::new(board.rules(), board.size(), codes).into();
    }
    board
}

/// The codes of up to 16 cells, four bits each. A tile that does not fit counts as the largest of its kind that does.
pub fn clamped(board: &impl Board) -> Bitboard {
    let step = board.rules().code_step();
    let fitting = |code: u8| if code > MAX_CODE { MAX_CODE - (code - MAX_CODE) % step } else { code };
    let bits = board.codes().zip(0..16).map(|(code, cell)| u64::from(fitting(code)) << (4 * cell)).sum();
    Bitboard::from_bits(bits)
}
