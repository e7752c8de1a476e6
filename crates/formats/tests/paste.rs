//! Boards as people really write them.

use arena2048_core::notation::Notation;
use arena2048_core::*;
use arena2048_formats::paste::{read_all, read_one};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BOARD: &str = "2 2 0 0/4 0 2 2048/0 0 0 0/0 2 0 4";

fn read(text: &str) -> Result<Vec<String>> {
    Ok(read_all(text, Notation::Values, Rules::Doubling)?.iter().map(Position::to_string).collect())
}

#[test]
fn every_spelling_gives_the_same_board() {
    let grid = BOARD.parse::<Position>().unwrap().grid_with_score(8);
    let state = Notation::GameState.write(&BOARD.parse().unwrap()).unwrap();
    let indented = serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(&state).unwrap());
    for text in [
        "2,2,0,0/4,0,2,2048/0,0,0,0/0,2,0,4",
        "2 2 0 0 / 4 0 2 2048 / 0 0 0 0 / 0 2 0 4 /",
        "2 2 0 0 4 0 2 2048 0 0 0 0 0 2 0 4",
        "2,2,,,4,,2,2048,,,,,,2,,4",
        "2, 2, 0, 0, 4, 0, 2, 2048, 0, 0, 0, 0, 0, 2, 0, 4,",
        "2;2;;\n4;;2;2048\n;;;\n;2;;4",
        "2\t2\t\t\r\n4\t\t2\t2048\r\n\t\t\t\r\n\t2\t\t4\r\n",
        "2 2 . .\r4 - 2 2048\r. . . .\r- 2 - 4",
        "2,2,0,0,\n4,0,2,2048,\n0,0,0,0,\n0,2,0,4",
        "My board,,,\n,,,\na,b,c,d\n2,2,0,0\n4,0,2,2048\n0,0,0,0\n0,2,0,4\n,,,\n,,,",
        "\"2\",\"2\",\"0\",\"0\"\n4,0,2,2048\n0,0,0,0\n0,2,0,4",
        "\u{feff}# saved\r\n\r\nGame 12\r\n2 2 0 0 # top\r\n# middle\r\n4 0 2 2048\r\n0 0 0 0\r\n0 2 0 4\r\n\r\n",
        "Exported 2026/01/02\n2 2 0 0/4 0 2 2048/0 0 0 0/0 2 0 4",
        "[[2,2,0,0],[4,0,2,2048],[0,0,0,0],[0,2,0,4]]",
        "board = [\n  [2, 2, 0, 0],\n  [4, 0, 2, 2048],\n\n  [0, 0, 0, 0],\n  [0, 2, 0, 4],\n]",
        "[\n[\n2,\n2,\nnull,\n0\n],\n[4,0,2,2048],[0,0,0,0],[0,2,0,4]]",
        "((2, 2, 0, 0), (4, 0, 2, 2048), (0, 0, 0, 0), (0, 2, 0, 4))",
        "[2, 2, 0, 0]\n[4, 0, 2, 2048]\n[0, 0, 0, 0]\n[0, 2, 0, 4]",
        "[2, 2, 0, 0, 4, 0, 2, 2048, 0, 0, 0, 0, 0, 2, 0, 4]",
        "array([[ 2., 2., 0., 0.],\n [ 4.0, 0., 2., 2048.],\n [0., 0., 0., 0.],\n [0., 2., 0., 4.]], dtype=float32)",
        "[[2.000e+00 2.000e+00 0 0]\n [4 0 2 2.048e+03]\n [0 0 0 0]\n [0 2 0 4]]",
        "| a | b | c | d |\n|---|---|---|---|\n| 2 | 2 | | |\n| 4 | | 2 | 2048 |\n| | | | |\n| | 2 | | 4 |",
        "|a|b|c|d|\n|-|-|-|-|\n|2|2|-|-|\n|4|-|2|2048|\n|-|-|-|-|\n|-|2|-|4|",
        "a|b|c|d\n:-:|--|--:|:-\n2|2|0|0\n4|0|2|2048\n0|0|0|0\n0|2|0|4",
        "| | | | |\n|---|---|---|---|\n|2|2|0|0|\n|4|0|2|2048|\n|0|0|0|0|\n|0|2|0|4|",
        "|2|2|0|0|\n|-|-|-|-|\n|4|0|2|2048|\n|0|0|0|0|\n|0|2|0|4|",
        "2,0;2,0;0,0;0,0\n4,0;0,0;2,0;2048,0\n0;0;0;0\n0;2;0;4",
        "((2, 2, 0, 0),\n (4, 0, 2, 2048),\n (0, 0, 0, 0),\n (0, 2, 0, 4))",
        "2,2,0,0\n4,0,2,2048\n,,,\n0,2,0,4",
        "{\"turn\":0,\"board\":[[2,2,0,0],[4,0,2,2048],[0,0,0,0],[0,2,0,4]]}",
        "2,0\t2,0\t0,0\t0,0\n4,0\t\t2,0\t2048,00\n0\t0\t0\t0\n0,\t2,\t0,\t4",
        "2,2,0,0\r\r\n4,0,2,2048\r\r\n0,0,0,0\r\r\n0,2,0,4\r\r\n",
        "0,1,2,3\n2,2,0,0\n4,0,2,2048\n0,0,0,0\n0,2,0,4",
        ",0,1,2,3\n0,2,2,,\n1,4,,2,2048\n2,,,,\n3,,2,,4",
        "   0  1  2     3\n0  2  2  0     0\n1  4  0  2  2048\n2  0  0  0     0\n3  0  2  0     4",
        ",0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n7,2,2,0,0,4,0,2,2048,0,0,0,0,0,2,0,4",
        "0,1,2,3\n2,2,0,0,\n4,0,2,2048,\n0,0,0,0,\n0,2,0,4,",
        "My board,,,\n,,,\n0,1,2,3,\n2,2,0,0,\n4,0,2,2048,\n0,0,0,0,\n0,2,0,4,",
        "{\"grid\": [[2,2,0,0],[4,0,2,2048],[0,0,0,0],[0,2,0,4]], \"note\": \"it's #1, [a]\"}",
        "{'last': {'board': None}, 'won': True, 'board': [[2, 2, 0, 0], [4, 0, 2, 2048],\n [0, 0, 0, 0], [0, 2, 0, 4]]}",
        "{'board': array([[2, 2, 0, 0],\n [4, 0, 2, 2048],\n [0, 0, 0, 0],\n [0, 2, 0, 4]], dtype=int32), 'score': np.int64(8)}",
        &format!(
            "[{}]",
            BOARD.split([' ', '/']).map(|tile| format!("np.int64({tile})")).collect::<Vec<_>>().join(", ")
        ),
        "[[2,2,,0],[4,,2,2048],[,,,0],[,2,,4]]",
        "2 2 0 0\n\n4 0 2 2048\n\n. . . .\n\n0 2 0 4",
        &grid,
        &state,
        &format!("'{state}'"),
        &serde_json::to_string(&state).unwrap(),
        &indented.unwrap(),
    ] {
        assert_eq!(read(text), Ok(vec![BOARD.to_string()]), "{text}");
    }
}

