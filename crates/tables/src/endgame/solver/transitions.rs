//! Pushes that lead straight to a board's key, without making the board.
//!
//! A key is a sum over the cells, and so is also a sum over the four lines along a push. For each way
//! from one mask to another, a table gives each line's share of the key after the push.

use std::ops::Add;

use arena2048_core::{Bitboard, Move};

use crate::endgame::game::Endgame;
use crate::endgame::goal::Goal;
use crate::endgame::mask::Mask;
use crate::endgame::masked::{MaskedBoard, push_line};
use crate::endgame::numbering::{CellKeys, HALF_BITS, Key};
use crate::endgame::symmetry::transposed;

/// Above the key, a share counts the lines that moved, made the goal, and lost.
const MOVED: u64 = 1 << (2 * HALF_BITS);
const MADE_GOAL: u64 = MOVED << 4;
const LOST: u64 = MOVED << 8;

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
        self.0.wrapping_sub(MOVED) < MADE_GOAL - MOVED
    }

    /// Whether the push makes the goal, even if it loses.
    #[inline(always)]
    pub fn makes_goal(self) -> bool {
        self.0 & (LOST - MADE_GOAL) != 0
    }

    /// Whether the push makes the goal, and ends on the mask.
    #[inline(always)]
    pub fn wins(self) -> bool {
        (MADE_GOAL..LOST).contains(&self.0)
    }
}

/// What one line adds to each of the two pushes along it.
type Shares = [u64; 2];

/// The two pushes along one axis, from one mask to one that they may end on.
pub struct Transition {
    /// The index of the mask that it ends on.
    pub target: usize,
    axis: usize,
    /// By each of the [`Lines`].
    shares: Box<[[Shares; LINE_FILLINGS]; 4]>,
}

impl Transition {
    pub const BYTES: u64 = size_of::<[[Shares; LINE_FILLINGS]; 4]>() as u64;

    /// The transitions between two masks, whose second has this index and these keys.
    pub fn between(
        from: Mask,
        target: usize,
        keys: &CellKeys,
        endgame: &Endgame,
    ) -> impl Iterator<Item = Self> {
        let (to, goal) = (endgame.formation().masks()[target], endgame.goal());
        (0..AXES.len()).filter_map(move |axis| {
            let turn = |cells| if axis == 0 { cells } else { transposed(cells) };
            let [large_before, large_after] = [from, to].map(|mask| Bitboard::from_bits(turn(mask.0)).rows());
            if large_before.map(u16::count_ones) != large_after.map(u16::count_ones) {
                return None;
            }
            let mut shares: Box<[[Shares; _]; _]> = bytemuck::zeroed_box();
            // For each push: whether every line can end on the mask.
            let mut is_possible = [true; 2];
            for (line, shares) in shares.iter_mut().enumerate() {
                let mut can_end_on_mask = [false; 2];
                for (index, before) in line_fillings(large_before[line], goal) {
                    for (side, direction) in AXES[axis].into_iter().enumerate() {
                        let after = MaskedBoard(push_line(before, direction).into());
                        let goals = Mask(turn(after.cells_holding(goal.code()) << (16 * line)));
                        let is_misplaced = goals.without(endgame.place_cells()).0 != 0;
                        shares[index][side] =
                            if is_misplaced || after.mask() != Mask(large_after[line].into()) {
                                LOST
                            } else if goals.0 != 0 {
                                MADE_GOAL
                            } else {
                                let moved = if after.0 == u64::from(before) { 0 } else { MOVED };
                                keys.key(turn(after.0 << (16 * line))) + moved
                            };
                        can_end_on_mask[side] |= shares[index][side] != LOST;
                    }
                }
                is_possible = [0, 1].map(|side| is_possible[side] && can_end_on_mask[side]);
            }
            is_possible.contains(&true).then_some(Self { target, axis, shares })
        })
    }

    /// Both pushes after a spawn of the common tile, and both after one of the rare tile.
    #[inline(always)]
    pub fn push(&self, spawn: &Spawn) -> [[Pushed; 2]; 2] {
        let axis = self.axis % AXES.len();
        let (lines, Step { line, common_tile }) = (&spawn.lines.0[axis], spawn.steps[axis]);
        let share = |line: usize, tile: u16| {
            self.shares[line % 4][usize::from(lines[line % 4] + tile) % LINE_FILLINGS]
        };
        let add = |a: Shares, b: Shares| [a[0].wrapping_add(b[0]), a[1].wrapping_add(b[1])];
        // The three other lines are the same for both tiles.
        let line = usize::from(line);
        let others = add(add(share(line ^ 1, 0), share(line ^ 2, 0)), share(line ^ 3, 0));
        [
            add(others, share(line, common_tile)).map(Pushed),
            add(others, share(line, 2 * common_tile)).map(Pushed),
        ]
    }
}

/// An empty cell of an afterstate.
#[derive(Clone, Copy, Default)]
pub struct Spawn {
    pub lines: Lines,
    /// By axis.
    pub steps: [Step; 2],
}

/// What the common tile does to a board's lines along one axis. The rare tile adds twice as much.
#[derive(Clone, Copy, Default)]
pub struct Step {
    line: u16,
    common_tile: u16,
}

impl Step {
    pub fn of_cell(cell: usize, goal: Goal) -> [Self; 2] {
        let (lines, [row, column]) = (Lines::of_tile(cell, 1, goal).0, [cell / 4, cell % 4]);
        [(0, row), (1, column)].map(|(axis, line)| Self { line: line as u16, common_tile: lines[axis][line] })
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
