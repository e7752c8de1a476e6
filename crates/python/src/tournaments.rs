//! `run`, `compare` and `merge`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use arena2048_agents::{AgentFactory, AssetSource};
use arena2048_core::{Error, Result, Stop, refuse};
use arena2048_runner::{CompareConfig, Entrant, Harness, Plan, Request, Side, Summary, store};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::Deserialize;
use serde_json::Value;

use crate::caller::{Caller, harness};
use crate::results::{Keywords, json, raise};
use crate::settings::{self, setup_request};

/// A result as JSON, as text and as HTML.
type Rendered = (String, String, String);

fn rendered(summary: &Summary) -> Rendered {
    (json(summary), arena2048_report::table(summary), arena2048_report::html_tables(summary))
}

#[derive(FromPyObject)]
enum Agent {
    Written(String),
    Policy(Py<PyAny>),
}

/// The settings that are no part of the request.
#[derive(Deserialize)]
struct Resources {
    threads: Option<usize>,
    batch_size: usize,
}

/// Agents and settings.
#[pyclass(frozen)]
pub struct Tournament {
    /// Each with its label, unless that is part of its text.
    agents: Vec<(Option<String>, Agent)>,
    settings: Value,
    /// Assets that came from another machine, by the paths that they have there.
    assets: BTreeMap<String, PyBackedBytes>,
}

/// A tournament whose settings are resolved and whose agents are loaded.
struct Prepared {
    plan: Plan,
    config: CompareConfig,
    sides: Vec<Side>,
    harness: Harness,
}

impl Prepared {
    fn entrants(&self) -> Result<Vec<Entrant>> {
        let live = |side: &Side| match side {
            Side::Live(entrant) => Ok(entrant.clone()),
            Side::Stored(_) => refuse!("`stored:` is for compare"),
        };
        self.sides.iter().map(live).collect()
    }
}

impl Tournament {
    fn request(&self) -> Result<Request> {
        let request = Request::deserialize(&self.settings).map_err(Error::input)?;
        Ok(Request { setup: setup_request(&self.settings)?, ..request })
    }

    /// Each agent's label and text. A policy has no text.
    fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.agents.iter().map(|(label, agent)| match (label, agent) {
            (None, Agent::Written(text)) => Entrant::split(text),
            (Some(label), Agent::Written(spec)) => (label.as_str(), spec.as_str()),
            (label, Agent::Policy(_)) => (label.as_deref().unwrap_or_default(), ""),
        })
    }

    /// `policies` has an entry for each agent.
    fn prepare(
        &self,
        resources: &Resources,
        policies: Vec<Option<AgentFactory>>,
        stop: &Stop,
    ) -> Result<Prepared> {
        let mut harness = harness(resources.threads)?;
        harness.context.stop = stop.clone();
        for (path, bytes) in &self.assets {
            harness.assets.insert(path.clone(), AssetSource::Bytes(bytes[..].into()));
        }
        let stored: Vec<_> =
            self.texts().map(|(label, spec)| Side::stored(label, spec)).collect::<Result<_>>()?;
        let (plan, config) = self.request()?.resolve(&mut harness, Side::plan_of(stored.iter().flatten()))?;

        let mut sides = Vec::new();
        for ((label, spec), source) in self.texts().zip(stored.into_iter().zip(policies)) {
            sides.push(match source {
                (Some(stored), _) => stored,
                (None, Some(policy)) => {
                    let min_batch = resources.batch_size as u64;
                    Side::Live(Entrant { min_batch, ..Entrant::custom(label, "python", policy) })
                }
                (None, None) => Side::Live(Entrant::load(label, spec, &plan.setup, &harness)?),
            });
        }
        Ok(Prepared { plan, config, sides, harness })
    }

    /// Prepares the tournament and does the work on another thread, while this one runs the policies.
    fn carry_out<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Prepared) -> Result<T> + Send,
    ) -> PyResult<T> {
        let caller = Caller::new();
        let stop = Stop::default();
        let resources = Resources::deserialize(&self.settings).map_err(|error| raise(Error::input(error)))?;
        let factory = |(_, agent): &(_, Agent)| match agent {
            Agent::Policy(policy) => Some(caller.factory(policy.clone_ref(py), resources.batch_size)),
            Agent::Written(_) => None,
        };
        let policies = self.agents.iter().map(factory).collect();
        caller.wait_for(py, &stop, || work(self.prepare(&resources, policies, &stop)?))
    }
}

#[pymethods]
impl Tournament {
    #[new]
    fn new(
        agents: Vec<(Option<String>, Agent)>,
        settings: &str,
        assets: BTreeMap<String, PyBackedBytes>,
    ) -> PyResult<Self> {
        Ok(Self { agents, settings: settings::parse(settings).map_err(raise)?, assets })
    }

    fn default_agents(&self) -> PyResult<Vec<(String, String)>> {
        self.request().and_then(|request| request.default_agents()).map_err(raise)
    }

    /// The manifest that a run would have, and the paths of its agents' assets.
    fn manifest(&self, py: Python<'_>) -> PyResult<(String, Vec<String>)> {
        self.carry_out(py, |prepared| {
            let manifest =
                arena2048_runner::manifest(&prepared.plan, &prepared.entrants()?, &prepared.harness)?;
            let assets = manifest.agents.iter().flat_map(|agent| agent.identity.users_assets());
            Ok((json(&manifest), assets.map(|(_, path)| path.into()).collect()))
        })
    }

    fn run(&self, py: Python<'_>) -> PyResult<Rendered> {
        self.carry_out(py, |prepared| {
            Ok(rendered(&arena2048_runner::run(&prepared.plan, &prepared.entrants()?, &prepared.harness)?))
        })
    }

    fn compare(&self, py: Python<'_>) -> PyResult<Rendered> {
        self.carry_out(py, |Prepared { plan, config, sides, harness }| {
            let sides = sides.try_into().map_err(|_| Error::input("a comparison has two sides"))?;
            let result = arena2048_runner::compare(&plan, sides, &config, &harness)?;
            let text = arena2048_report::comparison(&result, &Keywords);
            Ok((json(&result), text, arena2048_report::html_tables(&result.summary)))
        })
    }
}

#[pyfunction]
pub fn merge(py: Python<'_>, folders: Vec<PathBuf>, out: PathBuf) -> PyResult<Rendered> {
    let harness = harness(None).map_err(raise)?;
    Caller::new()
        .wait_for(py, &harness.context.stop, || Ok(rendered(&store::merge(&folders, &out, false, &harness)?)))
}
