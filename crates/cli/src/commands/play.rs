//! The commands in which a person plays.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use arena2048_core::{Result, refuse};
use arena2048_formats::MAX_GAME_FILE_BYTES;
use arena2048_runner::{Harness, stop_code};
use arena2048_session::Session;
use arena2048_session::drill::Drill;
use arena2048_storage::{check_writable, read_limited, shown};
use arena2048_tables::endgame::Formation;
use clap::Args;

use crate::arguments::{GameFlags, count};
use crate::console;
use crate::terminal::{Autosave, Coach, Keys, full_screen, line};

#[derive(Args)]
struct SessionFlags {
    #[command(flatten)]
    setup: GameFlags,
    /// Which of the seed's games to play
    #[arg(long, value_name = "K", default_value = "0", value_parser = count)]
    game: u64,
    /// Go on from a saved game, with the same spawns to come
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rules", "size", "start", "seed", "game", "rare_chance"])]
    load: Option<PathBuf>,
}

impl SessionFlags {
    fn session(&self) -> Result<Session> {
        match &self.load {
            Some(path) => Session::load(&read_limited(path, MAX_GAME_FILE_BYTES, |_| Ok(()))?)
                .map_err(|error| error.at(shown(path))),
            None => Ok(Session::new(self.setup.request().resolve(None)?, self.game)),
        }
    }
}

/// Play the same seeded games as the agents, with hints
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 play --seed random
  arena2048 play --line --keys zqsd --rules 6561
  arena2048 play --load game.json --save game.json
  arena2048 play --drill L3 --goal 128 --seed random")]
pub struct Play {
    /// Type moves line by line; also used when stdin or stdout is no terminal
    #[arg(long)]
    line: bool,
    /// The letters for the moves
    #[arg(long, value_name = "lrud|zqsd|wasd", default_value = "lrud")]
    keys: Keys,
    #[command(flatten)]
    session: SessionFlags,
    /// Keep the game in this file: a new one, or the one that is loaded
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The agent for hints and autoplay [default: that of analyze]
    #[arg(long, value_name = "AGENT")]
    agent: Option<String>,
    /// End the game once a merge makes this tile
    #[arg(long, value_name = "TILE", value_parser = count)]
    stop_at: Option<u64>,
    /// Practise an endgame, with a grade for every move: block (L3), row (442), five, loose-block (L3f), t, or masks
    #[arg(long, value_name = "FORMATION", requires = "goal")]
    #[arg(conflicts_with_all = ["rules", "size", "start", "rare_chance", "load", "agent", "stop_at"])]
    drill: Option<Formation>,
    /// The tile to make in the drill
    #[arg(long, value_name = "TILE", value_parser = count, requires = "drill")]
    goal: Option<u64>,
}

impl Play {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        let mut session = self.session.session()?;
        if let Some(path) = &self.save {
            self.check_replaceable(path)?;
        }
        self.stop_at.map(|tile| stop_code(tile, session.setup().rules())).transpose()?;
        let mut coach = match self.drill.as_ref().zip(self.goal) {
            Some((formation, goal)) => {
                Coach::for_drill(&Drill::in_formation(&formation.name(), goal), &mut session, harness)?
            }
            None => Coach::new(self.agent.as_deref(), self.stop_at, &session, harness)?,
        };
        let mut autosave = Autosave::new(self.save.as_deref());
        let outcome = if self.line || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            line::play(
                &mut session,
                &mut coach,
                self.keys,
                &mut autosave,
                io::stdin(),
                console::print,
                harness,
            )
        } else {
            full_screen::play(&mut session, &mut coach, self.keys, &mut autosave, harness)
                .and_then(|ending| console::print(&ending))
        };
        // The game is saved however it ended.
        autosave.save(&session)?;
        outcome
    }

    /// Saving replaces no file but the one that was loaded.
    fn check_replaceable(&self, path: &Path) -> Result<()> {
        check_writable(path)?;
        let loaded = self.session.load.as_ref().and_then(|load| load.canonicalize().ok());
        if path.metadata().is_ok_and(|file| file.len() > 0) && path.canonicalize().ok() != loaded {
            refuse!("{0} exists; add --load {0} to go on with it, or save under another name", shown(path));
        }
        Ok(())
    }
}

/// Serve the web page, on this machine only
#[derive(Args)]
#[command(after_help = "Examples:
  arena2048 serve
  arena2048 serve --port 0 --size 5x5 --seed random")]
pub struct Serve {
    /// The port; 0 picks a free one
    #[arg(long, value_name = "N", default_value = "2048")]
    port: u16,
    #[command(flatten)]
    session: SessionFlags,
}

impl Serve {
    pub fn execute(self, harness: &Harness) -> Result<()> {
        arena2048_web::server::serve(self.port, self.session.session()?, &harness.work(), |address| {
            console::print(&format!("http://{address}/\n"))
        })
    }
}
