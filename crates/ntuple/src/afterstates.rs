use std::hint::select_unpredictable;

use arena2048_core::{Bitboard, Move};
use arena2048_kernels::{SlotList, Slots};
use arena2048_search::SearchBoard;

use crate::lookup::WeightLookup;

/// The four pushes of one board, whose weights are on their way from memory.
///
/// Whoever has several games [sets](Afterstates::set) each one's board, and works on the others before asking for
/// values. The CPU cannot predict which pushes are legal or which is best, so nothing here branches on that.
#[derive(Default)]
pub struct Afterstates {
    /// By move. An illegal push repeats a legal one, whose weights are fetched anyway.
    boards: [Bitboard; 4],
    points: [u32; 4],
    is_legal: [bool; 4],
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
    /// Pushes a board, and starts to fetch the weights.
    #[inline]
    pub fn set(&mut self, board: impl SearchBoard, lookup: &WeightLookup) {
        let pushes = board.pushes();
        self.is_legal = pushes.map(|push| push.after != board);
        self.points = pushes.map(|push| push.points as u32);
        let boards = pushes.map(|push| push.after.nibbles());
        let or = |index: usize, other| select_unpredictable(self.is_legal[index], boards[index], other);
        let legal = or(0, or(1, or(2, boards[3])));
        self.boards = std::array::from_fn(|index| or(index, legal));
        let network = lookup.network();
        network.tuples.locate(lookup.backend(), &self.boards, &mut self.slots);
        network.prefetch(self.slots.list());
    }

    /// The value of each legal push.
    #[inline]
    pub fn values(&self, lookup: &WeightLookup) -> [Option<i64>; 4] {
        let values = self.unchecked_values(lookup);
        std::array::from_fn(|index| select_unpredictable(self.is_legal[index], Some(values[index]), None))
    }

    #[inline(always)]
    fn unchecked_values(&self, lookup: &WeightLookup) -> [i64; 4] {
        let network = lookup.network();
        let mut values = [0; 4];
        for (index, value) in values.iter_mut().enumerate() {
            let reward = i64::from(self.points[index]) * network.reward_per_point();
            *value = reward + network.value(network.tuples.of_board(&self.slots, index));
        }
        values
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
        let values = self.unchecked_values(lookup);
        let mut best = (i64::MIN, 0);
        for (index, &value) in values.iter().enumerate() {
            let merit = merit(&self.boards[index], value);
            best = select_unpredictable(self.is_legal[index] & (merit > best.0), (merit, index), best);
        }
        let (_, index) = best;
        self.is_legal[index].then(|| BestPush {
            direction: Move::ALL[index],
            after: self.boards[index],
            points: self.points[index],
            value: values[index],
            slots: lookup.network().tuples.of_board(&self.slots, index),
        })
    }
}
