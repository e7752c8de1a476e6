//! A move's grade and a player's accuracy. Both go by the share that a move loses of the best move's value, which
//! is all that was at stake.

use serde::Serialize;

/// Accuracy is 50 where moves lose this share on average.
const MIDDLING_SHARE: f64 = 0.001;
/// A beginner loses a thousand times as much in a move as an expert does. This exponent fits both on one scale.
const STEEPNESS: f64 = 0.6;

/// How good a move was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Grade {
    /// It loses less than 0.01%.
    Best,
    /// Less than 0.3%.
    Good,
    /// Less than 2%.
    Inaccuracy,
    /// Less than 10%.
    Mistake,
    /// More.
    Blunder,
}

impl Grade {
    /// The grade of a move that loses this share.
    pub fn of(share: f64) -> Self {
        match share {
            ..0.0001 => Self::Best,
            ..0.003 => Self::Good,
            ..0.02 => Self::Inaccuracy,
            ..0.1 => Self::Mistake,
            _ => Self::Blunder,
        }
    }

    /// Whether the loss is worth a player's thought.
    pub fn is_fault(self) -> bool {
        self > Self::Good
    }
}

/// How many moves got each [`Grade`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "each counts the grade that it names")]
pub struct Grades {
    pub best: u64,
    pub good: u64,
    pub inaccuracy: u64,
    pub mistake: u64,
    pub blunder: u64,
}

impl Grades {
    pub(super) fn add(&mut self, grade: Grade) {
        *match grade {
            Grade::Best => &mut self.best,
            Grade::Good => &mut self.good,
            Grade::Inaccuracy => &mut self.inaccuracy,
            Grade::Mistake => &mut self.mistake,
            Grade::Blunder => &mut self.blunder,
        } += 1;
    }

    /// The moves of all grades.
    pub fn total(&self) -> u64 {
        self.best + self.good + self.faults()
    }

    /// The inaccuracies, mistakes and blunders.
    pub fn faults(&self) -> u64 {
        self.inaccuracy + self.mistake + self.blunder
    }
}

/// From 0 to 100, for moves that lose this share of all that is at stake on their boards.
pub(super) fn accuracy(mean_share: f64) -> f64 {
    100.0 / (1.0 + libm::pow(mean_share / MIDDLING_SHARE, STEEPNESS))
}
