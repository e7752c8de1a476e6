use arena2048_core::{Board, Position, Rules};

use crate::board::SearchBoard;
use crate::evaluator::{Evaluator, Unit};

/// Leaves room in an `i64` for twelve pushes, summed over the spawns on 64 cells.
const MAX_REWARD: u64 = 1 << 50;

/// Counts points and nothing else.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScoreEvaluator {
    /// A point is `1 << fraction_bits`: as fine as the root's tiles leave room for.
    fraction_bits: u32,
}

impl Evaluator for ScoreEvaluator {
    fn unit(&self) -> Unit {
        Unit::Points
    }

    fn value(&mut self, _: &impl SearchBoard) -> i64 {
        0
    }

    fn reward(&self, points: u64) -> i64 {
        points.saturating_mul(1 << self.fraction_bits).min(MAX_REWARD) as i64
    }

    fn to_unit(&self, value: i64) -> f64 {
        let points = value as f64 / (1u64 << self.fraction_bits) as f64;
        // Nine decimals hide the truncation of the means, so that equal moves tie.
        (points * 1e9).round() / 1e9
    }

    fn set_root(&mut self, root: &Position) -> Position {
        // A push scores at most the tiles' sum. Merges under the 6561 rules can raise that 16-fold.
        let growth = if root.rules() == Rules::Doubling { 1 } else { 16 };
        let most_points = (root.tiles().sum::<u64>() + 64) * growth;
        self.fraction_bits = MAX_REWARD.ilog2().saturating_sub(most_points.ilog2() + 1);
        *root
    }

    /// Its look-ahead is so cheap that the clock would otherwise be a large part of it.
    fn batch_size(&self) -> usize {
        16
    }
}
