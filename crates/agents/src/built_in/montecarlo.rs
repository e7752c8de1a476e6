//! The `montecarlo` agent: each move is worth the mean score of random games that follow it.
//!
//! A turn draws one seed from the agent's stream. Rollout `i` of every move is then the `random`
//! agent's game `i` of that seed, so it is the same in the vector lanes and outside them.

use arena2048_core::{Board, Key, Move, Position, Purpose, Push, Result, SPAWN_CHANCES, SpawnChances, Turn};
use arena2048_kernels::{Playouts, Policy, Start};
use arena2048_search::Unit;

use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::options::{Number, OptionDef};
use crate::roles::{Advisor, Decision};

pub const AGENT: AgentDef = AgentDef {
    name: "montecarlo",
    about: "plays random games after each move, and takes the best mean score",
    revision: 1,
    options: &[&ROLLOUTS],
    build: |options, _| {
        let rollouts = options.get(&ROLLOUTS);
        Ok(AgentFactory::of_advisor(move |context| MonteCarlo {
            rollouts,
            chances: SPAWN_CHANCES,
            context: context.clone(),
        }))
    },
};

const ROLLOUTS: OptionDef<Number<u64>> = OptionDef {
    key: "rollouts",
    about: "random games for each legal move",
    values: Number { what: "a whole number", range: 1..=1_000_000 },
    default: 100,
};

/// A rollout stops here. On a large board a random game would hardly ever end.
const MAX_ROLLOUT_MOVES: u64 = 1000;

struct MonteCarlo {
    rollouts: u64,
    /// Those of the current turn.
    chances: SpawnChances,
    context: PlayContext,
}

impl Advisor for MonteCarlo {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        self.chances = turn.chances();
        let low = u64::from(turn.stream().word());
        let high = u64::from(turn.stream().word());
        let seed = high << 32 | low;
        let values = Move::ALL.map(|direction| Some(self.mean_score(&turn.board().push(direction)?, seed)));
        Ok(Decision::best_of(values, Unit::Points))
    }
}

impl MonteCarlo {
    /// The points of a push, plus the mean score of the rollouts that follow it.
    fn mean_score(&self, push: &Push<Position>, seed: u64) -> f64 {
        let of_rollouts = match Playouts::codes_of(&push.after) {
            Some(codes) if Playouts::can_spawn(self.chances) => self.in_lanes(codes, seed),
            _ => self.one_by_one(&push.after, seed),
        };
        let total = of_rollouts + u128::from(push.points) * u128::from(self.rollouts);
        total as f64 / self.rollouts as f64
    }

    fn games(&self) -> impl Iterator<Item = u64> {
        (0..self.rollouts).take_while(|_| !self.context.stop.is_requested())
    }

    fn in_lanes(&self, codes: [u8; 16], seed: u64) -> u128 {
        let playouts = Playouts {
            policy: Policy::Random,
            spawn_key: Key::new(seed, Purpose::Spawns),
            agent_key: Key::new(seed, Purpose::Agent),
            opening_spawns: 1,
            max_moves: MAX_ROLLOUT_MOVES,
            stop_code: None,
            chances: self.chances,
            keep_moves: false,
        };
        let mut total = 0;
        let starts = self.games().map(|game| Start { game, codes });
        playouts.play(self.context.backend, starts, |end| total += u128::from(end.score));
        total
    }

    fn one_by_one(&self, after: &Position, seed: u64) -> u128 {
        let rollout = |game| {
            let mut spawns = Key::new(seed, Purpose::Spawns).stream(game);
            let mut choices = Key::new(seed, Purpose::Agent).stream(game);
            let mut after = *after;
            let mut score = 0;
            for _ in 0..MAX_ROLLOUT_MOVES {
                let board = self.chances.spawned(&after, spawns.word());
                let legal = board.legal_moves();
                let Some(choice) = legal.iter().nth(choices.below(legal.len() as u32) as usize) else {
                    break;
                };
                let push = board.pushed(choice);
                after = push.after;
                score += u128::from(push.points);
            }
            score
        };
        self.games().map(rollout).sum()
    }
}

#[cfg(test)]
mod tests {
    use arena2048_kernels::Backend;

    use super::*;

    #[test]
    fn rollouts_are_the_same_in_the_lanes_and_outside_them() {
        for (board, chances) in [
            ("4 2 0 0/32 8 2 0/1024 64 2 2/2048 16 2 0", "2/3"),
            ("32768 32768 2 4/8 4 8 16/4 2 4 2/2 4 2 0", "1/10"),
        ] {
            for backend in Backend::available() {
                let agent = MonteCarlo {
                    rollouts: 150,
                    chances: chances.parse().unwrap(),
                    context: PlayContext { backend, ..PlayContext::default() },
                };
                let board: Position = board.parse().unwrap();
                let codes = std::array::from_fn(|cell| board.code(cell));
                assert_eq!(agent.in_lanes(codes, 9), agent.one_by_one(&board, 9), "{backend}");
            }
        }
    }
}
