//! The solver against known figures, the plain solver, and a recursion on ordinary boards.

use std::collections::HashMap;

use arena2048_core::*;
use arena2048_kernels::Work;
use arena2048_tables::small::*;
use arena2048_tables::{BuildContext, Cached, OpenError};

fn problem(rules: Rules, size: &str) -> Problem {
    Problem { rules, size: size.parse().unwrap(), chances: Default::default() }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce(&BuildContext) -> Result<T> + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| work(&BuildContext { memory_limit: 1 << 30, work: &Work::default() })).unwrap()
}

#[test]
fn two_by_two_has_its_known_figures() {
    let solution = on_threads(1, |context| problem(Rules::Doubling, "2x2").solve(&[16, 32, 64, 2], context));
    assert_eq!((solution.states, format!("{:.9}", solution.expected_score)), (110, "66.964149457".into()));
    assert_eq!(
        format!("{:.12?}", solution.reach),
        "[0.962511253750, 0.082887289072, 0.000000000000, 1.000000000000]"
    );
}

#[test]
fn the_plain_solver_agrees_and_threads_change_no_digit() {
    for (rules, size, goals) in [
        (Rules::Doubling, "2x3", [64, 128]),
        (Rules::Doubling, "3x2", [4, 32]),
        (Rules::Tripling, "2x3", [81, 486]),
    ] {
        let solution = on_threads(1, |context| problem(rules, size).solve(&goals, context));
        assert_eq!(on_threads(7, |context| problem(rules, size).solve(&goals, context)), solution);
        let plain = plain::solve(problem(rules, size), &goals).unwrap();
        assert_eq!(solution.states, plain.states);
        assert!((solution.expected_score - plain.expected_score).abs() < 1e-9);
        assert!(
            solution.reach.iter().zip(&plain.reach).all(|(a, b)| (a - b).abs() < 1e-12),
            "{solution:?} {plain:?}"
        );
    }
}

fn recursion(board: &Position, known: &mut HashMap<Position, [Option<f64>; 4]>) -> [Option<f64>; 4] {
    if let Some(&values) = known.get(board) {
        return values;
    }
    let values = Move::ALL.map(|direction| {
        let Push { after, points } = board.push(direction)?;
        let spawns = after
            .empty_cells()
            .flat_map(|cell| [(after.with_code(cell, 1), 0.9), (after.with_code(cell, 2), 0.1)]);
        let sum: f64 = spawns
            .map(|(next, share)| share * recursion(&next, known).into_iter().flatten().fold(0.0, f64::max))
            .sum();
        Some(points as f64 + sum / after.empty_cells().len() as f64)
    });
    known.insert(*board, values);
    values
}

#[test]
fn the_table_agrees_with_a_recursion_also_on_unreachable_boards() {
    for (rules, size, start) in [
        (Rules::Doubling, "3x2", "2 0/0 0/0 2"),
        (Rules::Doubling, "2x3", "512 512 0/2 2 0"),
        (Rules::Tripling, "2x3", "6 6 6/6 6 81"),
    ] {
        let table = on_threads(2, |context| problem(rules, size).tabulate(Objective::Score, context));
        let mut known = HashMap::new();
        recursion(&Position::parse(start, rules).unwrap(), &mut known);
        for (board, expected) in known {
            let close =
                |(a, b): (Option<f64>, Option<f64>)| a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-8);
            assert!(table.values(&board).unwrap().into_iter().zip(expected).all(close), "{board}");
        }
    }
}

#[test]
fn only_a_whole_table_of_the_same_game_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let problem = problem(Rules::Doubling, "2x2");
    let open = |objective, bytes: &[u8]| {
        std::fs::write(folder.path().join("table"), bytes).unwrap();
        SmallGame { problem, objective }
            .open(&folder.path().join("table"))
            .map(|table| table.value(None).unwrap())
    };
    let is_damaged = |objective, bytes: &[u8]| matches!(open(objective, bytes), Err(OpenError::Damaged));
    let written = on_threads(1, |context| problem.tabulate(Objective::Score, context)).bytes().to_vec();
    assert!(written.starts_with(b"A2048OP2"));
    for mut file in [written, include_bytes!("../../../fixtures/format-1.table").into()] {
        assert!((open(Objective::Score, &file).unwrap() - 66.964149457).abs() < 1e-9);
        assert!(is_damaged(Objective::Reach(4), &file));
        for place in (0..file.len()).step_by(23) {
            assert!(is_damaged(Objective::Score, &file[..place]));
            file[place] ^= 0x40;
            assert!(is_damaged(Objective::Score, &file));
            file[place] ^= 0x40;
        }
    }
}

#[test]
fn the_values_of_one_games_boards_are_those_of_the_table() {
    let setup = Setup::new(Rules::Doubling, "2x4".parse().unwrap(), 7);
    let problem = Problem::of(setup.variant()).unwrap();
    let table = problem.tabulate(Objective::Score, &BuildContext::within(500, &Default::default())).unwrap();
    let (mut game, mut boards) = (Game::new(&setup, 0), Vec::new());
    while !game.is_over() {
        boards.push(*game.turn().board());
        let values = table.values(game.turn().board()).unwrap();
        let best = game
            .turn()
            .legal()
            .iter()
            .max_by(|&a, &b| values[a as usize].partial_cmp(&values[b as usize]).unwrap());
        game.play(best.unwrap()).unwrap();
    }
    // These boards begin after the first stretch of layers.
    let boards = &boards[60..];
    let mut solver = GameSolver::new(problem, boards).unwrap();
    while solver.progress() < 1.0 {
        solver.step();
    }
    assert!(boards.iter().all(|board| solver.values(board) == table.values(board).unwrap()));
}
