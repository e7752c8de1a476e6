//! An evaluator and two agents made from the public interface alone, as `docs/architecture.md` describes.

use std::sync::Arc;

use arena2048_agents::options::{Number, OneOf, OptionDef, Options};
use arena2048_agents::searching::{self, CUTOFF, Depths, TIME, depth_option};
use arena2048_agents::{Agent, AgentDef, AgentFactory, LoadContext, PlayContext, catalog};
use arena2048_core::{Game, Move, Position, Result, Rules, Setup, Size, Stop, Turn};
use arena2048_search::heuristic::Heuristic;
use arena2048_search::selective::{Effort, Selective, calibrate};
use arena2048_search::{Depth, Evaluator, Expectimax, Limits, MoveValues, ScoreEvaluator, SearchBoard, Unit};

/// Counts the empty cells.
struct Room;

const CELL: i64 = 1000;

impl Evaluator for Room {
    fn unit(&self) -> Unit {
        Unit::None
    }

    fn value(&mut self, after: &impl SearchBoard) -> i64 {
        CELL * after.empty_cells().len() as i64
    }

    fn to_unit(&self, value: i64) -> f64 {
        value as f64 / CELL as f64
    }
}

const ROOMY: AgentDef = AgentDef {
    name: "roomy",
    about: "searches for the most empty cells",
    revision: 1,
    options: &[&DEPTH, &CUTOFF, &TIME],
    build: build_roomy,
};

const DEPTH: OptionDef<Depths> = depth_option(2);

fn build_roomy(options: &mut Options, context: &LoadContext) -> Result<AgentFactory> {
    let limits = searching::limits(options, &DEPTH, context.size)?;
    Ok(AgentFactory::of_advisor(move |play| Expectimax::new(Room, limits, &play.stop)))
}

const LEAN: AgentDef = AgentDef {
    name: "lean",
    about: "pushes to one side when it can, and else at random",
    revision: 1,
    options: &[&SIDE, &WARMUP],
    build: build_lean,
};

const SIDE: OptionDef<OneOf<Move>> = OptionDef {
    key: "side",
    about: "left or right",
    values: OneOf(&[("left", Move::Left), ("right", Move::Right)]),
    default: Move::Left,
};

const WARMUP: OptionDef<Number<u64>> = OptionDef {
    key: "warmup",
    about: "random moves to start with",
    values: Number { what: "a whole number", range: 0..=100 },
    default: 0,
};

fn build_lean(options: &mut Options, _: &LoadContext) -> Result<AgentFactory> {
    let (side, warmup) = (options.get(&SIDE), options.get(&WARMUP));
    Ok(AgentFactory::of_agent(move |_| Lean { side, warmup }))
}

struct Lean {
    side: Move,
    warmup: u64,
}

impl Agent for Lean {
    fn choose(&mut self, turn: &mut Turn) -> Move {
        let legal = turn.legal();
        if turn.number() >= self.warmup && legal.contains(self.side) {
            return self.side;
        }
        let place = turn.stream().below(legal.len() as u32);
        legal.iter().nth(place as usize).expect("a turn has a legal move")
    }
}

fn context() -> LoadContext {
    LoadContext::new(Rules::Doubling, Size::FOUR_BY_FOUR)
}

fn load(agent: &AgentDef, options: &str) -> AgentFactory {
    agent.load(options, &context()).unwrap()
}

/// The values of up, right, down and left.
fn values(board: &str, depth: u32) -> MoveValues {
    let limits = Limits { depth: Depth::Fixed(depth), cutoff: 0.0, time: None };
    Expectimax::new(Room, limits, &Stop::default()).values(&board.parse().unwrap())
}

/// Plays a game to its end, and returns its score and its moves, each with the turn that it answered.
fn play(factory: &AgentFactory, index: u64) -> (u64, Vec<(Turn, Move)>) {
    let mut advisor = factory.advisor(&PlayContext::default());
    let mut game = Game::new(&Setup::new(Rules::Doubling, Size::FOUR_BY_FOUR, 7), index);
    let mut moves = Vec::new();
    while !game.is_over() {
        let choice = advisor.decide(game.turn_mut()).unwrap().choice;
        moves.push((game.turn().clone(), choice));
        assert!(game.play(choice).is_some(), "{choice} is illegal on {}", game.turn().board());
    }
    (game.turn().score(), moves)
}

/// The identity's options, in the order of their keys.
fn recorded(factory: &AgentFactory) -> String {
    factory.identity.options.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")
}

#[test]
fn depth_one_counts_the_empty_cells_after_each_push() {
    assert_eq!(values("2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0", 1), [None, Some(15.0), Some(14.0), Some(15.0)]);
}

#[test]
fn depth_two_takes_the_mean_over_the_spawns() {
    // After right, a 2 can merge and a 4 ends the game. After down, either can merge.
    assert_eq!(values("2 4/8 0", 2), [None, Some(0.9), Some(1.0), None]);
}

