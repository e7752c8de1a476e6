//! A board as a table sees it: all its large tiles look alike.

use arena2048_core::{Bitboard, Board, Move, RowPush, Rules};
use arena2048_search::SearchBoard;
use once_cell::race::OnceBox;

use crate::endgame::bitmap::set_bits;
use crate::endgame::goal::Goal;
use crate::endgame::mask::Mask;
use crate::endgame::symmetry::{Symmetry, transposed};

/// The code of every large tile.
const LARGE: u8 = 15;
/// The lowest code that is above every goal.
const ABOVE_GOALS: u8 = 12;
const LOWEST_BITS: u64 = 0x1111_1111_1111_1111;

/// Four bits a cell, as in a [`Bitboard`], with one code for all large tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaskedBoard(pub u64);

impl MaskedBoard {
    /// Masks the tiles of a 4x4 board that are at least as large as the goal.
    pub fn new(board: &impl Board, goal: Goal) -> Self {
        let masked = |code: u8| u64::from(if code >= goal.code() { LARGE } else { code });
        Self(board.codes().enumerate().map(|(cell, code)| masked(code) << (4 * cell)).sum())
    }

    /// As [`MaskedBoard::new`], and for a bitboard in a few instructions.
    #[inline]
    pub fn of(board: &impl SearchBoard, goal: Goal) -> Self {
        let Some(board) = board.as_bitboard() else { return Self::new(board, goal) };
        const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        const BYTES: u64 = 0x0101_0101_0101_0101;
        // With a byte to itself, a code carries into its fifth bit exactly if it is large.
        let large = |codes: u64| ((codes & LOW_NIBBLES) + u64::from(16 - goal.code()) * BYTES) >> 4 & BYTES;
        let bits = board.to_bits();
        Self::with_large(bits, Mask(large(bits) | large(bits >> 4) << 4))
    }

    /// These tiles, with large ones on the cells of the mask.
    #[inline]
    pub fn with_large(tiles: u64, mask: Mask) -> Self {
        Self(tiles | (mask.0 * u64::from(LARGE)))
    }

    #[inline]
    pub fn mask(self) -> Mask {
        Mask(self.cells_holding(LARGE))
    }

    /// The lowest bit of each cell with this code.
    #[inline]
    pub fn cells_holding(self, code: u8) -> u64 {
        Bitboard::from_bits(self.0 ^ (u64::from(code) * LOWEST_BITS)).empty_nibbles()
    }

    #[inline]
    pub fn turned(self, symmetry: Symmetry) -> Self {
        Self(symmetry.apply(self.0))
    }

    /// The sum of the small tiles, counted in twos.
    #[inline]
    pub fn layer(self) -> usize {
        let small = self.0 & !(self.mask().0 * u64::from(LARGE));
        (0..16).map(|cell| (1 << (small >> (4 * cell) & 15)) / 2).sum()
    }

    #[inline]
    pub fn empty_cells(self) -> u32 {
        self.cells_holding(0).count_ones()
    }

    /// The board after each spawn of the common tile, or of the rare one if `rarity` is 1.
    #[inline]
    pub fn spawns(self, rarity: usize) -> impl Iterator<Item = Self> {
        set_bits(self.cells_holding(0)).map(move |bit| Self(self.0 | 1 << (bit + rarity as u32)))
    }

    /// The board after a push, in which large tiles slide and do not merge. `None` if nothing moves.
    #[inline]
    pub fn push(self, direction: Move) -> Option<Self> {
        let turn = |cells| if is_vertical(direction) { transposed(cells) } else { cells };
        let lines = Bitboard::from_bits(turn(self.0)).rows().map(|line| push_line(line, direction));
        let after = Self(turn(lines.iter().rev().fold(0, |cells, &line| cells << 16 | u64::from(line))));
        (after != self).then_some(after)
    }
}

#[inline]
pub fn is_vertical(direction: Move) -> bool {
    matches!(direction, Move::Up | Move::Down)
}

/// A row or a column after a push along it. Its first cell is the left or the top one.
#[inline]
pub fn push_line(line: u16, direction: Move) -> u16 {
    static TOWARDS_START: OnceBox<Vec<u16>> = OnceBox::new();
    let towards_start = TOWARDS_START.get_or_init(|| Box::new((0..=u16::MAX).map(push_to_start).collect()));
    let reversed = |line: u16| Bitboard::from_bits(line.into()).mirrored().to_bits() as u16;
    match direction {
        Move::Up | Move::Left => towards_start[usize::from(line)],
        Move::Down | Move::Right => reversed(towards_start[usize::from(reversed(line))]),
    }
}

fn push_to_start(line: u16) -> u16 {
    // For the usual rules, each large tile gets a code of its own, so that none merge.
    let mut codes = RowPush::codes(line);
    for (code, own_code) in codes.iter_mut().zip(ABOVE_GOALS..) {
        *code = if *code >= ABOVE_GOALS { own_code } else { *code };
    }
    Rules::Doubling.push_line(&mut codes);
    codes
        .iter()
        .rev()
        .fold(0, |line, &code| line << 4 | u16::from(if code >= ABOVE_GOALS { LARGE } else { code }))
}
