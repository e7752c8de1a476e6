//! What the page may ask for. `docs/formats.md` lists the calls.

use std::sync::Arc;

use arena2048_agents::{AgentFactory, PlayContext};
use arena2048_core::text::{printable, quoted};
use arena2048_core::{Error, Result, Setup, refuse};
use arena2048_session::Session;
use serde::de::DeserializeOwned;

use crate::agents::Agents;
use crate::games::{Games, load_game, new_game};
use crate::numbered_games::NumberedGames;
use crate::replays::{Reviews, replay};
use crate::supervisor::Supervisor;
use crate::{analyses, boards};

/// Answers the page's calls.
pub struct Api {
    first: Session,
    agents: Arc<Agents>,
    games: Games,
    numbered: NumberedGames,
    reviews: Reviews,
}

impl Api {
    /// `first` is the game that a new player gets, and `load` loads an agent from its text.
    pub fn new(
        first: Session,
        context: PlayContext,
        load: impl Fn(&str, &Setup) -> Result<AgentFactory> + Send + Sync + 'static,
    ) -> Self {
        let agents = Arc::new(Agents::new(context, first.setup().seed(), Box::new(load)));
        Self {
            first,
            agents,
            games: Games::new(),
            numbered: NumberedGames::default(),
            reviews: Reviews::new(),
        }
    }

    /// The JSON that answers a call.
    pub fn call(&self, name: &str, body: &[u8], supervisor: &impl Supervisor) -> Result<String> {
        let Self { agents, numbered, .. } = self;
        let answer = match name {
            "first" => numbered.open(self.first.clone()),
            "new" => numbered.open(new_game(&parse(body)?)?),
            "load" => numbered.open(load_game(body)?),
            "step" => self.games.step(&parse(body)?, agents, supervisor)?,
            "move" => numbered.play(&parse(body)?, agents, supervisor)?,
            "undo" => numbered.undo(&parse(body)?)?,
            "save" => return numbered.save(&parse(body)?),
            "convert" => boards::convert(&parse(body)?)?,
            "analyze" => analyses::analyze(&parse(body)?, agents, supervisor)?,
            "review" => analyses::review(&parse(body)?, agents, supervisor)?,
            "replay" => return replay(body),
            "review-game" => self.reviews.go_on(body, agents, supervisor)?,
            _ => refuse!("there is no call {}", quoted(name)),
        };
        Ok(answer.to_string())
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let malformed = |error: serde_json::Error| {
        Error::input(format!("the request is malformed: {}", printable(&error.to_string())))
    };
    serde_json::from_slice(body).map_err(malformed)
}
