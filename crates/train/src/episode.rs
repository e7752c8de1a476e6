//! Where every episode starts, and where it must stop.

use arena2048_core::{Bitboard, Board, Position, Stream};

/// The first board of the game with this index: one of the user's, or else two spawns.
pub fn first_board(starts: &[u64], index: u64, spawns: &mut Stream) -> Bitboard {
    match index.checked_rem(starts.len() as u64) {
        Some(place) => Bitboard::from_bits(starts[place as usize]),
        None => Bitboard::default().spawned(spawns.word()).spawned(spawns.word()),
    }
}

/// A network has no weights for 65536, so play stops on a board that could make one.
#[inline]
pub fn could_make_65536(board: Bitboard) -> bool {
    Bitboard::of(&Position::from(board)).is_none()
}
