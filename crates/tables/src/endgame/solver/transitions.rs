//! Pushes that lead straight to a board's key, without making the board.
//!
//! A key is a sum over the cells, and so is also a sum over the four lines along a push. For each way
//! from one mask to another, a table gives each line's share of the key after the push.

use std::ops::Add;

use arena2048_core::{Bitboard, Move};

use crate::endgame::goal::Goal;
use crate::endgame::mask::Mask;
use crate::endgame::masked::{MaskedBoard, push_line};
use crate::endgame::numbering::{CellKeys, HALF_BITS, Key};
use crate::endgame::symmetry::transposed;

/// Above the key, a share counts the lines that moved, made the goal, and missed the mask.
const MOVED: u64 = 1 << (2 * HALF_BITS);
const MADE_GOAL: u64 = MOVED << 4;
const MISSED_MASK: u64 = MOVED << 8;

/// Room for the 11⁴ ways to fill a line under the highest goal.
const LINE_FILLINGS: usize = 1 << 14;

/// The pushes along the rows, and those along the columns.
const AXES: [[Move; 2]; 2] = [[Move::Left, Move::Right], [Move::Up, Move::Down]];

/// The small tiles of the four rows, and of the four columns. Each line is a number in the base of the
/// goal's code, with a digit for each cell.
#[derive(Clone, Copy, Default)]
pub struct Lines([[u16; 4]; 2]);

impl Lines {
    /// The lines of a board with one tile.
    pub fn of_tile(cell: usize, code: u8, goal: Goal) -> Self {
        let (row, column) = (cell / 4, cell % 4);
        let digit = |place: usize| u16::from(code) * u16::from(goal.code()).pow(place as u32);
        let mut lines = Self::default();
        lines.0[0][row] = digit(column);
        lines.0[1][column] = digit(row);
        lines
    }

    /// Makes each line an index into a transition's one table. Add this once to a board.
    pub fn offsets() -> Self {
        Self([std::array::from_fn(|line| (line * LINE_FILLINGS) as u16); 2])
    }
}

impl Add for Lines {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // No line overflows into the next, so four are added at once.
        let [a, b]: [[u64; 2]; 2] = bytemuck::cast([self.0, other.0]);
        Self(bytemuck::cast([a[0].wrapping_add(b[0]), a[1].wrapping_add(b[1])]))
    }
}

/// What became of a board: its [`Key`], and the counts above that.
#[derive(Clone, Copy, Default)]
pub struct Pushed(pub Key);

impl Pushed {
    /// Whether the push is legal, ends on the mask, and does not make the goal.
    #[inline(always)]
    pub fn goes_on(self) -> bool {
        (MOVED..MADE_GOAL).contains(&self.0)
    }

    /// Whether the push makes the goal, and ends on the mask.
    #[inline(always)]
    pub fn wins(self) -> bool {
        (MADE_GOAL..MISSED_MASK).contains(&self.0)
    }
}

/// The two pushes along one axis, from one mask to one that they may end on.
pub struct Transition {
    /// The index of the mask that it ends on.
    pub target: usize,
    axis: usize,
    /// By each of the [`Lines`].
    shares: Box<[[u64; 2]; 4 * LINE_FILLINGS]>,
}

impl Transition {
    pub const BYTES: u64 = size_of::<[[u64; 2]; 4 * LINE_FILLINGS]>() as u64;

    /// The transitions between two masks, whose second has this index and these keys.
    pub fn between(
        from: Mask,
        to: Mask,
        target: usize,
        keys: &CellKeys,
        goal: Goal,
    ) -> impl Iterator<Item = Self> {
        (0..AXES.len()).filter_map(move |axis| {
            let turn = |cells| if axis == 0 { cells } else { transposed(cells) };
            let [large_before, large_after] = [from, to].map(|mask| Bitboard::from_bits(turn(mask.0)).rows());
            if large_before.map(u16::count_ones) != large_after.map(u16::count_ones) {
                return None;
            }
            let mut shares: Box<[[u64; 2]; _]> = bytemuck::zeroed_box();
            // For each push: whether every line can end on the mask.
            let mut is_possible = [true; 2];
            for (line, shares) in shares.chunks_mut(LINE_FILLINGS).enumerate() {
                let mut can_end_on_mask = [false; 2];
                for (index, before) in line_fillings(large_before[line], goal) {
                    for (side, direction) in AXES[axis].into_iter().enumerate() {
                        let after = MaskedBoard(push_line(before, direction).into());
                        shares[index][side] = if after.mask() != Mask(large_after[line].into()) {
                            MISSED_MASK
                        } else if after.cells_holding(goal.code()) != 0 {
                            MADE_GOAL
                        } else {
                            let moved = if after.0 == u64::from(before) { 0 } else { MOVED };
                            keys.key(turn(after.0 << (16 * line))) + moved
                        };
                        can_end_on_mask[side] |= shares[index][side] != MISSED_MASK;
                    }
                }
                is_possible = [0, 1].map(|side| is_possible[side] && can_end_on_mask[side]);
            }
            is_possible.contains(&true).then_some(Self { target, axis, shares })
        })
    }

    /// Shows both pushes of each board to `visit`, with the board's index.
    #[inline(always)]
    pub fn push_all(&self, boards: &[Lines], mut visit: impl FnMut(usize, Pushed)) {
        let shares = &*self.shares;
        let axis = self.axis % AXES.len();
        for (index, lines) in boards.iter().enumerate() {
            let mut sums = [0; 2];
            for &line in &lines.0[axis] {
                sums[0] += shares[usize::from(line)][0];
                sums[1] += shares[usize::from(line)][1];
            }
            visit(index, Pushed(sums[0]));
            visit(index, Pushed(sums[1]));
        }
    }
}

/// Every way to put small tiles beside the large ones of a line: its number, and its cells.
fn line_fillings(large: u16, goal: Goal) -> Vec<(usize, u16)> {
    let codes = u16::from(goal.code());
    let only_large = MaskedBoard::with_large(0, Mask(large.into())).0 as u16;
    (0..4).filter(|place| large >> (4 * place) & 1 == 0).fold(vec![(0, only_large)], |fewer, place| {
        let extend = |(number, cells): (usize, u16)| {
            (0..codes)
                .map(move |code| (number + usize::from(code * codes.pow(place)), cells | code << (4 * place)))
        };
        fewer.into_iter().flat_map(extend).collect()
    })
}
