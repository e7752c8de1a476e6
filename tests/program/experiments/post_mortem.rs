use serde_json::{Value, json};

use crate::support::*;

fn sum_of(board: &str) -> u64 {
    board.split([' ', '/']).map(|tile| tile.parse::<u64>().unwrap()).sum()
}

#[test]
fn positions_are_the_boards_of_the_replay() {
    let sandbox = Sandbox::new();
    sandbox.ok("run greedy --games 3 --out plain");
    sandbox.ok("run greedy --games 3 --keep-moves --out kept");
    let boards_of = |game| {
        let replay = sandbox.json(&format!("replay plain --game {game} --last 100000"));
        let boards = replay["last"].as_array().unwrap().iter().chain([&replay]);
        boards.map(|frame| format!("{}\n", frame["board"].as_str().unwrap())).collect::<Vec<_>>()
    };
    let games = [0, 1, 2].map(boards_of);
    let pick = |of_game: fn(&Vec<String>) -> Vec<&String>| {
        games.iter().flat_map(of_game).cloned().collect::<String>()
    };
    for (flag, expected) in [
        (
            "--sum 400",
            pick(|boards| boards.iter().filter(|board| sum_of(board.trim()) >= 400).take(1).collect()),
        ),
        ("--every 50", pick(|boards| boards.iter().step_by(50).collect())),
        ("--before-end 0", pick(|boards| boards.iter().rev().take(1).collect())),
        ("--before-end 200", pick(|boards| boards.iter().rev().skip(200).take(1).collect())),
    ] {
        assert!(!expected.is_empty());
        for source in ["greedy --games 3", "stored:plain", "stored:kept:greedy"] {
            assert_eq!(sandbox.ok(&format!("positions {source} {flag}")), expected, "{source} {flag}");
        }
    }
    sandbox.refuses("positions greedy --every 0", "1 or more");
}

#[test]
fn survival_and_reach_count_the_stored_games() {
    let sandbox = Sandbox::new();
    sandbox.ok("run greedy --games 200 --max-moves 300 --out run");
    let games = sandbox.lines("run/games.jsonl");
    let count = |counts: &dyn Fn(&Value) -> bool| games.iter().filter(|game| counts(game)).count();
    let agent = &sandbox.json("summary run --survival")["agents"][0];
    let stretches = agent["survival"].as_array().unwrap();
    assert!(stretches.len() > 10 && stretches[0]["arrived"] == 200);
    for stretch in stretches {
        let [from, to] = ["from", "to"].map(|key| stretch[key].as_u64().unwrap());
        let sum = |game: &Value| sum_of(game["board"].as_str().unwrap());
        assert_eq!(stretch["arrived"], count(&|game| sum(game) >= from));
        assert_eq!(stretch["died"], count(&|game| game["end"] == "stuck" && (from..to).contains(&sum(game))));
    }
    assert_eq!(agent["cut_short"], count(&|game| game["end"] == "move_limit"));

    let wins = &sandbox.json("run greedy --games 200 --max-moves 300 --goal 256")["agents"][0];
    let reached = count(&|game| game["max_tile"].as_u64() >= Some(256));
    assert_eq!(wins["wins"], reached);
    assert_eq!(
        agent["reach"]["256"],
        json!({ "rate": reached as f64 / 200.0, "ci95": wins["win_rate_ci95"] })
    );
    assert!(sandbox.ok("summary run --format csv").contains(",reach_256,reach_256_ci95_low,"));
}

#[test]
fn the_worst_games_last_moves_are_shown_and_reviewed() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("run random --games 20 --out run");
    let lowest =
        sandbox.lines("run/games.jsonl").into_iter().min_by_key(|game| game["score"].as_u64()).unwrap();
    assert_eq!(sandbox.json("replay run --game best")["score"], summary["agents"][0]["max_score"]);
    let worst = sandbox.json("replay run --game worst --last 5 --review");
    let moves = lowest["moves"].as_u64().unwrap();
    assert_eq!((&worst["game"], &worst["last"][0]["move"]), (&lowest["game"], &json!(moves - 4)));
    assert_eq!((&worst["accuracy"]["moves"], &worst["unit"]), (&json!(5), &json!("points")));
    assert_eq!(sandbox.json(&format!("replay run --game worst --moves {}.. --review", moves - 4)), worst);

    let all = sandbox.json("replay run --review --top 1000")["mistakes"].take();
    let within = all
        .as_array()
        .unwrap()
        .iter()
        .filter(|mistake| (10..=20).contains(&mistake["move"].as_u64().unwrap()));
    assert_eq!(
        sandbox.json("replay run --review --top 1000 --moves 10..20")["mistakes"],
        within.cloned().collect::<Value>()
    );
    sandbox.refuses("replay run --moves 5000..", "lower --moves");
}

#[test]
fn values_have_their_unit() {
    let sandbox = Sandbox::new();
    for (board, agent, unit) in [
        ("2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0", "ntuple", "points"),
        ("32768 16384 8192 4096/8 4 2 0/0 0 0 0/0 0 0 0", "ntuple:depth=2", "points"),
        ("65536 16384 8192 4096/8 4 2 0/0 0 0 0/0 0 0 0", "ntuple", "none"),
        ("16384 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0", "ntuple:downgrade=16384", "none"),
        ("2 2/0 0", "expectimax", "none"),
        ("2 2/0 0", "expectimax:eval=score", "points"),
        ("2 2/0 0", "optimal:goal=32", "probability"),
    ] {
        assert_eq!(
            sandbox.json(&format!("analyze '{board}' --agent {agent}"))["unit"],
            unit,
            "{board} {agent}"
        );
    }
    sandbox.ok("run random --size 2x3 --games 1 --out run");
    let review = sandbox.ok("replay run --review optimal:goal=32");
    assert!(review.contains("probabilities") && !review.contains("points"), "{review}");
}
