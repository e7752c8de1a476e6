use arena2048_kernels::Backend;
use serde_json::{Value, json};

use crate::support::*;

fn every_way() -> impl Iterator<Item = String> {
    let ways =
        |backend| [1, 2, 7].map(|threads| format!("ARENA2048_BACKEND={backend} run --threads {threads}"));
    Backend::available().into_iter().flat_map(ways)
}

#[test]
fn the_reference_games_are_played_on_every_back_end_and_thread_count() {
    let games = json_lines(include_str!("../../fixtures/seeded-games.jsonl"));
    assert_eq!(games.len(), 60);
    for run in every_way() {
        let sandbox = Sandbox::new();
        for (number, game) in games.iter().enumerate() {
            let text = |key: &str| game[key].as_str().unwrap();
            let start = game["start"].as_str().map_or(String::new(), |start| format!("--start '{start}'"));
            let (agent, rules, size, seed, index) =
                (text("agent"), text("rules"), text("size"), text("seed"), &game["game"]);
            sandbox.ok(&format!(
                "{run} {agent} --rules {rules} --size {size} --seed {seed} --first-game {index} --games 3 {start} --keep-moves --out {number}"
            ));
            let played = &sandbox.lines(&format!("{number}/games.jsonl"))[0];
            for key in ["agent", "game", "score", "moves", "max_tile", "goal_tiles", "board", "actions"] {
                assert_eq!(played[key], game[key], "{run}: {game}");
            }
        }
    }
}

#[test]
fn the_totals_and_the_stored_bytes_are_the_same_every_way() {
    let sandbox = Sandbox::new();
    for (number, run) in every_way().enumerate() {
        let summary = sandbox.json(&format!("{run} random greedy priority cycle --out {number}"));
        let totals = summary["agents"]
            .as_array()
            .unwrap()
            .iter()
            .map(|agent| json!([agent["total_score"], agent["total_moves"]]));
        let expected = json!([[1082936, 117287], [3211824, 266684], [2516976, 222873], [2274428, 195918]]);
        assert_eq!(totals.collect::<Value>(), expected, "{run}");
        assert_eq!(summary, sandbox.json("summary 0"));
        assert!(sandbox.read(&format!("{number}/games.jsonl")) == sandbox.read("0/games.jsonl"), "{run}");
    }
}

#[test]
fn every_level_of_the_champion_keeps_its_games_at_a_gate() {
    let agents = "champion:level=1 champion:level=2 champion champion:level=4";
    let start = "16384 8192 4096 2048/128 256 512 1024/0 0 4 2/0 0 0 2";
    let summary = Sandbox::new().json(&format!("run {agents} --start '{start}' --games 2 --max-moves 110"));
    let totals = summary["agents"].as_array().unwrap().iter().map(|agent| agent["total_score"].clone());
    assert_eq!(totals.collect::<Value>(), json!([132_824, 132_912, 132_944, 132_920]));
}

/// A changed total means changed games, which a released agent must not have.
#[test]
fn searching_agents_keep_their_signatures_every_way_and_from_any_first_game() {
    let sandbox = Sandbox::new();
    let agents = "expectimax expectimax:depth=3 expectimax:eval=score montecarlo:rollouts=3 ntuple ntuple:depth=2 champion:level=2 --max-moves 400";
    for backend in Backend::available() {
        let run = format!("ARENA2048_BACKEND={backend} run {agents}");
        let summary = sandbox.json(&format!("{run} --games 4 --threads 1 --out all-{backend}"));
        let totals: Value =
            summary["agents"].as_array().unwrap().iter().map(|agent| agent["total_score"].clone()).collect();
        assert_eq!(totals, json!([24192, 24256, 18928, 24044, 23452, 23800, 24404]));
        sandbox.ok(&format!("{run} --games 2 --first-game 2 --threads 7 --out last-{backend}"));
        let all = sandbox.lines(&format!("all-{backend}/games.jsonl"));
        assert!(sandbox.lines(&format!("last-{backend}/games.jsonl")).iter().all(|game| all.contains(game)));
    }
}

#[test]
fn a_summary_has_the_figures_of_its_games() {
    let sandbox = Sandbox::new();
    let agent = &sandbox.json("run greedy --games 4 --size 5x5 --out run")["agents"][0];
    let games = sandbox.lines("run/games.jsonl");
    let mut scores: Vec<f64> = games.iter().map(|game| game["score"].as_f64().unwrap()).collect();
    scores.sort_by(f64::total_cmp);
    let mean = scores.iter().sum::<f64>() / 4.0;
    let radius = 3.182446 * (scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / 12.0).sqrt();
    assert_eq!(
        (agent["mean_score"].as_f64(), agent["median_score"].as_f64()),
        (Some(mean), Some((scores[1] + scores[2]) / 2.0))
    );
    assert!((agent["mean_score_ci95"][1].as_f64().unwrap() - mean - radius).abs() < 1e-6);
    assert_eq!(agent["wins"], games.iter().filter(|game| game["max_tile"].as_u64() >= Some(2048)).count());
    assert_eq!(
        agent["goal_tiles"],
        games.iter().map(|game| game["goal_tiles"].as_u64().unwrap()).sum::<u64>()
    );
}

