//! How many times as fast as a textbook engine each back end is on this machine, on one thread.
//!
//! `cargo bench --bench ratios` prints a table. Under `cargo test` the jobs are tiny, and only their checks count.

mod fetching;
mod textbook;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use arena2048_agents::AssetSource;
use arena2048_core::text::grouped;
use arena2048_core::{Bitboard, Key, Position, Purpose, Setup, Stop};
use arena2048_kernels::{Backend, Work, random_words_checksum};
use arena2048_runner::{Entrant, Harness, Plan};
use arena2048_search::heuristic::Heuristic;
use arena2048_search::{Depth, Expectimax, Limits};
use arena2048_train::{Budget, Method, SettingsRequest, Trainer};

use crate::fetching::Reads;
use crate::textbook::Textbook;

/// A way to do a job, which returns the moves that it made a second.
type Contender<'a> = (String, Box<dyn FnMut() -> f64 + 'a>);

struct Sizes {
    /// How often the contenders take turns.
    rounds: usize,
    playouts: u64,
    boards: usize,
    episodes: u64,
    network_games: u64,
}

fn main() {
    let sizes = match std::env::args().any(|argument| argument == "--bench") {
        true => Sizes { rounds: 5, playouts: 1_000_000, boards: 1000, episodes: 3000, network_games: 500 },
        false => Sizes { rounds: 1, playouts: 2000, boards: 2, episodes: 10, network_games: 2 },
    };
    println!("| job | engine | moves a second | ratio |\n| --- | --- | --: | --: |");
    playouts(&sizes);
    search(&sizes);
    networks(&sizes);
}

/// Prints each contender's median, and its ratio to the first one's.
fn compare<'a>(
    job: &str,
    sizes: &Sizes,
    textbook: impl FnMut() -> f64 + 'a,
    ours: impl IntoIterator<Item = Contender<'a>>,
) {
    let mut contenders: Vec<Contender<'a>> = vec![("textbook".into(), Box::new(textbook))];
    contenders.extend(ours);
    let mut rates = vec![Vec::new(); contenders.len()];
    for _ in 0..sizes.rounds {
        for (rates, (_, measure)) in rates.iter_mut().zip(&mut contenders) {
            rates.push(measure());
        }
    }
    rates.iter_mut().for_each(|rates| rates.sort_by(f64::total_cmp));
    let median = |contender: usize| rates[contender][sizes.rounds / 2];
    for (index, (name, _)) in contenders.iter().enumerate() {
        println!(
            "| {job} | {name} | {} | {:.2} |",
            grouped(median(index).round()),
            median(index) / median(0)
        );
    }
}

fn on_each_backend<'a>(
    suffix: &'a str,
    measure: &'a dyn Fn(Backend) -> f64,
) -> impl Iterator<Item = Contender<'a>> {
    let contender = move |backend| -> Contender<'a> {
        (format!("{backend}{suffix}"), Box::new(move || measure(backend)))
    };
    Backend::available().into_iter().map(contender)
}

/// `work` returns its number of moves.
fn rate(work: impl FnOnce() -> u64) -> f64 {
    let start = Instant::now();
    work() as f64 / start.elapsed().as_secs_f64()
}

/// The moves a second of a tournament, not counting the time to load its agent.
fn tournament(agent: &str, weights: &Arc<[u8]>, games: u64, backend: Backend) -> f64 {
    let mut harness = Harness::new(Some(1)).expect("one thread");
    harness.context.backend = backend;
    harness.assets.insert("trained".into(), AssetSource::Bytes(weights.clone()));
    let entrants = [Entrant::parse(agent, &Setup::default(), &harness).expect("an agent")];
    let plan = Plan { games, ..Plan::default() };
    rate(|| arena2048_runner::run(&plan, &entrants, &harness).expect("a run").agents[0].total_moves as u64)
}

