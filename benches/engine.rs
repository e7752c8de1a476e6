//! The engine's building blocks. Each benchmark first checks its own answer.

#![allow(missing_docs, reason = "criterion_group! makes a public function")]

use std::hint::black_box;

use arena2048_agents::Decision;
use arena2048_core::{Bitboard, Board, Move, Position, Rules, Setup, Size, Stop, WideBoard};
use arena2048_kernels::{Backend, Work};
use arena2048_ntuple::WeightLookup;
use arena2048_runner::{Entrant, Harness, Plan};
use arena2048_search::heuristic::Heuristic;
use arena2048_search::{Depth, Expectimax, Limits, Unit};
use arena2048_train::{Budget, Method, Recipe, SettingsRequest, Trainer};
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

type Tiles = [[u64; 4]; 4];

fn positions() -> Vec<Position> {
    include_str!("../fixtures/positions.txt").lines().map(|line| line.parse().expect("a board")).collect()
}

fn boards() -> (Vec<Bitboard>, Vec<WideBoard>) {
    positions()
        .iter()
        .map(|board| (Bitboard::of(board).expect("a 4x4 board"), WideBoard::copy_of(board)))
        .unzip()
}

fn tiles(board: &impl Board) -> Tiles {
    std::array::from_fn(|row| std::array::from_fn(|column| board.rules().tile(board.code(4 * row + column))))
}

/// The baseline: a push as a first program would write it.
fn naive_push(board: &Tiles, direction: Move) -> (Tiles, u64) {
    let mut after = [[0; 4]; 4];
    let mut points = 0;
    for line in 0..4 {
        let cell = |i: usize| [(i, line), (line, 3 - i), (3 - i, line), (line, i)][direction as usize];
        let mut placed = 0;
        // The last tile placed, while it may still merge.
        let mut open = 0;
        for tile in (0..4).map(cell).map(|(row, column)| board[row][column]).filter(|&tile| tile != 0) {
            let merges = tile == open;
            placed += usize::from(!merges);
            let (row, column) = cell(placed - 1);
            after[row][column] += tile;
            open = if merges { 0 } else { tile };
            points += if merges { 2 * tile } else { 0 };
        }
    }
    (after, points)
}

/// Times `work` on each input. The optimizer can skip none of it.
fn each<T, R>(criterion: &mut Criterion, group: &str, name: &str, inputs: &[T], work: impl Fn(&T) -> R) {
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(inputs.len() as u64));
    group.bench_function(name, |timer| {
        timer.iter(|| inputs.iter().for_each(|input| _ = black_box(work(black_box(input)))))
    });
}

fn pushes(criterion: &mut Criterion) {
    let (packed, wide) = boards();
    let arrays: Vec<Tiles> = packed.iter().map(tiles).collect();
    for direction in Move::ALL {
        for ((packed, wide), array) in packed.iter().zip(&wide).zip(&arrays) {
            let (packed, wide) = (packed.pushed(direction), wide.pushed(direction));
            let answers = [(tiles(&packed.after), packed.points), (tiles(&wide.after), wide.points)];
            assert_eq!(answers, [naive_push(array, direction); 2]);
        }
        let group = format!("push/{direction}");
        each(criterion, &group, "table", &packed, |board| board.pushed(direction));
        each(criterion, &group, "wide", &wide, |board| board.pushed(direction));
        each(criterion, &group, "naive", &arrays, |board| naive_push(board, direction));
    }
}

fn legal_moves(criterion: &mut Criterion) {
    let (packed, wide) = boards();
    for (packed, wide) in packed.iter().zip(&wide) {
        let naive = Move::ALL
            .into_iter()
            .filter(|&direction| naive_push(&tiles(packed), direction).0 != tiles(packed));
        assert!(packed.legal_moves().iter().eq(naive) && packed.legal_moves() == wide.legal_moves());
    }
    each(criterion, "legal_moves", "table", &packed, Board::legal_moves);
    each(criterion, "legal_moves", "wide", &wide, Board::legal_moves);
}

fn spawns(criterion: &mut Criterion) {
    const WORDS: [u32; 2] = [428_845_191, 1_495_741_553];
    let first_board = "0 0 0 0/0 0 0 2/0 0 0 0/0 0 0 4".parse::<Position>().expect("a board");
    assert_eq!(tiles(&Bitboard::default().spawned(WORDS[0]).spawned(WORDS[1])), tiles(&first_board));
    let empty = WideBoard::new(Rules::Doubling, Size::FOUR_BY_FOUR, []);
    assert_eq!(tiles(&empty.spawned(WORDS[0]).spawned(WORDS[1])), tiles(&first_board));
    let (packed, wide) = boards();
    each(criterion, "spawn", "table", &packed, |board| board.spawned(black_box(WORDS[1])));
    each(criterion, "spawn", "wide", &wide, |board| board.spawned(black_box(WORDS[1])));
}