#[test]
fn boards_read_as_games_draw_them() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/drawn-boards");
    let texts: Vec<String> = std::fs::read_dir(folder)
        .unwrap()
        .flatten()
        .map(|file| std::fs::read_to_string(file.path()).unwrap())
        .collect();
    assert_eq!(texts.len(), 10);
    let board = "512 64 8 0/128 16 0 0/4 0 0 2/2 0 0 0";
    for text in &texts {
        assert_eq!(read(text).unwrap(), [board], "{text}");
        let coloured: Vec<String> =
            text.lines().map(|line| format!("\x1b[0m{line}\x1b[m").replace("64", "\x1b[1;31m64")).collect();
        assert_eq!(read(&coloured.join("\n")).unwrap(), [board], "{text}");
        assert_eq!(
            read(&format!("Move 16 of 100\r\n{}", text.replace('\n', "\r\n"))).unwrap(),
            [board],
            "{text}"
        );
    }
    assert_eq!(read(&texts.join("\n\n")).unwrap(), [board; 10]);
}

#[test]
fn a_caption_as_wide_as_the_board_is_no_row() {
    for text in ["Your score is 8\n2 0 0 0\n0 0 0 0\n0 0 0 4", "2 0 0 0\n0 0 0 0\n0 0 0 4\nPress q to quit: "]
    {
        assert_eq!(read(text).unwrap(), ["2 0 0 0/0 0 0 0/0 0 0 4"], "{text}");
    }
}

