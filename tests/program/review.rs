//! `review` and `replay --review`.

use serde_json::{Value, json};

use crate::support::*;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn rows(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[track_caller]
fn assert_adds_up(review: &Value) {
    let [expected, lost, luck, score] =
        ["expected_score", "lost_to_mistakes", "luck", "mean_score"].map(|key| number(&review[key]));
    assert!((expected - lost + luck - score).abs() < 1e-3, "{review}");
    for feature in ["tile_sum", "empty_cells", "corner", "move"] {
        let total =
            |key: &str| rows(&review["by"][feature]).iter().map(|group| number(&group[key])).sum::<f64>();
        assert!(
            (total("lost") - lost).abs() < 1e-3 && total("moves") == number(&review["moves"]),
            "{feature}"
        );
    }
    assert_eq!(
        review["grades"].as_object().unwrap().values().map(number).sum::<f64>(),
        number(&review["moves"])
    );
}

#[test]
fn a_review_lists_the_costliest_moves_first() {
    let sandbox = Sandbox::new();
    sandbox.ok("run random expectimax --games 1 --max-moves 150 --out run");
    assert_eq!(sandbox.json("replay run --player expectimax --review expectimax")["mistakes"], json!([]));
    let all = sandbox.json("replay run --player random --top 1000 --threads 1 --review")["mistakes"].take();
    let all = rows(&all);
    assert!(all.len() > 3 && all.is_sorted_by(|a, b| a["loss"].as_f64() >= b["loss"].as_f64()));
    assert_eq!(
        sandbox.json("replay --review run --player random --threads 5 --top 3")["mistakes"],
        json!(all[..3])
    );
    let before = all[0]["move"].as_u64().unwrap() - 1;
    assert_eq!(sandbox.json(&format!("replay run --player random --at {before}"))["board"], all[0]["board"]);
    sandbox.refuses("replay run --player random --review priority", "cannot review");
}

#[test]
fn a_review_says_of_every_move_what_a_hint_says() {
    for start in ["--size 2x3", "--size 3x4", "--start '8192 4096 2048 4/1024 256 128 8/64 8 4 0/0 0 0 2'"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("run expectimax {start} --games 1 --max-moves 150 --out run"));
        let moves = sandbox.json("replay run --review --moves 1..")["last"].take();
        let boards: Vec<_> = rows(&moves).iter().map(|shown| shown["board"].to_string()).collect();
        let hints = sandbox.ok(&format!("analyze {} --format json", boards.join(" ")));
        assert_eq!(hints.lines().count(), boards.len());
        for (shown, hint) in rows(&moves).iter().zip(hints.lines().map(|line| line.parse::<Value>().unwrap()))
        {
            let value = |direction: &Value| number(&hint["moves"][direction.as_str().unwrap()]["value"]);
            let loss = value(&hint["best"]) - value(&shown["played"]);
            assert!(
                shown["best"] == hint["best"] && (number(&shown["loss"]) - loss).abs() < 1e-6,
                "{shown} {hint}"
            );
        }
    }
}

#[test]
fn no_verdict_depends_on_the_cache() {
    let sandbox = Sandbox::new();
    let board = "'32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2'";
    sandbox.ok(&format!("run expectimax --start {board} --games 1 --max-moves 40 --out run"));
    let before = sandbox.json("replay run --review --moves 1..");
    assert_ne!(sandbox.json("replay run --review endgame")["stretches"], Value::Null);
    assert_eq!(sandbox.json("replay run --review --moves 1.."), before);
}

#[test]
fn a_certain_death_past_65536_is_the_costliest_move() {
    let sandbox = Sandbox::new();
    // Only the move to the right leaves no room.
    let start = "65536 4 2 4/4 2 4 2/8 4 2 4/16 8 16 0";
    sandbox.write("game.json", json!({"format": 2, "rules": "2048", "size": "4x4", "seed": "1", "game": 0, "start": start, "actions": "r"}).to_string());
    let review = sandbox.json("review game.json");
    let worst = &review["mistakes"][0];
    assert_eq!(
        (&worst["grade"], &worst["unit"], &worst["chance"]),
        (&json!("blunder"), &json!("points"), &json!(0.0))
    );
    assert!(worst["loss"] == worst["best_value"] && number(&worst["loss"]) > 10_000.0, "{worst}");
}

