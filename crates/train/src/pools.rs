//! What a curriculum knows of each stage of the game: boards to start from, and how dangerous it is.
//!
//! It does not change during a round. Each thread takes notes, and those are added when the round ends.

use arena2048_core::{Bitboard, Stream};
use serde::{Deserialize, Serialize};

/// Each pool is for this much of the sum of the tiles.
pub const POOL_WIDTH: u32 = 512;
const POOLS: usize = (65536 / POOL_WIDTH) as usize;
const BOARDS_PER_POOL: usize = 1000;
/// The hazard of a move is counted for each step of this size in the sum. It peaks within a few of them.
const STEP_WIDTH: u32 = 32;
const STEPS: usize = (65536 / STEP_WIDTH) as usize;

/// A hazard follows about this many of the latest passes through a pool, or of the latest moves in a step.
const PASSES_REMEMBERED: f64 = 500.0;
const MOVES_REMEMBERED: f64 = 50_000.0;
/// A pool is picked by its reach and its hazard, to these powers. Low powers spread the episodes widely.
const REACH_POWER: f64 = 0.3;
const HAZARD_POWER: f64 = 0.5;

pub fn pool_of(sum: u32) -> usize {
    ((sum / POOL_WIDTH) as usize).min(POOLS - 1)
}

#[inline]
pub fn step_of(sum: u32) -> usize {
    ((sum / STEP_WIDTH) as usize).min(STEPS - 1)
}

/// Tries, and those of them that ended the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deaths(f64, f64);

impl Deaths {
    #[inline]
    pub fn count(&mut self, has_died: bool) {
        self.0 += 1.0;
        self.1 += f64::from(u8::from(has_died));
    }

    /// Adds newer counts, and forgets as much of the older ones as keeps the tries near `memory`.
    fn add(&mut self, Self(tries, deaths): Self, memory: f64) {
        let kept = memory / (memory + tries);
        *self = Self((self.0 + tries) * kept, (self.1 + deaths) * kept);
    }

