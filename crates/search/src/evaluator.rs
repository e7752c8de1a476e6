//! What a search asks of whatever judges its boards.

use arena2048_core::{Board, Position, SPAWN_CHANCES, SpawnChances};

use crate::board::SearchBoard;

/// What each move is worth, by its number. `None` for an illegal move, or where there is no value.
pub type MoveValues = [Option<f64>; 4];

/// What an evaluator's values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// The points still to come, on this very board.
    Points,
    /// A probability of success.
    Probability,
    /// Nothing: they only rank the moves of one board.
    None,
}

/// Judges *afterstates*: boards after a push and before its spawn.
///
/// Only [`unit`](Self::unit) and [`value`](Self::value) have no default.
pub trait Evaluator: Send {
    /// Whether [`set_root`](Self::set_root) may change a value. If not, values are kept from search to search.
    const DEPENDS_ON_ROOT: bool = true;

    /// The unit of [`to_unit`](Self::to_unit), under the current root.
    fn unit(&self) -> Unit;

    /// What an afterstate is worth.
    fn value(&mut self, after: &impl SearchBoard) -> i64;

    /// What a push with these points adds to the value of its afterstate. It is never negative.
    fn reward(&self, _points: u64) -> i64 {
        0
    }

    /// What a board without a move is worth. The search counts no other board as worth less.
    fn dead_value(&self) -> i64 {
        0
    }

    /// A value as users see it.
    fn to_unit(&self, value: i64) -> f64 {
        value as f64
    }

    /// Prepares for a search from this board, and returns the board to search in its place. That
    /// must have the same legal moves.
    fn set_root(&mut self, root: &Position) -> Position {
        *root
    }

    /// The [`value`](Self::value) of each of these afterstates. An evaluator that mostly waits for memory
    /// can wait for all of them at once.
    #[inline]
    fn values<B: SearchBoard>(&mut self, boards: &[B], values: &mut [i64]) {
        boards.iter().zip(values).for_each(|(after, value)| *value = self.value(after));
    }

    /// How many bitboards or packed boards it likes to get in one call of [`look_ahead`](Self::look_ahead).
    fn batch_size(&self) -> usize {
        1
    }

    /// For each afterstate, the mean over its spawns of the best value one push later. A search spends
    /// nearly all its time here, so an evaluator may have a faster way to the numbers of
    /// [`plain_look_ahead`].
    fn look_ahead<B: SearchBoard>(&mut self, boards: &[B], chances: SpawnChances, values: &mut [i64]) {
        plain_look_ahead(self, boards, chances, values);
    }
}

/// [`Evaluator::look_ahead`], one board at a time.
pub fn plain_look_ahead<B: SearchBoard>(
    evaluator: &mut (impl Evaluator + ?Sized),
    boards: &[B],
    chances: SpawnChances,
    values: &mut [i64],
) {
    for (after, value) in boards.iter().zip(values) {
        *value = mean_over_spawns(after, chances, |board, _| {
            let mut best = evaluator.dead_value();
            for push in board.pushes() {
                if push.after != board {
                    let rest = evaluator.value(&push.after);
                    best = best.max(evaluator.reward(push.points) + rest);
                }
            }
            best
        });
    }
}

/// The mean of `value(board, code)` over the spawns on an afterstate. It visits the empty cells in
/// reading order, each with the common tile and then the rare one.
#[inline(always)]
pub fn mean_over_spawns<B: Board>(
    after: &B,
    chances: SpawnChances,
    mut value: impl FnMut(B, u8) -> i64,
) -> i64 {
    let mut sums = [0; 2];
    let mut cells = 0;
    for cell in after.empty_cells() {
        sums[0] += value(after.with_code(cell, 1), 1);
        sums[1] += value(after.with_code(cell, 2), 2);
        cells += 1;
    }
    mean_of_sums(sums, cells, chances)
}

/// The mean over the spawns on this many cells, from the sums of the values after each of the two tiles.
#[inline(always)]
pub fn mean_of_sums([common, rare]: [i64; 2], cells: u32, chances: SpawnChances) -> i64 {
    let weight = (cells * chances.total()).max(1);
    if chances.is_usual() {
        // Evaluators leave room in 64 bits for these weights, and not for those of every chance.
        return (common * i64::from(SPAWN_CHANCES.common()) + rare * i64::from(SPAWN_CHANCES.rare()))
            / i64::from(weight);
    }
    let sum =
        i128::from(common) * i128::from(chances.common()) + i128::from(rare) * i128::from(chances.rare());
    (sum / i128::from(weight)) as i64
}
