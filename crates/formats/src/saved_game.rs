use arena2048_core::text::printable;
use arena2048_core::{Error, Result, Setup, refuse};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Format 2 adds `rare_chance`.
const FORMAT: u64 = 2;

/// A saved game. The seed and the moves fix everything, the spawns to come too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedGame {
    format: u64,
    /// The rules, size, start board and seed.
    #[serde(flatten)]
    pub setup: Setup,
    /// The index of the game.
    pub game: u64,
    /// The first letters of its moves.
    pub actions: String,
}

impl SavedGame {
    /// The game with this index after these moves.
    pub fn new(setup: Setup, game: u64, actions: String) -> Self {
        Self { format: FORMAT, setup, game, actions }
    }

    /// `None` for JSON of another kind.
    pub(crate) fn parse(text: &str) -> Result<Option<Self>> {
        let damaged = |error: serde_json::Error| {
            if error.is_eof() {
                return Error::input("the saved game is damaged: it is cut short");
            }
            Error::input(format!("the saved game is damaged: {}", printable(&error.to_string())))
        };
        match serde_json::from_str::<Value>(text).map_err(damaged)?["format"].as_u64() {
            Some(1..=FORMAT) => serde_json::from_str(text).map_err(damaged),
            Some(format) => refuse!(
                "the saved game has format {format} and this release reads 1 to {FORMAT}; update arena2048"
            ),
            None => Ok(None),
        }
    }

    /// The file's content, which is the same wherever the game was played.
    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("a saved game is plain data") + "\n"
    }
}
