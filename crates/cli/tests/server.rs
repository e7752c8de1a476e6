use crate::support::*;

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
    for (agent, expected) in [
        ("exec:touch started", "does not offer"),
        ("ntuple:weights=file", "does not offer"),
        ("greedy", r#""moves":1"#),
    ] {
        let (_, answer) = server.post("move", &format!(r#"{{"id":0,"agent":"{agent}"}}"#));
        assert!(answer.contains(expected), "{answer}");
    }
    assert!(!sandbox.path("started").exists());
}

#[test]
fn the_page_and_the_terminal_save_the_same_bytes() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    server.post("first", "");
    for direction in ["left", "down", "right"] {
        server.post("move", &format!(r#"{{"id":0,"move":"{direction}"}}"#));
    }
    sandbox.feed("play --save game", "left\ndown\nright\n");
    assert!(sandbox.read("game").contains("ldr"));
    assert_eq!(server.post("save", r#"{"id":0}"#).1, sandbox.read("game"));
}

#[test]
fn the_pages_errors_name_no_flag() {
    let sandbox = Sandbox::new();
    let body = r#"{"rules":"2048","start":"3 3/0 0","seed":"1","game":"0"}"#;
    let (status, answer) = Server::start(&sandbox).post("new", body);
    assert!(status == 400 && answer.contains("the rules “6561”") && !answer.contains("--"), "{answer}");
}
