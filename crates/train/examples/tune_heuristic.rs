//! Tunes the heuristic's weights by an evolution strategy, and prints them:
//!
//! ```text
//! cargo run --release -p arena2048-train --example tune_heuristic > weights.json
//! mv weights.json crates/heuristic/src/
//! ```
//!
//! It plays depth 2 on the training streams, which no tournament uses, and gives the same weights
//! on any machine and thread count. A released agent keeps its games, so new weights need a new option.

use arena2048_agents::Decision;
use arena2048_core::{Key, Purpose, Setup, Stop, Stream, training_game};
use arena2048_heuristic::{Heuristic, Weights};
use arena2048_search::{Depth, Expectimax, Limits, Unit};
use rayon::prelude::*;

const GENERATIONS: u64 = 90;
const POPULATION: u64 = 48;
const PARENTS: usize = 12;
const GAMES: u64 = 64;

/// A first guess at each term: its outer weight, inner weight and power.
const GUESS: [(&str, [f64; 3]); 9] = [
    ("end_tile", [1000.0, 1500.0, 3.0]),
    ("middle_tile", [1500.0, 2000.0, 3.0]),
    ("crowding", [30.0, 30.0, 0.5]),
    ("pair", [150.0, 150.0, 1.0]),
    ("stair", [50.0, 30.0, 1.0]),
    ("cliff", [150.0, 150.0, 2.0]),
    ("disorder", [1500.0, 1000.0, 3.0]),
    ("tile_disorder", [500.0, 500.0, 2.0]),
    ("doom", [5000.0, 5000.0, 2.0]),
];

/// The logarithm of each number's ratio to its guess.
type Genes = [f64; 3 * GUESS.len()];

fn weights(genes: &Genes) -> Weights {
    let terms = GUESS.iter().zip(genes.chunks(3)).map(|((name, guess), genes)| {
        let [outer, inner, power] =
            [0, 1, 2].map(|i| (guess[i] * libm::exp(genes[i]) * 100.0).round() / 100.0);
        (name.to_string(), serde_json::json!({ "outer": outer, "inner": inner, "power": power }))
    });
    serde_json::from_value(terms.collect()).expect("the guess names every term")
}

fn mean_score(genes: &Genes, first_game: u64) -> u64 {
    let limits = Limits { depth: Depth::Fixed(2), cutoff: 0.0001, time: None };
    let mut search = Expectimax::new(Heuristic::new(&weights(genes)), limits, &Stop::default());
    let play = |index| {
        let mut game = training_game(&Setup::default(), index);
        while !game.is_over() {
            game.play(Decision::best_of(search.values(game.turn().board()), Unit::None).choice);
        }
        game.turn().score()
    };
    (first_game..first_game + GAMES).map(play).sum::<u64>() / GAMES
}

/// Close to a standard normal.
fn noise(stream: &mut Stream) -> f64 {
    (0..12).map(|_| f64::from(stream.word()) / 4_294_967_296.0).sum::<f64>() - 6.0
}

fn main() {
    let mut centre: Genes = [0.0; _];
    for generation in 0..GENERATIONS {
        let mut stream = Key::new(0, Purpose::TrainingAgent).stream(generation);
        let spread = 0.5 - 0.35 * generation as f64 / GENERATIONS as f64;
        let is_power = |gene: usize| gene % 3 == 2;
        let mut population = Vec::new();
        // Opposite pairs cancel some of the noise.
        for _ in 0..POPULATION / 2 {
            let step: Genes =
                std::array::from_fn(|i| noise(&mut stream) * spread * if is_power(i) { 0.4 } else { 1.0 });
            population.extend(
                [1.0, -1.0].map(|sign| -> Genes { std::array::from_fn(|i| centre[i] + sign * step[i]) }),
            );
        }
        let mut scored: Vec<_> =
            population.into_par_iter().map(|genes| (mean_score(&genes, generation * GAMES), genes)).collect();
        scored.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        centre = std::array::from_fn(|i| {
            scored[..PARENTS].iter().map(|(_, genes)| genes[i]).sum::<f64>() / PARENTS as f64
        });
        let mean = scored.iter().map(|(score, _)| score).sum::<u64>() / POPULATION;
        eprintln!("generation {generation}: the population averages {mean}");
    }
    println!("{}", serde_json::to_string_pretty(&weights(&centre)).expect("weights are plain numbers"));
}
