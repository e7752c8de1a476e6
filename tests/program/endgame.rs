use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const FORMATION: &str = "XXX./XXX./XX../....";
const BOARD: &str = "'32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2'";
const AGENT: &str = "endgame:formation=XXX./XXX./XX../....,goal=128";

fn cached_files(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path("cache")).into_iter().flatten();
    entries.map(|entry| format!("cache/{}", entry.unwrap().file_name().display())).collect()
}

fn tables_in(sandbox: &Sandbox, run: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.read(&format!("{run}/manifest.json"))).unwrap()["agents"][0]["tables"].take()
}

#[test]
fn a_run_succeeds_as_often_as_the_table_says_and_records_it() {
    let sandbox = Sandbox::new();
    let solve = format!("solve --formation {FORMATION} --goal 128 --start {BOARD}");
    let solved = sandbox.json(&solve);
    let chance = solved["moves"]["up"].as_f64().unwrap();
    assert!((chance - 0.811834346).abs() < 1e-6 && solved["moves"]["right"] == 0.0, "{solved}");
    assert_eq!(cached_files(&sandbox), [""; 0]);

    let ran = sandbox
        .run(&format!("run {AGENT} --start {BOARD} --stop-at 128 --games 3000 --out run --format json"));
    assert!(
        ran.stderr
            .contains("building the table for XXX./XXX./XX../.... with the goal 128, once: it takes about")
    );
    let told = ran.stderr.rsplit_once(" MiB").unwrap().0.rsplit(' ').next().unwrap().parse::<f64>().unwrap();
    let size = sandbox.json("cache")["bytes"].as_f64().unwrap() / f64::from(1 << 20);
    assert!((told / size - 1.0).abs() < 0.13, "{size} MiB: {ran:?}");
    let summary: Value = serde_json::from_str(&ran.stdout).unwrap();
    let [low, high] = [0, 1].map(|end| summary["agents"][0]["reached_rate_ci95"][end].as_f64().unwrap());
    assert!(chance - 0.03 < low && chance < high, "{summary}");
    assert_eq!(
        tables_in(&sandbox, "run"),
        json!([{ "formation": FORMATION, "goal": 128, "table_format": 2 }])
    );

    assert_eq!(sandbox.json(&solve)["moves"], solved["moves"]);
    sandbox.ok("cache clear");
    assert!(sandbox.ok("verify run --threads 1").contains("3,000"));
}

#[test]
fn without_options_it_names_what_fits_in_any_orientation() {
    let sandbox = Sandbox::new();
    let upright = sandbox.json("analyze '4096 2048 1024 0/512 256 64 0/128 16 4 2/2 2 8 2' --agent endgame");
    let board = "'2 8 2 2/2 4 16 128/0 64 256 512/0 1024 2048 4096'";
    let turned = sandbox.json(&format!("analyze {board} --agent endgame"));
    assert_eq!(
        [&turned["formation"], &turned["goal"], &turned["unit"]],
        [&json!("XXX./XXX./X.../...."), &json!(64), &json!("probability")]
    );
    for (direction, opposite) in [("up", "down"), ("left", "right"), ("down", "up"), ("right", "left")] {
        assert_eq!(upright["moves"][direction]["value"], turned["moves"][opposite]["value"]);
    }
    assert!(
        sandbox
            .ok(&format!("analyze {board} --agent endgame"))
            .contains("formation=XXX./XXX./X.../....,goal=64")
    );
}

#[test]
fn the_last_gate_is_played_for_the_merge_however_the_board_is_turned() {
    let sandbox = Sandbox::new();
    let upright = "32768 16384 8192 4096/256 512 1024 2048/2 2 2 4/0 0 2 2";
    let upside_down = "0 0 2 2/2 2 2 4/256 512 1024 2048/32768 16384 8192 4096";
    let mirrored = "4096 8192 16384 32768/2048 1024 512 256/4 2 2 2/2 2 0 0";
    for board in [upright, upside_down, mirrored] {
        let run =
            sandbox.json(&format!("run endgame:goal=256 --start '{board}' --stop-at 65536 --games 400"));
        assert!(run["agents"][0]["reached"].as_u64() > Some(32), "{board}: {run}");
    }
}

#[test]
fn a_large_table_is_built_only_when_it_is_asked_for() {
    let sandbox = Sandbox::new();
    let five = "'16384 8192 4096 0/2048 1024 4 0/16 8 2 0/0 0 0 2'";
    let command = "arena2048 solve --formation five --goal 512 --place block";
    sandbox.refuses(&format!("analyze {five} --agent endgame"), command);
    sandbox.refuses(&format!("run endgame --start {five}"), command);

    sandbox.ok(&format!("run book --start {five} --games 1 --max-moves 20 --out run"));
    let review = sandbox.json("replay run --review endgame");
    let missing = &review["missing_tables"][0];
    assert_eq!([&missing["command"], &missing["moves"]], [&json!(command), &json!(20)]);
    assert!((missing["bytes"].as_f64().unwrap() / 2_806_210_366.0 - 1.0).abs() < 0.2, "{missing}");
    assert!(sandbox.ok("replay run --review endgame").contains("To judge 20 moves more, it needs 1 table"));
    assert_eq!(sandbox.json("replay run --review book")["stretches"][0]["goodness_of_fit"], 1.0);
    assert_eq!(cached_files(&sandbox), [""; 0]);
}