    /// The share that died, as if there had been these further tries and deaths.
    fn hazard(self, prior: Self) -> f64 {
        (self.1 + prior.1) / (self.0 + prior.0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Pool {
    /// The nibbles of the latest boards on which an episode entered it, the oldest first.
    boards: Vec<u64>,
    passes: Deaths,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pools {
    pools: Vec<Pool>,
    /// By step.
    moves: Vec<Deaths>,
}

impl Default for Pools {
    fn default() -> Self {
        Self { pools: vec![Pool::default(); POOLS], moves: vec![Deaths::default(); STEPS] }
    }
}

impl Pools {
    /// Whether pools from a file are such as a training leaves.
    pub fn are_sound(&self, can_start: impl Fn(u64) -> bool) -> bool {
        let mut counts = self.pools.iter().map(|pool| &pool.passes).chain(&self.moves);
        let mut boards = self.pools.iter().flat_map(|pool| &pool.boards);
        (self.pools.len(), self.moves.len()) == (POOLS, STEPS)
            && counts.all(|&Deaths(tries, deaths)| 0.0 <= deaths && deaths <= tries && tries <= 1e9)
            && boards.all(|&board| can_start(board))
    }

    /// Notes a board that has just entered its pool, and has a move.
    pub fn note_arrival(&mut self, pool: usize, board: Bitboard) {
        // Play stops within the last pool, at 65536.
        if pool < POOLS - 1 {
            self.pools[pool].boards.push(board.to_bits());
        }
    }

    /// Notes an episode that has left a pool, or died in it.
    pub fn note_pass(&mut self, pool: usize, has_died: bool) {
        self.pools[pool].passes.count(has_died);
    }

    /// Notes an afterstate with this sum, and whether its spawn ended the game.
    #[inline]
    pub fn note_move(&mut self, sum: u32, has_died: bool) {
        self.moves[step_of(sum)].count(has_died);
    }

    /// Takes in one thread's notes.
    pub fn add(&mut self, notes: Pools) {
        for (pool, new) in self.pools.iter_mut().zip(notes.pools) {
            pool.passes.add(new.passes, PASSES_REMEMBERED);
            pool.boards.extend(new.boards);
            pool.boards.drain(..pool.boards.len().saturating_sub(BOARDS_PER_POOL));
        }
        for (moves, new) in self.moves.iter_mut().zip(notes.moves) {
            moves.add(new, MOVES_REMEMBERED);
        }
    }

    /// For each step, the chance that a move there is the last.
    pub fn move_hazards(&self) -> Vec<f32> {
        self.moves.iter().map(|moves| moves.hazard(Deaths(50.0, 0.0)) as f32).collect()
    }

    /// The moves that a whole game lasts on average, by the pools' hazards.
    pub fn game_length(&self) -> f64 {
        // A spawn adds 2.2 to the sum on average.
        let moves_per_pool = f64::from(POOL_WIDTH) / 2.2;
        let mut reach = 1.0;
        let mut moves = 0.0;
        for pool in &self.pools {
            // A pool that no episode has passed counts as certain death.
            let hazard = pool.passes.hazard(Deaths(0.02, 0.02));
            moves += reach * moves_per_pool * (1.0 - hazard / 2.0);
            reach *= 1.0 - hazard;
        }
        moves
    }

    /// Draws starts from where games often come and often die.
    pub fn sampler(&self) -> Sampler<'_> {
        let mut reach = 1.0;
        let mut total = 0.0;
        let running_total = |(index, pool): (usize, &Pool)| {
            let hazard = pool.passes.hazard(Deaths(1.0, 0.02));
            // The first pool needs no boards, since it stands for a new game.
            if index == 0 || !pool.boards.is_empty() {
                total += libm::pow(reach, REACH_POWER) * libm::pow(hazard, HAZARD_POWER);
            }
            // What lies past a gate that is hardly ever passed must still be learned, or passing it has no value.
            reach *= 1.0 - hazard.min(0.9);
            total
        };
        Sampler { running_totals: self.pools.iter().enumerate().map(running_total).collect(), pools: self }
    }
}

pub struct Sampler<'a> {
    pools: &'a Pools,
    running_totals: Vec<f64>,
}

impl Sampler<'_> {
    /// A board to start from, or `None` for a new game.
    pub fn draw(&self, stream: &mut Stream) -> Option<u64> {
        let target = f64::from(stream.word()) / 2f64.powi(32) * self.running_totals[POOLS - 1];
        let boards =
            &self.pools.pools.get(self.running_totals.partition_point(|&total| total <= target))?.boards;
        boards.get(stream.below(boards.len() as u32) as usize).copied()
    }
}

#[cfg(test)]
mod tests {
    use arena2048_core::{Key, Purpose};

    use super::*;

    #[test]
    fn pools_are_drawn_by_their_reach_and_hazard() {
        let mut notes = Pools::default();
        for (pool, deaths) in [(0, 10), (1, 50), (2, 10)] {
            (0..100).for_each(|pass| notes.note_pass(pool, pass < deaths));
        }
        [1, 2].into_iter().for_each(|pool| notes.note_arrival(pool, Bitboard::from_bits(pool as u64)));
        let mut pools = Pools::default();
        pools.add(notes);

        let mut stream = Key::new(1, Purpose::TrainingSpawns).stream(0);
        let sampler = pools.sampler();
        let mut draws = [0.0; 3];
        (0..100_000).for_each(|_| draws[sampler.draw(&mut stream).map_or(0, |board| board as usize)] += 1.0);
        let weight = |reach: f64, hazard: f64| reach.powf(REACH_POWER) * hazard.powf(HAZARD_POWER);
        for (pool, expected) in [(1, weight(0.9, 0.5)), (2, weight(0.45, 0.1))] {
            assert!((draws[pool] / draws[0] * weight(1.0, 0.1) / expected - 1.0).abs() < 0.04, "{draws:?}");
        }
    }
}