#[test]
fn a_line_that_could_be_part_of_the_board_is_never_dropped_or_reordered() {
    for (text, complaint) in [
        ("two four 8 16\n2 0 0 0\n0 0 0 0\n0 0 0 4", "line 1: cell 1: `two`"),
        ("two four eight none\n2 0 0 0\n0 0 0 0\n0 0 0 4", "line 1: cell 1: `two`"),
        ("2 0 0 0\n0 0 0 0\n0 0 0 4\ntwo four 8 16", "line 4: cell 1: `two`"),
        ("a,b,c,d\n-,-,-,-\n2,0,0,0\n0,0,0,0\n0,0,0,0\n0,0,0,4", "row of units"),
        ("c1,c0,c2\n2,0,0\n0,0,0\n0,0,4", "another order"),
        ("r0c0,r1c0,r0c1,r1c1\n2,4,0,8", "another order"),
    ] {
        let error = read(text).map_or_else(|error| error.to_string(), |boards| boards.concat());
        assert!(error.contains(complaint), "{text}: {error}");
    }
}

#[test]
fn boards_end_at_a_blank_line_a_bracket_or_a_border() {
    let grid = "2 0/0 4".parse::<Position>().unwrap().grid();
    for text in [
        "2 0\n0 4\n\n2 0\n0 4",
        "[[[2,0],[0,4]],[[2,0],[0,4]]]",
        "2 0\n0 4\n2 0/0 4",
        "2 0\n0 4\n# next\n2 0\n0 4",
        "2 0\n0 4\n---\n2 0\n0 4",
        "[2, 0]\n[0, 4]\n=====\n[2, 0]\n[0, 4]",
        "[\"2 0/0 4\", \"2,0/0,4\"]",
        "[\n  '2 0/0 4',\n  '2 0\\n0 4'\n]",
        "[{\"board\": \"2 0/0 4\"}, {\"grid\": [[2, 0], [0, 4]]}]",
        &format!("{grid}\n{grid}"),
    ] {
        assert_eq!(read(text).unwrap(), ["2 0/0 4"; 2], "{text}");
    }
    for between in ["\n# next\n", "\n---\n"] {
        assert_eq!(read(&vec![BOARD.replace('/', "\n"); 30].join(between)).unwrap(), [BOARD; 30]);
        for oblong in ["2 0 0\n0 0 4", "2 0 0 0\n0 0 0 4", "2 0\n0 0\n0 4"] {
            let error = read(&[oblong; 2].join(between)).unwrap_err().to_string();
            assert!(error.contains("one board or several"), "{oblong}: {error}");
        }
    }
}

#[test]
fn an_empty_row_that_a_square_needs_is_no_part_of_a_tables_head() {
    assert_eq!(read("|2|2|-|\n|-|-|-|\n|4|-|2|").unwrap(), ["2 2 0/0 0 0/4 0 2"]);
    assert_eq!(read("| | |\n|---|---|\n|2|4|").unwrap(), ["0 0/2 4"]);
}

