//! Tells which kind of game a file holds.

use std::cmp::Reverse;
use std::io;

use arena2048_core::{Error, Result, message, refuse, setting};

use crate::decode::decode;
use crate::replay::{ReadReplay, Replay};
use crate::saved_game::SavedGame;
use crate::{next, verse};

/// The largest file that is read: some 20 million moves.
pub const MAX_GAME_FILE_BYTES: u64 = 64 << 20;

const FORMATS: &str = "the formats that are read are a saved game (JSON), a 2048verse replay (which starts like \
                       `4x4-1_` or `replay_`) and a 2048next replay (`REPLAY_v1RPL_B64_`)";

/// Reads a saved game, or a replay of 2048verse or 2048next, as far as its moves are sound.
pub fn read_replay(file: &[u8]) -> Result<ReadReplay> {
    let text = text_of(file)?;
    if is_json(&text) {
        let saved = parse_saved_game(&text)?;
        return Ok(Replay::of_actions(&saved.setup, saved.game, &saved.actions));
    }
    // The start of 2048verse's older form can be read in several ways, and the moves decide.
    let readings = next::read(&text).into_iter().chain(verse::readings(&text));
    let extent = |read: &Result<ReadReplay>| {
        read.as_ref().ok().map(|read| if read.fault.is_none() { usize::MAX } else { read.replay.moves() })
    };
    readings.min_by_key(|read| Reverse(extent(read))).unwrap_or_else(|| refuse!("this is no game; {FORMATS}"))
}

/// Reads a game that can be played on.
pub fn read_saved_game(file: &[u8]) -> Result<SavedGame> {
    let text = text_of(file)?;
    if !is_json(&text) {
        read_replay(file)?;
        refuse!(
            "this is no saved game; another program's replay has no seed to go on from, so it can only be replayed"
        );
    }
    parse_saved_game(&text)
}

/// A game file is Unicode text, or a replay in the bytes that 2048verse itself writes.
fn text_of(file: &[u8]) -> Result<String> {
    let text = io::read_to_string(decode(file)).unwrap_or_else(|_| verse::text_of(file));
    if text.chars().take(2).any(|character| character == '\0') {
        refuse!("this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8");
    }
    Ok(text)
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

fn parse_saved_game(text: &str) -> Result<SavedGame> {
    // A run's files have some of the same fields, and always name an agent.
    let has_key = |key: &str| text.contains(&format!("\"{key}\""));
    let is_of_a_run = has_key("agent") || has_key("agents");
    let saved = match SavedGame::parse(text) {
        Err(_) if is_of_a_run || !(has_key("format") || has_key("actions")) => None,
        saved => saved?,
    };
    saved.ok_or_else(|| {
        let advice = message!("the web game's state is a board, which goes in {}", setting("start"));
        Error::input(format!("this JSON is no saved game; {FORMATS}")).advise(advice)
    })
}