#[test]
fn a_move_limit_ends_only_games_that_could_go_on() {
    for run in every_way() {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{run} random --games 3 --max-moves 126 --out run"));
        let ends: Value =
            sandbox.lines("run/games.jsonl").iter().map(|game| json!([game["moves"], game["end"]])).collect();
        assert_eq!(ends, json!([[126, "move_limit"], [126, "stuck"], [117, "stuck"]]), "{run}");
    }
}

#[test]
fn nothing_counted_never_prints_as_nan() {
    for format in ["table", "json", "csv", "markdown"] {
        let text = Sandbox::new().ok(&format!("run --games 1 --start '2 4/4 2' --format {format}"));
        assert!(text.contains("greedy") && !text.contains("NaN") && !text.contains("inf"), "{text}");
    }
}

#[test]
fn labels_stay_text_in_every_format() {
    let sandbox = Sandbox::new();
    let table = sandbox.ok("run '@a|<b>\u{1b}[2J,\"=greedy' --games 2 --out run");
    assert!(table.contains(r"@a|<b>\u{1b}[2J"), "{table}");
    assert!(sandbox.ok("summary run --format csv").contains("\n\"'@a|<b>\\u{1b}[2J,\"\"\",2,"));
    assert!(sandbox.ok("summary run --format markdown").contains(r"| \@a\|&lt;b&gt;\\u{1b}\[2J"));
    sandbox.ok("report run --out page.html --no-review");
    assert!(sandbox.read("page.html").contains("@a|&lt;b&gt;") && !sandbox.read("page.html").contains("<b>"));
}

#[test]
fn wrong_input_gets_one_line_and_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok("run random --games 2 --out taken");
    sandbox.write("file", "mine");
    let games = sandbox.read("taken/games.jsonl");
    for (arguments, complaint) in [
        ("gredy", "did you mean `greedy`?"),
        ("expectimax:dept=3", "did you mean `depth`?"),
        ("expectimax:depth=99", "from 1 to 12"),
        ("expectimax:depth=9,cutoff=0", "the limit is 8"),
        ("expectimax:depth=6,cutoff=0 --size 8x8 --max-moves 9", "the limit is 4 on 8x8"),
        ("'python3 bot.py'", "did you mean \"exec:python3 bot.py\""),
        ("mine.weights", "did you mean ntuple:weights=mine.weights"),
        ("expectimax:depth=2,depth=3", "twice"),
        ("expectimax:cutoff=2", "a probability"),
        ("expectimax:cutoff=NaN", "a probability"),
        ("cycle:order=uurd", "each once"),
        ("greedy greedy", "two agents have the label"),
        ("=greedy", "empty"),
        ("ntuple --size 5x5", "no network for 2048 on 5x5"),
        ("--games 0", "ask for 1 or more"),
        ("--games -5", "not a whole number"),
        ("--size 1x9", "2x2 to 8x8"),
        ("--size 6x6", "--max-moves"),
        ("--start '2 5/0 0'", "cell 2: 5 is not a tile"),
        ("--start '2 2/0 0' --size 3x3", "the start board is 2x2"),
        ("--first-game 18446744073709551615 --games 2", "lower --first-game"),
        ("--threads 0", "use 1 to 1024"),
        ("--seed x", "or `random`"),
        ("--resume", "--out DIR"),
        ("--out taken", "already holds a run"),
        ("--out .", "is not empty"),
        ("--out file/below", "cannot write"),
    ] {
        sandbox.refuses(&format!("run {arguments}"), complaint);
    }
    sandbox.refuses("ARENA2048_BACKEND=mmx run", "no back end `mmx`");
    assert_eq!((sandbox.read("taken/games.jsonl"), sandbox.read("file")), (games, "mine".into()));
}

#[test]
fn a_random_seed_is_recorded() {
    let sandbox = Sandbox::new();
    let drawn = sandbox.json("run greedy --games 5 --seed random");
    assert_ne!(drawn["seed"], "42");
    assert_eq!(sandbox.json(&format!("run greedy --games 5 --seed {}", drawn["seed"])), drawn);
}

#[test]
fn a_run_with_a_time_budget_says_so_and_keeps_its_moves() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox.ok("run expectimax:time=1 --games 1 --max-moves 20 --out run").contains("Not repeatable")
    );
    assert_eq!(sandbox.lines("run/games.jsonl")[0]["actions"].as_str().unwrap().len(), 20);
}
