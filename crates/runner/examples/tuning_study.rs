//! Holds the search of `tune` to simulated agents whose best values are known, and prints a table:
//!
//! ```text
//! cargo run --release -p arena2048-runner --example tuning_study
//! ```
//!
//! A game's score varies by half its mean, as in real games.

use arena2048_runner::tune::{KeyRange, Search};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

const KEYS: usize = 8;
const SEEDS: u64 = 200;

/// The mean score, as a share of the best, at these offsets from the best values of the keys that matter.
type Shape = fn(&[f64]) -> f64;

const SHAPES: [(&str, usize, Shape); 8] = [
    ("a parabola", 3, |at| 1.0 - 0.5 * sum(at, |x| x * x)),
    ("a cone", 3, |at| 1.0 - 0.3 * sum(at, f64::abs)),
    ("a narrow bell", 3, |at| 0.4 + 0.6 * (-sum(at, |x| x * x) / 0.08).exp()),
    ("three times as steep on one side", 3, |at| 1.0 - sum(at, |x| x * x * if x > 0.0 { 0.9 } else { 0.3 })),
    ("a slanted ridge", 3, |at| 1.0 - 0.5 * sum(at, |x| x * x) - (at[0] - at[1]).powi(2)),
    ("a shallow parabola", 3, |at| 1.0 - 0.2 * sum(at, |x| x * x)),
    ("a parabola in all 8", 8, |at| 1.0 - 0.5 * sum(at, |x| x * x)),
    ("no key matters", 0, |_| 1.0),
];

fn sum(offsets: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    offsets.iter().map(|&offset| term(offset)).sum()
}

/// Whether it found just the keys that matter, whether it also came within a tenth of each one's
/// range, and the share of their intervals that hold the truth.
fn tune(matter: usize, shape: Shape, budget: u64, seed: u64) -> [f64; 3] {
    let mut generator = ChaCha8Rng::seed_from_u64(!seed);
    let truth: Vec<f64> = (0..matter).map(|_| generator.random_range(0.1..0.9)).collect();
    let ranges = vec![KeyRange::new("key", 0.0, 1.0, false).expect("it is a range"); KEYS];
    let mut search = Search::new(&ranges, seed);
    let mut left = budget / search.population() as u64;
    while left > 0 {
        let games = search.games_each().min(left);
        let play = |values: Vec<f64>| {
            let offsets: Vec<f64> = values.iter().zip(&truth).map(|(value, best)| value - best).collect();
            let luck = Normal::standard().inverse_cdf(generator.random()) / (games as f64).sqrt();
            shape(&offsets).max(0.1) * (1.0 + 0.5 * luck)
        };
        search.learn(&search.candidates().into_iter().map(play).collect::<Vec<_>>(), games);
        left -= games;
    }
    let is_found = (0..KEYS).all(|key| search.effects()[key] == (key < matter));
    let is_near = search.best().iter().zip(&truth).all(|(value, best)| (value - best).abs() <= 0.1);
    let holds =
        |&key: &usize| matches!(search.interval(key), [low, high] if (low..=high).contains(&truth[key]));
    [is_found.into(), (is_found && is_near).into(), (0..matter).filter(holds).count() as f64 / matter as f64]
}

fn main() {
    println!(
        "| the score has | games | keys found | and within a tenth | intervals that hold |\n|---|--:|--:|--:|--:|"
    );
    for (name, matter, shape) in SHAPES {
        for budget in [10_000, 40_000, 160_000] {
            let runs: Vec<[f64; 3]> =
                (0..SEEDS).into_par_iter().map(|seed| tune(matter, shape, budget, seed)).collect();
            let [found, near, held] = [0, 1, 2].map(|column| {
                let share = runs.iter().map(|run| run[column]).sum::<f64>() / SEEDS as f64;
                if share.is_nan() { "-".into() } else { format!("{:.0}%", 100.0 * share) }
            });
            println!("| {name} | {budget} | {found} | {near} | {held} |");
        }
    }
}
