//! Tells which kind of game a file holds.

use std::io::Read;

use arena2048_core::text::decode_assuming;
use arena2048_core::{Error, Result, message, refuse, setting};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::replay::{ReadReplay, Replay};
use crate::saved_game::SavedGame;
use crate::{next, verse};

/// The largest file that is read: some 20 million moves.
pub const MAX_GAME_FILE_BYTES: u64 = 64 << 20;

const FORMATS: &str = "the formats that are read are a saved game (JSON), a 2048verse replay (which starts like \
                       `4x4-1_` or `replay_`) and a 2048next replay (`REPLAY_v1RPL_B64_`)";

/// 2048verse writes Latin-1, and its replays are passed on in the others, with nothing to say which.
/// A wrong encoding soon makes an illegal move, so the moves decide.
const ENCODINGS: [&Encoding; 4] = [UTF_8, WINDOWS_1252, UTF_16LE, UTF_16BE];

/// Reads a saved game, or a replay of 2048verse or 2048next, as far as its moves are sound.
pub fn read_replay(file: &[u8]) -> Result<ReadReplay> {
    let mut furthest: Option<Result<ReadReplay>> = None;
    for text in texts(file).chain([verse::from_code_page_850(file)]) {
        if is_json(&text) {
            let saved = parse_saved_game(&text)?;
            return Ok(Replay::of_actions(&saved.setup, saved.game, &saved.actions));
        }
        for read in next::read(&text).into_iter().chain(verse::readings(&text)) {
            let moves = |read: &Result<ReadReplay>| Some(read.as_ref().ok()?.replay.moves());
            if read.as_ref().is_ok_and(|read| read.fault.is_none()) {
                return read;
            }
            if furthest.as_ref().is_none_or(|furthest| moves(&read) > moves(furthest)) {
                furthest = Some(read);
            }
        }
    }
    furthest.unwrap_or_else(|| refuse!("this is no game; {FORMATS}"))
}

/// Reads a game that can be played on.
pub fn read_saved_game(file: &[u8]) -> Result<SavedGame> {
    match texts(file).find(|text| is_json(text)) {
        Some(text) => parse_saved_game(&text),
        None => refuse!(
            "this is no saved game; another program's replay has no seed to go on from, so it can only be replayed"
        ),
    }
}

fn texts(file: &[u8]) -> impl Iterator<Item = String> {
    ENCODINGS.into_iter().filter_map(move |encoding| {
        let mut text = String::new();
        decode_assuming(file, Some(encoding)).read_to_string(&mut text).ok()?;
        // UTF-16 that is taken for single bytes is full of NULs.
        (!text.chars().take(2).any(|character| character == '\0')).then_some(text)
    })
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
