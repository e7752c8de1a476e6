//! Games that the engine holds, for programs that call it with an `id`. The page does not.

use std::collections::VecDeque;
use std::sync::Arc;

use arena2048_core::{Move, Result, refuse};
use arena2048_session::Session;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use crate::agents::Agents;
use crate::games::{OpenGame, Slides, description, play, state};
use crate::supervisor::Supervisor;

/// The oldest game is forgotten after this many.
const MAX_GAMES: usize = 32;

#[derive(Deserialize)]
pub struct GameId {
    id: u64,
}

/// A move, or the agent that is to choose one.
#[derive(Deserialize)]
pub struct MoveRequest {
    id: u64,
    #[serde(rename = "move")]
    direction: Option<Move>,
    agent: Option<String>,
}

#[derive(Default)]
pub struct NumberedGames {
    /// By id, the newest last.
    games: Mutex<VecDeque<(u64, Arc<Mutex<OpenGame>>)>>,
}

impl NumberedGames {
    pub fn open(&self, session: Session) -> Value {
        let mut games = self.games.lock();
        let id = games.back().map_or(0, |(id, _)| id + 1);
        let mut answer = description(&session, &Slides::new());
        answer["id"] = id.into();
        if games.len() == MAX_GAMES {
            games.pop_front();
        }
        games.push_back((id, Arc::new(Mutex::new(OpenGame::new(session)))));
        answer
    }

    pub fn play(
        &self,
        request: &MoveRequest,
        agents: &Agents,
        supervisor: &impl Supervisor,
    ) -> Result<Value> {
        let game = self.find(request.id)?;
        let mut game = game.lock();
        let slides = match (&request.agent, request.direction) {
            (Some(agent), _) => game.autoplay(agent, 1, agents, supervisor)?,
            (None, Some(direction)) => play(&mut game.session, direction),
            (None, None) => Slides::new(),
        };
        Ok(state(&game.session, &slides))
    }

    pub fn undo(&self, request: &GameId) -> Result<Value> {
        let game = self.find(request.id)?;
        let session = &mut game.lock().session;
        session.undo();
        Ok(state(session, &Slides::new()))
    }

    pub fn save(&self, request: &GameId) -> Result<String> {
        Ok(self.find(request.id)?.lock().session.save())
    }

    fn find(&self, wanted: u64) -> Result<Arc<Mutex<OpenGame>>> {
        match self.games.lock().iter().find(|(id, _)| *id == wanted) {
            Some((_, game)) => Ok(game.clone()),
            None => refuse!("the server no longer has this game; start a new one"),
        }
    }
}
