use arena2048_agents::Identity;
use arena2048_agents::catalog::is_baseline;

use crate::plan::Plan;

/// How a stored run keeps an agent's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeptMoves {
    /// Not at all. Every release plays a baseline's games again, and far faster than it could read them.
    No,
    /// As `packed_moves`, since a later release may have a better agent of that name.
    Packed,
    /// As `actions`, for people to read, or because nothing else can tell what the agent played.
    Letters,
}

impl KeptMoves {
    pub fn of(agent: &Identity, plan: &Plan) -> Self {
        if plan.keep_moves || !agent.repeatable {
            Self::Letters
        } else if is_baseline(agent) {
            Self::No
        } else {
            Self::Packed
        }
    }
}
