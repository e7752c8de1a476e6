//! What one line is worth.

use std::array::from_fn;

use arena2048_core::{Board, Rules, WideBoard};
use serde::{Deserialize, Serialize};

/// Values are integers, with this many steps in one unit of the weights.
pub const UNIT: f64 = 64.0;
/// The codes that have terms of their own. A larger code counts as the last of them.
const CODES: usize = 96;
/// The rank of 2048, at which a term equals its weight.
const REFERENCE_RANK: f64 = 11.0;
const MAX_POWER: f64 = 7.0;
/// The floor under living boards lies above a dead board by the death penalty divided by this.
pub const FLOOR_DIVISOR: i64 = 8;
/// Keeps that floor above a dead board, whatever the weights.
const MIN_DEATH_PENALTY: i64 = FLOOR_DIVISOR;

/// A term whose size grows with a tile's rank as `(rank / 11) ^ power`; 2048 has rank 11.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Term {
    /// Its weight in a line along a wall.
    outer: f64,
    /// Its weight in any other line.
    inner: f64,
    power: f64,
}

impl Term {
    /// The term for a tile of this rank, in integer steps. Rank 0 is an empty cell.
    fn at_rank(self, rank: usize, is_inner: bool) -> i64 {
        let weight = if is_inner { self.inner } else { self.outer };
        let power = self.power.clamp(0.0, MAX_POWER);
        // `libm` gives the same digits on every platform.
        let growth = if rank == 0 { 0.0 } else { libm::pow(rank as f64 / REFERENCE_RANK, power) };
        (weight * growth * UNIT).round() as i64
    }
}

/// The tunable numbers of the heuristic.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Weights {
    /// A penalty for each tile at either end of the line.
    end_tile: Term,
    /// A penalty for each other tile.
    middle_tile: Term,
    /// A penalty for any tile, since it takes up a cell.
    crowding: Term,
    /// A bonus for two equal tiles with nothing between them.
    pair: Term,
    /// A bonus for two tiles with nothing between them that are one merge apart.
    stair: Term,
    /// A penalty for the difference of any two tiles with nothing between them.
    cliff: Term,
    /// A penalty for the rises or the falls along the cells, whichever are less.
    disorder: Term,
    /// Like `disorder`, but along the tiles, skipping empty cells.
    tile_disorder: Term,
    /// The penalty for a dead board: `outer` is a constant part, and `inner` grows with the largest tile.
    #[serde(rename = "doom")]
    death: Term,
}

/// The terms in an outer or an inner line, for a tile of one code.
#[derive(Clone, Copy)]
struct TileTerms {
    at_end: i64,
    in_middle: i64,
    pair: i64,
    stair: i64,
    cliff: i64,
    disorder: i64,
    tile_disorder: i64,
}

impl TileTerms {
    fn new(weights: &Weights, rank: usize, is_inner: bool) -> Self {
        let size = |term: Term| term.at_rank(rank, is_inner);
        Self {
            at_end: size(weights.end_tile) + size(weights.crowding),
            in_middle: size(weights.middle_tile) + size(weights.crowding),
            pair: size(weights.pair),
            stair: size(weights.stair),
            cliff: size(weights.cliff),
            disorder: size(weights.disorder),
            tile_disorder: size(weights.tile_disorder),
        }
    }
}

/// The weights, worked out for every code under one set of rules.
pub struct Formula {
    /// For outer and for inner lines, by code.
    terms: [[TileTerms; CODES]; 2],
    /// By the code of the largest tile.
    death_penalties: [i64; CODES],
    /// What a merge adds to a code.
    code_step: u8,
}

impl Formula {
    pub fn new(weights: &Weights, rules: Rules) -> Self {
        let code_step = if rules == Rules::Doubling { 1 } else { 2 };
        let rank = |code: usize| code.div_ceil(usize::from(code_step));
        let terms =
            [false, true].map(|is_inner| from_fn(|code| TileTerms::new(weights, rank(code), is_inner)));
        let death_penalties = from_fn(|code| {
            let constant = (weights.death.outer * UNIT).abs() as i64;
            constant + weights.death.at_rank(rank(code), true).abs() + MIN_DEATH_PENALTY
        });
        Self { terms, death_penalties, code_step }
    }

    pub fn death_penalty(&self, largest_code: u8) -> i64 {
        self.death_penalties[usize::from(largest_code).min(CODES - 1)]
    }

    /// The value of a board: that of its rows and its columns.
    pub fn board(&self, board: &WideBoard) -> i64 {
        self.rows(board) + self.rows(&board.transposed())
    }

    fn rows(&self, board: &WideBoard) -> i64 {
        let inner_rows = 1..board.size().rows() - 1;
        let rows = board.as_codes().chunks(board.size().columns()).enumerate();
        rows.map(|(index, row)| self.line(row, inner_rows.contains(&index))).sum()
    }

    /// The value of a line, which is the same from either end.
    pub fn line(&self, codes: &[u8], is_inner: bool) -> i64 {
        let terms_of = |code: u8| &self.terms[usize::from(is_inner)][usize::from(code).min(CODES - 1)];
        let mut value = 0;
        let mut cell_slopes = Slopes::default();
        let mut tile_slopes = Slopes::default();
        let mut last_tile = None;
        for (i, &code) in codes.iter().enumerate() {
            let terms = terms_of(code);
            value -= if i == 0 || i == codes.len() - 1 { terms.at_end } else { terms.in_middle };
            if i > 0 {
                cell_slopes.add(terms.disorder - terms_of(codes[i - 1]).disorder);
            }
            if code == 0 {
                continue;
            }
            if let Some(last) = last_tile {
                tile_slopes.add(terms.tile_disorder - terms_of(last).tile_disorder);
                value -= (terms.cliff - terms_of(last).cliff) * if code > last { 1 } else { -1 };
                value += match code.abs_diff(last) {
                    0 => terms.pair,
                    apart if apart == self.code_step => terms_of(code.min(last)).stair,
                    _ => 0,
                };
            }
            last_tile = Some(code);
        }
        value - cell_slopes.lesser() - tile_slopes.lesser()
    }
}

/// The total rise and the total fall along a line. One of them is 0 if the line is monotonic.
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
