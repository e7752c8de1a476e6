//! `replay --review`, and who judges it.

use serde_json::{Value, json};

use crate::support::*;

/// What a mistake cost in an agent's opinion.
fn loss_by(sandbox: &Sandbox, agent: &str, mistake: &Value) -> f64 {
    let hint = sandbox.json(&format!("analyze {} --agent {agent}", mistake["board"]));
    let value = |direction: &Value| hint["moves"][direction.as_str().unwrap()]["value"].as_f64().unwrap();
    value(&hint["best"]) - value(&mistake["played"])
}

#[test]
fn a_review_lists_the_costliest_moves_first() {
    let sandbox = Sandbox::new();
    sandbox.ok("run random expectimax --games 1 --max-moves 150 --out run");
    assert_eq!(sandbox.json("replay run --player expectimax --review expectimax")["mistakes"], json!([]));
    let all = sandbox.json("replay run --player random --top 1000 --threads 1 --review")["mistakes"].take();
    let all = all.as_array().unwrap();
    assert!(all.len() > 30 && all.is_sorted_by(|a, b| a["loss"].as_f64() >= b["loss"].as_f64()));
    assert_eq!(sandbox.json("replay --review run --player random --threads 5")["mistakes"], json!(all[..10]));
    let before = all[0]["move"].as_u64().unwrap() - 1;
    assert_eq!(sandbox.json(&format!("replay run --player random --at {before}"))["board"], all[0]["board"]);
    sandbox.refuses("replay run --player random --review priority", "cannot review");
}

#[test]
fn a_listed_mistake_has_the_smaller_loss_of_two_judges() {
    for (size, quick, deeper) in
        [("4x4", "champion:level=2", "champion:level=4"), ("2x6", "champion:level=3", "champion:level=4")]
    {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("run greedy --size {size} --games 1 --out run"));
        let review = sandbox.json("replay run --review --top 2");
        let judges = review["judges"].as_array().unwrap().iter().filter(|&judge| judge != "champion:level=1");
        assert!(judges.eq([quick, deeper]), "{review}");
        assert_eq!(review["mistakes"].as_array().unwrap().len(), 2);
        for mistake in review["mistakes"].as_array().unwrap() {
            let smaller = loss_by(&sandbox, quick, mistake).min(loss_by(&sandbox, deeper, mistake));
            assert_eq!((&mistake["loss"], &mistake["judge"]), (&json!(smaller), &json!(deeper)));
        }
    }
}

#[test]
fn the_fastest_level_alone_judges_good_moves_while_the_largest_tile_is_in_a_corner() {
    let sandbox = Sandbox::new();
    let tidy = "'4096 2048 1024 512/32 64 128 256/4 0 0 0/0 0 0 2'";
    sandbox.ok(&format!("run champion:level=1 --start {tidy} --games 1 --max-moves 20 --out tidy"));
    assert_eq!(sandbox.json("replay tidy --review")["judges"], json!(["champion:level=1"]));
    let untidy = "'16 8 512 2/4 1024 256 16384/0 0 2048 256/0 2 8192 4'";
    sandbox.ok(&format!("run champion:level=1 --start {untidy} --games 1 --max-moves 1 --out untidy"));
    assert_eq!(sandbox.json("replay untidy --review")["mistakes"][0]["judge"], "champion:level=4");
}

#[test]
fn the_deeper_judges_own_moves_are_no_mistakes() {
    let sandbox = Sandbox::new();
    let start = "'16384 8192 4096 2048/128 256 512 1024/32 16 4 0/4 2 0 2'";
    sandbox
        .ok(&format!("run champion:level=4 --start {start} --games 1 --max-moves 60 --keep-moves --out run"));
    assert_ne!(sandbox.json("replay run --review champion:level=2")["mistakes"], json!([]));
    let review = sandbox.json("replay run --review");
    assert_eq!(review["mistakes"], json!([]));
    assert_eq!(review["accuracy"]["best_moves"], review["accuracy"]["moves"]);
}

#[test]
fn perfect_play_judges_a_small_board() {
    let sandbox = Sandbox::new();
    sandbox.ok("run greedy --size 2x3 --games 1 --out run");
    let review = sandbox.json("replay run --review");
    assert_eq!(review["judges"], json!(["optimal"]));
    assert_eq!(review, sandbox.json("replay run --review optimal"));
}

#[test]
fn an_endgame_table_judges_in_points_once_it_is_built() {
    let sandbox = Sandbox::new();
    let board = "'32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2'";
    sandbox.ok(&format!("run expectimax --start {board} --games 1 --max-moves 40 --out run"));
    let is_table = |judge: &Value| judge.as_str().unwrap().starts_with("endgame:");
    assert!(!sandbox.json("replay run --review")["judges"].as_array().unwrap().iter().any(is_table));

    let in_chances = sandbox.json("replay run --review endgame --top 100")["mistakes"].take();
    let review = sandbox.json("replay run --review --top 100");
    assert_eq!(review["unit"], "points");
    let share = |mistake: &Value| mistake["loss"].as_f64().unwrap() / mistake["best_value"].as_f64().unwrap();
    let by_table: Vec<_> =
        review["mistakes"].as_array().unwrap().iter().filter(|it| is_table(&it["judge"])).collect();
    assert!(!by_table.is_empty(), "{review}");
    for mistake in by_table {
        let same =
            in_chances.as_array().unwrap().iter().find(|other| other["move"] == mistake["move"]).unwrap();
        assert!((share(mistake) - share(same)).abs() < 1e-9 && share(mistake) < 1.0, "{mistake} {same}");
    }
}

#[test]
#[ignore = "needs ARENA2048_TEST_DATA"]
fn outside_data_of_strong_players_gets_no_false_blunders() {
    let sandbox = Sandbox::new();
    let folder = std::env::var("ARENA2048_TEST_DATA").unwrap() + "/replays";
    let review = sandbox.json(&format!("replay {folder}/4x4.vrs --review"));
    let listed: Vec<_> =
        review["mistakes"].as_array().unwrap().iter().map(|mistake| &mistake["move"]).collect();
    // A shallow search faults these two moves, and one of depth 5 finds them best.
    assert!(
        listed.len() == 10 && listed.iter().all(|&number| number != 19_912 && number != 13_050),
        "{listed:?}"
    );
}
