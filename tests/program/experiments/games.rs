use arena2048_core::{Key, Purpose};
use arena2048_kernels::Backend;
use serde_json::{Value, json};

use crate::bots::bot;
use crate::support::*;

const BOARDS: [&str; 3] = [
    "64 32 16 8/0 0 2 4/0 0 0 0/0 0 0 2",
    "128 64 32 0/2 2 0 0/0 0 0 0/0 0 0 0",
    "2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2",
];

#[test]
fn an_error_in_start_boards_advises_no_flag_that_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("starts", "1 1 0 0/2 0 1 11/0 0 0 0/0 1 0 2");
    for line in ["run --starts starts", "train --starts starts", "run --start '1 1/0 0'"] {
        assert!(!sandbox.fails(line, 2, "from exponents").stderr.contains("--notation"), "{line}");
    }
}

#[test]
fn game_i_starts_from_board_i_mod_n_on_every_back_end() {
    let sandbox = Sandbox::new();
    sandbox.write("starts", BOARDS.join("\r\n"));
    let flags = "random greedy cycle expectimax:depth=1 --stop-at 128 --goal 64 --rare-chance 1/3";
    let expected: Vec<Vec<Value>> = (0..3)
        .map(|board| {
            sandbox.ok(&format!(
                "ARENA2048_BACKEND=scalar run {flags} --games 70 --start '{}' --out {board}",
                BOARDS[board]
            ));
            sandbox.lines(&format!("{board}/games.jsonl"))
        })
        .collect();
    for backend in Backend::available() {
        sandbox.ok(&format!(
            "ARENA2048_BACKEND={backend} run {flags} --games 70 --starts starts --out {backend}"
        ));
        for (line, game) in sandbox.lines(&format!("{backend}/games.jsonl")).iter().enumerate() {
            assert_eq!(*game, expected[line % 70 % 3][line], "{backend}");
        }
    }
}

#[test]
fn a_run_from_start_boards_resumes_verifies_merges_and_reproduces_without_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("starts", BOARDS.join("\n"));
    let run = format!("run greedy {} --starts starts --stop-at 128", bot("well"));
    let whole = sandbox.json(&format!("{run} --games 10 --out whole"));
    sandbox.ok(&format!("{run} --games 4 --out a"));
    sandbox.ok(&format!("{run} --games 6 --first-game 4 --out b"));
    sandbox.write("starts", BOARDS[0]);
    sandbox.refuses(&format!("{run} --games 4 --out a --resume"), "`starts.boards`");
    std::fs::remove_file(sandbox.path("starts")).unwrap();

    let games = sandbox.read("whole/games.jsonl");
    sandbox.write("whole/games.jsonl", &games[..games.len() / 3]);
    assert_eq!(sandbox.json("run --resume --out whole"), whole);
    assert_eq!(sandbox.json("merge b a --out merged"), whole);
    assert_eq!(
        (sandbox.read("merged/games.jsonl"), sandbox.read("whole/games.jsonl")),
        (games.clone(), games)
    );
    sandbox.ok("verify merged");
    assert_eq!(sandbox.json("compare priority stored:whole:bot --metric reached")["differing_games"], 0);
    sandbox.ok("report merged --out page.html --no-review");
    let page = sandbox.read("page.html");
    assert!(page.contains("--starts merged/start-boards.txt") && page.contains("stopped at 128"));
    sandbox.edit("merged/start-boards.txt", "64 32", "32 64");
    sandbox.refuses("verify merged", "not the boards that the run started from");
}

#[test]
fn only_a_merge_reaches_the_tile_and_that_wins_over_other_ends() {
    for (flags, expected) in [
        ("--start '4 4/16 32' --stop-at 8 --max-moves 1", json!(["reached", 1])),
        ("--start '8 8 0/0 0 0' --stop-at 8 --max-moves 1", json!(["move_limit", 1])),
        // One push merges the old 8s away and makes new ones.
        ("--start '8 8 0 0/4 4 0 0/4 4 0 0/0 0 0 0' --stop-at 8", json!(["reached", 1])),
        ("--rules 6561 --start '6 6 0/0 0 0/0 0 0' --stop-at 9 --max-moves 1", json!(["move_limit", 1])),
        ("--rules 6561 --start '6 6 0/0 0 0/0 0 0' --stop-at 18", json!(["reached", 1])),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("run greedy {flags} --games 1 --keep-moves --out run"));
        let game = &sandbox.lines("run/games.jsonl")[0];
        assert_eq!(json!([game["end"], game["moves"]]), expected, "{flags}");
        sandbox.ok("verify run");
    }
}