#[test]
fn tables_that_only_the_games_call_for_are_recorded_and_merged() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "starts",
        format!("{}\n8192 4096 2048 1024/512 256 128 64/2 4 0 0/0 0 0 0\n", BOARD.trim_matches('\'')),
    );
    for game in 0..2 {
        sandbox.ok(&format!(
            "run endgame:goal=32 --starts starts --max-moves 1 --games 1 --first-game {game} --out part{game}"
        ));
        assert_eq!(tables_in(&sandbox, &format!("part{game}")).as_array().unwrap().len(), 1);
    }
    sandbox.ok("merge part0 part1 --out whole");
    sandbox.ok("compare endgame:goal=32 greedy --starts starts --max-moves 1 --max-games 2 --out match");
    assert_eq!(tables_in(&sandbox, "whole").as_array().unwrap().len(), 2);
    assert_eq!(tables_in(&sandbox, "whole"), tables_in(&sandbox, "match"));
}

#[test]
fn the_champion_moves_where_no_table_fits() {
    let agents = &Sandbox::new().json(&format!("run {AGENT} champion --games 3 --max-moves 300"))["agents"];
    assert_eq!(agents[0]["total_score"], agents[1]["total_score"]);
}

#[test]
fn a_board_that_fits_no_table_gets_its_reason_and_the_rest_are_answered() {
    let boards = format!("2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0\n{}\n", BOARD.trim_matches('\''));
    let ran = Sandbox::new().feed(&format!("analyze --file - --agent {AGENT} --format json"), boards);
    let [unfit, fit] = &json_lines(&ran.stdout)[..] else { panic!("{ran:?}") };
    assert!(unfit["reason"].is_string() && unfit["moves"]["left"]["value"].is_null(), "{unfit}");
    assert_eq!((&fit["best"], ran.status), (&json!("up"), Some(0)));
}

#[test]
fn large_tiles_in_hex_do_not_merge() {
    let hint = Sandbox::new().json("analyze 21326511fff2fff1 --notation hex");
    assert_eq!(hint["best"], "right");
    assert_eq!(hint["moves"]["right"]["points"], 4);
}

#[test]
#[ignore = "needs root and setpriv"]
fn as_root_another_users_table_is_not_taken_for_damaged() {
    let sandbox = Sandbox::new();
    fs::copy(env!("CARGO_BIN_EXE_arena2048"), sandbox.path("arena2048")).unwrap();
    for line in ["solve --formation row --goal 16", "run optimal --size 2x2 --games 1"] {
        sandbox.ok(line);
        let script = format!(
            "chmod 777 . cache && chmod 600 cache/* && \
             ARENA2048_CACHE=cache setpriv --reuid 54321 --regid 54321 --clear-groups ./arena2048 {line}"
        );
        let mut shell = std::process::Command::new("sh");
        let ran = Ran::from(shell.args(["-c", &script]).current_dir(sandbox.path("")).output().unwrap());
        assert!(ran.status == Some(1) && ran.stderr.contains("cannot open the table"), "{ran:?}");
    }
    assert_eq!(cached_files(&sandbox).len(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_that_cannot_be_mapped_is_left_alone() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("cache")).unwrap();
    fs::File::create(sandbox.path("cache/endgame-row-16.table")).unwrap().set_len(2 << 30).unwrap();
    let ran = finish(sandbox.spawn_after("ulimit -v 1000000", "solve --formation row --goal 16 --threads 1"));
    assert!(ran.status == Some(1) && ran.stderr.contains("ulimit -v"), "{ran:?}");
    assert_eq!(sandbox.json("cache")["bytes"], 2u64 << 30);
}

#[test]
fn a_review_gives_each_stretchs_goodness_of_fit() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run table={AGENT} search=expectimax --start {BOARD} --games 10 --out run"));
    let review = |player| {
        sandbox.json(&format!("replay run --player {player} --game best --review {AGENT} --top 1000"))
    };
    let perfect = review("table");
    assert_eq!(
        [&perfect["stretches"][0]["first_move"], &perfect["stretches"][0]["goodness_of_fit"]],
        [&json!(1), &json!(1.0)]
    );
    assert!(perfect["accuracy"]["moves"].as_u64() < perfect["moves"].as_u64());

    let flawed = review("search");
    let stretch = &flawed["stretches"][0];
    let mistakes = flawed["mistakes"].as_array().unwrap().iter();
    let within = mistakes.filter(|mistake| mistake["move"].as_u64() <= stretch["last_move"].as_u64());
    let product: f64 = within
        .map(|mistake| 1.0 - mistake["loss"].as_f64().unwrap() / mistake["best_value"].as_f64().unwrap())
        .product();
    assert!(
        product < 1.0 && (stretch["goodness_of_fit"].as_f64().unwrap() - product).abs() < 1e-9,
        "{flawed}"
    );
    assert!(
        sandbox
            .ok(&format!("replay run --player search --game best --review {AGENT}"))
            .contains("goodness of fit")
    );

    sandbox.ok("run random --games 1 --out early");
    assert!(sandbox.ok("replay early --review endgame").contains("There is no move that endgame can judge"));
}

