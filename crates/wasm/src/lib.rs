//! Answers the page's calls in a browser's worker. `cargo xtask site` builds it.

mod supplies;

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use arena2048_agents::{LoadedAgents, PlayContext};
use arena2048_core::{Error, Result, Setup, Stop};
use arena2048_session::Session;
use arena2048_session::drill::Drill;
use arena2048_web::{Api, Supervisor, error_message};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::supplies::Supplies;

/// One worker's engine.
#[wasm_bindgen]
pub struct Engine {
    api: Api,
    supplies: Arc<Supplies>,
    /// A file that is coming in parts.
    incoming: Vec<u8>,
}

#[wasm_bindgen]
impl Engine {
    /// An engine without any weights yet.
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        let supplies = Arc::<Supplies>::default();
        let for_agents = supplies.clone();
        let agents = LoadedAgents::new(move |agent, setup| for_agents.agent(agent, setup));
        let api =
            Api::new(Session::new(Setup::default(), 0), PlayContext::default(), agents, supplies.clone());
        Self { api, supplies, incoming: Vec::new() }
    }

    /// The JSON that answers a call, or the message of its error.
    pub fn call(&self, name: &str, body: &[u8]) -> Result<String, String> {
        self.supplies.take_missing();
        self.api.call(name, body, &Unsupervised).map_err(error_message)
    }

    /// The file for want of which the last call failed, if that was the cause.
    pub fn missing(&self) -> Option<String> {
        self.supplies.take_missing()
    }

    /// Hands it the next part of a file of this size. A table is too large to be in memory twice.
    pub fn supply(&mut self, name: String, size: usize, part: &[u8]) -> Result<(), String> {
        if self.incoming.is_empty() {
            self.supplies.make_room_for(&name);
            self.incoming.try_reserve_exact(size).map_err(|_| "this device lacks the memory for that")?;
        }
        self.incoming.extend(part);
        if self.incoming.len() >= size {
            self.supplies.add(name, std::mem::take(&mut self.incoming));
        }
        Ok(())
    }
}

#[wasm_bindgen]
extern "C" {
    /// Takes a table as it is solved.
    pub type Listener;
    #[wasm_bindgen(method)]
    fn part(this: &Listener, bytes: &[u8]);
    #[wasm_bindgen(method)]
    fn progress(this: &Listener, share: f64);
}

impl Write for &Listener {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.part(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Solves the table of the drill with this JSON.
#[wasm_bindgen]
pub fn solve(drill: &str, listener: &Listener) -> Result<(), String> {
    let solve = || {
        let drill: Drill = serde_json::from_str(drill).map_err(Error::input)?;
        let endgame = drill.endgame()?.ok_or_else(|| Error::input("this drill has no table"))?;
        endgame.solve_into(&mut &*listener, &Default::default(), |share| listener.progress(share))
    };
    solve().map_err(error_message)
}

/// A worker has no second thread to stop a search from. The page ends the whole worker instead.
struct Unsupervised;

impl Supervisor for Unsupervised {
    fn run<T>(&self, _: &Stop, _: Option<Duration>, work: impl FnOnce() -> T) -> Result<T> {
        Ok(work())
    }
}