#[test]
fn an_empty_last_column_is_kept() {
    assert_eq!(read("2,4,\n,,\n8,,").unwrap(), ["2 4 0/0 0 0/8 0 0"]);
    assert_eq!(read("2,0,\n4,0,\n0,2,").unwrap(), ["2 0 0/4 0 0/0 2 0"]);
    assert_eq!(read("2,4,\n4,2,").unwrap(), ["2 4/4 2"]);
}

#[test]
fn a_bad_board_is_named_by_line_and_cell() {
    for (text, complaint) in [
        ("2 0/0 4\n2 0/0 5", "line 2: cell 4: 5 is not a tile"),
        ("x 2 4 8\n0 0 0 0\n0 0 0 0\n0 0 0 0", "line 1: cell 1: `x` is not a tile"),
        ("2 2 0 0\n0 0 0 0\n0 0 0 0\na b c d", "line 4: cell 1: `a`"),
        ("x x x 2\n0 0 0 0\n0 0 0 0\n0 0 0 0", "line 1: cell 1: `x`"),
        ("o o o o\n0 0 0 2\n0 0 0 0\n0 0 0 0", "line 1: cell 1: `o`"),
        ("x x/x x\n2 0/0 4", "line 1: cell 1: `x`"),
        ("NaN,NaN,2,4\n4,8,2,2\n2,8,4,2\n4,2,8,4", "line 1: cell 1: `NaN`"),
        ("2,2\n#REF!,0\n0,2", "line 2: cell 1: `#REF!`"),
        ("2,2\n,\n0,2", "may be a gap or a row"),
        ("[[2,2],None,[0,2]]", "between rows"),
        ("2 0/0 4\nhello\n2 0/0 4", "line 2: cell 1: `hello`"),
        ("2 0/0 4\n2 0/0 4\nhello\n2 0/0 4", "line 3: cell 1: `hello`"),
        ("2 0/0 4\n\nhello", "line 3: `hello` is not a board"),
        ("2 2 0\n0 0", "line 1: row 2 has 2 cells"),
        ("1 1 0 0/2 0 1 11/0 0 0 0/0 1 0 2", "--notation exponents"),
        ("0 1 2\n2 0 0\n4 0 2", "may be a header, or a row of exponents"),
        ("0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15", "--notation exponents"),
        ("3 3 0/0 0 0/0 0 6", "--rules 6561"),
        ("1100201b00000102", "--notation hex"),
        ("ab00201b00000102", "--notation hex"),
        ("0x20100000b1020011", "--notation bitboard"),
        ("2 -2/0 0", "`-2` is not a tile"),
        ("2 2.5/0 0", "`2.5` is not a tile"),
        ("2 99999999999999999999999/0 0", "limit of 2^48"),
        ("[[2,0],[0,4]", "closing bracket"),
        ("{\"size\":3}", "grid.cells"),
        ("# nothing", "there is no board"),
        (&"2 ".repeat(40_000), "limit of 65536 bytes"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(complaint), "{text:.60}: {error}");
    }
}

#[test]
fn column_numbers_are_not_taken_for_a_row_of_exponents() {
    let read = |text| read_one(text, Notation::Exponents, Rules::Doubling).map_err(|error| error.to_string());
    for text in ["0,1,2\n1,1,0\n0,0,0\n0,0,2", "   0  1\n0  1  1\n1  0  2", ",0,1\n0,1,1\n1,0,2"] {
        assert!(read(text).unwrap_err().contains("a header that numbers the columns"), "{text}");
    }
    for text in ["0,1,2\n1,1,0\n0,0,2", "0 1 2/1 1 0/0 0 0/0 0 2"] {
        assert!(read(text).unwrap().to_string().starts_with("0 2 4/2 2 0/"), "{text}");
    }
}

#[test]
fn hex_may_have_a_row_a_line() {
    let read = |text| read_all(text, Notation::Hex, Rules::Doubling).unwrap();
    assert_eq!(read("1100\n201b\n0 0 0 0\n0102\n"), [BOARD.parse().unwrap()]);
    assert_eq!(read("11\n0a\n\n11/0a"), ["2 2/0 1024".parse().unwrap(); 2]);
}

