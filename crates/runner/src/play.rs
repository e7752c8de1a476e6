//! Plays a range of games: in the vector lanes if the agent can, and else turn by turn.

use std::ops::Range;

use arena2048_agents::{AgentFactory, Failure, NoMove, PlayContext, Player};
use arena2048_core::{Bitboard, Board, Game, Key, Move, Position, Purpose, Result, Rules, Size, WideBoard};
use arena2048_kernels::{Playouts, Policy, Start};

use crate::plan::Plan;
use crate::record::{End, Record};
use crate::regret::Oracle;

/// Referees one agent's games on one thread.
pub struct Referee<'a> {
    player: Box<dyn Player>,
    lane_policy: Option<Policy>,
    context: &'a PlayContext,
    oracle: Option<&'a Oracle>,
}

impl<'a> Referee<'a> {
    /// With an oracle, each game gets its regret.
    pub fn new(factory: &AgentFactory, context: &'a PlayContext, oracle: Option<&'a Oracle>) -> Self {
        Self { player: factory.player(context), lane_policy: factory.lane_policy, context, oracle }
    }

    /// Fills the empty `records` with the games as they end, which is in no particular order. An error
    /// is the referee's own, and leaves them incomplete.
    pub fn play(&mut self, plan: &Plan, games: Range<u64>, records: &mut Vec<Record>) -> Result<()> {
        let Some(oracle) = self.oracle else { return self.play_without_regret(plan, games, records) };
        self.play_without_regret(&Plan { keep_moves: true, ..*plan }, games, records)?;
        for record in records {
            record.regret = Some(oracle.regret(record.game, record.actions.iter().flatten().copied()));
            if !plan.keep_moves {
                record.actions = None;
            }
        }
        Ok(())
    }

    fn play_without_regret(
        &mut self,
        plan: &Plan,
        games: Range<u64>,
        records: &mut Vec<Record>,
    ) -> Result<()> {
        let start = plan.setup.start().unwrap_or(Position::empty(plan.setup.rules(), plan.setup.size()));
        match self.lane_policy.zip(Playouts::codes_of(&start, self.context.backend)) {
            Some((policy, codes)) => {
                self.in_lanes(policy, plan, games.map(|game| Start { game, codes }), records);
                Ok(())
            }
            None => self.turn_by_turn(plan, games, records),
        }
    }

    fn in_lanes(
        &self,
        policy: Policy,
        plan: &Plan,
        starts: impl Iterator<Item = Start>,
        records: &mut Vec<Record>,
    ) {
        let playouts = Playouts {
            policy,
            spawn_key: Key::new(plan.setup.seed(), Purpose::Spawns),
            agent_key: Key::new(plan.setup.seed(), Purpose::Agent),
            opening_spawns: if plan.setup.start().is_some() { 0 } else { 2 },
            max_moves: plan.max_moves.unwrap_or(u64::MAX),
            keep_moves: plan.keep_moves,
        };
        playouts.play(self.context.backend, starts, |finished| {
            let board = match Bitboard::from_codes(finished.codes) {
                Some(board) => Position::from(board),
                None => WideBoard::new(Rules::Doubling, Size::FOUR_BY_FOUR, finished.codes).into(),
            };
            let is_stuck = finished.moves < playouts.max_moves || board.is_over();
            records.push(Record {
                game: finished.game,
                score: finished.score,
                moves: finished.moves,
                end: if is_stuck { End::Stuck } else { End::MoveLimit },
                board,
                actions: plan.keep_moves.then(|| finished.actions.to_vec()),
                failure: None,
                regret: None,
            });
        });
    }

    fn turn_by_turn(&mut self, plan: &Plan, mut games: Range<u64>, records: &mut Vec<Record>) -> Result<()> {
        let batch_size = self.player.batch_size();
        let mut active: Vec<ActiveGame> = Vec::new();
        let mut moves = Vec::new();
        while !self.context.stop.is_requested() {
            // 1. Record the games that have ended, and start others in their place.
            let mut index = 0;
            while index < batch_size {
                if index == active.len() {
                    let Some(game) = games.next() else { break };
                    active.push(ActiveGame::new(plan, game));
                }
                if active[index].has_ended(plan) {
                    let ActiveGame { game, actions, failure } = active.swap_remove(index);
                    records.push(Record::ending_at(game.turn(), actions, failure));
                } else {
                    index += 1;
                }
            }

            // 2. Ask for a move in each. A single game needs no list.
            moves.clear();
            let answer = match &mut active[..] {
                [] => break,
                [only] => self.player.choose_all(&mut [only.game.turn_mut()], &mut moves),
                several => {
                    let mut turns: Vec<_> = several.iter_mut().map(|active| active.game.turn_mut()).collect();
                    self.player.choose_all(&mut turns, &mut moves)
                }
            };

            // 3. Play them.
            match answer {
                Ok(()) => active.iter_mut().zip(&moves).for_each(|(game, &choice)| game.play(choice)),
                Err(NoMove::Failed(failure)) => {
                    active.iter_mut().for_each(|game| game.failure = Some(failure.clone()))
                }
                Err(NoMove::Aborted(error)) => return Err(error),
            }
        }
        Ok(())
    }
}

struct ActiveGame {
    game: Game,
    actions: Option<Vec<Move>>,
    failure: Option<Failure>,
}

impl ActiveGame {
    fn new(plan: &Plan, index: u64) -> Self {
        Self { game: Game::new(&plan.setup, index), actions: plan.keep_moves.then(Vec::new), failure: None }
    }

    fn has_ended(&self, plan: &Plan) -> bool {
        self.failure.is_some() || self.game.is_over() || Some(self.game.turn().number()) == plan.max_moves
    }

    fn play(&mut self, choice: Move) {
        if self.game.play(choice).is_none() {
            self.failure = Some(Failure::illegal_move(choice, self.game.turn()));
        } else if let Some(actions) = &mut self.actions {
            actions.push(choice);
        }
    }
}
