use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::*;

const BOARD: &str = "2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4";
const POSITIONS: &str = include_str!("../../fixtures/positions.txt");

#[test]
fn each_move_has_its_board_points_and_value() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("analyze '2 2/0 0' --agent expectimax:eval=score,cutoff=0");
    let moves = json!({
        "up": null,
        "right": {"after": "0 4/0 0", "points": 4, "value": 4.533333333},
        "down": {"after": "0 0/2 2", "points": 0, "value": 4.0},
        "left": {"after": "4 0/0 0", "points": 4, "value": 4.533333333},
    });
    assert_eq!(result, json!({"board": "2 2/0 0", "best": "right", "unit": "points", "moves": moves}));
    assert_eq!(sandbox.json("analyze '- 2/2 -'")["board"], "0 2/2 0");
    assert_eq!(sandbox.json("analyze '2 4/4 2'")["best"], json!(null));
    assert_eq!(
        sandbox.json(&format!("analyze '{BOARD}' --agent random"))["moves"]["left"]["value"],
        json!(null)
    );
    assert_eq!(sandbox.json("analyze '3 3 0/0 0 0/0 0 6' --rules 6561")["moves"]["left"]["points"], 9);
    assert_eq!(
        sandbox.json(&format!("analyze {BOARD}")),
        sandbox.json(&format!("analyze '{BOARD}' --agent champion:level=2"))
    );
}

#[test]
fn an_answer_depends_on_neither_the_order_nor_the_threads() {
    let boards: Vec<&str> = POSITIONS.lines().take(200).collect();
    let reversed: Vec<&str> = boards.iter().rev().copied().collect();
    for agent in [
        "expectimax:depth=4",
        "expectimax:depth=auto",
        "montecarlo:rollouts=5",
        "cycle",
        "random",
        "ntuple:depth=2",
        "champion:level=2",
    ] {
        let analyze = |boards: &[&str], threads| {
            Sandbox::new()
                .feed(
                    &format!("analyze --agent {agent} --threads {threads} --format json"),
                    boards.join("\n"),
                )
                .stdout
        };
        let forwards = analyze(&boards, 1);
        assert!(json_lines(&forwards).iter().map(|line| &line["board"]).eq(boards.iter()));
        assert!(forwards.lines().rev().eq(analyze(&reversed, 5).lines()), "{agent}");
    }
}

#[test]
fn a_board_is_answered_while_the_pipe_stays_open() {
    let mut child = Sandbox::new()
        .command("analyze --file - --agent greedy --format json")
        .current_dir(ROOT)
        .spawn()
        .unwrap();
    let (mut stdin, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for board in ["2 2/0 0\n", "[[2, 2],\n [0, 0]]\r\n", "2 2\n0 0\n\n"] {
        stdin.write_all(board.as_bytes()).unwrap();
        assert!(lines.next().unwrap().unwrap().starts_with(r#"{"board":"2 2/0 0""#));
    }
    // With its reader gone it ends quietly, even though its input is still open.
    drop(lines);
    stdin.write_all(b"2 2/0 0\n").unwrap();
    let ran = finish(child);
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
}

#[test]
fn utf_16_reads_like_utf_8() {
    let sandbox = Sandbox::new();
    let text = format!("\u{feff}Boards\r\n{BOARD}\r\n");
    sandbox.write("wide.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(sandbox.json("analyze --file wide.txt --agent greedy")["board"], BOARD);
}

#[test]
fn the_boards_before_a_bad_one_are_answered() {
    let sandbox = Sandbox::new();
    let ran = sandbox.feed("analyze --agent greedy --format json", format!("{BOARD}\n2 2/0 7\n{BOARD}\n"));
    assert_eq!((ran.status, ran.stdout.lines().count()), (Some(2), 1));
    assert!(ran.stderr.contains("stdin: line 2: cell 4: 7 is not a tile"), "{ran:?}");
    assert!(sandbox.feed("analyze", "2 ".repeat(5_000_000)).stderr.contains("limit of 65536 bytes"));
    sandbox.refuses("analyze --file absent", "cannot read absent");
}

#[test]
fn every_notation_converts_there_and_back() {
    let sandbox = Sandbox::new();
    for notation in ["values", "exponents", "hex", "bitboard", "grid", "game-state"] {
        let written = sandbox.ok(&format!("convert '{BOARD}' --to {notation}"));
        assert_eq!(sandbox.feed(&format!("convert - --from {notation}"), written).stdout.trim_end(), BOARD);
    }
    sandbox.refuses("convert '65536 0/0 0' --to bitboard", "use hex");
}