#[test]
fn spawns_follow_the_contract_at_any_chance() {
    let sandbox = Sandbox::new();
    for (text, rare, total) in
        [("0", 0, 1), ("1", 1, 1), ("0.50", 1, 2), ("6/20", 3, 10), ("0.4321", 4321, 10_000)]
    {
        let boards = sandbox.ok(&format!("positions random --games 30 --rare-chance {text} --every 100000"));
        for (board, game) in boards.lines().zip(0..) {
            let mut spawns = Key::new(42, Purpose::Spawns).stream(game);
            let mut cells = [0; 16];
            for empties in [16, 15] {
                let p = u64::from(spawns.word()) * total;
                let place = ((p & 0xffff_ffff) * empties) >> 32;
                *cells.iter_mut().filter(|cell| **cell == 0).nth(place as usize).unwrap() =
                    if p >> 32 < rare { 4 } else { 2 };
            }
            assert_eq!(board.replace('/', " "), cells.map(|tile| tile.to_string()).join(" "), "{text}");
        }
        assert_eq!(boards.lines().count(), 30);
    }
}

#[test]
fn the_search_and_the_solver_agree_at_any_chance() {
    let sandbox = Sandbox::new();
    let mut scores = Vec::new();
    for chance in ["0", "1/10", "3/4", "9999/10000", "1"] {
        // No game from this board lasts eight moves.
        let value = |agent| {
            sandbox.json(&format!("analyze '32 64/2 0' --agent {agent} --rare-chance {chance}"))["moves"]["right"]["value"].as_f64().unwrap()
        };
        let exact = value("optimal");
        assert!((value("expectimax:eval=score,depth=8,cutoff=0") - exact).abs() < 1e-6, "{chance}");
        assert!((value("montecarlo:rollouts=20000") - exact).abs() < 0.3, "{chance}");

        let solved = sandbox.json(&format!("solve --size 2x2 --rare-chance {chance}"))["expected_score"]
            .as_f64()
            .unwrap();
        let played = &sandbox.json(&format!("run optimal --size 2x2 --games 20000 --rare-chance {chance}"))["agents"]
            [0];
        assert!((played["mean_score"].as_f64().unwrap() - solved).abs() < 1.0, "{chance}");
        scores.push(solved.round() as u64);
    }
    assert!(scores[0] != scores[1] && scores[1] != scores[4], "{scores:?}");
}

#[test]
fn an_agent_trained_on_other_chances_says_so_and_a_saved_game_keeps_them() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("run ntuple greedy --games 1 --max-moves 5 --rare-chance 1/2");
    assert!(
        ran.stdout.contains("ntuple was trained on a rare chance of 1/10")
            && !ran.stdout.contains("greedy was")
    );
    assert!(
        sandbox
            .run("analyze '2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0' --rare-chance 0")
            .stderr
            .contains("was trained")
    );
    assert_eq!(sandbox.json("run greedy --games 9 --rare-chance 0.1"), sandbox.json("run greedy --games 9"));

    sandbox.feed("play --rare-chance 1 --save game", "left\ndown\n");
    sandbox.feed("play --load game --save game", "right\nup\n");
    assert!(!sandbox.json("replay game")["board"].as_str().unwrap().contains('2'));
}

#[test]
fn wrong_experiments_are_refused_before_any_game() {
    let sandbox = Sandbox::new();
    for (name, text) in [
        ("mixed", "2 0/0 0\n2 0 0/0 0 0"),
        ("bad", "2 0/0 0\n2 5/0 0"),
        ("none", "# no board"),
        ("blank", "0 0/0 0"),
        ("good", "2 0/0 0"),
    ] {
        sandbox.write(name, text);
    }
    for (flags, complaint) in [
        ("--starts mixed", "mixed: board 2, 2 0 0/0 0 0, is 2x3"),
        ("--starts bad", "bad: line 2: cell 2"),
        ("--starts none", "none: there is no board"),
        ("--starts blank", "board 1 has no tile"),
        ("--starts absent", "cannot read absent"),
        ("--starts good --start '2 0/0 0'", "give one"),
        ("--starts good --size 3x3", "the start boards are 2x2"),
        ("--starts good --regret", "leave out --starts"),
        ("--stop-at 100", "--stop-at: 100 is not a tile"),
        ("--stop-at 2", "no merge makes 2"),
        ("--goal 2048 --rules 6561", "--goal: 2048 is not a tile"),
        ("--goal 0", "name a tile"),
        ("--rare-chance 3/2", "from 0 to 1"),
        ("--rare-chance 0/0", "from 0 to 1"),
        ("--rare-chance -0.1", "from 0 to 1"),
        ("--rare-chance 0.33333", "too fine"),
    ] {
        sandbox.refuses(&format!("run greedy {flags} --out run"), complaint);
    }
    sandbox.refuses("compare greedy random --metric reached --out run", "add --stop-at");
    assert!(!sandbox.path("run").exists());
}
