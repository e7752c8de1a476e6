//! Many 4x4 boards at once: one vector a cell, one lane a board.

use arena2048_core::SpawnChances;

use crate::vector::{ByteTable, Vector, Words};

/// In place of a move's number: the lane does not move.
pub const NO_MOVE: u8 = 4;

/// For each cell in reading order, its code on every board.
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
        let mut rows = Mobility::none();
        let mut columns = Mobility::none();
        for i in 0..4 {
            rows.add(self.row(i));
            columns.add(self.column(i));
        }
        let [left, right] = rows.legal_pushes();
        let [up, down] = columns.legal_pushes();
        // Each is 0 or 1, so no shift crosses a byte.
        up.or(right.shift_words_left::<1>()).or(down.shift_words_left::<2>()).or(left.shift_words_left::<3>())
    }

    /// Pushes each lane in its own direction: turns the board so that the push goes left, pushes, and
    /// turns it back. A lane with [`NO_MOVE`] is pushed left too, so the caller must
    /// [`restore`](Self::restore) it unless that push changes nothing.
    #[inline(always)]
    pub fn push(&mut self, moves: V) {
        self.push_and_count::<false>(moves, V::zero());
    }

    /// As [`push`](Self::push). With `COUNT`, it returns each lane's number of merges into a `code` over 0.
    #[inline(always)]
    pub fn push_and_count<const COUNT: bool>(&mut self, moves: V, code: V) -> V {
        let mut count = V::zero();
        // The entries are for up, right, down, left and `NO_MOVE`, and 0 means yes.
        let vertical = ByteTable::padded(&[0, 1, 0, 1, 1]).look_up(moves).is_zero();
        let backwards = ByteTable::padded(&[1, 0, 0, 1, 1]).look_up(moves).is_zero();
        self.transpose(vertical);
        for row in 0..4 {
            let line = reversed(self.row(row), backwards);
            let (line, made) = merged(slid(line));
            if COUNT {
                for made in made {
                    count = count.increment(made.equals(code));
                }
            }
            self.0[4 * row..][..4].copy_from_slice(&reversed(line, backwards));
        }
        self.transpose(vertical);
        count
    }

    /// Puts back the boards of `before` in the lanes where the mask holds.
    #[inline(always)]
    pub fn restore(&mut self, mask: V::Mask, before: &Self) {
        for (cell, &before) in self.0.iter_mut().zip(&before.0) {
            *cell = cell.replace(mask, before);
        }
    }

    /// Transposes the boards in the lanes where the mask holds.
    #[inline(always)]
    pub fn transpose(&mut self, mask: V::Mask) {
        for (a, b) in [(1, 4), (2, 8), (3, 12), (6, 9), (7, 13), (11, 14)] {
            (self.0[a], self.0[b]) = (self.0[a].replace(mask, self.0[b]), self.0[b].replace(mask, self.0[a]));
        }
    }

    /// Spawns by the seed contract, except in idle lanes. Returns the spawned codes, 0 in an idle lane.
    /// The chances must be ones that [`can_spawn`] accepts.
    #[inline(always)]
    pub fn spawn(&mut self, words: &Words<V>, idle: V::Mask, chances: SpawnChances) -> V {
        let mut empties_before = [V::zero(); 17];
        for cell in 0..16 {
            empties_before[cell + 1] = empties_before[cell].add(one_if_zero(self.0[cell]));
        }
        let place = words.times(chances.total()).below(empties_before[16]);
        let draws = words.below(V::splat(chances.total() as u8));
        let is_rare = draws.saturating_sub(V::splat(chances.rare() as u8 - 1)).is_zero();
        let codes = V::splat(1).increment(is_rare).clear(idle);
        for (cell, before) in self.0.iter_mut().zip(empties_before) {
            // The spawn lands in the one empty cell that has `place` empty cells before it.
            let is_chosen = before.xor(place).or(*cell).is_zero();
            *cell = cell.replace(is_chosen, codes);
        }
        codes
    }
}

/// The total must fit a lane's byte, and `draw < rare` is tested as `draw <= rare - 1`.
pub fn can_spawn(chances: SpawnChances) -> bool {
    chances.total() < 256 && chances.rare() > 0
}

/// The gaps and merges in some parallel lines, which decide whether they can be pushed.
struct Mobility<V> {
    /// 1 where a tile has an empty cell before it.
    gap_before: V,
    /// 1 where a tile has an empty cell after it.
    gap_after: V,
    /// 0 where two neighbours are equal tiles.
    least_difference: V,
}

impl<V: Vector> Mobility<V> {
    #[inline(always)]
    fn none() -> Self {
        Self { gap_before: V::zero(), gap_after: V::zero(), least_difference: V::splat(1) }
    }

    #[inline(always)]
    fn add(&mut self, line: [V; 4]) {
        let all_ones = V::splat(u8::MAX);
        for i in 0..3 {
            let a = line[i];
            let b = line[i + 1];
            let a_empty = one_if_zero(a);
            let b_empty = one_if_zero(b);
            self.gap_before = self.gap_before.or(a_empty.and(b_empty.xor(all_ones)));
            self.gap_after = self.gap_after.or(b_empty.and(a_empty.xor(all_ones)));
            self.least_difference = self.least_difference.min(a.xor(b).or(a_empty));
        }
    }

    /// 1 where the push towards the start is legal, and 1 where that towards the end is.
    #[inline(always)]
    fn legal_pushes(&self) -> [V; 2] {
        let merges = one_if_zero(self.least_difference);
        [self.gap_before.or(merges), self.gap_after.or(merges)]
    }
}

#[inline(always)]
fn one_if_zero<V: Vector>(bytes: V) -> V {
    V::splat(1).saturating_sub(bytes)
}

/// Reverses a line in the lanes where the mask holds.
#[inline(always)]
fn reversed<V: Vector>([a, b, c, d]: [V; 4], mask: V::Mask) -> [V; 4] {
    [a.replace(mask, d), b.replace(mask, c), c.replace(mask, b), d.replace(mask, a)]
}

/// Closes the gaps of a line, the last one first.
#[inline(always)]
pub fn slid<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let gap = c.is_zero();
    let c = c.replace(gap, d);
    let d = d.clear(gap);

    let gap = b.is_zero();
    let b = b.replace(gap, c);
    let c = c.replace(gap, d);
    let d = d.clear(gap);

    let gap = a.is_zero();
    [a.replace(gap, b), b.replace(gap, c), c.replace(gap, d), d.clear(gap)]
}

/// Merges the equal neighbours of a line that has no gaps, and closes the gaps that the merges leave.
/// Returns the line, and for each of its first three cells the code that a merge made there, or 0.
#[inline(always)]
fn merged<V: Vector>([a, b, c, d]: [V; 4]) -> ([V; 4], [V; 3]) {
    let first = V::except(a.equals(b), a.is_zero());
    let a = a.increment(first);
    let b = b.replace(first, c);
    let c = c.replace(first, d);
    let d = d.clear(first);

    let second = V::except(b.equals(c), b.is_zero());
    let b = b.increment(second);
    let c = c.replace(second, d);
    let d = d.clear(second);

    let third = V::except(c.equals(d), c.is_zero());
    let c = c.increment(third);
    let none = V::zero();
    ([a, b, c, d.clear(third)], [none.replace(first, a), none.replace(second, b), none.replace(third, c)])
}
