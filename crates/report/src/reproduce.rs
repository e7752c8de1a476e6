//! The commands that play a stored run again, quoted for a POSIX shell.

use arena2048_core::text::printable;
use arena2048_runner::store::StoredRun;
use arena2048_runner::{Manifest, STARTS};
use serde_json::{Map, Value};

/// The manifest's fields that no flag sets. Every other field becomes the flag of its name, so that a
/// new setting cannot be missed.
const NOT_FLAGS: [&str; 4] = ["format", "version", "agents", "optimal_score"];

/// The `run` or `compare` command, without the agents that only a program can give. `None` if that leaves too few.
pub fn play_command(run: &StoredRun) -> Option<String> {
    let manifest = &*run.manifest;
    let agents: Vec<String> =
        manifest.agents.iter().filter_map(|agent| Some(printable(&agent.argument()?))).collect();
    let needed = if manifest.comparison.is_some() { 2 } else { 1 };
    if agents.len() < needed {
        return None;
    }
    let mut settings = settings(manifest)?;
    if let Some(starts) = settings.get_mut("starts") {
        *starts = printable(&run.folder.join(STARTS).to_string_lossy()).into();
    }
    let flags = settings.into_iter().flat_map(|(name, value)| flag(&name, value));
    command(manifest.command(), flags.collect(), &agents)
}

pub fn verify_command(run: &StoredRun) -> Option<String> {
    command("verify", Vec::new(), &[printable(&run.folder.to_string_lossy())])
}

fn settings(manifest: &Manifest) -> Option<Map<String, Value>> {
    let Value::Object(mut settings) = serde_json::to_value(manifest).ok()? else { return None };
    settings.retain(|name, _| !NOT_FLAGS.contains(&name.as_str()));
    if !manifest.has_bot() {
        settings.retain(|name, _| !name.contains("timeout"));
    }
    if let Some(Value::Object(comparison)) = settings.remove("comparison") {
        // A comparison finds its own number of games.
        settings.remove("games");
        settings.extend(comparison);
    }
    Some(settings)
}

/// The words for one setting. The field `move_timeout_ms` is the flag `--move-timeout`.
fn flag(name: &str, value: Value) -> Vec<String> {
    let flag = format!("--{}", name.trim_end_matches("_ms").replace('_', "-"));
    match value {
        Value::Null | Value::Bool(false) => Vec::new(),
        Value::Bool(true) => vec![flag],
        Value::String(text) => vec![flag, text],
        number => vec![flag, number.to_string()],
    }
}

fn command(name: &str, flags: Vec<String>, arguments: &[String]) -> Option<String> {
    let mut words = vec!["arena2048", name];
    words.extend(flags.iter().map(String::as_str));
    if arguments.iter().any(|argument| argument.starts_with('-')) {
        words.push("--");
    }
    words.extend(arguments.iter().map(String::as_str));
    shlex::try_join(words).ok()
}
