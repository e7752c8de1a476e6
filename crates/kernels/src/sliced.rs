//! Bit-sliced 4x4 boards: one vector for each bit of each cell, and one board in each bit of a vector.
//!
//! A vector thus holds eight times as many boards as in [`Boards`], and a push is plain logic on whole vectors.

use crate::boards::Boards;
use crate::vector::Vector;

/// The number of [`Boards`] that are sliced together. Group `g` takes bit `g` of each byte.
pub const GROUPS: usize = 8;

/// A number under 16 for each board: its four bits, the lowest first.
#[derive(Clone, Copy)]
pub struct Nibbles<V>(pub [V; 4]);

impl<V: Vector> Nibbles<V> {
    #[inline(always)]
    fn zero() -> Self {
        Self([V::zero(); 4])
    }

    /// Slices a byte for each lane of each group. All are under 16.
    #[inline(always)]
    pub fn of(bytes: [V; GROUPS]) -> Self {
        let mut pairs = [V::zero(); 4];
        for group in 0..4 {
            pairs[group] = bytes[group].or(bytes[group + 4].shift_words_left::<4>());
        }
        Self(transposed(pairs))
    }

    /// The reverse of [`Nibbles::of`].
    #[inline(always)]
    pub fn bytes(self) -> [V; GROUPS] {
        let mut bytes = [V::zero(); GROUPS];
        for (group, pair) in transposed(self.0).into_iter().enumerate() {
            bytes[group] = pair.and(V::splat(15));
            bytes[group + 4] = pair.shift_words_right::<4>().and(V::splat(15));
        }
        bytes
    }

    #[inline(always)]
    fn is_positive(self) -> V {
        let [a, b, c, d] = self.0;
        a.or(b).or(c).or(d)
    }

    #[inline(always)]
    fn differs(self, other: Self) -> V {
        let mut differs = V::zero();
        for bit in 0..4 {
            differs = differs.or(self.0[bit].xor(other.0[bit]));
        }
        differs
    }

    /// `yes` where the mask is set, and `self` elsewhere.
    #[inline(always)]
    fn replace(mut self, mask: V, yes: Self) -> Self {
        for bit in 0..4 {
            self.0[bit] = self.0[bit].replace_bits(mask, yes.0[bit]);
        }
        self
    }

    /// As [`replace`](Self::replace), and quicker, if `self` is 0 where the mask is set.
    #[inline(always)]
    fn fill(mut self, mask: V, yes: Self) -> Self {
        for bit in 0..4 {
            self.0[bit] = self.0[bit].or(yes.0[bit].and(mask));
        }
        self
    }

    /// Zero where the mask is set.
    #[inline(always)]
    fn clear(mut self, mask: V) -> Self {
        for bit in 0..4 {
            self.0[bit] = self.0[bit].and(mask.not());
        }
        self
    }

    /// Adds 1 where the mask is set. Returns where that has wrapped round to 0.
    #[inline(always)]
    fn increment(&mut self, mask: V) -> V {
        let mut carry = mask;
        for bit in &mut self.0 {
            (*bit, carry) = (bit.xor(carry), bit.and(carry));
        }
        carry
    }
}

/// Transposes each square of 4 by 4 bits that one nibble of four vectors makes.
#[inline(always)]
fn transposed<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let ([a, b], [c, d]) = (exchanged::<V, 1>(a, b, 0x55), exchanged::<V, 1>(c, d, 0x55));
    let ([a, c], [b, d]) = (exchanged::<V, 2>(a, c, 0x33), exchanged::<V, 2>(b, d, 0x33));
    [a, b, c, d]
}

/// Swaps the bits of `second` that are under the mask with those of `first` that lie `DISTANCE` higher.
#[inline(always)]
fn exchanged<V: Vector, const DISTANCE: i32>(first: V, second: V, mask: u8) -> [V; 2] {
    let differing = first.shift_words_right::<DISTANCE>().xor(second).and(V::splat(mask));
    [first.xor(differing.shift_words_left::<DISTANCE>()), second.xor(differing)]
}

/// For each cell in reading order, its code on every board. No push may make a code over 15.
pub struct SlicedBoards<V>([Nibbles<V>; 16]);

