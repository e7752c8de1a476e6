use serde_json::json;

use crate::support::*;

/// The first reference game of `random` with seed 42, one move a line in these keys for u, r, d, l.
fn typed(keys: [&str; 4]) -> Vec<String> {
    let games = json_lines(include_str!("../../fixtures/seeded-games.jsonl"));
    games[1]["actions"]
        .as_str()
        .unwrap()
        .chars()
        .map(|letter| format!("{}\r\n", keys["urdl".find(letter).unwrap()]))
        .collect()
}

#[test]
fn a_person_plays_the_agents_games_with_any_keys() {
    for (flag, keys) in [
        ("lrud", ["u", "r", "d", "l"]),
        ("zqsd", ["z", "d", "s", "q"]),
        ("wasd", ["W", "d", "s", "a"]),
        ("zqsd", ["up", " Right", "DOWN", "left "]),
    ] {
        let ran = Sandbox::new().feed(&format!("play --keys {flag}"), typed(keys).concat());
        let ending =
            "o----o\nYour score is 1540\nGame over. You did not reach 2048; your largest tile is 128.\n";
        assert!(ran.status == Some(0) && ran.stdout.ends_with(ending), "{flag}");
    }
}

#[test]
fn an_illegal_move_or_unknown_key_changes_nothing() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .feed("play --save a", format!("r\nx\u{1b}\n{}\nu\nundo\nhint\nl\nquit\nd\n", "u".repeat(9000)));
    assert!(
        ran.stdout.contains("illegal move")
            && ran.stdout.contains(r"Unknown key `x\u{1b}`")
            && ran.stdout.contains("best"),
        "{ran:?}"
    );
    sandbox.feed("play --save b", "l");
    assert_eq!(sandbox.read("a"), sandbox.read("b"));
}

#[test]
fn one_move_can_reach_the_goal_and_end_the_game() {
    for (game, goal) in
        [("--start '1024 1024/8 16'", "2048"), ("--rules 6561 --start '2187 2187/9 27'", "6561")]
    {
        let text = Sandbox::new().feed(&format!("play {game}"), "l\n").stdout;
        assert!(
            text.contains(&format!("|{goal}|"))
                && text.ends_with(&format!("Game over. You reached {goal}!\n")),
            "{text}"
        );
    }
}

#[test]
fn a_loaded_game_meets_the_same_spawns() {
    let (sandbox, moves) = (Sandbox::new(), typed(["u", "r", "d", "l"]));
    sandbox.feed("play --save game", moves[..50].concat());
    sandbox.refuses("play --save game", "game exists");
    sandbox.feed("play --load game --save game", moves[50..].concat());
    let result = sandbox.json("replay game");
    assert_eq!(
        json!([result["score"], result["moves"], result["max_tile"], result["size"]]),
        json!([1540, 157, 128, "4x4"])
    );
    sandbox.ok("run random greedy --games 2 --out run");
    let mut of_run = sandbox.json("replay run --player random --game 0");
    assert_eq!(of_run.as_object_mut().unwrap().remove("game"), Some(json!(0)));
    assert_eq!(of_run, result);
    sandbox.refuses("replay run", "use --player LABEL");
    sandbox.refuses("replay run --player greedy --game 2", "games 0 to 1");
}

#[test]
fn a_saved_game_of_format_1_opens_and_a_damaged_one_shows_what_is_sound() {
    let sandbox = Sandbox::new();
    sandbox.write("game", include_str!("../../fixtures/format-1.game.json"));
    assert_eq!(sandbox.json("replay game")["board"], "27 9 3/6 27 18/27 18 9");
    assert!(sandbox.ok("play --load game").contains("Your score is 189"));
    sandbox.write("cut", sandbox.read("game").split_once("ddl").unwrap().0);
    for command in ["replay cut", "play --load cut"] {
        sandbox.refuses(command, "cut: the saved game is damaged");
    }
    sandbox.write("replay", include_str!("../../fixtures/2048next/next.txt"));
    sandbox.refuses("play --load replay", "can only be replayed");
    sandbox.write("picture", b"\x89PNG\r\n\x1a\n\0\0");
    sandbox.refuses("play --load picture", "this is no game");
    sandbox.edit("game", "dlddl", "dlxdl");
    assert!(sandbox.fails("replay game", 2, "game: move 3 is `x`").stdout.contains("after 2 moves"));
    sandbox.edit("game", "\"format\":1", "\"format\":3");
    sandbox.refuses("play --load game", "has format 3");
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    sandbox.ok("play --save game");
    std::fs::set_permissions(sandbox.path("game"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("game", sandbox.path("link")).unwrap();
    sandbox.feed("play --load link --save link", "left\ndown\n");
    assert!(sandbox.path("link").is_symlink() && sandbox.json("replay game")["moves"] != 0);
    assert_eq!(sandbox.path("game").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_drill_grades_each_move_and_ends_at_its_own_goal() {
    let sandbox = Sandbox::new();
    sandbox.feed("play --drill 442 --goal 32 --save dealt.json", "");
    let start = sandbox.json("replay dealt.json")["board"].to_string();
    sandbox.ok(&format!(
        "run endgame:formation=row,goal=32 --start {start} --stop-at 32 --games 1 --keep-moves --out run"
    ));
    let game = &sandbox.lines("run/games.jsonl")[0];
    let moves: String = game["actions"].as_str().unwrap().chars().flat_map(|letter| [letter, '\n']).collect();
    let played = sandbox.feed("play --drill 442 --goal 32", format!("hint\n{moves}l\nr\n")).stdout;
    assert_eq!(game["moves"], played.matches("Grade: best").count());
    assert!(
        played.ends_with("You made 32! Goodness of fit: 1.0000.\n") && played.contains("the table"),
        "{played}"
    );

    let careless = sandbox.feed("play --drill L3f --goal 512", "d\nr\n".repeat(20)).stdout;
    assert!(careless.contains("Grade: blunder") && !careless.contains("2048!"), "{careless}");
    sandbox.refuses("play --drill L3 --goal 100", "100");
    sandbox.refuses("play --drill L4 --goal 32", "there is no formation");
}

#[test]
fn a_game_stops_at_a_tile_and_takes_hints_from_any_agent() {
    let sandbox = Sandbox::new();
    let played = sandbox.feed("play --start '8 8/16 0' --stop-at 16 --agent greedy", "hint\nl\nd\n").stdout;
    assert!(played.contains("as judged by greedy") && played.ends_with("You made 16!\n"), "{played}");
    sandbox.refuses("play --agent gredy", "greedy");
    sandbox.refuses("play --stop-at 2", "no merge makes 2");
}