fn playouts(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("playouts");
    for (agent, score, moves) in [("random", 1_082_936, 117_287), ("greedy", 3_211_824, 266_684)] {
        for backend in Backend::available() {
            let mut harness = Harness::new(Some(1)).expect("one thread");
            harness.context.backend = backend;
            let entrant = Entrant::parse(agent, &Setup::default(), &harness).expect("an agent");
            let entrants = [Entrant { min_batch: 1000, ..entrant }];
            let play = || {
                arena2048_runner::run(&Plan::default(), &entrants, &harness).expect("a run").agents[0]
                    .total_score
            };
            assert_eq!(play(), score);
            group.throughput(Throughput::Elements(moves));
            group.bench_function(BenchmarkId::new(agent, backend), |timer| timer.iter(play));
        }
    }
}

fn expectimax(criterion: &mut Criterion) {
    let boards = &positions()[..100];
    let mut group = criterion.benchmark_group("expectimax");
    group.throughput(Throughput::Elements(boards.len() as u64)).sample_size(20);
    for depth in 1..=5 {
        let limits = Limits { depth: Depth::Fixed(depth), cutoff: 0.0001, time: None };
        let mut search = Expectimax::new(Heuristic::tuned(), limits, &Stop::default());
        for board in boards {
            let [up, right, down, left] = search.values(board);
            assert_eq!(search.values(&board.mirrored()), [up, left, down, right]);
            assert!(
                board.legal_moves().contains(Decision::best_of([up, right, down, left], Unit::None).choice)
            );
        }
        group.bench_function(BenchmarkId::new("depth", depth), |timer| {
            timer.iter(|| boards.iter().for_each(|board| _ = black_box(search.values(board))));
        });
    }
}

/// A network after some episodes on one thread, and the moves that those took.
fn trained(net: &str, method: Method, backend: Backend) -> (Trainer, u64) {
    let mut trainer = untrained(net, method);
    let moves = train(&mut trainer, backend);
    (trainer, moves)
}

fn untrained(net: &str, method: Method) -> Trainer {
    let request = SettingsRequest {
        recipe: Some(Recipe::Classic),
        net: net.parse().ok(),
        method: Some(method),
        ..SettingsRequest::default()
    };
    Trainer::new(&request).expect("room for a network")
}

/// Trains 100 episodes on one thread, and returns their moves.
fn train(trainer: &mut Trainer, backend: Backend) -> u64 {
    let pool = Work::default().pool().expect("one thread");
    pool.install(|| trainer.train_round(Budget::Episodes(100), backend)).expect("no divergence").moves
}

fn network(criterion: &mut Criterion) {
    let (boards, _) = boards();
    let mirrored: Vec<Bitboard> = boards.iter().map(Board::mirrored).collect();
    let mut group = criterion.benchmark_group("network");
    group.throughput(Throughput::Elements(boards.len() as u64));
    for net in ["4x6", "8x6"] {
        let (trainer, _) = trained(net, Method::Td, Backend::fastest());
        let expected =
            WeightLookup::new(trainer.network().clone(), Backend::SCALAR).values(&mirrored).to_vec();
        assert!(expected.iter().any(|&value| value != 0));
        for backend in Backend::available() {
            let mut lookup = WeightLookup::new(trainer.network().clone(), backend);
            assert_eq!(lookup.values(&boards), expected);
            group.bench_function(BenchmarkId::new(net, backend), |timer| {
                timer.iter(|| boards.chunks(64).for_each(|batch| _ = black_box(lookup.values(batch))));
            });
        }
    }
}

fn training(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("training");
    group.sample_size(20);
    for method in [Method::Td, Method::Tc] {
        let (_, moves) = trained("4x5", method, Backend::SCALAR);
        group.throughput(Throughput::Elements(moves));
        for backend in Backend::available() {
            assert_eq!(trained("4x5", method, backend).1, moves);
            group.bench_function(BenchmarkId::new(method.to_string(), backend), |timer| {
                timer.iter_batched_ref(
                    || untrained("4x5", method),
                    |trainer| train(trainer, backend),
                    BatchSize::PerIteration,
                );
            });
        }
    }
}

criterion_group!(benches, pushes, legal_moves, spawns, playouts, expectimax, network, training);
criterion_main!(benches);
