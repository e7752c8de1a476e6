//! The last spawn and push of a search. Most of the afterstates there come up many times, in one search
//! and in the next, and the network is asked only once.

use arena2048_core::{Bitboard, Push, SpawnChances};
use arena2048_search::{Frontier, SearchBoard, ValueIndex, mean_of_sums};

use crate::lookup::WeightLookup;

/// The most leaves that follow from one afterstate: four pushes after two tiles on each cell.
const MAX_LEAVES: usize = 4 * 2 * 16;
/// The slots of this many boards fit the fastest cache.
const LOOKUPS_AT_ONCE: usize = 64;

/// A push: its points, and where the value of its afterstate is.
type Leaf = (u32, ValueIndex);

pub struct Leaves {
    /// By their nibbles.
    known: Frontier<Bitboard>,
    /// For each empty cell of a batch: for each of the two tiles, the four pushes.
    cells: Vec<[[Leaf; 4]; 2]>,
}

impl Leaves {
    /// The most boards for one call of [`Leaves::look_ahead`].
    pub const BATCH: usize = 16;

    pub fn new() -> Self {
        Self { known: Frontier::new(Bitboard::default()), cells: Vec::new() }
    }

    /// As [`Evaluator::look_ahead`](arena2048_search::Evaluator::look_ahead). The network must be the same
    /// in every call.
    pub fn look_ahead(
        &mut self,
        lookup: &mut WeightLookup,
        boards: &[impl SearchBoard],
        chances: SpawnChances,
        values: &mut [i64],
    ) {
        // 1. List the leaves.
        self.known.make_room(boards.len() * MAX_LEAVES);
        self.cells.clear();
        for after in boards {
            let pushes = after.spawn_pushes();
            for cell in after.empty_cells() {
                let twos = self.list(after.with_code(cell, 1), pushes(cell, 1));
                let fours = self.list(after.with_code(cell, 2), pushes(cell, 2));
                self.cells.push([twos, fours]);
            }
        }

        // 2. Look up the new ones together.
        while let Some((boards, values)) = self.known.next_batch(LOOKUPS_AT_ONCE) {
            values.copy_from_slice(lookup.values(boards));
        }

        // 3. Take each spawn's best push. A dead board is worth 0, and no other is worth less.
        let reward_per_point = lookup.network().reward_per_point();
        let value_of = |&(points, rest): &Leaf| i64::from(points) * reward_per_point + self.known.value(rest);
        let mut cells = self.cells.iter();
        for (after, value) in boards.iter().zip(values) {
            let count = after.empty_cells().len();
            let mut sums = [0; 2];
            for cell in cells.by_ref().take(count) {
                for (sum, leaves) in sums.iter_mut().zip(cell) {
                    *sum += leaves.iter().map(value_of).fold(0, i64::max);
                }
            }
            *value = mean_of_sums(sums, count as u32, chances);
        }
    }

    #[inline(always)]
    fn list<B: SearchBoard>(&mut self, board: B, [up, right, down, left]: [Push<B>; 4]) -> [Leaf; 4] {
        let mut list =
            |push: Push<B>| (push.points as u32, self.known.add(push.after.nibbles(), push.after != board));
        [list(up), list(right), list(down), list(left)]
    }
}
