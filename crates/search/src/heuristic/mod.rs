//! A heuristic that judges a board line by line: its rows, then its columns.
//!
//! One formula serves every size, both rules and any tile. On up to 16 cells it is read from tables.

mod formula;
mod last_layer;
mod packed;
mod tables;

use std::sync::Arc;

use arena2048_core::{Bitboard, Board, PackedBoard, Position, Rules, SpawnChances, WideBoard};
use once_cell::race::OnceBox;

use crate::{Evaluator, SearchBoard, Unit, plain_look_ahead};

pub use crate::heuristic::formula::Weights;
use crate::heuristic::formula::{FLOOR_DIVISOR, Formula, UNIT};
use crate::heuristic::last_layer::{BATCH, LastLayer};
use crate::heuristic::packed::PackedLines;
use crate::heuristic::tables::Tables;

/// What all threads share.
struct Shared {
    /// For the 2048 and the 6561 rules.
    formulas: [Formula; 2],
    /// For the bitboard. They are built on first use.
    tables: OnceBox<Tables>,
}

impl Shared {
    fn new(weights: &Weights) -> Self {
        let formulas = [Rules::Doubling, Rules::Tripling].map(|rules| Formula::new(weights, rules));
        Self { formulas, tables: OnceBox::new() }
    }

    #[inline(always)]
    fn formula(&self, rules: Rules) -> &Formula {
        &self.formulas[usize::from(rules != Rules::Doubling)]
    }

    #[inline(always)]
    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| Tables::new(&self.formulas[0]).into())
    }
}

/// The evaluator of `expectimax`.
pub struct Heuristic {
    shared: Arc<Shared>,
    /// The value of a dead board, under the current root.
    dead: i64,
    /// The least value of a living board. It lies above `dead`, so that no board is worse than dying.
    floor: i64,
    last_layer: Box<LastLayer>,
    /// For the game of the last packed board.
    packed_lines: Option<PackedLines>,
}

impl Heuristic {
    /// The heuristic with these weights.
    pub fn new(weights: &Weights) -> Self {
        Self::sharing(Shared::new(weights).into())
    }

    fn sharing(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            dead: 0,
            floor: 0,
            last_layer: Box::new(bytemuck::Zeroable::zeroed()),
            packed_lines: None,
        }
    }

    /// The heuristic with the weights that the example `tune_heuristic` found.
    pub fn tuned() -> Self {
        static TUNED: OnceBox<Arc<Shared>> = OnceBox::new();
        let tuned = TUNED.get_or_init(|| {
            let weights =
                serde_json::from_str(include_str!("weights.json")).expect("the tuned weights parse");
            Arc::new(Shared::new(&weights)).into()
        });
        Self::sharing(tuned.clone())
    }

    #[inline(always)]
    fn lines_of(&mut self, board: &PackedBoard) -> (&mut PackedLines, &Formula) {
        self.packed_lines.take_if(|lines| !lines.suits(board));
        (self.packed_lines.get_or_insert_with(|| PackedLines::new(board)), self.shared.formula(board.rules()))
    }
}

/// A copy shares the tables, and has its own room to work in.
impl Clone for Heuristic {
    fn clone(&self) -> Self {
        Self { dead: self.dead, floor: self.floor, ..Self::sharing(self.shared.clone()) }
    }
}

impl Evaluator for Heuristic {
    fn unit(&self) -> Unit {
        Unit::None
    }

    #[inline(always)]
    fn value(&mut self, after: &impl SearchBoard) -> i64 {
        let value = if let Some(board) = after.as_bitboard() {
            self.shared.tables().board(board).into()
        } else if let Some(&[board]) = SearchBoard::as_packed(std::slice::from_ref(after)) {
            let (lines, formula) = self.lines_of(&board);
            lines.board(formula, board)
        } else {
            self.shared.formula(after.rules()).board(&WideBoard::copy_of(after))
        };
        self.floor.max(value)
    }

    #[inline(always)]
    fn dead_value(&self) -> i64 {
        self.dead
    }

    fn to_unit(&self, value: i64) -> f64 {
        (value - self.dead) as f64 / UNIT
    }

    /// Sets the value of a dead board to the root's value less a penalty. Values fall as tiles grow, so a
    /// fixed value would make dying cheaper among large tiles than among small ones.
    fn set_root(&mut self, root: &Position) -> Position {
        let formula = self.shared.formula(root.rules());
        let (root_value, largest_code) = match Bitboard::of(root) {
            Some(board) => (self.shared.tables().board(board).into(), board.codes().fold(0, u8::max)),
            None => (formula.board(&WideBoard::copy_of(root)), root.codes().fold(0, u8::max)),
        };
        let penalty = formula.death_penalty(largest_code);
        self.dead = root_value - penalty;
        self.floor = self.dead + penalty / FLOOR_DIVISOR;
        *root
    }

    fn batch_size(&self) -> usize {
        BATCH
    }

    #[inline(always)]
    fn look_ahead<B: SearchBoard>(&mut self, boards: &[B], chances: SpawnChances, values: &mut [i64]) {
        let bounds = [self.dead, self.floor];
        if let Some(boards) = B::as_bitboards(boards) {
            self.last_layer.look_ahead(self.shared.tables(), boards, chances, values, bounds);
        } else if let Some(boards @ [first, ..]) = B::as_packed(boards) {
            let (lines, formula) = self.lines_of(first);
            for (&after, value) in boards.iter().zip(values) {
                *value = lines.look_ahead(formula, after, chances, bounds);
            }
        } else {
            plain_look_ahead(self, boards, chances, values);
        }
    }
}
