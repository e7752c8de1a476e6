//! The champion on boards of both styles.

use arena2048_agents::{Advisor, Decision, LoadContext, Milestone, PlayContext, catalog};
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
fn a_hint_is_nearly_always_the_move_that_it_plays_and_depends_on_no_earlier_one() {
    let (mut adviser, mut player) = (champion(2), champion(2));
    // These games pass from the network to a book and back.
    let start = "8192 4096 2048 4/1024 256 128 8/64 8 4 0/0 0 0 2".parse().unwrap();
    let mut games = [0, 1, 2].map(|index| game(start, index));
    let (mut moves, mut same) = (0, 0);
    for game in &mut games {
        while !game.is_over() && game.turn().number() < 350 {
            let board = *game.turn().board();
            let hint = adviser.decide(game.turn_mut()).unwrap();
            for (direction, value) in Move::ALL.into_iter().zip(hint.values) {
                let points = board.push(direction).map(|push| push.points as f64);
                assert!(value >= points && value.is_some() == points.is_some(), "{board}");
            }
            assert_eq!(
                (Decision::best_of(hint.values, hint.unit).choice, hint.unit),
                (hint.choice, Unit::Points)
            );
            if moves % 50 == 0 {
                assert_eq!(champion(2).decide(game.turn_mut()).unwrap(), hint, "{board}");
            }
            let played = player.decide_move(game.turn_mut()).unwrap();
            (moves, same) = (moves + 1, same + u32::from(played == hint.choice));
            game.play(played).unwrap();
        }
    }
    assert!(same * 100 >= moves * 95, "{same} of {moves}");
    assert!(games.iter().any(|game| game.turn().board().max_tile() == 16384));
}

fn hint(level: u32, board: &str) -> Decision {
    champion(level).decide(game(board.parse().unwrap(), 0).turn_mut()).unwrap()
}

#[test]
fn a_milestones_chance_is_how_often_it_is_made_and_every_level_gives_about_the_same_value() {
    let mut player = champion(2);
    for board in [
        "16384 8192 4096 0/2048 1024 512 0/256 128 64 2/32 16 4 4",
        "32768 16384 8192 4096/256 512 1024 2048/128 64 16 8/2 2 4 0",
    ] {
        let Decision { choice, values, milestone, .. } = hint(2, board);
        let Milestone { tile, chances } = milestone.unwrap();
        let mut made = 0.0;
        for mut game in (0..300).map(|index| game(board.parse().unwrap(), index)) {
            play_until(player.as_mut(), &mut game, |game| game.turn().board().max_tile() == tile);
            made += f64::from(game.turn().board().max_tile() == tile) / 300.0;
        }
        assert!((chances[choice as usize].unwrap() - made).abs() < 0.08, "{board}: {chances:?} and {made}");
        for level in [1, 3, 4] {
            let other = hint(level, board);
            let ratio = other.values[other.choice as usize].unwrap() / values[choice as usize].unwrap();
            assert!((0.8..1.25).contains(&ratio), "{board} at level {level}: {ratio}");
        }
    }
}

#[test]
fn a_move_in_a_quiet_stretch_costs_little_unless_it_risks_the_game() {
    let fresh = hint(2, "2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4").values.map(Option::unwrap);
    assert!(fresh.iter().all(|value| (value / fresh[0] - 1.0).abs() < 1e-3), "{fresh:?}");
    // After a move to the left, one spawn in twenty nearly ends the game. After one down, any does.
    let [_, _, down, left] = hint(2, "8 32 8 4/16 64 16 2/4 4 128 32/0 2 16 8").values;
    assert!(down == Some(0.0) && (0.8..0.96).contains(&(left.unwrap() / fresh[0])), "{left:?}");
    let lost = hint(2, "2048 128 128 8/8 16 4 16/16 256 2 4/256 2048 128 16");
    assert_eq!(lost.values, [None, Some(256.0), None, Some(256.0)]);
}

#[test]
fn values_stay_in_points_with_tiles_of_any_size() {
    let value = |tile: u64| {
        let Decision { choice, values, unit, .. } = hint(2, &format!("{tile} 2 0 0/0 0 0 0/0 0 0 0/0 0 0 2"));
        assert_eq!(unit, Unit::Points);
        values[choice as usize].unwrap()
    };
    assert!((200_000.0..270_000.0).contains(&value(65536)), "{}", value(65536));
    assert!([1 << 17, 1 << 30].iter().all(|&tile| (value(tile) / value(65536) - 1.0).abs() < 0.01));
}

#[test]
fn values_follow_the_chance_of_a_4() {
    let setup = Setup::default().with_chances("1/2".parse().unwrap());
    let mut champion =
        catalog::load("champion:level=2", &LoadContext::of(&setup)).unwrap().advisor(&PlayContext::default());
    let Decision { choice, values, .. } = champion.decide(Game::new(&setup, 0).turn_mut()).unwrap();
    // Its games average 143,000.
    assert!((130_000.0..155_000.0).contains(&values[choice as usize].unwrap()), "{values:?}");
}
