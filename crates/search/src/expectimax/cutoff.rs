//! The probability cutoff, in whole numbers.
//!
//! A path has a budget of `-log2(cutoff)`, and each spawn costs `-log2` of its probability. Unlike a
//! product of floats, the sum of these costs does not depend on the spawns' order.

use arena2048_core::SpawnChances;

const UNITS_PER_BIT: f64 = (1 << 20) as f64;
/// Covers the rounding of the costs, so that a path exactly at the cutoff is not under it.
const SLACK: i32 = 8;
/// More than any path can cost.
pub const UNLIMITED: i32 = (1 << 27) - 1;

pub struct Cutoff {
    /// The chances that the costs are for.
    pub chances: SpawnChances,
    /// What a path from the root may cost.
    pub budget: i32,
    /// By the number of empty cells: the costs of the common and the rare tile.
    costs: [[i32; 2]; 65],
}

impl Cutoff {
    pub fn new(probability: f64, chances: SpawnChances) -> Self {
        let costs_among = |empty_cells: usize| {
            chances.probabilities().map(|chance| cost(chance / empty_cells.max(1) as f64))
        };
        Self {
            chances,
            budget: (cost(probability) + SLACK).min(UNLIMITED),
            costs: std::array::from_fn(costs_among),
        }
    }

    /// What is left of a budget after the common and after the rare spawn, among this many cells.
    #[inline]
    pub fn after_spawn(&self, budget: i32, empty_cells: impl FnOnce() -> usize) -> [i32; 2] {
        // An unlimited budget stays as it is, so that all paths to a board share their table entry.
        if budget == UNLIMITED { [budget; 2] } else { self.costs[empty_cells()].map(|cost| budget - cost) }
    }
}

fn cost(probability: f64) -> i32 {
    // `libm` gives the same digits on every platform.
    (-libm::log2(probability) * UNITS_PER_BIT).round().min(UNLIMITED.into()) as i32
}
