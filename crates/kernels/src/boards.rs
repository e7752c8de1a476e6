//! Many 4x4 boards at once: one vector a cell, one lane a board.

use arena2048_core::{Move, SpawnChances};

use crate::vector::{ByteTable, Vector, Words};

/// In place of a move's number: the lane does not move.
pub const NO_MOVE: u8 = 4;

// A set of moves is four bits, with bit `m` for move `m`, so it can index a `ByteTable`.
pub const HORIZONTAL_MOVES: u8 = 0b1010;
pub const VERTICAL_MOVES: u8 = 0b0101;

/// For each set of a row's empty cells, with the leftmost as the lowest bit: the moves that slide a tile.
const SLIDES_IN_ROW: ByteTable = {
    let mut table = [0; 16];
    let mut empty = 0u8;
    while empty < 16 {
        let tiles = !empty & 15;
        let left = (tiles >> 1 & empty != 0) as u8;
        let right = (tiles << 1 & empty != 0) as u8;
        table[empty as usize] = left << Move::Left as u8 | right << Move::Right as u8;
        empty += 1;
    }
    ByteTable(table)
};

/// For each cell in reading order, its code on every board.
#[derive(Clone, Copy)]
pub struct Boards<V>(pub [V; 16]);

impl<V: Vector> Boards<V> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self([V::zero(); 16])
    }

    /// Puts each board in a lane of its own.
    #[inline(always)]
    pub fn of(boards: &[[u8; 16]]) -> Self {
        let mut vectors = [V::zero(); 16];
        for (lane, board) in boards.iter().enumerate() {
            vectors[lane % 16].bytes_mut()[lane / 16 * 16..][..16].copy_from_slice(board);
        }
        Self(transposed(vectors))
    }

    #[inline(always)]
    pub fn by_lane(&self) -> BoardsByLane<V> {
        BoardsByLane(transposed(self.0))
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

    #[inline(always)]
    pub fn has_no_code_over(&self, code: u8) -> bool {
        let mut excess = V::zero();
        for cell in &self.0 {
            excess = excess.or(cell.saturating_sub(V::splat(code)));
        }
        V::all(excess.is_zero())
    }

    /// Bit `m` of a lane is set when move `m` is legal.
    #[inline(always)]
    pub fn legal_moves(&self) -> V {
        // 1. A tile can slide if the cell beside it is empty.
        let mut empty = [V::zero(); 16];
        for (is_empty, &cell) in empty.iter_mut().zip(&self.0) {
            *is_empty = one_if_zero(cell);
        }
        let mut sideways = V::zero();
        let mut empty_sets = [V::zero(); 4];
        for (set, row) in empty_sets.iter_mut().zip(empty.as_chunks::<4>().0) {
            for &cell in row.iter().rev() {
                *set = set.add(*set).add(cell);
            }
            sideways = sideways.or(SLIDES_IN_ROW.look_up(*set));
        }
        let mut can_rise = V::zero();
        let mut can_fall = V::zero();
        for row in 0..3 {
            let [upper, lower] = [empty_sets[row], empty_sets[row + 1]];
            can_rise = can_rise.or(upper.and(lower.xor(V::splat(u8::MAX))));
            can_fall = can_fall.or(lower.and(upper.xor(V::splat(u8::MAX))));
        }

        // 2. Two equal neighbours merge either way. These are 0 where there are any.
        let mut in_rows = V::splat(1);
        let mut in_columns = V::splat(1);
        for line in 0..4 {
            for place in 0..3 {
                let [left, upper] = [4 * line + place, line + 4 * place];
                in_rows = in_rows.min(self.0[left].xor(self.0[left + 1]).or(empty[left]));
                in_columns = in_columns.min(self.0[upper].xor(self.0[upper + 4]).or(empty[upper]));
            }
        }

        let up = can_rise.min(V::splat(1));
        let down = can_fall.min(V::splat(1)).shift_words_left::<2>();
        let merges = ByteTable::padded(&[HORIZONTAL_MOVES])
            .look_up(in_rows)
            .or(ByteTable::padded(&[VERTICAL_MOVES]).look_up(in_columns));
        sideways.or(up).or(down).or(merges)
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
        // A compiler that sees this constant replaces the sums in `merged` by slower comparisons.
        let ones = std::hint::black_box(V::splat(1));
        self.transpose(vertical);
        for row in 0..4 {
            let line = reversed(self.row(row), backwards);
            let (line, made) = merged(slid(line), ones);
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

    /// The number of empty cells.
    #[inline(always)]
    pub fn empty_counts(&self) -> V {
        let mut counts = V::zero();
        for &cell in &self.0 {
            counts = counts.add(one_if_zero(cell));
        }
        counts
    }

    /// Adds a tile to each board.
    #[inline(always)]
    pub fn spawn(&mut self, Spawns { places, codes }: Spawns<V>) {
        let mut empties_before = V::zero();
        for cell in &mut self.0 {
            let is_chosen = empties_before.xor(places).or(*cell).is_zero();
            empties_before = empties_before.add(one_if_zero(*cell));
            *cell = cell.replace(is_chosen, codes);
        }
    }
}

/// The same boards with each one's codes side by side.
pub struct BoardsByLane<V>([V; 16]);

impl<V: Vector> BoardsByLane<V> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> [u8; 16] {
        self.0[lane % 16].bytes().as_chunks().0[lane / 16]
    }
}

/// Transposes each square of 16 by 16 bytes, by four perfect shuffles.
#[inline(always)]
fn transposed<V: Vector>(mut vectors: [V; 16]) -> [V; 16] {
    for _ in 0..4 {
        let old = vectors;
        for i in 0..8 {
            [vectors[2 * i], vectors[2 * i + 1]] = old[i].interleave(old[i + 8]);
        }
    }
    vectors
}

/// A spawn for each lane.
#[derive(Clone, Copy)]
pub struct Spawns<V> {
    /// The number of empty cells before it.
    pub places: V,
    /// 0 where there is none.
    pub codes: V,
}

impl<V: Vector> Spawns<V> {
    /// Draws by the seed contract, except in idle lanes. The chances must be ones that [`can_spawn`] accepts.
    #[inline(always)]
    pub fn draw(words: &Words<V>, empty_counts: V, idle: V::Mask, chances: SpawnChances) -> Self {
        let draws = words.below(V::splat(chances.total() as u8));
        let is_rare = draws.saturating_sub(V::splat(chances.rare() as u8 - 1)).is_zero();
        Self {
            places: words.times(chances.total()).below(empty_counts),
            codes: V::splat(1).increment(is_rare).clear(idle),
        }
    }
}

/// The total must fit a lane's byte, and `draw < rare` is tested as `draw <= rare - 1`.
pub fn can_spawn(chances: SpawnChances) -> bool {
    chances.total() < 256 && chances.rare() > 0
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
///
/// No comparison waits for another. Two empty cells count as a pair, which merges into an empty cell.
#[inline(always)]
fn merged<V: Vector>([a, b, c, d]: [V; 4], ones: V) -> ([V; 4], [V; 3]) {
    let first = a.equals(b);
    let second = V::except(b.equals(c), first);
    let third = V::except(c.equals(d), second);
    // A merge adds 1 to a tile's code, and nothing to an empty cell's.
    let made =
        [a.add(a.min(ones).keep(first)), b.add(b.min(ones).keep(second)), c.add(c.min(ones).keep(third))];

    // A merge in the first or the second cell pulls the rest of the line along.
    let d = d.clear(third);
    let is_pulled = V::either(first, second);
    let line = [made[0], made[1].replace(first, made[2]), made[2].replace(is_pulled, d), d.clear(is_pulled)];
    (line, [made[0].keep(first), made[1].keep(second), made[2].keep(third)])
}
