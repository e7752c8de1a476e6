use arena2048_core::text::counted;
use arena2048_core::{Result, message, refuse, setting};
use serde::{Deserialize, Serialize};

/// When a training ends. It counts all of the training, also what came before a resume.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Budget {
    /// After this many episodes.
    Episodes(u64),
    /// After this many moves.
    Moves(u64),
    /// After this much time spent learning.
    Minutes(f64),
}

/// What a training has used so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub episodes: u64,
    pub moves: u64,
    pub seconds: f64,
}

impl Budget {
    /// The budget that a user gave, if any.
    pub fn one_of(episodes: Option<u64>, moves: Option<u64>, minutes: Option<f64>) -> Result<Option<Self>> {
        let given = [episodes.map(Self::Episodes), moves.map(Self::Moves), minutes.map(Self::Minutes)];
        match given.into_iter().flatten().collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [budget] => Ok(Some(budget)),
            [first, second, ..] => {
                refuse!(message!(
                    "{} and {} are two budgets; give one",
                    setting(first.unit()),
                    setting(second.unit())
                ))
            }
        }
    }

    /// What it counts, which is also the name of its setting.
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Episodes(_) => "episodes",
            Self::Moves(_) => "moves",
            Self::Minutes(_) => "minutes",
        }
    }

    /// Refuses a budget that is nothing, or less than what is spent already.
    pub(crate) fn check(self, spent: Spent) -> Result<()> {
        let (asked, least) = match self {
            Self::Episodes(episodes) => (episodes, spent.episodes.max(1)),
            Self::Moves(moves) => (moves, spent.moves.max(1)),
            Self::Minutes(minutes) if 60.0 * minutes > spent.seconds && minutes.is_finite() => return Ok(()),
            Self::Minutes(minutes) => {
                let least = (spent.seconds / 6.0).ceil() / 10.0;
                refuse!(message!("{} cannot be {}; ask for more than {}", setting("minutes"), minutes, least))
            }
        };
        if asked < least {
            refuse!(message!("{} cannot be {}; ask for {} or more", setting(self.unit()), asked, least));
        }
        Ok(())
    }

    /// How much is done, of how much, as whole numbers of the named thing.
    pub(crate) fn progress(self, spent: Spent) -> (u64, u64, &'static str) {
        match self {
            Self::Episodes(episodes) => (spent.episodes, episodes, "episodes"),
            Self::Moves(moves) => (spent.moves, moves, "moves"),
            Self::Minutes(minutes) => (spent.seconds as u64, (60.0 * minutes).ceil() as u64, "seconds"),
        }
    }

    /// The share that is spent, from 0 to 1.
    pub(crate) fn share_spent(self, spent: Spent) -> f64 {
        let share = match self {
            Self::Episodes(episodes) => spent.episodes as f64 / episodes as f64,
            Self::Moves(moves) => spent.moves as f64 / moves as f64,
            Self::Minutes(minutes) => spent.seconds / (60.0 * minutes),
        };
        share.min(1.0)
    }

    pub(crate) fn is_used_up(self, spent: Spent) -> bool {
        match self {
            Self::Episodes(episodes) => spent.episodes >= episodes,
            Self::Moves(moves) => spent.moves >= moves,
            Self::Minutes(minutes) => spent.seconds >= 60.0 * minutes,
        }
    }

    /// What is spent, for a message.
    pub(crate) fn in_words(self, spent: Spent) -> String {
        match self {
            Self::Episodes(_) => counted(spent.episodes, "episode"),
            _ => counted(spent.moves, "move"),
        }
    }
}
