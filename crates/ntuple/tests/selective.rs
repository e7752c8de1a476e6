//! The built-in model under the search, on boards of every kind.

use std::sync::{Arc, LazyLock};

use arena2048_core::{
    Bitboard, Board, Key, Move, MoveSet, Position, Purpose, Rules, SPAWN_CHANCES, Size, SpawnChances, Stop,
    Stream,
};
use arena2048_kernels::Backend;
use arena2048_ntuple::{BUILT_IN, Model, NetworkEvaluator, WeightLookup};
use arena2048_search::MoveValues;
use arena2048_search::selective::{Calibration, Effort, Prospect, Selective, Worths};

static MODEL: LazyLock<Model> = LazyLock::new(|| Model::decode(BUILT_IN, &Stop::default()).unwrap());

fn player(effort: Effort) -> Selective<NetworkEvaluator> {
    MODEL.search(Backend::fastest(), effort, &Stop::default())
}

fn stream(number: u64) -> Stream {
    Key::new(5, Purpose::TrainingSpawns).stream(number)
}

fn best(values: MoveValues) -> Option<Move> {
    let valued = Move::ALL.into_iter().filter_map(|direction| Some((values[direction as usize]?, direction)));
    valued.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, direction)| direction)
}

/// The boards of a game of level 1, each with the score so far.
fn game(start: &str, number: u64, max_moves: usize) -> Vec<(Position, u64)> {
    let (mut search, mut spawns) = (player(Effort::LEVELS[0]), stream(number));
    let next = |(board, score): &(Position, u64)| {
        let push = board.push(best(search.values(board, SPAWN_CHANCES, MoveSet::ALL))?).unwrap();
        Some((push.after.spawned(spawns.word()), score + push.points))
    };
    std::iter::successors(Some((start.parse().unwrap(), 0)), next).take(max_moves).collect()
}

const NEW_GAME: &str = "0 0 0 0/0 2 0 0/0 0 0 0/0 0 2 0";

/// Tiles of up to 131072 in no order, on boards from nearly empty to full.
fn scrambled_boards(count: u64) -> impl Iterator<Item = Position> {
    (0..count).map(|number| {
        let mut stream = stream(number);
        let (largest, holes) = (1 + stream.below(17), stream.below(16));
        let mut tile = |_| if stream.below(16) < holes { 0 } else { 2 << stream.below(largest) };
        let tiles: Vec<u64> = (0..16).map(&mut tile).collect();
        Position::from_tiles(Rules::Doubling, Size::FOUR_BY_FOUR, &tiles).unwrap()
    })
}

#[test]
fn the_built_in_file_fits_a_crate_and_has_every_bucket() {
    assert!(BUILT_IN.len() < 9_900_000);
    assert_eq!(MODEL.calibration.buckets.len(), Calibration::BUCKETS);
    assert!(MODEL.calibration.buckets.iter().all(|bucket| bucket.value > 0.0 && bucket.reward >= 0.0));
}

fn prospects(search: &mut Selective<NetworkEvaluator>, board: &Position) -> [Option<Prospect>; 4] {
    search.prospects(board, SPAWN_CHANCES, MoveSet::ALL, MoveSet::ALL, &Worths::as_valued())
}

#[test]
fn without_effort_the_values_are_the_networks() {
    let mut lookup = WeightLookup::new(MODEL.network.clone(), Backend::fastest());
    let mut search = player(Effort::NONE);
    for (board, _) in game(NEW_GAME, 0, 300) {
        let played = best(search.values(&board, SPAWN_CHANCES, MoveSet::ALL)).unwrap();
        let after = Bitboard::of(&board.push(played).unwrap().after).unwrap();
        let expected = lookup.values(&[after])[0] as f64 / MODEL.network.point() as f64;
        assert_eq!(search.values(&board, SPAWN_CHANCES, MoveSet::ALL)[played as usize], Some(expected));
    }
}

