//! The value of every afterstate, for one objective.

use std::io::{self, Read, Write};

use arena2048_core::{Board, Error, Position, Result, Rules, refuse};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::packing::{Key, Packing, SPAWNS};
use crate::problem::Problem;

/// The digit at the end is the format's version.
const MAGIC: &[u8; 8] = b"A2048OP1";
/// The most afterstates that are worked out beyond the table. They take some 300 MiB.
const MAX_STRAYS: usize = 14_000_000;

/// What is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// The expected points.
    Score,
    /// The probability of a tile with at least this code.
    Reach(u8),
}

impl Objective {
    /// The objective of reaching a tile.
    pub fn reaching(tile: u64, rules: Rules) -> Result<Self> {
        match rules.code(tile).map_err(|error| error.at("the goal"))? {
            0 => refuse!("the goal cannot be 0; name a tile"),
            code => Ok(Objective::Reach(code)),
        }
    }

    /// What a board is worth if no push follows.
    #[inline(always)]
    pub(crate) fn standing(self, packing: &Packing, board: Key) -> f64 {
        f64::from(matches!(self, Objective::Reach(code) if packing.largest_code(board) >= code))
    }

    #[inline(always)]
    pub(crate) fn reward(self, points: u32) -> f64 {
        if self == Objective::Score { points.into() } else { 0.0 }
    }
}

/// The afterstates of one mass, sorted, and their values.
pub(crate) struct Layer {
    pub keys: Vec<Key>,
    pub values: Vec<f64>,
}

impl Layer {
    pub fn sorted(keys: &[Key], values: &[f64]) -> Self {
        let mut pairs: Vec<(Key, f64)> = keys.iter().copied().zip(values.iter().copied()).collect();
        pairs.par_sort_unstable_by_key(|&(key, _)| key);
        let (keys, values) = pairs.into_iter().unzip();
        Self { keys, values }
    }
}

/// Perfect play for one game and objective.
pub struct ValueTable {
    packing: Packing,
    objective: Objective,
    layers: Vec<Layer>,
    /// Afterstates that no game from an empty board reaches, worked out when they are asked for.
    strays: Mutex<FxHashMap<Key, f64>>,
}

impl ValueTable {
    pub(crate) fn new(packing: Packing, objective: Objective, layers: Vec<Layer>) -> Self {
        Self { packing, objective, layers, strays: Mutex::default() }
    }

    /// What each legal move is worth under perfect play from then on.
    pub fn values(&self, board: &Position) -> Result<[Option<f64>; 4]> {
        let mut values = [None; 4];
        for direction in board.legal_moves().iter() {
            let push = board.pushed(direction);
            let Some(after) = self.packing.key(&push.after) else {
                refuse!("the tiles of {board} are too large to solve")
            };
            let value = self.stored(after).map_or_else(|| self.stray(after), Ok)?;
            values[direction as usize] = Some(self.objective.reward(push.points as u32) + value);
        }
        Ok(values)
    }

    /// What a board is worth, or with `None` a fresh game.
    pub fn value(&self, board: Option<&Position>) -> Result<f64> {
        let Some(board) = board else {
            let share = |(start, probability): (Key, f64)| {
                Ok(probability * self.best(start, &mut FxHashMap::default())?)
            };
            return self.packing.starts().into_iter().map(share).sum();
        };
        Ok(self.values(board)?.into_iter().flatten().fold(0.0, f64::max))
    }

    fn stored(&self, after: Key) -> Option<f64> {
        let layer = self.layers.get(self.packing.mass(after))?;
        layer.keys.binary_search(&after).ok().map(|place| layer.values[place])
    }

    fn stray(&self, after: Key) -> Result<f64> {
        let mut strays = self.strays.lock();
        self.worked_out(after, &mut strays).or_else(|_| {
            // Earlier boards must not decide whether this one fits.
            strays.clear();
            self.worked_out(after, &mut strays)
        })
    }

    /// The solver's sum, in the solver's order.
    fn worked_out(&self, after: Key, strays: &mut FxHashMap<Key, f64>) -> Result<f64> {
        if let Some(value) = strays.get(&after).copied().or_else(|| self.stored(after)) {
            return Ok(value);
        }
        if strays.len() >= MAX_STRAYS {
            return Err(Error::failed("this board is too far from any real game to solve; use expectimax"));
        }
        let (mut sum, mut cells) = (0.0, 0.0);
        for cell in self.packing.empty_cells(after) {
            for (code, share) in SPAWNS {
                sum += share * self.best(after | (cell * code), strays)?;
            }
            cells += 1.0;
        }
        strays.insert(after, sum / cells);
        Ok(sum / cells)
    }

    fn best(&self, board: Key, strays: &mut FxHashMap<Key, f64>) -> Result<f64> {
        let mut pushes = Vec::new();
        self.packing.pushes(board, |after, points| pushes.push((after, points)));
        pushes.into_iter().try_fold(self.objective.standing(&self.packing, board), |best, (after, points)| {
            Ok(best.max(self.objective.reward(points) + self.worked_out(after, strays)?))
        })
    }

    /// Writes the table. `docs/formats.md` gives the layout.
    pub fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        let mut hasher = blake3::Hasher::new();
        let mut put = |bytes: &[u8]| output.write_all(bytes).map(|()| _ = hasher.update(bytes));
        put(&header(&self.packing, self.objective))?;
        put(&(self.layers.len() as u64).to_le_bytes())?;
        for Layer { keys, values } in &self.layers {
            let words = [keys.len() as u64]
                .into_iter()
                .chain(keys.iter().copied())
                .chain(values.iter().map(|value| value.to_bits()));
            put(&words.flat_map(u64::to_le_bytes).collect::<Vec<_>>())?;
        }
        output.write_all(hasher.finalize().as_bytes())
    }

    /// Reads a table back. `None` if it is damaged, of another version, or for another game or objective.
    pub fn read(problem: Problem, objective: Objective, mut input: impl Read) -> Option<Self> {
        let packing = Packing::new(problem.rules, problem.size).ok()?;
        let mut hasher = blake3::Hasher::new();
        // It grows only by what the input holds, whatever a damaged count claims.
        let mut take = |words: u64| {
            let (mut bytes, length) = (Vec::new(), words.checked_mul(8)?);
            (input.by_ref().take(length).read_to_end(&mut bytes).ok()? as u64 == length).then_some(())?;
            hasher.update(&bytes);
            Some(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect::<Vec<_>>())
        };
        take(2)?.into_iter().flat_map(u64::to_le_bytes).eq(header(&packing, objective)).then_some(())?;
        let mut layers = Vec::new();
        for _ in 0..take(1)?[0].min(1 << 16) {
            let count = take(1)?[0];
            layers.push(Layer {
                keys: take(count)?,
                values: take(count)?.into_iter().map(f64::from_bits).collect(),
            });
        }
        let mut checksum = Vec::new();
        input.take(33).read_to_end(&mut checksum).ok()?;
        (checksum == hasher.finalize().as_bytes()).then(|| Self::new(packing, objective, layers))
    }
}

fn header(packing: &Packing, objective: Objective) -> Vec<u8> {
    let goal = if let Objective::Reach(code) = objective { code } else { 0 };
    let game = [packing.size.rows() as u8, packing.size.columns() as u8, goal, 0];
    [&MAGIC[..], &(packing.rules.goal() as u32).to_le_bytes(), &game].concat()
}
