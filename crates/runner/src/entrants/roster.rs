//! A roster: agents as on the command line, one a line, as people type them in any editor.

use std::io::Read;
use std::path::Path;

use arena2048_agents::catalog::{AGENTS, BOT_NAME};
use arena2048_core::{Result, refuse};
use arena2048_formats::decode;
use arena2048_storage::{read_limited, shown};

use crate::entrants::entrant::Entrant;
use crate::entrants::entries::Entry;

const MAX_BYTES: u64 = 8 << 20;

/// The agents of a roster. Blank lines, and those that start with `#`, have none.
pub fn read_roster(path: &Path) -> Result<Vec<Entry>> {
    let mut text = String::new();
    let is_text = decode(&read_limited(path, MAX_BYTES, |_| Ok(()))?[..]).read_to_string(&mut text).is_ok();
    if !is_text || text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        refuse!(
            "{} is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8",
            shown(path)
        );
    }
    let mut entries = Vec::new();
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim).zip(1..) {
        if !line.is_empty() && !line.starts_with('#') {
            let place = format!("{}, line {number}", shown(path));
            entries.push(entry_of(line).map_err(|error| error.at(&place))?.at(place));
        }
    }
    if entries.is_empty() {
        refuse!("{} names no agent; write one a line", shown(path));
    }
    Ok(entries)
}

fn entry_of(line: &str) -> Result<Entry> {
    let line = unquoted(without_comment(line)?);
    let (label, spec) = Entrant::split(&line);
    let agent = straightened(&unquoted(spec));
    Ok(if label == spec { Entry::new(&agent, &agent) } else { Entry::new(&unquoted(label), &agent) })
}

/// A `#` starts a comment only after a whole built-in agent. Before that it is part of a label, and in a
/// bot's command it means what it does to a shell.
fn without_comment(line: &str) -> Result<&str> {
    let is_built_in = |text: &str| AGENTS.iter().any(|agent| agent.name == name_in(text));
    let mut starts = line.match_indices('#').map(|(at, _)| &line[..at]);
    let Some(agent) = starts.find(|start| start.ends_with(char::is_whitespace) && is_built_in(start)) else {
        return Ok(line);
    };
    if !agent.contains(['=', ':']) && (is_built_in(line) || name_in(line) == BOT_NAME) {
        refuse!(
            "the # may start a comment or be part of a label; put the comment on a line of its own, or quote the label"
        );
    }
    Ok(agent)
}

/// The `NAME` of `[LABEL=]NAME[:...]`.
fn name_in(text: &str) -> &str {
    Entrant::split(text).1.split(':').next().unwrap_or_default().trim()
}

/// Without the spaces around it, and the quotes that a shell would need.
fn unquoted(text: &str) -> String {
    let straight = straightened(text.trim());
    match shlex::split(&straight).as_deref() {
        Some([word]) if straight.starts_with(['"', '\'']) => word.clone(),
        _ => text.trim().into(),
    }
}

/// With plain quotes in place of a word processor's. A single one without a partner is an apostrophe.
fn straightened(text: &str) -> String {
    const SINGLE: [char; 3] = ['‘', '’', '‚'];
    let text = text.replace(['“', '”', '„'], "\"");
    if text.matches(SINGLE).count().is_multiple_of(2) { text.replace(SINGLE, "'") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reads_as_its_writer_meant_it() {
        for (line, label, spec) in [
            ("Team #1=greedy", "Team #1", "greedy"),
            ("Team #1 = greedy  # late", "Team #1", "greedy"),
            ("Team #1=\"exec:python3 bot.py\"", "Team #1", "exec:python3 bot.py"),
            ("\"Team #1\"=greedy", "Team #1", "greedy"),
            ("greedy\t# order=urdl was worse", "greedy", "greedy"),
            ("‘a=exec:python3 bot.py’ # quoted", "a", "exec:python3 bot.py"),
            ("a=’exec:python3 bot.py’", "a", "exec:python3 bot.py"),
            ("a=exec:python3 ‘my bot.py’ “#1”", "a", "exec:python3 'my bot.py' \"#1\""),
            ("O’Brien=exec:python3 o’brien.py", "O’Brien", "exec:python3 o’brien.py"),
        ] {
            assert_eq!(entry_of(line).unwrap().label_and_spec(), (label, spec), "{line}");
        }
        assert!(entry_of("greedy #2=cycle").unwrap_err().to_string().contains("may start a comment"));
    }
}
