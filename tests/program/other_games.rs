//! Training for other games than the usual one.

use crate::support::*;

#[test]
fn every_game_of_up_to_16_cells_learns_with_no_other_flag() {
    let sandbox = Sandbox::new();
    for (game, least) in [
        ("--size 2x2", 55.0),
        ("--size 3x2", 150.0),
        ("--size 3x3", 1500.0),
        ("--size 4x3", 3000.0),
        ("--size 2x8", 3000.0),
        ("--rules 6561", 700.0),
        ("--rules 6561 --size 3x4", 2000.0),
    ] {
        let out = game.replace([' ', '-'], "");
        let trained = sandbox.json(&format!("train {game} --moves 400000 --threads 1 --out {out}"));
        let agents = format!("ntuple:weights={out} champion:level=1,weights={out}");
        let summary = sandbox.json(&format!("run {agents} {game} --games 100"));
        let means = [&trained, &summary["agents"][0], &summary["agents"][1]]
            .map(|each| each["mean_score"].as_f64().unwrap());
        assert!(
            means.iter().all(|&mean| mean > least) && (means[0] / means[1] - 1.0).abs() < 0.25,
            "{game}: {means:?}"
        );
    }
    assert!(sandbox.read("size3x3.csv").contains("reach_64,reach_128,reach_256,reach_512,reach_1024\n"));
}

#[test]
fn weights_keep_their_game() {
    let sandbox = Sandbox::new();
    let train = "train --size 2x4 --rare-chance 1/2 --net 0145,0123 --anneal 0 --threads 1";
    sandbox.ok(&format!("{train} --episodes 6400 --out whole"));
    sandbox.ok(&format!("{train} --episodes 3200 --out a"));
    sandbox.refuses("train --resume --size 4x2 --episodes 6400 --out a", "`size` is `4x2` against `2x4`");
    sandbox.ok("train --resume --episodes 6400 --threads 1 --out a");
    assert!(std::fs::read(sandbox.path("a")).unwrap() == std::fs::read(sandbox.path("whole")).unwrap());

    for agent in ["ntuple", "champion"] {
        sandbox.refuses(&format!("run {agent}:weights=a"), "are for 2048 on 2x4, not 2048 on 4x4");
        sandbox.refuses(&format!("run {agent}:weights=a --rules 6561 --size 2x4"), "not 6561 on 2x4");
        let run = format!("run {agent}:weights=a --size 2x4 --games 2");
        assert!(sandbox.run(&run).stderr.contains("trained on a rare chance of 1/2"));
        assert_eq!(sandbox.run(&format!("{run} --rare-chance 0.5")).stderr, "");
    }
    let further = sandbox.json("train --from a --rare-chance 0 --episodes 100 --out b");
    assert_eq!(
        (&further["settings"]["size"], &further["settings"]["rare_chance"]),
        (&"2x4".into(), &"0/1".into())
    );
    sandbox.refuses("train --from a --size 3x3 --out c", "are for 2048 on 2x4, not 2048 on 3x3");
}

#[test]
fn the_chance_of_a_four_is_that_of_the_training_games() {
    let sandbox = Sandbox::new();
    let trained =
        sandbox.json("train --size 2x2 --rare-chance 1 --moves 200000 --threads 1")["mean_score"].as_f64();
    let perfect = sandbox.json("solve --size 2x2 --rare-chance 1")["expected_score"].as_f64();
    // At the usual chance, perfect play makes half as much.
    assert!((0.75..1.01).contains(&(trained.unwrap() / perfect.unwrap())), "{trained:?} against {perfect:?}");
}

#[test]
fn patterns_that_repeat_weights_do_not_diverge() {
    let sandbox = Sandbox::new();
    let nets = ["--size 3x3 --net 345", "--size 3x3 --net 0,4", "--size 3x4 --net 0123,4567", "--net 05af"];
    for (out, net) in nets.iter().enumerate() {
        let trained = sandbox.json(&format!("train {net} --moves 300000 --threads 1 --out {out}"));
        assert_eq!(trained["settings"]["rate"], 0.1, "{net}");
    }
}

#[test]
fn start_boards_set_the_size() {
    let sandbox = Sandbox::new();
    sandbox.write("starts.txt", "256 64 8/4 2 0/0 0 0\n");
    let trained = sandbox.json("train --starts starts.txt --net 012,345 --episodes 300 --threads 1 --out a");
    assert_eq!(trained["settings"]["size"], "3x3");
    sandbox.refuses("train --starts starts.txt --size 3x4 --out b", "are 3x3, and the game is 2048 on 3x4");
}

#[test]
fn what_no_network_can_learn_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("train --size 5x5", "up to 16 cells, and 5x5 has 25");
    sandbox.refuses("train --size 3x3 --net 4x6", "the pattern 456789 is not on 3x3, whose cells are 0 to 8");
    sandbox.refuses("train --rules 6561 --recipe curriculum", "is not for 6561 on 3x3");
    sandbox.refuses("train --size 3x4 --style block", "is not for 2048 on 3x4");
    sandbox.refuses("run ntuple --size 2x5", "no network for 2048 on 2x5 is built in");
}

#[test]
fn weights_and_a_checkpoint_of_format_3_go_on() {
    let sandbox = Sandbox::with_fixtures("format-3");
    let summary =
        sandbox.json("run ntuple:weights=2x3.weights --rules 6561 --size 2x3 --rare-chance 1/5 --games 100");
    assert_eq!(summary["agents"][0]["total_score"], 22_527);
    let resumed = sandbox.json("train --resume --episodes 3000 --out 2x3.weights");
    assert_eq!((&resumed["settings"]["rules"], &resumed["episodes"]), (&"6561".into(), &3000.into()));
}

#[test]
fn positions_as_json_have_a_row_for_each_move() {
    let sandbox = Sandbox::new();
    let games = "champion:level=1 --size 3x3 --games 3";
    let total = &sandbox.json(&format!("run {games} --out run"))["agents"][0];
    let text = sandbox.ok(&format!("positions {games} --format json --values"));
    assert_eq!(sandbox.ok("positions stored:run --format json --values"), text);
    let rows = json_lines(&text);
    assert_eq!(total["total_moves"], rows.len());
    assert_eq!(total["total_score"], rows.iter().map(|row| row["reward"].as_u64().unwrap()).sum::<u64>());
    let has_best_value = |row: &&serde_json::Value| {
        let values = row["values"].as_object().unwrap().values().filter_map(|value| value.as_f64());
        row["values"][row["action"].as_str().unwrap()] == values.fold(0.0, f64::max)
    };
    assert!(rows.iter().filter(has_best_value).count() * 100 >= rows.len() * 97);

    let last = &json_lines(&sandbox.ok("positions stored:run --before-end 0 --format json"))[0];
    let stored = &sandbox.lines("run/games.jsonl")[0];
    assert_eq!(
        (&last["board"], &last["turn"], last["action"].is_null()),
        (&stored["board"], &stored["moves"], true)
    );
    sandbox.refuses("positions cycle --games 1 --format json --values", "`cycle` gives no values");
    sandbox.refuses("positions expectimax --every 1 --values", "add --format json");
}
