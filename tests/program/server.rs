use serde_json::{Value, json};

use crate::support::*;

fn ask(server: &Server, call: &str, request: Value) -> Value {
    serde_json::from_str(&server.post(call, &request.to_string()).1).unwrap()
}

#[test]
fn the_server_answers_only_its_own_page() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let host = &server.host;
    assert!(host.starts_with("127.0.0.1:"));
    for (headers, status) in [
        (format!("Host: {host}\r\nOrigin: http://{host}"), 200),
        ("Host: elsewhere.example".into(), 403),
        (format!("Host: {host}\r\nOrigin: http://elsewhere.example"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
    ] {
        assert_eq!(server.post_with("first", &headers, "").0, status, "{headers}");
    }
    assert_eq!(server.post("replay", &"x".repeat((2 << 20) + 1)).0, 413);
}

#[test]
fn no_request_starts_a_bot_or_names_a_file() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    assert!(server.post("first", "").1.contains("0 0 0 0/0 0 0 2/0 0 0 0/0 0 0 4"));
    let saved = ask(&server, "first", json!({}))["saved"].take();
    for agent in ["exec:touch started", "ntuple:weights=file"] {
        let request = json!({ "saved": saved, "rules": "2048", "board": "2 2/0 0", "agent": agent });
        for call in ["step", "analyze"] {
            assert!(
                ask(&server, call, request.clone())["error"].as_str().unwrap().contains("does not offer")
            );
        }
    }
    assert!(!sandbox.path("started").exists());
}

#[test]
fn the_page_and_the_terminal_save_the_same_bytes() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let mut game = ask(&server, "first", json!({}));
    for direction in ["left", "down", "right"] {
        game = ask(&server, "step", json!({ "saved": game["saved"], "move": direction }));
    }
    sandbox.feed("play --save game", "left\ndown\nright\n");
    assert!(sandbox.read("game").contains("ldr"));
    assert_eq!(game["saved"], sandbox.read("game"));
}

#[test]
fn a_step_depends_only_on_the_game_that_it_brings() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let first = ask(&server, "first", json!({}));
    let left = json!({ "saved": first["saved"], "move": "left" });
    let once = ask(&server, "step", left.clone());
    assert_eq!(once["state"]["moves"], 1);
    assert_eq!(ask(&server, "step", left.clone()), once);
    assert_eq!(ask(&Server::start(&sandbox), "step", left), once);
    assert_eq!(
        ask(&server, "step", json!({ "saved": once["saved"], "undo": true }))["saved"],
        first["saved"]
    );
}

#[test]
fn steps_of_an_agent_with_a_memory_or_a_stream_play_its_own_game() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    for agent in ["random", "cycle"] {
        let mut game = ask(&server, "first", json!({}));
        while game["state"]["over"] == false {
            game = ask(&server, "step", json!({ "saved": game["saved"], "agent": agent, "count": 7 }));
        }
        let run = sandbox.json(&format!("run {agent} --games 1"));
        assert_eq!(game["state"]["score"], run["agents"][0]["total_score"], "{agent}");
    }
}

#[test]
fn moves_are_answered_while_hints_wait_for_a_table() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let question = json!({ "rules": "2048", "board": "2 0 0/0 0 0/0 0 2", "agent": "optimal" }).to_string();
    let host = format!("Host: {}", server.host);
    let hints: Vec<_> = (0..12).map(|_| server.send("analyze", &host, &question)).collect();
    let saved = ask(&server, "first", json!({}))["saved"].take();
    assert_eq!(ask(&server, "step", json!({ "saved": saved, "move": "left" }))["state"]["moves"], 1);
    for hint in hints {
        hint.set_nonblocking(true).unwrap();
        assert!(hint.peek(&mut [0]).is_err());
    }
}

#[test]
fn the_pages_errors_name_no_flag_and_no_command() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let game = ask(&server, "first", json!({}));
    let saved = &game["saved"];
    let hint = json!({ "rules": "2048", "board": game["state"]["board"], "agent": "endgame" });
    for (call, request, expected) in [
        ("new", json!({ "rules": "2048", "start": "3 3/0 0", "seed": "1", "game": "0" }), "the rules “6561”"),
        (
            "convert",
            json!({ "rules": "2048", "text": "1 5/0 0", "from": "values" }),
            "the notation “exponents”",
        ),
        ("replay", json!({ "grid": {} }), "goes in Edit"),
        ("load", json!("hello"), "this is no game"),
        ("analyze", hint, "no endgame table or book fits"),
        ("step", json!({ "saved": saved, "move": "up", "undo": true }), "only one of"),
        ("step", json!({ "saved": saved, "agent": "greedy", "count": 1001 }), "1 to 1000 moves"),
    ] {
        let error = ask(&server, call, request)["error"].to_string();
        assert!(error.contains(expected) && !error.contains("--") && !error.contains("arena2048"), "{error}");
    }
}

#[test]
fn every_call_has_one_limit_on_a_games_length_and_refuses_in_json() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    sandbox.ok("run cycle --size 8x8 --games 1 --max-moves 200001 --keep-moves --out run");
    let actions = sandbox.lines("run/games.jsonl")[0]["actions"].take();
    let saved =
        json!({ "format": 2, "rules": "2048", "size": "8x8", "seed": "42", "game": 0, "actions": actions });
    let step = json!({ "saved": saved.to_string() });
    for (call, request) in [("load", &saved), ("replay", &saved), ("step", &step)] {
        assert!(
            ask(&server, call, request.clone())["error"].to_string().contains("up to 200000 moves"),
            "{call}"
        );
    }
    let (status, answer) = server.post("load", &" ".repeat((2 << 20) + 1));
    assert!(status == 413 && json_lines(&answer)[0]["error"].is_string(), "{answer}");
}
