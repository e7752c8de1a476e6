//! [`Evaluator::look_ahead`](arena2048_search::Evaluator::look_ahead) on the bitboard, without making
//! the boards. Three quarters of a search are spent here. The tests hold it to the plain version.
//!
//! A spawn changes one row, and all the spawns in one run of empty cells push to the same row. So a
//! board is pushed once without a spawn, and each run is evaluated once, as a change to that. Pushes
//! up and down are the sideways pushes of the transposed board.
//!
//! Each step is one loop over a whole batch of boards: its branches are then easy to predict, and
//! its waits for the tables overlap. An index that is taken modulo a power of two is already in
//! range: the modulo only spares a bounds check.

use arena2048_core::{Bitboard, Board, SpawnChances};
use arena2048_kernels::prefetch;
use bytemuck::{Zeroable, cast};
use wide::{f32x4, u64x2};

use crate::heuristic::tables::{Cases, EACH_LINE, FIRST_CELLS, RUNS, Tables, split, sum_of};
use crate::mean_of_sums;

/// The boards that are evaluated together.
pub const BATCH: usize = 16;
/// The rows of a batch: four of each board, and four of its transpose.
const ROWS: usize = 8 * BATCH;
/// Added to every board's value, so that an illegal push can be 0.
const BIAS: i32 = 1 << 30;
/// For each of the [`Cases`], the mask of its digit in `moves`, for a spawn in a run's first cell.
const DIGIT_OF_CASE: Cases = Cases::from_array([0xf, 0xf0, 0xf00, 0xf000]);

/// A board after its pushes to the left and to the right, without a spawn.
#[derive(Clone, Copy, Zeroable)]
struct Sideways {
    /// The four columns as split lines: after the left push, and after the right.
    columns: u64x2,
    /// [`BIAS`] plus the values of the four rows.
    row_values: Cases,
    /// The number of rows that move, laid out as in [`Run::moves`](crate::heuristic::tables::Run::moves).
    moves: u32,
}

/// Like [`Sideways`], with a spawn in one run.
#[derive(Clone, Copy, Zeroable)]
struct Spawned {
    /// The four columns as split lines, for each of the [`Cases`].
    columns: [[u16; 4]; 4],
    row_values: Cases,
    moves: u32,
    /// The run's first and last cell in [`LastLayer::by_cell`].
    ends: [u16; 2],
}

/// What each step hands to the next. Nothing needs clearing between batches.
#[derive(Clone, Zeroable)]
pub struct LastLayer {
    /// Each board, followed by its transpose.
    sideways: [Sideways; 2 * BATCH],
    /// Each run of empty cells: its place in [`Tables::runs`], and its row.
    runs: [[u16; 2]; 2 * ROWS + 1],
    /// One for each of `runs`.
    spawned: [Spawned; 2 * ROWS],
    /// At `4 * row + column`: the values of the sideways pushes after a spawn there.
    by_cell: [Cases; 4 * ROWS + 2],
}

