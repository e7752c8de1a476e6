//! What one line is worth.

use arena2048_core::{Board, Rules, WideBoard};
use serde::{Deserialize, Serialize};

/// Integer steps in one unit of the weights.
pub const UNIT: f64 = 64.0;

/// A term whose size grows with a tile's rank as `(rank / 11) ^ power`; 2048 has rank 11.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Term {
    /// Its weight in a line along a wall.
    outer: f64,
    /// Its weight in any other line.
    inner: f64,
    power: f64,
}

/// The tunable numbers of the heuristic.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Weights {
    /// Against each tile at either end of the line.
    end_tile: Term,
    /// Against each other tile.
    middle_tile: Term,
    /// Against any tile: it takes up a cell.
    crowding: Term,
    /// For two equal tiles with nothing between them.
    pair: Term,
    /// For two such tiles that are one merge apart.
    stair: Term,
    /// Against the difference of any two such tiles.
    cliff: Term,
    /// Against the rises or the falls along the cells, whichever are less.
    disorder: Term,
    /// The same along the tiles, skipping empty cells.
    tile_disorder: Term,
    /// What death costs: `outer` always, and `inner` by the rank of the largest tile.
    doom: Term,
}

/// The terms in one kind of line, for a tile of one code.
#[derive(Clone, Copy)]
struct Tile {
    at_end: i64,
    in_middle: i64,
    pair: i64,
    stair: i64,
    cliff: i64,
    disorder: i64,
    tile_disorder: i64,
}

pub struct Formula {
    /// For outer and for inner lines, by code.
    tiles: [[Tile; CODES]; 2],
    dooms: [i64; CODES],
    /// What a merge adds to a code.
    step: u8,
}

const CODES: usize = 96;

impl Formula {
    pub fn new(weights: &Weights, rules: Rules) -> Self {
        let step = if rules == Rules::Doubling { 1 } else { 2 };
        // `libm` gives the same digits on every platform.
        let size = |term: Term, inner: bool, code: usize| {
            let rank = code.div_ceil(step) as f64;
            let growth = if code == 0 { 0.0 } else { libm::pow(rank / 11.0, term.power.clamp(0.0, 7.0)) };
            (if inner { term.inner } else { term.outer } * growth * UNIT).round() as i64
        };
        let tile = |inner, code| Tile {
            at_end: size(weights.end_tile, inner, code) + size(weights.crowding, inner, code),
            in_middle: size(weights.middle_tile, inner, code) + size(weights.crowding, inner, code),
            pair: size(weights.pair, inner, code),
            stair: size(weights.stair, inner, code),
            cliff: size(weights.cliff, inner, code),
            disorder: size(weights.disorder, inner, code),
            tile_disorder: size(weights.tile_disorder, inner, code),
        };
        let doom = |code| (weights.doom.outer * UNIT).abs() as i64 + size(weights.doom, true, code).abs() + 8;
        let tiles = [false, true].map(|inner| std::array::from_fn(|code| tile(inner, code)));
        Self { tiles, dooms: std::array::from_fn(doom), step: step as u8 }
    }

    pub fn doom(&self, largest_code: u8) -> i64 {
        self.dooms[usize::from(largest_code).min(CODES - 1)]
    }

    pub fn board(&self, board: &WideBoard) -> i64 {
        let rows = |board: &WideBoard| {
            let inner = 1..board.size().rows() - 1;
            let rows = board.as_codes().chunks(board.size().columns()).enumerate();
            rows.map(|(index, row)| self.line(row, inner.contains(&index))).sum::<i64>()
        };
        rows(board) + rows(&board.transposed())
    }

    /// The same from either end of the line.
    pub fn line(&self, codes: &[u8], inner: bool) -> i64 {
        let tile = |code: u8| &self.tiles[usize::from(inner)][usize::from(code).min(CODES - 1)];
        let (mut value, mut cell_slopes, mut tile_slopes) = (0, Slopes::default(), Slopes::default());
        let mut last_tile = None;
        for (i, &code) in codes.iter().enumerate() {
            let this = tile(code);
            value -= if i == 0 || i == codes.len() - 1 { this.at_end } else { this.in_middle };
            if i > 0 {
                cell_slopes.add(this.disorder - tile(codes[i - 1]).disorder);
            }
            if code == 0 {
                continue;
            }
            if let Some(last) = last_tile.replace(code) {
                tile_slopes.add(this.tile_disorder - tile(last).tile_disorder);
                value -= (this.cliff - tile(last).cliff) * if code > last { 1 } else { -1 };
                value += match code.abs_diff(last) {
                    0 => this.pair,
                    apart if apart == self.step => tile(code.min(last)).stair,
                    _ => 0,
                };
            }
        }
        value - cell_slopes.lesser() - tile_slopes.lesser()
    }
}

#[derive(Default)]
struct Slopes {
    rises: i64,
    falls: i64,
}

impl Slopes {
    fn add(&mut self, change: i64) {
        self.rises += change.max(0);
        self.falls += (-change).max(0);
    }

    fn lesser(&self) -> i64 {
        self.rises.min(self.falls)
    }
}
