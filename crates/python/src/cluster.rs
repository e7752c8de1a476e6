//! The client's side of a tournament on a cluster.

use std::collections::BTreeMap;
use std::fs;

use arena2048_core::{Error, Result};
use arena2048_runner::store::Part;
use arena2048_runner::{Entrant, Harness, OpenRun, Plan, STARTS};
use pyo3::prelude::*;

use crate::results::{Rendered, json, raise, rendered};

/// A run that takes the parts which workers have played.
#[pyclass]
pub struct ClusterRun {
    /// `None` once it is finished or closed.
    run: Option<OpenRun>,
    /// The files that the workers need, by the paths that the agents and the settings give.
    #[pyo3(get)]
    assets: BTreeMap<String, Vec<u8>>,
}

impl ClusterRun {
    pub fn open(plan: &Plan, entrants: &[Entrant], harness: &Harness) -> Result<Self> {
        let context = harness.load_context(&plan.setup);
        let mut assets = BTreeMap::new();
        for (_, path) in entrants.iter().flat_map(|entrant| entrant.factory.identity.users_assets()) {
            assets.insert(path.into(), context.read_asset(path, u64::MAX, |_| Ok(()))?.into_owned());
        }
        let run = OpenRun::open(plan, entrants, harness)?;
        if let Some(folder) = harness.out.as_ref().filter(|_| plan.starts.is_some()) {
            assets.insert(STARTS.into(), fs::read(folder.join(STARTS)).map_err(Error::failed)?);
        }
        Ok(Self { run: Some(run), assets })
    }

    fn run(&mut self) -> PyResult<&mut OpenRun> {
        self.run.as_mut().ok_or_else(closed)
    }
}

fn closed() -> PyErr {
    raise(Error::failed("the run is closed"))
}

#[pymethods]
impl ClusterRun {
    fn manifest(&mut self) -> PyResult<String> {
        Ok(json(self.run()?.manifest()))
    }

    /// The agent, the first game and the number of games of each range that is still to be played.
    fn missing(&mut self) -> PyResult<Vec<(usize, u64, u64)>> {
        Ok(self.run()?.missing().iter().map(|part| (part.agent, part.first, part.games)).collect())
    }

    fn is_withdrawn(&mut self, agent: usize) -> PyResult<bool> {
        Ok(self.run()?.is_withdrawn(agent))
    }

    /// Stores a part's lines. `notes` is the JSON of its timing and of the endgame tables that it used.
    fn add(&mut self, py: Python<'_>, part: (usize, u64, u64), lines: &[u8], notes: &str) -> PyResult<()> {
        let ((agent, first, games), run) = (part, self.run()?);
        let mut add = || {
            let (timing, tables) = serde_json::from_str(notes).map_err(Error::failed)?;
            run.add_part(Part { agent, first, games }, lines, timing, tables)
        };
        py.detach(&mut add).map_err(raise)
    }

    fn finish(&mut self) -> PyResult<Rendered> {
        Ok(rendered(&self.run.take().ok_or_else(closed)?.finish().map_err(raise)?))
    }

    /// Frees the folder now. A traceback may keep this object alive for long.
    fn close(&mut self) {
        self.run = None;
    }
}