#[test]
fn values_depend_on_neither_earlier_searches_nor_the_back_end() {
    // A small table, so that boards take each other's places.
    let effort = Effort { threshold: 1.0, max_nodes: 1 << 9 };
    let mut used = player(effort);
    let boards = game(NEW_GAME, 1, 4000).into_iter().skip(3600).map(|(board, _)| board);
    for board in boards.chain(scrambled_boards(100)) {
        let mut fresh = MODEL.search(Backend::SCALAR, effort, &Stop::default());
        assert_eq!(prospects(&mut used, &board), prospects(&mut fresh, &board), "{board}");
    }
}

#[test]
fn every_legal_move_of_any_board_has_a_value_within_the_limit_of_nodes() {
    let effort = Effort::LEVELS[1];
    let mut search = player(effort);
    for board in scrambled_boards(1000) {
        assert_eq!(board.push(search.choose(&board, SPAWN_CHANCES)).is_some(), board.can_move(), "{board}");
        for (prospect, direction) in prospects(&mut search, &board).into_iter().zip(Move::ALL) {
            assert_eq!(prospect.is_some(), board.push(direction).is_some(), "{board}");
            let Some(Prospect { chances, death, points }) = prospect else { continue };
            let is_whole = (chances.iter().sum::<f32>() + death - 1.0).abs() < 0.001;
            assert!(
                is_whole && chances.iter().all(|&chance| chance >= 0.0) && points >= 0.0,
                "{board}: {prospect:?}"
            );
        }
        // The last node to be expanded has at most 15 cells, 2 tiles and 4 moves.
        assert!(search.searched().len() < effort.max_nodes + 120, "{board}");
    }
}

#[test]
fn the_search_sees_a_death_by_the_true_chances() {
    // After a move to the right a 2 leaves a merge, and a 4 ends the game.
    let board: Position = "1024 512 256 128/64 32 16 8/2 4 8 16/16 64 128 0".parse().unwrap();
    let mut search = player(Effort { threshold: 1e-6, max_nodes: 1 << 10 });
    let mut right = |chances: &str| {
        search.values(&board, chances.parse::<SpawnChances>().unwrap(), MoveSet::ALL)[Move::Right as usize]
            .unwrap()
    };
    let reward = f64::from(MODEL.calibration.buckets[(board.tiles().sum::<u64>() / 32) as usize].reward);
    assert_eq!(right("1/1"), reward);
    assert!(right("0/1") > reward + 1.0);
}

#[test]
fn a_lost_game_still_gets_a_legal_move() {
    let mut calibration = Calibration::clone(&MODEL.calibration);
    calibration.buckets.iter_mut().for_each(|bucket| bucket.reward = 0.0);
    let model = Model { network: MODEL.network.clone(), calibration: Arc::new(calibration) };
    let mut search = model.search(Backend::fastest(), Effort::LEVELS[3], &Stop::default());
    let board = "4 4 16 512/8192 128 8 16384/4 1024 128 256/2 2048 2 4".parse().unwrap();
    assert_eq!(search.values(&board, SPAWN_CHANCES, MoveSet::ALL), [None, Some(0.0), None, Some(0.0)]);
    assert_eq!(search.choose(&board, SPAWN_CHANCES), Move::Right);
}

#[test]
fn a_stopped_search_still_gives_the_networks_values() {
    let stop = Stop::default();
    stop.request();
    let mut stopped = MODEL.search(Backend::fastest(), Effort::LEVELS[3], &stop);
    let board = "2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4".parse().unwrap();
    assert_eq!(stopped.advise(&board, SPAWN_CHANCES), player(Effort::NONE).advise(&board, SPAWN_CHANCES));
}

#[test]
fn it_plays_on_through_and_past_65536() {
    for (start, tile) in [
        ("32768 16384 8192 4096/0 0 2048 2048/0 0 0 0/0 0 0 2", 65536),
        ("32768 32768 0 0/0 0 0 0/0 0 0 0/0 0 0 2", 65536),
        ("65536 32768 32768 0/0 0 0 0/0 0 0 0/0 0 0 2", 131072),
    ] {
        let lasts =
            |&number: &u64| game(start, number, 1500).get(1499).is_some_and(|end| end.0.max_tile() == tile);
        assert!((0..10).filter(lasts).count() >= 8, "{start}");
    }
}
