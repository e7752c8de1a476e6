//! One board at a time.

use arena2048_core::{Board, Move, notation};
use arena2048_runner::{Harness, analysis};
use arena2048_session::Advisors;
use pyo3::prelude::*;

use crate::caller::{Caller, harness};
use crate::results::{json, raise};

#[pyclass(frozen)]
pub struct Position(arena2048_core::Position);

#[pymethods]
impl Position {
    #[new]
    fn new(text: &str, notation: &str, rules: &str) -> PyResult<Self> {
        let read = || notation::read_one(text, notation.parse()?, rules.parse()?);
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
pub struct Analyzer(arena2048_session::Analyzer);

#[pymethods]
impl Analyzer {
    #[new]
    fn new(agent: Option<&str>, seed: u64, rare_chance: Option<&str>) -> PyResult<Self> {
        let chances = rare_chance.map(str::parse).transpose().map_err(raise)?.unwrap_or_default();
        Ok(Self(analysis::analyzer(agent, seed, chances, &harness(None).map_err(raise)?)))
    }

    fn analyze(&self, py: Python<'_>, board: &Position) -> PyResult<String> {
        let context = Harness::new(Some(1)).map_err(raise)?.context;
        Caller::new().wait_for(py, &context.stop, || {
            self.0.analyze(&board.0, &mut Advisors::new(&context)).map(|analysis| json(&analysis))
        })
    }
}
