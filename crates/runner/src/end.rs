use arena2048_agents::Fault;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, IntoStaticStr, VariantArray};

/// Why a game ended.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumCount,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum End {
    /// No move was legal.
    Stuck,
    /// It had as many moves as were allowed.
    MoveLimit,
    /// It made the tile to stop at.
    Reached,
    /// The agent's answer was no legal move.
    IllegalMove,
    /// The agent did not answer in time.
    Timeout,
    /// The agent went away.
    Crash,
    /// The agent took more memory, or more processes, than it may.
    Memory,
    /// It was not played, since the agent could not start or kept failing.
    Withdrawn,
}

impl End {
    pub(crate) const FAILURES: [End; 5] =
        [End::IllegalMove, End::Timeout, End::Crash, End::Memory, End::Withdrawn];

    /// Whether the agent failed the game.
    pub fn is_failure(self) -> bool {
        Self::FAILURES.contains(&self)
    }
}

impl From<Fault> for End {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::IllegalMove => End::IllegalMove,
            Fault::Timeout => End::Timeout,
            Fault::Crash => End::Crash,
            Fault::Memory => End::Memory,
        }
    }
}
