//! The boards against the plain rule, against each other, and against other projects' cases.

use arena2048_core::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

fn board(text: &str) -> Position {
    text.parse().unwrap()
}

/// A push to the left, written independently of `Rules::push_line`, on tile values.
fn plain_push(row: &[u64]) -> (Vec<u64>, u64) {
    let mut tiles = row.iter().copied().filter(|&tile| tile != 0).peekable();
    let mut after = Vec::new();
    let mut points = 0;
    while let Some(tile) = tiles.next() {
        let merged = tiles.next_if_eq(&tile).is_some();
        after.push(if merged { 2 * tile } else { tile });
        points += if merged { 2 * tile } else { 0 };
    }
    after.resize(row.len(), 0);
    (after, points)
}

#[test]
fn every_row_follows_the_plain_rule_in_every_direction() {
    for row in 0..=u16::MAX {
        let left = Position::from(Bitboard::from_bits(row.into()));
        let (tiles, points) = plain_push(&left.tiles().take(4).collect::<Vec<_>>());
        let right = left.mirrored();
        let up = left.transposed();
        let down = right.transposed();
        for (after, scored) in [
            (left.pushed(Move::Left).after, left.pushed(Move::Left).points),
            (right.pushed(Move::Right).after.mirrored(), right.pushed(Move::Right).points),
            (up.pushed(Move::Up).after.transposed(), up.pushed(Move::Up).points),
            (down.pushed(Move::Down).after.transposed().mirrored(), down.pushed(Move::Down).points),
        ] {
            assert_eq!(
                (after.tiles().take(4).collect::<Vec<_>>(), scored),
                (tiles.clone(), points),
                "{left}"
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 5000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_bitboard_and_the_wide_board_agree(
        codes in prop::array::uniform16(prop_oneof![0..4u8, 0..15u8]),
        word: u32,
    ) {
        let packed = Bitboard::from_codes(codes).unwrap();
        let wide = WideBoard::new(Rules::Doubling, Size::FOUR_BY_FOUR, codes);
        prop_assert_eq!(packed.to_codes(), codes);
        for direction in Move::ALL {
            let push = packed.pushed(direction);
            prop_assert_eq!(push, packed.pushes()[direction as usize]);
            prop_assert_eq!(Push { after: WideBoard::copy_of(&push.after), points: push.points }, wide.pushed(direction));
        }
        prop_assert_eq!(packed.legal_moves(), wide.legal_moves());
        for (cell, code) in packed.empty_cells().flat_map(|cell| [(cell, 1), (cell, 2)]) {
            prop_assert_eq!(SpawnPushes::new(packed).with_code(cell, code), packed.with_code(cell, code).pushes());
        }
        prop_assert_eq!(WideBoard::copy_of(&packed.spawned(word)), wide.spawned(word));
        prop_assert_eq!(WideBoard::copy_of(&packed.transposed()), wide.transposed());
        prop_assert_eq!(WideBoard::copy_of(&packed.mirrored()), wide.mirrored());
    }

    #[test]
    fn the_packed_and_the_wide_board_agree(
        codes in prop::array::uniform16(prop_oneof![0..4u8, 0..16u8]),
        (rows, columns) in (2..=8usize).prop_flat_map(|rows| (Just(rows), 2..=16 / rows)),
        rules in prop_oneof![Just(Rules::Doubling), Just(Rules::Tripling)],
        word: u32,
    ) {
        let wide = WideBoard::new(rules, Size::new(rows, columns).unwrap(), codes);
        let packed = PackedBoard::of(&wide).unwrap();
        prop_assert_eq!(WideBoard::copy_of(&packed.spawned(word)), wide.spawned(word));
        prop_assert_eq!(WideBoard::copy_of(&packed.transposed()), wide.transposed());
        for direction in Move::ALL {
            let (push, expected) = (packed.pushed(direction), wide.pushed(direction));
            prop_assert_eq!(expected.after.mass(), wide.mass());
            prop_assert_eq!(push, packed.pushes()[direction as usize]);
            match PackedBoard::of(&expected.after) {
                Some(after) => prop_assert_eq!(push, Push { after, points: expected.points }),
                None => prop_assert!(packed.may_overflow() && PackedBoard::with_room(&wide, 0).is_none()),
            }
        }
        for (cell, code) in packed.empty_cells().flat_map(|cell| [(cell, 1), (cell, 2)]) {
            prop_assert_eq!(packed.spawn_pushes()(cell, code), packed.with_code(cell, code).pushes());
        }
    }
}

#[test]
fn spawns_are_one_in_ten_rare_and_even_over_the_empty_cells() {
    let board = board("2 0 0 4/0 8 0 0/0 0 2 2/0 4 0 0");
    let mut stream = Key::new(7, Purpose::Spawns).stream(0);
    let mut counts = [[0.0f64; 2]; 16];
    for _ in 0..400_000 {
        let spawn = board.spawn_for(stream.word()).unwrap();
        counts[spawn.cell][usize::from(spawn.code) - 1] += 1.0;
    }
    for (cell, counts) in counts.into_iter().enumerate() {
        let expected = if board.code(cell) == 0 { [36_000.0, 4_000.0f64] } else { [0.0; 2] };
        for (count, expected) in counts.into_iter().zip(expected) {
            assert!((count - expected).abs() <= 4.0 * expected.sqrt(), "cell {cell}: {count}");
        }
    }
}

#[test]
fn a_merged_tile_does_not_merge_again() {
    let push = board("8 8 16 0/0 0 0 0").push(Move::Left).unwrap();
    assert_eq!((push.after, push.points), (board("16 16 0 0/0 0 0 0"), 16));
}

#[test]
fn an_illegal_push_spawns_nothing_and_uses_no_word() {
    let mut tried = Game::new(&Setup::default(), 0);
    let mut untouched = Game::new(&Setup::default(), 0);
    assert_eq!(tried.play(Move::Right), None);
    assert_eq!((tried.turn().board(), tried.turn().number()), (untouched.turn().board(), 0));
    tried.play(Move::Up);
    untouched.play(Move::Up);
    assert_eq!(tried.turn().board(), untouched.turn().board());
}

#[test]
fn a_merge_on_a_full_board_spawns_and_the_end_is_judged_after_it() {
    let start = board("8 8 32 64/32 64 128 256/8 16 32 64/32 64 128 256");
    let mut game = Game::new(&Setup::starting_from(start, 1), 0);
    assert!(start.is_full() && !game.is_over() && start.pushed(Move::Left).after.can_move());
    assert_eq!(game.play(Move::Left), Some(16));
    assert!(game.turn().board().is_full() && game.is_over());
}

#[test]
fn points_and_tiles_pass_sixteen_bits() {
    let push = board("16384 16384 16384 16384/16384 16384 0 0/0 0 0 0/0 0 0 0").push(Move::Left).unwrap();
    assert_eq!(push.points, 98304);
    let push = push.after.push(Move::Left).unwrap();
    assert_eq!((push.after, push.points), (board("65536 0 0 0/32768 0 0 0/0 0 0 0/0 0 0 0"), 65536));
    assert_eq!(board("65536 65536/0 0").pushed(Move::Right).points, 131072);
}

#[test]
fn threes_and_sixes_triple_and_never_mix() {
    let board = Position::parse("3 3 6/6 6 3/3 6 0", Rules::Tripling).unwrap();
    let push = board.pushed(Move::Left);
    assert_eq!((push.after.to_string().as_str(), push.points), ("9 6 0/18 3 0/3 6 0", 27));
    assert_eq!(Position::parse("6561 4374/13122 0", Rules::Tripling).unwrap().goal_tiles(), 2);
}

fn outside_cases(file: &str) -> Vec<Value> {
    let folder = std::env::var("ARENA2048_TEST_DATA").expect("ARENA2048_TEST_DATA names the data's folder");
    let text = std::fs::read_to_string(format!("{folder}/{file}")).unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!cases.is_empty());
    cases
}

#[test]
#[ignore = "needs outside data in ARENA2048_TEST_DATA"]
fn outside_data_agrees_on_moves() {
    for case in outside_cases("outside-moves.jsonl") {
        let before = board(case["board"].as_str().unwrap());
        let after = board(case["after"].as_str().unwrap());
        let direction = case["move"].as_str().unwrap().parse().unwrap();
        let push = before.pushed(direction);
        assert_eq!(
            (push.after, push.points),
            (after, case["points"].as_u64().unwrap_or(push.points)),
            "{case}"
        );
        assert_eq!(WideBoard::copy_of(&before).pushed(direction).after, WideBoard::copy_of(&after), "{case}");
    }
}

#[test]
#[ignore = "needs outside data in ARENA2048_TEST_DATA"]
fn outside_data_agrees_on_legality() {
    for case in outside_cases("outside-legality.jsonl") {
        let legal: Vec<Move> = board(case["board"].as_str().unwrap()).legal_moves().iter().collect();
        assert_eq!(serde_json::json!(legal), case["legal"], "{case}");
    }
}
