//! An agent's games as columns, with a row for each move.

use arena2048_core::{Board, Move, Result, Size};
use arena2048_runner::{Harness, Pick, Plan, PlayedGame, Positions, Side};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::with_nans;

pub struct Dataset {
    size: Size,
    games: Vec<i64>,
    turns: Vec<i64>,
    /// The boards, one after another.
    codes: Vec<u8>,
    actions: Vec<i8>,
    rewards: Vec<i64>,
    values: Option<Vec<[f64; 4]>>,
    /// The number of games that the agent failed.
    pub failed: u64,
}

impl Dataset {
    pub fn collect(plan: &Plan, side: &Side, has_values: bool, harness: &Harness) -> Result<Self> {
        let mut data = Self {
            size: plan.setup.size(),
            games: Vec::new(),
            turns: Vec::new(),
            codes: Vec::new(),
            actions: Vec::new(),
            rewards: Vec::new(),
            values: has_values.then(Vec::new),
            failed: 0,
        };
        // A game waits for its turn as its moves alone, so that no row is held twice.
        let render = |game: PlayedGame| {
            let (index, moves) = (game.index, game.moves.to_vec());
            let mut values = Vec::new();
            if has_values {
                game.visit(Pick::Moves, |row| values.extend(row.values.map(with_nans)))?;
            }
            let bytes = size_of_val(&moves[..]) + size_of_val(&values[..]);
            Ok(((index, moves, values), bytes))
        };
        let add = |(index, moves, values): (u64, Vec<Move>, Vec<[f64; 4]>)| {
            data.values.iter_mut().for_each(|all| all.extend(&values));
            Pick::Moves.visit(plan.game(index), &moves, None, |row| {
                data.games.push(row.game as i64);
                data.turns.push(row.turn as i64);
                data.codes.extend(row.board.codes());
                data.actions.extend(row.action.map(|direction| direction as i8));
                data.rewards.extend(row.reward.map(|points| points as i64));
            })
        };
        data.failed = Positions::new(plan, side, has_values, harness)?.for_each(render, add)?;
        Ok(data)
    }

    /// The columns by name. NumPy takes over their memory.
    pub fn into_arrays(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let rows = self.actions.len();
        let arrays = PyDict::new(py);
        arrays.set_item("game", self.games.into_pyarray(py))?;
        arrays.set_item("turn", self.turns.into_pyarray(py))?;
        arrays.set_item(
            "board",
            self.codes.into_pyarray(py).reshape([rows, self.size.rows(), self.size.columns()])?,
        )?;
        arrays.set_item("action", self.actions.into_pyarray(py))?;
        arrays.set_item("reward", self.rewards.into_pyarray(py))?;
        if let Some(values) = self.values {
            arrays.set_item("values", values.into_flattened().into_pyarray(py).reshape([rows, 4])?)?;
        }
        Ok(arrays)
    }
}
