//! The champion on boards of both styles.

use arena2048_agents::{Advisor, Decision, LoadContext, PlayContext, catalog};
use arena2048_core::{Board, Game, Move, Position, Rules, Setup, Size};
use arena2048_search::Unit;
use serde_json::Value;

const BLOCK_BOARDS: &str = include_str!("../../../fixtures/block-boards.jsonl");

fn champion(level: u32) -> Box<dyn Advisor> {
    let context = LoadContext::new(Rules::Doubling, Size::FOUR_BY_FOUR);
    catalog::load(&format!("champion:level={level}"), &context).unwrap().advisor(&PlayContext::default())
}

fn game(start: Position, index: u64) -> Game {
    Game::new(&Setup::starting_from(start, 7), index)
}

fn play_until(champion: &mut dyn Advisor, game: &mut Game, is_done: impl Fn(&Game) -> bool) {
    while !game.is_over() && !is_done(game) {
        let choice = champion.decide_move(game.turn_mut()).unwrap();
        game.play(choice).unwrap();
    }
}

fn orientations(board: &str) -> impl Iterator<Item = Position> {
    let mut board: Position = board.parse().unwrap();
    (0..8).map(move |turn| {
        board = if turn % 2 == 0 { board.mirrored() } else { board.transposed() };
        board
    })
}

#[test]
fn it_makes_the_next_tile_from_a_block_or_a_snake_however_it_is_turned() {
    let mut champion = champion(1);
    for (start, tile, least_of_40) in [
        ("16384 4096 2048 0/8192 1024 512 2/256 128 4 2/2 4 2 0", 32768, 25),
        ("16384 8192 4096 2048/128 256 512 1024/0 0 4 2/0 0 0 2", 32768, 20),
        ("8192 4096 2048 2/1024 512 256 4/4 2 0 0/0 0 0 0", 16384, 35),
        ("4096 2048 1024 2/512 256 128 4/4 2 0 0/0 0 0 0", 8192, 35),
        ("131072 65536 16384 2/8192 4096 2048 4/1024 1024 8 2/0 0 2 4", 32768, 30),
    ] {
        let mut passed = 0;
        for (index, start) in (0..).zip(orientations(start).flat_map(|board| [board; 5])) {
            let mut game = game(start, index);
            let has_tile = |game: &Game| game.turn().board().tiles().any(|found| found == tile);
            play_until(champion.as_mut(), &mut game, has_tile);
            passed += u32::from(has_tile(&game));
        }
        assert!(passed >= least_of_40, "{start}: {passed}");
    }
}

#[test]
fn it_keeps_the_corner_through_a_gate_that_leaves_four_large_tiles() {
    let mut champion = champion(1);
    let start = "32768 16384 8192 4/2048 1024 512 2/16 8 4 0/4 2 0 0".parse().unwrap();
    let (mut passed, mut in_the_corner) = (0, 0);
    for index in 0..200 {
        let mut game = game(start, index);
        play_until(champion.as_mut(), &mut game, |game| {
            game.turn().board().tiles().sum::<u64>() >= 61440 + 200
        });
        let board = game.turn().board();
        passed += u32::from(!game.is_over());
        in_the_corner +=
            u32::from(!game.is_over() && [0, 3, 12, 15].iter().any(|&cell| board.code(cell) >= 12));
    }
    assert!(passed > 140 && in_the_corner * 10 > passed * 9, "{in_the_corner} of {passed}");
}

#[test]
fn it_gives_little_away_on_the_boards_of_a_blocks_gate() {
    let mut champion = champion(2);
    let mut losses = Vec::new();
    for case in BLOCK_BOARDS.lines().map(|line| line.parse::<Value>().unwrap()) {
        let board = case["board"].as_str().unwrap().parse().unwrap();
        let chance = |direction: Move| case["chances"][direction.name()].as_f64().unwrap_or(0.0);
        let kept = chance(champion.decide_move(game(board, 0).turn_mut()).unwrap());
        // These chances are those of a locked block, and say nothing of a move that loosens it.
        losses.extend((kept > 0.0).then(|| Move::ALL.map(chance).into_iter().fold(0.0, f64::max) - kept));
    }
    assert!(losses.len() > 90 && losses.iter().sum::<f64>() < 0.002 * losses.len() as f64, "{losses:?}");
}

#[test]
fn a_hint_is_the_move_that_it_plays_whatever_it_was_asked_before() {
    let mut adviser = champion(1);
    let mut player = champion(1);
    // These games pass from the network to a book and back.
    let start = "8192 4096 2048 4/1024 256 128 8/64 8 4 0/0 0 0 2".parse().unwrap();
    let mut games = [0, 1, 2].map(|index| game(start, index));
    for game in &mut games {
        while !game.is_over() && game.turn().number() < 350 {
            let board = *game.turn().board();
            let hint = adviser.decide(game.turn_mut()).unwrap();
            assert_eq!(
                (hint.choice, hint.unit),
                (player.decide_move(game.turn_mut()).unwrap(), Unit::Points),
                "{board}"
            );
            for (direction, value) in Move::ALL.into_iter().zip(hint.values) {
                assert_eq!(value.is_some(), board.legal_moves().contains(direction), "{board}");
            }
            assert_eq!(Decision::best_of(hint.values, hint.unit), hint, "{board}");
            game.play(hint.choice).unwrap();
        }
    }
    assert!(games.iter().any(|game| game.turn().board().max_tile() == 16384));
}
