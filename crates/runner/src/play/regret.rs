//! The expected points that an agent's choices give away, on a solved board.
//!
//! Over a game they add up to perfect play's mean minus the agent's, without the luck of the spawns.

use std::sync::Arc;

use arena2048_agents::optimal;
use arena2048_core::{Game, Move, Result, Setup};
use arena2048_stats::mean_interval;
use arena2048_tables::small::{Objective, ValueTable};
use serde::Serialize;

use crate::harness::Harness;
use crate::plan::Plan;

/// Regret is kept in whole thousandths of a point, so that its sums do not depend on their order.
const STEPS_PER_POINT: f64 = 1000.0;

/// An agent against perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Regret {
    /// The expected score of perfect play.
    pub optimal_score: f64,
    /// The agent's mean score over that.
    pub share_of_optimal: f64,
    /// The expected points that its choices gave away, per game.
    pub mean_regret: f64,
    /// Student's 95% interval for that. One game has none.
    pub mean_regret_ci95: Option<[f64; 2]>,
}

/// Knows what every move is worth.
#[derive(Clone)]
pub struct Oracle {
    table: Arc<ValueTable>,
    setup: Setup,
    pub optimal_score: f64,
}

impl Oracle {
    /// The oracle, if the plan asks for regret.
    pub fn of(plan: &Plan, harness: &Harness) -> Result<Option<Self>> {
        if !plan.regret {
            return Ok(None);
        }
        let setup = plan.setup;
        let table = optimal::table(Objective::Score, &harness.load_context(&setup))?;
        Ok(Some(Self { optimal_score: table.value(setup.start().as_ref())?, table, setup }))
    }

    /// The regret of a game's moves. A game that ends early also gives away all that was still to come.
    pub fn regret(&self, index: u64, moves: impl IntoIterator<Item = Move>) -> f64 {
        // Every board that follows the start was solved with it, so the table has them all.
        let values_in = |game: &Game| self.table.values(game.turn().board()).unwrap_or_default();
        let best_of = |values: [Option<f64>; 4]| values.into_iter().flatten().fold(0.0, f64::max);
        let mut game = Game::new(&self.setup, index);
        let mut regret = 0.0;
        for direction in moves {
            let values = values_in(&game);
            regret += best_of(values) - values[direction as usize].unwrap_or(0.0);
            game.play(direction);
        }
        regret += best_of(values_in(&game));
        (regret * STEPS_PER_POINT).round() / STEPS_PER_POINT
    }
}

/// Exact sums over some games' regrets.
#[derive(Clone, Copy, Debug, Default)]
pub struct RegretSums {
    sum: u128,
    squares: u128,
}

impl RegretSums {
    pub fn add(&mut self, regret: f64) {
        let steps = u128::from((regret * STEPS_PER_POINT).round() as u32);
        self.merge(Self { sum: steps, squares: steps * steps });
    }

    pub fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub fn summary(&self, games: u64, mean_score: f64, optimal_score: f64) -> Regret {
        let mean = self.sum as f64 / games.max(1) as f64;
        let variance = (self.squares as f64 - mean * self.sum as f64).max(0.0) / (games.max(2) - 1) as f64;
        Regret {
            optimal_score,
            share_of_optimal: if optimal_score > 0.0 { mean_score / optimal_score } else { 1.0 },
            mean_regret: mean / STEPS_PER_POINT,
            mean_regret_ci95: mean_interval(
                mean / STEPS_PER_POINT,
                variance / (STEPS_PER_POINT * STEPS_PER_POINT),
                games,
            ),
        }
    }
}