#[test]
fn the_depth_option_reaches_the_search() {
    let board: Position = "2 4/8 0".parse().unwrap();
    let context = LoadContext::new(Rules::Doubling, Size::new(2, 2).unwrap());
    let decide = |options| {
        let mut advisor = ROOMY.load(options, &context).unwrap().advisor(&PlayContext::default());
        let decision = advisor.decide(Game::new(&Setup::starting_from(board, 7), 0).turn_mut()).unwrap();
        (decision.choice, decision.values)
    };
    assert_eq!(decide("depth=1"), (Move::Right, [None, Some(1.0), Some(1.0), None]));
    assert_eq!(decide(""), (Move::Down, [None, Some(0.9), Some(1.0), None]));
}

#[test]
fn the_searching_toy_plays_legal_games_and_beats_random() {
    let total = |factory: AgentFactory| (0..5).map(|index| play(&factory, index).0).sum::<u64>();
    let roomy = total(load(&ROOMY, ""));
    let random = total(catalog::load("random", &context()).unwrap());
    assert!(roomy > 3 * random, "{roomy} against {random}");
}

#[test]
fn the_leaning_toy_plays_legal_games_as_its_options_say() {
    for (options, side, warmup) in [("", Move::Left, 0), ("side=right,warmup=20", Move::Right, 20)] {
        let (_, moves) = play(&load(&LEAN, options), 0);
        let strays = |(turn, choice): &(Turn, Move)| turn.legal().contains(side) && *choice != side;
        let (early, late) = moves.split_at(warmup);
        assert_eq!(early.iter().any(strays), warmup > 0, "{options}");
        assert!(!late.is_empty() && !late.iter().any(strays), "{options}");
    }
}

#[test]
fn random_choices_follow_from_the_seed_and_the_game() {
    let factory = load(&LEAN, "warmup=100");
    let moves = |index| play(&factory, index).1.into_iter().map(|(_, choice)| choice).collect::<Vec<_>>();
    assert_eq!(moves(0), moves(0));
    assert_ne!(moves(0), moves(1));
}

#[test]
fn the_identity_has_the_defaults_and_the_given_options() {
    let lean = load(&LEAN, "");
    assert_eq!((lean.identity.name.as_str(), lean.identity.revision), ("lean", 1));
    assert_eq!(recorded(&lean), "side=left,warmup=0");
    assert_eq!(recorded(&load(&LEAN, "warmup=007, side=right")), "side=right,warmup=7");
    assert_eq!(recorded(&load(&ROOMY, "")), "cutoff=0.0001,depth=2");
    assert_eq!(recorded(&load(&ROOMY, "depth=auto,cutoff=1e-2")), "cutoff=0.01,depth=auto");
}

#[test]
fn a_time_lifts_the_depth_and_is_not_repeatable() {
    let timed = load(&ROOMY, "time=5");
    assert_eq!(recorded(&timed), "cutoff=0.0001,depth=12,time=5");
    assert!(!timed.identity.repeatable);
    assert!(load(&ROOMY, "").identity.repeatable);
}

#[test]
fn a_wrong_option_is_told_what_to_write() {
    for (agent, options, expected) in [
        (LEAN, "side=up", "lean: side cannot be `up`; use left or right"),
        (LEAN, "warmup=101", "lean: warmup cannot be `101`; use a whole number from 0 to 100"),
        (
            LEAN,
            "sid=left",
            "lean: there is no option `sid`; did you mean `side`? this agent takes side, warmup",
        ),
        (LEAN, "side", "lean: side has no value; write side=left"),
        (LEAN, "side=left,side=right", "lean: side is given twice; keep one"),
        (ROOMY, "depth=0", "roomy: depth cannot be `0`; use auto or a whole number from 1 to 12"),
    ] {
        let error = agent.load(options, &context()).expect_err(options);
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn the_selective_search_takes_any_evaluator_and_improves_on_it() {
    fn assert_improves<E: Evaluator>(evaluator: impl Fn() -> E) {
        let stop = &Stop::default();
        let calibration = Arc::new(calibrate(&evaluator, 20, stop).unwrap());
        let [alone, searched] = [Effort::NONE, Effort::LEVELS[1]].map(|effort| {
            let mut search = Selective::new(evaluator(), calibration.clone(), effort, stop);
            let moves_survived = |index| {
                let mut game = Game::new(&Setup::default(), index);
                while !game.is_over() && game.turn().number() < 3000 {
                    game.play(search.choose(game.turn().board(), game.turn().chances())).unwrap();
                }
                game.turn().number()
            };
            (0..10).map(moves_survived).sum::<u64>()
        });
        assert!(2 * searched > 3 * alone, "{searched} moves against {alone}");
    }
    assert_improves(|| Room);
    assert_improves(ScoreEvaluator::default);
    assert_improves(Heuristic::tuned);
}
