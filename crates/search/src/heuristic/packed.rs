//! The heuristic on a packed board. The tests hold it to the formula.
//!
//! Tables of all lines would be too large for the long ones, so each thread keeps the lines that it has met.
//! The code is compiled for each size, which unrolls its loops over lines.

use std::array::from_fn;
use std::hint::select_unpredictable;

use arena2048_core::{Bitboard, Board, Lines, PackedBoard, Rules, Size, SpawnChances};

use crate::heuristic::formula::Formula;
use crate::{boxed_array, mean_of_sums};

/// The values of this many rows are kept, and the pushes of this many. The columns have as much again.
const VALUES: usize = 1 << 16;
const PUSHES: usize = 1 << 15;

/// What a line is worth along a wall, and away from one.
type LineValues = [i32; 2];

/// What a line adds to the board after the push towards its first cell, and towards its last.
#[derive(Clone, Copy, Default)]
struct Pushed {
    /// Its cells, as the first line of the transposed board has them.
    crossed: [u64; 2],
    values: [LineValues; 2],
    moves: [u8; 2],
}

/// The rows of the boards of one game, or their columns.
struct KnownLines {
    lines: &'static Lines,
    /// Each line has one place in these. They start out full of the empty line, which is all zeros.
    values: Box<[(u32, LineValues); VALUES]>,
    pushed: Box<[(u32, Pushed); PUSHES]>,
}

/// The place of a line of this length in a table of this capacity. Each short one has its own.
#[inline(always)]
fn place_of(line: u32, length: usize, capacity: usize) -> usize {
    let bits = capacity.ilog2();
    let place = if 4 * length as u32 <= bits { line } else { line.wrapping_mul(0x9e37_79b9) >> (32 - bits) };
    place as usize % capacity
}

/// One of the lines of this length in a board's bits.
#[inline(always)]
fn line_at(bits: u64, index: usize, length: usize) -> u32 {
    (bits >> (4 * length * index) & ((1 << (4 * length)) - 1)) as u32
}

/// Which of its [`LineValues`] counts for one of this many lines.
#[inline(always)]
fn kind_of(index: usize, count: usize) -> usize {
    usize::from(index.wrapping_sub(1) < count - 2)
}

impl KnownLines {
    fn new(lines: &'static Lines) -> Self {
        Self { lines, values: boxed_array(Default::default()), pushed: boxed_array(Default::default()) }
    }

    #[inline(always)]
    fn values(&mut self, formula: &Formula, line: u32, length: usize) -> &LineValues {
        let place = place_of(line, length, VALUES);
        if self.values[place].0 != line {
            self.values[place] = (line, work_out_values(formula, line, length));
        }
        &self.values[place].1
    }

    #[inline(always)]
    fn pushed(&mut self, formula: &Formula, line: u32, length: usize) -> &Pushed {
        let place = place_of(line, length, PUSHES);
        if self.pushed[place].0 != line {
            self.pushed[place] = (line, self.work_out_pushes(formula, line, length));
        }
        &self.pushed[place].1
    }

    #[cold]
    #[inline(never)]
    fn work_out_pushes(&mut self, formula: &Formula, line: u32, length: usize) -> Pushed {
        let after = self.lines.push(line).after;
        Pushed {
            crossed: after.map(|after| self.lines.crossed(after, 0)),
            values: after.map(|after| *self.values(formula, after, length)),
            moves: after.map(|after| u8::from(after != line)),
        }
    }

    /// The value of all the lines of a board, given their number and their length.
    #[inline(always)]
    fn total(&mut self, formula: &Formula, bits: u64, [count, length]: [usize; 2]) -> i64 {
        let mut total = 0;
        for index in 0..count {
            total +=
                i64::from(self.values(formula, line_at(bits, index, length), length)[kind_of(index, count)]);
        }
        total
    }
}

