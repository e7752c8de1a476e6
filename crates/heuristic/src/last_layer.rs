//! [`Evaluator::look_ahead`](arena2048_search::Evaluator::look_ahead) on the bitboard, without making
//! the boards. Three quarters of a search are spent here. The tests hold it to the plain version.
//!
//! A spawn changes one row, and all the spawns in one run of empty cells push to the same row. So a
//! board is pushed once without a spawn, and each run is evaluated once, as a change to that. Pushes
//! up and down are the sideways pushes of the transposed board.
//!
//! Each step is one loop over a whole batch of boards: its branches are then easy to predict, and
//! its waits for the tables overlap.

use arena2048_core::{Bitboard, Board, SPAWN_CHANCES};
use arena2048_kernels::prefetch;
use bytemuck::{Zeroable, cast};
use wide::{f32x4, u64x2};

use super::tables::{Cases, EACH_LINE, FIRST_CELLS, RUNS, Tables, split, sum_of};

/// The boards that are evaluated together.
pub const BATCH: usize = 16;
/// The rows of a batch: four of each board, and four of its transpose.
const ROWS: usize = 8 * BATCH;
/// Added to every board's value, so that an illegal push can be 0.
const BIAS: i32 = 1 << 30;
const DIGIT_OF_CASE: Cases = Cases::from_array([0xf, 0xf0, 0xf00, 0xf000]);

/// A board after its pushes to the left and to the right, without a spawn.
#[derive(Clone, Copy, Zeroable)]
struct Sideways {
    columns: u64x2,
    row_values: Cases,
    /// The number of rows that move, laid out as in [`Run::moves`](super::tables::Run::moves).
    moves: u32,
}

/// The same with a spawn in one run.
#[derive(Clone, Copy, Zeroable)]
struct Spawned {
    /// For each of the [`Cases`].
    columns: [[u16; 4]; 4],
    row_values: Cases,
    moves: u32,
    /// The run's first and last cell in [`LastLayer::by_cell`].
    ends: [u16; 2],
}

/// What each step hands to the next. Nothing needs clearing between batches.
#[derive(Clone, Zeroable)]
pub struct LastLayer {
    sideways: [Sideways; 2 * BATCH],
    /// Each run of empty cells: its place in [`Tables::runs`], and its row.
    runs: [[u16; 2]; 2 * ROWS + 1],
    spawned: [Spawned; 2 * ROWS],
    /// At `4 * row + column`: the values of the sideways pushes after a spawn there.
    by_cell: [Cases; 4 * ROWS + 2],
}

impl LastLayer {
    #[inline(always)]
    pub fn look_ahead(&mut self, tables: &Tables, boards: &[Bitboard], values: &mut [i64], bounds: [i64; 2]) {
        for (boards, values) in boards.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
            let runs = self.push(tables, boards);
            self.spawn(tables, runs);
            self.evaluate(tables, runs);
            for ((after, value), by_cell) in boards.iter().zip(values).zip(self.by_cell.as_chunks().0) {
                *value = mean_of_best(*after, by_cell, bounds);
            }
        }
    }

    /// Pushes the boards, and lists and counts their runs.
    #[inline(always)]
    fn push(&mut self, tables: &Tables, boards: &[Bitboard]) -> usize {
        let (pushed, runs) = (&*tables.pushed, &*tables.runs);
        let mut split_rows = [[0; 4]; 2 * BATCH];
        for (after, pair) in boards.iter().zip(split_rows.as_chunks_mut().0) {
            *pair = [split(*after), split(after.transposed())];
            pair.as_flattened().iter().for_each(|&row| prefetch(pushed, row.into()));
        }
        let mut count = 0;
        for ((first_row, rows), sideways) in
            (0..).step_by(4).zip(&split_rows[..2 * boards.len()]).zip(&mut self.sideways)
        {
            let rows = rows.map(|row| &pushed[usize::from(row)]);
            let (mut row_values, mut moves) = (Cases::splat(BIAS), 0);
            for (y, row) in (0..4).zip(rows) {
                let is_inner = y == 1 || y == 2;
                row_values += cast::<_, Cases>([row.values[usize::from(is_inner)]; 2]);
                moves += row.moves;
                // A row has up to two runs. Listing both and counting after saves a branch.
                let (run, at) = (row.first_run + u16::from(is_inner) * RUNS as u16, count % (2 * ROWS));
                (self.runs[at], self.runs[at + 1]) = ([run, first_row + y], [run + 1, first_row + y]);
                count += usize::from(row.run_count);
                prefetch(runs, run.into());
            }
            // Each half holds two cells of the columns after the left push, then two after the right.
            let [upper, lower] = [0, 2].map(|y| rows[y].columns + 4 * rows[y + 1].columns);
            let exchanged = (upper >> 4 ^ lower) & (0x0f0f * EACH_LINE);
            *sideways =
                Sideways { columns: [upper ^ exchanged << 4, lower ^ exchanged].into(), row_values, moves };
        }
        count
    }

    #[inline(always)]
    fn spawn(&mut self, tables: &Tables, count: usize) {
        let runs = &*tables.runs;
        for (&[run, row], spawned) in self.runs[..count].iter().zip(&mut self.spawned) {
            let (run, board) =
                (&runs[usize::from(run) % (2 * RUNS)], &self.sideways[usize::from(row) % ROWS / 4]);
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
            (self.by_cell[first + 1], self.by_cell[first + 2]) = (cases, cases);
            (self.by_cell[first], self.by_cell[last]) =
                (if_legal(DIGIT_OF_CASE), if_legal(DIGIT_OF_CASE << 16u32));
        }
    }
}

/// `bounds` are the value of a dead board and the least value of a living one.
#[inline(always)]
fn mean_of_best(after: Bitboard, by_cell: &[Cases; 32], bounds: [i64; 2]) -> i64 {
    // Positive floats are ordered as their bits are, and unlike integers they have a maximum in SSE2.
    let bests = after.empty_cells().map(|cell| {
        let (y, x) = (cell / 4 % 4, cell % 4);
        let cases = cast::<_, f32x4>(by_cell[4 * y + x]).fast_max(cast(by_cell[16 + 4 * x + y]));
        cast::<_, u64x2>(cases.fast_max(cast(cast::<_, u64x2>(cases) << 32u32))) >> 32u32
    });
    let (mut sums, mut weight, mut least) = (u64x2::ZERO, 0, f32x4::splat(f32::MAX));
    for best in bests.clone() {
        (sums, weight, least) =
            (sums + best, weight + i64::from(SPAWN_CHANCES.total()), least.fast_min(cast(best)));
    }
    let weighted = |[common, rare]: [i64; 2]| {
        i64::from(SPAWN_CHANCES.common()) * common + i64::from(SPAWN_CHANCES.rare()) * rare
    };
    let mut sum = weighted(cast(sums));
    // Death and the floor are rare, so the loop above leaves them out.
    let [dead, floor] = bounds.map(|value| value + i64::from(BIAS));
    if cast::<_, [i64; 2]>(least).into_iter().any(|least| least < floor.max(1)) {
        let settle = |best: i64| if best == 0 { dead } else { floor.max(best) };
        sum = bests.map(|best| weighted(cast::<_, [i64; 2]>(best).map(settle))).sum();
    }
    (sum - weight * i64::from(BIAS)) / weight.max(1)
}
