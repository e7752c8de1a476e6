//! A hash table of the afterstates that were met lately.

use arena2048_core::Bitboard;

/// What is known of an afterstate.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// The empty board, which is no afterstate, marks a free entry.
    pub board: Bitboard,
    /// Its node in the search that last met it.
    pub node: u32,
    /// The evaluator's value. It outlasts that search, since the next one meets many of the same boards.
    pub value: f32,
}

/// Each board has one place, and takes it from any other. What earlier searches left therefore never
/// changes what a search finds of its own.
pub struct KnownBoards {
    entries: Vec<Entry>,
    shift: u32,
}

impl KnownBoards {
    pub fn new(capacity: usize) -> Self {
        let capacity = capacity.next_power_of_two().max(2);
        Self { entries: vec![Entry::default(); capacity], shift: 64 - capacity.ilog2() }
    }

    /// The entry in a board's place, which may be another board's.
    #[inline]
    pub fn place_of(&mut self, board: Bitboard) -> &mut Entry {
        // Fibonacci hashing. The high half is folded down first, since a product carries bits only upwards.
        let bits = board.to_bits();
        &mut self.entries[((bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize]
    }
}
