//! A program written against the library of release 0.1.0. It names every public item, and must
//! keep compiling and passing as it is.

use std::collections::{BTreeMap, HashSet};
use std::panic::{RefUnwindSafe, UnwindSafe};

use arena2048::{
    Agent, AgentSummary, Board, Cells, Error, ErrorKind, Game, Move, MoveSet, Position, Push, Regret, Result,
    Rules, Setup, Size, Spawn, Stream, Summary, Timing, Tournament, Turn,
};
use rand::SeedableRng;

const BOARD: &str = "2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4";

/// Plays as the built-in `random` does.
struct Random;

impl Agent for Random {
    fn choose(&mut self, turn: &mut Turn) -> Move {
        let legal: MoveSet = turn.legal();
        let stream: &mut Stream = turn.stream();
        legal.iter().nth(stream.below(legal.len() as u32) as usize).unwrap()
    }
}

#[test]
fn a_tournament_has_its_settings_and_its_figures() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let tournament = Tournament::new().custom("mine", || Random).agent("theirs=random").threads(2);
    let summary: Summary = tournament.clone().out(folder.path().join("run")).run()?;
    assert_eq!((summary.setup, summary.goal), (Setup::default(), 2048));
    assert!(folder.path().join("run/games.jsonl").exists());
    for agent in &summary.agents {
        let AgentSummary { games, failed, total_score, total_moves, max_score, max_tile, .. } = *agent;
        assert_eq!((games, failed, total_score, total_moves), (1000u64, 0u64, 1_082_936u128, 117_287u128));
        assert_eq!((max_score, max_tile, agent.wins, agent.goal_tiles), (3460u64, 256u64, 0u64, 0u64));
        assert_eq!((agent.mean_score, agent.median_score), (1082.936, 1048.0));
        assert_eq!(agent.mean_score_ci95.unwrap().map(f64::round), [1050.0, 1116.0]);
        assert_eq!((agent.max_tile_counts[&256], agent.share_reaching(128)), (79, 0.555));
        assert_eq!((agent.win_rate_ci95[0], agent.time_budget), (0.0, false));
        assert_eq!(agent.failures, BTreeMap::<String, u64>::new());
        let Timing { seconds, moves_per_second, seconds_per_move, .. } = agent.timing;
        assert!(seconds > 0.0 && moves_per_second > 0.0 && seconds_per_move > 0.0);
    }
    assert_eq!(serde_json::to_value(&summary).unwrap()["agents"][1]["agent"], summary.agents[1].agent);

    let cut = tournament.first_game(1).games(2).max_moves(120).run()?;
    assert_eq!(cut.agents[0].total_moves, 120 + 117);
    Ok(())
}

#[test]
fn regret_is_measured() -> Result<()> {
    let small = Setup::new(Rules::Doubling, Size::new(2, 2)?, 1);
    let summary = Tournament::default().setup(small).games(10).regret().agent("greedy").run()?;
    let Regret { optimal_score, share_of_optimal, mean_regret, mean_regret_ci95, .. } =
        summary.agents[0].regret.unwrap();
    assert_eq!(format!("{optimal_score:.6}"), "66.964149");
    assert_eq!(share_of_optimal, summary.agents[0].mean_score / optimal_score);
    assert!(mean_regret < mean_regret_ci95.unwrap()[1]);
    Ok(())
}

#[test]
fn a_board_is_read_in_any_usual_form() -> Result<()> {
    let board: Position = BOARD.parse()?;
    for text in [
        "[[2, 2, 0, 0], [4, 0, 2, 2], [2, 2, 0, 0], [0, 2, 0, 4]]",
        "My board\r\n2,2,,\r\n4,,2,2\r\n2,2,,\r\n,2,,4\r\n",
        &board.grid(),
        &board.grid_with_score(12),
    ] {
        assert_eq!(arena2048::read_board(text, Rules::Doubling)?, board);
    }
    for text in ["2,2,0,0\r\n4,0,2,2\r\n2,2,0,0\r\n0,2,0,4\r\n", "2 2 0 0 4 0 2 2 2 2 0 0 0 2 0 4"] {
        assert_eq!(Position::parse(text, Rules::Doubling)?, board);
    }
    let written = serde_json::json!({ "rules": "2048", "size": "2x2", "seed": "5", "start": "2 0/0 4" });
    let setup: Setup = serde_json::from_value(written).unwrap();
    assert_eq!(setup, Setup::starting_from("2 0/0 4".parse()?, 5));
    assert_eq!(serde_json::to_value(setup).unwrap()["start"], serde_json::to_value(setup.start()).unwrap());
    Ok(())
}

