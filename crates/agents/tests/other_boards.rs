//! The champion and the built-in networks in every game but the usual one.

use arena2048_agents::{Advisor, Decision, LoadContext, PlayContext, catalog};
use arena2048_core::{Board, Game, Position, Rules, SPAWN_CHANCES, Setup, Size};
use arena2048_search::Unit;
use arena2048_tables::BuildContext;
use arena2048_tables::small::{Objective, Problem};

fn advisor(agent: &str, setup: &Setup) -> Box<dyn Advisor> {
    catalog::load(agent, &LoadContext::of(setup)).unwrap().advisor(&PlayContext::default())
}

fn setup(rules: &str, size: &str) -> Setup {
    Setup::new(rules.parse().unwrap(), size.parse().unwrap(), 7)
}

fn decision(agent: &str, board: Position) -> Decision {
    let setup = Setup::starting_from(board, 7);
    advisor(agent, &setup).decide(Game::new(&setup, 0).turn_mut()).unwrap()
}

#[test]
fn each_network_plays_well_and_knows_what_it_will_score() {
    for (setup, games, least) in [
        (setup("2048", "2x4"), 150, 2000.0),
        (setup("2048", "4x2"), 150, 2000.0),
        (setup("2048", "3x3"), 150, 4600.0),
        (setup("2048", "3x4"), 100, 26_000.0),
        (setup("2048", "4x3"), 100, 26_000.0),
        (setup("6561", "3x3"), 400, 2500.0),
    ] {
        for agent in ["ntuple", "champion:level=2"] {
            let mut advisor = advisor(agent, &setup);
            let mut total = 0;
            for mut game in (0..games).map(|index| Game::new(&setup, index)) {
                while !game.is_over() {
                    let choice = advisor.decide_move(game.turn_mut()).unwrap();
                    game.play(choice).unwrap();
                }
                total += game.turn().score();
            }
            let mean = total as f64 / games as f64;
            let Decision { choice, values, unit, .. } =
                advisor.decide(Game::new(&setup, 0).turn_mut()).unwrap();
            let expected = values[choice as usize].unwrap();
            let place = format!("{agent}, {}: {mean}, and it expects {expected}", setup.variant());
            assert!(mean > least && unit == Unit::Points && (expected / mean - 1.0).abs() < 0.2, "{place}");
        }
    }
}

#[test]
fn a_board_on_its_side_has_the_same_values() {
    let board: Position = "512 256 8 2/64 16 4 0/4 2 0 0".parse().unwrap();
    let [up, right, down, left] = decision("ntuple:depth=2", board).values;
    assert_eq!(decision("ntuple:depth=2", board.transposed()).values, [left, down, right, up]);
}

#[test]
fn it_plays_the_smallest_boards_perfectly() {
    let Decision { choice, values, unit, .. } = decision("champion", "2 0/0 2".parse().unwrap());
    assert!(unit == Unit::Points && (60.0..75.0).contains(&values[choice as usize].unwrap()), "{values:?}");
    let perfect = Problem { rules: Rules::Doubling, size: "2x3".parse().unwrap(), chances: SPAWN_CHANCES }
        .tabulate(Objective::Score, &BuildContext::within(100, &Default::default()))
        .unwrap();
    for board in ["32 16/4 8/0 2", "2 2 0/64 8 4"].map(|board| board.parse::<Position>().unwrap()) {
        assert_eq!(decision("champion:level=1", board).values, perfect.values(&board).unwrap());
    }
}

#[test]
fn it_takes_any_size_under_either_rules_with_any_tiles() {
    for rules in [Rules::Doubling, Rules::Tripling] {
        for size in (2..=8).flat_map(|rows| (2..=8).map(move |columns| Size::new(rows, columns).unwrap())) {
            let setup = Setup::new(rules, size, 7);
            let mut champion = advisor("champion:level=1", &setup);
            let fresh = *Game::new(&setup, 0).turn().board();
            for start in
                [fresh, fresh.with_code(0, 15).with_code(1, 15), fresh.with_code(0, 40).with_code(1, 40)]
            {
                let mut game = Game::new(&Setup::starting_from(start, 7), 0);
                while !game.is_over() && game.turn().number() < 10 {
                    let hint = champion.decide(game.turn_mut()).unwrap();
                    assert_eq!(Decision::best_of(hint.values, hint.unit).choice, hint.choice, "{start}");
                    assert!(hint.values.iter().flatten().all(|value| value.is_finite()), "{start}");
                    let choice = champion.decide_move(game.turn_mut()).unwrap();
                    game.play(choice).unwrap();
                }
            }
        }
    }
}

#[test]
fn a_push_into_certain_death_is_worth_its_own_points() {
    let Decision { values, .. } =
        decision("champion:level=2", "64 128 64/128 16 256/4 4 32".parse().unwrap());
    assert_eq!(values[3], Some(8.0));
}

#[test]
fn past_the_usual_end_of_a_game_its_values_are_still_near_the_true_ones() {
    // Perfect play makes 44 more points here.
    let Decision { choice, values, .. } =
        decision("champion:level=2", "4 2 2/128 64 4/1024 256 32".parse().unwrap());
    assert!((30.0..100.0).contains(&values[choice as usize].unwrap()), "{values:?}");
}

#[test]
fn the_networks_share_four_megabytes() {
    let length = |name| {
        std::fs::metadata(format!("{}/src/networks/{name}.weights", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
            .len()
    };
    assert!(["2x4", "3x3", "3x4", "6561"].map(length).iter().sum::<u64>() <= 4_000_000);
}

#[test]
fn a_certain_death_has_no_chance_of_the_milestone_and_a_waiting_pair_has_nearly_all() {
    let chances =
        |board: &str| decision("champion:level=2", board.parse().unwrap()).milestone.unwrap().chances;
    assert_eq!(chances("32 16 32/8 128 32/32 8 32"), [Some(0.0), None, Some(0.0), None]);
    assert!(chances("16384 16384 0 0/0 0 0 0/0 0 0 0/0 0 0 2")[0] > Some(0.98));
}
