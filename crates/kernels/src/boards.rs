//! Many 4x4 boards at once: one vector a cell, one lane a board.

use arena2048_core::SPAWN_CHANCES;

use crate::vector::{Vector, Words};

/// In place of a move's number: the lane does not move.
pub const NO_MOVE: u8 = 4;

#[derive(Clone, Copy)]
pub struct Boards<V>(pub [V; 16]);

impl<V: Vector> Boards<V> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self([V::zero(); 16])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [u8; 16] {
        let mut codes = [0; 16];
        for (code, cell) in codes.iter_mut().zip(&self.0) {
            *code = cell.bytes()[lane];
        }
        codes
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, codes: &[u8; 16]) {
        for (cell, &code) in self.0.iter_mut().zip(codes) {
            cell.bytes_mut()[lane] = code;
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> [V; 4] {
        [self.0[4 * row], self.0[4 * row + 1], self.0[4 * row + 2], self.0[4 * row + 3]]
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> [V; 4] {
        [self.0[column], self.0[column + 4], self.0[column + 8], self.0[column + 12]]
    }

    /// Bit `m` of a lane is set when move `m` is legal.
    #[inline(always)]
    pub fn legal_moves(&self) -> V {
        let (mut across, mut along) = (Openings::none(), Openings::none());
        for i in 0..4 {
            across.add(self.row(i));
            along.add(self.column(i));
        }
        let ([left, right], [up, down]) = (across.ways(), along.ways());
        // Each is 0 or 1, so no shift crosses a byte.
        up.or(right.shift_words_left::<1>()).or(down.shift_words_left::<2>()).or(left.shift_words_left::<3>())
    }

    /// Pushes each lane its own way: turns the board so that the way is left, and back again.
    /// A lane with [`NO_MOVE`] is pushed left, so it must be one that this leaves alone.
    #[inline(always)]
    pub fn push(&mut self, moves: V) {
        let vertical = table(&[0, 1, 0, 1, 1]).look_up_in::<V>(moves).is_zero();
        let backwards = table(&[1, 0, 0, 1, 1]).look_up_in::<V>(moves).is_zero();
        self.transpose(vertical);
        for row in 0..4 {
            let pushed = reversed(merged(slid(reversed(self.row(row), backwards))), backwards);
            self.0[4 * row..][..4].copy_from_slice(&pushed);
        }
        self.transpose(vertical);
    }

    /// Puts back the boards of some lanes.
    #[inline(always)]
    pub fn restore(&mut self, mask: V::Mask, before: &Self) {
        for (cell, &before) in self.0.iter_mut().zip(&before.0) {
            *cell = cell.replace(mask, before);
        }
    }

    #[inline(always)]
    pub fn transpose(&mut self, mask: V::Mask) {
        for (a, b) in [(1, 4), (2, 8), (3, 12), (6, 9), (7, 13), (11, 14)] {
            (self.0[a], self.0[b]) = (self.0[a].replace(mask, self.0[b]), self.0[b].replace(mask, self.0[a]));
        }
    }

    /// Spawns by the seed contract, except in idle lanes. Returns the codes, with 0 for those.
    #[inline(always)]
    pub fn spawn(&mut self, words: &Words<V>, idle: V::Mask) -> V {
        let mut empties_before = [V::zero(); 17];
        for cell in 0..16 {
            empties_before[cell + 1] = empties_before[cell].add(one_if_zero(self.0[cell]));
        }
        // A lane holds one byte, and the test for the rare tile needs a weight to count down from.
        const { assert!(SPAWN_CHANCES.total() < 256 && SPAWN_CHANCES.rare() > 0) };
        let chosen = words.times(SPAWN_CHANCES.total()).below(empties_before[16]);
        let draws = words.below(V::splat(SPAWN_CHANCES.total() as u8));
        let is_rare = draws.saturating_sub(V::splat(SPAWN_CHANCES.rare() as u8 - 1)).is_zero();
        let codes = V::splat(1).increment(is_rare).clear(idle);
        for (cell, before) in self.0.iter_mut().zip(empties_before) {
            *cell = cell.replace(before.xor(chosen).or(*cell).is_zero(), codes);
        }
        codes
    }
}

/// Sixteen bytes to look up in.
#[derive(Clone, Copy)]
pub struct Table(pub [u8; 16]);

impl Table {
    #[inline(always)]
    pub fn look_up_in<V: Vector>(self, indexes: V) -> V {
        V::table(self.0).look_up(indexes)
    }
}

/// A table that starts with these entries and goes on with zeros.
#[inline(always)]
pub fn table(entries: &[u8]) -> Table {
    let mut bytes = [0; 16];
    bytes[..entries.len()].copy_from_slice(entries);
    Table(bytes)
}

/// What lets some parallel lines be pushed.
struct Openings<V> {
    /// 1 where a tile has an empty cell before it.
    gap_before: V,
    /// 1 where a tile has an empty cell after it.
    gap_after: V,
    /// 0 where two neighbours are equal tiles.
    least_difference: V,
}

impl<V: Vector> Openings<V> {
    #[inline(always)]
    fn none() -> Self {
        Self { gap_before: V::zero(), gap_after: V::zero(), least_difference: V::splat(1) }
    }

    #[inline(always)]
    fn add(&mut self, line: [V; 4]) {
        let all = V::splat(u8::MAX);
        for i in 0..3 {
            let (a, b) = (line[i], line[i + 1]);
            let (a_empty, b_empty) = (one_if_zero(a), one_if_zero(b));
            self.gap_before = self.gap_before.or(a_empty.and(b_empty.xor(all)));
            self.gap_after = self.gap_after.or(b_empty.and(a_empty.xor(all)));
            self.least_difference = self.least_difference.min(a.xor(b).or(a_empty));
        }
    }

    /// 1 where the push towards the start is legal, and 1 where that towards the end is.
    #[inline(always)]
    fn ways(&self) -> [V; 2] {
        let merges = one_if_zero(self.least_difference);
        [self.gap_before.or(merges), self.gap_after.or(merges)]
    }
}

#[inline(always)]
fn one_if_zero<V: Vector>(bytes: V) -> V {
    V::splat(1).saturating_sub(bytes)
}

#[inline(always)]
fn reversed<V: Vector>([a, b, c, d]: [V; 4], mask: V::Mask) -> [V; 4] {
    [a.replace(mask, d), b.replace(mask, c), c.replace(mask, b), d.replace(mask, a)]
}

/// Closes the gaps of a line, the last one first.
#[inline(always)]
pub fn slid<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let gap = c.is_zero();
    let (c, d) = (c.replace(gap, d), d.clear(gap));
    let gap = b.is_zero();
    let (b, c, d) = (b.replace(gap, c), c.replace(gap, d), d.clear(gap));
    let gap = a.is_zero();
    [a.replace(gap, b), b.replace(gap, c), c.replace(gap, d), d.clear(gap)]
}

/// Merges a line without gaps, and closes those that this opens.
#[inline(always)]
fn merged<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let pair = V::except(a.equals(b), a.is_zero());
    let (a, b, c, d) = (a.increment(pair), b.replace(pair, c), c.replace(pair, d), d.clear(pair));
    let pair = V::except(b.equals(c), b.is_zero());
    let (b, c, d) = (b.increment(pair), c.replace(pair, d), d.clear(pair));
    let pair = V::except(c.equals(d), c.is_zero());
    [a, b, c.increment(pair), d.clear(pair)]
}
