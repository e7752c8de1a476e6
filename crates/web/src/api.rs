//! What the page may ask for. The calls are internal, and change with the page.

use std::sync::Arc;

use arena2048_agents::tables::Library;
use arena2048_agents::{LoadedAgents, PlayContext};
use arena2048_core::text::{printable, quoted};
use arena2048_core::{Error, Result, refuse};
use arena2048_session::Session;
use serde::de::DeserializeOwned;

use crate::agents::Agents;
use crate::games::{Games, description, load_game, new_game};
use crate::replays::{Reviews, replay};
use crate::supervisor::Supervisor;
use crate::{analyses, boards, drills};

/// Answers the page's calls.
pub struct Api {
    first: Session,
    agents: Agents,
    games: Games,
    reviews: Reviews,
    library: Arc<dyn Library>,
}

impl Api {
    /// `first` is the game that a new player gets.
    pub fn new(
        first: Session,
        context: PlayContext,
        loaded: LoadedAgents,
        library: Arc<dyn Library>,
    ) -> Self {
        let agents = Agents { loaded, context, seed: first.setup().seed() };
        Self { first, agents, games: Games::new(), reviews: Reviews::new(), library }
    }

    /// The JSON that answers a call.
    pub fn call(&self, name: &str, body: &[u8], supervisor: &impl Supervisor) -> Result<String> {
        let agents = &self.agents;
        let answer = match name {
            "first" => description(&self.first, &[]),
            "new" => description(&new_game(&parse(body)?)?, &[]),
            "load" => description(&load_game(body)?, &[]),
            "step" => self.games.step(&parse(body)?, agents, supervisor)?,
            "convert" => boards::convert(&parse(body)?)?,
            "analyze" => analyses::analyze(&parse(body)?, agents, supervisor)?,
            "replay" => return replay(body),
            "review-game" => self.reviews.go_on(body, agents, supervisor)?,
            "drills" => drills::menu(),
            "drill" => drills::drill(&parse(body)?, &*self.library, agents, supervisor)?,
            _ => refuse!("there is no call {}", quoted(name)),
        };
        Ok(answer.to_string())
    }
}

pub(crate) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let malformed = |error: serde_json::Error| {
        Error::input(format!("the request is malformed: {}", printable(&error.to_string())))
    };
    serde_json::from_slice(body).map_err(malformed)
}
