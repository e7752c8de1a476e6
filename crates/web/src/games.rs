//! Games that the page holds itself. Each call brings the saved game, and gets the next one.
//!
//! So no tab can touch another's game, a repeated call plays its move once, and a restart loses nothing.

use std::num::NonZeroUsize;

use arena2048_agents::Advisor;
use arena2048_agents::recommended::default_autoplay_agent;
use arena2048_core::text::quoted;
use arena2048_core::{Error, Move, Result, Setup, Stop, refuse};
use arena2048_formats::{Seed, SetupRequest};
use arena2048_session::{Session, slides};
use lru::LruCache;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agents::{Agents, offer, offered};
use crate::supervisor::{Supervisor, time_limit, too_slow};

const RECENT_GAMES: NonZeroUsize = NonZeroUsize::new(32).unwrap();
/// Every call carries the whole game, and a replay's answer has every board of it.
const MAX_MOVES: u64 = 200_000;
const MAX_MOVES_PER_CALL: u32 = 1000;

/// `[from, to]` for each tile of the last move.
type Slides = Vec<[usize; 2]>;

#[derive(Deserialize)]
pub struct NewGame {
    rules: String,
    size: Option<String>,
    start: Option<String>,
    rare_chance: Option<String>,
    seed: String,
    game: String,
}

/// A saved game, and what is to happen in it, if anything.
#[derive(Deserialize)]
pub struct Change {
    saved: String,
    #[serde(rename = "move")]
    direction: Option<Move>,
    agent: Option<String>,
    /// How many moves the agent plays.
    count: Option<u32>,
    #[serde(default)]
    undo: bool,
}

pub fn new_game(request: &NewGame) -> Result<Session> {
    let number = |name: &str, text: &str| {
        text.trim().parse().map_err(|_| {
            Error::input(format!("the {name} {} is not a whole number from 0 to {}", quoted(text), u64::MAX))
        })
    };
    let setup = SetupRequest {
        size: request.size.as_deref().map(str::parse).transpose()?,
        rules: Some(request.rules.parse()?),
        seed: Some(Seed::Fixed(number("seed", &request.seed)?)),
        start: request.start.clone(),
        chances: request.rare_chance.as_deref().map(str::parse).transpose()?,
    };
    Ok(Session::new(setup.resolve(None)?, number("game", &request.game)?))
}

pub fn load_game(file: &[u8]) -> Result<Session> {
    let session = Session::load(file)?;
    check_length(session.turn().number())?;
    Ok(session)
}

/// Refuses a game of more moves than the page takes.
pub fn check_length(moves: u64) -> Result<()> {
    if moves > MAX_MOVES {
        refuse!("the page takes games of up to {MAX_MOVES} moves; use the command line for longer ones");
    }
    Ok(())
}

/// Recent games by their saved text. A saved game lacks what an agent remembers, and how far it has drawn on
/// its random stream; without those, autoplay would not play the command line's games.
pub struct Games(Mutex<LruCache<String, OpenGame>>);

impl Games {
    pub fn new() -> Self {
        Self(LruCache::new(RECENT_GAMES).into())
    }

    pub fn step(&self, request: &Change, agents: &Agents, supervisor: &impl Supervisor) -> Result<Value> {
        // It is taken out, so that no two calls work on one game.
        let recent = self.0.lock().pop(&request.saved);
        let mut game = match recent {
            Some(game) => game,
            None => OpenGame::new(load_game(request.saved.as_bytes())?),
        };
        let slides = match (&request.agent, request.direction, request.undo) {
            (None, None, false) => Slides::new(),
            (Some(agent), None, false) => {
                game.autoplay(agent, request.count.unwrap_or(1), agents, supervisor)?
            }
            (None, Some(direction), false) => play(&mut game.session, direction),
            (None, None, true) => {
                game.session.undo();
                Slides::new()
            }
            _ => refuse!("a step takes only one of `move`, `agent` and `undo`"),
        };
        check_length(game.session.turn().number())?;
        let answer = description(&game.session, &slides);
        self.0.lock().put(game.session.save(), game);
        Ok(answer)
    }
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

impl OpenGame {
    fn new(session: Session) -> Self {
        Self { session, autoplayer: None }
    }

    /// Lets an agent play `count` moves, or as many as there is time for.
    fn autoplay(
        &mut self,
        agent: &str,
        count: u32,
        agents: &Agents,
        supervisor: &impl Supervisor,
    ) -> Result<Slides> {
        if !(1..=MAX_MOVES_PER_CALL).contains(&count) {
            refuse!("an agent plays 1 to {MAX_MOVES_PER_CALL} moves in a call, not {count}");
        }
        let agent = offered(agent, self.session.setup())?;
        let autoplayer = match self.autoplayer.take() {
            Some(last) if last.agent == agent && !last.stop.is_requested() => last,
            _ => Autoplayer::new(agent, self.session.setup(), agents)?,
        };
        // The game must stay short enough to be opened again.
        let room = MAX_MOVES.saturating_sub(self.session.turn().number());
        check_length(self.session.turn().number() + 1)?;
        let count = u64::from(count).min(room);
        let Autoplayer { advisor, stop, .. } = self.autoplayer.insert(autoplayer);
        let session = &mut self.session;
        supervisor.run(stop, time_limit(agent), || {
            let mut slides = Slides::new();
            for _ in 0..count {
                let Some(direction) = session.ask(advisor.as_mut())? else { break };
                // An advisor that was stopped has only given up, whatever it says.
                if stop.is_requested() {
                    return if slides.is_empty() { Err(too_slow()) } else { Ok(slides) };
                }
                slides = play(session, direction);
            }
            Ok(slides)
        })?
    }
}

impl Autoplayer {
    fn new(agent: &'static str, setup: &Setup, agents: &Agents) -> Result<Self> {
        let context = agents.new_context();
        Ok(Self { agent, advisor: agents.loaded.get(agent, setup)?.advisor(&context), stop: context.stop })
    }
}

/// An illegal move changes nothing, and has no slides.
fn play(session: &mut Session, direction: Move) -> Slides {
    let before = *session.turn().board();
    if session.play(direction) { slides(&before, direction) } else { Slides::new() }
}

/// All that the page shows and keeps of a game.
pub fn description(session: &Session, slides: &[[usize; 2]]) -> Value {
    json!({
        "setup": session.setup(),
        "game": session.turn().game().to_string(),
        "agents": offer(session.setup()),
        "default_agent": default_autoplay_agent(session.setup()),
        "state": state(session, slides),
        "saved": session.save(),
    })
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
