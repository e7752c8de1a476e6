//! How a training has gone.

use arena2048_ntuple::is_default;
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::settings::Settings;
use crate::test_games::TestGames;

/// The most points that a learning curve has.
const CURVE_POINTS: usize = 200;

/// The number of episodes by which a training of this many is judged.
pub fn last_tenth(episodes: u64) -> u64 {
    episodes.div_ceil(10)
}

/// The totals of some episodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    /// The episodes. A restart is not one.
    pub episodes: u64,
    /// Their points.
    pub score: u64,
    /// Those that reached 2048.
    pub wins: u64,
    /// All moves, those of restarts too.
    pub moves: u64,
}

impl Round {
    /// The mean score of its episodes.
    pub fn mean_score(&self) -> f64 {
        self.score as f64 / self.episodes.max(1) as f64
    }

    /// The share of its episodes that reached 2048.
    pub fn win_rate(&self) -> f64 {
        self.wins as f64 / self.episodes.max(1) as f64
    }
}

impl std::ops::Add for Round {
    type Output = Self;

    /// Saturates, since the numbers may come from a damaged checkpoint.
    fn add(self, other: Self) -> Self {
        Self {
            episodes: self.episodes.saturating_add(other.episodes),
            score: self.score.saturating_add(other.score),
            wins: self.wins.saturating_add(other.wins),
            moves: self.moves.saturating_add(other.moves),
        }
    }
}

impl std::iter::Sum for Round {
    fn sum<I: Iterator<Item = Self>>(rounds: I) -> Self {
        rounds.fold(Self::default(), |total, round| total + round)
    }
}

/// How a network is being trained, and how that has gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// How it is trained.
    pub settings: Settings,
    /// The episodes that were last asked for.
    pub planned: Option<u64>,
    /// Every round so far.
    pub rounds: Vec<Round>,
    /// The budget that was last asked for, if it was not in episodes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_budget: Option<Budget>,
    /// For survival: the least scale of the rewards. It follows any weights that it began with, since
    /// a sudden change of scale would put every weight wrong.
    #[serde(default, skip_serializing_if = "is_default")]
    pub least_reward_scale: f32,
    /// In format 2: the time spent learning.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: f64,
    /// In format 2: the test games so far.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tests: Vec<TestGames>,
}

impl Progress {
    pub(crate) fn new(settings: Settings, least_reward_scale: f32) -> Self {
        Self {
            settings,
            planned: None,
            rounds: Vec::new(),
            other_budget: None,
            least_reward_scale,
            seconds: 0.0,
            tests: Vec::new(),
        }
    }

    /// The format of its checkpoint and its curve. A training that release 0.1.0 could have made has format 1,
    /// and keeps that release's files. Any other plays test games.
    pub fn format(&self) -> u32 {
        if self.settings.fit_format_1() && self.other_budget.is_none() && self.seconds == 0.0 { 1 } else { 2 }
    }

    pub(crate) fn budget(&self) -> Option<Budget> {
        self.other_budget.or(self.planned.map(Budget::Episodes))
    }

    pub(crate) fn set_budget(&mut self, budget: Budget) {
        (self.planned, self.other_budget) = match budget {
            Budget::Episodes(episodes) => (Some(episodes), None),
            other => (None, Some(other)),
        };
    }

    /// The totals of all rounds.
    pub fn total(&self) -> Round {
        self.rounds.iter().copied().sum()
    }

    /// Whether these were its totals after one of its rounds. No other training will have had the same.
    pub(crate) fn has_passed_through(&self, totals: Round) -> bool {
        let mut so_far = Round::default();
        self.rounds.iter().any(|&round| {
            so_far = so_far + round;
            so_far == totals
        })
    }

    /// The totals of the fewest last rounds that hold this many episodes.
    pub(crate) fn last(&self, episodes: u64) -> Round {
        let mut total = Round::default();
        for &round in self.rounds.iter().rev() {
            if total.episodes >= episodes {
                break;
            }
            total = total + round;
        }
        total
    }

    /// The learning curve: for each stretch of rounds, the episodes up to its end, and its totals.
    pub fn curve(&self) -> Vec<(u64, Round)> {
        let rounds_per_point = self.rounds.len().div_ceil(CURVE_POINTS).max(1);
        let mut so_far = Round::default();
        let point = |rounds: &[Round]| {
            let stretch: Round = rounds.iter().copied().sum();
            so_far = so_far + stretch;
            (so_far.episodes, stretch)
        };
        self.rounds.chunks(rounds_per_point).map(point).collect()
    }
}
