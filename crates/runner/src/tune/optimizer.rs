//! Finds the numbers that maximize a noisy score, by CMA-ES (Hansen 2016).

use arena2048_core::Result;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::tune::distribution::Distribution;

/// A search that starts at some numbers, and goes on for some rounds.
pub struct Optimizer {
    /// The first guess.
    pub start: Vec<f64>,
    /// How far from it the first round's candidates lie.
    pub spread: f64,
    /// The candidates in a round, at least 4.
    pub population: usize,
    /// The number of rounds.
    pub rounds: u64,
    /// The seed of the candidates.
    pub seed: u64,
}

impl Optimizer {
    /// `score` gets a round's number and a candidate, one after another. Only its order within a round
    /// matters, so each round may play games of its own.
    ///
    /// `after_round` gets the number of rounds done and the best guess so far. That is the centre of the
    /// candidates, since the highest single score is mostly luck.
    pub fn maximize(
        &self,
        mut score: impl FnMut(u64, &[f64]) -> Result<f64>,
        mut after_round: impl FnMut(u64, &[f64]),
    ) -> Result<()> {
        let mut generator = ChaCha8Rng::seed_from_u64(self.seed);
        let mut distribution = Distribution::new(&self.start, self.spread, self.population);
        for round in 0..self.rounds {
            let mut scored = Vec::new();
            for _ in 0..self.population {
                let noise: Vec<f64> = self.start.iter().map(|_| standard_normal(&mut generator)).collect();
                scored.push((score(round, &distribution.candidate(&noise))?, noise));
            }
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            distribution.learn_from(scored.iter().map(|(_, noise)| &noise[..]));
            after_round(round + 1, &distribution.centre);
        }
        Ok(())
    }
}

/// By Box and Muller's method, with functions that give the same digits on every machine.
fn standard_normal(generator: &mut ChaCha8Rng) -> f64 {
    let [radius, angle] = generator.random::<[f64; 2]>();
    (-2.0 * libm::log(1.0 - radius)).sqrt() * libm::cos(std::f64::consts::TAU * angle)
}

#[cfg(test)]
mod tests {
    use arena2048_core::Error;

    use super::*;

    const OPTIMIZER: Optimizer =
        Optimizer { start: Vec::new(), spread: 0.3, population: 10, rounds: 40, seed: 1 };

    #[test]
    fn the_peak_is_found_though_each_round_shifts_its_scores() {
        let mut best = Vec::new();
        let score = |round: u64, at: &[f64]| {
            Ok(1e3 * (round % 3) as f64 - (at[0] - 0.8).powi(2) - (at[1] - 0.1).powi(2))
        };
        Optimizer { start: vec![0.5; 2], ..OPTIMIZER }
            .maximize(score, |_, centre| best = centre.into())
            .unwrap();
        assert!((best[0] - 0.8).abs() < 0.01 && (best[1] - 0.1).abs() < 0.01, "{best:?}");
    }

    #[test]
    fn a_narrow_slanted_ridge_is_followed() {
        // Without learning the ridge's direction, the steps shrink to its width and the search stalls.
        let score = |_, at: &[f64]| {
            Ok(-1e4 * (at[0] - at[1]).powi(2) - 1e2 * (at[1] - at[2]).powi(2) - (at[2] - 3.0).powi(2))
        };
        for seed in 0..10 {
            let mut best = Vec::new();
            let optimizer = Optimizer { start: vec![0.0; 3], rounds: 120, seed, ..OPTIMIZER };
            optimizer.maximize(score, |_, centre| best = centre.into()).unwrap();
            assert!(best.iter().all(|number| (number - 3.0).abs() < 1e-3), "{best:?}");
        }
    }

    #[test]
    fn a_flat_score_takes_all_its_rounds_and_an_error_ends_them() {
        let optimizer = Optimizer { start: vec![0.5], ..OPTIMIZER };
        let mut done = 0;
        optimizer.maximize(|_, _| Ok(1.0), |rounds, _| done = rounds).unwrap();
        assert_eq!(done, 40);
        let failing = |round, _: &[f64]| if round < 3 { Ok(1.0) } else { Err(Error::interrupted()) };
        assert_eq!(optimizer.maximize(failing, |rounds, _| done = rounds), Err(Error::interrupted()));
        assert_eq!(done, 3);
    }
}
