//! The afterstates at one distance from the ends of a search's lines. Most of a search's boards are near
//! the ends, and most of them come up several times.

use std::hint::select_unpredictable;

use arena2048_core::Board;

use crate::array::boxed_array;
use crate::hash::hash;

/// Indexes are taken modulo this power of two only so that the compiler drops its bounds checks.
const CAPACITY: usize = 1 << 14;

/// Where a board's value is, once it has been evaluated.
#[derive(Clone, Copy)]
pub struct ValueIndex(u16);

impl ValueIndex {
    /// For every illegal push. The value there loses to any other.
    const ILLEGAL: Self = Self(0);
    const FIRST_FREE: usize = 1;
}

/// Lists the distinct boards as they come, so that the new ones can be evaluated together.
pub struct Frontier<B> {
    /// An index counts only if it is in use and holds the board, so these need no clearing.
    index_by_hash: Box<[u16; CAPACITY]>,
    boards: Box<[B; CAPACITY]>,
    values: Box<[i64; CAPACITY]>,
    evaluated: usize,
    length: usize,
}

impl<B: Board> Frontier<B> {
    /// `filler` is any board. It fills the unused room.
    pub fn new(filler: B) -> Self {
        let mut values = boxed_array(0);
        values[usize::from(ValueIndex::ILLEGAL.0)] = i64::MIN;
        Self {
            index_by_hash: boxed_array(0),
            boards: boxed_array(filler),
            values,
            evaluated: ValueIndex::FIRST_FREE,
            length: ValueIndex::FIRST_FREE,
        }
    }

    /// Forgets all boards.
    pub fn clear(&mut self) {
        self.evaluated = ValueIndex::FIRST_FREE;
        self.length = ValueIndex::FIRST_FREE;
    }

    /// Makes room for this many boards, up to a few thousand. The indexes handed out so far may become invalid.
    #[inline(always)]
    pub fn make_room(&mut self, count: usize) {
        if self.length + count >= CAPACITY {
            self.clear();
        }
    }

    /// Lists a board, unless it is known or its push is illegal.
    ///
    /// The CPU cannot predict whether a board is new or a push legal, so nothing here branches.
    #[inline(always)]
    pub fn add(&mut self, board: B, is_legal: bool) -> ValueIndex {
        let by_hash = &mut self.index_by_hash[hash(board) % CAPACITY];
        let known = usize::from(*by_hash) % CAPACITY;
        let next = self.length % CAPACITY;
        let is_known = (ValueIndex::FIRST_FREE..next).contains(&known) & (self.boards[known] == board);
        self.boards[next] = board;
        *by_hash = select_unpredictable(is_known, known, next) as u16;
        self.length = next + usize::from(is_legal & !is_known);
        select_unpredictable(is_legal, ValueIndex(*by_hash), ValueIndex::ILLEGAL)
    }

    /// Up to `size` boards that have no value yet, and the room for their values.
    #[inline(always)]
    pub fn next_batch(&mut self, size: usize) -> Option<(&[B], &mut [i64])> {
        let batch = self.evaluated..self.length.min(self.evaluated + size);
        self.evaluated = batch.end;
        (!batch.is_empty()).then(|| (&self.boards[batch.clone()], &mut self.values[batch]))
    }

    /// The value of a board that has been evaluated.
    #[inline(always)]
    pub fn value(&self, index: ValueIndex) -> i64 {
        self.values[usize::from(index.0) % CAPACITY]
    }
}
