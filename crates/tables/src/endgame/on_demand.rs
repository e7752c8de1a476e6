//! The value of any board that fits, even one that its table lacks.
//!
//! A table has what can follow from small tiles of a low sum, and a large one only some of its layers. Play
//! from any other board soon ends, or comes to boards that the table has, so a plain recursion solves the rest.

use std::sync::Arc;

use arena2048_core::{Error, Position, Result, Stop};
use arena2048_search::MoveValues;
use rustc_hash::FxHashMap;

use crate::endgame::game::{Afterstate, Outcome};
use crate::endgame::masked::MaskedBoard;
use crate::endgame::probe::Probe;
use crate::endgame::table::Table;
use crate::endgame::value::{Value, probability};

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
        let mut recursion = self.recursion(stop);
        let values = recursion.table.endgame().move_values(board, |after| recursion.value(after))?;
        Ok(values.map(|value| value.map(probability)))
    }

    pub(crate) fn value(&mut self, outcome: Outcome, stop: &Stop) -> Result<Value> {
        outcome.value(|after| self.recursion(stop).value(after))
    }

    fn recursion<'a>(&'a mut self, stop: &'a Stop) -> Recursion<'a> {
        if self.solved.len() > MAX_KEPT_BOARDS {
            self.solved = FxHashMap::default();
        }
        Recursion { table: &self.table, solved: &mut self.solved, stop }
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

        let value = endgame.look_ahead(after, |next| self.value(next))?;
        self.solved.insert(after.board, value);
        Ok(value)
    }
}