fn playouts(sizes: &Sizes) {
    let mut engine = Textbook::new();
    let textbook = || {
        rate(|| {
            let (moves, points) = engine.playouts(sizes.playouts / 2);
            assert!((1000..1200).contains(&(2 * points / sizes.playouts)), "random games average 1,093");
            moves
        })
    };
    let ours = |backend| tournament("random", &Arc::default(), sizes.playouts, backend);
    // A random move takes one word for the agent, and one for the spawn.
    let generator_alone = |backend| {
        rate(|| {
            let key = Key::new(42, Purpose::Spawns);
            black_box(random_words_checksum(backend, key, sizes.playouts as usize / 4));
            sizes.playouts / 4 * 1024 / 2
        })
    };
    compare(
        "playouts",
        sizes,
        textbook,
        on_each_backend("", &ours).chain(on_each_backend(", ChaCha8 alone", &generator_alone)),
    );
}

fn search(sizes: &Sizes) {
    let lines = include_str!("../../fixtures/positions.txt").lines().take(sizes.boards);
    let boards: Vec<Position> = lines.map(|line| line.parse().expect("a board")).collect();
    let engine = Textbook::new();
    let is_alive =
        |board: &&Position| engine.search(Bitboard::of(board).expect("a 4x4 board").to_bits(), 4) > 0.0;
    let textbook = || rate(|| boards.iter().filter(is_alive).count() as u64);

    let limits = Limits { depth: Depth::Fixed(4), cutoff: 0.0001, time: None };
    let mut search = Expectimax::new(Heuristic::tuned(), limits, &Stop::default());
    let ours = || rate(|| boards.iter().map(|board| black_box(search.values(board))).count() as u64);
    // The heuristic's search is the same code on every back end.
    compare("search, depth 4", sizes, textbook, [("any back end".into(), Box::new(ours) as _)]);
}

fn networks(sizes: &Sizes) {
    let (trainer, _) = trained(sizes.episodes, Backend::fastest());
    let reads = Reads::of_games(trainer.network(), sizes.network_games);
    let (exact, short) = (reads.table::<4>(trainer.network()), reads.table::<2>(trainer.network()));
    let limit = |fetch| -> Contender<'_> { ("its fetches alone".into(), fetch) };

    let textbook = || {
        let mut engine = Textbook::new();
        rate(|| engine.network_games(sizes.episodes, true).0)
    };
    compare(
        "training `4x6`",
        sizes,
        textbook,
        on_each_backend("", &|backend| trained(sizes.episodes, backend).1)
            .chain([limit(Box::new(|| rate(|| reads.fetch(&exact))))]),
    );

    let mut engine = Textbook::new();
    engine.network_games(sizes.episodes, true);
    let mut weights = Vec::new();
    trainer.write_weights(None, &mut weights).expect("room for the weights");
    let weights = weights.into();
    let textbook = || rate(|| engine.network_games(sizes.network_games, false).0);
    let ours = |backend| tournament("ntuple:weights=trained", &weights, sizes.network_games, backend);
    compare(
        "playing `4x6`",
        sizes,
        textbook,
        on_each_backend("", &ours).chain([limit(Box::new(|| rate(|| reads.fetch(&short))))]),
    );
}

/// A network that has learned as the textbook's does, and the moves a second of that.
fn trained(episodes: u64, backend: Backend) -> (Trainer, f64) {
    let request = SettingsRequest {
        net: "4x6".parse().ok(),
        method: Some(Method::Td),
        lambda: Some(0.0),
        rate: Some(0.1),
        init: Some(0.0),
        ..SettingsRequest::default()
    };
    let mut trainer = Trainer::new(&request).expect("room for a network");
    let train = || {
        while trainer.progress().total().episodes < episodes {
            trainer.train_round(Budget::Episodes(episodes), backend).expect("no divergence");
        }
        trainer.progress().total().moves
    };
    let pool = Work::default().pool().expect("one thread");
    let moves_per_second = rate(|| pool.install(train));
    (trainer, moves_per_second)
}