#[test]
fn damage_that_a_game_comes_upon_is_mended_before_the_move() {
    let sandbox = Sandbox::new();
    let run = format!("run {AGENT} --start {BOARD} --stop-at 128 --games 200");
    let summary = sandbox.json(&run);
    let file = &cached_files(&sandbox)[0];
    let whole = fs::read(sandbox.path(file)).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() * 7 / 10..whole.len() * 8 / 10].fill(0);
    for content in [&damaged[..], &whole[..whole.len() - 1], b""] {
        sandbox.write(file, content);
        assert_eq!(sandbox.json(&run), summary);
        assert!(fs::read(sandbox.path(file)).unwrap() == whole);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_half_table() {
    let sandbox = Sandbox::new();
    sandbox.fails_on_a_full_disk(&format!("solve --formation {FORMATION} --goal 128"), "cannot write");
    assert_eq!(cached_files(&sandbox), [""; 0]);
}

#[test]
fn the_cache_lists_and_clears_only_our_files() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("cache")["tables"], json!([]));
    sandbox.ok("solve --formation row --goal 16");
    sandbox.ok("run optimal --size 2x2 --games 1");
    sandbox.write("cache/notes.table", "a user's");
    let listed = sandbox.json("cache list");
    assert_eq!(listed["tables"].as_array().unwrap().len(), 2);
    assert_eq!(listed["tables"][0]["holds"], "row with the goal 16");
    sandbox.refuses("cache clear endgame-row-16.table notes.table", "holds no table `notes.table`");
    sandbox.ok("cache clear endgame-row-16.table");
    assert_eq!(cached_files(&sandbox).len(), 2);
    sandbox.ok("cache clear optimal-2048-2x2-score.table");
    sandbox.write("cache/.partial-arena2048-killed", [0; 1000]);
    assert!(sandbox.ok("cache").contains("what a killed build left"));
    fs::create_dir(sandbox.path("cache/endgame-row-64.unfinished")).unwrap();
    sandbox.write("cache/endgame-row-64.unfinished/sets", [0; 500]);
    assert!(sandbox.ok("cache").contains("an unfinished table"));
    assert_eq!(sandbox.json("cache clear")["bytes"], 1500);
    assert_eq!(cached_files(&sandbox), ["cache/notes.table"]);
}

#[test]
fn what_cannot_be_solved_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    for (formation, goal, complaint) in [
        ("XXX./XXX./....", 64, "has 3 rows"),
        ("XXX./XX./..../....", 64, "has 3 cells in row 2"),
        ("blok", 64, "there is no formation `blok`"),
        ("free10", 64, "use block (L3), row (442), five, loose-block (L3f), t, or masks"),
        ("..../..../..../....", 64, "has no X"),
        ("block+XXX./XXX./X.../....", 64, "has 6 large tiles and XXX./XXX./X.../.... has 7"),
        ("block", 100, "100"),
        ("block", 4096, "4096"),
        ("XX../..../..../....", 512, "too open to solve"),
    ] {
        sandbox.refuses(&format!("solve --formation {formation} --goal {goal}"), complaint);
        sandbox.refuses(&format!("run endgame:formation={formation},goal={goal}"), complaint);
    }
    for (formation, place, complaint) in [
        ("block", "block", "the place block is for the formation five, not block"),
        ("five", "X.../..../..../....", "lies under the large tiles"),
        ("five", "corner", "anywhere, block, merge, or cells"),
        ("t", "merge", "needs a formation of one mask"),
    ] {
        sandbox.refuses(&format!("solve --formation {formation} --goal 64 --place {place}"), complaint);
        sandbox.refuses(&format!("run endgame:formation={formation},goal=64,place={place}"), complaint);
    }
    sandbox.refuses("solve --formation row --goal 64 --place merge", "depends on a board");
    sandbox.refuses("solve --place block", "add --formation");
    sandbox.refuses("run endgame:place=..../..X./..../....", "need a formation");
    sandbox.refuses("solve --formation block", "needs one goal");
    sandbox.refuses("run endgame --size 3x3", "for 4x4 under the 2048 rules, not 3x3");
    sandbox.refuses(
        &format!("solve --formation block --goal 512 --start {BOARD}"),
        "it has 7 tiles of 512 or more, and needs 6",
    );
    sandbox.refuses(
        &format!("analyze {BOARD} --agent endgame:formation=row,goal=1024"),
        "lie as XXX./XXX./..../....",
    );
    sandbox.refuses("analyze '2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0' --agent endgame", "no table fits");
    sandbox.fails(
        "solve --formation block --goal 512 --memory-limit 20",
        1,
        "of memory, and may take 20.0 MiB",
    );
    assert_eq!(cached_files(&sandbox), [""; 0]);
}
