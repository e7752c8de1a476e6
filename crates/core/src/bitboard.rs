use std::hint::select_unpredictable;

use once_cell::race::OnceBox;

use crate::board::Sealed;
use crate::{Board, Cells, Move, MoveSet, Push, Rules, SPAWN_CHANCES, Size};

/// A 4x4 board under the 2048 rules: four bits a cell, the top left lowest.
///
/// It cannot hold 65536, so two 32768 tiles must not meet on it. [`Position`](crate::Position) switches
/// to a wide board before they can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bitboard(u64);

/// What the two horizontal pushes do to one packed row. Both score the same.
#[derive(Clone, Copy, Debug)]
pub struct RowPush {
    /// The row after a push to the left.
    pub left: u16,
    /// The row after a push to the right.
    pub right: u16,
    /// The points of either.
    pub points: u32,
}

/// The lowest bit of each cell.
const LOWEST_BITS: u64 = 0x1111_1111_1111_1111;

#[cold]
fn row_pushes() -> Box<[RowPush; 1 << 16]> {
    let mut table = vec![RowPush { left: 0, right: 0, points: 0 }; 1 << 16];
    for row in 0..=u16::MAX {
        let mut line = RowPush::codes(row);
        let mirror = pack_reversed(line);
        table[usize::from(row)].points = Rules::Doubling.push_line(&mut line) as u32;
        table[usize::from(row)].left = pack(line);
        // A push to the right is the mirror image of a push to the left.
        table[usize::from(mirror)].right = pack_reversed(line);
    }
    table.try_into().expect("one entry for each row")
}

/// Packs a row's codes. 65536 does not fit, and is stored as 32768.
fn pack(line: [u8; 4]) -> u16 {
    line.iter().rev().fold(0, |row, &code| row << 4 | u16::from(code.min(15)))
}

fn pack_reversed([a, b, c, d]: [u8; 4]) -> u16 {
    pack([d, c, b, a])
}

impl RowPush {
    /// The pushes of every row, derived from [`Rules::push_line`].
    #[inline]
    pub fn table() -> &'static [RowPush; 1 << 16] {
        static ROWS: OnceBox<[RowPush; 1 << 16]> = OnceBox::new();
        ROWS.get_or_init(row_pushes)
    }

    /// The codes of a packed row, from the left.
    #[inline]
    pub fn codes(row: u16) -> [u8; 4] {
        [0, 4, 8, 12].map(|shift| (row >> shift & 15) as u8)
    }
}

impl Bitboard {
    /// Whether this is the usual game, which bitboards, the vector kernels and the networks serve.
    #[inline]
    pub fn suits(rules: Rules, size: Size) -> bool {
        (rules, size) == (Rules::Doubling, Size::FOUR_BY_FOUR)
    }

    /// The board with these bits.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The board's bits, for hashing, storage and kernels.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// Packs sixteen codes, if all are under 16.
    #[inline]
    pub fn from_codes(codes: [u8; 16]) -> Option<Self> {
        let bytes = u128::from_le_bytes(codes);
        let fits = bytes & u128::from_le_bytes([0xf0; 16]) == 0;
        fits.then(|| Self(bytes_to_nibbles(bytes as u64) | bytes_to_nibbles((bytes >> 64) as u64) << 32))
    }

    /// The codes in reading order.
    #[inline]
    pub fn to_codes(self) -> [u8; 16] {
        (nibbles_to_bytes(self.0 & 0xffff_ffff) | nibbles_to_bytes(self.0 >> 32) << 64).to_le_bytes()
    }

    /// The packed rows, from the top.
    #[inline(always)]
    pub fn rows(self) -> [u16; 4] {
        [self.0 as u16, (self.0 >> 16) as u16, (self.0 >> 32) as u16, (self.0 >> 48) as u16]
    }

    /// The lowest bit of each empty cell.
    #[inline(always)]
    pub fn empty_nibbles(self) -> u64 {
        let pairs = self.0 | self.0 >> 2;
        !(pairs | pairs >> 1) & LOWEST_BITS
    }

    /// Whether two 32768 tiles are on the board, so that the next push might not fit.
    #[inline]
    pub(crate) fn may_overflow(self) -> bool {
        // 32768 has all four bits set, so its cells are the empty ones of the complement.
        let largest = Self(!self.0).empty_nibbles();
        largest & largest.wrapping_sub(1) != 0
    }

    /// The pushes to the left and to the right.
    #[inline(always)]
    fn sideways(self) -> [Push<Self>; 2] {
        let table = RowPush::table();
        let mut left = 0;
        let mut right = 0;
        let mut points = 0;
        for (row, shift) in self.rows().into_iter().zip([0, 16, 32, 48]) {
            let push = &table[usize::from(row)];
            left |= u64::from(push.left) << shift;
            right |= u64::from(push.right) << shift;
            points += u64::from(push.points);
        }
        [Push { after: Self(left), points }, Push { after: Self(right), points }]
    }
}

/// Packs eight bytes, each under 16, into the low 32 bits.
#[inline]
fn bytes_to_nibbles(bytes: u64) -> u64 {
    let pairs = (bytes | bytes >> 4) & 0x00ff_00ff_00ff_00ff;
    let rows = (pairs | pairs >> 8) & 0x0000_ffff_0000_ffff;
    (rows | rows >> 16) & 0xffff_ffff
}

