//! A bot's command line, the programs in it, and why it does not start.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use arena2048_core::text::quoted;
use arena2048_core::{Result, refuse};
use arena2048_storage::hash_file;

const INTERPRETERS: [&str; 8] = ["python", "pypy", "node", "ruby", "sh", "bash", "perl", "lua"];
const SCRIPT_ENDINGS: [&str; 9] = [".py", ".js", ".mjs", ".ts", ".rb", ".sh", ".pl", ".lua", ".jar"];

/// Splits a command as a shell would, into at least one word.
pub fn split(command: &str) -> Result<Vec<String>> {
    let Some(words) = shlex::split(command) else {
        refuse!("the command {} has an open quote; close it", quoted(command))
    };
    match &words[..] {
        [] => refuse!("the bot has no command; write one, such as \"exec:python3 bot.py\""),
        // An interpreter starts well enough without its script, and would then fail every game.
        [program, script, ..]
            if is_interpreter(program) && is_script(script) && !Path::new(script).exists() =>
        {
            refuse!("cannot start the bot: there is no file {}; check the path", quoted(script))
        }
        _ => Ok(words),
    }
}

fn is_interpreter(program: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program);
    let without_version = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    INTERPRETERS.contains(&without_version)
}

fn is_script(word: &str) -> bool {
    SCRIPT_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

/// The hash of each program or script that a command names by its path. Any other file may be one that
/// the bot writes, such as a log.
pub fn program_hashes(command: &str) -> BTreeMap<String, String> {
    let words = shlex::split(command).unwrap_or_default();
    let is_program = |index: usize| match index {
        0 => words[0].contains('/') && !is_interpreter(&words[0]),
        _ => is_script(&words[index]) || is_interpreter(&words[index - 1]),
    };
    let paths = (0..words.len()).filter(|&index| is_program(index)).map(|index| &words[index]);
    let files = paths.filter(|path| Path::new(path).is_file());
    files.filter_map(|path| Some((path.clone(), hash_file(path.as_ref()).ok()?))).collect()
}

/// Explains why the system would not run this program.
pub fn cannot_start(program: &str, error: &io::Error) -> String {
    let is_in_current_folder = !program.contains('/') && Path::new(program).is_file();
    let advice = if error.kind() == io::ErrorKind::NotFound && is_in_current_folder {
        "put its interpreter before it, such as python3, or ./".into()
    } else {
        format!("{error}; check the path, its permissions and its #! line")
    };
    format!("cannot start the bot {}: {advice}", quoted(program))
}
