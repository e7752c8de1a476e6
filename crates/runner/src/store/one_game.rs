//! Single games of a run, with their moves.

use std::collections::BTreeMap;

use arena2048_core::{Error, Result, refuse};

use super::run::{RunIndex, StoredRun};
use super::verify::check_lines;
use crate::end::End;
use crate::harness::Harness;
use crate::plan::Plan;
use crate::play::moves::KeptMoves;
use crate::play::record::GameLine;
use crate::play::referee::Referee;

impl StoredRun {
    /// Of the games that an agent played, the first with the lowest, the median and the highest score.
    pub fn worst_median_and_best(&self, agent: usize, index: Option<&RunIndex>) -> Result<[GameLine; 3]> {
        let mut first_and_count: BTreeMap<u64, (u64, u64)> = BTreeMap::new();
        for line in self.games_of(agent, index)? {
            let GameLine { game, score, end, .. } = line?;
            if end != End::Withdrawn {
                first_and_count.entry(score).or_insert((game, 0)).1 += 1;
            }
        }
        let played: u64 = first_and_count.values().map(|(_, count)| count).sum();
        let Some(last) = played.checked_sub(1) else {
            refuse!("the agent was withdrawn before its first game")
        };
        let [worst, median, best] = [0, last / 2, last].map(|rank| {
            let mut passed = 0;
            let found = first_and_count.values().find(|(_, count)| {
                passed += count;
                passed > rank
            });
            self.game(agent, found.map_or(0, |&(game, _)| game), index)
        });
        Ok([worst?, median?, best?])
    }

    /// One of an agent's games.
    pub fn game(&self, agent: usize, game: u64, index: Option<&RunIndex>) -> Result<GameLine> {
        let games = self.manifest.plan.indexes();
        if !games.contains(&game) {
            refuse!("the run has games {} to {}, and not {game}", games.start, games.end - 1);
        }
        let is_earlier = |line: &Result<GameLine>| line.as_ref().is_ok_and(|line| line.game < game);
        let line = self.games_of(agent, index)?.find(|line| !is_earlier(line));
        line.unwrap_or_else(|| Err(Error::input(format!("game {game} is missing"))))
    }

    /// An agent's game with its `actions`, which are played again if they were not kept.
    pub fn with_actions(&self, agent: usize, line: GameLine, harness: &Harness) -> Result<GameLine> {
        let plan = Plan { keep_moves: true, ..self.manifest.plan.clone() };
        let mut moves = line.moves_played()?;
        if moves.is_none() {
            let mut records = Vec::new();
            let factory = self.recall(agent, harness)?;
            Referee::new(&factory, &harness.context, None).play(
                &plan,
                line.game..line.game + 1,
                &mut records,
            )?;
            moves = records.pop().ok_or_else(Error::interrupted)?.actions;
        }
        let line = line.with_moves(moves.as_deref(), KeptMoves::Letters);
        check_lines(std::slice::from_ref(&line), &[], &plan, None)?;
        Ok(line)
    }
}
