//! The transposition table. Its key is all that a value depends on, so a hit returns exactly what
//! searching would, and neither its size nor its history can change a move.

use arena2048_core::Board;

use crate::hash::hash;

const MAX_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
struct Key<B> {
    board: B,
    generation: u32,
    depth_and_budget: u32,
}

/// A key, and the index of the one entry that can hold it.
pub struct Slot<B> {
    index: usize,
    key: Key<B>,
}

pub struct TranspositionTable<B> {
    entries: Vec<(Key<B>, i64)>,
    /// Counts the searches. Entries of an earlier one never match, so they need no clearing.
    generation: u32,
    index_mask: usize,
}

impl<B: Board> TranspositionTable<B> {
    pub fn new() -> Self {
        Self { entries: Vec::new(), generation: 0, index_mask: 0 }
    }

    /// Forgets everything. A shallow search uses only the start of the table, which stays in cache.
    pub fn start_search(&mut self, root: &B, depth: u32) {
        if self.generation == u32::MAX {
            *self = Self::new();
        }
        let max_entries = MAX_BYTES / size_of::<(Key<B>, i64)>();
        let entries = 1 << (3 * depth - 2).min(max_entries.ilog2());
        let stale = Key { board: *root, generation: 0, depth_and_budget: 0 };
        self.entries.resize(entries.max(self.entries.len()), (stale, 0));
        self.generation += 1;
        self.index_mask = entries - 1;
    }

    #[inline(always)]
    pub fn slot(&self, board: B, depth: u32, budget: i32) -> Slot<B> {
        let depth_and_budget = (budget as u32) << 4 | depth;
        let index = hash((board, depth_and_budget)) & self.index_mask;
        Slot { index, key: Key { board, generation: self.generation, depth_and_budget } }
    }

    #[inline(always)]
    pub fn get(&self, slot: &Slot<B>) -> Option<i64> {
        let (key, value) = &self.entries[slot.index];
        (*key == slot.key).then_some(*value)
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot<B>, value: i64) {
        self.entries[slot.index] = (slot.key, value);
    }
}
