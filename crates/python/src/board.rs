//! A board, and an agent's view of boards.

use arena2048_agents::Advisors;
use arena2048_core::{Board, Move, Result, Size, notation};
use arena2048_runner::analysis;
use arena2048_runner::analysis::beside_the_judge;
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::{Column, board_of, check_codes, with_nans};
use crate::caller::{harness, with_harness};
use crate::results::{json, raise};

#[pyclass(frozen)]
pub struct Position(arena2048_core::Position);

#[pymethods]
impl Position {
    #[new]
    fn new(text: &str, notation: &str, rules: &str) -> PyResult<Self> {
        let read = || arena2048_formats::paste::read_one(text, notation.parse()?, rules.parse()?);
        read().map(Self).map_err(raise)
    }

    fn write(&self, notation: &str) -> PyResult<String> {
        notation.parse().and_then(|notation: notation::Notation| notation.write(&self.0)).map_err(raise)
    }

    fn rules(&self) -> u64 {
        self.0.rules().goal()
    }

    fn shape(&self) -> (usize, usize) {
        (self.0.size().rows(), self.0.size().columns())
    }

    fn tiles(&self) -> Vec<u64> {
        self.0.tiles().collect()
    }

    fn codes(&self) -> Vec<u32> {
        self.0.codes().map(u32::from).collect()
    }

    fn push(&self, direction: &str) -> PyResult<Option<(Self, u64)>> {
        let direction: Move = direction.parse().map_err(raise)?;
        Ok(self.0.push(direction).map(|push| (Self(push.after), push.points)))
    }
}

#[pyclass(frozen)]
pub struct Analyzer(arena2048_agents::Analyzer);

#[pymethods]
impl Analyzer {
    #[new]
    fn new(agent: Option<&str>, seed: u64, rare_chance: Option<&str>) -> PyResult<Self> {
        let chances = rare_chance.map(str::parse).transpose().map_err(raise)?.unwrap_or_default();
        Ok(Self(analysis::analyzer(agent, seed, chances, &harness(None).map_err(raise)?)))
    }

    fn analyze(&self, py: Python<'_>, board: &Position) -> PyResult<String> {
        with_harness(py, Some(1), |harness| {
            let advisors = &mut Advisors::new(&harness.context);
            beside_the_judge(&self.0, self.0.analyze(&board.0, advisors)?, advisors)
                .map(|analysis| json(&analysis))
        })
    }

    /// Four values for each board of codes.
    fn values<'py>(
        &self,
        codes: PyReadonlyArray1<'py, u8>,
        shape: (usize, usize),
        rules: &str,
        threads: Option<usize>,
    ) -> PyResult<Column<'py, f64>> {
        let values = in_batches(&codes, shape, rules, threads, |boards, advisors| {
            Ok(self.0.values(boards, advisors)?.into_iter().map(with_nans).collect())
        })?;
        Ok(values.into_flattened().into_pyarray(codes.py()))
    }

    /// The number of the agent's move for each board of codes, or -1 for a dead one.
    fn moves<'py>(
        &self,
        codes: PyReadonlyArray1<'py, u8>,
        shape: (usize, usize),
        rules: &str,
        threads: Option<usize>,
    ) -> PyResult<Column<'py, i8>> {
        let moves = in_batches(&codes, shape, rules, threads, |boards, advisors| {
            let number = |choice: Option<Move>| choice.map_or(-1, |direction| direction as i8);
            Ok(self.0.moves(boards, advisors)?.into_iter().map(number).collect())
        })?;
        Ok(moves.into_pyarray(codes.py()))
    }
}

/// The result of some work for each board of codes.
fn in_batches<T: Send>(
    codes: &PyReadonlyArray1<'_, u8>,
    shape: (usize, usize),
    rules: &str,
    threads: Option<usize>,
    work: impl Fn(&[arena2048_core::Position], &mut Advisors) -> Result<Vec<T>> + Send + Sync,
) -> PyResult<Vec<T>> {
    let (py, codes) = (codes.py(), codes.to_vec()?);
    with_harness(py, threads, |harness| {
        let (rules, size) = (rules.parse()?, Size::new(shape.0, shape.1)?);
        check_codes(&codes, rules)?;
        let cells = size.cells();
        let board = |number: usize| board_of(&codes[number * cells..][..cells], rules, size);
        analysis::in_batches(harness, codes.len() / cells, board, work)
    })
}
