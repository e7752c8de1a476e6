//! The value of every afterstate, for one objective.

use arena2048_core::{Board, Error, Position, Result, refuse};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::small::objective::Objective;
use crate::small::packing::{Key, Packing};
use crate::small::table_file::TableFile;

/// The most afterstates that are solved on demand and cached. They take some 300 MiB.
const MAX_CACHED: usize = 14_000_000;

/// The values of afterstates that are not in the table.
type Cache = FxHashMap<Key, f64>;

/// Perfect play for one game and objective.
pub struct ValueTable {
    packing: Packing,
    objective: Objective,
    file: TableFile,
    /// Afterstates that no game from an empty board reaches are solved on demand, and kept here.
    cache: Mutex<Cache>,
}

impl ValueTable {
    pub(crate) fn new(packing: Packing, objective: Objective, file: TableFile) -> Self {
        Self { packing, objective, file, cache: Mutex::default() }
    }

    /// The bytes of its file.
    pub fn bytes(&self) -> &[u8] {
        self.file.bytes()
    }

    /// What each legal move is worth under perfect play from then on.
    pub fn values(&self, board: &Position) -> Result<[Option<f64>; 4]> {
        let mut values = [None; 4];
        for direction in board.legal_moves().iter() {
            let push = board.pushed(direction);
            let Some(after) = self.packing.key(&push.after) else {
                refuse!("the tiles of {board} are too large to solve")
            };
            let value = match self.stored(after) {
                Some(value) => value,
                None => self.solve_on_demand(after)?,
            };
            values[direction as usize] = Some(self.objective.reward(push.points as u32) + value);
        }
        Ok(values)
    }

    /// What a board is worth, or with `None` a fresh game.
    pub fn value(&self, board: Option<&Position>) -> Result<f64> {
        match board {
            Some(board) => Ok(self.values(board)?.into_iter().flatten().fold(0.0, f64::max)),
            None => self.fresh_game_value(),
        }
    }

    fn fresh_game_value(&self) -> Result<f64> {
        let mut sum = 0.0;
        for (start, probability) in self.packing.starts() {
            sum += probability * self.state_value(start, &mut Cache::default())?;
        }
        Ok(sum)
    }

    fn stored(&self, after: Key) -> Option<f64> {
        self.file.value(self.packing.mass(after), after)
    }

    fn solve_on_demand(&self, after: Key) -> Result<f64> {
        let mut cache = self.cache.lock();
        self.afterstate_value(after, &mut cache).or_else(|_| {
            // The cache is full. Empty it and retry, so that the answer does not depend on earlier calls.
            cache.clear();
            self.afterstate_value(after, &mut cache)
        })
    }

    /// The mean over the spawns. It adds in the solver's order, and so gives the solver's digits.
    fn afterstate_value(&self, after: Key, cache: &mut Cache) -> Result<f64> {
        if let Some(value) = cache.get(&after).copied().or_else(|| self.stored(after)) {
            return Ok(value);
        }
        if cache.len() >= MAX_CACHED {
            return Err(Error::failed("this board is too far from any real game to solve; use expectimax"));
        }
        let mut sum = 0.0;
        let mut empty_count = 0.0;
        for cell in self.packing.empty_cells(after) {
            for (code, chance) in self.packing.possible_spawns() {
                sum += chance * self.state_value(after | (cell * code), cache)?;
            }
            empty_count += 1.0;
        }
        let mean = sum / empty_count;
        cache.insert(after, mean);
        Ok(mean)
    }

    /// The value of the best push.
    fn state_value(&self, state: Key, cache: &mut Cache) -> Result<f64> {
        let mut pushes = Vec::new();
        self.packing.pushes(state, |after, points| pushes.push((after, points)));
        let mut best = self.objective.terminal_value(&self.packing, state);
        for (after, points) in pushes {
            best = best.max(self.objective.reward(points) + self.afterstate_value(after, cache)?);
        }
        Ok(best)
    }
}
