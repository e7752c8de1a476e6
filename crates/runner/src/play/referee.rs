//! Plays a range of games: in the vector lanes if the agent can, and else turn by turn.

use std::ops::Range;

use arena2048_agents::{AgentFactory, Failure, MoveValues, NoMove, PlayContext, Player};
use arena2048_core::{Board, Game, Move, Position, Result};
use arena2048_kernels::{Playouts, Policy, Start};
use arena2048_stats::Usage;

use crate::end::End;
use crate::plan::Plan;
use crate::play::record::Record;
use crate::play::regret::Oracle;

/// Referees one agent's games on one thread.
pub struct Referee<'a> {
    player: Box<dyn Player>,
    lane_policy: Option<Policy>,
    context: &'a PlayContext,
    oracle: Option<&'a Oracle>,
    /// Told of moves while their games go on.
    pub on_moves: Box<dyn Fn(u64) + 'a>,
    /// The moves that it has been told of, and those since.
    moves_told: u64,
    moves_untold: u64,
}

impl<'a> Referee<'a> {
    /// With an oracle, each game gets its regret.
    pub fn new(factory: &AgentFactory, context: &'a PlayContext, oracle: Option<&'a Oracle>) -> Self {
        Self {
            player: factory.player(context),
            lane_policy: factory.lane_policy,
            context,
            oracle,
            on_moves: Box::new(|_| ()),
            moves_told: 0,
            moves_untold: 0,
        }
    }

    /// Fills the empty `records` with the games, in no particular order. An error
    /// is the referee's own, and leaves them incomplete.
    pub fn play(&mut self, plan: &Plan, games: Range<u64>, records: &mut Vec<Record>) -> Result<()> {
        let Some(oracle) = self.oracle else { return self.play_without_regret(plan, games, records) };
        self.play_without_regret(&Plan { keep_moves: true, ..plan.clone() }, games, records)?;
        for record in records {
            record.regret = Some(oracle.regret(record.game, record.actions.iter().flatten().copied()));
            if !plan.keep_moves {
                record.actions = None;
            }
        }
        Ok(())
    }

    /// What the agent has used since this was last called.
    pub fn take_usage(&mut self) -> Usage {
        self.player.take_usage()
    }

    /// It tells of each of the first moves, and then ever more rarely, so that a fast agent loses no time.
    fn count_moves(&mut self, moves: usize) {
        self.moves_untold += moves as u64;
        if self.moves_untold > self.moves_told / 256 {
            (self.on_moves)(self.moves_untold);
            self.moves_told += std::mem::take(&mut self.moves_untold);
        }
    }

    fn play_without_regret(
        &mut self,
        plan: &Plan,
        games: Range<u64>,
        records: &mut Vec<Record>,
    ) -> Result<()> {
        let start = plan.setup.start().unwrap_or(Position::empty(plan.setup.rules(), plan.setup.size()));
        let starts = plan.starts.as_ref().map(|starts| starts.boards());
        let suits_lanes = Playouts::can_spawn(plan.setup.chances())
            && starts.is_none_or(|starts| starts.largest_code() <= Playouts::MAX_START_CODE);
        let codes = Playouts::codes_of(&start).filter(|_| suits_lanes);
        let Some((policy, codes)) = self.lane_policy.zip(codes) else {
            return self.turn_by_turn(plan, games, records);
        };
        match starts {
            Some(starts) => {
                let start =
                    |game| Start { game, codes: starts.codes_of(game).try_into().unwrap_or_default() };
                self.in_lanes(policy, plan, games.map(start), records);
            }
            None => self.in_lanes(policy, plan, games.map(|game| Start { game, codes }), records),
        }
        Ok(())
    }

    fn in_lanes(
        &self,
        policy: Policy,
        plan: &Plan,
        starts: impl Iterator<Item = Start>,
        records: &mut Vec<Record>,
    ) {
        let [spawn_key, agent_key] = plan.keys();
        let goal = plan.goal();
        let playouts = Playouts {
            policy,
            spawn_key,
            agent_key,
            opening_spawns: if plan.setup.start().is_some() || plan.starts.is_some() { 0 } else { 2 },
            max_moves: plan.max_moves.unwrap_or(u64::MAX),
            stop_code: plan.stop_code(),
            chances: plan.setup.chances(),
            keep_moves: plan.keep_moves,
        };
        let empty = Position::empty(plan.setup.rules(), plan.setup.size());
        playouts.play(
            self.context.backend,
            starts,
            #[inline(always)]
            |finished| {
                // The record is made in place. To copy a new one would wait for its stores, and take a tenth as
                // long as a random game.
                records.extend(std::iter::once_with(|| Record {
                    game: finished.game,
                    score: finished.score,
                    moves: finished.moves,
                    end: if finished.is_reached { End::Reached } else { End::Stuck },
                    goal,
                    board: empty,
                    actions: None,
                    values: Box::default(),
                    failure: None,
                    regret: None,
                }));
                let Some(record) = records.last_mut() else { return };
                finished.write_board(&mut record.board);
                if finished.moves == playouts.max_moves && !finished.is_reached && !record.board.is_over() {
                    record.end = End::MoveLimit;
                }
                if plan.keep_moves {
                    record.actions = Some(finished.actions.to_vec());
                }
            },
        );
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
                    let ActiveGame { game, is_reached, actions, values, failure } = active.swap_remove(index);
                    let record = Record::ending_at(plan, game.turn(), is_reached, actions, failure);
                    records.push(Record { values: values.into(), ..record });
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
                Ok(()) => {
                    if plan.keep_moves {
                        active[0].keep_values(self.player.last_values());
                    }
                    active.iter_mut().zip(&moves).for_each(|(game, &choice)| game.play(plan, choice));
                    self.count_moves(moves.len());
                }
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
    is_reached: bool,
    actions: Option<Vec<Move>>,
    values: Vec<MoveValues>,
    failure: Option<Failure>,
}

impl ActiveGame {
    fn new(plan: &Plan, index: u64) -> Self {
        Self {
            game: plan.game(index),
            is_reached: false,
            actions: plan.keep_moves.then(Vec::new),
            values: Vec::new(),
            failure: None,
        }
    }

    fn has_ended(&self, plan: &Plan) -> bool {
        self.is_reached
            || self.failure.is_some()
            || self.game.is_over()
            || Some(self.game.turn().number()) == plan.max_moves
    }

    fn keep_values(&mut self, values: MoveValues) {
        if values != [None; 4] {
            self.values.resize(self.game.turn().number() as usize, [None; 4]);
            self.values.push(values);
        }
    }

    fn play(&mut self, plan: &Plan, choice: Move) {
        let before = plan.stop_at.map(|_| *self.game.turn().board());
        let Some(points) = self.game.play(choice) else {
            self.failure = Some(Failure::illegal_move(choice, self.game.turn()));
            return;
        };
        self.is_reached = before.is_some_and(|before| plan.stops_after(&before, choice, points));
        if let Some(actions) = &mut self.actions {
            actions.push(choice);
        }
    }
}
