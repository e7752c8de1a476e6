//! Finds the numbers that maximize a noisy score, by CMA-ES (Hansen 2016).

use std::cell::{Cell, RefCell};

use arena2048_core::{Error, Result};
use cmaes::{CMAESOptions, DVector, Mode, TerminationReason};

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
        let round = Cell::new(0);
        let fault = RefCell::new(None);
        // The library has no place for an error, and gives up its round at a NaN.
        let objective = |candidate: &DVector<f64>| {
            score(round.get(), candidate.as_slice()).unwrap_or_else(|error| {
                fault.replace(Some(error));
                f64::NAN
            })
        };
        let options = CMAESOptions::new(self.start.clone(), self.spread)
            .mode(Mode::Maximize)
            .population_size(self.population)
            .seed(self.seed);
        let mut search = options
            .build(objective)
            .map_err(|error| Error::failed(format!("cannot start the search: {error:?}")))?;
        while round.get() < self.rounds {
            // Its other reasons to stop are about scores that do not change, which noise or a plateau also gives.
            let is_broken =
                search.next().is_some_and(|end| end.reasons.contains(&TerminationReason::PosDefCov));
            if let Some(error) = fault.take() {
                return Err(error);
            }
            if is_broken || !search.mean().iter().all(|number| number.is_finite()) {
                break;
            }
            round.set(round.get() + 1);
            after_round(round.get(), search.mean().as_slice());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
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
