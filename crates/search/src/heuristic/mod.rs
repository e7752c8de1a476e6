//! A heuristic that judges a board line by line: its rows, then its columns.
//!
//! One formula serves every size, both rules and any tile. On the bitboard it is read from tables.

mod formula;
mod last_layer;
mod tables;

use std::sync::Arc;

use arena2048_core::{Bitboard, Board, Position, Rules, SpawnChances, WideBoard};
use once_cell::race::OnceBox;

use crate::{Evaluator, SearchBoard, Unit, plain_look_ahead};

pub use crate::heuristic::formula::Weights;
use crate::heuristic::formula::{FLOOR_DIVISOR, Formula, UNIT};
use crate::heuristic::last_layer::{BATCH, LastLayer};
use crate::heuristic::tables::Tables;

/// What all threads share.
struct Shared {
    /// For the 2048 and the 6561 rules.
    formulas: [Formula; 2],
    /// For the bitboard. They are built on first use.
    tables: OnceBox<Tables>,
}

impl Shared {
    #[inline(always)]
    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| Tables::new(&self.formulas[0]).into())
    }
}

/// The evaluator of `expectimax`.
#[derive(Clone)]
pub struct Heuristic {
    shared: Arc<Shared>,
    /// The value of a dead board, under the current root.
    dead: i64,
    /// The least value of a living board. It lies above `dead`, so that no board is worse than dying.
    floor: i64,
    last_layer: Box<LastLayer>,
}

impl Heuristic {
    /// The heuristic with these weights.
    pub fn new(weights: &Weights) -> Self {
        let formulas = [Rules::Doubling, Rules::Tripling].map(|rules| Formula::new(weights, rules));
        Self {
            shared: Arc::new(Shared { formulas, tables: OnceBox::new() }),
            dead: 0,
            floor: 0,
            last_layer: Box::new(bytemuck::Zeroable::zeroed()),
        }
    }

    /// The heuristic with the weights that the example `tune_heuristic` found.
    pub fn tuned() -> Self {
        static TUNED: OnceBox<Heuristic> = OnceBox::new();
        let tuned = TUNED.get_or_init(|| {
            let weights =
                serde_json::from_str(include_str!("weights.json")).expect("the tuned weights parse");
            Heuristic::new(&weights).into()
        });
        tuned.clone()
    }

    fn formula(&self, rules: Rules) -> &Formula {
        &self.shared.formulas[usize::from(rules != Rules::Doubling)]
    }
}

impl Evaluator for Heuristic {
    fn unit(&self) -> Unit {
        Unit::None
    }

    #[inline(always)]
    fn value(&mut self, after: &impl SearchBoard) -> i64 {
        let value = match after.as_bitboard() {
            Some(board) => self.shared.tables().board(board).into(),
            None => self.formula(after.rules()).board(&WideBoard::copy_of(after)),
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
        let formula = self.formula(root.rules());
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
        match B::as_bitboards(boards) {
            Some(boards) => {
                self.last_layer.look_ahead(
                    self.shared.tables(),
                    boards,
                    chances,
                    values,
                    [self.dead, self.floor],
                );
            }
            None => plain_look_ahead(self, boards, chances, values),
        }
    }
}
