use std::hint::select_unpredictable;

use arena2048_core::{Bitboard, Move};
use arena2048_search::SearchBoard;

use crate::lookup::WeightLookup;

/// The legal pushes of some boards, to be valued in one batch.
///
/// The CPU cannot predict which pushes are legal or which is best, so nothing here branches on that.
#[derive(Default)]
pub struct Afterstates {
    /// The first `count` are the batch.
    afterstates: Vec<Bitboard>,
    count: usize,
    /// For each board that was added, its four pushes.
    pushes: Vec<[ListedPush; 4]>,
}

#[derive(Clone, Copy, Default)]
struct ListedPush {
    points: u32,
    /// The index of its afterstate in the batch, or `ILLEGAL`.
    index: u32,
}

const ILLEGAL: u32 = u32::MAX;

/// The best push of a board.
pub struct BestPush {
    /// The move.
    pub direction: Move,
    /// The [nibbles](SearchBoard::nibbles) of its afterstate.
    pub after: Bitboard,
    /// Its points.
    pub points: u32,
    /// Its reward plus the value of its afterstate, in the network's unit.
    pub value: i64,
    /// The index of its afterstate in the batch.
    pub index: usize,
}

impl Afterstates {
    /// Starts a new batch.
    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
        self.pushes.clear();
    }

    /// Adds the legal pushes of a board.
    #[inline]
    pub fn add(&mut self, board: impl SearchBoard) {
        self.afterstates.resize(self.afterstates.len().max(self.count + 4), Bitboard::default());
        let mut listed = [ListedPush::default(); 4];
        for (listed, push) in listed.iter_mut().zip(board.pushes()) {
            let is_legal = push.after != board;
            let index = select_unpredictable(is_legal, self.count as u32, ILLEGAL);
            *listed = ListedPush { points: push.points as u32, index };
            // The next push overwrites an illegal one.
            self.afterstates[self.count] = push.after.nibbles();
            self.count += usize::from(is_legal);
        }
        self.pushes.push(listed);
    }

    /// Looks up the whole batch.
    #[inline]
    pub fn evaluate(&self, lookup: &mut WeightLookup) {
        lookup.values(&self.afterstates[..self.count]);
    }

    /// Once evaluated: the value of each legal push of the board that was added as this number.
    #[inline]
    pub fn values(&self, number: usize, lookup: &WeightLookup) -> [Option<i64>; 4] {
        let reward_per_point = lookup.network().reward_per_point();
        self.pushes[number].map(|ListedPush { points, index }| {
            let value = i64::from(points) * reward_per_point
                + lookup.value((index as usize).min(self.count.checked_sub(1)?));
            select_unpredictable(index != ILLEGAL, Some(value), None)
        })
    }

    /// Once evaluated: the best push of the board that was added as this number. `None` if it has none.
    #[inline]
    pub fn best(&self, number: usize, lookup: &WeightLookup) -> Option<BestPush> {
        self.best_by(number, lookup, |_, value| value)
    }

    /// As [`Afterstates::best`], where `merit` ranks each push by its afterstate and its value.
    #[inline(always)]
    pub fn best_by(
        &self,
        number: usize,
        lookup: &WeightLookup,
        merit: impl Fn(&Bitboard, i64) -> i64,
    ) -> Option<BestPush> {
        let last = self.count.checked_sub(1)?;
        let pushes = &self.pushes[number];
        let reward_per_point = lookup.network().reward_per_point();
        let mut best = (i64::MIN, 0, 0);
        for (direction, push) in pushes.iter().enumerate() {
            let index = (push.index as usize).min(last);
            let value = i64::from(push.points) * reward_per_point + lookup.value(index);
            let merit = merit(&self.afterstates[index], value);
            best = select_unpredictable(
                push.index != ILLEGAL && merit > best.0,
                (merit, value, direction),
                best,
            );
        }
        let (_, value, direction) = best;
        let ListedPush { points, index } = pushes[direction];
        let after = *self.afterstates.get(index as usize)?;
        Some(BestPush { direction: Move::ALL[direction], after, points, value, index: index as usize })
    }
}
