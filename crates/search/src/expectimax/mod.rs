//! Expectimax to a fixed depth. All values are integers, so a sum does not depend on its order, and mirrored
//! boards get exactly mirrored values.

mod clock;
mod cutoff;
mod limits;
mod transpositions;
mod tree;

use std::time::Instant;

use arena2048_core::{Bitboard, PackedBoard, Position, SPAWN_CHANCES, SpawnChances, Stop, WideBoard};

use crate::evaluator::{Evaluator, MoveValues};
use crate::expectimax::clock::Clock;
use crate::expectimax::cutoff::Cutoff;
pub use crate::expectimax::limits::{Depth, Limits};
use crate::expectimax::tree::{Tree, Workspace};

/// A search, with the memory that it keeps from move to move.
pub struct Expectimax<E> {
    evaluator: E,
    limits: Limits,
    cutoff: Cutoff,
    stop: Stop,
    /// Each is made when a search first needs it.
    for_bitboards: Option<Workspace<Bitboard>>,
    for_packed_boards: Option<Workspace<PackedBoard>>,
    for_wide_boards: Option<Workspace<WideBoard>>,
}

impl<E: Evaluator> Expectimax<E> {
    /// A search that gives up once `stop` is requested.
    pub fn new(evaluator: E, limits: Limits, stop: &Stop) -> Self {
        let cutoff = Cutoff::new(limits.cutoff, SPAWN_CHANCES);
        Self {
            evaluator,
            limits,
            cutoff,
            stop: stop.clone(),
            for_bitboards: None,
            for_packed_boards: None,
            for_wide_boards: None,
        }
    }

    /// Sets the chance of the rare tile for the searches to come.
    #[inline]
    pub fn set_chances(&mut self, chances: SpawnChances) {
        if chances != self.cutoff.chances {
            self.cutoff = Cutoff::new(self.limits.cutoff, chances);
            // What they remember holds for the old chances.
            self.for_bitboards = None;
            self.for_packed_boards = None;
            self.for_wide_boards = None;
        }
    }

    /// Its evaluator.
    pub fn evaluator(&self) -> &E {
        &self.evaluator
    }

    /// What each move is worth.
    pub fn values(&mut self, board: &Position) -> MoveValues {
        // A twentieth of the time is kept back for unwinding the search.
        let deadline = self.limits.time.map(|time| Instant::now() + time - time / 20);
        let depth = self.limits.depth.on(board);
        let root = self.evaluator.set_root(board);
        let deepest = match deadline {
            None => self.search(&root, depth, None),
            Some(_) => (2..=depth).map_while(|depth| self.search(&root, depth, deadline)).last(),
        };
        // Depth 1 never looks at the clock, so it always has an answer.
        deepest.or_else(|| self.search(&root, 1, None)).unwrap_or_default()
    }

    /// `None` if the time ran out, or the search was stopped.
    fn search(&mut self, root: &Position, depth: u32, deadline: Option<Instant>) -> Option<MoveValues> {
        let evaluator = &mut self.evaluator;
        let cutoff = &self.cutoff;
        let clock = Clock::new(deadline, &self.stop);
        let values = if let Some(board) = Bitboard::with_room(root, depth) {
            let workspace = self.for_bitboards.get_or_insert_with(|| Workspace::new(board));
            Tree { evaluator, cutoff, clock, workspace }.search(&board, depth)?
        } else if let Some(board) = PackedBoard::with_room(root, depth) {
            let workspace = self.for_packed_boards.get_or_insert_with(|| Workspace::new(board));
            Tree { evaluator, cutoff, clock, workspace }.search(&board, depth)?
        } else {
            let board = WideBoard::copy_of(root);
            let workspace = self.for_wide_boards.get_or_insert_with(|| Workspace::new(board));
            Tree { evaluator, cutoff, clock, workspace }.search(&board, depth)?
        };
        Some(values.map(|value| Some(self.evaluator.to_unit(value?))))
    }
}
