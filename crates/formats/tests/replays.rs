//! Replays in both forms and every encoding, sound and damaged.

use arena2048_core::*;
use arena2048_formats::{Frame, read_replay};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A game's records, the two start tiles first, and its last frame.
fn game(size: &str) -> (Vec<(Move, usize, usize, usize)>, Frame) {
    let size: Size = size.parse().unwrap();
    let (mut board, mut score, mut records) = (Position::empty(Rules::Doubling, size), 0, Vec::new());
    let mut stream = Key::new(1, Purpose::Spawns).stream(0);
    while records.len() < 2 || board.can_move() {
        let mut direction = Move::Up;
        if records.len() >= 2 {
            direction = board
                .legal_moves()
                .iter()
                .nth(stream.below(board.legal_moves().len() as u32) as usize)
                .unwrap();
            (board, score) = (board.pushed(direction).after, score + board.pushed(direction).points);
        }
        let Spawn { cell, code } = board.spawn_for(stream.word()).unwrap();
        board = board.with_code(cell, code);
        records.push((direction, cell / size.columns(), cell % size.columns(), usize::from(code) - 1));
    }
    (records, Frame { board, score, played: None, spawn: None })
}

fn current(size: &str, records: &[(Move, usize, usize, usize)]) -> String {
    let digits: Vec<char> =
        ('0'..='9').chain('a'..='z').chain('A'..='Z').chain('À'..='ÿ').chain(['¤', '¾']).collect();
    let record = |&(direction, row, column, rare): &(Move, usize, usize, usize)| {
        let number = [0, 3, 1, 2][direction as usize] | rare << 2 | column << 4 | row << 7 | 0x7ff << 10;
        [number >> 14, number >> 7 & 127, number & 127].map(|digit| digits[digit])
    };
    format!("{size}-1_") + &records.iter().flat_map(record).collect::<String>()
}

/// In code page 850.
fn older(head: &str, records: &[(Move, usize, usize, usize)]) -> Vec<u8> {
    let values = records.iter().map(|&(direction, row, column, rare)| {
        (row | column << 2 | rare << 4 | (direction as usize) << 5) as u8
    });
    head.bytes().chain(values.map(|value| value + if value < 95 { 32 } else { 33 })).collect()
}

fn saved_again(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}\r\n");
    vec![
        text.into(),
        format!("{text}\n").into(),
        marked.clone().into(),
        encoding_rs::WINDOWS_1252.encode(text).0.into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

fn ending(file: &[u8]) -> (usize, u64, String) {
    let reading = read_replay(file).unwrap();
    assert_eq!(reading.fault, None);
    let last = reading.replay.frames().last().unwrap();
    (reading.replay.moves(), last.score, last.board.to_string())
}

#[test]
fn utf_16_without_a_byte_order_mark_is_named() {
    let file: Vec<u8> = current("4x4", &game("4x4").0).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(read_replay(&file).err().unwrap().to_string().contains("UTF-16 without a byte-order mark"));
}

#[test]
fn both_forms_read_in_every_encoding() {
    for (size, older_head) in [("4x4", "replay_"), ("3x3", "replay_3x3"), ("2x4", "replay_2x4")] {
        let (records, last) = game(size);
        for file in saved_again(&current(size, &records)).into_iter().chain([older(older_head, &records)]) {
            assert_eq!(ending(&file), (records.len() - 2, last.score, last.board.to_string()));
        }
    }
}

#[test]
fn the_older_form_reads_with_every_prefix() {
    for (size, heads) in
        [("4x4", ["replay", "replay:", "replay:4x4"]), ("3x3", ["replay3x3", "replay:3x3", "replay_3x3"])]
    {
        let (records, last) = game(size);
        for head in heads {
            assert_eq!(
                ending(&older(head, &records)),
                (records.len() - 2, last.score, last.board.to_string())
            );
        }
    }
}

#[test]
fn any_other_file_is_refused_with_the_formats_that_are_read() {
    for file in [
        &b""[..],
        b"2 2/0 0",
        b"replay of my best game",
        b"replay: game of Tuesday",
        b"max-tile_2048,score",
        b"{\\rtf1 hello}",
        include_bytes!("../../../fixtures/run-format-1/games.jsonl"),
        include_bytes!("../../../fixtures/run-format-1/manifest.json"),
        b"{\"moves\":[]}",
        b"\x89PNG\r\n",
    ] {
        let error = read_replay(file).unwrap_err().to_string();
        assert!(["saved game", "2048verse", "2048next"].iter().all(|name| error.contains(name)), "{error}");
    }
}

#[test]
fn a_trailing_space_is_a_move_in_the_older_form() {
    assert_eq!(ending(b"replay_%& \r\n"), (1, 4, "2 4 0 0/0 0 0 0/0 0 0 0/0 0 0 0".into()));
}

#[test]
fn a_fault_is_named_by_move_and_keeps_what_came_before() {
    let start = [(Move::Up, 0, 0, 0), (Move::Up, 0, 1, 0), (Move::Left, 1, 0, 0)];
    let with = |record| current("2x2", &[&start[..], &[record]].concat());
    for (text, complaint) in [
        (with((Move::Left, 1, 1, 0)), "move 2: left is illegal on 4 0/2 0"),
        (
            with((Move::Right, 1, 1, 0)),
            "move 2: a tile spawns on row 1, column 1 of 0 4/0 2, which is occupied",
        ),
        (with((Move::Right, 2, 0, 0)), "outside a 2x2 board"),
        (current("2x2", &start) + "¾", "move 2: the replay is cut short"),
        (current("2x2", &start) + "!!!", "move 2: `!` is not a character"),
    ] {
        for file in saved_again(&text) {
            let reading = read_replay(&file).unwrap();
            assert!(
                reading.replay.moves() == 1 && reading.fault.clone().unwrap().to_string().contains(complaint),
                "{reading:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs outside data in ARENA2048_TEST_DATA"]
fn outside_data_of_2048verse_ends_as_recorded_in_every_encoding() {
    let folder = std::env::var("ARENA2048_TEST_DATA").unwrap() + "/replays";
    let cases = std::fs::read_to_string(format!("{folder}/expected.jsonl")).unwrap();
    assert!(!cases.is_empty());
    for case in cases.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        let bytes = std::fs::read(format!("{folder}/{}", case["file"].as_str().unwrap())).unwrap();
        let text = String::from_utf8(bytes.clone())
            .unwrap_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect());
        for file in saved_again(&text).into_iter().chain([bytes]) {
            assert_eq!(
                serde_json::json!(ending(&file)),
                serde_json::json!([case["moves"], case["score"], case["board"]])
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), cases: 4000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_damage_gives_a_sound_game_or_one_line(kind in 0..8usize, changes in prop::collection::vec(any::<(usize, u8)>(), 0..3), cut: usize) {
        let (records, _) = game("3x3");
        let others = [older("replay_3x3", &records), include_bytes!("../../../fixtures/format-1.game.json").to_vec()];
        let mut file = saved_again(&current("3x3", &records)).into_iter().chain(others).nth(kind).unwrap();
        let length = file.len();
        changes.into_iter().for_each(|(place, byte)| file[place % length] = byte);
        file.truncate(cut % (2 * length));
        match read_replay(&file) {
            Ok(reading) => for frame in reading.replay.frames() {
                prop_assert!(frame.played.is_none_or(|played| frame.board.legal_moves().contains(played)));
            },
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
