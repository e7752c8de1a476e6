use arena2048_stats as stats;
use serde::Serialize;

use crate::compare_config::CompareConfig;
use crate::summary::Summary;

/// The answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The difference lies within the margin.
    Equivalent,
    /// A is better.
    ABetter,
    /// B is better.
    BBetter,
    /// The games ran out.
    Undecided,
}

impl From<Option<stats::Verdict>> for Verdict {
    fn from(verdict: Option<stats::Verdict>) -> Self {
        match verdict {
            Some(stats::Verdict::Equivalent) => Verdict::Equivalent,
            Some(stats::Verdict::FirstBetter) => Verdict::ABetter,
            Some(stats::Verdict::SecondBetter) => Verdict::BBetter,
            None => Verdict::Undecided,
        }
    }
}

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
