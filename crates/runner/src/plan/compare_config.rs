//! What a comparison asks.

use arena2048_core::{Result, message, refuse, setting};
use arena2048_stats::SequentialTest;
use serde::{Deserialize, Serialize};

use crate::plan::metric::Metric;

/// What a comparison is to decide.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompareConfig {
    /// What is compared.
    pub metric: Metric,
    /// The difference that does not matter: percent of the average score, or points of win rate.
    pub margin: f64,
    /// The chance of a wrong verdict that is accepted.
    pub alpha: f64,
    /// When to give up.
    pub max_games: u64,
}

impl Default for CompareConfig {
    fn default() -> Self {
        Self { metric: Metric::Score, margin: 2.0, alpha: 0.05, max_games: 1_000_000 }
    }
}

impl CompareConfig {
    /// The test that decides it.
    pub(crate) fn test(&self) -> Result<SequentialTest> {
        let Self { metric, margin, alpha, .. } = *self;
        if !(alpha > 0.0 && alpha < 1.0) {
            refuse!(message!(
                "{} cannot be {}; use a probability between 0 and 1, such as 0.05",
                setting("alpha"),
                alpha
            ));
        }
        if !(0.0..=100.0).contains(&margin) {
            refuse!(message!(
                "{} cannot be {}; use a percentage from 0 to 100",
                setting("margin"),
                format!("{margin:?}")
            ));
        }
        Ok(match metric {
            Metric::Score => SequentialTest::of_means(alpha, margin / 100.0),
            Metric::Wins | Metric::Reached => SequentialTest::of_rates(alpha, margin / 100.0),
        })
    }
}
