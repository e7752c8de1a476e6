use std::hint::select_unpredictable;

use arena2048_core::{Bitboard, Move};
use arena2048_kernels::{SlotList, Slots};
use arena2048_search::SearchBoard;

use crate::lookup::WeightLookup;

/// The four pushes of one board, whose weights are on their way from memory.
///
/// Whoever has several games [sets](Afterstates::set) each one's board, and works on the others before asking for
/// values. The CPU cannot predict which pushes are legal or which is best, so little here branches on that.
#[derive(Default)]
pub struct Afterstates {
    /// The first `count` of each are those of the legal pushes.
    boards: [Bitboard; 4],
    pushes: [(u32, u8); 4],
    count: usize,
    slots: Slots,
}

/// The best push of a board.
pub struct BestPush<'a> {
    /// The move.
    pub direction: Move,
    /// The [nibbles](SearchBoard::nibbles) of its afterstate.
    pub after: Bitboard,
    /// Its points.
    pub points: u32,
    /// Its reward plus the value of its afterstate, in the network's unit.
    pub value: i64,
    /// The slots of its afterstate's weights.
    pub slots: SlotList<'a>,
}

impl Afterstates {
    /// The afterstates of a game's first board.
    #[inline]
    pub fn of(board: impl SearchBoard, lookup: &WeightLookup) -> Self {
        let mut afterstates = Self::default();
        afterstates.set(board, lookup);
        afterstates
    }

    /// Pushes a board, and starts to fetch the weights.
    #[inline]
    pub fn set(&mut self, board: impl SearchBoard, lookup: &WeightLookup) {
        let mut count = 0;
        for (direction, push) in (0..).zip(board.pushes()) {
            // The next push overwrites an illegal one.
            self.boards[count] = push.after.nibbles();
            self.pushes[count] = (push.points as u32, direction);
            count += usize::from(push.after != board);
        }
        self.count = count;
        let network = lookup.network();
        network.tuples.locate(lookup.backend(), &self.boards[..count], &mut self.slots);
        network.prefetch(self.slots.list());
    }

    /// The value of each legal push.
    #[inline]
    pub fn values(&self, lookup: &WeightLookup) -> [Option<i64>; 4] {
        let mut values = [None; 4];
        for index in 0..self.count {
            values[usize::from(self.pushes[index].1)] = Some(self.value(index, lookup));
        }
        values
    }

    #[inline(always)]
    fn value(&self, index: usize, lookup: &WeightLookup) -> i64 {
        let network = lookup.network();
        let reward = i64::from(self.pushes[index].0) * network.reward_per_point();
        reward + network.value(network.tuples.of_board(&self.slots, index))
    }

    /// The best push. `None` if there is no legal one.
    #[inline]
    pub fn best(&self, lookup: &WeightLookup) -> Option<BestPush<'_>> {
        self.best_by(lookup, |_, value| value)
    }

    /// As [`Afterstates::best`], where `merit` ranks each push by its afterstate and its value.
    #[inline(always)]
    pub fn best_by(
        &self,
        lookup: &WeightLookup,
        merit: impl Fn(&Bitboard, i64) -> i64,
    ) -> Option<BestPush<'_>> {
        let mut best = (i64::MIN, 0, 0);
        for (index, after) in self.boards[..self.count].iter().enumerate() {
            let value = self.value(index, lookup);
            let merit = merit(after, value);
            best = select_unpredictable((index == 0) | (merit > best.0), (merit, value, index), best);
        }
        let (_, value, index) = best;
        let (points, direction) = self.pushes[index];
        (self.count > 0).then(|| BestPush {
            direction: Move::ALL[usize::from(direction)],
            after: self.boards[index],
            points,
            value,
            slots: lookup.network().tuples.of_board(&self.slots, index),
        })
    }
}
