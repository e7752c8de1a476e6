//! The commands that play a stored run again, quoted for a POSIX shell.

use std::path::{Path, PathBuf};

use arena2048_core::text::printable;
use arena2048_runner::store::StoredRun;
use arena2048_runner::{AgentRecord, Manifest, STARTS};
use maud::{Markup, html};
use serde_json::{Map, Value};

use crate::private::is_private;

/// The manifest's fields that no flag sets. Every other field becomes the flag of its name, so that a
/// new setting cannot be missed.
const NOT_FLAGS: [&str; 4] = ["format", "version", "agents", "optimal_score"];

/// The last part of a report. Unless it may show commands, it names the folder without the path to it.
pub fn section(run: &StoredRun, shows_commands: bool) -> Markup {
    let manifest = &*run.manifest;
    let folder = if shows_commands { run.folder.clone() } else { folder_name(run) };
    let is_hidden = |agent: &AgentRecord| !shows_commands && is_private(agent);
    let agents = manifest.agents.iter().filter(|agent| !is_hidden(agent));
    let agents: Vec<String> = agents.filter_map(|agent| Some(printable(&agent.argument()?))).collect();
    let verify = command("verify", Vec::new(), &[printable(&folder.to_string_lossy())]);
    html! {
        h2 { "Reproduce" }
        @if let Some(command) = play_command(manifest, &agents, &folder) { pre { (command) } }
        @if manifest.agents.iter().any(is_hidden) {
            p { "Agents with a command or a file of their own are left out here. " code { "arena2048 report --show-commands" } " shows them." }
        }
        @for agent in manifest.agents.iter().filter(|agent| agent.argument().is_none()) {
            p { (printable(&agent.label)) " came from a " (printable(&agent.spec)) " program, and only that can play it again." }
        }
        p.lead { "Played with arena2048 " (printable(&manifest.version)) ". " @if let Some(command) = verify { code { (command) } " checks the stored games." } }
    }
}

pub fn folder_name(run: &StoredRun) -> PathBuf {
    run.folder.canonicalize().unwrap_or_else(|_| run.folder.clone()).file_name().unwrap_or_default().into()
}

/// The `run` or `compare` command for these agents. `None` if they are too few.
fn play_command(manifest: &Manifest, agents: &[String], folder: &Path) -> Option<String> {
    let needed = if manifest.comparison.is_some() { 2 } else { 1 };
    if agents.len() < needed {
        return None;
    }
    let mut settings = settings(manifest)?;
    if let Some(starts) = settings.get_mut("starts") {
        *starts = printable(&folder.join(STARTS).to_string_lossy()).into();
    }
    let flags = settings.into_iter().flat_map(|(name, value)| flag(&name, value));
    command(manifest.command(), flags.collect(), agents)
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
    let flag = format!("--{}", name.trim_end_matches("_ms").trim_end_matches("_mib").replace('_', "-"));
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
