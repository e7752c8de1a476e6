//! Which agents play no more games, in a run that is to keep going.

use arena2048_core::text::Message;
use arena2048_core::{message, message_of};

use crate::entrants::entrant::Entrant;
use crate::plan::Plan;
use crate::play::record::GameLine;
use crate::play::schedule::{FailureStreak, MAX_FAILURES_IN_A_ROW};

/// It sees each agent's games in order, so the same game is a bot's last on any threads and on a cluster.
pub struct Withdrawals {
    causes: Vec<Option<Message>>,
    /// Only a bot is withdrawn for its failures.
    streaks: Vec<Option<FailureStreak>>,
}

impl Withdrawals {
    pub fn new(plan: &Plan, entrants: &[Entrant]) -> Self {
        let streak = |entrant: &Entrant| (plan.keep_going && entrant.is_bot()).then(FailureStreak::default);
        Self {
            causes: entrants.iter().map(|entrant| entrant.cannot_start.clone().map(message_of)).collect(),
            streaks: entrants.iter().map(streak).collect(),
        }
    }

    pub fn see(&mut self, agent: usize, line: &GameLine) {
        if line.end.is_failure() {
            self.count_failure(agent, line.game);
        }
    }

    pub fn count_failure(&mut self, agent: usize, game: u64) {
        let Some(streak) = &mut self.streaks[agent] else { return };
        streak.count(game);
        if streak.is_too_long() {
            self.causes[agent]
                .get_or_insert_with(|| message!("it failed {} games in a row", MAX_FAILURES_IN_A_ROW));
        }
    }

    /// Why an agent is withdrawn, if it is.
    pub fn cause(&self, agent: usize) -> Option<Message> {
        self.causes[agent].clone()
    }
}
