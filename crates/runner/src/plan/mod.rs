//! Which games are played, and what they are judged by.

pub mod compare_config;
pub mod metric;
pub mod starts;

use std::ops::Range;

use arena2048_core::{
    Board, Game, Key, Move, Position, Purpose, Result, Rules, Setup, has_merged_into, message, refuse,
    setting, training_game,
};
use serde::{Deserialize, Serialize};

use crate::plan::metric::Metric;
use crate::plan::starts::Starts;

/// Above this, even a random game can take millions of moves.
const MAX_CELLS_WITHOUT_LIMIT: usize = 25;

/// Which games are played, and what is kept of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The rules, size, start board and seed.
    #[serde(flatten)]
    pub setup: Setup,
    /// The index of the first game.
    pub first_game: u64,
    /// The number of games for each agent.
    pub games: u64,
    /// A game ends after this many moves.
    pub max_moves: Option<u64>,
    /// Whether every game's moves are stored.
    pub keep_moves: bool,
    /// Whether each game is measured against perfect play.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regret: bool,
    /// The boards that the games start from, in place of the setup's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts: Option<Starts>,
    /// A game ends after the turn in which a merge makes this tile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stop_at: Option<u64>,
    /// The tile that wins, if it is not that of the rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<u64>,
    /// What the agents are ranked by, if it is not the default for these games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metric: Option<Metric>,
    /// Whether a broken agent is withdrawn, so that the others can finish.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keep_going: bool,
    /// Whether the games are those of the training streams, which no stored run plays.
    #[serde(skip)]
    pub is_training: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            setup: Setup::default(),
            first_game: 0,
            games: 1000,
            max_moves: None,
            keep_moves: false,
            regret: false,
            starts: None,
            stop_at: None,
            goal: None,
            metric: None,
            keep_going: false,
            is_training: false,
        }
    }
}

impl Plan {
    /// The indexes of the games.
    pub fn indexes(&self) -> Range<u64> {
        self.first_game..self.first_game.saturating_add(self.games)
    }

    /// The tile that wins a game.
    pub fn goal(&self) -> u64 {
        self.goal.unwrap_or(self.setup.rules().goal())
    }

    /// What the agents are ranked by.
    pub fn metric(&self) -> Metric {
        self.metric.unwrap_or(Metric::default_for(self.stop_at))
    }

    /// What fixes the game with this index.
    pub fn setup_of(&self, game: u64) -> Setup {
        let Some(starts) = &self.starts else { return self.setup };
        Setup::starting_from(starts.boards().board_of(game), self.setup.seed())
            .with_chances(self.setup.chances())
    }

    /// The start of the game with this index.
    pub fn game(&self, index: u64) -> Game {
        let start = if self.is_training { training_game } else { Game::new };
        start(&self.setup_of(index), index)
    }

    /// The keys of the spawn streams and of the agent's streams.
    pub(crate) fn keys(&self) -> [Key; 2] {
        let purposes = if self.is_training {
            [Purpose::TrainingSpawns, Purpose::TrainingAgent]
        } else {
            [Purpose::Spawns, Purpose::Agent]
        };
        purposes.map(|purpose| Key::new(self.setup.seed(), purpose))
    }

    pub(crate) fn stop_code(&self) -> Option<u8> {
        self.setup.rules().code(self.stop_at?).ok()
    }

    /// Whether a move on a board, which scored these points, makes the tile that ends a game.
    pub(crate) fn stops_after(&self, board: &Position, direction: Move, points: u64) -> bool {
        // A merge scores the tile that it makes, so most moves need no closer look.
        self.stop_at.is_some_and(|tile| points >= tile)
            && self
                .stop_code()
                .is_some_and(|code| has_merged_into(board, &board.pushed(direction).after, code))
    }

    /// Refuses a plan that cannot be played.
    pub fn check(&self) -> Result<()> {
        let Plan { first_game, games, .. } = *self;
        if games == 0 {
            refuse!("there are no games to play; ask for 1 or more");
        }
        if first_game.checked_add(games).is_none() {
            let cause = format!("{games} games from game {first_game} pass the last index, {}", u64::MAX - 1);
            refuse!(message!("{}; lower {}", cause, setting("first_game")));
        }
        self.check_experiment()?;
        let size = self.setup.size();
        let max_moves = setting("max_moves");
        match self.max_moves {
            Some(0) => refuse!(message!("{} leaves nothing to play; allow 1 or more", max_moves.to(0))),
            Some(_) if self.regret => {
                refuse!(message!("regret is about whole games; leave out {}", max_moves))
            }
            None if size.cells() > MAX_CELLS_WITHOUT_LIMIT => {
                refuse!(message!(
                    "a game on {} can take millions of moves; give a limit, such as {}",
                    size,
                    max_moves.to(10000)
                ))
            }
            _ => Ok(()),
        }
    }

    fn check_experiment(&self) -> Result<()> {
        let rules = self.setup.rules();
        self.goal.map(|tile| code_of("goal", tile, rules)).transpose()?;
        self.stop_at.map(|tile| stop_code(tile, rules)).transpose()?;
        if self.metric() == Metric::Reached && self.stop_at.is_none() {
            let metric = setting("metric").to(Metric::Reached);
            refuse!(message!("{} needs a tile to reach; add {}", metric, setting("stop_at")));
        }
        if self.starts.is_some() && self.setup.start().is_some() {
            refuse!(message!(
                "{} and {} both say where games start; give one",
                setting("start"),
                setting("starts")
            ));
        }
        if self.regret && (self.starts.is_some() || self.stop_at.is_some()) {
            let name = if self.starts.is_some() { "starts" } else { "stop_at" };
            refuse!(message!("regret is about whole games from one start; leave out {}", setting(name)));
        }
        Ok(())
    }
}

/// The code of the tile that a setting names.
fn code_of(name: &'static str, tile: u64, rules: Rules) -> Result<u8> {
    match rules.code(tile).map_err(|error| error.at(setting(name)))? {
        0 => refuse!(message!("{} is an empty cell; name a tile", setting(name).to(0))),
        code => Ok(code),
    }
}

/// The code of a tile to stop at, if a merge can make it.
pub fn stop_code(tile: u64, rules: Rules) -> Result<u8> {
    let code = code_of("stop_at", tile, rules)?;
    if code <= rules.code_step() {
        refuse!(message!("{}: no merge makes {}; name a larger tile", setting("stop_at"), tile));
    }
    Ok(code)
}
