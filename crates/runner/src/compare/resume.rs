use arena2048_core::text::{counted, quoted};
use arena2048_core::{Result, message, refuse, setting};

use super::side::{Lines, Side};
use super::state::MatchState;
use crate::plan::Plan;
use crate::play::record::{GameLine, Outcome};

/// Takes the games that a resumed comparison has already played, and checks them against what it is
/// now asked to play.
pub struct ResumedGames {
    plan: Plan,
    /// For each side that is a stored run, its games as they are now.
    stored: [Option<Lines>; 2],
    first_of_pair: Option<Outcome>,
    pub state: MatchState,
}

impl ResumedGames {
    pub fn new(plan: &Plan, [a, b]: &[Side; 2], state: MatchState) -> Result<Self> {
        let games =
            |side: &Side| side.as_stored().map(|stored| stored.games_from(plan.first_game)).transpose();
        Ok(Self { plan: plan.clone(), stored: [games(a)?, games(b)?], first_of_pair: None, state })
    }

    /// Takes the games in the order of their pairs.
    pub fn add(&mut self, side: usize, line: &GameLine) -> Result<()> {
        if !self.plan.indexes().contains(&line.game) {
            refuse!(message!(
                "cannot resume: it has played more than the {} that {} or a stored side allows",
                counted(self.plan.games, "game"),
                setting("max_games")
            ));
        }
        if let Some(now) = self.stored[side].as_mut().and_then(Iterator::next).transpose()?
            && (now.score != line.score || now.moves != line.moves || now.board != line.board)
        {
            refuse!(message!(
                "cannot resume: game {} of {} has changed in its stored run; use a new {}",
                line.game,
                quoted(&line.agent),
                setting("out")
            ));
        }
        match self.first_of_pair.take() {
            None => self.first_of_pair = Some(line.outcome()),
            Some(first) => self.state.add([first, line.outcome()]),
        }
        Ok(())
    }
}
