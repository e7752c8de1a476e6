//! One step on each of many boards, each with a move of its own: the work of an RL environment.

use arena2048_core::SPAWN_CHANCES;

use crate::backend::Backend;
use crate::boards::{Boards, NO_MOVE, Spawns};
use crate::kernel::Kernel;
use crate::points::{DIGIT_BITS, MAX_COUNTED_CODE, quarter_points};
use crate::vector::{Vector, Words};

/// Slices with one entry for each board.
pub struct Steps<'a> {
    /// The boards, with no code over [`Steps::MAX_CODE`]. They are changed in place.
    pub boards: &'a mut [[u8; 16]],
    /// The number of a legal move, or [`Steps::STAY`].
    pub moves: &'a [u8],
    /// The word of each spawn, at the usual chances, or `None` to push without spawning.
    pub words: Option<&'a [u32]>,
    /// Receives the points of each push.
    pub points: &'a mut [u32],
    /// Receives the legal moves of each new board: bit `m` for move `m`.
    pub legal: &'a mut [u8],
}

impl Steps<'_> {
    /// Leaves a board as it is.
    pub const STAY: u8 = NO_MOVE;
    /// The largest code whose merge is counted.
    pub const MAX_CODE: u8 = MAX_COUNTED_CODE;

    /// Takes the steps.
    pub fn take(self, backend: Backend) {
        backend.run(self);
    }
}

impl Kernel for Steps<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        for first in (0..self.boards.len()).step_by(V::LANES) {
            let range = first..self.boards.len().min(first + V::LANES);
            let mut moves = V::splat(NO_MOVE);
            moves.bytes_mut()[..range.len()].copy_from_slice(&self.moves[range.clone()]);
            let idle = moves.equals(V::splat(NO_MOVE));

            // Push, spawn, and find the new legal moves.
            let before = Boards::<V>::of(&self.boards[range.clone()]);
            let mut boards = before;
            boards.push(moves);
            boards.restore(idle, &before);
            if let Some(source) = self.words {
                let mut words = Words::zero();
                for (lane, &word) in source[range.clone()].iter().enumerate() {
                    words.set(lane, word);
                }
                boards.spawn(Spawns::draw(&words, boards.empty_counts(), idle, SPAWN_CHANCES));
            }
            let by_lane = boards.by_lane();
            for (lane, board) in self.boards[range.clone()].iter_mut().enumerate() {
                *board = by_lane.get(lane);
            }
            self.legal[range.clone()].copy_from_slice(&boards.legal_moves().bytes()[..range.len()]);

            // Count the points along the rows. Boards pushed up or down, the even moves, are transposed.
            let mut turned = before;
            turned.transpose(moves.and(V::splat(1)).is_zero());
            let [a, b, c, d] = quarter_points([turned.row(0), turned.row(1), turned.row(2), turned.row(3)]);
            let digits = [a.clear(idle), b.clear(idle), c.clear(idle), d.clear(idle)];
            for (lane, points) in self.points[range].iter_mut().enumerate() {
                *points = 0;
                for (place, digit) in digits.iter().enumerate() {
                    // The two extra bits undo the quartering.
                    let shift = usize::from(DIGIT_BITS) * place + 2;
                    *points += u32::from(digit.bytes()[lane]) << shift;
                }
            }
        }
    }
}