#[cold]
#[inline(never)]
fn work_out_values(formula: &Formula, line: u32, length: usize) -> LineValues {
    let codes = &Lines::codes(line)[..length];
    [false, true].map(|is_inner| formula.line(codes, is_inner).clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

/// A board after the two pushes along its `COUNT` lines of `LENGTH` cells.
#[derive(Clone, Copy, Default)]
struct Sideways<const COUNT: usize, const LENGTH: usize> {
    /// The lines that cross those.
    crossed: [u64; 2],
    /// Of the pushed lines.
    values: [i64; 2],
    /// The number of lines that move.
    moves: [i64; 2],
}

impl<const COUNT: usize, const LENGTH: usize> Sideways<COUNT, LENGTH> {
    #[inline(always)]
    fn of(formula: &Formula, along: &mut KnownLines, bits: u64) -> Self {
        let mut whole = Self::default();
        for index in 0..COUNT {
            whole = whole.with(1, along.pushed(formula, line_at(bits, index, LENGTH), LENGTH), index);
        }
        whole
    }

    /// Puts a line in with the sign 1, or takes it out with -1.
    #[inline(always)]
    fn with(self, sign: i64, line: &Pushed, index: usize) -> Self {
        Self {
            crossed: from_fn(|side| self.crossed[side] ^ line.crossed[side] << (4 * index)),
            values: from_fn(|side| {
                self.values[side] + sign * i64::from(line.values[side][kind_of(index, COUNT)])
            }),
            moves: from_fn(|side| self.moves[side] + sign * i64::from(line.moves[side])),
        }
    }

    /// For each of the two tiles in one cell of a line: the value after the better push, or `i64::MIN` if neither
    /// is legal. Only that line is pushed again.
    #[inline(always)]
    fn best_after_spawns(
        self,
        formula: &Formula,
        [along, across]: [&mut KnownLines; 2],
        bits: u64,
        [index, cell]: [usize; 2],
    ) -> [i64; 2] {
        let line = line_at(bits, index, LENGTH);
        let others = self.with(-1, along.pushed(formula, line, LENGTH), index);
        let mut bests = [i64::MIN; 2];
        for (best, code) in bests.iter_mut().zip([1, 2]) {
            let spawned = others.with(1, along.pushed(formula, line | code << (4 * cell), LENGTH), index);
            for side in 0..2 {
                let value =
                    spawned.values[side] + across.total(formula, spawned.crossed[side], [LENGTH, COUNT]);
                *best = select_unpredictable(spawned.moves[side] > 0, value, i64::MIN).max(*best);
            }
        }
        bests
    }
}

/// What one thread knows of one game's lines.
pub struct PackedLines {
    game: (Rules, Size),
    rows: KnownLines,
    columns: KnownLines,
}

impl PackedLines {
    pub fn new(board: &PackedBoard) -> Self {
        let [rows, columns] = board.lines().map(KnownLines::new);
        Self { game: (board.rules(), board.size()), rows, columns }
    }

    #[inline(always)]
    pub fn suits(&self, board: &PackedBoard) -> bool {
        self.game == (board.rules(), board.size())
    }

    /// As [`Formula::board`].
    #[inline]
    pub fn board(&mut self, formula: &Formula, board: PackedBoard) -> i64 {
        let (rows, columns) = (board.size().rows(), board.size().columns());
        let transposed = self.rows.lines.transposed(board.to_bits());
        self.rows.total(formula, board.to_bits(), [rows, columns])
            + self.columns.total(formula, transposed, [columns, rows])
    }

    /// As [`Evaluator::look_ahead`](crate::Evaluator::look_ahead). `bounds` are the value of a dead board and
    /// the least of a living one.
    pub fn look_ahead(
        &mut self,
        formula: &Formula,
        after: PackedBoard,
        chances: SpawnChances,
        bounds: [i64; 2],
    ) -> i64 {
        let mut lines = [&mut self.rows, &mut self.columns];
        let mut bits = [after.to_bits(), lines[0].lines.transposed(after.to_bits())];
        let mut sides = [after.size().rows(), after.size().columns()];
        // A board is worth the same on its side, which halves the sizes to compile.
        if sides[0] > sides[1] {
            lines.reverse();
            bits.reverse();
            sides.reverse();
        }
        let sums_of_bests = match sides {
            [2, 2] => sums_of_bests::<2, 2>,
            [2, 3] => sums_of_bests::<2, 3>,
            [2, 4] => sums_of_bests::<2, 4>,
            [2, 5] => sums_of_bests::<2, 5>,
            [2, 6] => sums_of_bests::<2, 6>,
            [2, 7] => sums_of_bests::<2, 7>,
            [2, 8] => sums_of_bests::<2, 8>,
            [3, 3] => sums_of_bests::<3, 3>,
            [3, 4] => sums_of_bests::<3, 4>,
            [3, 5] => sums_of_bests::<3, 5>,
            _ => sums_of_bests::<4, 4>,
        };
        mean_of_sums(sums_of_bests(formula, lines, bits, bounds), after.empty_cells().len() as u32, chances)
    }
}

/// For each of the two tiles, the sum over a board's empty cells of the best value one push after that spawn.
fn sums_of_bests<const ROWS: usize, const COLUMNS: usize>(
    formula: &Formula,
    [rows, columns]: [&mut KnownLines; 2],
    [bits, transposed]: [u64; 2],
    [dead, floor]: [i64; 2],
) -> [i64; 2] {
    let horizontal = Sideways::<ROWS, COLUMNS>::of(formula, rows, bits);
    let vertical = Sideways::<COLUMNS, ROWS>::of(formula, columns, transposed);
    let mut sums = [0; 2];
    for cell in Bitboard::from_bits(bits | !(u64::MAX >> (64 - 4 * ROWS * COLUMNS))).empty_cells() {
        let (y, x) = (cell / COLUMNS, cell % COLUMNS);
        let by_row = horizontal.best_after_spawns(formula, [rows, columns], bits, [y, x]);
        let by_column = vertical.best_after_spawns(formula, [columns, rows], transposed, [x, y]);
        for tile in 0..2 {
            let best = by_row[tile].max(by_column[tile]);
            sums[tile] += if best == i64::MIN { dead } else { best.max(floor) };
        }
    }
    sums
}