impl LastLayer {
    /// `bounds` are the value of a dead board and the least value of a living one.
    #[inline(always)]
    pub fn look_ahead(
        &mut self,
        tables: &Tables,
        boards: &[Bitboard],
        chances: SpawnChances,
        values: &mut [i64],
        bounds: [i64; 2],
    ) {
        for (boards, values) in boards.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            let run_count = self.push(tables, boards);
            self.spawn(tables, run_count);
            self.evaluate(tables, run_count);
            for ((after, value), by_cell) in boards.iter().zip(values).zip(self.by_cell.as_chunks().0) {
                *value = mean_of_best(*after, by_cell, chances, bounds);
            }
        }
    }

    /// Step 1: pushes the boards without a spawn, and lists their runs. Returns the number of runs.
    #[inline(always)]
    fn push(&mut self, tables: &Tables, boards: &[Bitboard]) -> usize {
        let pushed = &*tables.pushed;
        let runs = &*tables.runs;
        let mut split_rows = [[0; 4]; 2 * BATCH];
        for (after, pair) in boards.iter().zip(split_rows.as_chunks_mut().0) {
            *pair = [split(*after), split(after.transposed())];
            for &row in pair.as_flattened() {
                prefetch(pushed, row.into());
            }
        }
        let mut count = 0;
        for ((first_row, rows), sideways) in
            (0..).step_by(4).zip(&split_rows[..2 * boards.len()]).zip(&mut self.sideways)
        {
            let rows = rows.map(|row| &pushed[usize::from(row)]);
            let mut row_values = Cases::splat(BIAS);
            let mut moves = 0;
            for (y, row) in (0..4).zip(rows) {
                let is_inner = y == 1 || y == 2;
                row_values += cast::<_, Cases>([row.values[usize::from(is_inner)]; 2]);
                moves += row.moves;
                // A row has up to two runs. Listing both and counting after saves a branch.
                let run = row.first_run + u16::from(is_inner) * RUNS as u16;
                let at = count % (2 * ROWS);
                self.runs[at] = [run, first_row + y];
                self.runs[at + 1] = [run + 1, first_row + y];
                count += usize::from(row.run_count);
                prefetch(runs, run.into());
            }
            // `upper` and `lower` each hold two cells of every column after the left push, then two after the
            // right. Exchanging the middle pairs gives whole columns for each push.
            let [upper, lower] = [0, 2].map(|y| rows[y].columns + 4 * rows[y + 1].columns);
            let exchanged = (upper >> 4 ^ lower) & (0x0f0f * EACH_LINE);
            let columns = [upper ^ exchanged << 4, lower ^ exchanged].into();
            *sideways = Sideways { columns, row_values, moves };
        }
        count
    }

    /// Step 2: applies each run's changes to its pushed board.
    #[inline(always)]
    fn spawn(&mut self, tables: &Tables, count: usize) {
        let runs = &*tables.runs;
        for (&[run, row], spawned) in self.runs[..count].iter().zip(&mut self.spawned) {
            let run = &runs[usize::from(run) % (2 * RUNS)];
            let board = &self.sideways[usize::from(row) % ROWS / 4];
            // The bits that a 2 flips after each push, in the first cells. Those of a 4 lie one cell higher.
            let twos = u64x2::from_array([run.columns, run.columns >> 4]);
            let columns = |changes: u64x2| {
                board.columns ^ (changes & u64x2::splat(FIRST_CELLS)) << u32::from(row % 4 * 2)
            };
            *spawned = Spawned {
                columns: cast([columns(twos), columns(twos >> 2u32)]),
                row_values: board.row_values + run.values,
                moves: board.moves.wrapping_add(run.moves),
                ends: run.ends.map(|column| 4 * row + column),
            };
        }
    }

    /// Step 3: adds the values of the columns, and writes each run's values to its cells. An illegal push
    /// gets 0, which can happen only at a run's ends.
    #[inline(always)]
    fn evaluate(&mut self, tables: &Tables, count: usize) {
        let values = &*tables.values;
        for spawned in &self.spawned[..count] {
            let columns = |case: usize| sum_of(values, &spawned.columns[case]);
            let cases =
                spawned.row_values + Cases::from_array([columns(0), columns(1), columns(2), columns(3)]);
            let if_legal =
                |digits: Cases| cases & !(Cases::splat(spawned.moves as i32) & digits).simd_eq(Cases::ZERO);
            let [first, last] = spawned.ends.map(|cell| usize::from(cell) % (4 * ROWS));
            // Past a short run, this writes to cells that are occupied or belong to later runs.
            self.by_cell[first + 1] = cases;
            self.by_cell[first + 2] = cases;
            // The ends come last, since the writes above may have covered `last`.
            self.by_cell[first] = if_legal(DIGIT_OF_CASE);
            self.by_cell[last] = if_legal(DIGIT_OF_CASE << 16u32);
        }
    }
}

/// Step 4: the mean, over the spawns on `after`, of the best push's value. `by_cell` holds the board's
/// sixteen cells, and then those of its transpose.
#[inline(always)]
fn mean_of_best(after: Bitboard, by_cell: &[Cases; 32], chances: SpawnChances, bounds: [i64; 2]) -> i64 {
    // Positive floats are ordered as their bits are, and unlike integers they have a maximum in SSE2.
    let bests = after.empty_cells().map(|cell| {
        let y = cell / 4 % 4;
        let x = cell % 4;
        // The better of left and up, and of right and down, for each tile.
        let cases = cast::<_, f32x4>(by_cell[4 * y + x]).fast_max(cast(by_cell[16 + 4 * x + y]));
        // The best of all four, after a 2 and after a 4.
        cast::<_, u64x2>(cases.fast_max(cast(cast::<_, u64x2>(cases) << 32u32))) >> 32u32
    });
    let mut sums = u64x2::ZERO;
    let mut cells = 0;
    let mut least = f32x4::splat(f32::MAX);
    for best in bests.clone() {
        sums += best;
        cells += 1;
        least = least.fast_min(cast(best));
    }
    let mut sums: [i64; 2] = cast(sums);
    // Death and the floor are rare, so the loop above ignores them, and the sums are redone if either applies.
    let [dead, floor] = bounds.map(|value| value + i64::from(BIAS));
    if cast::<_, [i64; 2]>(least).into_iter().any(|least| least < floor.max(1)) {
        let bounded = |best: i64| if best == 0 { dead } else { floor.max(best) };
        sums = [0, 1].map(|tile| bests.clone().map(|best| bounded(cast::<_, [i64; 2]>(best)[tile])).sum());
    }
    mean_of_sums(sums.map(|sum| sum - i64::from(cells) * i64::from(BIAS)), cells, chances)
}
