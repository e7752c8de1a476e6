//! Holds this build to what release 0.1.0 wrote and answered, as recorded in `fixtures/0.1.0`.

mod library;

use serde_json::{Value, json};

use crate::support::*;

fn released_files() -> Sandbox {
    Sandbox::with_fixtures("0.1.0/files")
}

fn recorded(name: &str) -> Vec<Value> {
    let records = json_lines(&std::fs::read_to_string(format!("{ROOT}/fixtures/0.1.0/{name}")).unwrap());
    assert!(!records.is_empty());
    records
}

/// `now` without the fields that `released` lacks, since JSON may gain fields.
pub fn released_part(now: &Value, released: &Value) -> Value {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => now
            .iter()
            .filter_map(|(key, value)| Some((key.clone(), released_part(value, released.get(key)?))))
            .collect(),
        (Value::Array(now), Value::Array(released)) if now.len() == released.len() => {
            now.iter().zip(released).map(|(now, released)| released_part(now, released)).collect()
        }
        _ => now.clone(),
    }
}

/// The default agent is the best quick one of each release, so of its opinions only their JSON types are kept.
fn without_opinions(answer: &Value) -> Value {
    let field = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("value" | "loss", Value::Number(_)) => (key.clone(), json!("a number")),
        ("best", Value::String(_)) => (key.clone(), json!("a move")),
        _ => (key.clone(), without_opinions(value)),
    };
    match answer {
        Value::Object(fields) => fields.iter().map(field).collect(),
        Value::Array(items) => items.iter().map(without_opinions).collect(),
        _ => answer.clone(),
    }
}

#[test]
fn commands_on_released_files_answer_and_write_the_same() {
    for record in recorded("commands.jsonl") {
        let sandbox = released_files();
        let command = record["command"].as_str().unwrap();
        assert_eq!(released_part(&sandbox.json(command), &record["output"]), record["output"], "{command}");
        for (name, content) in record["files"].as_object().unwrap() {
            let released = Value::from(json_lines(content.as_str().unwrap()));
            assert_eq!(released_part(&sandbox.lines(name).into(), &released), released, "{command}: {name}");
        }
    }
}

/// An agent whose games change gets a new revision, and leaves this file.
#[test]
fn every_agent_plays_its_released_games_to_the_end() {
    for record in recorded("signatures.jsonl") {
        let sandbox = released_files();
        let arguments = record["arguments"].as_str().unwrap();
        sandbox.ok(&format!("run {arguments} --out run"));
        let games = sandbox.lines("run/games.jsonl");
        let expected = record["games"].as_array().unwrap();
        assert_eq!(games.len(), expected.len(), "{arguments}");
        for (game, expected) in games.iter().zip(expected) {
            let ending = json!([game["agent"], game["score"], game["moves"], game["board"]]);
            assert_eq!(&ending, expected, "{arguments}");
        }
    }
}

#[test]
fn a_released_table_is_read_and_not_solved_again() {
    use std::os::unix::fs::MetadataExt;

    let sandbox = released_files();
    // A table that is solved again replaces the file, which then has another inode.
    let inode = || sandbox.path("cache/optimal-2048-2x2-16.table").metadata().unwrap().ino();
    let before = inode();
    sandbox.ok("run optimal:goal=16 --size 2x2 --games 5");
    assert_eq!(inode(), before);
}

#[test]
fn released_saved_games_go_on() {
    let sandbox = released_files();
    for file in ["terminal.game.json", "page.game.json"] {
        let saved: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
        sandbox.ok(&format!("play --load {file} --save {file}"));
        assert_eq!(sandbox.lines(file), [saved]);
    }
}

#[test]
fn released_runs_get_a_report() {
    let sandbox = released_files();
    for (folder, heading) in [("bot-and-regret", "Against perfect play"), ("bot-and-weights", "Paired")] {
        sandbox.ok(&format!("report {folder} --out page.html"));
        assert!(sandbox.read("page.html").contains(heading), "{folder}");
    }
}

#[test]
fn the_pages_calls_answer_the_same() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    for record in recorded("calls.jsonl") {
        let (status, answer) = server.post(record["call"].as_str().unwrap(), &record["request"].to_string());
        let mut answer: Value = serde_json::from_str(&answer).unwrap();
        assert_eq!(status, record["status"], "{record}");
        if status == 200 {
            let released = without_opinions(&record["answer"]);
            // The page may offer more agents than it did.
            if let Some(Value::Array(agents)) = answer.get_mut("agents") {
                agents.retain(|agent| released["agents"].as_array().unwrap().contains(agent));
            }
            assert_eq!(released_part(&without_opinions(&answer), &released), released, "{record}");
        } else {
            assert!(answer["error"].is_string(), "{record}");
        }
    }
}
