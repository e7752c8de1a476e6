//! `run`, `compare`, `positions` and `dataset`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use arena2048_agents::{AgentFactory, AssetSource};
use arena2048_core::{Error, Result, Stop, refuse};
use arena2048_runner::{
    CompareConfig, Entrant, Entry, Event, Harness, Param, Pick, Plan, PlayedGame, Positions, Side,
    read_roster, sweep,
};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use serde::Deserialize;

use crate::caller::{Caller, harness, tell_so_far};
use crate::cluster::ClusterRun;
use crate::dataset::Dataset;
use crate::results::{Keywords, Rendered, raise, rendered, rendered_comparison};
use crate::settings::Settings;

/// The settings that are no part of the request.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Extras {
    threads: Option<usize>,
    batch_size: usize,
    roster: Option<PathBuf>,
    param: Vec<(String, Vec<String>)>,
    has_client: bool,
    /// Whether it is a part of larger work, which tells of its own cost and results.
    is_quiet: bool,
}

/// Agents and settings.
#[pyclass(frozen)]
pub struct Tournament {
    /// Each agent's label, unless that is part of its text, and its text, unless it is a policy.
    agents: Vec<(Option<String>, Option<String>)>,
    /// By label.
    policies: BTreeMap<String, Py<PyAny>>,
    settings: Settings,
    /// Assets that came from another machine, by the paths that they have there.
    assets: BTreeMap<String, PyBackedBytes>,
    /// Those of the last run. While they live, their tables are not loaded again.
    entrants: Mutex<Vec<Entrant>>,
}

/// A tournament whose settings are resolved and whose agents are loaded.
struct Prepared {
    plan: Plan,
    config: CompareConfig,
    sides: Vec<Side>,
    harness: Harness,
    is_quiet: bool,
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
    /// The agents with those of a roster, after any sweep. A policy has an empty text.
    fn entries(&self, extras: &Extras) -> Result<Vec<Entry>> {
        let entry = |(label, text): &(Option<String>, Option<String>)| {
            let text = text.as_deref().unwrap_or_default();
            label.as_ref().map_or_else(|| Entry::typed(text), |label| Entry::new(label, text))
        };
        let mut entries: Vec<Entry> = self.agents.iter().map(entry).collect();
        if let Some(path) = &extras.roster {
            entries.extend(read_roster(path)?);
        }
        let params = extras.param.iter().map(|(key, values)| Param::new(key, values.clone()));
        sweep(entries, &params.collect::<Result<Vec<_>>>()?)
    }

    fn prepare(
        &self,
        extras: &Extras,
        policies: &BTreeMap<&str, AgentFactory>,
        stop: &Stop,
    ) -> Result<Prepared> {
        let mut harness = Harness { defers_tables: extras.has_client, ..harness(extras.threads)? };
        harness.context.stop = stop.clone();
        if extras.is_quiet {
            let observer = harness.observer.clone();
            harness.observer = Arc::new(move |event| {
                if !matches!(event, Event::Playing { .. }) {
                    observer(event);
                }
            });
        }
        for (path, bytes) in &self.assets {
            harness.assets.insert(path.clone(), AssetSource::Bytes(bytes[..].into()));
        }
        let entries = self.entries(extras)?;
        let texts = entries.iter().map(Entry::label_and_spec);
        let stored: Vec<_> = texts.map(|(label, spec)| Side::stored(label, spec)).collect::<Result<_>>()?;
        let (plan, config) =
            self.settings.request()?.resolve(&mut harness, Side::plan_of(stored.iter().flatten()))?;

        let mut sides = Vec::new();
        for (entry, stored) in entries.iter().zip(stored) {
            let (label, spec) = entry.label_and_spec();
            sides.push(match (stored, policies.get(label).filter(|_| spec.is_empty())) {
                (Some(stored), _) => stored,
                (None, Some(policy)) => {
                    let min_batch = extras.batch_size as u64;
                    Side::Live(Entrant { min_batch, ..Entrant::custom(label, "python", policy.clone()) })
                }
                (None, None) => Side::Live(entry.load(&plan, &harness)?),
            });
        }
        Ok(Prepared { plan, config, sides, harness, is_quiet: extras.is_quiet })
    }

