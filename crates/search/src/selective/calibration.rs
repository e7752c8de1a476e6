//! What an evaluator's values mean, as measured in its own games.

use arena2048_core::{Board, Position};
use serde::{Deserialize, Serialize};

use crate::evaluator::MoveValues;
use crate::large_tiles::clamped;
use crate::selective::stages::StageFactors;

/// A value is mostly off by at least this much, even on a safe board.
const LEAST_UNCERTAINTY: f32 = 4.0;
/// The uncertainty grows by this share of what a value lacks to the typical one.
const UNCERTAINTY_PER_DEFICIT: f32 = 0.2;
/// The uncertainty is measured for this many empty cells, and is larger with fewer.
const TYPICAL_EMPTY_CELLS: f32 = 3.0;
/// A board whose value lacks this share of the typical one gets the whole effort, in any stage.
const DEFICIT_FOR_FULL_EFFORT: f32 = 0.05;

/// The means over the moves that are played within one bucket of the tile sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    /// The evaluator's value of the afterstate.
    pub value: f32,
    /// By how much that exceeds the discounted value one move later. The search adds it for each move, so
    /// that it can compare lines of different lengths.
    pub reward: f32,
    /// The absolute difference of those two values.
    pub error: f32,
}

impl Bucket {
    /// About how far a search could move an afterstate's value.
    #[inline]
    pub(crate) fn uncertainty(&self, value: f32, empty_cells: u32) -> f32 {
        // A board that is nearly lost has little left to lose.
        let deficit = (self.value - value).max(0.0).min(value);
        (LEAST_UNCERTAINTY + self.error + UNCERTAINTY_PER_DEFICIT * deficit) * TYPICAL_EMPTY_CELLS
            / empty_cells as f32
    }
}

/// A [`Bucket`] for each stretch of the tile sum. Under the 6561 rules, the [mass](Board::mass) takes its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// From a sum of 0 to the last that a game reached. There is at least one.
    #[serde(rename = "steps")]
    pub buckets: Vec<Bucket>,
    /// What the evaluator's values are multiplied by, so that an [`Effort`](super::Effort) means about the
    /// same for every evaluator.
    #[serde(default = "unscaled", skip_serializing_if = "is_unscaled")]
    pub scale: f32,
    /// What they are further multiplied by. A network that sees large tiles only by their order cannot tell
    /// that a harder stage is about to begin. Its values drop at the move that makes the next 512, and without
    /// these factors a search would rather clutter the board than play that move.
    #[serde(default, skip_serializing_if = "StageFactors::are_all_one")]
    pub corrections: StageFactors,
    /// The share of the effort that a sound board gets. It is small in the stages where few games end.
    #[serde(default, skip_serializing_if = "StageFactors::are_all_one")]
    pub attention: StageFactors,
}

fn unscaled() -> f32 {
    1.0
}

fn is_unscaled(scale: &f32) -> bool {
    *scale == 1.0
}

impl Calibration {
    /// What the search multiplies the next move's value by. Networks learn survival with the same.
    pub const DISCOUNT: f32 = 1.0 - 1e-4;
    /// The tile sums in a bucket. The danger of making a large tile peaks within a few buckets.
    pub const BUCKET_WIDTH: u64 = 32;
    /// They end at a sum of 65536.
    pub const BUCKETS: usize = 2048;

    /// The bucket of a tile sum. Past 65536, the game repeats with one more large tile.
    #[inline]
    pub(crate) fn at(&self, sum: u64) -> &Bucket {
        &self.buckets[((sum / Self::BUCKET_WIDTH) as usize % Self::BUCKETS).min(self.buckets.len() - 1)]
    }

    /// Whether some of its games came to this tile sum.
    pub fn has_measured(&self, sum: u64) -> bool {
        sum / Self::BUCKET_WIDTH < self.buckets.len() as u64
    }

    /// One that leaves every value as it is, and knows nothing of them.
    pub(crate) fn blank() -> Self {
        let (corrections, attention) = Default::default();
        Self { buckets: vec![Bucket::default()], scale: unscaled(), corrections, attention }
    }

    /// The share of the effort for a board with this tile sum, whose best move has this value.
    #[inline]
    pub(crate) fn share_of_effort(&self, sum: u64, value: f32) -> f32 {
        let deficit = 1.0 - value / self.at(sum).value.max(f32::MIN_POSITIVE);
        (deficit / DEFICIT_FOR_FULL_EFFORT).clamp(self.attention.at_sum(sum).min(1.0), 1.0)
    }

    /// Whether one from a file is such as measuring gives.
    pub fn is_sound(&self) -> bool {
        let numbers = self.buckets.iter().flat_map(|bucket| [bucket.value, bucket.reward, bucket.error]);
        (1..=Self::BUCKETS).contains(&self.buckets.len())
            && (1e-12..1e12).contains(&self.scale)
            && self.corrections.are_sound()
            && self.attention.are_sound()
            && numbers.into_iter().all(|number| (0.0..1e18).contains(&number))
    }

    /// The points that it takes to merge a board's tiles from 2s, under the 2048 rules.
    pub fn merged_points(board: &impl Board) -> u64 {
        board.codes().filter(|&code| code > 0).map(|code| u64::from(code - 1) << code).sum()
    }

    /// Turns values that no search has deepened into points still to come, by the
    /// [`final_points`](super::final_points) of games without a search. `None` where no game was measured.
    pub fn points_without_search(
        &self,
        board: &Position,
        values: MoveValues,
        final_points: &[f32],
    ) -> Option<MoveValues> {
        let index = (board.mass() / Self::BUCKET_WIDTH) as usize;
        // The buckets' values are scaled and corrected, as a search's are.
        let factor = self.scale * self.corrections.of_board(clamped(board));
        let typical_value = f64::from(self.buckets.get(index)?.value / factor);
        let typical_points = f64::from(*final_points.get(index)?) - Self::merged_points(board) as f64;
        // Even a lost board has the points of its next push.
        let sure_points = board.pushes().iter().map(|push| push.points).fold(0, u64::max) as f64;
        let points =
            |value: f64| sure_points + (typical_points - sure_points) * value.max(0.0) / typical_value;
        (typical_points > sure_points && typical_value > 0.0).then(|| values.map(|value| value.map(points)))
    }
}
