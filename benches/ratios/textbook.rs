//! Each job as a good first engine does it: a 64-bit board, tables of rows, and one game at a time.
//! It shares no code with the product, and draws from a generator far cheaper than ChaCha8.

use std::collections::HashMap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxBuildHasher;

/// Four bits a cell, the top left lowest.
type Board = u64;

const CUTOFF: f32 = 0.0001;
const LEARNING_RATE: f32 = 0.1;
/// The network `4x6` has four tables, each read under eight symmetries.
const WEIGHTS_PER_BOARD: usize = 32;

#[derive(Clone, Copy, Default)]
struct Push {
    after: Board,
    points: u32,
}

/// The legal pushes of a board are the first `count`.
struct Pushes {
    list: [Push; 4],
    count: usize,
}

pub struct Textbook {
    /// By row: what it becomes on a push to the left and to the right, its points, and its heuristic value.
    left: Vec<u16>,
    right: Vec<u16>,
    points: Vec<u32>,
    values: Vec<f32>,
    weights: Vec<f32>,
    random: Xoshiro256PlusPlus,
}

impl Textbook {
    pub fn new() -> Self {
        let all_rows = || (0..=u16::MAX).map(|row| [0, 4, 8, 12].map(|shift| row >> shift & 15));
        let pack = |[a, b, c, d]: [u16; 4]| a | b << 4 | c << 8 | d << 12;
        let reversed = |[a, b, c, d]: [u16; 4]| [d, c, b, a];
        Self {
            left: all_rows().map(|row| pack(pushed_left(row).0)).collect(),
            right: all_rows().map(|row| pack(reversed(pushed_left(reversed(row)).0))).collect(),
            points: all_rows().map(|row| pushed_left(row).1).collect(),
            values: all_rows().map(|row| row.iter().map(|&code| f32::from(16 - code)).sum()).collect(),
            weights: vec![0.0; 4 << 24],
            random: Xoshiro256PlusPlus::seed_from_u64(1),
        }
    }

    /// Plays random games, and returns their moves and their points.
    pub fn playouts(&mut self, games: u64) -> (u64, u64) {
        self.play(games, |this, pushes| pushes.get(this.random.random_range(0..pushes.len().max(1))).copied())
    }

    /// Plays by the network, and learns from each move by TD(0) if asked to.
    pub fn network_games(&mut self, games: u64, learns: bool) -> (u64, u64) {
        let mut last_after = None;
        self.play(games, |this, pushes| {
            let valued =
                pushes.iter().map(|&push| (push, push.points as f32 + this.network_value(push.after)));
            let best = valued.max_by(|a, b| a.1.total_cmp(&b.1));
            if let Some(last) = last_after.filter(|_| learns) {
                let error = best.map_or(0.0, |(_, value)| value) - this.network_value(last);
                for index in weight_indexes(last) {
                    this.weights[index] += LEARNING_RATE * error / WEIGHTS_PER_BOARD as f32;
                }
            }
            last_after = best.map(|(push, _)| push.after);
            best.map(|(push, _)| push)
        })
    }

    /// The value of a board's best move, by expectimax to this depth.
    pub fn search(&self, board: Board, depth: u32) -> f32 {
        self.best_value(board, depth, 1.0, &mut HashMap::default())
    }

    /// `choose` is also called when no push is left.
    fn play(&mut self, games: u64, mut choose: impl FnMut(&mut Self, &[Push]) -> Option<Push>) -> (u64, u64) {
        let mut moves = 0;
        let mut points = 0;
        for _ in 0..games {
            let mut after = self.spawned(0);
            loop {
                let board = self.spawned(after);
                let Pushes { list, count } = self.pushes(board);
                let Some(push) = choose(self, &list[..count]) else { break };
                after = push.after;
                moves += 1;
                points += u64::from(push.points);
            }
        }
        (moves, points)
    }