    /// Prepares the tournament and does the work on another thread, while this one runs the policies.
    fn carry_out<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Prepared) -> Result<T> + Send,
    ) -> PyResult<T> {
        let caller = Caller::new();
        let stop = Stop::default();
        let extras = self.settings.fields::<Extras>().map_err(raise)?;
        let policies = self.policies.iter();
        let policies = policies
            .map(|(label, policy)| (&**label, caller.factory(policy.clone_ref(py), extras.batch_size)))
            .collect();
        caller.wait_for(py, &stop, || work(self.prepare(&extras, &policies, &stop)?))
    }
}

#[pymethods]
impl Tournament {
    #[new]
    fn new(
        agents: Vec<(Option<String>, Option<String>)>,
        policies: BTreeMap<String, Py<PyAny>>,
        settings: &str,
        assets: BTreeMap<String, PyBackedBytes>,
    ) -> PyResult<Self> {
        let settings = Settings::parse(settings).map_err(raise)?;
        Ok(Self { agents, policies, settings, assets, entrants: Mutex::default() })
    }

    fn default_agents(&self) -> PyResult<Vec<(String, String)>> {
        self.settings.request().and_then(|request| request.default_agents()).map_err(raise)
    }

    fn run(&self, py: Python<'_>) -> PyResult<Rendered> {
        self.carry_out(py, |prepared| {
            let entrants = prepared.entrants()?;
            let Prepared { plan, harness, is_quiet, .. } = &prepared;
            let summary =
                arena2048_runner::run(plan, &entrants, harness).map_err(|ended| match is_quiet {
                    true => ended.error,
                    false => tell_so_far(ended, harness, arena2048_report::table),
                })?;
            *self.entrants.lock() = entrants;
            Ok(rendered(&summary))
        })
    }

    fn open_for_cluster(&self, py: Python<'_>) -> PyResult<ClusterRun> {
        self.carry_out(py, |prepared| {
            ClusterRun::open(&prepared.plan, &prepared.entrants()?, &prepared.harness)
        })
    }

    fn compare(&self, py: Python<'_>) -> PyResult<Rendered> {
        self.carry_out(py, |Prepared { plan, config, sides, harness, .. }| {
            let sides = sides.try_into().map_err(|_| Error::input("a comparison has two sides"))?;
            let in_words = |comparison: &_| arena2048_report::comparison(comparison, &Keywords);
            let comparison = arena2048_runner::compare(&plan, sides, &config, &harness);
            Ok(rendered_comparison(&comparison.map_err(|ended| tell_so_far(ended, &harness, in_words))?))
        })
    }

    /// The picked boards, one a line; their rules; and the number of games that failed.
    fn positions(
        &self,
        py: Python<'_>,
        sum: Option<u64>,
        every: Option<u64>,
        before_end: Option<u64>,
    ) -> PyResult<(String, u64, u64)> {
        let pick = Pick::one_of(sum, every, before_end).map_err(raise)?;
        self.carry_out(py, |Prepared { plan, sides, harness, .. }| {
            let [side] = &sides[..] else { refuse!("positions come from one agent") };
            let mut text = String::new();
            let render = |game: PlayedGame| game.lines(pick, |row| format!("{}\n", row.board));
            let failed = Positions::new(&plan, side, false, &harness)?.for_each(render, |lines| {
                text += &lines;
                Ok(())
            })?;
            Ok((text, plan.setup.rules().goal(), failed))
        })
    }

    /// The columns by name, and the number of games that failed.
    fn dataset<'py>(&self, py: Python<'py>, values: bool) -> PyResult<(Bound<'py, PyDict>, u64)> {
        let data = self.carry_out(py, |Prepared { plan, sides, harness, .. }| {
            let [side] = &sides[..] else { refuse!("a data set comes from one agent") };
            Dataset::collect(&plan, side, values, &harness)
        })?;
        let failed = data.failed;
        Ok((data.into_arrays(py)?, failed))
    }
}
