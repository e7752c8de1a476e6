//! How a training has gone.

use arena2048_formats::curve::{CurvePoint, Milestones};
use arena2048_ntuple::is_default;
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::settings::{Recipe, Settings};
use crate::test_games::TestGames;

/// The most points that a learning curve takes from a training's own games.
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
    /// Those that reached the rules' goal.
    pub wins: u64,
    /// All moves, those of restarts too.
    pub moves: u64,
}

impl Round {
    /// The mean score of its episodes.
    pub fn mean_score(&self) -> f64 {
        self.score as f64 / self.episodes.max(1) as f64
    }

    /// The share of its episodes that reached the goal.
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
    /// The time spent learning.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: f64,
    /// The test games so far.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tests: Vec<TestGames>,
    /// For a training that goes on from finished weights: the test games of the best so far, which the
    /// weight file keeps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept: Option<TestGames>,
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
            kept: None,
        }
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

    /// Adds test games. `is_last` says whether the budget is used up.
    pub(crate) fn add_test(&mut self, test: TestGames, is_last: bool) {
        // On the way, new weights must be clearly better to replace those that are kept. At the end, it
        // is enough that they are not clearly worse.
        if let Some(kept) = &self.kept {
            let gain = test.mean_score - kept.mean_score;
            let margin = test.margin().hypot(kept.margin());
            if is_last && gain >= -margin {
                self.kept = None;
            } else if gain > margin {
                self.kept = Some(test.clone());
            }
        }
        self.tests.retain(|earlier| earlier.moves < test.moves);
        self.tests.push(test);
    }

    /// Whether the latest weights are the ones for the weight file.
    pub(crate) fn are_latest_weights_best(&self) -> bool {
        self.kept.as_ref().is_none_or(|kept| kept.moves == self.total().moves)
    }

    /// The totals of all rounds.
    pub fn total(&self) -> Round {
        self.rounds.iter().copied().sum()
    }

    /// Whether these were its totals at its start, or after one of its rounds. No other training will have had the same.
    pub(crate) fn has_passed_through(&self, totals: Round) -> bool {
        let mut so_far = Round::default();
        [Round::default()].iter().chain(&self.rounds).any(|&round| {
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

    /// The marks of its game.
    pub fn milestones(&self) -> Milestones {
        Milestones::of(self.settings.variant)
    }

    /// Its learning curve.
    pub(crate) fn curve(&self) -> Vec<CurvePoint> {
        let Milestones { tiles, .. } = self.milestones();
        let of_own_games = |[so_far, own]: [Round; 2]| CurvePoint {
            moves: Some(so_far.moves as f64),
            episodes: Some(so_far.episodes as f64),
            games: Some(own.episodes as f64),
            mean_score: own.mean_score(),
            reach: tiles.map(|tile| (tile == self.settings.variant.rules.goal()).then(|| own.win_rate())),
            ..CurvePoint::default()
        };
        let of_test = |test: &TestGames| CurvePoint {
            moves: Some(test.moves as f64),
            seconds: Some(test.seconds),
            episodes: Some(test.episodes as f64),
            games: Some(test.games as f64),
            mean_score: test.mean_score,
            mean_score_ci95: Some(test.mean_score_ci95),
            reach: tiles.map(|tile| Some(test.reach(tile))),
        };
        self.untested_stretches()
            .into_iter()
            .map(of_own_games)
            .chain(self.tests.iter().map(of_test))
            .collect()
    }

    /// What its own games tell of the time before its first test games, which in a checkpoint of format 1
    /// is all of it: for each stretch of rounds, the totals up to its end, and its own.
    fn untested_stretches(&self) -> Vec<[Round; 2]> {
        let first_test = self.tests.first().map_or(u64::MAX, |test| test.moves);
        let mut so_far = Round::default();
        let point = |rounds: &[Round]| {
            let stretch: Round = rounds.iter().copied().sum();
            so_far = so_far + stretch;
            [so_far, stretch]
        };
        let rounds = if self.settings.recipe == Recipe::Classic { &self.rounds[..] } else { &[] };
        let stretches = rounds.chunks(rounds.len().div_ceil(CURVE_POINTS).max(1)).map(point);
        stretches.take_while(|[so_far, _]| so_far.moves < first_test).collect()
    }
}
