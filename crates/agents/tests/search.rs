//! The search against a plain recursion with no table and no tricks.

use arena2048_agents::{Decision, LoadContext, PlayContext, catalog};
use arena2048_core::*;
use arena2048_search::heuristic::Heuristic;
use arena2048_search::{
    Depth, Evaluator, Expectimax, Limits, MoveValues, ScoreEvaluator, SearchBoard, Unit, plain_look_ahead,
};

fn positions() -> impl Iterator<Item = Position> {
    include_str!("../../../fixtures/positions.txt").lines().map(|line| line.parse().unwrap())
}

fn search<E: Evaluator>(evaluator: E, depth: u32, cutoff: f64) -> Expectimax<E> {
    Expectimax::new(evaluator, Limits { depth: Depth::Fixed(depth), cutoff, time: None }, &Stop::default())
}

/// `leaf` judges a board after a push. Points count if `scoring`. A dead board is worth 0.
struct Plain<'a> {
    leaf: &'a mut dyn FnMut(&Position) -> f64,
    scoring: bool,
    cutoff: f64,
    rare: f64,
}

impl Plain<'_> {
    fn moves(&mut self, board: &Position, depth: u32, probability: f64) -> MoveValues {
        Move::ALL.map(|direction| {
            let push = board.push(direction)?;
            let points = if self.scoring { push.points as f64 } else { 0.0 };
            if depth == 1 || probability < self.cutoff * (1.0 - 1e-9) {
                return Some(points + (self.leaf)(&push.after));
            }
            let mut mean = 0.0;
            for cell in push.after.empty_cells() {
                for (code, share) in [(1, 1.0 - self.rare), (2, self.rare)] {
                    let share = share / push.after.empty_cells().len() as f64;
                    let values =
                        self.moves(&push.after.with_code(cell, code), depth - 1, probability * share);
                    mean += share * values.into_iter().flatten().fold(0.0, f64::max);
                }
            }
            Some(points + mean)
        })
    }
}

fn assert_close(found: MoveValues, expected: MoveValues, tolerance: f64, board: &Position) {
    let close =
        |(a, b): (Option<f64>, Option<f64>)| a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() <= tolerance);
    assert!(found.into_iter().zip(expected).all(close), "{board}: {found:?} against {expected:?}");
}

fn crowded(count: usize, most_empty: usize) -> impl Iterator<Item = Position> {
    positions().filter(move |board| board.empty_cells().len() <= most_empty).take(count)
}

#[test]
fn the_cutoff_and_the_means_follow_any_chance() {
    for chances in ["0", "1/2", "9/10", "9999/10000", "1"].map(|text| text.parse::<SpawnChances>().unwrap()) {
        for (depth, cutoff) in [(3, 0.0), (3, 0.11), (4, 0.013)] {
            let mut search = search(ScoreEvaluator::default(), depth, cutoff);
            search.set_chances(chances);
            for board in crowded(15, 3) {
                let mut plain =
                    Plain { leaf: &mut |_| 0.0, scoring: true, cutoff, rare: chances.probabilities()[1] };
                assert_close(search.values(&board), plain.moves(&board, depth, 1.0), 1e-7, &board);
            }
        }
    }
}

#[test]
fn score_values_are_the_expected_points() {
    let odd = [
        "2 2 4/0 4 8/16 0 2",
        "32768 32768 2 4/16384 16384 4 2/2 4 8 0/4 2 4 2",
        "16384 16384 16384 16384/2 4 2 4/4 2 4 2/2 4 2 4",
    ];
    let odd = odd
        .map(|board| board.parse().unwrap())
        .into_iter()
        .chain(Position::parse("3 3 9/6 6 0/9 0 3", Rules::Tripling));
    let boards: Vec<Position> = crowded(25, 2).chain(positions().take(5)).chain(odd).collect();
    for (depth, cutoff) in [(1, 0.0), (2, 0.0), (3, 0.0), (4, 0.0), (4, 0.01), (3, 0.05)] {
        let mut search = search(ScoreEvaluator::default(), depth, cutoff);
        for board in &boards {
            let expected =
                Plain { leaf: &mut |_| 0.0, scoring: true, cutoff, rare: 0.1 }.moves(board, depth, 1.0);
            assert_close(search.values(board), expected, 1e-8, board);
        }
    }
}

