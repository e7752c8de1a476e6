//! Answers the page's calls in a browser's worker. `cargo xtask site` builds it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use arena2048_agents::{
    AgentFactory, AssetSource, LoadContext, LoadedAgents, PlayContext, built_in_files, catalog,
};
use arena2048_core::{Result, Setup, Stop};
use arena2048_session::Session;
use arena2048_web::{Api, Supervisor, error_message};
use parking_lot::Mutex;
use wasm_bindgen::prelude::wasm_bindgen;

/// One worker's engine.
#[wasm_bindgen]
pub struct Engine {
    api: Api,
    weights: Arc<Mutex<Weights>>,
}

#[derive(Default)]
struct Weights {
    supplied: BTreeMap<String, AssetSource>,
    missing: Option<&'static str>,
}

#[wasm_bindgen]
impl Engine {
    /// An engine without any weights yet.
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        let weights = Arc::<Mutex<Weights>>::default();
        let for_loading = weights.clone();
        let load = move |agent: &str, setup: &Setup| for_loading.lock().load(agent, setup);
        Self {
            api: Api::new(Session::new(Setup::default(), 0), PlayContext::default(), LoadedAgents::new(load)),
            weights,
        }
    }

    /// The JSON that answers a call, or the message of its error.
    pub fn call(&self, name: &str, body: &[u8]) -> Result<String, String> {
        self.weights.lock().missing = None;
        self.api.call(name, body, &Unsupervised).map_err(error_message)
    }

    /// The weight file for want of which the last call failed, if that was the cause.
    pub fn missing(&self) -> Option<String> {
        self.weights.lock().missing.map(String::from)
    }

    /// Hands it a weight file.
    pub fn supply(&self, name: String, bytes: &[u8]) {
        self.weights.lock().supplied.insert(name, AssetSource::Bytes(bytes.into()));
    }
}

impl Weights {
    fn load(&mut self, agent: &str, setup: &Setup) -> Result<AgentFactory> {
        self.missing = built_in_files(agent, setup.variant())
            .into_iter()
            .find(|&name| !self.supplied.contains_key(name));
        let context = LoadContext { assets: self.supplied.clone(), ..LoadContext::of(setup) };
        catalog::load(agent, &context)
    }
}

/// A worker has no second thread to stop a search from. The page ends the whole worker instead.
struct Unsupervised;

impl Supervisor for Unsupervised {
    fn run<T>(&self, _: &Stop, _: Option<Duration>, work: impl FnOnce() -> T) -> Result<T> {
        Ok(work())
    }
}