#[test]
fn the_two_hexadecimal_orders_are_opposite() {
    let board = BOARD.parse().unwrap();
    assert_eq!(Notation::Hex.write(&board).unwrap(), "1100201b00000102");
    assert_eq!(Notation::Bitboard.write(&board).unwrap(), "0x20100000b1020011");
    let read = |text, notation| read_all(text, notation, Rules::Doubling).unwrap();
    assert_eq!(read("[0x20100000b1020011]", Notation::Bitboard), [board]);
    assert_eq!(read("[0x20100000b1020011, 0x20100000b1020011]", Notation::Bitboard), [board; 2]);
    assert_eq!(read("[\"1100201b00000102\", \"1100201b00000102\"]", Notation::Hex), [board; 2]);
    assert_eq!(read_one("g000000000000000", Notation::Hex, Rules::Doubling).unwrap().max_tile(), 65536);
}

#[test]
fn three_or_more_fs_are_large_tiles_that_differ() {
    let read = |text| Notation::Hex.write(&read_one(text, Notation::Hex, Rules::Doubling).unwrap()).unwrap();
    assert_eq!(read("21326511fff2fff1"), "21326511jhf2kig1");
    assert_eq!(read("fffg000000000000"), "ihfg000000000000");
    assert_eq!(read("ff00000000000000"), "ff00000000000000");
}

#[test]
#[ignore = "needs outside data in ARENA2048_TEST_DATA"]
fn outside_data_of_the_web_game_is_read() {
    let path = std::env::var("ARENA2048_TEST_DATA").unwrap() + "/game-state.json";
    assert_eq!(
        read(&std::fs::read_to_string(path).unwrap()).unwrap(),
        ["4 0 2 0/4 8 4 0/64 16 8 2/64 32 16 8"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), cases: 10_000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_written_reads_back(
        (rows, columns) in prop_oneof![Just((4, 4)), (2..=8usize, 2..=8usize)],
        codes in prop::collection::vec(prop_oneof![Just(0), 0..3u8, 0..18u8], 64),
        rules in prop::sample::select(&[Rules::Doubling, Rules::Tripling]),
        notation in prop::sample::select(&Notation::ALL),
    ) {
        let board = Position::from(WideBoard::new(rules, Size::new(rows, columns).unwrap(), codes));
        match notation.write(&board) {
            Ok(text) => prop_assert_eq!(read_one(&text, notation, rules), Ok(board), "{}", text),
            Err(_) => prop_assert!(matches!(notation, Notation::Bitboard | Notation::GameState | Notation::Hex)),
        }
    }

    #[test]
    fn a_line_of_a_list_reads_as_it_does_with_a_space_after_it(line in "([0248]|16|3|)([ /]([0248]|16|)){3,8}|([024] [024]/){1,3}[024] [024]") {
        // The space keeps it off the fast path.
        prop_assert_eq!(read(&format!("2 0/0 4\n{line}\n")).ok(), read(&format!("2 0/0 4\n{line} \n")).ok());
    }

    #[test]
    fn any_text_gives_boards_or_a_one_line_error(
        pieces in prop::collection::vec(prop_oneof![
            8 => prop::sample::select(&[
                "0", "2", "4 ", "2 0", " ", ",", ";", "\t", "/", "\n", "\r", "[", "]", "(", "{", "}", "|", "o---o\n",
                "#", ".", "0x", "\"", "é", "title", "1e99", "{\"grid\":{\"size\":2,\"cells\":[[null,null],",
            ]).prop_map(String::from),
            1 => any::<char>().prop_map(String::from),
        ], 0..40),
        notation in prop::sample::select(&Notation::ALL),
    ) {
        match read_all(&pieces.concat(), notation, Rules::Doubling) {
            Ok(boards) => for board in boards {
                prop_assert_eq!(board.to_string().parse(), Ok(board));
            },
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
