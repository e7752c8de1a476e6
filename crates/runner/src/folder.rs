//! The files in the folder of a run or a tuning. `docs/formats.md` describes them.

use std::path::Path;

use arena2048_core::Error;
use arena2048_core::text::printable;

pub const MANIFEST: &str = "manifest.json";
pub const SUMMARY: &str = "summary.json";
pub const GAMES: &str = "games.jsonl";
/// A comparison's games while it is under way: both agents' first game, then their second, and so on.
pub const PAIRS: &str = "pairs.jsonl";
pub const COMPARISON: &str = "comparison.json";
/// The start boards, if the run has a set of them.
pub const STARTS: &str = "start-boards.txt";
/// A tuning's settings, its rounds, and what it found.
pub const TUNING: &str = "tuning.json";
pub const ROUNDS: &str = "rounds.jsonl";
pub const RESULT: &str = "result.json";
/// There while a process writes to the folder.
pub const LOCK: &str = ".arena2048.lock";
/// The start of the name of a bot's log.
pub const LOG_PREFIX: &str = "stderr-";
/// The start of the name of a file with games that were played out of turn.
pub const PART_PREFIX: &str = "part-";

pub fn holds_run(folder: &Path) -> bool {
    folder.join(MANIFEST).exists()
}

/// Whether a folder is that of a tuning, even one that has lost its settings.
pub fn holds_tuning(folder: &Path) -> bool {
    !holds_run(folder) && [TUNING, ROUNDS].iter().any(|file| folder.join(file).exists())
}

/// Whether this is the name of a file that a run writes.
pub fn is_own_file(name: &str) -> bool {
    [MANIFEST, SUMMARY, GAMES, PAIRS, COMPARISON, STARTS, LOCK].contains(&name)
        || (name.starts_with(LOG_PREFIX) && name.ends_with(".log"))
        || (name.starts_with(PART_PREFIX) && name.ends_with(".jsonl"))
}

/// The error for a file of a run that does not read.
pub fn damaged(cause: impl ToString) -> Error {
    Error::input(printable(&cause.to_string())).advise("restore the file, or play the run again")
}

/// Refuses UTF-16 without a byte-order mark, whose parse error would not name the cause.
pub fn check_is_text(bytes: &[u8]) -> Result<(), Error> {
    match bytes {
        [0, 1..=255, ..] | [1..=255, 0, 1..=255, ..] => {
            Err(Error::input("this is UTF-16 without a byte-order mark, or UTF-32; save it as UTF-8"))
        }
        _ => Ok(()),
    }
}