    #[inline(always)]
    fn pushes(&self, board: Board) -> Pushes {
        let columns = transposed(board);
        let push_rows = |board: Board, table: &[u16]| {
            rows(board).iter().rev().fold(0, |after, &row| after << 16 | Board::from(table[row]))
        };
        let points = |board: Board| rows(board).iter().map(|&row| self.points[row]).sum();
        let mut pushes = Pushes { list: Default::default(), count: 0 };
        for table in [&self.left, &self.right] {
            let sideways = Push { after: push_rows(board, table), points: points(board) };
            let vertical = Push { after: transposed(push_rows(columns, table)), points: points(columns) };
            for push in [sideways, vertical] {
                pushes.list[pushes.count] = push;
                pushes.count += usize::from(push.after != board);
            }
        }
        pushes
    }

    fn spawned(&mut self, after: Board) -> Board {
        let empty = empty_cells(after);
        let place = self.random.random_range(0..empty.count_ones());
        let from_there = (0..place).fold(empty, |cells, _| cells & (cells - 1));
        let code = if self.random.random_ratio(1, 10) { 2 } else { 1 };
        after | code << from_there.trailing_zeros()
    }

    fn network_value(&self, after: Board) -> f32 {
        weight_indexes(after).iter().map(|&index| self.weights[index]).sum()
    }

    fn best_value(&self, board: Board, depth: u32, chance: f32, known: &mut Known) -> f32 {
        let Pushes { list, count } = self.pushes(board);
        list[..count]
            .iter()
            .map(|push| self.mean_value(push.after, depth - 1, chance, known))
            .fold(0.0, f32::max)
    }

    fn mean_value(&self, after: Board, depth: u32, chance: f32, known: &mut Known) -> f32 {
        if depth == 0 || chance < CUTOFF {
            return [after, transposed(after)].into_iter().flat_map(rows).map(|row| self.values[row]).sum();
        }
        if let Some(&value) = known.get(&(after, depth)) {
            return value;
        }
        let mut empty = empty_cells(after);
        let count = empty.count_ones() as f32;
        let mut value = 0.0;
        while empty != 0 {
            for (code, share) in [(1, 0.9 / count), (2, 0.1 / count)] {
                value += share
                    * self.best_value(after | code << empty.trailing_zeros(), depth, chance * share, known);
            }
            empty &= empty - 1;
        }
        known.insert((after, depth), value);
        value
    }
}

/// The values of afterstates, by their depths.
type Known = HashMap<(Board, u32), f32, FxBuildHasher>;

fn pushed_left(row: [u16; 4]) -> ([u16; 4], u32) {
    let mut codes = row.into_iter().filter(|&code| code != 0).peekable();
    let mut after = [0; 4];
    let mut points = 0;
    for cell in &mut after {
        *cell = codes.next().unwrap_or(0);
        if *cell < 15 && codes.next_if_eq(cell).is_some() {
            *cell += 1;
            points += 1 << *cell;
        }
    }
    (after, points)
}

fn rows(board: Board) -> [usize; 4] {
    [0, 16, 32, 48].map(|shift| usize::from((board >> shift) as u16))
}

/// The lowest bit of each empty cell.
fn empty_cells(board: Board) -> u64 {
    let pairs = board | board >> 2;
    !(pairs | pairs >> 1) & 0x1111_1111_1111_1111
}

/// Exchanges the bits under `mask` with those `distance` above them.
fn exchanged(board: Board, mask: u64, distance: u32) -> Board {
    board & !(mask | mask << distance) | (board & mask) << distance | board >> distance & mask
}

fn transposed(board: Board) -> Board {
    exchanged(exchanged(board, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

fn upside_down(board: Board) -> Board {
    exchanged(board.rotate_left(32), 0x0000_ffff_0000_ffff, 16)
}

/// The patterns are the cells 012345, 456789, 012456 and 45689a.
fn weight_indexes(mut board: Board) -> [usize; WEIGHTS_PER_BOARD] {
    let mut indexes = [0; WEIGHTS_PER_BOARD];
    for (symmetry, indexes) in indexes.chunks_exact_mut(4).enumerate() {
        let line = |cells: u64| (cells & 0xff_ffff) as usize;
        let block = |cells: u64| (cells & 0xfff | cells >> 4 & 0xff_f000) as usize;
        indexes.copy_from_slice(&[
            line(board),
            1 << 24 | line(board >> 16),
            2 << 24 | block(board),
            3 << 24 | block(board >> 16),
        ]);
        board = if symmetry % 2 == 0 { transposed(board) } else { upside_down(board) };
    }
    indexes
}
