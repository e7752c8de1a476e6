//! What a network's values mean, as measured in its own games.

use std::sync::LazyLock;

use arena2048_core::{Board, Position};
use arena2048_search::MoveValues;
use serde::{Deserialize, Serialize};

/// A value is mostly off by at least this much, even on a safe board.
const LEAST_DOUBT: f32 = 4.0;
/// The doubt grows by this share of what a value lacks to the typical one.
const DOUBT_PER_DEFICIT: f32 = 0.2;
/// The doubt is measured for this many empty cells, and is larger with fewer.
const TYPICAL_EMPTY_CELLS: f32 = 3.0;
/// Where a step's error is this share of its value, games that are played on lose about half of what the
/// values say that a move loses.
const ERROR_OF_HALF_TRUST: f64 = 0.0045;
/// Disorder among small tiles is harmless. At this tile sum it counts half.
const SUM_OF_HALF_WEIGHT: f64 = 4000.0;

/// For each step: [`Step::final_points`] of the built-in network where it plays without a search.
static FINAL_POINTS_WITHOUT_SEARCH: LazyLock<Vec<f32>> =
    LazyLock::new(|| include_str!("final-points.txt").lines().flat_map(str::parse).collect());

/// The means over the moves that are played within one step of the tile sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The network's value of the afterstate.
    pub value: f32,
    /// By how much that exceeds the discounted value one move later. The search adds it for each move, so
    /// that it can compare lines of different lengths.
    pub reward: f32,
    /// The absolute difference of those two values.
    pub error: f32,
    /// The board's [merged points](Calibration::merged_points) plus the points that the game went on to make.
    pub final_points: f32,
}

impl Step {
    /// About how far a search could move an afterstate's value.
    #[inline]
    pub(crate) fn doubt(&self, value: f32, empty_cells: u32) -> f32 {
        // A board that is nearly lost has little left to lose.
        let deficit = (self.value - value).max(0.0).min(value);
        (LEAST_DOUBT + self.error + DOUBT_PER_DEFICIT * deficit) * TYPICAL_EMPTY_CELLS / empty_cells as f32
    }
}

/// A [`Step`] for each stretch of the tile sum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// [`Calibration::STEPS`] of them.
    pub steps: Vec<Step>,
}

impl Calibration {
    /// What the network was trained to multiply the next move's value by.
    pub const DISCOUNT: f32 = 1.0 - 1e-4;
    /// The danger of a gate peaks within a few steps of this width.
    pub const STEP_WIDTH: u64 = 32;
    /// They end at a sum of 65536.
    pub const STEPS: usize = 2048;

    /// The step of a tile sum. Past the last, the game repeats with one more large tile.
    #[inline]
    pub(crate) fn at(&self, sum: u64) -> &Step {
        &self.steps[(sum / Self::STEP_WIDTH) as usize % Self::STEPS]
    }

    /// The points that it takes to merge a board's tiles from 2s.
    pub fn merged_points(board: &impl Board) -> u64 {
        board.codes().filter(|&code| code > 0).map(|code| u64::from(code - 1) << code).sum()
    }

    /// The built-in network's values of a board's moves, as the points that it goes on to make without a search.
    /// `None` where no game was measured.
    pub fn points_without_search(&self, board: &Position, values: MoveValues) -> Option<MoveValues> {
        let scale = self.scale_by(board, |step| FINAL_POINTS_WITHOUT_SEARCH.get(step).copied())?;
        // A certain death has the value 0.
        Some(values.map(|value| value.map(|value| scale.points(value, f64::from(value > 0.0)))))
    }

    /// `None` where no game was measured.
    pub(crate) fn point_scale(&self, board: &Position) -> Option<PointScale> {
        self.scale_by(board, |step| Some(self.steps[step].final_points))
    }

    fn scale_by(&self, board: &Position, final_points: impl Fn(usize) -> Option<f32>) -> Option<PointScale> {
        let sum = board.tiles().sum::<u64>();
        let index = (sum / Self::STEP_WIDTH) as usize;
        let step = self.steps.get(index)?;
        let typical_points = f64::from(final_points(index)?) - Self::merged_points(board) as f64;
        let danger = f64::from(step.error / step.value) / ERROR_OF_HALF_TRUST;
        let trust = 1.0 - 1.0 / (1.0 + danger * danger * danger);
        let weight = sum as f64 / (sum as f64 + SUM_OF_HALF_WEIGHT);
        let scale = PointScale { typical_value: step.value.into(), typical_points, trust, weight };
        (typical_points > 0.0 && step.value > 0.0).then_some(scale)
    }
}

/// Turns the survival values of one board's moves into points still to come.
pub(crate) struct PointScale {
    typical_value: f64,
    /// What a game with that value goes on to make.
    typical_points: f64,
    /// How much of a small difference in value is real. It is nearly 1 at a gate. In a quiet stretch a little
    /// disorder is soon mended, and a low value mostly means that the network has not seen such a board.
    trust: f64,
    /// How much the network's opinion counts at all.
    weight: f64,
}

impl PointScale {
    /// A death that the search has seen counts in full.
    pub fn points(&self, value: f64, survival_chance: f64) -> f64 {
        if survival_chance == 0.0 {
            return 0.0;
        }
        let share = value / survival_chance / self.typical_value;
        let deficit = (1.0 - share).max(0.0);
        let once_mended = 1.0 - deficit * deficit;
        let opinion = self.trust * share + (1.0 - self.trust) * once_mended;
        self.typical_points * survival_chance * (1.0 + self.weight * (opinion - 1.0))
    }
}