#[test]
fn the_tables_and_the_cutoff_give_what_the_plain_formula_does() {
    for (depth, cutoff, boards) in
        [(2, 0.0, positions().collect::<Vec<_>>()), (5, 0.003, crowded(12, 1).collect())]
    {
        let mut search = search(Heuristic::tuned(), depth, cutoff);
        for board in &boards {
            let mut heuristic = Heuristic::tuned();
            heuristic.set_root(board);
            let leaf = &mut |after: &Position| {
                let value = heuristic.value(&WideBoard::copy_of(after));
                heuristic.to_unit(value)
            };
            let expected = Plain { leaf, scoring: false, cutoff, rare: 0.1 }.moves(board, depth, 1.0);
            assert_close(search.values(board), expected, f64::from(depth) / 64.0, board);
        }
    }
}

#[test]
fn a_packed_board_of_any_size_is_judged_exactly_as_the_wide_board_is() {
    let mut stream = Key::new(1, Purpose::Agent).stream(0);
    let mut heuristic = Heuristic::tuned();
    let mut deaths = 0;
    let sizes =
        (2..=8).flat_map(|rows| (2..=16 / rows).map(move |columns| Size::new(rows, columns).unwrap()));
    for (size, rules) in sizes.flat_map(|size| [(size, Rules::Doubling), (size, Rules::Tripling)]) {
        for _ in 0..200 {
            let (gaps, kinds) = (stream.below(16).pow(2), 1 + stream.below(13));
            let code = |_| if stream.below(256) < gaps { 0 } else { 1 + stream.below(kinds) as u8 };
            let wide = WideBoard::new(rules, size, (0..size.cells()).map(code));
            let wide = wide.with_code(stream.below(size.cells() as u32) as usize, 0);
            let packed = PackedBoard::of(&wide).unwrap();
            heuristic.set_root(&wide.into());
            let (mut found, mut expected) = ([0], [0]);
            heuristic.look_ahead(&[packed], SPAWN_CHANCES, &mut found);
            heuristic.look_ahead(&[wide], SPAWN_CHANCES, &mut expected);
            assert_eq!((found, heuristic.value(&packed)), (expected, heuristic.value(&wide)), "{packed:?}");
            deaths += u32::from(wide.spawned(0).is_over());
        }
    }
    assert!(deaths > 10);
}

#[test]
fn a_batch_of_any_boards_looks_ahead_exactly_as_the_wide_board_does() {
    let mut stream = Key::new(1, Purpose::Agent).stream(0);
    let mut heuristic = Heuristic::tuned();
    let mut deaths = 0;
    for (size, root) in (1..=40).cycle().zip(positions().take(200)) {
        // From nearly full to nearly empty, and from tiles that all merge to ones that none do.
        let mut board = || {
            let (gaps, kinds) = (stream.below(16).pow(2), 1 + stream.below(14));
            let mut code = |_| if stream.below(256) < gaps { 0 } else { 1 + stream.below(kinds) as u8 };
            let board = Bitboard::from_codes(std::array::from_fn(&mut code)).unwrap();
            board.with_code(stream.below(16) as usize, 15).with_code(stream.below(16) as usize, 0)
        };
        let boards: Vec<_> = (0..size).map(|_| board()).collect();
        let wide: Vec<_> = boards.iter().map(WideBoard::copy_of).collect();
        let (mut found, mut expected) = (vec![0; size], vec![1; size]);
        heuristic.set_root(&root);
        heuristic.look_ahead(&boards, "3/7".parse().unwrap(), &mut found);
        heuristic.look_ahead(&wide, "3/7".parse().unwrap(), &mut expected);
        assert_eq!(found, expected, "{boards:x?}");
        deaths += expected.iter().filter(|&&value| heuristic.to_unit(value) == 0.0).count();
    }
    assert!(deaths > 0, "the boards include certain deaths");
}