#[test]
fn the_figures_are_exact_where_perfect_play_judges() {
    let sandbox = Sandbox::new();
    let run = sandbox.json("run greedy optimal --size 2x3 --games 200 --regret --out run");
    let review = sandbox.json("review run --player greedy");
    assert_adds_up(&review);
    assert_eq!((&review["judges"], &review["games"]), (&json!(["optimal"]), &json!(200)));
    let greedy = &run["agents"][0];
    assert_eq!((&review["mean_score"], &review["moves"]), (&greedy["mean_score"], &greedy["total_moves"]));
    assert!(
        (number(&review["lost_to_mistakes"]) - number(&greedy["regret"]["mean_regret"])).abs() < 1e-3,
        "{greedy}"
    );

    let perfect = sandbox.json("review run --player optimal");
    assert!((number(&perfect["expected_score"]) - number(&review["expected_score"])).abs() < 1e-6);
    assert_eq!((&perfect["accuracy"], &perfect["lost_to_mistakes"]), (&json!(100.0), &json!(0.0)));
    assert_eq!(perfect["grades"]["best"], perfect["moves"]);
}

#[test]
fn many_games_give_the_same_review_on_any_threads_and_a_start_set() {
    let sandbox = Sandbox::new();
    sandbox.ok("run greedy random --games 20 --first-game 5 --out run");
    let review = sandbox.json("review run --player greedy --games 12 --threads 1 --top 20 --worst worst.txt");
    assert_adds_up(&review);
    assert_eq!(review, sandbox.json("review run --player greedy --games 12 --threads 4 --top 20"));
    assert_eq!((&review["games"], &review["judges"]), (&json!(12), &json!(["champion:level=2"])));

    let worst = &review["mistakes"][0];
    let game = sandbox.json(&format!("replay run --player greedy --game {} --review", worst["game"]));
    assert_eq!(game["mistakes"][0]["board"], worst["board"]);
    let listed: Vec<_> =
        rows(&review["mistakes"]).iter().map(|mistake| mistake["board"].as_str().unwrap()).collect();
    assert_eq!(sandbox.read("worst.txt").lines().collect::<Vec<_>>(), listed);
    sandbox.ok("run greedy --starts worst.txt --games 20");

    sandbox.refuses("review run", "has several agents");
    sandbox.refuses("review run --player greedy --games 0", "at least 1");
    sandbox.refuses("review run --player greedy --worst run/manifest.json", "is no list of boards");
    sandbox.ok("report run --out run.html");
    assert!(sandbox.read("run.html").contains("as judged by the champion"));
}

#[test]
fn a_game_that_is_cut_short_is_not_blamed_for_the_points_that_were_still_to_come() {
    let sandbox = Sandbox::new();
    sandbox.ok("run champion:level=2 --games 3 --max-moves 300 --out run");
    let review = sandbox.json("review run");
    assert_adds_up(&review);
    assert!(
        (number(&review["expected_score"]) / number(&review["mean_score"]) - 1.0).abs() < 0.2,
        "{review}"
    );
    assert!(review["mistakes"] == json!([]) && number(&review["accuracy"]) > 99.0, "{review}");
}

#[test]
fn an_unreadable_file_is_reported_and_the_rest_are_judged() {
    let sandbox = Sandbox::new();
    let game = |actions| json!({"format": 1, "rules": "2048", "size": "4x4", "seed": "42", "game": 0, "actions": actions});
    std::fs::create_dir(sandbox.path("games")).unwrap();
    sandbox.write("games/a.json", game("ldr").to_string());
    sandbox.write("games/b.txt", "hello");
    sandbox.write("games/c.json", game("ldx").to_string());
    sandbox.write("games/.hidden", "hello");
    let output = sandbox.run("review games missing.vrs --format json");
    let review: Value = output.stdout.parse().unwrap();
    assert_eq!((output.status, &review["games"], &review["moves"]), (Some(2), &json!(2), &json!(5)));
    assert_eq!(rows(&review["unreadable"]).len(), 3);
    assert!(
        ["b.txt", "c.json", "missing.vrs"].iter().all(|name| output.stderr.contains(name)),
        "{}",
        output.stderr
    );
    sandbox.fails("review games/b.txt", 2, "no game to review");
}

#[test]
#[ignore = "needs ARENA2048_TEST_DATA"]
fn outside_data_of_an_expert_reads_as_an_experts_game() {
    let sandbox = Sandbox::new();
    let folder = std::env::var("ARENA2048_TEST_DATA").unwrap() + "/replays";
    let review = sandbox.json(&format!("review {folder}/4x4.vrs"));
    assert_adds_up(&review);
    assert!((75.0..95.0).contains(&number(&review["accuracy"])) && number(&review["lost_to_mistakes"]) < 1e6);
    // A shallow search faults the first two of these moves, and a small table the third. A deep search finds them best.
    let listed: Vec<_> = rows(&review["mistakes"]).iter().map(|mistake| &mistake["move"]).collect();
    assert!(
        listed.len() == 10 && [19_912, 13_050, 5591].iter().all(|number| !listed.contains(&&json!(number))),
        "{listed:?}"
    );
}
