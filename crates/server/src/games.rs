//! The games that are open on the page.

use std::collections::VecDeque;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use arena2048_agents::{Advisor, AgentFactory, catalog};
use arena2048_core::text::quoted;
use arena2048_core::{
    Error, Move, Result, Rules, Seed, Setup, SetupRequest, Size, SpawnChances, Stop, refuse,
};
use arena2048_runner::Harness;
use arena2048_session::{Session, autoplay_agents, slides};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cancel::{Cancellation, too_slow};

/// The oldest game is forgotten after this many.
const MAX_GAMES: usize = 32;

#[derive(Deserialize)]
pub struct NewGame {
    rules: String,
    size: Option<String>,
    start: Option<String>,
    rare_chance: Option<String>,
    seed: String,
    game: String,
}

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

struct OpenGame {
    session: Session,
    /// Kept from move to move, since an agent may remember its last one.
    autoplayer: Option<Autoplayer>,
}

struct Autoplayer {
    agent: &'static str,
    advisor: Box<dyn Advisor>,
    stop: Stop,
}

/// An agent's text, and the kind of game that it is loaded for.
type FactoryKey = (&'static str, Rules, Size, SpawnChances);

pub struct Games {
    harness: Harness,
    /// By id, the newest last.
    games: Mutex<VecDeque<(u64, Arc<Mutex<OpenGame>>)>>,
    factories: Mutex<HashMap<FactoryKey, AgentFactory>>,
}

impl Games {
    pub fn new(harness: &Harness) -> Self {
        Self { harness: harness.clone(), games: Mutex::default(), factories: Mutex::default() }
    }

    pub fn start(&self, request: &NewGame) -> Result<Value> {
        let number = |name: &str, text: &str| {
            text.trim()
                .parse()
                .map_err(|_| Error::input(format!("the {name} {} is not a whole number", quoted(text))))
        };
        let setup = SetupRequest {
            size: request.size.as_deref().map(str::parse).transpose()?,
            rules: Some(request.rules.parse()?),
            seed: Some(Seed::Fixed(number("seed", &request.seed)?)),
            start: request.start.clone(),
            chances: request.rare_chance.as_deref().map(str::parse).transpose()?,
        };
        Ok(self.open(Session::new(setup.resolve(None)?, number("game", &request.game)?)))
    }

    pub fn open(&self, session: Session) -> Value {
        let mut games = self.games.lock();
        let id = games.back().map_or(0, |(id, _)| id + 1);
        let answer = json!({
            "id": id,
            "setup": session.setup(),
            "game": session.turn().game().to_string(),
            "agents": autoplay_agents(session.setup()),
            "state": state(&session, &[]),
        });
        if games.len() == MAX_GAMES {
            games.pop_front();
        }
        games.push_back((id, Arc::new(Mutex::new(OpenGame { session, autoplayer: None }))));
        answer
    }

    pub fn play(&self, request: &MoveRequest, cancellation: &Cancellation) -> Result<Value> {
        let game = self.find(request.id)?;
        let mut game = game.lock();
        let direction = match &request.agent {
            Some(agent) => self.ask(&mut game, agent, cancellation)?,
            None => request.direction,
        };
        let before = *game.session.turn().board();
        let slides = match direction {
            Some(direction) if game.session.play(direction) => slides(&before, direction),
            _ => Vec::new(),
        };
        Ok(state(&game.session, &slides))
    }

    pub fn undo(&self, request: &GameId) -> Result<Value> {
        let game = self.find(request.id)?;
        let session = &mut game.lock().session;
        session.undo();
        Ok(state(session, &[]))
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

    /// Agents come from a fixed list, so that no request can name a command or a file.
    fn ask(&self, game: &mut OpenGame, agent: &str, cancellation: &Cancellation) -> Result<Option<Move>> {
        let setup = game.session.setup();
        let Some(agent) = autoplay_agents(setup).into_iter().find(|&offered| offered == agent) else {
            refuse!("the page does not offer the agent {}", quoted(agent))
        };
        let autoplayer = match game.autoplayer.take() {
            Some(last) if last.agent == agent && !last.stop.is_requested() => last,
            _ => self.autoplayer(agent, setup)?,
        };
        let Autoplayer { advisor, stop, .. } = game.autoplayer.insert(autoplayer);
        let choice = cancellation.limit(stop, || game.session.ask(advisor.as_mut()))??;
        if stop.is_requested() { Err(too_slow()) } else { Ok(choice) }
    }

    fn autoplayer(&self, agent: &'static str, setup: &Setup) -> Result<Autoplayer> {
        let mut factories = self.factories.lock();
        let factory = match factories.entry((agent, setup.rules(), setup.size(), setup.chances())) {
            Entry::Occupied(factory) => factory.into_mut(),
            Entry::Vacant(absent) => absent.insert(catalog::load(agent, &self.harness.load_context(setup))?),
        };
        let context = self.harness.child_context();
        Ok(Autoplayer { agent, advisor: factory.advisor(&context), stop: context.stop })
    }
}

fn state(session: &Session, slides: &[[usize; 2]]) -> Value {
    let turn = session.turn();
    json!({
        "board": turn.board(),
        "score": turn.score(),
        "moves": turn.number(),
        "over": session.is_over(),
        "won": session.is_won(),
        "verdict": session.verdict(),
        "slides": slides,
    })
}