#[test]
fn a_search_of_more_boards_than_are_kept_at_once_gives_the_plain_values() {
    let board = "2 4 8 0/16 0 32 0/0 64 0 128/2 0 4 0".parse().unwrap();
    let expected =
        Plain { leaf: &mut |_| 0.0, scoring: true, cutoff: 0.00001, rare: 0.1 }.moves(&board, 5, 1.0);
    assert_close(search(ScoreEvaluator::default(), 5, 0.00001).values(&board), expected, 1e-8, &board);
}

#[test]
fn mirrored_boards_get_exactly_mirrored_values() {
    let context = LoadContext::new(Rules::Doubling, Size::FOUR_BY_FOUR);
    for (agent, count) in [
        ("expectimax:depth=5", 20),
        ("expectimax:depth=3,eval=score", 100),
        ("ntuple:depth=3", 50),
        ("ntuple", 100),
    ] {
        let mut player = catalog::load(agent, &context).unwrap().advisor(&PlayContext::default());
        let mut values =
            |board| player.decide(Game::new(&Setup::starting_from(board, 0), 0).turn_mut()).unwrap().values;
        for board in positions().take(count).chain("65536 32768 4 2/2 8 0 0/4 0 0 2/2 0 0 0".parse()) {
            let [up, right, down, left] = values(board);
            assert_eq!(values(board.mirrored()), [up, left, down, right], "{agent} on {board}");
            assert_eq!(values(board.transposed()), [left, down, right, up], "{agent} on {board}");
        }
    }
}

#[test]
fn ties_go_to_the_first_of_urdl() {
    let values =
        search(Heuristic::tuned(), 3, 0.0).values(&"0 0 0 0/0 2 2 0/0 2 2 0/0 0 0 0".parse().unwrap());
    assert_eq!((values, Decision::best_of(values, Unit::None).choice), ([values[0]; 4], Move::Up));
}

#[test]
fn certain_death_is_avoided_among_tiles_of_any_size() {
    // Left keeps the large tile in its corner and dies to any spawn. Down takes it out, and may live.
    for large in [1024u64, 32768, 131072, 1 << 30] {
        let board = format!("{large} 2 {} 32/8 16 128 256/64 32 8 16/0 16 64 32", large / 2).parse().unwrap();
        let values = search(Heuristic::tuned(), 2, 0.0).values(&board);
        assert_eq!(
            (values[Move::Left as usize], Decision::best_of(values, Unit::None).choice),
            (Some(0.0), Move::Down),
            "{board}"
        );
    }
}

#[test]
fn with_time_to_spare_deepening_ends_at_the_depth_given() {
    let limits =
        Limits { depth: Depth::Fixed(3), cutoff: 0.0001, time: Some(std::time::Duration::from_secs(3600)) };
    let board = positions().next().unwrap();
    let deepened = Expectimax::new(Heuristic::tuned(), limits, &Stop::default()).values(&board);
    assert_eq!(deepened, search(Heuristic::tuned(), 3, 0.0001).values(&board));
}

/// Scores points, and notes the batches that it is given.
struct Batched {
    batch_size: usize,
    largest_batch: usize,
}

impl Evaluator for Batched {
    fn unit(&self) -> Unit {
        Unit::Points
    }

    fn value(&mut self, _: &impl SearchBoard) -> i64 {
        0
    }

    fn reward(&self, points: u64) -> i64 {
        1000 * points as i64
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn look_ahead<B: SearchBoard>(&mut self, boards: &[B], chances: SpawnChances, values: &mut [i64]) {
        self.largest_batch = self.largest_batch.max(boards.len());
        plain_look_ahead(self, boards, chances, values);
    }
}

#[test]
fn batches_have_the_size_asked_for_and_change_no_value() {
    for (depth, batch_size) in [(1, 1), (2, 3), (3, 5), (4, 7)] {
        let [mut single, mut batched] =
            [1, batch_size].map(|batch_size| search(Batched { batch_size, largest_batch: 0 }, depth, 0.0));
        for board in crowded(20, 2) {
            assert_eq!(batched.values(&board), single.values(&board), "{board}");
        }
        assert_eq!(batched.evaluator().largest_batch, if depth == 1 { 0 } else { batch_size });
    }
}
