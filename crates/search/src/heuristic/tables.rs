//! The formula for every line of the bitboard, and what pushes and spawns do to a line.
//!
//! Much of a search is waiting for these tables, so they are indexed by *split* lines: the low two
//! bits of the four cells in one byte, and the high two bits in the other. Within a search it is
//! mostly the small tiles that change, so its lookups then stay on few cache lines and pages.

use arena2048_core::{Bitboard, Board, RowPush, swap_bits};
use bytemuck::cast;
use wide::i32x4;

use crate::boxed_array;
use crate::heuristic::formula::Formula;

const LINES: usize = 1 << 16;
/// More than the runs of empty cells in all lines.
pub const RUNS: usize = 1 << 14;
/// Times a 16-bit pattern, this repeats the pattern in each of four lines.
pub const EACH_LINE: u64 = 0x0001_0001_0001_0001;
/// The bits of the first cells of four split lines. Each further cell lies two bits higher.
pub const FIRST_CELLS: u64 = 0x0303 * EACH_LINE;
/// A line's value is clamped to this size. So 2^30 plus the values of a board's eight lines, read as the
/// bits of a float, is a normal positive number, which the last layer relies on.
const MAX_LINE_VALUE: i64 = 126 << 20;

/// One number for each of: a 2 spawns and the push is left, 2 and right, 4 and left, 4 and right.
pub type Cases = i32x4;

/// The value of each split line along a wall, and then of each away from one.
pub type LineValues = [i32; 2 * LINES];

/// A row after its push to the left and after its push to the right.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Pushed {
    /// The two results, transposed: the four split lines are columns, with the left push's result in their
    /// first cells and the right push's in their third. A board's columns are then sums of these.
    pub columns: u64,
    /// The values of the two results: as an outer row, and then as an inner one.
    pub values: [[i32; 2]; 2],
    /// Whether each push moves a tile, laid out as [`Run::moves`].
    pub moves: u32,
    /// The index in [`Tables::runs`] of the row's first run of empty cells. A second run follows it.
    pub first_run: u16,
    pub run_count: u8,
}

/// How a spawn in a run of empty cells changes its row's [`Pushed`]. In whichever of the cells it
/// lands, the row is pushed to the same two results.
#[derive(Clone, Copy, Default)]
pub struct Run {
    /// The bits of [`Pushed::columns`] that a 2 flips. The second and fourth cells, which are unused there,
    /// hold the bits that a 4 flips.
    pub columns: u64,
    /// The change in the row's value.
    pub values: Cases,
    /// A hexadecimal digit for each of the [`Cases`] in the run's first cell, and then in its last:
    /// the change in whether the push moves a tile. A spawn in any other cell can itself move either way.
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
    let index = |line: usize| usize::from(lines[line]);
    values[index(0)] + values[LINES + index(1)] + values[LINES + index(2)] + values[index(3)]
}

/// A packed row as a split line, which is its index in the tables.
fn index_of(row: u16) -> usize {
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
        for (values, is_inner) in self.values.chunks_mut(LINES).zip([false, true]) {
            for row in 0..=u16::MAX {
                // A line is worth the same from either end, which halves the time to start.
                let mirror = Bitboard::from_bits(row.into()).mirrored().rows()[0];
                if row <= mirror {
                    let value = formula
                        .line(&RowPush::codes(row), is_inner)
                        .clamp(-MAX_LINE_VALUE, MAX_LINE_VALUE) as i32;
                    values[index_of(row)] = value;
                    values[index_of(mirror)] = value;
                }
            }
        }
    }

    fn fill_pushed(&mut self) {
        for (row, &RowPush { left, right, .. }) in (0..=u16::MAX).zip(RowPush::table()) {
            let stacked = Bitboard::from_bits(u64::from(left) | u64::from(right) << 32);
            let move_digits = u8::from(left != row) | u8::from(right != row) << 4;
            self.pushed[index_of(row)] = Pushed {
                columns: split_bits(stacked.transposed()),
                values: [0, LINES]
                    .map(|start| [left, right].map(|after| self.values[start + index_of(after)])),
                moves: u32::from_le_bytes([move_digits; 4]),
                ..Pushed::default()
            };
        }
    }

    fn fill_runs(&mut self) {
        let mut count = 0;
        for row in (0..=u16::MAX).filter(|&row| RowPush::codes(row).contains(&0)) {
            let first_run = count;
            let mut cell = 0;
            for equal_codes in RowPush::codes(row).chunk_by(u8::eq) {
                if equal_codes[0] == 0 {
                    let ends = [cell, cell + equal_codes.len() as u16 - 1];
                    [self.runs[count], self.runs[RUNS + count]] = self.outer_and_inner_run(row, ends);
                    count += 1;
                }
                cell += equal_codes.len() as u16;
            }
            let pushed = &mut self.pushed[index_of(row)];
            pushed.first_run = first_run as u16;
            pushed.run_count = (count - first_run) as u8;
        }
    }

    /// The run of `row` between these cells: for an outer row, and for an inner one.
    fn outer_and_inner_run(&self, row: u16, ends: [u16; 2]) -> [Run; 2] {
        let old = &self.pushed[index_of(row)];
        let with_spawn = |cell: u16, code: u16| &self.pushed[index_of(row | code << (4 * cell))];
        let [first, last] = ends;
        let two = with_spawn(first, 1);
        let four = with_spawn(first, 2);
        let last_two = with_spawn(last, 1);
        let last_four = with_spawn(last, 2);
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
