use arena2048_stats::Verdict;
use serde::Serialize;

use crate::plan::compare_config::CompareConfig;
use crate::summary::Summary;

/// The result of a comparison. It serializes as the JSON of `arena2048 compare`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// A's label.
    pub a: String,
    /// B's label.
    pub b: String,
    /// The games that each played.
    pub games: u64,
    /// A's mean minus B's.
    pub mean_difference: f64,
    /// The confidence sequence for that, at the last game.
    pub difference_ci: [f64; 2],
    /// The answer.
    pub verdict: Verdict,
    /// When undecided: about how many more games it would take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_games: Option<u64>,
    /// The games in which the metric differed.
    pub differing_games: u64,
    /// What was asked.
    #[serde(flatten)]
    pub config: CompareConfig,
    /// Both agents' results over those games.
    pub summary: Summary,
}
