//! The replays of 2048next.

use arena2048_formats::read_replay;
use base64::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const EXAMPLE: &str = include_str!("../../../fixtures/2048next/next.txt");

/// A 4x4 game that starts with 2s on cells 0 and 1.
const HEAD: &[u8] = b"RPL1\x44\x00\x02\x00\x01";
/// Left, with a 2 on cell 15, after 7 ms.
const LEFT: &[u8] = &[3 | 15 << 2, 7];
/// Right, with a 4 on cell 0.
const RIGHT: &[u8] = &[1 | 64, 7];

fn text(parts: &[&[u8]]) -> String {
    let mut bytes = parts.concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    format!("REPLAY_v1RPL_B64_{}", BASE64_STANDARD.encode(bytes))
}

fn ending(text: &str) -> Result<(usize, u64, String), String> {
    let read = read_replay(text.as_bytes()).map_err(|error| error.to_string())?;
    let last = read.replay.frames().last().unwrap();
    read.fault
        .map_or(Ok((read.replay.moves(), last.score, last.board.to_string())), |fault| Err(fault.to_string()))
}

#[test]
fn the_example_reads_also_with_its_line_broken() {
    for text in [EXAMPLE.into(), format!("\u{feff}\r\n{}\r\n{}", &EXAMPLE[..76], &EXAMPLE[76..])] {
        assert_eq!(ending(&text), Ok((20, 136, "0 0 0 0/0 0 0 2/0 2 0 8/2 8 32 2".into())));
    }
}

#[test]
fn undone_moves_boards_and_unknown_extensions_leave_no_trace() {
    let expected = Ok((1, 4, "4 0 0 4/0 0 0 0/0 0 0 0/0 0 0 0".into()));
    let board = [&[0x82][..], &[0; 10]].concat();
    for records in [
        &[RIGHT][..],
        &[LEFT, b"\x80\x07", RIGHT],
        &[LEFT, RIGHT, b"\x81\x02\x07", RIGHT],
        &[&board, b"\x83\x63\x02hi", RIGHT, b"\x84"],
    ] {
        assert_eq!(ending(&text(&[HEAD, &records.concat()])), expected, "{records:?}");
    }
}

#[test]
fn a_game_has_its_start_board_and_the_chances_of_its_mode() {
    let read = |file: &[u8]| read_replay(file).unwrap().replay;
    let from_board = read(include_bytes!("../../../fixtures/2048next/next-from-board.txt"));
    assert_eq!(
        from_board.frames().next().unwrap().board.to_string(),
        "8192 4096 2048 1024/256 512 0 0/16 8 4 2/2 0 0 2"
    );
    assert_eq!((from_board.moves(), from_board.chances().is_usual()), (1, true));
    assert_eq!(
        read(include_bytes!("../../../fixtures/2048next/next-half-fours.txt")).chances().to_string(),
        "1/2"
    );
}

#[test]
fn a_board_over_sixteen_cells_has_wide_records() {
    // 5 rows of 4, with a 4 on cell 19 and a 2 on cell 0. Up, with a 4 on cell 18.
    let text = text(&[b"RPL1\x54\x08\x02\x27\x00", b"\x85\x00\x12\x01\x07"]);
    assert_eq!(ending(&text), Ok((1, 0, "2 0 0 4/0 0 0 0/0 0 0 0/0 0 0 0/0 0 4 0".into())));
}

#[test]
fn what_cannot_be_replayed_is_named() {
    for (text, complaint) in [
        (EXAMPLE[..100].into(), "checksum"),
        (EXAMPLE.replacen("wCEK", "wCEL", 1).replacen("sAhC", "sAhD", 1), "checksum"),
        (text(&[HEAD, b"\x83\x02\x09fibonacci"]), "`fibonacci`"),
        (include_str!("../../../fixtures/2048next/next-obstacles.txt").into(), "the mode `obstacle"),
        (text(&[HEAD, b"\x83\x01\x0cspawn_custom"]), "chance of a 4 is not in the file"),
        (text(&[HEAD, b"\x83\x08\x00"]), "tiles over 4"),
        (text(&[HEAD, b"\x85\x05\x03\x00\x07"]), "diagonal"),
        (text(&[HEAD, b"\x80\x07"]), "undoes more"),
        (text(&[HEAD, b"\x00\x07"]), "move 1: up is illegal"),
    ] {
        let error = ending(&text).unwrap_err();
        assert!(error.contains(complaint), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 4000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_bytes_under_a_good_checksum_give_a_game_or_one_line(
        head in 4..=HEAD.len(),
        records in prop::collection::vec(prop_oneof![any::<u8>(), 0x80..0x86u8, 0..4u8], 0..30),
    ) {
        match ending(&text(&[&HEAD[..head], &records])) {
            Ok((moves, ..)) => prop_assert!(2 * moves <= records.len()),
            Err(error) => prop_assert!(!error.contains(char::is_control)),
        }
    }
}
