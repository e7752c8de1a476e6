//! Tunes the heuristic's weights with the search of `tune`, and prints them:
//!
//! ```text
//! cargo run --release -p arena2048-runner --example tune_heuristic > weights.json
//! ```
//!
//! It plays depth 2 on the training streams, which no tournament uses, and gives the same weights
//! on any number of threads. New weights change the games of `expectimax`, so they need a new revision.

use std::ops::Range;

use arena2048_agents::Decision;
use arena2048_core::{Result, Setup, Stop, training_game};
use arena2048_runner::tune::{KeyRange, Search};
use arena2048_search::heuristic::{Heuristic, Weights};
use arena2048_search::{Depth, Expectimax, Limits, Unit};
use rayon::prelude::*;

/// The games of all candidates together.
const GAMES: u64 = 280_000;
/// How far the logarithm of a number may go from that of its guess.
const REACH: f64 = 2.0;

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

/// A power changes a term far more than a weight does, so it takes smaller steps.
const STEP_SIZES: [f64; 3] = [1.0, 1.0, 0.4];

/// The weights for these logarithms of each number's ratio to its guess.
fn weights(logarithms: &[f64]) -> Weights {
    let terms = GUESS.iter().zip(logarithms.chunks(3)).map(|((name, guess), logarithms)| {
        let [outer, inner, power] =
            [0, 1, 2].map(|i| (guess[i] * libm::exp(STEP_SIZES[i] * logarithms[i]) * 100.0).round() / 100.0);
        (name.to_string(), serde_json::json!({ "outer": outer, "inner": inner, "power": power }))
    });
    serde_json::from_value(terms.collect()).expect("the guess names every term")
}

fn mean_score(logarithms: &[f64], games: Range<u64>) -> f64 {
    let limits = Limits { depth: Depth::Fixed(2), cutoff: 0.0001, time: None };
    let heuristic = Heuristic::new(&weights(logarithms));
    let new_search = || Expectimax::new(heuristic.clone(), limits, &Stop::default());
    let play = |search: &mut Expectimax<Heuristic>, index| {
        let mut game = training_game(&Setup::default(), index);
        while !game.is_over() {
            game.play(Decision::best_of(search.values(game.turn().board()), Unit::None).choice);
        }
        game.turn().score()
    };
    let total: u64 = games.clone().into_par_iter().map_init(new_search, play).sum();
    total as f64 / (games.end - games.start) as f64
}

fn main() -> Result<()> {
    let ranges = vec![KeyRange::new("logarithm", -REACH, REACH, false)?; 3 * GUESS.len()];
    let mut search = Search::new(&ranges, 0);
    let mut played = 0;
    while played < GAMES / search.population() as u64 {
        let games = played..played + search.games_each();
        let results: Vec<f64> =
            search.candidates().par_iter().map(|values| mean_score(values, games.clone())).collect();
        search.learn(&results, games.end - played);
        played = games.end;
        eprintln!(
            "after {played} games each, the candidates average {:.0}",
            results.iter().sum::<f64>() / results.len() as f64
        );
    }
    let best = search.best();
    eprintln!("the best guess averages {:.0}", mean_score(&best, played..played + 1000));
    println!("{}", serde_json::to_string_pretty(&weights(&best)).expect("weights are plain numbers"));
    Ok(())
}
