use std::ops::Range;

use arena2048_core::{Result, Setup, message, refuse, setting};
use serde::{Deserialize, Serialize};

/// Above this, even a random game can take millions of moves.
const MAX_CELLS_WITHOUT_LIMIT: usize = 25;

/// Which games are played, and what is kept of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
        }
    }
}

impl Plan {
    /// The indexes of the games.
    pub fn indexes(&self) -> Range<u64> {
        self.first_game..self.first_game.saturating_add(self.games)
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
}
