//! An agent's text with a `{KEY}` in place of each value that is still to be chosen.

use std::collections::BTreeMap;

use arena2048_agents::catalog::BOT_NAME;
use arena2048_core::text::quoted;
use arena2048_core::{Error, Result};

/// The keys in a text, in their order. A shell's `${NAME}` is none.
pub fn keys(text: &str) -> impl Iterator<Item = &str> {
    places(text).map(|(_, key)| key)
}

/// Whether a name can be a key.
pub fn is_key(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Each key, with the offset of its opening brace.
fn places(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices('{').filter_map(|(at, _)| {
        let (key, _) = text[at + 1..].split_once('}')?;
        (is_key(key) && !text[..at].ends_with('$')).then_some((at, key))
    })
}

/// A plain text with these values put in. What a value holds is never taken for another key.
pub fn fill_text(text: &str, values: &BTreeMap<String, String>) -> String {
    let mut filled = String::new();
    let mut copied = 0;
    for (at, key) in places(text) {
        if let Some(value) = values.get(key) {
            filled.extend([&text[copied..at], value]);
            copied = at + key.len() + "{}".len();
        }
    }
    filled + &text[copied..]
}

/// An agent's text, without its label, with these values put in. In a bot's command, a value stays
/// within its argument, whatever spaces or quotes it has.
pub fn fill(spec: &str, values: &BTreeMap<String, String>) -> Result<String> {
    let as_typed = fill_text(spec, values);
    let Some((BOT_NAME, command)) = spec.split_once(':') else { return Ok(as_typed) };
    // A command that does not split is refused when it is loaded.
    let Some(words) = shlex::split(command) else { return Ok(as_typed) };
    let words: Vec<String> = words.iter().map(|word| fill_text(word, values)).collect();
    if shlex::split(&fill_text(command, values)).as_ref() == Some(&words) {
        return Ok(as_typed);
    }
    let command = shlex::try_join(words.iter().map(String::as_str));
    let command = command.map_err(|_| Error::input(format!("{} cannot be a command", quoted(&as_typed))))?;
    Ok(format!("{BOT_NAME}:{command}"))
}
