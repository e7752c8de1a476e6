//! The boards that a search runs on.

use arena2048_core::{Bitboard, Board, PackedBoard, Push, SpawnPushes, WideBoard};

use crate::large_tiles::clamped;

/// The bitboard for the usual game, the packed board for others of up to 16 cells, and the wide one wherever
/// a tile might not fit those.
pub trait SearchBoard: Board {
    /// Whether it takes a byte a cell, and so holds tiles of any size.
    const IS_WIDE: bool = false;

    /// The same boards as bitboards, if that is their type. The compiler knows the answer, so a fast
    /// path for bitboards costs no test.
    #[inline(always)]
    fn as_bitboards(_: &[Self]) -> Option<&[Bitboard]> {
        None
    }

    /// Likewise, as packed boards.
    #[inline(always)]
    fn as_packed(_: &[Self]) -> Option<&[PackedBoard]> {
        None
    }

    /// As [`as_bitboards`](Self::as_bitboards), for one board.
    #[inline(always)]
    fn as_bitboard(&self) -> Option<Bitboard> {
        Some(Self::as_bitboards(std::slice::from_ref(self))?[0])
    }

    /// Its codes in reading order, four bits each, as a network reads them. It must have at most 16 cells.
    fn nibbles(&self) -> Bitboard;

    /// For an empty cell and a code, the [`Board::pushes`] after that spawn.
    #[inline(always)]
    fn spawn_pushes(self) -> impl Fn(usize, u8) -> [Push<Self>; 4] {
        move |cell, code| self.with_code(cell, code).pushes()
    }
}

impl SearchBoard for Bitboard {
    #[inline(always)]
    fn as_bitboards(boards: &[Self]) -> Option<&[Bitboard]> {
        Some(boards)
    }

    #[inline(always)]
    fn nibbles(&self) -> Bitboard {
        *self
    }

    #[inline(always)]
    fn spawn_pushes(self) -> impl Fn(usize, u8) -> [Push<Self>; 4] {
        let pushes = SpawnPushes::new(self);
        #[inline(always)]
        move |cell, code| pushes.with_code(cell, code)
    }
}

impl SearchBoard for PackedBoard {
    #[inline(always)]
    fn as_packed(boards: &[Self]) -> Option<&[PackedBoard]> {
        Some(boards)
    }

    #[inline(always)]
    fn nibbles(&self) -> Bitboard {
        Bitboard::from_bits(self.to_bits())
    }

    #[inline(always)]
    fn spawn_pushes(self) -> impl Fn(usize, u8) -> [Push<Self>; 4] {
        PackedBoard::spawn_pushes(self)
    }
}

impl SearchBoard for WideBoard {
    const IS_WIDE: bool = true;

    #[inline]
    fn nibbles(&self) -> Bitboard {
        clamped(self)
    }
}
