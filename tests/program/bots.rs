use serde_json::Value;

use crate::support::*;

pub fn bot(behaviour: &str) -> String {
    format!("\"bot=exec:sh '{ROOT}/tests/program/bots/misbehave.sh' {behaviour}\"")
}

fn assert_plays_as_priority(agent: &str, games: u32) {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run {agent} --games {games} --out outside"));
    sandbox.ok(&format!("run bot=priority --games {games} --keep-moves --out inside"));
    assert_eq!(sandbox.read("outside/games.jsonl"), sandbox.read("inside/games.jsonl"));
}

fn assert_all_gone(sandbox: &Sandbox) {
    for process in sandbox.read("pids").split_whitespace() {
        let is_zombie = || {
            std::fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| stat.contains(") Z "))
        };
        wait_until(|| !signal("0", process) || is_zombie());
    }
}

#[test]
fn a_bot_that_plays_as_priority_gets_its_games_with_any_line_end() {
    for (behaviour, games) in [("well", 20), ("crlf", 5), ("letters", 5)] {
        assert_plays_as_priority(&bot(behaviour), games);
    }
}

#[test]
#[ignore = "needs python3 and node"]
fn the_example_bots_play_as_priority() {
    for command in
        [format!("python3 '{ROOT}/examples/bots/bot.py'"), format!("node '{ROOT}/examples/bots/bot.js'")]
    {
        assert_plays_as_priority(&format!("\"bot=exec:{command}\""), 30);
        Sandbox::new().ok(&format!("check-bot \"{command}\""));
    }
}

#[test]
fn a_bot_reads_the_documented_line() {
    let sandbox = Sandbox::new();
    sandbox.ok("run \"exec:sh -c 'head -n 1 > line; echo left'\" --games 1 --max-moves 1");
    let seed = arena2048_core::Key::new(42, arena2048_core::Purpose::Agent).stream(0).word();
    let board = "[[0,0,0,0],[0,0,0,2],[0,0,0,0],[0,0,0,4]]";
    let line = format!(
        r#"{{"game":0,"turn":0,"board":{board},"score":0,"legal":["up","down","left"],"bot_seed":{seed}}}"#
    );
    assert_eq!(sandbox.read("line"), line + "\n");
}

#[test]
fn a_failed_game_is_recorded_and_the_next_is_unharmed() {
    let sandbox = Sandbox::new();
    sandbox.ok("run bot=priority --games 3 --keep-moves --out whole");
    sandbox.ok("run bot=priority --games 3 --keep-moves --max-moves 30 --out cut");
    for (behaviour, end, complaint) in [
        ("unreadable", "illegal_move", r"`sideways\u{1b}[2J` is not a move"),
        ("twice", "illegal_move", "more than one line"),
        ("endless", "illegal_move", "without a line end"),
        ("crash", "crash", "out of ideas"),
        ("silent", "timeout", "it is too slow, or stuck"),
        ("late", "timeout", "no answer within 1500 ms"),
        #[cfg(target_os = "linux")]
        ("hog", "memory", "over --bot-memory 500"),
        #[cfg(target_os = "linux")]
        ("forks", "memory", "over 1024 processes and threads"),
    ] {
        let limit =
            if end == "memory" { "--bot-memory 500 --move-timeout 60000" } else { "--move-timeout 1500" };
        let run = format!("run {} --games 3 --threads 1 {limit} --out {behaviour}", bot(behaviour));
        assert!(sandbox.fails(&run, 1, complaint).stdout.contains(&format!("Failed games of bot: 1 {end}")));
        let mut expected = sandbox.lines("whole/games.jsonl");
        expected[1] = sandbox.lines("cut/games.jsonl").remove(1);
        expected[1]["end"] = Value::from(end);
        assert_eq!(sandbox.lines(&format!("{behaviour}/games.jsonl")), expected, "{behaviour}");
        sandbox.ok(&format!("verify {behaviour}"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_bot_with_many_processes_gets_the_lowest_priority() {
    // It answers only once it has.
    Sandbox::new().ok(&format!("run {} --games 2 --move-timeout 60000", bot("crowd")));
}

#[cfg(target_os = "linux")]
#[test]
fn a_bot_without_a_limit_is_stopped_before_the_memory_is_gone() {
    // To the program, this is a machine with 200 MB. The bot lifts the limit for itself.
    let run = format!("run {} --games 3 --threads 1 --move-timeout 60000", bot("hog"));
    let sandbox = Sandbox::new();
    let ran = finish(sandbox.spawn_after("ulimit -S -d 200000", &run));
    assert!(ran.stdout.contains("1 memory") && ran.stderr.contains("the machine has little more"), "{ran:?}");
}

#[test]
fn a_flood_on_stderr_costs_no_game_and_is_capped() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run {} --games 2 --move-timeout 100000 --out run", bot("flood")));
    let mut files = std::fs::read_dir(sandbox.path("run")).unwrap().flatten();
    let log = files.find(|file| file.file_name().to_string_lossy().starts_with("stderr-bot-")).unwrap();
    assert_eq!(log.metadata().unwrap().len() >> 20, 16);
}

#[test]
fn a_bot_that_cannot_start_is_refused_before_any_game() {
    let sandbox = Sandbox::new();
    for (command, complaint) in
        [("./absent", "cannot start"), ("sh absent.sh", "no file"), ("", "no command"), ("sh 'x", "quote")]
    {
        sandbox.refuses(&format!("run random \"exec:{command}\" --out run"), complaint);
        assert!(!sandbox.path("run").exists());
    }
}

#[test]
fn a_bot_that_always_fails_stops_the_run_with_its_last_words() {
    let ran = Sandbox::new().fails(
        "run \"exec:sh -c 'echo no module named torch >&2; exit 1'\" --out run",
        1,
        "25 games in a row",
    );
    assert!(ran.stderr.trim_end().ends_with("no module named torch"), "{ran:?}");
}

#[test]
fn no_child_of_a_bot_outlives_the_run() {
    for (name, status) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let sandbox = Sandbox::new();
        let child = sandbox.spawn(&format!("run {} --games 2 --move-timeout 500000", bot("children")));
        wait_until(|| sandbox.path("pids").exists());
        signal(name, child.id());
        assert_eq!(finish(child).status, status);
        assert_all_gone(&sandbox);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_that_left_the_process_group_is_found_too() {
    let sandbox = Sandbox::new();
    sandbox.fails(&format!("run {} --games 2", bot("daemon")), 1, "crash");
    assert_all_gone(&sandbox);
}

#[test]
fn check_bot_warns_of_moves_that_do_not_repeat() {
    let warning = |name| {
        let result = Sandbox::new().json(&format!("check-bot {}", bot(name).replace("bot=", "")));
        assert_eq!(result["passed"], true);
        result["checks"].as_array().unwrap().last().unwrap()["warning"].as_str().map(String::from)
    };
    assert_eq!(warning("well"), None);
    assert!(warning("fickle").unwrap().contains("will not repeat"));
}

#[test]
fn check_bot_explains_what_is_wrong() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&format!("check-bot {}", bot("well").replace("bot=", "")))["passed"], true);
    let ran = sandbox.fails(&format!("check-bot {}", bot("illegal").replace("bot=", "")), 1, "FAILED");
    assert!(
        ran.stdout.contains("FAILED  only up is legal") && ran.stdout.contains("ok      only down is legal"),
        "{ran:?}"
    );
    assert!(ran.stdout.contains("where the legal moves are up"), "{ran:?}");
}