#[test]
fn a_board_has_its_operations() -> Result<()> {
    let board = Position::from_tiles(Rules::Doubling, "2x3".parse()?, &[2, 0, 2, 4, 4, 0])?;
    let Push { after, points } = board.push(Move::Left).unwrap();
    assert_eq!((after.to_string().as_str(), points), ("4 0 0/8 0 0", 12u64));
    assert_eq!(board.pushed(Move::Left), board.pushes()[3]);
    let images = [board.transposed(), board.mirrored(), board.slid_left(), board.merged_left()];
    assert_eq!(format!("{images:?}"), "[2 4/0 4/2 0, 2 0 2/0 4 4, 2 2 0/4 4 0, 2 0 2/8 0 0]");
    let empty: Cells = board.empty_cells();
    assert_eq!((empty.len(), empty.collect::<Vec<usize>>()), (2, vec![1, 5]));
    assert!(
        board.can_move() && !board.is_over() && !board.is_full() && board.legal_moves().contains(Move::Up)
    );
    assert!(board.codes().eq([1, 0, 1, 2, 2, 0]) && board.tiles().eq([2, 0, 2, 4, 4, 0]));
    assert_eq!(
        (board.code(3), board.max_tile(), board.goal_tiles(), board.rules()),
        (2, 4, 0, Rules::default())
    );
    assert_eq!(board.spawn_for(u32::MAX), Some(Spawn { cell: 5, code: 1 }));
    assert_eq!(board.spawned(0), board.with_code(1, 2));

    let mut generator = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut fresh = Position::fresh(Rules::Tripling, Rules::Tripling.default_size(), &mut generator);
    fresh.spawn(&mut generator);
    assert_eq!(fresh.empty_cells().len(), 6);
    assert_eq!(HashSet::from([fresh, fresh, Position::empty(Rules::Tripling, fresh.size())]).len(), 2);
    Ok(())
}

#[test]
fn a_game_is_played_by_hand() {
    let mut game = Game::new(&Setup::default(), 0);
    assert_eq!((game.play(Move::Right), game.play(Move::Left), game.is_over()), (None, Some(0), false));
    let turn = game.turn();
    assert_eq!((turn.score(), turn.number(), turn.game(), turn.board().empty_cells().len()), (0, 1, 0, 13));
    let mut copy = game.clone();
    assert_eq!(game.turn_mut().stream().word(), copy.turn_mut().stream().word());
}

#[test]
fn the_small_types_read_and_print() -> Result<()> {
    let setup = Setup::default();
    assert_eq!((setup.rules(), setup.size(), setup.seed()), ("2048".parse()?, Size::FOUR_BY_FOUR, 42));
    let size = Size::new(2, 3)?.transposed();
    assert_eq!((size.rows(), size.columns(), size.cells(), size.to_string()), (3, 2, 6, "3x2".into()));

    let rules = Rules::Tripling;
    assert_eq!(
        (rules.goal(), rules.tile(3), rules.code(18)?, rules.to_string()),
        (6561, 9, 4, "6561".into())
    );
    assert_eq!((rules.push_line(&mut [1, 0, 1]), Rules::MAX_TILE), (9, 1 << 48));

    assert_eq!(Move::ALL.map(Move::name), ["up", "right", "down", "left"]);
    assert_eq!(
        (Move::Down.letter(), Move::from_letter('l'), "R".parse()?),
        ('d', Some(Move::Left), Move::Right)
    );
    assert_eq!(serde_json::from_str::<Move>("\"up\"").unwrap().to_string(), "up");
    let sideways = MoveSet::matching(|direction| direction as usize % 2 == 1);
    assert_eq!((sideways.to_string().as_str(), MoveSet::default().is_empty()), ("right, left", true));
    Ok(())
}

#[test]
fn errors_are_made_and_told_apart() {
    fn is_plain_data<T: std::error::Error + Clone + Eq + Send + Sync + UnwindSafe + RefUnwindSafe>(_: &T) {}
    fn advised(error: Error, advice: impl std::fmt::Display) -> Error {
        error.advise(advice)
    }

    let error = advised(Error::input(format_args!("{} is odd", 5)).at("cell 1"), "use 4");
    is_plain_data(&error);
    assert_eq!(error, Error::input("cell 1: 5 is odd; use 4"));
    assert_eq!(error.to_string(), "cell 1: 5 is odd; use 4");
    let kinds = [error.kind(), Error::failed(&error).kind(), Error::interrupted().kind()];
    assert_eq!(kinds, [ErrorKind::Input, ErrorKind::Failed, ErrorKind::Interrupted]);
    assert_eq!(Tournament::new().agent("absent").run().unwrap_err().kind(), ErrorKind::Input);
}