/// Spreads the eight nibbles of a 32-bit number over the low eight bytes.
#[inline]
fn nibbles_to_bytes(nibbles: u64) -> u128 {
    let rows = (nibbles | nibbles << 16) & 0x0000_ffff_0000_ffff;
    let pairs = (rows | rows << 8) & 0x00ff_00ff_00ff_00ff;
    u128::from((pairs | pairs << 4) & 0x0f0f_0f0f_0f0f_0f0f)
}

/// Swaps the bits under `mask` with those `distance` above them.
#[inline(always)]
pub fn swap_bits(bits: u64, mask: u64, distance: u32) -> u64 {
    let differing = (bits ^ bits >> distance) & mask;
    bits ^ differing ^ differing << distance
}

#[inline(always)]
fn transposed(push: Push<Bitboard>) -> Push<Bitboard> {
    Push { after: push.after.transposed(), ..push }
}

impl Sealed for Bitboard {}

impl Board for Bitboard {
    #[inline]
    fn rules(&self) -> Rules {
        Rules::Doubling
    }

    #[inline]
    fn size(&self) -> Size {
        Size::FOUR_BY_FOUR
    }

    #[inline]
    fn code(&self, cell: usize) -> u8 {
        (self.0 >> (4 * cell) & 15) as u8
    }

    #[inline]
    fn codes(&self) -> impl Iterator<Item = u8> {
        self.to_codes().into_iter()
    }

    #[inline]
    fn with_code(&self, cell: usize, code: u8) -> Self {
        debug_assert!(code < 16, "a bitboard holds tiles up to 32768");
        Self(self.0 & !(15 << (4 * cell)) | u64::from(code) << (4 * cell))
    }

    #[inline]
    fn empty_cells(&self) -> Cells {
        Cells { bits: self.empty_nibbles(), stride_log2: 2 }
    }

    /// The CPU cannot predict a game's moves, so nothing here branches on the direction.
    #[inline(always)]
    fn pushed(&self, direction: Move) -> Push<Self> {
        let is_vertical = matches!(direction, Move::Up | Move::Down);
        let is_backwards = matches!(direction, Move::Right | Move::Down);
        let lines = select_unpredictable(is_vertical, self.transposed(), *self);
        let table = RowPush::table();
        let mut after = 0;
        let mut points = 0;
        for (line, shift) in lines.rows().into_iter().zip([0, 16, 32, 48]) {
            let push = &table[usize::from(line)];
            after |= u64::from(*select_unpredictable(is_backwards, &push.right, &push.left)) << shift;
            points += u64::from(push.points);
        }
        Push { after: select_unpredictable(is_vertical, Self(after).transposed(), Self(after)), points }
    }

    #[inline(always)]
    fn pushes(&self) -> [Push<Self>; 4] {
        let [left, right] = self.sideways();
        let [up, down] = self.transposed().sideways();
        [transposed(up), right, transposed(down), left]
    }

    #[inline(always)]
    fn legal_moves(&self) -> MoveSet {
        let empty = self.empty_nibbles();
        let tiles = empty ^ LOWEST_BITS;
        // Compares each cell with its neighbour, which lies `distance` bits higher.
        let pushes_along = |distance: u32, has_neighbour: u64| {
            let merges = Self(self.0 ^ self.0 >> distance).empty_nibbles() & tiles;
            [empty & tiles >> distance, tiles & empty >> distance]
                .map(|slides| (slides | merges) & has_neighbour != 0)
        };
        let [left, right] = pushes_along(4, 0x0111_0111_0111_0111);
        let [up, down] = pushes_along(16, u64::MAX >> 16);
        MoveSet::matching(|direction| [up, right, down, left][direction as usize])
    }

    /// Finds the spawn's cell without a branch.
    #[inline]
    fn spawned(&self, word: u32) -> Self {
        let empty = self.empty_nibbles();
        // One multiplication leaves in each cell the number of empty cells before it.
        let empties_before = empty.wrapping_mul(LOWEST_BITS << 4);
        let empty_count = (empties_before >> 60) + (empty >> 60);
        let (code, place) = SPAWN_CHANCES.draw(word, empty_count as usize);
        // The spawn lands in the one empty cell that has `place` empty cells before it.
        let has_place = Self(empties_before ^ (place as u64 * LOWEST_BITS)).empty_nibbles();
        Self(self.0 | ((has_place & empty) * u64::from(code)))
    }

    #[inline(always)]
    fn transposed(&self) -> Self {
        // Transposes each 2x2 block, and then swaps the two blocks off the diagonal.
        let blocks = swap_bits(self.0, 0x0000_f0f0_0000_f0f0, 12);
        Self(swap_bits(blocks, 0x0000_0000_ff00_ff00, 24))
    }

    #[inline]
    fn mirrored(&self) -> Self {
        // Swaps the cells of each pair, and then the two pairs of each row.
        let pairs = swap_bits(self.0, 0x0f0f_0f0f_0f0f_0f0f, 4);
        Self(swap_bits(pairs, 0x00ff_00ff_00ff_00ff, 8))
    }
}
