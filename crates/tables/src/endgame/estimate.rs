//! What a table needs.

use crate::endgame::bitmap::{BLOCK, WORD_BYTES};
use crate::endgame::file::{VALUE_BYTES, keeps_layer};
use crate::endgame::game::Endgame;
use crate::endgame::numbering::fillings_by_sum;
use crate::endgame::solver::Solver;
use crate::endgame::value::Value;

/// About this share of a formation's boards can come about.
const USUAL_SHARE: f64 = 0.09;
/// What the words of the bitmaps take for each afterstate. It is 0.7 to 1.3 for the named formations.
const INDEX_BYTES_PER_STATE: f64 = 0.85;
/// A table of more afterstates takes more than a few seconds.
const MAX_QUICK_STATES: u64 = 60_000_000;

/// What a table needs. It is the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    /// The afterstates to solve.
    pub states: u64,
    /// The size of its file.
    pub file_bytes: u64,
    /// The disk that its build takes, with that file.
    pub disk_bytes: u64,
    /// The memory that its build takes.
    pub memory_bytes: u64,
}

impl Estimate {
    /// The estimate before any work is done.
    pub fn of(endgame: &Endgame) -> Self {
        let share = endgame.formation().known_share(endgame.goal()).unwrap_or(USUAL_SHARE);
        Self::after(endgame, &[], share)
    }

    /// The estimate if the first layers have these many afterstates, and the others this share of their boards.
    pub(crate) fn after(endgame: &Endgame, first_layers: &[u64], share: f64) -> Self {
        let (mut states, mut file, mut whole_index, mut largest_layer) = (0.0, 0.0, 0.0, 0.0f64);
        for (sum, boards) in boards_by_layer(endgame).into_iter().enumerate() {
            let boards = boards as f64;
            let found = first_layers.get(sum).map_or(share * boards, |&found| found as f64);
            let summary = if found > 0.0 { boards * WORD_BYTES as f64 / f64::from(BLOCK) } else { 0.0 };
            let index = found * INDEX_BYTES_PER_STATE + summary;
            states += found;
            whole_index += index;
            file += if keeps_layer(endgame, sum) { index + found * VALUE_BYTES as f64 } else { 0.0 };
            // A layer is at hand as marks in the first pass, and with its values in the second.
            largest_layer = largest_layer.max(boards / 8.0).max(index + found * size_of::<Value>() as f64);
        }
        Self {
            states: states as u64,
            file_bytes: file as u64,
            disk_bytes: (file + whole_index + 3.0 * largest_layer) as u64,
            // Beside three layers, there is one on its way to the disk.
            memory_bytes: Solver::memory(endgame) + (4.0 * largest_layer) as u64,
        }
    }

    /// Whether the table is built within a few seconds.
    pub fn is_quick(&self) -> bool {
        self.states <= MAX_QUICK_STATES
    }
}

/// For each layer, the boards that fit.
pub fn boards_by_layer(endgame: &Endgame) -> Vec<u64> {
    let masks = endgame.formation().masks().len() as u64;
    let fillings = fillings_by_sum(endgame.formation().free_cells(), endgame.goal());
    fillings.into_iter().map(|count| count * masks).collect()
}
