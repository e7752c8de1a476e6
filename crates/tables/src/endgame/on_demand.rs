//! The value of any board that fits, even one that its table lacks.
//!
//! A table has what can follow from small tiles of a low sum. Play from any other board soon ends, or
//! comes to boards that the table has, so a plain recursion solves the rest.

use std::sync::Arc;

use arena2048_core::{Error, Move, Position, Result, Stop};
use arena2048_search::MoveValues;
use rustc_hash::FxHashMap;

use crate::endgame::bitmap::set_bits;
use crate::endgame::game::Afterstate;
use crate::endgame::masked::MaskedBoard;
use crate::endgame::table::Table;
use crate::endgame::value::{Value, mean, probability};

/// The most boards that one question may add, which take about 1 GiB.
const MAX_NEW_BOARDS: usize = 25_000_000;
/// With more than these, the next question starts afresh.
const MAX_KEPT_BOARDS: usize = 1_000_000;

/// One thread's view of a table. What it remembers changes no value.
pub struct OnDemand {
    table: Arc<Table>,
    solved: FxHashMap<MaskedBoard, Value>,
}

impl OnDemand {
    /// Answers from this table.
    pub fn new(table: Arc<Table>) -> Self {
        Self { table, solved: FxHashMap::default() }
    }

    /// Its table.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Each move's chance of making the goal, on a board that fits. A move that would only merge large
    /// tiles has none. After an error, see whether the table [is damaged](Table::is_damaged).
    pub fn move_values(&mut self, board: &Position, stop: &Stop) -> Result<MoveValues> {
        if self.solved.len() > MAX_KEPT_BOARDS {
            self.solved = FxHashMap::default();
        }
        let mut recursion = Recursion { table: &self.table, solved: &mut self.solved, stop };
        let values = self.table.endgame().move_values(board, |after| recursion.value(after))?;
        Ok(values.map(|value| value.map(probability)))
    }
}

struct Recursion<'a> {
    table: &'a Table,
    solved: &'a mut FxHashMap<MaskedBoard, Value>,
    stop: &'a Stop,
}

impl Recursion<'_> {
    fn value(&mut self, after: Afterstate) -> Result<Value> {
        let endgame = self.table.endgame();
        let stored = self
            .table
            .stored(after)
            .map_err(|_| Error::failed(format!("the table for {endgame} is damaged")))?;
        if let Some(value) = stored.or_else(|| self.solved.get(&after.board).copied()) {
            return Ok(value);
        }
        self.stop.check()?;
        if self.solved.len() > MAX_KEPT_BOARDS + MAX_NEW_BOARDS {
            let cause = format!("the board leads too far from the table for {endgame}");
            return Err(Error::failed(cause).advise("solve the formation from this board"));
        }

        let empty = set_bits(after.board.cells_holding(0));
        let cells = empty.len() as u32;
        let mut sums = [0; 2];
        for bit in empty {
            for (sum, code) in sums.iter_mut().zip([1, 2]) {
                let spawned = MaskedBoard(after.board.0 | code << bit);
                let mut best = 0;
                for next in Move::ALL.into_iter().filter_map(|direction| spawned.push(direction)) {
                    best = best.max(endgame.value_after(next, |after| self.value(after))?);
                }
                *sum += u64::from(best);
            }
        }
        let value = mean(sums, cells, endgame.chances());
        self.solved.insert(after.board, value);
        Ok(value)
    }
}