impl<V: Vector> SlicedBoards<V> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self([Nibbles::zero(); 16])
    }

    #[inline(always)]
    pub fn load(&mut self, groups: [&Boards<V>; GROUPS]) {
        for (cell, sliced) in self.0.iter_mut().enumerate() {
            let mut codes = [V::zero(); GROUPS];
            for (codes, boards) in codes.iter_mut().zip(groups) {
                *codes = boards.0[cell];
            }
            *sliced = Nibbles::of(codes);
        }
    }

    /// The reverse of [`SlicedBoards::load`].
    #[inline(always)]
    pub fn store(&self, mut groups: [&mut Boards<V>; GROUPS]) {
        for (cell, sliced) in self.0.iter().enumerate() {
            for (boards, codes) in groups.iter_mut().zip(sliced.bytes()) {
                boards.0[cell] = codes;
            }
        }
    }

    /// Bit `m` is set when move `m` is legal.
    #[inline(always)]
    pub fn legal_moves(&self) -> Nibbles<V> {
        let [left, right] = self.legal_along(1, 4);
        let [up, down] = self.legal_along(4, 1);
        Nibbles([up, right, down, left])
    }

    /// Whether the pushes to the starts and to the ends of the rows, or of the columns, are legal.
    #[inline(always)]
    fn legal_along(&self, cell_step: usize, line_step: usize) -> [V; 2] {
        let [mut to_start, mut to_end, mut merges] = [V::zero(); 3];
        for line in 0..4 {
            for place in 0..3 {
                let cell = line * line_step + place * cell_step;
                let (first, second) = (self.0[cell], self.0[cell + cell_step]);
                to_start = to_start.or(second.is_positive().and(first.is_positive().not()));
                to_end = to_end.or(first.is_positive().and(second.is_positive().not()));
                merges = merges.or(first.is_positive().and(first.differs(second).not()));
            }
        }
        [to_start.or(merges), to_end.or(merges)]
    }

    /// Pushes each board in its own direction. One with [`NO_MOVE`](crate::boards::NO_MOVE) stays as it is.
    #[inline(always)]
    pub fn push(&mut self, Nibbles([low, high, stays, _]): Nibbles<V>) {
        // The moves are up, right, down and left.
        let (vertical, backwards) = (low.not(), low.xor(high));
        self.transpose(vertical);
        for row in self.0.as_chunks_mut::<4>().0 {
            *row = reversed(merged(slid(reversed(*row, backwards), stays), stays), backwards);
        }
        self.transpose(vertical);
    }

    #[inline(always)]
    fn transpose(&mut self, mask: V) {
        for (a, b) in [(1, 4), (2, 8), (3, 12), (6, 9), (7, 13), (11, 14)] {
            [self.0[a], self.0[b]] = swapped(self.0[a], self.0[b], mask);
        }
    }

    /// The number of tiles, which is 0 for a full board too.
    #[inline(always)]
    pub fn tile_counts(&self) -> Nibbles<V> {
        let mut counts = Nibbles::zero();
        for cell in &self.0 {
            counts.increment(cell.is_positive());
        }
        counts
    }

    /// Puts a code of up to 2 in the empty cell that has `places` empty cells before it.
    #[inline(always)]
    pub fn spawn(&mut self, Nibbles([a, b, c, d]): Nibbles<V>, codes: Nibbles<V>) {
        // This starts at `15 - place` and counts the empty cells, so it wraps round at the chosen one.
        let mut counter = Nibbles([a.not(), b.not(), c.not(), d.not()]);
        for cell in &mut self.0 {
            let is_chosen = counter.increment(cell.is_positive().not());
            for bit in 0..2 {
                cell.0[bit] = cell.0[bit].or(codes.0[bit].and(is_chosen));
            }
        }
    }
}

type Line<V> = [Nibbles<V>; 4];

#[inline(always)]
fn swapped<V: Vector>(a: Nibbles<V>, b: Nibbles<V>, mask: V) -> [Nibbles<V>; 2] {
    [a.replace(mask, b), b.replace(mask, a)]
}

#[inline(always)]
fn reversed<V: Vector>([a, b, c, d]: Line<V>, mask: V) -> Line<V> {
    let ([a, d], [b, c]) = (swapped(a, d, mask), swapped(b, c, mask));
    [a, b, c, d]
}

/// Closes the gaps of a line, the last one first.
#[inline(always)]
fn slid<V: Vector>([a, b, c, d]: Line<V>, stays: V) -> Line<V> {
    let gap = c.is_positive().or(stays).not();
    let (c, d) = (c.fill(gap, d), d.clear(gap));
    let gap = b.is_positive().or(stays).not();
    let (b, c, d) = (b.fill(gap, c), c.replace(gap, d), d.clear(gap));
    let gap = a.is_positive().or(stays).not();
    [a.fill(gap, b), b.replace(gap, c), c.replace(gap, d), d.clear(gap)]
}

/// Merges the equal neighbours of a line that has no gaps, and closes the gaps that the merges leave.
#[inline(always)]
fn merged<V: Vector>([mut a, mut b, mut c, d]: Line<V>, stays: V) -> Line<V> {
    let first = b.is_positive().and(a.differs(b).or(stays).not());
    let second = b.is_positive().and(b.differs(c).or(stays).not()).and(first.not());
    let third = d.is_positive().and(c.differs(d).or(stays).not()).and(second.not());
    a.increment(first);
    b.increment(second);
    c.increment(third);
    // A merge in the first or the second cell pulls the rest of the line along.
    let (d, is_pulled) = (d.clear(third), first.or(second));
    [a, b.replace(first, c), c.replace(is_pulled, d), d.clear(is_pulled)]
}
