//! Every back end against the games of `arena2048-core`.

use arena2048_core::*;
use arena2048_kernels::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The baseline agents, as the manual words them.
fn plain_game(
    policy: Policy,
    setup: &Setup,
    index: u64,
    max_moves: u64,
    stop_code: Option<u8>,
) -> (Position, u64, Vec<Move>, bool) {
    let mut is_reached = false;
    let mut game = Game::new(setup, index);
    let mut actions: Vec<Move> = Vec::new();
    while !is_reached && !game.is_over() && game.turn().number() < max_moves {
        let board = *game.turn().board();
        let legal = game.turn().legal();
        let choice = match policy {
            Policy::Random => legal.iter().nth(game.turn_mut().stream().below(legal.len() as u32) as usize),
            Policy::Greedy(order) => order.into_iter().rev().max_by_key(|&m| board.push(m).map(|p| p.points)),
            Policy::Priority(order) => order.into_iter().find(|&m| legal.contains(m)),
            Policy::Cycle(order) => {
                let next = actions.last().map_or(0, |last| order.iter().position(|m| m == last).unwrap() + 1);
                order.into_iter().cycle().skip(next).find(|&m| legal.contains(m))
            }
        };
        actions.push(choice.unwrap());
        game.play(choice.unwrap()).unwrap();
        is_reached =
            stop_code.is_some_and(|code| has_merged_into(&board, &board.pushed(choice.unwrap()).after, code));
    }
    (*game.turn().board(), game.turn().score(), actions, is_reached)
}

fn position(codes: [u8; 16]) -> Position {
    WideBoard::new(Rules::Doubling, Size::FOUR_BY_FOUR, codes).into()
}

#[test]
fn lanes_draw_the_words_of_the_streams() {
    let checksum = |backend| random_words_checksum(backend, Key::new(5, Purpose::Agent), 9);
    for backend in Backend::available() {
        assert_eq!(checksum(backend), checksum(Backend::SCALAR), "{backend}");
    }
}

/// Only many games at once are bit-sliced, and the plain games are too slow for that many.
#[test]
fn sliced_games_are_those_of_the_scalar_back_end() {
    let order = [Move::Down, Move::Left, Move::Up, Move::Right];
    let fresh = [0; 16];
    let crowded = [6, 5, 4, 3, 1, 2, 3, 0, 1, 0, 2, 0, 0, 0, 0, 1];
    // These merge into a 32768 within one block, and those into a tile that four bits cannot hold.
    let (large, huge) = ([11; 16], [14; 16]);
    for (policy, boards, opening_spawns, max_moves, chances) in [
        (Policy::Random, &[fresh][..], 2, u64::MAX, "1/10"),
        (Policy::Random, &[crowded], 1, 37, "1/2"),
        (Policy::Priority(order), &[fresh, crowded], 2, 50, "1/10"),
        (Policy::Cycle(order), &[large], 0, 40, "254/255"),
        (Policy::Random, &[huge, large, crowded], 0, 40, "1/10"),
    ] {
        let playouts = Playouts {
            policy,
            spawn_key: Key::new(9, Purpose::Spawns),
            agent_key: Key::new(9, Purpose::Agent),
            opening_spawns,
            max_moves,
            stop_code: None,
            chances: chances.parse().unwrap(),
            keep_moves: true,
        };
        let play = |backend| {
            let mut played = vec![None; 2500];
            let starts = (0..2500).map(|game| Start { game, codes: boards[game as usize % boards.len()] });
            playouts.play(backend, starts, |end| {
                played[end.game as usize] = Some((end.codes, end.score, end.moves, end.actions.to_vec()));
            });
            played
        };
        let expected = play(Backend::SCALAR);
        for backend in Backend::available() {
            assert!(play(backend) == expected, "{backend}: {playouts:?}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 200, failure_persistence: None, ..Default::default() })]

    #[test]
    fn lanes_play_the_plain_games(
        seed: u64,
        first in prop_oneof![Just(0), Just(u64::from(u32::MAX) - 20), 0..u64::MAX - 100],
        order in Just(Move::ALL).prop_shuffle(),
        agent in 0..4usize,
        start in prop::option::of(prop_oneof![
            prop::array::uniform16(0..=Playouts::MAX_START_CODE),
            prop::array::uniform16(15..=Playouts::MAX_START_CODE),
            prop::array::uniform16(4..7u8),
            // These tiles add up to 65536 within a few moves, and may then merge into one.
            Just([15, 14, 13, 12, 8, 9, 10, 11, 7, 6, 5, 4, 0, 0, 2, 2]),
            Just([15, 14, 14, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
        ]),
        max_moves in prop_oneof![Just(u64::MAX), 1..70u64],
        stop_code in prop::option::of(2..9u8),
        chances in prop::sample::select(&["1/10", "1/10", "1/2", "254/255", "1"]),
    ) {
        let policy = [Policy::Random, Policy::Greedy(order), Policy::Priority(order), Policy::Cycle(order)][agent];
        let fresh = Setup::new(Rules::Doubling, Size::FOUR_BY_FOUR, seed);
        let setup = start.map_or(fresh, |codes| Setup::starting_from(position(codes), seed));
        let setup = setup.with_chances(chances.parse().unwrap());
        let games = first..first + 100;
        let expected: Vec<_> = games.clone().map(|game| Some(plain_game(policy, &setup, game, max_moves, stop_code))).collect();
        let playouts = Playouts {
            policy,
            spawn_key: Key::new(seed, Purpose::Spawns),
            agent_key: Key::new(seed, Purpose::Agent),
            opening_spawns: if start.is_some() { 0 } else { 2 },
            max_moves,
            stop_code,
            chances: setup.chances(),
            keep_moves: true,
        };
        for backend in Backend::available() {
            let mut played = vec![None; 100];
            let starts = games.clone().map(|game| Start { game, codes: start.unwrap_or_default() });
            playouts.play(backend, starts, |end| {
                assert_eq!(end.moves, end.actions.len() as u64);
                played[(end.game - first) as usize] = Some((position(end.codes), end.score, end.actions.to_vec(), end.is_reached));
            });
            prop_assert_eq!(&played, &expected, "{}", backend);
        }
    }
}
