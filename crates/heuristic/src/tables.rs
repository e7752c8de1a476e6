//! The formula for every line of the bitboard, and what pushes and spawns do to a line.
//!
//! Much of a search is waiting for these tables, so they are indexed by *split* lines: the low two
//! bits of the four cells in one byte, and the high two bits in the other. Within a search it is
//! mostly the small tiles that change, and those then stay on few cache lines and pages.

use arena2048_core::{Bitboard, Board, RowPush, swap_bits};
use arena2048_search::boxed_array;
use bytemuck::cast;
use wide::i32x4;

use super::formula::Formula;

const LINES: usize = 1 << 16;
/// More than the runs of empty cells in all lines.
pub const RUNS: usize = 1 << 14;
pub const EACH_LINE: u64 = 0x0001_0001_0001_0001;
/// The bits of the first cells of four split lines. Each further cell lies two bits higher.
pub const FIRST_CELLS: u64 = 0x0303 * EACH_LINE;
/// No line is worth more or less, so 2^30 plus a board's eight is the bits of a normal float.
const LIMIT: i64 = 126 << 20;

/// One number for each of: a 2 spawns and the push is left, 2 and right, 4 and left, 4 and right.
pub type Cases = i32x4;

/// The value of each split line along a wall, and then of each away from one.
pub type LineValues = [i32; 2 * LINES];

/// A row after its push to the left and after its push to the right.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Pushed {
    /// The two results stood up as the first and the third cells of four split lines, so that a
    /// board's columns need no transposing.
    pub columns: u64,
    /// Their values as an outer and as an inner row.
    pub values: [[i32; 2]; 2],
    /// Laid out as [`Run::moves`].
    pub moves: u32,
    pub first_run: u16,
    pub run_count: u8,
}

/// How a spawn in a run of empty cells changes its row's [`Pushed`]. In whichever of the cells it
/// lands, the row is pushed to the same two results.
#[derive(Clone, Copy, Default)]
pub struct Run {
    /// The bits that a 2 flips, and in the cells between those the bits that a 4 flips.
    pub columns: u64,
    pub values: Cases,
    /// A hexadecimal digit for each of the [`Cases`] in the run's first cell, and then in its last:
    /// whether the push moves a tile. From any other cell, the spawn itself moves either way.
    pub moves: u32,
    /// The first and the last cell.
    pub ends: [u16; 2],
}

pub struct Tables {
    pub values: Box<LineValues>,
    pub pushed: Box<[Pushed; LINES]>,
    /// In outer rows, and then in inner ones.
    pub runs: Box<[Run; 2 * RUNS]>,
}

/// A board's rows as split lines.
#[inline(always)]
pub fn split(board: Bitboard) -> [u16; 4] {
    Bitboard::from_bits(split_bits(board)).rows()
}

#[inline(always)]
fn split_bits(board: Bitboard) -> u64 {
    swap_bits(swap_bits(board.to_bits(), 0x0c0c * EACH_LINE, 2), 0x00f0 * EACH_LINE, 4)
}

/// The value of a board's four rows, or of its four columns.
#[inline(always)]
pub fn sum_of(values: &LineValues, lines: &[u16; 4]) -> i32 {
    let place = |line: usize| usize::from(lines[line]);
    values[place(0)] + values[LINES + place(1)] + values[LINES + place(2)] + values[place(3)]
}

fn place(row: u16) -> usize {
    split_bits(Bitboard::from_bits(row.into())) as usize
}

impl Tables {
    pub fn new(formula: &Formula) -> Self {
        let mut tables = Self {
            values: boxed_array(0),
            pushed: boxed_array(Pushed::default()),
            runs: boxed_array(Run::default()),
        };
        tables.fill_values(formula);
        tables.fill_pushed();
        tables.fill_runs();
        tables
    }

    #[inline(always)]
    pub fn board(&self, board: Bitboard) -> i32 {
        sum_of(&self.values, &split(board)) + sum_of(&self.values, &split(board.transposed()))
    }

    fn fill_values(&mut self, formula: &Formula) {
        for (values, inner) in self.values.chunks_mut(LINES).zip([false, true]) {
            for row in 0..=u16::MAX {
                // A line is worth the same from either end, which halves the time to start.
                let mirror = Bitboard::from_bits(row.into()).mirrored().rows()[0];
                if row <= mirror {
                    let value = formula.line(&RowPush::codes(row), inner).clamp(-LIMIT, LIMIT) as i32;
                    (values[place(row)], values[place(mirror)]) = (value, value);
                }
            }
        }
    }

    fn fill_pushed(&mut self) {
        for (row, &RowPush { left, right, .. }) in (0..=u16::MAX).zip(RowPush::table()) {
            let stacked = Bitboard::from_bits(u64::from(left) | u64::from(right) << 32);
            self.pushed[place(row)] = Pushed {
                columns: split_bits(stacked.transposed()),
                values: [0, LINES].map(|kind| [left, right].map(|after| self.values[kind + place(after)])),
                moves: 0x0101_0101 * (u32::from(left != row) | u32::from(right != row) << 4),
                ..Pushed::default()
            };
        }
    }

    fn fill_runs(&mut self) {
        let mut count = 0;
        for row in (0..=u16::MAX).filter(|&row| RowPush::codes(row).contains(&0)) {
            let (first_run, mut cell) = (count, 0);
            for alike in RowPush::codes(row).chunk_by(u8::eq) {
                if alike[0] == 0 {
                    let ends = [cell, cell + alike.len() as u16 - 1];
                    [self.runs[count], self.runs[RUNS + count]] = self.outer_and_inner_run(row, ends);
                    count += 1;
                }
                cell += alike.len() as u16;
            }
            let pushed = &mut self.pushed[place(row)];
            (pushed.first_run, pushed.run_count) = (first_run as u16, (count - first_run) as u8);
        }
    }

    fn outer_and_inner_run(&self, row: u16, ends: [u16; 2]) -> [Run; 2] {
        let old = &self.pushed[place(row)];
        let [[two, four], [last_two, last_four]] =
            ends.map(|cell| [1, 2].map(|code| &self.pushed[place(row | code << (4 * cell))]));
        let moves = u32::from_le_bytes([two, four, last_two, last_four].map(|new| new.moves as u8));
        let values = |pair: [&Pushed; 2], kind: usize| cast::<_, Cases>(pair.map(|row| row.values[kind]));
        [0, 1].map(|kind| Run {
            columns: (two.columns ^ old.columns) | (four.columns ^ old.columns) << 2,
            values: values([two, four], kind) - values([old, old], kind),
            moves: moves.wrapping_sub(old.moves),
            ends,
        })
    }
}
