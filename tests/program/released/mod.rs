//! What each release stored opens whole, and the baselines play the games that they always have.

mod library;

use serde_json::{Value, json};

use crate::support::*;

/// The folders in `fixtures`.
const RELEASES: [&str; 3] = ["0.1.0", "23b3911", "0.2.0"];

fn files_of(release: &str) -> Sandbox {
    Sandbox::with_fixtures(&format!("{release}/files"))
}

fn recorded(name: &str) -> Vec<Value> {
    let records = json_lines(&std::fs::read_to_string(format!("{ROOT}/fixtures/{name}")).unwrap());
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

#[test]
fn released_files_read_as_they_did() {
    for release in RELEASES {
        for record in recorded(&format!("{release}/commands.jsonl")) {
            let sandbox = files_of(release);
            let command = record["command"].as_str().unwrap();
            assert_eq!(
                released_part(&sandbox.json(command), &record["output"]),
                record["output"],
                "{release}: {command}"
            );
            for (name, content) in record["files"].as_object().unwrap() {
                let released = Value::from(json_lines(content.as_str().unwrap()));
                assert_eq!(
                    released_part(&sandbox.lines(name).into(), &released),
                    released,
                    "{command}: {name}"
                );
            }
        }
    }
}

#[test]
fn the_baselines_play_their_released_games() {
    for record in recorded("baseline-games.jsonl") {
        let sandbox = Sandbox::new();
        let arguments = record["arguments"].as_str().unwrap();
        sandbox.ok(&format!("run {arguments} --out run"));
        let ending = |game: &Value| json!([game["agent"], game["score"], game["moves"], game["board"]]);
        let games: Value = sandbox.lines("run/games.jsonl").iter().map(ending).collect();
        assert_eq!(games, record["games"], "{arguments}");
    }
}

#[test]
fn a_released_table_is_read_and_not_solved_again() {
    use std::os::unix::fs::MetadataExt;

    for release in RELEASES {
        let sandbox = files_of(release);
        // A table that is solved again replaces the file, which then has another inode.
        let inode = || sandbox.path("cache/optimal-2048-2x2-16.table").metadata().unwrap().ino();
        let before = inode();
        sandbox.ok("run optimal:goal=16 --size 2x2 --games 5");
        assert_eq!(inode(), before);
    }
}

#[test]
fn released_saved_games_go_on() {
    for (release, file) in RELEASES
        .map(|release| (release, "terminal.game.json"))
        .into_iter()
        .chain([("0.1.0", "page.game.json")])
    {
        let sandbox = files_of(release);
        let mut saved: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
        sandbox.ok(&format!("play --load {file} --save again"));
        saved["format"] = 2.into();
        assert_eq!(sandbox.lines("again"), [saved]);
    }
}

#[test]
fn released_weights_are_searched_and_released_checkpoints_go_on() {
    for release in RELEASES {
        let sandbox = files_of(release);
        let run =
            sandbox.json("run ntuple:weights=net.weights champion:level=1,weights=net.weights --games 5");
        assert!(run["agents"].as_array().unwrap().iter().all(|agent| agent["failed"] == 0), "{run}");
        sandbox.ok("plot net.weights --out curve.svg");
        assert_eq!(
            sandbox.json("train --resume --moves 400000 --threads 1 --out net.weights")["settings"]["net"]
                .as_str()
                .unwrap()[..3],
            *"012"
        );
    }
}

#[test]
fn released_runs_get_a_report() {
    let sandbox = files_of("0.1.0");
    for (folder, heading) in [("bot-and-regret", "Against perfect play"), ("bot-and-weights", "Paired")] {
        sandbox.ok(&format!("report {folder} --out page.html"));
        assert!(sandbox.read("page.html").contains(heading), "{folder}");
    }
}
